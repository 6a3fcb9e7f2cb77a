//! A dataset that an experiment file makes for itself, with a `[[generate]]` table.

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::Listener;
use super::corpus::{Corpus, Origin};
use crate::base::choice::Choice;
use crate::tools::{GenerateOptions, generate};

/// The dataset's `name`, and the flags of `dokubench generate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Table")]
pub(crate) struct Generated {
    name: String,
    #[serde(flatten)]
    request: GenerateOptions,
}

// Serde's own flattening would let a misspelt key pass unnoticed.
impl TryFrom<toml::Table> for Generated {
    type Error = String;

    fn try_from(mut table: toml::Table) -> Result<Self, String> {
        let name = table.remove("name").map_or(Ok("generated".to_owned()), toml::Value::try_into);
        let message = |error: toml::de::Error| error.message().to_owned();
        Ok(Self { name: name.map_err(message)?, request: table.try_into().map_err(message)? })
    }
}

impl Generated {
    /// Works on the current rayon pool.
    pub(super) fn make(&self, listener: &dyn Listener) -> Result<Corpus> {
        let source = format!("generated with {}", toml::Value::try_from(&self.request)?);
        let mut corpus = Corpus::new(self.name.clone(), source, Origin::Generated);
        let label = self.request.grade.map(|grade| grade.name());
        corpus.info.graded_by = label.map(|_| "the Sudoku Explainer scale".to_owned());
        let control = crate::Control::default().threads(rayon::current_num_threads());
        let made = generate(&self.request, &control, |puzzles| {
            listener.progress(
                &format!("generating {}", self.name),
                corpus.store.len() as f64 / self.request.count as f64,
            );
            Ok(corpus.extend(puzzles, |_| (label, None))?)
        });
        made.with_context(|| format!("cannot generate the dataset `{}`", self.name))?;
        Ok(corpus.sealed())
    }
}
