//! The answer checker. It shares no code or table with any solver.

use super::Puzzle;

/// Why an answer is not a solution of its puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The answer has the wrong number of cells, a blank, or a digit out of range.
    #[error("the answer is not a full grid")]
    Incomplete,
    /// The answer changes a given or ignores a pencil mark.
    #[error("the answer does not keep the clues")]
    ChangedClue,
    /// A row, column or box holds a digit twice.
    #[error("the answer repeats a digit in a row, column or box")]
    Repeat,
}

/// Checks `answer` against the rules and against the clues of `puzzle`.
#[inline]
pub fn verify(puzzle: Puzzle<'_>, answer: &[u8]) -> Result<(), Fault> {
    match (puzzle.cells().try_into(), answer.try_into(), puzzle.marks()) {
        (Ok(givens), Ok(answer), None) if solves_classic(givens, answer) => Ok(()),
        _ => find_fault(puzzle, answer),
    }
}

/// A bit for each digit and none for any other byte, in one of three 16-bit fields.
static DIGIT_BITS: [[u64; 256]; 3] = {
    let mut bits = [[0; 256]; 3];
    let mut entry = 0;
    while entry < 27 {
        bits[entry / 9][entry % 9 + 1] = 1 << (entry / 9 * 16 + entry % 9);
        entry += 1;
    }
    bits
};

/// The quick test for a plain 9x9 answer, which does not say what is wrong. It takes three cells at
/// a time, side by side in one word.
fn solves_classic(givens: &[u8; 81], answer: &[u8; 81]) -> bool {
    let changed =
        givens.iter().zip(answer).fold(0, |changed, (&given, &digit)| changed | given.min(given ^ digit));
    let side_by_side =
        |cells: &[u8]| (0..3).fold(0, |word, at| word | DIGIT_BITS[at][usize::from(cells[at])]);
    let merged = |word: u64| word | word >> 16 | word >> 32;
    let (mut in_every_row_and_box, mut columns) = (u64::MAX, [0; 3]);
    for band in answer.as_chunks::<27>().0 {
        let mut boxes = [0; 3];
        for row in band.as_chunks::<9>().0 {
            let thirds = [side_by_side(&row[..3]), side_by_side(&row[3..6]), side_by_side(&row[6..])];
            in_every_row_and_box &= merged(thirds[0] | thirds[1] | thirds[2]);
            (0..3).for_each(|stack| boxes[stack] |= thirds[stack]);
        }
        for (columns, in_box) in columns.iter_mut().zip(boxes) {
            in_every_row_and_box &= merged(in_box);
            *columns |= in_box;
        }
    }
    changed == 0 && in_every_row_and_box as u16 == 0x1FF && columns == [0x01FF_01FF_01FF; 3]
}

fn find_fault(puzzle: Puzzle<'_>, answer: &[u8]) -> Result<(), Fault> {
    let (height, width) = (puzzle.shape().box_height(), puzzle.shape().box_width());
    let side = height * width;
    if answer.len() != side * side || answer.iter().any(|&digit| digit == 0 || usize::from(digit) > side) {
        return Err(Fault::Incomplete);
    }
    let keeps_givens = puzzle.cells().iter().zip(answer).all(|(&given, &digit)| given == 0 || given == digit);
    let marks = puzzle.marks().unwrap_or_default();
    if !keeps_givens || marks.iter().zip(answer).any(|(mask, digit)| mask >> (digit - 1) & 1 == 0) {
        return Err(Fault::ChangedClue);
    }
    let holds_every_digit = |top: usize, left: usize, rows: usize, columns: usize| {
        let cells = (top..top + rows).flat_map(|row| &answer[row * side + left..][..columns]);
        cells.fold(0u32, |seen, digit| seen | 1 << digit).count_ones() as usize == side
    };
    let obeys_rules = (0..side).all(|unit| {
        holds_every_digit(unit, 0, 1, side)
            && holds_every_digit(0, unit, side, 1)
            && holds_every_digit(unit / height * height, unit % height * width, height, width)
    });
    if obeys_rules { Ok(()) } else { Err(Fault::Repeat) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::puzzle::{Grid, Shape};

    fn check(puzzle: &str, answer: &str) -> Result<(), Fault> {
        let (puzzle, answer): (Grid, Grid) = (puzzle.parse().unwrap(), answer.parse().unwrap());
        verify(puzzle.puzzle(), answer.puzzle().cells())
    }

    #[test]
    fn each_kind_of_wrong_answer_is_caught() {
        let puzzle = "1...............";
        assert_eq!(check(puzzle, "1234341221434321"), Ok(()));
        assert_eq!(check(puzzle, "123434122143432."), Err(Fault::Incomplete));
        assert_eq!(check(puzzle, "2134342112434312"), Err(Fault::ChangedClue));
        assert_eq!(check(puzzle, "1234234134124123"), Err(Fault::Repeat), "boxes only");
        assert_eq!(check(puzzle, "1234341212343412"), Err(Fault::Repeat), "columns only");
        assert_eq!(check(puzzle, "1212343421214343"), Err(Fault::Repeat), "rows only");
    }

    #[test]
    fn the_quick_test_agrees_with_the_full_one_on_every_small_change() {
        let text = "534678912672195348198342567859761423426853791713924856961537284287419635345286179";
        let solution: [u8; 81] = text.parse::<Grid>().unwrap().puzzle().cells().try_into().unwrap();
        let agree = |givens: &[u8; 81], answer: &[u8; 81]| {
            let full = find_fault(Puzzle::new(Shape::CLASSIC, givens), answer);
            assert_eq!(solves_classic(givens, answer), full.is_ok(), "{givens:?} {answer:?}");
            full.is_ok()
        };
        assert!(agree(&solution, &solution));
        for (cell, byte) in (0..81).flat_map(|cell| (0..=u8::MAX).map(move |byte| (cell, byte))) {
            let mut changed = solution;
            changed[cell] = byte;
            assert_eq!(agree(&[0; 81], &changed), changed == solution);
            assert_eq!(agree(&changed, &solution), changed == solution || byte == 0);
        }
        for (a, b) in (0..81).flat_map(|a| (0..a).map(move |b| (a, b))) {
            let mut swapped = solution;
            swapped.swap(a, b);
            assert_eq!(agree(&[0; 81], &swapped), swapped == solution);
        }
        let mut only_boxes_broken = solution;
        only_boxes_broken.rotate_left(9);
        assert!(!agree(&[0; 81], &only_boxes_broken));
    }
}
