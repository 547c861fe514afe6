//! When the cells are advanced, and by how much.
//!
//! A pass takes the cells through one step or two. A long one starts at an even step, and its work is shared between its
//! two steps, so that each costs alike. An edit has the whole of a pass done in the next step, so that it is felt at once.

/// So many fast cells of thick liquid are a flood.
const FLOOD: u32 = 64;
/// The steps for which passes stay short after one.
pub(crate) const FLOOD_HOLD: u32 = 48;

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
            _ => self.body_stride(),
        }
    }

    /// Bodies have no cap to outrun, so their passes never change, and neither do the impulses that they carry over.
    pub(crate) fn body_stride(&self) -> u32 {
        if self.pinned == 1 { 1 } else { 2 }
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

    /// Counts a pass, in which so many cells were found `flooding`.
    pub(crate) fn count_pass(&mut self, length: u32, flooding: u32) {
        self.time += u64::from(length);
        self.count += 1;
        self.is_begun = false;
        self.flood_steps = if flooding >= FLOOD { FLOOD_HOLD } else { self.flood_steps.saturating_sub(length) };
    }
}
