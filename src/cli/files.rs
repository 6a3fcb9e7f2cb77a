//! A command's inputs, and saving an output without harm to them.

use std::io::{self, Write};
use std::path::Path;

use super::interrupt;
use crate::base::error::Result;
use crate::base::overwrite::{Overwrite, replace};
use crate::formats::Source;

/// What the `INPUT` arguments name. It fails if standard output would be added to one of them.
pub(super) fn inputs(arguments: &[String]) -> Result<Vec<Source>> {
    let inputs = Source::resolve_all(arguments)?;
    protecting(&inputs, false).check_stdout()?;
    Ok(inputs)
}

/// What a command with these inputs may replace.
pub(super) fn protecting(inputs: &[Source], force: bool) -> Overwrite {
    Overwrite { force, inputs: inputs.iter().flat_map(Source::files).collect() }
}

/// [`replace`], which a signal lets finish so that no temporary file is left behind.
pub(super) fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let control = interrupt::control();
    // A pipe has no temporary file, and may wait for ever.
    let deferral = (path.is_file() || !path.exists()).then(|| control.defer_exit());
    replace(path, write)?;
    drop(deferral);
    control.check_cancelled()
}
