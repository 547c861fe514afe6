//! The world's cells, in chunks. Nothing here knows of bodies, fish or files.
//!
//! Between passes, cells change through the methods of `write`, `lines` and `fields`, which wake and mark the chunk. During a
//! pass, `systems::cells` lends each job its part of the back buffers.

mod air_cache;
#[allow(unsafe_code)]
mod back_buffer;
pub(crate) mod bitmap;
mod buffer;
mod caches;
mod changes;
mod chunk;
mod connectivity;
mod copies;
mod cover;
mod digests;
mod displace;
mod equilibrium;
mod extent;
mod fields;
mod flood;
mod forecast;
mod geometry;
mod jostling;
mod ledger;
mod lines;
mod nearby;
mod occupancy;
mod packed;
mod packing;
mod patches;
mod pause;
mod pocket;
mod pools;
mod pores;
mod read;
#[cfg(feature = "snapshot")]
mod scroll;
mod shadow;
mod shelf;
mod sleep;
mod solutions;
mod squares;
mod stall;
mod surface;
mod thermal;
mod thickness;
mod tide;
mod unpack;
mod version;
mod view;
mod write;

use parking_lot::Mutex;
use siltwater_kernels::cell::SIDE;

use crate::base::shape::Rect;
pub(crate) use air_cache::{AirCache, NOTHING};
#[cfg(feature = "snapshot")]
pub(crate) use buffer::BOUNDARY;
pub(crate) use buffer::{Buffer, larger};
use caches::Caches;
pub(crate) use changes::Watch;
#[cfg(feature = "snapshot")]
pub(crate) use chunk::Activity;
pub(crate) use chunk::Chunk;
#[cfg(feature = "snapshot")]
pub(crate) use chunk::Stall;
pub(crate) use copies::Frozen;
use digests::Digests;
pub(crate) use displace::Seen;
pub(crate) use extent::PoolPart;
pub(crate) use forecast::{Forecast, most_chunk_bytes};
#[cfg(feature = "snapshot")]
pub(crate) use jostling::Jostling;
use ledger::Ledger;
pub(crate) use ledger::{quanta, rounded};
pub(crate) use lines::Line;
pub(crate) use nearby::Nearby;
pub(crate) use occupancy::MIST;
pub(crate) use packed::PackedChunk;
use packing::CROWD;
pub(crate) use patches::{Patch, PatchId};
pub(crate) use pocket::{Pocket, Pockets, Space, part_in, part_of};
pub(crate) use pools::{Calm, FASTEST, Pools};
#[cfg(feature = "snapshot")]
pub(crate) use scroll::{Slide, check_window};
pub(crate) use shadow::Shadow;
#[cfg(feature = "snapshot")]
pub(crate) use shelf::Entry;
use shelf::Shelf;
use sleep::Lists;
#[cfg(any(feature = "rapier", feature = "snapshot"))]
pub(crate) use sleep::SLEEP_DELAY;
pub(crate) use sleep::{REST_INTERVAL, UNREST};
pub(crate) use surface::{ROOMY, Surface, THICKEST_LAYER};
#[cfg(feature = "snapshot")]
pub(crate) use thermal::WARM;
pub(crate) use thermal::{Agents, Outlook, Tick};
pub(crate) use tide::Tide;
use unpack::Loans;
pub(crate) use unpack::Unpacker;
pub(crate) use view::ChunkRef;

/// A chunk's place in the grid, row by row.
pub(crate) type ChunkId = usize;

/// A chunk's side, for sums with coordinates.
pub(crate) const CHUNK: i32 = SIDE as i32;

pub(crate) struct Grid {
    bounds: Rect,
    pub(crate) interior: Rect,
    /// On an endless map, the column and row of its first chunk.
    pub(crate) origin: Option<[i32; 2]>,
    /// Chunks across and down.
    counts: [i32; 2],
    /// The live ones. A chunk of air is neither here nor on the shelf, and its part of the boundary wall is implied.
    chunks: Vec<Option<Box<Chunk>>>,
    /// Their ids, in no order, and the number at which edits pack some.
    live: Vec<ChunkId>,
    crowded_at: usize,
    /// The passes since the last checkpoint.
    unfrozen: u32,
    shelf: Shelf,
    loans: Loans,
    lists: Lists,
    /// The areas that run, unless all does. They are whole chunks, and do not overlap.
    focused: Option<Vec<Rect>>,
    /// What the host has been told to draw.
    shown: Watch,
    digests: Mutex<Digests>,
    /// The chunks in which terrain may have come loose.
    pub(crate) cuts: Vec<ChunkId>,
    caches: Caches,
    pub(crate) ledger: Ledger,
}

impl Grid {
    pub(crate) fn new([width, height]: [u32; 2]) -> Self {
        let counts = [width, height].map(|side| side.div_ceil(SIDE as u32) as i32);
        Self {
            bounds: Rect::new(0, 0, width, height),
            interior: Rect::new(1, 1, width - 2, height - 2),
            origin: None,
            counts,
            chunks: (0..counts[0] * counts[1]).map(|_| None).collect(),
            live: Vec::new(),
            crowded_at: CROWD,
            unfrozen: 0,
            shelf: Shelf::new((counts[0] * counts[1]) as usize),
            loans: Loans::default(),
            lists: Lists::default(),
            focused: None,
            shown: Watch::default(),
            digests: Mutex::default(),
            cuts: Vec::new(),
            caches: Caches::default(),
            ledger: Ledger::default(),
        }
    }
}
