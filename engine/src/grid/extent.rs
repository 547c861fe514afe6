//! Follows a pool from chunk to chunk.

use glam::IVec2;
use siltwater_kernels::cell::marks::{Bitmap, cells_of, set_bits};
use siltwater_kernels::cell::{Cells, Cover, Place, SIDE};

use super::bitmap::{border_of, joined_to};
use super::{CHUNK, ChunkId, Grid};

/// A pool is followed through no more parts.
const MOST_PARTS: usize = 1024;
const USUAL_PARTS: usize = 64;

/// The cells of a pool that are joined within one chunk.
pub(crate) type PoolPart = (ChunkId, Bitmap);

impl Grid {
    /// The places of some cells of a chunk.
    pub(crate) fn places_of<'a>(&self, id: ChunkId, cells: &'a Bitmap) -> impl Iterator<Item = Place> + use<'a> {
        let area = self.area_of(id);
        cells_of(cells).map(move |index| [area.x + index as i32 % CHUNK, area.y + index as i32 / CHUNK])
    }

    /// The cells of a chunk that have some kind of cell on each side: left, right, above and below. Air must be of that kind.
    pub(crate) fn cells_beside(&self, id: ChunkId, kind: fn(&Cells) -> Bitmap) -> [Bitmap; 4] {
        let cells = |id: Option<ChunkId>| match id.map(|id| (self.chunk(id), self.is_paused(id))) {
            None | Some((_, true)) => [0; SIDE],
            Some((None, _)) => [u64::MAX; SIDE],
            Some((Some(chunk), _)) => kind(self.lend(chunk)),
        };
        let own = cells(Some(id));
        let [left, right, above, below] = [0, 1, 2, 3].map(|side| cells(self.beside(id, side)));
        [
            std::array::from_fn(|y| own[y] << 1 | left[y] >> (SIDE - 1)),
            std::array::from_fn(|y| own[y] >> 1 | right[y] << (SIDE - 1)),
            std::array::from_fn(|y| if y == 0 { above[SIDE - 1] } else { own[y - 1] }),
            std::array::from_fn(|y| if y == SIDE - 1 { below[0] } else { own[y + 1] }),
        ]
    }

    /// An empty list, to be [given back](Grid::give_back), so that a steady step allocates nothing.
    pub(crate) fn part_list(&self) -> Vec<PoolPart> {
        self.caches.part_lists.lock().pop().unwrap_or_else(|| Vec::with_capacity(USUAL_PARTS))
    }

    pub(crate) fn give_back(&self, mut list: Vec<PoolPart>) {
        list.clear();
        self.caches.part_lists.lock().push(list);
    }

    /// The liquid of a chunk that no body seals.
    pub(crate) fn unsealed_liquid(&self, id: ChunkId) -> Bitmap {
        let Some(chunk) = self.chunk(id).filter(|chunk| chunk.summary().liquids.count() > 0) else { return [0; SIDE] };
        let mut wet = self.lend(chunk).wet();
        for (y, row) in wet.iter_mut().enumerate().filter(|_| chunk.has_cover()) {
            for x in set_bits(*row & chunk.may_be_covered(y)) {
                *row &= !(u64::from(chunk.covered(y * SIDE + x) >= Cover::SEALED) << x);
            }
        }
        wet
    }

    /// Lists the parts of the pool that a cell belongs to, the highest first, up to one that `ends` the search. Says whether
    /// they are all.
    pub(crate) fn follow_pool(
        &self,
        start: Place,
        down: IVec2,
        parts: &mut Vec<PoolPart>,
        ends: &mut dyn FnMut(&PoolPart) -> bool,
    ) -> bool {
        let depth = |id: ChunkId| IVec2::new(self.area_of(id).x, self.area_of(id).y).dot(down);
        let (first, index) = self.locate(start);
        let mut waiting = self.part_list();
        waiting.push((first, [0; SIDE]));
        waiting[0].1[index / SIDE] = 1 << (index % SIDE);
        let mut is_whole = true;
        parts.clear();
        'search: while let Some(nth) = (0..waiting.len()).min_by_key(|&nth| depth(waiting[nth].0)) {
            let (id, mut seeds) = waiting.swap_remove(nth);
            let strike_out = |seeds: &mut Bitmap, cells: &Bitmap| (0..SIDE).for_each(|y| seeds[y] &= !cells[y]);
            parts.iter().filter(|part| part.0 == id).for_each(|part| strike_out(&mut seeds, &part.1));
            if seeds == [0; SIDE] {
                continue;
            }
            let wet = self.unsealed_liquid(id);
            while let Some(y) = (0..SIDE).find(|&y| seeds[y] & wet[y] != 0) {
                let cells = joined_to(&wet, y * SIDE + (seeds[y] & wet[y]).trailing_zeros() as usize);
                strike_out(&mut seeds, &cells);
                parts.push((id, cells));
                if ends(&(id, cells)) || parts.len() == MOST_PARTS {
                    is_whole = false;
                    break 'search;
                }
                for side in 0..4 {
                    let border = border_of(&cells, side);
                    match self.beside(id, side).filter(|_| border != 0) {
                        Some(other) if self.is_paused(other) => is_whole = false,
                        Some(other) => waiting.push((other, on_border(border, side ^ 1))),
                        None => {}
                    }
                }
            }
        }
        self.give_back(waiting);
        is_whole
    }
}

/// The converse of [`border_of`].
fn on_border(border: u64, side: usize) -> Bitmap {
    let edge = side % 2 * (SIDE - 1);
    std::array::from_fn(|y| if side < 2 { (border >> y & 1) << edge } else { u64::from(y == edge) * border })
}
