//! Reads a chunk, whether it is live or packed.

use siltwater_kernels::cell::marks::{Bitmap, has_cell};
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::cell::summary::Summary;
use siltwater_kernels::cell::{AREA, Carried, Cell, Field, HEAT, MOISTURE, Moisture, Nature, Phase};
use siltwater_kernels::solvers::thermal::holds_any;

use super::chunk::{Activity, Chunk};
use super::shelf::Entry;

#[derive(Clone, Copy)]
pub(crate) enum ChunkRef<'a> {
    Live(&'a Chunk),
    /// It has cells.
    Packed(&'a Entry),
}

/// Keeps the reading of packed cells out of the loops that mostly read live ones.
#[cold]
#[inline(never)]
pub(super) fn slowly<T>(read: impl FnOnce() -> T) -> T {
    read()
}

macro_rules! cell_readers {
    ($($(#[$doc:meta])* $name:ident -> $type:ty: |$index:ident, $cells:ident| $live:expr, $packed:expr;)*) => {$(
        $(#[$doc])*
        #[inline(always)]
        pub(crate) fn $name(self, $index: usize) -> $type {
            match self {
                Self::Live(chunk) => {
                    let $cells = &*chunk.front.cells;
                    $live
                }
                Self::Packed(entry) => slowly(move || {
                    let $cells = &entry.cells().cells;
                    $packed
                }),
            }
        }
    )*};
}

impl<'a> ChunkRef<'a> {
    cell_readers! {
        get -> Cell: |index, cells| cells.get(index), cells.get(index);
        phase_at -> Phase: |index, cells| cells.phase_at(index), cells.kind(index).0;
        material -> u8: |index, cells| cells.material[index], cells.kind(index).1;
        fill -> f32: |index, cells| cells.fill[index], cells.fill(index);
        carried -> Carried: |index, cells| cells.carried(index), Field::CARRIED.map(|field| cells.field(field, index));
        /// What its gases carry.
        carried_by_gas -> Carried: |index, cells| Field::IN_GAS.map(|field| cells.fields.gas_planes().get(field).map_or(0.0, |plane| plane[index])),
            Field::IN_GAS.map(|field| cells.field(field, index));
        motion -> u8: |index, cells| cells.motion[index], cells.get(index).motion;
        /// It holds junk unless the cell is a particle.
        contact -> u8: |index, cells| cells.particles().contact[index], cells.get(index).contact;
        pressure -> f32: |index, cells| cells.pressure[index], cells.get(index).pressure;
        velocity -> [f32; 2]: |index, cells| [cells.velocity[0][index], cells.velocity[1][index]], cells.get(index).velocity;
    }

    #[inline(always)]
    pub(crate) fn summary(self) -> &'a Summary {
        match self {
            Self::Live(chunk) => &chunk.front.summary,
            Self::Packed(entry) => entry.cells().summary(),
        }
    }

    #[inline(always)]
    pub(crate) fn activity(self) -> Activity {
        match self {
            Self::Live(chunk) => chunk.activity,
            Self::Packed(entry) => entry.activity,
        }
    }

    /// Its fixed cells, without the boundary's.
    pub(crate) fn walls(self) -> u32 {
        match self {
            Self::Live(chunk) => chunk.walls,
            Self::Packed(entry) => entry.cells().walls,
        }
    }

    /// A bit for each cell of terrain, and for each of wall.
    pub(crate) fn terrain_and_walls(self) -> [Bitmap; 2] {
        match self {
            Self::Live(chunk) => chunk.cells().terrain_and_walls(),
            Self::Packed(entry) => entry.cells().cells.terrain_and_walls(),
        }
    }

    /// A bit for each fixed cell, and for each rigid particle and each grain whose support leads down to one.
    #[cfg(feature = "rapier")]
    pub(crate) fn walls_and_ground(self) -> [Bitmap; 3] {
        match self {
            Self::Live(chunk) => {
                let rows: [[u64; 3]; super::SIDE] = std::array::from_fn(|y| chunk.cells().walls_and_ground(y));
                [0, 1, 2].map(|kind| rows.map(|row| row[kind]))
            }
            Self::Packed(entry) => entry.cells().cells.walls_and_ground(),
        }
    }

    /// The material that names each of its cells, the boundary's too.
    pub(crate) fn materials(self) -> MaterialSet {
        let mut materials = MaterialSet::EMPTY;
        match self {
            Self::Live(chunk) => {
                chunk.cells().material[..AREA].chunk_by(|a, b| a == b).for_each(|run| materials.insert(run[0]));
            }
            Self::Packed(entry) => entry.cells().cells.palette().iter().for_each(|kind| materials.insert(kind.1)),
        }
        materials
    }

    /// Whether any cell is of one of some materials that are no liquids.
    pub(crate) fn has_any(self, solids: MaterialSet) -> bool {
        match self {
            Self::Live(chunk) => holds_any(chunk.cells(), solids),
            Self::Packed(entry) => entry.cells().cells.palette().iter().any(|kind| solids.contains(kind.1)),
        }
    }

    /// Whether each cell is known to follow from its material.
    pub(crate) fn is_plain_ground(self) -> bool {
        let Self::Packed(entry) = self else { return false };
        let cells = &entry.cells().cells;
        cells.count() == 0
            && cells.looks().bytes().is_empty()
            && Field::CARRIED.into_iter().all(|field| cells.is_even(field))
    }

    /// Whether it has a plane of heat, and whether it has any of gas.
    #[inline]
    pub(crate) fn heat_and_gas(self) -> [bool; 2] {
        match self {
            Self::Live(chunk) => {
                [chunk.cells().fields.carried[HEAT].is_some(), chunk.cells().fields.gas_planes.is_some()]
            }
            Self::Packed(entry) => {
                let mut fields = entry.cells().cells.fields().iter().map(|field| field.0);
                [
                    fields.clone().any(|field| field == Field::CARRIED[HEAT]),
                    fields.any(|field| field.material().is_some()),
                ]
            }
        }
    }

    fn has_field(self, wanted: Field) -> bool {
        match self {
            Self::Live(chunk) => chunk.cells().fields.iter().any(|field| field.0 == wanted),
            Self::Packed(entry) => entry.cells().cells.fields().iter().any(|field| field.0 == wanted),
        }
    }

    /// Whether it has a plane of moisture.
    pub(crate) fn is_moist(self) -> bool {
        self.has_field(Field::CARRIED[MOISTURE])
    }

    /// Whether it has a water table that has ceased to move.
    #[cfg(feature = "snapshot")]
    pub(super) fn has_settled_heads(self) -> bool {
        Field::HEADS.map(|field| self.has_field(field)) == [true, false]
    }

    /// The liquid in a cell's pores, with its amount.
    pub(crate) fn in_pores(self, index: usize) -> Option<(u8, f32)> {
        let Moisture { liquid, amount } = Moisture::of(&self.carried(index));
        (amount > 0.0).then_some((liquid, amount))
    }

    /// Whether it has a plane of anything that matter carries.
    pub(super) fn carries(self) -> bool {
        match self {
            Self::Live(chunk) => chunk.cells().fields.carries().contains(&true),
            Self::Packed(entry) => entry.cells().cells.fields().iter().any(|field| Field::CARRIED.contains(&field.0)),
        }
    }

    /// Each gas in a cell, with its share.
    pub(crate) fn gases(self, index: usize) -> impl Iterator<Item = (u8, f32)> {
        let (live, packed) = match self {
            Self::Live(chunk) => (Some(chunk.cells().fields.gas_planes()), &[][..]),
            Self::Packed(entry) => (None, entry.cells().cells.fields()),
        };
        let live =
            live.into_iter().flat_map(move |gas_planes| gas_planes.gases().map(move |(id, plane)| (id, plane[index])));
        let packed =
            packed.iter().filter_map(move |(field, plane)| Some((field.material()?, f32::from_bits(plane.get(index)))));
        live.chain(packed).filter(|&(_, share)| share > 0.0)
    }

    /// How many liquids it keeps apart.
    #[inline(always)]
    pub(crate) fn parts(self) -> usize {
        match self {
            Self::Live(chunk) => chunk.front.parts.len(),
            Self::Packed(entry) => entry.cells().cells.parts().len(),
        }
    }

    /// Each of those, with its fill in a cell.
    #[inline]
    pub(super) fn parts_in(self, index: usize) -> impl Iterator<Item = (u8, f32)> {
        (0..self.parts()).map(move |nth| match self {
            Self::Live(chunk) => (chunk.front.parts[nth].material, chunk.front.parts[nth].fill[index]),
            Self::Packed(entry) => slowly(|| entry.cells().cells.part(nth, index)),
        })
    }

    /// Each material in a cell, with its fill.
    #[inline]
    pub(crate) fn contents(self, index: usize) -> impl Iterator<Item = (u8, f32)> {
        let is_mix = self.parts() > 0 && self.phase_at(index).flows();
        let whole = (!is_mix).then(|| (self.material(index), self.fill(index)));
        whole.into_iter().chain(self.parts_in(index)).filter(|&(_, fill)| fill > 0.0)
    }

    #[inline(always)]
    pub(super) fn has_cover(self) -> bool {
        match self {
            Self::Live(chunk) => chunk.cover.is_some(),
            Self::Packed(entry) => entry.shadow.is_some(),
        }
    }

    /// The cells of a row that may be under a body.
    #[inline(always)]
    pub(crate) fn may_be_covered(self, y: usize) -> u64 {
        match self {
            Self::Live(chunk) => chunk.cover().map_or(0, |cover| cover.reached[y]),
            Self::Packed(entry) => entry.shadow.as_ref().map_or(0, |_| u64::MAX),
        }
    }

    /// The share of a cell that is under a body.
    #[inline(always)]
    pub(crate) fn covered(self, index: usize) -> f32 {
        match self {
            Self::Live(chunk) => chunk.covered(index),
            Self::Packed(entry) => slowly(move || entry.shadow.as_ref().map_or(0.0, |shadow| shadow.share(index))),
        }
    }

    /// Whether bodies sealed a cell before they last moved.
    #[inline]
    pub(crate) fn was_sealed(self, index: usize) -> bool {
        let rows = match self {
            Self::Live(chunk) => chunk.cover.as_ref().map(|cover| &cover.was_sealed),
            Self::Packed(entry) => entry.shadow.as_ref().and_then(|shadow| shadow.was_sealed.as_deref()),
        };
        rows.is_some_and(|rows| has_cell(rows, index))
    }
}
