//! Gravity and drag on a batch of specks, and the moves of those that are far from anything.

use super::swarm::{BATCH, Batch};
use crate::Laws;
use crate::base::settings::{FASTEST_FLIGHT, pass_length};
use crate::cell::material::air_drag;
use crate::simd::{BLOCK, Kernel, Pair, Real, Simd, WHOLE};

/// The side of a tile, in cells.
pub const TILE: usize = 8;

/// Where there is nothing to hit.
#[derive(Clone, Copy)]
pub struct Sky<'a> {
    /// For each tile of the world, row by row, zero if it and the eight around it are empty.
    pub tiles: &'a [u8],
    /// The tiles in a row.
    pub across: usize,
}

/// For each material, the share of its speed that it loses in a pass, at a speed of 1.
pub struct Drags([f32; 256]);

impl Drags {
    /// Those of one step.
    pub fn new(laws: &Laws) -> Self {
        let drag = |id: usize| laws.materials.get(id).map_or(0.0, |material| air_drag(material, laws.settings));
        Self(std::array::from_fn(|id| drag(id) * pass_length(laws.settings)))
    }

    /// That of the material in each lane.
    #[inline(always)]
    pub(crate) fn of<L: Simd>(&self, ids: &[u8]) -> Real<L> {
        Real::look_up(&self.0, ids)
    }
}

/// One batch's pass. A speck that could hit something gets its new velocity, and waits.
pub struct Fly<'a> {
    /// The rules.
    pub laws: Laws<'a>,
    /// Of the same rules.
    pub drags: &'a Drags,
    /// Where moves need no tracing.
    pub sky: Sky<'a>,
    /// The specks.
    pub batch: &'a mut Batch,
}

impl Kernel for Fly<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { laws, drags, sky, batch } = self;
        let pass = pass_length(laws.settings);
        let count = batch.count.min(BATCH);
        let mut tiles = [0.0; BATCH];
        for first in (0..count).step_by(L::WIDTH) {
            let position = load::<L>(&batch.position, first);
            let velocity = load::<L>(&batch.velocity, first);
            let velocity = velocity + laws.gravity.sample(position).0 * pass;
            let drag = drags.of::<L>(&batch.material[first..]);
            let speed = velocity.length();
            store(
                &mut batch.velocity,
                first,
                (velocity * (1.0 / (1.0 + drag * speed).max(speed * (1.0 / FASTEST_FLIGHT)))).flush(),
            );
            let [column, row] = (position * (1.0 / TILE as f32)).0;
            (row.floor() * sky.across as f32 + column.floor() + WHOLE).store(&mut tiles[first..]);
        }
        let mut crowding = [1; BATCH];
        for (byte, tile) in crowding.iter_mut().zip(&tiles[..count]) {
            *byte = sky.tiles[(tile.to_bits() - WHOLE.to_bits()) as usize];
        }
        batch.waiting = [0; BATCH / BLOCK];
        for first in (0..count).step_by(L::WIDTH) {
            let position = load::<L>(&batch.position, first);
            let way = load::<L>(&batch.velocity, first) * pass;
            let is_clear = Real::<L>::load_bytes(&crowding[first..]).eq(0.0) & way.major().lt(TILE as f32 - 0.5);
            store(&mut batch.position, first, Pair::select(is_clear, position + way, position));
            batch.waiting[first / BLOCK] |= ((!is_clear).bits() << (first % BLOCK)) as u8;
        }
        if let Some(last) = batch.waiting.get_mut(count / BLOCK) {
            *last &= (1 << (count % BLOCK)) - 1;
        }
    }
}

#[inline(always)]
fn load<L: Simd>(planes: &[[f32; BATCH]; 2], first: usize) -> Pair<L> {
    Pair([Real::load(&planes[0][first..]), Real::load(&planes[1][first..])])
}

#[inline(always)]
fn store<L: Simd>(planes: &mut [[f32; BATCH]; 2], first: usize, value: Pair<L>) {
    value.0[0].store(&mut planes[0][first..]);
    value.0[1].store(&mut planes[1][first..]);
}
