//! Eight lanes on WebAssembly's simd128. `wide` has no words for its one-instruction minimum, or for moves of bytes.

use std::arch::wasm32::*;

use bytemuck::{cast, pod_read_unaligned};

use super::{Simd, WHOLE, inlined};

#[derive(Clone, Copy)]
pub(super) struct Simd128([v128; 2]);

macro_rules! by_halves {
    ($operation:ident($($lanes:expr),*)) => {
        Simd128([$operation($($lanes.0[0]),*), $operation($($lanes.0[1]),*)])
    };
}

impl Simd for Simd128 {
    const WIDTH: usize = 8;
    type Flags = Self;

    inlined! {
        fn splat(value: f32) -> Self { Self([f32x4_splat(value); 2]) }
        fn load(from: &[f32]) -> Self { Self(pod_read_unaligned(bytemuck::cast_slice(&from[..8]))) }
        fn store(self, to: &mut [f32]) { to[..8].copy_from_slice(&cast::<_, [f32; 8]>(self.0)) }
        fn load_bytes(from: &[u8]) -> Self {
            let pairs = u16x8_extend_low_u8x16(u64x2(pod_read_unaligned(&from[..8]), 0));
            by_halves!(f32x4_convert_i32x4(Self([u32x4_extend_low_u16x8(pairs), u32x4_extend_high_u16x8(pairs)])))
        }
        fn store_bytes(self, to: &mut [u8]) {
            let [low, high] = by_halves!(v128_and(self.add(Self::splat(WHOLE)), Self([u32x4_splat(255); 2]))).0;
            let pairs = u16x8_narrow_i32x4(low, high);
            to[..8].copy_from_slice(&u64x2_extract_lane::<0>(u8x16_narrow_i16x8(pairs, pairs)).to_le_bytes())
        }
        fn add(self, other: Self) -> Self { by_halves!(f32x4_add(self, other)) }
        fn sub(self, other: Self) -> Self { by_halves!(f32x4_sub(self, other)) }
        fn mul(self, other: Self) -> Self { by_halves!(f32x4_mul(self, other)) }
        fn div(self, other: Self) -> Self { by_halves!(f32x4_div(self, other)) }
        fn abs(self) -> Self { by_halves!(f32x4_abs(self)) }
        fn sqrt(self) -> Self { by_halves!(f32x4_sqrt(self)) }
        fn floor(self) -> Self { by_halves!(f32x4_floor(self)) }
        fn shift_in(self, before: Self) -> Self {
            let [low, high] = self.0;
            Self([u32x4_shuffle::<3, 4, 5, 6>(before.0[1], low), u32x4_shuffle::<3, 4, 5, 6>(low, high)])
        }
        fn flags(value: bool) -> Self { Self([i32x4_splat(-i32::from(value)); 2]) }
        fn lt(self, other: Self) -> Self { by_halves!(f32x4_lt(self, other)) }
        fn le(self, other: Self) -> Self { by_halves!(f32x4_le(self, other)) }
        fn eq(self, other: Self) -> Self { by_halves!(f32x4_eq(self, other)) }
        fn and(a: Self, b: Self) -> Self { by_halves!(v128_and(a, b)) }
        fn or(a: Self, b: Self) -> Self { by_halves!(v128_or(a, b)) }
        fn not(flags: Self) -> Self { by_halves!(v128_not(flags)) }
        fn bits(flags: Self) -> u32 { u32::from(i32x4_bitmask(flags.0[0]) | i32x4_bitmask(flags.0[1]) << 4) }
        fn select(flags: Self, yes: Self, no: Self) -> Self { by_halves!(v128_bitselect(yes, no, flags)) }
        fn keep(self, flags: Self) -> Self { Self::and(self, flags) }
        // With their sides swapped, these two are exactly "compare and select", at ±0 and NaN too.
        fn min(self, other: Self) -> Self { by_halves!(f32x4_pmin(other, self)) }
        fn max(self, other: Self) -> Self { by_halves!(f32x4_pmax(other, self)) }
    }
}
