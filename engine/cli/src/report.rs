//! The report, as JSON Lines.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, Value, json};
use siltwater::{BodyView, Contact, Event, EventKind, FishInfo, JointView, Stage, World};
use siltwater_files::Output;

/// A report being written, and what has happened since its last line.
pub struct Report {
    output: Output,
    step_ms: Vec<f32>,
    stage_ms: Vec<f64>,
    events: Vec<Event>,
}

impl Report {
    pub fn new(output: Output) -> Self {
        Self { output, step_ms: Vec::new(), stage_ms: vec![0.0; Stage::ALL.len()], events: Vec::new() }
    }

    /// Takes note of the step just taken.
    pub fn observe(&mut self, world: &World) {
        let stats = world.stats();
        self.events.extend_from_slice(world.events());
        self.step_ms.push(stats.elapsed.as_secs_f32() * 1e3);
        for (total, &stage) in self.stage_ms.iter_mut().zip(Stage::ALL) {
            *total += stats.stages.of(stage).as_secs_f64() * 1e3;
        }
    }

    pub fn write_line(&mut self, world: &World) -> Result<()> {
        let ledger = world.ledger().into_iter().map(|(id, account)| {
            let name = world.materials().name(id).unwrap_or_default().to_owned();
            (name, json!({"now": account.now, "added": account.added, "removed": account.removed}))
        });
        self.step_ms.sort_by(f32::total_cmp);
        let steps = self.step_ms.len().max(1) as f64;
        let quantile = |share: f64| self.step_ms.get((share * steps) as usize).copied().unwrap_or_default();
        let mean = self.step_ms.iter().fold(0.0, |sum, &ms| sum + f64::from(ms)) / steps;
        let stages =
            Stage::ALL.iter().zip(&self.stage_ms).map(|(stage, total)| (stage.name().to_owned(), json!(total / steps)));
        let head = json!({
        "step": world.steps(),
        "hash": format!("{:016x}", world.hash()),
        "threads": world.threads(),
        "lanes": world.lanes(),
        "ledger": ledger.collect::<Map<String, Value>>(),
        "top_speed": world.top_speed(),
        "awake_cells": world.stats().awake_cells,
        "seeping_chunks": world.stats().seeping_chunks,
        "flying": world.stats().flying,
        "step_ms": {"mean": mean, "median": quantile(0.5), "p99": quantile(0.99)},
        "stage_ms": stages.collect::<Map<String, Value>>(),
                });
        // The lists can be long, and are written an entry at a time.
        write!(self.output, "{}", head.to_string().strip_suffix('}').unwrap_or_default())?;
        write_list(&mut self.output, "bodies", world.bodies().map(body))?;
        write_list(&mut self.output, "joints", world.joints().map(joint))?;
        write_list(&mut self.output, "fish", fish(world))?;
        write_list(&mut self.output, "events", self.events.drain(..).map(|own| event(own, world)))?;
        self.step_ms.clear();
        self.stage_ms.fill(0.0);
        writeln!(self.output, "}}")?;
        Ok(self.output.flush()?)
    }

    pub fn finish(self) -> Result<()> {
        Ok(self.output.finish()?)
    }
}

fn write_list(output: &mut Output, key: &str, entries: impl Iterator<Item = Value>) -> Result<()> {
    write!(output, ",\"{key}\":[")?;
    for (nth, entry) in entries.enumerate() {
        output.write_all(if nth > 0 { b"," } else { b"" })?;
        serde_json::to_writer(&mut *output, &entry)?;
    }
    Ok(output.write_all(b"]")?)
}

fn body(body: BodyView) -> Value {
    let pose = body.pose();
    let mut entry = json!({
        "id": body.id().index(),
        "position": pose.position,
        "angle": pose.angle,
        "velocity": pose.velocity,
        "spin": pose.spin,
        "submerged_fraction": body.buoyancy().submerged_fraction,
        "tag": body.properties().tag,
    });
    if let Some(stance) = body.stance() {
        entry["stance"] = stance.name().into();
    }
    entry
}

fn joint(joint: JointView) -> Value {
    json!({
        "id": joint.id().to_bits(),
        "kind": joint.kind().name(),
        "bodies": Vec::from_iter(joint.bodies().into_iter().flatten().map(|id| id.index())),
        "position": joint.position(),
        "force": joint.force(),
    })
}

/// In the order in which they were added, so that a fish keeps its place from line to line.
fn fish(world: &World) -> impl Iterator<Item = Value> {
    let mut all: Vec<FishInfo> = world.fish().iter().collect();
    all.sort_unstable_by_key(|fish| fish.id);
    let entry = |fish: FishInfo| json!({"id": fish.id.number(), "position": fish.position, "velocity": fish.velocity, "radius": fish.radius});
    all.into_iter().map(entry)
}

fn event(event: Event, world: &World) -> Value {
    let mut entry = json!({"step": event.step, "kind": event.kind.name()});
    let subjects = [
        ("body", event.body.map(|id| id.index())),
        ("other", event.other.map(|id| id.index())),
        ("fish", event.fish.map(|id| id.number())),
    ];
    for (key, number) in subjects {
        if let Some(number) = number {
            entry[key] = number.into();
        }
    }
    if let Some(joint) = event.joint {
        entry["joint"] = joint.to_bits().into();
    }
    if let Some(material) = event.material {
        entry["material"] = json!(world.materials().name(material));
    }
    if event.cells > 0 {
        entry["cells"] = json!(event.cells);
    }
    if event.kind == EventKind::Detached {
        entry["materials"] = event.materials().map(|id| world.materials().name(id)).collect();
    }
    for (key, number) in [("amount", event.amount), ("speed", event.speed)] {
        if number != 0.0 {
            entry[key] = json!(number);
        }
    }
    if let Some(product) = event.product {
        entry["product"] = json!(world.materials().name(product));
    }
    if let Some(place) = event.place {
        entry["at"] = json!(place);
    }
    if let Some(Contact { point, normal, impulse, force, .. }) = event.contact {
        entry["point"] = json!(point);
        entry["normal"] = json!(normal);
        entry["impulse"] = json!(impulse);
        if force > 0.0 {
            entry["force"] = json!(force);
        }
    }
    entry
}
