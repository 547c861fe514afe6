//! Values that the records of several subjects share.

use siltwater_kernels::base::tunable::Tunable;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Carried, MOISTURE, MOST_CARRIED, Moisture, Nature};

use crate::base::carried::Charge;
use crate::base::error::{Result, damaged, ensure};
use crate::base::shape::Shape;
use crate::base::tuning;

/// Declares structs that postcard encodes field by field, in order.
macro_rules! records {
    ($($(#[$doc:meta])* $name:ident { $($(#[$field_doc:meta])* $field:ident: $type:ty),* $(,)? })*) => {$(
        $(#[$doc])*
        #[derive(Default, serde::Serialize, serde::Deserialize)]
        pub(in crate::io::snapshot) struct $name {
            $($(#[$field_doc])* pub(in crate::io::snapshot) $field: $type),*
        }
    )*};
}
pub(super) use records;

/// Counters up to this leave room to count on.
pub(super) const MOST_COUNTED: u64 = u64::MAX / 4;

/// Settings go by name, so a new one needs no new format.
pub(super) type Named = Vec<(String, f64)>;
/// The centre, half the size, whether it is round, and the stretch of a line.
pub(super) type ShapeRecord = ([f32; 2], [f32; 2], bool, [f32; 2]);
/// A number for each channel that matter carries. Those that are missing at the end are zeros, so a new channel needs no
/// new format.
pub(super) type CarriedRecord = Vec<f32>;
/// A temperature, and the other channels.
pub(super) type ChargeRecord = (Option<f32>, CarriedRecord);

pub(super) fn named<T: Tunable>(owner: &T) -> Named {
    T::FIELDS.iter().map(|field| (field.name.to_owned(), (field.get)(owner))).collect()
}

pub(super) fn tuned<T: Tunable + Default>(named: &Named) -> Result<T> {
    let mut owner = T::default();
    tune(&mut owner, named)?;
    Ok(owner)
}

pub(super) fn tune<T: Tunable>(owner: &mut T, named: &Named) -> Result<()> {
    named.iter().try_for_each(|(name, value)| tuning::set(owner, tuning::field(name, &[])?, *value))
}

pub(super) fn code<T: PartialEq>(choices: &[T], choice: T) -> u8 {
    choices.iter().position(|known| *known == choice).expect("every choice has a code") as u8
}

pub(super) fn choice<T: Copy>(choices: &[T], code: u8) -> Result<T> {
    choices.get(usize::from(code)).copied().ok_or_else(|| damaged("a choice is unknown"))
}

pub(super) fn record_shape(Shape { centre, half, round, stretch }: Shape) -> ShapeRecord {
    (centre, half, round, stretch)
}

pub(super) fn restore_shape((centre, half, round, stretch): ShapeRecord) -> Shape {
    Shape { centre, half, round, stretch }
}

/// Without the zeros at its end.
pub(super) fn trimmed(numbers: &[f32]) -> Vec<f32> {
    numbers[..numbers.iter().rposition(|&number| number != 0.0).map_or(0, |last| last + 1)].to_vec()
}

pub(super) fn restore_carried(stored: &[f32], materials: &[Material]) -> Result<Carried> {
    let mut carried = Carried::default();
    let is_in_range = stored.iter().all(|value| value.abs() <= 2.0 * MOST_CARRIED);
    ensure(stored.len() <= carried.len() && is_in_range, "some heat or value is out of range")?;
    carried[..stored.len()].copy_from_slice(stored);
    ensure(is_moisture(carried[MOISTURE], materials), "some moisture is out of range")?;
    Ok(carried)
}

/// Whether a number stands for dry pores, or for some liquid in them.
pub(super) fn is_moisture(number: f32, materials: &[Material]) -> bool {
    let moisture = Moisture::from_number(number);
    let is_liquid = materials.get(usize::from(moisture.liquid)).is_some_and(|material| material.phase.flows());
    number.to_bits() == moisture.number().to_bits()
        && (number == 0.0 || (is_liquid && moisture.amount < Moisture::MOST))
}

pub(super) fn record_charge(Charge { temperature, values }: Charge) -> ChargeRecord {
    (temperature, trimmed(&values))
}

pub(super) fn restore_charge((temperature, values): &ChargeRecord) -> Result<Charge> {
    let charge = Charge { temperature: *temperature, values: restore_carried(values, &[])? };
    charge.check().and(Ok(charge))
}
