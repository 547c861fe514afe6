//! The coarse staggered grid on which a mass finds its stress.

use std::ops::Range;

use super::patch::{Patch, TILE, TILES};
use crate::simd::BLOCK;

const AREA: f32 = (TILE * TILE) as f32;

/// A tile with a smaller share of grains has gaps. They close at up to so many cells a step, without any pressure.
const PACKED: f32 = 0.95;
const SLACK: f32 = 0.1;
/// The most pressure, over the weight on a tile. Beyond it grains would burst out of a mass that lands.
const OVERLOAD: f32 = 4.0;
/// Up to this speed, friction goes this share of the way from static to kinetic.
const STICK_SPEED: f32 = 0.1;
const KINETIC_SHARE: f32 = 0.5;
/// From this speed to twice it, friction rises again, as collisions take over from sliding (Jop and others, 2006).
const RAPID_SPEED: f32 = 0.3;
/// The shear that a cohesion of 1 bears at a density of 1. Under the default gravity it holds a face of six cells.
const BOND: f32 = 0.004;
/// A smaller share of the most pressure bears nothing: a mass that falls has as much from rounding.
const NOISE: f32 = 0.002;
/// The sine of the steepest angle of friction. At 1 nothing would ever yield.
const MOST_FRICTION: f32 = 0.85;

/// What is known of a tile before the substeps.
#[derive(Clone, Copy, Default)]
pub(super) struct Contents {
    /// Its grains, their mass, and the sums of their static and their kinetic friction.
    pub(super) count: f32,
    pub(super) mass: f32,
    pub(super) friction: [f32; 2],
    /// The sum of the square of their cohesion, by their mass. Dry sand has some, and must not stand by it.
    pub(super) cohesion: f32,
    /// The kinetic friction of a floor in it.
    pub(super) floor: Option<f32>,
    /// A bit for each of its cells that bears the flow, row by row.
    firm: u16,
}

/// The faces ahead of the tiles along one axis.
#[derive(Default)]
pub(super) struct Faces {
    pub(super) mass: Vec<f32>,
    /// First the momentum, and then the speed before the substeps.
    pub(super) start: Vec<f32>,
    pub(super) speed: Vec<f32>,
    /// The mean speed over the substeps.
    pub(super) mean: Vec<f32>,
    /// One over the density that a stress accelerates. It is zero in a face that is closed or empty.
    pub(super) lightness: Vec<f32>,
}

/// Planes of tiles, with a margin all round.
#[derive(Default)]
pub(super) struct Tiles {
    /// The tiles in a row.
    pub(super) stride: usize,
    /// For each row with any grain, the whole blocks that hold its grains and their faces.
    pub(super) spans: Vec<Range<usize>>,
    pub(super) contents: Vec<Contents>,
    pub(super) faces: [Faces; 2],
    /// That of its grains, or zero in a tile that has none.
    pub(super) density: Vec<f32>,
    /// How fast it may shrink without any pressure, since it has gaps.
    pub(super) slack: Vec<f32>,
    pub(super) most_pressure: Vec<f32>,
    pub(super) friction: Vec<f32>,
    /// The shear that it bears without any pressure. It does for the corner ahead too.
    pub(super) cohesion: Vec<f32>,
    /// Of the corner ahead along both axes: its density, its friction, and one over the tiles around it that have grains.
    pub(super) corner_density: Vec<f32>,
    pub(super) corner_friction: Vec<f32>,
    pub(super) corner_share: Vec<f32>,
    pub(super) pressure: Vec<f32>,
    /// Half the difference of the normal stresses, and the shear stress at the corner.
    pub(super) stretch: Vec<f32>,
    pub(super) shear: Vec<f32>,
    /// The pressure with its damping.
    pub(super) push: Vec<f32>,
}

fn zero<T: Clone + Default>(plane: &mut Vec<T>, length: usize) {
    plane.clear();
    plane.resize(length, T::default());
}

impl Tiles {
    /// The index of each tile of a patch, row by row.
    #[inline(always)]
    pub(super) fn of(&self, patch: &Patch) -> [usize; TILES * TILES] {
        let first = (patch.place[1] * TILES + 1) * self.stride + patch.place[0] * TILES + BLOCK;
        std::array::from_fn(|nth| first + nth / TILES * self.stride + nth % TILES)
    }

    /// Makes empty planes for some patches, with their stresses and all that bears them.
    pub(super) fn lay_out(&mut self, patches: &[Patch], size: [usize; 2]) {
        self.stride = (size[0] * TILES).next_multiple_of(BLOCK) + 2 * BLOCK;
        let length = self.stride * (size[1] * TILES + 2);
        zero(&mut self.contents, length);
        for Faces { mass, start, speed, mean, lightness } in &mut self.faces {
            [mass, start, speed, mean, lightness].into_iter().for_each(|plane| zero(plane, length));
        }
        let of_tiles =
            [&mut self.density, &mut self.slack, &mut self.most_pressure, &mut self.friction, &mut self.cohesion];
        let of_corners = [&mut self.corner_density, &mut self.corner_friction, &mut self.corner_share];
        let stresses = [&mut self.pressure, &mut self.stretch, &mut self.shear, &mut self.push];
        of_tiles.into_iter().chain(of_corners).chain(stresses).for_each(|plane| zero(plane, length));
        for patch in patches {
            for (nth, at) in self.of(patch).into_iter().enumerate() {
                let rows = &patch.firm[nth / TILES * TILE..][..TILE];
                let in_tile = |row: u8| u16::from(row >> (nth % TILES * TILE) & 0xF);
                self.contents[at].firm = rows.iter().rev().fold(0, |firm, &row| firm << TILE | in_tile(row));
            }
        }
    }

    /// Whether the face ahead of a tile is closed: at least half of the lines between the two centres meet something firm.
    fn is_closed(&self, at: usize, axis: usize) -> bool {
        let [own, next] = [at, at + [1, self.stride][axis]].map(|at| self.contents[at].firm);
        let lines = if axis == 0 {
            let cells = own >> 2 & 0x3333 | next & 0x3333;
            (cells | cells >> 1) & 0x1111
        } else {
            let cells = own >> 8 | next & 0xFF;
            (cells | cells >> 4) & 0xF
        };
        lines.count_ones() >= 2
    }

    /// Whether a tile's grains lean on anything, after the substeps.
    #[inline(always)]
    pub(super) fn is_borne(&self, at: usize) -> bool {
        self.pressure[at].max(self.pressure[at + self.stride]) > NOISE * self.most_pressure[at]
            || self.faces[1].lightness[at] == 0.0
    }

    /// Works out all that stays as it is during the substeps.
    pub(super) fn prepare(&mut self, patches: &[Patch], size: [usize; 2], gravity: [f32; 2]) {
        self.find_spans(patches, size);
        let spans = std::mem::take(&mut self.spans);
        for at in spans.iter().cloned().flatten() {
            self.prepare_tile(at, gravity[1]);
        }
        for at in spans.iter().cloned().flatten() {
            (0..2).for_each(|axis| self.prepare_face(at, axis));
            self.prepare_corner(at);
        }
        self.spans = spans;
        for patch in patches.iter().filter(|patch| patch.has_grains) {
            for (at, [pressure, stretch, shear]) in self.of(patch).into_iter().zip(patch.stresses) {
                if self.density[at] > 0.0 {
                    // A tile that has just joined starts with the weight on it, if it has had support.
                    self.pressure[at] = if pressure < 0.0 { self.most_pressure[at] / OVERLOAD } else { pressure };
                    self.stretch[at] = stretch;
                }
                self.shear[at] = if self.corner_density[at] > 0.0 { shear } else { 0.0 };
            }
        }
    }

    fn find_spans(&mut self, patches: &[Patch], size: [usize; 2]) {
        self.spans.clear();
        let mut rows = vec![Range { start: usize::MAX, end: 0 }; size[1] * TILES + 2];
        for patch in patches.iter().filter(|patch| patch.has_grains) {
            for at in self.of(patch).into_iter().filter(|&at| self.contents[at].count > 0.0) {
                // The faces behind a tile belong to its neighbours.
                for at in [at, at - self.stride] {
                    let row = &mut rows[at / self.stride];
                    *row = row.start.min(at - 1)..row.end.max(at + 1);
                }
            }
        }
        let whole = |row: Range<usize>| row.start / BLOCK * BLOCK..row.end.next_multiple_of(BLOCK);
        self.spans.extend(rows.into_iter().filter(|row| !row.is_empty()).map(whole));
    }

    fn prepare_tile(&mut self, at: usize, gravity: f32) {
        let Contents { count, mass, friction: [at_rest, in_motion], cohesion, firm, .. } = self.contents[at];
        if count == 0.0 {
            return;
        }
        let room = AREA - firm.count_ones() as f32;
        self.density[at] = mass / count;
        self.cohesion[at] = cohesion * (BOND / AREA);
        self.slack[at] = (PACKED - count / room).max(0.0) * SLACK;
        self.most_pressure[at] =
            self.most_pressure[at - self.stride] + OVERLOAD * gravity * mass * (TILE as f32 / AREA);
        let speed: f32 = self.faces.iter().map(|faces| (faces.start[at] / faces.mass[at].max(1e-12)).abs()).sum();
        let under_way = (speed / STICK_SPEED).min(2.0 - speed / RAPID_SPEED).clamp(0.0, 1.0) * KINETIC_SHARE;
        self.friction[at] = ((at_rest + (in_motion - at_rest) * under_way) / count).min(MOST_FRICTION);
    }

    fn prepare_face(&mut self, at: usize, axis: usize) {
        let next = at + [1, self.stride][axis];
        let is_open = self.faces[axis].mass[at] > 0.0 && !self.is_closed(at, axis);
        let density = self.density[at].max(self.density[next]);
        let faces = &mut self.faces[axis];
        let mass = faces.mass[at];
        faces.speed[at] = if is_open { faces.start[at] / mass } else { 0.0 };
        faces.start[at] /= mass.max(1e-12);
        // A lighter face would need shorter substeps.
        faces.lightness[at] = if is_open { 1.0 / (mass * (1.0 / AREA)).max(0.5 * density) } else { 0.0 };
    }

    /// A corner bears shear if each tile around it has grains or is firm.
    fn prepare_corner(&mut self, at: usize) {
        let around = [at, at + 1, at + self.stride, at + self.stride + 1];
        let (mut count, mut friction, mut density, mut floor) = (0.0, 0.0, f32::MAX, f32::MAX);
        for at in around {
            let contents = &self.contents[at];
            if contents.count > 0.0 {
                count += 1.0;
                friction += self.friction[at];
                density = density.min(self.density[at]);
            } else if contents.firm == 0 {
                return;
            }
            floor = floor.min(contents.floor.unwrap_or(f32::MAX));
        }
        if count > 0.0 {
            let friction = friction / count;
            self.corner_share[at] = 1.0 / count;
            self.corner_density[at] = density;
            // As for single grains, a smooth floor has the geometric mean.
            self.corner_friction[at] = friction.min((friction * floor * 2.5).sqrt());
        }
    }
}
