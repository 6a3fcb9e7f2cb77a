//! What every other module uses: errors, cancellation, seeded randomness, and units as they are
//! typed and printed.

pub(crate) mod bits;
pub(crate) mod choice;
pub(crate) mod control;
pub(crate) mod error;
pub(crate) mod heap;
pub(crate) mod limit;
pub(crate) mod overwrite;
pub(crate) mod panics;
pub(crate) mod random;
pub(crate) mod spawning;
pub(crate) mod table;
pub(crate) mod text;
pub(crate) mod workers;
