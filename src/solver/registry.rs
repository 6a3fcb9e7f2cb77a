//! Finding solvers by the text that a user typed.

use super::transposed::Transposed;
use super::{Algorithm, Goal, Settings, Solver};
use crate::base::error::SpecError;
use crate::base::text::suggestion;
use crate::puzzle::{Batch, Shape};

/// The solvers that can be named. Start from [`Registry::builtin`].
#[derive(Clone, Debug)]
pub struct Registry {
    algorithms: Vec<Algorithm>,
}

impl Registry {
    pub(crate) fn of(algorithms: Vec<Algorithm>) -> Self {
        Self { algorithms }
    }

    /// Adds a solver, replacing any of the same name.
    #[must_use]
    pub fn with(mut self, algorithm: Algorithm) -> Self {
        match self.algorithms.iter_mut().find(|known| known.name == algorithm.name) {
            Some(known) => *known = algorithm,
            None => self.algorithms.push(algorithm),
        }
        self
    }

    /// The names of the solvers, in the order registered.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.algorithms.iter().map(|algorithm| algorithm.name.as_str())
    }

    /// What each solver can do, and its parameters, in the order registered.
    ///
    /// ```
    /// let registry = dokubench::Registry::builtin();
    /// let sat = registry.algorithms().iter().find(|algorithm| algorithm.name == "sat").unwrap();
    /// assert!(sat.complete && sat.any_size);
    /// assert_eq!(sat.parameters[0].allowed(), "one of extended, minimal, lean");
    /// ```
    pub fn algorithms(&self) -> &[Algorithm] {
        &self.algorithms
    }

    /// Checks a specification such as `genetic:population=200:mutation=0.1`.
    pub fn select(&self, spec: &str) -> Result<Contestant, SpecError> {
        let error = |cause: String| SpecError { spec: spec.to_owned(), cause };
        let (name, assignments) = split_spec(spec).map_err(error)?;
        let Some(algorithm) = self.algorithms.iter().find(|algorithm| algorithm.name == name) else {
            let hint = suggestion(name, self.names());
            return Err(error(format!("no such solver (`dokubench solvers` lists them){hint}")));
        };
        let settings = settle(algorithm, &assignments).map_err(error)?;
        Ok(Contestant { label: spec.to_owned(), algorithm: algorithm.clone(), settings })
    }
}

type Assignment<'a> = (&'a str, String);

fn split_spec(spec: &str) -> Result<(&str, Vec<Assignment<'_>>), String> {
    let mut parts = spec.split(':');
    let name = parts.next().unwrap_or_default();
    let mut assignments: Vec<Assignment<'_>> = Vec::new();
    for part in parts {
        match (part.split_once('='), assignments.last_mut()) {
            (Some((key, value)), _) => assignments.push((key, value.to_owned())),
            // The colon was part of a value, as in `model=C:\weights.json`.
            (None, Some((_, value))) => *value = format!("{value}:{part}"),
            (None, None) => return Err(format!("`{part}` is not of the form parameter=value")),
        }
    }
    Ok((name, assignments))
}

fn settle(algorithm: &Algorithm, assignments: &[Assignment<'_>]) -> Result<Settings, String> {
    let parameters = &algorithm.parameters;
    let mut values: Vec<_> =
        parameters.iter().map(|parameter| (parameter.name, parameter.default.clone())).collect();
    for (position, (key, typed)) in assignments.iter().enumerate() {
        let Some(index) = parameters.iter().position(|parameter| parameter.name == *key) else {
            let names: Vec<_> = parameters.iter().map(|parameter| parameter.name).collect();
            let known = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
            return Err(format!("no parameter `{key}` (it has {known}){}", suggestion(key, names)));
        };
        if assignments[..position].iter().any(|(earlier, _)| earlier == key) {
            return Err(format!("`{key}` is set twice"));
        }
        values[index].1 = parameters[index].accept(typed)?;
    }
    Ok(Settings(values))
}

/// An algorithm with its parameters settled.
#[derive(Clone, Debug)]
pub struct Contestant {
    /// The specification as typed, which labels its results.
    pub(crate) label: String,
    /// The kind of solver.
    pub algorithm: Algorithm,
    settings: Settings,
}

impl Contestant {
    /// Builds an instance for puzzles of one shape.
    pub fn build(&self, shape: Shape) -> Result<Box<dyn Solver>, SpecError> {
        if shape.is_tall() {
            return Ok(Box::new(Transposed(self.build(shape.transposed())?)));
        }
        let built = if self.algorithm.any_size || shape == Shape::CLASSIC {
            (self.algorithm.build)(&self.settings, shape)
        } else {
            Err(format!("it solves 9x9 puzzles only, not {shape}"))
        };
        built.map_err(|cause| SpecError { spec: self.label.clone(), cause })
    }

    /// The specification with every default filled in.
    pub(crate) fn full_spec(&self) -> String {
        let settings = self.settings.0.iter().map(|(name, value)| format!(":{name}={value}"));
        std::iter::once(self.algorithm.name.clone()).chain(settings).collect()
    }

    /// The files that it reads, such as a model or a script.
    pub(crate) fn files(&self) -> impl Iterator<Item = std::path::PathBuf> {
        let named = self.settings.0.iter().map(|(_, value)| std::path::PathBuf::from(value));
        named.filter(|path| path.is_file()).chain(self.algorithm.files.iter().cloned())
    }

    /// Whether the algorithm declares that it handles such puzzles and such a goal.
    pub(crate) fn supports(&self, puzzles: Batch<'_>, goal: Goal) -> bool {
        let algorithm = &self.algorithm;
        (algorithm.any_size || puzzles.shape() == Shape::CLASSIC)
            && (algorithm.pencil_marks || !puzzles.has_marks())
            && (algorithm.counts || goal == Goal::FIRST)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solver::Parameter;

    fn select(spec: &str) -> Result<String, String> {
        let algorithm = Algorithm::new("tuned", "", |_, _| Err(String::new()))
            .parameter(Parameter::integer("size", 10, 1..=99, ""))
            .parameter(Parameter::text("model", "none", ""));
        let selected = Registry::of(vec![algorithm]).select(spec);
        selected.map(|contestant| contestant.full_spec()).map_err(|error| error.cause)
    }

    #[test]
    fn defaults_are_filled_in_and_values_may_hold_colons() {
        assert_eq!(select("tuned").unwrap(), "tuned:size=10:model=none");
        assert_eq!(select(r"tuned:model=C:\m:size=07").unwrap(), r"tuned:size=7:model=C:\m");
    }

    #[test]
    fn mistakes_are_named() {
        assert!(select("tunde").unwrap_err().ends_with("did you mean `tuned`?"));
        assert!(select("tuned:sise=1").unwrap_err().ends_with("did you mean `size`?"));
        assert!(select("tuned:size=0").unwrap_err().contains("from 1 to 99"));
        assert!(select("tuned:size=1:size=2").unwrap_err().contains("twice"));
        assert!(select("tuned:size").unwrap_err().contains("parameter=value"));
    }
}
