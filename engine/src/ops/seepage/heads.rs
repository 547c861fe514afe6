//! Starts the heads of ground that is soaked from the first, as a painted dune is. Left to find them, it would draw its lake down.

use siltwater_kernels::cell::{AREA, MOISTURE, Moisture, Place, SOAKED};
use siltwater_kernels::solvers::seepage::MOST_HEAD;
use siltwater_kernels::stencil::gravity::Plumb;

use super::{Bed, Seepage};
use crate::base::shape::centre_of;
use crate::grid::{CHUNK, ChunkId};
use crate::state::State;

impl State {
    /// The soaked cells of a chunk that has no heads.
    fn soaked_without_heads(&self, id: ChunkId) -> impl Iterator<Item = (usize, Place)> {
        let area = self.grid.area_of(id);
        let cells = self.grid.live(id).map(|chunk| chunk.cells()).filter(|cells| cells.fields.heads[0].is_none());
        let planes = cells.and_then(|cells| Some((cells, cells.fields.carried[MOISTURE].as_deref()?)));
        let soaked = planes.into_iter().flat_map(move |(cells, plane)| {
            let pores = move |index: usize| self.material(cells.material[index]).pores() * cells.fill[index];
            (0..AREA).filter(move |&index| {
                plane[index] != 0.0 && Moisture::from_number(plane[index]).amount > SOAKED * pores(index)
            })
        });
        soaked.map(move |index| (index, [area.x + index as i32 % CHUNK, area.y + index as i32 / CHUNK]))
    }

    /// The depth of the water table in such a chunk, as far as it shows there.
    fn water_table(&self, plumb: &Plumb, bed: &Bed) -> Option<f64> {
        let depth = |(index, place): (usize, Place)| {
            let own = bed.contacts.iter().filter(|contact| usize::from(contact.index) == index);
            plumb.depth(centre_of(place)) - f64::from(own.fold(0.5, |most, contact| contact.head.max(most)))
        };
        self.soaked_without_heads(bed.chunk).map(depth).reduce(f64::min)
    }

    /// Such chunks that lie side by side get the heads of one water table, the highest of theirs.
    pub(super) fn start_heads(&mut self, work: &Seepage) {
        let gravity = self.gravity.clone();
        let plumb = Plumb::new(&gravity);
        let beds = work.beds[..work.count].iter().filter(|bed| bed.takes_part);
        let mut tables = Vec::from_iter(beds.filter_map(|bed| Some((bed.chunk, self.water_table(&plumb, bed)?))));
        let mut waiting = Vec::from_iter(0..tables.len());
        while let Some(nth) = waiting.pop() {
            let (id, depth) = tables[nth];
            for other in (0..4).filter_map(|side| self.grid.beside(id, side)) {
                if let Ok(nth) = tables.binary_search_by_key(&other, |table| table.0)
                    && tables[nth].1 > depth
                {
                    tables[nth].1 = depth;
                    waiting.push(nth);
                }
            }
        }
        for (id, table) in tables {
            let head = |(index, place): (usize, Place)| (index, (plumb.depth(centre_of(place)) - table) as f32);
            let heads = Vec::from_iter(self.soaked_without_heads(id).map(head));
            let plane = self.grid.new_heads(id);
            heads.into_iter().for_each(|(index, head)| plane[index] = head.clamp(0.0, MOST_HEAD));
        }
    }
}
