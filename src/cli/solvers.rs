//! `dokubench solvers`.

use std::io::{self, Write};

use super::exit::Exit;
use crate::base::error::Result;
use crate::solver::{Algorithm, Registry};

/// List the solvers, what each can do, and its parameters
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  dokubench solvers\n  dokubench solvers genetic")]
pub(super) struct Args {
    /// Describe only these
    #[arg(value_name = "SOLVER")]
    names: Vec<String>,
}

impl Args {
    pub(super) fn run(self, registry: &Registry) -> Result<Exit> {
        let named =
            self.names.iter().map(|name| registry.select(name).map(|contestant| contestant.algorithm));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let algorithms = if named.is_empty() { registry.algorithms() } else { &named };
        let width = algorithms.iter().map(|algorithm| algorithm.name.len()).max().unwrap_or(0);
        let mut out = io::stdout().lock();
        for (index, algorithm) in algorithms.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            writeln!(out, "{gap}{:width$}  {}", algorithm.name, algorithm.summary)?;
            for line in details(algorithm) {
                writeln!(out, "{:width$}  {line}", "")?;
            }
        }
        Ok(Exit::Done)
    }
}

fn details(algorithm: &Algorithm) -> Vec<String> {
    let traits = [
        Some(if algorithm.complete { "complete" } else { "incomplete" }),
        Some(if algorithm.counts { "counts solutions" } else { "first solution only" }),
        Some(if algorithm.any_size { "4x4 to 25x25" } else { "9x9 only" }),
        algorithm.pencil_marks.then_some("pencil marks"),
        algorithm.stochastic.then_some("seeded"),
        algorithm.batched.then_some("timed by the batch"),
    ];
    let mut lines = vec![traits.into_iter().flatten().collect::<Vec<_>>().join(", ")];
    if !algorithm.node.is_empty() {
        lines.push(format!("node: {}", algorithm.node));
    }
    for parameter in &algorithm.parameters {
        lines.push(format!(":{}={} ({})", parameter.name, parameter.default, parameter.allowed()));
        lines.push(format!("    {}", parameter.help));
    }
    lines
}
