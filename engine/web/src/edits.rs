//! Changing a world.

use siltwater::{Body, Edit, Mask, Pose, School};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, number, optional, point, rect, whole};

const FISH_RADII: [f32; 2] = [1.5, 3.0];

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
            .with_fill(option("fill")?.unwrap_or(1.0))
            .with_value(option("value")?.unwrap_or(0.0));
        Ok(self.world.edit(&[option("temperature")?.into_iter().fold(edit, Edit::with_temperature)])?)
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
