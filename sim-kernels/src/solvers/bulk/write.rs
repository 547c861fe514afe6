//! Writes the grains of a patch back into their chunk.

use std::array::from_fn;

use super::Mass;
use super::frame::PATCH;
use super::patch::{CLOSED, Grains, TILE, TILES, bits, find, only};
use crate::Laws;
use crate::base::settings::pass_length;
use crate::cell::motion::Motion;
use crate::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS};
use crate::cell::{Cells, Phase, contact};
use crate::simd::{Kernel, Real, Simd};
use crate::solvers::grains::MOST_OVERSHOOT;

/// The share of the way that a grain is denied which it loses as speed.
const BRAKING: f32 = 0.08;

/// The mass and the height of the grains in a column of patches, down to the last row that was written.
pub type Overburden = [[f32; PATCH]; 2];

/// Writes one patch. Those of a column must come from the top down.
pub struct Write<'a> {
    /// The rules.
    pub laws: &'a Laws<'a>,
    /// Its mass.
    pub mass: &'a Mass,
    /// Its number there.
    pub nth: usize,
    /// It is to be seated, for the rules of single grains.
    pub rests: bool,
    /// That of its column.
    pub overburden: &'a mut Overburden,
    /// Its chunk.
    pub cells: &'a mut Cells,
    /// Its first cell there.
    pub first: usize,
}

/// The grains that have come to a row.
#[derive(Default)]
struct Arrivals {
    com: [[f32; PATCH]; 2],
    velocity: [[f32; PATCH]; 2],
    fill: [f32; PATCH],
    material: [u8; PATCH],
    shade: [u8; PATCH],
}

impl Arrivals {
    /// `corner` is the row's first cell, in the mass.
    #[inline(always)]
    fn at(all: &[Grains], sites: [u32; PATCH], corner: [usize; 2]) -> Self {
        let mut row = Self::default();
        for (x, site) in sites.into_iter().enumerate().filter(|&(_, site)| site > CLOSED) {
            let (grains, cell) = find(all, site);
            let from = [grains.place[0] * PATCH + cell % PATCH, grains.place[1] * PATCH + cell / PATCH];
            for (axis, to) in [corner[0] + x, corner[1]].into_iter().enumerate() {
                row.com[axis][x] = grains.com[axis][cell] - (to as i32 - from[axis] as i32) as f32;
                row.velocity[axis][x] = grains.velocity[axis][cell];
            }
            (row.fill[x], row.material[x], row.shade[x]) =
                (grains.fill[cell], grains.material[cell], grains.shade[cell]);
        }
        row
    }

    /// Slows those that are held too far from where they would be. So a mass that lands does not bounce.
    #[inline(always)]
    fn hold_back<L: Simd>(&mut self, braking: f32) {
        let [coms, speeds] = [self.com.as_flattened_mut(), self.velocity.as_flattened_mut()];
        for at in (0..2 * PATCH).step_by(L::WIDTH) {
            let (com, speed) = (Real::<L>::load(&coms[at..]), Real::<L>::load(&speeds[at..]));
            let held = com.clamp(-MOST_OVERSHOOT, MOST_OVERSHOOT);
            held.store(&mut coms[at..]);
            (speed - ((com - held) * braking).clamp(speed.min(0.0), speed.max(0.0))).store(&mut speeds[at..]);
        }
    }
}

impl Kernel for Write<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { laws, mass: whole, nth, rests, overburden: [mass, height], cells, first } = self;
        let (frame, patch) = (whole.frame, &whole.patches[nth]);
        let braking = BRAKING / pass_length(laws.settings);
        for (y, sites) in patch.sites.into_iter().enumerate() {
            let (kept, own) = (bits(sites, |site| site == CLOSED), bits(sites, |site| site > CLOSED));
            let mut row = Arrivals::at(&whole.grains, sites, [patch.place[0] * PATCH, patch.place[1] * PATCH + y]);
            row.hold_back::<L>(braking);
            if rests {
                (row.com, row.velocity) = ([[0.0; PATCH], only(own, [0.5; PATCH])], [[0.0; PATCH]; 2]);
            }
            let Arrivals { com, velocity, fill, material, shade } = row;
            *mass = only(own, from_fn(|x| mass[x] + fill[x] * laws.tables.density[usize::from(material[x])]));
            *height = only(own, from_fn(|x| height[x] + fill[x]));
            let pressure = only(own, from_fn(|x| patch.stresses[y / TILE * TILES + x / TILE][0]));
            let borne = if rests { own } else { bits(pressure, |pressure| pressure > 0.0) };

            let numbers = |plane: &mut [f32], row: [f32; PATCH]| frame.put_row(plane, first, y, kept, row);
            for (axis, (to, sign)) in frame.axes().into_iter().zip([1.0, frame.sign()]).enumerate() {
                // The sum leaves no negative zero.
                numbers(&mut cells.com[to][..], from_fn(|x| com[axis][x] * sign + 0.0));
                numbers(&mut cells.velocity[to][..], from_fn(|x| velocity[axis][x] * sign + 0.0));
            }
            numbers(&mut cells.fill[..], fill);
            numbers(&mut cells.pressure[..], pressure);
            numbers(&mut cells.stress[COLUMN_MASS][..], *mass);
            numbers(&mut cells.stress[COLUMN_HEIGHT][..], *height);
            for (channel, plane) in cells.fields.carried.iter_mut().enumerate() {
                let of = |(grains, cell): (&Grains, usize)| grains.carried[channel][cell];
                let carried = || sites.map(|site| of(find(&whole.grains, site)));
                if plane.is_some() || (whole.carries[channel] && carried() != [0.0; PATCH]) {
                    numbers(&mut plane.get_or_insert_default()[..], carried());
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
            bytes(&mut particles.shade[..], shade);
            bytes(&mut particles.ends[..], [0; PATCH]);
            bytes(&mut particles.ambient[..], [0; PATCH]);
        }
    }
}
