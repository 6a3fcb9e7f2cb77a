//! Sets of cells, and sets of up to nine things, as bits.

use std::fmt;

use crate::base::bits::{Members, set_operators};

/// An array filled at compile time: `table!(|index: LENGTH| entry)`.
macro_rules! table {
    (|$index:ident: $length:literal| $entry:expr) => {{
        let mut $index = 0usize;
        let mut entries = [$entry; $length];
        while $index < $length {
            entries[$index] = $entry;
            $index += 1;
        }
        entries
    }};
}
pub(super) use table;

/// A set of cells: bit 0 is the top left corner, and the rest follow in reading order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Cells(pub(super) u128);

/// A set of digits, or of positions in a unit, each counted from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Mask(pub(super) u16);

/// The methods that both kinds of set have. Iteration ascends.
macro_rules! bit_set {
    ($set:ident, $integer:ty) => {
        impl $set {
            #[inline]
            pub(super) const fn meets(self, other: Self) -> bool {
                self.0 & other.0 != 0
            }

            #[inline]
            pub(super) fn contains(self, member: usize) -> bool {
                self.meets(Self::of(member))
            }

            #[inline]
            pub(super) fn without(self, member: usize) -> Self {
                self - Self::of(member)
            }

            #[inline]
            pub(super) fn first(self) -> Option<usize> {
                (self.0 != 0).then(|| self.0.trailing_zeros() as usize)
            }

            /// The member, if there is exactly one.
            #[inline]
            pub(super) fn only(self) -> Option<usize> {
                if self.has_several() { None } else { self.first() }
            }

            /// The members less than `bound`.
            #[inline]
            pub(super) fn below(self, bound: usize) -> Self {
                Self(self.0 & (Self::of(bound).0 - 1))
            }
        }

        impl IntoIterator for $set {
            type Item = usize;
            type IntoIter = Members<$integer>;

            #[inline]
            fn into_iter(self) -> Members<$integer> {
                Members(self.0)
            }
        }

        impl FromIterator<usize> for $set {
            #[inline]
            fn from_iter<I: IntoIterator<Item = usize>>(members: I) -> Self {
                members.into_iter().fold(Self::NONE, |set, member| set | Self::of(member))
            }
        }

        set_operators!($set);
    };
}

bit_set!(Cells, u128);
bit_set!(Mask, u16);

impl Cells {
    pub(super) const ALL: Self = Self((1 << 81) - 1);

    #[inline]
    pub(super) fn of(cell: usize) -> Self {
        // A look-up is quicker than a 128-bit shift.
        static SINGLETONS: [u128; 128] = table!(|cell: 128| 1 << cell);
        Self(SINGLETONS[cell % 128])
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Mask {
    pub(super) const ALL: Self = Self(0x1ff);

    #[inline]
    pub(super) const fn of(member: usize) -> Self {
        Self(1 << member)
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        // The baseline x86-64 has no instruction that counts bits.
        static SIZES: [u8; 512] = table!(|mask: 512| mask.count_ones() as u8);
        usize::from(SIZES[usize::from(self.0) % 512])
    }

    /// The indexes of the entries that pass `test`.
    #[inline]
    pub(super) fn select<T: Copy>(entries: &[T; 9], test: impl Fn(T) -> bool) -> Self {
        Self(entries.iter().rev().fold(0, |mask, &entry| mask << 1 | u16::from(test(entry))))
    }

    /// The members in a sentence, counted from 1: `1, 4 and 7`.
    pub(super) fn listed(self, conjunction: &str) -> String {
        listed(self.into_iter().map(|digit| digit + 1), conjunction)
    }
}

/// Cell names in a sentence: `r1c1, r1c4 and r2c7`.
impl fmt::Display for Cells {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&listed(self.into_iter().map(cell_name), "and"))
    }
}

/// `r4c7` for the cell in row 4 and column 7.
pub(crate) fn cell_name(cell: usize) -> String {
    format!("r{}c{}", cell / 9 + 1, cell % 9 + 1)
}

/// `a, b and c`.
pub(super) fn listed(items: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
