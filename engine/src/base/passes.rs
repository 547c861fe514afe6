//! When the cells are advanced, and by how much.
//!
//! A pass takes the cells through one step or two. A long one starts at an even step, and its work is shared between its
//! two steps, so that each costs alike. An edit has the whole of a pass done in the next step, so that it is felt at once.

/// The passes between two looks for a flood.
const LOOK_INTERVAL: u64 = 4;
/// The steps for which passes stay short after a flood, and after a great one.
const SHORT_HOLD: u32 = 32;
pub(crate) const FLOOD_HOLD: u32 = 64;
/// The steps over which a great flood stiffens the liquid, and over which that ends. At once, it would be a blow.
pub(crate) const RAMP: u32 = 16;

/// How much liquid a long pass would hold back.
#[derive(Clone, Copy)]
pub(crate) enum Flood {
    None,
    /// It makes passes short, but does not keep them so: they let more liquid be fast, and it would never end.
    Small,
    Great,
}

/// The clock of the cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct Passes {
    /// The stride that the host has set, or 0.
    pub(crate) pinned: u32,
    /// The step that the cells have reached. It is at most one from the world's.
    pub(crate) time: u64,
    pub(crate) count: u64,
    /// The steps for which passes are still short.
    pub(crate) flood_steps: u32,
    /// How far up the [`RAMP`] the liquid is.
    pub(crate) ramp: u32,
    /// The bodies take short passes. They change over only at an even step, where both kinds end.
    pub(crate) are_bodies_short: bool,
    /// The last step has planned a long pass, and left it half done.
    pub(crate) is_begun: bool,
    /// The host has changed matter or laws since the last step.
    pub(crate) is_edited: bool,
}

/// What a step does with the cells, unless it finishes a pass.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    /// A pass of this length.
    Whole(u32),
    FirstHalf,
    /// They are there already.
    Idle,
}

impl Passes {
    /// Takes note of a change between two steps. A pass that is half done starts anew.
    pub(crate) fn interrupt(&mut self) {
        self.is_begun = false;
        self.is_edited = true;
    }

    /// The length of a pass that nothing cuts short.
    pub(crate) fn stride(&self) -> u32 {
        match self.pinned {
            0 if self.flood_steps > 0 => 1,
            0 => 2,
            pinned => pinned,
        }
    }

    /// That of the bodies. In stiff liquid they would rattle ever harder if they took long passes.
    pub(crate) fn body_stride(&self) -> u32 {
        if self.are_bodies_short { 1 } else { 2 }
    }

    /// Whether the present pass looks for fast liquid.
    pub(crate) fn looks_for_flood(&self) -> bool {
        self.count.is_multiple_of(LOOK_INTERVAL)
    }

    /// From 0 to 1.
    pub(crate) fn stiffening(&self) -> f32 {
        self.ramp as f32 / RAMP as f32
    }

    /// The turn of the step that follows `steps`.
    pub(crate) fn turn(&self, steps: u64) -> Turn {
        let is_long = self.stride() == 2 && self.time.is_multiple_of(2);
        match steps + 1 - self.time {
            0 if self.is_edited && self.pinned == 0 => Turn::Whole(1),
            0 => Turn::Idle,
            1 if !is_long => Turn::Whole(1),
            1 if !self.is_edited => Turn::FirstHalf,
            _ => Turn::Whole(2),
        }
    }

    /// Counts a pass, after which a `flood` may have been seen.
    pub(crate) fn count_pass(&mut self, length: u32, flood: Flood) {
        self.time += u64::from(length);
        self.count += 1;
        self.is_begun = false;
        self.flood_steps = match flood {
            Flood::Great => FLOOD_HOLD,
            Flood::Small if self.flood_steps == 0 => SHORT_HOLD,
            _ => self.flood_steps.saturating_sub(length),
        };
        self.ramp = (self.ramp + 1).min(RAMP).min(self.flood_steps.saturating_sub(SHORT_HOLD));
    }
}
