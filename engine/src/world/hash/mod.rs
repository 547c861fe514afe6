//! Fingerprints of a world, for comparing runs.

mod rules;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::{Carried, SIDE};

use super::World;
use crate::base::fingerprint::Fingerprint;
use crate::base::materials::MaterialId;
use crate::base::shape::Rect;
use crate::grid::ChunkRef;
use crate::state::State;

impl Fingerprint {
    fn add_strip(&mut self, chunk: ChunkRef, strip: Rect) {
        // Plain ground is all the same but for its place, and a vast level is little else.
        let mut last = None;
        let mut tail = Vec::new();
        let is_plain = chunk.is_plain_ground();
        for (x, index) in strip.columns().zip(strip.y as usize % SIDE * SIDE + strip.x as usize % SIDE..) {
            let material = chunk.material(index);
            if material == MaterialId::AIR.0 {
                continue;
            }
            if last.replace(material) != Some(material) || !is_plain {
                // The phase, the material and the fill follow from the contents.
                let ([_, numbers @ ..], [_, _, flags @ ..]) = chunk.get(index).flatten();
                tail.clear();
                tail.extend_from_slice(numbers.map(f32::to_le_bytes).as_flattened());
                tail.extend_from_slice(&flags);
                chunk.contents(index).for_each(|(material, fill)| {
                    tail.extend([material.into(), fill].map(f32::to_le_bytes).as_flattened())
                });
                let carried = chunk.carried(index);
                if carried != Carried::default() {
                    tail.extend(carried.map(f32::to_le_bytes).as_flattened());
                }
            }
            self.add([x as f32, strip.y as f32]);
            self.add_bytes(&tail);
        }
    }

    /// All but the cells. It names each field of the state, so that a new one cannot be forgotten.
    fn add_rest(&mut self, state: &State) {
        let State {
            grid: _,
            materials,
            settings,
            gravity,
            emitters,
            forces,
            timeline: _,
            specks,
            air,
            focus,
            bodies,
            fish,
            events: _,
            reported: _,
            painted: _,
            #[cfg(feature = "snapshot")]
                era: _,
            seed,
            steps: _,
        } = state;
        self.add_whole(*seed);
        self.add_tuned(settings);
        self.add_gravity(gravity);
        self.add_materials(materials);
        self.add_list(&emitters.running, Self::add_emitter);
        self.add_list(forces, Self::add_force);
        self.add_list(state.timed_edits(), Self::add_timed_edit);
        self.add_list(focus, Self::add_focus);
        specks.hash(self);
        air.hash(self);
        bodies.hash(self);
        fish.hash(self);
    }
}

impl World {
    /// A fingerprint of the state, for comparing runs of one release. It reads every cell.
    ///
    /// It covers all matter, bodies and fish, and the rules that they follow: the seed, settings, gravity, materials,
    /// reactions, sources, forces, joints, focus areas and a scene's later edits. It leaves out the step count, so a
    /// world at rest keeps its hash, and the names and colours of materials, bodies and schools.
    pub fn hash(&self) -> u64 {
        let _floats = StandardFloats::enter();
        let mut print = Fingerprint::default();
        self.strips().for_each(|(chunk, strip)| print.add_strip(chunk, strip));
        for gas in self.gases() {
            let [x, y] = gas.place.map(|along| along as f32);
            print.add([x, y, gas.material.0.into(), gas.fill, gas.temperature, gas.value]);
        }
        print.add_rest(&self.state);
        print.finish()
    }

    /// A fingerprint for finding a desync, cheap enough for every frame: of the cells, it reads only the chunks that have
    /// changed since the last call. It does not depend on when it was called before.
    ///
    /// It is another number than [`World::hash`], and also covers the step count, the ledger and the next ids.
    pub fn running_hash(&mut self) -> u64 {
        let _floats = StandardFloats::enter();
        let mut print = Fingerprint::default();
        print.add_whole(self.state.grid.digest(&mut self.context.workers.pool, self.context.workers.isa));
        let State { grid, emitters, bodies, fish, steps, .. } = &self.state;
        let counters = [*steps, emitters.issued, bodies.joints.issued, fish.issued.into()];
        grid.ledger.added.iter().chain(&grid.ledger.removed).chain(&counters).for_each(|&total| print.add_whole(total));
        print.add_list(&bodies.vacant, |print, id| print.add_whole(id.to_bits()));
        self.origin().into_iter().for_each(|along| print.add_whole(along as u64));
        print.add_rest(&self.state);
        print.finish()
    }
}
