//! Friction, and the slope of a pile.
//!
//! A grain's support does not push straight up: it leans sideways by the slope's angle less the friction angle.
//! The slope is read from the weight in the columns nearby, so it is the gradient of the pressure of weight.

use super::Batch;
use crate::cell::{DAMP, Nature, SOAKED};
use crate::simd::{BLOCK, Mask, Real, Simd};
use crate::stencil::gravity::Down;
use crate::stencil::window::At;

/// The cells each way over which a slope is judged.
const REACH: isize = 4;
/// The furthest that a drop is followed down, in cells.
pub(super) const DEEPEST_DROP: usize = 8;
/// Left out of a grain's slope, or a lone grain would see a hill.
const OWN_HEIGHT: f32 = 0.8;
/// The greatest sideways push over the support's. It makes an hourglass ignore its depth.
const MOST_LEAN: f32 = 0.75;
/// The height over which the foot of a cliff is pushed out, and the depth to which its top crumbles.
const CLIFF_FOOT: f32 = 8.0;
/// A particle that sinks more slowly still counts as ground.
pub(super) const GROUND_SPEED: f32 = 0.01;
/// The speed from which a grain is fully under way.
const FLOW_SPEED: f32 = 0.3;
/// A slower grain takes the steeper way. If it followed the last one, a pile would grow on one side.
pub(super) const HEADWAY: f32 = 0.01;
/// A slower neighbour is not making way: viscosity lends it that much from the grain that pushes it.
const CREEP: f32 = 0.002;
/// The share by which a drive must exceed friction to start a grain. With less it would creep against the viscosity of
/// its neighbours for thousands of steps, too slowly to keep its chunk awake.
const BREAKAWAY: f32 = 0.04;
/// The drive that a cohesion of 1 withstands, whatever the load, in cells a step².
const BOND: f32 = 0.00012;
/// A flow thicker than this has less friction, as thick avalanches do. Without it a tall column stops short.
const THIN_FLOW: f32 = 1.0;
/// How much less, for each cell more.
const THINNING: f32 = 6.0;

/// On a hard floor friction is the geometric mean with this times that of the floor. Without it stray grains skid far ahead of a slide.
const FLOOR_FRICTION: f32 = 2.5;
/// The least slant at which a hop of one cell is paid back within the reach.
const LEAST_ROLL: f32 = 0.4;

/// What a supported particle is given to slide with.
pub(super) struct Footing<L: Simd> {
    /// The speed to the side, over the support.
    pub(super) speed: Real<L>,
    /// The support's impulse in this pass.
    pub(super) impulse: Real<L>,
    /// What all other forces add to the speed.
    pub(super) push: Real<L>,
    pub(super) pressure: Real<L>,
    /// The share of its viscosity that it shows.
    pub(super) viscous: Real<L>,
    /// The way to go when both are as good.
    pub(super) coin: Mask<L>,
    /// The liquid in its pores, if its chunk has any.
    pub(super) moisture: Option<Real<L>>,
}

impl<L: Simd> Batch<'_, L> {
    /// Static friction turns kinetic along a smooth step. Pressure brings that step closer.
    #[inline(always)]
    pub(super) fn friction(&self, speed: Real<L>, pressure: Real<L>) -> Real<L> {
        let material = self.material;
        if self.is_fluid() {
            return Real::splat(0.0);
        }
        let stick = (1.0 - pressure * self.settings.pressure_softening).max(0.0) * material.stick_velocity;
        let t = ((speed - stick) * (1.0 / material.friction_transition_width.max(1e-6))).clamp(0.0, 1.0);
        let blend = t * t * (3.0 - t * 2.0);
        (blend * (material.kinetic_friction - material.static_friction) + material.static_friction)
            * self.settings.friction
    }

    /// Bridges of liquid hold damp grains together until they move. Soaked ones have none, and may turn to mud.
    #[inline(always)]
    fn wet_friction(&self, dry: Real<L>, footing: &Footing<L>) -> Real<L> {
        let Some(moisture) = footing.moisture else { return dry };
        let pores = self.fill(self.at) * self.material.porosity;
        let clings = moisture.gt(pores * DAMP) & footing.speed.eq(0.0) & footing.viscous.eq(1.0);
        let damp = dry.max(Real::splat(self.material.damp_friction * self.settings.friction).keep(clings));
        moisture.gt(pores * SOAKED).select(dry.min(self.material.soaked_friction * self.settings.friction), damp)
    }

    /// The friction of what it stands on, if that is a hard floor, and else 1.
    #[inline(always)]
    fn floor_friction(&self, on_floor: Mask<L>) -> Real<L> {
        if !on_floor.any() {
            return Real::splat(1.0);
        }
        let mut ids = [0; BLOCK];
        self.p.material.get::<L>(self.below).store_bytes(&mut ids);
        on_floor.select(Real::<L>::look_up(&self.tables.kinetic_friction, &ids), 1.0)
    }

    /// How steeply the surface, or the load, falls away on one side, and how far down the ground next to it is.
    /// What does not flow hides what is behind it, and what is falling is no ground.
    #[cfg_attr(not(unoptimised), inline(always))]
    fn slope(&self, side: isize) -> (Real<L>, Real<L>) {
        let p = self.p;
        let (fall, step) = self.down.steps();
        let here = p.column_height.get::<L>(self.at) - OWN_HEIGHT;
        let mut drop = Real::splat(0.0);
        let mut cliff = Real::splat(0.0);
        let mut visible = self.lanes;
        for distance in 1..=REACH {
            let at = self.at.reach(side * step * distance);
            visible = visible & !self.phases(at).keeps_shape();
            let mut open = visible & !self.is_ground(at);
            let mut height = p.column_height.get::<L>(at).keep(!open);
            for down in 1..=DEEPEST_DROP as isize {
                if !open.any() {
                    break;
                }
                open = open & !self.is_ground(at.reach(fall * down));
                height = height - open.one();
            }
            drop = drop + (here - height).keep(visible);
            if distance == 1 {
                cliff = (-height).max(0.0);
            }
        }
        (drop * (self.settings.hydrostatic_strength / (REACH * (REACH + 1) / 2) as f32), cliff)
    }

    #[inline(always)]
    fn is_ground(&self, at: At) -> Mask<L> {
        self.p.ground[self.down.index()].get::<L>(at).ge(if self.is_fluid() { self.material.density } else { f32::MAX })
    }

    /// The new speed to the side.
    #[inline(always)]
    pub(super) fn slide(&self, footing: &Footing<L>) -> Real<L> {
        let Footing { speed, impulse, push, .. } = *footing;
        if !(self.lanes & !(speed.eq(0.0) & self.blocks(0) & self.blocks(1))).any() {
            return Real::splat(0.0);
        }
        let (sideways, downwards) = self.gravity(self.at);
        let tilt = sideways.over(downwards);
        let under_way = (speed.abs() * (1.0 / FLOW_SPEED)).min(1.0);
        let mut negative = -tilt;
        let mut positive = tilt;
        let mut cliffs = [Real::splat(0.0); 2];
        let on_floor = self.phases(self.below).keeps_shape();
        let floor = self.floor_friction(on_floor);
        if !self.is_rigid() {
            let before = self.slope(-1);
            let after = self.slope(1);
            // A tower that is under way has nothing behind it to push off from.
            let slopes = [before.0 - after.0.max(0.0) * under_way, after.0 - before.0.max(0.0) * under_way];
            // A floor that is more slippery than the grains does not take up the thrust of the heap behind them.
            let slip =
                (self.material.kinetic_friction - floor).max(0.0).over(Real::splat(self.material.kinetic_friction));
            negative = add_angles(slopes[0].max(before.0.min(0.0)) - after.0.min(0.0) * slip, negative);
            positive = add_angles(slopes[1].max(after.0.min(0.0)) - before.0.min(0.0) * slip, positive);
            if self.is_fluid() {
                // Without friction to absorb it, its own height would drive it on for ever. Only the difference counts.
                let slope = (after.0 - before.0) * 0.5;
                negative = add_angles(-slope, -tilt);
                positive = add_angles(slope, tilt);
            }
            cliffs = [before.1, after.1];
        }
        let downhill = (positive - negative) * impulse + (push * 2.0).keep(speed.eq(0.0));
        let preference = (speed.abs().lt(HEADWAY) & !downhill.eq(0.0)).select(downhill, speed);
        let blocked = [self.blocks(0), self.blocks(1)];
        let forwards = preference.gt(0.0) | (preference.eq(0.0) & (blocked[0] | (footing.coin & !blocked[1])));
        let heading = forwards.select(1.0, -1.0);
        let slope = forwards.select(positive, negative);
        let speed = (speed * heading).max(0.0);
        let thickness = (self.p.column_height.get::<L>(self.at) - THIN_FLOW).max(0.0) * under_way * under_way;
        let friction = self.wet_friction(self.friction(speed, footing.pressure), footing);
        let friction = on_floor
            .select((friction * floor * FLOOR_FRICTION).sqrt().max(friction * floor.min(1.0)), friction)
            / (1.0 + thickness * THINNING);
        // A cliff gives way at its foot and crumbles at its top. Were its face pushed out too, it would fly apart.
        let in_face = forwards.select(cliffs[1], cliffs[0]).min(self.p.column_height.get::<L>(self.at) - 1.0);
        let in_face = in_face.keep(!on_floor & Mask::splat(!self.is_fluid())) * (1.0 / CLIFF_FOOT);
        let most = (1.0 - in_face).max(0.0) * MOST_LEAN;
        let lean = ((slope - friction) / (1.0 + (friction * slope).max(0.0))).clamp(-1.0, most);
        let hemmed_in = (forwards & blocked[1]) | (!forwards & blocked[0]);
        let drive = hemmed_in.select(impulse * -friction.min(1.0), impulse * lean + push * heading);

        let viscosity = self.fill(self.at) * footing.viscous * (self.material.viscosity * self.settings.viscosity);
        let next = if self.is_fluid() {
            (speed + drive) / (1.0 + viscosity * self.pass())
        } else {
            let drive = drive - self.material.cohesion * self.settings.cohesion * BOND * self.pass();
            let is_slight = drive.le(impulse * friction * BREAKAWAY) & Mask::splat(!self.is_rigid());
            let sticks = is_slight & speed.lt(friction.min(1.0) * CREEP);
            (speed + drive.gt(0.0).select(drive / (1.0 + viscosity * friction), drive)).keep(!sticks)
        };
        (heading * next.max(0.0)).flush()
    }

    /// Whether the grain should hop onto its row. Under slanting gravity a level row is a steep slope, yet each
    /// grain in it is held by the next.
    #[inline(always)]
    pub(super) fn rolls_over(&self) -> Mask<L> {
        let (sideways, downwards) = self.gravity(self.at);
        let steep =
            sideways.abs().gt(downwards * (self.material.static_friction * self.settings.friction).max(LEAST_ROLL));
        if self.is_rigid() || !steep.any() {
            return Mask::splat(false);
        }
        let (fall, step) = self.down.steps();
        let mut clear = [self.firm(self.beside[0]) & sideways.lt(0.0), self.firm(self.beside[1]) & sideways.gt(0.0)];
        for distance in 0..REACH {
            clear[0] = clear[0] & !self.firm(self.at.reach(-fall - step * distance));
            clear[1] = clear[1] & !self.firm(self.at.reach(-fall + step * distance));
        }
        steep & (clear[0] | clear[1])
    }

    /// Whether the neighbour on one side is in the way, and not moving out of it.
    #[cfg_attr(not(unoptimised), inline(always))]
    pub(super) fn blocks(&self, side: usize) -> Mask<L> {
        let at = self.beside[side];
        // A collision leaves a centre of mass exactly on the face.
        let way = 2.0 * side as f32 - 1.0;
        let com = self.down.split(self.p.com.get::<L>(at)).0;
        let speed = self.velocity(at).0 * way;
        let mut stays = self.is_ground(at) & (speed.lt(CREEP) | ((com * way).eq(0.5) & speed.lt(4.0 * HEADWAY)));
        if self.field.varies {
            // Near a point, one pass of gravity gives more speed than that.
            stays =
                stays | (self.is_ground(at) & (com * way).ge(0.5) & speed.lt(self.gravity(at).1 * (2.0 * self.pass())));
            // Around a point, grains that fall different ways would otherwise chase each other in a ring.
            let ways = [Down::code(self.field.get::<L>(self.at)), Down::code(self.field.get::<L>(at))];
            let turns = !ways[0].eq(ways[1]);
            let leans_back = (self.gravity(at).0 * way).le(0.0);
            // From a free cell round the corner it would fall straight back, unless one above takes its place.
            stays = stays | (self.firm(at) & (turns | leans_back)) | (turns & leans_back & !self.firm(self.above));
        }
        if self.is_rigid() { stays & !self.same(at) } else { stays & !(self.same(at) & self.fill(at).lt(1.0)) }
    }
}

/// The tangent of the sum of two angles, held short of the vertical.
#[inline(always)]
fn add_angles<L: Simd>(a: Real<L>, b: Real<L>) -> Real<L> {
    (a + b) / (1.0 - a * b).max(0.1)
}
