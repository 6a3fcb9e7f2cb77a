//! Solvers that are other programs.
//!
//! [`enlist`] tries a [`Definition`] on two trivial puzzles to learn how its program behaves, and
//! registers an [`Algorithm`] like any other. Each instance then holds one of three dialogues:
//!
//! | module | the program |
//! |---|---|
//! | [`protocol`] | speaks the line protocol of `docs/protocol.md` |
//! | [`lines`] | is unmodified, and answers each line as it reads it |
//! | [`oneshot`] | is unmodified, and is started anew for each input |
//!
//! [`driver`] pins whatever goes wrong on the right puzzle, and [`keeper`] ends every process.

mod definition;
mod driver;
#[cfg_attr(not(unix), path = "keeper_portable.rs")]
mod keeper;
mod lines;
mod listener;
mod oneshot;
mod probe;
mod process;
mod program;
mod protocol;

use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::base::control::Control;
use crate::base::limit::nanoseconds;
use crate::solver::{Algorithm, ExternalInfo, Limits, Registry};
use definition::Mode;
pub(crate) use definition::{Definition, Flags, given_again};
use driver::{Dialogue, Driver};
use program::Program;

/// Takes a line for the user, from any thread.
pub(crate) type Notify = Arc<dyn Fn(&str) + Send + Sync>;

/// `registry` with these programs added. It fails only on a name or a command that cannot be used.
///
/// `control` is told what probing found, and later of the first few breakdowns.
pub(crate) fn enlist(registry: &Registry, definitions: &[Definition], control: &Control) -> Result<Registry> {
    let (limits, control) = (&Limits::default().under(control), control.clone());
    let notify: &Notify = &(Arc::new(move |message: &str| control.note(message)) as Notify);
    definitions.iter().try_fold(registry.clone(), |registry, definition| {
        let name = &definition.name;
        ensure!(registry.names().all(|known| known != name), "there is already a solver named `{name}`");
        Ok(registry.with(algorithm(definition, limits, Arc::clone(notify))?))
    })
}

fn algorithm(definition: &Definition, limits: &Limits, notify: Notify) -> Result<Algorithm> {
    let probed = Program::new(definition, notify).and_then(|program| probe::probe(program, limits));
    let program = Arc::new(probed.with_context(|| format!("external solver `{}`", definition.name))?);
    let for_instances = Arc::clone(&program);
    let algorithm = Algorithm::new(&definition.name, "Another program", move |_, _| {
        Ok(Box::new(Driver::new(Arc::clone(&for_instances), dialogue(&for_instances))))
    });
    Ok(declare(algorithm, &program))
}

fn dialogue(program: &Program) -> Box<dyn Dialogue> {
    match program.habits.mode {
        Mode::Protocol => Box::new(protocol::Protocol::default()),
        Mode::Lines => Box::new(lines::Lines::default()),
        _ => Box::new(oneshot::OneShot),
    }
}

/// Adds what the program can do, and what a run records of it.
fn declare(algorithm: Algorithm, program: &Program) -> Algorithm {
    let (habits, greeting) = (&program.habits, &program.habits.greeting);
    let external = ExternalInfo {
        command: program.definition.command.clone(),
        mode: habits.mode.to_string(),
        flags: program.definition.flags(),
        checksum: program.checksum(),
        self_timed: greeting.timed,
        startup_ns: habits.answers.then(|| nanoseconds(habits.startup)),
    };
    let mut algorithm = algorithm.node(&greeting.node);
    algorithm.complete = !greeting.incomplete;
    algorithm.counts = greeting.counts && !greeting.incomplete;
    algorithm.stochastic = greeting.stochastic;
    algorithm.batched = matches!(habits.mode, Mode::Batch | Mode::File);
    algorithm.any_size = greeting.any_size || program.definition.any_size;
    algorithm.pencil_marks = greeting.pencil_marks;
    algorithm.external = Some(external);
    algorithm
}
