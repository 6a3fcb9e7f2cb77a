//! Propagation: the rules applied to every box in turn, for all the grids in the lanes.
//!
//! A *sweep* takes the boxes by diagonals. Those of a diagonal share no row or column, so none waits for
//! another. A wide board has a grid in each lane, and takes three steps for a diagonal. A narrow one gives
//! each band a lane of its own and takes one, which is quicker when there are few grids.

use super::lanes::Lanes;
use super::rules::{
    BoxCells, Triads, faults, hidden_singles, hidden_triples, locked_candidates, naked_singles, restrict,
};
use super::slot::{ALL, CELLS, box_of};
use super::word::{Block, LaneSet, Word, first_lanes, transpose_bytes, unrolled};

/// The bands that each lane holds.
pub(super) const WIDE: usize = 3;
pub(super) const NARROW: usize = 1;
/// On a narrow board: three for its bands, and one to spare.
pub(super) const LANES_PER_GRID: usize = 4;

/// Starting rounds do not look for faults, and a grid that has one may seem to gain for ever.
const MOST_STARTING_ROUNDS: usize = 12;

/// A kind of sweep, as what it does beside locked candidates and hidden singles.
type Sweep = u8;
const LIGHT: Sweep = 0;
const NAKED_SINGLES: Sweep = 1;
const HIDDEN_TRIPLES: Sweep = 2;
/// A round is this and a closing sweep.
const OPENING: Sweep = NAKED_SINGLES | HIDDEN_TRIPLES;
/// It finds which grids are solved and which gain nothing.
const PROGRESS: Sweep = 4 | NAKED_SINGLES;
/// It also looks for faults, which never go away. On a wide board it hands each box back to the slots.
const CLOSING: Sweep = 8 | PROGRESS;

const fn has(sweep: Sweep, part: Sweep) -> bool {
    sweep & part == part
}

#[derive(Clone, Copy)]
struct BoxState<W> {
    cells: BoxCells<W>,
    triads: Triads<W>,
    /// The digits of its solved cells.
    placed: W,
}

/// What a sweep gathers.
struct Findings<W> {
    /// Not zero where a grid breaks a rule.
    faults: W,
    /// Not zero where it has gained a solved cell.
    gains: W,
    /// The digits that every box has placed.
    placed: W,
}

/// What a round found, with a bit for each grid. A grid in none of them is still making progress.
#[derive(Clone, Copy, Default, Debug, PartialEq)]
pub(super) struct Status {
    pub(super) dead: LaneSet,
    pub(super) solved: LaneSet,
    pub(super) stuck: LaneSet,
}

impl Status {
    #[inline(always)]
    pub(super) fn settled(self) -> LaneSet {
        self.dead | self.solved | self.stuck
    }
}

/// The boxes by diagonal, then by band.
pub(super) struct Board<W, const BANDS: usize>([[BoxState<W>; BANDS]; 3]);

impl<W: Word, const BANDS: usize> Board<W, BANDS> {
    pub(super) fn new() -> Self {
        let (cells, three) = ([W::ZERO; 9], [W::ZERO; 3]);
        Self(
            [[BoxState { cells, triads: Triads { rows: three, columns: three }, placed: W::ZERO }; BANDS]; 3],
        )
    }

    #[inline(always)]
    fn gather(&mut self, lanes: &Lanes<'_, W, BANDS>) {
        for band in 0..BANDS {
            let [a, b, c] = self.0.each_mut();
            lanes.gather_band(0, band, [&mut a[band].cells, &mut b[band].cells, &mut c[band].cells]);
            if W::SHUFFLES {
                // A sweep writes those of the first diagonal before it reads them.
                (b[band].triads, c[band].triads) = (Triads::of(&b[band].cells), Triads::of(&c[band].cells));
            }
        }
        if !W::SHUFFLES {
            // Lanes that were written one by one are read as words later, and from memory.
            std::hint::black_box(&mut *self)
                .0
                .as_flattened_mut()
                .iter_mut()
                .for_each(|this| this.triads = Triads::of(&this.cells));
        }
    }

    #[inline(always)]
    fn scatter(&self, lanes: &mut Lanes<'_, W, BANDS>) {
        let [a, b, c] = if W::SHUFFLES { &self.0 } else { std::hint::black_box(&self.0) };
        for band in 0..BANDS {
            lanes.scatter_band(band, [&a[band].cells, &b[band].cells, &c[band].cells]);
        }
    }

    #[inline(always)]
    fn sweep<const KIND: Sweep>(&mut self, lanes: &mut Lanes<'_, W, BANDS>) -> Status {
        let mut findings = Findings { faults: W::ZERO, gains: W::ZERO, placed: W::splat(ALL) };
        let [mut this, mut next, mut last] = self.0.each_mut();
        for diagonal in 0..3 {
            unrolled!(band in 0..3 => if band < BANDS {
                let allowed = allowed::<W, BANDS, KIND>(next, last, band);
                let this = &mut this[band % BANDS];
                let cells = this.step::<KIND>(allowed, &mut findings);
                if KIND == CLOSING && Lanes::<W, BANDS>::SCATTERS_BY_BOX {
                    lanes.scatter_box(band, diagonal, &cells);
                    this.cells[8] = cells[8];
                } else {
                    this.cells = cells;
                }
            });
            if diagonal == 0 {
                // What the first diagonal gains, the other two make use of.
                findings.gains = W::ZERO;
            }
            (this, next, last) = (next, last, this);
        }
        if KIND == CLOSING && BANDS == WIDE {
            self.scatter(lanes);
        }
        findings.status::<BANDS>()
    }
}

impl<W: Word> Board<W, NARROW> {
    /// Rounds on the grids in the slots, until one of the first `grids` is settled.
    #[inline(always)]
    pub(super) fn propagate(&mut self, lanes: &mut Lanes<'_, W, NARROW>, grids: usize) -> Status {
        W::stage(
            #[inline(always)]
            || {
                self.gather(lanes);
                let status = loop {
                    self.sweep::<OPENING>(lanes);
                    let status = self.sweep::<CLOSING>(lanes);
                    if status.settled() & first_lanes(grids) != 0 {
                        break status;
                    }
                };
                self.scatter(lanes);
                status
            },
        )
    }
}

impl<W: Word> Board<W, WIDE> {
    /// One round on the grids in the slots.
    #[inline(always)]
    pub(super) fn propagate(&mut self, lanes: &mut Lanes<'_, W, WIDE>) -> Status {
        W::stage(
            #[inline(always)]
            || self.gather(lanes),
        );
        self.apart::<OPENING>(lanes);
        self.apart::<CLOSING>(lanes)
    }

    /// A sweep as a function of its own, so that it has all the registers.
    #[inline(always)]
    fn apart<const KIND: Sweep>(&mut self, lanes: &mut Lanes<'_, W, WIDE>) -> Status {
        W::stage(
            #[inline(always)]
            || {
                let status = self.sweep::<KIND>(lanes);
                if has(KIND, PROGRESS) { status } else { Status::default() }
            },
        )
    }

    /// Takes a puzzle into each lane straight from its givens, and propagates for as long as most gain by it.
    #[inline(always)]
    pub(super) fn start(&mut self, puzzles: &[[u8; CELLS]], lanes: &mut Lanes<'_, W, WIDE>) -> Status {
        W::stage(
            #[inline(always)]
            || self.load(puzzles),
        );
        let eighths = |lanes: LaneSet| (lanes & first_lanes(W::LANES)).count_ones() as usize * 8 / W::LANES;
        self.apart::<LIGHT>(lanes);
        let mut status = Status::default();
        for _ in 0..MOST_STARTING_ROUNDS {
            status = self.apart::<PROGRESS>(lanes);
            if eighths(status.settled()) < 3 {
                self.apart::<LIGHT>(lanes);
            }
            if eighths(status.settled()) >= 2 {
                break;
            }
        }
        if eighths(status.stuck) >= 2 {
            self.apart::<OPENING>(lanes);
            return self.apart::<CLOSING>(lanes);
        }
        // Hidden triples have not been tried, so no grid is known to be stuck.
        Status { stuck: 0, ..self.apart::<CLOSING>(lanes) }
    }

    #[inline(always)]
    fn load(&mut self, puzzles: &[[u8; CELLS]]) {
        if W::SHUFFLES {
            self.transpose_givens(&puzzles[..W::LANES]);
        } else {
            for cell in 0..CELLS {
                let (band, diagonal, index) = box_of(cell);
                for (digits, givens) in
                    self.0[diagonal][band].cells[index].lanes_mut().iter_mut().zip(&puzzles[..W::LANES])
                {
                    *digits = const { [0, 1, 2, 4, 8, 16, 32, 64, 128, 256, 0, 0, 0, 0, 0, 0] }
                        [usize::from(givens[cell]) % 16];
                }
            }
        }
        // A blank gets the digits that its box is not given.
        for this in self.0.as_flattened_mut() {
            let Triads { rows: [a, b, c], .. } = Triads::of(&this.cells);
            this.placed = a | b | c;
            let open = W::splat(ALL).without(this.placed);
            unrolled!(index in 0..9 => this.cells[index] = this.cells[index] | open.where_zero(this.cells[index]).now());
            this.triads = Triads::of(&this.cells);
        }
    }

    #[inline(always)]
    fn transpose_givens(&mut self, puzzles: &[[u8; CELLS]]) {
        let low = W::table(&[0, 1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0]);
        let high = W::table(&[0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0]);
        // Sixteen cells at a time. The last sixteen are read for the 81st alone.
        unrolled!(first in [0, 16, 32, 48, 64, 65] => {
            let givens = |lane: usize| -> &Block { puzzles[lane % W::LANES][first..].first_chunk().unwrap_or(&[0; 16]) };
            let mut rows = [W::ZERO; 8];
            unrolled!(lane in 0..8 => rows[lane] = W::from_blocks([givens(lane), givens(lane + 8), givens(lane + 16), givens(lane + 24)]));
            let columns = transpose_bytes(rows);
            unrolled!(pair in 0..8 => {
                let digits = low.look_up(columns[pair]).zip_bytes(high.look_up(columns[pair]));
                unrolled!(half in [0, 1] => if first < 65 || pair * 2 + half == 15 {
                    let (band, diagonal, index) = box_of(first + pair * 2 + half);
                    self.0[diagonal][band].cells[index] = digits[half];
                });
            });
        });
    }
}

/// The digits left to each triad of a box by the other two boxes of its band and of its stack, which lie on
/// the other two diagonals.
#[inline(always)]
fn allowed<W: Word, const BANDS: usize, const KIND: Sweep>(
    next: &[BoxState<W>; BANDS],
    last: &[BoxState<W>; BANDS],
    band: usize,
) -> Triads<W> {
    let rows = locked_candidates(next[band % BANDS].triads.rows, last[band % BANDS].triads.rows);
    let columns =
        locked_candidates(columns_below::<W, BANDS, 2>(next, band), columns_below::<W, BANDS, 1>(last, band));
    if has(KIND, HIDDEN_TRIPLES) {
        Triads { rows: hidden_triples(rows), columns: hidden_triples(columns) }
    } else {
        Triads { rows, columns }
    }
}

/// The vertical triads of a diagonal's box that is `BY` bands further down, wrapping round.
#[inline(always)]
fn columns_below<W: Word, const BANDS: usize, const BY: usize>(
    diagonal: &[BoxState<W>; BANDS],
    band: usize,
) -> [W; 3] {
    let [a, b, c] = diagonal[(band + BY) % BANDS].triads.columns;
    if BANDS == WIDE {
        [a, b, c]
    } else {
        [a.rotate_threes::<BY>(), b.rotate_threes::<BY>(), c.rotate_threes::<BY>()]
    }
}

impl<W: Word> BoxState<W> {
    /// Applies the rules, and returns the cells.
    #[inline(always)]
    fn step<const KIND: Sweep>(&mut self, allowed: Triads<W>, findings: &mut Findings<W>) -> BoxCells<W> {
        let mut cells = self.cells;
        restrict(&mut cells, allowed);
        let in_several = hidden_singles(&mut cells);
        let mut placed = in_several ^ W::splat(ALL);
        if has(KIND, NAKED_SINGLES) {
            let singles = naked_singles(&mut cells);
            placed = singles.union;
            if KIND == CLOSING {
                findings.faults = (findings.faults | faults(&cells, in_several, singles)).now();
            }
        }
        if has(KIND, PROGRESS) {
            findings.gains = (findings.gains | (placed ^ self.placed)).now();
            findings.placed = (findings.placed & placed).now();
        }
        self.placed = placed;
        self.triads = Triads::of(&cells);
        cells
    }
}

impl<W: Word> Findings<W> {
    #[inline(always)]
    fn status<const BANDS: usize>(&self) -> Status {
        let alive = zero_for_grid::<W, BANDS>(self.faults);
        let (full, unchanged) =
            (zero_for_grid::<W, BANDS>(self.placed ^ W::splat(ALL)), zero_for_grid::<W, BANDS>(self.gains));
        Status { dead: !alive, solved: alive & full, stuck: alive & !full & unchanged }
    }
}

/// The grids that have only zeros.
#[inline(always)]
fn zero_for_grid<W: Word, const BANDS: usize>(word: W) -> LaneSet {
    let zero = word.zero_lanes();
    if BANDS == WIDE {
        return zero;
    }
    // Moves every fourth bit next to the one before: first in twos, then fours, then all eight.
    let firsts = zero & zero >> 1 & zero >> 2 & 0x1111_1111;
    let twos = (firsts | firsts >> 3) & 0x0303_0303;
    let fours = (twos | twos >> 6) & 0x000F_000F;
    (fours | fours >> 12) & 0xFF
}
