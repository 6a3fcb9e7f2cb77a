//! What a user says of the job array.

use std::path::PathBuf;

use crate::base::error::{Result, bail, ensure};

/// How an experiment is sent to a Slurm cluster, as by `dokubench run --slurm`.
///
/// ```no_run
/// use dokubench::harness::{Experiment, Slurm};
/// use dokubench::{Control, Registry};
///
/// let experiment = Experiment::default().input("big.txt").out("whole");
/// let slurm = Slurm::new("dokubench", 64).sbatch("--partition=short --time=30");
/// let control = Control::default();
/// slurm.script(&experiment, &Registry::builtin(), &control)?.submit(std::io::stdout(), &control)?;
/// # Ok::<(), dokubench::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Slurm {
    pub(super) executable: PathBuf,
    pub(super) shards: u32,
    pub(super) at_once: Option<u32>,
    options: Vec<String>,
}

impl Slurm {
    /// An array of so many shards. The jobs run `executable`: `dokubench`, or for solvers of your own
    /// a program that calls [`main_with`](crate::main_with).
    pub fn new(executable: impl Into<PathBuf>, shards: u32) -> Self {
        Self { executable: executable.into(), shards, at_once: None, options: Vec::new() }
    }

    /// Runs at most so many shards at a time.
    pub fn at_once(self, shards: impl Into<Option<u32>>) -> Self {
        Self { at_once: shards.into(), ..self }
    }

    /// Adds options for `sbatch`, which are split into words as a shell would split them.
    pub fn sbatch(mut self, options: impl Into<String>) -> Self {
        self.options.push(options.into());
        self
    }

    /// The options for `sbatch`, a word each, if all the settings can be used.
    pub(super) fn checked_options(&self) -> Result<Vec<String>> {
        ensure!(
            self.shards > 0 && self.at_once != Some(0),
            Invalid,
            "the number of shards must be at least 1"
        );
        let mut words = Vec::new();
        for text in &self.options {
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
}
