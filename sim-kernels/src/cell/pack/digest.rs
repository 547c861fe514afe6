//! A fingerprint of one chunk, which reads no more than its movable cells, its materials and its looks.
//!
//! Each plane is summed with a random weight for each cell, and the sums are then mixed.

use std::ops::Range;
use std::sync::LazyLock;

use super::{KIND_PLANES, cells_where, runs_of};
use crate::base::random::Dice;
use crate::cell::phase::Nature;
use crate::cell::planes::{Cell, Cells};
use crate::cell::{AREA, Part, stress};
use crate::simd::{Isa, Kernel, Simd};

static WEIGHTS: LazyLock<[u32; AREA]> =
    LazyLock::new(|| std::array::from_fn(|index| Dice::new(0, index as u64).bits() as u32 | 1));

/// It is zero for air.
pub fn digest(isa: Isa, cells: &Cells, parts: &[Part]) -> u64 {
    isa.run(Digest { cells, parts })
}

struct Digest<'a> {
    cells: &'a Cells,
    parts: &'a [Part],
}

#[inline(always)]
fn weighed<T: Copy>(plane: &[T], runs: &[Range<usize>], bits: impl Fn(T) -> u32) -> u64 {
    let (weights, mut sum) = (&*WEIGHTS, 0_u64);
    for run in runs {
        for (&value, &weight) in plane[run.clone()].iter().zip(&weights[run.clone()]) {
            sum = sum.wrapping_add(u64::from(bits(value)) * u64::from(weight));
        }
    }
    sum
}

impl Kernel for Digest<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: Simd>(self) -> u64 {
        let Self { cells, parts } = self;
        let movable = runs_of(&cells_where(&cells.phase, |row| row.is_movable()));
        let particles = runs_of(&cells_where(&cells.phase, |row| row.is_particle()));
        let planes = cells.planes(!particles.is_empty());
        let [numbers, bytes] = Cell::COMMON;
        let mixed = |plane: usize, sum: u64| if sum == 0 { 0 } else { Dice::new(plane as u64, sum).bits() };
        // No step tells the two zeros apart.
        let bits = |number: f32| (number + 0.0).to_bits();
        let mut digest =
            mixed(0, weighed(cells.material.as_chunks().0, std::slice::from_ref(&(0..AREA / 4)), u32::from_le_bytes));
        for (nth, plane) in planes.bytes.iter().enumerate().skip(KIND_PLANES) {
            digest ^= mixed(nth, weighed(&plane[..], if nth < bytes { &movable } else { &particles }, u32::from));
        }
        for (nth, plane) in planes.numbers.iter().enumerate() {
            digest ^= mixed(0x100 + nth, weighed(&plane[..], if nth < numbers { &movable } else { &particles }, bits));
        }
        let terrain = runs_of(&cells_where(&cells.phase, |row| row.is_terrain()));
        digest ^= mixed(0x400, weighed(&cells.stress[stress::LOOK][..], &terrain, bits));
        for part in parts {
            digest ^= mixed(0x200 + usize::from(part.material), weighed(&part.fill[..], &movable, bits));
        }
        for (field, plane) in cells.fields.iter() {
            digest ^= mixed(0x300 + usize::from(field.0), weighed(plane, std::slice::from_ref(&(0..AREA)), bits));
        }
        digest
    }
}
