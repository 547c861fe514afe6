//! When dynamic bodies fall asleep, and what wakes them. Those that touch each other do both together.

use glam::{Vec2, Vec3};
use siltwater_kernels::base::settings::{Settings, pass_length};
use siltwater_kernels::stencil::gravity::Gravity;

use super::graph::ConstraintGraph;
use super::pairs::Pairs;
use crate::base::gravity::DEFAULT_GRAVITY;
use crate::base::ids::BodyId;
use crate::grid::{Grid, SLEEP_DELAY};
use crate::systems::bodies::describe::{Control, Pose};
use crate::systems::bodies::joints::Link;
use crate::systems::bodies::rigid_body::{Dither, RigidBody};

/// A sleeping body wakes when its acceleration changes by this share of the default gravity.
const DISTURBANCE: f32 = 0.006;
/// One that lies on something also ignores this share of the weight that it lies with.
const BURDEN_SHARE: f32 = 0.05;
/// A wet body floats if the liquid leaves less than this share of its weight.
const AFLOAT: f32 = 0.01;
/// A wet body dithers while it is slower than this.
const DITHER_SPEED: f32 = 0.03;
/// And while it has gone fewer cells than these: aground, and afloat or held.
const DITHER_WAYS: [f32; 2] = [0.75, 0.05];
/// After so many steps of that it loses the second figure of its speed in each. After twice as many it is held.
const BRAKING: (u16, f32) = (960, 0.05);
const HOLDING: u16 = 2 * BRAKING.0;

impl RigidBody {
    /// The pose in which it ends a pass. A body and the liquid around it can keep each other trembling, so one that has long
    /// got nowhere is braked.
    pub(super) fn steadied(&mut self, pose: Pose, settings: &Settings) -> Pose {
        let pass = pass_length(settings);
        let motion = Vec2::from(pose.velocity).extend(pose.spin * self.form.radius);
        let steps = self.dither.steps.saturating_add(settings.stride as u16);
        let is_held = steps > HOLDING;
        let is_newly_held = is_held && self.dither.steps <= HOLDING;
        let way = if is_newly_held { Vec3::ZERO } else { Vec3::from(self.dither.way) + motion * pass };
        let furthest = DITHER_WAYS[usize::from(is_held || self.is_afloat())];
        let dithers =
            settings.sleep && self.state.wet_outline > 0.0 && motion.length() < DITHER_SPEED && way.length() < furthest;
        self.dither = if dithers { Dither { steps, way: way.into() } } else { Dither::default() };
        let kept = match self.dither.steps {
            steps if steps > HOLDING => 0.0,
            steps if steps > BRAKING.0 => 1.0 - BRAKING.1 * pass,
            _ => 1.0,
        };
        Pose { velocity: pose.velocity.map(|speed| speed * kept), spin: pose.spin * kept, ..pose }
    }

    /// Where nothing else is awake, all that a body can feel is the echo of its own stopping.
    pub(super) fn is_disturbed(&self, grid: &Grid, gravity: &Gravity) -> bool {
        let (Some([old_x, old_y, old_turn]), [x, y, turn]) = (self.resting_under, self.acceleration(gravity)) else {
            return false;
        };
        let change = Vec2::new(x - old_x, y - old_y).length() + (turn - old_turn).abs() * self.form.radius;
        change > (DISTURBANCE * DEFAULT_GRAVITY[1]).max(BURDEN_SHARE * Vec2::new(old_x, old_y).length())
            && grid.has_recent_motion(self.bounds(&self.pose, 2.0))
    }

    /// A floater and its pool sleep together. Were it to stop first, that would make new waves.
    fn may_sleep(&self, grid: &Grid, gravity: &Gravity) -> bool {
        let floats = || {
            let [x, y, _] = self.acceleration(gravity);
            self.state.wet_outline > 0.0
                && Vec2::new(x, y).length() < AFLOAT * gravity.at(self.pose.position.into()).length()
        };
        self.still_steps >= SLEEP_DELAY && !(floats() && grid.has_recent_motion(self.bounds(&self.pose, 2.0)))
    }
}

/// Puts each group of touching or joined bodies to sleep in which all may.
pub(super) fn settle(slots: &mut [Option<RigidBody>], pairs: &Pairs, links: &[Link], grid: &Grid, gravity: &Gravity) {
    let is_awake = |body: &RigidBody| body.traits.control == Control::Dynamic && body.is_awake();
    let mut sleeps: Vec<bool> = slots
        .iter()
        .map(|body| body.as_ref().is_some_and(|body| is_awake(body) && body.may_sleep(grid, gravity)))
        .collect();
    if !sleeps.contains(&true) {
        return;
    }
    let touching =
        pairs.0.iter().filter_map(|pair| Some([pair.bodies.0, pair.bodies.1?].map(|id: BodyId| id.index as usize)));
    let graph = ConstraintGraph::new(touching.chain(links.iter().filter_map(Link::pair)));
    let awake: Vec<usize> = (0..slots.len())
        .filter(|&slot| !sleeps[slot] && slots[slot].as_ref().is_some_and(RigidBody::is_awake))
        .collect();
    graph.spread(awake, |other| std::mem::take(&mut sleeps[other]));
    for body in slots.iter_mut().zip(sleeps).filter_map(|(body, sleeps)| body.as_mut().filter(|_| sleeps)) {
        body.resting_under = Some(body.acceleration(gravity));
        body.pose.velocity = [0.0; 2];
        body.pose.spin = 0.0;
        body.dither = Dither::default();
    }
}
