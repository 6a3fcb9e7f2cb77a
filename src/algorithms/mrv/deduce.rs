//! The deductions that `propagate` adds before a guess.

use crate::algorithms::shared::blanks::{Blank, MissingDigits};
use crate::algorithms::shared::candidates::Contradiction;
use crate::algorithms::shared::digits::{Digits, Occurrences};
use crate::algorithms::shared::geometry::{Array, Geometry};
use crate::algorithms::shared::locked::Segments;

/// A position in a list of blanks, and the digits to try there.
pub(super) type Choice = (usize, Digits);

/// A digit that has one place left in some unit. Fails if a digit has none.
#[inline(never)]
pub(super) fn hidden_single<G: Geometry>(
    open: &[Blank],
    missing: &MissingDigits,
) -> Result<Option<Choice>, Contradiction> {
    let mut in_unit: G::PerUnit<Occurrences> = Array::filled(Occurrences::EMPTY);
    for blank in open {
        let candidates = missing.allowed(blank);
        blank.units().into_iter().for_each(|unit| in_unit[unit].add(candidates));
    }
    if (0..G::UNITS).any(|unit| in_unit[unit].somewhere != missing.of(unit)) {
        return Err(Contradiction);
    }
    Ok(open.iter().enumerate().find_map(|(position, blank)| {
        let [row, column, block] = blank.units().map(|unit| in_unit[unit].twice);
        let mut hidden = missing.allowed(blank) - (row & column & block);
        hidden.take_lowest().map(|digit| (position, digit))
    }))
}

/// Applies locked candidates once, and logs what each blank loses. Returns whether any lost something.
#[inline(never)]
pub(super) fn locked<G: Geometry>(
    open: &mut [Blank],
    missing: &MissingDigits,
    log: &mut Vec<(usize, Digits)>,
) -> bool {
    let segments = Segments::<G>::narrowed(open.iter().map(|blank| (blank.cell(), missing.allowed(blank))));
    let logged = log.len();
    for blank in open {
        let lost = missing.allowed(blank) - segments.allow(blank.cell());
        if !lost.is_empty() {
            blank.marked -= lost;
            log.push((blank.cell(), lost));
        }
    }
    log.len() > logged
}
