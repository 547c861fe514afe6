//! What has happened in some steps.

use serde_json::{Value, json};
use siltwater::{BodyId, Event, EventKind, JointId, MaterialId};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{Result, choice, items, plain};

/// One call of `step` may take a million steps, and keeps no more events than this.
pub(crate) const MOST_EVENTS: usize = 100_000;

#[wasm_bindgen]
impl World {
    /// The events of the last call of `step`, up to 100,000 of them.
    #[wasm_bindgen(unchecked_return_type = "WorldEvent[]")]
    pub fn events(&self) -> JsValue {
        let name = |id: MaterialId| self.world.materials().name(id);
        let one = |event: &Event| {
            let contact = event.contact.map(
                |own| json!({"point": own.point, "normal": own.normal, "impulse": own.impulse, "force": own.force}),
            );
            json!({
                "step": event.step, "kind": event.kind.name(), "at": event.place, "contact": contact,
                "body": event.body.map(BodyId::to_bits), "other": event.other.map(BodyId::to_bits),
                "fish": event.fish.map(|id| id.number()), "joint": event.joint.map(JointId::to_bits),
                "material": event.material.map(name), "product": event.product.map(name),
                "materials": event.materials().map(name).collect::<Value>(),
                "cells": event.cells, "amount": event.amount, "speed": event.speed,
            })
        };
        plain(&self.events.iter().map(one).collect())
    }

    /// Chooses the kinds of events that it gives. At first those are all but "landed".
    #[wasm_bindgen(js_name = setEventKinds)]
    pub fn set_event_kinds(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string[]")] kinds: &JsValue,
    ) -> Result<()> {
        let known = Vec::from_iter(EventKind::ALL.iter().map(|&kind| (kind.name(), kind)));
        let kinds =
            items("kinds", kinds)?.iter().map(|kind| choice("kind", kind, &known)).collect::<Result<Vec<_>>>()?;
        self.world.set_event_kinds(&kinds);
        Ok(())
    }
}
