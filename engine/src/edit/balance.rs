//! Starts fresh paint in balance. Left to find its own pressure, a pool 1,000 deep bounces by a hundred cells.

use std::collections::VecDeque;

use siltwater_kernels::cell::stress::{COLUMN_HEIGHT, COLUMN_MASS, PRELOAD};
use siltwater_kernels::cell::{Cell, Cover, Nature, Phase, contact};
use siltwater_kernels::gravity::{Down, Gravity};
use siltwater_kernels::liquid::MOST_PRELOAD;
use siltwater_kernels::motion::FRESH;

use crate::shape::{centre_of, sides_of};
use crate::world::State;

/// A run of fresh cells along gravity, all liquid or all particles.
#[derive(Clone, Copy)]
struct Run {
    top: [i32; 2],
    down: [i32; 2],
    length: i32,
    gravity: f32,
}

impl Run {
    fn at(self, depth: i32) -> [i32; 2] {
        [self.top[0] + depth * self.down[0], self.top[1] + depth * self.down[1]]
    }
}

/// The step to the cell below, and gravity along it.
#[inline]
pub(crate) fn down_at(gravity: &Gravity, place: [i32; 2]) -> ([i32; 2], f32) {
    let gravity = gravity.at(centre_of(place));
    let (mut down, Down { axis, sign }) = ([0; 2], Down::of(gravity));
    down[axis] = sign as i32;
    (down, gravity[axis].abs())
}

impl State {
    pub(crate) fn balance_fresh_paint(&mut self) {
        let (chunks, mut roofed, mut borne) = (self.grid.fresh_chunks(), Vec::new(), VecDeque::new());
        for run in self.fresh_runs(&chunks) {
            let (above, floor) = (self.grid.cell(run.at(-1)), self.grid.cell(run.at(run.length)));
            let is_covered = |depth: i32| self.grid.covered(run.at(depth)) >= Cover::SEALED;
            if !self.grid.cell(run.top).phase().flows() {
                if floor.phase() == Phase::Fixed || floor.is_supported() {
                    self.stack(run);
                    borne.extend((0..run.length).map(|depth| run.at(depth)));
                }
            } else if floor.fill > 0.0 || is_covered(run.length) {
                match above.phase() {
                    Phase::Air if !is_covered(-1) => self.preload(run, 0.0),
                    Phase::Liquid => self.preload(run, above.pressure + 0.5 * self.weight_of(&above, run)),
                    _ => roofed.push(run),
                }
            }
        }
        self.preload_from_beside(roofed);
        self.bond_overhangs(borne);
        self.grid.dry_paint();
    }

    fn fresh_runs(&self, chunks: &[usize]) -> Vec<Run> {
        let mut runs = Vec::new();
        for top in chunks.iter().flat_map(|&id| self.grid.area_of(id).cells()) {
            let Some(kind) = self.fresh_kind(top) else { continue };
            let (down, gravity) = down_at(&self.gravity, top);
            let mut run = Run { top, down, length: 1, gravity };
            let belongs =
                |place: [i32; 2]| self.fresh_kind(place) == Some(kind) && down_at(&self.gravity, place).0 == down;
            if gravity > 0.0 && !belongs(run.at(-1)) {
                while belongs(run.at(run.length)) {
                    run.length += 1;
                }
                runs.push(run);
            }
        }
        runs
    }

    /// For a fresh cell, whether it is liquid.
    fn fresh_kind(&self, place: [i32; 2]) -> Option<bool> {
        let (chunk, index) = self.grid.find(place)?;
        let cells = chunk.cells();
        (cells.motion[index] == FRESH).then(|| cells.phase_at(index).flows())
    }

    fn weight_of(&self, cell: &Cell, run: Run) -> f32 {
        self.materials.table[usize::from(cell.material)].density * run.gravity
    }

    /// Rests particles on each other.
    fn stack(&mut self, run: Run) {
        let (mut mass, mut height) = (0.0, 0.0);
        for place in (0..run.length).map(|depth| run.at(depth)) {
            let (gravity, materials) =
                (down_at(&self.gravity, place).1 * self.settings.hydrostatic_strength, &self.materials.table);
            self.grid.adjust(place, |cell| {
                (mass, height) = (mass + cell.fill * materials[usize::from(cell.material)].density, height + cell.fill);
                (cell.stress[COLUMN_MASS], cell.stress[COLUMN_HEIGHT]) = (mass, height);
                (cell.pressure, cell.motion) = (mass * gravity, 0);
                cell.com = run.down.map(|step| 0.5 * step as f32);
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
        let (mut pressure, mut first_weight) = (on_top, None);
        for place in (0..run.length).map(|depth| run.at(depth)) {
            let (gravity, free, materials) =
                (down_at(&self.gravity, place).1, 1.0 - self.grid.covered(place), &self.materials.table);
            self.grid.adjust(place, |cell| {
                let (density, height) =
                    (materials[usize::from(cell.material)].density, (cell.fill / free.max(0.01)).min(1.0));
                let weight = density * gravity * height;
                // The step adds half a cell's weight to what it reports, but does not push with it.
                let reference = *first_weight.get_or_insert(density * gravity);
                let preload = pressure + 0.5 * (density * gravity - reference);
                cell.stress[PRELOAD] = if height > 0.99 { preload.clamp(0.0, MOST_PRELOAD * density) } else { 0.0 };
                (cell.pressure, cell.motion) = (cell.stress[PRELOAD] + 0.5 * weight, 0);
                cell.com = run.down.map(|step| 0.5 * (1.0 - height) * step as f32);
                pressure += weight;
            });
        }
    }

    /// Liquid under a roof has the pressure of the liquid beside it. A sealed space starts from its highest point.
    fn preload_from_beside(&mut self, mut runs: Vec<Run>) {
        runs.sort_by_key(|run| run.top[0] * run.down[1].abs() + run.top[1] * run.down[0].abs());
        while !runs.is_empty() {
            let waiting = runs.len();
            for _ in 0..2 {
                for run in std::mem::take(&mut runs) {
                    match self.pressure_beside(run) {
                        Some(on_top) => self.preload(run, on_top),
                        None => runs.push(run),
                    }
                }
                runs.reverse();
            }
            if runs.len() == waiting {
                let height = |run: &Run| run.top[0] * run.down[0] + run.top[1] * run.down[1];
                let highest = runs.iter().map(height).min().unwrap_or_default();
                for run in runs.extract_if(.., |run| height(run) == highest) {
                    self.preload(run, 0.0);
                }
            }
        }
    }

    fn pressure_beside(&self, run: Run) -> Option<f32> {
        let sides = (0..run.length).flat_map(|depth| [-1, 1].map(|side| (depth, side)));
        sides.into_iter().find_map(|(depth, side)| {
            let [x, y] = run.at(depth);
            let cell = self.grid.cell([x + side * run.down[1], y + side * run.down[0]]);
            let known = cell.phase().flows() && cell.motion != FRESH;
            known.then(|| (cell.pressure - (depth as f32 + 0.5) * self.weight_of(&cell, run)).max(0.0))
        })
    }
}
