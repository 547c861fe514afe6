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

/// So many fast cells more than are tolerated make a small flood, and a great one.
const FLOODS: [u32; 2] = [160, 600];
/// Each racing cell takes so many from those that are tolerated.
const RACING_WEIGHT: u32 = 8;
/// The looks in which short passes learn what to tolerate, and in which long ones forget it.
const LEARNING: u32 = 32;
const FORGETTING: u32 = 256;

/// The liquid that a long pass would hold back.
#[derive(Clone, Copy)]
pub(crate) struct Flood {
    /// The cells of thick liquid that are near the cap of a long pass or over it, and those that are well over it.
    pub(crate) fast: u32,
    pub(crate) racing: u32,
    /// Deep liquid shoots out of a hole.
    pub(crate) has_jet: bool,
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
    /// So many fast cells are no flood: in short passes they have hardly gone faster, as in a river.
    pub(crate) tolerated: u32,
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

    /// Counts a pass, which may have looked for a `flood`.
    pub(crate) fn count_pass(&mut self, length: u32, flood: Option<Flood>) {
        self.time += u64::from(length);
        self.count += 1;
        self.is_begun = false;
        let hold = flood.map_or(0, |flood| self.judge(flood));
        self.flood_steps = self.flood_steps.saturating_sub(length).max(hold);
        self.ramp = (self.ramp + 1).min(RAMP).min(self.flood_steps.saturating_sub(SHORT_HOLD));
    }

    /// The steps for which a flood makes passes short. Only those can tell whether the cap matters, so a flow is tried anew
    /// whenever it has grown, or what was learnt of it has faded.
    fn judge(&mut self, Flood { fast, racing, has_jet }: Flood) -> u32 {
        let tolerated = self.tolerated.min(2 * fast);
        self.tolerated = if self.stride() == 1 {
            let harmless = (fast + fast / 2).saturating_sub(racing.saturating_mul(RACING_WEIGHT));
            (tolerated - tolerated.div_ceil(LEARNING)) + harmless / LEARNING
        } else {
            tolerated - tolerated.div_ceil(FORGETTING)
        };
        let surplus = fast.saturating_sub(self.tolerated);
        if has_jet || surplus >= FLOODS[1] {
            FLOOD_HOLD
        } else if surplus >= FLOODS[0] {
            SHORT_HOLD
        } else {
            0
        }
    }
}
