//! The flags of `run` and `test` that add other programs as solvers.

use std::time::Duration;

use super::common::choice;
use crate::base::limit::Limit;
use crate::harness::external::InputLayout;
use crate::harness::{Program, ProgramMode};

/// The flags that add programs. The options apply to every one that is given.
#[derive(clap::Args)]
#[command(next_help_heading = "Your own solvers", group = clap::ArgGroup::new("own").multiple(true))]
pub(super) struct ProgramFlags {
    /// Add a program as a solver. The command is split into words and run without a shell; {file}
    /// or {puzzle} in it marks where an argument goes
    #[arg(long, value_name = "NAME=COMMAND", group = "own", value_parser = |text: &str| Program::named(text, Program::new))]
    external: Vec<Program>,
    /// Add a function of a shared library, in tdoku's convention
    #[arg(long, value_name = "NAME=PATH:SYMBOL", group = "own")]
    #[arg(value_parser = |text: &str| Program::named(text, Program::library))]
    library: Vec<Program>,
    /// Add a Python function, from a file or a module
    #[arg(long, value_name = "NAME=FILE:FUNCTION", group = "own")]
    #[arg(value_parser = |text: &str| Program::named(text, Program::python))]
    python: Vec<Program>,
    /// The Python that runs the function [default: python3]
    #[arg(long, value_name = "PATH", requires = "python")]
    interpreter: Option<String>,
    /// How the program takes its puzzles [default: found by trial]
    #[arg(long, value_name = "MODE", value_parser = choice::<ProgramMode>(), requires = "external")]
    external_mode: Option<ProgramMode>,
    /// How a puzzle is written for the program [default: found by trial]
    #[arg(long, value_name = "LAYOUT", value_parser = choice::<InputLayout>(), requires = "external")]
    external_input: Option<InputLayout>,
    /// The character that the program expects for a blank [default: . or 0, found by trial]
    #[arg(long, value_name = "CHAR", requires = "external")]
    blank: Option<char>,
    /// Text by which the program says that there is no solution, beside the usual ways
    #[arg(long, value_name = "TEXT", requires = "external", allow_hyphen_values = true)]
    no_solution: Vec<String>,
    /// The program solves other sizes than 9x9 too
    #[arg(long, requires = "own")]
    any_size: bool,
    /// The longest wait for the program to start [default: 10s]
    #[arg(long, value_name = "D", requires = "own")]
    startup_timeout: Option<Limit<Duration>>,
    /// Untimed practice on scrambles first, for a runtime that compiles as it goes [default: none]
    #[arg(long, value_name = "D", requires = "own")]
    warm_up: Option<Limit<Duration>>,
}

impl ProgramFlags {
    /// The programs of an experiment file with these added, each in place of any of its name.
    pub(super) fn added_to(&self, mut declared: Vec<Program>) -> Vec<Program> {
        declared.retain(|old| self.programs().all(|new| new.name != old.name));
        declared.into_iter().chain(self.programs()).collect()
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = Program> {
        self.external.iter().chain(&self.library).chain(&self.python).map(|given| Program {
            interpreter: self.interpreter.clone().filter(|_| !given.python.is_empty()),
            layout: self.external_input,
            mode: self.external_mode,
            blank: self.blank,
            no_solution: self.no_solution.clone(),
            any_size: self.any_size && given.library.is_empty(),
            startup_timeout: self.startup_timeout,
            warm_up: self.warm_up,
            ..given.clone()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_ends_at_the_first_equals_sign() {
        let named_command = |text| Program::named(text, Program::new);
        assert_eq!(named_command("mine=solve --depth=3"), Ok(Program::new("mine", "solve --depth=3")));
        assert!(named_command("solve --depth=3").is_err());
    }
}
