//! The ground as polygons, for a host's own physics or lighting.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::SIDE;
use siltwater_kernels::cell::marks::Bitmap;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::error::{Result, check_range};
use crate::base::shape::Rect;
use crate::base::tracing::boundary;
use crate::grid::bitmap::bits;
use crate::grid::{CHUNK, ChunkId, Grid, Watch};
use crate::world::World;

/// The walls and the terrain of one chunk.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The chunk's cells.
    pub area: Rect,
    /// Closed polygons in the world's coordinates. With y down, ground lies to the right of each edge, so an outer polygon
    /// runs clockwise and a hole the other way. Ground that goes on into the next chunk is cut along their border.
    pub polygons: Vec<Vec<[f32; 2]>>,
}

/// Follows the ground of a world, and gives the outlines of the chunks in which that has changed.
pub struct Outliner {
    tolerance: f32,
    bounds: Rect,
    watch: Watch,
    /// A digest of the ground that each chunk was last given with, by its first cell. Chunks without ground have none.
    known: BTreeMap<[i32; 2], u64>,
}

impl Outliner {
    /// One whose polygons lie within `tolerance` cells of the pixels. At 0 they follow each step, and 0.75 makes slopes straight.
    pub fn new(tolerance: f32) -> Result<Self> {
        check_range("tolerance", &[tolerance], [0.0, CHUNK as f32])?;
        Ok(Self { tolerance, bounds: Rect::default(), watch: Watch::default(), known: BTreeMap::new() })
    }

    /// The outline of each chunk whose ground differs from that of the last call, the boundary wall included. It replaces the
    /// earlier one of its area, and has no polygons if the ground is gone. That holds across a rewind or a scroll too.
    pub fn update(&mut self, world: &World) -> Vec<Outline> {
        let _floats = StandardFloats::enter();
        let grid = &world.state.grid;
        let mut outlines = Vec::new();
        let is_new = std::mem::replace(&mut self.bounds, grid.bounds()) != grid.bounds();
        if is_new {
            self.watch = Watch::default();
            for &[x, y] in self.known.keys().filter(|&&corner| !grid.bounds().contains(corner)) {
                outlines.push(Outline { area: Rect::new(x, y, CHUNK as u32, CHUNK as u32), polygons: Vec::new() });
            }
            self.known.retain(|&corner, _| grid.bounds().contains(corner));
        }
        let changed = grid.changes(&mut self.watch);
        for id in if is_new { Vec::from_iter(0..grid.chunk_count()) } else { changed } {
            let area = grid.area_of(id);
            let ground = ground_of(grid, id);
            let digest = (ground != [0; SIDE]).then(|| xxh3_64(ground.map(u64::to_le_bytes).as_flattened()));
            let before = match digest {
                Some(digest) => self.known.insert([area.x, area.y], digest),
                None => self.known.remove(&[area.x, area.y]),
            };
            if before != digest {
                outlines.push(Outline { area, polygons: self.polygons(&ground, IVec2::new(area.x, area.y)) });
            }
        }
        outlines
    }

    fn polygons(&self, ground: &Bitmap, origin: IVec2) -> Vec<Vec<[f32; 2]>> {
        let is_solid = |cell: IVec2| {
            (cell.x as usize) < SIDE && ground.get(cell.y as usize).is_some_and(|row| row >> cell.x & 1 != 0)
        };
        let mut tops: Bitmap = std::array::from_fn(|y| ground[y] & !ground.get(y.wrapping_sub(1)).unwrap_or(&0));
        let mut polygons = Vec::new();
        for y in 0..SIDE {
            while tops[y] != 0 {
                let sides = Vec::from_iter(boundary(IVec2::new(tops[y].trailing_zeros() as i32, y as i32), is_solid));
                for (cell, _) in sides.iter().filter(|side| side.1 == IVec2::NEG_Y) {
                    tops[cell.y as usize] &= !(1 << cell.x);
                }
                let turns = sides.iter().zip(sides.iter().cycle().skip(1)).filter(|(own, next)| own.1 != next.1);
                let corners = turns.map(|(&(cell, normal), _)| cell + (IVec2::ONE + normal + normal.perp()) / 2);
                let polygon = simplified(Vec::from_iter(corners.map(|corner| corner.as_vec2())), self.tolerance);
                polygons.push(polygon.into_iter().map(|corner| (corner + origin.as_vec2()).into()).collect());
            }
        }
        polygons
    }
}

impl std::fmt::Debug for Outliner {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.debug_struct("Outliner").field("tolerance", &self.tolerance).finish_non_exhaustive()
    }
}

fn ground_of(grid: &Grid, id: ChunkId) -> Bitmap {
    let [terrain, walls] =
        grid.chunk(id).filter(|chunk| chunk.walls() > 0).map_or([[0; SIDE]; 2], |chunk| chunk.terrain_and_walls());
    let area = grid.area_of(id);
    let row_of = |part: Rect, y: usize| {
        let part = area.clipped(part);
        if part.rows().contains(&(area.y + y as i32)) { bits(part.columns()) } else { 0 }
    };
    std::array::from_fn(|y| (terrain[y] | walls[y] | !row_of(grid.interior(), y)) & row_of(grid.bounds(), y))
}

/// By the method of Ramer, Douglas and Peucker. Corners on the chunk's border stay, so that neighbours meet without a gap.
fn simplified(corners: Vec<Vec2>, tolerance: f32) -> Vec<Vec2> {
    let count = corners.len();
    let corner = |nth: usize| corners[nth % count];
    let mut is_kept =
        Vec::from_iter(corners.iter().map(|corner| corner.min_element() == 0.0 || corner.max_element() == SIDE as f32));
    let mut fixed = Vec::from_iter((0..count).filter(|&nth| is_kept[nth]));
    if fixed.is_empty() {
        is_kept[0] = true;
        fixed.push(0);
    }
    fixed.push(fixed[0] + count);
    let mut spans = Vec::from_iter(fixed.windows(2).map(|ends| [ends[0], ends[1]]));
    while let Some([first, last]) = spans.pop() {
        let way = corner(last) - corner(first);
        let distance = |nth: usize| {
            let offset = corner(nth) - corner(first);
            offset.distance(way * (offset.dot(way) / way.length_squared().max(1e-6)).clamp(0.0, 1.0))
        };
        let furthest = (first + 1..last).max_by(|&a, &b| distance(a).total_cmp(&distance(b)));
        if let Some(nth) = furthest.filter(|&nth| distance(nth) > tolerance) {
            is_kept[nth % count] = true;
            spans.extend([[first, nth], [nth, last]]);
        }
    }
    let kept = Vec::from_iter((0..count).filter(|&nth| is_kept[nth]).map(corner));
    // What is thinner than the tolerance would vanish, or be turned inside out.
    if area_of(&kept) * area_of(&corners) > 0.0 { kept } else { corners }
}

fn area_of(polygon: &[Vec2]) -> f32 {
    0.5 * polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(own, next)| own.perp_dot(*next)).sum::<f32>()
}
