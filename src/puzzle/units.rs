//! The units and peers of each [`Shape`], in tables that the compiler works out.

use super::Shape;

/// The entry of a table for one shape. Where the shape is a constant, the choice compiles away.
macro_rules! look_up {
    ($shape:expr, $table:ident[$index:expr]) => {
        match $shape.side() {
            4 => &SIDE_4.$table[$index],
            6 if $shape.is_tall() => &TALL_6.$table[$index],
            12 if $shape.is_tall() => &TALL_12.$table[$index],
            6 => &SIDE_6.$table[$index],
            9 => &SIDE_9.$table[$index],
            12 => &SIDE_12.$table[$index],
            16 => &SIDE_16.$table[$index],
            _ => &SIDE_25.$table[$index],
        }
    };
}

/// A *unit* is a row, a column or a box. A grid has `3 * side` of them, numbered from 0: the rows,
/// then the columns, then the boxes. The *peers* of a cell are the other cells of its three units.
///
/// These methods read tables, and are quickest on a constant such as [`Shape::CLASSIC`].
/// Each panics if the cell or the unit is outside the grid.
///
/// ```
/// let shape = dokubench::Shape::with_side(4).unwrap();
/// assert!(shape.peers(0).eq([1, 2, 3, 4, 5, 8, 12]));
/// assert_eq!(shape.unit_numbers(6), [1, 4 + 2, 8 + 1]);
/// assert!(shape.unit(8 + 1).eq([2, 3, 6, 7]));
/// assert_eq!(shape.units().len(), 12);
/// ```
impl Shape {
    /// The other cells of a cell's row, column and box, each once, in reading order.
    #[inline(always)]
    pub fn peers(self, cell: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        let peers: &[u16] = look_up!(self, peers[cell]);
        peers.iter().map(|&peer| usize::from(peer))
    }

    /// The cells of every row, then of every column, then of every box.
    #[inline]
    pub fn units(self) -> impl ExactSizeIterator<Item = impl ExactSizeIterator<Item = usize> + Clone> {
        (0..3 * self.side()).map(move |number| self.unit(number))
    }

    /// The cells of one unit, in reading order.
    #[inline(always)]
    pub fn unit(self, number: usize) -> impl ExactSizeIterator<Item = usize> + Clone {
        self.unit_table(number).iter().map(|&cell| usize::from(cell))
    }

    /// The row, column and box of a cell, as the numbers that [`unit`](Self::unit) takes.
    #[inline(always)]
    pub const fn unit_numbers(self, cell: usize) -> [usize; 3] {
        let &[row, column, block] = look_up!(self, unit_numbers[cell]);
        [row as usize, column as usize, block as usize]
    }

    /// [`unit`](Self::unit), for working out other tables at compile time.
    #[inline(always)]
    pub(crate) const fn unit_table(self, number: usize) -> &'static [u16] {
        look_up!(self, units[number])
    }
}

// Not statics, which a solver would reach through a pointer that it must load first.
const SIDE_4: &Tables<4, 16, 12, 7> = &Tables::new(Shape::ALL[0]);
const SIDE_6: &Tables<6, 36, 18, 12> = &Tables::new(Shape::ALL[1]);
const SIDE_9: &Tables<9, 81, 27, 20> = &Tables::new(Shape::ALL[2]);
const SIDE_12: &Tables<12, 144, 36, 28> = &Tables::new(Shape::ALL[3]);
const SIDE_16: &Tables<16, 256, 48, 39> = &Tables::new(Shape::ALL[4]);
const SIDE_25: &Tables<25, 625, 75, 64> = &Tables::new(Shape::ALL[5]);
const TALL_6: &Tables<6, 36, 18, 12> = &Tables::new(Shape::ALL[1].transposed());
const TALL_12: &Tables<12, 144, 36, 28> = &Tables::new(Shape::ALL[3].transposed());

struct Tables<const SIDE: usize, const CELLS: usize, const UNITS: usize, const PEERS: usize> {
    unit_numbers: [[u8; 3]; CELLS],
    units: [[u16; SIDE]; UNITS],
    peers: [[u16; PEERS]; CELLS],
}

impl<const SIDE: usize, const CELLS: usize, const UNITS: usize, const PEERS: usize>
    Tables<SIDE, CELLS, UNITS, PEERS>
{
    const fn new(shape: Shape) -> Self {
        let mut tables =
            Self { unit_numbers: [[0; 3]; CELLS], units: [[0; SIDE]; UNITS], peers: [[0; PEERS]; CELLS] };
        let (height, width) = (shape.box_height(), shape.box_width());
        let mut cell = 0;
        while cell < CELLS {
            let [row, column, block] = shape.units_of(cell);
            tables.unit_numbers[cell] = [row as u8, (SIDE + column) as u8, (2 * SIDE + block) as u8];
            tables.units[row][column] = cell as u16;
            tables.units[SIDE + column][row] = cell as u16;
            tables.units[2 * SIDE + block][row % height * width + column % width] = cell as u16;
            tables.peers[cell] = Self::peers(row, column, height, width);
            cell += 1;
        }
        tables
    }

    /// Visits only the peers, since testing every pair of cells would slow the compiler.
    const fn peers(row: usize, column: usize, height: usize, width: usize) -> [u16; PEERS] {
        let mut peers = [0; PEERS];
        let (mut found, mut other_row) = (0, 0);
        while other_row < SIDE {
            let (mut other_column, count) = if other_row == row {
                (0, SIDE)
            } else if other_row / height == row / height {
                (column / width * width, width)
            } else {
                (column, 1)
            };
            let end = other_column + count;
            while other_column < end {
                if other_row != row || other_column != column {
                    peers[found] = (other_row * SIDE + other_column) as u16;
                    found += 1;
                }
                other_column += 1;
            }
            other_row += 1;
        }
        peers
    }
}

impl Shape {
    /// How many rows, columns and boxes hold a digit twice.
    pub(crate) fn units_with_repeats(self, cells: &[u8]) -> [usize; 3] {
        let (mut seen, mut repeating) = ([[0u64; 25]; 3], [0u32; 3]);
        for (cell, &digit) in cells.iter().enumerate().filter(|&(_, &digit)| digit != 0) {
            let bit = 1 << digit.min(63);
            for (kind, unit) in self.units_of(cell).into_iter().enumerate() {
                repeating[kind] |= u32::from(seen[kind][unit] & bit != 0) << unit;
                seen[kind][unit] |= bit;
            }
        }
        repeating.map(|units| units.count_ones() as usize)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tables_agree_with_the_arithmetic_at_every_size() {
        for shape in Shape::ALL.into_iter().flat_map(|shape| [shape, shape.transposed()]) {
            for cell in 0..shape.cells() {
                let shares =
                    |other: usize, kind: usize| shape.units_of(other)[kind] == shape.units_of(cell)[kind];
                for (kind, unit) in shape.unit_numbers(cell).into_iter().enumerate() {
                    assert_eq!(unit, kind * shape.side() + shape.units_of(cell)[kind]);
                    assert!(shape.unit(unit).eq((0..shape.cells()).filter(|&other| shares(other, kind))));
                }
                let is_peer = |&other: &usize| other != cell && (0..3).any(|kind| shares(other, kind));
                assert!(shape.peers(cell).eq((0..shape.cells()).filter(is_peer)));
            }
        }
    }
}
