//! Checks and sets the named fields of settings and materials.

use siltwater_kernels::base::tunable::{Field, Form, Tunable};

use super::error::{Error, Result, check_range};

/// Refuses the first field that is out of its range.
pub(crate) fn check<T: Tunable>(owner: &T) -> Result<()> {
    T::FIELDS.iter().try_for_each(|field| check_range(field.name, &[(field.get)(owner) as f32], field.range))
}

/// The field of that name. `others` are further names to suggest.
pub(crate) fn field<T: Tunable>(name: &str, others: &[&'static str]) -> Result<&'static Field<T>> {
    let names = T::FIELDS.iter().map(|field| field.name).chain(others.iter().copied());
    T::FIELDS.iter().find(|field| field.name == name).ok_or_else(|| Error::unknown("key", name, names))
}

/// Sets a field, if the value is legal for it.
pub(crate) fn set<T>(owner: &mut T, field: &Field<T>, value: f64) -> Result<()> {
    check_range(field.name, &[value as f32], field.range)?;
    if field.form != Form::Real && value.fract() != 0.0 {
        return Err(Error::new(format!("`{}` must be a whole number, not {value}", field.name)));
    }
    (field.set)(owner, value);
    Ok(())
}

/// Switches of earlier releases, whose mechanisms are always on. Stored scenes and snapshots may name them.
#[cfg(any(feature = "scene", feature = "snapshot"))]
pub(crate) const RETIRED_SETTINGS: [&str; 5] = ["flight", "air", "whole_pieces", "push_everything", "wall_friction"];
