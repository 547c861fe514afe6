//! Steps a world and writes what the flags ask for.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use siltwater::{Outline, Outliner, World};
use siltwater_files::Output;

use crate::cells;
use crate::options::RunFlags;
use crate::pictures::{Camera, Film};
use crate::report::Report;

const DEFAULT_STEPS: u64 = 1000;
/// In cells. It makes slopes straight.
const OUTLINE_TOLERANCE: f32 = 0.75;

pub fn run(mut world: World, scene_steps: Option<u64>, flags: &RunFlags) -> Result<()> {
    flags.engine.apply(&mut world)?;
    let steps = flags.steps.or(scene_steps).unwrap_or(DEFAULT_STEPS);
    let camera = Camera::new(&world, flags.show.into(), flags.scale)?;
    let create = |path: &Option<PathBuf>| path.as_deref().map(Output::create).transpose();
    let csv = create(&flags.cells)?;
    let outlines = create(&flags.outlines)?;
    let png = create(&flags.png)?;
    let mut report = create(&flags.report)?.map(Report::new);
    let snapshot = create(&flags.save)?;
    let mut film = create(&flags.gif)?.map(|output| Film::new(&camera, output, steps)).transpose()?;

    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left, {msg}")?;
    let progress = ProgressBar::new(steps).with_style(style);
    let mut throughput = Throughput::default();
    for done in 0..=steps {
        if done > 0 {
            world.try_step().with_context(|| format!("after step {}", world.steps()))?;
            throughput.add(&world);
            report.iter_mut().for_each(|report| report.observe(&world));
            progress.inc(1);
            if done % 64 == 1 {
                progress.set_message(throughput.to_string());
            }
        }
        if done == steps || flags.every.is_some_and(|every| done == 0 || world.steps().is_multiple_of(every)) {
            report.iter_mut().try_for_each(|report| report.write_line(&world))?;
        }
        film.iter_mut().try_for_each(|film| film.observe(&camera, &world, done))?;
    }
    progress.finish_and_clear();

    if let Some(mut output) = snapshot {
        output.write_all(&world.snapshot()?)?;
        output.finish()?;
    }
    report.map(Report::finish).transpose()?;
    film.map(Film::finish).transpose()?;
    csv.map(|output| cells::write(&world, output)).transpose()?;
    outlines.map(|output| write_outlines(&world, output)).transpose()?;
    png.map(|output| camera.write_png(&world, output)).transpose()?;
    let threads = world.threads();
    let lanes = world.lanes();
    crate::tell(&format!("{steps} steps, {throughput} (threads {threads}, lanes {lanes}), hash {:016x}", world.hash()));
    Ok(())
}

fn write_outlines(world: &World, mut output: Output) -> Result<()> {
    for Outline { area, polygons, .. } in Outliner::new(OUTLINE_TOLERANCE)?.update(world) {
        writeln!(output, "{}", serde_json::json!({"at": [area.x, area.y], "polygons": polygons}))?;
    }
    Ok(output.finish()?)
}

/// The time in steps alone, without pictures and reports.
#[derive(Default)]
struct Throughput {
    steps: u64,
    cells: u64,
    elapsed: Duration,
}

impl Throughput {
    fn add(&mut self, world: &World) {
        self.steps += 1;
        self.cells += world.stats().awake_cells as u64;
        self.elapsed += world.stats().elapsed;
    }
}

impl std::fmt::Display for Throughput {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let seconds = self.elapsed.as_secs_f64().max(1e-9);
        write!(
            out,
            "{:.0} steps/s, {:.1} million awake cells/s",
            self.steps as f64 / seconds,
            self.cells as f64 / seconds / 1e6
        )
    }
}
