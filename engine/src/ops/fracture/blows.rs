//! A fast body breaks the terrain in its way, and a piece that is hit hard breaks up.

use glam::{IVec2, Vec2};
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::{Nature, Place};

use super::Tally;
use crate::base::angle::rotation_of;
use crate::base::event::{Contact, EventKind};
use crate::base::ids::BodyId;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::base::ray::Ray;
use crate::base::shape::cell_at;
use crate::state::State;
use crate::systems::bodies::{Chip, Control, RigidBody};
use crate::systems::flight::Throw;

/// A slower edge breaks nothing, however heavy its body. In cells a step.
const LEAST_SPEED: f32 = 0.5;
/// The energy that breaks a cell with a hardness of 1.
const TOUGHNESS: f32 = 30.0;
/// The share of its speed with which the debris flies.
const SPRAY: f32 = 0.3;
/// A piece with a hardness of 1 breaks if a blow changes its speed by so much.
const SHATTERING: f32 = 0.65;
/// It gets no more cracks, and they lie no closer.
const MOST_CRACKS: f32 = 6.0;
const CLOSEST: f32 = 8.0;

impl State {
    /// It comes before the contacts, which would else stop the body.
    pub(crate) fn break_through(&mut self) {
        let is_fast = |body: &&RigidBody| {
            let is_solid = body.traits.control == Control::Dynamic && body.walker.is_none() && !body.is_sensor();
            Vec2::from(body.pose.velocity).length_squared() > LEAST_SPEED * LEAST_SPEED && is_solid && body.is_awake()
        };
        for id in Vec::from_iter(self.bodies.iter().filter(is_fast).map(|body| body.id)) {
            self.ram(id);
        }
    }

    /// The terrain that a body would enter in this pass, each cell with its distance, the nearest first.
    fn cells_in_the_way(&self, body: &RigidBody) -> Vec<(f32, Place)> {
        let velocity = Vec2::from(body.pose.velocity);
        let reach = velocity.length() * pass_length(&self.body_settings()) + 1.0;
        let mut cells = Vec::new();
        if !self.grid.chunks_in(body.bounds(&body.pose, reach)).any(|id| self.grid.has_terrain(id)) {
            return cells;
        }
        let gives = |place: Place| {
            self.material_in(place).is_breakable() && !self.is_cell_held(place) && !self.grid.is_paused_at(place)
        };
        let rotation = rotation_of(body.pose.angle);
        for edge in body.form.fine.edges.iter().filter(|edge| rotation.rotate(edge.normal).dot(velocity) > LEAST_SPEED)
        {
            let start = Vec2::from(body.pose.position) + rotation.rotate(edge.middle - edge.normal * 0.3);
            let way =
                Ray::ahead(start, velocity, reach).filter(|entered| self.grid.matter_at(entered.place).0.is_fixed());
            cells.extend(
                way.take_while(|entered| gives(entered.place)).map(|entered| (entered.fraction * reach, entered.place)),
            );
        }
        // It would jam in a hole of just its own width.
        let aside = velocity.normalize().perp().round().as_ivec2();
        for nth in 0..cells.len() {
            let (distance, place) = cells[nth];
            let beside = [aside, -aside].map(|way| Place::from(IVec2::from(place) + way));
            cells.extend(beside.into_iter().filter(|&place| gives(place)).map(|place| (distance, place)));
        }
        sort_by_rank(&mut cells, |&(distance, [x, y])| [i64::from(y) << 32 | i64::from(x), distance.to_bits().into()]);
        cells.dedup_by_key(|cell| cell.1);
        sort_by_number(&mut cells, |cell| cell.0.to_bits().into());
        cells
    }

    /// It breaks a layer at a time, for as long as its energy pays for all of one.
    fn ram(&mut self, id: BodyId) {
        let Ok(body) = self.bodies.find(id) else { return };
        let (velocity, cells) = (Vec2::from(body.pose.velocity), self.cells_in_the_way(body));
        let Some(&(nearest, first)) = cells.first() else { return };
        let energy = 0.5 * body.mass() * velocity.length_squared();
        let (mut left, mut tally) = (energy, Tally::default());
        for layer in cells.chunk_by(|a, b| (a.0 - nearest) as i32 == (b.0 - nearest) as i32) {
            let cost = TOUGHNESS * layer.iter().map(|cell| self.material_in(cell.1).hardness).sum::<f32>();
            if cost > left {
                break;
            }
            left -= cost;
            for &(_, place) in layer {
                self.break_cell(place, &mut tally);
                if self.grid.matter_at(place).0.is_movable() {
                    self.launch(Throw { place, velocity: self.scatter_at(place) * (SPRAY * velocity.length()) });
                }
            }
        }
        if let Ok(body) = self.bodies.find_mut(id) {
            body.pose.velocity = (velocity * (left / energy).sqrt()).into();
        }
        self.report_broken(&mut tally, first);
    }

    /// Follows up the touches from event `first` on.
    pub(crate) fn feel_blows(&mut self, first: usize) {
        for nth in first..self.events.len() {
            let event = self.events[nth];
            let (EventKind::Touched, Some(contact)) = (event.kind, event.contact) else { continue };
            if event.other.is_none() {
                self.doubt_point_load(Vec2::from(contact.point) + Vec2::from(contact.normal));
            }
            [event.body, event.other].into_iter().flatten().for_each(|id| self.shatter(id, contact));
        }
    }

    /// The cracks run along the blow, and lean a little each its own way.
    fn shatter(&mut self, id: BodyId, Contact { point, normal, impulse, .. }: Contact) {
        let Some(body) =
            self.bodies.find_dynamic(id).ok().filter(|body| !body.is_paused && !body.properties().stays_body)
        else {
            return;
        };
        let Some(pixel) = body.form.pixels.iter().find(|pixel| pixel.fill > 0.0) else { return };
        let material = self.material(pixel.material);
        let violence = (impulse / body.mass() / SHATTERING).powi(2) / material.hardness.max(1e-3);
        if violence < 1.0 || !material.is_breakable() {
            return;
        }
        let (centre, across) = (Vec2::from(body.pose.position), Vec2::from(normal).perp());
        let offsets = body.chips().map(|chip| (chip.position - centre).dot(across));
        let [least, most] = offsets.fold([0.0_f32; 2], |[least, most], offset| [least.min(offset), most.max(offset)]);
        let count = violence.min(MOST_CRACKS).min((most - least) / CLOSEST) as i32;
        let crack = |nth: i32| {
            let through = centre + across * (least + (most - least) * nth as f32 / (count + 1) as f32);
            let chance = self.scatter_at(cell_at(through));
            (through + across * (2.0 * chance.y), (across + across.perp() * (0.5 * chance.x)).normalize())
        };
        let cracks = Vec::from_iter((1..=count).map(crack));
        let is_cracked =
            |chip: &Chip| cracks.iter().any(|&(through, across)| (chip.position - through).dot(across).abs() < 0.6);
        let mut tally = Tally::default();
        self.chip_body(id, body.bounds(&body.pose, 1.0), is_cracked)
            .into_iter()
            .for_each(|chip| self.break_chip(chip, &mut tally));
        self.report_broken(&mut tally, cell_at(point.into()));
    }
}
