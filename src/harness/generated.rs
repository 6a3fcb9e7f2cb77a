//! A dataset that an experiment file makes for itself, with a `[[generate]]` table.

use serde::{Deserialize, Serialize};

use super::corpus::{Corpus, Origin};
use crate::base::choice::Choice;
use crate::base::control::Control;
use crate::base::error::{Error, Result};
use crate::tools::{GenerateOptions, generate};

/// The dataset's `name`, and the flags of `dokubench generate`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "toml::Table")]
pub(crate) struct Generated {
    pub(super) name: String,
    #[serde(flatten)]
    pub(super) options: GenerateOptions,
}

// Serde's own flattening would let a misspelt key pass unnoticed.
impl TryFrom<toml::Table> for Generated {
    type Error = String;

    fn try_from(mut table: toml::Table) -> Result<Self, String> {
        let name = table.remove("name").map_or(Ok("generated".to_owned()), toml::Value::try_into);
        let message = |error: toml::de::Error| error.message().to_owned();
        Ok(Self { name: name.map_err(message)?, options: table.try_into().map_err(message)? })
    }
}

impl Generated {
    pub(super) fn make(&self, control: &Control) -> Result<Corpus> {
        let failed = |cause: String| format!("cannot generate the dataset `{}`: {cause}", self.name);
        let options = toml::Value::try_from(&self.options)
            .map_err(|cause| Error::Invalid(failed(cause.to_string())))?;
        let mut corpus =
            Corpus::new(self.name.clone(), format!("generated with {options}"), Origin::Generated);
        let label = self.options.grade.map(|grade| grade.name());
        corpus.info.graded_by = label.map(|_| "the Sudoku Explainer scale".to_owned());
        match generate(&self.options, control, |puzzles| corpus.extend(puzzles, |_| (label, None))) {
            Err(Error::Invalid(cause)) => Err(Error::Invalid(failed(cause))),
            Err(Error::GaveUp(cause)) => Err(Error::GaveUp(failed(cause))),
            made => made.map(|()| corpus.sealed()),
        }
    }
}
