//! The options with their defaults filled in. What is known to be impossible is refused here.

use std::ops::RangeInclusive;

use super::options::GenerateOptions;
use super::symmetry::possible_counts;
use crate::base::error::{Error, Result, bail, ensure};
use crate::base::random::{derive_seed, hash_bytes};
use crate::logic::Rating;
use crate::puzzle::{Grade, Shape};

const EASIEST: Rating = Rating::from_tenths(10);

pub(super) struct Plan {
    pub(super) shape: Shape,
    pub(super) orbits: Vec<Vec<usize>>,
    /// The numbers of clues allowed, ascending.
    pub(super) clues: Vec<usize>,
    /// Whether to aim at one of them, rather than remove every clue that can go.
    pub(super) aim_at_count: bool,
    pub(super) ratings: Option<RangeInclusive<Rating>>,
    pub(super) unique: bool,
    pub(super) minimal: bool,
    pub(super) seed: u64,
}

impl Plan {
    pub(super) fn new(options: &GenerateOptions) -> Result<Self> {
        let shape = Shape::with_side(options.size).ok_or_else(|| {
            Error::Invalid(format!("--size is 4, 6, 9, 12, 16 or 25, not {}", options.size))
        })?;
        let ratings = ratings(options)?;
        ensure!(
            ratings.is_none() || shape == Shape::CLASSIC,
            Invalid,
            "only 9x9 puzzles have a grade or a rating"
        );
        ensure!(
            !options.minimal || shape.side() < 25,
            Invalid,
            "proving a 25x25 puzzle minimal would take too long"
        );
        let unique = options.givens.is_none() || options.unique || options.minimal || ratings.is_some();
        let orbits = options.symmetry.orbits(shape);
        let possible = possible_counts(&orbits);
        let wanted = wanted_clues(options, shape, &possible)?;
        let (low, high) = wanted.unwrap_or((0, shape.cells()));
        let fewest = if unique { fewest_clues(shape) } else { 0 };
        ensure!(
            high >= fewest,
            Invalid,
            "no {shape} puzzle with fewer than {fewest} clues has exactly one solution"
        );
        ensure!(low <= shape.cells(), Invalid, "a {shape} grid has only {} cells", shape.cells());
        ensure!(low <= high, Invalid, "`{low}..{high}` is empty: write the lower end first");
        let most = shape.cells() - usize::from(ratings.is_some());
        ensure!(low <= most, Invalid, "a full grid has no grade or rating");
        let clues: Vec<_> =
            possible.into_iter().filter(|count| (low.max(fewest)..=high.min(most)).contains(count)).collect();
        ensure!(
            !clues.is_empty(),
            Invalid,
            "no pattern with this --symmetry has {low}..{high} clues: widen --clues"
        );
        // Else an easy and a hard dataset of one seed would be cut from the same solution grids.
        let (easiest, hardest) = ratings.clone().unwrap_or(EASIEST..=Rating::BEYOND).into_inner();
        let kind = hash_bytes(format!("{low}..{high} {easiest}..{hardest}").as_bytes());
        let (seed, minimal) = (derive_seed(options.seed, kind), options.minimal);
        Ok(Self {
            shape,
            orbits,
            clues,
            aim_at_count: wanted.is_some() && !minimal,
            ratings,
            unique,
            minimal,
            seed,
        })
    }
}

fn ratings(options: &GenerateOptions) -> Result<Option<RangeInclusive<Rating>>> {
    let asked = options.rating.map(|span| span.ends_or(EASIEST, Rating::BEYOND));
    let (low, high) = asked.unwrap_or((EASIEST, Rating::BEYOND));
    ensure!(high >= EASIEST, Invalid, "no puzzle is rated below {EASIEST}");
    ensure!(low <= high, Invalid, "`{low}..{high}` is empty: write the lower end first");
    ensure!(
        low.tenths() < 100,
        Invalid,
        "ratings as high as {low} are not told apart: ask for --rating 9.0+"
    );
    // The bound 9.0+ sorts last, but it promises no more than 9.0.
    let high = if low.tenths() > Rating::BEYOND.tenths() {
        high.min(Rating::from_tenths(u8::MAX - 1))
    } else {
        high
    };
    let scale = (EASIEST.tenths()..u8::MAX).map(Rating::from_tenths).chain([Rating::BEYOND]);
    let mut allowed: Vec<_> = scale.filter(|rating| (low..=high).contains(rating)).collect();
    let span = if low == high { low.to_string() } else { format!("{low}..{high}") };
    ensure!(
        allowed.iter().any(|rating| rating.occurs()),
        Invalid,
        "no puzzle is rated {span}: the scale has a gap there; widen --rating"
    );
    let Some(grade) = options.grade else { return Ok(asked.map(|_| low..=high)) };
    allowed.retain(|rating| rating.grade() == grade);
    match (allowed.first(), allowed.last()) {
        (Some(&low), Some(&high)) if allowed.iter().any(|rating| rating.occurs()) => Ok(Some(low..=high)),
        _ => bail!(Invalid, "no {grade} puzzle is rated {span}: leave out --grade, or change --rating"),
    }
}

/// The least and most clues, if the options say or imply any.
fn wanted_clues(
    options: &GenerateOptions,
    shape: Shape,
    possible: &[usize],
) -> Result<Option<(usize, usize)>> {
    Ok(match (options.clues, options.givens, options.grade) {
        (Some(_), Some(_), _) => {
            bail!(Invalid, "--clues and --givens both set the number of clues: use one of them")
        }
        (Some(span), None, _) => Some(span.ends_or(0, usize::from(u16::MAX))),
        (None, Some(share), _) => {
            ensure!((0.0..=100.0).contains(&share.0), Invalid, "`{share}` is not a share from 0% to 100%");
            let distance = |count: &&usize| (**count as f64 - share.of(shape.cells())).abs();
            let nearest =
                possible.iter().rev().min_by(|one, other| distance(one).total_cmp(&distance(other)));
            nearest.map(|&count| (count, count))
        }
        (None, None, Some(grade)) if !options.minimal => Some(match grade {
            Grade::Easy => (34, 40),
            Grade::Medium => (28, 33),
            Grade::Hard | Grade::Diabolical => (22, 27),
        }),
        (None, None, _) => None,
    })
}

/// No puzzle with fewer clues has one solution. Up to 9x9 these minima are known from exhaustive
/// search. Beyond, two digits that are both absent can always be exchanged.
fn fewest_clues(shape: Shape) -> usize {
    match shape.side() {
        4 => 4,
        6 => 8,
        9 => 17,
        side => side - 1,
    }
}
