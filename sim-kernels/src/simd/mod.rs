//! One kernel source for every instruction set.
//!
//! Only operations that give the same bits everywhere are offered: no fused multiply-add, no approximate
//! reciprocal, no horizontal sum. Everything a kernel calls must be `#[inline(always)]`, closures included:
//! a function left out of line is compiled without AVX2 and costs ten times as much. Only an `unoptimised` build
//! leaves some out of line, as `build.rs` explains.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;
mod portable;
mod real;
mod scalar;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod simd128;

pub use real::{Mask, Operand, Pair, Real};

#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
type Portable = simd128::Simd128;
#[cfg(not(all(target_arch = "wasm32", target_feature = "simd128")))]
type Portable = wide::f32x8;

/// The widest lanes. Planes are walked in blocks of this many cells, whatever the lanes in use.
pub const BLOCK: usize = 8;
/// Added to a number below it, this leaves the nearest whole one in the lowest bits. A cast would check its range.
pub(crate) const WHOLE: f32 = (1 << 23) as f32;

/// The raw operations of one instruction set. Kernels use them through [`Real`] and [`Mask`].
#[allow(missing_docs)]
pub trait Simd: Copy {
    const WIDTH: usize;
    type Flags: Copy;

    fn splat(value: f32) -> Self;
    fn load(from: &[f32]) -> Self;
    fn store(self, to: &mut [f32]);
    fn load_bytes(from: &[u8]) -> Self;
    /// The lanes must hold whole numbers from 0 to 255.
    fn store_bytes(self, to: &mut [u8]);
    fn add(self, other: Self) -> Self;
    fn sub(self, other: Self) -> Self;
    fn mul(self, other: Self) -> Self;
    fn div(self, other: Self) -> Self;
    fn abs(self) -> Self;
    fn sqrt(self) -> Self;
    fn floor(self) -> Self;
    /// Moves every lane up by one. The first takes the last lane of `before`.
    fn shift_in(self, before: Self) -> Self;
    fn lt(self, other: Self) -> Self::Flags;
    fn le(self, other: Self) -> Self::Flags;
    fn eq(self, other: Self) -> Self::Flags;
    fn and(a: Self::Flags, b: Self::Flags) -> Self::Flags;
    fn or(a: Self::Flags, b: Self::Flags) -> Self::Flags;
    fn not(flags: Self::Flags) -> Self::Flags;
    fn bits(flags: Self::Flags) -> u32;
    fn select(flags: Self::Flags, yes: Self, no: Self) -> Self;

    #[inline(always)]
    fn flags(value: bool) -> Self::Flags {
        Self::splat(0.0).lt(Self::splat(if value { 1.0 } else { 0.0 }))
    }

    /// Asks for a value's cache line ahead of its use, where the instruction set can.
    #[inline(always)]
    fn prefetch<T>(_value: &T) {}

    /// The entries of a table that the bytes name.
    #[inline(always)]
    fn look_up(table: &[f32; 256], bytes: &[u8]) -> Self {
        let mut entries = [0.0; BLOCK];
        for (entry, &byte) in entries.iter_mut().zip(&bytes[..Self::WIDTH]) {
            *entry = table[usize::from(byte)];
        }
        Self::load(&entries)
    }

    /// A bit for each byte from `least` to `most`.
    #[inline(always)]
    fn bytes_between(bytes: &[u8; 64], least: u8, most: u8) -> u64 {
        let mut bits = 0;
        for (nth, &sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
            let above = wide::u8x16::from(sixteen) - wide::u8x16::splat(least);
            bits |= u64::from(above.min(wide::u8x16::splat(most - least)).simd_eq(above).to_bitmask()) << (16 * nth);
        }
        bits
    }

    /// A bit for each byte that has any of `bits`.
    #[inline(always)]
    fn bytes_with(bytes: &[u8; 64], bits: u8) -> u64 {
        let mut without = 0;
        for (nth, &sixteen) in bytes.as_chunks::<16>().0.iter().enumerate() {
            let kept = wide::u8x16::from(sixteen) & wide::u8x16::splat(bits);
            without |= u64::from(kept.simd_eq(wide::u8x16::splat(0)).to_bitmask()) << (16 * nth);
        }
        !without
    }

    #[inline(always)]
    fn keep(self, flags: Self::Flags) -> Self {
        Self::select(flags, self, Self::splat(0.0))
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        Self::select(self.lt(other), self, other)
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        Self::select(other.lt(self), self, other)
    }
}

/// Work that is written once for all lanes.
pub trait Kernel {
    /// What the work gives back.
    type Output;

    /// Does the work. Mark it `#[inline(always)]`.
    fn run<L: Simd>(self) -> Self::Output;
}

/// The lanes that kernels run on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Isa {
    /// One lane: the reference.
    Scalar,
    /// Eight lanes on whatever the build flags allow.
    Portable,
    /// Eight lanes on AVX2, where the processor has it.
    Avx2,
}

impl Isa {
    /// The fastest lanes of this processor.
    pub fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if avx2::available() {
            return Self::Avx2;
        }
        Self::Portable
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar if cfg!(feature = "scalar-lanes") => "scalar",
            Self::Scalar | Self::Portable => "portable",
            Self::Avx2 => "avx2",
        }
    }

    /// Runs `kernel` on these lanes.
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        match self {
            // One more copy of every kernel takes long to compile, and only checks of the others need it.
            #[cfg(any(test, feature = "scalar-lanes"))]
            Self::Scalar => run_on::<f32, K>(kernel),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 if avx2::available() => avx2::run(kernel),
            _ => run_on::<Portable, K>(kernel),
        }
    }
}

#[inline(never)]
fn run_on<L: Simd, K: Kernel>(kernel: K) -> K::Output {
    kernel.run::<L>()
}

/// Writes the one-line methods of a [`Simd`] implementation.
macro_rules! inlined {
    ($(fn $name:ident $arguments:tt $(-> $output:ty)? $body:block)*) => {
        $(#[cfg_attr(not(unoptimised), inline(always))] fn $name $arguments $(-> $output)? $body)*
    };
}
use inlined;

#[cfg(test)]
mod tests {
    use super::*;

    const VALUES: [f32; BLOCK] = [0.0, -0.0, 1.5, -2.5, 1e-9, 255.0, -0.3, 8_388_609.0];

    struct EveryOperation(f32);

    impl Kernel for EveryOperation {
        type Output = Vec<u32>;

        #[inline(always)]
        fn run<L: Simd>(self) -> Vec<u32> {
            let mut results = [[0.0; BLOCK]; 10];
            for i in (0..BLOCK).step_by(L::WIDTH) {
                let (a, b) = (Real::<L>::load(&VALUES[i..]), Real::<L>::splat(self.0));
                let mut bytes = [0; BLOCK];
                a.clamp(0.0, 255.0).floor().store_bytes(&mut bytes);
                let picked = (a.lt(b) | !a.le(1.0) & a.eq(255.0)).select(a, b);
                let (root, quotient, byte) = (a.abs().sqrt(), a / (b + 7.0), Real::load_bytes(&bytes));
                let all = [a.min(b), a.max(b), a.floor(), root, a * b - a, quotient, picked, byte, -a, a.keep(a.ge(b))];
                all.iter().zip(&mut results).for_each(|(value, row)| value.store(&mut row[i..]));
            }
            results.as_flattened().iter().map(|value| value.to_bits()).collect()
        }
    }

    #[test]
    fn all_lanes_give_the_same_bits() {
        for value in VALUES {
            for isa in [Isa::Portable, Isa::Avx2] {
                assert_eq!(isa.run(EveryOperation(value)), Isa::Scalar.run(EveryOperation(value)), "{isa:?} {value}");
            }
        }
    }
}
