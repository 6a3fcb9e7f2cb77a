//! Propagation: the rules applied to every box in turn, for all the grids on a board.
//!
//! A *sweep* takes the boxes by diagonals. Those of a diagonal share no row or column, so none waits for
//! another, and a narrow board does all three in one step.

use super::board::{Board, NARROW, WIDE, neighbours};
use super::rules::{
    hidden_singles, hidden_triples, in_several, least_cell, locked_candidates, naked_singles, pigeonholes,
    triads_of,
};
use super::slot::ALL;
use super::word::{LaneSet, Word, first_lanes, unrolled};

/// Starting rounds do not look for faults, and a grid that has one may seem to gain for ever.
const MOST_STARTING_ROUNDS: usize = 12;

/// A kind of sweep, as what it does beside locked candidates and hidden singles.
type Sweep = u8;
const LIGHT: Sweep = 0;
const NAKED_SINGLES: Sweep = 1;
const HIDDEN_TRIPLES: Sweep = 2;
const OPENING: Sweep = NAKED_SINGLES | HIDDEN_TRIPLES;
const THOROUGH: Sweep = 16 | OPENING;
/// It finds which grids are solved and which gain nothing.
const PROGRESS: Sweep = 4 | NAKED_SINGLES;
/// It also looks for faults, which never go away.
const CLOSING: Sweep = 8 | PROGRESS;

const fn has(sweep: Sweep, part: Sweep) -> bool {
    sweep & part == part
}

/// What comes before the closing sweep of a round.
#[derive(Clone, Copy)]
pub(super) enum Round {
    Light,
    Usual,
    /// Where guesses cost more, it pays to go further before calling a grid stuck. Triples are rare there.
    Long,
    /// For a search that will not end. A sparse grid can hide a fault from the other rules through a million guesses.
    Thorough,
}

/// What a sweep gathers.
struct Findings<W> {
    /// Zero where a grid has a cell with no candidate.
    least: W,
    /// The digits that no box has lost. One with a single cell is lost if another digit takes that cell. One that
    /// is placed twice is lost a step later, since each of its cells takes it from the other.
    kept: W,
    /// The sum, as numbers, of the sets of digits that the boxes have placed. It grows with every solved cell.
    /// There is one for the first diagonal, and one for the other two.
    placed: [W; 2],
}

/// What a round found, with a bit for each grid. A grid in none of them is still making progress.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub(super) struct Status {
    pub(super) dead: LaneSet,
    pub(super) solved: LaneSet,
    /// These gained nothing after the first diagonal. What that gained, the other two have made use of.
    pub(super) stuck: LaneSet,
    /// These gained nothing on the first diagonal.
    unchanged: LaneSet,
}

impl Status {
    #[inline(always)]
    pub(super) fn settled(self) -> LaneSet {
        self.dead | self.solved | self.stuck
    }
}

impl<W: Word, const BANDS: usize> Board<W, BANDS> {
    /// One round. A narrow board goes on until its first `grids` are all settled, since few others are waiting.
    #[inline(always)]
    pub(super) fn propagate(&mut self, grids: usize, round: Round) -> Status {
        loop {
            match round {
                Round::Light => self.sweep::<LIGHT>(),
                Round::Usual => self.sweep::<OPENING>(),
                Round::Thorough => self.sweep::<THOROUGH>(),
                Round::Long => {
                    self.sweep::<LIGHT>();
                    self.sweep::<LIGHT>()
                }
            };
            let mut status = self.sweep::<CLOSING>();
            if matches!(round, Round::Long) {
                status.stuck &= status.unchanged;
            }
            if BANDS == WIDE || first_lanes(grids) & !status.settled() == 0 {
                return status;
            }
        }
    }

    /// Propagates in new puzzles for as long as most gain by it. The cheap rules are all that an easy one needs.
    #[inline(always)]
    pub(super) fn start(&mut self, grids: usize) -> Status {
        self.sweep::<LIGHT>();
        if BANDS == NARROW {
            return self.propagate(grids, Round::Light);
        }
        let eighths = |lanes: LaneSet| (lanes & first_lanes(W::LANES)).count_ones() as usize * 8 / W::LANES;
        let mut status = Status::default();
        for _ in 0..MOST_STARTING_ROUNDS {
            status = self.sweep::<PROGRESS>();
            if eighths(status.settled()) < 3 {
                self.sweep::<LIGHT>();
            }
            if eighths(status.settled()) >= 2 {
                break;
            }
        }
        if eighths(status.stuck) >= 2 {
            return self.propagate(grids, Round::Usual);
        }
        // Hidden triples have not been tried, so no grid is known to be stuck.
        Status { stuck: 0, ..self.sweep::<CLOSING>() }
    }

    /// Each kind is a function of its own, so that it has all the registers.
    #[inline(always)]
    fn sweep<const KIND: Sweep>(&mut self) -> Status {
        W::stage(
            #[inline(always)]
            || {
                let mut findings =
                    Findings { least: W::splat(ALL), kept: W::splat(ALL), placed: [W::ZERO; 2] };
                // Unrolling speeds up a narrow board. A wide one would overflow the cache of instructions.
                if BANDS == NARROW {
                    unrolled!(diagonal in 0..3 => self.visit::<KIND>(diagonal, &mut findings));
                } else {
                    for diagonal in 0..3 {
                        self.visit::<KIND>(diagonal, &mut findings);
                    }
                }
                let before = std::mem::replace(&mut self.placed, findings.placed);
                if !has(KIND, PROGRESS) {
                    return Status::default();
                }
                let alive = Self::where_zero(
                    (findings.kept ^ W::splat(ALL)) | W::splat(1).saturating_minus(findings.least),
                );
                let [first, others] = findings.placed;
                let full = Self::where_zero(first.plus(others) ^ W::splat(ALL * 3 * BANDS as u16));
                let stuck = alive & !full & Self::where_zero(others ^ before[1]);
                Status {
                    dead: !alive,
                    solved: alive & full,
                    stuck,
                    unchanged: Self::where_zero(first ^ before[0]),
                }
            },
        )
    }

    #[inline(always)]
    fn visit<const KIND: Sweep>(&mut self, diagonal: usize, findings: &mut Findings<W>) {
        unrolled!(band in 0..3 => if band < BANDS {
            self.step::<KIND>(band % BANDS, diagonal, findings);
        });
        if diagonal == 0 {
            findings.placed = [findings.placed[1], W::ZERO];
        }
    }

    /// Applies the rules to one box.
    #[inline(always)]
    fn step<const KIND: Sweep>(&mut self, band: usize, diagonal: usize, findings: &mut Findings<W>) {
        let (mut triads, [next, last]) =
            (self.triads[band][diagonal], neighbours(&self.triads, band, diagonal));
        unrolled!(way in [0, 1] => triads[way] = locked_candidates(triads[way], next[way], last[way]));
        let in_several = in_several(triads);
        if has(KIND, HIDDEN_TRIPLES) {
            unrolled!(way in [0, 1] => triads[way] = hidden_triples(triads[way]));
        }
        if KIND == THOROUGH {
            unrolled!(way in [0, 1] => triads[way] = pigeonholes(triads[way]));
        }
        let cells = hidden_singles(triads, in_several);
        if KIND == CLOSING {
            findings.least = findings.least.least(least_cell(&cells)).now();
        }
        let (triads, placed) = if has(KIND, NAKED_SINGLES) {
            naked_singles(&cells)
        } else {
            (triads_of(&cells), in_several ^ W::splat(ALL))
        };
        if KIND == CLOSING {
            findings.kept = (findings.kept & (in_several | placed)).now();
        }
        (self.triads[band][diagonal], findings.placed[1]) = (triads, findings.placed[1].plus(placed).now());
    }
}
