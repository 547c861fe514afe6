//! Chance as a hash of the seed, the step and the place, so that no order of work can change it.

/// A hash in progress.
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    /// The dice of one step.
    pub fn new(seed: u64, step: u64) -> Self {
        Self(0).with(seed).with(step)
    }

    /// Independent dice for each `key`. The mixer is SplitMix64's (Steele, Lea and Flood 2014).
    #[inline(always)]
    pub fn with(self, key: u64) -> Self {
        let z = (self.0 ^ key).wrapping_add(0x9E37_79B9_7F4A_7C15);
        let z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        Self(z ^ (z >> 31))
    }

    /// Independent dice for each cell.
    #[inline(always)]
    pub fn at(self, [x, y]: [i32; 2]) -> Self {
        self.with(u64::from(x as u32) << 32 | u64::from(y as u32))
    }

    /// 64 random bits.
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0
    }

    /// A whole number in `0..count`.
    #[inline(always)]
    pub fn below(self, count: usize) -> usize {
        (((self.0 >> 32) * count as u64) >> 32) as usize
    }

    /// A number in `0.0..1.0`.
    #[inline(always)]
    pub fn unit(self) -> f32 {
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }

    /// Puts `items` in a random order.
    pub fn shuffle<T>(self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.with(last as u64).below(last + 1));
        }
    }
}
