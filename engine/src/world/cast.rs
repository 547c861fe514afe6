//! Rays and boxes swept through the cells.

use glam::Vec2;
use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::Cover;

use super::World;
use crate::base::error::{COORDINATES, Result, check_range};
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, centre_of};
use crate::ops::query::Hit;

/// How far a box may overlap a cell and only touch it, so that it slides along a floor that it stands on.
const SKIN: f32 = 0.01;

/// What stops a cast.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Obstacles {
    /// Grains, rigid materials, terrain, walls and bodies.
    #[default]
    Solids,
    /// Those, and cells more than half full of liquid.
    SolidsAndLiquids,
}

impl World {
    /// Follows a ray from one point to another. The boundary wall always stops it. [`World::cast_line`] takes a filter.
    pub fn cast_ray(
        &self,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        obstacles: Obstacles,
    ) -> Result<Option<Hit>> {
        let _floats = StandardFloats::enter();
        self.cast_box([0.0; 2], from, to, obstacles)
    }

    /// Sweeps an upright box of `size`, whose centre goes from one point to another.
    pub fn cast_box(
        &self,
        size: impl Into<[f32; 2]>,
        from: impl Into<[f32; 2]>,
        to: impl Into<[f32; 2]>,
        obstacles: Obstacles,
    ) -> Result<Option<Hit>> {
        let _floats = StandardFloats::enter();
        let size = size.into();
        let from = from.into();
        let to = to.into();
        check_range("size", &size, [0.0, World::SIZES[1] as f32])?;
        check_range("from", &from, COORDINATES)?;
        check_range("to", &to, COORDINATES)?;
        let (half, from, way) = (Vec2::from(size) / 2.0, Vec2::from(from), Vec2::from(to) - Vec2::from(from));
        let core = (half - SKIN).max(Vec2::ZERO);
        let span = |centre: Vec2| [(centre - core).floor().as_ivec2(), (centre + core).floor().as_ivec2()];
        let mut corners = span(from);
        // The last column and row that the leading edges have entered.
        let mut lead = glam::IVec2::select(way.cmpgt(Vec2::ZERO), corners[1], corners[0]);
        let mut fraction = 0.0;
        let mut normal = Vec2::ZERO;
        let step = way.signum().as_ivec2();
        loop {
            let mut cells = Rect::from_ranges(corners[0].x..corners[1].x + 1, corners[0].y..corners[1].y + 1).cells();
            if let Some(cell) = cells.find(|&cell| self.stops(cell, obstacles)) {
                let body = (self.state.grid.covered(cell) >= Cover::FIRM)
                    .then(|| self.state.bodies.at(centre_of(cell)))
                    .flatten();
                let position = (from + way * fraction).into();
                let material = body.and_then(|id| self.matter_of_body(id, cell)).unwrap_or(self.cell(cell).material);
                return Ok(Some(Hit { fraction, position, normal: normal.into(), cell, material, body }));
            }
            let crossing = |axis: usize| {
                let face = lead[axis] + step[axis].max(0);
                let sign = step[axis] as f32;
                if way[axis] == 0.0 {
                    f32::INFINITY
                } else {
                    ((face as f32 - from[axis] - sign * half[axis]) / way[axis]).max(fraction)
                }
            };
            let axis = usize::from(crossing(1) < crossing(0));
            fraction = crossing(axis);
            normal = Vec2::AXES[axis] * -step[axis] as f32;
            if fraction > 1.0 {
                return Ok(None);
            }
            lead[axis] += step[axis];
            corners = span(from + way * fraction);
            if way[1 - axis] != 0.0 {
                corners = [corners[0].min(lead), corners[1].max(lead)];
            }
            corners[0][axis] = lead[axis];
            corners[1][axis] = lead[axis];
        }
    }

    /// The material of a body's pixel that is nearest to a cell.
    fn matter_of_body(&self, id: BodyId, place @ [x, y]: [i32; 2]) -> Option<MaterialId> {
        let chips = self.state.bodies.find(id).ok()?.chips_near(Rect::new(x, y, 1, 1));
        let distances = chips.map(|chip| (chip.position.distance_squared(centre_of(place)), chip.pixel.material));
        distances.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, material)| MaterialId(material))
    }

    fn stops(&self, place: [i32; 2], obstacles: Obstacles) -> bool {
        let (phase, fill) = self.state.grid.matter_at(place);
        phase.is_solid()
            || self.state.grid.covered(place) >= Cover::FIRM
            || (obstacles == Obstacles::SolidsAndLiquids && fill > 0.5)
    }
}
