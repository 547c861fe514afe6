//! The terrain around a chunk as blocks and bonds, with what bears on it. Forces are in the weights of a cell of water.

use std::collections::VecDeque;
use std::ops::Range;

use glam::{DVec2, DVec3, IVec2, Vec2};
use siltwater_kernels::Laws;
use siltwater_kernels::cell::marks::{Bitmap, set_bits};
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{AREA, Nature, Place, SIDE};
use siltwater_kernels::solvers::statics::{self, Block, Bond};

use super::blocks::{self, Shape};
use crate::base::gravity::{DEFAULT_GRAVITY, down_at};
use crate::base::shape::{cell_at, centre_of, sides_of};
use crate::grid::bitmap::runs_in;
use crate::grid::{ChunkId, Grid, PatchId, Pockets};

/// No more terrain is taken in after so many blocks. What lies beyond them counts as firm.
const MOST_BLOCKS: usize = 320;
/// More than one look takes: a chunk may add 2,048 blocks to those, each with its cells and its row in the solver.
pub(crate) const STRUCTURE_BYTES: u64 = 8 << 20;
/// The stiffness in shear, and that of grains and of a liquid under terrain, over that of a cell of it. With the last, a load
/// on ice is borne within some ten times its thickness.
const SHEAR: f64 = 0.4;
const GRAINS: f64 = 0.02;
const BUOYANCY: f64 = 3e-5;
/// Terrain is so many times stronger in compression, and this share of that adds to its strength in shear.
const COMPRESSION: f64 = 10.0;
const FRICTION: f64 = 0.6;
const WEIGHT: f32 = DEFAULT_GRAVITY[1];

/// What lies beyond one side of a cell of a block.
#[derive(Clone, Copy, PartialEq)]
enum Beyond {
    Block(usize),
    Firm,
    /// It bears the block, with this stiffness.
    Bed(f64),
    Open,
}

/// What tells when a bond breaks.
struct Seam {
    /// Its cells among the faces. A bed has none.
    cells: Range<usize>,
    /// Its second moment of area, over the distance to its furthest edge.
    modulus: f64,
}

/// A bond that bears more than it can.
pub(crate) struct Overload {
    pub(crate) cells: Vec<Place>,
    /// Its stress over its strength.
    pub(crate) ratio: f32,
}

pub(crate) struct Structure<'a> {
    grid: &'a Grid,
    pockets: &'a Pockets,
    laws: Laws<'a>,
    patches: Vec<PatchId>,
    shapes: Vec<(ChunkId, Shape)>,
    /// For each cell of some chunks, one more than the number of its block.
    labels: Vec<(ChunkId, Box<[u16; AREA]>)>,
    blocks: Vec<Block>,
    /// The same under their own weight alone.
    unloaded: Vec<Block>,
    bonds: Vec<Bond>,
    seams: Vec<Seam>,
    faces: Vec<Place>,
}

impl<'a> Structure<'a> {
    /// That of a chunk, and as much as may be of what it is joined to. Cells that are `held` do not move.
    pub(crate) fn around(
        (grid, pockets): (&'a Grid, &'a Pockets),
        laws: Laws<'a>,
        id: ChunkId,
        held: &dyn Fn(Place) -> bool,
    ) -> Self {
        let (patches, shapes, labels, blocks, unloaded, bonds, seams, faces) = Default::default();
        let mut structure =
            Self { grid, pockets, laws, patches, shapes, labels, blocks, unloaded, bonds, seams, faces };
        let down = down_at(laws.gravity, [grid.area_of(id).x, grid.area_of(id).y]).0;
        let mut waiting = VecDeque::from_iter(grid.patches_by(id));
        while let Some(patch) = waiting.pop_front().filter(|_| structure.blocks.len() < MOST_BLOCKS) {
            let is_firm = || {
                let is_far = !grid.around(id).contains(&Some(patch.0));
                grid.is_paused(patch.0) || grid.is_bedrock(patch.0) || (is_far && grid.is_founded(patch, down))
            };
            if !structure.patches.contains(&patch) && !is_firm() {
                structure.take_in(patch, held);
                waiting.extend(grid.patches_joined_to(patch));
            }
        }
        structure.unloaded = structure.blocks.clone();
        (0..structure.blocks.len()).for_each(|nth| structure.bind(nth));
        structure
    }

    /// Whether it has all the terrain of a chunk.
    pub(crate) fn covers(&self, id: ChunkId) -> bool {
        self.grid.patches_by(id).filter(|patch| patch.0 == id).all(|patch| self.patches.contains(&patch))
    }

    fn material(&self, place: Place) -> &Material {
        &self.laws.materials[usize::from(self.grid.material_at(place))]
    }

    fn take_in(&mut self, patch @ (id, _): PatchId, held: &dyn Fn(Place) -> bool) {
        let (mut cells, mut shapes) = ([0; SIDE], Vec::new());
        self.grid.patch(patch).runs.iter().for_each(|&(y, bits)| cells[y] |= bits);
        blocks::cut(&cells, [0; 2], SIDE, &mut shapes);
        self.patches.push(patch);
        let plane = self.labels.iter().position(|plane| plane.0 == id).unwrap_or_else(|| {
            self.labels.push((id, Box::new([0; AREA])));
            self.labels.len() - 1
        });
        let area = self.grid.area_of(id);
        for shape in shapes {
            let (count, middle) = shape.moments();
            let sample = self.grid.places_of(id, &shape.cells).next().unwrap_or_default();
            let material = self.material(sample);
            let centre = middle + IVec2::new(area.x, area.y).as_dvec2();
            if material.rooted || held(sample) || held(cell_at(centre.as_vec2())) {
                continue;
            }
            let pull = self.laws.gravity.at(centre.as_vec2()) * (material.density / WEIGHT);
            self.blocks.push(Block { centre, load: (pull.as_dvec2() * count).extend(0.0) });
            for y in shape.rows.clone() {
                for (first, last) in runs_in(shape.cells[y]) {
                    self.labels[plane].1[y * SIDE + first..=y * SIDE + last].fill(self.blocks.len() as u16);
                }
            }
            self.shapes.push((id, shape));
        }
    }

    fn block_at(&self, place: Place) -> Option<usize> {
        let (id, index) = self.grid.bounds().contains(place).then(|| self.grid.locate(place))?;
        usize::from(self.labels.iter().find(|plane| plane.0 == id)?.1[index]).checked_sub(1)
    }

    /// Adds a force that a body puts on the terrain at a point.
    pub(crate) fn push(&mut self, point: Vec2, force: Vec2) {
        let within = [0.5, 1.5].map(|depth| cell_at(point + force.normalize_or_zero() * depth));
        if let Some(nth) = within.into_iter().find_map(|place| self.block_at(place)) {
            self.blocks[nth].push(point.as_dvec2(), (force / WEIGHT).as_dvec2());
        }
    }

    /// Also adds the pressure of what lies there to the block of the cell.
    fn look_beyond(&mut self, nth: usize, [own, other]: [Place; 2]) -> Beyond {
        let phase = self.grid.matter_at(other).0;
        if phase.is_fixed() {
            return self.block_at(other).map_or(Beyond::Firm, Beyond::Block);
        }
        let outward = centre_of(other) - centre_of(own);
        if let Some(pocket) = self.pockets.at(self.grid.locate(other)).filter(|_| !phase.flows()) {
            self.blocks[nth].push(centre_of(own).as_dvec2(), (outward * (-pocket.pressure / WEIGHT)).as_dvec2());
        }
        if !phase.is_movable() {
            return Beyond::Open;
        }
        let cell = self.grid.cell(other);
        let downward = self.laws.gravity.at(centre_of(own)).normalize_or_zero().dot(outward);
        if phase.flows() || downward < -0.5 {
            let force = outward * (-cell.pressure.max(0.0) / WEIGHT);
            self.blocks[nth].push(centre_of(own).as_dvec2(), force.as_dvec2());
        }
        match downward > 0.5 {
            true if cell.is_grounded() && phase.is_particle() => Beyond::Bed(GRAINS),
            true if phase.flows() && self.material(other).density >= self.material(own).density => {
                Beyond::Bed(BUOYANCY)
            }
            _ => Beyond::Open,
        }
    }

    /// Gives a block its bonds to the ground and to later blocks.
    fn bind(&mut self, nth: usize) {
        let area = self.grid.area_of(self.shapes[nth].0);
        for side in 0..4 {
            let (mut last, mut first) = (Beyond::Open, self.faces.len());
            for y in self.shapes[nth].1.rows.clone() {
                for x in set_bits(self.shapes[nth].1.rim(y, side)) {
                    let own = [area.x + x as i32, area.y + y as i32];
                    let beyond = self.look_beyond(nth, [own, sides_of(own)[side]]);
                    if beyond != last {
                        self.close_bond(nth, (last, side), first);
                        (last, first) = (beyond, self.faces.len());
                    }
                    self.faces.push(own);
                }
            }
            self.close_bond(nth, (last, side), first);
        }
    }

    /// Makes one of the faces from the `first` on.
    fn close_bond(&mut self, nth: usize, (beyond, side): (Beyond, usize), first: usize) {
        let other = match beyond {
            Beyond::Block(other) if other > nth => Some(other),
            Beyond::Firm | Beyond::Bed(_) => None,
            _ => return self.faces.truncate(first),
        };
        let normal = IVec2::from(sides_of([0; 2])[side]).as_dvec2();
        let points = self.faces[first..].iter().map(|&place| centre_of(place).as_dvec2() + 0.5 * normal);
        let area = points.len() as f64;
        let middle = points.clone().sum::<DVec2>() / area;
        let offsets = points.map(|point| (point - middle).perp_dot(normal));
        let inertia = offsets.clone().map(|offset| offset * offset).sum::<f64>() + area / 12.0;
        let modulus = inertia / (offsets.fold(0.0, |most, offset| offset.abs().max(most)) + 0.5);
        let length = (other.map_or(middle, |other| self.blocks[other].centre) - self.blocks[nth].centre).dot(normal);
        let stiffness = if let Beyond::Bed(stiffness) = beyond {
            self.faces.truncate(first);
            stiffness
        } else {
            1.0 / length.max(0.5)
        };
        let stiffness = DVec3::new(area, SHEAR * area, inertia) * stiffness;
        self.bonds.push(Bond { blocks: (nth, other), middle, normal, stiffness });
        self.seams.push(Seam { cells: first..self.faces.len(), modulus });
    }

    /// Leaves it only its own weight to bear.
    pub(crate) fn unload(&mut self) {
        self.blocks.clone_from(&self.unloaded);
    }

    /// For each bond its stress over its strength, and the step from its cells to those on its weaker side.
    fn ratios(&self) -> impl Iterator<Item = (f32, IVec2)> {
        let ratio = |((bond, seam), force): ((&Bond, &Seam), DVec3)| {
            let cells = &self.faces[seam.cells.clone()];
            let sample = IVec2::from(*cells.get(cells.len() / 2).filter(|_| force.is_finite())?);
            let [tension, shear] = [force.x, force.y.abs()].map(|force| force / cells.len() as f64);
            let bending = force.z.abs() / seam.modulus;
            let stress =
                (tension + bending).max((bending - tension) / COMPRESSION).max(shear + FRICTION * tension.min(0.0));
            let strength = |shift: IVec2| {
                let material = self.material((sample + shift).into());
                if material.is_breakable() { (material.strength * material.density).max(1e-6) } else { f32::MAX }
            };
            let across = bond.normal.as_ivec2();
            let weaker = if strength(across) < strength(IVec2::ZERO) { across } else { IVec2::ZERO };
            Some(((stress.min(1e20) as f32 / strength(weaker)).min(1e9), weaker))
        };
        let forces = statics::forces(&self.blocks, &self.bonds);
        self.bonds.iter().zip(&self.seams).zip(forces).map(move |all| ratio(all).unwrap_or_default())
    }

    /// The bonds that cannot bear what they must.
    pub(crate) fn overloads(&self) -> Vec<Overload> {
        let overload = |(seam, (ratio, weaker)): (&Seam, (f32, IVec2))| {
            let cells = self.faces[seam.cells.clone()].iter().map(|&cell| (IVec2::from(cell) + weaker).into());
            (ratio > 1.0).then(|| Overload { cells: cells.collect(), ratio })
        };
        self.seams.iter().zip(self.ratios()).filter_map(overload).collect()
    }

    /// Each block's chunk and cells, and the greatest ratio of its bonds.
    pub(super) fn strains(&self) -> impl Iterator<Item = (ChunkId, &Bitmap, f32)> {
        let mut worst = vec![0.0; self.blocks.len()];
        for (Bond { blocks: (first, second), .. }, (ratio, _)) in self.bonds.iter().zip(self.ratios()) {
            second.iter().chain([first]).for_each(|&nth| worst[nth] = ratio.max(worst[nth]));
        }
        self.shapes.iter().zip(worst).map(|((id, shape), ratio)| (*id, &shape.cells, ratio))
    }
}
