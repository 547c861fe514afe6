//! Changing a world.

use siltwater::{Body, Edit, EditKind, Mask, Pose, School};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, number, optional, point, rect, whole};

const FISH_RADII: [f32; 2] = [1.5, 3.0];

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
    pub fn paint(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Paint")] options: JsValue,
    ) -> Result<()> {
        let option = |key: &str| optional(&options, key);
        let material = arguments::material(&self.world, material)?;
        let edit = Edit::paint(material, arguments::shape(shape)?)
            .with_velocity([option("vx")?.unwrap_or(0.0), option("vy")?.unwrap_or(0.0)])
            .with_fill(option("fill")?.unwrap_or(1.0));
        Ok(self.world.edit(&[carrying(edit, &options)?])?)
    }

    /// Makes an edit of any kind, such as "impulse", "scoop" or "mark". Its parameters are named as in a scene's `[[edit]]`.
    pub fn edit(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] kind: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "EditParameters")] parameters: JsValue,
    ) -> Result<()> {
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
        let edit = Edit::new(kind, arguments::shape(shape)?, material, amount, vector, steps);
        Ok(self.world.edit(&[if reads.paints { carrying(edit, &parameters)? } else { edit }])?)
    }

    /// Breaks all in an area that is no harder than `strength`.
    pub fn dig(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] strength: &JsValue,
    ) -> Result<()> {
        Ok(self.world.edit(&[Edit::dig(arguments::shape(shape)?, number("strength", strength)?)])?)
    }

    /// Breaks what is soft enough, and throws matter outwards. A strength of 8 digs into rock.
    pub fn blast(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Circle")] circle: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] strength: &JsValue,
    ) -> Result<()> {
        let radius = number("radius", &arguments::field(circle, "radius"))?;
        Ok(self.world.edit(&[Edit::blast(point(circle)?, radius, number("strength", strength)?)])?)
    }

    /// Warms all in an area by some degrees, or cools it.
    pub fn heat(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] degrees: &JsValue,
    ) -> Result<()> {
        Ok(self.world.edit(&[Edit::heat(arguments::shape(shape)?, number("degrees", degrees)?)])?)
    }

    /// Adds a body, and returns its id. Water has a density of 1.
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] density: &JsValue,
    ) -> Result<f64> {
        let (mask, [x, y]) = match optional(shape, "radius")? {
            Some(radius) => (Mask::circle(radius)?, point(shape)?),
            None => {
                let area = rect(shape)?;
                (
                    Mask::rect(area.width, area.height)?,
                    [area.x as f32 + 0.5 * area.width as f32, area.y as f32 + 0.5 * area.height as f32],
                )
            }
        };
        Ok(self.world.add_body(Body::new(mask, Pose::at([x, y])).with_density(number("density", density)?))?.to_bits()
            as f64)
    }

    /// Scatters fish of its first school over an area.
    #[wasm_bindgen(js_name = addFish)]
    pub fn add_fish(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] count: &JsValue,
    ) -> Result<()> {
        let area = arguments::shape(shape)?;
        let count = whole("count", count, [0, 100_000])? as usize;
        let first = self.world.schools().next().map(|school| school.0);
        Ok(match first {
            Some(school) => self.world.scatter_fish(school, count, area, FISH_RADII),
            None => self.world.scatter_school(School::default(), count, area, FISH_RADII).map(drop),
        }?)
    }
}
