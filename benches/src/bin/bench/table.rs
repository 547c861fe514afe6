//! One row for each workload, size and number of threads.

use std::path::Path;

use anyhow::Result;
use serde_json::{Map, Value, json};
use siltwater::Stage;
use siltwater_benches::plot::{self, Line};
use siltwater_benches::timing::time_together;
use siltwater_benches::workloads::Workload;

const STEPS_PER_SECOND: f64 = 240.0;

pub struct Table {
    pub rows: Vec<Value>,
    threads: Vec<usize>,
    earlier: Option<Value>,
}

impl Table {
    pub fn start(threads: Vec<usize>, earlier: Option<Value>) -> Self {
        Self { rows: Vec::new(), threads, earlier }
    }

    /// Times the same steps of a workload on each number of threads.
    pub fn measure(&mut self, name: &str, mut workload: Workload, warm_up: usize, steps: usize) -> Result<()> {
        if self.rows.is_empty() {
            let stages: String = Stage::ALL.iter().map(|stage| format!("{:>9}", stage.name())).collect();
            println!("Times are in ms, but for ns/cell. A stage's time is summed over threads.");
            println!("workload       size threads  ns/cell   median      p99  a sim. s     MiB{stages}  vs saved");
        }
        workload.world.set_threads(0)?;
        (0..warm_up).for_each(|_| workload.step());
        let start = workload.world.checkpoint();
        let [width, height] = workload.world.size();
        for &threads in &self.threads {
            workload.world.rewind(&start);
            workload.world.set_threads(threads)?;
            let [timing] = time_together([&mut workload], 0, steps);
            let size = format!("{width}x{height}");
            let memory = workload.world.memory() as f64 / f64::from(1 << 20);
            let per_cell = if timing.awake_cells() > 0.0 { timing.per_cell() * 1e9 } else { f64::NAN };
            let [median, p99, second] =
                [timing.median(), timing.quantile(0.99), timing.mean() * STEPS_PER_SECOND].map(|time| time * 1e3);
            let stages = Stage::ALL.iter().map(|&stage| (stage.name().to_owned(), timing.stage(stage) * 1e3));
            let row = json!({
                "workload": name, "size": size, "side": width, "threads": threads, "lanes": workload.world.lanes(),
                "awake_cells": timing.awake_cells(), "ns_per_awake_cell": per_cell, "median_ms": median, "p99_ms": p99,
                "ms_per_simulated_second": second, "memory_mib": memory,
                "stage_ms": stages.clone().map(|(name, time)| (name, time.into())).collect::<Map<String, Value>>(),
            });
            let change =
                self.earlier_median(&row).map_or(String::new(), |earlier| format!("{:9.2}×", median / earlier));
            let per_cell = if per_cell.is_nan() { "-".to_owned() } else { format!("{per_cell:.1}") };
            let stages: String = stages.map(|(_, time)| format!("{time:9.3}")).collect();
            println!(
                "{name:<9}{size:>10}{threads:8}{per_cell:>9}{median:9.3}{p99:9.3}{second:10.0}{memory:8.0}{stages}{change}"
            );
            self.rows.push(row);
        }
        Ok(())
    }

    fn earlier_median(&self, row: &Value) -> Option<f64> {
        let is_same = |other: &&Value| ["workload", "size", "threads"].iter().all(|key| other[key] == row[key]);
        self.earlier.as_ref()?["rows"].as_array()?.iter().find(is_same)?["median_ms"].as_f64()
    }

    pub fn plot(&self, folder: &Path) -> Result<()> {
        let number = |row: &Value, key: &str| row[key].as_f64().unwrap_or(f64::NAN) as f32;
        let (mut costs, mut scaling): (Vec<Line>, Vec<Line>) = Default::default();
        for rows in self.rows.chunk_by(|a, b| a["workload"] == b["workload"]) {
            let name = rows[0]["workload"].as_str().unwrap_or_default();
            let sizes = rows.chunks(self.threads.len());
            costs.push((
                name.to_owned(),
                sizes.map(|rows| [number(&rows[0], "side"), number(&rows[0], "ns_per_awake_cell")]).collect(),
            ));
            let largest = &rows[rows.len() - self.threads.len()..];
            let speed_up =
                |row: &Value| [number(row, "threads"), number(&largest[0], "median_ms") / number(row, "median_ms")];
            scaling.push((name.to_owned(), largest.iter().map(speed_up).collect()));
        }
        plot::write(&folder.join("cost.svg"), "Cost of an awake cell", ["world width in cells", "ns"], &costs)?;
        plot::write(&folder.join("threads.svg"), "Scaling at the largest size", ["threads", "speed-up"], &scaling)
    }
}
