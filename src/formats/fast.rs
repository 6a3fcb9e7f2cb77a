//! The fast path: lines that repeat an earlier one but for their 9x9 puzzle, its solution and notes,
//! and numbers that mean nothing here.
//!
//! A parser has understood the first such line, whatever its format, so all that is left is to check
//! that each next one looks the same. The loops over 81 bytes have no branches, so they become
//! vector code.

use super::block::Block;
use super::found::{Entry, Standing};
use super::symbols;
use super::words::{self, Label};

/// A part of a line that may differ from one line to the next.
#[derive(Clone, Copy, PartialEq)]
enum Slot {
    Puzzle {
        blank: u8,
    },
    Solution,
    /// The solution again. Which of the two was read cannot be told, so they must stay equal.
    Copy,
    /// A further grid, which the summary has named.
    Unused,
    Label,
    Rating(Number),
    Ignored(Number),
}

/// The two kinds of short token with a digit. With no header, only a decimal can be a rating.
#[derive(Clone, Copy, PartialEq)]
enum Number {
    Decimal,
    Other,
}

pub(super) struct Pattern {
    /// The bytes before the first slot, and each slot with the bytes after it.
    start: Vec<u8>,
    slots: Vec<(Slot, Vec<u8>)>,
    /// The label of lines that have no slot for one.
    label: Option<Label>,
    /// The words that have been read as labels, which is quicker than reading them again.
    labels: Vec<Label>,
}

impl Pattern {
    /// The pattern of `line`, with its ending, if all that was read from it can be found in it.
    pub(super) fn learn(line: &[u8], entry: &Entry) -> Option<Self> {
        let Entry { cells, solution, notes, .. } = entry;
        let mut pattern =
            Self { start: Vec::new(), slots: Vec::new(), label: notes.label.clone(), labels: Vec::new() };
        for token in line.chunk_by(|&a, &b| is_in_token(a) && is_in_token(b)) {
            let text = str::from_utf8(token).ok()?;
            let is_grid = token.iter().all(|&byte| symbols::is_digit_or_blank(byte));
            let mut grid = <[u8; 81]>::try_from(token).ok().filter(|_| is_grid);
            grid.iter_mut().for_each(|grid| to_digits(grid));
            let slot = match (grid, number(token)) {
                (Some(grid), _) if grid[..] == cells[..] => {
                    Some(Slot::Puzzle { blank: *token.iter().find(|&&symbol| symbols::is_open(symbol))? })
                }
                (Some(grid), _) if solution.as_deref() == Some(&grid[..]) => {
                    let is_first = pattern.slots.iter().all(|(slot, _)| *slot != Slot::Solution);
                    Some(if is_first { Slot::Solution } else { Slot::Copy })
                }
                (Some(_), _) if entry.standing == Standing::Puzzle => Some(Slot::Unused),
                (_, Some(kind)) if notes.rating.is_some() && text.parse().ok() == notes.rating => {
                    Some(Slot::Rating(kind))
                }
                // A zero may be a switch that is off, or the decimals after a comma.
                (_, Some(kind)) if token.iter().any(|&digit| digit != b'0') => Some(Slot::Ignored(kind)),
                _ => (notes.label.is_some() && words::label_in(text) == notes.label).then_some(Slot::Label),
            };
            match slot {
                Some(slot) => pattern.slots.push((slot, Vec::new())),
                None => pattern.slots.last_mut().map_or(&mut pattern.start, |(_, after)| after).extend(token),
            }
        }
        let count = |test: fn(&Slot) -> bool| pattern.slots.iter().filter(|(slot, _)| test(slot)).count();
        let is_clear = count(|slot| matches!(slot, Slot::Puzzle { .. })) == 1
            && count(|slot| *slot == Slot::Solution) == usize::from(solution.is_some())
            && count(|slot| matches!(slot, Slot::Rating(_))) == usize::from(notes.rating.is_some())
            && count(|slot| *slot == Slot::Label) <= 1
            && !notes.label.as_ref().is_some_and(|label| label.contains(char::is_numeric));
        (is_clear && entry.marks.is_none() && notes.columns.is_empty()).then_some(pattern)
    }

    /// Appends the cells and notes of up to `most` lines at the start of `text` to `block`, and returns
    /// their number and length. The last line that fits is left, since its solution or label may follow.
    pub(super) fn read(&mut self, text: &[u8], most: usize, block: &mut Block) -> (usize, usize) {
        let (before, mut rest, mut lines, mut length) = (block.len(), text, 0, 0);
        block.pad(self.slots.iter().any(|(slot, _)| *slot == Slot::Solution));
        block.set_label(before, self.label.as_ref());
        if let Some((lines, stride)) = self.read_bare_grids(text, most, block) {
            return (lines, lines * stride);
        }
        while lines <= most
            && let Some(after) = self.read_line(rest, before + lines, block)
        {
            (length, rest, lines) = (text.len() - rest.len(), after, lines + 1);
        }
        to_digits(&mut block.cells[before * 81..]);
        to_digits(block.solutions.get_mut(before * 81..).unwrap_or_default());
        (lines.saturating_sub(1), length)
    }

    /// The same for the commonest lines, a puzzle alone or with its solution, whose length is fixed.
    /// Returns their number and that length.
    fn read_bare_grids(&self, text: &[u8], most: usize, block: &mut Block) -> Option<(usize, usize)> {
        let (blank, gap, ending) = match (&self.start[..], &self.slots[..]) {
            ([], [(Slot::Puzzle { blank }, ending)]) => (*blank, None, ending),
            ([], [(Slot::Puzzle { blank }, gap), (Slot::Solution, ending)]) if gap.len() == 1 => {
                (*blank, Some(gap[0]), ending)
            }
            _ => return None,
        };
        let grids = if gap.is_some() { 163 } else { 81 };
        let digits = |grid: &[u8; 81]| {
            let mut digits = *grid;
            to_digits(&mut digits);
            digits
        };
        let mut read_line = |line: &[u8]| {
            after(&line[grids..], ending)?;
            block.cells.extend_from_slice(&digits(line.first_chunk().filter(|grid| is_puzzle(grid, blank))?));
            if let Some(gap) = gap {
                block
                    .solutions
                    .extend_from_slice(&digits(second_grid(&line[82..], b'1').filter(|_| line[81] == gap)?));
            }
            Some(())
        };
        let lines = text.chunks_exact(grids + ending.len()).take(most.saturating_add(1));
        Some((lines.map_while(&mut read_line).count().saturating_sub(1), grids + ending.len()))
    }

    #[inline(always)]
    fn read_line<'a>(&mut self, text: &'a [u8], index: usize, block: &mut Block) -> Option<&'a [u8]> {
        let mut rest = after(text, &self.start)?;
        for &(slot, ref punctuation) in &self.slots {
            let token = || Some(&rest[..rest.iter().take(33).position(|&byte| !is_in_token(byte))?]);
            let length = match slot {
                Slot::Puzzle { blank } => {
                    block.cells.extend_from_slice(rest.first_chunk().filter(|grid| is_puzzle(grid, blank))?);
                    81
                }
                Slot::Solution => {
                    block.solutions.extend_from_slice(second_grid(rest, b'1')?);
                    81
                }
                Slot::Copy => rest.get(..81).filter(|grid| block.solutions.ends_with(grid))?.len(),
                Slot::Unused => second_grid(rest, b'.').or_else(|| second_grid(rest, b'0'))?.len(),
                Slot::Label => {
                    let word = token()?;
                    let is_word = |label: &Label| label.as_bytes().eq_ignore_ascii_case(word);
                    if !self.labels.iter().any(is_word) {
                        self.labels.push(words::label_in(str::from_utf8(word).ok()?).filter(is_word)?);
                    }
                    block.set_label(index, self.labels.iter().find(|label| is_word(label)));
                    word.len()
                }
                Slot::Rating(kind) => {
                    let text = token().filter(|token| number(token) == Some(kind))?;
                    block.set_rating(index, words::rating(str::from_utf8(text).ok()?)?);
                    text.len()
                }
                Slot::Ignored(kind) => token().filter(|token| number(token) == Some(kind))?.len(),
            };
            rest = after(&rest[length..], punctuation)?;
        }
        Some(rest)
    }
}

/// The grid of digits and `blank` that `text` starts with, unless it may be a map of regions.
#[inline(always)]
fn second_grid(text: &[u8], blank: u8) -> Option<&[u8; 81]> {
    let grid: &[u8; 81] = text.first_chunk()?;
    let may_be_map = grid[0] != b'.' && (grid[0] == grid[1] || grid[0] == grid[9]);
    (symbols::is_classic(grid, blank) && !may_be_map).then_some(grid)
}

#[inline(always)]
fn is_in_token(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_' | b'-' | b'*' | b'?')
}

#[inline(always)]
fn number(token: &[u8]) -> Option<Number> {
    let count = |test: fn(&u8) -> bool| token.iter().filter(|byte| test(byte)).count();
    match (count(u8::is_ascii_digit), count(|&byte| byte == b'.')) {
        (1..=26, 0) => Some(Number::Other),
        (digits @ 1..=7, 1) if digits + 1 == token.len() && !token.ends_with(b".") => Some(Number::Decimal),
        _ => None,
    }
}

/// `strip_prefix` without a call, since most punctuation is one byte.
#[inline(always)]
fn after<'a>(text: &'a [u8], punctuation: &[u8]) -> Option<&'a [u8]> {
    let (start, rest) = text.split_at_checked(punctuation.len())?;
    start.iter().zip(punctuation).all(|(a, b)| a == b).then_some(rest)
}

/// Whether `symbols` are digits and `blank`, with some of each: a full grid may be a solution, and
/// a line of dashes may be a rule.
#[inline(always)]
fn is_puzzle(symbols: &[u8; 81], blank: u8) -> bool {
    let blanks: u8 = symbols.iter().map(|&symbol| u8::from(symbol == blank)).sum();
    let givens: u8 = symbols.iter().map(|&symbol| u8::from(symbol.wrapping_sub(b'1') < 9)).sum();
    blanks + givens == 81 && blanks > 0 && givens > 0
}

fn to_digits(symbols: &mut [u8]) {
    for symbol in symbols {
        let value = symbol.wrapping_sub(b'0');
        *symbol = if value <= 9 { value } else { 0 };
    }
}
