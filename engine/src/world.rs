//! The world, and the settings that apply to all of it.

use std::sync::Arc;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::solvers::flight::Swarm;
use siltwater_kernels::stencil::gravity::{Attractor, Gravity, STRONGEST};

use crate::bodies::Bodies;
use crate::edit::{Emitters, LastingForce, Timeline};
use crate::error::{COORDINATES, Error, Result, check_range};
use crate::fish::Fishery;
use crate::ground::Painted;
use crate::step::{Machinery, WORKER_BYTES};
use crate::store::{CHUNK, Grid};
use crate::{Event, Focus, Materials, Rect, Settings, tuning};

const MOST_ATTRACTORS: usize = 256;
pub(crate) const MASSES: [f32; 2] = [-1e9, 1e9];

/// A grid of cells with a wall all round, and everything in it.
///
/// The same calls in the same order give the same bits on any number of threads and any lanes.
pub struct World {
    pub(crate) state: State,
    pub(crate) machinery: Machinery,
}

/// Everything that decides a world's future.
pub(crate) struct State {
    pub(crate) grid: Grid,
    pub(crate) materials: Materials,
    pub(crate) settings: Settings,
    pub(crate) gravity: Gravity,
    pub(crate) emitters: Emitters,
    pub(crate) forces: Vec<LastingForce>,
    pub(crate) timeline: Timeline,
    pub(crate) flying: Swarm,
    /// The specks that are paused. Checkpoints share them.
    pub(crate) parked: Arc<Swarm>,
    pub(crate) focus: Vec<Focus>,
    pub(crate) bodies: Bodies,
    pub(crate) fish: Fishery,
    /// What has happened since the last step ended. The next one reports it.
    pub(crate) events: Vec<Event>,
    /// What the host reads: the events of the last call that took steps.
    pub(crate) reported: Vec<Event>,
    pub(crate) painted: Vec<Painted>,
    /// On an endless map, what its store must hold. A world from a snapshot has none, until its map opens it.
    #[cfg(feature = "snapshot")]
    pub(crate) era: Option<Arc<crate::endless::Era>>,
    pub(crate) seed: u64,
    pub(crate) steps: u64,
}

impl State {
    /// For a change of the laws, after which anything may move.
    pub(crate) fn wake_all(&mut self) {
        self.grid.wake_all();
        self.warm_all();
        self.bodies.slots.iter_mut().flatten().for_each(|body| body.wake());
    }
}

impl World {
    /// The least and the greatest width or height, the wall included.
    pub const SIZES: [u32; 2] = [3, 16384];
    /// Down, at 156 cells/s² for 240 steps a second.
    pub const DEFAULT_GRAVITY: [f32; 2] = [0.0, 0.0027];

    /// An empty world that steps on the calling thread. Its outermost cells are wall, and cannot be edited.
    pub fn new(size: impl Into<[u32; 2]>) -> Result<Self> {
        let size = size.into();
        check_range("size", &size.map(|side| side as f32), Self::SIZES.map(|side| side as f32))?;
        crate::memory::check("a world", WORKER_BYTES)?;
        let state = State {
            grid: Grid::new(size),
            materials: Materials::built_in(),
            settings: Settings::default(),
            gravity: Gravity { uniform: Self::DEFAULT_GRAVITY, attractors: Vec::new() },
            emitters: Emitters::default(),
            forces: Vec::new(),
            timeline: Timeline::default(),
            flying: Swarm::default(),
            parked: Arc::default(),
            focus: Vec::new(),
            bodies: Bodies::default(),
            fish: Fishery::default(),
            events: Vec::new(),
            reported: Vec::new(),
            painted: Vec::new(),
            #[cfg(feature = "snapshot")]
            era: None,
            seed: 1,
            steps: 0,
        };
        Ok(Self { state, machinery: Machinery::new() })
    }

    /// The width and height, the wall included.
    pub fn size(&self) -> [u32; 2] {
        [self.bounds().width, self.bounds().height]
    }

    /// All cells, the wall included.
    pub fn bounds(&self) -> Rect {
        self.state.grid.bounds()
    }

    /// Where its cell (0, 0) lies on an endless map. Without one, that is (0, 0).
    pub fn origin(&self) -> [i64; 2] {
        self.state.grid.origin.unwrap_or_default().map(|chunks| i64::from(chunks) * i64::from(CHUNK))
    }

    /// The steps taken so far.
    pub fn steps(&self) -> u64 {
        self.state.steps
    }

    /// Chooses among the runs that chance allows. The default is 1.
    pub fn set_seed(&mut self, seed: u64) {
        self.state.seed = seed;
    }

    /// The strengths and switches of the matter model.
    pub fn settings(&self) -> Settings {
        self.state.settings
    }

    /// Replaces them. A value out of its range is refused by name.
    pub fn set_settings(&mut self, settings: Settings) -> Result<()> {
        let _floats = StandardFloats::enter();
        tuning::check(&settings)?;
        let before = std::mem::replace(&mut self.state.settings, settings);
        if before != settings {
            self.state.wake_all();
        }
        if !settings.air {
            self.state.grid.forget_air();
        }
        if !before.whole_pieces {
            self.state.note_painted(self.bounds(), None);
        }
        Ok(())
    }

    /// Sets one field of the [`Settings`] by its name. A switch is 0 or 1.
    pub fn set(&mut self, name: &str, value: f64) -> Result<()> {
        let _floats = StandardFloats::enter();
        let mut settings = self.settings();
        tuning::set(&mut settings, tuning::field(name, &[])?, value)?;
        self.set_settings(settings)
    }

    /// The acceleration at a point, in cells a step².
    pub fn gravity_at(&self, point: impl Into<[f32; 2]>) -> [f32; 2] {
        let _floats = StandardFloats::enter();
        self.state.gravity.at(point.into().into()).into()
    }

    /// Sets the uniform part of gravity. Each component is from -1 to 1.
    pub fn set_gravity(&mut self, gravity: impl Into<[f32; 2]>) -> Result<()> {
        let _floats = StandardFloats::enter();
        let gravity = gravity.into();
        check_range("gravity", &gravity, [-STRONGEST, STRONGEST])?;
        if std::mem::replace(&mut self.state.gravity.uniform, gravity) != gravity {
            self.state.wake_all();
        }
        Ok(())
    }

    /// Adds a point, inside the world or outside, that pulls with `mass / distance²`, softened within three cells.
    pub fn add_attractor(&mut self, at: impl Into<[f32; 2]>, mass: f32) -> Result<()> {
        let _floats = StandardFloats::enter();
        let at = at.into();
        check_range("at", &at, COORDINATES)?;
        check_range("mass", &[mass], MASSES)?;
        if self.state.gravity.attractors.len() == MOST_ATTRACTORS {
            return Err(Error::new(format!("a world has at most {MOST_ATTRACTORS} attractors")));
        }
        self.state.gravity.attractors.push(Attractor { at, mass });
        self.state.wake_all();
        Ok(())
    }

    /// Removes every attractor.
    pub fn clear_attractors(&mut self) {
        let _floats = StandardFloats::enter();
        if !self.state.gravity.attractors.is_empty() {
            self.state.gravity.attractors.clear();
            self.state.wake_all();
        }
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("World").field("size", &self.size()).field("steps", &self.steps()).finish_non_exhaustive()
    }
}
