//! What the back ends that wrap a vector register have in common.

/// Implements `&`, `|` and `^` for a register's wrapper.
macro_rules! bit_operators {
    ($word:ident $(<$flag:ident>)?: $and:ident, $or:ident, $xor:ident) => {
        bit_operators!($word $(<$flag>)?, BitAnd, bitand, $and);
        bit_operators!($word $(<$flag>)?, BitOr, bitor, $or);
        bit_operators!($word $(<$flag>)?, BitXor, bitxor, $xor);
    };
    ($word:ident $(<$flag:ident>)?, $operator:ident, $method:ident, $intrinsic:ident) => {
        impl$(<const $flag: bool>)? std::ops::$operator for $word$(<$flag>)? {
            type Output = Self;

            combinators!($method(a, b) = $intrinsic(a, b););
        }
    };
}

/// Implements methods that combine two words with one intrinsic: `plus(a, b) = add(a, b);`.
macro_rules! combinators {
    ($($method:ident($a:ident, $b:ident) = $intrinsic:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> Self {
            let ($a, $b) = (self.0, other.0);
            Self(vector!($intrinsic))
        }
    )*};
}

/// Implements methods that interleave two words: `zip = lower, upper;`.
macro_rules! zips {
    ($($method:ident = $lower:ident, $upper:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, other: Self) -> [Self; 2] {
            vector!([Self($lower(self.0, other.0)), Self($upper(self.0, other.0))])
        }
    )*};
}

/// Implements the items of `Word` that view a register's wrapper as its lanes.
macro_rules! lane_access {
    ($lanes:literal) => {
        const LANES: usize = $lanes;
        // SAFETY: any bits are a valid register. This also proves that the sizes agree.
        const ZERO: Self = unsafe { std::mem::transmute::<[Digits; $lanes], Self>([0; $lanes]) };

        #[inline(always)]
        fn lanes(&self) -> &[Digits] {
            // SAFETY: the register is that many integers, and aligned more strictly than they are.
            unsafe { &*std::ptr::from_ref(self).cast::<[Digits; $lanes]>() }
        }

        #[inline(always)]
        fn lanes_mut(&mut self) -> &mut [Digits] {
            // SAFETY: as in `lanes`.
            unsafe { &mut *std::ptr::from_mut(self).cast::<[Digits; $lanes]>() }
        }
    };
}

/// Runs intrinsics that touch no memory.
macro_rules! vector {
    ($intrinsics:expr) => {
        // SAFETY: a back end's code is reached only through its kernel, which is built only after
        // checking that the processor has these instructions.
        unsafe { $intrinsics }
    };
}

pub(super) use {bit_operators, combinators, lane_access, vector, zips};
