//! Puts chunks to sleep as soon as nothing in them can move any more.
//!
//! Grains are at rest once a step of all of them has changed nothing. A *pool* is liquid that is joined, and is judged
//! whole by its energy: if its surface is level and it hardly moves, it can never swing. What this cannot judge, such as
//! a sea round a planet, sleeps when its timer runs out.

use glam::Vec2;
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::summary::{Summary, speed_weight};
use siltwater_kernels::cell::{BRIM, Nature, Place, SIDE};
use siltwater_kernels::simd::Isa;

use super::air_cache::NOTHING;
use super::bitmap::border_of;
use super::chunk::Chunk;
use super::patches::{Labeller, Patch, Patches};
use super::stall::LONG;
use super::view::ChunkRef;
use super::{ChunkId, Grid};
use crate::base::disjoint_sets::DisjointSets;
use crate::base::shape::Rect;

/// A cell with less liquid is a trace, and belongs to no pool.
const TRACE: f32 = 0.02;
/// A thicker edge is bound to spread.
pub(super) const FILM: f32 = 0.2;
/// In speeds of sleep: the fastest that a cell of a pool at rest may be.
pub(crate) const FASTEST: f32 = 6.0;
/// In the way that the speed of sleep makes in a step: how far all its energy could lift its surface, as a root mean square,
/// and the most that two of its levels may differ. The second allows for a meniscus.
const SWING: f32 = 80.0;
const LEVELS: f32 = 300.0;
/// Layers of liquids show in their surface only once they bear each other, and then faintly. So they are judged when nothing
/// has stirred them for [`LONG`], and by this share of those bounds.
const LAYERED_SHARE: f32 = 0.5;

/// What rest is judged by.
pub(crate) struct Calm<'a> {
    pub(crate) isa: Isa,
    pub(crate) sleep_speed: f32,
    /// The step to the cell below, and gravity along it.
    pub(crate) down: ([i32; 2], f32),
    /// See [`Grid::settle`].
    pub(crate) drifts: &'a dyn Fn(Rect, f32, f32) -> bool,
}

/// What is known of a pool, or of the part of it in one chunk.
#[derive(Clone, Copy)]
struct Pool {
    /// Something else than its energy speaks against its rest.
    is_restless: bool,
    /// One of its liquids, and whether it has others.
    material: u8,
    is_mixed: bool,
    /// The steps since it was last stirred.
    age: u16,
    /// Twice its kinetic energy, over its density.
    motion: f64,
    /// The cells of its surface; the sum of their depths, and of the squares of those; the least and the greatest.
    surface: [f64; 3],
    levels: [f64; 2],
}

impl Pool {
    const NONE: Self = Self {
        is_restless: false,
        material: 0,
        is_mixed: false,
        age: u16::MAX,
        motion: 0.0,
        surface: [0.0; 3],
        levels: [f64::MAX, f64::MIN],
    };

    fn join(&mut self, other: Self) {
        self.is_restless |= other.is_restless;
        self.is_mixed |= other.is_mixed || other.material != self.material;
        self.age = self.age.min(other.age);
        self.motion += other.motion;
        self.surface = [0, 1, 2].map(|nth| self.surface[nth] + other.surface[nth]);
        self.levels = [self.levels[0].min(other.levels[0]), self.levels[1].max(other.levels[1])];
    }

    fn add_level(&mut self, depth: f64) {
        self.join(Self {
            material: self.material,
            surface: [1.0, depth, depth * depth],
            levels: [depth; 2],
            ..Self::NONE
        });
    }

    fn is_at_rest(&self, calm: &Calm) -> bool {
        let [count, sum, squares] = self.surface;
        let share = if self.is_mixed { LAYERED_SHARE } else { 1.0 };
        let [swing, spread] = [SWING, LEVELS].map(|steps| f64::from(share * steps * calm.sleep_speed));
        let energy = squares - sum * sum / count.max(1.0) + self.motion / f64::from(calm.down.1);
        let can_be_judged = !self.is_restless && (!self.is_mixed || self.age >= LONG);
        can_be_judged && self.levels[1] - self.levels[0] <= spread && energy <= count.max(1.0) * swing * swing
    }
}

/// Working memory.
#[derive(Default)]
pub(crate) struct Pools {
    labeller: Labeller,
    patches: Patches,
    /// Each part of a pool, by rising chunk, with its cells along that chunk's sides.
    parts: Vec<(ChunkId, [u64; 4])>,
    joined: DisjointSets,
    pools: Vec<Pool>,
    /// The chunks in which nothing but a pool could still move, in rising order.
    quiet: Vec<ChunkId>,
}

impl Pools {
    fn parts_in(&self, id: ChunkId) -> std::ops::Range<usize> {
        self.parts.partition_point(|part| part.0 < id)..self.parts.partition_point(|part| part.0 <= id)
    }
}

/// The cells of a chunk's pools, unless any liquid is too fast for them to be at rest.
fn slow_liquid(chunk: &Chunk, sleep_speed: f32) -> Option<Bitmap> {
    let (cells, wet) = (chunk.cells(), &chunk.front.summary.wet);
    let mut pools = *NOTHING;
    for y in (0..SIDE).filter(|&y| wet[y] != 0) {
        let [fills, across, down] =
            [&cells.fill, &cells.velocity[0], &cells.velocity[1]].map(|plane| &plane.as_chunks::<SIDE>().0[y]);
        let is_fast = |x: usize| {
            let most = if fills[x] < TRACE { sleep_speed } else { FASTEST * sleep_speed };
            across[x].abs().max(down[x].abs()) * speed_weight(fills[x]) > most
        };
        if (0..SIDE).fold(false, |any, x| any | is_fast(x))
            && (0..SIDE).any(|x| is_fast(x) && chunk.has_true_speed(y * SIDE + x))
        {
            return None;
        }
        pools[y] = (0..SIDE).fold(0, |row, x| row | u64::from(fills[x] >= TRACE) << x) & wet[y];
    }
    Some(pools)
}

impl Grid {
    /// Ends the timers of the awake chunks in which all is at rest. It follows a pass.
    pub(crate) fn sleep_early(&mut self, calm: &Calm, work: &mut Pools) {
        work.parts.clear();
        work.pools.clear();
        work.quiet.clear();
        self.running().iter().for_each(|&id| self.measure_pools(id, calm, work));
        self.join_pools(work);
        let rests = |id: ChunkId| {
            let is_quiet = work.quiet.binary_search(&id).is_ok();
            is_quiet && work.parts_in(id).all(|part| work.pools[part].is_at_rest(calm))
        };
        let mut awake = std::mem::take(&mut self.lists.awake);
        awake.retain(|&id| {
            let activity = *self.activity_mut(id);
            let sleeps = if activity.running { rests(id) } else { activity.unrest == 0 };
            if sleeps {
                self.activity_mut(id).sleep_timer = 0;
            }
            if sleeps && activity.running && activity.settled_pressure.is_none() {
                let Chunk { front, activity, .. } = self.allocate(id);
                activity.settled_pressure = Some(Summary::mean_pressure(calm.isa, &front.cells));
            }
            !sleeps
        });
        self.lists.awake = awake;
    }

    fn measure_pools(
        &self,
        id: ChunkId,
        calm: &Calm,
        Pools { labeller, patches, parts, pools, quiet, .. }: &mut Pools,
    ) {
        let Some(chunk) = self.live(id).filter(|chunk| chunk.activity.unrest == 0) else { return };
        let summary = &chunk.front.summary;
        let pressures = summary.resting_pressure.zip(chunk.activity.settled_pressure);
        if pressures.is_some_and(|(now, settled)| (calm.drifts)(self.area_of(id), now, settled)) {
            return;
        }
        let Some(cells) = slow_liquid(chunk, calm.sleep_speed) else { return };
        quiet.push(id);
        labeller.label([cells, *NOTHING], patches);
        for patch in &patches.all {
            parts.push((id, patch.borders));
            pools.push(self.measure((id, chunk), &cells, patch, calm));
        }
    }

    /// `cells` are those of all the chunk's pools.
    fn measure(&self, (id, chunk): (ChunkId, &Chunk), cells: &Bitmap, patch: &Patch, calm: &Calm) -> Pool {
        let (area, planes) = (self.area_of(id), chunk.cells());
        let (first_row, first_run) = patch.runs[0];
        let mut pool = Pool {
            material: planes.material[first_row * SIDE + first_run.trailing_zeros() as usize],
            age: chunk.activity.stall.steps,
            ..Pool::NONE
        };
        let closed = |y: usize| cells.get(y).map_or(0, |row| row | chunk.front.summary.full[y]);
        for &(y, run) in &patch.runs {
            let indices = y * SIDE + run.trailing_zeros() as usize..(y + 1) * SIDE - run.leading_zeros() as usize;
            let motion = |index: usize| {
                planes.fill[index] * planes.velocity.iter().map(|plane| plane[index].powi(2)).sum::<f32>()
            };
            pool.motion +=
                f64::from(indices.clone().filter(|&index| chunk.has_true_speed(index)).map(motion).sum::<f32>());
            let is_mixed = |index: usize| ChunkRef::Live(chunk).contents(index).any(|part| part.0 != pool.material);
            pool.is_mixed |= chunk.front.parts.len() > 1 && indices.clone().any(is_mixed);
            let inside = closed(y) << 1 & closed(y) >> 1 & closed(y.wrapping_sub(1)) & closed(y + 1);
            for x in set_bits(run & !inside).filter(|&x| chunk.covered(y * SIDE + x) == 0.0) {
                self.add_surface(&mut pool, [area.x + x as i32, area.y + y as i32], planes.fill[y * SIDE + x], calm);
            }
        }
        pool
    }

    /// Takes note of a cell of a pool that may lie open to the air.
    fn add_surface(&self, pool: &mut Pool, [x, y]: Place, fill: f32, calm: &Calm) {
        let [right, down] = calm.down.0;
        let at = |aside: i32, below: i32| [x + aside * down + below * right, y + aside * right + below * down];
        let is_dry = |place: Place| {
            let (phase, fill) = self.matter_at(place);
            phase.is_open() && fill < TRACE && self.covered(place) == 0.0
        };
        if is_dry(at(0, -1)) {
            pool.add_level(f64::from(x * right + y * down) - f64::from(fill));
        }
        // Beside a dry cell that lies over no full one, it may yet creep on. Only a film that hardly does so is at rest.
        let is_over_liquid =
            |aside: i32| Some(self.matter_at(at(aside, 1))).is_some_and(|(phase, fill)| phase.flows() && fill >= BRIM);
        let is_edge = [-1, 1].into_iter().any(|aside| is_dry(at(aside, 0)) && !is_over_liquid(aside));
        let flux = || fill * Vec2::from(self.cell([x, y]).velocity).length();
        pool.is_restless |= is_dry(at(0, 1)) || (is_edge && (fill > FILM || flux() > calm.sleep_speed));
    }

    /// Joins the parts across the sides of their chunks. Each then stands for its whole pool.
    fn join_pools(&self, work: &mut Pools) {
        work.joined.reset(work.parts.len());
        for nth in 0..work.parts.len() {
            let (id, borders) = work.parts[nth];
            for side in (0..4).filter(|&side| borders[side] != 0) {
                let Some(other) = self.beside(id, side) else { continue };
                if work.quiet.binary_search(&other).is_err() {
                    let is_joined = |chunk: &Chunk| border_of(&chunk.front.summary.wet, side ^ 1) & borders[side] != 0;
                    work.pools[nth].is_restless |=
                        self.live(other).is_some_and(|chunk| chunk.activity.running && is_joined(chunk));
                }
                for part in work.parts_in(other).filter(|&part| work.parts[part].1[side ^ 1] & borders[side] != 0) {
                    work.joined.join(nth, part);
                }
            }
        }
        for nth in 0..work.parts.len() {
            let first = work.joined.first(nth);
            if first != nth {
                let part = work.pools[nth];
                work.pools[first].join(part);
            }
        }
        (0..work.parts.len()).for_each(|nth| work.pools[nth] = work.pools[work.joined.first(nth)]);
    }
}
