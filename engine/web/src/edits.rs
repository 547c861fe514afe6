//! Changing a world.

use serde_json::{Value, json};
use siltwater::{Edit, EditKind, Shape};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, number, optional, plain, point, rect, whole};

/// In a grid of materials, it leaves a cell alone.
const KEEP: u8 = 255;

/// Gives paint the temperature and the value that its options name.
fn carrying(mut edit: Edit, options: &JsValue) -> Result<Edit> {
    if let Some(temperature) = optional(options, "temperature")? {
        edit = edit.with_temperature(temperature);
    }
    Ok(edit.with_value(optional(options, "value")?.unwrap_or(0.0)))
}

#[wasm_bindgen]
impl World {
    /// Replaces the cells of an area. Painting "air" erases.
    #[wasm_bindgen(unchecked_return_type = "Receipt")]
    pub fn paint(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Area")] area: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Paint")] options: JsValue,
    ) -> Result<JsValue> {
        let option = |key: &str| optional(&options, key);
        let material = arguments::material(&self.world, material)?;
        let velocity = [option("vx")?.unwrap_or(0.0), option("vy")?.unwrap_or(0.0)];
        let paint = if arguments::field(&options, "displace").is_truthy() { Edit::displace } else { Edit::paint };
        self.edit_area(area, |shape| {
            carrying(paint(material, shape).with_velocity(velocity).with_fill(option("fill")?.unwrap_or(1.0)), &options)
        })
    }

    /// Makes an edit of any kind, such as "build", "hold", "erase" or "scoop". Its parameters are named as in a scene's `[[edit]]`.
    #[wasm_bindgen(unchecked_return_type = "Receipt")]
    pub fn edit(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] kind: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Area")] area: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "EditParameters")] parameters: JsValue,
    ) -> Result<JsValue> {
        let kinds = Vec::from_iter(EditKind::ALL.iter().map(|&kind| (kind.name(), kind)));
        let kind = arguments::choice("kind", kind, &kinds)?;
        let reads = kind.parameters();
        let get = |name: &str| arguments::field(&parameters, name);
        let is_wanted = |name: &str| !reads.paints || !get(name).is_undefined();
        let amount = match reads.amount {
            Some((name, _)) if is_wanted(name) => number(name, &get(name))?,
            _ => 1.0,
        };
        let vector = match reads.vector {
            Some((name, _)) if is_wanted(name) => arguments::vector(name, &get(name))?,
            _ => [0.0; 2],
        };
        let steps = if reads.lasts { whole("steps", &get("steps"), [0, i32::MAX])? as u32 } else { 0 };
        let material = get("material");
        let material = if material.is_undefined() { None } else { Some(arguments::material(&self.world, &material)?) };
        self.edit_area(area, |shape| {
            let edit = Edit::new(kind, shape, material, amount, vector, steps);
            if reads.paints { carrying(edit, &parameters) } else { Ok(edit) }
        })
    }

    /// Breaks all in an area that is no harder than `strength`.
    #[wasm_bindgen(unchecked_return_type = "Receipt")]
    pub fn dig(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Area")] area: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] strength: &JsValue,
    ) -> Result<JsValue> {
        self.edit_area(area, |shape| Ok(Edit::dig(shape, number("strength", strength)?)))
    }

    /// Breaks what is soft enough, and throws matter outwards. A strength of 8 digs into rock.
    #[wasm_bindgen(unchecked_return_type = "Receipt")]
    pub fn blast(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Circle")] circle: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] strength: &JsValue,
    ) -> Result<JsValue> {
        let radius = number("radius", &arguments::field(circle, "radius"))?;
        self.world.edit(&[Edit::blast(point(circle)?, radius, number("strength", strength)?)])?;
        Ok(self.receipt())
    }

    /// Warms all in an area by some degrees, or cools it.
    pub fn heat(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Area")] area: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] degrees: &JsValue,
    ) -> Result<()> {
        self.edit_area(area, |shape| Ok(Edit::heat(shape, number("degrees", degrees)?))).map(drop)
    }

    /// Paints each cell of an area with a material of its own, row by row: its index in `materials()`, or 255 to leave it alone.
    #[wasm_bindgen(js_name = paintGrid, unchecked_return_type = "Receipt")]
    pub fn paint_grid(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rect")] area: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] materials: &JsValue,
    ) -> Result<JsValue> {
        let material = |index: u8| {
            let found = self.world.materials().by_index(index);
            (index != KEEP)
                .then(|| found.ok_or_else(|| JsError::new(&format!("there is no material number {index}"))))
                .transpose()
        };
        let materials =
            arguments::bytes("materials", materials)?.into_iter().map(material).collect::<Result<Vec<_>>>()?;
        self.world.paint_grid(rect(area)?, &materials)?;
        Ok(self.receipt())
    }
}

impl World {
    /// Makes the edit that `describe` gives for the shape of an area, and returns its receipt.
    fn edit_area(&mut self, area: &JsValue, describe: impl FnOnce(Shape) -> Result<Edit>) -> Result<JsValue> {
        match arguments::region(area)? {
            Some(region) => self.world.edit_in(&region, &[describe(region.shape())?])?,
            None => self.world.edit(&[describe(arguments::shape(area)?)?])?,
        }
        Ok(self.receipt())
    }

    fn receipt(&self) -> JsValue {
        let lines = self.world.receipt().iter().map(|(id, added, removed)| {
            (
                self.world.materials().name(id).unwrap_or_default().to_owned(),
                json!({"added": added, "removed": removed}),
            )
        });
        plain(&Value::Object(lines.collect()))
    }
}
