//! The liquid that a body displaces: that beside it, carried across, level by level.

use glam::Vec2;

use super::outline::Surroundings;
use super::rigid_body::RigidBody;
use super::senses::{Level, Touch, Waterline};
use crate::base::angle::rotation_of;
use crate::base::shape::{cell_at, centre_of};

/// Amounts of liquid, as cells of depth and as their mass.
#[derive(Clone, Copy, Default)]
pub(super) struct Column {
    pub(super) depth: f32,
    pub(super) mass: f32,
}

impl Waterline {
    pub(super) fn read(&mut self, body: &RigidBody, touches: &[Touch], down: Vec2, world: &Surroundings) {
        let centre = Vec2::from(body.pose.position);
        let across = down.perp();
        let mut top = 0.0_f32;
        let mut bottom = 0.0_f32;
        let mut half_width = 0.5_f32;
        // A few touches may miss the body's ends, but its box does not.
        let is_sparse = touches.len() < body.form.fine.edges.len();
        let corners = is_sparse.then(|| body.form.corners(rotation_of(body.pose.angle)));
        for arm in touches.iter().map(|touch| touch.arm).chain(corners.into_iter().flatten()) {
            let depth = arm.dot(down);
            let aside = arm.dot(across).abs();
            top = top.min(depth);
            bottom = bottom.max(depth);
            half_width = half_width.max(aside);
        }
        // Levels line up with the rows of cells, so that a part-filled row gives the surface to a fraction.
        let start = centre_of(cell_at(centre + down * (top - 1.5))) - down * 0.5;
        self.origin = centre + down * (start - centre).dot(down);
        self.down = down;
        self.half_width = half_width;
        self.ends = [top, bottom].map(|depth| centre + down * (depth + depth.signum()));
        self.levels.clear();
        self.levels.resize((bottom - top) as usize + 5, [None; 2]);
        for (touch, open) in touches.iter().filter_map(|touch| Some((touch, touch.open?))) {
            if let Some(level) = self.levels.get_mut((open.centre - self.origin).dot(down) as usize) {
                // The wetter of two cells is the outer: the inside of a hull is dry.
                let known = &mut level[usize::from(touch.arm.dot(across) > 0.0)];
                *known = Some(known.filter(|known| known.wet >= open.wet).unwrap_or(open));
            }
        }
        for (nth, level) in self.levels.iter_mut().enumerate() {
            let depth = (self.origin - centre).dot(down) + nth as f32 + 0.5;
            // Near a corner the outline can miss a level.
            if level.iter().all(Option::is_none) && (top..bottom).contains(&depth) {
                *level = [-1.0, 1.0]
                    .map(|side| world.open(centre + down * depth + across * (side * (half_width + 1.0)), 0.0));
            }
        }
        let mut last: Level =
            self.levels.iter().find_map(|level| level[0].or(level[1])).map_or([None; 2], |open| [Some(open); 2]);
        let mut sum = [Vec2::ZERO; 2];
        self.sums.clear();
        self.sums.push(sum);
        for &[left, right] in &self.levels {
            last = [left.or(right).or(last[0]), right.or(left).or(last[1])];
            for (sum, open) in sum.iter_mut().zip(last.map(Option::unwrap_or_default)) {
                *sum += Vec2::new(open.wet, open.wet * open.density);
            }
            self.sums.push(sum);
        }
    }

    /// The liquid between the top level and a point.
    fn above(&self, point: Vec2) -> Vec2 {
        let offset = point - self.origin;
        let depth = offset.dot(self.down).clamp(0.0, self.levels.len() as f32 - 1e-3);
        let level = depth as usize;
        let side = (0.5 + 0.5 * offset.dot(self.down.perp()) / self.half_width).clamp(0.0, 1.0);
        // Liquid lies at the bottom of its level.
        let partial = |side: usize| {
            let before = self.sums[level][side];
            let within = self.sums[level + 1][side] - self.sums[level][side];
            before + within * ((within.x - (level as f32 + 1.0 - depth)).max(0.0) / within.x.max(1e-6))
        };
        partial(0).lerp(partial(1), side)
    }

    /// The liquid within `height` above a point. `overhead` is what lies above the top level.
    pub(super) fn column(&self, point: Vec2, height: f32, overhead: Column) -> Column {
        let beyond = (height - (point - self.origin).dot(self.down)).clamp(0.0, overhead.depth);
        let amount = self.above(point) - self.above(point - self.down * height);
        Column { depth: amount.x + beyond, mass: amount.y + beyond * overhead.mass / overhead.depth.max(1e-6) }
    }

    /// Follows the liquid above the body up to its surface, as far as the search may go.
    pub(super) fn overhead(&self, world: &Surroundings) -> Column {
        let points = (0..world.settings.surface_search_radius).map(|nth| self.origin - self.down * (nth as f32 + 0.5));
        let is_under =
            world.open(self.ends[0], 0.0).is_none_or(|open| open.wet > 0.5) && self.sums[1] != [Vec2::ZERO; 2];
        let cells = points.map_while(|point| world.open(point, 0.0).filter(|open| is_under && open.wet > 0.0));
        cells.fold(Column::default(), |sum, open| Column {
            depth: sum.depth + open.wet,
            mass: sum.mass + open.wet * open.density,
        })
    }

    /// How far below a dry point the surface lies, if the search finds it.
    pub(super) fn clearance(&self, point: Vec2, world: &Surroundings) -> Option<f32> {
        let to_end = self.levels.len() as f32 - (point - self.origin).dot(self.down);
        let beside = self.above(point + self.down * to_end).x;
        if beside > 0.0 {
            return Some(to_end - beside);
        }
        let points = (0..world.settings.surface_search_radius).map(|nth| self.ends[1] + self.down * nth as f32);
        let open = points.map_while(|point| world.open(point, 0.0)).find(|open| open.wet > 0.0)?;
        Some((open.centre - point).dot(self.down) + 0.5 - open.wet)
    }
}
