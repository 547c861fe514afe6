//! Tells the host of the grains that pelt or bury a body.

use std::collections::BTreeMap;

use glam::Vec2;
use siltwater_kernels::cell::Nature;

use crate::base::angle::rotation_of;
use crate::base::event::{Contact, Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, cell_at, centre_of};
use crate::state::State;
use crate::systems::bodies::RigidBody;

/// The steps between two looks. No grain in the grid goes further than as many cells in them.
const INTERVAL: u64 = 4;
/// A slower grain only trickles. In cells a step.
const LEAST_SPEED: f32 = 0.1;
/// The shares of its top and sides against resting grains from which a body is buried, and below which it is free again.
const BURIED: f32 = 0.85;
const FREED: f32 = 0.6;

/// The grains of one material that are about to hit one body.
#[derive(Default)]
struct Shower {
    count: u32,
    /// The sums of their places and of their momenta, as the body sees them.
    places: Vec2,
    momentum: Vec2,
}

type Showers = BTreeMap<(BodyId, u8), Shower>;

impl State {
    pub(crate) fn report_grains(&mut self) {
        let listens = |body: &&RigidBody| body.reports_harm() && !body.is_paused;
        if !self.steps.is_multiple_of(INTERVAL) || !self.bodies.iter().any(|body| listens(&body)) {
            return;
        }
        let mut showers = Showers::new();
        let mut changed = Vec::new();
        for body in self.bodies.iter().filter(listens).filter(|body| body.is_active) {
            let has_grains = self.grid.may_have_particles(body.bounds(&body.pose, INTERVAL as f32 + 1.0));
            if has_grains {
                self.find_falling_grains(body, &mut showers);
            }
            let least = if body.harm.is_buried { FREED } else { BURIED };
            changed
                .extend((body.harm.is_buried != (has_grains && self.buried_share(body) >= least)).then_some(body.id));
        }
        self.find_flying_grains(&mut showers);
        for ((body, material), Shower { count, places, momentum }) in showers {
            let (way, impulse) = momentum.normalize_and_length();
            let contact = Contact { point: (places / count as f32).into(), normal: (-way).into(), impulse, force: 0.0 };
            self.events.push(Event {
                body: Some(body),
                material: Some(MaterialId(material)),
                cells: count,
                contact: Some(contact),
                ..Event::after(self.steps, EventKind::Pelted)
            });
        }
        for id in changed {
            let Ok(body) = self.bodies.find_mut(id) else { continue };
            body.harm.is_buried = !body.harm.is_buried;
            let kind = if body.harm.is_buried { EventKind::BodyBuried } else { EventKind::BodyFreed };
            self.events.push(Event { body: Some(id), ..Event::after(self.steps, kind) });
        }
    }

    fn add_grain(
        &self,
        showers: &mut Showers,
        (body, material): (BodyId, u8),
        fill: f32,
        [place, velocity]: [Vec2; 2],
    ) {
        let shower = showers.entry((body, material)).or_default();
        shower.count += 1;
        shower.places += place;
        shower.momentum += velocity * (fill * self.materials.table[usize::from(material)].density);
    }

    /// Those in the grid that will reach an edge before the next look. Grains that the body runs into do not count.
    fn find_falling_grains(&self, body: &RigidBody, showers: &mut Showers) {
        let rotation = rotation_of(body.pose.angle);
        for edge in &body.form.fine.edges {
            let (arm, normal) = (rotation.rotate(edge.middle), rotation.rotate(edge.normal));
            let point = Vec2::from(body.pose.position) + arm;
            for out in (0..INTERVAL).map(|nth| nth as f32 + 0.5) {
                let place = cell_at(point + normal * out);
                let phase = self.grid.matter_at(place).0;
                if phase.is_open() {
                    continue;
                }
                let grain = self.grid.cell(place);
                if !phase.is_grain() || grain.is_supported() {
                    break;
                }
                let velocity = Vec2::from(grain.velocity) - body.pose.velocity_at(arm);
                let closing = (-velocity.dot(normal)).min(-Vec2::from(grain.velocity).dot(normal));
                let distance = (centre_of(place) + Vec2::from(grain.com) - point).dot(normal);
                if closing > LEAST_SPEED && distance < closing * INTERVAL as f32 {
                    self.add_grain(showers, (body.id, grain.material), grain.fill, [point, velocity]);
                }
            }
        }
    }

    /// The specks that will enter a body before the next look.
    fn find_flying_grains(&self, showers: &mut Showers) {
        let grains = self
            .specks
            .flying
            .iter()
            .filter(|speck| self.materials.table[usize::from(speck.material)].phase.is_grain());
        for speck in grains.filter(|speck| speck.velocity.length() > LEAST_SPEED) {
            let way = speck.velocity * INTERVAL as f32;
            let near = self.bodies.near(Rect::around(speck.position + way / 2.0, way.abs() / 2.0));
            for body in near.filter(|body| body.reports_harm() && !body.is_paused) {
                let find = body.pixel_finder();
                let count = way.length().ceil() as u32;
                let path = (0..=count).map(|nth| speck.position + way * (nth as f32 / count as f32));
                if let Some((1.., point)) = path.enumerate().find(|&(_, point)| body.form.mask.get(find(point))) {
                    let velocity = speck.velocity - Vec2::from(body.pose.velocity);
                    self.add_grain(showers, (body.id, speck.material), speck.fill, [point, velocity]);
                }
            }
        }
    }

    /// The share of its top and sides that resting grains lie against. A wall counts as neither.
    fn buried_share(&self, body: &RigidBody) -> f32 {
        let centre = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        let down = self.gravity.at(centre).normalize_or(rotation.perp());
        let edges = body.form.fine.edges.iter().filter(|edge| rotation.rotate(edge.normal).dot(down) < 0.5);
        let outside = edges.map(|edge| cell_at(centre + rotation.rotate(edge.middle + edge.normal * 0.9)));
        let (mut all, mut buried) = (0, 0);
        for cell in outside.map(|place| self.grid.cell(place)).filter(|cell| !cell.phase().is_fixed()) {
            all += 1;
            buried += u32::from(cell.phase().is_grain() && cell.is_supported());
        }
        buried as f32 / all.max(1) as f32
    }
}
