//! What bodies know of their contacts, as a snapshot carries it. Every value that comes back is checked.

use glam::Vec2;
use siltwater_kernels::cell::SIDE;

use super::pairs::{Load, Pair, Pairs};
use super::solver_body::SolverBody;
use super::terrain::{Ground, SolidCells};
use super::{Physics, broad_phase};
use crate::base::error::{Result, damaged, ensure};
use crate::base::ids::BodyId;
use crate::base::workers::Workers;
use crate::grid::{Grid, SLEEP_DELAY};
use crate::systems::bodies::rigid_body::RigidBody;
use crate::systems::bodies::rules::Rules;

/// Names the layout, which is our own. Records with another tag are dropped, and the contacts are found anew.
const TAG: &str = "siltwater contacts 2";

/// Each body's still steps; each pair's ids and loads; each chunk's hard ground, and its grains.
type Stored = (Vec<u32>, Vec<(u64, Option<u64>, Vec<[[f32; 2]; 3]>)>, [Vec<(u32, Vec<u64>)>; 2]);

impl Physics {
    pub(crate) fn record(&self, slots: &[Option<RigidBody>]) -> Option<(String, Vec<u8>)> {
        let pair = |Pair { bodies: (first, second), loads }: &Pair| {
            let loads = loads.iter().map(|load| [load.anchor.into(), load.normal.into(), load.impulse]);
            (first.to_bits(), second.map(BodyId::to_bits), loads.collect())
        };
        let stored: Stored = (
            slots.iter().flatten().map(|body| body.still_steps).collect(),
            self.pairs.0.iter().map(pair).collect(),
            [&self.ground.hard, &self.ground.bed]
                .map(|all| all.0.iter().map(|(&id, rows)| (id as u32, rows.to_vec())).collect()),
        );
        Some((TAG.to_owned(), postcard::to_allocvec(&stored).ok().filter(|_| !slots.is_empty())?))
    }

    /// Finds what touches, for a snapshot that does not say. Bodies sleep on, unless a change was yet to reach them.
    pub(crate) fn find_anew(slots: &mut [Option<RigidBody>], grid: &mut Grid, rules: Rules) -> Self {
        for body in slots.iter_mut().flatten() {
            let mut near = grid.chunks_in(body.bounds(&body.pose, 1.0)).filter_map(|id| grid.chunk(id));
            if body.resting_under.is_none() || near.any(|chunk| chunk.activity().terrain_changed) {
                body.wake();
            } else {
                body.still_steps = SLEEP_DELAY;
            }
        }
        let mut physics = Self::default();
        grid.report_all_terrain();
        for body in slots.iter().flatten() {
            physics.ground.refresh(grid, body.bounds(&body.pose, 4.0), &mut SolidCells::default());
        }
        let still = |body| SolverBody { is_awake: true, ..SolverBody::new(body, [0.0; 3], 1.0) };
        let mut solver_bodies = Vec::from_iter(slots.iter().map(|body| body.as_ref().map(still)));
        let found = broad_phase::search(&mut solver_bodies, &[], (&physics.ground, grid, rules), &mut Workers::alone());
        physics.pairs.update((slots, &solver_bodies), &vec![Vec2::X; slots.len()], &found, &mut drop);
        physics
    }

    /// Nothing, if the record is of another layout.
    pub(crate) fn restore(
        (tag, bytes): &(String, Vec<u8>),
        slots: &mut [Option<RigidBody>],
        grid: &Grid,
    ) -> Result<Option<Self>> {
        if tag != TAG {
            return Ok(None);
        }
        let (still_steps, pairs, terrain): Stored = postcard::from_bytes(bytes).map_err(damaged)?;
        let is_whole = still_steps.len() == slots.iter().flatten().count();
        ensure(is_whole && still_steps.iter().all(|&steps| steps <= SLEEP_DELAY), "a body's rest is out of range")?;
        slots.iter_mut().flatten().zip(still_steps).for_each(|(body, steps)| body.still_steps = steps);
        let load = |[anchor, normal, impulse]: [[f32; 2]; 3]| Load {
            anchor: Vec2::from(anchor),
            normal: normal.into(),
            impulse,
        };
        let pairs = Vec::from_iter(pairs.into_iter().map(|(first, second, loads)| Pair {
            bodies: (BodyId::from_bits(first), second.map(BodyId::from_bits)),
            loads: loads.into_iter().map(load).collect(),
        }));
        let is_sound = |pair: &Pair| {
            pair.ids().all(|id| (id.index as usize) < slots.len()) && pair.loads.iter().all(Load::is_sound)
        };
        ensure(
            pairs.is_sorted_by(|a, b| a.bodies < b.bodies) && pairs.iter().all(is_sound),
            "a contact is out of range",
        )?;
        let chunk = |(id, rows): (u32, Vec<u64>)| {
            let rows = <[u64; SIDE]>::try_from(rows).ok().filter(|_| (id as usize) < grid.chunk_count());
            Ok((id as usize, rows.ok_or_else(|| damaged("some terrain is out of place"))?.into()))
        };
        let [hard, bed] = terrain.map(|all| all.into_iter().map(chunk).collect::<Result<_>>().map(SolidCells));
        Ok(Some(Self { ground: Ground { hard: hard?, bed: bed?, contours: Default::default() }, pairs: Pairs(pairs) }))
    }
}
