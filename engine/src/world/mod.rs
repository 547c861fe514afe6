//! The public API, with a file for each topic.

mod bodies;
mod body_view;
mod characters;
mod checkpoint;
mod context;
mod edit;
mod fish;
mod focus;
mod hash;
mod job_graph;
mod joints;
mod ledger;
mod loose;
mod materials;
mod query;
mod read;
mod settings;
mod step;
mod time;

use crate::base::error::{Result, check_range};
use crate::base::memory;
use crate::base::shape::Rect;
use crate::grid::CHUNK;
use crate::state::State;
use crate::systems::cells::WORKER_BYTES;
pub use body_view::BodyView;
pub use checkpoint::Checkpoint;
use context::StepContext;
pub use context::{Lanes, StepStats};
pub use job_graph::JobGraph;
pub use ledger::Account;
pub use loose::Gas;
pub use read::{CellInfo, ChunkView, Measure};

/// A grid of cells with a wall all round, and everything in it.
///
/// The same calls in the same order give the same bits on any number of threads and any lanes.
///
/// | To | Start at |
/// | --- | --- |
/// | [Make a world](#making-a-world) | [`new`](World::new), [`use_preset`](World::use_preset), [`use_library`](World::use_library) |
/// | [Tune it](#settings-and-gravity) | [`set_settings`](World::set_settings), [`define_material`](World::define_material) |
/// | [Change matter](#changing-matter) | [`paint`](World::paint), [`edit`](World::edit), [`add_emitter`](World::add_emitter) |
/// | [Step](#stepping) | [`step`](World::step), [`advance`](World::advance), [`events`](World::events), [`set_threads`](World::set_threads) |
/// | [Read](#reading-cells) | [`cell`](World::cell), [`measure`](World::measure), [`ledger`](World::ledger), [`cast_line`](World::cast_line) |
/// | [Use bodies](#bodies) | [`add_body`](World::add_body), [`add_joint`](World::add_joint), [`add_character`](World::add_character) |
/// | [Use fish](#fish) | [`scatter_school`](World::scatter_school), [`fish`](World::fish) |
/// | [Draw](#drawing) | [`Painter`](crate::Painter), [`render`](World::render) |
/// | [Roll back and save](#rollback) | [`checkpoint`](World::checkpoint), [`hash`](World::hash), `save` |
pub struct World {
    pub(crate) state: State,
    pub(crate) context: StepContext,
}

/// # Making a world
impl World {
    /// The least and the greatest width or height, the wall included.
    pub const SIZES: [u32; 2] = [3, 16384];
    /// Down at 0.0027 cells a step², which is 156 cells/s² at 240 steps a second.
    pub const DEFAULT_GRAVITY: [f32; 2] = crate::base::gravity::DEFAULT_GRAVITY;

    /// An empty world that steps on the calling thread. Its outermost cells are wall, and cannot be edited.
    pub fn new(size: impl Into<[u32; 2]>) -> Result<Self> {
        let size = size.into();
        check_range("size", &size.map(|side| side as f32), Self::SIZES.map(|side| side as f32))?;
        memory::check("a world", WORKER_BYTES)?;
        Ok(Self { state: State::new(size), context: StepContext::new() })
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
}

impl std::fmt::Debug for World {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("World").field("size", &self.size()).field("steps", &self.steps()).finish_non_exhaustive()
    }
}
