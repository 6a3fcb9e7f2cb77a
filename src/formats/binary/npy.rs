//! numpy's `.npy` file: a header that is a Python dictionary, and then the elements.

use std::io::{self, BufReader, Cursor, Read};

use super::stream::{Bytes, invalid};
use crate::base::text::thousands;

const MAGIC: &[u8] = b"\x93NUMPY";
const MAX_HEADER: u64 = 1 << 16;
const MAX_ROW: usize = 1 << 20;
/// An array in Fortran's order has its rows interleaved, so it is held in memory.
const MAX_FORTRAN: u64 = 1 << 30;

/// The header of an array in C's order, whose elements numpy calls `descr`.
pub(super) fn header(descr: &str, shape: &[u64]) -> Vec<u8> {
    let shape: String = shape.iter().map(|length| format!("{length},")).collect();
    let text = format!("{{'descr': '{descr}', 'fortran_order': False, 'shape': ({shape})}}");
    // The elements start at a multiple of 64 bytes.
    [MAGIC, &[1, 0, 118, 0], format!("{text:117}\n").as_bytes()].concat()
}

/// An array that is being read, in C's order whatever the file's.
pub(super) struct Npy {
    pub(super) shape: Vec<usize>,
    /// numpy's letter for the kind of element.
    kind: u8,
    size: usize,
    is_big_endian: bool,
    elements: Bytes,
}

impl Npy {
    /// `length` is that of the file, where it is known.
    pub(super) fn open(mut bytes: Bytes, length: Option<u64>) -> io::Result<Self> {
        let mut take = |count: u64| {
            let mut taken = Vec::new();
            bytes.by_ref().take(count.min(MAX_HEADER)).read_to_end(&mut taken)?;
            if taken.len() as u64 == count {
                Ok(taken)
            } else {
                invalid("the array's header is cut short or too long")
            }
        };
        let start = take(8)?;
        let field = take(if start[6] == 1 { 2 } else { 4 })?;
        let text = take(field.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))?;
        let parsed = parse_header(&String::from_utf8_lossy(&text)).filter(|_| start.starts_with(MAGIC));
        let Some((descr, is_fortran, shape)) = parsed else {
            return invalid("this is no plain numpy array: its header is damaged, or it has named fields");
        };
        let (kind, size) =
            match (descr.as_bytes().get(1), descr.get(2..).and_then(|size| size.parse::<u16>().ok())) {
                (Some(&kind @ (b'b' | b'i' | b'u')), Some(size @ (1 | 2 | 4 | 8)))
                | (Some(&kind @ b'f'), Some(size @ (2 | 4 | 8)))
                | (Some(&kind @ b'S'), Some(size @ 1..)) => (kind, usize::from(size)),
                (Some(b'U'), Some(characters @ 1..)) => (b'U', 4 * usize::from(characters)),
                (Some(b'O'), _) => {
                    return invalid(
                        "the array holds pickled Python objects: save it with a numeric or string dtype",
                    );
                }
                _ => {
                    return invalid(format!(
                        "the array's dtype is {descr:?}, which is no integer, float or string"
                    ));
                }
            };
        let promised = shape.iter().fold(size as u64, |total, &length| total.saturating_mul(length as u64));
        let held = length.map(|length| length.saturating_sub((8 + field.len() + text.len()) as u64));
        if let Some(held) = held.filter(|&held| held < promised) {
            let [promised, held] = [promised, held].map(thousands);
            return invalid(format!(
                "the array is cut short: its header promises {promised} bytes, and the file holds {held}"
            ));
        }
        let elements = Box::new(BufReader::with_capacity(1 << 16, bytes));
        let mut array = Self { shape, kind, size, is_big_endian: descr.starts_with('>'), elements };
        if is_fortran && array.shape.len() > 1 {
            array.reorder(promised)?;
        }
        Ok(array)
    }

    fn reorder(&mut self, length: u64) -> io::Result<()> {
        if length > MAX_FORTRAN {
            return invalid(
                "an array in Fortran order may have 1 GiB at most: save numpy.ascontiguousarray of it",
            );
        }
        let mut stored = Vec::new();
        if (self.elements.by_ref().take(length).read_to_end(&mut stored)? as u64) < length {
            return cut_short();
        }
        let mut ordered = Vec::with_capacity(stored.len());
        for index in 0..stored.len() / self.size {
            // The last axis changes fastest in C's order, and slowest in Fortran's.
            let step = |(place, rest): (usize, usize), &length: &usize| {
                (place * length + rest % length, rest / length)
            };
            let (place, _) = self.shape.iter().rfold((0, index), step);
            ordered.extend_from_slice(&stored[place * self.size..][..self.size]);
        }
        self.elements = Box::new(
            Cursor::new(ordered).chain(std::mem::replace(&mut self.elements, Box::new(io::empty()))),
        );
        Ok(())
    }

    pub(super) fn holds_text(&self) -> bool {
        matches!(self.kind, b'S' | b'U')
    }

    fn read(&mut self, count: usize) -> io::Result<Vec<u8>> {
        if count.saturating_mul(self.size) > MAX_ROW {
            return invalid("a row of the array is over 1 MiB, which is the limit");
        }
        let mut bytes = vec![0; count * self.size];
        match self.elements.read_exact(&mut bytes) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return cut_short(),
            read => read?,
        }
        Ok(bytes)
    }

    /// The next `count` elements of an array of numbers.
    pub(super) fn numbers(&mut self, count: usize) -> io::Result<Vec<f32>> {
        let (bytes, unused) = (self.read(count)?, 64 - 8 * self.size as u32);
        let number = |bits: u64| match (self.kind, self.size) {
            (b'f', 2) => half::f16::from_bits(bits as u16).to_f32(),
            (b'f', 4) => f32::from_bits(bits as u32),
            (b'f', _) => f64::from_bits(bits) as f32,
            (b'i', _) => ((bits << unused) as i64 >> unused) as f32,
            _ => bits as f32,
        };
        Ok(bytes.chunks_exact(self.size).map(|element| number(self.bits(element))).collect())
    }

    /// The next element of an array of strings.
    pub(super) fn text(&mut self) -> io::Result<String> {
        let bytes = self.read(1)?;
        let character =
            |code: &[u8]| char::from_u32(self.bits(code) as u32).unwrap_or(char::REPLACEMENT_CHARACTER);
        let text = if self.kind == b'U' {
            bytes.chunks_exact(4).map(character).collect()
        } else {
            String::from_utf8_lossy(&bytes).into_owned()
        };
        Ok(text.trim_end_matches('\0').to_owned())
    }

    #[inline]
    fn bits(&self, element: &[u8]) -> u64 {
        let append = |bits: u64, &byte: &u8| bits << 8 | u64::from(byte);
        if self.is_big_endian { element.iter().fold(0, append) } else { element.iter().rfold(0, append) }
    }

    /// Call it after the last element. It also lets an archive check its checksum.
    pub(super) fn check_end(&mut self) -> io::Result<()> {
        match self.elements.read(&mut [0])? {
            0 => Ok(()),
            _ => invalid(
                "more data follows the array: save each array in a file of its own, or use numpy.savez",
            ),
        }
    }
}

fn cut_short<T>() -> io::Result<T> {
    invalid("the array is cut short: its header promises more than the file holds")
}

/// The element type, whether the order is Fortran's, and the shape.
fn parse_header(text: &str) -> Option<(String, bool, Vec<usize>)> {
    let text = text.replace('"', "'").replace(' ', "");
    let after = |key: &str| Some(text.split_once(key)?.1);
    let lengths = after("'shape':(")?.split_once(')')?.0.split(',').filter(|length| !length.is_empty());
    let shape: Option<Vec<_>> = lengths.map(|length| length.trim_end_matches('L').parse().ok()).collect();
    Some((
        after("'descr':'")?.split_once('\'')?.0.to_owned(),
        after("'fortran_order':")?.starts_with("True"),
        shape?,
    ))
}
