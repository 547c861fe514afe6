//! Siltwater as a module for the web. A call that is refused throws an `Error` that names the cause, and changes nothing.

mod arguments;
mod bodies;
mod characters;
mod edits;
mod emitters;
mod events;
mod fish;
mod joints;
mod picture;
mod queries;
#[allow(unsafe_code)]
mod rules;

use serde_json::{Map, Value, json};
use siltwater::{Event, Phase, Scene, Stage};
use wasm_bindgen::prelude::*;

use arguments::{Result, bytes, number, plain, text, whole};

/// The longest records of a snapshot. The module's memory ends at 4 GiB.
const SNAPSHOT_LIMIT: i32 = 1 << 30;

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = include_str!("types.d.ts");

/// A grid of cells with a wall all round, and everything in it. Call `free` when you are done with it.
#[wasm_bindgen]
pub struct World {
    world: siltwater::World,
    /// The milliseconds of each stage in the last call of `step`.
    stages: Vec<f64>,
    /// The events of that call.
    events: Vec<Event>,
}

/// A copy of a world in memory, for rollback.
#[wasm_bindgen]
pub struct Checkpoint(siltwater::Checkpoint);

/// The built-in scenes.
#[wasm_bindgen(unchecked_return_type = "{ name: string, about: string, text: string }[]")]
pub fn scenes() -> JsValue {
    let one =
        |(name, about): (&str, &str)| json!({"name": name, "about": about, "text": Scene::built_in_text(name).ok()});
    plain(&Scene::catalogue().map(one).collect())
}

/// As in scenes.
fn phase_name(phase: Phase) -> &'static str {
    ["air", "liquid", "particle_liquid", "grain", "rigid", "fixed", "terrain", "gas"][phase as usize]
}

impl From<siltwater::World> for World {
    fn from(world: siltwater::World) -> Self {
        Self { world, stages: vec![0.0; Stage::ALL.len()], events: Vec::new() }
    }
}

#[wasm_bindgen]
impl World {
    /// An empty world. Its outermost cells are wall.
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "number")] width: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] height: &JsValue,
    ) -> Result<World> {
        let sizes = siltwater::World::SIZES.map(|side| side as i32);
        Ok(siltwater::World::new([whole("width", width, sizes)? as u32, whole("height", height, sizes)? as u32])?
            .into())
    }

    /// The world of a scene's TOML text. An error starts with the line at fault.
    #[wasm_bindgen(js_name = fromScene)]
    pub fn from_scene(#[wasm_bindgen(unchecked_param_type = "string")] scene: &JsValue) -> Result<World> {
        Ok(Scene::parse(&text("scene", scene)?)?.into_world().into())
    }

    /// The world of a snapshot, from any platform. Any bytes are safe to pass. One that unpacks to more than `limit` bytes,
    /// or 1 GiB, is refused.
    #[wasm_bindgen(js_name = fromSnapshot)]
    pub fn from_snapshot(
        #[wasm_bindgen(unchecked_param_type = "Uint8Array")] snapshot: &JsValue,
        #[wasm_bindgen(unchecked_optional_param_type = "{ limit?: number }")] options: JsValue,
    ) -> Result<World> {
        let limit = arguments::field(&options, "limit");
        let limit = if limit.is_undefined() { SNAPSHOT_LIMIT } else { whole("limit", &limit, [0, SNAPSHOT_LIMIT])? };
        Ok(siltwater::World::from_snapshot(&bytes("snapshot", snapshot)?[..], limit as u64)?.into())
    }

    /// Some bytes of your own. They go with each checkpoint and snapshot.
    #[wasm_bindgen(js_name = userData)]
    pub fn user_data(&self) -> Vec<u8> {
        self.world.user_data().to_vec()
    }

    /// Replaces those bytes.
    #[wasm_bindgen(js_name = setUserData)]
    pub fn set_user_data(&mut self, #[wasm_bindgen(unchecked_param_type = "Uint8Array")] data: &JsValue) -> Result<()> {
        self.world.set_user_data(bytes("data", data)?);
        Ok(())
    }

    /// Everything that decides its future, as bytes.
    pub fn snapshot(&self) -> Result<Vec<u8>> {
        Ok(self.world.snapshot()?)
    }

    /// Takes some steps, or one. Games take 240 a second.
    pub fn step(&mut self, #[wasm_bindgen(unchecked_optional_param_type = "number")] count: JsValue) -> Result<()> {
        let count = if count.is_undefined() { 1 } else { whole("count", &count, [0, 1_000_000])? };
        self.stages.fill(0.0);
        self.events.clear();
        for _ in 0..count {
            self.world.try_step()?;
            self.events.extend(self.world.events().iter().take(events::MOST_EVENTS - self.events.len()));
            let times = Stage::ALL.iter().map(|&stage| self.world.stats().stages.of(stage));
            self.stages.iter_mut().zip(times).for_each(|(sum, time)| *sum += 1e3 * time.as_secs_f64());
        }
        Ok(())
    }

    /// A fingerprint of its state, which is the same on every platform.
    pub fn hash(&self) -> String {
        format!("{:016x}", self.world.hash())
    }

    /// The steps taken so far.
    #[wasm_bindgen(getter)]
    pub fn steps(&self) -> f64 {
        self.world.steps() as f64
    }

    /// In cells, the wall included.
    #[wasm_bindgen(getter)]
    pub fn width(&self) -> u32 {
        self.world.size()[0]
    }

    /// In cells, the wall included.
    #[wasm_bindgen(getter)]
    pub fn height(&self) -> u32 {
        self.world.size()[1]
    }

    /// Copies it for rollback.
    pub fn checkpoint(&mut self) -> Result<Checkpoint> {
        Ok(Checkpoint(self.world.try_checkpoint()?))
    }

    /// Goes back, or forward, to a checkpoint.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result<()> {
        Ok(self.world.try_rewind(&checkpoint.0)?)
    }

    /// Defines the materials and adds the reactions of a library: TOML text with those tables of a scene.
    #[wasm_bindgen(js_name = useLibrary)]
    pub fn use_library(&mut self, #[wasm_bindgen(unchecked_param_type = "string")] toml: &JsValue) -> Result<()> {
        Ok(self.world.use_library(&text("toml", toml)?)?)
    }

    /// Uses a library that comes with the engine. There is one, "game".
    #[wasm_bindgen(js_name = usePreset)]
    pub fn use_preset(&mut self, #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue) -> Result<()> {
        Ok(self.world.use_preset(&text("name", name)?)?)
    }

    /// Sets a setting by its name in scenes. A switch is 0 or 1.
    pub fn set(
        &mut self,
        #[wasm_bindgen(unchecked_param_type = "string")] name: &JsValue,
        #[wasm_bindgen(unchecked_param_type = "number")] value: &JsValue,
    ) -> Result<()> {
        Ok(self.world.set(&text("name", name)?, number("value", value)?.into())?)
    }

    /// Chooses among the runs that chance allows.
    #[wasm_bindgen(js_name = setSeed)]
    pub fn set_seed(&mut self, #[wasm_bindgen(unchecked_param_type = "number")] seed: &JsValue) -> Result<()> {
        arguments::unsigned("seed", seed).map(|seed| self.world.set_seed(seed))
    }

    /// In cells a step², with y down.
    #[wasm_bindgen(js_name = setGravity)]
    pub fn set_gravity(&mut self, #[wasm_bindgen(unchecked_param_type = "Vector")] gravity: &JsValue) -> Result<()> {
        Ok(self.world.set_gravity(arguments::vector("gravity", gravity)?)?)
    }

    /// Its materials, by index.
    #[wasm_bindgen(unchecked_return_type = "Material[]")]
    pub fn materials(&self) -> JsValue {
        let all = self.world.materials();
        let one = |(id, name)| {
            all.get(id).map(|own| json!({"name": name, "color": own.color, "phase": phase_name(own.phase)}))
        };
        plain(&all.iter().filter_map(one).collect())
    }

    /// The index of the material of each cell in an area of the world, row by row. A cell that is under half full counts as air.
    pub fn grid(&self, #[wasm_bindgen(unchecked_param_type = "Rect")] area: &JsValue) -> Result<Vec<u8>> {
        let area = arguments::rect(area)?;
        if area.width > self.width() || area.height > self.height() {
            return Err(JsError::new("`area` is larger than the world"));
        }
        let places = (area.y..area.y + area.height as i32)
            .flat_map(|y| (area.x..area.x + area.width as i32).map(move |x| [x, y]));
        Ok(places
            .map(|place| self.world.cell(place))
            .map(|cell| if cell.fill < 0.5 { 0 } else { cell.material.index() })
            .collect())
    }

    /// The account of each material that has ever been added.
    #[wasm_bindgen(unchecked_return_type = "Record<string, Account>")]
    pub fn ledger(&self) -> JsValue {
        let accounts = self.world.ledger().into_iter().map(|(id, account)| {
            let name = self.world.materials().name(id).unwrap_or_default().to_owned();
            (name, json!({"now": account.now, "added": account.added, "removed": account.removed}))
        });
        plain(&Value::Object(accounts.collect()))
    }

    /// What is in the cell at a point.
    #[wasm_bindgen(unchecked_return_type = "Cell")]
    pub fn cell(&self, #[wasm_bindgen(unchecked_param_type = "Point")] at: &JsValue) -> Result<JsValue> {
        let place = arguments::point(at)?.map(|along| along.floor() as i32);
        let cell = self.world.cell(place);
        let name = |id| self.world.materials().name(id).unwrap_or_default();
        let contents = Map::from_iter(self.world.contents(place).map(|(id, fill)| (name(id).to_owned(), json!(fill))));
        Ok(plain(&json!({"material": name(cell.material), "fill": cell.fill, "velocity": cell.velocity,
            "pressure": cell.pressure, "temperature": cell.temperature, "value": cell.value, "moisture": cell.moisture,
            "airPressure": self.world.air_pressure(place), "wind": self.world.wind_at(place), "contents": contents})))
    }

    /// What the last call of `step` did.
    #[wasm_bindgen(unchecked_return_type = "Stats")]
    pub fn stats(&self) -> JsValue {
        let stages = Stage::ALL.iter().zip(&self.stages).map(|(stage, time)| (stage.name().to_owned(), json!(time)));
        let stats = self.world.stats();
        let fish = self.world.fish().iter().len();
        plain(
            &json!({"awakeCells": stats.awake_cells, "flying": stats.flying, "fish": fish, "stageMs": Map::from_iter(stages)}),
        )
    }
}
