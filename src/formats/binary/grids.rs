//! How an array of numbers holds grids: its axes, and what its values stand for.

use crate::puzzle::{Shape, symbol};

/// How the rows of an array are handed on.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::formats) enum Numbers {
    AsGrids,
    /// A model's output may be any numbers, and only its puzzle tells what they stand for. Scores still
    /// become digits.
    AsTheyAre,
}

/// Where the cells of a grid are in one row of an array.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats) struct Axes {
    pub(in crate::formats) shape: Shape,
    /// The values for each cell: 1, or one for each class if the array is one-hot or holds scores.
    pub(in crate::formats) classes: usize,
    pub(in crate::formats) is_class_first: bool,
}

impl Axes {
    /// The ways in which a row of these dimensions can be a grid, the most usual first.
    pub(in crate::formats) fn fitting(row: &[usize]) -> Vec<Self> {
        let row = Vec::from_iter(row.iter().copied().filter(|&length| length != 1));
        let mut found = Vec::new();
        for shape in Shape::ALL {
            let (side, cells) = (shape.side(), shape.cells());
            let is_grid = |axes: &[usize]| axes == [cells] || axes == [side, side];
            found.extend(is_grid(&row).then_some(Self { shape, classes: 1, is_class_first: false }));
            // A class for each digit, then perhaps one for the blank, and one for padding.
            for classes in side..=side + 2 {
                let is_last = row.strip_suffix(&[classes]).is_some_and(is_grid)
                    || row == [cells * side] && classes == side;
                found.extend(is_last.then_some(Self { shape, classes, is_class_first: false }));
                let is_first = row.strip_prefix(&[classes]).is_some_and(is_grid);
                found.extend(is_first.then_some(Self { shape, classes, is_class_first: true }));
            }
        }
        found.sort_by_key(|axes| (axes.classes > 1, axes.is_class_first));
        found
    }

    pub(in crate::formats) fn width(self) -> usize {
        self.shape.cells() * self.classes
    }
}

/// What the values of an array stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::formats) struct Coding {
    pub(in crate::formats) axes: Axes,
    /// What a value is above its digit: 1 for tokens, and -1 where digits count from 0.
    shift: i32,
}

impl Coding {
    pub(in crate::formats) fn plain(axes: Axes) -> Self {
        Self { axes, shift: 0 }
    }

    /// The coding that the first rows show. `fitting` must not be empty.
    pub(in crate::formats) fn of(fitting: &[Axes], rows: &[Vec<f32>]) -> Self {
        let (first, most) = (fitting[0], |test: &dyn Fn(&Vec<f32>) -> bool| {
            2 * rows.iter().filter(|row| test(row)).count() > rows.len()
        });
        let side = first.shape.side();
        if first.classes > 1 {
            // A one-hot cube is one along every axis, and only the boxes tell which axis has the classes.
            let repeats = |coding: &Self| -> usize {
                let shape = coding.axes.shape;
                let of_row = |cells: Vec<u8>| shape.units_with_repeats(&cells).into_iter().sum();
                rows.iter().map(|row| coding.digits(row).map_or(3 * side, of_row)).sum()
            };
            return fitting
                .iter()
                .copied()
                .map(Self::plain)
                .min_by_key(repeats)
                .unwrap_or(Self::plain(first));
        }
        let count = |row: &[f32], value: usize| row.iter().filter(|&&other| other == value as f32).count();
        let are_tokens =
            most(&|row| count(row, 0) == 0 && (count(row, 1) > side || count(row, side + 1) > 0));
        let lacks_the_highest = rows.iter().all(|row| count(row, side) == 0);
        let counts_from_0 = lacks_the_highest
            && most(&|row| {
                (row.contains(&-1.0) && count(row, 0) > 0) || (0..side).all(|value| count(row, value) == side)
            });
        Self { axes: first, shift: if are_tokens { 1 } else { -i32::from(counts_from_0) } }
    }

    /// For the summary, unless the values are plain digits.
    pub(in crate::formats) fn describe(self) -> Option<&'static str> {
        match (self.axes.classes, self.shift) {
            (1, 0) => None,
            (1, 1) => Some("tokens that are the digit plus 1"),
            (1, _) => Some("digits that count from 0"),
            _ => Some("one-hot values or scores"),
        }
    }

    /// Appends one row as a JSON string of our own symbols.
    pub(in crate::formats) fn write(self, row: &[f32], line: &mut Vec<u8>) -> Result<(), String> {
        line.push(b'"');
        line.extend(self.digits(row)?.into_iter().map(symbol));
        line.push(b'"');
        Ok(())
    }

    /// The cells of one row, or why it is no grid.
    pub(in crate::formats) fn digits(self, row: &[f32]) -> Result<Vec<u8>, String> {
        let Axes { shape, classes, is_class_first } = self.axes;
        let (side, cells) = (shape.side(), shape.cells());
        let digit = |cell: usize| {
            if classes == 1 {
                return self.digit(row[cell]).ok_or_else(|| {
                    let coding = self
                        .describe()
                        .map(|coding| format!(", in an array of {coding}"))
                        .unwrap_or_default();
                    format!("cell {} is {}, which is no digit of a {shape} grid{coding}", cell + 1, row[cell])
                });
            }
            let (start, step) = if is_class_first { (cell, cells) } else { (cell * classes, 1) };
            let values = row[start..].iter().step_by(step).take(classes);
            match values.clone().enumerate().rev().max_by(|a, b| a.1.total_cmp(b.1)) {
                Some((_, &1.0)) if values.clone().filter(|&&value| value == 1.0).count() > 1 => {
                    Err(format!("cell {} is 1 for several digits", cell + 1))
                }
                Some((class, best)) if values.clone().any(|value| value < best) => {
                    Ok((class + 1 + side).saturating_sub(classes) as u8)
                }
                _ => Ok(0),
            }
        };
        (0..cells).map(digit).collect()
    }

    #[inline]
    fn digit(self, value: f32) -> Option<u8> {
        let digit = value - self.shift as f32;
        let is_blank = value.is_nan() || value == -1.0;
        if is_blank {
            Some(0)
        } else {
            Some(digit as u8)
                .filter(|&whole| f32::from(whole) == digit && usize::from(whole) <= self.axes.shape.side())
        }
    }
}
