//! A body shoves the particles that float in its way. To liquid they are a wall, so a raft of leaves would else stop a boat.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{Cover, Nature, Place};

use crate::base::angle::rotation_of;
use crate::base::shape::{cell_at, centre_of};
use crate::grid::Grid;
use crate::systems::bodies::RigidBody;

/// An edge that advances more slowly shoves nothing, so that a floater can rest among them. In cells a step.
const LEAST_SPEED: f32 = 0.004;
/// How far ahead of an edge it shoves. The liquid that it displaces needs the gap to get away.
const REACHES: [f32; 2] = [0.5, 1.5];
/// The deepest raft that counts as afloat, and the longest row of it that gives way.
const DEEPEST_RAFT: i32 = 12;
const LONGEST_ROW: i32 = 256;
/// A row goes on across a gap of so many cells.
const WIDEST_PORE: i32 = 2;

/// Whether a cell holds a loose particle that liquid bears, at most through others.
fn floats(grid: &Grid, place: IVec2, down: IVec2) -> bool {
    let is_loose =
        |place: IVec2| grid.matter_at(place.into()).0.is_loose_solid() && !grid.cell(place.into()).is_grounded();
    let below = (0..DEEPEST_RAFT).map(|depth| place + down * depth).find(|&place| !is_loose(place));
    below.is_some_and(|below| {
        below != place && grid.matter_at(below.into()).0.flows() && grid.covered(below.into()) < Cover::BEARING
    })
}

/// Each row gives way by its first particle going to its far end. `is_light` tells the materials that do not sink.
pub(crate) fn shove(grid: &mut Grid, body: &RigidBody, down: IVec2, is_light: impl Fn(u8) -> bool) {
    let centre = Vec2::from(body.pose.position);
    let rotation = rotation_of(body.pose.angle);
    let side = down.perp();
    let (middle, half) = body.form.turned_box(rotation);
    let beam = half.dot(side.abs().as_vec2()) + REACHES[1] + 0.5;
    for edge in &body.form.fine.edges {
        let (arm, normal) = (rotation.rotate(edge.middle), rotation.rotate(edge.normal));
        if body.pose.velocity_at(arm).dot(normal) < LEAST_SPEED || normal.dot(down.as_vec2()) < -0.5 {
            continue;
        }
        let outward = if (arm - middle).dot(side.as_vec2()) < 0.0 { -side } else { side };
        let is_clear = |place: Place| (centre_of(place) - centre - middle).dot(outward.as_vec2()) > beam;
        for from in REACHES.map(|reach| cell_at(centre + arm + normal * reach)) {
            if !floats(grid, from.into(), down) || !is_light(grid.material_at(from)) || !grid.may_jostle(from) {
                continue;
            }
            let row = (1..LONGEST_ROW).map(|nth| Place::from(IVec2::from(from) + outward * nth));
            let is_passable = |&place: &Place| {
                !grid.matter_at(place).0.is_fixed() && grid.covered(place) < Cover::SEALED && !grid.is_paused_at(place)
            };
            let is_free = |&place: &Place| {
                is_clear(place) && grid.matter_at(place).0.is_open() && grid.covered(place) < Cover::BEARING
            };
            // Pores do not count, or the raft would be packed into a heap.
            let mut free = 0;
            let is_beyond = |place: &Place| {
                free = if is_free(place) { free + 1 } else { 0 };
                free > WIDEST_PORE
            };
            let end = row.take_while(is_passable).find(is_beyond);
            if let Some(to) = end.map(|end| Place::from(IVec2::from(end) - outward * WIDEST_PORE)) {
                let particle = grid.cell(from);
                // The liquid there goes on ahead. In the particle's place it would be squeezed over the bow.
                grid.press_aside(to);
                grid.move_particle(from, to, &particle);
                grid.note_jostle(from);
            }
        }
    }
}
