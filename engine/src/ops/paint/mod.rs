//! Puts new matter into the cells of an area.

mod balance;
mod chains;
mod picture;
mod room;

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::motion::FRESH;
use siltwater_kernels::cell::pack::Packed;
use siltwater_kernels::cell::{Cell, Cover, Moisture, Nature, PORE_VALUE, Phase, SIDE, VALUE};

use crate::base::carried::Charge;
use crate::base::edit::Edit;
use crate::base::edit_kind::EditKind;
use crate::base::materials::MaterialId;
use crate::base::region::Target;
use crate::base::shape::centre_of;
use crate::grid::{ChunkRef, Grid, PackedChunk, larger, rounded};
use crate::ops::flight::THICK;
use crate::state::State;
use crate::systems::flight::Throw;

impl State {
    /// New matter for one cell.
    pub(crate) fn matter(
        &mut self,
        (material, charge): (MaterialId, Charge),
        fill: f32,
        velocity: [f32; 2],
        place: [i32; 2],
    ) -> Cell {
        let phase = self.materials.table[usize::from(material.0)].phase;
        let cell = Cell {
            phase: phase as u8,
            material: material.0,
            carried: self.carried_by_new(material, charge),
            ..Cell::AIR
        };
        match phase {
            Phase::Air => cell,
            Phase::Fixed | Phase::Terrain => Cell { fill: 1.0, ..cell },
            _ => Cell {
                fill,
                velocity: Vec2::from(velocity).clamp_length_max(top_speed(&self.settings)).into(),
                shade: Dice::new(self.seed, self.steps).at(place).bits() as u8,
                ..cell
            },
        }
    }

    pub(super) fn paint(&mut self, edit: &Edit, target: Target) {
        let material = edit.material.unwrap_or(MaterialId::AIR);
        let over_matter = edit.kind == EditKind::Paint;
        if edit.kind.displaces() {
            self.clear_way_for(material, target);
        }
        let cell = self.matter((material, edit.charge), rounded(edit.amount), edit.vector, [0; 2]);
        let dice = Dice::new(self.seed, self.steps);
        let materials = &self.materials.table[..];
        let is_porous = materials[usize::from(material.0)].pores() > 0.0;
        let one = |grid: &mut Grid, place: [i32; 2]| {
            let is_free = || {
                let (phase, fill) = grid.matter_at(place);
                fill == 0.0 || (edit.kind.covers_ground() && phase.is_fixed() && grid.material_at(place) != material.0)
            };
            let is_spared = edit.kind == EditKind::Build && grid.covered(place) >= Cover::FIRM;
            if over_matter || (is_free() && !is_spared) {
                let mut shaded = cell;
                shaded.shade = dice.at(place).bits() as u8;
                paint_cell(grid, materials, place, shaded);
            }
        };
        let (grid, mut uniform) = (&mut self.grid, None);
        for id in grid.chunks_in(target.bounds()) {
            let spans = target.spans(grid.area_of(id).clipped(grid.interior()));
            let is_whole = || spans.clone().filter(|(_, columns)| columns.len() == SIDE).count() == SIDE;
            let is_wet = |chunk: ChunkRef| chunk.is_moist() || chunk.summary().liquids.count() > 0;
            let keeps_liquid = is_porous && grid.chunk(id).is_some_and(is_wet);
            if is_ground(&cell) && (over_matter || grid.chunk(id).is_none()) && !keeps_liquid && is_whole() {
                let uniform = uniform.get_or_insert_with(|| {
                    let cells = Packed::uniform(cell.phase(), cell.material).carrying(|_| cell.carried);
                    Arc::new(PackedChunk::of_ground(cells))
                });
                if grid.replace_chunk(id, uniform) {
                    continue;
                }
            }
            for (y, columns) in spans {
                if cell.phase().is_particle() {
                    columns.for_each(|x| one(grid, [x, y]));
                } else {
                    grid.spread(y, columns, &as_paint(cell), one);
                }
            }
            grid.pack_if_crowded();
        }
        if over_matter {
            self.specks.erase(&mut self.grid, |place, _| target.contains(centre_of(place)));
        }
        if over_matter && material == MaterialId::AIR {
            self.erase_from_bodies(target.bounds(), |point| target.contains(point));
        }
        let is_fast = self.outruns_grid(edit.vector.into());
        if cell.phase().is_rigid() {
            self.note_painted(target.bounds(), is_fast.then_some(edit.vector));
        } else if cell.phase().is_movable() && is_fast {
            let is_new = |&place: &[i32; 2]| {
                (self.grid.cell(place).material, self.grid.cell(place).velocity) == (cell.material, cell.velocity)
            };
            let cells = target.cells(self.grid.interior()).filter(is_new);
            let mut throws = Vec::from_iter(cells.map(|place| Throw { place, velocity: edit.vector.into() }));
            let bounds = target.bounds();
            let is_thick = bounds.width.min(bounds.height) as usize >= THICK && cell.fill >= 0.5;
            if is_thick && cell.phase().is_grain() && self.has_bulk_flow() {
                self.throw_in_bulk(&throws);
            } else {
                self.throw(&mut throws, target.centre());
            }
        }
    }
}

/// Whether a chunk of such cells can be made without planes.
pub(crate) fn is_ground(cell: &Cell) -> bool {
    cell.phase().is_air() || cell.phase().is_fixed()
}

/// Matter that is painted at rest waits to be balanced.
pub(crate) fn as_paint(cell: Cell) -> Cell {
    if cell.fill > 0.0 && cell.phase().is_movable() && cell.velocity == [0.0; 2] {
        Cell { motion: FRESH, ..cell }
    } else {
        cell
    }
}

/// Porous paint keeps the liquid that it takes the place of. Else a painted lake would drain into its dunes.
fn soaked(grid: &Grid, materials: &[Material], place: [i32; 2], mut paint: Cell) -> Cell {
    let room = materials[usize::from(paint.material)].pores() * paint.fill;
    let Some((chunk, index)) = grid.find(place).filter(|_| room > 0.0) else { return paint };
    let before = chunk.carried(index);
    let soaks = |part: &(u8, f32)| materials[usize::from(part.0)].fluidity() > 0.0;
    let (liquid, most, share, value) = match chunk.contents(index).filter(soaks).reduce(larger) {
        Some((liquid, fill)) => (liquid, fill, fill, before[VALUE]),
        None => {
            let Moisture { liquid, amount } = Moisture::of(&before);
            (liquid, amount, 1.0, before[PORE_VALUE])
        }
    };
    paint.carried[PORE_VALUE] = value;
    paint.carried = Moisture { liquid, amount: rounded(room * share.min(1.0)).min(most) }.carried_with(paint.carried);
    paint
}

pub(super) fn paint_cell(grid: &mut Grid, materials: &[Material], place: [i32; 2], cell: Cell) {
    let cell = soaked(grid, materials, place, cell);
    let cover = grid.covered(place);
    let flows = cell.phase().flows();
    if cell.fill == 0.0 || !cell.phase().is_movable() || cover < if flows { Cover::SEALED } else { Cover::FIRM } {
        grid.replace(
            place,
            &as_paint(if flows { Cell { fill: rounded(cell.fill * (1.0 - cover)), ..cell } } else { cell }),
        );
    }
}
