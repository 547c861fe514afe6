//! The fingerprint of a world, for comparing runs.

mod rules;

use siltwater_jobs::StandardFloats;

use super::World;
use crate::base::fingerprint::Fingerprint;
use crate::state::State;

/// # Comparing runs
impl World {
    /// A fingerprint of the state, for comparing runs of one release. It is cheap enough for every frame, since it reads
    /// only the chunks that have changed since the last call. Its value does not depend on when it was called before.
    ///
    /// It covers all matter, bodies and fish, and the rules that they follow: the seed, settings, gravity,
    /// materials, reactions, sources, forces, holds, joints, focus areas and a scene's later edits. It leaves out the past, which is
    /// the step count and the totals of the ledger, so a world at rest keeps its hash. Names, colours, the host's own
    /// bytes and the functions of its rules do not count.
    pub fn hash(&self) -> u64 {
        let _floats = StandardFloats::enter();
        let State {
            grid,
            air,
            wind,
            bulk,
            specks,
            bodies,
            fish,
            materials,
            settings: _,
            gravity,
            focus,
            seed,
            steps: _,
            passes,
            emitters,
            forces,
            holds,
            // Only its edits that are still to come count.
            timeline: _,
            // The next pass turns it into bodies.
            painted: _,
            // They say when to look, and the terrain says what is found.
            doubts: _,
            footings: _,
            // These tell the host of the past, and decide nothing.
            events: _,
            reported: _,
            user_data: _,
            #[cfg(feature = "snapshot")]
                era: _,
        } = &self.state;
        let mut print = Fingerprint::default();
        print.add_whole(grid.digest(self.context.workers.isa));
        self.origin().into_iter().for_each(|along| print.add_whole(along as u64));
        air.hash(&mut print);
        wind.hash(&mut print);
        bulk.hash(&mut print);
        specks.hash(&mut print);
        bodies.hash(&mut print);
        fish.hash(&mut print);

        print.add_materials(materials);
        print.add_tuned(&self.settings());
        [passes.flood_steps, passes.tolerated, passes.ramp].into_iter().for_each(|count| print.add_whole(count.into()));
        print.add_gravity(gravity);
        print.add_list(focus, Fingerprint::add_focus);
        print.add_whole(*seed);
        print.add_whole(emitters.issued);
        print.add_list(&emitters.running, Fingerprint::add_emitter);
        print.add_list(forces, Fingerprint::add_force);
        print.add_list(self.state.timed_edits(), Fingerprint::add_timed_edit);
        holds.iter().for_each(|hold| print.add_hold(hold));
        print.finish()
    }
}
