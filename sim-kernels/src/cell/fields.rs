//! The planes that a chunk has only where it needs them. One that is missing holds zeros.

use std::array::from_fn;

use bytemuck::Zeroable;

use super::planar::Floats;
use super::{AREA, SIDE};
use crate::base::pages::Paged;

/// The channels that travel with matter: through the grid, in gas, in flight and in bodies. Air has zeros. Snapshots go by
/// the place in this list, so new ones go at the end.
pub const CHANNELS: [&str; 4] = ["heat", "value", "moisture", "pore value"];
/// The channels that are the mean by volume where matter mixes. Only solids have the others.
pub const MIXING: [usize; 2] = [HEAT, VALUE];
/// A number for each of the [`CHANNELS`].
pub type Carried = [f32; CHANNELS.len()];
/// Degrees over the ambient, and any latent heat that has been taken in.
pub const HEAT: usize = 0;
/// The host's own value.
pub const VALUE: usize = 1;
/// The liquid in a solid's pores: see [`Moisture`](super::Moisture).
pub const MOISTURE: usize = 2;
/// The host's value of that liquid. Its heat is that of the solid.
pub const PORE_VALUE: usize = 3;
/// No channel holds more.
pub const MOST_CARRIED: f32 = 1e9;

/// Heat, and zeros in the other channels.
#[inline(always)]
pub fn only_heat(heat: f32) -> Carried {
    from_fn(|nth| if nth == HEAT { heat } else { 0.0 })
}

/// What `own` carries once `other` has been added, to make up `share` of the whole.
#[inline(always)]
pub fn blend(mut own: Carried, other: Carried, share: f32) -> Carried {
    for nth in MIXING {
        own[nth] = if share >= 1.0 { other[nth] } else { own[nth] + (other[nth] - own[nth]) * share };
    }
    own
}

/// Names such a plane. Snapshots hold these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Field(pub u8);

impl Field {
    /// What the cell's matter carries.
    pub const CARRIED: [Self; CHANNELS.len()] = Self::channels_from(0);
    /// The pressure head in pores, in cells of their liquid, and its change in the last sweep.
    pub const HEADS: [Self; 2] = [Self(24), Self(25)];
    /// What its gases carry.
    pub const IN_GAS: [Self; CHANNELS.len()] = Self::channels_from(32);
    /// The motion of the air near gas, in cells a tick.
    pub const DRAUGHT: [Self; 2] = [Self(64), Self(65)];
    const FIRST_GAS: u8 = 128;

    const fn channels_from(first: u8) -> [Self; CHANNELS.len()] {
        let mut fields = [Self(first); CHANNELS.len()];
        let mut nth = 0;
        while nth < fields.len() {
            fields[nth] = Self(first + nth as u8);
            nth += 1;
        }
        fields
    }

    /// The share of the cell that is one gas.
    pub fn gas(material: u8) -> Self {
        Self(Self::FIRST_GAS | material)
    }

    /// The gas that it stands for, if any.
    pub fn material(self) -> Option<u8> {
        self.0.checked_sub(Self::FIRST_GAS)
    }
}

/// A chunk's gases, with their draught and what they carry, by rising field.
#[derive(Default)]
pub struct GasPlanes(Vec<(Field, Paged<Floats>)>);

/// That of a chunk without gas.
pub static CLEAR: GasPlanes = GasPlanes(Vec::new());

impl GasPlanes {
    /// One plane.
    #[inline]
    pub fn get(&self, field: Field) -> Option<&Floats> {
        self.0.iter().find(|own| own.0 == field).map(|own| &*own.1)
    }

    /// One plane, made if it is missing.
    pub fn plane(&mut self, field: Field) -> &mut Floats {
        let nth = self.0.binary_search_by_key(&field, |own| own.0).unwrap_or_else(|nth| {
            self.0.insert(nth, (field, Paged::default()));
            nth
        });
        &mut self.0[nth].1
    }

    /// Each gas with its plane.
    #[inline]
    pub fn gases(&self) -> impl Iterator<Item = (u8, &Floats)> {
        self.0.iter().filter_map(|(field, plane)| Some((field.material()?, &**plane)))
    }

    /// How much of a cell is gas.
    pub fn total(&self, index: usize) -> f32 {
        self.gases().fold(0.0, |sum, (_, plane)| sum + plane[index])
    }

    /// Adds gas to a cell.
    pub fn add(&mut self, index: usize, material: u8, amount: f32, carried: Carried) {
        let mut own = Carried::default();
        let mut total = amount;
        for (field, plane) in &self.0 {
            match Field::IN_GAS.iter().position(|carried_by_gas| carried_by_gas == field) {
                Some(nth) => own[nth] = plane[index],
                None if field.material().is_some() => total += plane[index],
                None => {}
            }
        }
        let mixed = blend(own, carried, amount / total);
        for nth in (0..CHANNELS.len()).filter(|&nth| mixed[nth] != own[nth]) {
            self.plane(Field::IN_GAS[nth])[index] = mixed[nth];
        }
        self.plane(Field::gas(material))[index] += amount;
    }

    /// Moves all gas of one cell to another.
    pub fn shift(&mut self, from: usize, to: usize) {
        let [moved, there] = [from, to].map(|index| self.total(index));
        for (field, plane) in &mut self.0 {
            if field.material().is_some() {
                plane[to] += std::mem::take(&mut plane[from]);
            } else if Field::IN_GAS.contains(field) {
                plane[to] += (std::mem::take(&mut plane[from]) - plane[to]) * (moved / (moved + there));
            }
        }
    }

    /// Takes some out that it has.
    pub fn take(&mut self, index: usize, material: u8, amount: f32) {
        self.plane(Field::gas(material))[index] -= amount;
        if self.total(index) == 0.0 {
            self.0.iter_mut().for_each(|(_, plane)| plane[index] = 0.0);
        }
    }

    /// Frees the planes that are all zeros, and all if there is no gas.
    pub(crate) fn shed(mut self) -> Option<Box<Self>> {
        self.0.retain(|(_, plane)| !is_blank(plane));
        let has_gas = self.gases().next().is_some();
        has_gas.then(|| Box::new(self))
    }
}

/// Whether a plane is all zeros. It leaps over the rows, to come soon on whatever band holds anything.
#[inline(always)]
fn is_blank(plane: &Floats) -> bool {
    const LEAP: usize = 39;
    let rows = plane[..AREA].as_chunks::<SIDE>().0;
    (1..=SIDE).all(|nth| rows[nth * LEAP % SIDE].iter().fold(0, |any, value| any | value.to_bits()) << 1 == 0)
}

/// A chunk's planes of this kind.
#[derive(Default, Zeroable)]
#[repr(C)]
pub struct Fields {
    /// See [`Carried`].
    pub carried: [Option<Paged<Floats>>; CHANNELS.len()],
    /// See [`Field::HEADS`]. Only the front of a chunk's two buffers has these, and the next.
    pub heads: [Option<Paged<Floats>>; 2],
    /// Its gases, if it has any.
    pub gas_planes: Option<Box<GasPlanes>>,
}

impl Fields {
    /// Its gases.
    #[inline(always)]
    pub fn gas_planes(&self) -> &GasPlanes {
        self.gas_planes.as_deref().unwrap_or(&CLEAR)
    }

    /// Which of the planes of [`Carried`] it has.
    #[inline(always)]
    pub fn carries(&self) -> [bool; CHANNELS.len()] {
        from_fn(|nth| self.carried[nth].is_some())
    }

    /// Makes those, or frees them.
    #[inline]
    pub fn expect(&mut self, expected: [bool; CHANNELS.len()]) {
        for (plane, expected) in self.carried.iter_mut().zip(expected) {
            *plane = expected.then(|| plane.take().unwrap_or_default());
        }
    }

    /// Frees those that are all zeros.
    #[inline]
    pub fn shed(&mut self) {
        self.carried.iter_mut().for_each(|plane| _ = plane.take_if(|plane| is_blank(plane)));
    }

    /// Frees the heads' change, and the heads too if they are all zeros.
    pub fn shed_heads(&mut self) {
        self.heads = [self.heads[0].take().filter(|plane| !is_blank(plane)), None];
    }

    /// All, by rising field.
    pub fn iter(&self) -> impl Iterator<Item = (Field, &Floats)> {
        let carried = Field::CARRIED.into_iter().zip(&self.carried).chain(Field::HEADS.into_iter().zip(&self.heads));
        let carried = carried.filter_map(|(field, plane)| Some((field, plane.as_deref()?)));
        carried.chain(self.gas_planes().0.iter().map(|(field, plane)| (*field, &**plane)))
    }

    /// One of them, made if it is missing.
    pub fn plane(&mut self, field: Field) -> &mut Floats {
        let all =
            Field::CARRIED.into_iter().zip(&mut self.carried).chain(Field::HEADS.into_iter().zip(&mut self.heads));
        match { all }.find(|own| own.0 == field) {
            Some((_, plane)) => plane.get_or_insert_default(),
            None => self.gas_planes.get_or_insert_default().plane(field),
        }
    }
}

impl Clone for Fields {
    fn clone(&self) -> Self {
        Self {
            carried: self.carried.clone(),
            heads: self.heads.clone(),
            gas_planes: self.gas_planes.as_ref().map(|gas_planes| Box::new(GasPlanes(gas_planes.0.clone()))),
        }
    }
}
