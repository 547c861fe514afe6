//! Sorts out what leaves the world in a scroll, and shifts what stays.

use std::collections::BTreeMap;

use glam::{I64Vec2, Vec2};

use super::parcel::{Entities, Located, Parcel};
use crate::base::error::COORDINATES;
use crate::base::ids::BodyId;
use crate::base::shape::cell_at;
use crate::grid::{ChunkId, Grid, Slide};
use crate::state::State;
use crate::systems::bodies::Bodies;
use crate::systems::fish::FishSet;

/// Hands things to the chunks that leave.
struct Sorter<'a> {
    /// As it is before the scroll.
    grid: &'a Grid,
    /// What the scroll adds to a place.
    way: Vec2,
    parcels: BTreeMap<ChunkId, Parcel>,
}

impl Sorter<'_> {
    fn size(&self) -> Vec2 {
        Vec2::new(self.grid.bounds().width as f32, self.grid.bounds().height as f32)
    }

    fn is_inside(&self, place: Vec2) -> bool {
        place.cmpge(-self.way).all() && place.cmplt(self.size() - self.way).all()
    }

    /// The nearest chunk to a place, if that leaves, and else any that does.
    fn carrier(&self, place: Vec2) -> ChunkId {
        let (nearest, _) = self.grid.locate(cell_at(place.clamp(Vec2::ZERO, self.size() - 1.0)));
        let first = self.parcels.keys().next().copied().unwrap_or(nearest);
        if self.parcels.contains_key(&nearest) { nearest } else { first }
    }

    /// The entities of a chunk, and what makes a place relative to it. With none, the shift of what stays.
    fn destination(&mut self, carrier: Option<ChunkId>) -> (Option<&mut Entities>, Vec2) {
        let Some((id, parcel)) = carrier.and_then(|id| Some((id, self.parcels.get_mut(&id)?))) else {
            return (None, self.way);
        };
        let area = self.grid.area_of(id);
        (Some(&mut parcel.entities), -Vec2::new(area.x as f32, area.y as f32))
    }

    /// Returns those that stay.
    fn sort<T: Located>(
        &mut self,
        all: impl IntoIterator<Item = T>,
        stays: fn(&Self, Vec2) -> bool,
        list: fn(&mut Entities) -> &mut Vec<T>,
    ) -> Vec<T> {
        let mut staying = Vec::new();
        for mut item in all {
            let carrier = (!stays(self, item.place())).then(|| self.carrier(item.place()));
            let (entities, way) = self.destination(carrier);
            item.shift(way);
            entities.map_or(&mut staying, list).push(item);
        }
        staying
    }

    /// For what acts from afar.
    fn is_in_range(&self, place: Vec2) -> bool {
        (place + self.way).abs().max_element() <= COORDINATES[1]
    }

    /// For each slot, the chunk that its body leaves with. Bodies that touch or are joined go once all are outside.
    fn carriers_of(&self, bodies: &Bodies) -> Vec<Option<ChunkId>> {
        let mut leaders = Vec::from_iter(0..bodies.slots.len());
        let leader = |leaders: &mut [usize], mut slot: usize| {
            while leaders[slot] != slot {
                (leaders[slot], slot) = (leaders[leaders[slot]], leaders[slot]);
            }
            slot
        };
        let touching = bodies.physics.touching().map(|(first, second)| [Some(first), second]);
        for pair in bodies.joints.links.iter().map(|link| link.bodies).chain(touching) {
            if let [Some(a), Some(b)] = pair.map(|id| id.filter(|&id| bodies.find(id).is_ok())) {
                let [a, b] = [a, b].map(|id| leader(&mut leaders, id.index as usize));
                leaders[a.max(b)] = a.min(b);
            }
        }
        // Each group goes by the body that is nearest to the grid, unless one stays inside.
        let mut nearest: BTreeMap<usize, (f32, Vec2)> = BTreeMap::new();
        for body in bodies.iter() {
            let place = body.place();
            let distance =
                if self.is_inside(place) { -1.0 } else { place.distance(place.clamp(Vec2::ZERO, self.size())) };
            let known = nearest.entry(leader(&mut leaders, body.id.index as usize)).or_insert((distance, place));
            *known = if distance < known.0 { (distance, place) } else { *known };
        }
        let carrier = |slot: usize| {
            let &(distance, place) = nearest.get(&leader(&mut leaders, slot))?;
            (distance >= 0.0).then(|| self.carrier(place))
        };
        (0..bodies.slots.len()).map(carrier).collect()
    }

    fn sort_fish(&mut self, fish: &mut FishSet) {
        let staying = self.sort(std::mem::take(&mut fish.shoal).iter(), Self::is_inside, |entities| &mut entities.fish);
        for (numbers, id, school, state) in staying {
            fish.shoal.push(numbers, id, school, state);
        }
        fish.lures.retain(|lure| self.is_in_range(lure.at.into()));
        fish.lures.iter_mut().for_each(|lure| lure.at = (Vec2::from(lure.at) + self.way).into());
    }

    fn sort_bodies(&mut self, bodies: &mut Bodies, slide: Slide) {
        let carriers = self.carriers_of(bodies);
        let carrier = |id: BodyId| carriers[id.index as usize];
        for mut link in std::mem::take(&mut bodies.joints.links) {
            let (entities, way) = self.destination(link.bodies[1].and_then(carrier));
            link.shift(way);
            entities.map_or(&mut bodies.joints.links, |entities| &mut entities.links).push(link);
        }
        for thrust in std::mem::take(&mut bodies.thrusts)
            .into_iter()
            .filter(|thrust| bodies.find(thrust.body).is_ok())
            .collect::<Vec<_>>()
        {
            self.destination(carrier(thrust.body))
                .0
                .map_or(&mut bodies.thrusts, |entities| &mut entities.thrusts)
                .push(thrust);
        }
        let mut unsupported = Vec::new();
        for pair @ (first, second) in bodies.physics.touching() {
            let ids = [first, second.unwrap_or(first)];
            match (ids.iter().all(|&id| bodies.find(id).is_ok()), self.destination(carrier(first)).0) {
                (true, Some(entities)) => entities.touching.push(pair),
                (true, None) => {}
                (false, _) => unsupported.extend(ids),
            }
        }
        unsupported.into_iter().for_each(|id| bodies.find_mut(id).into_iter().for_each(|body| body.wake()));
        bodies.physics.scroll(slide, |id| carrier(id).is_none());
        for (slot, &carrier) in carriers.iter().enumerate() {
            let Some(mut body) = bodies.slots[slot].take() else { continue };
            // A change of the ground that it has yet to notice would be old by the time that it returns.
            let mut near = self.grid.chunks_in(body.bounds(&body.pose, 1.0)).filter(|&id| slide.moved(id).is_none());
            if near.any(|id| {
                self.grid
                    .chunk(id)
                    .is_some_and(|chunk| chunk.activity().sleep_timer > 0 && chunk.activity().terrain_changed)
            }) {
                body.wake();
            }
            let (entities, way) = self.destination(carrier);
            body.shift(way);
            match entities {
                Some(entities) => {
                    body.is_rubble().then(|| bodies.retire(body.id));
                    entities.bodies.push(body);
                }
                None => bodies.put(body),
            }
        }
        bodies.vacated = bodies.vacated.iter().filter_map(|&area| slide.area(area)).collect();
        slide.apply_to(&mut bodies.growing);
    }
}

impl State {
    /// Returns a parcel for each chunk that leaves `grid`, which is not yet scrolled and is not changed.
    pub(crate) fn send_off(&mut self, grid: &Grid, slide: Slide) -> BTreeMap<ChunkId, Parcel> {
        let parcel = |id: ChunkId| Parcel {
            entry: grid.entry(id),
            is_cut: grid.cuts.contains(&id),
            is_vacated: self.bodies.vacated.iter().any(|area| area.meets(grid.area_of(id))),
            entities: Entities::default(),
        };
        let parcels =
            (0..grid.chunk_count()).filter(|&id| slide.moved(id).is_none()).map(|id| (id, parcel(id))).collect();
        let mut sorter = Sorter { grid, way: I64Vec2::from(slide.shift()).as_vec2(), parcels };

        let Self {
            grid: _,
            air,
            wind,
            bulk,
            specks,
            bodies,
            fish,
            materials: _,
            settings: _,
            gravity,
            focus,
            seed: _,
            steps: _,
            passes: _,
            emitters,
            forces,
            holds,
            // A world on a map has none.
            timeline: _,
            painted,
            doubts,
            // A world on a map has none either.
            footings: _,
            events,
            reported,
            user_data: _,
            era: _,
        } = self;
        air.translate(slide);
        wind.translate(slide);
        bulk.translate(slide);
        doubts.translate(slide);
        sorter.sort_bodies(bodies, slide);
        sorter.sort_fish(fish);
        for speck in sorter.sort(std::mem::take(specks).iter(), Sorter::is_inside, |entities| &mut entities.specks) {
            specks.flying.push(speck);
        }
        emitters.running =
            sorter.sort(emitters.running.drain(..), Sorter::is_inside, |entities| &mut entities.emitters);
        *forces = sorter.sort(forces.drain(..), Sorter::is_inside, |entities| &mut entities.forces);
        *holds = sorter.sort(holds.drain(..), Sorter::is_inside, |entities| &mut entities.holds);
        gravity.attractors =
            sorter.sort(gravity.attractors.drain(..), Sorter::is_in_range, |entities| &mut entities.attractors);
        focus.iter_mut().for_each(|focus| focus.shift(sorter.way.into()));
        painted.retain_mut(|paint| slide.area(paint.area).map(|area| paint.area = area).is_some());
        for event in events.iter_mut().chain(reported) {
            if let Some(place) = &mut event.place {
                *place = (glam::IVec2::from(*place).as_vec2() + sorter.way).as_ivec2().into();
            }
            if let Some(contact) = &mut event.contact {
                contact.point = (Vec2::from(contact.point) + sorter.way).into();
            }
        }
        sorter.parcels
    }
}
