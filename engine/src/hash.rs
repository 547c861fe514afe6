//! Fingerprints of a world, for comparing runs.

use siltwater_kernels::cell::{Carried, SIDE};
use siltwater_kernels::flight::Speck;
use xxhash_rust::xxh3::Xxh3;

use crate::store::ChunkRef;
use crate::{MaterialId, Pose, Rect, World};

/// The hasher is slow on a few bytes at a time, so it gets so many.
const BATCH: usize = 1 << 14;

#[derive(Default)]
struct Fingerprint {
    hasher: Xxh3,
    bytes: Vec<u8>,
}

impl Fingerprint {
    #[inline]
    fn add_bytes(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.bytes.len() >= BATCH {
            self.hasher.update(&self.bytes);
            self.bytes.clear();
        }
    }

    #[inline]
    fn add<const COUNT: usize>(&mut self, numbers: [f32; COUNT]) {
        self.add_bytes(numbers.map(f32::to_le_bytes).as_flattened());
    }

    fn add_carried(&mut self, carried: Carried) {
        if carried != [0.0; 2] {
            self.add(carried);
        }
    }

    fn add_strip(&mut self, chunk: ChunkRef, strip: Rect) {
        // Plain ground is all the same but for its place, and a vast level is little else.
        let (mut last, mut tail, is_plain) = (None, Vec::new(), chunk.is_plain_ground());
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
            }
            self.add([x as f32, strip.y as f32]);
            self.add_bytes(&tail);
            self.add_carried(if is_plain { [0.0; 2] } else { chunk.carried(index) });
        }
    }

    /// Flying matter, bodies, joints and enclosed air.
    fn add_movers(&mut self, world: &World) {
        for Speck { position, velocity, fill, material, shade, carried } in world.state.specks() {
            self.add([position.x, position.y, velocity.x, velocity.y, fill, material.into(), shade.into()]);
            self.add_carried(carried);
        }
        for body in world.bodies() {
            let Pose { position: [x, y], velocity: [vx, vy], angle, spin } = body.pose();
            self.add([x, y, vx, vy, angle, spin, body.mass(), body.inertia()]);
        }
        for all in world.state.bodies.iter().filter_map(|body| body.carried.as_deref()) {
            all.iter().for_each(|&carried| self.add(carried));
        }
        for joint in world.joints() {
            self.add([joint.id().to_bits() as f32, joint.force()]);
        }
        world.state.grid.pockets.iter().for_each(|pocket| self.add([pocket.gas, pocket.pressure]));
    }

    fn finish_with_fish(mut self, world: &World) -> u64 {
        world.state.fish.shoal.numbers.iter().flatten().for_each(|&number| self.add([number]));
        self.hasher.update(&self.bytes);
        self.hasher.digest()
    }
}

impl World {
    /// A fingerprint of the state, for comparing runs of one release. It reads every cell.
    pub fn hash(&self) -> u64 {
        let mut print = Fingerprint::default();
        self.strips().for_each(|(chunk, strip)| print.add_strip(chunk, strip));
        for gas in self.gases() {
            let [x, y] = gas.place.map(|along| along as f32);
            print.add([x, y, gas.material.0.into(), gas.fill, gas.temperature, gas.value]);
        }
        print.add_movers(self);
        for pixel in self.state.bodies.iter().flat_map(|body| &body.form.pixels) {
            print.add([pixel.material.into(), pixel.fill, pixel.look.number()]);
        }
        print.finish_with_fish(self)
    }

    /// A fingerprint for finding a desync, cheap enough for every frame: of the cells, it reads only the chunks that have
    /// changed since the last call. It is another number than [`World::hash`], and does not depend on when it was called before.
    pub fn running_hash(&mut self) -> u64 {
        let mut print = Fingerprint::default();
        print.add_bytes(&self.state.grid.digest(&mut self.machinery.crew, self.machinery.isa).to_le_bytes());
        let ledger = &self.state.grid.ledger;
        let totals = ledger.added.iter().chain(&ledger.removed).chain([&self.state.steps]);
        self.origin().iter().for_each(|along| print.add_bytes(&along.to_le_bytes()));
        totals.for_each(|total| print.add_bytes(&total.to_le_bytes()));
        print.add_movers(self);
        print.finish_with_fish(self)
    }
}
