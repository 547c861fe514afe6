//! Paint, pushes, sources and drains.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::Look;

use super::World;
use crate::base::edit::Edit;
use crate::base::emitter::{Emitter, Running};
use crate::base::error::{Error, Result};
use crate::base::ids::EmitterId;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, Shape};

/// # Changing matter
impl World {
    /// Fills an area with a material at rest. Painting air erases.
    pub fn paint(&mut self, material: MaterialId, shape: Shape) -> Result<()> {
        self.edit(&[Edit::paint(material, shape)])
    }

    /// Applies edits in order, or none if one is refused. What lies outside the boundary wall is ignored.
    pub fn edit(&mut self, edits: &[Edit]) -> Result<()> {
        let _floats = StandardFloats::enter();
        let state = &mut self.state;
        edits.iter().try_for_each(|edit| edit.check(&state.materials))?;
        state.check_room(edits.iter().copied())?;
        for edit in edits {
            state.passes.interrupt();
            state.apply(edit);
        }
        Ok(())
    }

    /// Paints a picture in one material. `rgba` has four bytes for each cell of `area`, row by row.
    ///
    /// Pixels whose alpha is below 128 leave their cell alone. Terrain keeps each pixel's colour, also when it falls.
    /// Air cuts bodies that are made of matter.
    pub fn paint_picture(&mut self, material: MaterialId, area: Rect, rgba: &[u8]) -> Result<()> {
        let _floats = StandardFloats::enter();
        Shape::from(area).check()?;
        let needed = 4 * u64::from(area.width) * u64::from(area.height);
        if rgba.len() as u64 != needed {
            return Err(Error::new(format!("the picture needs {needed} bytes, and has {}", rgba.len())));
        }
        self.state.materials.require(material)?;
        self.state.check_room_for_picture(area, [Edit::pour(material, area.into())].into_iter())?;
        let mut picture = self.state.start_picture(area);
        for (y, row) in area.rows().zip(rgba.as_chunks::<4>().0.chunks(area.width.max(1) as usize)) {
            let pixels = area.columns().zip(row).filter(|(_, pixel)| pixel[3] >= 128);
            let pixels = pixels.map(|(x, &[color @ .., _])| ([x, y], material, Look::colored(color)));
            self.state.paint_pixels(pixels, &mut picture);
        }
        self.state.finish_picture(picture);
        Ok(())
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
