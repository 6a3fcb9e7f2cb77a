//! The rows gathered so far, and what is wrong with them when they do not make a grid.

use crate::base::text::counted;
use crate::formats::collector::Collector;
use crate::formats::find::{Field, Find};
use crate::formats::lines::row::{self, Row};
use crate::formats::symbols::{EMPTY, excerpt, fits_4x4};
use crate::puzzle::Shape;

/// What stands between two rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Gap {
    #[default]
    None,
    Rule,
    Blank,
    Text,
}

pub(super) struct Placed {
    pub(super) line: u64,
    pub(super) gap: Gap,
    /// The row, or the text of a line that stands where one should.
    pub(super) row: Result<Row, String>,
}

#[derive(Default)]
pub(crate) struct Grids {
    pub(super) rows: Vec<Placed>,
    pub(super) gap: Gap,
    /// The side and the blank of the last grid.
    pub(super) side: Option<usize>,
    pub(super) blank: Option<u8>,
    /// The number of grids just before this one with nothing between them.
    pub(super) touching: u64,
    /// The narrowest and the widest gap inside the last grid.
    pub(super) inner_gaps: (Gap, Gap),
    pub(super) numbers_columns: bool,
}

impl Grids {
    pub(super) fn good_rows(&self) -> impl Iterator<Item = &Row> + Clone {
        self.rows.iter().filter_map(|placed| placed.row.as_ref().ok())
    }

    /// The side that was asked for, or else the width that most rows have.
    pub(super) fn current_side(&self, out: &Collector) -> Option<usize> {
        let widths = self.good_rows().map(Row::width);
        let votes =
            |side: &usize| (widths.clone().filter(|width| width == side).count(), self.side == Some(*side));
        let most_common =
            Shape::ALL.into_iter().map(Shape::side).filter(|side| votes(side).0 > 0).max_by_key(votes);
        out.options().size.or(most_common).or(self.side)
    }

    /// The row after the widest gap, unless the gaps are alike between bands and alike inside them.
    pub(super) fn odd_gap(&self, shape: Shape) -> Option<usize> {
        let gap = |at: usize| self.rows[at].gap;
        let alike = |between_bands: bool| {
            let mut gaps = (1..self.rows.len())
                .filter(|at| at.is_multiple_of(shape.box_height()) == between_bands)
                .map(gap);
            gaps.next().is_none_or(|first| gaps.all(|other| other == first))
        };
        let is_drawn_the_other_way =
            (1..self.rows.len()).all(|at| (gap(at) != Gap::None) == at.is_multiple_of(shape.box_width()));
        let is_regular = (alike(true) && alike(false)) || is_drawn_the_other_way;
        (1..self.rows.len())
            .rev()
            .max_by_key(|&at| (gap(at), !at.is_multiple_of(shape.box_height())))
            .filter(|_| !is_regular)
    }

    /// The first row that does not belong in a grid of this shape, and why.
    pub(super) fn misfit(&self, shape: Shape) -> Option<(u64, String)> {
        let trims = self.good_rows().filter(|row| row.blank().is_some()).map(|row| row.trim);
        let usual_trim =
            trims.clone().max_by_key(|&trim| trims.clone().filter(|&other| other == trim).count());
        // A lone empty field, after grids that spell their blanks, is a cell that was cut off.
        let empty_fields = self.good_rows().flat_map(|row| &row.symbols).filter(|&&symbol| symbol == EMPTY);
        let is_cut_off = self.blank.is_some_and(|blank| blank != EMPTY) && empty_fields.count() == 1;
        let writes_blanks = is_cut_off
            || self.good_rows().any(|row| {
                row.blank().is_some_and(|blank| blank != EMPTY && blank != b'0')
                    || (row.symbols.contains(&b'0') && shape.side() <= 9)
            });
        self.rows.iter().zip(1..).find_map(|(placed, number)| {
            let cells = match &placed.row {
                Err(text) => {
                    return Some((placed.line, not_a_row(text, &format!("a {shape} grid"))));
                }
                Ok(row) if writes_blanks && row.symbols.contains(&EMPTY) => {
                    row.symbols.iter().filter(|&&symbol| symbol != EMPTY).count()
                }
                Ok(row) if row.blank().is_some() && Some(row.trim) != usual_trim => {
                    return Some((
                        placed.line,
                        format!("row {number} has a field more or less than the other rows"),
                    ));
                }
                Ok(row) => row.width(),
            };
            let cause = || {
                format!(
                    "row {number} has {}, but a row of a {shape} grid has {}",
                    counted(cells as u64, "cell"),
                    shape.side()
                )
            };
            (cells != shape.side()).then(|| (placed.line, cause()))
        })
    }

    pub(super) fn report_unfinished(&self, touching: u64, out: &mut Collector) {
        let (line, rows) = (self.rows[0].line, self.rows.len());
        if let Err(text) = &self.rows[0].row
            && self.side.is_none()
        {
            return out.flaw(line, not_a_row(text, "a grid"));
        }
        let width = self.good_rows().next().map_or(0, Row::width);
        let Some(shape) = self
            .current_side(out)
            .and_then(Shape::with_side)
            .filter(|_| rows > 1 || self.side.is_some() || width == 9)
        else {
            return match (rows, self.good_rows().next()) {
                (1, Some(row)) if !fits_4x4(&row.symbols) && Shape::with_cells(width).is_none() => {
                    out.add(Find::new(line, Field::Symbols(row.symbols.clone())))
                }
                _ => out.flaw(
                    line,
                    format!(
                        "{} of {} make no puzzle: a 9x9 grid has 9 rows of 9",
                        counted(rows as u64, "row"),
                        counted(width as u64, "cell")
                    ),
                ),
            };
        };
        let has = |rows: usize| {
            format!("the grid has {}, but a {shape} grid has {}", counted(rows as u64, "row"), shape.side())
        };
        // A row or two after a rule, or an empty line, like those inside the grid above belong to it.
        let is_tail =
            self.side.is_some() && self.rows[0].gap <= self.inner_gaps.1 && rows < shape.box_height();
        match touching {
            0 if is_tail && out.retract() => out.flaw(line, has(shape.side() + rows)),
            0 => {
                let (line, cause) = self.misfit(shape).unwrap_or_else(|| (line, has(rows)));
                out.flaw(line, cause);
            }
            1 if rows <= shape.side() / 2 && out.retract() => out.flaw(line, has(shape.side() + rows)),
            _ => out.fatal(
                line,
                format!(
                    "{}; nothing parts it from the grids above, so a row of any may be lost or doubled",
                    has(rows)
                ),
            ),
        }
    }
}

fn not_a_row(text: &str, grid: &str) -> String {
    if row::lists_candidates(text) {
        "this grid lists candidates, which do not tell the givens: give those, or 729 pencil marks".to_owned()
    } else {
        format!("{} is not a row of {grid}", excerpt(text))
    }
}
