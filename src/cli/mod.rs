//! The command line: arguments and printing, a file for each verb.

mod check;
mod cluster;
mod common;
mod compare;
mod completions;
mod convert;
mod exit;
mod experiment;
mod explain;
mod files;
mod generate;
mod grade;
mod host;
mod hunt;
mod interrupt;
mod output;
mod plot;
mod programs;
mod reading;
mod report;
mod run;
mod score;
mod solve;
mod solvers;
mod split;
mod test;
mod train;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use self::exit::Exit;
use crate::base::error::Result;
use crate::harness::external::{LIBRARY_HOST, OWN_COMMAND, OwnCommand};
use crate::solver::Registry;

/// Races Sudoku solvers on graded datasets, checks every answer, and charts the results.
#[derive(Parser)]
#[command(name = "dokubench", version, max_term_width = 100)]
enum Command {
    Run(Box<run::Args>),
    Report(report::Args),
    Plot(plot::Args),
    Compare(compare::Args),
    Score(Box<score::Args>),
    Solve(solve::Args),
    Convert(convert::Args),
    Split(split::Args),
    Check(check::Args),
    Grade(grade::Args),
    Explain(explain::Args),
    Generate(generate::Args),
    Hunt(hunt::Args),
    Train(train::Args),
    Test(test::Args),
    Solvers(solvers::Args),
    Completions(completions::Args),
    #[command(name = LIBRARY_HOST, hide = true)]
    Host(host::Args),
}

impl Command {
    fn run(self, registry: &Registry) -> Result<Exit> {
        match self {
            Self::Run(args) => args.run(registry),
            Self::Report(args) => args.run(),
            Self::Plot(args) => args.run(),
            Self::Compare(args) => args.run(),
            Self::Score(args) => args.run(),
            Self::Solve(args) => args.run(registry),
            Self::Convert(args) => args.run(),
            Self::Split(args) => args.run(),
            Self::Check(args) => args.run(),
            Self::Grade(args) => args.run(),
            Self::Explain(args) => args.run(registry),
            Self::Generate(args) => args.run(),
            Self::Hunt(args) => args.run(registry),
            Self::Train(args) => args.run(),
            Self::Test(args) => args.run(registry),
            Self::Solvers(args) => args.run(registry),
            Self::Host(args) => args.run(),
            Self::Completions(args) => args.run(Self::command()),
        }
    }
}

/// Runs the whole `dokubench` command line on this process's arguments, with these solvers.
pub fn main_with(registry: Registry) -> ExitCode {
    let own = std::env::current_exe().ok().map(|executable| OwnCommand { executable, interpreter: None });
    ExitCode::from(run(&registry, std::env::args_os().collect(), own))
}

/// The command of the Python package, which `interpreter` runs. The first argument is its script.
#[doc(hidden)]
pub fn main_in_python(interpreter: String, arguments: Vec<OsString>) -> u8 {
    let own = arguments
        .first()
        .map(|script| OwnCommand { executable: script.into(), interpreter: Some(interpreter) });
    run(&Registry::builtin(), arguments, own)
}

fn run(registry: &Registry, arguments: Vec<OsString>, own: Option<OwnCommand>) -> u8 {
    let command = Command::parse_from(experiment::ARGUMENTS.get_or_init(|| arguments));
    if let Some(own) = own {
        OWN_COMMAND.get_or_init(|| own);
    }
    exit::status(interrupt::install().map_err(Into::into).and_then(|()| command.run(registry)))
}
