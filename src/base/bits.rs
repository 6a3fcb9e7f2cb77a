//! Sets that are stored as the bits of an integer.

/// The positions of the set bits, lowest first.
#[derive(Clone, Debug)]
pub(crate) struct Members<T>(pub(crate) T);

macro_rules! members {
    ($($integer:ty),*) => {$(
        impl Iterator for Members<$integer> {
            type Item = usize;

            #[inline(always)]
            fn next(&mut self) -> Option<usize> {
                let lowest = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
                self.0 &= self.0.wrapping_sub(1);
                lowest
            }
        }
    )*};
}

members!(u16, u32, u64, u128);

/// Gives a wrapper of one integer its tests of size, and union `|`, intersection `&`,
/// difference `-` and symmetric difference `^`, each with its assigning form.
macro_rules! set_operators {
    ($set:ident) => {
        impl $set {
            pub(crate) const NONE: Self = Self(0);

            #[inline]
            pub(crate) const fn is_empty(self) -> bool {
                self.0 == 0
            }

            /// Whether there are two members or more. Cheaper than counting them.
            #[inline]
            pub(crate) const fn has_several(self) -> bool {
                self.0 & self.0.wrapping_sub(1) != 0
            }
        }

        set_operators!($set, BitOr::bitor, BitOrAssign::bitor_assign, |a, b| a | b);
        set_operators!($set, BitAnd::bitand, BitAndAssign::bitand_assign, |a, b| a & b);
        set_operators!($set, Sub::sub, SubAssign::sub_assign, |a, b| a & !b);
        set_operators!($set, BitXor::bitxor, BitXorAssign::bitxor_assign, |a, b| a ^ b);
    };
    ($set:ident, $op:ident::$method:ident, $assign:ident::$assign_method:ident, |$a:ident, $b:ident| $bits:expr) => {
        impl std::ops::$op for $set {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                let ($a, $b) = (self.0, other.0);
                Self($bits)
            }
        }

        impl std::ops::$assign for $set {
            #[inline]
            fn $assign_method(&mut self, other: Self) {
                *self = std::ops::$op::$method(*self, other);
            }
        }
    };
}
pub(crate) use set_operators;
