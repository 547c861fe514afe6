//! All that follows from a body's mask. It is worked out again only when the mask changes.

use std::ops::Range;
use std::sync::OnceLock;

use glam::{DVec2, IVec2, UVec2, Vec2};
use siltwater_kernels::cell::material::{Material, MaterialSet};
use siltwater_kernels::solvers::stamp::Footprint;
use xxhash_rust::xxh3::xxh3_64;

#[cfg(feature = "rapier")]
use super::contour::Contour;
use super::describe::BuoyancySettings;
use super::disc::disc_radius;
#[cfg(feature = "rapier")]
use super::hull::Hull;
use super::mask::Mask;
use super::pixel::Pixel;
#[cfg(feature = "rapier")]
use super::smoothing;
#[cfg(feature = "rapier")]
use crate::base::shape::floored;
use crate::base::shape::{Rect, centre_of};
use crate::base::tracing::boundary;

/// The simple mode reads one edge in so many, but at least and at most so many of a loop, and has at most this grid.
const COARSE_STRIDE: usize = 4;
const COARSE_EDGES: [usize; 2] = [8, 64];
const COARSE_GRID: UVec2 = UVec2::splat(3);

/// One pixel's side on the outline. Places are from the centre of mass, before turning.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) middle: Vec2,
    /// Outwards, along an axis.
    pub(crate) normal: Vec2,
    /// The length of outline that it stands for.
    pub(crate) length: f32,
}

/// A patch of the sample grid.
#[derive(Clone, Copy)]
pub(crate) struct Patch {
    pub(crate) centre: Vec2,
    pub(crate) area: f32,
}

/// Where a body reads the cells.
pub(crate) struct Probes {
    /// The perimeter samples. Each of `loops` goes once round, in order.
    pub(crate) edges: Vec<Edge>,
    pub(crate) loops: Vec<Range<usize>>,
    pub(crate) patches: Vec<Patch>,
    pub(crate) spacing: Vec2,
}

pub(crate) struct Form {
    pub(crate) mask: Mask,
    /// For a body that is made of matter, one for each pixel of the mask, row by row. Else none.
    pub(crate) pixels: Vec<Pixel>,
    /// Their materials, and their mean density.
    pub(crate) materials: MaterialSet,
    pub(crate) density: f32,
    /// The centre of mass, from the mask's corner.
    pub(crate) centre: Vec2,
    pub(crate) area: f32,
    /// At a density of 1.
    pub(crate) inertia: f32,
    /// The distance to the furthest corner.
    pub(crate) radius: f32,
    /// The radius of the disc that it is, if any.
    #[cfg_attr(not(feature = "rapier"), expect(dead_code))]
    pub(crate) disc: Option<f32>,
    pub(crate) fine: Probes,
    /// For the simple mode.
    pub(crate) coarse: Probes,
    #[cfg_attr(not(feature = "rapier"), expect(dead_code))]
    #[cfg(feature = "rapier")]
    pub(crate) hull: Hull,
    pub(crate) footprint: Footprint,
    digest: OnceLock<u64>,
}

impl Form {
    #[cfg(feature = "snapshot")]
    pub(crate) fn new(mask: Mask, settings: &BuoyancySettings) -> Self {
        Self::of_matter(mask, Vec::new(), &[], settings)
    }

    pub(crate) fn of_matter(
        mask: Mask,
        pixels: Vec<Pixel>,
        materials: &[Material],
        settings: &BuoyancySettings,
    ) -> Self {
        let runs = mask.runs();
        // The sums of the pixels, of their masses, and of the moments of those about the mask's corner.
        let (mut area, mut mass, mut moment, mut second) = (0.0, 0.0, DVec2::ZERO, 0.0);
        for run in &runs {
            let first = mask.index([run.x, run.y]).unwrap_or_default();
            for nth in 0..run.width {
                let own = pixels.get(first + nth as usize).map_or(1.0, |pixel| f64::from(pixel.mass(materials)));
                let point = DVec2::new(f64::from(run.x) + f64::from(nth), run.y.into()) + 0.5;
                (mass, moment, second) = (mass + own, moment + point * own, second + point.length_squared() * own);
            }
            area += f64::from(run.width);
        }
        let middle = moment / mass;
        let density = (mass / area) as f32;
        let centre = middle.as_vec2();
        let disc = disc_radius(mask.size(), &runs, centre);
        let inertia = ((second / mass - middle.length_squared() + 1.0 / 6.0) * area) as f32;
        let (edges, loops) = trace(&mask, &runs, centre);
        let counts = (UVec2::from(mask.size()) / settings.sample_resolution)
            .max(UVec2::splat(settings.min_samples))
            .min(UVec2::splat(settings.max_samples));
        let fine = Probes::new((edges, loops), (&mask, &runs), centre, counts);
        let coarse = Probes::new(fine.thinned(), (&mask, &runs), centre, counts.min(COARSE_GRID));
        let rows = runs.iter().map(|run| (run.y as usize, run.x as usize..run.columns().end as usize));
        let footprint = Footprint::new(mask.size(), rows, centre);
        let radius = fine.edges.iter().map(|edge| edge.middle.length()).fold(0.0, f32::max) + 0.5;
        let mut own = MaterialSet::EMPTY;
        pixels.iter().filter(|pixel| pixel.fill > 0.0).for_each(|pixel| own.insert(pixel.material));
        Self {
            materials: own,
            #[cfg(feature = "rapier")]
            hull: Hull::new(mask.size(), &runs, centre),
            mask,
            pixels,
            density,
            centre,
            area: area as f32,
            inertia,
            radius,
            disc,
            fine,
            coarse,
            footprint,
            digest: OnceLock::new(),
        }
    }

    /// Its smoothed outline, from the centre of mass.
    #[cfg(feature = "rapier")]
    pub(crate) fn contour(&self) -> &Contour {
        let polygon = |edges: &Range<usize>| {
            let pixel_of = |edge: &Edge| floored(edge.middle + self.centre - edge.normal * 0.5);
            let boundary = self.fine.edges[edges.clone()].iter().map(|edge| (pixel_of(edge), edge.normal.as_ivec2()));
            let mut polygon = smoothing::polygon(&smoothing::sides_of(boundary));
            polygon.iter_mut().for_each(|vertex| vertex.point -= self.centre);
            polygon
        };
        let of_pixels = || Contour::new(self.fine.loops.iter().map(polygon), None);
        self.hull.contour.get_or_init(|| self.disc.map_or_else(of_pixels, Contour::disc))
    }

    /// A fingerprint of its mask and its matter.
    pub(crate) fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let mut bytes = Vec::new();
            for at in self.mask.solid() {
                let Pixel { material, fill, look } = self.pixel(at).unwrap_or_default();
                let numbers = [at[0] as f32, at[1] as f32, material.into(), fill, look.number()];
                bytes.extend_from_slice(numbers.map(f32::to_le_bytes).as_flattened());
            }
            xxh3_64(&bytes)
        })
    }

    /// The matter of a solid pixel.
    pub(crate) fn pixel(&self, at: [i32; 2]) -> Option<Pixel> {
        self.pixels.get(self.mask.index(at)?).copied().filter(|_| self.mask.get(at))
    }

    /// The corners of the mask's box once turned, from the centre of mass.
    pub(crate) fn corners(&self, rotation: Vec2) -> [Vec2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE]
            .map(|corner| rotation.rotate(corner * UVec2::from(self.mask.size()).as_vec2() - self.centre))
    }

    /// The middle of the mask's box once turned, from the centre of mass, and half its upright size.
    pub(crate) fn turned_box(&self, rotation: Vec2) -> (Vec2, Vec2) {
        let half = glam::UVec2::from(self.mask.size()).as_vec2() / 2.0;
        (rotation.rotate(half - self.centre), rotation.abs() * half.x + rotation.perp().abs() * half.y)
    }
}

impl Probes {
    fn new(
        (edges, loops): (Vec<Edge>, Vec<Range<usize>>),
        mask: (&Mask, &[Rect]),
        centre: Vec2,
        counts: UVec2,
    ) -> Self {
        let (patches, spacing) = sample_grid(mask, centre, counts);
        Self { edges, loops, patches, spacing }
    }

    /// Fewer edges, evenly spread. An even count keeps those of a symmetric body opposite each other.
    fn thinned(&self) -> (Vec<Edge>, Vec<Range<usize>>) {
        let mut edges = Vec::new();
        let mut loops = Vec::new();
        for all in self.loops.iter().map(|range| &self.edges[range.clone()]) {
            let count =
                (all.len() / COARSE_STRIDE).clamp(COARSE_EDGES[0], COARSE_EDGES[1]).next_multiple_of(2).min(all.len());
            let length = all.len() as f32 / count as f32;
            loops.push(edges.len()..edges.len() + count);
            edges.extend((0..count).map(|nth| Edge { length, ..all[(2 * nth + 1) * all.len() / (2 * count)] }));
        }
        (edges, loops)
    }
}

/// Walks each outline with the body on one hand.
fn trace(mask: &Mask, runs: &[Rect], centre: Vec2) -> (Vec<Edge>, Vec<Range<usize>>) {
    let mut edges = Vec::new();
    let mut loops = Vec::new();
    let mut is_top_seen = vec![false; mask.cell_count()];
    let solid = runs.iter().flat_map(|run| run.columns().map(|x| IVec2::new(x, run.y)));
    for start in solid.filter(|&pixel| !mask.get(pixel + IVec2::NEG_Y)) {
        if mask.index(start.into()).is_some_and(|index| is_top_seen[index]) {
            continue;
        }
        let first = edges.len();
        for (pixel, normal) in boundary(start, |pixel| mask.get(pixel)) {
            if let Some(index) = mask.index(pixel.into()).filter(|_| normal == IVec2::NEG_Y) {
                is_top_seen[index] = true;
            }
            let middle = centre_of(pixel.into()) + normal.as_vec2() / 2.0 - centre;
            edges.push(Edge { middle, normal: normal.as_vec2(), length: 1.0 });
        }
        loops.push(first..edges.len());
    }
    (edges, loops)
}

/// An even grid over the mask's box. Each patch stands for the pixels in it, so that the areas add up exactly.
fn sample_grid((mask, runs): (&Mask, &[Rect]), centre: Vec2, counts: UVec2) -> (Vec<Patch>, Vec2) {
    let spacing = UVec2::from(mask.size()).as_vec2() / counts.as_vec2();
    let patches = Rect::new(0, 0, counts.x, counts.y).cells().filter_map(|patch| {
        let middle = centre_of(patch) * spacing;
        let half = spacing / 2.0;
        let rows = Rect::around(middle, half).rows();
        let (mut area, mut moment) = (0.0, Vec2::ZERO);
        for run in runs[runs.partition_point(|run| run.y < rows.start)..].iter().take_while(|run| run.y < rows.end) {
            let corner = Vec2::new(run.x as f32, run.y as f32);
            let low = corner.max(middle - half);
            let high = (corner + Vec2::new(run.width as f32, 1.0)).min(middle + half);
            let shared = (high - low).max(Vec2::ZERO).element_product();
            area += shared;
            moment += ((low + high) / 2.0 - middle) * shared;
        }
        (area > 1e-4).then(|| Patch { centre: middle + moment / area - centre, area })
    });
    (patches.collect(), spacing)
}
