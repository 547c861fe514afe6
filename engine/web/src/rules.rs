//! Rules that are written in JavaScript.

use std::cell::Cell;
use std::ptr::NonNull;
use std::rc::Rc;

use js_sys::Function;
use siltwater::Neighbourhood;
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, number, text, whole};

/// The neighbourhood of the call that is under way, with its lifetime erased.
type Current = Rc<Cell<Option<NonNull<()>>>>;

/// The cells around one that has a rule, by their offsets from it, up to 8. It can be used only during the rule's call.
#[wasm_bindgen]
pub struct Near(Current);

struct Rule {
    function: Function,
    current: Current,
    /// The [`Near`] that each call is given.
    near: JsValue,
}

// SAFETY: the module has one thread, and its worlds have no helpers.
unsafe impl Send for Rule {}
// SAFETY: as above.
unsafe impl Sync for Rule {}

impl Rule {
    fn call(&self, near: &mut Neighbourhood) {
        self.current.set(Some(NonNull::from(&mut *near).cast()));
        let result = self.function.call1(&JsValue::UNDEFINED, &self.near);
        self.current.set(None);
        if let Err(thrown) = result {
            near.fail(arguments::field(&thrown, "message").as_string().or(thrown.as_string()).unwrap_or_default());
        }
    }
}

impl Near {
    fn with<T>(&self, work: impl FnOnce(&mut Neighbourhood) -> Result<T>) -> Result<T> {
        let pointer = self.0.take().ok_or_else(|| JsError::new("a rule's cells can be used only during its call"))?;
        // SAFETY: the pointer is set only while `Rule::call` holds the neighbourhood and waits for JavaScript. It has been
        // taken, so there is no second reference.
        let result = work(unsafe { pointer.cast().as_mut() });
        self.0.set(Some(pointer));
        result
    }
}

/// The engine refuses one that is too far.
fn offset(x: &JsValue, y: &JsValue) -> Result<[i32; 2]> {
    const FAR: [i32; 2] = [-1_000_000, 1_000_000];
    Ok([whole("x", x, FAR)?, whole("y", y, FAR)?])
}

#[wasm_bindgen]
impl Near {
    /// Its own cell in the world, and the offset of the cell below.
    #[wasm_bindgen(unchecked_return_type = "{ at: [number, number], down: [number, number] }")]
    pub fn place(&self) -> Result<JsValue> {
        self.with(|near| Ok(arguments::plain(&serde_json::json!({"at": near.place(), "down": near.down()}))))
    }

    /// A cell's material, as it was when the step began.
    pub fn material(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] x: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] y: &JsValue,
    ) -> Result<String> {
        self.with(|near| Ok(near.materials().name(near.material(offset(x, y)?)).unwrap_or_default().to_owned()))
    }

    /// One of a cell's numbers.
    pub fn get(
        &self,
        #[wasm_bindgen(unchecked_param_type = "'fill' | 'moisture' | 'temperature' | 'value'")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] x: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] y: &JsValue,
    ) -> Result<f32> {
        self.with(|near| match (text("name", name)?.as_str(), offset(x, y)?) {
            ("fill", at) => Ok(near.fill(at)),
            ("moisture", at) => Ok(near.moisture(at)),
            ("temperature", at) => Ok(near.temperature(at)),
            ("value", at) => Ok(near.value(at)),
            _ => Err(JsError::new("`name` must be one of fill, moisture, temperature, value")),
        })
    }

    /// Replaces a cell with new matter, or changes one of its numbers. The changes of one call are made all or none.
    pub fn set(
        &self,
        #[wasm_bindgen(unchecked_param_type = "'material' | 'temperature' | 'value'")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] x: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] y: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "string | number")] to: &JsValue,
    ) -> Result<()> {
        self.with(|near| {
            match (text("name", name)?.as_str(), offset(x, y)?) {
                ("material", at) => near.set_material(at, near.materials().id(&text("material", to)?)?),
                ("temperature", at) => near.set_temperature(at, number("temperature", to)?),
                ("value", at) => near.set_value(at, number("value", to)?),
                _ => return Err(JsError::new("`name` must be one of material, temperature, value")),
            }
            Ok(())
        })
    }

    /// Lets the matter of two cells change places.
    pub fn swap(
        &self,
        #[wasm_bindgen(unchecked_param_type = "number")] x: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] y: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] other_x: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] other_y: &JsValue,
    ) -> Result<()> {
        self.with(|near| offset(x, y).and_then(|first| offset(other_x, other_y).map(|second| near.swap(first, second))))
    }

    /// True with a probability from 0 to 1, and the same in every run. The rule stays awake to try again.
    pub fn chance(&self, #[wasm_bindgen(unchecked_param_type = "number")] probability: &JsValue) -> Result<bool> {
        self.with(|near| Ok(near.chance(number("probability", probability)?)))
    }

    /// Has the rule called again although nothing near it changes.
    #[wasm_bindgen(js_name = stayAwake)]
    pub fn stay_awake(&self) -> Result<()> {
        self.with(|near| {
            near.stay_awake();
            Ok(())
        })
    }
}

#[wasm_bindgen]
impl World {
    /// Gives a material a rule, which is called for each of its cells in every fourth step while something near that changes.
    /// Null takes it away. If it throws or reaches too far, `step` throws and takes no more steps. It must not call the world.
    #[wasm_bindgen(js_name = setRule)]
    pub fn set_rule(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "((near: Near) => void) | null")] rule: JsValue,
    ) -> Result<()> {
        let material = arguments::material(&self.world, material)?;
        if rule.is_null() {
            self.world.remove_rule(material);
            return Ok(());
        }
        let function = rule.dyn_into().map_err(|_| JsError::new("`rule` must be a function, or null"))?;
        let current = Current::default();
        let rule = Rule { function, near: Near(Rc::clone(&current)).into(), current };
        Ok(self.world.set_rule(material, move |near| rule.call(near))?)
    }
}
