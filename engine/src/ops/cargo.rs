//! Grains on a body move in its frame: whenever it or its belt has gone a cell aside, or it has gone one down, so do they.

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::{Cell, Cover, Nature, Place, Vessels};

use super::silt::shove::shove;
use crate::base::angle::rotation_of;
use crate::base::gravity::down_at;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::base::shape::{cell_at, centre_of};
use crate::grid::Grid;
use crate::state::State;
use crate::systems::bodies::{Edge, Pose, RigidBody};

/// The open cells that may lie within a load, as under one whose body is sinking.
const SLACK: usize = 2;
/// A faster grain is only passing.
const FALLING: f32 = 0.3;
/// A body that has gone further in a pass was put there, and leaves its load behind.
const LONGEST_HAUL: i32 = 16;

/// Liquid seeps from this surplus in its cell, by up to so many cells.
const SQUEEZED: f32 = 0.03;
const LONGEST_SEEP: i32 = 64;

/// An edge that bears grains.
struct Foot {
    /// The cell over it before the body moved, and how far it has gone since.
    place: IVec2,
    shift: i32,
    /// How far a sloping belt takes its grains up on that way.
    lift: i32,
}

/// The grains that lie on a body, from a cell upwards.
fn load_from(grid: &Grid, foot: IVec2, down: IVec2) -> impl Iterator<Item = Place> {
    let is_load = move |place: Place| {
        let phase = grid.matter_at(place).0;
        let rests = |cell: Cell| !cell.is_grounded() && Vec2::from(cell.velocity).dot(down.as_vec2()) < FALLING;
        (phase.is_grain() && rests(grid.cell(place))).then_some(true).or(phase.is_open().then_some(false))
    };
    let cells = (0..)
        .map(move |height| Place::from(foot - down * height))
        .map_while(move |place| Some((place, is_load(place)?)));
    let mut open = 0;
    cells
        .take_while(move |&(_, is_load)| {
            open = if is_load { 0 } else { open + 1 };
            open <= SLACK
        })
        .filter_map(|(place, is_load)| is_load.then_some(place))
}

fn haul(grid: &mut Grid, from: Place, down: IVec2, [shift, lift]: [i32; 2]) {
    let at = |nth: i32| IVec2::from(from) + down.perp() * (nth * shift.signum()) - down * (lift * nth / shift.abs());
    let way = (1..=shift.abs()).map(|nth| Place::from(at(nth)));
    let open = way.take_while(|&place| grid.matter_at(place).0.is_open());
    if let Some(to) = open.filter(|&place| grid.covered(place) < Cover::CRUSHING).last() {
        let grain = grid.cell(from);
        grid.move_particle(from, to, &grain);
    }
}

impl State {
    /// The bodies that have `moved` lie over their new cells already, and still know their last pose.
    pub(crate) fn carry_cargo(&mut self, moved: &[usize]) {
        for body in
            moved.iter().filter_map(|&slot| self.bodies.slots[slot].as_ref()).filter(|body| body.walker.is_none())
        {
            let Some(before) = body.stamped else { continue };
            let down = IVec2::from(down_at(&self.gravity, cell_at(body.pose.position.into())).0);
            let [then, now] = [before, body.pose].map(|pose| body.bounds(&pose, 4.0));
            // The answer may be yes in vain, and not after a snapshot. So all that counts lies within this margin.
            if !self.grid.may_have_particles(then) && !self.grid.may_have_particles(now) {
                continue;
            }
            let nearby = self.grid.nearby(now);
            if nearby.has_loose || (then != now && self.grid.nearby(then).has_loose) {
                carry(&mut self.grid, body, down);
                lower(&mut self.grid, body, down);
            }
            if nearby.has_liquid && nearby.has_loose {
                let is_light = |material: u8| {
                    self.materials.table[usize::from(material)].density < body.state.liquid_density.max(1.0)
                };
                shove(&mut self.grid, body, down, is_light);
            }
            if nearby.has_liquid {
                seep(&mut self.grid, body, down);
            }
        }
    }

    /// Hauls the grains on each belt as far as it runs in this pass of the bodies.
    pub(crate) fn run_belts(&mut self) {
        let times = [self.steps, self.steps + u64::from(self.passes.body_stride())];
        for body in self.bodies.iter().filter(|body| body.properties().belt_speed != 0.0 && body.is_awake()) {
            if body.is_sensor() || !self.grid.may_have_particles(body.bounds(&body.pose, 4.0)) {
                continue;
            }
            let down = IVec2::from(down_at(&self.gravity, cell_at(body.pose.position.into())).0);
            let rotation = rotation_of(body.pose.angle);
            let feet = tops(body, &body.pose, down).map(|edge| {
                let speed = body.properties().belt_speed * rotation.rotate(edge.normal).dot(down.as_vec2());
                let [before, after] = times.map(|steps| (steps as f64 * f64::from(speed)).floor() as i64);
                let shift = (after - before) as i32;
                let place = cell_over(edge, &body.pose, rotation, down);
                // Its height in the middle of each column, so that the lifts along it add up to its rise.
                let [point, normal] =
                    [Vec2::from(body.pose.position) + rotation.rotate(edge.middle), rotation.rotate(edge.normal)];
                let [downward, side] = [down, down.perp()].map(|way| way.as_vec2());
                let depth = |columns: i32| {
                    let aside = (centre_of(place.into()) - point).dot(side) + columns as f32;
                    (point.dot(downward) - aside * normal.dot(side) / normal.dot(downward) + Cover::BEARING).floor()
                        as i32
                };
                Foot { place, shift, lift: depth(0) - depth(shift) }
            });
            haul_heaps(&mut self.grid, feet.collect(), down);
        }
    }
}

/// Drops each column whose floor has just sunk from under it. Left to fall, it would weigh nothing for a while.
fn lower(grid: &mut Grid, body: &RigidBody, down: IVec2) {
    let rotation = rotation_of(body.pose.angle);
    let downward = down.as_vec2();
    for edge in body.form.fine.edges.iter().filter(|edge| rotation.rotate(edge.normal).dot(downward) < -0.5) {
        let over = Vec2::from(body.pose.position) + rotation.rotate(edge.middle) - downward * (1.0 - Cover::BEARING);
        let gap = IVec2::from(cell_at(over));
        if !grid.matter_at((gap - down).into()).0.is_grain()
            || !grid.matter_at(gap.into()).0.is_open()
            || grid.covered(gap.into()) >= Cover::BEARING
        {
            continue;
        }
        for place in (1..).map(|height| gap - down * height) {
            let grain = grid.cell(place.into());
            if !(grain.phase().is_grain() && grain.is_supported() && !grain.is_grounded()) {
                break;
            }
            grid.move_particle(place.into(), (place + down).into(), &grain);
        }
    }
}

/// Lets liquid that a body squeezes against grains rise through them. In a pocket it would be as hard as steel.
fn seep(grid: &mut Grid, body: &RigidBody, down: IVec2) {
    let rotation = rotation_of(body.pose.angle);
    for edge in &body.form.fine.edges {
        let pocket = cell_at(Vec2::from(body.pose.position) + rotation.rotate(edge.middle + edge.normal * 0.3));
        if grid.surplus(pocket) < SQUEEZED {
            continue;
        }
        let is_grain = |place: &Place| grid.matter_at(*place).0.is_grain();
        let above = (1..LONGEST_SEEP).map(|height| Place::from(IVec2::from(pocket) - down * height));
        let mut way =
            above.take_while(|&place| !grid.matter_at(place).0.is_fixed() && grid.covered(place) < Cover::SEALED);
        if let Some(exit) = way
            .by_ref()
            .take(SLACK)
            .find(is_grain)
            .and_then(|_| way.find(|&place| grid.level(place).is_some() && grid.surplus(place) < SQUEEZED))
        {
            grid.pour(pocket, exit, grid.surplus(pocket).min(1.0));
        }
    }
}

/// The edges that face up in a pose.
fn tops<'a>(body: &'a RigidBody, pose: &Pose, down: IVec2) -> impl Iterator<Item = &'a Edge> + use<'a> {
    let rotation = rotation_of(pose.angle);
    body.form.fine.edges.iter().filter(move |edge| rotation.rotate(edge.normal).dot(down.as_vec2()) < -0.5)
}

fn cell_over(edge: &Edge, pose: &Pose, rotation: Vec2, down: IVec2) -> IVec2 {
    IVec2::from(cell_at(Vec2::from(pose.position) + rotation.rotate(edge.middle) - down.as_vec2() * 0.2))
}

fn carry(grid: &mut Grid, body: &RigidBody, down: IVec2) {
    let Some(before) = body.stamped else { return };
    let [old, new] = [before.angle, body.pose.angle].map(rotation_of);
    let feet = tops(body, &before, down).map(|edge| {
        let place = cell_over(edge, &before, old, down);
        Foot { place, shift: (cell_over(edge, &body.pose, new, down) - place).dot(down.perp()), lift: 0 }
    });
    haul_heaps(grid, feet.collect(), down);
}

fn haul_heaps(grid: &mut Grid, mut feet: Vec<Foot>, down: IVec2) {
    let side = down.perp();
    if feet.iter().all(|foot| foot.shift == 0) {
        return;
    }
    feet.retain(|foot| load_from(grid, foot.place, down).next().is_some());
    sort_by_number(&mut feet, |foot| foot.place.dot(side).into());
    // A heap goes as one, with the edge under its middle.
    for heap in feet.chunk_by(|a, b| (b.place - a.place).dot(side) <= 2) {
        let shift = heap[heap.len() / 2].shift;
        if shift != 0 && shift.abs() <= LONGEST_HAUL {
            let load_of = |foot: &Foot| {
                let lift = foot.lift;
                load_from(grid, foot.place, down).map(move |place| (place, lift))
            };
            let mut grains = Vec::from_iter(heap.iter().flat_map(load_of));
            sort_by_rank(&mut grains, |&([x, y], _)| {
                [IVec2::new(x, y).dot(side) * -shift.signum(), x + y].map(i64::from)
            });
            grains.dedup_by_key(|grain| grain.0);
            grains.into_iter().for_each(|(place, lift)| haul(grid, place, down, [shift, lift]));
        }
    }
}
