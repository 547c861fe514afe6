//! Casts, overlaps and sums over an area.

use serde_json::{Map, json};
use siltwater::{BodyId, Filter, Hit};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, body_id, plain, point, read, switch};

fn filter_of(options: &JsValue) -> Result<Filter> {
    arguments::allow(options, &["ground", "grains", "liquids", "sensors", "groups", "without"])?;
    let filter = Filter::default()
        .with_ground(read(options, "ground", switch)?.unwrap_or(true))
        .with_grains(read(options, "grains", switch)?.unwrap_or(true))
        .with_liquids(read(options, "liquids", switch)?.unwrap_or(false))
        .with_sensors(read(options, "sensors", switch)?.unwrap_or(false))
        .with_groups(read(options, "groups", arguments::groups)?.unwrap_or(u32::MAX));
    Ok(read(options, "without", |_, id| body_id(id))?.map_or(filter, |body| filter.without_body(body)))
}

impl World {
    fn plain_hit(&self, hit: Option<Hit>) -> JsValue {
        let one = |hit: Hit| {
            json!({"fraction": hit.fraction, "position": hit.position, "normal": hit.normal, "cell": hit.cell,
                "material": self.world.materials().name(hit.material), "body": hit.body.map(BodyId::to_bits)})
        };
        plain(&hit.map(one).into())
    }
}

#[wasm_bindgen]
impl World {
    /// Follows a ray from one point to another, to the first thing that the filter lets count.
    #[wasm_bindgen(js_name = castLine, unchecked_return_type = "Hit | null")]
    pub fn cast_line(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Point")] from: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] to: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Filter")] filter: JsValue,
    ) -> Result<JsValue> {
        Ok(self.plain_hit(self.world.cast_line(point(from)?, point(to)?, filter_of(&filter)?)?))
    }

    /// Sweeps a shape, whose centre goes to a point, to the first thing that the filter lets count.
    #[wasm_bindgen(js_name = castShape, unchecked_return_type = "Hit | null")]
    pub fn cast_shape(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Rect | Circle")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] to: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Filter")] filter: JsValue,
    ) -> Result<JsValue> {
        Ok(self.plain_hit(self.world.cast_shape(arguments::shape(shape)?, point(to)?, filter_of(&filter)?)?))
    }

    /// What a shape overlaps: the cells of each material, and then each body.
    #[wasm_bindgen(unchecked_return_type = "Overlap[]")]
    pub fn overlaps(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Filter")] filter: JsValue,
    ) -> Result<JsValue> {
        let all = self.world.overlaps(arguments::shape(shape)?, filter_of(&filter)?)?;
        let one = |own: &siltwater::Overlap| json!({"body": own.body.map(BodyId::to_bits), "material": self.world.materials().name(own.material), "cells": own.cells});
        Ok(plain(&all.iter().map(one).collect()))
    }

    /// The bodies that a shape overlaps, with the material that is met. It is "air" for one that is not made of matter.
    #[wasm_bindgen(js_name = bodiesIn, unchecked_return_type = "{ id: number, material: string }[]")]
    pub fn bodies_in(&self, #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue) -> Result<JsValue> {
        let all = self.world.overlaps(arguments::shape(shape)?, Filter::default().with_sensors(true))?;
        let one = |own: &siltwater::Overlap| {
            Some(json!({"id": own.body?.to_bits(), "material": self.world.materials().name(own.material)}))
        };
        Ok(plain(&all.iter().filter_map(one).collect()))
    }

    /// All that lies against a body now, unless it is gone.
    #[wasm_bindgen(unchecked_return_type = "Touches | null")]
    pub fn touches(&self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<JsValue> {
        let Some(touches) = self.world.body(body_id(id)?).map(|body| body.touches()) else { return Ok(JsValue::NULL) };
        let name = |id| self.world.materials().name(id).unwrap_or_default().to_owned();
        let materials = Map::from_iter(touches.materials.iter().map(|&(id, share)| (name(id), json!(share))));
        let bodies = Vec::from_iter(touches.bodies.iter().map(|body| body.to_bits()));
        Ok(plain(
            &json!({"materials": materials, "bodies": bodies, "hottest": touches.hottest, "isHeadUnder": touches.is_head_under}),
        ))
    }

    /// The matter in an area, with what flies there.
    #[wasm_bindgen(unchecked_return_type = "Measure")]
    pub fn measure(&self, #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue) -> Result<JsValue> {
        let sum = self.world.measure(arguments::shape(shape)?);
        Ok(plain(&json!({"liquid": sum.liquid, "solid": sum.solid, "pressure": sum.pressure, "flow": sum.flow})))
    }

    /// The cells of one material in an area.
    #[wasm_bindgen(js_name = amountIn)]
    pub fn amount_in(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
    ) -> Result<f64> {
        Ok(self.world.amount_in(arguments::shape(shape)?, arguments::material(&self.world, material)?))
    }
}
