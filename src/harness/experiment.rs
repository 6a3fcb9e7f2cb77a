//! What to run, as flags and as a TOML file. The two have the same spellings.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use super::external::{Program, given_again};
use super::generated::Generated;
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Context, Error, Result, ensure};
use crate::base::limit::{Bytes, Limit};
use crate::base::text::suggestion;
use crate::formats::{Dataset, ReadOptions, Source};
use crate::puzzle::{Grade, GroupBy};
use crate::results::folder::{Manifest, Mode, RunFolder, RunSettings, Shard};

const DEFAULT_INPUTS: [&str; 3] = ["easy", "medium", "hard"];
const DEFAULT_TIMEOUT: Duration = Duration::from_millis(100);
const DEFAULT_BUDGET: Duration = Duration::from_secs(10);
const DEFAULT_SEED: u64 = 1;

/// The choices that define a run. What is left unset takes the default of `dokubench run`, whose flags
/// have the names of these methods.
///
/// ```
/// use dokubench::harness::Experiment;
/// use dokubench::{Control, Registry};
///
/// let folder = tempfile::tempdir()?;
/// let experiment = Experiment::default().input("hard").solvers(["dlx", "simd"]).limit(50).out(folder.path());
/// let run = experiment.run(&Registry::builtin(), &Control::default())?;
/// assert!(run.is_finished());
/// # Ok::<(), dokubench::Error>(())
/// ```
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[must_use]
pub struct Experiment {
    pub(crate) title: Option<String>,
    #[serde(alias = "datasets")]
    pub(crate) inputs: Vec<String>,
    pub(crate) solvers: Vec<String>,
    pub(crate) mode: Option<Mode>,
    pub(crate) threads: Option<usize>,
    pub(crate) timeout: Option<Limit<Duration>>,
    pub(crate) node_limit: Option<Limit<u64>>,
    pub(crate) memory_limit: Option<Limit<Bytes>>,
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
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) no_pin: bool,
    pub(crate) curves: Option<u32>,
    pub(crate) reading: ReadOptions,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) generate: Vec<Generated>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) external: Vec<Program>,
    /// As after the flags. Loading moves them to `external`.
    #[serde(skip_serializing)]
    pub(crate) library: Vec<String>,
    #[serde(skip_serializing)]
    pub(crate) python: Vec<String>,
    #[serde(skip)]
    pub(crate) in_memory: Vec<Dataset>,
    /// The experiment files that it was read from, which are inputs like any other.
    #[serde(skip)]
    pub(crate) read_from: Vec<PathBuf>,
    /// The command line that asked for it, if one did.
    #[serde(skip)]
    pub(crate) command: Vec<String>,
}

impl Experiment {
    /// Reads an experiment file. An input that lies beside it is found from any working directory.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let text = fs::read_to_string(path).cannot("read", path)?;
        let mut experiment: Self = toml::from_str(&text).map_err(|error| {
            let line = error.span().map_or(1, |span| text[..span.start].matches('\n').count() + 1);
            Error::damaged(path, Some(line as u64), with_suggestion(error.message()))
        })?;
        let libraries = experiment.library.drain(..).map(|text| Program::named(&text, Program::library));
        let functions = experiment.python.drain(..).map(|text| Program::named(&text, Program::python));
        for program in libraries.chain(functions) {
            experiment.external.push(program.map_err(|cause| Error::damaged(path, None, cause))?);
        }
        // A pipe or a descriptor, such as `/dev/stdin`, has nothing beside it.
        let folder = path.with_file_name("");
        let has_neighbours =
            path.is_file() && !["/dev", "/dev/fd", "/proc/self/fd"].map(Path::new).contains(&&*folder);
        for input in
            experiment.inputs.iter_mut().filter(|input| *input != "-" && Grade::named(input).is_none())
        {
            let beside = folder.join(&input);
            if has_neighbours && beside.exists() {
                *input = beside.to_string_lossy().into_owned();
            }
        }
        Ok(Self { read_from: vec![path.to_owned()], ..experiment })
    }

    /// The text of its experiment file.
    pub(super) fn to_file(&self) -> Result<String> {
        Ok(format!(
            "{}\n{}",
            RunFolder::EXPERIMENT_HEADING,
            toml::to_string_pretty(self).map_err(unwritable)?
        ))
    }

    /// This experiment, with everything that `overrides` sets in place of its own choice.
    pub(crate) fn overridden_by(&self, overrides: &Self) -> Result<Self> {
        let mut merged = self.to_table()?;
        if !overrides.in_memory.is_empty() {
            merged.remove("inputs");
        }
        overlay(&mut merged, overrides.to_table()?, &Self::default().to_table()?);
        Ok(Self {
            out: overrides.out.clone().or_else(|| self.out.clone()),
            seed: overrides.seed.or(self.seed),
            in_memory: overrides.in_memory.clone(),
            read_from: [&self.read_from[..], &overrides.read_from].concat(),
            command: overrides.command.clone(),
            ..merged.try_into().map_err(unwritable)?
        })
    }

    /// A table holds neither every path nor every seed, so those two stay out of it.
    fn to_table(&self) -> Result<Table> {
        Table::try_from(Self { out: None, seed: None, ..self.clone() }).map_err(unwritable)
    }

    /// When resuming, takes whatever is not given again from the folder's own experiment file,
    /// but never a command.
    pub(crate) fn with_resumed_settings(self) -> Result<Self> {
        let Some(out) = self.out.as_ref().filter(|_| self.resume) else { return Ok(self) };
        let stored = out.join(RunFolder::EXPERIMENT);
        if stored.exists() {
            let mut stored = Self::load(&stored)?;
            // An experiment file that was an input was kept, though flags may have overridden it.
            if let Ok(Manifest { settings, solvers, .. }) = RunFolder::at(out).read_manifest() {
                let labels = solvers.into_iter().map(|solver| solver.label).collect();
                stored = stored.spelled_out(&settings, stored.inputs.clone(), labels);
            }
            let external = given_again(&stored.external, &self.external)?;
            return Ok(Self { external, ..stored.overridden_by(&self)? });
        }
        let bare = Self { resume: true, threads: self.threads, ..Self::default() };
        let names_a_run =
            self.to_table()? != bare.to_table()? || self.seed.is_some() || !self.in_memory.is_empty();
        ensure!(names_a_run, Invalid, "{} holds no run to resume", out.display());
        Ok(self)
    }

    /// The datasets that are read, each with the text that names it.
    pub(super) fn sources(&self) -> Result<Vec<(String, Source)>> {
        let names_none = self.inputs.is_empty() && self.in_memory.is_empty() && self.generate.is_empty();
        let inputs = if names_none { &DEFAULT_INPUTS.map(String::from)[..] } else { &self.inputs };
        let named = inputs.iter().map(|input| Ok((input.clone(), Source::resolve(input)?)));
        named
            .chain(self.in_memory.iter().map(|dataset| Ok(("memory".to_owned(), dataset.clone().into()))))
            .collect()
    }

    /// The settings, with the defaults filled in.
    pub(super) fn settings(&self, control: &Control) -> Result<RunSettings> {
        let settings = RunSettings {
            mode: self.mode.unwrap_or_default(),
            timeout: self.timeout.unwrap_or(Limit(Some(DEFAULT_TIMEOUT))),
            node_limit: self.node_limit.unwrap_or_default(),
            memory_limit: self.memory_limit.unwrap_or_default(),
            budget: self.budget.unwrap_or(Limit(Some(DEFAULT_BUDGET))),
            limit: self.limit.unwrap_or_default(),
            seed: self.seed.unwrap_or(DEFAULT_SEED),
            repeats: self.repeats.unwrap_or(1),
            scramble: self.scramble,
            group_by: self.group_by.clone(),
            threads: self.threads.unwrap_or_else(|| control.thread_count()),
            rows: !self.no_rows,
            curves: self.curves.unwrap_or(0),
            shard: self.shard,
        };
        ensure!(settings.repeats > 0, Invalid, "--repeats must be at least 1");
        ensure!(settings.limit.0 != Some(0), Invalid, "--limit must be at least 1, or `none`");
        if let Some(shard) = self.shard {
            shard.to_string().parse::<Shard>().map_err(Error::Invalid)?;
        }
        for (flag, limit) in [("timeout", settings.timeout), ("budget", settings.budget)] {
            ensure!(
                limit.0 != Some(Duration::ZERO),
                Invalid,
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
            memory_limit: Some(settings.memory_limit).filter(|limit| limit.0.is_some()),
            budget: Some(settings.budget),
            limit: Some(settings.limit),
            seed: Some(settings.seed),
            repeats: Some(settings.repeats),
            scramble: settings.scramble,
            group_by: settings.group_by.clone(),
            no_rows: !settings.rows,
            curves: Some(settings.curves).filter(|&curves| curves > 0),
            shard: settings.shard,
            out: None,
            force: false,
            resume: false,
            ..self.clone()
        }
    }
}

fn unwritable(cause: impl std::fmt::Display) -> Error {
    Error::Invalid(format!("the experiment cannot be written as TOML: {cause}"))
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
        assert_eq!(merged.to_file().unwrap(), file.seed(6).timeout(None).to_file().unwrap());
    }

    #[test]
    fn the_largest_seed_survives_being_saved() {
        assert_eq!(parse(&Experiment::default().seed(u64::MAX).to_file().unwrap()).seed, Some(u64::MAX));
    }
}
