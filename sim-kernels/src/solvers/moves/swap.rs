//! Whether a particle may trade places with other matter, and where that matter goes.

use glam::Vec2;

use super::{Move, MoveWindow, gravity_at};
use crate::Laws;
use crate::cell::stress::COLUMN_MASS;
use crate::cell::{Cell, Nature, Phase, Place, QUANTUM, contact};
use crate::solvers::grains::{PLUNGE, is_immersed};

/// The steps over which buoyancy counts as momentum.
const BUOYANCY_TIME: f32 = 20.0;
/// The speed at which a viscosity or cohesion of 1 resists, for a liquid and for a grain.
const RESISTING_SPEEDS: [f32; 2] = [0.01, 1.0];
/// The energy to move a unit mass aside, and to break a bond of cohesion 1, in cells² a step².
const SWAP_COST: [f32; 2] = [1e-6, 0.01];
const BOND_COST: [f32; 2] = [1e-5, 0.05];
/// The speed that liquid is given towards an easier way out.
const ESCAPE_SPEED: f32 = 0.02;
/// Less room is only the give of a liquid under pressure.
const LEAST_ROOM: f32 = 0.05;

pub(super) enum Outcome {
    Swapped,
    /// The liquid is on its way out. The particle keeps its speed, and tries again.
    Waits,
    Refused,
}

/// Moves the particle if it can make room.
pub(super) fn attempt(
    region: &mut impl MoveWindow,
    laws: &Laws,
    step: Move,
    mut particle: Cell,
    mut other: Cell,
) -> Outcome {
    if !laws.settings.swaps || other.material == particle.material || other.phase() == Phase::Rigid {
        return Outcome::Refused;
    }
    let gravity = gravity_at(region, laws, step.to);
    let vertical = step.is_vertical(gravity);
    let towed = || is_towed_into_liquid(region, step, &particle, &other).then(|| particle.velocity[step.axis].abs());
    let Some(speed) =
        speed_after(laws, step, gravity[step.axis] * step.sign, vertical, &particle, &other).or_else(towed)
    else {
        return Outcome::Refused;
    };
    // The grains on both sides of a pocket lean into it, and would hand it back and forth for ever.
    if !vertical && other.phase().flows() && speed < ESCAPE_SPEED && is_roofed(region, step, gravity) {
        return Outcome::Refused;
    }
    if other.phase().flows() && !region.may_pour(step.to, step.from) {
        region.set(step.from, &particle);
        return Outcome::Waits;
    }
    // Rigid matter never waits for liquid to leave, or its piece would go on without it.
    if vertical && other.phase().flows() && laws.settings.least_resistance {
        let sinks = gravity[step.axis] * step.sign > 0.0;
        let may_lift = !sinks
            || speed >= PLUNGE
            || particle.phase() == Phase::Rigid
            || is_immersed(particle.ends, step.axis, step.sign);
        if !escape(region, step, &other, may_lift, speed) && particle.phase() != Phase::Rigid {
            // A slow one is held up by a pocket, which will never leave.
            if speed < ESCAPE_SPEED {
                return Outcome::Refused;
            }
            region.set(step.from, &particle);
            return Outcome::Waits;
        }
        other = region.get(step.to);
    }
    if vertical && other.phase() == Phase::ParticleLiquid && laws.settings.least_resistance {
        other = step_aside(region, step, other);
    }
    particle.velocity[step.axis] = speed * step.sign;
    if other.phase().flows() {
        region.set(step.from, &Cell::AIR);
        region.pour(step.to, step.from, other.fill);
    }
    other.contact &= !contact::QUEUED;
    region.set(step.from, &other);
    region.set(step.to, &step.arrive(particle));
    Outcome::Swapped
}

/// Whether a rigid particle follows a neighbour in its piece that has just moved. Liquid that held it back would shear
/// the wet part of a slow raft off the dry.
fn is_towed_into_liquid(region: &impl MoveWindow, step: Move, particle: &Cell, other: &Cell) -> bool {
    let has_moved = |sign: f32| {
        let place = Move::new(step.to, 1 - step.axis, sign).to;
        let leader = region.phase(place).map(|_| region.get(place));
        leader
            .is_some_and(|cell| cell.material == particle.material && cell.contact & contact::QUEUED == contact::MOVED)
    };
    particle.phase().is_rigid() && other.phase().flows() && (has_moved(-1.0) || has_moved(1.0))
}

/// Whether a grain lies over the target of a sideways move.
fn is_roofed(region: &impl MoveWindow, step: Move, gravity: Vec2) -> bool {
    let axis = 1 - step.axis;
    region.phase(Move::new(step.to, axis, -gravity[axis].signum()).to).is_some_and(Phase::is_grain)
}

/// The momentum and energy checks. `pull` is gravity along the move.
fn speed_after(laws: &Laws, step: Move, pull: f32, vertical: bool, particle: &Cell, other: &Cell) -> Option<f32> {
    let settings = laws.settings;
    let is_grain = other.phase().bears();
    let own = &laws.materials[particle.material as usize];
    let its = &laws.materials[other.material as usize];
    let mass = particle.fill * own.density;
    let displaced = particle.fill.min(other.fill) * its.density;
    let speed = (particle.velocity[step.axis] * step.sign).max(0.0);
    // What is moving away is not overtaken, or a grain in a drop's wake would take its place back.
    let ahead = other.velocity[step.axis] * step.sign;
    let closing = match other.phase() {
        Phase::ParticleLiquid => (speed - ahead.max(0.0)).max(0.0),
        _ if is_grain => (speed - ahead).max(0.0),
        _ => speed,
    };
    // A grain holds up what is heavier; only a liquid lets matter sort itself by density.
    let surplus = if pull > 0.0 { (mass - displaced).max(particle.stress[COLUMN_MASS]) } else { mass - displaced };
    let buoyancy = if is_grain { 0.0 } else { (surplus * pull).max(0.0) };

    let mut momentum = mass * closing + buoyancy * BUOYANCY_TIME;
    let mut resistance = displaced * (its.viscosity + its.cohesion) * RESISTING_SPEEDS[usize::from(is_grain)];
    if other.phase() == Phase::ParticleLiquid {
        // A drop that comes the other way is not brushed aside by something lighter.
        momentum -= displaced * (-ahead).max(0.0);
    }
    if !vertical && is_grain {
        momentum *= if particle.phase().is_liquid() { settings.horizontal_non_fluid_penalty } else { 1.0 };
        resistance *= if other.is_supported() { settings.horizontal_non_fluid_target_resistance } else { 1.0 };
    }
    let kinetic = 0.5 * mass * closing * closing;
    let multiplier = if is_grain { settings.non_fluid_energy_multiplier } else { 1.0 };
    let cost =
        displaced * (SWAP_COST[usize::from(is_grain)] * multiplier + BOND_COST[usize::from(is_grain)] * its.cohesion);
    let allowed = momentum > resistance * settings.horizontal_flow_resistance_factor && kinetic + buoyancy > cost;
    allowed.then(|| if is_grain { speed - closing + (2.0 * (kinetic - cost) / mass).sqrt() } else { speed })
}

/// The path of least resistance for a particle liquid: an empty cell beside it. Returns what is left to trade places.
fn step_aside(region: &mut impl MoveWindow, step: Move, mut liquid: Cell) -> Cell {
    let across = 1 - step.axis;
    let first = if liquid.shade < 128 { -1.0 } else { 1.0 };
    let ways = [first, -first].map(|sign| Move::new(step.to, across, sign));
    let Some(way) = ways.into_iter().find(|way| region.phase(way.to) == Some(Phase::Air)) else { return liquid };
    liquid.velocity[across] = ESCAPE_SPEED * way.sign;
    liquid.com[across] = 0.0;
    liquid.contact &= !contact::QUEUED;
    region.set(way.to, &liquid);
    Cell::AIR
}

/// The path of least resistance: liquid goes sideways where there is room, and only the rest trades places.
/// Returns false if it must first be given time to leave towards lower pressure, or is a pocket in dry grains.
fn escape(region: &mut impl MoveWindow, step: Move, liquid: &Cell, may_lift: bool, speed: f32) -> bool {
    let across = 1 - step.axis;
    let beside = [-1, 1].map(|side: i32| -> Option<(Place, Cell)> {
        let mut place = step.to;
        place[across] += side;
        let is_open = region.phase(place).is_some_and(|phase| phase.is_open()) && region.may_pour(step.to, place);
        is_open.then(|| (place, region.get(place)))
    });
    let rooms = beside.map(|side| side.map_or(0.0, |(_, cell)| (1.0 - cell.fill).max(0.0)));
    let room = rooms[0] + rooms[1];
    if room > LEAST_ROOM {
        let leaving = liquid.fill.min(room);
        let first = ((leaving * rooms[0] / room / QUANTUM).floor() * QUANTUM).min(leaving);
        let amounts = if rooms[1] > 0.0 { [first, leaving - first] } else { [leaving, 0.0] };
        for (side, amount) in beside.into_iter().zip(amounts) {
            if let Some((place, _)) = side.filter(|_| amount > 0.0) {
                region.pour(step.to, place, amount);
            }
        }
        return true;
    }
    let around =
        [(across, -1.0), (across, 1.0), (step.axis, step.sign)].map(|(axis, sign)| Move::new(step.to, axis, sign).to);
    let encloses =
        |&place: &Place| region.phase(place).is_some_and(Phase::is_loose_solid) && region.get(place).is_supported();
    if !may_lift && around.iter().any(encloses) {
        return false;
    }
    let easier = beside.map(|side| side.is_some_and(|(_, cell)| cell.pressure < 0.5 * liquid.pressure));
    // A slower particle would give the liquid more speed than it has itself, and could wait for ever.
    if easier[0] == easier[1] || speed < ESCAPE_SPEED || liquid.velocity[across].abs() >= ESCAPE_SPEED {
        return true;
    }
    let mut nudged = *liquid;
    nudged.velocity[across] = if easier[0] { -ESCAPE_SPEED } else { ESCAPE_SPEED };
    region.set(step.to, &nudged);
    false
}
