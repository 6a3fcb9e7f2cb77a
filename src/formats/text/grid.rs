//! Reading a grid that has a line for each row.

use std::time::Duration;

use super::prose;
use super::row::{self, Row};
use super::run::{Gap, Placed, Run};
use crate::formats::found::Found;
use crate::formats::input::{Fatal, Input, Line, MAX_LINE, PATIENCE, Place, fatal};
use crate::formats::options::{Format, ReadOptions};
use crate::formats::symbols::{self, EMPTY, STRANGE, fits_4x4, has_long_run, repeats_small_digit};
use crate::formats::validate::wrong_number_of_rows;
use crate::formats::variant;
use crate::puzzle::Shape;

/// What a line turned out to begin.
pub(super) enum Start {
    /// No grid: it is text, or a whole puzzle.
    Other,
    /// A rule, a spacer, or the numbers of the columns.
    Decoration,
    Grid(Found),
    /// A second grid that makes the one before a variant.
    Marks(Fatal),
}

/// What the grids so far have shown.
#[derive(Default)]
pub(super) struct Grids {
    size: Option<Shape>,
    only_grids: bool,
    /// The shape and the blank of the last grid.
    shape: Option<Shape>,
    blank: Option<u8>,
    /// The narrowest gap inside the last grid, and the widest since.
    gaps: Option<(Gap, Gap)>,
    /// The line that numbers the columns.
    header: Option<String>,
}

impl Grids {
    pub(super) fn new(options: &ReadOptions) -> Self {
        let size = options.size.and_then(Shape::with_side);
        Self { size, only_grids: options.format == Some(Format::Grid), ..Self::default() }
    }

    pub(super) fn pass(&mut self, gap: Gap) {
        self.gaps = self.gaps.map(|(inner, since)| (inner, since.max(gap)));
    }

    /// Reads the grid that `line` begins, if any. The line ends at `next`, and only a grid is used
    /// up. `above` is the length of the puzzle above, if that stood on one line.
    pub(super) fn read(
        &mut self,
        line: &Line,
        next: Place,
        above: Option<usize>,
        input: &mut Input,
    ) -> Result<Start, Fatal> {
        let text = &*line.text;
        let row = (!has_long_run(text) && !row::names_columns(text)).then(|| Row::first(text)).flatten();
        if let Some(gap) = self.gap_of(text, row.as_ref(), &Run::default(), next, input) {
            self.pass(gap);
            return Ok(Start::Decoration);
        }
        match &row {
            Some(row) if row.counts_up() && self.numbers_columns(text, row, next, input) => {
                self.header = Some(line.text.clone());
                self.pass(Gap::Rule);
                return Ok(Start::Decoration);
            }
            Some(row)
                if row.width() < 4
                    || prose::is_date(text)
                    || self.is_4x4(line, row, next, above, input)? =>
            {
                return Ok(Start::Other);
            }
            None if has_long_run(text) => return Ok(Start::Other),
            None if !(row::lists_candidates(text) || (row::is_spaced(text) && row::is_damaged(text))) => {
                return Ok(self.marks(line, input).unwrap_or(Start::Other));
            }
            _ => {}
        }
        let may_be_text =
            row.is_some_and(|row| self.may_be_text(text, &row) || (above.is_some() && !self.is_usual(&row)));
        let mut run = self.gather(input.place, may_be_text, input);
        let width = |at: usize| Some(run.rows.get(at)?.row.as_ref().ok()?.width());
        if run.rows.is_empty()
            || (may_be_text && width(0).zip(width(1)).is_none_or(|(a, b)| a.abs_diff(b) > 1))
        {
            return Ok(Start::Other);
        }
        let count = run.first_grid();
        run.rows.truncate(count.unwrap_or(usize::MAX));
        let is_whole = run.shape.is_some_and(|shape| shape.side() == run.rows.len());
        if !is_whole && run.good_rows().filter(|row| row.doubtful_blank().is_some()).count() == run.rows.len()
        {
            return Ok(Start::Decoration);
        }
        let record = run.record(self.blank);
        let is_suspect = |shape: Shape| {
            !record.puzzle.is_whole() || variant::are_marks(record.puzzle.symbols(), shape.side())
        };
        if let Some(marks) = self.shape.is_some_and(is_suspect).then(|| self.marks(line, input)).flatten() {
            return Ok(marks);
        }
        let touches = self.gaps.is_some_and(|(inner, since)| since <= inner);
        if let Some(shape) = run.shape.filter(|_| !is_whole && (touches || count.is_none())) {
            let cause = "nothing parts it from the grids beside it, so a row of any may be lost or doubled";
            return fatal(line.number, format!("{}; {cause}", wrong_number_of_rows(run.rows.len(), shape)));
        }
        self.gaps = is_whole.then(|| (run.inner_gaps(run.rows.len()).0, Gap::None));
        self.shape = run.shape.filter(|_| is_whole).or(self.shape);
        self.blank = run.good_rows().find_map(Row::blank).filter(|_| is_whole).or(self.blank);
        input.skip_to(run.rows[run.rows.len() - 1].end);
        Ok(Start::Grid(record))
    }

    /// The rows from `place` on: a grid, and as many more as it takes to tell that it ends there.
    /// Where there `may_be_none`, it does not wait long for them.
    fn gather(&self, mut place: Place, may_be_none: bool, input: &mut Input) -> Run {
        let mut run =
            Run { rows: Vec::with_capacity(10), is_labelled: is_labelled(place, input), ..Run::default() };
        let limit = place.offset + MAX_LINE as u64;
        loop {
            let count = run.rows.len();
            let patience = match run.shape.filter(|shape| count >= shape.side()) {
                Some(shape) if count == shape.side() && run.gap > run.inner_gaps(count).1 => return run,
                Some(shape) if count > shape.side() * 3 / 2 => return run,
                Some(shape) if count == shape.side() && run.is_regular(shape) => Some(Duration::ZERO),
                Some(_) => Some(PATIENCE),
                None if count > 25 => return run,
                None => may_be_none.then_some(PATIENCE),
            };
            let is_there =
                place.offset < limit && patience.is_none_or(|patience| input.arrives(place, patience));
            if !is_there
                || !input.line_at(&mut place).is_some_and(|line| self.add(line, place, &mut run, input))
            {
                return Run { gap: Gap::End, ..run };
            }
        }
    }

    /// Adds a line to the run as a row or a gap; false if it is no part of one.
    fn add(&self, line: Line, end: Place, run: &mut Run, input: &mut Input) -> bool {
        let (text, count) = (&*line.text, run.rows.len());
        let side = run.shape.map(Shape::side);
        if has_long_run(text) || (count > 0 && self.header.as_deref() == Some(text) && run.gap > Gap::None) {
            return false;
        }
        let row = match run.is_labelled {
            true => Row::labelled(text, count).or_else(|| Row::labelled(text, count.checked_sub(side?)?)),
            false => Row::plain(text),
        };
        let plain = (run.is_labelled && row.is_none()).then(|| Row::plain(text)).flatten();
        let gap = if prose::is_comment(text) {
            Some(Gap::Comment)
        } else {
            self.gap_of(text, row.as_ref().or(plain.as_ref()), run, end, input)
        };
        if let Some(gap) = gap {
            run.gap = run.gap.max(gap);
            return true;
        }
        let is_like = |side| row.as_ref().is_some_and(|row| row.width().abs_diff(side) <= 1);
        let row = match row {
            _ if side == Some(count) && !is_like(count) => return false,
            _ if row::lists_candidates(text) => Err(line.text),
            Some(row) if count > 0 && fits_4x4(&row.symbols) && side != Some(16) => return false,
            Some(row) if run.gap != Gap::None && row.width() < 4 => return false,
            Some(row) => Ok(row),
            None if row::is_damaged(text) => Err(line.text),
            None => return false,
        };
        let is_as_wide = row.as_ref().is_ok_and(|row| Some(row.width()) == side);
        run.rows.push(Placed { line: line.number, end, gap: std::mem::take(&mut run.gap), row });
        if !is_as_wide {
            let votes = |shape: &Shape| run.good_rows().filter(|row| row.width() == shape.side()).count();
            let voted = Shape::ALL.into_iter().filter(|shape| votes(shape) > 0);
            let best = voted.max_by_key(|shape| (votes(shape), self.shape == Some(*shape)));
            run.shape = self.size.or(best).or(self.shape);
        }
        true
    }

    /// The gap that a line makes, unless it is a row or text.
    fn gap_of(
        &self,
        text: &str,
        row: Option<&Row>,
        run: &Run,
        next: Place,
        input: &mut Input,
    ) -> Option<Gap> {
        let is_drawn = row.is_some_and(|row| row.doubtful_blank().is_some()) || row::is_decoration(text);
        let is_gap = is_drawn && !row.is_some_and(|row| self.is_blank_row(row, run, next, input));
        is_gap
            .then(|| if text.contains(['-', '=', '_', '*', '+', '~', '|']) { Gap::Rule } else { Gap::Blank })
    }

    /// Whether a line of dashes or of empty fields is a row: it is if the others have such blanks.
    fn is_blank_row(&self, row: &Row, run: &Run, next: Place, input: &mut Input) -> bool {
        let is_past_grid = run.shape.is_some_and(|shape| run.rows.len() >= shape.side());
        let Some(blank) = row.doubtful_blank().filter(|_| row.has_side() && !is_past_grid) else {
            return false;
        };
        let telling =
            |row: &Row| Some((row.width(), row.blank()?)).filter(|_| row.doubtful_blank().is_none());
        if let Some(shown) = run.good_rows().find_map(telling) {
            return shown == (row.width(), blank);
        }
        let follows_grid = run.rows.is_empty() && self.gaps.is_some_and(|(_, since)| since == Gap::None);
        if self.blank.is_some_and(|known| known != blank)
            || (follows_grid && separates_grids(row.width(), next, input))
        {
            return false;
        }
        let mut ahead = input.lines_ahead(next).take(2 * row.width());
        let shown = ahead.find_map(|line| telling(&Row::first(&line).filter(Row::has_side)?));
        let is_like_last = self.is_usual(row) && self.blank == Some(blank);
        shown.map_or(!run.rows.is_empty() || is_like_last, |shown| shown == (row.width(), blank))
    }

    fn is_usual(&self, row: &Row) -> bool {
        self.shape.is_some_and(|shape| shape.side() == row.width())
    }

    /// Whether a row that counts up only numbers the columns: then a whole grid follows it.
    fn numbers_columns(&self, text: &str, row: &Row, next: Place, input: &mut Input) -> bool {
        let is_from_zero = row.symbols[0] == b'0' && row.width() == 9 && text.len() > 10;
        self.header.as_deref() == Some(text) || is_from_zero || {
            let run = self.gather(next, true, input);
            let side = row.symbols.iter().filter(|&&symbol| symbol != EMPTY).count();
            let is_next = run.rows.first().is_some_and(|first| first.gap <= Gap::Rule);
            (run.is_labelled && !is_labelled(input.place, input)) || (is_next && run.rows.len() == side)
        }
    }

    /// Whether a first row could as well be a count, the size of the grid or a remark.
    fn may_be_text(&self, text: &str, row: &Row) -> bool {
        let is_number = row.width() != 9 && row.width() < 11 && text.trim().parse::<f64>().is_ok();
        // `16 16` has as many digits as a row of a 4x4 grid.
        let is_short = (row.width() < 9 && !row.has_side()) || (row.width() == 4 && row.blank().is_none());
        !self.is_usual(row) && (is_number || is_short || text.contains(':'))
    }

    /// Whether a line of 16 cells is a 4x4 puzzle and not a row of a 16x16 one.
    fn is_4x4(
        &self,
        line: &Line,
        row: &Row,
        next: Place,
        above: Option<usize>,
        input: &mut Input,
    ) -> Result<bool, Fatal> {
        let (fits, repeats) = (fits_4x4(&row.symbols), repeats_small_digit(&row.symbols));
        match self.size {
            _ if row.width() != 16 || self.only_grids || line.text.contains('|') => return Ok(false),
            Some(size) => return Ok(size.side() == 4),
            None if fits && (repeats || above == Some(16)) => return Ok(true),
            None if !repeats && above != Some(16) && (!fits || self.is_usual(row)) => return Ok(false),
            None => {}
        }
        let (mut rows, mut touching) = (vec![row.clone()], None);
        for text in input.lines_ahead(next).take(40) {
            match Row::plain(&text).filter(|row| row.width() == 16) {
                Some(row) if !fits_4x4(&row.symbols) && !repeats_small_digit(&row.symbols) => {
                    return Ok(false);
                }
                Some(row) if repeats_small_digit(&row.symbols) && rows.len() < 16 => return Ok(true),
                Some(row) => rows.push(row),
                None => touching = touching.or(Some(rows.len())),
            }
        }
        let cause = "these lines could be sixteen 4x4 puzzles or one 16x16 puzzle: say which with --size 4 or --size 16";
        if touching == Some(16) || rows.len() == 16 { fatal(line.number, cause) } else { Ok(true) }
    }

    /// The refusal of the coming lines, if they put a mark on each cell of the grid before.
    fn marks(&self, line: &Line, input: &mut Input) -> Option<Start> {
        let side = self.shape?.side();
        let marks_on = |text: String| {
            let mark = |token: &str| symbols::cell(token).or((token.len() <= 3).then_some(STRANGE));
            let apart: Option<Vec<u8>> = symbols::tokens(&text).map(mark).collect();
            let is_run = text.len() == side && !text.contains(symbols::is_separator);
            apart.filter(|marks| marks.len() == side).or_else(|| is_run.then(|| text.into_bytes()))
        };
        let lines = input.lines_ahead(input.place).filter(|text| !is_rule(text));
        let marks: Vec<u8> = lines.take(side).map_while(marks_on).flatten().collect();
        let cause = variant::refusal("a second grid marks the cells of the puzzle above");
        (marks.len() == side * side && variant::are_marks(&marks, side))
            .then_some(Start::Marks(Fatal { line: line.number, cause }))
    }
}

/// Whether a line only draws, and could not be a row of blanks.
fn is_rule(text: &str) -> bool {
    row::is_decoration(text) && !Row::plain(text).is_some_and(|row| row.has_side())
}

/// Whether the rows from `place` on start with their labels. `1,5,3,,,7,,,,` has either a label or
/// a last empty field too many, and only the next rows tell.
fn is_labelled(place: Place, input: &mut Input) -> bool {
    let mut lines = input.lines_ahead(place).filter(|text| !is_rule(text));
    let Some(text) = lines.next() else { return false };
    let plain = Row::plain(&text);
    let may_need_label = plain.as_ref().is_none_or(|plain| !plain.has_side() || plain.is_padded);
    if !may_need_label || Row::labelled(&text, 0).is_none() {
        return false;
    }
    let later = lines.zip(1..).take(3).map_while(|(text, index)| Row::labelled(&text, index));
    let fitting = later.filter(Row::has_side).count();
    plain.is_none_or(|plain| fitting >= if plain.has_side() { 3 } else { 1 })
}

/// Whether an empty row after a grid parts it from the next, as happens again after each grid.
fn separates_grids(side: usize, next: Place, input: &mut Input) -> bool {
    let period = side + 1;
    let lines = input.lines_ahead(next).take(4 * period);
    let rows: Vec<Row> = lines.map_while(|line| Row::plain(&line).filter(Row::has_side)).collect();
    rows.iter().skip(side).step_by(period).all(|row| row.doubtful_blank().is_some())
        && (rows.len() + 1) % period <= 1
}
