//! Paints pictures, a cell for each pixel.

use siltwater_jobs::StandardFloats;
use siltwater_kernels::cell::{Look, Nature, Place, stress};

use super::exposure::CellSet;
use super::paint::paint_cell;
use crate::climate::Charge;
use crate::error::{Error, Result};
use crate::shape::cell_at;
use crate::world::State;
use crate::{Edit, MaterialId, Rect, Shape, World};

impl World {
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
}

/// What a picture has painted so far.
pub(crate) struct Picture {
    area: Rect,
    /// The cells that it has painted, and those of them that it has painted with air.
    painted: CellSet,
    erased: CellSet,
    /// The bounds of its rigid matter.
    rigid: Option<Rect>,
}

impl State {
    /// Refuses a picture whose `paint` would be refused, or for whose looks there is no memory.
    pub(crate) fn check_room_for_picture(&self, area: Rect, paint: impl Iterator<Item = Edit> + Clone) -> Result<()> {
        let cells = area.clipped(self.grid.interior());
        let looks = u64::from(cells.width) * u64::from(cells.height) * size_of::<Look>() as u64;
        self.check_room_with(paint, looks)
    }

    /// Starts a picture that lies within an area.
    pub(crate) fn start_picture(&self, area: Rect) -> Picture {
        let area = area.clipped(self.grid.interior());
        Picture { area, painted: CellSet::new(area), erased: CellSet::new(area), rigid: None }
    }

    /// Does to flying matter and to bodies what any paint does.
    pub(crate) fn finish_picture(&mut self, Picture { area, painted, erased, rigid }: Picture) {
        self.erase_flying(|place| painted.contains(place));
        self.erase_from_bodies(area, |point| erased.contains(cell_at(point)));
        if let Some(area) = rigid {
            self.note_painted(area, None);
        }
    }

    pub(crate) fn paint_pixels(
        &mut self,
        pixels: impl Iterator<Item = (Place, MaterialId, Look)>,
        picture: &mut Picture,
    ) {
        let interior = self.grid.interior();
        for (place, material, look) in pixels.filter(|pixel| interior.contains(pixel.0)) {
            let mut cell = self.matter((material, Charge::default()), 1.0, [0.0; 2], place);
            if cell.phase().is_terrain() {
                cell.stress[stress::LOOK] = look.number();
            }
            if cell.phase().is_rigid() {
                let own = Rect::new(place[0], place[1], 1, 1);
                picture.rigid = Some(picture.rigid.unwrap_or(own).joined(own));
            }
            picture.painted.insert(place);
            if material == MaterialId::AIR {
                picture.erased.insert(place);
            }
            paint_cell(&mut self.grid, place, cell);
            self.grid.pack_if_crowded();
        }
    }
}
