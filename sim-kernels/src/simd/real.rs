//! Numbers, flags and vectors over lanes, with the operators that let a kernel read like its formula.
#![allow(missing_docs)]

use std::ops::{Add, BitAnd, BitOr, Div, Mul, Neg, Not, Sub};

use super::{BLOCK, Simd};

/// Each byte's bits, from the lowest.
static BITS: [[u8; BLOCK]; 256] = {
    let (mut all, mut nth) = ([[0; BLOCK]; 256], 0);
    while nth < 256 * BLOCK {
        all[nth / BLOCK][nth % BLOCK] = ((nth / BLOCK) >> (nth % BLOCK)) as u8 & 1;
        nth += 1;
    }
    all
};

/// A number in each lane.
#[derive(Clone, Copy)]
pub struct Real<L>(L);

/// A yes or no in each lane.
#[derive(Clone, Copy)]
pub struct Mask<L: Simd>(L::Flags);

/// A vector in each lane.
#[derive(Clone, Copy)]
pub struct Pair<L>(pub [Real<L>; 2]);

/// A [`Real`], or a plain number that stands for the same value in every lane.
pub trait Operand<L>: Copy {
    fn real(self) -> Real<L>;
}

impl<L: Simd> Operand<L> for Real<L> {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn real(self) -> Self {
        self
    }
}

impl<L: Simd> Operand<L> for f32 {
    #[cfg_attr(not(unoptimised), inline(always))]
    fn real(self) -> Real<L> {
        Real(L::splat(self))
    }
}

macro_rules! methods {
    ($($(#[$doc:meta])* fn $name:ident $arguments:tt $(-> $output:ty)? $body:block)*) => {
        $($(#[$doc])* #[cfg_attr(not(unoptimised), inline(always))] pub fn $name $arguments $(-> $output)? $body)*
    };
}

impl<L: Simd> Real<L> {
    methods! {
        fn splat(value: f32) -> Self { Self(L::splat(value)) }
        fn load(from: &[f32]) -> Self { Self(L::load(from)) }
        fn store(self, to: &mut [f32]) { self.0.store(to) }
        fn load_bytes(from: &[u8]) -> Self { Self(L::load_bytes(from)) }
        fn store_bytes(self, to: &mut [u8]) { self.0.store_bytes(to) }
        fn look_up(table: &[f32; 256], bytes: &[u8]) -> Self { Self(L::look_up(table, bytes)) }
        fn abs(self) -> Self { Self(self.0.abs()) }
        fn sqrt(self) -> Self { Self(self.0.sqrt()) }
        fn floor(self) -> Self { Self(self.0.floor()) }
        /// The values one cell to the left, given those of the lanes `before` these.
        fn shift_in(self, before: Self) -> Self { Self(self.0.shift_in(before.0)) }
        fn min(self, other: impl Operand<L>) -> Self { Self(self.0.min(other.real().0)) }
        fn max(self, other: impl Operand<L>) -> Self { Self(self.0.max(other.real().0)) }
        fn clamp(self, least: impl Operand<L>, most: impl Operand<L>) -> Self { self.max(least).min(most) }
        fn lt(self, other: impl Operand<L>) -> Mask<L> { Mask(self.0.lt(other.real().0)) }
        fn le(self, other: impl Operand<L>) -> Mask<L> { Mask(self.0.le(other.real().0)) }
        fn gt(self, other: impl Operand<L>) -> Mask<L> { other.real().lt(self) }
        fn ge(self, other: impl Operand<L>) -> Mask<L> { other.real().le(self) }
        fn eq(self, other: impl Operand<L>) -> Mask<L> { Mask(self.0.eq(other.real().0)) }
        /// Itself where `mask` holds, else zero.
        fn keep(self, mask: Mask<L>) -> Self { Self(self.0.keep(mask.0)) }
        /// What is left over from whole multiples of a power of two.
        fn remainder(self, unit: f32) -> Self { self - (self * (1.0 / unit)).floor() * unit }
        /// Division by an amount that may be zero.
        fn over(self, amount: Self) -> Self { self / amount.max(1e-12) }
        /// Zero in place of a value so small that it would decay into a slow denormal.
        fn flush(self) -> Self { self.keep(self.abs().gt(1e-9)) }
        /// Moved towards zero by `amount`, but not past it.
        fn shrink(self, amount: Self) -> Self { self - self.clamp(-amount, amount) }
    }
}

impl<L: Simd> Mask<L> {
    methods! {
        fn splat(value: bool) -> Self { Self(L::flags(value)) }
        fn select(self, yes: impl Operand<L>, no: impl Operand<L>) -> Real<L> {
            Real(L::select(self.0, yes.real().0, no.real().0))
        }
        /// The bits from `index` on.
        fn of_bitmap(rows: &[u64; 64], index: usize) -> Self {
            Self::of_row(rows[index / 64 % 64], index)
        }
        /// The same, from the row that has them.
        fn of_row(row: u64, index: usize) -> Self {
            let byte = (row >> (index % 64 / BLOCK * BLOCK)) as u8;
            Real::load_bytes(&BITS[usize::from(byte)][index % BLOCK..]).gt(0.0)
        }
        /// One where it holds, else zero.
        fn one(self) -> Real<L> { Real::splat(1.0).keep(self) }
        fn bits(self) -> u32 { L::bits(self.0) }
        /// Only for skipping work that would change nothing: how lanes are grouped must not show in a result.
        fn any(self) -> bool { self.bits() != 0 }
        fn all(self) -> bool { self.bits() == (1 << L::WIDTH) - 1 }
    }
}

impl<L: Simd> Pair<L> {
    methods! {
        fn splat(value: [f32; 2]) -> Self { Self([Real::splat(value[0]), Real::splat(value[1])]) }
        fn dot(self, other: Self) -> Real<L> { self.0[0] * other.0[0] + self.0[1] * other.0[1] }
        fn length(self) -> Real<L> { self.dot(self).sqrt() }
        /// The sum of the components' sizes: a cheap stand-in for the length.
        fn span(self) -> Real<L> { self.0[0].abs() + self.0[1].abs() }
        /// The larger component's size.
        fn major(self) -> Real<L> { self.0[0].abs().max(self.0[1].abs()) }
        fn keep(self, mask: Mask<L>) -> Self { Self([self.0[0].keep(mask), self.0[1].keep(mask)]) }
        fn flush(self) -> Self { Self([self.0[0].flush(), self.0[1].flush()]) }
        fn limit(self, most: Real<L>) -> Self { Self([self.0[0].clamp(-most, most), self.0[1].clamp(-most, most)]) }
        fn select(mask: Mask<L>, yes: Self, no: Self) -> Self {
            Self([mask.select(yes.0[0], no.0[0]), mask.select(yes.0[1], no.0[1])])
        }
    }
}

macro_rules! operator {
    ($trait:ident $method:ident [$($generics:tt)*] |$a:ident: $left:ty, $b:ident: $right:ty| -> $output:ty $body:block) => {
        impl<$($generics)*> $trait<$right> for $left {
            type Output = $output;
            #[cfg_attr(not(unoptimised), inline(always))]
            fn $method(self, $b: $right) -> $output {
                let $a = self;
                $body
            }
        }
    };
}

macro_rules! arithmetic {
    ($($trait:ident $method:ident),*) => {$(
        operator!($trait $method [L: Simd, O: Operand<L>] |a: Real<L>, b: O| -> Real<L> { Real(a.0.$method(b.real().0)) });
        operator!($trait $method [L: Simd] |a: f32, b: Real<L>| -> Real<L> { Real(L::splat(a).$method(b.0)) });
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);
operator!(BitAnd bitand [L: Simd] |a: Mask<L>, b: Mask<L>| -> Mask<L> { Mask(L::and(a.0, b.0)) });
operator!(BitOr bitor [L: Simd] |a: Mask<L>, b: Mask<L>| -> Mask<L> { Mask(L::or(a.0, b.0)) });
operator!(Add add [L: Simd] |a: Pair<L>, b: Pair<L>| -> Pair<L> { Pair([a.0[0] + b.0[0], a.0[1] + b.0[1]]) });
operator!(Sub sub [L: Simd] |a: Pair<L>, b: Pair<L>| -> Pair<L> { Pair([a.0[0] - b.0[0], a.0[1] - b.0[1]]) });
operator!(Mul mul [L: Simd, O: Operand<L>] |a: Pair<L>, b: O| -> Pair<L> { Pair([a.0[0] * b, a.0[1] * b]) });

impl<L: Simd> Neg for Real<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn neg(self) -> Self {
        0.0 - self
    }
}

impl<L: Simd> Not for Mask<L> {
    type Output = Self;
    #[cfg_attr(not(unoptimised), inline(always))]
    fn not(self) -> Self {
        Self(L::not(self.0))
    }
}
