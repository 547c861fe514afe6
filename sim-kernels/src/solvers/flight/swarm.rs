//! Flying matter as a structure of arrays, in batches that are each a job's work.

use bytemuck::Zeroable;
use glam::Vec2;

use crate::cell::marks::set_bits;
use crate::cell::{Carried, blend};
use crate::simd::BLOCK;

/// The specks in a batch. It is no power of two, which keeps the planes off each other's cache sets.
pub(super) const BATCH: usize = 1088;

/// At most a cell's worth of one material, in flight.
#[derive(Clone, Copy, Debug)]
pub struct Speck {
    /// In the world.
    pub position: Vec2,
    /// In cells a step.
    pub velocity: Vec2,
    /// In cells, and whole quanta.
    pub fill: f32,
    /// Its material's id.
    pub material: u8,
    /// As a grain's.
    pub shade: u8,
    /// As a cell's.
    pub carried: Carried,
}

/// Some specks. What lies beyond `count` is junk, but finite.
#[derive(Clone, Zeroable)]
#[repr(C, align(64))]
pub struct Batch {
    pub(super) position: [[f32; BATCH]; 2],
    pub(super) velocity: [[f32; BATCH]; 2],
    fill: [f32; BATCH],
    pub(super) material: [u8; BATCH],
    shade: [u8; BATCH],
    /// None until a speck carries anything.
    carried: Option<Box<[Carried; BATCH]>>,
    /// A bit for each speck that has yet to make its move of this pass.
    pub(super) waiting: [u8; BATCH / BLOCK],
    pub(super) count: usize,
}

impl Batch {
    #[inline(always)]
    pub(super) fn get(&self, nth: usize) -> Speck {
        Speck {
            position: Vec2::new(self.position[0][nth], self.position[1][nth]),
            velocity: Vec2::new(self.velocity[0][nth], self.velocity[1][nth]),
            fill: self.fill[nth],
            material: self.material[nth],
            shade: self.shade[nth],
            carried: self.carried.as_ref().map_or(Carried::default(), |all| all[nth]),
        }
    }

    #[inline(always)]
    fn set(&mut self, nth: usize, speck: Speck) {
        [self.position[0][nth], self.position[1][nth]] = speck.position.into();
        [self.velocity[0][nth], self.velocity[1][nth]] = speck.velocity.into();
        self.fill[nth] = speck.fill;
        self.material[nth] = speck.material;
        self.shade[nth] = speck.shade;
        if self.carried.is_some() || speck.carried != Carried::default() {
            self.carried.get_or_insert_with(bytemuck::zeroed_box)[nth] = speck.carried;
        }
    }

    /// Makes the move of each waiting speck whose way `is_clear`, given its end.
    #[inline]
    pub fn move_where_clear(&mut self, pass: f32, is_clear: impl Fn(&Speck, Vec2) -> bool) {
        for block in 0..self.count.div_ceil(BLOCK) {
            for lane in set_bits(self.waiting[block].into()) {
                let speck = self.get(block * BLOCK + lane);
                let end = speck.position + speck.velocity * pass;
                if is_clear(&speck, end) {
                    [self.position[0][block * BLOCK + lane], self.position[1][block * BLOCK + lane]] = end.into();
                    self.waiting[block] &= !(1 << lane);
                }
            }
        }
    }
}

/// All specks of a world, in an order that follows only from what has happened to them.
#[derive(Clone, Default)]
pub struct Swarm {
    /// All are full, but for the last.
    #[allow(clippy::vec_box)]
    batches: Vec<Box<Batch>>,
}

impl Swarm {
    /// The memory that a speck takes, rounded up.
    pub const SPECK_BYTES: usize = size_of::<Batch>().div_ceil(BATCH);

    /// How many there are.
    pub fn count(&self) -> usize {
        self.batches.last().map_or(0, |last| (self.batches.len() - 1) * BATCH + last.count)
    }

    /// Each in its order.
    pub fn iter(&self) -> impl Iterator<Item = Speck> {
        self.batches.iter().flat_map(|batch| (0..batch.count).map(|nth| batch.get(nth)))
    }

    /// Every so many of them, from one of the first on.
    pub fn sample(&self, first: usize, interval: usize) -> impl Iterator<Item = Speck> {
        self.batches
            .iter()
            .flat_map(move |batch| (first % batch.count..batch.count).step_by(interval).map(|nth| batch.get(nth)))
    }

    /// For jobs.
    pub fn batches(&mut self) -> &mut [Box<Batch>] {
        &mut self.batches
    }

    /// Adds one at the end.
    pub fn push(&mut self, speck: Speck) {
        if self.batches.last().is_none_or(|last| last.count == BATCH) {
            self.batches.push(bytemuck::zeroed_box());
        }
        let last = self.batches.last_mut().expect("just made");
        last.count += 1;
        last.set(last.count - 1, speck);
    }

    /// Replaces a speck. If that is with none, the last takes its place.
    fn put(&mut self, nth: usize, speck: Option<Speck>) {
        let speck = speck.unwrap_or_else(|| {
            let last = self.batches.last_mut().expect("there is a speck");
            last.count -= 1;
            last.get(last.count)
        });
        self.batches[nth / BATCH].set(nth % BATCH, speck);
        self.batches.pop_if(|last| last.count == 0);
    }

    /// Makes one speck of the last two, in the place of the larger, if they are of one material, fit, and `may` be joined.
    pub fn join_last_two(&mut self, may: impl FnOnce(&Speck, &Speck) -> bool) {
        let Some(first) = self.count().checked_sub(2) else { return };
        let [a, b] = [first, first + 1].map(|nth| self.batches[nth / BATCH].get(nth % BATCH));
        let fill = a.fill + b.fill;
        if a.material == b.material && fill <= 1.0 && may(&a, &b) {
            let velocity = a.velocity.lerp(b.velocity, b.fill / fill);
            let carried = blend(a.carried, b.carried, b.fill / fill);
            self.put(first + 1, None);
            self.put(first, Some(Speck { fill, velocity, carried, ..if a.fill < b.fill { b } else { a } }));
        }
    }

    /// Replaces each speck with what becomes of it, from the last to the first.
    pub fn update(&mut self, mut fate: impl FnMut(Speck) -> Option<Speck>) {
        for nth in (0..self.count()).rev() {
            self.put(nth, fate(self.batches[nth / BATCH].get(nth % BATCH)));
        }
    }

    /// Replaces each speck that has yet to move with what becomes of it.
    pub fn update_waiting(&mut self, mut fate: impl FnMut(Speck) -> Option<Speck>) {
        for batch in (0..self.batches.len()).rev() {
            let waiting = std::mem::replace(&mut self.batches[batch].waiting, [0; BATCH / BLOCK]);
            for (block, &bits) in waiting.iter().enumerate().rev().filter(|&(_, &bits)| bits != 0) {
                for nth in (0..BLOCK).rev().filter(|lane| bits >> lane & 1 != 0).map(|lane| block * BLOCK + lane) {
                    self.put(batch * BATCH + nth, fate(self.batches[batch].get(nth)));
                }
            }
        }
    }
}
