//! Sources and drains.

use serde_json::json;
use siltwater::{Emitter, EmitterId};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, number, optional, plain, plain_rect, read};

impl World {
    fn source(&self, material: &JsValue, shape: &JsValue, rate: &JsValue, options: &JsValue) -> Result<Emitter> {
        arguments::allow(options, &["vx", "vy", "temperature", "value", "until"])?;
        let material = arguments::material(&self.world, material)?;
        let mut source = Emitter::source(material, arguments::shape(shape)?, number("rate", rate)?);
        let velocity = [optional(options, "vx")?, optional(options, "vy")?];
        if velocity != [None; 2] {
            source = source.with_velocity(velocity.map(Option::unwrap_or_default));
        }
        if let Some(temperature) = optional(options, "temperature")? {
            source = source.with_temperature(temperature);
        }
        until(source.with_value(optional(options, "value")?.unwrap_or_default()), options)
    }

    fn drain(&self, shape: &JsValue, options: &JsValue) -> Result<Emitter> {
        arguments::allow(options, &["material", "rate", "until"])?;
        let mut drain = Emitter::drain(arguments::shape(shape)?);
        if let Some(material) = read(options, "material", |_, name| arguments::material(&self.world, name))? {
            drain = drain.with_material(material);
        }
        until(optional(options, "rate")?.map_or(drain, |rate| drain.with_rate(rate)), options)
    }
}

fn until(emitter: Emitter, options: &JsValue) -> Result<Emitter> {
    Ok(read(options, "until", arguments::unsigned)?.map_or(emitter, |step| emitter.until(step)))
}

#[wasm_bindgen]
impl World {
    /// Starts a source of `rate` cells a step, and returns its id.
    #[wasm_bindgen(js_name = addSource)]
    pub fn add_source(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] rate: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "SourceOptions")] options: JsValue,
    ) -> Result<f64> {
        Ok(self.world.add_emitter(self.source(material, shape, rate, &options)?)?.to_bits() as f64)
    }

    /// Replaces a source, as to move or aim it. What it has gathered towards its next grain is kept.
    #[wasm_bindgen(js_name = setSource)]
    pub fn set_source(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] rate: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "SourceOptions")] options: JsValue,
    ) -> Result<()> {
        Ok(self
            .world
            .set_emitter(EmitterId::from_bits(arguments::id(id)?), self.source(material, shape, rate, &options)?)?)
    }

    /// Starts a drain, and returns its id. Without options it takes all that moves.
    #[wasm_bindgen(js_name = addDrain)]
    pub fn add_drain(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "DrainOptions")] options: JsValue,
    ) -> Result<f64> {
        Ok(self.world.add_emitter(self.drain(shape, &options)?)?.to_bits() as f64)
    }

    /// Replaces a drain.
    #[wasm_bindgen(js_name = setDrain)]
    pub fn set_drain(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "DrainOptions")] options: JsValue,
    ) -> Result<()> {
        Ok(self.world.set_emitter(EmitterId::from_bits(arguments::id(id)?), self.drain(shape, &options)?)?)
    }

    /// Stops a source or a drain, and says whether it was still there.
    #[wasm_bindgen(js_name = removeEmitter)]
    pub fn remove_emitter(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<bool> {
        Ok(self.world.remove_emitter(EmitterId::from_bits(arguments::id(id)?)))
    }

    /// Its sources and drains.
    #[wasm_bindgen(unchecked_return_type = "Emitter[]")]
    pub fn emitters(&self) -> JsValue {
        let one = |(id, emitter): (EmitterId, Emitter)| {
            let material = emitter.material().and_then(|id| self.world.materials().name(id));
            let bounds = plain_rect(emitter.shape().bounds());
            json!({"id": id.to_bits(), "bounds": bounds, "material": material, "isDrain": emitter.is_drain()})
        };
        plain(&self.world.emitters().map(one).collect())
    }
}
