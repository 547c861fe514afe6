//! Joints.

use serde_json::{Value, json};
use siltwater::{BodyId, Joint, JointId, JointKind, JointView};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, body_id, field, number, optional, plain, point, read, vector};

/// The engine holds a motor of this force to what contacts can bear.
const STRONGEST_MOTOR: f32 = 1e15;

fn joint_id(id: &JsValue) -> Result<JointId> {
    arguments::id(id).map(JointId::from_bits)
}

/// A rope or a spring ends at `centre`, unless the options say where.
fn describe(options: &JsValue, centre: [f32; 2]) -> Result<Joint> {
    type With = fn(Joint, f32) -> Joint;
    let numbers: [(&str, With); 5] = [
        ("strength", Joint::with_strength),
        ("length", Joint::with_length),
        ("stiffness", Joint::with_stiffness),
        ("damping", Joint::with_damping),
        ("friction", Joint::with_friction),
    ];
    let kinds = [JointKind::Hinge, JointKind::Rope, JointKind::Spring, JointKind::Slider, JointKind::Weld];
    let kind = arguments::choice("kind", &field(options, "kind"), &kinds.map(|kind| (kind.name(), kind)))?;
    let at = point(&field(options, "at"))?;
    let to = read(options, "to", |_, to| point(to))?.unwrap_or(centre);
    let (mut joint, own_keys) = match kind {
        JointKind::Rope => (Joint::rope(at, to), &["to"][..]),
        JointKind::Spring => (Joint::spring(at, to), &["to"][..]),
        JointKind::Slider => (Joint::slider(at, read(options, "axis", vector)?.unwrap_or([1.0, 0.0])), &["axis"][..]),
        JointKind::Weld => (Joint::weld(at), &[][..]),
        _ => (Joint::hinge(at), &[][..]),
    };
    let keys = [&["kind", "at", "limits", "motor", "motorForce"], own_keys, &numbers.map(|(key, _)| key)];
    arguments::allow(options, &keys.concat())?;
    if let Some([least, most]) = read(options, "limits", vector)? {
        joint = joint.with_limits(least, most);
    }
    let speed = optional(options, "motor")?;
    let most = optional(options, "motorForce")?;
    if speed.or(most).is_some() {
        joint = joint.with_motor(speed.unwrap_or_default(), most.unwrap_or(STRONGEST_MOTOR));
    }
    numbers
        .into_iter()
        .try_fold(joint, |joint, (key, with)| Ok(optional(options, key)?.map_or(joint, |value| with(joint, value))))
}

fn plain_joint(joint: JointView) -> Value {
    json!({"id": joint.id().to_bits(), "kind": joint.kind().name(), "bodies": joint.bodies().map(|side| side.map(BodyId::to_bits)),
        "ends": joint.ends(), "position": joint.position(), "force": joint.force()})
}

#[wasm_bindgen]
impl World {
    /// Joins two bodies, or with `null` the world and a body, and returns the joint's id.
    #[wasm_bindgen(js_name = addJoint)]
    pub fn add_joint(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number | null")] first: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] second: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "JointOptions")] options: &JsValue,
    ) -> Result<f64> {
        let first = (!first.is_null()).then(|| body_id(first)).transpose()?;
        let second = body_id(second)?;
        let centre = self.world.body(second).map(|body| body.pose().position).unwrap_or_default();
        Ok(self.world.add_joint(first, second, describe(options, centre)?)?.to_bits() as f64)
    }

    /// Removes a joint, and says whether it was still there.
    #[wasm_bindgen(js_name = removeJoint)]
    pub fn remove_joint(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<bool> {
        Ok(self.world.remove_joint(joint_id(id)?))
    }

    /// Changes the motor of a hinge or a slider. With a force of 0 it runs free, and with none it is as strong as can be.
    #[wasm_bindgen(js_name = setMotor)]
    pub fn set_motor(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] speed: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "number")] force: JsValue,
    ) -> Result<()> {
        let most = if force.is_undefined() { STRONGEST_MOTOR } else { number("force", &force)? };
        Ok(self.world.set_motor(joint_id(id)?, number("speed", speed)?, most)?)
    }

    /// Changes the length of a rope or a spring, as a winch does.
    #[wasm_bindgen(js_name = setJointLength)]
    pub fn set_joint_length(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] length: &JsValue,
    ) -> Result<()> {
        Ok(self.world.set_joint_length(joint_id(id)?, number("length", length)?)?)
    }

    /// Its joints.
    #[wasm_bindgen(unchecked_return_type = "Joint[]")]
    pub fn joints(&self) -> JsValue {
        plain(&self.world.joints().map(plain_joint).collect())
    }

    /// One joint, unless it is gone.
    #[wasm_bindgen(unchecked_return_type = "Joint | null")]
    pub fn joint(&self, #[wasm_bindgen(unchecked_param_type = "number")] id: &JsValue) -> Result<JsValue> {
        Ok(plain(&self.world.joint(joint_id(id)?).map(plain_joint).into()))
    }
}
