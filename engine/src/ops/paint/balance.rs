//! Starts fresh paint in balance. Left to find its own pressure, a pool 1,000 deep bounces by a hundred cells.

use std::collections::VecDeque;

use glam::IVec2;
use siltwater_kernels::cell::motion::FRESH;
use siltwater_kernels::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS, PRELOAD};
use siltwater_kernels::cell::{Cell, Cover, Nature, Phase, SIDE, contact};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::grains::Chain;
use siltwater_kernels::solvers::liquid::MOST_PRELOAD;
use siltwater_kernels::stencil::gravity::Down;

use super::chains;
use crate::base::gravity::down_at;
use crate::base::order::{sort_by_number, sort_by_rank};
use crate::base::shape::sides_of;
use crate::grid::{ChunkRef, Grid, Line};
use crate::state::State;
use crate::systems::air::{Air, AirConditions, Enclosures};

/// Fresh cells along gravity from the top down, all liquid or all particles.
type Run = Line;

/// How far down a run starts, and how far to the side it lies.
fn depth_of(run: Run) -> i32 {
    run.first[0] * run.step[0] + run.first[1] * run.step[1]
}

fn side_of(run: Run) -> i32 {
    run.first[0] * run.step[1].abs() + run.first[1] * run.step[0].abs()
}

/// For a fresh cell, whether it is liquid.
#[inline]
fn fresh_kind(chunk: ChunkRef, index: usize) -> Option<bool> {
    (chunk.motion(index) == FRESH).then(|| chunk.phase_at(index).flows())
}

impl State {
    pub(crate) fn balance_fresh_paint(&mut self) {
        self.grid.open_edge(true);
        let chunks = self.grid.fresh_chunks();
        let mut roofed = Vec::new();
        let mut borne = VecDeque::new();
        let find =
            |_: &mut Air, grid: &mut Grid, conditions: &AirConditions| Enclosures::find(grid, &chunks, conditions);
        let enclosures: Enclosures =
            if chunks.is_empty() { Enclosures::default() } else { self.with_air(Isa::best(), find) };
        if self.gravity.attractors.is_empty() {
            chains::link(&mut self.grid, &chunks, Down::of(self.gravity.uniform.into()));
        }
        for run in self.fresh_runs(&chunks) {
            let [air_above, air_below] = [-1, run.length].map(|depth| enclosures.at(&self.grid, run.at(depth)));
            let above = self.grid.cell(run.at(-1));
            let floor = self.grid.cell(run.at(run.length));
            let is_covered = |depth: i32| self.grid.covered(run.at(depth)) >= Cover::SEALED;
            if !self.grid.matter_at(run.first).0.flows() {
                if floor.phase().is_fixed() || floor.is_supported() {
                    self.stack(run);
                    borne.extend(
                        (0..run.length)
                            .map(|depth| run.at(depth))
                            .filter(|&place| self.grid.matter_at(place).0.is_rigid()),
                    );
                }
            } else if floor.fill > 0.0 || is_covered(run.length) || (air_below.is_some() && air_below != air_above) {
                match above.phase() {
                    Phase::Air if !is_covered(-1) && air_above.is_none() => self.preload(run, 0.0),
                    Phase::Liquid => self.preload(run, above.pressure + 0.5 * self.weight_of(&above, run)),
                    _ => roofed.push(run),
                }
            }
        }
        self.preload_from_beside(roofed);
        self.bond_overhangs(borne);
        self.grid.dry_paint();
        self.grid.open_edge(false);
    }

    fn fresh_runs(&self, chunks: &[usize]) -> Vec<Run> {
        let mut runs = Vec::new();
        let is_uniform = self.gravity.attractors.is_empty();
        for (area, chunk) in chunks.iter().filter_map(|&id| Some((self.grid.area_of(id), self.grid.live(id)?))) {
            let cells = chunk.cells();
            // Under uniform gravity a cell that is like the one above it in its chunk starts no run.
            let [right, down] = down_at(&self.gravity, [area.x, area.y]).0;
            let continues = |index: usize| {
                let [x, y] = [(index % SIDE) as i32 - right, (index / SIDE) as i32 - down].map(|along| along as usize);
                is_uniform
                    && x | y < SIDE
                    && cells.motion[y * SIDE + x] == FRESH
                    && cells.phase[y * SIDE + x] == cells.phase[index]
            };
            let rows = (0..SIDE).filter(|&y| cells.motion.as_chunks::<SIDE>().0[y].contains(&FRESH));
            for index in rows
                .flat_map(|y| y * SIDE..(y + 1) * SIDE)
                .filter(|&index| cells.motion[index] == FRESH && !continues(index))
            {
                let first = [area.x + (index % SIDE) as i32, area.y + (index / SIDE) as i32];
                let kind = fresh_kind(ChunkRef::Live(chunk), index);
                let (step, gravity) = down_at(&self.gravity, first);
                let falls_alike = |place: [i32; 2]| is_uniform || down_at(&self.gravity, place).0 == step;
                let line = Line { first, step, length: i32::MAX };
                let above = self.grid.find(line.at(-1)).and_then(|(chunk, index)| fresh_kind(chunk, index));
                if gravity > 0.0 && !(above == kind && falls_alike(line.at(-1))) {
                    let end = self.grid.find_along(line, |nth, chunk, index| {
                        chunk.and_then(|chunk| fresh_kind(chunk, index)) != kind || !falls_alike(line.at(nth))
                    });
                    let end = end.or_else(|| (1..).find(|&nth| !self.grid.bounds().contains(line.at(nth))));
                    runs.extend(end.map(|length| Run { length, ..line }));
                }
            }
        }
        runs
    }

    fn weight_of(&self, cell: &Cell, run: Run) -> f32 {
        self.materials.table[usize::from(cell.material)].density * down_at(&self.gravity, run.first).1
    }

    /// Rests particles on each other.
    fn stack(&mut self, run: Run) {
        let (mut mass, mut height) = (0.0, 0.0);
        for place in (0..run.length).map(|depth| run.at(depth)) {
            let gravity = down_at(&self.gravity, place).1 * self.settings.hydrostatic_strength;
            let materials = &self.materials.table;
            let (down, buoyancy) = (Down::of(IVec2::from(run.step).as_vec2()), self.settings.buoyancy);
            self.grid.adjust(place, |cell| {
                let lifting = Chain { ends: cell.ends, liquid: cell.ambient }.lifting(down);
                let [own, lift] =
                    [Some(cell.material), lifting].map(|id| id.map_or(0.0, |id| materials[usize::from(id)].density));
                mass += cell.fill * (own - lift * buoyancy);
                height += cell.fill;
                cell.stress[COLUMN_MASS] = mass;
                cell.stress[COLUMN_HEIGHT] = height;
                cell.pressure = mass.max(0.0) * gravity;
                cell.motion = 0;
                cell.com = run.step.map(|step| 0.5 * step as f32);
                cell.contact = contact::ON_GROUND;
            });
        }
    }

    /// Passes support on through rigid matter. Left to spread by itself, it would reach the end of a beam too late.
    fn bond_overhangs(&mut self, mut borne: VecDeque<[i32; 2]>) {
        while let Some(place) = borne.pop_front() {
            let cell = self.grid.cell(place);
            if !cell.phase().is_rigid() || cell.contact < 2 * contact::SUPPORT {
                continue;
            }
            for side in sides_of(place) {
                let other = self.grid.cell(side);
                if other.motion == FRESH && other.material == cell.material {
                    self.grid
                        .adjust(side, |other| (other.contact, other.motion) = (cell.contact - contact::SUPPORT, 0));
                    borne.push_back(side);
                }
            }
        }
    }

    /// Gives liquid the pressure of its depth, from that on top of the run.
    fn preload(&mut self, run: Run, on_top: f32) {
        let least = -self.settings.atmosphere;
        let materials = &self.materials.table;
        let field = &self.gravity;
        let mut pressure = on_top;
        let mut first_weight = None;
        let is_uniform = field.attractors.is_empty();
        let at_top = down_at(field, run.first).1;
        self.grid.adjust_along(run, |place, cover, cells, index| {
            let gravity = if is_uniform { at_top } else { down_at(field, place).1 };
            let density = materials[usize::from(cells.material[index])].density;
            let height = (cells.fill[index] / (1.0 - cover).max(0.01)).min(1.0);
            let weight = density * gravity * height;
            // The step adds half a cell's weight to what it reports, but does not push with it.
            let preload = pressure + 0.5 * (density * gravity - *first_weight.get_or_insert(density * gravity));
            // A part-filled cell has the pressure of the air over it.
            let preload = if height > 0.99 { preload } else { on_top };
            let preload = preload.max(least).min(MOST_PRELOAD * density);
            cells.stress[PRELOAD][index] = preload;
            cells.pressure[index] = preload + 0.5 * weight;
            cells.motion[index] = 0;
            if height < 1.0 {
                cells
                    .com
                    .iter_mut()
                    .zip(run.step)
                    .for_each(|(plane, step)| plane[index] = 0.5 * (1.0 - height) * step as f32);
            }
            pressure += weight;
        });
    }

    /// Liquid under a roof has the pressure of the liquid beside it. Where there is none it starts from a head that is
    /// known, and a sealed space from its highest point.
    fn preload_from_beside(&mut self, mut runs: Vec<Run>) {
        let way = |run: Run| i64::from(3 * run.step[0] + run.step[1]) << 32;
        sort_by_rank(&mut runs, |&run| [way(run) + i64::from(side_of(run)), depth_of(run).into()]);
        let mut by_depth = Vec::from_iter(0..runs.len());
        let mut waits = vec![true; runs.len()];
        sort_by_number(&mut by_depth, |&nth| depth_of(runs[nth]).into());
        let starts: [fn(&Self, Run) -> Option<f32>; 3] = [|_, _| None, Self::known_head, |_, _| Some(0.0)];
        for start_of in starts {
            for &start in &by_depth {
                let mut reached = VecDeque::from([start]);
                while let Some(nth) = reached.pop_front() {
                    let on_top = || self.pressure_beside(runs[nth]).or_else(|| start_of(self, runs[nth]));
                    if let Some(on_top) = waits[nth].then(on_top).flatten() {
                        self.preload(runs[nth], on_top);
                        waits[nth] = false;
                        reached.extend(beside(&runs, runs[nth]));
                    }
                }
            }
        }
    }

    /// The pressure on a run by the older liquid under it, or by a sounding, which a scroll leaves in its first cell.
    fn known_head(&self, run: Run) -> Option<f32> {
        let [top, floor] = [0, run.length].map(|depth| self.grid.cell(run.at(depth)));
        let head = if floor.phase().flows() && floor.motion != FRESH {
            let weight = |depth: i32| self.weight_of(&self.grid.cell(run.at(depth)), run);
            floor.pressure - 0.5 * weight(run.length) - (0..run.length).map(weight).sum::<f32>()
        } else {
            top.pressure
        };
        (head > 0.0).then_some(head)
    }

    fn pressure_beside(&self, run: Run) -> Option<f32> {
        let sides = [-1, 1]
            .map(|side| Line { first: [run.first[0] + side * run.step[1], run.first[1] + side * run.step[0]], ..run });
        let mut nearest: Option<(i32, Line)> = None;
        for side in sides {
            let line = Line { length: nearest.map_or(run.length, |(depth, _)| depth), ..side };
            let known = self.grid.find_along(line, |_, chunk, index| {
                chunk.is_some_and(|chunk| chunk.phase_at(index).flows() && chunk.motion(index) != FRESH)
            });
            nearest = known.map(|depth| (depth, side)).or(nearest);
        }
        let (depth, cell) = nearest.map(|(depth, side)| (depth, self.grid.cell(side.at(depth))))?;
        Some((cell.pressure - (depth as f32 + 0.5) * self.weight_of(&cell, run)).max(-self.settings.atmosphere))
    }
}

/// Those of the sorted `runs` that lie along one of them.
fn beside(runs: &[Run], run: Run) -> impl Iterator<Item = usize> {
    [-1, 1].into_iter().flat_map(move |side| {
        let key = |depth: i32| (run.step, side_of(run) + side, depth);
        let first = runs.partition_point(|&other| {
            (other.step, side_of(other), depth_of(other) + other.length) <= key(depth_of(run))
        });
        first
            ..runs.partition_point(|&other| {
                (other.step, side_of(other), depth_of(other)) < key(depth_of(run) + run.length)
            })
    })
}
