//! Paints pictures, a cell for each pixel.

use siltwater_kernels::cell::{Look, Nature, Place, stress};

use super::paint_cell;
use crate::base::carried::Charge;
use crate::base::cell_set::CellSet;
use crate::base::edit::Edit;
use crate::base::error::Result;
use crate::base::materials::MaterialId;
use crate::base::shape::{Rect, cell_at};
use crate::state::State;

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
    pub(crate) fn start_picture(&mut self, area: Rect) -> Picture {
        self.passes.interrupt();
        let area = area.clipped(self.grid.interior());
        Picture { area, painted: CellSet::new(area), erased: CellSet::new(area), rigid: None }
    }

    /// Does to flying matter and to bodies what any paint does.
    pub(crate) fn finish_picture(&mut self, Picture { area, painted, erased, rigid }: Picture) {
        self.specks.erase(&mut self.grid, |place, _| painted.contains(place));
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
            paint_cell(&mut self.grid, &self.materials.table, place, cell);
            self.grid.pack_if_crowded();
        }
    }
}
