//! What to run, as flags and as a TOML file. The two have the same spellings.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, anyhow, ensure};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::generated::Generated;
use crate::base::choice::Choice;
use crate::base::limit::Limit;
use crate::base::text::suggestion;
use crate::formats::ReadOptions;
use crate::harness::external::Program;
use crate::puzzle::Grade;
use crate::results::folder::{GroupBy, Mode, RunFolder, RunSettings, Shard};

const DEFAULT_TIMEOUT: Duration = Duration::from_millis(100);
const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
const DEFAULT_SEED: u64 = 1;

/// The choices that define a run. What is left unset takes its default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Experiment {
    pub(crate) title: Option<String>,
    #[serde(alias = "datasets")]
    pub(crate) inputs: Vec<String>,
    pub(crate) solvers: Vec<String>,
    pub(crate) mode: Option<Mode>,
    pub(crate) threads: Option<usize>,
    pub(crate) timeout: Option<Limit<Duration>>,
    pub(crate) node_limit: Option<Limit<u64>>,
    pub(crate) budget: Option<Limit<Duration>>,
    pub(crate) limit: Option<Limit<u64>>,
    pub(crate) seed: Option<u64>,
    pub(crate) repeats: Option<u32>,
    pub(crate) scramble: bool,
    pub(crate) group_by: Option<GroupBy>,
    pub(crate) shard: Option<Shard>,
    pub(crate) out: Option<PathBuf>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) force: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) resume: bool,
    pub(crate) no_rows: bool,
    pub(crate) curves: Option<u32>,
    pub(crate) reading: ReadOptions,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) generate: Vec<Generated>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) external: Vec<Program>,
}

impl Experiment {
    /// Reads a TOML file. An input that lies beside it is found from any working directory.
    pub(crate) fn load(path: &Path) -> Result<Self> {
        let text = fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
        let mut experiment: Self = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            anyhow!("{}:{line}: {}", path.display(), with_suggestion(error.message()))
        })?;
        for input in
            experiment.inputs.iter_mut().filter(|input| *input != "-" && Grade::named(input).is_none())
        {
            let beside = path.with_file_name("").join(&input);
            if beside.exists() {
                *input = beside.to_string_lossy().into_owned();
            }
        }
        Ok(experiment)
    }

    pub(crate) fn save_in(&self, folder: &RunFolder) -> Result<()> {
        let heading = "# Repeat this run with: dokubench run --config PATH/TO/experiment.toml";
        folder.write(RunFolder::EXPERIMENT, format!("{heading}\n{}", toml::to_string_pretty(self)?))
    }

    /// This experiment, with everything that `overrides` sets in place of its own choice.
    pub(crate) fn overridden_by(&self, overrides: &Self) -> Result<Self> {
        // A table holds neither every path nor every seed, so those two stay out of it.
        let to_table =
            |experiment: &Self| Table::try_from(Self { out: None, seed: None, ..experiment.clone() });
        let mut merged = to_table(self)?;
        overlay(&mut merged, to_table(overrides)?, &to_table(&Self::default())?);
        Ok(Self {
            out: overrides.out.clone().or_else(|| self.out.clone()),
            seed: overrides.seed.or(self.seed),
            ..merged.try_into()?
        })
    }

    /// The settings, with the defaults filled in.
    pub(super) fn settings(&self) -> Result<RunSettings> {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let settings = RunSettings {
            mode: self.mode.unwrap_or_default(),
            timeout: self.timeout.unwrap_or(Limit(Some(DEFAULT_TIMEOUT))),
            node_limit: self.node_limit.unwrap_or_default(),
            budget: self.budget.unwrap_or(Limit(Some(DEFAULT_BUDGET))),
            limit: self.limit.unwrap_or_default(),
            seed: self.seed.unwrap_or(DEFAULT_SEED),
            repeats: self.repeats.unwrap_or(1),
            scramble: self.scramble,
            group_by: self.group_by,
            threads: self.threads.unwrap_or_else(cores),
            rows: !self.no_rows,
            curves: self.curves.unwrap_or(0),
            shard: self.shard,
        };
        ensure!((1..=1024).contains(&settings.threads), "--threads must be from 1 to 1024");
        ensure!(settings.repeats > 0, "--repeats must be at least 1");
        ensure!(settings.limit.0 != Some(0), "--limit must be at least 1, or `none`");
        for (flag, limit) in [("timeout", settings.timeout), ("budget", settings.budget)] {
            ensure!(
                limit.0 != Some(Duration::ZERO),
                "--{flag} must be above zero; write `none` for no limit"
            );
        }
        Ok(settings)
    }

    /// The same experiment with nothing left to the defaults, which a later release may change.
    pub(super) fn spelled_out(
        &self,
        settings: &RunSettings,
        inputs: Vec<String>,
        solvers: Vec<String>,
    ) -> Self {
        Self {
            inputs,
            solvers,
            mode: Some(settings.mode),
            threads: Some(settings.threads),
            timeout: Some(settings.timeout),
            node_limit: Some(settings.node_limit),
            budget: Some(settings.budget),
            limit: Some(settings.limit),
            seed: Some(settings.seed),
            repeats: Some(settings.repeats),
            out: None,
            force: false,
            resume: false,
            ..self.clone()
        }
    }
}

fn overlay(base: &mut Table, overrides: Table, unset: &Table) {
    for (key, value) in overrides {
        match (base.get_mut(&key), value, unset.get(&key)) {
            (Some(Value::Table(base)), Value::Table(value), Some(Value::Table(unset))) => {
                overlay(base, value, unset)
            }
            (_, value, unset) if unset != Some(&value) => drop(base.insert(key, value)),
            _ => {}
        }
    }
}

/// Serde names an unknown key and then the known ones, each between backticks.
fn with_suggestion(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    match quoted.next() {
        Some(typed) if message.starts_with("unknown") => format!("{message}{}", suggestion(typed, quoted)),
        _ => message.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Experiment {
        toml::from_str(text).unwrap()
    }

    #[test]
    fn flags_override_only_what_they_set() {
        let file =
            parse("seed = 5\nrepeats = 3\nscramble = true\ntimeout = '2s'\n[reading]\nskip-bad = true");
        let merged = file.overridden_by(&parse("seed = 6\ntimeout = 'none'")).unwrap();
        assert_eq!(merged, Experiment { seed: Some(6), timeout: Some(Limit(None)), ..file });
    }

    #[test]
    fn the_largest_seed_survives_being_saved() {
        let experiment = Experiment { seed: Some(u64::MAX), ..Experiment::default() };
        assert_eq!(parse(&toml::to_string(&experiment).unwrap()), experiment);
    }
}
