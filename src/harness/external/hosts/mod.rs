//! The processes that speak the line protocol on behalf of a library or a Python function.

mod library;
mod python;

use std::path::PathBuf;
use std::sync::OnceLock;

pub(crate) use library::serve as serve_library;

use super::greeting::is_greeting;
use super::launcher::Launcher;
use super::no_answer::NoAnswer;
use super::process::{Process, deadline};
use super::program::Program;
use crate::solver::Limits;

/// The hidden command of `dokubench` that hosts a library.
pub(crate) const LIBRARY_HOST: &str = "host-library";

/// How this program can be started as `dokubench`, if it can.
pub(crate) static OWN_COMMAND: OnceLock<OwnCommand> = OnceLock::new();

pub(crate) struct OwnCommand {
    pub(crate) executable: PathBuf,
    /// The Python that it runs in, as the command of the Python package does.
    pub(crate) interpreter: Option<String>,
}

/// The command line that starts a program or its host.
pub(super) fn words(program: &Program) -> Result<Vec<String>, String> {
    let Program { command, library, python, .. } = program;
    match [command, library, python].map(|source| !source.is_empty()) {
        [_, false, false] => {
            // On Windows a backslash separates folders and escapes nothing.
            let command = command.replace('\\', if cfg!(windows) { r"\\" } else { r"\" });
            let words = shlex::split(&command).ok_or("a quote in the command is not closed")?;
            if words.is_empty() { Err("the command is empty".into()) } else { Ok(words) }
        }
        [false, true, false] => {
            let host = OWN_COMMAND.get().map_or("dokubench".into(), |own| own.executable.to_string_lossy());
            Ok([host.into_owned(), LIBRARY_HOST.to_owned(), "--".to_owned()]
                .into_iter()
                .chain(library::arguments(library)?)
                .collect())
        }
        [false, false, true] => {
            let own = || OWN_COMMAND.get()?.interpreter.as_deref();
            python::words(python, program.interpreter.as_deref().or_else(own))
        }
        _ => Err("give only one of `command`, `library` and `python`".into()),
    }
}

/// Starts a host once, to learn how to call its function. Returns its greeting.
pub(super) fn prepare(program: &mut Launcher, limits: &Limits) -> Result<String, String> {
    let mut process = program.start(None).map_err(|error| program.cannot_start(&error))?;
    let greeting = greeting(&mut process, program, limits).map_err(|cause| match cause {
        NoAnswer::Exited(exit) if !exit.last_error.is_empty() => {
            exit.last_error.trim_start_matches("error: ").replace(char::is_control, " ")
        }
        NoAnswer::Timeout => "it did not load in time; if it is slow to, raise --startup-timeout".to_owned(),
        cause => format!("while loading, it {cause}"),
    })?;
    if !program.definition.python.is_empty() {
        python::settle_form(&mut process, program, limits);
    }
    Ok(greeting)
}

fn greeting(process: &mut Process, program: &Launcher, limits: &Limits) -> Result<String, NoAnswer> {
    loop {
        let line = process.read_line(deadline(process.started, program.startup_timeout()), limits)?;
        if is_greeting(&line) {
            return Ok(line);
        }
    }
}
