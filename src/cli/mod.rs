//! The command line: arguments and printing, a file for each verb.

mod check;
mod cluster;
mod common;
mod compare;
mod completions;
mod convert;
mod experiment;
mod explain;
mod files;
mod generate;
mod grade;
mod hunt;
mod interrupt;
mod programs;
mod reading;
mod report;
mod run;
mod solve;
mod solvers;
mod test;
mod train;

use std::io;
use std::process::ExitCode;

use clap::Parser;

use crate::base::error::{Error, Result};
use crate::solver::Registry;

/// Races Sudoku solvers on graded datasets, checks every answer, and charts the results.
#[derive(Parser)]
#[command(name = "dokubench", version, max_term_width = 100)]
enum Command {
    Run(Box<run::Args>),
    Report(report::Args),
    Compare(compare::Args),
    Solve(solve::Args),
    Convert(convert::Args),
    Check(check::Args),
    Grade(grade::Args),
    Explain(explain::Args),
    Generate(generate::Args),
    Hunt(hunt::Args),
    Train(train::Args),
    Test(test::Args),
    Solvers(solvers::Args),
    Completions(completions::Args),
}

/// How a command ended, short of an error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    /// The command did its job, and the verdict is negative.
    Negative = 1,
    Interrupted = interrupt::EXIT_STATUS as isize,
}

impl Exit {
    /// A closed pipe ends the program quietly, but must not turn a negative verdict into a pass.
    fn verdict(passed: bool, printed: Result<()>) -> Result<Self> {
        match printed {
            Err(error) if passed || !is_closed_pipe(&error) => Err(error),
            _ => Ok(if passed { Self::Done } else { Self::Negative }),
        }
    }
}

const BAD_USAGE_OR_INPUT: u8 = 2;

impl Command {
    fn run(self, registry: &Registry) -> Result<Exit> {
        Ok(match self {
            Self::Run(args) => args.run(registry)?,
            Self::Report(args) => args.run()?,
            Self::Compare(args) => args.run()?,
            Self::Solve(args) => args.run(registry)?,
            Self::Convert(args) => args.run()?,
            Self::Check(args) => args.run()?,
            Self::Grade(args) => args.run()?,
            Self::Explain(args) => args.run(registry)?,
            Self::Generate(args) => args.run()?,
            Self::Hunt(args) => args.run(registry)?,
            Self::Train(args) => args.run()?,
            Self::Test(args) => args.run(registry)?,
            Self::Solvers(args) => args.run(registry)?,
            Self::Completions(args) => args.run()?,
        })
    }
}

/// Runs the whole `dokubench` command line on this process's arguments, with these solvers.
pub fn main_with(registry: Registry) -> ExitCode {
    let command = Command::parse();
    match interrupt::install().map_err(Into::into).and_then(|()| command.run(&registry)) {
        Ok(exit) => ExitCode::from(exit as u8),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(Error::Cancelled) => ExitCode::from(Exit::Interrupted as u8),
        Err(error) => {
            common::note(format_args!("error: {error}"));
            ExitCode::from(BAD_USAGE_OR_INPUT)
        }
    }
}

fn is_closed_pipe(error: &Error) -> bool {
    let cause = match error {
        Error::Output(cause) => Some(cause),
        Error::Untyped(error) => {
            return error.downcast_ref().is_some_and(is_closed_pipe)
                || error
                    .downcast_ref::<io::Error>()
                    .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe);
        }
        _ => None,
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
