//! All fish as a structure of arrays.

use glam::Vec2;

use super::BATCH;
use crate::simd::BLOCK;

/// Where each number is in [`Shoal::numbers`]. A vector's y follows its x.
pub mod plane {
    /// The centre.
    pub const POSITION: usize = 0;
    /// The velocity through the water, or through the air.
    pub const SWIM: usize = 2;
    /// The velocity of the water.
    pub const DRIFT: usize = 4;
    /// The way the fish faces.
    pub const HEADING: usize = 6;
    /// The radius.
    pub const RADIUS: usize = 8;
    /// How many planes there are.
    pub const COUNT: usize = 9;
}

/// What a fish is doing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[repr(u8)]
pub enum FishState {
    /// Its centre is in liquid.
    Swimming,
    /// It falls through the air, or flops on the ground.
    Stranded,
    /// It is inside a solid or a body, and waits for a way out.
    Buried,
}

/// The fish.
#[derive(Clone, Default)]
#[allow(missing_docs)]
pub struct Shoal {
    pub numbers: [Vec<f32>; plane::COUNT],
    pub ids: Vec<u32>,
    pub schools: Vec<u8>,
    pub states: Vec<FishState>,
}

/// A run of a shoal's fish, for one job to write.
pub struct Batch<'a> {
    pub(super) first: usize,
    pub(super) numbers: [&'a mut [f32]; plane::COUNT],
    pub(super) ids: &'a mut [u32],
    pub(super) schools: &'a mut [u8],
    pub(super) states: &'a mut [FishState],
}

impl Shoal {
    /// A vector of one fish.
    #[inline(always)]
    pub fn vector(&self, plane: usize, nth: usize) -> Vec2 {
        Vec2::new(self.numbers[plane][nth], self.numbers[plane + 1][nth])
    }

    /// Each fish, as [`Shoal::push`] takes it.
    pub fn iter(&self) -> impl Iterator<Item = ([f32; plane::COUNT], u32, u8, FishState)> {
        (0..self.ids.len()).map(|nth| {
            (self.numbers.each_ref().map(|plane| plane[nth]), self.ids[nth], self.schools[nth], self.states[nth])
        })
    }

    /// Adds a fish.
    pub fn push(&mut self, numbers: [f32; plane::COUNT], id: u32, school: u8, state: FishState) {
        self.numbers.iter_mut().zip(numbers).for_each(|(plane, number)| plane.push(number));
        self.ids.push(id);
        self.schools.push(school);
        self.states.push(state);
    }

    /// Removes a fish, and puts the last in its place.
    pub fn swap_remove(&mut self, nth: usize) {
        self.numbers.iter_mut().for_each(|plane| _ = plane.swap_remove(nth));
        self.ids.swap_remove(nth);
        self.schools.swap_remove(nth);
        self.states.swap_remove(nth);
    }

    /// Lets two fish change places.
    pub fn swap(&mut self, a: usize, b: usize) {
        self.numbers.iter_mut().for_each(|plane| plane.swap(a, b));
        self.ids.swap(a, b);
        self.schools.swap(a, b);
        self.states.swap(a, b);
    }

    /// Moves the fish of another shoal, from one on, to the end of this.
    pub fn take_from(&mut self, other: &mut Self, first: usize) {
        self.numbers.iter_mut().zip(&mut other.numbers).for_each(|(own, other)| own.extend(other.drain(first..)));
        self.ids.extend(other.ids.drain(first..));
        self.schools.extend(other.schools.drain(first..));
        self.states.extend(other.states.drain(first..));
    }

    /// Makes room for a sorted copy of `count` fish, with a block to spare for lanes that read past the last.
    pub fn resize(&mut self, count: usize) {
        self.numbers.iter_mut().for_each(|plane| plane.resize(count + BLOCK, 0.0));
        self.ids.resize(count, 0);
        self.schools.resize(count, 0);
        self.states.resize(count, FishState::Swimming);
    }

    /// The fish in runs of one job each.
    pub fn batches(&mut self) -> impl Iterator<Item = Batch<'_>> + Send {
        let mut numbers = self.numbers.each_mut().map(|plane| plane.chunks_mut(BATCH));
        let labels = self.ids.chunks_mut(BATCH).zip(self.schools.chunks_mut(BATCH)).zip(self.states.chunks_mut(BATCH));
        labels.enumerate().map(move |(nth, ((ids, schools), states))| {
            let numbers = numbers.each_mut().map(|plane| plane.next().unwrap_or_default());
            Batch { first: nth * BATCH, numbers, ids, schools, states }
        })
    }
}
