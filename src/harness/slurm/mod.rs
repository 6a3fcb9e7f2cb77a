//! Running an experiment on a Slurm cluster: an array of shards, then a job that merges them.
//!
//! Submitting runs the very script that `--print-script` shows.

mod script;

use std::io::{self, Write};
use std::path::Path;
use std::process::{Command, Stdio};
use std::str::FromStr;

use crate::base::error::{Context, Result, bail, ensure};
use crate::harness::Experiment;
use crate::results::folder::RunFolder;
pub(crate) use script::script;

/// Where the shards' own run folders lie inside the run folder.
const SHARDS: &str = "slurm/shards";
pub(crate) const LOGS: &str = "slurm/logs";

/// The user's options for `sbatch`, a word each.
pub(crate) fn sbatch_options(texts: &[String]) -> Result<Vec<String>> {
    let mut words = Vec::new();
    for text in texts {
        let Some(split) = shlex::split(text) else {
            bail!(Invalid, "--sbatch: a quote in `{text}` is not closed")
        };
        words.extend(split);
    }
    for word in &words {
        let name = word.split('=').next().unwrap_or_default();
        ensure!(
            !["--array", "--wrap"].contains(&name) && !name.starts_with("-a"),
            Invalid,
            "--sbatch cannot take {word}: dokubench writes the array, and --slurm N%K limits it to K at a time"
        );
    }
    Ok(words)
}

/// The number of shards, and how many may run at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Array {
    shards: u32,
    at_once: Option<u32>,
}

impl FromStr for Array {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let number = |part: &str| {
            let number = part.parse().ok().filter(|&number| number > 0);
            number
                .ok_or("write the number of shards, from 1, as in 16, or 16%4 to run 4 at a time".to_owned())
        };
        match text.split_once('%') {
            Some((shards, at_once)) => Ok(Self { shards: number(shards)?, at_once: Some(number(at_once)?) }),
            None => Ok(Self { shards: number(text)?, at_once: None }),
        }
    }
}

/// Checks that `experiment` can be sent as `array`. When resuming, fills in the stored settings.
pub(crate) fn settle(experiment: Experiment, array: Array) -> Result<Experiment> {
    ensure!(
        experiment.shard.is_none(),
        Invalid,
        "--slurm makes the shards, so the experiment cannot name one"
    );
    ensure!(
        experiment.inputs.iter().all(|input| input != "-"),
        Invalid,
        "the jobs cannot read standard input: save the puzzles to a file that every node can read"
    );
    let Some(out) = experiment.out.clone().filter(|_| !experiment.force) else { return Ok(experiment) };
    if !out.join(SHARDS).exists() {
        return Ok(experiment.with_resumed_settings()?);
    }
    ensure!(
        experiment.resume,
        WouldOverwrite,
        "{} already holds shards: choose another --out, or add --force to replace them or --resume to finish them",
        out.display()
    );
    let Some(shard) = begun_shard(&out)? else { return Ok(experiment.with_resumed_settings()?) };
    let stored =
        Experiment { out: Some(shard.path().to_owned()), ..experiment.clone() }.with_resumed_settings()?;
    if let Some(count) = stored.shard.map(|shard| shard.count).filter(|&count| count != array.shards) {
        bail!(Mismatch, "cannot resume {}: --slurm changed from {count} to {}", out.display(), array.shards);
    }
    Ok(Experiment { out: Some(out), shard: None, threads: experiment.threads, ..stored })
}

fn begun_shard(out: &Path) -> Result<Option<RunFolder>> {
    let shards = out.join(SHARDS);
    let entries = shards.read_dir().cannot("read", &shards)?;
    Ok(entries.flatten().map(|entry| RunFolder::at(entry.path())).find(RunFolder::holds_a_run))
}

/// Runs the script. Returns false if the user waited for the merge, and its verdict was negative.
pub(crate) fn submit(script: &str) -> Result<bool> {
    match Command::new("sbatch").arg("--version").stdout(Stdio::null()).stderr(Stdio::null()).status() {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            bail!(
                Invalid,
                "there is no `sbatch` here: run this on a login node, or see the script with --print-script"
            )
        }
        started => started.context("cannot start `sbatch`")?,
    };
    let mut file = tempfile::NamedTempFile::new().context("cannot write the script")?;
    file.write_all(script.as_bytes()).context("cannot write the script")?;
    let status =
        Command::new("sh").arg(file.path()).stdin(Stdio::null()).status().context("cannot start `sh`")?;
    ensure!(matches!(status.code(), Some(0 | 1)), GaveUp, "Slurm did not complete the run");
    Ok(status.success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_a_count_with_an_optional_throttle() {
        assert_eq!("16%4".parse(), Ok(Array { shards: 16, at_once: Some(4) }));
        for text in ["0", "4%0", "1-4", "%2"] {
            assert!(text.parse::<Array>().is_err(), "{text}");
        }
    }
}
