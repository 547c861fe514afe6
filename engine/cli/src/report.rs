//! The report, as JSON Lines.

use std::io::Write;

use anyhow::Result;
use serde_json::{Map, Value, json};
use siltwater::{Stage, World};

use crate::output::Output;

/// A report being written, and what has happened since its last line.
pub struct Report {
    output: Output,
    step_ms: Vec<f32>,
    stage_ms: Vec<f64>,
    events: Vec<Value>,
}

impl Report {
    pub fn new(output: Output) -> Self {
        Self { output, step_ms: Vec::new(), stage_ms: vec![0.0; Stage::ALL.len()], events: Vec::new() }
    }

    /// Takes note of the step just taken.
    pub fn observe(&mut self, world: &World) {
        let stats = world.stats();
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
        let line = json!({
            "step": world.steps(),
            "hash": format!("{:016x}", world.hash()),
            "threads": world.threads(),
            "lanes": world.lanes(),
            "ledger": ledger.collect::<Map<String, Value>>(),
            "top_speed": world.top_speed(),
            "awake_cells": world.stats().awake_cells,
            "step_ms": {"mean": mean, "median": quantile(0.5), "p99": quantile(0.99)},
            "stage_ms": stages.collect::<Map<String, Value>>(),
            "bodies": [],
            "fish": [],
            "events": std::mem::take(&mut self.events),
        });
        self.step_ms.clear();
        self.stage_ms.fill(0.0);
        Ok(writeln!(self.output, "{line}")?)
    }

    pub fn finish(self) -> Result<()> {
        self.output.finish()
    }
}
