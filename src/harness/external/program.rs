//! What a user says of a program, on the command line or in an experiment file.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::choice::choices;
use crate::base::error::{Result, bail};
use crate::base::limit::Limit;
use crate::puzzle::{Puzzle, symbol};

/// A solver in another process: `--external`, `--library` or `--python`, or an `[[external]]` table.
///
/// Add it to an experiment, or [`probe`](Self::probe) it to get a solver for a registry.
///
/// ```no_run
/// use dokubench::harness::Program;
/// use dokubench::{Control, Registry};
///
/// let mine = Program::new("mine", "python3 solve.py").no_solution("E42");
/// let registry = Registry::builtin().with(mine.probe(&Control::default())?);
/// # Ok::<(), dokubench::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub struct Program {
    pub(crate) name: String,
    /// Exactly one of these three is not empty.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) command: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) library: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub(crate) python: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) interpreter: Option<String>,
    /// Found by trial if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) layout: Option<InputLayout>,
    /// Found by trial if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) mode: Option<ProgramMode>,
    /// Found by trial if absent.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) blank: Option<char>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(crate) no_solution: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) any_size: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) startup_timeout: Option<Limit<Duration>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) warm_up: Option<Limit<Duration>>,
}

impl Program {
    /// The command is split into words as a shell would split it, and run without one. `{file}` or
    /// `{puzzle}` in it marks where an argument goes.
    pub fn new(name: impl Into<String>, command: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            command: command.into(),
            library: String::new(),
            python: String::new(),
            interpreter: None,
            layout: None,
            mode: None,
            blank: None,
            no_solution: Vec::new(),
            any_size: false,
            startup_timeout: None,
            warm_up: None,
        }
    }

    /// A function of a shared library, as `PATH:SYMBOL` or `PATH:SYMBOL:CONFIGURATION`, in the convention
    /// of tdoku. Its host is this program if it calls [`main_with`](crate::main_with), and else `dokubench`.
    pub fn library(name: impl Into<String>, function: impl Into<String>) -> Self {
        Self { library: function.into(), ..Self::new(name, "") }
    }

    /// A Python function, as `FILE:FUNCTION` or `MODULE:FUNCTION`.
    pub fn python(name: impl Into<String>, function: impl Into<String>) -> Self {
        Self { python: function.into(), ..Self::new(name, "") }
    }

    /// The Python that runs such a function. The default is `python3` on the search path.
    #[must_use]
    pub fn interpreter(self, path: impl Into<String>) -> Self {
        Self { interpreter: Some(path.into()), ..self }
    }

    /// Reads `NAME=VALUE`, as it follows one of the three flags.
    pub(crate) fn named(text: &str, make: fn(String, String) -> Self) -> Result<Self, String> {
        let named = text.split_once('=').filter(|(name, _)| !name.trim().contains(char::is_whitespace));
        let (name, value) = named.ok_or_else(|| {
            let (flag, _) = make(String::new(), text.to_owned()).source();
            let example = match flag {
                "library" => "NAME=PATH:SYMBOL, as in 'mine=./libsolver.so:solve'",
                "python" => "NAME=FILE:FUNCTION, as in 'mine=solve.py:solve'",
                _ => "NAME=COMMAND, as in 'mine=python3 solve.py'",
            };
            format!("write {example}")
        })?;
        Ok(make(name.trim().to_owned(), value.trim().to_owned()))
    }

    /// The flag that gives such a solver, and what follows its name there.
    pub(super) fn source(&self) -> (&'static str, String) {
        let hosted = [("library", &self.library), ("python", &self.python)]
            .into_iter()
            .find(|source| !source.1.is_empty());
        let (flag, value) = hosted.unwrap_or(("external", &self.command));
        (flag, value.clone())
    }

    pub(super) fn is_command(&self) -> bool {
        self.library.is_empty() && self.python.is_empty()
    }

    /// How it takes its puzzles. By default this is found by trial.
    #[must_use]
    pub fn mode(self, mode: ProgramMode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// The character that it expects for a blank. By default `.` and `0` are tried.
    #[must_use]
    pub fn blank(self, blank: char) -> Self {
        Self { blank: Some(blank), ..self }
    }

    /// Adds a text by which it says that there is no solution, beside the usual ways.
    #[must_use]
    pub fn no_solution(mut self, text: impl Into<String>) -> Self {
        self.no_solution.push(text.into());
        self
    }

    /// Declares that it solves other sizes than 9x9 too.
    #[must_use]
    pub fn any_size(self) -> Self {
        Self { any_size: true, ..self }
    }

    /// The longest wait for it to start, or `None` for no limit. The default is 10 seconds.
    #[must_use]
    pub fn startup_timeout(self, timeout: impl Into<Option<Duration>>) -> Self {
        Self { startup_timeout: Some(Limit(timeout.into())), ..self }
    }

    /// Gives it untimed practice on scrambles first, for a runtime that compiles as it goes.
    #[must_use]
    pub fn warm_up(self, duration: Duration) -> Self {
        Self { warm_up: Some(Limit(Some(duration))), ..self }
    }

    /// The flags that would give a program on the command line these options, its mode aside.
    pub(super) fn flags(&self) -> Vec<String> {
        let mut flags: Vec<_> = self.no_solution.iter().map(|text| format!("--no-solution={text}")).collect();
        flags.extend(self.layout.map(|layout| format!("--external-input={layout}")));
        flags.extend(self.interpreter.as_ref().map(|path| format!("--interpreter={path}")));
        flags.extend(self.blank.map(|blank| format!("--blank={blank}")));
        flags.extend(self.any_size.then(|| "--any-size".to_owned()));
        flags.extend(self.startup_timeout.map(|limit| format!("--startup-timeout={limit}")));
        flags.extend(self.warm_up.map(|limit| format!("--warm-up={limit}")));
        flags
    }
}

/// The programs with which to resume a run: those that the user has given again, and no others.
/// One that is given with the same command and no options keeps the options that it had.
pub(crate) fn given_again(stored: &[Program], given: &[Program]) -> Result<Vec<Program>> {
    if let Some(missing) = stored.iter().find(|stored| given.iter().all(|given| given.name != stored.name)) {
        let (flag, source) = missing.source();
        let value = format!("{}={source}", missing.name).replace(char::is_control, " ");
        bail!(
            Invalid,
            "no command is ever taken from a run folder. If you trust this one, give it again: --{flag} {}",
            shlex::try_quote(&value).unwrap_or_default()
        );
    }
    let bare = |stored: &Program| Program {
        library: stored.library.clone(),
        python: stored.python.clone(),
        ..Program::new(&stored.name, &stored.command)
    };
    Ok(given
        .iter()
        .map(|given| stored.iter().find(|stored| bare(stored) == *given).unwrap_or(given))
        .cloned()
        .collect())
}

choices! {
    /// How puzzles reach a program.
    #[non_exhaustive]
    pub enum ProgramMode {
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

choices! {
    /// How a puzzle is written for an unmodified program.
    pub(crate) enum InputLayout {
        /// One line of characters
        Line = "line",
        /// A line of numbers for each row
        NumberRows = "number-rows",
        /// A line of characters for each row
        Rows = "rows",
        /// One line of numbers
        Numbers = "numbers",
    }
}

impl InputLayout {
    pub(super) fn write(self, puzzle: Puzzle<'_>, blank: char) -> String {
        let is_spaced = matches!(self, Self::NumberRows | Self::Numbers);
        let cell = |&digit: &u8| match digit {
            0 => blank.to_string(),
            _ if is_spaced => digit.to_string(),
            _ => char::from(symbol(digit)).to_string(),
        };
        let shape = puzzle.shape();
        let width = if matches!(self, Self::Line | Self::Numbers) { shape.cells() } else { shape.side() };
        let line = |cells: &[u8]| {
            Vec::from_iter(cells.iter().map(cell)).join(if is_spaced { " " } else { "" }) + "\n"
        };
        puzzle.cells().chunks(width).map(line).collect()
    }
}

impl ProgramMode {
    pub(super) fn stays_running(self) -> bool {
        matches!(self, Self::Protocol | Self::Lines)
    }

    pub(super) fn takes_one_puzzle(self) -> bool {
        matches!(self, Self::Single | Self::SingleFile | Self::Argument)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_written_as_it_was_read_and_unknown_keys_are_refused() {
        let table = "name = \"a\"\ncommand = \"b\"\nmode = \"single-file\"\nblank = \"0\"\n\
                     no-solution = [\"nope\"]\nany-size = true\nstartup-timeout = \"60s\"\n";
        assert_eq!(toml::to_string(&toml::from_str::<Program>(table).unwrap()).unwrap(), table);
        assert!(toml::from_str::<Program>("name = 'a'\ncommand = 'b'\nshell = true").is_err());
    }
}
