//! Paints pictures, a cell for each pixel.

use siltwater_kernels::cell::{Look, Nature, Place, stress};

use super::paint::paint_cell;
use crate::climate::Charge;
use crate::error::{Error, Result};
use crate::world::State;
use crate::{MaterialId, Rect, Shape, World};

impl World {
    /// Paints a picture in one material. `rgba` has four bytes for each cell of `area`, row by row.
    ///
    /// Pixels whose alpha is below 128 leave their cell alone. Terrain keeps each pixel's colour, also when it falls.
    pub fn paint_picture(&mut self, material: MaterialId, area: Rect, rgba: &[u8]) -> Result<()> {
        Shape::from(area).check()?;
        let needed = 4 * u64::from(area.width) * u64::from(area.height);
        if rgba.len() as u64 != needed {
            return Err(Error::new(format!("the picture needs {needed} bytes, and has {}", rgba.len())));
        }
        self.state.materials.require(material)?;
        self.state.check_room([(area.into(), material)].into_iter())?;
        let pixels = area.cells().zip(rgba.as_chunks::<4>().0).filter(|(_, pixel)| pixel[3] >= 128);
        let mut rigid = None;
        self.state
            .paint_pixels(pixels.map(|(place, &[color @ .., _])| (place, material, Look::colored(color))), &mut rigid);
        rigid.into_iter().for_each(|area| self.state.note_painted(area, None));
        Ok(())
    }
}

impl State {
    /// It widens `rigid` to hold the rigid matter that it paints.
    pub(crate) fn paint_pixels(
        &mut self,
        pixels: impl Iterator<Item = (Place, MaterialId, Look)>,
        rigid: &mut Option<Rect>,
    ) {
        let interior = self.grid.interior();
        for (place, material, look) in pixels.filter(|pixel| interior.contains(pixel.0)) {
            let mut cell = self.matter((material, Charge::default()), 1.0, [0.0; 2], place);
            if cell.phase().is_terrain() {
                cell.stress[stress::LOOK] = look.number();
            }
            if cell.phase().is_rigid() {
                let own = Rect::new(place[0], place[1], 1, 1);
                *rigid = Some(rigid.unwrap_or(own).joined(own));
            }
            paint_cell(&mut self.grid, place, cell);
            self.grid.pack_if_crowded();
        }
    }
}
