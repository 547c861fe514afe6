//! Formats 1 and 2 hold each chunk as whole planes. This makes the packed record of one, which is then checked.

use siltwater_kernels::base::pages::Paged;
use siltwater_kernels::cell::pack::{Extract, Looks, Packed};
use siltwater_kernels::cell::{AREA, Cell, Floats, Nature, Part, Phase, SIDE};

use super::records::Planes;
use crate::base::error::{Result, damaged, ensure};
use crate::base::shape::Rect;
use crate::grid::Buffer;
use crate::io::snapshot::chunks::{CellsRecord, ChunkRecord, CoverRecord, record_cells};

const NUMBERS: usize = 9;
const BYTES: usize = 6;
/// Stands for the settled pressure of a chunk that has none.
const MOVING: f32 = -1.0;

pub(super) fn migrate(old: &Planes, area: Rect, interior: Rect, phases: &[Phase]) -> Result<ChunkRecord> {
    ensure(old.was_sealed.len() == SIDE && [0, 3 * AREA].contains(&old.cover.len()), "a cover has the wrong size")?;
    let is_air = old.numbers.is_empty() && old.bytes.is_empty() && !old.cover.is_empty();
    let covered = |index: usize| (index as u16, old.cover[index], [1, 2].map(|plane| old.cover[plane * AREA + index]));
    let cover = (!old.cover.is_empty()).then(|| CoverRecord {
        cells: (0..AREA).filter(|&index| old.cover[index] != 0.0).map(covered).collect(),
        was_sealed: (!is_air).then(|| old.was_sealed.clone()),
    });
    let Planes { particles, touches, sleep_timer, considered, terrain_changed, fresh, .. } = *old;
    Ok(ChunkRecord {
        cells: (!is_air).then(|| pack(old, Buffer::walled(area, interior), phases)).transpose()?,
        cover,
        liquids: old.liquids.clone(),
        particles,
        touches,
        sleep_timer,
        settled_pressure: Some(old.settled_pressure).filter(|&pressure| pressure != MOVING),
        considered,
        terrain_changed,
        fresh,
        unmet: 0,
    })
}

/// `buffer` holds the boundary wall.
fn pack(old: &Planes, mut buffer: Buffer, phases: &[Phase]) -> Result<CellsRecord> {
    let has_sizes = old.numbers.len() == NUMBERS * AREA && old.bytes.len() == BYTES * AREA;
    ensure(has_sizes && old.parts.iter().all(|part| part.1.len() == AREA), "a chunk has the wrong size")?;
    for index in 0..AREA {
        if !buffer.cells.phase_at(index).is_wall() {
            let &phase = phases.get(usize::from(old.bytes[index])).ok_or_else(|| damaged("a material is unknown"))?;
            let bytes = [phase as u8].into_iter().chain((0..BYTES).map(|plane| old.bytes[plane * AREA + index]));
            buffer
                .cells
                .set(index, &Cell::unflatten((0..NUMBERS).map(|plane| old.numbers[plane * AREA + index]), bytes));
        }
    }
    for (material, fills) in &old.parts {
        let mut fill: Paged<Floats> = Paged::default();
        fill[..AREA].copy_from_slice(fills);
        buffer.parts.push(Part { material: *material, fill });
    }
    Ok(record_cells(&Packed::of(&Extract::of(&buffer.cells, &buffer.parts, Looks::of(&buffer.cells), None))))
}
