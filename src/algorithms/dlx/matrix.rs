//! A sparse matrix of 0s and 1s from which rows and columns can be removed and put back.
//!
//! Each column is a circular list of its 1s, linked both ways through a header. A 1 that is
//! unlinked keeps its own links, which is all that it needs to get back in: that is the dance.
//!
//! Two of Knuth's lists are not stored. Every row has four 1s, kept side by side, so a row needs no
//! links. And a covered column is flagged in the array of sizes, which is quicker to search than a
//! list of the headers.

use crate::algorithms::shared::candidates::first_smallest;

/// The position of a header or a 1. The headers come first, so a column's number is its header's.
pub(super) type Link = u16;

/// An array that any `Link` can index, so that no access needs a bounds check. The largest matrix,
/// for 25x25, has 2,500 headers and 62,500 ones; a smaller one touches only the start.
type ByLink<T> = Box<[T; 1 << Link::BITS]>;

/// Added to the size of a covered column, which then is never the smallest.
const COVERED: u8 = 0x80;

#[derive(Clone, Copy, Default)]
#[repr(align(8))]
struct Node {
    up: Link,
    down: Link,
    column: Link,
}

pub(super) struct Matrix {
    nodes: ByLink<Node>,
    /// The number of 1s linked into each column.
    sizes: ByLink<u8>,
    nodes_used: Link,
}

impl Matrix {
    pub(super) fn new() -> Self {
        Self { nodes: by_link(), sizes: by_link(), nodes_used: 0 }
    }

    /// Starts again with no rows. `columns` is a multiple of 4, which keeps each row aligned.
    #[inline]
    pub(super) fn reset(&mut self, columns: usize) {
        for (header, column) in self.nodes[..columns].iter_mut().zip(0..) {
            *header = Node { up: column, down: column, column };
        }
        self.sizes[..columns].fill(0);
        self.nodes_used = columns as Link;
    }

    /// Marks a column that will have no rows as needing none.
    #[inline]
    pub(super) fn satisfy(&mut self, column: usize) {
        self.sizes[column] = COVERED;
    }

    #[inline]
    pub(super) fn add_row(&mut self, columns: [usize; 4]) {
        for (column, one) in columns.into_iter().zip(self.nodes_used..) {
            let column = column as Link;
            *self.node(one) = Node { up: self.node(column).up, down: column, column };
            self.relink(one);
        }
        self.nodes_used += 4;
    }

    /// The number of the row that holds a 1, in the order in which the rows were added.
    #[inline]
    pub(super) fn row_of(one: Link, columns: usize) -> usize {
        (usize::from(one) - columns) / 4
    }

    /// The first of the uncovered columns with the fewest 1s, and their number.
    #[inline]
    pub(super) fn smallest_column(&self, columns: usize) -> Option<(Link, u8)> {
        let (column, size) = first_smallest(&self.sizes[..columns]);
        (size < COVERED).then_some((column as Link, size))
    }

    /// The next 1 down a column.
    #[inline]
    pub(super) fn below(&self, link: Link) -> Link {
        self.nodes[usize::from(link)].down
    }

    /// Removes a column, and every row that has a 1 in it.
    #[inline]
    pub(super) fn cover(&mut self, column: Link) {
        self.sizes[usize::from(column)] += COVERED;
        let mut one = self.below(column);
        while one != column {
            let next = self.below(one);
            rest_of_row(one).into_iter().for_each(|other| self.unlink(other));
            one = next;
        }
    }

    /// Undoes [`cover`](Self::cover), in the reverse order.
    #[inline]
    pub(super) fn uncover(&mut self, column: Link) {
        let mut one = self.node(column).up;
        while one != column {
            let next = self.node(one).up;
            rest_of_row(one).into_iter().for_each(|other| self.relink(other));
            one = next;
        }
        self.sizes[usize::from(column)] -= COVERED;
    }

    /// Covers the three other columns in which the row of `one` has a 1.
    #[inline]
    pub(super) fn cover_rest_of_row(&mut self, one: Link) {
        for other in rest_of_row(one) {
            let column = self.node(other).column;
            self.cover(column);
        }
    }

    #[inline]
    pub(super) fn uncover_rest_of_row(&mut self, one: Link) {
        for other in rest_of_row(one).into_iter().rev() {
            let column = self.node(other).column;
            self.uncover(column);
        }
    }

    #[inline]
    fn unlink(&mut self, one: Link) {
        let Node { up, down, column } = *self.node(one);
        self.node(up).down = down;
        self.node(down).up = up;
        self.sizes[usize::from(column)] -= 1;
    }

    #[inline]
    fn relink(&mut self, one: Link) {
        let Node { up, down, column } = *self.node(one);
        self.node(up).down = one;
        self.node(down).up = one;
        self.sizes[usize::from(column)] += 1;
    }

    #[inline]
    fn node(&mut self, link: Link) -> &mut Node {
        &mut self.nodes[usize::from(link)]
    }
}

/// The three other 1s of a row. A row starts at a multiple of 4, so they differ in the last two bits.
#[inline]
fn rest_of_row(one: Link) -> [Link; 3] {
    [one ^ 1, one ^ 2, one ^ 3]
}

fn by_link<T: Clone + Default>() -> ByLink<T> {
    let array = vec![T::default(); 1 << Link::BITS].try_into();
    array.unwrap_or_else(|_| unreachable!("the vector has the length of the array"))
}
