//! Looks among the chunks that run for masses of grains that cannot stand.

use glam::Vec2;
use siltwater_kernels::Laws;
use siltwater_kernels::cell::marks::set_bits;
use siltwater_kernels::cell::{Cells, Cover, Moisture, Nature, SIDE, phase_of};
use siltwater_kernels::solvers::bulk::stability::{Glance, find_unstable};
use siltwater_kernels::solvers::bulk::{Frame, PATCH};

use super::islands::islands;
use super::{ACROSS, Bulk, first_cell};
use crate::base::shape::Rect;
use crate::grid::{ChunkId, ChunkRef, Grid};

/// A grain stirs if it is as fast as after a fall of so many steps. A slower one may only be settling after a flow.
const STIRRING_STEPS: f32 = 8.0;

/// Whether anything stirs in the patch that has this first cell.
fn is_stirring(cells: &Cells, first: usize, laws: &Laws) -> bool {
    let least = STIRRING_STEPS * Vec2::from(laws.gravity.uniform).length();
    let rows = cells.velocity.iter().flat_map(|plane| (0..PATCH).map(move |y| &plane[first + y * SIDE..][..PATCH]));
    rows.flatten().fold(false, |any, &speed| any | (speed.abs() > least))
}

impl Bulk {
    /// Lets those flow.
    pub(crate) fn search(&mut self, grid: &Grid, laws: &Laws) {
        // Most chunks that are awake run too.
        let is_first =
            |nth: usize, id: &ChunkId| nth < grid.running().len() || grid.running().binary_search(id).is_err();
        let once = || {
            grid.may_move().enumerate().filter(|(nth, id)| is_first(*nth, id) && !grid.is_paused(*id)).map(|(_, id)| id)
        };
        let mut stirring = Vec::from_iter(once().filter(|&id| self.has_thick_stirring(grid, laws, id)));
        if stirring.is_empty() {
            return;
        }
        let mut chunks = Vec::from_iter(once());
        [&mut stirring, &mut chunks].into_iter().for_each(|list| list.sort_unstable());
        chunks.retain(|&id| grid.chunk(id).is_some_and(|chunk| chunk.summary().particles.any()));
        for island in islands(grid, &chunks) {
            // Most stirring is a trickle down a dune, which a look at its own chunks tells.
            let own = Vec::from_iter(island.iter().copied().filter(|id| stirring.binary_search(id).is_ok()));
            if !own.is_empty() && !self.unstable_around(grid, laws, &own).is_empty() {
                self.unstable_around(grid, laws, &island).into_iter().for_each(|cell| self.loosen_around(grid, cell));
            }
        }
    }

    /// A cell of each patch that should flow, in some chunks and their neighbours.
    fn unstable_around(&self, grid: &Grid, laws: &Laws, chunks: &[ChunkId]) -> Vec<[i32; 2]> {
        let frame = Frame::of(laws.gravity.uniform);
        let mut seen = Vec::from_iter(chunks.iter().flat_map(|&id| grid.around(id)).flatten());
        seen.sort_unstable();
        seen.dedup();
        let square_of = |id: ChunkId, nth: usize| frame.square(super::place_of(grid, (id, nth as u8)));
        let corners = seen.iter().flat_map(|&id| [0, ACROSS * ACROSS - 1].map(|nth| square_of(id, nth)));
        let bounds = corners.map(|[x, y]| Rect::new(x, y, 1, 1)).reduce(Rect::joined).unwrap_or_default();
        let across = bounds.width as usize;
        let mut glances = vec![Glance::default(); across * bounds.height as usize];
        for &id in seen.iter().filter(|&&id| !grid.is_paused(id)) {
            self.glance_at(grid, laws, id, |nth, glance| {
                let [x, y] = square_of(id, nth);
                glances[(y - bounds.y) as usize * across + (x - bounds.x) as usize] = glance;
            });
        }
        let place = |at: usize| frame.world_square([bounds.x + (at % across) as i32, bounds.y + (at / across) as i32]);
        find_unstable(&glances, across).into_iter().map(|at| place(at).map(|along| along * PATCH as i32)).collect()
    }

    /// Whether a chunk has a patch that could start a flow: it does not flow yet, is dry and packed, and has motion.
    fn has_thick_stirring(&self, grid: &Grid, laws: &Laws, id: ChunkId) -> bool {
        let stirring = |chunk: ChunkRef| {
            chunk.summary().lively.squares() | chunk.summary().particles.squares() & chunk.activity().stirred
        };
        let Some(chunk) = grid.chunk(id).filter(|&chunk| stirring(chunk) != 0) else { return false };
        let (summary, cells, flowing) = (chunk.summary(), grid.lend(chunk), self.patches_in(id));
        let may_start = |nth: usize| {
            let first = first_cell((id, nth as u8));
            let rows = || first / SIDE..first / SIDE + PATCH;
            let grains = |y: usize| {
                cells.phase[y * SIDE + first % SIDE..][..PATCH]
                    .iter()
                    .filter(|&&byte| phase_of(byte).is_grain())
                    .count()
            };
            rows().fold(0, |wet, y| wet | summary.wet[y]) >> (first % SIDE) & 0xFF == 0
                && is_stirring(cells, first, laws)
                && rows().map(grains).sum::<usize>() >= usize::from(Glance::PACKED)
        };
        set_bits(stirring(chunk) & !flowing).any(may_start)
    }

    /// Shows each patch of a chunk, with its number.
    fn glance_at(&self, grid: &Grid, laws: &Laws, id: ChunkId, mut show: impl FnMut(usize, Glance)) {
        let area = grid.area_of(id);
        let is_inside = |nth: usize| {
            let first = first_cell((id, nth as u8));
            let patch =
                Rect::new(area.x + (first % SIDE) as i32, area.y + (first / SIDE) as i32, PATCH as u32, PATCH as u32);
            patch.clipped(grid.interior()) == patch
        };
        let patches = 0..ACROSS * ACROSS;
        let Some(chunk) = grid.chunk(id) else {
            return patches.filter(|&nth| is_inside(nth)).for_each(|nth| show(nth, Glance::AIR));
        };
        let cells = grid.lend(chunk);
        let grains = cells.grains();
        let bears = |x: usize, y: usize| u64::from(chunk.covered(y * SIDE + x) >= Cover::BEARING) << x;
        let covered = |y: usize| set_bits(chunk.may_be_covered(y)).fold(0, |row, x| row | bears(x, y));
        let others: [u64; SIDE] = std::array::from_fn(|y| cells.occupied_in(y) & !grains[y] | covered(y));
        let flowing = self.patches_in(id);
        for nth in patches {
            let first = first_cell((id, nth as u8));
            let in_patch = |rows: &[u64; SIDE]| {
                u64::from_le_bytes(std::array::from_fn(|y| (rows[first / SIDE + y] >> (first % SIDE)) as u8))
            };
            let own = in_patch(&grains);
            let mut glance = Glance {
                grains: own.count_ones() as u8,
                air: (own | in_patch(&others)).count_zeros() as u8,
                ..Glance::default()
            };
            if own != 0 && glance.is_clear() {
                let some = own.trailing_zeros() as usize;
                let index = first + some / PATCH * SIDE + some % PATCH;
                let material = &laws.materials[usize::from(cells.material[index])];
                debug_assert!(material.phase.is_grain());
                let saturation = Moisture::of(&cells.carried(index)).amount / material.porosity;
                glance.friction = material.friction_at_rest(saturation) * laws.settings.friction;
                glance.is_stirring = flowing >> nth & 1 == 0 && is_stirring(cells, first, laws);
            }
            show(nth, glance);
        }
    }
}
