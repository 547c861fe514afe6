//! What becomes of a move that finds its cell taken.

use super::{Move, MoveWindow, gravity_at};
use crate::Laws;
use crate::base::settings::top_speed;
use crate::cell::{Cell, Moisture, Nature, Phase, contact};
use crate::solvers::grains::{MOST_OVERSHOOT, SEATED, impact_pressure};

/// A slower meeting does not bounce, so that rattling ends.
const LEAST_BOUNCE_SPEED: f32 = 0.05;

/// A slower blow does not move a grain at rest. If it did, two grains could keep each other creeping for ever.
const NUDGE: f32 = 0.02;

#[inline(always)]
fn restitution(laws: &Laws, materials: [u8; 2], closing: f32) -> f32 {
    let [a, b] = materials.map(|id| laws.materials[id as usize].elasticity);
    if closing > LEAST_BOUNCE_SPEED { a * b * laws.settings.elasticity } else { 0.0 }
}

/// Changes a particle's speed along the move, and turns the blow into pressure.
#[inline(always)]
fn strike(laws: &Laws, step: Move, particle: &mut Cell, change: f32, closing: f32) {
    let speed = particle.velocity[step.axis] + step.sign * change;
    particle.velocity[step.axis] = speed.clamp(-top_speed(laws.settings), top_speed(laws.settings));
    let material = &laws.materials[particle.material as usize];
    particle.impact += impact_pressure(material, laws.settings) * particle.fill * closing * closing;
}

/// Bounces off something that does not give way.
pub(super) fn reflect(region: &mut impl MoveWindow, laws: &Laws, step: Move, mut particle: Cell, obstacle: u8) {
    let closing = (particle.velocity[step.axis] * step.sign).max(0.0);
    let bounce = restitution(laws, [particle.material, obstacle], closing);
    strike(laws, step, &mut particle, -(1.0 + bounce) * closing, closing);
    particle.com[step.axis] = 0.5 * step.sign;
    region.set(step.from, &particle);
}

/// Whether a grain merely stands in line behind its own kind, which changes neither. Most moves in a fall end so.
#[inline(always)]
pub(super) fn only_queues(step: Move, particle: &Cell, other: &Cell) -> bool {
    let is_like = other.material == particle.material && other.fill >= 1.0;
    is_like && other.velocity[step.axis] != 0.0 && !catches_up(step, particle, other)
}

#[inline(always)]
fn closing_speed(step: Move, particle: &Cell, other: &Cell) -> f32 {
    (particle.velocity[step.axis] - other.velocity[step.axis]) * step.sign
}

/// One that only waits for its turn keeps the way it has made, or chunk borders would hold it back.
#[inline(always)]
fn catches_up(step: Move, particle: &Cell, other: &Cell) -> bool {
    closing_speed(step, particle, other) > 0.0 && other.contact & (contact::QUEUED_X << step.axis) == 0
}

/// Whether a grain in the way has come to a stop against something that gives it no support, such as a ceiling, and can
/// give way no further. If it took up the blow, all behind it would keep their speed for ever.
#[inline(always)]
fn is_pinned(region: &impl MoveWindow, laws: &Laws, step: Move, particle: &Cell, other: &Cell) -> bool {
    if other.velocity[step.axis] != 0.0 || other.com[step.axis] * step.sign < SEATED || !other.phase().is_grain() {
        return false;
    }
    let pull = gravity_at(region, laws, step.to)[step.axis] * step.sign;
    pull < 0.0 || (pull > 0.0 && !other.is_supported() && particle.velocity[step.axis].abs() < NUDGE)
}

/// Trades momentum with the matter in the way.
#[inline(always)]
pub(super) fn collide(region: &mut impl MoveWindow, laws: &Laws, step: Move, mut particle: Cell, mut other: Cell) {
    let anchored = other.phase() == Phase::Rigid && other.is_supported() && other.material != particle.material;
    let is_nudge = particle.velocity[step.axis].abs() < NUDGE && other.is_supported() && other.velocity == [0.0; 2];
    if anchored || is_nudge || is_pinned(region, laws, step, &particle, &other) || other.phase().flows() {
        return reflect(region, laws, step, particle, other.material);
    }
    let closing = closing_speed(step, &particle, &other);
    let one_piece = other.phase() == Phase::Rigid && other.material == particle.material;
    // Along gravity that is a bounce on its way through the piece. Across it, neither would ever give way.
    let meets_head_on = other.velocity[step.axis] * step.sign < 0.0;
    if !one_piece && catches_up(step, &particle, &other) {
        let [own, its] = [&particle, &other].map(|cell| cell.fill * laws.materials[cell.material as usize].density);
        let change = (1.0 + restitution(laws, [particle.material, other.material], closing)) * closing / (own + its);
        strike(laws, step, &mut particle, -change * its, closing);
        strike(laws, step, &mut other, change * own, closing);
        particle.com[step.axis] = 0.5 * step.sign;
        region.set(step.to, &other);
    } else if one_piece
        && (other.velocity[step.axis] == 0.0 || (meets_head_on && !step.is_vertical(gravity_at(region, laws, step.to))))
    {
        particle.velocity[step.axis] = 0.0;
        particle.com[step.axis] = 0.5 * step.sign;
    } else if one_piece && closing > 0.0 && particle.com[step.axis].abs() >= MOST_OVERSHOOT {
        // It has waited too long for a slower part of its piece, which is itself held up.
        particle.velocity[step.axis] = other.velocity[step.axis];
        particle.com[step.axis] = 0.5 * step.sign;
    } else {
        return;
    }
    region.set(step.from, &particle);
}

/// Moves as much as fits into a cell of the same material. The rest collides with it.
pub(super) fn merge(region: &mut impl MoveWindow, laws: &Laws, step: Move, mut particle: Cell, mut other: Cell) {
    let Some(moisture) = Moisture::of(&other.carried).joined(Moisture::of(&particle.carried)) else {
        return collide(region, laws, step, particle, other);
    };
    let amount = particle.fill.min(1.0 - other.fill);
    let arrived = step.arrive(particle);
    let share = amount / (other.fill + amount);
    for axis in 0..2 {
        other.com[axis] += (arrived.com[axis] - other.com[axis]) * share;
        other.velocity[axis] += (arrived.velocity[axis] - other.velocity[axis]) * share;
    }
    other.fill += amount;
    other.contact &= !contact::QUEUED;
    particle.fill -= amount;
    if particle.fill == 0.0 {
        other.carried = moisture.carried_with(other.carried);
    }
    region.set(step.to, &other);
    if particle.fill > 0.0 {
        region.set(step.from, &particle);
        collide(region, laws, step, particle, other);
    } else {
        region.set(step.from, &Cell::AIR);
    }
}
