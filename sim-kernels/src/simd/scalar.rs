//! One lane.

use super::{Simd, inlined};

impl Simd for f32 {
    const WIDTH: usize = 1;
    type Flags = bool;

    inlined! {
        fn splat(value: f32) -> Self { value }
        fn load(from: &[f32]) -> Self { from[0] }
        fn store(self, to: &mut [f32]) { to[0] = self }
        fn load_bytes(from: &[u8]) -> Self { from[0].into() }
        fn store_bytes(self, to: &mut [u8]) { to[0] = self as u8 }
        fn add(self, other: Self) -> Self { self + other }
        fn sub(self, other: Self) -> Self { self - other }
        fn mul(self, other: Self) -> Self { self * other }
        fn div(self, other: Self) -> Self { self / other }
        fn abs(self) -> Self { f32::abs(self) }
        fn sqrt(self) -> Self { f32::sqrt(self) }
        fn floor(self) -> Self { f32::floor(self) }
        fn shift_in(self, before: Self) -> Self { before }
        fn lt(self, other: Self) -> bool { self < other }
        fn le(self, other: Self) -> bool { self <= other }
        fn eq(self, other: Self) -> bool { self == other }
        fn and(a: bool, b: bool) -> bool { a & b }
        fn or(a: bool, b: bool) -> bool { a | b }
        fn not(flags: bool) -> bool { !flags }
        fn bits(flags: bool) -> u32 { flags.into() }
        fn select(flags: bool, yes: Self, no: Self) -> Self { if flags { yes } else { no } }
    }
}
