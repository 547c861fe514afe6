//! Finds the surface of a pool, and raises or lowers it.
//!
//! Liquid hardly gives, so to put some into the depth of a pool or to take some out would be a blow to it. What enters or
//! leaves down there changes the surface instead. That can be done to a pool that sleeps.

use std::iter::successors;

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::marks::Bitmap;
use siltwater_kernels::cell::{BRIM, Carried, Nature, Place, QUANTUM, SIDE, blend};
use siltwater_kernels::stencil::gravity::Plumb;

use super::buffer::Buffer;
use super::ledger::quanta;
use super::{ChunkId, Grid, PoolPart};
use crate::base::gravity::down_at;
use crate::base::shape::centre_of;

/// A cell with more liquid is part of the surface only if there is none over it.
const NEARLY_FULL: f32 = 0.9;
/// The most by which the columns of one surface differ from its first, in cells.
const EVENNESS: f64 = 0.5;
/// A top with so many others beside it will do for its pool. All that the pool gains would make a mere crack spout.
pub(crate) const ROOMY: usize = 8;
/// A surface wakes its pool each time that it has moved by so many cells. Else it would leave its shores and floaters behind.
pub(super) const NOTICED: f64 = 0.2;

/// A liquid begins in the first cell from the top that has so much of it, and no further down than this.
const INTERFACE: f32 = 0.01;
pub(crate) const THICKEST_LAYER: i32 = 256;

/// Some columns of a pool, side by side and about level.
#[derive(Clone, Copy)]
pub(crate) struct Surface {
    /// The top cell of the one that was found first.
    pub(crate) top: Place,
    pub(super) down: IVec2,
    /// How many lie before that one, and after it.
    sides: [i32; 2],
    /// Their mean depth.
    pub(crate) depth: f64,
}

impl Surface {
    pub(crate) fn width(&self) -> i32 {
        self.sides[0] + 1 + self.sides[1]
    }

    /// How many marks, some cells apart, it rises past when it gains some quanta.
    pub(super) fn marks_passed(&self, gain: i64, spacing: f64) -> f64 {
        let rise = gain as f64 * f64::from(QUANTUM) / f64::from(self.width());
        // Full cells end on whole numbers, and would pass a mark there again and again.
        let mark = |depth: f64| ((depth + 0.03) / spacing).floor();
        mark(self.depth) - mark(self.depth - rise)
    }

    /// Whether the top cell of a column, whose liquid ends at some depth, is one of its own.
    pub(crate) fn has(&self, top: Place, depth: f64) -> bool {
        let aside = (IVec2::from(top) - IVec2::from(self.top)).dot(self.down.perp());
        (-self.sides[0]..=self.sides[1]).contains(&aside) && (depth - self.depth).abs() <= EVENNESS
    }
}

impl Grid {
    /// The fill of a cell of liquid that is neither paused nor under a body.
    #[inline]
    fn free_liquid(&self, place: IVec2) -> Option<f32> {
        let (chunk, index) = self.find(place.into())?;
        let is_free = chunk.phase_at(index).flows() && chunk.covered(index) == 0.0 && !self.is_paused_at(place.into());
        is_free.then(|| chunk.fill(index))
    }

    /// The fill of a cell at which a column of liquid ends under air.
    #[inline]
    fn top_fill(&self, place: IVec2, down: IVec2) -> Option<f32> {
        let fill = self.free_liquid(place)?;
        let (phase, over) = self.matter_at((place - down).into());
        let is_top = if fill < NEARLY_FULL { !phase.flows() || over < 0.5 } else { phase.is_air() };
        is_top.then_some(fill)
    }

    /// The depth at which a column of liquid ends in a cell, if it does.
    #[inline]
    pub(crate) fn depth_of_top(&self, plumb: &Plumb, place: Place, down: [i32; 2]) -> Option<f64> {
        let fill = self.top_fill(place.into(), down.into())?;
        Some(plumb.depth(centre_of(place) + IVec2::from(down).as_vec2() * (0.5 - fill)))
    }

    /// The top cell of a column of liquid that goes straight up from a cell, or else the last one before a roof.
    pub(crate) fn climb(&self, mut place: Place, down: [i32; 2], most: usize) -> Result<Place, Place> {
        for _ in 0..most {
            let above = [place[0] - down[0], place[1] - down[1]];
            let (phase, fill) = self.matter_at(above);
            if (!phase.flows() || fill < 0.5) && self.top_fill(place.into(), down.into()).is_some() {
                return Ok(place);
            }
            if !phase.flows() || self.is_paused_at(above) {
                break;
            }
            place = above;
        }
        Err(place)
    }

    /// A top cell of the pool that a cell of liquid is part of. Unless it is wide open straight above, it follows the pool, and
    /// lists its `parts` so far.
    pub(crate) fn find_top(&self, start: Place, down: [i32; 2], parts: &mut Vec<PoolPart>) -> Option<Place> {
        let ranked = |top: Place| {
            let run =
                |way: IVec2| successors(Some(top.into()), move |&last| self.top_beside(last, way, down.into())).skip(1);
            (run(IVec2::from(down).perp()).chain(run(-IVec2::from(down).perp())).take(ROOMY).count(), top)
        };
        let mut best = self.climb(start, down, usize::MAX).ok().map(ranked);
        let is_roomy = |best: Option<(usize, Place)>| best.is_some_and(|best| best.0 == ROOMY);
        if !is_roomy(best) {
            self.follow_pool(start, down.into(), parts, &mut |(id, cells)| {
                let above = |y: usize| match down {
                    [0, rows] => cells.get(y.wrapping_sub(rows as usize)).copied().unwrap_or_default(),
                    [1, _] => cells[y] << 1,
                    _ => cells[y] >> 1,
                };
                let highest: Bitmap = std::array::from_fn(|y| cells[y] & !above(y));
                self.places_of(*id, &highest).filter_map(|place| self.climb(place, down, 1).ok()).any(|top| {
                    best = best.max(Some(ranked(top)));
                    is_roomy(best)
                })
            });
        }
        best.map(|best| best.1)
    }

    /// The top cell of the column beside another, if that is about as high.
    #[inline]
    fn top_beside(&self, top: IVec2, way: IVec2, down: IVec2) -> Option<IVec2> {
        [0, 1, -1].into_iter().map(|rows| top + way + down * rows).find(|&place| self.top_fill(place, down).is_some())
    }

    /// The surface around a top cell, up to so many columns to each side.
    pub(crate) fn surface_at(&self, plumb: &Plumb, top: Place, reach: i32) -> Surface {
        let down = down_at(plumb.gravity, top).0;
        let first = self.depth_of_top(plumb, top, down).unwrap_or_else(|| plumb.depth(centre_of(top)));
        let mut surface = Surface { top, down: down.into(), sides: [0; 2], depth: first };
        for (count, way) in surface.sides.iter_mut().zip([-surface.down.perp(), surface.down.perp()]) {
            let mut last = IVec2::from(top);
            while let Some(next) = self.top_beside(last, way, surface.down).filter(|_| *count < reach) {
                match self.depth_of_top(plumb, next.into(), down) {
                    Some(depth) if (depth - first).abs() <= EVENNESS => surface.depth += depth,
                    _ => break,
                }
                (last, *count) = (next, *count + 1);
            }
        }
        Surface { depth: surface.depth / f64::from(surface.width()), ..surface }
    }

    /// Shares some quanta of a liquid out over a surface, or takes them from it if they are negative, behind the ledger's
    /// back. Returns those that it could not.
    pub(crate) fn shift_surface(&mut self, surface: &Surface, liquid: u8, gain: i64, carried: Carried) -> i64 {
        self.shift_columns(surface, liquid, gain, carried, surface.marks_passed(gain, NOTICED) != 0.0)
    }

    pub(super) fn shift_columns(
        &mut self,
        surface: &Surface,
        liquid: u8,
        mut left: i64,
        carried: Carried,
        wakes: bool,
    ) -> i64 {
        let Surface { top, down, sides, .. } = *surface;
        let mut columns = i64::from(surface.width());
        let top = IVec2::from(top);
        for (count, way, first) in
            [(sides[0], -down.perp(), self.top_beside(top, -down.perp(), down)), (sides[1] + 1, down.perp(), Some(top))]
        {
            let mut next = first;
            for _ in 0..count {
                let Some(place) = next.filter(|_| left != 0) else { break };
                next = self.top_beside(place, way, down);
                let mut share = left / columns;
                left -= share;
                for place in [place, place - down * share.signum() as i32] {
                    share -= self.shift_column(place, down, liquid, share, carried);
                }
                (left, columns) = (left + share, columns - 1);
                if wakes {
                    self.wake(self.locate(place.into()).0);
                }
            }
        }
        left
    }

    /// As [`Grid::shift_cell`] for the top of a column. A liquid that lies under another changes where they meet, and that
    /// one rises or falls.
    fn shift_column(&mut self, top: IVec2, down: IVec2, liquid: u8, wanted: i64, carried: Carried) -> i64 {
        let share = |place: IVec2, liquid: u8| self.content(place.into(), |id| id == liquid).map_or(0.0, |part| part.1);
        let mut column =
            (1..THICKEST_LAYER).map(|depth| top + down * depth).take_while(|&place| self.free_liquid(place).is_some());
        let is_covered = wanted != 0 && share(top, liquid) < INTERFACE * self.matter_at(top.into()).1.max(QUANTUM);
        let first = if is_covered { column.find(|&place| share(place, liquid) >= INTERFACE) } else { None };
        let border = first.map(|first| if wanted > 0 { first - down } else { first });
        let Some(border) = border.filter(|&border| border != top) else {
            return self.shift_cell(top.into(), down, liquid, wanted, carried);
        };
        let other = self.material_at(if wanted > 0 { border } else { top }.into());
        let most = quanta(share(border, if wanted > 0 { other } else { liquid })) as i64;
        let done = self.shift_cell(top.into(), down, other, wanted.clamp(-most, most), carried);
        if done != 0 && other != liquid {
            let (id, index) = self.locate(border.into());
            let buffer = self.quietly(id, index);
            let [gained, lost] = if done > 0 { [liquid, other] } else { [other, liquid] };
            buffer.change_liquid(index, gained, done.abs() as f32 * QUANTUM);
            buffer.change_liquid(index, lost, -done.abs() as f32 * QUANTUM);
        }
        done
    }

    /// The present of a chunk, to change one cell without waking it.
    pub(super) fn quietly(&mut self, id: ChunkId, index: usize) -> &mut Buffer {
        self.caches.invalidate_rows(id, 1 << (index / SIDE));
        let chunk = self.allocate(id);
        chunk.touch();
        chunk.front.marks.dirty.insert(index);
        &mut chunk.front
    }

    /// As [`Grid::shift_cell`], but it wakes the cell's chunk once the change adds up.
    pub(crate) fn shift_top(&mut self, place: Place, down: IVec2, liquid: u8, wanted: i64, carried: Carried) -> i64 {
        let mark = |grid: &Self| (f64::from(grid.matter_at(place).1.min(NEARLY_FULL)) / NOTICED).floor();
        let before = mark(self);
        let done = self.shift_cell(place, down, liquid, wanted, carried);
        if mark(self) != before {
            self.open(place);
        }
        done
    }

    /// Adds up to some quanta to a cell, or takes them. Returns those that it has. It does not wake the cell's chunk.
    #[inline]
    pub(crate) fn shift_cell(&mut self, place: Place, down: IVec2, liquid: u8, wanted: i64, carried: Carried) -> i64 {
        let Some(level) = self.level(place).filter(|_| wanted != 0 && !self.is_paused_at(place)) else { return 0 };
        let done = if wanted > 0 {
            wanted.min(quanta((1.0 - level).max(0.0)) as i64)
        } else {
            wanted.max(-(self.content(place, |id| id == liquid).map_or(0, |part| quanta(part.1)) as i64))
        };
        if done == 0 {
            return 0;
        }
        let (id, index) = self.locate(place);
        let change = done as f32 * QUANTUM;
        let buffer = self.quietly(id, index);
        let before = buffer.cells.carried(index);
        buffer.change_liquid(index, liquid, change);
        let fill = buffer.cells.fill[index];
        if done > 0 {
            buffer.cells.set_carried(index, blend(before, carried, change / fill));
            buffer.summary.admit(index, buffer.cells.phase_at(index));
        }
        let com = if fill > 0.0 && fill < BRIM { down.as_vec2() * (0.5 - 0.5 * fill) } else { Vec2::ZERO };
        buffer.cells.com.iter_mut().zip(com.to_array()).for_each(|(plane, along)| plane[index] = along);
        buffer.summary.set_fill(index, fill);
        done
    }
}
