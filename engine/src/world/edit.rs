//! Paint, pushes, sources and drains.

use std::collections::BTreeSet;

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::Look;

use super::World;
use crate::base::edit::Edit;
use crate::base::emitter::{Emitter, Running};
use crate::base::error::{Error, Result};
use crate::base::ids::EmitterId;
use crate::base::materials::MaterialId;
use crate::base::receipt::Receipt;
use crate::base::region::Region;
use crate::base::shape::{Rect, Shape};
use crate::state::State;

/// Refuses a list that has not so many items for each cell of an area.
fn check_length(list: &str, items: &str, area: Rect, per_cell: u64, length: usize) -> Result<()> {
    Shape::from(area).check()?;
    let needed = per_cell * u64::from(area.width) * u64::from(area.height);
    if length as u64 != needed {
        return Err(Error::new(format!("the {list} needs {needed} {items}, and has {length}")));
    }
    Ok(())
}

/// # Changing matter
impl World {
    /// Fills an area with a material at rest. Painting air erases.
    pub fn paint(&mut self, material: MaterialId, shape: Shape) -> Result<()> {
        self.edit(&[Edit::paint(material, shape)])
    }

    /// Applies edits in order, or none if one is refused. What lies outside the boundary wall is ignored.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        self.make_edits(edits, None)
    }

    /// As [`World::edit`], in the cells of a polygon or a mask alone. Give an edit the region's [shape](Region::shape)
    /// to reach all of them.
    pub fn edit_in(&mut self, region: &Region, edits: &[Edit]) -> Result<()> {
        self.make_edits(edits, Some(region))
    }

    pub(crate) fn make_edits(&mut self, edits: &[Edit], region: Option<&Region>) -> Result<()> {
        self.with_receipt(|state| {
            edits.iter().try_for_each(|edit| edit.check(&state.materials, region))?;
            state.check_room(edits.iter().copied())?;
            for edit in edits {
                state.passes.interrupt();
                state.apply(edit, region);
            }
            Ok(())
        })
    }

    /// What the last call has added and removed that edits, paints, or adds, carves or removes a body. After an error it is empty.
    pub fn receipt(&self) -> &Receipt {
        &self.context.receipt
    }

    pub(crate) fn with_receipt<T>(&mut self, work: impl FnOnce(&mut State) -> T) -> T {
        let _floats = StandardFloats::enter();
        let before = self.state.grid.ledger.clone();
        let result = work(&mut self.state);
        self.context.receipt = self.state.grid.ledger.since(&before);
        result
    }

    /// Paints each cell of `area` with a material of its own, row by row. `None` leaves a cell alone.
    pub fn paint_grid(&mut self, area: Rect, materials: &[impl Into<Option<MaterialId>> + Copy]) -> Result<()> {
        self.with_receipt(|state| {
            check_length("grid", "materials", area, 1, materials.len())?;
            let cells = area.cells().zip(materials).filter_map(|(place, &material)| Some((place, material.into()?)));
            let mut paint = BTreeSet::new();
            let mut last = None;
            for (place, material) in cells.clone() {
                let id = state.grid.interior().contains(place).then(|| state.grid.locate(place).0);
                if last.replace((id, material)) != Some((id, material)) {
                    state.materials.require(material)?;
                    paint.extend(id.map(|id| (id, material)));
                }
            }
            let paint = paint.iter().map(|&(id, material)| Edit::pour(material, state.grid.area_of(id).into()));
            state.check_room_for_picture(area, paint)?;
            let mut picture = state.start_picture(area);
            state.paint_pixels(cells.map(|(place, material)| (place, material, Look::default())), &mut picture);
            state.finish_picture(picture);
            Ok(())
        })
    }

    /// Paints a picture in one material. `rgba` has four bytes for each cell of `area`, row by row.
    ///
    /// Pixels whose alpha is below 128 leave their cell alone. Terrain keeps each pixel's colour, also when it falls.
    /// Air cuts bodies that are made of matter.
    pub fn paint_picture(&mut self, material: MaterialId, area: Rect, rgba: &[u8]) -> Result<()> {
        self.with_receipt(|state| {
            check_length("picture", "bytes", area, 4, rgba.len())?;
            state.materials.require(material)?;
            state.check_room_for_picture(area, [Edit::pour(material, area.into())].into_iter())?;
            let mut picture = state.start_picture(area);
            let pixels = area.cells().zip(rgba.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] >= 128);
            let pixels = pixels.map(|(place, &[color @ .., _])| (place, material, Look::colored(color)));
            state.paint_pixels(pixels, &mut picture);
            state.finish_picture(picture);
            Ok(())
        })
    }

    /// Starts a source or a drain.
    pub fn add_emitter(&mut self, emitter: Emitter) -> Result<EmitterId> {
        let _floats = StandardFloats::enter();
        self.check_emitter(&emitter)?;
        let emitters = &mut self.state.emitters;
        emitters.issued += 1;
        emitters.running.push(Running { id: emitters.issued, emitter, owed: 0 });
        Ok(EmitterId(emitters.issued))
    }

    /// Every source and drain.
    pub fn emitters(&self) -> impl Iterator<Item = (EmitterId, Emitter)> {
        self.state.emitters.running.iter().map(|running| (EmitterId(running.id), running.emitter))
    }

    /// Replaces one, as to move or aim it. What a source has gathered towards its next grain is kept.
    pub fn set_emitter(&mut self, id: EmitterId, emitter: Emitter) -> Result<()> {
        let _floats = StandardFloats::enter();
        self.check_emitter(&emitter)?;
        let found = self.state.emitters.running.iter_mut().find(|running| running.id == id.0);
        found.ok_or_else(|| Error::new("this world has no such source or drain"))?.emitter = emitter;
        Ok(())
    }

    /// Stops one, and says whether it was still there.
    pub fn remove_emitter(&mut self, id: EmitterId) -> bool {
        let running = &mut self.state.emitters.running;
        running.iter().position(|running| running.id == id.0).map(|nth| running.remove(nth)).is_some()
    }

    fn check_emitter(&self, emitter: &Emitter) -> Result<()> {
        emitter.check(&self.state.materials)?;
        self.state.check_room([emitter.as_edit()].into_iter())
    }
}
