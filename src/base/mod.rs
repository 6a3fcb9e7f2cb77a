//! What every other module uses: seeded randomness, and units as they are typed and printed.

pub(crate) mod limit;
pub(crate) mod random;
pub(crate) mod text;
