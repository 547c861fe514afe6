//! Eight lanes from `wide`, which picks its instructions when it is compiled.

use wide::f32x8;

use super::{Simd, inlined};

impl Simd for f32x8 {
    const WIDTH: usize = 8;
    type Flags = Self;

    inlined! {
        fn splat(value: f32) -> Self { f32x8::splat(value) }
        fn load(from: &[f32]) -> Self { f32x8::from_array(from[..8].try_into().unwrap()) }
        fn store(self, to: &mut [f32]) { to[..8].copy_from_slice(&self.to_array()) }
        fn load_bytes(from: &[u8]) -> Self { f32x8::from_array(<[u8; 8]>::try_from(&from[..8]).unwrap().map(f32::from)) }
        fn store_bytes(self, to: &mut [u8]) {
            to[..8].copy_from_slice(&self.fast_trunc_int().to_array().map(|lane| lane as u8))
        }
        fn add(self, other: Self) -> Self { self + other }
        fn sub(self, other: Self) -> Self { self - other }
        fn mul(self, other: Self) -> Self { self * other }
        fn div(self, other: Self) -> Self { self / other }
        fn abs(self) -> Self { f32x8::abs(self) }
        fn sqrt(self) -> Self { f32x8::sqrt(self) }
        fn floor(self) -> Self { f32x8::floor(self) }
        fn shift_in(self, before: Self) -> Self {
            let [a, b, c, d, e, f, g, _] = self.to_array();
            let [.., last] = before.to_array();
            f32x8::from_array([last, a, b, c, d, e, f, g])
        }
        fn lt(self, other: Self) -> Self { self.simd_lt(other) }
        fn le(self, other: Self) -> Self { self.simd_le(other) }
        fn eq(self, other: Self) -> Self { self.simd_eq(other) }
        fn and(a: Self, b: Self) -> Self { a & b }
        fn or(a: Self, b: Self) -> Self { a | b }
        fn not(flags: Self) -> Self { !flags }
        fn bits(flags: Self) -> u32 { flags.to_bitmask() }
        fn select(flags: Self, yes: Self, no: Self) -> Self { flags.select(yes, no) }
        fn keep(self, flags: Self) -> Self { self & flags }
    }
}
