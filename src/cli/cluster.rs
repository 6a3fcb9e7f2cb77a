//! Sending a run to a Slurm cluster.

use std::io::{self, Write};
use std::num::NonZeroU32;

use super::common;
use super::exit::Exit;
use crate::base::error::Result;
use crate::harness::external::OWN_COMMAND;
use crate::harness::{Experiment, Slurm};
use crate::solver::Registry;

/// The flags of `run` that send it to a cluster.
#[derive(clap::Args)]
#[command(next_help_heading = "Cluster")]
pub(super) struct ClusterFlags {
    /// Submit the run to Slurm as N shards and a job that merges them; N%K runs K at a time
    #[arg(long, value_name = "N", conflicts_with = "shard", value_parser = array_size)]
    slurm: Option<(u32, Option<u32>)>,
    /// Options for sbatch, as in --sbatch '--partition=short --time=30'
    #[arg(long, value_name = "OPTIONS", requires = "slurm", allow_hyphen_values = true)]
    sbatch: Vec<String>,
    /// Print the shell script that would submit the jobs, and submit nothing
    #[arg(long, requires = "slurm")]
    print_script: bool,
}

impl ClusterFlags {
    /// `None` if the run is not for a cluster.
    pub(super) fn send(&self, experiment: &Experiment, registry: &Registry) -> Result<Option<Exit>> {
        let Some((shards, at_once)) = self.slurm else { return Ok(None) };
        let executable = OWN_COMMAND.get().map_or_else(|| "dokubench".into(), |own| own.executable.clone());
        let slurm = self.sbatch.iter().fold(Slurm::new(executable, shards).at_once(at_once), Slurm::sbatch);
        let (control, progress) = common::watched(None);
        let script = slurm.script(experiment, registry, &control)?;
        drop(progress);
        if self.print_script {
            write!(io::stdout(), "{}", script.text)?;
            return Ok(Some(Exit::Done));
        }
        let submission = script.submit(io::stdout(), &control)?;
        Ok(Some(if submission.failed { Exit::Negative } else { Exit::Done }))
    }
}

/// The number of shards, and how many may run at once.
fn array_size(text: &str) -> Result<(u32, Option<u32>), &'static str> {
    let number = |part: &str| {
        let number = part.parse().map(NonZeroU32::get);
        number.map_err(|_| "write the number of shards, from 1, as in 16, or 16%4 to run 4 at a time")
    };
    match text.split_once('%') {
        Some((shards, at_once)) => Ok((number(shards)?, Some(number(at_once)?))),
        None => Ok((number(text)?, None)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_a_count_with_an_optional_throttle() {
        assert_eq!(array_size("16%4"), Ok((16, Some(4))));
        for text in ["0", "4%0", "1-4", "%2"] {
            assert!(array_size(text).is_err(), "{text}");
        }
    }
}
