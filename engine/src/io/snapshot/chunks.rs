//! A chunk to its record and back. It is packed in both.

use std::sync::Arc;

use serde_bytes::ByteBuf;
use siltwater_kernels::cell::marks::{Bitmap, ChunkBlocks};
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::pack::Packed;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{AREA, Cell, Cells, Field, Look, MOISTURE, MOST_CARRIED, Nature, Part, Phase, PlaneList};
use siltwater_kernels::simd::Isa;
use siltwater_kernels::solvers::seepage::MOST_HEAD;

use super::values::{is_moisture, records};
use crate::base::error::{Result, damaged, ensure};
use crate::base::shape::Rect;
use crate::grid::{
    Activity, BOUNDARY, Entry, Jostling, PackedChunk, SLEEP_DELAY, Shadow, Stall, UNREST, Unpacker, WARM, rounded,
};

records! {
    ChunkRecord {
        /// None for air that only has bodies over it.
        cells: Option<CellsRecord>,
        cover: Option<CoverRecord>,
        liquids: Vec<u8>,
        particles: bool,
        touches: u16,
        sleep_timer: u32,
        settled_pressure: Option<f32>,
        considered: bool,
        terrain_changed: bool,
        fresh: bool,
        unmet: u16,
    }

    /// Each plane is in the layout of the kernels' `Numbers`, and any that are missing at the end are zeros.
    CellsRecord {
        palette: Vec<u8>,
        /// The looks of all cells; then for the movable ones, fill, centre of mass (2), velocity (2), pressure,
        /// stress (2) and impact.
        numbers: Vec<ByteBuf>,
        /// Each cell's place in the palette; then for the movable ones, motion, contact, shade, ends and ambient.
        bytes: Vec<ByteBuf>,
        parts: Vec<(u8, ByteBuf)>,
    }

    /// Each covered cell's index, share and velocity.
    CoverRecord { cells: Vec<(u16, f32, [f32; 2])>, was_sealed: Option<Vec<u64>> }

    /// It follows each chunk. Each plane has the number of its field, and all cells in the layout of the kernels' `Numbers`.
    FieldsRecord { planes: Vec<(u8, ByteBuf)>, warmth: u8, repainted: bool }

    /// In a snapshot this follows those two: what has been planned for the present pass, which may be half done.
    PlanRecord { is_running: bool, unrest: u8, stirred: u64, stall: ([u16; 3], [i8; 2]), growth: Vec<(u16, f32)>, seepage: u8, jostling: ([u16; 2], bool) }
}

/// The greatest size of each number of a cell that a step can make. A new plane does not compile here, for it needs a
/// new format.
const BOUNDS: [f32; Cell::NUMBERS] = [16.0, 2.0, 2.0, 4.0, 4.0, 1e12, 1e12, 1e9, 1e9];

/// Liquid that is pressed aside counts as growth too, from each side of a cell.
const MOST_GROWTH: f32 = 1e3;

pub(super) fn record_cells(packed: &Packed) -> CellsRecord {
    let stored = packed.stored();
    let owned = |planes: &[&[u8]]| planes.iter().map(|&bytes| ByteBuf::from(bytes)).collect();
    CellsRecord {
        palette: packed.palette().iter().map(|kind| kind.1).collect(),
        numbers: owned(&stored.numbers),
        bytes: owned(&stored.bytes),
        parts: packed.parts().iter().map(|(material, fills)| (*material, ByteBuf::from(fills.bytes()))).collect(),
    }
}

pub(super) fn record_cover(Shadow { cells, was_sealed, .. }: &Shadow) -> CoverRecord {
    CoverRecord { cells: cells.clone(), was_sealed: was_sealed.as_deref().map(|rows| rows.to_vec()) }
}

pub(super) fn record(Entry { packed, shadow, activity }: &Entry) -> (ChunkRecord, FieldsRecord) {
    let summary = packed.as_deref().map_or(&Summary::EMPTY, PackedChunk::summary);
    let Activity {
        sleep_timer, settled_pressure, considered, terrain_changed, fresh, unmet, warmth, repainted, ..
    } = *activity;
    let planes = packed
        .iter()
        .flat_map(|packed| packed.cells.fields())
        .map(|(field, plane)| (field.0, plane.bytes().to_vec().into()));
    let chunk = ChunkRecord {
        cells: packed.as_ref().map(|packed| record_cells(&packed.cells)),
        cover: shadow.as_deref().map(record_cover),
        liquids: summary.liquids.iter().collect(),
        particles: summary.particles.any(),
        touches: summary.touches,
        sleep_timer,
        settled_pressure,
        considered,
        terrain_changed,
        fresh,
        unmet,
    };
    (chunk, FieldsRecord { planes: planes.collect(), warmth, repainted })
}

pub(super) fn record_plan(Entry { shadow, activity, .. }: &Entry) -> PlanRecord {
    let growth = shadow.as_ref().map_or(Vec::new(), |shadow| shadow.growth.clone());
    PlanRecord {
        is_running: activity.running,
        unrest: activity.unrest,
        stirred: activity.stirred,
        stall: ([activity.stall.steps, activity.stall.fidgeting, activity.stall.pause], activity.stall.drift),
        growth,
        seepage: activity.seepage,
        jostling: ([activity.jostling.steps, activity.jostling.grains], activity.jostling.has_moved),
    }
}

pub(super) fn restore_plan(plan: &PlanRecord, mut entry: Entry) -> Result<Entry> {
    let &PlanRecord { is_running, unrest, stirred, stall, ref growth, seepage, jostling } = plan;
    let is_sound = |&(index, growth): &(u16, f32)| usize::from(index) < AREA && growth.abs() <= MOST_GROWTH;
    ensure(growth.iter().all(is_sound), "a cover is out of range")?;
    ensure(unrest <= UNREST, "a chunk's rest is out of range")?;
    let ([steps, fidgeting, pause], drift) = stall;
    let stall = Stall { steps, fidgeting, pause, drift };
    let ([steps, grains], has_moved) = jostling;
    entry.activity = Activity {
        running: is_running && entry.activity.considered,
        unrest,
        stirred,
        stall,
        jostling: Jostling { steps, grains, has_moved },
        seepage,
        ..entry.activity
    };
    if let Some(shadow) = &mut entry.shadow {
        Arc::make_mut(shadow).growth.clone_from(growth);
    }
    Ok(entry)
}

/// Checks records as if a host had passed them in.
pub(super) struct Decoder<'a> {
    materials: &'a [Material],
    unpacker: Unpacker,
    /// The last chunk that was all of one material. Those like it share it.
    uniform: Option<Arc<PackedChunk>>,
}

impl<'a> Decoder<'a> {
    pub(super) fn new(materials: &'a [Material]) -> Self {
        Self { materials, unpacker: Unpacker::default(), uniform: None }
    }

    /// `area` is the chunk's, and all of it that is not `unwalled` must be boundary wall.
    pub(super) fn decode(
        &mut self,
        (record, fields): (&ChunkRecord, &FieldsRecord),
        area: Rect,
        unwalled: Rect,
    ) -> Result<Entry> {
        let shadow = record.cover.as_ref().map(decode_cover).transpose()?.map(Arc::new);
        let Some(cells) = &record.cells else { return Ok(Entry { shadow, ..Entry::default() }) };
        let ChunkRecord { sleep_timer, settled_pressure, considered, terrain_changed, fresh, unmet, .. } = *record;
        ensure(
            sleep_timer <= SLEEP_DELAY && settled_pressure.is_none_or(f32::is_finite),
            "a chunk's rest is out of range",
        )?;
        let warmth = fields.warmth;
        let planes = fields.planes.iter().map(|(field, plane)| (Field(*field), &plane[..]));
        ensure(warmth <= WARM && fields.planes.is_sorted_by(|a, b| a.0 < b.0), "a chunk's heat is out of range")?;
        let cells = self.read_cells(cells)?.with_fields(planes).ok_or_else(|| damaged("a chunk has the wrong size"))?;
        self.check_fields(&cells, area, unwalled)?;
        let walls = count_walls(&cells, area, unwalled)?;
        let summary = self.check(&cells, record, area)?;
        let running = considered && summary.has_movable();
        let activity = Activity {
            sleep_timer,
            stall: Stall::default(),
            jostling: Jostling::default(),
            unrest: if sleep_timer > 0 { UNREST } else { 0 },
            stirred: if sleep_timer > 0 { u64::MAX } else { 0 },
            settled_pressure,
            considered,
            running,
            terrain_changed,
            fresh,
            unmet,
            warmth,
            seepage: 0,
            repainted: fields.repainted,
        };
        let mut packed = Arc::new(PackedChunk::new(cells, &summary, walls));
        if walls as usize == AREA
            && packed.cells.palette().len() == 1
            && packed.cells.bytes() == 0
            && packed.is_ground()
        {
            self.uniform.take_if(|uniform| uniform.cells.palette() != packed.cells.palette());
            packed = Arc::clone(self.uniform.get_or_insert(packed));
        }
        Ok(Entry { packed: Some(packed), shadow, activity })
    }

    fn read_cells(&self, CellsRecord { palette, numbers, bytes, parts }: &CellsRecord) -> Result<Packed> {
        let kind = |&id: &u8| Some((self.materials.get(usize::from(id))?.phase, id)).filter(|kind| !kind.0.is_gas());
        let palette =
            palette.iter().map(kind).collect::<Option<_>>().ok_or_else(|| damaged("a material is unknown"))?;
        let [numbers, bytes] = [numbers, bytes].map(|planes| planes.iter().map(|plane| &plane[..]).collect());
        ensure(parts.is_sorted_by(|a, b| a.0 < b.0) && parts.len() != 1, "a chunk's liquids are out of order")?;
        let parts = Vec::from_iter(parts.iter().map(|(material, fills)| (*material, &fills[..])));
        Packed::from_stored(palette, &PlaneList { numbers, bytes }, &parts)
            .ok_or_else(|| damaged("a chunk has the wrong size"))
    }

    fn check_fields(&self, packed: &Packed, area: Rect, unwalled: Rect) -> Result<()> {
        for (field, plane) in packed.fields() {
            let is_gas = |id: u8| self.materials.get(usize::from(id)).is_some_and(|material| material.phase.is_gas());
            let fits = |(index, place): (usize, [i32; 2])| {
                let value = f32::from_bits(plane.get(index));
                match field.material() {
                    _ if value == 0.0 => true,
                    Some(gas) => is_gas(gas) && is_fill(value) && unwalled.contains(place),
                    None if Field::DRAUGHT.contains(field) => value.abs() <= 2.0,
                    None if Field::IN_GAS[..MOISTURE].contains(field) => value.abs() <= 2.0 * MOST_CARRIED,
                    None if Field::HEADS.contains(field) => value.abs() <= 2.0 * MOST_HEAD,
                    None if Field::CARRIED[MOISTURE..].contains(field) && !packed.kind(index).0.is_solid() => false,
                    None if *field == Field::CARRIED[MOISTURE] => {
                        is_moisture(value, self.materials) && unwalled.contains(place)
                    }
                    None => {
                        Field::CARRIED.contains(field) && value.abs() <= 2.0 * MOST_CARRIED && packed.fill(index) > 0.0
                    }
                }
            };
            let is_known = field.material().is_none_or(|gas| usize::from(gas) < self.materials.len());
            ensure(is_known && area.cells().enumerate().all(fits), "some heat or gas is out of range")?;
        }
        Ok(())
    }

    /// Returns its summary.
    fn check(&mut self, packed: &Packed, record: &ChunkRecord, area: Rect) -> Result<Summary> {
        let wrong = |index: usize| {
            let [x, y] = area.cells().nth(index).unwrap_or_default();
            Err(damaged(format!("the cell at {x}, {y} is out of range")))
        };
        let has_no_look = |&index: &usize| Look::from_number(packed.looks().get(index)).is_none();
        if let Some(index) = (0..if packed.looks().bytes().is_empty() { 0 } else { AREA }).find(has_no_look) {
            return wrong(index);
        }
        let mut summary = Summary::EMPTY;
        if packed.count() + packed.parts().len() > 0 || record.touches != 0 || !record.liquids.is_empty() {
            let (cells, parts) = self.unpacker.unpack(packed);
            parts.iter().try_for_each(|part| check_part(part, self.materials))?;
            if let Some(index) = first_unsound_cell(cells, parts, self.materials) {
                return wrong(index);
            }
            summary = Summary::of(Isa::best(), cells, parts);
        }
        // The stored summary can name matter that has just been erased. It decides what runs next, so it is kept.
        for &liquid in &record.liquids {
            ensure(usize::from(liquid) < self.materials.len(), "a liquid is unknown")?;
            summary.liquids.insert(liquid);
        }
        let has_planes = summary.liquids.iter().all(|liquid| packed.parts().iter().any(|part| part.0 == liquid));
        ensure(has_planes || (packed.parts().is_empty() && summary.liquids.count() == 1), "a liquid has no plane")?;
        let is_stale = record.particles && !summary.particles.any();
        let touches = summary.touches | record.touches | u16::from(summary.liquids.count() > 0 || is_stale) << 4;
        Ok(Summary { particles: if is_stale { ChunkBlocks::ALL } else { summary.particles }, touches, ..summary })
    }
}

fn decode_cover(CoverRecord { cells, was_sealed }: &CoverRecord) -> Result<Shadow> {
    let is_sound = |&(index, share, velocity): &(u16, f32, [f32; 2])| {
        usize::from(index) < AREA && share > 0.0 && share <= 1.0 && velocity.iter().all(|speed| speed.abs() <= 1.0)
    };
    ensure(cells.is_sorted_by(|a, b| a.0 < b.0) && cells.iter().all(is_sound), "a cover is out of range")?;
    let rows =
        was_sealed.as_deref().map(Bitmap::try_from).transpose().map_err(|_| damaged("a cover has the wrong size"))?;
    Ok(Shadow { cells: cells.clone(), was_sealed: rows.map(Box::new), growth: Vec::new() })
}

/// Its fixed cells, without the boundary's.
fn count_walls(packed: &Packed, area: Rect, unwalled: Rect) -> Result<u32> {
    let mut walls = packed.terrain_and_walls().as_flattened().iter().map(|row| row.count_ones()).sum();
    if area.clipped(unwalled) != area {
        for (index, _) in area.cells().enumerate().filter(|&(_, place)| !unwalled.contains(place)) {
            ensure(packed.kind(index) == (BOUNDARY.phase(), BOUNDARY.material), "the boundary wall has a gap")?;
            walls -= 1;
        }
    }
    Ok(walls)
}

fn is_fill(fill: f32) -> bool {
    (0.0..=BOUNDS[0]).contains(&fill) && rounded(fill) == fill
}

fn check_part(Part { material, fill }: &Part, materials: &[Material]) -> Result<()> {
    // A plane may outlive its liquid, and then the material may have changed its phase.
    let fits =
        |material: &Material| fill[..AREA].iter().all(|&fill| fill == 0.0 || (material.phase.flows() && is_fill(fill)));
    ensure(materials.get(usize::from(*material)).is_some_and(fits), "a liquid is out of range")
}

fn first_unsound_cell(cells: &Cells, parts: &[Part], materials: &[Material]) -> Option<usize> {
    for (plane, bound) in cells.planes(true).numbers.into_iter().zip(BOUNDS) {
        if !plane[..AREA].iter().fold(true, |all, number| all & (number.abs() <= bound)) {
            return plane.iter().position(|number| number.is_nan() || number.abs() > bound);
        }
    }
    let mut only_liquid = None;
    let particles = cells.particles();
    (0..AREA).find(|&index| {
        let phase = cells.phase_at(index);
        let fill = cells.fill[index];
        let material = cells.material[index];
        let kept_apart = parts.iter().map(|part| part.fill[index]).reduce(|sum, fill| sum + fill);
        let fits = match phase {
            Phase::Liquid => {
                let adds_up =
                    kept_apart.map_or_else(|| *only_liquid.get_or_insert(material) == material, |sum| sum == fill);
                adds_up && particles.contact[index] == 0
            }
            _ if phase.is_particle() => fill <= 1.0 && kept_apart.is_none_or(|sum| sum == 0.0),
            _ => return false,
        };
        !(fits && fill > 0.0 && is_fill(fill) && usize::from(particles.ambient[index]) < materials.len())
    })
}
