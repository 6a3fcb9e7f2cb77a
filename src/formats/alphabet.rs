//! From symbols to digits: whether 0 is a blank, and what the letters stand for.

use super::options::Symbols;
use super::symbols::{self, EMPTY, NUMBER, is_blank, value};
use crate::puzzle::{Puzzle, Shape};

const UNCLEAR_ZERO: &str =
    "0 could be a digit or a blank here: say which with --symbols from-0 or --symbols from-1";

/// The alphabet of one file, as far as its grids have shown it.
pub(super) struct Alphabet {
    forced: Option<Symbols>,
    /// What the last grid was read with, and its shape.
    used: Option<(Shape, Symbols)>,
}

impl Alphabet {
    pub(super) fn new(forced: Option<Symbols>) -> Self {
        Self { forced, used: None }
    }

    /// Whether `1` to `9` stand for themselves.
    pub(super) fn is_from_one(&self) -> bool {
        self.forced.is_none_or(|forced| forced == Symbols::FromOne)
    }

    /// Replaces the symbols of one grid by its cells.
    pub(super) fn decode(&mut self, shape: Shape, symbols: &mut [u8]) -> Result<(), String> {
        if self.is_from_one() && symbols::classic_blank(symbols).is_some() {
            symbols.iter_mut().for_each(|symbol| *symbol = symbol.saturating_sub(b'0'));
            return Ok(());
        }
        let alphabet = self.forced.map_or_else(|| self.infer(shape, symbols), Ok)?;
        if let Some(index) = lost_cell(symbols, alphabet, shape) {
            return Err(format!("{} is empty, but the other blanks are written out", place(index, shape)));
        }
        for (index, symbol) in symbols.iter_mut().enumerate() {
            let cell = digit(*symbol, alphabet, shape).filter(|&digit| usize::from(digit) <= shape.side());
            *symbol = cell.ok_or_else(|| misfit(*symbol, index, shape))?;
        }
        self.used = Some((shape, alphabet));
        Ok(())
    }

    fn infer(&self, shape: Shape, symbols: &[u8]) -> Result<Symbols, String> {
        let earlier = self.used.filter(|&(used, _)| used == shape).map(|(_, alphabet)| alphabet);
        let is_large = shape.side() > 9;
        let values =
            || symbols.iter().filter(|&&symbol| !is_blank(symbol)).filter_map(|&symbol| value(symbol));
        let highest = usize::from(values().max().unwrap_or(0));
        let only_letters =
            symbols.iter().all(|&symbol| symbol.is_ascii_alphabetic() || symbols::is_open(symbol));
        if is_large && only_letters && (highest > shape.side() || earlier == Some(Symbols::Letters)) {
            return Ok(Symbols::Letters);
        }
        let zeros: Vec<u8> = symbols.iter().map(|&symbol| u8::from(symbol == b'0')).collect();
        let has_zero = zeros.contains(&1);
        let has_blank = symbols.iter().copied().any(is_blank);
        // Zeros that share a row, column or box are blanks, and counting from 0 never reaches the side.
        let could_be_from_zero = highest < shape.side() && !Puzzle::new(shape, &zeros).has_conflict();
        match earlier {
            Some(Symbols::FromZero) if highest < shape.side() && (has_blank || could_be_from_zero) => {
                Ok(Symbols::FromZero)
            }
            Some(Symbols::FromZero) => Err(UNCLEAR_ZERO.to_owned()),
            _ if !has_zero => Ok(Symbols::FromOne),
            None if is_large && has_blank && could_be_from_zero => Ok(Symbols::FromZero),
            _ if is_large && has_blank => Err(UNCLEAR_ZERO.to_owned()),
            None if is_large && could_be_from_zero => Err(UNCLEAR_ZERO.to_owned()),
            _ if has_blank && could_be_from_zero => Err(UNCLEAR_ZERO.to_owned()),
            _ => Ok(Symbols::FromOne),
        }
    }
}

fn digit(symbol: u8, alphabet: Symbols, shape: Shape) -> Option<u8> {
    match alphabet {
        // X is the 24th letter, so only a 25x25 grid needs it as a digit.
        Symbols::Letters if symbol.is_ascii_alphabetic() && (shape.side() == 25 || !is_blank(symbol)) => {
            Some(symbol.to_ascii_uppercase() - b'A' + 1)
        }
        _ if is_blank(symbol) => Some(0),
        Symbols::Letters => (symbol == b'0').then_some(0),
        Symbols::FromZero => value(symbol).map(|value| value + 1),
        Symbols::FromOne => value(symbol),
    }
}

/// The one empty cell of a grid that spells its blanks: it may have held a given.
fn lost_cell(symbols: &[u8], alphabet: Symbols, shape: Shape) -> Option<usize> {
    let mut empty = memchr::memchr_iter(EMPTY, symbols);
    let is_spelled = |&symbol: &u8| symbol != EMPTY && digit(symbol, alphabet, shape) == Some(0);
    empty.next().filter(|_| empty.next().is_none() && symbols.iter().any(is_spelled))
}

fn place(index: usize, shape: Shape) -> String {
    format!("row {}, column {}", index / shape.side() + 1, index % shape.side() + 1)
}

fn misfit(symbol: u8, index: usize, shape: Shape) -> String {
    let shown = match symbol {
        symbols::STRANGE => "the character".to_owned(),
        NUMBER.. => format!("`{}`", symbol - NUMBER),
        _ => format!("`{}`", char::from(symbol)),
    };
    format!("{shown} in {} is neither a blank nor a digit of a {shape} grid", place(index, shape))
}
