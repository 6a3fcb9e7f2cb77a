//! What a user says of a program, on the command line or in an experiment file.

use std::str::FromStr;
use std::time::Duration;

use anyhow::bail;
use serde::{Deserialize, Serialize};

use crate::base::choice::{Choice, choices};
use crate::base::limit::Limit;

/// A program to run as a solver: `--external NAME=COMMAND`, or an `[[external]]` table.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Definition {
    pub(crate) name: String,
    pub(crate) command: String,
    /// Found by trial if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) mode: Option<Mode>,
    /// Found by trial if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) blank: Option<char>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) no_solution: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(super) any_size: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) startup_timeout: Option<Limit<Duration>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) warm_up: Option<Limit<Duration>>,
}

impl Definition {
    /// The flags that would give a program on the command line these options, its mode aside.
    pub(super) fn flags(&self) -> Vec<String> {
        let mut flags: Vec<_> = self.no_solution.iter().map(|text| format!("--no-solution={text}")).collect();
        flags.extend(self.blank.map(|blank| format!("--blank={blank}")));
        flags.extend(self.any_size.then(|| "--any-size".to_owned()));
        flags.extend(self.startup_timeout.map(|limit| format!("--startup-timeout={limit}")));
        flags.extend(self.warm_up.map(|limit| format!("--warm-up={limit}")));
        flags
    }
}

impl FromStr for Definition {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, command) = text
            .split_once('=')
            .filter(|(name, _)| !name.trim().contains(char::is_whitespace))
            .ok_or_else(|| "write NAME=COMMAND, as in 'mine=python3 solve.py'".to_owned())?;
        Ok(Self { name: name.trim().to_owned(), command: command.trim().to_owned(), ..Self::default() })
    }
}

/// The programs with which to resume a run: those that the user has given again, and no others.
/// One that is given with the same command and no options keeps the options that it had.
pub(crate) fn given_again(stored: &[Definition], given: &[Definition]) -> anyhow::Result<Vec<Definition>> {
    if let Some(missing) = stored.iter().find(|stored| given.iter().all(|given| given.name != stored.name)) {
        let flag = format!("{}={}", missing.name, missing.command).replace(char::is_control, " ");
        bail!(
            "no command is ever taken from a run folder. If you trust this one, give it again: --external {}",
            shlex::try_quote(&flag)?
        );
    }
    let bare = |stored: &Definition| Definition {
        name: stored.name.clone(),
        command: stored.command.clone(),
        ..Definition::default()
    };
    Ok(given
        .iter()
        .map(|given| stored.iter().find(|stored| bare(stored) == *given).unwrap_or(given))
        .cloned()
        .collect())
}

choices! {
    /// How puzzles reach a program.
    pub(crate) enum Mode {
        /// It speaks the dokubench line protocol
        Protocol = "protocol",
        /// It answers each line of standard input at once
        Lines = "lines",
        /// It answers when standard input ends
        Batch = "batch",
        /// It reads one puzzle from standard input and exits
        Single = "single",
        /// It takes a file of puzzles as an argument
        File = "file",
        /// It takes a file with one puzzle as an argument
        SingleFile = "single-file",
        /// It takes one puzzle as an argument
        Argument = "argument",
    }
}

impl Default for Mode {
    fn default() -> Self {
        Self::Batch
    }
}

impl Mode {
    /// What the program does, to follow its name in a message.
    pub(super) fn behaviour(self) -> String {
        self.help().trim_start_matches("It ").to_owned()
    }

    pub(super) fn stays_running(self) -> bool {
        matches!(self, Self::Protocol | Self::Lines)
    }

    pub(super) fn takes_one_puzzle(self) -> bool {
        matches!(self, Self::Single | Self::SingleFile | Self::Argument)
    }
}

/// The flags that add programs. The options apply to every program given with `--external`.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Your own programs")]
#[group(id = "external-flags")]
pub(crate) struct Flags {
    /// Add a program as a solver. The command is split into words and run without a shell; {file}
    /// or {puzzle} in it marks where an argument goes
    #[arg(long, value_name = "NAME=COMMAND")]
    external: Vec<Definition>,
    /// How the program takes its puzzles [default: found by trial]
    #[arg(long, value_name = "MODE", value_parser = crate::cli::common::choice::<Mode>(), requires = "external")]
    external_mode: Option<Mode>,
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

impl Flags {
    /// The programs of an experiment file with these added, each in place of any of its name.
    pub(crate) fn added_to(&self, mut declared: Vec<Definition>) -> Vec<Definition> {
        let with_options = |given: &Definition| Definition {
            mode: self.external_mode,
            blank: self.blank,
            no_solution: self.no_solution.clone(),
            any_size: self.any_size,
            startup_timeout: self.startup_timeout,
            warm_up: self.warm_up,
            ..given.clone()
        };
        declared.retain(|old| self.external.iter().all(|new| new.name != old.name));
        declared.into_iter().chain(self.external.iter().map(with_options)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_name_ends_at_the_first_equals_sign() {
        let definition: Definition = "mine=solve --depth=3".parse().unwrap();
        assert_eq!((&*definition.name, &*definition.command), ("mine", "solve --depth=3"));
        assert!("solve --depth=3".parse::<Definition>().is_err());
    }

    #[test]
    fn a_table_is_written_as_it_was_read_and_unknown_keys_are_refused() {
        let table = "name = \"a\"\ncommand = \"b\"\nmode = \"single-file\"\nblank = \"0\"\n\
                     no-solution = [\"nope\"]\nany-size = true\nstartup-timeout = \"60s\"\n";
        assert_eq!(toml::to_string(&toml::from_str::<Definition>(table).unwrap()).unwrap(), table);
        assert!(toml::from_str::<Definition>("name = 'a'\ncommand = 'b'\nshell = true").is_err());
    }
}
