//! Bodies and fish.

use serde_json::{Value, json};
use siltwater::{Body, BodyId, BodyView, Filter, Mask, Pose, School, Shape};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, field, has, number, optional, plain, point, rect, vector, whole};

const FISH_RADII: [f32; 2] = [1.5, 3.0];

/// A mask, and its centre of mass in the world.
fn mask_of(area: &JsValue) -> Result<(Mask, [f32; 2])> {
    if has(area, "to") {
        return Err(JsError::new("a body is a rectangle, a circle, a polygon or a mask"));
    }
    if let Some(radius) = optional(area, "radius")? {
        return Ok((Mask::circle(radius)?, point(area)?));
    }
    let region = arguments::region(area)?;
    let bounds = region.as_ref().map_or_else(|| rect(area), |region| Ok(region.shape().bounds()))?;
    let mut sums = [0.0; 3];
    let mask = Mask::from_fn([bounds.width, bounds.height], |[x, y]| {
        let place = [bounds.x + x as i32, bounds.y + y as i32];
        let is_solid = region.as_ref().is_none_or(|region| region.contains(place));
        if is_solid {
            sums = [sums[0] + f64::from(place[0]), sums[1] + f64::from(place[1]), sums[2] + 1.0];
        }
        is_solid
    })?;
    Ok((mask, [0, 1].map(|axis| (sums[axis] / sums[2] + 0.5) as f32)))
}

fn body_id(id: &JsValue) -> Result<BodyId> {
    arguments::id(id).map(BodyId::from_bits)
}

fn plain_body(body: BodyView) -> Value {
    let Pose { position, angle, velocity, spin } = body.pose();
    json!({"id": body.id().to_bits(), "position": position, "angle": angle, "velocity": velocity, "spin": spin,
        "mass": body.mass(), "inertia": body.inertia()})
}

#[wasm_bindgen]
impl World {
    /// Adds a body, and returns its id. It is given a density, where water has 1, or some options.
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rect | Circle | Polygon | Mask")] area: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number | BodyOptions")] options: &JsValue,
    ) -> Result<f64> {
        let (mask, centre) = mask_of(area)?;
        let mut body = Body::new(mask, Pose::at(centre));
        if let Some(density) =
            if options.is_object() { optional(options, "density")? } else { Some(number("density", options)?) }
        {
            body = body.with_density(density);
        }
        if has(options, "material") {
            body = body.with_material(arguments::material(&self.world, &field(options, "material"))?);
        }
        if has(options, "color") {
            body = body.with_color(arguments::color(&field(options, "color"))?);
        }
        Ok(self.world.add_body(body)?.to_bits() as f64)
    }

    /// Removes a body, and says whether it was still there.
    #[wasm_bindgen(js_name = removeBody)]
    pub fn remove_body(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<bool> {
        Ok(self.world.remove_body(body_id(id)?))
    }

    /// Its bodies.
    #[wasm_bindgen(unchecked_return_type = "Body[]")]
    pub fn bodies(&self) -> JsValue {
        plain(&self.world.bodies().map(plain_body).collect())
    }

    /// One body, unless it is gone.
    #[wasm_bindgen(unchecked_return_type = "Body | null")]
    pub fn body(&self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<JsValue> {
        Ok(plain(&self.world.body(body_id(id)?).map(plain_body).into()))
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

    /// Moves a body, or changes its motion. What is left out stays as it is.
    #[wasm_bindgen(js_name = setPose)]
    pub fn set_pose(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Partial<Pose>")] pose: &JsValue,
    ) -> Result<()> {
        let id = body_id(id)?;
        let now = self.world.body(id).map(|body| body.pose()).unwrap_or_default();
        let pair = |key: &str, now: [f32; 2]| if has(pose, key) { vector(key, &field(pose, key)) } else { Ok(now) };
        let pose = Pose {
            position: pair("position", now.position)?,
            angle: optional(pose, "angle")?.unwrap_or(now.angle),
            velocity: pair("velocity", now.velocity)?,
            spin: optional(pose, "spin")?.unwrap_or(now.spin),
        };
        Ok(self.world.set_pose(id, pose)?)
    }

    /// Changes a dynamic body's momentum at once, by a blow at a point of the world.
    #[wasm_bindgen(js_name = applyImpulse)]
    pub fn apply_impulse(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "[number, number]")] impulse: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] at: &JsValue,
    ) -> Result<()> {
        Ok(self.world.apply_impulse(body_id(id)?, vector("impulse", impulse)?, point(at)?)?)
    }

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
}
