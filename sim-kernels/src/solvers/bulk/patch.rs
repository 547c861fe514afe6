//! The squares of 8 × 8 cells in which grains flow: read out of their chunks, and written back.

use std::array::from_fn;

use super::frame::{Frame, PATCH};
use crate::cell::material::Tables;
use crate::cell::motion::Motion;
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{CHANNELS, Cells, Cover, Nature, Phase, contact, phase_of};

/// A tile's side in cells, and a patch's in tiles.
pub(super) const TILE: usize = 4;
pub(super) const TILES: usize = PATCH / TILE;

/// What a cell has in the place of a grain that flows: nothing, or something in its way.
pub(super) const OPEN: u32 = 0;
pub(super) const CLOSED: u32 = 1;

/// The pressure and the two parts of the shear stress, in each tile of a patch.
pub type Stresses = [[f32; 3]; TILES * TILES];

/// The grains that flow, numbered by the cells in which they were read. Their vectors are in the frame.
///
/// The first row holds zeros, so [`OPEN`] and [`CLOSED`] read as air. So does every cell that had no such grain.
#[derive(Default)]
pub(super) struct Grains {
    /// Where each would be, from the centre of the cell that it has.
    pub(super) com: [Vec<f32>; 2],
    pub(super) velocity: [Vec<f32>; 2],
    pub(super) fill: Vec<f32>,
    pub(super) material: Vec<u8>,
    shade: Vec<u8>,
    /// A channel is empty until a patch with such a plane is read, and may end before the others.
    carried: [Vec<f32>; CHANNELS.len()],
}

/// One square of cells.
pub struct Patch {
    /// Its column and row among the patches of its mass.
    pub place: [usize; 2],
    /// The start of the next pass's substeps.
    pub stresses: Stresses,
    /// The pass has found it full of grains, and those in motion.
    pub is_moving: bool,
    /// The pass has found its grains borne, and all but at rest.
    pub is_still: bool,
    /// It has liquid, so its grains cannot flow.
    pub is_wet: bool,
    /// The number of its first cell's grain, if it had any that flow.
    pub(super) first_grain: Option<usize>,
    /// Row by row, the number of each cell's grain, or [`OPEN`] or [`CLOSED`].
    pub(super) sites: [[u32; PATCH]; PATCH],
    /// For each row, a bit for each cell that bears the flow: a wall, a body, or a grain that does not flow.
    pub(super) firm: [u8; PATCH],
    /// For each tile, the material of a fixed cell in it.
    pub(super) floors: [Option<u8>; TILES * TILES],
}

impl Patch {
    /// Whether it must be written back.
    pub fn is_changed(&self) -> bool {
        self.first_grain.is_some() || self.sites.as_flattened().iter().fold(false, |any, &site| any | (site > CLOSED))
    }
}

/// The patches of one mass.
#[derive(Default)]
pub struct Patches {
    pub(super) frame: Frame,
    /// The bounds, in patches across and down.
    pub(super) size: [usize; 2],
    /// Row by row.
    pub all: Vec<Patch>,
    pub(super) grains: Grains,
    /// For each column of patches, the mass and the height of the grains down to the last row that was written.
    columns: Vec<[[f32; PATCH]; 2]>,
}

/// A bit for each of a row's values that passes a test.
#[inline(always)]
fn bits<T: Copy>(row: [T; PATCH], test: impl Fn(T) -> bool) -> u8 {
    (0..PATCH).fold(0, |bits, x| bits | u8::from(test(row[x])) << x)
}

/// The values that have a bit, and else zeros.
#[inline(always)]
fn only<T: Copy + Default>(bits: u8, row: [T; PATCH]) -> [T; PATCH] {
    if bits == u8::MAX { row } else { from_fn(|x| if bits >> x & 1 != 0 { row[x] } else { T::default() }) }
}

#[inline(always)]
fn gather<T: Copy + Default>(plane: &[T], sites: [u32; PATCH]) -> [T; PATCH] {
    from_fn(|x| plane.get(sites[x] as usize).copied().unwrap_or_default())
}

impl Patches {
    /// Starts a mass that lies within so many patches.
    pub fn clear(&mut self, frame: Frame, size: [usize; 2]) {
        (self.frame, self.size) = (frame, size);
        self.all.clear();
        self.columns.clear();
        self.columns.resize(size[0], [[0.0; PATCH]; 2]);
        let Grains { com, velocity, fill, material, shade, carried } = &mut self.grains;
        com.iter_mut().chain(velocity).chain([fill]).for_each(|plane| plane.resize(PATCH, 0.0));
        [material, shade].into_iter().for_each(|plane| plane.resize(PATCH, 0));
        carried.iter_mut().for_each(Vec::clear);
    }

    /// Reads the next patch, whose first cell in its chunk is `first`. Its grains flow if it has `stresses` and no liquid.
    /// Else it only lies beside one in which they do, and may take some in.
    pub fn read(
        &mut self,
        place: [usize; 2],
        stresses: Option<Stresses>,
        cells: &Cells,
        cover: Option<&Cover>,
        first: usize,
    ) {
        let frame = self.frame;
        let mut patch = Patch {
            place,
            stresses: stresses.unwrap_or_default(),
            is_moving: false,
            is_still: false,
            is_wet: false,
            first_grain: None,
            sites: [[OPEN; PATCH]; PATCH],
            firm: [0; PATCH],
            floors: [None; TILES * TILES],
        };
        let [mut loose, mut taken, mut borne] = [[0; PATCH]; 3];
        for y in 0..PATCH {
            let phases = frame.row(&cells.phase[..], first, y);
            let covered =
                cover.map_or(0, |cover| bits(frame.row(&cover.share[..], first, y), |share| share >= Cover::BEARING));
            let [grains, air] = [Phase::Grain, Phase::Air].map(|phase| bits(phases, |byte| byte == phase as u8));
            (loose[y], taken[y], patch.firm[y]) = (grains & !covered, !air | covered, covered);
            if air != u8::MAX {
                borne[y] = bits(frame.row(&cells.particles().contact[..], first, y), |byte| byte >= contact::SUPPORT);
            }
            if grains | air != u8::MAX {
                let fixed = bits(phases, |byte| phase_of(byte).is_fixed());
                patch.is_wet |= bits(phases, |byte| phase_of(byte).is_liquid()) != 0;
                patch.firm[y] |= fixed;
                for x in (0..PATCH).filter(|x| fixed >> x & 1 != 0) {
                    patch.floors[y / TILE * TILES + x / TILE] = Some(frame.row(&cells.material[..], first, y)[x]);
                }
            }
        }
        let first_grain = self.grains.fill.len();
        if stresses.is_none() || patch.is_wet || loose == [0; PATCH] {
            loose = [0; PATCH];
        } else {
            patch.first_grain = Some(first_grain);
            self.grains.read(frame, cells, first, loose);
        }
        for y in 0..PATCH {
            patch.firm[y] |= borne[y] & taken[y] & !loose[y];
            let number = |x: usize| (first_grain + y * PATCH + x) as u32;
            patch.sites[y] = from_fn(|x| if loose[y] >> x & 1 != 0 { number(x) } else { u32::from(taken[y] >> x & 1) });
        }
        self.all.push(patch);
    }

    /// Writes a patch back. They must come in their order. One that `rests` is seated, for the rules of single grains.
    pub fn write(&mut self, nth: usize, rests: bool, tables: &Tables, cells: &mut Cells, first: usize) {
        let Self { frame, all, grains, columns, .. } = self;
        let (frame, patch) = (*frame, &all[nth]);
        let [mass, height] = &mut columns[patch.place[0]];
        for (y, sites) in patch.sites.into_iter().enumerate() {
            let (kept, own) = (bits(sites, |site| site == CLOSED), bits(sites, |site| site > CLOSED));
            let (fill, material) = (gather(&grains.fill, sites), gather(&grains.material, sites));
            *mass = only(own, from_fn(|x| mass[x] + fill[x] * tables.density[usize::from(material[x])]));
            *height = only(own, from_fn(|x| height[x] + fill[x]));
            let pressure = only(own, from_fn(|x| patch.stresses[y / TILE * TILES + x / TILE][0]));
            let borne = if rests { own } else { bits(pressure, |pressure| pressure > 0.0) };

            let numbers = |plane: &mut [f32], row: [f32; PATCH]| frame.put_row(plane, first, y, kept, row);
            for (axis, (to, sign)) in frame.axes().into_iter().zip([1.0, frame.sign()]).enumerate() {
                let [com, velocity] = match rests {
                    true => [only(own, [0.5 * axis as f32; PATCH]), [0.0; PATCH]],
                    false => [gather(&grains.com[axis], sites), gather(&grains.velocity[axis], sites)],
                };
                // The sum leaves no negative zero.
                numbers(&mut cells.com[to][..], from_fn(|x| com[x] * sign + 0.0));
                numbers(&mut cells.velocity[to][..], from_fn(|x| velocity[x] * sign + 0.0));
            }
            numbers(&mut cells.fill[..], fill);
            numbers(&mut cells.pressure[..], pressure);
            numbers(&mut cells.stress[COLUMN_MASS][..], *mass);
            numbers(&mut cells.stress[COLUMN_HEIGHT][..], *height);
            for (plane, carried) in cells.fields.carried.iter_mut().zip(&grains.carried) {
                if plane.is_some() || (!carried.is_empty() && gather(carried, sites) != [0.0; PATCH]) {
                    numbers(&mut plane.get_or_insert_default()[..], gather(carried, sites));
                }
            }

            let bytes = |plane: &mut [u8], row: [u8; PATCH]| frame.put_row(plane, first, y, kept, row);
            let motion = |x: usize| if borne >> x & 1 != 0 { Motion::Sliding } else { Motion::Falling } as u8;
            bytes(&mut cells.phase[..], only(own, [Phase::Grain as u8; PATCH]));
            bytes(&mut cells.material[..], material);
            bytes(
                &mut cells.motion[..],
                if rests { [Motion::Static as u8; PATCH] } else { only(own, from_fn(motion)) },
            );
            let particles = cells.particles_mut();
            numbers(&mut particles.impact[..], [0.0; PATCH]);
            bytes(&mut particles.contact[..], only(borne, [contact::ON_GROUND; PATCH]));
            bytes(&mut particles.shade[..], gather(&grains.shade, sites));
            bytes(&mut particles.ends[..], [0; PATCH]);
            bytes(&mut particles.ambient[..], [0; PATCH]);
        }
    }
}

impl Grains {
    /// Adds the cells of a patch. `loose` has a bit for each grain that flows.
    fn read(&mut self, frame: Frame, cells: &Cells, first: usize, loose: [u8; PATCH]) {
        let count = self.fill.len();
        let numbers = |to: &mut Vec<f32>, plane: &[f32], sign: f32| {
            let rows: [[f32; PATCH]; PATCH] = from_fn(|y| only(loose[y], frame.row(plane, first, y)));
            to.extend(rows.as_flattened().iter().map(|number| number * sign));
        };
        for (axis, (from, sign)) in frame.axes().into_iter().zip([1.0, frame.sign()]).enumerate() {
            numbers(&mut self.com[axis], &cells.com[from][..], sign);
            numbers(&mut self.velocity[axis], &cells.velocity[from][..], sign);
        }
        numbers(&mut self.fill, &cells.fill[..], 1.0);
        for (to, plane) in self.carried.iter_mut().zip(&cells.fields.carried) {
            if let Some(plane) = plane {
                to.resize(count, 0.0);
                numbers(to, &plane[..], 1.0);
            }
        }
        for (to, plane) in [(&mut self.material, &cells.material), (&mut self.shade, &cells.particles().shade)] {
            let rows: [[u8; PATCH]; PATCH] = from_fn(|y| only(loose[y], frame.row(&plane[..], first, y)));
            to.extend_from_slice(rows.as_flattened());
        }
    }
}
