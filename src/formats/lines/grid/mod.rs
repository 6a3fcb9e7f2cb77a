//! Gathering rows into grids, so that a lost or extra row never shifts or joins two puzzles.

mod ahead;
mod gathered;

use super::line::{Line, has_long_run};
use super::row::{self, Row};
use super::{header, prose};
use crate::formats::collector::Collector;
use crate::formats::find::{Field, Find};
use crate::formats::input::Input;
use crate::formats::symbols::{self, LONG_RUN, fits_4x4};
use crate::puzzle::Shape;
use gathered::Placed;
pub(super) use gathered::{Gap, Grids};

const UNCLEAR_SIXTEEN: &str =
    "these lines could be sixteen 4x4 puzzles or one 16x16 puzzle: say which with --size 4 or --size 16";

/// What the rest of the file says about the line on offer.
#[derive(Clone, Copy)]
pub(super) struct Context {
    /// Whether `--format` rules out one puzzle a line.
    pub(super) only_grids: bool,
    /// Whether the last puzzle stood on one line.
    pub(super) in_list: bool,
}

pub(super) enum Taken {
    No,
    Yes,
    Completes(Find),
}

impl Grids {
    pub(super) fn has_begun(&self) -> bool {
        self.side.is_some() || !self.rows.is_empty()
    }

    pub(super) fn gap(&mut self, gap: Gap) {
        self.gap = self.gap.max(gap);
    }

    pub(super) fn offer(
        &mut self,
        line: Line<'_>,
        context: Context,
        input: &mut Input,
        out: &mut Collector,
    ) -> Taken {
        if has_long_run(line.text) || header::names_columns(line.text) {
            return Taken::No;
        }
        let first = self.good_rows().next();
        let row = match first {
            Some(first) => first.parse_next(line.text, self.rows.len()),
            // A labelled row too many must not pass for text.
            None => Row::parse(line.text, self.rows.len()).or_else(|| Row::parse(line.text, self.side?)),
        };
        let is_drawn =
            row.as_ref().is_some_and(|row| row.doubtful_blank().is_some()) || row::is_decoration(line.text);
        if is_drawn && !row.as_ref().is_some_and(|row| self.is_blank_row(row, input)) {
            let is_rule = line.text.contains(['-', '=', '_', '*', '+', '~', '|']);
            self.gap(if is_rule { Gap::Rule } else { Gap::Blank });
            return Taken::Yes;
        }
        let row = match row {
            _ if row::lists_candidates(line.text) => Err(line.text.to_owned()),
            Some(row) if self.rows.is_empty() => match self.first_row(row, line, context, input, out) {
                Ok(row) => Ok(row),
                Err(taken) => return taken,
            },
            Some(_) if self.numbers_columns && self.gap > self.inner_gaps.1 && counts_up(line.text) => {
                self.end(out);
                return Taken::Yes;
            }
            Some(row) if self.is_puzzle_line(&row, out) => return Taken::No,
            Some(row) if self.gap != Gap::None && row.width() < 4 => return Taken::No,
            Some(row) => Ok(row),
            None if is_damaged_row(line.text) && (!self.rows.is_empty() || is_spaced_row(line.text)) => {
                Err(line.text.to_owned())
            }
            None => return Taken::No,
        };
        if self.rows.is_empty() && self.gap > self.inner_gaps.0 {
            self.touching = 0;
        }
        self.rows.push(Placed { line: line.number, gap: std::mem::take(&mut self.gap), row });
        let side = self.current_side(out);
        if self.rows.len() >= side.unwrap_or(25) { self.complete(side, input, out) } else { Taken::Yes }
    }

    fn is_puzzle_line(&self, row: &Row, out: &Collector) -> bool {
        fits_4x4(&row.symbols) && self.current_side(out) != Some(16)
    }

    /// Whether a line of dashes or of empty fields is a row: it is if the others have such blanks.
    fn is_blank_row(&self, row: &Row, input: &mut Input) -> bool {
        let Some(blank) = row.doubtful_blank().filter(|_| row.has_side()) else { return false };
        let telling =
            |row: &Row| row.doubtful_blank().is_none().then(|| Some((row.width(), row.blank()?)))?;
        if let Some(shown) = self.good_rows().find_map(telling) {
            return shown == (row.width(), blank);
        }
        if self.side.is_some() && self.blank.is_some_and(|known| known != blank) {
            return false;
        }
        if self.rows.is_empty()
            && self.touching > 0
            && self.gap == Gap::None
            && ahead::separates_grids(row, input)
        {
            return false;
        }
        let ahead = input.lines_ahead(2 * row.width(), false);
        let shown = ahead
            .iter()
            .filter_map(|line| Row::parse(line, 0))
            .filter(Row::has_side)
            .find_map(|row| telling(&row));
        shown.map_or(
            !self.rows.is_empty() || (self.side, self.blank) == (Some(row.width()), Some(blank)),
            |shown| shown == (row.width(), blank),
        )
    }

    /// Tells the first row of a grid from a count, a date, column numbers and a 4x4 puzzle.
    fn first_row(
        &mut self,
        row: Row,
        line: Line<'_>,
        context: Context,
        input: &mut Input,
        out: &mut Collector,
    ) -> Result<Row, Taken> {
        let next_row = |input: &mut Input| {
            let ahead = input.lines_ahead(4, true);
            Row::parse(ahead.iter().find(|line| !row::is_decoration(line) || line.contains([',', ';']))?, 1)
        };
        let is_usual = self.side == Some(row.width());
        if row.width() < 4 || prose::is_date(line.text) {
            return Err(Taken::No);
        }
        let numbers_from_zero =
            row.symbols[0] == b'0' && row.width() == 9 && line.text.len() > row.width() + 1;
        if row.counts_up() && (self.numbers_columns || numbers_from_zero || ahead::heads_columns(&row, input))
        {
            self.numbers_columns = true;
            self.gap(Gap::Rule);
            return Err(Taken::Yes);
        }
        if row.width() == 16 && !context.only_grids && !line.text.contains('|') {
            match ahead::is_4x4(&row, is_usual, input, out) {
                Some(true) => return Err(Taken::No),
                Some(false) => {}
                None => {
                    out.fatal(line.number, UNCLEAR_SIXTEEN.to_owned());
                    return Err(Taken::Yes);
                }
            }
        }
        let is_number = line.text.trim().parse::<f64>().is_ok() && row.width() != 9 && row.width() < 11;
        // `16 16` has as many digits as a row of a 4x4 grid.
        let is_short = (row.width() < 9 && !row.has_side()) || (row.width() == 4 && row.blank().is_none());
        let may_be_text = is_number || is_short || context.in_list || line.text.contains(':');
        if !is_usual
            && may_be_text
            && next_row(input).is_none_or(|next| next.width().abs_diff(row.width()) > 1)
        {
            return Err(Taken::No);
        }
        // `1,5,3,,,7,,,,` has either a label or a last empty field too many; the next rows tell.
        let labelled = Row::parse_labelled(line.text).filter(|labelled| {
            !row.is_labelled() && row.trim != labelled.trim && row.width() == labelled.width()
        });
        let all_labelled = |labelled: &Row| {
            let ahead = input.lines_ahead(3, true);
            ahead.len() == 3
                && ahead.iter().zip(1..).all(|(line, index)| {
                    labelled.parse_next(line, index).is_some_and(|row| row.trim == labelled.trim)
                })
        };
        Ok(labelled.filter(all_labelled).unwrap_or(row))
    }

    fn complete(&mut self, side: Option<usize>, input: &mut Input, out: &mut Collector) -> Taken {
        let Some(shape) = side.and_then(Shape::with_side) else {
            self.end(out);
            return Taken::Yes;
        };
        // Rows that are oddly spaced and run straight on are the ends of two grids, not one.
        if let Some(cut) = self.odd_gap(shape)
            && ahead::runs_on(shape, input)
        {
            let rest = self.rows.split_off(cut);
            self.end(out);
            (self.rows, self.gap) = (rest, Gap::None);
            self.rows[0].gap = Gap::Text;
            return Taken::Yes;
        }
        let line = self.rows[0].line;
        let (line, field) = match self.misfit(shape) {
            Some((line, cause)) => (line, Field::Broken(cause)),
            None => {
                (line, Field::Symbols(self.good_rows().flat_map(|row| row.symbols.iter().copied()).collect()))
            }
        };
        let blank = self.good_rows().find_map(Row::blank);
        self.blank = blank.or(self.blank);
        self.side = side;
        self.touching += 1;
        let gaps = || self.rows[1..].iter().map(|placed| placed.gap);
        self.inner_gaps = (gaps().min().unwrap_or_default(), gaps().max().unwrap_or_default());
        self.rows.clear();
        Taken::Completes(Find::new(line, field))
    }

    /// Ends the grid being gathered, which is a flaw if it has any rows.
    pub(super) fn end(&mut self, out: &mut Collector) {
        let touching = std::mem::take(&mut self.touching);
        let is_padding =
            self.good_rows().filter(|row| row.doubtful_blank().is_some()).count() == self.rows.len();
        if !is_padding {
            self.report_unfinished(touching, out);
        }
        self.rows.clear();
        self.gap = Gap::Text;
    }
}

/// Whether a line inside a grid is a row with a typo, and not the text that follows a short grid.
fn is_damaged_row(text: &str) -> bool {
    let visible = || text.chars().filter(|&character| !symbols::is_separator(character));
    let familiar =
        visible().filter(|&character| u8::try_from(character).is_ok_and(symbols::is_digit_or_blank)).count();
    familiar * 3 >= visible().count() * 2 && familiar < 60
}

/// Whether a line is so like a row, with its cells apart, that it cannot be passed over as text.
fn is_spaced_row(text: &str) -> bool {
    let tokens = || text.split(symbols::is_separator).filter(|token| !token.is_empty());
    (8..LONG_RUN).contains(&tokens().filter(|token| token.len() == 1).count())
        && tokens().filter(|token| matches!(*token, "." | "0" | "_")).count() >= 2
}

/// Whether a line may number the columns, even where its `1` could be the label of a row.
fn counts_up(text: &str) -> bool {
    Row::parse(text, 0).is_some_and(|row| row.counts_up())
}
