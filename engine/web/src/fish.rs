//! Fish.

use serde_json::json;
use siltwater::{FishId, FishInfo, Lure, School, Shape};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, field, number, plain, point, whole};

const FISH_RADII: [f32; 2] = [1.5, 3.0];

#[wasm_bindgen]
impl World {
    /// Scatters fish over an area. They join its first school, or with a colour the first of that colour.
    #[wasm_bindgen(js_name = addFish)]
    pub fn add_fish(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] count: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Color")] color: JsValue,
    ) -> Result<()> {
        let area: Shape = arguments::shape(shape)?;
        let count = whole("count", count, [0, 100_000])? as usize;
        let color = (!color.is_undefined()).then(|| arguments::color(&color)).transpose()?;
        let first = self
            .world
            .schools()
            .find(|school| color.is_none_or(|color| color == school.1.color))
            .map(|school| school.0);
        let mut school = School::default();
        school.color = color.unwrap_or(school.color);
        Ok(match first {
            Some(known) => self.world.scatter_fish(known, count, area, FISH_RADII),
            None => self.world.scatter_school(school, count, area, FISH_RADII).map(drop),
        }?)
    }

    /// Its fish, in no lasting order.
    #[wasm_bindgen(unchecked_return_type = "Fish[]")]
    pub fn fish(&self) -> JsValue {
        let one = |fish: FishInfo| {
            json!({"id": fish.id.number(), "position": fish.position, "velocity": fish.velocity, "heading": fish.heading,
                "radius": fish.radius})
        };
        plain(&self.world.fish().iter().map(one).collect())
    }

    /// Removes a fish, and says whether it was still there.
    #[wasm_bindgen(js_name = removeFish)]
    pub fn remove_fish(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<bool> {
        Ok(u32::try_from(arguments::id(id)?).is_ok_and(|number| self.world.remove_fish(FishId::from_number(number))))
    }

    /// Replaces the points that attract fish, or with a negative strength scare them.
    #[wasm_bindgen(js_name = setLures)]
    pub fn set_lures(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "(Circle & { strength: number })[]")] lures: &JsValue,
    ) -> Result<()> {
        let lure = |own: &JsValue| {
            let [radius, strength] = ["radius", "strength"].map(|key| number(key, &field(own, key)));
            Ok(Lure::new(point(own)?, radius?, strength?))
        };
        let lures = arguments::items("lures", lures)?.iter().map(lure).collect::<Result<Vec<_>>>()?;
        Ok(self.world.set_lures(&lures)?)
    }
}
