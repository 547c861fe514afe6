//! A chunk's cells in few bits, of which any can be read without the rest.

use std::sync::Arc;

use super::band::{Band, ROWS, Value, Values};
use super::extract::Extract;
use super::looks::Looks;
use super::numbers::Numbers;
use super::{KIND_PLANES, cells_where, runs_of};
use crate::cell::fields::{Carried, Field, Fields};
use crate::cell::marks::{Bitmap, cells_of};
use crate::cell::material::Material;
use crate::cell::phase::{Nature, Phase, phase_of};
use crate::cell::planar::PlaneList;
use crate::cell::planes::Cell;
use crate::cell::{AREA, MOISTURE, Moisture, QUANTUM, SIDE, contact, stress};

/// Where the values of the movable cells lie among their numbers.
struct Ranks {
    cells: Bitmap,
    /// How many lie above each row, and how many there are.
    above: [u16; SIDE + 1],
}

/// A chunk's cells. One of a single material takes a few bytes, and one of rock and air two bits a cell.
pub struct Packed {
    /// Each phase and material that occurs, and for each cell its place among them.
    palette: Vec<(Phase, u8)>,
    kinds: Numbers,
    looks: Looks,
    ranks: Option<Box<Ranks>>,
    /// As those of an [`Extract`]. What only particles have is zero in other cells.
    planes: PlaneList<Numbers, Numbers>,
    parts: Vec<(u8, Numbers)>,
    /// For all cells.
    fields: Vec<(Field, Numbers)>,
}

impl Ranks {
    fn of(cells: Bitmap) -> Option<Box<Self>> {
        let mut above = [0; SIDE + 1];
        (0..SIDE).for_each(|y| above[y + 1] = above[y] + cells[y].count_ones() as u16);
        (above[SIDE] > 0).then(|| Box::new(Self { cells, above }))
    }
}

/// One plane of all bands, each of which is given with the number of its movable cells.
fn joined<'a, T: Value>(bands: impl Iterator<Item = (&'a Values<T>, usize)>, nth: usize) -> Vec<T> {
    let mut plane = Vec::with_capacity(AREA);
    for (values, count) in bands {
        let cells = plane.len()..plane.len() + count;
        plane.resize(cells.end, T::zeroed());
        values.scatter(nth, &mut plane, &[cells]);
    }
    plane
}

impl Packed {
    /// A chunk that is all air, or all of one fixed material.
    pub fn uniform(phase: Phase, material: u8) -> Self {
        assert!(!phase.is_movable());
        let palette = vec![(phase, material)];
        let (kinds, looks, ranks, planes, parts, fields) = Default::default();
        Self { palette, kinds, looks, ranks, planes, parts, fields }
    }

    /// A chunk of air and fixed matter, from each cell's material.
    pub fn of_ground(cells: &[u8], materials: &[Material]) -> Self {
        let packed =
            Self::of_kinds(cells.iter().map(|&material| (materials[usize::from(material)].phase as u8, material)));
        assert!(!packed.palette.iter().any(|kind| kind.0.is_movable()));
        packed
    }

    /// Gives each cell of a chunk of ground what its material is to carry.
    #[must_use]
    pub fn carrying(mut self, carried_by: impl Fn(u8) -> Carried) -> Self {
        for (nth, field) in Field::CARRIED.into_iter().enumerate() {
            let by_kind = Vec::from_iter(self.palette.iter().map(|kind| carried_by(kind.1)[nth]));
            if by_kind.iter().any(|&value| value != 0.0) {
                self.fields
                    .push((field, Numbers::of(&self.kinds.to_vec(AREA, |kind| by_kind[kind as usize].to_bits()))));
            }
        }
        self
    }

    /// With each cell's phase and material, and nothing else.
    fn of_kinds(cells: impl Iterator<Item = (u8, u8)>) -> Self {
        let mut palette = Vec::new();
        let mut places = [u32::MAX; 256];
        let mut kinds = [0; AREA];
        cells.enumerate().for_each(|(index, (phase, material))| {
            let place = &mut places[usize::from(material)];
            if *place == u32::MAX {
                *place = palette.len() as u32;
                palette.push((phase_of(phase), material));
            }
            kinds[index] = *place;
        });
        Self { palette, kinds: Numbers::of(&kinds), ..Self::uniform(Phase::Air, 0) }
    }

    /// Packs an extract.
    pub fn of(Extract { bands, looks, liquids, fields }: &Extract) -> Self {
        let kinds = bands.iter().flat_map(|band| band.phases.iter().copied().zip(band.materials.iter().copied()));
        let phases = bands.each_ref().map(|band| band.phases);
        let phases = phases.as_flattened();
        let counts = bands.each_ref().map(|band| band.count());
        let movable = cells_where(phases, |row| row.is_movable());
        let mut packed = Self { looks: looks.clone(), ranks: Ranks::of(movable), ..Self::of_kinds(kinds) };

        let keep = |index: usize| if phase_of(phases[index]).is_particle() { u32::MAX } else { 0 };
        let has_particles = packed.palette.iter().any(|kind| kind.0.is_particle());
        let particles =
            Vec::from_iter(runs_of(if has_particles { &movable } else { &[] }).into_iter().flatten().map(keep));
        let pack = |mut values: Vec<u32>, is_common: bool| {
            values.iter_mut().zip(particles.iter().take_while(|_| !is_common)).for_each(|(value, keep)| *value &= keep);
            Numbers::of(&values)
        };
        let numbers = |nth: usize| bytemuck::cast_vec(joined(bands.iter().map(|band| &band.numbers).zip(counts), nth));
        let bytes = |nth: usize| {
            joined(bands.iter().map(|band| &band.bytes).zip(counts), nth - KIND_PLANES)
                .into_iter()
                .map(u32::from)
                .collect()
        };
        if packed.ranks.is_some() {
            let ends = if has_particles { [Cell::NUMBERS, Cell::BYTES] } else { Cell::COMMON };
            packed.planes.numbers.extend((0..ends[0]).map(|nth| pack(numbers(nth), nth < Cell::COMMON[0])));
            packed.planes.bytes.extend((KIND_PLANES..ends[1]).map(|nth| pack(bytes(nth), nth < Cell::COMMON[1])));
        }
        packed
            .parts
            .extend((Cell::NUMBERS..).zip(liquids).map(|(nth, &material)| (material, pack(numbers(nth), true))));
        packed
            .fields
            .extend(fields.iter().map(|(field, plane)| (field, Numbers::of(bytemuck::cast_slice(&plane[..AREA])))));
        packed
    }

    /// From what [`Packed::stored`] gave, if the sizes agree. The values in the cells are the caller's to check.
    pub fn from_stored(
        palette: Vec<(Phase, u8)>,
        stored: &PlaneList<&[u8], &[u8]>,
        parts: &[(u8, &[u8])],
    ) -> Option<Self> {
        let (looks, numbers) = stored.numbers.split_first()?;
        let (kinds, bytes) = stored.bytes.split_first()?;
        let kinds = Numbers::from_bytes(kinds, AREA)?;
        let looks = Looks::from_numbers(Numbers::from_bytes(looks, AREA)?);
        let most = kinds.only_value().or_else(|| kinds.to_vec(AREA, |kind| kind).into_iter().max())?;
        if most as usize >= palette.len().min(256)
            || numbers.len() > Cell::NUMBERS
            || bytes.len() > Cell::BYTES - KIND_PLANES
        {
            return None;
        }
        let mut packed = Self { palette, kinds, looks, ..Self::uniform(Phase::Air, 0) };
        if packed.palette.iter().any(|kind| kind.0.is_movable()) {
            packed.ranks = Ranks::of(cells_where(&packed.phases(), |row| row.is_movable()));
        }
        let count = packed.count();
        let read =
            |all: &[&[u8]]| all.iter().map(|bytes| Numbers::from_bytes(bytes, count)).collect::<Option<Vec<Numbers>>>();
        packed.planes = PlaneList { numbers: read(numbers)?, bytes: read(bytes)? };
        for &(material, fills) in parts {
            packed.parts.push((material, Numbers::from_bytes(fills, count)?));
        }
        Some(packed)
    }

    /// With the bytes of [`Packed::fields`] too, if their sizes agree.
    pub fn with_fields<'a>(self, fields: impl Iterator<Item = (Field, &'a [u8])>) -> Option<Self> {
        let fields = fields.map(|(field, bytes)| Some((field, Numbers::from_bytes(bytes, AREA)?)));
        Some(Self { fields: fields.collect::<Option<_>>()?, ..self })
    }

    /// Its planes of heat, of the host's value, of pores and of gas, by rising field.
    pub fn fields(&self) -> &[(Field, Numbers)] {
        &self.fields
    }

    /// One of those in one cell.
    pub fn field(&self, field: Field, index: usize) -> f32 {
        self.fields.iter().find(|own| own.0 == field).map_or(0.0, |own| f32::from_bits(own.1.get(index)))
    }

    /// Whether one of those is the same in all cells.
    pub fn is_even(&self, field: Field) -> bool {
        self.fields.iter().all(|own| own.0 != field || own.1.only_value().is_some())
    }

    /// The bytes of its planes. The looks come before the numbers, and the places in the palette before the bytes.
    pub fn stored(&self) -> PlaneList<&[u8], &[u8]> {
        PlaneList {
            numbers: [self.looks.bytes()].into_iter().chain(self.planes.numbers.iter().map(Numbers::bytes)).collect(),
            bytes: [&self.kinds].into_iter().chain(&self.planes.bytes).map(Numbers::bytes).collect(),
        }
    }

    /// Each phase and material in it.
    pub fn palette(&self) -> &[(Phase, u8)] {
        &self.palette
    }

    /// The liquids that it keeps apart, with the bits of their fills.
    pub fn parts(&self) -> &[(u8, Numbers)] {
        &self.parts
    }

    /// Those of its terrain.
    pub fn looks(&self) -> &Looks {
        &self.looks
    }

    /// The memory that it holds, beyond its own size.
    pub fn bytes(&self) -> usize {
        let planes = self.planes.numbers.iter().chain(&self.planes.bytes).chain(self.parts.iter().map(|part| &part.1));
        let planes = planes.chain(self.fields.iter().map(|field| &field.1));
        let own = self.kinds.bytes().len() + self.looks.bytes().len() + self.ranks.as_deref().map_or(0, size_of_val);
        own + planes.map(|plane| size_of::<Numbers>() + plane.bytes().len()).sum::<usize>()
    }

    /// How many cells are movable.
    pub fn count(&self) -> usize {
        self.ranks.as_ref().map_or(0, |ranks| ranks.above[SIDE].into())
    }

    fn phases(&self) -> Vec<u8> {
        self.kinds.to_vec(AREA, |kind| self.palette[kind as usize].0 as u8)
    }

    /// The converse of [`Packed::of`].
    pub fn expand(&self) -> Extract {
        let count = self.count();
        let none = Numbers::default();
        let own = (0..Cell::NUMBERS).map(|nth| self.planes.numbers.get(nth).unwrap_or(&none));
        let numbers = own.chain(self.parts.iter().map(|part| &part.1));
        let length = |plane: &Numbers| if plane.bytes().is_empty() { 0 } else { count };
        let numbers = Vec::from_iter(numbers.map(|plane| plane.to_vec(length(plane), f32::from_bits)));
        let bytes =
            Vec::from_iter(self.planes.bytes.iter().map(|plane| plane.to_vec(length(plane), |byte| byte as u8)));
        let phases = self.phases();
        let materials = self.kinds.to_vec(AREA, |kind| self.palette[kind as usize].1);
        let band = |nth: usize| {
            let rank = |nth: usize| self.ranks.as_ref().map_or(0, |ranks| usize::from(ranks.above[nth * ROWS]));
            let cells = rank(nth)..rank(nth + 1);
            let [phases, materials] = [&phases, &materials].map(|plane| plane.as_chunks().0[nth]);
            let numbers = Values::gather(numbers.iter().map(Vec::as_slice), std::slice::from_ref(&cells));
            Arc::new(Band {
                phases,
                materials,
                numbers,
                bytes: Values::gather(bytes.iter().map(Vec::as_slice), &[cells]),
            })
        };
        let liquids = self.parts.iter().map(|part| part.0).collect();
        let mut fields = Fields::default();
        for (field, plane) in &self.fields {
            fields.plane(*field)[..AREA].copy_from_slice(&plane.to_vec(AREA, f32::from_bits));
        }
        Extract { bands: std::array::from_fn(band), looks: self.looks.clone(), liquids, fields }
    }

    /// A bit for each cell of terrain, and for each of wall.
    pub fn terrain_and_walls(&self) -> [Bitmap; 2] {
        let phases = self.phases();
        [cells_where(&phases, |row| row.is_terrain()), cells_where(&phases, |row| row.is_wall())]
    }

    /// As [`Cells::walls_and_ground`](crate::cell::Cells::walls_and_ground), for all rows.
    pub fn walls_and_ground(&self) -> [Bitmap; 3] {
        let phases = self.phases();
        let mut loose = [cells_where(&phases, |row| row.is_rigid()), cells_where(&phases, |row| row.is_grain())];
        for cells in &mut loose {
            let all = *cells;
            for index in cells_of(&all).filter(|&index| self.without_fields(index).contact & contact::GROUNDED == 0) {
                cells[index / SIDE] &= !(1 << (index % SIDE));
            }
        }
        [cells_where(&phases, |row| row.is_fixed()), loose[0], loose[1]]
    }

    /// A bit for each cell that is not air.
    pub fn occupied(&self) -> Bitmap {
        cells_where(&self.phases(), |row| !row.is_air())
    }

    /// Shows `visit` materials with quanta of them, until all its matter has been shown.
    pub fn tally(&self, mut visit: impl FnMut(u8, u64)) {
        let whole = (1.0 / QUANTUM) as u64;
        for (gas, plane) in self.fields.iter().filter_map(|(field, plane)| Some((field.material()?, plane))) {
            visit(gas, plane.to_vec(AREA, |bits| (f32::from_bits(bits) * (1.0 / QUANTUM)) as u64).iter().sum());
        }
        for (_, plane) in self.fields.iter().filter(|own| own.0 == Field::CARRIED[MOISTURE]) {
            for Moisture { liquid, amount } in plane.to_vec(AREA, |bits| Moisture::from_number(f32::from_bits(bits))) {
                visit(liquid, (amount * (1.0 / QUANTUM)) as u64);
            }
        }
        if let Some(kind) = self.kinds.only_value().filter(|_| self.ranks.is_none()) {
            let (phase, material) = self.palette[kind as usize];
            return visit(material, u64::from(phase.is_fixed()) * whole * AREA as u64);
        }
        let quanta_in =
            |plane: &Numbers| plane.to_vec(self.count(), |bits| (f32::from_bits(bits) * (1.0 / QUANTUM)) as u32);
        let total = |quanta: &[u32]| quanta.iter().map(|&quanta| u64::from(quanta)).sum();
        let fills = quanta_in(self.planes.numbers.first().unwrap_or(&Numbers::default()));
        let mut done = 0;
        for run in self.kinds.to_vec(AREA, |kind| kind as u16).chunk_by(|a, b| a == b) {
            let (phase, material) = self.palette[usize::from(run[0])];
            if phase.is_fixed() {
                visit(material, whole * run.len() as u64);
            } else if phase.is_movable() {
                done += run.len();
                if self.parts.is_empty() || !phase.flows() {
                    visit(material, total(&fills[done - run.len()..done]));
                }
            }
        }
        self.parts.iter().for_each(|(material, fills)| visit(*material, total(&quanta_in(fills))));
    }

    /// One cell's phase and material.
    #[inline]
    pub fn kind(&self, index: usize) -> (Phase, u8) {
        self.palette[self.kinds.get(index) as usize]
    }

    #[inline]
    fn rank(&self, index: usize) -> Option<usize> {
        let ranks = self.ranks.as_deref()?;
        let y = index / SIDE;
        let bit = 1 << (index % SIDE);
        (ranks.cells[y] & bit != 0)
            .then(|| usize::from(ranks.above[y]) + (ranks.cells[y] & (bit - 1)).count_ones() as usize)
    }

    /// One cell's fill.
    pub fn fill(&self, index: usize) -> f32 {
        match self.rank(index) {
            Some(rank) => self.planes.numbers.first().map_or(0.0, |fills| f32::from_bits(fills.get(rank))),
            None => f32::from(self.kind(index).0.is_fixed()),
        }
    }

    /// One of its parts, in one cell.
    pub fn part(&self, nth: usize, index: usize) -> (u8, f32) {
        let (material, fills) = &self.parts[nth];
        (*material, self.rank(index).map_or(0.0, |rank| f32::from_bits(fills.get(rank))))
    }

    /// One cell.
    pub fn get(&self, index: usize) -> Cell {
        Cell { carried: Field::CARRIED.map(|field| self.field(field, index)), ..self.without_fields(index) }
    }

    fn without_fields(&self, index: usize) -> Cell {
        let (phase, material) = self.kind(index);
        let Some(rank) = self.rank(index) else {
            let mut cell = Cell { phase: phase as u8, material, fill: f32::from(phase.is_fixed()), ..Cell::AIR };
            cell.stress[stress::LOOK] = if phase.is_terrain() { self.looks.get(index) } else { 0.0 };
            return cell;
        };
        let bytes = self.planes.bytes.iter().map(|plane| plane.get(rank) as u8);
        let numbers = self.planes.numbers.iter().map(|plane| f32::from_bits(plane.get(rank)));
        Cell::unflatten(numbers, [phase as u8, material].into_iter().chain(bytes))
    }
}
