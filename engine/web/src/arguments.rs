//! Checks what JavaScript passes. It is taken as it is, since the usual conversions turn a wrong value into some other.

use js_sys::Uint8Array;
use siltwater::{MaterialId, Rect, Shape, World};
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
    Some(field(object, key)).filter(|value| !value.is_undefined()).map(|value| number(key, &value)).transpose()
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
    Ok(match optional(object, "radius")? {
        Some(radius) => Shape::circle(point(object)?, radius),
        None => rect(object)?.into(),
    })
}

/// A plain object or array.
pub(crate) fn plain(value: &serde_json::Value) -> JsValue {
    js_sys::JSON::parse(&value.to_string()).unwrap_or(JsValue::NULL)
}
