//! Brings floating grains to their draft, and lets them spread.
//!
//! Grains are walls to a liquid, which so feels nothing of their weight. Each column of a raft instead has a *waterline*: its
//! underside less its draft. Liquid is moved from under those whose waterline is high to those where it is low, and between them
//! and the open surface. Each such move loses energy. The pressure under a column would be no guide, since it follows the moves.

use glam::IVec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::material::{Material, MaterialSet};
use siltwater_kernels::cell::{BRIM, Cell, Nature, Place};
use siltwater_kernels::stencil::gravity::Plumb;

use super::column::Column;
use super::volume::SPREAD;
use crate::base::gravity::down_at;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::base::shape::centre_of;
use crate::grid::Surface;
use crate::state::State;

/// The passes between two looks at the rafts.
const INTERVAL: u64 = 4;
/// A move must bring two levels nearer by so many cells, or a column would bob for ever.
const SLACK: f64 = 0.12;
/// A surface sloshes by up to so many times what one move does to it, which must not call for another.
const SLOSHING: f64 = 2.5;
/// The columns aim at drafts up to so many cells off, each its own, so that a thin raft is right on average.
const RAGGEDNESS: f32 = 0.4;
/// The most by which an open surface is moved in a look, unless it is so narrow that one column moves it more.
const SWELL: f64 = 0.1;
/// A raft goes on across so many cells of liquid.
const WIDEST_GAP: i32 = 3;
/// It feels the surface beyond a wall that is no deeper and no thicker than these.
const DEEPEST_WALL: i32 = 128;
const THICKEST_WALL: i32 = 16;
/// It spreads until no two columns within so many differ by more than one grain.
const SPREADING: usize = 16;
/// One that covers its pool is lifted by liquid that presses on it with the weight of so many cells more than its own.
const BURSTING: f32 = 4.0;

impl State {
    /// The grains in the world that float in any of its liquids.
    pub(crate) fn light_grains(&self) -> MaterialSet {
        let held = || (0..).zip(&self.materials.table).filter(|&(id, _)| self.grid.ledger.holds(id));
        let densest =
            held().filter(|(_, liquid)| liquid.phase.flows()).fold(0.0, |most, (_, liquid)| liquid.density.max(most));
        let mut light = MaterialSet::EMPTY;
        let floats = |grain: &Material| grain.phase.is_grain() && grain.density < densest * self.settings.buoyancy;
        held().filter(|(_, grain)| floats(grain)).for_each(|(id, _)| light.insert(id));
        light
    }

    pub(super) fn settle_rafts(&mut self) {
        if !self.passes.count.is_multiple_of(INTERVAL) {
            return;
        }
        let light = self.light_grains();
        let mut all = Vec::new();
        for nth in (0..self.grid.running().len()).filter(|_| light != MaterialSet::EMPTY) {
            let id = self.grid.running()[nth];
            let Some((shore, chunk)) = self.shore_of(id).zip(self.grid.live(id)) else { continue };
            let grains = chunk.cells().made_of(light);
            let count: u32 = grains.iter().map(|row| row.count_ones()).sum();
            self.grid.follow_jostling(id, count as u16, INTERVAL as u16 * self.settings.stride as u16);
            let feet = std::array::from_fn(|y| shore[y] & grains[y]);
            all.extend(self.grid.places_of(id, &feet).filter(|&foot| self.grid.may_jostle(foot)));
        }
        all.retain(|&foot| !self.close_gap_under(foot, light));
        let mut columns = Vec::from_iter(all.into_iter().filter_map(|foot| self.column_on(foot)));
        sort_by_rank(&mut columns, |column| [column.file(), 0]);
        let mut is_taken = vec![false; columns.len()];
        for first in 0..columns.len() {
            let mut raft = Vec::new();
            let mut next = Some(first).filter(|&first| !is_taken[first]);
            while let Some(nth) = next {
                is_taken[nth] = true;
                raft.push(columns[nth]);
                let mut later = (nth + 1..columns.len())
                    .take_while(|&other| columns[other].file() - columns[nth].file() <= i64::from(WIDEST_GAP + 1));
                next = later.find(|&other| !is_taken[other] && self.share_a_pool(&columns[nth], &columns[other]));
            }
            (0..raft.len()).for_each(|nth| self.spread(&mut raft, nth));
            self.trim(&mut raft);
        }
    }

    /// Whether a column and one further on lie side by side, on one liquid and with nothing else between.
    fn share_a_pool(&self, first: &Column, second: &Column) -> bool {
        let distance = (second.file() - first.file()) as i32;
        let drop = (second.foot - first.foot).dot(first.down);
        let is_liquid = |cells: i32| self.grid.matter_at(first.aside(cells).at(-1 - drop.max(0))).0.flows();
        distance > 0
            && (-first.height - 1..=second.height + 1).contains(&drop)
            && self.grid.material_at(first.at(-1)) == self.grid.material_at(second.at(-1))
            && (1..distance).all(is_liquid)
    }

    /// The depth of a column's underside, and that of the surface on which it would rest as it is.
    fn depths_of(&self, column: &Column) -> [f64; 2] {
        let underside = Plumb::new(&self.gravity).depth(centre_of(column.at(0))) + 0.5;
        let aim = column.draft + (Dice::new(0, column.file() as u64).unit() * 2.0 - 1.0) * RAGGEDNESS;
        [underside, underside - f64::from(aim.min(column.height as f32 - 0.4).max(0.05))]
    }

    /// The open liquid at the ends of a raft, and in its gaps.
    fn surfaces_by(&self, raft: &[Column]) -> Vec<Surface> {
        let plumb = Plumb::new(&self.gravity);
        let gaps = raft.windows(2).filter(|pair| pair[1].file() > pair[0].file() + 1).map(|pair| (&pair[0], 1));
        let ends = raft.first().map(|first| (first, -1)).into_iter().chain(raft.last().map(|last| (last, 1)));
        let surface = |(column, side): (&Column, i32)| {
            let liquid = self.grid.material_at(column.at(-1));
            let top = self.top_beside_raft(column, side)?;
            (self.grid.material_at(top) == liquid).then(|| self.grid.surface_at(&plumb, top, 2 * SPREAD))
        };
        ends.chain(gaps).filter_map(surface).collect()
    }

    /// The top of the liquid next to a column, or beyond a wall that dips into it there.
    fn top_beside_raft(&self, column: &Column, side: i32) -> Option<Place> {
        let is_liquid = |place: &Place| self.grid.matter_at(*place).0.flows();
        let mut depths = (1..DEEPEST_WALL).take_while(|depth| is_liquid(&column.at(-depth)));
        let depth = depths.find(|depth| is_liquid(&column.aside(side).at(-depth)))?;
        let reach = if depth > 1 { THICKEST_WALL } else { 1 };
        let mut row = (1..=reach).map(|cells| column.aside(side * cells).at(-depth)).take_while(is_liquid);
        row.find_map(|start| self.grid.climb(start, column.down.into(), usize::MAX).ok())
    }

    /// Moves the columns that are furthest from their drafts by a cell.
    fn trim(&mut self, raft: &mut [Column]) {
        let surfaces = self.surfaces_by(raft);
        sort_by_number(raft, |column| (self.depths_of(column)[1] * 1024.0) as i64);
        let mut left = raft;
        for surface in &surfaces {
            let step = 1.0 / f64::from(surface.width());
            let threshold = 0.5 + SLOSHING * step + SLACK;
            let mut depth = surface.depth;
            while let (Some(highest), Some(lowest)) = (left.first(), left.last())
                && (depth - surface.depth).abs() < SWELL
            {
                let [over, under] = [depth - self.depths_of(highest)[1], self.depths_of(lowest)[1] - depth];
                if over.max(under) <= threshold {
                    break;
                }
                let next = if over > under { left.split_off_first_mut() } else { left.split_off_last_mut() };
                let Some(column) = next.filter(|column| self.is_intact(column)) else { continue };
                let submerged = self.depths_of(column)[0] - depth;
                if under >= over {
                    self.raise_column(column);
                    if submerged > 0.5 {
                        self.refill(column.at(-1), column.at(-2), surface);
                    }
                    depth += step;
                } else if self.may_lower(column) {
                    self.send_to_surface(column.at(-1), surface);
                    self.lower_column(column);
                    depth -= step;
                }
            }
        }
        while let [highest, between @ .., lowest] = left {
            if self.depths_of(lowest)[1] - self.depths_of(highest)[1] <= 1.0 + 2.0 * SLACK {
                if surfaces.is_empty()
                    && self.is_pressed(lowest)
                    && between.iter().all(|column| self.is_pressed(column))
                {
                    self.raise_column(lowest);
                }
                break;
            }
            self.trade_depth(highest, lowest);
            left = between;
        }
    }

    fn is_pressed(&self, column: &Column) -> bool {
        let below = column.at(-1);
        let pressure = self.grid.cell(below).pressure - self.air.pressure_at(&self.grid, column.at(column.height));
        let weight = self.density_at(below) * down_at(&self.gravity, below).1;
        pressure > (column.draft + BURSTING) * weight && self.is_intact(column)
    }

    /// Lowers one column, and puts the liquid from under it under another.
    fn trade_depth(&mut self, high: &mut Column, low: &mut Column) {
        let [from, to] = [high.at(-1), low.at(0)];
        let [liquid, like] = [from, low.at(-1)].map(|place| self.grid.cell(place));
        if !(self.is_intact(high) && self.is_intact(low) && self.may_lower(high)) || like.fill < BRIM {
            return;
        }
        self.raise_column(low);
        while let Some((material, fill)) = self.grid.content(from, |_| true) {
            self.grid.take(from, material, fill);
            self.grid.merge(to, &Cell { material, fill, velocity: like.velocity, ..liquid });
        }
        self.grid.adjust(to, |cell| (cell.stress, cell.pressure) = (like.stress, like.pressure));
        self.lower_column(high);
    }

    /// Hands a column's top grain to one nearby that is thinner, or to the open liquid beside it.
    fn spread(&mut self, raft: &mut [Column], nth: usize) {
        let own = raft[nth];
        let top = own.at(own.height - 1);
        if own.height < 2 || self.density_at(top) >= self.density_at(own.at(-1)) {
            return;
        }
        let mut ends = [Some(nth); 2];
        for turn in 0..2 * SPREADING {
            let side = (turn + nth) % 2;
            let way = 2 * side as i32 - 1;
            let Some(last) = ends[side] else { continue };
            let is_next =
                |&next: &usize| raft.get(next).is_some_and(|next| next.file() == raft[last].aside(way).file());
            ends[side] = last.checked_add_signed(way as isize).filter(is_next);
            let to = match ends[side].map(|next| raft[next]) {
                Some(next) => (next.height + 2 <= own.height).then(|| next.at(next.height)),
                None => self.over_liquid_in(&raft[last].aside(way)),
            };
            let is_lower = |to: Place| (IVec2::from(to) - IVec2::from(top)).dot(own.down) > 0;
            if let Some(to) = to.filter(|&to| is_lower(to) && self.has_room_at(to) && self.is_intact(&own)) {
                self.shift_grain(top, to);
                let weight = own.draft / own.height as f32;
                for (column, change) in [(Some(nth), -1), (ends[side], 1)] {
                    let Some(column) = column.map(|nth| &mut raft[nth]) else { continue };
                    column.height += change;
                    column.draft += change as f32 * weight;
                }
                return;
            }
        }
    }

    /// The cell over the liquid that is where a column might be.
    fn over_liquid_in(&self, column: &Column) -> Option<Place> {
        let is_liquid = |height: i32| {
            let (phase, fill) = self.grid.matter_at(column.at(height));
            phase.flows() && fill >= 0.5
        };
        (0..=column.height).find(|&height| is_liquid(height - 1) && !is_liquid(height)).map(|height| column.at(height))
    }
}
