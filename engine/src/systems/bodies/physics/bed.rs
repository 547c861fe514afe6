//! Where a body's outline meets resting grains, and what each edge of it can bear on.
//!
//! A grain stays in its cell until the body has all but covered that, and resists all the way. So these contacts push
//! nothing out: they only stop a body from going further in.

use glam::Vec2;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use siltwater_kernels::cell::{Cover, Place};
use siltwater_kernels::solvers::bearing::Bearing;

use super::contact::{Contact, Point};
use super::solver_body::SolverBody;
use super::terrain::SolidCells;
use crate::base::ray::Ray;
use crate::base::shape::{Rect, cell_at};
use crate::grid::Grid;
use crate::systems::bodies::rules::Rules;

/// How far beyond its own way an edge looks, in cells.
const MARGIN: f32 = 0.3;
/// Edges in a row whose gaps differ by less are one contact.
const LEVEL: f32 = 0.02;
/// How far behind an edge a grain is looked for that has found no room.
const JAM_DEPTH: f32 = 0.9;
/// The share of a body's speed that the grains in its way take from it.
const ENTRAINED: f32 = 1.0;

/// One edge that touches grains, or soon may.
#[derive(Clone, Copy)]
pub(super) struct Grip {
    pub(super) slot: usize,
    pub(super) arm: Vec2,
    pub(super) normal: Vec2,
    pub(super) gap: f32,
    /// The impulse in a pass at which they give way.
    pub(super) most: f32,
    /// The first of them, and how many there are within its way.
    place: Place,
    count: f32,
}

/// Adds a body's grips and their contacts, and returns the least gap.
pub(super) fn meet(
    (slot, own): (usize, &SolverBody),
    (bed, grid, rules): (&SolidCells, &Grid, Rules),
    grips: &mut Vec<Grip>,
    contacts: &mut Vec<Contact>,
) -> f32 {
    let bounds = own.bounds(own.reach() + MARGIN);
    let Some(extent) = bed.extent(grid, Rect::around(bounds.center(), bounds.half_extents())) else { return f32::MAX };
    let extent = extent.grown((own.reach() + MARGIN) as u32 + 2);
    let known = grips.len();
    let twist = own.twist.plus(own.kick, 1.0);
    grips.extend(own.form.fine.edges.iter().filter_map(|edge| {
        let arm = own.frame.rotation * edge.middle;
        let normal = own.frame.rotation * edge.normal;
        let from = own.frame.translation + arm;
        extent.contains(cell_at(from)).then_some(())?;
        let way = twist.at(arm).dot(normal).max(0.0) + MARGIN;
        let ahead = Ray::new(from, from + normal * way).map(|entered| (entered.place, entered.fraction * way));
        let mut grains = [(cell_at(from), 0.0)].into_iter().chain(ahead).filter(|&(place, _)| bed.has(grid, place));
        let (place, gap) = grains.next()?;
        let count = (1 + grains.count()) as f32;
        Some(Grip { slot, arm, normal, gap, most: 0.0, place, count })
    }));
    let grips = &mut grips[known..];
    weigh(grips, own, (bed, grid, rules));
    let mut rest = &grips[..];
    while let [first, ..] = rest {
        let goes_on = |pair: &[Grip]| {
            pair[1].normal == first.normal
                && (pair[1].gap - first.gap).abs() < LEVEL
                && pair[0].arm.distance_squared(pair[1].arm) < 1.1
        };
        let (run, later) = rest.split_at(1 + rest.windows(2).take_while(|pair| goes_on(pair)).count());
        contacts.push(contact_of(run, own));
        rest = later;
    }
    grips.iter().fold(f32::MAX, |least, grip| least.min(grip.gap))
}

fn contact_of(run: &[Grip], own: &SolverBody) -> Contact {
    let (first, last) = (run[0], run[run.len() - 1]);
    let points = [(first, -0.5), (last, 0.5)].map(|(grip, end)| {
        let arm = grip.arm + grip.normal.perp() * end;
        Point::new([arm, own.frame.translation + arm + grip.normal * grip.gap], grip.gap)
    });
    Contact {
        yields_at: Some(run.iter().map(|grip| grip.most).sum()),
        ..Contact::new((first.slot, None), first.normal, points)
    }
}

fn weigh(grips: &mut [Grip], own: &SolverBody, (bed, grid, rules): (&SolidCells, &Grid, Rules)) {
    let pass = pass_length(rules.settings);
    let (down, gravity) = rules.gravity.at(own.frame.translation).normalize_and_length();
    // The columns under a body begin at the body. Those beside it tell how deep it lies.
    let head_over = |grip: &Grip| grid.cell(grip.place).stress[COLUMN_HEIGHT].max(1.0) - 0.5 - grip.arm.dot(down);
    let head = grips.iter().map(head_over).fold(f32::MIN, f32::max);
    let width: f32 = grips.iter().map(|grip| grip.normal.dot(down).max(0.0)).sum();
    let is_jammed = |place: Place| bed.has(grid, place) && grid.covered(place) >= Cover::CRUSHING;
    for grip in grips {
        let cell = grid.cell(grip.place);
        let material = &rules.materials[usize::from(cell.material)];
        // Less what a liquid bears of it.
        let density = (cell.stress[COLUMN_MASS] / cell.stress[COLUMN_HEIGHT].max(1e-6)).clamp(0.0, material.density);
        let bearing = Bearing::new(material.static_friction * rules.settings.friction);
        let stress =
            bearing.column(density, head + grip.arm.dot(down), width, grip.normal.dot(down)) * gravity * pass * pass;
        let speed = own.twist.at(grip.arm).dot(grip.normal).max(0.0);
        let edge = own.frame.translation + grip.arm;
        let share = grip.count.min(speed.max(1.0)) / speed.max(1.0);
        let has_no_room = is_jammed(cell_at(edge - grip.normal * JAM_DEPTH));
        // A character that sank into each step of a dune would never get up it.
        let treads = own.body.walker.is_some() && grip.normal.dot(down) > 0.5;
        grip.most = if has_no_room || treads {
            f32::INFINITY
        } else {
            share * (stress + ENTRAINED * cell.fill * material.density * speed * speed)
        };
    }
}
