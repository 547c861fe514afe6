//! The memory that some work will take for chunks, so that it can be refused while nothing is lost by that.

use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::{AREA, CHANNELS, Cells, Cover, Floats, Nature, Particles, Phase, Place};
use siltwater_kernels::solvers::thermal::Finding;

use super::chunk::Chunk;
use super::equilibrium::Equilibrium;
use super::packing::CROWD;
use super::thermal::Outlook;
use super::view::ChunkRef;
use super::{ChunkId, Grid};
use crate::base::shape::Rect;

const CELLS: u64 = size_of::<Cells>() as u64;
const PARTICLES: u64 = size_of::<Particles>() as u64;
const PLANE: u64 = size_of::<Floats>() as u64;
const COVER: u64 = size_of::<Cover>() as u64;
/// For a live chunk beside its planes: itself, its patches and its entry in the air cache.
const BOOKKEEPING: u64 = size_of::<Chunk>() as u64 + 8192;
/// For a cell of a shadow, which is there twice while it is laid anew.
const SHADOW_CELL: u64 = 32;
/// For a chunk of ground once it is packed, without looks or uneven heat.
const GROUND: u64 = 2048;
const CARRIED_PLANES: u64 = CHANNELS.len() as u64;
/// The planes of a chunk's gases beside their own: what they carry, and two of draught.
const GAS_PLANES: u64 = CARRIED_PLANES + 2;
/// For a chunk that seeps: its heads and their change, old and new, and all that it carries, in both buffers and anew.
const SEEPAGE: u64 = (4 + 3 * CARRIED_PLANES) * PLANE;
/// For a chunk in which each cell is due to change: the findings, and a first plane of gas or those of particles.
const CHANGES: u64 = (AREA * size_of::<(Place, Finding)>()) as u64 + 2 * PLANE;

/// What one chunk must have.
#[derive(Clone, Copy, Default, PartialEq)]
struct Needs {
    planes: bool,
    /// It runs, and so has two buffers, with planes for all that could come in from around it.
    runs: bool,
    particles: bool,
    /// Its matter gets heat or a value.
    carried: bool,
    gas: bool,
    /// It takes a step of heat and gas, which writes new planes beside the old.
    thermal: bool,
    cover: bool,
    /// Its cells may all be thrown.
    thrown: bool,
}

pub(crate) struct Forecast<'a> {
    grid: &'a Grid,
    /// How many gases the world has defined.
    gases: u64,
    needs: Vec<Needs>,
    /// The chunks that need anything.
    listed: Vec<ChunkId>,
    /// Those that may come to any chunk that runs.
    new_liquids: MaterialSet,
    /// The chunks of ground that are written cell by cell, and then packed.
    rewritten: usize,
    /// For all but live chunks.
    pub(crate) other: u64,
}

/// The most that one chunk can take in a world with so many liquids and gases.
pub(crate) fn most_chunk_bytes(liquids: u64, gases: u64) -> u64 {
    let buffer = CELLS + PARTICLES + (liquids + CARRIED_PLANES) * PLANE;
    2 * buffer + (2 * (gases + GAS_PLANES) + 1) * PLANE + CHANGES + SEEPAGE + COVER + BOOKKEEPING
}

impl<'a> Forecast<'a> {
    pub(crate) fn new(grid: &'a Grid, gases: u64) -> Self {
        let needs = vec![Needs::default(); grid.chunk_count()];
        Self { grid, gases, needs, listed: Vec::new(), new_liquids: MaterialSet::EMPTY, rewritten: 0, other: 0 }
    }

    /// Gives a chunk planes, and returns what else it needs.
    fn unpack(&mut self, id: ChunkId) -> &mut Needs {
        if !std::mem::replace(&mut self.needs[id].planes, true) {
            self.listed.push(id);
        }
        &mut self.needs[id]
    }

    /// A chunk's cells change, and it runs.
    pub(crate) fn stir(&mut self, id: ChunkId) {
        self.unpack(id).runs = true;
    }

    /// A chunk gets matter or gas of some material, which `carries` heat or a value or not.
    pub(crate) fn fill(&mut self, id: ChunkId, (phase, material): (Phase, u8), carries: bool) {
        if phase.flows() {
            self.new_liquids.insert(material);
        }
        let needs = self.unpack(id);
        needs.runs |= phase.is_movable();
        needs.particles |= phase.is_particle();
        needs.gas |= phase.is_gas();
        needs.carried |= carries;
    }

    /// The movable matter of a chunk gets heat or a value.
    pub(crate) fn charge(&mut self, id: ChunkId) {
        self.unpack(id).carried = true;
    }

    /// All of a chunk's cells may be thrown.
    pub(crate) fn throw(&mut self, id: ChunkId) {
        self.unpack(id).thrown = true;
    }

    /// A chunk without movable matter is written. Unless it `is_even` then, it may hold a plane of looks or of heat.
    pub(crate) fn rewrite_ground(&mut self, is_even: bool) {
        self.rewritten += 1;
        self.other += GROUND + if is_even { 0 } else { PLANE };
    }

    /// Bodies with these bounds are laid over the cells.
    pub(crate) fn cover(&mut self, bounds: impl Iterator<Item = Rect>) {
        let grid = self.grid;
        let mut bare = Vec::new();
        let mut cells = 0;
        for area in bounds.map(|area| area.clipped(grid.interior)) {
            cells += u64::from(area.width) * u64::from(area.height);
            for id in grid.chunks_in(area) {
                if grid.is_bare(id) {
                    bare.push(id);
                } else {
                    self.unpack(id).cover = true;
                }
            }
        }
        bare.sort_unstable();
        bare.dedup();
        let held: usize = bare.iter().filter_map(|&id| grid.shelf.get(id).shadow.as_ref()).map(|old| old.bytes()).sum();
        self.other += (cells.min(bare.len() as u64 * AREA as u64) * SHADOW_CELL).saturating_sub(held as u64);
    }

    /// Paint that waits to be balanced is read from planes, also where it is paused.
    pub(crate) fn balance(&mut self) {
        self.grid.lists.fresh.iter().for_each(|&id| _ = self.unpack(id));
    }

    /// A pass over the chunks that are awake, and over those that have been added. It follows `choose_running`.
    pub(crate) fn pass(&mut self) {
        let grid = self.grid;
        let around = |id: ChunkId| grid.around(id).into_iter().enumerate().filter_map(|(bit, id)| Some((bit, id?)));
        let mut running = Vec::from_iter(self.listed.iter().copied().filter(|&id| self.needs[id].runs));
        for seed in [&grid.lists.awake[..], &running].concat() {
            for (_, id) in around(seed) {
                let has_movable = grid.chunk(id).is_some_and(|chunk| chunk.summary().has_movable());
                if has_movable && !self.needs[id].runs && !grid.is_paused(id) {
                    self.stir(id);
                    running.push(id);
                }
            }
        }
        for id in running {
            let summary = grid.chunk(id).map(|chunk| chunk.summary()).filter(|summary| summary.has_movable());
            // Where new matter will lie in a chunk is not known.
            let touches = summary.map_or(u16::MAX, |summary| summary.touches);
            for (bit, other) in around(id).filter(|&(_, other)| !grid.is_paused(other)) {
                if touches >> bit & 1 != 0 {
                    self.stir(other);
                } else if grid.chunk(other).is_some() {
                    self.unpack(other);
                }
            }
            self.needs[id].thrown |=
                summary.is_some_and(|summary| summary.resting_pressure.is_none() || summary.has_fast_particles);
        }
    }

    /// A tick of heat and gas after that pass. It follows `choose_warm`.
    pub(crate) fn tick(&mut self, outlook: Outlook) {
        let grid = self.grid;
        let mut equilibrium = Equilibrium::new(grid, outlook.lasts);
        for id in [&self.listed[..], &grid.lists.awake, &grid.lists.warm].concat() {
            let is_warm = |chunk: ChunkRef| chunk.activity().warmth > 0 || chunk.may_change(outlook.agents);
            let may_change = self.needs[id].gas || grid.is_near_heat(id) || grid.chunk(id).is_some_and(is_warm);
            if may_change && !self.needs[id].thermal && !grid.is_paused(id) && !equilibrium.holds_in(id) {
                self.unpack(id).thermal = true;
                grid.around(id).into_iter().flatten().for_each(|other| _ = self.unpack(other));
            }
        }
    }

    /// A tick of seepage after that pass, through some materials. It follows `choose_beds`.
    pub(crate) fn seep(&mut self, permeable: MaterialSet) {
        let grid = self.grid;
        let has_liquid =
            |id: ChunkId| grid.chunk(id).is_some_and(|chunk| chunk.is_moist() || chunk.summary().liquids.count() > 0);
        let due = grid.lists.awake.iter().chain(&grid.lists.seeping).filter(|&&id| has_liquid(id));
        let mut near = Vec::from_iter(due.flat_map(|&id| grid.with_sides(id)));
        near.sort_unstable();
        near.dedup();
        for id in near.into_iter().filter(|&id| grid.chunk(id).is_some_and(|chunk| chunk.has_any(permeable))) {
            let has_heads = grid.live(id).is_some_and(|chunk| chunk.cells().fields.heads[1].is_some());
            self.other += if has_heads { 0 } else { SEEPAGE };
            grid.with_sides(id).filter(|&id| grid.chunk(id).is_some()).for_each(|id| _ = self.unpack(id));
        }
    }

    /// The cells that may be thrown.
    pub(crate) fn thrown_cells(&self) -> u64 {
        self.listed.iter().filter(|&&id| self.needs[id].thrown).count() as u64 * AREA as u64
    }

    /// All that is needed beyond what the chunks hold.
    pub(crate) fn bytes(&self) -> u64 {
        let chunks: u64 = self.listed.iter().map(|&id| self.bytes_for(id)).sum();
        chunks + self.rewritten.min(CROWD) as u64 * (CELLS + 2 * PLANE) + self.other
    }

    fn bytes_for(&self, id: ChunkId) -> u64 {
        let needs = self.needs[id];
        let mut liquids = MaterialSet::EMPTY;
        let mut particles = false;
        let mut carried = false;
        let mut gas = false;
        let around = self.grid.around(id);
        for other in if needs.runs || needs.thermal { &around[..] } else { &around[4..5] }.iter().flatten() {
            let theirs = self.needs[*other];
            let chunk = self.grid.chunk(*other);
            liquids = chunk.iter().fold(liquids, |all, chunk| all.union(chunk.summary().liquids));
            particles |= theirs.particles || chunk.is_some_and(|chunk| chunk.summary().particles.any());
            carried |= theirs.carried || chunk.is_some_and(|chunk| chunk.carries());
            gas |= theirs.gas || chunk.is_some_and(|chunk| chunk.heat_and_gas()[1]);
        }
        let liquids = if needs.runs { liquids.union(self.new_liquids) } else { liquids }.count() as u64;
        let planes = if liquids < 2 { 0 } else { liquids } + CARRIED_PLANES * u64::from(carried);
        let buffer = CELLS + u64::from(particles) * PARTICLES + planes * PLANE;
        let gas_planes = u64::from(gas) * (self.gases + GAS_PLANES);
        let written = u64::from(needs.thermal) * ((gas_planes + 1) * PLANE + CHANGES);
        let has_cover = needs.cover || self.grid.has_cover(id);
        let live = self.grid.live(id);
        let buffers = if needs.runs || live.is_some_and(|chunk| chunk.back.exists()) { 2 } else { 1 };
        let all = buffers * buffer + gas_planes * PLANE + u64::from(has_cover) * COVER;
        written + live.map_or(all + BOOKKEEPING, |chunk| all.saturating_sub(chunk.bytes() as u64))
    }
}

impl Grid {
    /// How many chunks a pass starts from, at most, and how many of them have paint to balance.
    pub(crate) fn lively_counts(&self) -> [usize; 2] {
        [self.lists.awake.len() + self.lists.warm.len() + self.lists.seeping.len(), self.lists.fresh.len()]
    }
}
