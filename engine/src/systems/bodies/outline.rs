//! Reads the cells just outside a body's outline.

use glam::Vec2;
use siltwater_kernels::Laws;
use siltwater_kernels::base::settings::pass_length;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Cover, Nature, Phase, Place, contact};
use siltwater_kernels::stencil::gravity::Gravity;

use super::describe::BuoyancySettings;
use super::form::Probes;
use super::rigid_body::RigidBody;
use super::senses::{Open, Touch};
use crate::base::angle::rotation_of;
use crate::base::shape::{cell_at, centre_of};
use crate::grid::{ChunkRef, Grid, Pockets};

/// How far out the liquid's own velocity is read, in cells. Nearer in, it moves with the body.
const CURRENT_DISTANCE: f32 = 2.0;

/// How far out terrain makes a film of the liquid beside an edge.
const FILM_REACHES: [f32; 2] = [0.55, 1.55];

/// A cell with more cover holds too little liquid to read.
const MOST_COVERED: f32 = 0.97;

/// A grain or a rigid particle.
#[derive(Clone, Copy)]
struct Particle {
    /// Its pressure, if it rests on something that is not the ground.
    burden: Option<f32>,
}

/// What a body reads of its world.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub(crate) grid: &'a Grid,
    pub(crate) pockets: &'a Pockets,
    pub(crate) materials: &'a [Material],
    pub(crate) gravity: &'a Gravity,
    pub(crate) settings: BuoyancySettings,
    /// The steps until it reads it again.
    pub(crate) pass: f32,
}

impl<'a> Surroundings<'a> {
    pub(crate) fn new(grid: &'a Grid, pockets: &'a Pockets, laws: Laws<'a>, settings: BuoyancySettings) -> Self {
        let Laws { materials, gravity, .. } = laws;
        Self { grid, pockets, materials, gravity, settings, pass: pass_length(laws.settings) }
    }

    /// The cell at a point, unless it is solid or under a body. `pull` is gravity's larger component.
    #[inline]
    pub(super) fn open(&self, point: Vec2, pull: f32) -> Option<Open> {
        self.beside_body(point, pull, 0.75)
    }

    #[inline(always)]
    fn beside_body(&self, point: Vec2, pull: f32, most_cover: f32) -> Option<Open> {
        self.grid.read(
            cell_at(point),
            #[inline(always)]
            |found| self.open_cell(cell_at(point), found, pull, most_cover),
        )
    }

    #[inline(always)]
    fn open_cell(&self, place: Place, found: Option<(ChunkRef, usize)>, pull: f32, most_cover: f32) -> Option<Open> {
        let air = Open { centre: centre_of(place), ..Open::default() };
        let Some((chunk, index)) = found else {
            return (self.grid.interior().contains(place) && self.grid.covered(place) <= most_cover).then_some(air);
        };
        let phase = chunk.phase_at(index);
        let fill = chunk.fill(index);
        let cover = chunk.covered(index);
        if phase.is_solid() || cover > most_cover {
            return None;
        }
        if phase == Phase::Air {
            return Some(air);
        }
        let density = if chunk.parts() == 0 {
            self.materials[usize::from(chunk.material(index))].density
        } else {
            self.mass_of_mix(chunk, index) / fill
        };
        let wet = (fill / (1.0 - cover / Cover::SEALED)).min(1.0);
        let below_surface = if phase == Phase::Liquid { wet - 1.0 } else { -1.0 };
        Some(Open {
            wet,
            density,
            is_particle: phase.is_particle(),
            pressure: chunk.pressure(index) + 0.5 * density * pull * below_surface,
            floor: if chunk.pressure(index) < 0.0 && phase == Phase::Liquid {
                chunk.pressure(index) - density * pull
            } else {
                0.0
            },
            ..air
        })
    }

    #[inline(never)]
    fn mass_of_mix(&self, chunk: ChunkRef, index: usize) -> f32 {
        chunk.contents(index).map(|(material, part)| self.materials[usize::from(material)].density * part).sum()
    }

    #[inline]
    fn current(&self, point: Vec2) -> Option<Vec2> {
        self.grid.read(
            cell_at(point),
            #[inline(always)]
            |found| {
                let (chunk, index) = found?;
                let is_open = chunk.phase_at(index).is_liquid() && chunk.covered(index) < Cover::FIRM;
                is_open.then(|| chunk.velocity(index).into())
            },
        )
    }

    #[inline(always)]
    fn particle_at(&self, point: Vec2) -> Option<Particle> {
        self.grid.read(
            cell_at(point),
            #[inline(always)]
            |found| {
                let (chunk, index) = found.filter(|&(chunk, index)| chunk.phase_at(index).is_loose_solid())?;
                let is_resting =
                    chunk.contact(index) >= contact::SUPPORT && chunk.contact(index) & contact::GROUNDED == 0;
                Some(Particle { burden: is_resting.then(|| chunk.pressure(index)) })
            },
        )
    }

    /// The particle on an edge, or just about to drop onto it.
    fn particle_by(&self, edge: Vec2, normal: Vec2) -> Option<Particle> {
        [0.0, 0.6, 1.3, 2.1].into_iter().find_map(|out| self.particle_at(edge + normal * out))
    }

    /// Whether a grain there rests on something that is not the ground.
    fn is_load(&self, point: Vec2) -> bool {
        self.particle_at(point).is_some_and(|own| own.burden.is_some())
            && self.grid.matter_at(cell_at(point)).0.is_grain()
    }

    /// Whether enclosed air presses on a body.
    pub(super) fn has_pressure_near(&self, body: &RigidBody) -> bool {
        self.pockets.near(self.grid, body.bounds(&body.pose, 2.0)).any(|pocket| pocket.pressure != 0.0)
    }

    /// As [`Surroundings::feel`], where there is nothing but grains.
    pub(super) fn feel_load(&self, body: &RigidBody, probes: &Probes, down: Vec2, touches: &mut Vec<Touch>) {
        let centre = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        touches.clear();
        touches.extend(probes.edges.iter().map(|edge| {
            let (arm, normal) = (rotation.rotate(edge.middle), rotation.rotate(edge.normal));
            let particle = (normal.dot(down) < 0.0).then(|| self.particle_by(centre + arm, normal)).flatten();
            Touch { arm, normal, burden: particle.and_then(|own| own.burden).unwrap_or(0.0), ..Touch::default() }
        }));
    }

    /// Fills `touches` with one entry for each edge.
    pub(super) fn feel(&self, body: &RigidBody, probes: &Probes, gravity: Vec2, touches: &mut Vec<Touch>) {
        let centre = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        let pull = gravity.abs().max_element();
        let has_particles = self.grid.may_have_particles(body.bounds(&body.pose, 3.0));
        touches.clear();
        touches.extend(probes.edges.iter().map(|edge| {
            let arm = rotation.rotate(edge.middle);
            let normal = rotation.rotate(edge.normal);
            let outside = centre + arm + normal * 0.55;
            let particle = has_particles.then(|| self.particle_by(centre + arm, normal)).flatten();
            let resting = particle.and_then(|own| own.burden);
            // The gap that a sinking body leaves under its load is no way out, and does not feel what lies above.
            let is_free = |open: &Open| particle.is_none() || (open.wet > 0.5 && resting.is_none());
            // A particle liquid keeps out of any cell that a body reaches well into.
            let is_kept_out = |open: &Open| has_particles && open.wet == 0.0;
            let further = |open: Open| Some(open).filter(is_kept_out).and_then(|_| self.open(outside + normal, pull));
            let open =
                self.open(outside, pull).map(|open| further(open).filter(|next| next.is_particle).unwrap_or(open));
            // Nor is its end, which an edge beside the load meets.
            let is_roofed = |open: &Open| {
                has_particles
                    && self.is_load(open.centre - gravity.normalize_or_zero())
                    && self.grid.covered(cell_at(open.centre)) >= Cover::BEARING
            };
            let open = open.filter(|open| is_free(open) && !is_roofed(open));
            let liquid = open.unwrap_or_default();
            let near = centre + arm + normal * 0.05;
            let is_another = |open: &Open| centre_of(cell_at(near)) != open.centre;
            let displaced = open.filter(is_another).and_then(|_| self.beside_body(near, pull, MOST_COVERED));
            let far = (liquid.wet > 0.0).then(|| self.current(centre + arm + normal * CURRENT_DISTANCE)).flatten();
            let close = || (liquid.wet > 0.0).then(|| self.current(outside)).flatten();
            let current = far.or_else(close).unwrap_or_default();
            let is_ground = |out: f32| self.grid.matter_at(cell_at(centre + arm + normal * out)).0.is_fixed();
            let is_over_film =
                far.is_none() && (open.is_none() || liquid.wet > 0.0) && FILM_REACHES.into_iter().any(is_ground);
            Touch {
                arm,
                normal,
                open,
                liquid,
                pressing: displaced.unwrap_or(liquid),
                current,
                burden: resting.unwrap_or(0.0),
                is_over_film,
            }
        }));
        for pocket in self.pockets.near(self.grid, body.bounds(&body.pose, 2.0)) {
            let opens = touches
                .iter_mut()
                .filter_map(|touch| Some([touch.open.as_mut()?, &mut touch.liquid, &mut touch.pressing]));
            for open in opens.flatten().filter(|open| pocket.holds(self.grid.locate(cell_at(open.centre)))) {
                open.floor = pocket.pressure;
                open.pressure = if open.wet > 0.0 && !open.is_particle { open.pressure } else { pocket.pressure };
            }
        }
        probes.loops.iter().for_each(|edges| seep(&mut touches[edges.clone()]));
        if has_particles {
            even_out_under_load(touches, centre, gravity);
        }
    }
}

/// Under the load of a sunken body, the pressure is that of the liquid all round it, at rest. If it followed one cell
/// beyond the load, the body would be driven by its own echo.
fn even_out_under_load(touches: &mut [Touch], centre: Vec2, gravity: Vec2) {
    let around = touches.iter().filter_map(|touch| touch.open);
    if !touches.iter().any(|touch| touch.burden > 0.0) || around.clone().any(|open| open.wet < 0.5) {
        return;
    }
    let at_centre = |open: Open| open.pressure + open.density * gravity.dot(centre - open.centre);
    let pressure = around.clone().map(at_centre).sum::<f32>() / around.count().max(1) as f32;
    for touch in touches.iter_mut().filter(|touch| touch.burden > 0.0) {
        touch.pressing = Open { centre, pressure, ..touch.pressing };
    }
}

/// Liquid presses on an edge that lies against something else too. Otherwise a cork would stick to the floor.
fn seep(touches: &mut [Touch]) {
    let (count, Some(first)) = (touches.len(), touches.iter().position(|touch| touch.open.is_some())) else { return };
    let mut last_open = first;
    for nth in first + 1..=first + count {
        let wrap = |nth: usize| if nth < count { nth } else { nth - count };
        if touches[wrap(nth)].open.is_some() {
            for shut in last_open + 1..nth {
                let Touch { liquid, pressing, .. } =
                    touches[wrap(if shut - last_open <= nth - shut { last_open } else { nth })];
                touches[wrap(shut)].liquid = liquid;
                touches[wrap(shut)].pressing = pressing;
            }
            last_open = nth;
        }
    }
}
