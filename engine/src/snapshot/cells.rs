//! A chunk to its record and back.

use siltwater_kernels::cell::{AREA, Cell, Cover, Floats, Look, Part, Phase, SIDE, stress};
use siltwater_kernels::lanes::Isa;
use siltwater_kernels::marks::ChunkBlocks;
use siltwater_kernels::material::Material;
use siltwater_kernels::pages::Paged;
use siltwater_kernels::summary::Summary;

use super::{damaged, ensure, records};
use crate::error::Result;
use crate::store::{Activity, Chunk, ChunkId, Grid, Layer, PATIENCE, Shadow, rounded};

const NUMBERS: usize = 9;
const BYTES: usize = 6;
/// The greatest size of each number of a cell that a step can make.
const BOUNDS: [f32; NUMBERS] = [16.0, 2.0, 2.0, 2.0, 2.0, 1e12, 1e12, 1e9, 1e9];
/// Stands for the settled pressure of a chunk that has none. No real one is negative.
const MOVING: f32 = -1.0;

pub(super) fn record(id: ChunkId, chunk: &Chunk) -> records::Chunk {
    let (mut numbers, mut bytes) = (vec![0.0; NUMBERS * AREA], vec![0; BYTES * AREA]);
    for index in 0..AREA {
        // The phase follows from the material. A new plane does not compile here, for it needs a new format.
        let (own_numbers, [_, own_bytes @ ..]): ([f32; NUMBERS], [u8; BYTES + 1]) = chunk.cells().get(index).flatten();
        own_numbers.into_iter().enumerate().for_each(|(plane, number)| numbers[plane * AREA + index] = number);
        own_bytes.into_iter().enumerate().for_each(|(plane, byte)| bytes[plane * AREA + index] = byte);
    }
    let (summary, activity) = (chunk.summary(), chunk.activity());

    records::Chunk {
        id: id as u32,
        numbers,
        bytes,
        parts: chunk.parts().iter().map(|part| (part.material, part.fill[..AREA].to_vec())).collect(),
        cover: chunk.cover().map(planes_of).unwrap_or_default(),
        was_sealed: chunk.cover().map_or([0; SIDE], |cover| cover.was_sealed).to_vec(),
        liquids: summary.liquids.iter().collect(),
        particles: summary.particles.any(),
        touches: summary.touches,
        patience: activity.patience,
        settled_pressure: activity.settled_pressure.unwrap_or(MOVING),
        considered: activity.considered,
        terrain_changed: activity.terrain_changed,
        fresh: activity.fresh,
    }
}

fn planes_of(cover: &Cover) -> Vec<f32> {
    [&cover.share, &cover.velocity[0], &cover.velocity[1]].map(|plane| &plane[..AREA]).concat()
}

/// A chunk of air with a cover, and with no cells, which marks it as a shadow.
pub(super) fn record_shadow(id: ChunkId, shadow: &Shadow) -> records::Chunk {
    records::Chunk {
        id: id as u32,
        cover: planes_of(&shadow.to_cover()),
        was_sealed: vec![0; SIDE],
        ..records::Chunk::default()
    }
}

fn is_fill(fill: f32) -> bool {
    (0.0..=BOUNDS[0]).contains(&fill) && rounded(fill) == fill
}

fn cell(record: &records::Chunk, index: usize, materials: &[Material]) -> Option<Cell> {
    let numbers: [f32; NUMBERS] = std::array::from_fn(|plane| record.numbers[plane * AREA + index]);
    let phase = materials.get(usize::from(record.bytes[index]))?.phase;
    let bytes = (0..BYTES).map(|plane| record.bytes[plane * AREA + index]);
    let cell @ Cell { fill, contact, ambient, .. } = Cell::unflatten(numbers, [phase as u8].into_iter().chain(bytes));
    let fits = match phase {
        Phase::Air => cell == Cell::AIR,
        Phase::Liquid => fill > 0.0 && contact == 0,
        Phase::Terrain => fill == 1.0 && Look::from_number(cell.stress[stress::LOOK]).is_some(),
        _ => fill > 0.0 && fill <= 1.0,
    };
    let is_bounded = numbers.iter().zip(BOUNDS).all(|(number, bound)| number.abs() <= bound);
    (fits && is_bounded && is_fill(fill) && usize::from(ambient) < materials.len()).then_some(cell)
}

pub(super) enum Decoded {
    Chunk(Box<Layer>, Option<Paged<Cover>>, Activity),
    Shadow(Shadow),
}

pub(super) fn restore(record: &records::Chunk, grid: &mut Grid, materials: &[Material]) -> Result<()> {
    match decode(record, grid, materials)? {
        Decoded::Chunk(layer, cover, activity) => grid.insert(record.id as ChunkId, *layer, cover, activity),
        Decoded::Shadow(shadow) => grid.put_shadow(record.id as ChunkId, shadow),
    }
    // The chunks up to the next check must fit too.
    crate::memory::check("this snapshot", if grid.allocated().is_multiple_of(8) { 1 << 20 } else { 0 })
}

fn decode_cover(record: &records::Chunk) -> Result<Option<Paged<Cover>>> {
    ensure(
        record.was_sealed.len() == SIDE && [0, 3 * AREA].contains(&record.cover.len()),
        "a cover has the wrong size",
    )?;
    let [share, across, down] = record.cover.as_chunks::<AREA>().0 else { return Ok(None) };
    ensure(
        record.cover.iter().all(|value| value.abs() <= 1.0) && share.iter().all(|&share| share >= 0.0),
        "a cover is out of range",
    )?;
    let mut cover: Paged<Cover> = Paged::default();
    cover.was_sealed.copy_from_slice(&record.was_sealed);
    cover.share[..AREA].copy_from_slice(share);
    (0..AREA).filter(|&index| share[index] > 0.0).for_each(|index| cover.reach(index));
    cover.velocity.iter_mut().zip([across, down]).for_each(|(plane, values)| plane[..AREA].copy_from_slice(values));
    Ok(Some(cover))
}

/// Checks a record for a grid that lacks its chunk.
pub(super) fn decode(record: &records::Chunk, grid: &Grid, materials: &[Material]) -> Result<Decoded> {
    let id = record.id as ChunkId;
    let is_liquid = |id: u8| materials.get(usize::from(id)).is_some_and(|material| material.phase == Phase::Liquid);
    let lengths = [record.numbers.len(), record.bytes.len()];
    ensure(id < grid.chunk_count() && grid.chunk(id).is_none(), "a chunk is out of place")?;
    let cover = decode_cover(record)?;
    if let Some(cover) = cover.as_ref().filter(|_| lengths == [0; 2]) {
        return Ok(Decoded::Shadow(Shadow::of(cover)));
    }
    ensure(lengths == [NUMBERS * AREA, BYTES * AREA], "a chunk has the wrong size")?;
    ensure(record.patience <= PATIENCE && record.settled_pressure.is_finite(), "a chunk's rest is out of range")?;
    let (area, interior) = (grid.area_of(id), grid.interior());
    let mut layer = Layer::walled(area, interior);

    ensure(
        record.parts.is_sorted_by(|a, b| a.0 < b.0) && record.parts.len() != 1,
        "a chunk's liquids are out of order",
    )?;
    for (material, fills) in &record.parts {
        // A plane may outlive its liquid, and then the material may have changed its phase.
        let is_known =
            is_liquid(*material) || (usize::from(*material) < materials.len() && fills.iter().all(|&fill| fill == 0.0));
        ensure(is_known && fills.len() == AREA && fills.iter().all(|&fill| is_fill(fill)), "a liquid is out of range")?;
        let mut fill: Paged<Floats> = Paged::default();
        fill[..AREA].copy_from_slice(fills);
        layer.parts.push(Part { material: *material, fill });
    }
    let mut only_liquid = None;
    for (index, [x, y]) in area.cells().enumerate() {
        let wrong = || damaged(format!("the cell at {x}, {y} is out of range"));
        let cell = if interior.contains([x, y]) {
            cell(record, index, materials).ok_or_else(wrong)?
        } else {
            layer.cells.get(index)
        };
        let liquid = if cell.phase() == Phase::Liquid { cell.fill } else { 0.0 };
        let parts = record.parts.iter().map(|part| part.1[index]).reduce(|sum, fill| sum + fill);
        if !parts.map_or_else(
            || liquid == 0.0 || *only_liquid.get_or_insert(cell.material) == cell.material,
            |sum| sum == liquid,
        ) {
            return Err(wrong());
        }
        layer.cells.set(index, &cell);
    }
    // The stored summary can name matter that has just been erased. It decides what runs next, so it is kept.
    let mut summary = Summary::of(Isa::best(), &layer.cells, &layer.parts);
    for &liquid in &record.liquids {
        ensure(usize::from(liquid) < materials.len(), "a liquid is unknown")?;
        summary.liquids.insert(liquid);
    }
    let has_planes = summary.liquids.iter().all(|liquid| record.parts.iter().any(|part| part.0 == liquid));
    ensure(has_planes || (record.parts.is_empty() && summary.liquids.count() == 1), "a liquid has no plane")?;
    layer.summary = Summary {
        particles: if record.particles { ChunkBlocks::ALL } else { summary.particles },
        touches: summary.touches | record.touches,
        ..summary
    };
    let settled_pressure = Some(record.settled_pressure).filter(|&pressure| pressure != MOVING);
    let records::Chunk { patience, considered, terrain_changed, fresh, .. } = *record;
    let running = considered && layer.summary.has_movable();
    Ok(Decoded::Chunk(
        Box::new(layer),
        cover,
        Activity { patience, settled_pressure, considered, running, terrain_changed, fresh },
    ))
}
