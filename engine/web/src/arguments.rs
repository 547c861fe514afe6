//! Checks what JavaScript passes. It is taken as it is, since the usual conversions turn a wrong value into some other.

use js_sys::{Array, Object, Uint8Array};
use siltwater::{BodyId, MaterialId, Rect, Region, Shape, World};
use siltwater_kernels::base::tunable::{Form, Tunable};
use wasm_bindgen::prelude::*;

pub(crate) type Result<T> = std::result::Result<T, JsError>;

pub(crate) fn text(name: &str, value: &JsValue) -> Result<String> {
    value.as_string().ok_or_else(|| JsError::new(&format!("`{name}` must be a string")))
}

pub(crate) fn number(name: &str, value: &JsValue) -> Result<f32> {
    let number = value.as_f64().map(|number| number as f32).filter(|number| number.is_finite());
    number.ok_or_else(|| JsError::new(&format!("`{name}` must be a finite number")))
}

pub(crate) fn whole(name: &str, value: &JsValue, [least, most]: [i32; 2]) -> Result<i32> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0 && (least.into()..=most.into()).contains(number));
    number
        .map(|number| number as i32)
        .ok_or_else(|| JsError::new(&format!("`{name}` must be a whole number from {least} to {most}")))
}

pub(crate) fn bytes(name: &str, value: &JsValue) -> Result<Vec<u8>> {
    value.dyn_ref().map(Uint8Array::to_vec).ok_or_else(|| JsError::new(&format!("`{name}` must be a Uint8Array")))
}

pub(crate) fn material(world: &World, value: &JsValue) -> Result<MaterialId> {
    Ok(world.materials().id(&text("material", value)?)?)
}

/// One of some named values.
pub(crate) fn choice<T: Copy>(name: &str, value: &JsValue, choices: &[(&str, T)]) -> Result<T> {
    let given = text(name, value)?;
    let names = Vec::from_iter(choices.iter().map(|choice| choice.0));
    let found = choices.iter().find(|choice| choice.0 == given).map(|choice| choice.1);
    found.ok_or_else(|| JsError::new(&format!("`{name}` must be one of {}", names.join(", "))))
}

/// One of an object's fields. All are undefined if it is none.
pub(crate) fn field(object: &JsValue, key: &str) -> JsValue {
    js_sys::Reflect::get(object, &key.into()).unwrap_or(JsValue::UNDEFINED)
}

pub(crate) fn optional(object: &JsValue, key: &str) -> Result<Option<f32>> {
    read(object, key, number)
}

/// An array of two numbers.
pub(crate) fn vector(name: &str, value: &JsValue) -> Result<[f32; 2]> {
    if field(value, "length").as_f64() != Some(2.0) {
        return Err(JsError::new(&format!("`{name}` must be [x, y]")));
    }
    Ok([number(name, &field(value, "0"))?, number(name, &field(value, "1"))?])
}

pub(crate) fn point(object: &JsValue) -> Result<[f32; 2]> {
    Ok([number("x", &field(object, "x"))?, number("y", &field(object, "y"))?])
}

pub(crate) fn rect(object: &JsValue) -> Result<Rect> {
    const FAR: i32 = 1_000_000;
    let [x, y] = ["x", "y"].map(|key| whole(key, &field(object, key), [-FAR, FAR]));
    let [width, height] = ["width", "height"].map(|key| whole(key, &field(object, key), [0, FAR]));
    Ok(Rect::new(x?, y?, width? as u32, height? as u32))
}

pub(crate) fn shape(object: &JsValue) -> Result<Shape> {
    if has(object, "points") || has(object, "mask") {
        return Err(JsError::new("this call takes a rectangle, a circle or a line"));
    }
    if has(object, "to") {
        return Ok(Shape::line(
            point(object)?,
            point(&field(object, "to"))?,
            number("radius", &field(object, "radius"))?,
        ));
    }
    Ok(match optional(object, "radius")? {
        Some(radius) => Shape::circle(point(object)?, radius),
        None => rect(object)?.into(),
    })
}

/// A polygon or a mask, if it is one.
pub(crate) fn region(object: &JsValue) -> Result<Option<Region>> {
    if has(object, "points") {
        let corners = items("points", &field(object, "points"))?.into_iter().map(|corner| vector("points", &corner));
        return Ok(Some(Region::polygon(&corners.collect::<Result<Vec<_>>>()?)?));
    }
    if !has(object, "mask") {
        return Ok(None);
    }
    let (area, mask) = (rect(object)?, bytes("mask", &field(object, "mask"))?);
    let needed = u64::from(area.width) * u64::from(area.height);
    if mask.len() as u64 != needed {
        return Err(JsError::new(&format!("the mask needs {needed} bytes, and has {}", mask.len())));
    }
    Ok(Some(Region::from_fn(area, |[x, y]| {
        mask[(y - area.y) as usize * area.width as usize + (x - area.x) as usize] != 0
    })?))
}

pub(crate) fn has(object: &JsValue, key: &str) -> bool {
    !field(object, key).is_undefined()
}

pub(crate) fn items(name: &str, value: &JsValue) -> Result<Vec<JsValue>> {
    value.dyn_ref().map(Array::to_vec).ok_or_else(|| JsError::new(&format!("`{name}` must be an array")))
}

pub(crate) fn color(value: &JsValue) -> Result<[u8; 3]> {
    let [red, green, blue] = ["0", "1", "2"].map(|key| whole("color", &field(value, key), [0, 255]));
    Ok([red? as u8, green? as u8, blue? as u8])
}

pub(crate) fn unsigned(name: &str, value: &JsValue) -> Result<u64> {
    let number = value.as_f64().filter(|number| number.fract() == 0.0 && *number >= 0.0);
    number
        .map(|number| number as u64)
        .ok_or_else(|| JsError::new(&format!("`{name}` must be a whole number, 0 or more")))
}

/// The number that names a body, a joint or an emitter.
pub(crate) fn id(value: &JsValue) -> Result<u64> {
    unsigned("id", value)
}

pub(crate) fn body_id(value: &JsValue) -> Result<BodyId> {
    id(value).map(BodyId::from_bits)
}

pub(crate) fn switch(name: &str, value: &JsValue) -> Result<bool> {
    value.as_bool().ok_or_else(|| JsError::new(&format!("`{name}` must be true or false")))
}

/// A list of groups, as bits.
pub(crate) fn groups(name: &str, value: &JsValue) -> Result<u32> {
    items(name, value)?.iter().try_fold(0, |bits, group| Ok(bits | 1 << whole(name, group, [0, 31])?))
}

/// Reads one of an object's fields, if it has that.
pub(crate) fn read<T>(
    object: &JsValue,
    key: &str,
    read: impl FnOnce(&str, &JsValue) -> Result<T>,
) -> Result<Option<T>> {
    has(object, key).then(|| read(key, &field(object, key))).transpose()
}

/// Refuses any other key, since a misspelt option would do nothing.
pub(crate) fn allow(options: &JsValue, keys: &[&str]) -> Result<()> {
    if options.is_undefined() {
        return Ok(());
    }
    let object: &Object = options.dyn_ref().ok_or_else(|| JsError::new("the options must be an object"))?;
    match Object::keys(object).iter().filter_map(|key| key.as_string()).find(|key| !keys.contains(&key.as_str())) {
        Some(key) => Err(JsError::new(&format!("unknown option `{key}`; expected one of {}", keys.join(", ")))),
        None => Ok(()),
    }
}

/// Sets the fields that some options name, in camel case. They may have `others` too. The engine checks the ranges.
pub(crate) fn tune<T: Tunable>(owner: &mut T, options: &JsValue, others: &[&str]) -> Result<()> {
    let keys = Vec::from_iter(T::FIELDS.iter().map(|own| camel_case(own.name)));
    allow(options, &Vec::from_iter(keys.iter().map(String::as_str).chain(others.iter().copied())))?;
    for (own, key) in T::FIELDS.iter().zip(&keys) {
        let value = read(options, key, |key, value| match own.form {
            Form::Switch => switch(key, value).map(f64::from),
            Form::Whole => whole(key, value, own.range.map(|bound| bound as i32)).map(f64::from),
            Form::Real => number(key, value).map(f64::from),
        })?;
        if let Some(value) = value {
            (own.set)(owner, value);
        }
    }
    Ok(())
}

fn camel_case(name: &str) -> String {
    let mut words = name.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |all, word| all + &word[..1].to_ascii_uppercase() + &word[1..])
}

pub(crate) fn plain_rect(Rect { x, y, width, height }: Rect) -> serde_json::Value {
    serde_json::json!({"x": x, "y": y, "width": width, "height": height})
}

/// A plain object or array.
pub(crate) fn plain(value: &serde_json::Value) -> JsValue {
    js_sys::JSON::parse(&value.to_string()).unwrap_or(JsValue::NULL)
}
