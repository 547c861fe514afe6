//! Eight lanes on AVX2, chosen at run time, so that a build with no flags gets them.

use std::arch::x86_64::*;

use super::{Kernel, Simd, inlined};

/// Private, and named only in [`run`]: code that is generic over it has passed the check there.
#[derive(Clone, Copy)]
struct Avx2(__m256);

#[inline]
pub(super) fn available() -> bool {
    is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
}

pub(super) fn run<K: Kernel>(kernel: K) -> K::Output {
    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    fn enabled<K: Kernel>(kernel: K) -> K::Output {
        kernel.run::<Avx2>()
    }
    assert!(available());
    // SAFETY: the processor has those features.
    unsafe { enabled(kernel) }
}

macro_rules! avx {
    ($intrinsics:expr) => {
        // SAFETY: the processor has AVX2 (see `Avx2`), and each pointer comes from a slice cut to the size read
        // or written.
        unsafe { $intrinsics }
    };
}

impl Simd for Avx2 {
    const WIDTH: usize = 8;
    type Flags = Self;

    #[inline(always)]
    fn prefetch<T>(value: &T) {
        avx!(_mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast()))
    }

    #[inline(always)]
    fn bytes_with(bytes: &[u8; 64], bits: u8) -> u64 {
        let mut without = 0;
        for (nth, half) in bytes.as_chunks::<32>().0.iter().enumerate() {
            let kept = avx!(_mm256_and_si256(_mm256_loadu_si256(half.as_ptr().cast()), _mm256_set1_epi8(bits as i8)));
            without |= u64::from(avx!(_mm256_movemask_epi8(_mm256_cmpeq_epi8(kept, _mm256_setzero_si256()))) as u32)
                << (32 * nth);
        }
        !without
    }

    #[inline(always)]
    fn bytes_between(bytes: &[u8; 64], least: u8, most: u8) -> u64 {
        let mut bits = 0;
        for (nth, half) in bytes.as_chunks::<32>().0.iter().enumerate() {
            let above = avx!(_mm256_sub_epi8(_mm256_loadu_si256(half.as_ptr().cast()), _mm256_set1_epi8(least as i8)));
            let within = avx!(_mm256_cmpeq_epi8(_mm256_min_epu8(above, _mm256_set1_epi8((most - least) as i8)), above));
            bits |= u64::from(avx!(_mm256_movemask_epi8(within)) as u32) << (32 * nth);
        }
        bits
    }

    /// A world seldom has more materials than two vectors hold, and permuting those is faster than gathering.
    #[inline(always)]
    fn look_up(table: &[f32; 256], bytes: &[u8]) -> Self {
        let bytes = i64::from_le_bytes(bytes[..8].try_into().unwrap());
        let ids = avx!(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)));
        if bytes as u64 & u64::from_le_bytes([0xF0; 8]) != 0 {
            return Self(avx!(_mm256_i32gather_ps::<4>(table.as_ptr(), ids)));
        }
        let low = avx!(_mm256_permutevar8x32_ps(Self::load(table).0, ids));
        let high = avx!(_mm256_permutevar8x32_ps(Self::load(&table[8..]).0, ids));
        Self(avx!(_mm256_blendv_ps(low, high, _mm256_castsi256_ps(_mm256_slli_epi32::<28>(ids)))))
    }

    inlined! {
        fn splat(value: f32) -> Self { Self(avx!(_mm256_set1_ps(value))) }
        fn load(from: &[f32]) -> Self { Self(avx!(_mm256_loadu_ps(from[..8].as_ptr()))) }
        fn store(self, to: &mut [f32]) { avx!(_mm256_storeu_ps(to[..8].as_mut_ptr(), self.0)) }
        fn load_bytes(from: &[u8]) -> Self {
            let bytes = i64::from_le_bytes(from[..8].try_into().unwrap());
            Self(avx!(_mm256_cvtepi32_ps(_mm256_cvtepu8_epi32(_mm_cvtsi64_si128(bytes)))))
        }
        fn store_bytes(self, to: &mut [u8]) {
            let whole = avx!(_mm256_cvttps_epi32(self.0));
            let halves = avx!(_mm_packus_epi32(_mm256_castsi256_si128(whole), _mm256_extracti128_si256::<1>(whole)));
            to[..8].copy_from_slice(&avx!(_mm_cvtsi128_si64(_mm_packus_epi16(halves, halves))).to_le_bytes())
        }
        fn add(self, other: Self) -> Self { Self(avx!(_mm256_add_ps(self.0, other.0))) }
        fn sub(self, other: Self) -> Self { Self(avx!(_mm256_sub_ps(self.0, other.0))) }
        fn mul(self, other: Self) -> Self { Self(avx!(_mm256_mul_ps(self.0, other.0))) }
        fn div(self, other: Self) -> Self { Self(avx!(_mm256_div_ps(self.0, other.0))) }
        fn abs(self) -> Self { Self(avx!(_mm256_andnot_ps(_mm256_set1_ps(-0.0), self.0))) }
        fn sqrt(self) -> Self { Self(avx!(_mm256_sqrt_ps(self.0))) }
        fn floor(self) -> Self { Self(avx!(_mm256_floor_ps(self.0))) }
        fn shift_in(self, before: Self) -> Self {
            let middle = avx!(_mm256_castps_si256(_mm256_permute2f128_ps::<0x21>(before.0, self.0)));
            Self(avx!(_mm256_castsi256_ps(_mm256_alignr_epi8::<12>(_mm256_castps_si256(self.0), middle))))
        }
        fn flags(value: bool) -> Self { Self(avx!(_mm256_castsi256_ps(_mm256_set1_epi32(-i32::from(value))))) }
        fn lt(self, other: Self) -> Self { Self(avx!(_mm256_cmp_ps::<_CMP_LT_OQ>(self.0, other.0))) }
        fn le(self, other: Self) -> Self { Self(avx!(_mm256_cmp_ps::<_CMP_LE_OQ>(self.0, other.0))) }
        fn eq(self, other: Self) -> Self { Self(avx!(_mm256_cmp_ps::<_CMP_EQ_OQ>(self.0, other.0))) }
        fn and(a: Self, b: Self) -> Self { Self(avx!(_mm256_and_ps(a.0, b.0))) }
        fn or(a: Self, b: Self) -> Self { Self(avx!(_mm256_or_ps(a.0, b.0))) }
        fn not(flags: Self) -> Self { Self(avx!(_mm256_xor_ps(flags.0, _mm256_castsi256_ps(_mm256_set1_epi32(-1))))) }
        fn bits(flags: Self) -> u32 { avx!(_mm256_movemask_ps(flags.0)) as u32 }
        fn select(flags: Self, yes: Self, no: Self) -> Self { Self(avx!(_mm256_blendv_ps(no.0, yes.0, flags.0))) }
        fn keep(self, flags: Self) -> Self { Self::and(self, flags) }
        // These two instructions are exactly "compare and select", at ±0 and NaN too.
        fn min(self, other: Self) -> Self { Self(avx!(_mm256_min_ps(self.0, other.0))) }
        fn max(self, other: Self) -> Self { Self(avx!(_mm256_max_ps(self.0, other.0))) }
    }
}
