//! Looking at the coming lines to settle what one row cannot.

use crate::formats::collector::Collector;
use crate::formats::input::Input;
use crate::formats::lines::row::{self, Row};
use crate::formats::symbols::{self, EMPTY, fits_4x4};
use crate::puzzle::Shape;

/// The coming rows, up to the first line that is empty or text, with the rules left out.
fn rows_ahead(most: usize, input: &mut Input) -> Vec<Row> {
    let mut rows = Vec::new();
    for line in input.lines_ahead(most, false) {
        match Row::parse(&line, rows.len()).filter(Row::has_side) {
            Some(row)
                if !line.contains("---") || row.doubtful_blank().is_none() || !line.contains(['|', '+']) =>
            {
                rows.push(row)
            }
            _ if !line.is_empty() && row::is_decoration(&line) => {}
            _ => break,
        }
    }
    rows
}

/// Whether a row that counts up only numbers the columns: then a whole grid follows it.
pub(super) fn heads_columns(row: &Row, input: &mut Input) -> bool {
    let side = row.symbols.iter().filter(|&&symbol| symbol != EMPTY).count();
    let rows = rows_ahead(2 * side + 4, input);
    let has_labels = rows.iter().take(4).filter(|row| row.is_labelled()).count() > 2;
    // Rules of as many dashes as a row has cells would be counted as rows.
    let blank = rows.iter().filter(|row| row.doubtful_blank().is_none()).find_map(Row::blank);
    has_labels
        || rows
            .iter()
            .filter(|row| row.doubtful_blank().is_none_or(|doubtful| Some(doubtful) == blank))
            .count()
            == side
}

/// Whether an empty row after a grid parts it from the next, as happens again after each grid.
pub(super) fn separates_grids(row: &Row, input: &mut Input) -> bool {
    let period = row.width() + 1;
    let rows = rows_ahead(4 * period, input);
    let recurs = rows.iter().skip(period - 1).step_by(period).all(|row| row.doubtful_blank().is_some());
    recurs && (rows.len() + 1) % period <= 1
}

/// Whether another row follows with no empty line or text before it.
pub(super) fn runs_on(shape: Shape, input: &mut Input) -> bool {
    rows_ahead(2, input).iter().any(|row| row.width() == shape.side() && row.doubtful_blank().is_none())
}

/// Whether a line of 16 cells is a 4x4 puzzle and not a row of a 16x16 one; `None` if both fit.
pub(super) fn is_4x4(row: &Row, follows_16x16: bool, input: &mut Input, out: &Collector) -> Option<bool> {
    match (out.options().size, out.shape().map(Shape::side)) {
        (Some(side), _) => return Some(side == 4),
        (None, Some(4)) if fits_4x4(&row.symbols) => return Some(true),
        (None, Some(16)) if follows_16x16 && !symbols::repeats_small_digit(&row.symbols) => {
            return Some(false);
        }
        _ => {}
    }
    let ahead = input.lines_ahead(40, false);
    let ahead = ahead.iter().map(|line| Row::parse(line, 1).filter(|row| row.width() == 16));
    let touching = 1 + ahead.clone().take_while(Option::is_some).count();
    let rows: Vec<Row> = [row.clone()].into_iter().chain(ahead.flatten()).collect();
    let first = || rows.iter().take(16);
    let (large, repeating) = (
        first().filter(|row| !fits_4x4(&row.symbols)).count(),
        first().filter(|row| symbols::repeats_small_digit(&row.symbols)).count(),
    );
    let has_large_later = rows.iter().any(|row| !fits_4x4(&row.symbols));
    let may_be_grid = touching == 16 || rows.len() == 16 || has_large_later;
    (large + repeating > 0 || !may_be_grid).then_some(repeating >= large)
}
