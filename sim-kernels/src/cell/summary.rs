//! What the planner and the next step need to know of a chunk without reading its cells.

use super::marks::{Bitmap, ChunkBlocks};
use super::material::MaterialSet;
use super::phase::{Nature, Phase};
use super::planes::Cells;
use super::{AREA, Part, SIDE, is_brimful, load_pair};
use crate::simd::{BLOCK, Isa, Kernel, Real, Simd};

/// A current up to this speed is too slow to shift sand, so it is not felt by a grain that it could not shift.
pub(crate) const CALM_CURRENT: f32 = 0.02;

/// Matter this close to a border needs the chunk beyond it to own planes: slopes are judged so far.
const NEAR_EDGE: usize = 4;
/// The speed of less matter than this counts in proportion, so that a trace does not keep a chunk awake.
const SUBSTANTIAL: f32 = 0.5;

/// The share of a cell's speed that counts against sleep.
#[inline(always)]
pub fn speed_weight(fill: f32) -> f32 {
    (fill * (1.0 / SUBSTANTIAL)).min(1.0)
}

/// A chunk at a glance. After an edit it may name matter that is gone, but it misses none.
#[derive(Clone, Copy)]
pub struct Summary {
    /// The cells of flowing liquid. Edits keep it exact, since it decides results and a snapshot makes it anew.
    pub wet: Bitmap,
    /// The cells that are known to have no room for it: they are full of it, or hold something else.
    pub full: Bitmap,
    /// The blocks with particles.
    pub particles: ChunkBlocks,
    /// Those in which one had a velocity after the last pass.
    pub lively: ChunkBlocks,
    /// The blocks with liquid that a particle at rest could feel: it is shallow, fast, mixed, or has just come or gone.
    /// The first have it in their left half, and the second in their right.
    pub moving: [ChunkBlocks; 2],
    /// The liquids in it.
    pub liquids: MaterialSet,
    /// A bit for each chunk of its neighbourhood, row by row, that its movable matter is in or near.
    pub touches: u16,
    /// The mean pressure of its movable matter, unless any liquid is faster than the speed of sleep.
    pub resting_pressure: Option<f32>,
    /// Whether any particle is.
    pub has_fast_particles: bool,
}

impl Summary {
    /// That of air.
    pub const EMPTY: Self = Self {
        wet: [0; SIDE],
        full: [0; SIDE],
        particles: ChunkBlocks::NONE,
        lively: ChunkBlocks::NONE,
        moving: [ChunkBlocks::NONE; 2],
        liquids: MaterialSet::EMPTY,
        touches: 0,
        resting_pressure: Some(0.0),
        has_fast_particles: false,
    };

    /// Reads all of a chunk.
    pub fn of(isa: Isa, cells: &Cells, parts: &[Part]) -> Self {
        let mut summary = Self::EMPTY;
        summary.follow(isa, &Self::EMPTY, cells, parts, &ChunkBlocks::ALL, Some(0.0));
        summary
    }

    /// The mean pressure of a chunk's movable matter, however that moves.
    pub fn mean_pressure(isa: Isa, cells: &Cells) -> f32 {
        let mut summary = Self::EMPTY;
        summary.follow(isa, &Self::EMPTY, cells, &[], &ChunkBlocks::NONE, Some(0.0));
        summary.resting_pressure.unwrap_or_default()
    }

    /// Becomes that of `cells`, which a step has made of those of `before` by writing the blocks `written`.
    /// Nothing moves in any other block. Without a speed of sleep, nothing counts as at rest.
    pub fn follow(
        &mut self,
        isa: Isa,
        before: &Self,
        cells: &Cells,
        parts: &[Part],
        written: &ChunkBlocks,
        sleep_speed: Option<f32>,
    ) {
        isa.run(Summarise { summary: self, before, cells, parts, written, sleep_speed });
    }

    /// Takes note of movable matter put into a cell. What is taken out is noticed when the chunk next runs.
    #[inline]
    pub fn admit(&mut self, index: usize, phase: Phase) {
        if phase.is_particle() {
            self.particles.insert(index);
        }
        self.set_wet(index, phase.flows());
        self.touches |= touched(1 << (index % SIDE), index / SIDE);
    }

    /// Takes note of whether a cell has flowing liquid now.
    #[inline]
    pub fn set_wet(&mut self, index: usize, is_wet: bool) {
        let row = &mut self.wet[index / SIDE];
        *row = *row & !(1 << (index % SIDE)) | u64::from(is_wet) << (index % SIDE);
    }

    /// Takes note that any cell of a block may gain or lose a grain. `first` is its first.
    #[inline]
    pub fn admit_grains(&mut self, first: usize) {
        let cells = 0xFF << (first % SIDE);
        self.particles.insert(first);
        self.full[first / SIDE] &= !cells | self.wet[first / SIDE];
        self.touches |= touched(cells, first / SIDE);
    }

    /// Takes note that a cell is about to be changed.
    #[inline]
    pub fn invalidate(&mut self, index: usize) {
        self.full[index / SIDE] &= !(1 << (index % SIDE));
    }

    /// Takes note of the new fill of an open cell, in a chunk that may not run for long.
    #[inline]
    pub fn set_fill(&mut self, index: usize, fill: f32) {
        let (y, bit) = (index / SIDE, 1 << (index % SIDE));
        self.set_wet(index, fill > 0.0);
        self.full[y] = self.full[y] & !bit | if is_brimful(Real::<f32>::splat(fill)).any() { bit } else { 0 };
    }

    /// The cells of a row that are known to be full of flowing liquid.
    #[inline(always)]
    pub fn brimful(&self, y: usize) -> u64 {
        self.wet[y] & self.full[y]
    }

    /// The cells of a row that hold solid matter.
    #[inline]
    pub fn solids(&self, y: usize) -> u64 {
        self.full[y] & !self.wet[y]
    }

    /// Whether it has solid matter in the same cells as another.
    pub fn has_solids_of(&self, other: &Self) -> bool {
        (0..SIDE).fold(0, |any, y| any | (self.solids(y) ^ other.solids(y))) == 0
    }

    /// Whether anything in it can move.
    pub fn has_movable(&self) -> bool {
        self.touches != 0
    }
}

struct Summarise<'a> {
    summary: &'a mut Summary,
    before: &'a Summary,
    cells: &'a Cells,
    parts: &'a [Part],
    written: &'a ChunkBlocks,
    sleep_speed: Option<f32>,
}

impl Kernel for Summarise<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(mut self) {
        let movable = self.read_phases::<L>();
        self.read_liquid::<L>();
        self.read_particles::<L>();
        let wet = *self.written & ChunkBlocks::of::<L>(&self.summary.wet);
        self.summary.has_fast_particles = self.moves::<L, false>(&self.summary.lively);
        self.summary.resting_pressure =
            if self.moves::<L, true>(&wet) { None } else { Some(self.total_pressure::<L>() / movable.max(1) as f32) };
        self.summary.liquids = self.liquids();
    }
}

impl Summarise<'_> {
    /// Returns the number of movable cells.
    #[inline(always)]
    fn read_phases<L: Simd>(&mut self) -> u32 {
        let mut count = 0;
        let mut particles = [0; SIDE];
        let mut bands = [0; 3];
        for y in 0..SIDE {
            let phases = self.cells.phase_row::<L>(y);
            self.summary.wet[y] = phases.flows();
            self.summary.full[y] = !phases.is_open();
            particles[y] = phases.is_particle();
            let movable = self.summary.wet[y] | particles[y];
            count += movable.count_ones();
            bands[usize::from(y >= NEAR_EDGE) + usize::from(y >= SIDE - NEAR_EDGE)] |= movable;
        }
        self.summary.particles = ChunkBlocks::of::<L>(&particles);
        self.summary.touches = touched(bands[0], 0) | touched(bands[1], NEAR_EDGE) | touched(bands[2], SIDE - 1);
        count
    }

    /// Whether the `LIQUID` in some blocks, or else a particle, is faster than the speed of sleep.
    #[inline(always)]
    fn moves<L: Simd, const LIQUID: bool>(&self, blocks: &ChunkBlocks) -> bool {
        let Some(sleep_speed) = self.sleep_speed else { return true };
        for first in blocks.firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let weight = (Real::<L>::load(&self.cells.fill[index..]) * (1.0 / SUBSTANTIAL)).min(1.0);
                let velocity = load_pair::<L>(&self.cells.velocity, index);
                let flows = self.cells.phases::<L>(index).flows();
                let is_fast = (velocity.dot(velocity) * (weight * weight)).gt(sleep_speed * sleep_speed);
                if (is_fast & if LIQUID { flows } else { !flows }).any() {
                    return true;
                }
            }
        }
        false
    }

    #[inline(always)]
    fn read_particles<L: Simd>(&mut self) {
        let mut lively = ChunkBlocks::NONE;
        for first in (*self.written & self.summary.particles).firsts() {
            for index in (first..first + BLOCK).step_by(L::WIDTH) {
                let moves = load_pair::<L>(&self.cells.velocity, index).span().gt(0.0);
                let is_lively = (moves & self.cells.phases::<L>(index).is_particle()).any();
                lively.0[first / SIDE] |= u8::from(is_lively) << (first % SIDE / BLOCK);
            }
        }
        self.summary.lively = lively;
    }

    #[inline(always)]
    fn read_liquid<L: Simd>(&mut self) {
        let cells = self.cells;
        let mut full = [0_u8; AREA / BLOCK];
        let mut calm = [0_u8; AREA / BLOCK];
        for first in (*self.written & ChunkBlocks::of::<L>(&self.summary.wet)).firsts() {
            for lane in (0..BLOCK).step_by(L::WIDTH) {
                let fill = Real::<L>::load(&cells.fill[first + lane..]);
                let velocity = load_pair::<L>(&cells.velocity, first + lane);
                let is_calm = velocity.dot(velocity).le(CALM_CURRENT * CALM_CURRENT);
                for (bytes, lanes) in [(&mut full, is_brimful(fill)), (&mut calm, is_calm)] {
                    let earlier = if lane == 0 { 0 } else { bytes[first / BLOCK] };
                    bytes[first / BLOCK] = earlier | (lanes.bits() << lane) as u8;
                }
            }
        }
        let mut moving = [0; SIDE];
        for (y, (&full, &calm)) in full.as_chunks().0.iter().zip(calm.as_chunks().0).enumerate() {
            let wet = self.summary.wet[y];
            let calm = if self.parts.is_empty() { u64::from_le_bytes(calm) } else { 0 };
            let brimful = wet & u64::from_le_bytes(full);
            moving[y] = wet & !(brimful & calm) | brimful ^ self.before.brimful(y);
            self.summary.full[y] |= brimful;
        }
        self.summary.moving =
            [ChunkBlocks::of_columns::<L>(&moving, 0x0F), ChunkBlocks::of_columns::<L>(&moving, 0xF0)];
    }

    /// One sum for each column of a row, so that the order of additions is the same for all lanes.
    #[inline(always)]
    fn total_pressure<L: Simd>(&self) -> f32 {
        let mut sums = [0.0; SIDE];
        for (y, row) in self.cells.pressure.as_chunks::<SIDE>().0.iter().enumerate() {
            if self.summary.wet[y] != 0 || self.summary.particles.0[y] != 0 {
                for x in (0..SIDE).step_by(L::WIDTH) {
                    (Real::<L>::load(&sums[x..]) + Real::load(&row[x..])).store(&mut sums[x..]);
                }
            }
        }
        sums.iter().sum()
    }

    #[inline(always)]
    fn liquids(&self) -> MaterialSet {
        let mut liquids = MaterialSet::EMPTY;
        // Without parts a chunk holds one liquid at most.
        if let Some(y) = self.summary.wet.iter().position(|&row| row != 0).filter(|_| self.parts.is_empty()) {
            liquids.insert(self.cells.material[y * SIDE + self.summary.wet[y].trailing_zeros() as usize]);
        }
        for part in self.parts {
            if part.fill[..AREA].iter().fold(false, |any, &fill| any | (fill > 0.0)) {
                liquids.insert(part.material);
            }
        }
        liquids
    }
}

/// The chunks that the marked cells of row `y` are in or near.
#[inline(always)]
fn touched(row: u64, y: usize) -> u16 {
    let near = u16::from(row << (SIDE - NEAR_EDGE) != 0)
        | u16::from(row != 0) << 1
        | u16::from(row >> (SIDE - NEAR_EDGE) != 0) << 2;
    near << 3
        | if y < NEAR_EDGE {
            near
        } else if y >= SIDE - NEAR_EDGE {
            near << 6
        } else {
            0
        }
}
