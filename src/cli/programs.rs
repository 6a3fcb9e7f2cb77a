//! The flags of `run` and `test` that add other programs as solvers.

use std::time::Duration;

use super::common::choice;
use crate::base::limit::Limit;
use crate::harness::{Program, ProgramMode};

/// The flags that add programs. The options apply to every program given with `--external`.
#[derive(clap::Args)]
#[command(next_help_heading = "Your own programs")]
pub(super) struct ProgramFlags {
    /// Add a program as a solver. The command is split into words and run without a shell; {file}
    /// or {puzzle} in it marks where an argument goes
    #[arg(long, value_name = "NAME=COMMAND", value_parser = named_command)]
    external: Vec<Program>,
    /// How the program takes its puzzles [default: found by trial]
    #[arg(long, value_name = "MODE", value_parser = choice::<ProgramMode>(), requires = "external")]
    external_mode: Option<ProgramMode>,
    /// The character that the program expects for a blank [default: . or 0, found by trial]
    #[arg(long, value_name = "CHAR", requires = "external")]
    blank: Option<char>,
    /// Text by which the program says that there is no solution, beside the usual ways
    #[arg(long, value_name = "TEXT", requires = "external", allow_hyphen_values = true)]
    no_solution: Vec<String>,
    /// The program solves other sizes than 9x9 too
    #[arg(long, requires = "external")]
    any_size: bool,
    /// The longest wait for the program to start [default: 10s]
    #[arg(long, value_name = "D", requires = "external")]
    startup_timeout: Option<Limit<Duration>>,
    /// Untimed practice on scrambles first, for a runtime that compiles as it goes [default: none]
    #[arg(long, value_name = "D", requires = "external")]
    warm_up: Option<Limit<Duration>>,
}

impl ProgramFlags {
    /// The programs of an experiment file with these added, each in place of any of its name.
    pub(super) fn added_to(&self, mut declared: Vec<Program>) -> Vec<Program> {
        declared.retain(|old| self.external.iter().all(|new| new.name != old.name));
        declared.into_iter().chain(self.programs()).collect()
    }

    pub(super) fn programs(&self) -> impl Iterator<Item = Program> {
        self.external.iter().map(|given| Program {
            mode: self.external_mode,
            blank: self.blank,
            no_solution: self.no_solution.clone(),
            any_size: self.any_size,
            startup_timeout: self.startup_timeout,
            warm_up: self.warm_up,
            ..given.clone()
        })
    }
}

fn named_command(text: &str) -> Result<Program, &'static str> {
    let (name, command) = text
        .split_once('=')
        .filter(|(name, _)| !name.trim().contains(char::is_whitespace))
        .ok_or("write NAME=COMMAND, as in 'mine=python3 solve.py'")?;
    Ok(Program::new(name.trim(), command.trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_ends_at_the_first_equals_sign() {
        assert_eq!(named_command("mine=solve --depth=3"), Ok(Program::new("mine", "solve --depth=3")));
        assert!(named_command("solve --depth=3").is_err());
    }
}
