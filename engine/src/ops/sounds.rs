//! What a host needs for sounds and effects: matter that lands, and what a body has met.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use siltwater_kernels::base::settings::FASTEST_BODY;
use siltwater_kernels::cell::{AREA, Nature, Place, SIDE};
use siltwater_kernels::solvers::flight::Speck;
use siltwater_kernels::solvers::thermal::TICK;
use siltwater_profiling::Stage;

use crate::base::event::{Contact, Event, EventKind};
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::shape::{cell_at, centre_of};
use crate::base::workers::Workers;
use crate::grid::ChunkId;
use crate::state::State;

/// Matter that is slower only trickles. It is the speed after a fall of four cells, in cells a step.
const LEAST_SPEED: f32 = 0.15;
/// Liquid slows down before it stops, so its speed is read over so many cells above.
const RUN_UP: i32 = 6;
/// It must have slowed by so much over those, or it is only gathering speed unevenly.
const LEAST_BRAKING: f32 = 0.04;
/// How far beyond a contact its material is looked for, in cells. A fast body is told a whole pass before it arrives.
const REACH: u8 = 2 * FASTEST_BODY as u8 + 2;

/// Some matter that has come down.
pub(crate) struct Landing {
    place: Place,
    material: u8,
    amount: f32,
    speed: f32,
}

impl State {
    /// What is heard of a speck that hits a cell, and flies on with a velocity if it `glances` off.
    pub(crate) fn landing_of(&self, speck: &Speck, hit: Place, glances: Option<Vec2>) -> Option<Landing> {
        // A drop that skids is heard where it stops.
        if glances.is_some() && self.materials.table[usize::from(speck.material)].phase.is_liquid() {
            return None;
        }
        let met = self.grid.find(hit).map_or(Vec2::ZERO, |(chunk, index)| chunk.velocity(index).into());
        let speed = speck.velocity.distance(glances.unwrap_or(met));
        Some(Landing { place: cell_at(speck.position), material: speck.material, amount: speck.fill, speed })
    }

    /// Adds what lands without having left the grid, and reports all of it.
    pub(crate) fn report_landings(&mut self, landings: &mut Vec<Landing>, Workers { pool, timers, .. }: &mut Workers) {
        if self.passes.time.is_multiple_of(TICK) {
            let mut jobs = Vec::from_iter(self.grid.running().iter().map(|&id| (id, Vec::new())));
            pool.for_each(jobs.iter_mut(), |(id, found)| {
                let _zone = timers.zone(Stage::Flight);
                self.find_landings(*id, found);
            });
            landings.extend(jobs.into_iter().flat_map(|job| job.1));
        }
        // The amount, and its moments of speed and of place.
        let mut sums: BTreeMap<(ChunkId, u8), (f32, f32, Vec2)> = BTreeMap::new();
        for Landing { place, material, amount, speed } in landings.drain(..) {
            if amount > 0.0 && speed >= LEAST_SPEED {
                let sum = sums.entry((self.grid.locate(place).0, material)).or_default();
                *sum = (sum.0 + amount, sum.1 + amount * speed, sum.2 + centre_of(place) * amount);
            }
        }
        self.events.extend(sums.into_iter().map(|((_, material), (amount, speeds, places))| Event {
            material: Some(MaterialId(material)),
            amount,
            speed: speeds / amount,
            place: Some(cell_at(places / amount)),
            ..Event::after(self.steps, EventKind::Landed)
        }));
    }

    /// Matter lands where it falls and the matter below it does not. Its amount is what passes there in a tick.
    fn find_landings(&self, id: ChunkId, found: &mut Vec<Landing>) {
        let Some(cells) = self.grid.live(id).map(|chunk| chunk.cells()) else { return };
        let area = self.grid.area_of(id);
        let down = IVec2::from(down_at(&self.gravity, [area.x + SIDE as i32 / 2, area.y + SIDE as i32 / 2]).0);
        let (axis, sign) = (usize::from(down.x == 0), down.element_sum() as f32);
        let fall = |place: IVec2| {
            self.grid.find(place.into()).map_or(0.0, |(chunk, index)| chunk.velocity(index)[axis] * sign)
        };
        for (index, speed) in cells.velocity[axis][..AREA].iter().map(|velocity| velocity * sign).enumerate() {
            if speed < LEAST_SPEED || !cells.phase_at(index).is_movable() {
                continue;
            }
            let place = IVec2::new(area.x + (index % SIDE) as i32, area.y + (index / SIDE) as i32);
            let below = place + down;
            if self.grid.is_airy(below.into()) || fall(below) >= LEAST_SPEED {
                continue;
            }
            let fastest = (1..=RUN_UP).map(|height| fall(place - down * height)).fold(speed, f32::max);
            if fastest > fall(below) + LEAST_BRAKING {
                let amount = cells.fill[index] * speed * TICK as f32;
                found.push(Landing { place: place.into(), material: cells.material[index], amount, speed: fastest });
            }
        }
    }

    /// Tells each touch and each blow from event `first` on what the body has met.
    pub(crate) fn name_materials(&mut self, first: usize) {
        for nth in first..self.events.len() {
            let event = self.events[nth];
            if let (EventKind::Touched | EventKind::Struck, Some(contact)) = (event.kind, event.contact) {
                self.events[nth].material = self.material_met(&event, contact).map(MaterialId);
            }
        }
    }

    fn material_met(&self, event: &Event, Contact { point, normal, .. }: Contact) -> Option<u8> {
        let normal = Vec2::from(normal);
        let across =
            |reach: f32| [0.0, -0.7, 0.7].map(|aside| Vec2::from(point) + normal * reach + normal.perp() * aside);
        let mut points = (0..REACH).map(|cells| f32::from(cells) + 0.4).flat_map(across);
        let Some(other) = event.other else {
            let solid = points.map(cell_at).find(|&place| self.grid.matter_at(place).0.is_solid());
            return solid.map(|place| self.grid.material_at(place));
        };
        let other = self.bodies.find(other).ok().filter(|body| body.is_matter())?;
        let find = other.pixel_finder();
        let met = points.find_map(|point| other.form.pixel(find(point)));
        met.or_else(|| other.form.pixels.iter().copied().find(|pixel| pixel.fill > 0.0)).map(|pixel| pixel.material)
    }
}
