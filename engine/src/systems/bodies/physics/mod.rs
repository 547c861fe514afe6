//! Moves and collides bodies. We find their contacts and keep all that lasts; rapier2d solves each pass.

mod bed;
mod blow;
mod bounce;
mod contact;
mod courier;
mod islands;
mod mover;
mod pairs;
mod plough;
#[cfg(feature = "snapshot")]
mod record;
mod rest;
#[cfg(feature = "snapshot")]
mod scroll;
mod search;
mod solver;
mod squeeze;
mod surface;
mod terrain;
mod tie;
mod web;

use glam::Vec2;
use siltwater_kernels::base::settings::{Settings, pass_length, top_body_speed};
use siltwater_kernels::stencil::gravity::Gravity;

use super::describe::{Control, Pose, wrapped};
use super::hull;
use super::joints::{JointKind, Link};
use super::placed::Placed;
use super::rules::Rules;
use crate::base::error::Result;
use crate::base::event::{Event, EventKind};
use crate::base::ids::BodyId;
use crate::base::ray::Ray;
use crate::base::shape::cell_at;
use crate::grid::{Grid, PATIENCE};
use mover::{EXTRACTION, Mover, Twist};
use pairs::Pairs;
use search::Found;
use terrain::{Ground, Terrain};

pub(crate) fn check_control(_: Control) -> Result<()> {
    Ok(())
}

#[derive(Clone, Default)]
pub(crate) struct Physics {
    ground: Ground,
    pairs: Pairs,
}

impl Physics {
    pub(super) fn step(
        &mut self,
        slots: &mut [Option<Placed>],
        links: &mut Vec<Link>,
        grid: &mut Grid,
        rules @ Rules { gravity, settings, .. }: Rules,
        report: &mut impl FnMut(Event),
    ) {
        self.wake_the_disturbed(slots, grid, gravity, settings);
        let is_there = |id: BodyId| slots[id.index as usize].as_ref().is_some_and(|body| body.id == id);
        if !slots.iter().flatten().any(Placed::is_astir) && self.pairs.0.iter().all(|pair| pair.ids().all(is_there)) {
            return;
        }
        let (pass, (mut movers, mut found)) = (pass_length(settings), self.meet(slots, links, grid, rules));
        let backs = Vec::from_iter(
            movers.iter().map(|mover| mover.as_ref().map_or(Vec2::X, |mover| mover.frame.rotation.inverse() * Vec2::X)),
        );
        let is_moved = |slot: usize| movers[slot].is_some_and(|mover| mover.is_awake && mover.is_dynamic());
        let mut taut = Vec::from_iter(links.iter_mut().filter(|link| link.slots().into_iter().flatten().any(is_moved)));
        if !found.contacts.is_empty() || !taut.is_empty() {
            self.pairs.recall(slots, &backs, &mut found.contacts);
            squeeze::brace(&mut movers, &found.contacts);
            taut.iter()
                .filter(|link| link.joint.kind == JointKind::Rope)
                .for_each(|rope| rope.resist_swing(&mut movers, pass));
            let before = movers.clone();
            plough::solve(&mut movers, &before, &mut found, &mut taut, pass);
            taut.iter_mut().for_each(|link| link.force = link.force.max(link.jerk(&before, pass)));
            bounce::bounce(&mut movers, &before, &found.contacts, pass);
        }
        let parted = self.pairs.update((slots, &movers), &backs, &found, report);
        let awake = movers
            .iter()
            .enumerate()
            .filter_map(|(slot, mover)| Some((slot, *mover.as_ref().filter(|mover| mover.is_awake)?)));
        for (slot, pose) in Vec::from_iter(awake.map(|(slot, mover)| (slot, self.finish(mover, grid, settings)))) {
            slots[slot].iter_mut().for_each(|body| arrive(body, pose, settings));
        }
        for id in parted.iter().flat_map(|pair| pair.ids()) {
            slots[id.index as usize].iter_mut().filter(|body| body.resting_under.is_some()).for_each(Placed::wake);
        }
        for link in links.extract_if(.., |link| link.joint.strength.is_some_and(|strength| link.force > strength)) {
            link.slots().into_iter().flatten().for_each(|slot| slots[slot].iter_mut().for_each(Placed::wake));
            let [other, body] = link.bodies;
            report(Event { body, other, joint: Some(link.id), ..Event::after(0, EventKind::Snapped) });
        }
        if settings.sleep {
            rest::settle(slots, &self.pairs, links, grid, gravity);
        }
    }

    /// Finds the contacts among the alert bodies. If that wakes a sleeper, which may wake any other, it takes them all.
    fn meet<'a>(
        &self,
        slots: &'a [Option<Placed>],
        links: &[Link],
        grid: &Grid,
        rules: Rules,
    ) -> (Vec<Option<Mover<'a>>>, Found) {
        let (pass, top_speed) = (pass_length(rules.settings), top_body_speed(rules.settings));
        let mover = |body: &'a Placed| {
            let mover = Mover::new(body, body.acceleration(rules.gravity), pass, top_speed);
            self.unless_entombed(Mover { is_awake: body.is_astir(), ..mover }, grid, pass)
        };
        let among = |everyone: bool| {
            let mut movers = Vec::from_iter(
                slots.iter().map(|body| body.as_ref().filter(|body| everyone || body.is_alert).map(mover)),
            );
            for [a, b] in links.iter().filter_map(Link::pair).flat_map(|[a, b]| [[a, b], [b, a]]) {
                if movers[b].is_none() && movers[a].as_ref().is_some_and(|mover| mover.is_awake) {
                    movers[b] = slots[b].as_ref().map(mover);
                }
            }
            let found = search::search(&mut movers, links, &self.ground, grid, rules);
            (movers, found)
        };
        let first = among(false);
        if first.1.has_woken && slots.iter().flatten().any(|body| !body.is_alert) { among(true) } else { first }
    }

    /// The pose in which a body ends the pass.
    fn finish(&self, mut mover: Mover, grid: &Grid, settings: &Settings) -> Pose {
        let pass = pass_length(settings);
        if !mover.is_solved {
            mover.fly();
        }
        self.stop_at_walls(&mut mover, grid);
        let Twist { linear, angular } = mover.twist.capped(top_body_speed(settings) * pass, mover.form.radius);
        let (position, velocity) = (mover.frame.translation.into(), (linear / pass).into());
        wrapped(Pose { position, angle: mover.angle, velocity, spin: angular / pass })
    }

    /// Reads the terrain near the alert bodies, and wakes those that a change of it, or of the matter around them, can affect.
    fn wake_the_disturbed(
        &mut self,
        slots: &mut [Option<Placed>],
        grid: &mut Grid,
        gravity: &Gravity,
        settings: &Settings,
    ) {
        let mut changes = Terrain::default();
        for body in slots.iter().flatten().filter(|body| body.is_alert) {
            let speed = Vec2::from(body.pose.velocity).length().min(top_body_speed(settings));
            self.ground.refresh(
                grid,
                body.bounds(&body.pose, 4.0_f32.max(3.0 + speed * pass_length(settings))),
                &mut changes,
            );
        }
        for body in slots.iter_mut().flatten().filter(|body| body.is_alert && !body.is_astir()) {
            let is_undermined = !changes.0.is_empty() && changes.meets(grid, body.bounds(&body.pose, 0.5));
            if is_undermined || body.is_disturbed(grid, gravity) || (!settings.sleep && body.resting_under.is_some()) {
                body.wake();
            }
        }
    }

    /// Contacts hold a fast body off what it is heading for. This holds it off the rest: the corner that it would cut, and
    /// the wall that it is knocked into. Its middle never crosses terrain.
    fn stop_at_walls(&self, mover: &mut Mover, grid: &Grid) {
        let heart = mover.frame.rotation * mover.form.hull.heart + Vec2::from(mover.body.pose.position);
        let (way, is_solid) = (
            mover.frame.translation + Vec2::from_angle(mover.angle).rotate(mover.form.hull.heart) - heart,
            |place: [i32; 2]| self.ground.hard.is_solid(grid, place),
        );
        let hit = Ray::new(heart, heart + way).find(|entered| is_solid(entered.place));
        if let Some(hit) = hit.filter(|_| !is_solid(cell_at(heart))) {
            // It stays clear as a whole, or it would be left stuck through a thin wall.
            let inward = hit.step.as_vec2();
            let clear = (hit.fraction - mover.form.radius / way.length()).max(0.0);
            mover.frame.translation = Vec2::from(mover.body.pose.position) + way * clear;
            mover.angle = mover.body.pose.angle;
            mover.twist.linear -= inward * mover.twist.linear.dot(inward).max(0.0);
        }
    }

    /// A body whose middle is in terrain stays there, unless a face pushes it out. One beyond the boundary is drawn in.
    fn unless_entombed<'a>(&self, mover: Mover<'a>, grid: &Grid, pass: f32) -> Mover<'a> {
        let (heart, interior) = (mover.heart(), hull::box_of(grid.interior(), Vec2::ZERO));
        if !mover.is_dynamic() || !self.ground.hard.is_solid(grid, heart.floor().as_ivec2().into()) {
            return mover;
        }
        let linear = (heart.clamp(interior.mins, interior.maxs) - heart).normalize_or_zero() * (EXTRACTION * pass);
        Mover { twist: Twist { linear, angular: 0.0 }, kick: Twist::default(), ..mover }
    }
}

/// Ends the pass of a body that took part in it. Only a dynamic one takes the `pose`.
fn arrive(body: &mut Placed, pose: Pose, settings: &Settings) {
    if body.traits.control != Control::Dynamic {
        body.still_steps = u32::from(body.pose.velocity == [0.0; 2] && body.pose.spin == 0.0);
        return;
    }
    let pose = if pose.check().is_ok() { pose } else { Pose { velocity: [0.0; 2], spin: 0.0, ..body.pose } };
    let shift = Vec2::from(pose.position).distance(body.pose.position.into()) / pass_length(settings);
    let speed = Vec2::from(pose.velocity).length().max(pose.spin.abs() * body.form.radius).max(shift);
    if body.resting_under.is_some() || speed > settings.sleep_speed {
        body.wake();
    } else {
        body.still_steps = (body.still_steps + settings.stride).min(PATIENCE);
    }
    (body.pose, body.urging) = (pose, [0.0; 3]);
}
