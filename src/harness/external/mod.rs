//! Solvers that are other programs.
//!
//! [`Program::probe`] tries a program on two trivial puzzles to learn how it behaves, and makes it
//! an [`Algorithm`] like any other. There are three ways to give it puzzles:
//!
//! | module | the program |
//! |---|---|
//! | [`protocol`] | speaks the line protocol of `docs/protocol.md` |
//! | [`lines`] | is unmodified, and answers each line as it reads it |
//! | [`oneshot`] | is unmodified, and is started anew for each input |
//!
//! [`hosts`] makes a library or a Python function into a program that speaks the protocol.
//! [`driver`] finds the puzzle that a failure belongs to, and [`supervisor`] ends every process.

mod driver;
mod footprint;
mod greeting;
mod hosts;
mod launcher;
mod lines;
mod no_answer;
mod oneshot;
mod output;
mod probe;
mod process;
mod program;
mod protocol;
mod resident;
mod round;
#[cfg_attr(not(unix), path = "supervisor_portable.rs")]
mod supervisor;

use std::sync::Arc;

use crate::base::control::Control;
use crate::base::error::{Error, Result, ensure};
use crate::base::limit::{Bytes, nanoseconds};
use crate::solver::{Algorithm, ExternalInfo, Limits, Registry};
use driver::Driver;
pub(crate) use hosts::{LIBRARY_HOST, OWN_COMMAND, OwnCommand, serve_library};
use launcher::Launcher;
pub(crate) use program::{InputLayout, given_again};
pub use program::{Program, ProgramMode};

/// `registry` with these programs added.
pub(crate) fn enlist(
    registry: &Registry,
    programs: &[Program],
    memory_limit: Option<Bytes>,
    control: &Control,
) -> Result<Registry> {
    programs.iter().try_fold(registry.clone(), |registry, program| {
        let name = &program.name;
        let is_new = registry.names().all(|known| known != name);
        ensure!(is_new, Invalid, "there is already a solver named `{name}`");
        Ok(registry.with(program.probe_within(memory_limit, control)?))
    })
}

impl Program {
    /// Tries the program on trivial puzzles to learn how it behaves, and returns it as a solver.
    ///
    /// `control` is told what was found, and later of the program's first few crashes.
    ///
    /// # Errors
    ///
    /// If the name, the command or an option cannot be used, or `control` is cancelled. A program
    /// that starts and gives no answer is only warned of.
    pub fn probe(&self, control: &Control) -> Result<Algorithm> {
        self.probe_within(None, control)
    }

    fn probe_within(&self, memory_limit: Option<Bytes>, control: &Control) -> Result<Algorithm> {
        let _deferred = control.defer_exit();
        let limits = Limits::default().under(control);
        let probed = Launcher::new(self, control).and_then(|launcher| probe::probe(launcher, &limits));
        control.check_cancelled()?;
        let named = |cause| Error::Invalid(format!("external solver `{}`: {cause}", self.name));
        let mut launcher = probed.map_err(named)?;
        launcher.memory_limit = memory_limit.map(|limit| limit.0);
        let launcher = Arc::new(launcher);
        let shared = Arc::clone(&launcher);
        let summary = match self.source().0 {
            "library" => "A function of a shared library",
            "python" => "A Python function",
            _ => "Another program",
        };
        let algorithm =
            Algorithm::new(&self.name, summary, move |_, _| Ok(Box::new(Driver::new(Arc::clone(&shared)))));
        Ok(declare(algorithm, &launcher))
    }
}

/// Adds what the program can do, and what a run records of it.
fn declare(algorithm: Algorithm, program: &Launcher) -> Algorithm {
    let (behaviour, greeting) = (&program.behaviour, &program.behaviour.greeting);
    let (flag, command) = program.definition.source();
    let external = ExternalInfo {
        command,
        mode: if program.definition.is_command() { behaviour.mode.to_string() } else { flag.to_owned() },
        flags: program.definition.flags(),
        checksum: program.checksum(),
        self_timed: greeting.timed,
        startup_ns: behaviour.answers.then(|| nanoseconds(behaviour.startup)),
    };
    let mut algorithm = algorithm.node(&greeting.node);
    algorithm.complete = !greeting.incomplete;
    algorithm.counts = greeting.counts && !greeting.incomplete;
    algorithm.stochastic = greeting.stochastic;
    algorithm.batched = greeting.batched || matches!(behaviour.mode, ProgramMode::Batch | ProgramMode::File);
    algorithm.any_size = greeting.any_size || program.definition.any_size;
    algorithm.pencil_marks = greeting.pencil_marks;
    (algorithm.in_process, algorithm.times_itself) = (false, true);
    algorithm.files = program.files().unwrap_or_default();
    algorithm.external = Some(external);
    algorithm
}
