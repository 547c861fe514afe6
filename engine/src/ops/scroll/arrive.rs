//! Takes in what enters the world in a scroll.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::cell::material::{MAX_MATERIALS, MaterialSet};
use siltwater_kernels::cell::pack::Packed;
use siltwater_kernels::cell::{Carried, Nature, Place, SIDE};

use super::parcel::{Entities, Located, Parcel};
use crate::base::carried::Charge;
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::shape::Rect;
use crate::grid::{ChunkId, Entry, Grid, PackedChunk};
use crate::ops::paint::{as_paint, is_ground};
use crate::state::State;
use crate::systems::bodies::Bodies;

/// A record that is sound by itself, but that this world cannot have left.
const STALE: &str = "is not the one that this world has left in the store";

pub(crate) enum Arrival {
    New(Vec<MaterialId>),
    /// With the bounds of the bodies that have come along.
    Stored {
        entry: Entry,
        is_cut: bool,
        is_vacated: bool,
        bodies: Vec<Rect>,
    },
}

fn shifted<T: Located>(all: Vec<T>, way: Vec2) -> impl Iterator<Item = T> {
    all.into_iter().map(move |mut item| {
        item.shift(way);
        item
    })
}

impl Bodies {
    /// Returns the bounds of each.
    fn welcome(&mut self, entities: &mut Entities, way: Vec2) -> Result<Vec<Rect>, String> {
        let mut ids = BTreeMap::<BodyId, BodyId>::new();
        let mut bounds = Vec::new();
        for mut body in shifted(std::mem::take(&mut entities.bodies), way) {
            let before = body.id;
            let slot = self.slots.get(body.id.index as usize);
            if body.is_rubble() {
                self.check_count(1).map_err(|error| format!("cannot come back: {error}"))?;
                body.id = self.new_id();
            } else if slot.is_none_or(Option::is_some) || self.vacant.iter().any(|id| id.index == before.index) {
                return Err(STALE.to_owned());
            }
            ids.insert(before, body.id);
            bounds.push(body.bounds(&body.pose, 1.0));
            self.put(body);
        }
        let renamed = |id: BodyId| ids[&id];
        for mut link in entities.links.drain(..) {
            link.shift(way);
            link.bodies = link.bodies.map(|side| side.map(renamed));
            let place = self.joints.links.binary_search_by_key(&link.id, |link| link.id).err();
            self.joints.links.insert(place.filter(|_| link.id.to_bits() < self.joints.issued).ok_or(STALE)?, link);
        }
        entities.thrusts.iter_mut().for_each(|thrust| thrust.body = renamed(thrust.body));
        self.thrusts.append(&mut entities.thrusts);
        self.physics
            .touch_again(entities.touching.iter().map(|&(first, second)| (renamed(first), second.map(renamed))));
        Ok(bounds)
    }
}

impl State {
    /// Takes in the entities of the chunk that is about to enter `grid` as `id`. An error says what is wrong with that chunk.
    pub(crate) fn welcome(
        &mut self,
        parcel: Parcel,
        grid: &Grid,
        id: ChunkId,
        stored: &mut [u64; MAX_MATERIALS],
    ) -> Result<Arrival, String> {
        for (stored, matter) in stored.iter_mut().zip(parcel.matter()) {
            *stored = stored.checked_sub(matter).ok_or(STALE)?;
        }
        let Parcel { entry, is_cut, is_vacated, mut entities } = parcel;
        let way = Vec2::new(grid.area_of(id).x as f32, grid.area_of(id).y as f32);
        let bodies = self.bodies.welcome(&mut entities, way)?;
        shifted(entities.fish, way)
            .for_each(|(numbers, id, school, state)| self.fish.shoal.push(numbers, id, school, state));
        shifted(entities.specks, way).for_each(|speck| self.specks.flying.push(speck));
        self.emitters.running.extend(shifted(entities.emitters, way));
        self.forces.extend(shifted(entities.forces, way));
        self.holds.extend(shifted(entities.holds, way));
        self.gravity.attractors.extend(shifted(entities.attractors, way));
        Ok(Arrival::Stored { entry, is_cut, is_vacated, bodies })
    }

    /// Puts the chunks that have entered into the grid, and lets the world run. Returns those that are new.
    /// `soundings` are cells of new liquid, each with the pressure of what stands on it beyond the world.
    pub(crate) fn settle_in(&mut self, arrivals: Vec<(ChunkId, Arrival)>, soundings: &[(Place, f32)]) -> Vec<Rect> {
        let mut generated = Vec::new();
        let mut returned = Vec::new();
        let mut entered = Vec::new();
        let running = self.grid.focused().unwrap_or_default().to_vec();
        self.grid.open_edge(true);
        for (id, arrival) in arrivals {
            let area = self.grid.area_of(id);
            entered.push(id);
            match arrival {
                Arrival::New(cells) => {
                    self.paint_plot(id, &cells);
                    generated.push(area);
                    if self.grid.chunk(id).is_some_and(|chunk| chunk.holds(self.as_agents(self.materials.ruled))) {
                        self.grid.warm_area(area);
                    }
                }
                Arrival::Stored { entry, is_cut, is_vacated, bodies } => {
                    self.grid.receive(id, entry);
                    self.grid.cuts.extend(is_cut.then_some(id));
                    self.bodies.vacated.extend(is_vacated.then_some(area));
                    returned.extend(bodies);
                }
            }
        }
        generated.iter().for_each(|area| self.soak_new_bed(self.grid.locate([area.x, area.y]).0));
        soundings.iter().for_each(|&(place, pressure)| self.grid.adjust(place, |cell| cell.pressure = pressure));
        self.grid.open_edge(false);
        for id in Vec::from_iter(returned.iter().flat_map(|bounds| self.grid.chunks_in(bounds.grown(4)))) {
            if self.grid.chunk(id).is_some_and(|chunk| chunk.activity().sleep_timer == 0) {
                let area = self.grid.area_of(id);
                self.bodies.physics.learn_ground(&mut self.grid, area);
            }
        }
        // Chunks keep the bodies that lie over them, but where steps have run since, those may have been laid anew.
        self.bodies
            .vacated
            .extend(returned.into_iter().filter(|&bounds| running.iter().any(|area| area.meets(bounds))));
        for area in entered.into_iter().map(|id| self.grid.area_of(id)).collect::<Vec<Rect>>() {
            if self.bodies.near(area.grown(4)).next().is_some() {
                self.bodies.physics.learn_ground(&mut self.grid, area);
                self.bodies.vacated.extend(generated.contains(&area).then_some(area));
            }
        }
        self.run_only(self.focused_areas());
        generated
    }

    /// The chunk must be air, and paused.
    pub(super) fn paint_plot(&mut self, id: ChunkId, cells: &[MaterialId]) {
        let area = self.grid.area_of(id);
        let ids = Vec::from_iter(cells.iter().map(|id| id.0));
        let new = |state: &mut Self, material: MaterialId, place: [i32; 2]| {
            as_paint(state.matter((material, Charge::default()), 1.0, [0.0; 2], place))
        };
        let kinds = Vec::from_iter(materials_in(cells).iter().map(|material| new(self, MaterialId(material), [0; 2])));
        if kinds.iter().all(is_ground) {
            let carried_by =
                |id: u8| kinds.iter().find(|cell| cell.material == id).map_or(Carried::default(), |cell| cell.carried);
            let ground = Packed::of_ground(&ids, &self.materials.table).carrying(carried_by);
            self.grid.replace_chunk(id, &Arc::new(PackedChunk::of_ground(ground)));
            return self.grid.finish_generating(id);
        }
        let mut has_rigid = false;
        for (y, row) in area.rows().zip(cells.chunks(SIDE)) {
            let mut x = area.x;
            for run in row.chunk_by(|a, b| a == b) {
                let columns = x..x + run.len() as i32;
                let cell = new(self, run[0], [x, y]);
                x = columns.end;
                has_rigid = has_rigid || cell.phase().is_rigid();
                if cell.phase().is_particle() {
                    for x in columns {
                        let cell = new(self, run[0], [x, y]);
                        self.grid.replace([x, y], &cell);
                    }
                } else {
                    self.grid.spread(y, columns, &cell, |grid, place| grid.replace(place, &cell));
                }
            }
        }
        if has_rigid {
            self.note_painted(area, None);
        }
        self.grid.finish_generating(id);
    }
}

pub(crate) fn materials_in(cells: &[MaterialId]) -> MaterialSet {
    let mut materials = MaterialSet::EMPTY;
    cells.chunk_by(|a, b| a == b).for_each(|run| materials.insert(run[0].0));
    materials
}
