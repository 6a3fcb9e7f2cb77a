//! Starting the host of a Python function, which is `host.py`.

use std::time::Instant;

use crate::harness::external::launcher::Launcher;
use crate::harness::external::process::{Process, deadline};
use crate::solver::Limits;

const HOST: &str = include_str!("host.py");
const INTERPRETER: &str = if cfg!(windows) { "python" } else { "python3" };

pub(super) fn words(function: &str, interpreter: Option<&str>) -> Result<Vec<String>, String> {
    let parts = function.rsplit_once(':').filter(|(place, name)| !place.is_empty() && !name.is_empty());
    let (place, name) = parts.ok_or("write FILE:FUNCTION or MODULE:FUNCTION, as in solve.py:solve")?;
    Ok([interpreter.unwrap_or(INTERPRETER), "-c", HOST, place, name].map(str::to_owned).into())
}

/// A host that is told no form of argument tries each, and names the best so far after every step. So
/// the last line holds even if the function then hangs or takes the process down.
pub(super) fn settle_form(process: &mut Process, program: &mut Launcher, limits: &Limits) {
    let end = deadline(Instant::now(), program.startup_timeout());
    let last = std::iter::from_fn(|| process.read_line(end, limits).ok()).last();
    program.words.extend(last.as_deref().unwrap_or("rows untried").split(' ').map(str::to_owned));
}
