//! What other fish do to a fish: collisions, and flocking in the manner of boids (Reynolds, 1987).

use glam::Vec2;

use super::shoal::{FishState, plane};
use super::{FASTEST, Steering, Waters, any_direction};
use crate::simd::Simd;

/// Fish of a school crowd each other within this many times the sum of their radii.
const PERSONAL_SPACE: f32 = 1.8;

/// More blows at once than this are averaged. Each alone would stop the fish, so their sum would overshoot.
const MOST_BLOWS: f32 = 4.0;

/// What a fish sees of its school.
#[derive(Default)]
struct Company {
    count: f32,
    towards: Vec2,
    swim: Vec2,
    away: Vec2,
}

/// Fills place `slot` of `steering` for fish `nth`.
#[inline(always)]
pub(super) fn meet<L: Simd, H>(waters: &Waters<H>, nth: usize, steering: &mut Steering, slot: usize) {
    let Waters { sorted, schools, .. } = *waters;
    let school_of = |nth: usize| &schools[usize::from(sorted.schools[nth])];
    let school = school_of(nth);
    let radii = &sorted.numbers[plane::RADIUS];
    let point = sorted.vector(plane::POSITION, nth);
    let swim = sorted.vector(plane::SWIM, nth);
    let mass = radii[nth] * school.mass_per_radius;
    let sight = school.watch();
    let mut change = Vec2::ZERO;
    let mut shove = Vec2::ZERO;
    let mut blows = 0.0;
    let mut company = Company::default();
    waters.bins.neighbours::<L>(sorted, nth, sight, |other| {
        let apart = sorted.vector(plane::POSITION, other) - point;
        let its_swim = sorted.vector(plane::SWIM, other);
        let distance = apart.length();
        let touching = radii[nth] + radii[other];
        let normal =
            if distance > 1e-6 { apart / distance } else { parting(waters, [sorted.ids[nth], sorted.ids[other]]) };
        if distance < touching {
            let its_mass = radii[other] * school_of(other).mass_per_radius;
            let drifting = sorted.vector(plane::DRIFT, other) - sorted.vector(plane::DRIFT, nth);
            let closing = (its_swim - swim + drifting).dot(normal).min(0.0);
            let restitution = 0.5 * (school.restitution + school_of(other).restitution);
            change += normal * ((1.0 + restitution) * closing * its_mass / (mass + its_mass));
            blows += 1.0;
            shove -= normal * (0.5 * (touching - distance));
        }
        if distance < sight && sorted.schools[other] == sorted.schools[nth] {
            (company.count, company.towards, company.swim) =
                (company.count + 1.0, company.towards + apart, company.swim + its_swim);
            company.away -= normal * (1.0 - distance / (PERSONAL_SPACE * touching)).max(0.0);
        }
    });

    let swum =
        if blows > 0.0 { (swim + change * (MOST_BLOWS / blows).min(1.0)).clamp_length_max(FASTEST) } else { swim };
    let mut steer = Vec2::ZERO;
    if company.count > 0.0 {
        let unlike = (company.swim / company.count - swim) / school.cruising_speed().max(1e-3);
        steer = company.away * (4.0 * school.separation)
            + unlike * school.alignment
            + company.towards * (school.cohesion / (company.count * sight));
    }
    for lure in waters.lures {
        let towards = Vec2::from(lure.at) - point;
        if towards.length_squared() < lure.radius * lure.radius {
            steer += towards.normalize_or_zero() * (lure.strength * school.lure_response);
        }
    }
    let dice = waters.dice.with(sorted.ids[nth].into());
    steering.whim[slot] =
        if dice.unit() * school.frame_steps < school.turn_chance { 2.0 * dice.with(1).unit() - 1.0 } else { 0.0 };
    steering.mass[slot] = mass;
    steering.school[slot] = if sorted.states[nth] == FishState::Swimming { sorted.schools[nth].into() } else { -1.0 };
    let vectors = [swum, sorted.vector(plane::HEADING, nth), shove, steer];
    for (planes, vector) in
        [&mut steering.swim, &mut steering.heading, &mut steering.shove, &mut steering.steer].into_iter().zip(vectors)
    {
        [planes[0][slot], planes[1][slot]] = vector.into();
    }
}

/// The way from one fish to another on the same point: at random, and the opposite for the other.
#[cold]
fn parting<H>(waters: &Waters<H>, [own, other]: [u32; 2]) -> Vec2 {
    any_direction(waters.dice.with(own.min(other).into()).with(own.max(other).into()))
        * if own < other { 1.0 } else { -1.0 }
}
