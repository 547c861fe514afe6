//! A world as a window on an endless map. What leaves it goes to a store, and what enters comes from there or is generated.

mod archive;
#[cfg(all(feature = "disk", not(target_os = "unknown")))]
mod disk;
mod index;
mod plot;
mod sounding;
mod stores;

use std::sync::Arc;

use siltwater_jobs::StandardFloats;
use siltwater_profiling::Stage;

use super::snapshot::parcel;
use crate::base::error::{COORDINATES, Error, Result, check_range};
use crate::base::memory;
use crate::base::shape::Rect;
use crate::grid::{CHUNK, ChunkId, Grid, check_window};
use crate::ops::scroll::Arrival;
use crate::state::State;
use crate::systems::air::Air;
use crate::world::{Checkpoint, World};
use archive::{Archive, Hold};
#[cfg(all(feature = "disk", not(target_os = "unknown")))]
pub use disk::DiskStore;
pub use plot::{Generator, Plot};
pub use stores::{MemoryStore, Store};

/// An endless map, over which one world scrolls.
///
/// All places that a world takes and gives stay its own, from 0 to its size. [`World::origin`] says where that is on the
/// map. Its outermost chunks are always paused.
pub struct Map {
    generator: Box<dyn Generator>,
    archive: Archive,
}

/// What a scroll has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scrolled {
    /// What it has added to the place of all that is still in the world. Add it to your own places too.
    pub shift: [i64; 2],
    /// The chunks that have been generated. Now is the time to put bodies, fish and sources there.
    pub generated: Vec<Rect>,
}

/// A world and its map at one moment, yet to be written.
#[must_use = "nothing is saved until `write` is called"]
pub struct Save {
    world: Checkpoint,
    hold: Arc<Hold>,
}

impl Save {
    /// Writes it to the store, whole or not at all. Any thread may do so, while the world steps and scrolls on.
    pub fn write(self) -> Result<()> {
        self.hold.write(self.world.snapshot()?)
    }
}

/// Refuses new chunks for whose cells there is no memory.
fn check_room_for(arrivals: &[(ChunkId, Arrival)], state: &State) -> Result<()> {
    let plots =
        arrivals.iter().filter_map(|(_, arrival)| if let Arrival::New(cells) = arrival { Some(cells) } else { None });
    let ceiling = state.ceiling_for(plots.clone().count() as u64);
    memory::check_under("the new chunks", ceiling, || plots.map(|cells| plot::bytes_for(cells, &state.materials)).sum())
}

impl Map {
    /// The side of a chunk, in cells.
    pub const CHUNK: u32 = CHUNK as u32;

    /// A map whose chunks come from `generator` when they are first seen. No other map may use `store` meanwhile.
    pub fn new(generator: impl Generator + 'static, store: impl Store + 'static) -> Self {
        Self { generator: Box::new(generator), archive: Archive::new(Arc::new(store)) }
    }

    /// The world of the store's last save, if it has one. All that has happened to the map since then is dropped.
    pub fn open(&mut self) -> Result<Option<World>> {
        let Some(mut world) = self.archive.revert()? else { return Ok(None) };
        if world.state.grid.origin.is_none() {
            return Err(Error::new("the store's saved world is not on a map"));
        }
        world.state.era = Some(self.archive.era());
        Ok(Some(world))
    }

    /// Puts a world on a new map, with its first cell in the corner of this chunk, and generates all of it.
    ///
    /// The world must have its materials and be empty, and its sides must be multiples of 64, from 192. A store that has
    /// a save is refused: [`open`](Map::open) that.
    pub fn start(&mut self, world: &mut World, chunk: impl Into<[i32; 2]>) -> Result<Scrolled> {
        let _floats = StandardFloats::enter();
        let state = &mut world.state;
        let origin = check_window(&state.grid, chunk.into().map(i64::from))?;
        let has_entities =
            !state.bodies.slots.is_empty() || !state.fish.shoal.ids.is_empty() || state.timed_edits().next().is_some();
        if state.grid.origin.is_some() || has_entities || state.grid.ledger.added.iter().any(|&added| added > 0) {
            return Err(Error::new("a world that starts on a map must never have had matter, bodies or fish"));
        }
        let generate = |id: ChunkId| Ok((id, self.generate(state, state.grid.chunk_on_map(id, origin))?));
        let arrivals = (0..state.grid.chunk_count()).map(generate).collect::<Result<Vec<_>>>()?;
        check_room_for(&arrivals, state)?;
        let soundings = sounding::sound(&mut *self.generator, state, origin, &arrivals)?;
        if self.archive.revert()?.is_some() {
            return Err(Error::new("the store has a saved world, which must be opened"));
        }
        state.grid = Grid::new([state.grid.bounds().width, state.grid.bounds().height]);
        state.air = Air::default();
        state.grid.origin = Some(origin);
        state.era = Some(self.archive.era());
        state.run_only(Some(Vec::new()));
        Ok(Scrolled { shift: [0; 2], generated: state.settle_in(arrivals, &soundings) })
    }

    fn generate(&mut self, state: &State, chunk: [i32; 2]) -> Result<Arrival> {
        plot::generate(&mut *self.generator, &state.materials, chunk).map(Arrival::New)
    }

    /// Makes the store hold what `state` has left in it, and returns its origin.
    fn catch_up_with(&mut self, state: &State) -> Result<[i32; 2]> {
        let (Some(origin), Some(era)) = (state.grid.origin, &state.era) else { return Err(archive::stranger()) };
        self.archive.go_to(era).and(Ok(origin))
    }

    /// Moves the world by so many chunks. Bodies, joints, fish, sources, forces and flying matter leave and return with
    /// their chunks. After an error the world and the map are as they were.
    ///
    /// A world may be [rewound](World::rewind) across scrolls: the map keeps what its checkpoints need.
    pub fn scroll(&mut self, world: &mut World, chunks: impl Into<[i32; 2]>) -> Result<Scrolled> {
        let _floats = StandardFloats::enter();
        let World { state, context } = world;
        let by = chunks.into();
        let before = self.catch_up_with(state)?;
        if by == [0; 2] {
            return Ok(Scrolled::default());
        }
        let _zone = context.workers.timers.zone(Stage::Scroll);
        let origin = check_window(&state.grid, [0, 1].map(|axis| i64::from(before[axis]) + i64::from(by[axis])))?;
        let grid = &state.grid;
        let slide = state.grid.slide(by);

        // All that can fail is done to a copy.
        memory::check("this scroll", 2 * state.bytes_without_grid() + grid.bytes_to_freeze())?;
        let mut next = state.without_grid();
        let mut ledger = grid.ledger.clone();
        let mut arrivals = Vec::new();
        let mut records = Vec::new();
        for (id, parcel) in next.send_off(grid, slide) {
            parcel.matter().into_iter().zip(&mut ledger.stored).for_each(|(matter, stored)| *stored += matter);
            let chunk = grid.chunk_on_map(id, before);
            records.push((chunk, parcel::encode(&parcel, chunk)?));
        }
        for id in (0..grid.chunk_count()).filter(|&id| slide.enters(id)) {
            let chunk = grid.chunk_on_map(id, origin);
            let arrival = match self.archive.get(chunk)? {
                bytes if bytes.is_empty() => self.generate(state, chunk)?,
                bytes => {
                    let parcel = parcel::decode(&bytes, chunk, state)?;
                    next.welcome(parcel, grid, id, &mut ledger.stored).map_err(|error| Error::in_chunk(chunk, error))?
                }
            };
            arrivals.push((id, arrival));
        }
        check_room_for(&arrivals, state)?;
        let soundings = sounding::sound(&mut *self.generator, state, origin, &arrivals)?;
        next.era = None;
        next.era = Some(self.archive.put(records)?);

        state.become_with_own_grid(next);
        state.grid.scroll(slide);
        state.grid.origin = Some(origin);
        state.grid.ledger = ledger;
        Ok(Scrolled { shift: slide.shift(), generated: state.settle_in(arrivals, &soundings) })
    }

    /// Scrolls, if need be, so that a point of the world lies within a chunk of its middle.
    pub fn follow(&mut self, world: &mut World, point: impl Into<[f32; 2]>) -> Result<Scrolled> {
        let _floats = StandardFloats::enter();
        let (point, size) = (point.into(), world.size());
        check_range("point", &point, COORDINATES)?;
        self.scroll(world, [0, 1].map(|axis| ((point[axis] - 0.5 * size[axis] as f32) / CHUNK as f32) as i32))
    }

    /// Takes a save of the world and the map, at the cost of a [checkpoint](World::checkpoint). Only one can wait to be
    /// written at a time, and while it does, chunks that leave the world are held in memory.
    pub fn save(&mut self, world: &mut World) -> Result<Save> {
        self.catch_up_with(&world.state)?;
        Ok(Save { hold: self.archive.hold()?, world: world.try_checkpoint()? })
    }
}

impl std::fmt::Debug for Map {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Map").finish_non_exhaustive()
    }
}
