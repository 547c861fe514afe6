//! Moves and collides bodies: the broad phase, the narrow phase, and a solver for contacts and joints.

mod bed;
mod blow;
mod broad_phase;
mod contact;
mod crush;
mod graph;
mod islands;
mod joint;
mod joint_constraint;
mod manifolds;
mod narrow_phase;
mod pairs;
mod plough;
#[cfg(feature = "snapshot")]
mod record;
mod resolve;
mod restitution;
mod rolling;
mod row;
#[cfg(feature = "snapshot")]
mod scroll;
mod sleep;
mod solver;
mod solver_body;
mod squeeze;
mod surface;
mod terrain;
mod terrain_contour;
mod welds;

use glam::Vec2;
use parry2d::bounding_volume::Aabb;
use siltwater_kernels::base::settings::{FASTEST_BODY, Settings, pass_length};
use siltwater_kernels::stencil::gravity::Gravity;
use siltwater_profiling::Stage;

use super::contour::Segment;
use super::describe::{Control, Pose, wrapped};
use super::hull;
use super::joints::Link;
use super::rigid_body::RigidBody;
use super::rules::Rules;
use crate::base::angle::rotation_of;
use crate::base::error::Result;
use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::ray::Ray;
use crate::base::shape::cell_at;
use crate::base::workers::Workers;
use crate::grid::{Grid, SLEEP_DELAY};
use broad_phase::Found;
use pairs::Pairs;
use resolve::Resolved;
use solver_body::{EXTRACTION, SolverBody, Twist};
use terrain::{Ground, LONGEST_OVERHANG, SolidCells};
use terrain_contour::CONTEXT;

/// A body that hardly moves sleeps up to so many times sooner.
const QUICKEST_SLEEP: u32 = 8;

pub(crate) fn check_control(_: Control) -> Result<()> {
    Ok(())
}

#[derive(Clone, Default)]
pub(crate) struct Physics {
    ground: Ground,
    pairs: Pairs,
}

impl Physics {
    /// Those that the contacts carry over to the next pass.
    pub(super) fn impulses_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.pairs.0.iter_mut().flat_map(|pair| &mut pair.loads).flat_map(|load| &mut load.impulse)
    }

    /// Each body that presses on the ground, with a point of it in its own frame, and the impulse there in the last pass.
    pub(super) fn loads_on_terrain(&self) -> impl Iterator<Item = (BodyId, Vec2, Vec2)> {
        let pairs = self.pairs.0.iter().filter(|pair| pair.bodies.1.is_none());
        pairs.flat_map(|pair| {
            pair.loads
                .iter()
                .map(|load| (pair.bodies.0, load.anchor, load.normal * (load.impulse[0] * row::SUBSTEPS as f32)))
        })
    }

    /// Adds the segments of hard terrain in an area near an active body. Both are seen from `origin`.
    pub(crate) fn terrain_in(&self, grid: &Grid, area: Aabb, origin: Vec2, segments: &mut Vec<Segment>) {
        self.ground.segments_in(grid, area, origin, segments);
    }

    pub(super) fn step(
        &mut self,
        slots: &mut [Option<RigidBody>],
        links: &mut Vec<Link>,
        grid: &mut Grid,
        rules @ Rules { gravity, settings, .. }: Rules,
        workers: &mut Workers,
        report: &mut impl FnMut(Event),
    ) {
        let is_there = |id: BodyId| slots[id.index as usize].as_ref().is_some_and(|body| body.id == id);
        if !slots.iter().flatten().any(RigidBody::is_awake) && self.pairs.0.iter().all(|pair| pair.ids().all(is_there))
        {
            return;
        }
        let pass = pass_length(settings);
        let (mut solver_bodies, mut found) = self.meet(slots, links, (grid, rules), workers);
        let mut zone = workers.timers.zone(Stage::Bodies);
        let backs = Vec::from_iter(
            solver_bodies.iter().map(|solver_body| solver_body.as_ref().map_or(Vec2::X, SolverBody::back)),
        );
        let is_moved = |slot: usize| {
            solver_bodies[slot].is_some_and(|solver_body| solver_body.is_awake && solver_body.is_dynamic())
        };
        let mut taut = Vec::from_iter(links.iter_mut().filter(|link| link.slots().into_iter().flatten().any(is_moved)));
        let mut resolved = Resolved::default();
        if !found.contacts.is_empty() || !taut.is_empty() {
            self.pairs.recall(slots, &backs, &mut found.contacts);
            drop(zone);
            resolved = resolve::resolve(&mut solver_bodies, &mut found, &mut taut, (pass, workers));
            zone = workers.timers.zone(Stage::Bodies);
        }
        // What a motor moves stays awake, however slow it is.
        let driving = taut.iter().filter(|link| link.is_driving(&solver_bodies, pass));
        let driven = Vec::from_iter(
            driving
                .flat_map(|link| link.slots())
                .flatten()
                .filter(|&slot| solver_bodies[slot].is_some_and(|own| own.is_dynamic())),
        );
        let parted = self.pairs.update((slots, &solver_bodies), &backs, &found, report);
        let awake = solver_bodies.iter().enumerate().filter_map(|(slot, solver_body)| {
            Some((slot, *solver_body.as_ref().filter(|solver_body| solver_body.is_awake)?))
        });
        let poses = Vec::from_iter(awake.map(|(slot, solver_body)| (slot, self.finish(solver_body, grid, settings))));
        for (slot, pose) in poses {
            slots[slot].iter_mut().for_each(|body| arrive(body, pose, settings));
        }
        driven.into_iter().for_each(|slot| slots[slot].iter_mut().for_each(RigidBody::wake));
        crush::report(slots, &resolved.squeezes, pass, report);
        for (slot, stall) in resolved.stalls {
            slots[slot].iter_mut().for_each(|press| press.stall = stall);
        }
        for id in parted.iter().flat_map(|pair| pair.ids()) {
            slots[id.index as usize].iter_mut().filter(|body| body.resting_under.is_some()).for_each(RigidBody::wake);
        }
        for link in links.extract_if(.., |link| link.joint.strength.is_some_and(|strength| link.force > strength)) {
            link.slots().into_iter().flatten().for_each(|slot| slots[slot].iter_mut().for_each(RigidBody::wake));
            let [other, body] = link.bodies;
            report(Event { body, other, joint: Some(link.id), ..Event::after(0, EventKind::Snapped) });
        }
        if settings.sleep {
            sleep::settle(slots, &self.pairs, links, grid, gravity);
        }
        drop(zone);
    }

    /// Finds the contacts among the active bodies. If that wakes a sleeper, which may wake any other, it takes them all.
    fn meet<'a>(
        &self,
        slots: &'a [Option<RigidBody>],
        links: &[Link],
        (grid, rules): (&Grid, Rules),
        workers: &mut Workers,
    ) -> (Vec<Option<SolverBody<'a>>>, Found) {
        let pass = pass_length(rules.settings);
        let solver_body = |body: &'a RigidBody| {
            let solver_body = SolverBody::new(body, body.acceleration(rules.gravity), pass);
            self.unless_entombed(SolverBody { is_awake: body.is_awake(), ..solver_body }, grid, pass)
        };
        let mut among = |everyone: bool| {
            let zone = workers.timers.zone(Stage::Bodies);
            let mut solver_bodies = Vec::from_iter(
                slots.iter().map(|body| body.as_ref().filter(|body| everyone || body.is_active).map(solver_body)),
            );
            for [a, b] in links.iter().filter_map(Link::pair).flat_map(|[a, b]| [[a, b], [b, a]]) {
                if solver_bodies[b].is_none()
                    && solver_bodies[a].as_ref().is_some_and(|solver_body| solver_body.is_awake)
                {
                    solver_bodies[b] = slots[b].as_ref().map(solver_body);
                }
            }
            drop(zone);
            let found = broad_phase::search(&mut solver_bodies, links, (&self.ground, grid, rules), workers);
            (solver_bodies, found)
        };
        let first = among(false);
        if first.1.has_woken && slots.iter().flatten().any(|body| !body.is_active) { among(true) } else { first }
    }

    /// The pose in which a body ends the pass.
    fn finish(&self, mut solver_body: SolverBody, grid: &Grid, settings: &Settings) -> Pose {
        let pass = pass_length(settings);
        if !solver_body.is_solved {
            solver_body.fly();
        }
        self.stop_at_walls(&mut solver_body, grid);
        let Twist { linear, angular } = solver_body.twist.capped(FASTEST_BODY * pass, solver_body.form.radius);
        let position = solver_body.frame.translation.into();
        let velocity = (linear / pass).into();
        wrapped(Pose { position, angle: solver_body.angle, velocity, spin: angular / pass })
    }

    /// Reads the terrain near the active bodies, and wakes those that a change of it, or of the matter around them, can affect.
    pub(super) fn survey(
        &mut self,
        slots: &mut [Option<RigidBody>],
        grid: &mut Grid,
        gravity: &Gravity,
        settings: &Settings,
    ) {
        let mut changes = SolidCells::default();
        for body in slots.iter().flatten().filter(|body| body.is_active) {
            let speed = Vec2::from(body.pose.velocity).length().min(FASTEST_BODY);
            // A disc would feel a slope change its shape as more of it is read.
            let context = if body.form.disc.is_some() { CONTEXT as f32 } else { LONGEST_OVERHANG };
            let margin = context + 3.0 + speed * pass_length(settings);
            self.ground.refresh(grid, body.bounds(&body.pose, margin), &mut changes);
        }
        for body in slots.iter_mut().flatten().filter(|body| body.is_active && !body.is_awake()) {
            let is_undermined = !changes.0.is_empty() && changes.meets(grid, body.bounds(&body.pose, 0.5));
            if is_undermined || body.is_disturbed(grid, gravity) || (!settings.sleep && body.resting_under.is_some()) {
                body.wake();
            }
        }
    }

    /// Contacts hold a fast body off what it is heading for. This holds it off the rest: the corner that it would cut, and
    /// the wall that it is knocked into. Its middle never crosses terrain.
    fn stop_at_walls(&self, solver_body: &mut SolverBody, grid: &Grid) {
        let heart =
            solver_body.frame.rotation * solver_body.form.hull.heart + Vec2::from(solver_body.body.pose.position);
        let way =
            solver_body.frame.translation + rotation_of(solver_body.angle).rotate(solver_body.form.hull.heart) - heart;
        let is_solid = |place: [i32; 2]| self.ground.hard.is_solid(grid, place);
        let hit = Ray::new(heart, heart + way).find(|entered| is_solid(entered.place));
        if let Some(hit) = hit.filter(|_| !is_solid(cell_at(heart))) {
            // It stays clear as a whole, or it would be left stuck through a thin wall.
            let inward = hit.step.as_vec2();
            let clear = (hit.fraction - solver_body.form.radius / way.length()).max(0.0);
            solver_body.frame.translation = Vec2::from(solver_body.body.pose.position) + way * clear;
            solver_body.angle = solver_body.body.pose.angle;
            solver_body.twist.linear -= inward * solver_body.twist.linear.dot(inward).max(0.0);
            // One that cannot move at all is wedged, and must not gather speed.
            if clear == 0.0 {
                solver_body.twist = Twist::default();
            }
        }
    }

    /// A body whose middle is in terrain stays there, unless a face pushes it out. One beyond the boundary is drawn in.
    fn unless_entombed<'a>(&self, solver_body: SolverBody<'a>, grid: &Grid, pass: f32) -> SolverBody<'a> {
        let heart = solver_body.heart();
        let interior = hull::box_of(grid.interior(), Vec2::ZERO);
        if !solver_body.is_dynamic() || !self.ground.hard.is_solid(grid, heart.floor().as_ivec2().into()) {
            return solver_body;
        }
        let linear = (heart.clamp(interior.mins, interior.maxs) - heart).normalize_or_zero() * (EXTRACTION * pass);
        SolverBody { twist: Twist { linear, angular: 0.0 }, kick: Twist::default(), ..solver_body }
    }
}

/// Ends the pass of a body that took part in it. Only a dynamic one takes the `pose`.
fn arrive(body: &mut RigidBody, pose: Pose, settings: &Settings) {
    let is_belt = body.properties().belt_speed != 0.0;
    if body.traits.control != Control::Dynamic {
        body.still_steps = u32::from(body.pose.velocity == [0.0; 2] && body.pose.spin == 0.0 && !is_belt);
        body.stall = 0.0;
        return;
    }
    let pose = if pose.check().is_ok() { pose } else { Pose { velocity: [0.0; 2], spin: 0.0, ..body.pose } };
    let shift = Vec2::from(pose.position).distance(body.pose.position.into()) / pass_length(settings);
    let speed = Vec2::from(pose.velocity).length().max(pose.spin.abs() * body.form.radius).max(shift);
    if body.resting_under.is_some() || speed > settings.sleep_speed || is_belt {
        body.wake();
    } else {
        // A speed that stays so much lower for a shorter time bounds its acceleration as well. A floater has its pool to wait for.
        let pace = if body.state.wet_outline > 0.0 {
            1
        } else {
            ((settings.sleep_speed / speed) as u32).clamp(1, QUICKEST_SLEEP)
        };
        body.still_steps = (body.still_steps + settings.stride * pace).min(SLEEP_DELAY);
    }
    body.pose = body.steadied(pose, settings);
    body.pending_impulse = [0.0; 3];
}
