//! The cells that a blast or a pick gets to: those in a straight line from its middle, with nothing too hard on the way.

use glam::{DVec2, Vec2};
use siltwater_kernels::cell::{Nature, Place};

use super::Burst;
use crate::base::cell_set::CellSet;
use crate::base::ray::Ray;
use crate::base::shape::{Rect, cell_at, centre_of};
use crate::state::State;

/// A ray starts so far out, so that a blast on the face of a wall acts on its open side alone.
const LEAD: f64 = 0.05;

fn rim_of(area: Rect) -> impl Iterator<Item = Place> {
    let [right, bottom] = [area.columns().end - 1, area.rows().end - 1];
    let rows = area.columns().flat_map(move |x| [[x, area.y], [x, bottom]]);
    rows.chain(area.rows().flat_map(move |y| [[area.x, y], [right, y]]))
}

/// Where the line from a point to one in `area` is first in that.
fn entry(from: Vec2, to: Vec2, area: Rect) -> Vec2 {
    let first = centre_of([area.x, area.y]) - 0.499;
    let end = centre_of([area.columns().end, area.rows().end]) - 0.501;
    let gap = (from.clamp(first, end) - from).as_dvec2().abs();
    let way = to.as_dvec2() - from.as_dvec2();
    let share = (gap / way.abs().max(DVec2::splat(1e-9))).max_element().max(LEAD / way.length().max(LEAD));
    (from.as_dvec2() + way * share).as_vec2().clamp(first, end)
}

impl State {
    /// A ray goes to each cell on the rim of the area's box, which leaves out no cell within.
    pub(super) fn exposed_to(&self, burst: &Burst) -> CellSet {
        let area = burst.target.bounds().clipped(self.grid.interior());
        let mut exposed = CellSet::new(area);
        let shields = self.shielding_bodies(burst, area);
        let stops = |place: Place| {
            let withstands = self.grid.find(place).is_some_and(|(chunk, index)| {
                let phase = chunk.phase_at(index);
                let material = chunk.material(index);
                phase.is_wall()
                    || (phase.is_terrain()
                        && !burst.breaks(&self.materials.table[usize::from(material)], centre_of(place)))
            });
            withstands || shields.contains(place)
        };
        for end in rim_of(area).filter(|_| area.meets(area)).map(centre_of) {
            let start = entry(burst.target.centre(), end, area);
            for place in [cell_at(start)].into_iter().chain(Ray::new(start, end).map(|entered| entered.place)) {
                if exposed.contains(place) || !burst.target.contains(centre_of(place)) {
                    continue;
                }
                if stops(place) {
                    break;
                }
                exposed.insert(place);
            }
        }
        exposed
    }

    /// The cells under what it cannot break of bodies. A body that it goes off in, and cannot break at all, is the bomb.
    fn shielding_bodies(&self, burst: &Burst, area: Rect) -> CellSet {
        let mut shields = CellSet::new(area);
        for body in self.bodies.near(area).filter(|body| !body.is_sensor()) {
            let find = body.pixel_finder();
            let form = &body.form;
            if !body.is_matter() && form.mask.get(find(burst.target.centre())) {
                continue;
            }
            for place in body.bounds(&body.pose, 0.0).clipped(area).cells() {
                let at = find(centre_of(place));
                let point = centre_of(place);
                let breaks = form
                    .pixel(at)
                    .is_some_and(|pixel| burst.breaks(&self.materials.table[usize::from(pixel.material)], point));
                if form.mask.get(at) && !breaks {
                    shields.insert(place);
                }
            }
        }
        shields
    }
}
