//! Drawing a world.

use js_sys::Uint8ClampedArray;
use serde_json::json;
use siltwater::{Layer, Rect, View};
use wasm_bindgen::prelude::*;

use crate::World;
use crate::arguments::{self, Result, choice, plain, plain_rect, rect};

const LAYERS: [(&str, Layer); 7] = [
    ("ground", Layer::Ground),
    ("grains", Layer::Grains),
    ("liquids", Layer::Liquids),
    ("gases", Layer::Gases),
    ("flying", Layer::Flying),
    ("bodies", Layer::Bodies),
    ("fish", Layer::Fish),
];

/// Keeps one picture of a world up to date. Air is transparent.
#[wasm_bindgen]
#[derive(Default)]
pub struct Painter {
    painter: siltwater::Painter,
    pixels: Vec<u8>,
    /// The host's buffer that holds them too.
    target: JsValue,
}

#[wasm_bindgen]
impl Painter {
    /// One that shows the materials of all layers.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses an overlay, or the materials.
    #[wasm_bindgen(js_name = setView)]
    pub fn set_view(&mut self, #[wasm_bindgen(unchecked_param_type = "View")] view: &JsValue) -> Result<()> {
        let views = Vec::from_iter(View::ALL.iter().map(|&view| (view.name(), view)));
        choice("view", view, &views).map(|view| self.painter.set_view(view))
    }

    /// Shows a layer, or leaves it out.
    pub fn show(&mut self, #[wasm_bindgen(unchecked_param_type = "Layer")] layer: &JsValue, shown: bool) -> Result<()> {
        choice("layer", layer, &LAYERS).map(|layer| self.painter.show(layer, shown))
    }

    /// Draws one of a world's materials in another colour.
    #[wasm_bindgen(js_name = setColor)]
    pub fn set_color(
        &mut self,
        world: &World,
        #[wasm_bindgen(unchecked_param_type = "string")] material: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "Color")] color: &JsValue,
    ) -> Result<()> {
        self.painter.set_color(arguments::material(&world.world, material)?, Some(arguments::color(color)?));
        Ok(())
    }

    /// Brings `pixels` up to date, such as the `data` of an `ImageData`, and returns the parts of it that have changed.
    /// It has four bytes for each cell of the viewport, which by default is the whole world.
    #[wasm_bindgen(unchecked_return_type = "Rect[]")]
    pub fn draw(
        &mut self,
        world: &mut World,
        #[wasm_bindgen(unchecked_param_type = "Uint8ClampedArray")] pixels: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "Rect")] viewport: JsValue,
    ) -> Result<JsValue> {
        let target: &Uint8ClampedArray =
            pixels.dyn_ref().ok_or_else(|| JsError::new("`pixels` must be a Uint8ClampedArray"))?;
        let viewport = if viewport.is_undefined() { world.world.bounds() } else { rect(&viewport)? };
        if std::mem::replace(&mut self.target, pixels.clone()) != *pixels
            || self.pixels.len() != target.length() as usize
        {
            self.painter.forget();
            self.pixels.clear();
            let megabytes = target.length().div_ceil(1 << 20);
            let lack = |_| JsError::new(&format!("not enough memory: this picture would need {megabytes} MB more"));
            self.pixels.try_reserve(target.length() as usize).map_err(lack)?;
            self.pixels.resize(target.length() as usize, 0);
        }
        let areas = self.painter.draw(&mut world.world, viewport, 1.0, &mut self.pixels)?;
        let parts = areas.into_iter().map(|area| Rect { x: area.x - viewport.x, y: area.y - viewport.y, ..area });
        let parts = Vec::from_iter(parts);
        let mut done = 0;
        for part in &parts {
            let [start, end] =
                [part.y as u32, part.y as u32 + part.height].map(|row| (4 * row * viewport.width).max(done));
            target.subarray(start, end).copy_from(&self.pixels[start as usize..end as usize]);
            done = end;
        }
        Ok(plain(&parts.into_iter().map(plain_rect).collect()))
    }
}

/// Follows the walls and the terrain of a world as polygons, for physics or lighting of your own.
#[wasm_bindgen]
pub struct Outliner(siltwater::Outliner);

#[wasm_bindgen]
impl Outliner {
    /// One whose polygons lie within `tolerance` cells of the pixels. 0.75 makes slopes straight.
    #[wasm_bindgen(constructor)]
    pub fn new(#[wasm_bindgen(unchecked_param_type = "number")] tolerance: &JsValue) -> Result<Outliner> {
        Ok(Self(siltwater::Outliner::new(arguments::number("tolerance", tolerance)?)?))
    }

    /// The outline of each chunk whose ground has changed since the last call. It replaces the earlier one of its area.
    #[wasm_bindgen(unchecked_return_type = "Outline[]")]
    pub fn update(&mut self, world: &World) -> JsValue {
        let outlines = self.0.update(&world.world).into_iter();
        plain(
            &outlines.map(|outline| json!({"area": plain_rect(outline.area), "polygons": outline.polygons})).collect(),
        )
    }
}
