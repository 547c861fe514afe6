//! Bodies that the host steers.

use siltwater::Character;
use wasm_bindgen::prelude::*;

use crate::arguments::{Result, body_id, switch, tune, vector};
use crate::{World, bodies};

#[wasm_bindgen]
impl World {
    /// Adds a body that `steer` moves, and returns its id. One of 5 × 10 cells and a density of 0.9 suits the defaults.
    #[wasm_bindgen(js_name = addCharacter)]
    pub fn add_character(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rect | Circle | Polygon | Mask")] area: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number | BodyOptions")] options: JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Character")] character: JsValue,
    ) -> Result<f64> {
        let body = bodies::describe(&self.world, area, &options)?;
        let mut own = Character::default();
        tune(&mut own, &character, &[])?;
        Ok(self.world.add_character(body, own)?.to_bits() as f64)
    }

    /// Sets the way that a character goes until further notice, from -1 to 1 along each axis. While `jump` holds, it jumps
    /// whenever it can.
    pub fn steer(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] way: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "boolean")] jump: JsValue,
    ) -> Result<()> {
        Ok(self.world.steer(body_id(id)?, vector("way", way)?, !jump.is_undefined() && switch("jump", &jump)?)?)
    }

    /// Changes how a character moves. What is left out stays as it is.
    #[wasm_bindgen(js_name = setCharacter)]
    pub fn set_character(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Character")] character: &JsValue,
    ) -> Result<()> {
        let id = body_id(id)?;
        let mut own = self.world.body(id).and_then(|body| body.character()).unwrap_or_default();
        tune(&mut own, character, &[])?;
        Ok(self.world.set_character(id, own)?)
    }
}
