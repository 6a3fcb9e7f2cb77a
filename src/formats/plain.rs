//! The fast path: lines that repeat the layout of the line before, and hold nothing but a 9x9
//! puzzle and perhaps its solution.
//!
//! The general reader has understood the first such line, so all that is left is to check that
//! each next one looks the same. That needs no search for line endings or separators, and the
//! loops over 81 bytes have no branches, so the compiler turns them into vector code.

use super::symbols::{self, is_digit_or_blank};

/// The most bytes of quotes, separators and line ending that a plain line has.
const MAX_PUNCTUATION: usize = 10;

/// Where things are in a line.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The length of a line with its ending.
    stride: usize,
    puzzle_at: usize,
    solution_at: Option<usize>,
    /// Every other byte, and its place.
    punctuation: Vec<(usize, u8)>,
    blank: u8,
}

impl Layout {
    /// The layout of a line in which the general reader found `puzzle` and `solution`, if plain.
    pub(super) fn of(line: &[u8], ending: &[u8], puzzle: &[u8], solution: Option<&[u8]>) -> Option<Self> {
        let grids = 81 * (1 + usize::from(solution.is_some()));
        let stride = line.len() + ending.len();
        let is_plain = puzzle.len() == 81
            && solution.is_none_or(|solution| solution.len() == 81)
            && (grids + 1..=grids + MAX_PUNCTUATION).contains(&stride)
            && !ending.is_empty();
        // Anything else on such a line would be at one of its ends.
        let is_punctuation = |byte: &u8| b",;:| \t\"'\r\n".contains(byte);
        let grid_at = |grid: &[u8]| {
            let first = line.iter().position(|byte| !is_punctuation(byte))?;
            let last = line.iter().rposition(|byte| !is_punctuation(byte))?.checked_sub(80)?;
            [first, last].into_iter().find(|&at| line[at..].starts_with(grid))
        };
        let puzzle_at = is_plain.then(|| grid_at(puzzle))??;
        let solution_at = match solution {
            Some(solution) => Some(grid_at(solution).filter(|at| at.abs_diff(puzzle_at) > 81)?),
            None => None,
        };
        let (first, second) =
            (puzzle_at.min(solution_at.unwrap_or(puzzle_at)), puzzle_at.max(solution_at.unwrap_or(0)));
        let places = (0..first).chain(first + 81..second).chain(second + 81..stride);
        let byte_at = |at: usize| line.get(at).copied().unwrap_or_else(|| ending[at - line.len()]);
        if !places.clone().all(|at| is_punctuation(&byte_at(at))) {
            return None;
        }
        let blank = *puzzle.iter().find(|symbol| !matches!(symbol, b'1'..=b'9'))?;
        let punctuation = places.map(|at| (at, byte_at(at))).collect();
        is_digit_or_blank(blank).then_some(Self { stride, puzzle_at, solution_at, punctuation, blank })
    }

    pub(super) fn stride(&self) -> usize {
        self.stride
    }

    pub(super) fn has_solutions(&self) -> bool {
        self.solution_at.is_some()
    }

    /// Whether `text` starts with two lines of this layout.
    pub(super) fn repeats_in(&self, text: &[u8]) -> bool {
        text.chunks_exact(self.stride).take(2).filter(|line| self.fits(line)).count() == 2
    }

    /// Decodes up to `most` lines from the start of `text`, whose first line must fit. The last
    /// line that fits is left to the general reader, since its solution or label may follow it.
    pub(super) fn decode(&self, text: &[u8], most: usize, puzzles: &mut Vec<u8>, solutions: &mut Vec<u8>) {
        let lines = text.chunks_exact(self.stride);
        for (line, next) in lines.clone().zip(lines.skip(1)).take(most) {
            if !self.fits(next) {
                break;
            }
            puzzles.extend_from_slice(&digits(grid_at(line, self.puzzle_at)));
            if let Some(at) = self.solution_at {
                solutions.extend_from_slice(&digits(grid_at(line, at)));
            }
        }
    }

    #[inline(always)]
    fn fits(&self, line: &[u8]) -> bool {
        is_puzzle(grid_at(line, self.puzzle_at), self.blank)
            && self.solution_at.is_none_or(|at| symbols::is_classic(grid_at(line, at), b'1'))
            && self.punctuation.iter().all(|&(at, byte)| line[at] == byte)
    }
}

#[inline(always)]
fn grid_at(line: &[u8], at: usize) -> &[u8; 81] {
    line[at..].first_chunk().expect("a layout's grids lie inside its lines")
}

/// Whether `symbols` are digits and `blank`, with some of each: a full grid may be a solution, and
/// a line of dashes may be a rule.
#[inline(always)]
fn is_puzzle(symbols: &[u8; 81], blank: u8) -> bool {
    const DIGIT: u8 = 1;
    const BLANK: u8 = 2;
    const OTHER: u8 = 4;
    let kind = |symbol: u8| match symbol {
        b'1'..=b'9' => DIGIT,
        _ if symbol == blank => BLANK,
        _ => OTHER,
    };
    symbols.iter().fold(0, |kinds, &symbol| kinds | kind(symbol)) == DIGIT | BLANK
}

#[inline(always)]
fn digits(symbols: &[u8; 81]) -> [u8; 81] {
    let mut digits = [0; 81];
    for (digit, symbol) in digits.iter_mut().zip(symbols) {
        let value = symbol.wrapping_sub(b'0');
        *digit = if value <= 9 { value } else { 0 };
    }
    digits
}
