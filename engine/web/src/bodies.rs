//! Rigid bodies.

use serde_json::{Value, json};
use siltwater::{Body, BodyId, BodyProperties, BodyView, Buoyancy, Control, Mask, Pose, Stance};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, body_id, field, has, number, optional, plain, point, read, rect, vector, whole};

const STEPS: [i32; 2] = [0, i32::MAX];
const BUOYANCIES: [(&str, Buoyancy); 4] = [
    ("pressure", Buoyancy::Pressure),
    ("sampled", Buoyancy::Sampled),
    ("simple", Buoyancy::Simple),
    ("none", Buoyancy::None),
];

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

/// The options may have `others` too.
fn with_properties(mut own: BodyProperties, options: &JsValue, others: &[&str]) -> Result<BodyProperties> {
    arguments::tune(
        &mut own,
        options,
        &[&["friction", "restitution", "groups", "collidesWith", "tag"], others].concat(),
    )?;
    own.friction = optional(options, "friction")?.or(own.friction);
    own.restitution = optional(options, "restitution")?.or(own.restitution);
    own.groups = read(options, "groups", arguments::groups)?.unwrap_or(own.groups);
    own.collides_with = read(options, "collidesWith", arguments::groups)?.unwrap_or(own.collides_with);
    own.tag = read(options, "tag", arguments::unsigned)?.unwrap_or(own.tag);
    Ok(own)
}

fn with_motion(now: Pose, options: &JsValue) -> Result<Pose> {
    Ok(Pose {
        position: read(options, "position", vector)?.unwrap_or(now.position),
        angle: optional(options, "angle")?.unwrap_or(now.angle),
        velocity: read(options, "velocity", vector)?.unwrap_or(now.velocity),
        spin: optional(options, "spin")?.unwrap_or(now.spin),
    })
}

/// The body of an area, and of a density or some options.
pub(crate) fn describe(world: &siltwater::World, area: &JsValue, options: &JsValue) -> Result<Body> {
    let (mask, centre) = mask_of(area)?;
    if !options.is_object() && !options.is_undefined() {
        return Ok(Body::new(mask, Pose::at(centre)).with_density(number("density", options)?));
    }
    let others = ["density", "material", "color", "kinematic", "buoyancy", "angle", "velocity", "spin"];
    let properties = with_properties(BodyProperties::default(), options, &others)?;
    let mut body = Body::new(mask, with_motion(Pose::at(centre), options)?).with_properties(properties);
    if let Some(density) = optional(options, "density")? {
        body = body.with_density(density);
    }
    if has(options, "material") {
        body = body.with_material(arguments::material(world, &field(options, "material"))?);
    }
    if has(options, "color") {
        body = body.with_color(arguments::color(&field(options, "color"))?);
    }
    if read(options, "kinematic", arguments::switch)? == Some(true) {
        body = body.with_control(Control::Kinematic);
    }
    if let Some(mode) = read(options, "buoyancy", |key, mode| arguments::choice(key, mode, &BUOYANCIES))? {
        body = body.with_buoyancy(mode);
    }
    Ok(body)
}

fn plain_body(body: BodyView) -> Value {
    let Pose { position, angle, velocity, spin } = body.pose();
    json!({"id": body.id().to_bits(), "position": position, "angle": angle, "velocity": velocity, "spin": spin,
        "mass": body.mass(), "inertia": body.inertia(), "tag": body.properties().tag, "isAsleep": body.is_asleep(),
        "submergedFraction": body.buoyancy().submerged_fraction, "stance": body.stance().map(Stance::name),
        "standingOn": body.standing_on().map(BodyId::to_bits)})
}

#[wasm_bindgen]
impl World {
    /// Adds a body, and returns its id. It is given a density, where water has 1, or some options.
    #[wasm_bindgen(js_name = addBody)]
    pub fn add_body(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "Rect | Circle | Polygon | Mask")] area: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number | BodyOptions")] options: JsValue,
    ) -> Result<f64> {
        let body = describe(&self.world, area, &options)?;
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

    /// Moves a body, or changes its motion. What is left out stays as it is.
    #[wasm_bindgen(js_name = setPose)]
    pub fn set_pose(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Partial<Pose>")] pose: &JsValue,
    ) -> Result<()> {
        let id = body_id(id)?;
        let now = self.world.body(id).map(|body| body.pose()).unwrap_or_default();
        Ok(self.world.set_pose(id, with_motion(now, pose)?)?)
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

    /// Pushes a dynamic body at a point of the world in each of the next `steps` steps. The point moves with it.
    #[wasm_bindgen(js_name = applyForce)]
    pub fn apply_force(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Vector")] force: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Point")] at: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] steps: &JsValue,
    ) -> Result<()> {
        Ok(self.world.apply_force(
            body_id(id)?,
            vector("force", force)?,
            point(at)?,
            whole("steps", steps, STEPS)? as u32,
        )?)
    }

    /// Turns a dynamic body, from +x towards +y, in each of the next `steps` steps.
    #[wasm_bindgen(js_name = applyTorque)]
    pub fn apply_torque(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] torque: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] steps: &JsValue,
    ) -> Result<()> {
        Ok(self.world.apply_torque(body_id(id)?, number("torque", torque)?, whole("steps", steps, STEPS)? as u32)?)
    }

    /// Changes how a body moves, and what it collides with. What is left out stays as it is.
    #[wasm_bindgen(js_name = setProperties)]
    pub fn set_properties(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "BodyProperties")] properties: &JsValue,
    ) -> Result<()> {
        let id = body_id(id)?;
        let now = self.world.body(id).map(|body| body.properties()).unwrap_or_default();
        Ok(self.world.set_properties(id, with_properties(now, properties, &[])?)?)
    }

    /// Cuts a shape out of a body, and returns the ids of the parts that are left. The largest is first, and keeps the id.
    #[wasm_bindgen(js_name = carveBody, unchecked_return_type = "number[]")]
    pub fn carve_body(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Shape")] shape: &JsValue,
    ) -> Result<JsValue> {
        let parts = self.world.carve_body(body_id(id)?, arguments::shape(shape)?)?;
        Ok(plain(&parts.into_iter().map(BodyId::to_bits).collect()))
    }
}
