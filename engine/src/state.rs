//! All that decides a world's future.

use std::sync::Arc;

use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::solvers::flight::Swarm;
use siltwater_kernels::stencil::gravity::Gravity;

use crate::base::edit::{Hold, LastingForce};
use crate::base::emitter::Emitters;
#[cfg(feature = "snapshot")]
use crate::base::era::Era;
use crate::base::event::Event;
use crate::base::focus::Focus;
use crate::base::gravity::DEFAULT_GRAVITY;
use crate::base::materials::Materials;
use crate::base::passes::Passes;
use crate::base::shape::Rect;
use crate::base::timeline::Timeline;
use crate::grid::Grid;
use crate::systems::air::Air;
use crate::systems::bodies::{Bodies, Moment};
use crate::systems::bulk::{Bulk, Flow};
use crate::systems::fish::{FISH_BYTES, FishSet, SORTING_BYTES};
use crate::systems::flight::Specks;
use crate::systems::stress::{Doubts, Footings};
use crate::systems::wind::{Gust, Wind};

/// Everything that decides a world's future.
///
/// A checkpoint, the hash, a snapshot and a scroll each name all of these fields, so none compiles until it has dealt
/// with a new one.
pub(crate) struct State {
    pub(crate) grid: Grid,

    pub(crate) air: Air,
    pub(crate) wind: Wind,
    pub(crate) bulk: Bulk,
    pub(crate) specks: Specks,
    pub(crate) bodies: Bodies,
    pub(crate) fish: FishSet,
    pub(crate) doubts: Doubts,
    pub(crate) footings: Footings,

    pub(crate) materials: Materials,
    /// Their stride is that of the present pass.
    pub(crate) settings: Settings,
    pub(crate) gravity: Gravity,
    pub(crate) focus: Vec<Focus>,
    pub(crate) seed: u64,
    pub(crate) steps: u64,
    pub(crate) passes: Passes,

    pub(crate) emitters: Emitters,
    pub(crate) forces: Vec<LastingForce>,
    pub(crate) holds: Vec<Hold>,
    pub(crate) timeline: Timeline,
    pub(crate) painted: Vec<Painted>,

    /// What has happened since the last step ended. The next one reports it.
    pub(crate) events: Vec<Event>,
    /// What the host reads: the events of the last call that took steps.
    pub(crate) reported: Vec<Event>,
    /// The host's own.
    pub(crate) user_data: Arc<Vec<u8>>,
    /// On an endless map, what its store must hold. A world from a snapshot has none, until its map opens it.
    #[cfg(feature = "snapshot")]
    pub(crate) era: Option<Arc<Era>>,
}

/// An area in which rigid matter has been painted since the last pass.
#[derive(Clone, Copy)]
pub(crate) struct Painted {
    pub(crate) area: Rect,
    /// The paint's, if the grid could not hold that.
    pub(crate) velocity: Option<[f32; 2]>,
}

/// For the contacts of a body in a heap, and for all that a copy holds in any world.
const CONTACT_BYTES: usize = 512;
const FIXED_BYTES: usize = 16 << 10;

impl State {
    pub(crate) fn new(size: [u32; 2]) -> Self {
        Self {
            grid: Grid::new(size),
            materials: Materials::built_in(),
            settings: Settings::default().with_stride(Passes::default().stride()),
            gravity: Gravity { uniform: DEFAULT_GRAVITY, attractors: Vec::new() },
            emitters: Emitters::default(),
            forces: Vec::new(),
            holds: Vec::new(),
            user_data: Arc::default(),
            timeline: Timeline::default(),
            air: Air::default(),
            wind: Wind::default(),
            bulk: Bulk::default(),
            specks: Specks::default(),
            focus: Vec::new(),
            bodies: Bodies::default(),
            fish: FishSet::default(),
            doubts: Doubts::default(),
            footings: Footings::default(),
            events: Vec::new(),
            reported: Vec::new(),
            painted: Vec::new(),
            #[cfg(feature = "snapshot")]
            era: None,
            seed: 1,
            steps: 0,
            passes: Passes::default(),
        }
    }

    /// What [`State::without_grid`] takes.
    pub(crate) fn bytes_without_grid(&self) -> u64 {
        let bodies = size_of_val(self.bodies.slots.as_slice()) + size_of_val(&self.bodies.joints.links[..]);
        let contacts = self.bodies.slots.len() * CONTACT_BYTES;
        let movers =
            self.specks.flying.count() * Swarm::SPECK_BYTES + self.fish.shoal.ids.len() * (FISH_BYTES - SORTING_BYTES);
        let rules = size_of_val(&self.materials.table[..])
            + size_of_val(&self.emitters.running[..])
            + size_of_val(&self.holds[..]);
        let events = size_of_val(&self.events[..]) + size_of_val(&self.reported[..]);
        // A map may be half empty.
        let flows = 2 * self.bulk.flows.len() * size_of::<(usize, Flow)>();
        let gusts = self.wind.gusts.len() * size_of::<Gust>();
        (FIXED_BYTES + flows + gusts + bodies + contacts + movers + rules + events) as u64
    }

    /// A copy with an empty grid.
    pub(crate) fn without_grid(&self) -> Self {
        Self {
            grid: Grid::new([3; 2]),
            materials: self.materials.clone(),
            gravity: self.gravity.clone(),
            emitters: self.emitters.clone(),
            forces: self.forces.clone(),
            holds: self.holds.clone(),
            user_data: Arc::clone(&self.user_data),
            timeline: self.timeline.clone(),
            air: self.air.clone(),
            wind: self.wind.clone(),
            bulk: self.bulk.clone(),
            specks: self.specks.clone(),
            focus: self.focus.clone(),
            bodies: self.bodies.clone(),
            fish: self.fish.clone(),
            doubts: self.doubts.clone(),
            footings: self.footings.clone(),
            events: self.events.clone(),
            reported: self.reported.clone(),
            painted: self.painted.clone(),
            #[cfg(feature = "snapshot")]
            era: self.era.clone(),
            settings: self.settings,
            seed: self.seed,
            steps: self.steps,
            passes: self.passes,
        }
    }

    /// Takes on all of another but its grid.
    pub(crate) fn become_with_own_grid(&mut self, mut other: Self) {
        std::mem::swap(&mut self.grid, &mut other.grid);
        *self = other;
    }

    /// The settings as the host has made them.
    pub(crate) fn host_settings(&self) -> Settings {
        self.settings.with_stride(self.passes.pinned)
    }

    pub(crate) fn set_host_settings(&mut self, settings: Settings) {
        self.passes.pinned = settings.stride;
        self.settings = settings.with_stride(self.passes.stride());
    }

    /// The settings of a pass over the bodies.
    pub(crate) fn body_settings(&self) -> Settings {
        self.settings.with_stride(self.passes.body_stride())
    }

    /// Whether grains can flow in bulk. That needs one way down.
    pub(crate) fn has_bulk_flow(&self) -> bool {
        self.gravity.attractors.is_empty() && self.gravity.uniform != [0.0; 2]
    }

    /// The time at a `fraction` of the way from the step before the last to the last.
    pub(crate) fn moment(&self, fraction: f32) -> Moment {
        Moment { steps: self.steps, stride: self.passes.body_stride().into(), fraction }
    }
}
