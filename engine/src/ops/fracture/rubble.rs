//! A piece that has long lain on the ground becomes part of it.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{Cell, Cover, Nature, Place, stress};

use super::{GROUND_INTERVAL, Tally};
use crate::base::angle::rotation_of;
use crate::base::event::{Event, EventKind};
use crate::base::gravity::down_at;
use crate::base::ids::BodyId;
use crate::base::shape::{Rect, cell_at, centre_of, floored, sides_of};
use crate::state::State;
use crate::systems::bodies::{Chip, Control, RigidBody};

/// A piece is looked at once a second, and so many looks in a row must find it still.
const TURNS: u64 = 240 / GROUND_INTERVAL;
const LOOKS: u8 = 10;
/// A cell with more of another body over it stays open, or that would be wedged.
const MOST_OVERLAP: f32 = 0.1;

/// Gives each pixel a cell of its own, with no holes between them, by turning them in three shears (Paeth, 1986).
fn laid_out(body: &RigidBody) -> Vec<(IVec2, Chip)> {
    let rotation = rotation_of(body.pose.angle);
    let pivot = floored(body.form.centre);
    let origin = floored(Vec2::from(body.pose.position) + body.arm_of(rotation, pivot.into()));
    let quarters = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
    let nearest = |a: &IVec2, b: &IVec2| a.as_vec2().dot(rotation).total_cmp(&b.as_vec2().dot(rotation));
    let quarter = quarters.into_iter().max_by(nearest).unwrap_or(IVec2::X);
    let Vec2 { x: cosine, y: sine } = IVec2::new(quarter.x, -quarter.y).as_vec2().rotate(rotation);
    let shear = |along: i32, slope: f32| (along as f32 * slope + 0.5).floor() as i32;
    let cell = |at: [i32; 2]| {
        let mut offset = quarter.rotate(IVec2::from(at) - pivot);
        offset.x += shear(offset.y, -sine / (1.0 + cosine));
        offset.y += shear(offset.x, sine);
        offset.x += shear(offset.y, -sine / (1.0 + cosine));
        Some((origin + offset, body.chip(rotation, at)?))
    };
    body.form.mask.solid().filter_map(cell).collect()
}

impl State {
    /// Pieces take turns, so that a heap does not settle in one step.
    pub(super) fn settle_rubble(&mut self) {
        let turn = (self.steps / GROUND_INTERVAL % TURNS) as usize;
        for slot in (turn..self.bodies.slots.len()).step_by(TURNS as usize) {
            let Some(body) = self.bodies.slots[slot].as_ref().filter(|body| body.is_matter() && !body.is_paused) else {
                continue;
            };
            let speed = Vec2::from(body.pose.velocity).length().max(body.pose.spin.abs() * body.form.radius);
            let lies =
                speed <= self.settings.sleep_speed && !body.is_afloat() && body.traits.control == Control::Dynamic;
            let (id, looks) = (body.id, if lies && !body.properties().stays_body { body.still_looks + 1 } else { 0 });
            if looks < LOOKS || !self.rejoin(id) {
                self.bodies.slots[slot].iter_mut().for_each(|body| body.still_looks = looks % LOOKS);
            }
        }
    }

    /// Says whether it could.
    fn rejoin(&mut self, id: BodyId) -> bool {
        let Ok(body) = self.bodies.find(id) else { return false };
        let is_ground =
            body.form.pixels.iter().all(|pixel| pixel.fill == 0.0 || self.material(pixel.material).phase.is_terrain());
        if !is_ground
            || body.walker.is_some()
            || self.bodies.joints.links.iter().any(|link| link.bodies.contains(&Some(id)))
        {
            return false;
        }
        let place = cell_at(body.pose.position.into());
        let (cells, down) = (laid_out(body), IVec2::from(down_at(&self.gravity, place).0));
        let phase = |place: IVec2| self.grid.matter_at(place.into()).0;
        // A map could not keep the footing of a chunk that leaves.
        let is_bed = |place: IVec2| {
            self.grid.origin.is_none() && phase(place).is_grain() && self.grid.cell(place.into()).is_grounded()
        };
        let bears = |place: IVec2| phase(place).is_fixed() || is_bed(place);
        let is_borne = |&shift: &IVec2| cells.iter().any(|cell| bears(cell.0 + shift + down));
        let Some(shift) = [IVec2::ZERO, down].into_iter().find(is_borne) else { return false };
        let free = cells.iter().map(|cell| cell.0 + shift).filter(|&cell| phase(cell).is_open());
        let is_joined =
            free.clone().any(|cell| sides_of(cell.into()).into_iter().any(|side| phase(side.into()).is_fixed()));
        let footing = Vec::from_iter(free.map(|cell| cell + down).filter(|&below| is_bed(below)));
        if !is_joined && footing.is_empty() {
            return false;
        }
        if self.grid.meets_paused(body.bounds(&body.pose, 4.0)) {
            return false;
        }
        self.bodies.remove(id);
        footing.into_iter().for_each(|place| self.footings.insert(&self.grid, place.into()));
        let left =
            Vec::from_iter(cells.iter().filter(|(cell, chip)| !self.set_pixel_down((cell + shift).into(), chip)));
        let mut tally = Tally::default();
        for &(cell, chip) in left {
            // What overlaps the ground goes to the top of its column.
            let mut column = (1..=i32::from(u8::MAX)).map(|height| Place::from(cell + shift - down * height));
            let top = column.find(|&place| !self.grid.matter_at(place).0.is_fixed());
            if !top.is_some_and(|top| self.set_pixel_down(top, &chip)) {
                self.break_chip(Chip { velocity: Vec2::ZERO, ..chip }, &mut tally);
            }
        }
        self.report_broken(&mut tally, place);
        let event = Event::after(self.steps, EventKind::Settled);
        self.events.push(Event { body: Some(id), place: Some(place), cells: cells.len() as u32, ..event });
        true
    }

    /// Says whether there was room.
    fn set_pixel_down(&mut self, place: Place, &Chip { pixel, carried, .. }: &Chip) -> bool {
        let overlaps =
            |body: &RigidBody| !body.is_sensor() && body.cover_in(&body.pose)(centre_of(place)) > MOST_OVERLAP;
        let phase = self.grid.matter_at(place).0;
        // A grain that has got right under the piece makes way, or the ground would have seams of it.
        let is_free = (phase.is_open() || (phase.is_grain() && self.grid.covered(place) >= Cover::SEALED))
            && !self.bodies.near(Rect::new(place[0], place[1], 1, 1)).any(overlaps);
        let has_room = is_free && !self.grid.is_paused_at(place) && self.make_room(place);
        if has_room {
            let phase = self.material(pixel.material).phase as u8;
            let mut cell = Cell { phase, material: pixel.material, fill: pixel.fill, carried, ..Cell::AIR };
            cell.stress[stress::LOOK] = pixel.look.number();
            self.grid.set_down(place, &cell, false);
        }
        has_room
    }
}
