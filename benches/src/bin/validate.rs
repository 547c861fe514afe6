//! Runs the experiments, and writes the validation page with its plots into the folder given, or `docs`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use siltwater::{MaterialId, Phase};
use siltwater_benches::plot::{self, Line};
use siltwater_tests::{GRAVITY, Probe, SIZES, grains, ground, heat, liquid, machines, silt, world};

const INTRODUCTION: &str = "# Validation

The engine beside experiment and theory, with default settings. This page and its plots
are written by `cargo run --release -p siltwater-benches --bin validate`. The experiments are in `tests/src`, and the
tests bound their results. Particle water is water with `phase = \"particle_liquid\"`.
";

struct Page {
    folder: PathBuf,
    text: String,
}

fn line(name: &str, points: impl IntoIterator<Item = [f32; 2]>) -> Line {
    (name.to_owned(), points.into_iter().collect())
}

impl Page {
    /// A plot, and a table of the same points if they are few.
    fn section(&mut self, title: &str, method: &str, axes: [&str; 2], lines: &[Line]) -> Result<()> {
        let file = format!("validation/{}.svg", title.to_lowercase().replace(' ', "-"));
        plot::write(&self.folder.join(&file), title, axes, lines)?;
        write!(self.text, "\n## {title}\n\n{method}\n\n![{title}]({file})\n")?;
        if lines[0].1.len() < 10 {
            let row = |name: &str, points: &[[f32; 2]], axis: usize| {
                points.iter().fold(format!("| {name} |"), |row, point| format!("{row} {:.2} |", point[axis]))
            };
            write!(self.text, "\n{}\n|{}\n", row(axes[0], &lines[0].1, 0), " --- |".repeat(lines[0].1.len() + 1))?;
            lines.iter().try_for_each(|(name, points)| writeln!(self.text, "{}", row(name, points, 1)))?;
        }
        Ok(())
    }

    fn sizes(&mut self) -> Result<()> {
        let [small, middle, large] = SIZES;
        writeln!(self.text, "\n## At three sizes\n\n| Height in cells | {small} | {middle} | {large} | Experiment |")?;
        writeln!(self.text, "|{}", " --- |".repeat(5))?;
        let mut row = |name: &str, [small, middle, large]: [f32; 3], expected: f32| {
            writeln!(self.text, "| {name} | {small:.2} | {middle:.2} | {large:.2} | {expected:.2} |")
        };
        let fronts = SIZES.map(|height| liquid::dam_fronts(height / 2, Phase::Liquid));
        for (nth, [time, front]) in liquid::MARTIN_AND_MOYCE.into_iter().enumerate() {
            row(&format!("A dam's front at time {time}, in widths"), fronts.map(|fronts| fronts[nth]), front)?;
        }
        row("A slot's discharge coefficient", SIZES.map(liquid::discharge_coefficient), liquid::IDEAL_DISCHARGE)?;
        let slumps = SIZES.map(|side| grains::slump(side, [4.0, 6.0]));
        let run_outs = slumps.map(|[early, _]| early.run_out);
        row("A sand cliff's run-out at 4 √(h / g), in widths", run_outs, grains::lube(1.0))?;
        row("Its grains that still move at 6 √(h / g), in %", slumps.map(|[_, late]| 100.0 * late.moving), 0.0)?;
        let method = "The dam and the cliff are those of the sections below, the cliff square and a mean of four seeds. The slot is six\n\
            cells high, and its figure is that of an ideal jet. A tall dam leads at first, since its gate is gone at once.";
        Ok(writeln!(self.text, "\n{method}")?)
    }

    fn liquids(&mut self) -> Result<()> {
        let fronts = |name: &str, phase: Phase| {
            line(
                name,
                liquid::MARTIN_AND_MOYCE
                    .iter()
                    .zip(liquid::dam_fronts(16, phase))
                    .map(|(point, front)| [point[0], front]),
            )
        };
        let lines = [
            fronts("water", Phase::Liquid),
            line("Martin and Moyce 1952", liquid::MARTIN_AND_MOYCE),
            fronts("particle water", Phase::ParticleLiquid),
        ];
        let method =
            "A column 16 cells wide and 32 high collapses. Time is t √(2g / width), with 0.175 for the gate to open.";
        self.section("Dam break", method, ["time", "front, in column widths"], &lines)?;

        let profile = |name: &str, phase: Phase| line(name, liquid::pressure_profile(phase));
        let lines = [
            profile("water", Phase::Liquid),
            line("ρgh", [[0.0, 0.0], [40.0, 1.0]]),
            profile("particle water", Phase::ParticleLiquid),
        ];
        self.section(
            "Pressure at rest",
            "A pool 40 cells deep, after 1,500 steps.",
            ["depth in cells", "pressure over ρg × 40"],
            &lines,
        )?;

        let periods = [32, 48, 64, 96, 128].map(|width| (width as f32, liquid::wave_period(width)));
        let lines = [(0, "water"), (1, "ω² = gk tanh kh")]
            .map(|(nth, name)| line(name, periods.map(|(width, period)| [width, period[nth]])));
        self.section(
            "Standing wave",
            "The slowest wave of a tank 32 cells deep, two cells high.",
            ["tank width in cells", "period in steps"],
            &lines,
        )?;

        let difference = liquid::arm_difference(liquid::u_tube().run(8000)).abs();
        writeln!(self.text, "\n## Levels\n\n| Experiment | Siltwater | Theory |\n| --- | --- | --- |")?;
        writeln!(self.text, "| Difference of a U-tube's arms after 8,000 steps, in cells | {difference:.2} | 0 |")?;
        for density in [0.1, 0.5, 0.9] {
            let draft = liquid::draft(density);
            writeln!(self.text, "| Draft of a plank of density {density}, over its height | {draft:.2} | {density} |")?;
        }
        Ok(())
    }

    fn heat_and_air(&mut self) -> Result<()> {
        let mut rod = heat::rod(0.1);
        let mut lines = Vec::new();
        let mut worst = 0.0_f32;
        for steps in [400, 6000] {
            let profile = heat::rod_profile(rod.run(steps - rod.steps() as u32), 0.1);
            worst = profile.iter().fold(worst, |worst, point| worst.max((point[1] - point[2]).abs()));
            let points =
                |nth: usize| profile.iter().skip(60).take(200).step_by(4).map(move |point| [point[0], point[nth]]);
            lines.extend([
                line(&format!("erfc, {steps} steps"), points(2)),
                line(&format!("rod, {steps} steps"), points(1)),
            ]);
        }
        let method = format!(
            "Halves at 100 and 0 degrees, with a diffusivity of 0.1 and no cooling. The worst error is {worst:.2} degrees."
        );
        self.section("Heat in a rod", &method, ["cells from the middle", "degrees"], &lines)?;

        let mut pot = heat::melting_pot();
        let before = heat::total_heat(&pot);
        let mut change = || (1e6 * (heat::total_heat(pot.run(200)) / before - 1.0).abs()) as f32;
        let lines = [line("heat", (1..=20).map(|nth| [200.0 * nth as f32, change()]))];
        let method = "Hot and cold water, oil, sand, metal and gas fall and mix, with no cooling. Heat is the sum of capacity × temperature.";
        self.section("Heat in a closed world", method, ["step", "change, in millionths"], &lines)?;

        let mut weather = heat::weather_box();
        let before = heat::energy(&weather);
        let mut change = || (100.0 * (heat::energy(weather.run(1500)) / before - 1.0).abs()) as f32;
        let lines = [line("energy", (1..=8).map(|nth| [1500.0 * nth as f32, change()]))];
        let method = "In a sealed box a hot floor melts ice and boils water, while a cold lid condenses and freezes it. Latent heat counts.";
        self.section("Energy through changes of state", method, ["step", "change, in %"], &lines)?;

        let blocks = [0.25, 0.85, 3.0].map(|capacity| (capacity, heat::calorimeter(capacity)));
        let method = "A block of 144 cells at 95 degrees is dropped into 480 of water at 20, with no cooling, and left for 120,000 steps.";
        self.section(
            "Calorimeter",
            method,
            ["the block's heat capacity", "degrees"],
            &beside(["water", "theory"], &blocks),
        )?;

        let boxes = [-100.0, 50.0, 200.0, 600.0].map(|degrees| (degrees, heat::warmed_gas(degrees)));
        let method = "A sealed box of air and gas is warmed from 20 degrees, with its walls.";
        self.section("Gas law", method, ["degrees added", "atmospheres"], &beside(["box", "ideal gas"], &boxes))?;

        let bell = line("bell", heat::bell(&mut world(heat::BELL_TANK, &[])));
        let error = |&[depth, height]: &[f32; 2]| 100.0 * (height / heat::boyle(depth) - 1.0).abs();
        let worst = bell.1.iter().map(error).fold(0.0, f32::max);
        let law = line("Boyle", bell.1.iter().map(|point| [point[0], heat::boyle(point[0])]));
        let method = format!("A source raises the water over a bell. The worst error is {worst:.1}%.");
        self.section("Diving bell", &method, ["depth in cells", "height of the air in cells"], &[bell, law])
    }

    fn silt(&mut self) -> Result<()> {
        let flows = [20, 30, 40, 55].map(|high| (high as f32, silt::dam_flow(high).map(|flow| 1000.0 * flow)));
        let method = "A dam of cemented sand, 40 cells thick, with 10 cells of water before it. The flow is that from step 16,000 to\n\
            20,000, and the theory k (h₁² − h₂²) / 2L at the levels of that time.";
        let axes = ["first depth behind it in cells", "cells in 1,000 steps"];
        self.section("Flow through a dam", method, axes, &beside(["sand", "Dupuit 1863"], &flows))?;

        let steps = [500, 1000, 2000, 4000, 8000];
        let depths = Vec::from_iter(steps.map(|steps| steps as f32).into_iter().zip(silt::soaking(steps)));
        let method = "A pond 20 cells deep soaks into dry sand.";
        self.section(
            "Soaking",
            method,
            ["step", "soaked depth in cells"],
            &beside(["sand", "Green and Ampt 1911"], &depths),
        )?;

        let load =
            |current: f32| [silt::bed_load(|_| MaterialId::SAND, current), silt::meyer_peter_and_muller(current)];
        let loads =
            [0.03, 0.05, 0.08, 0.11, 0.14, 0.17, 0.2].map(|current| (current, load(current).map(|load| 1000.0 * load)));
        let method = format!(
            "A river 30 cells deep flows over 200 cells of sand. The law is 8 (θ − 0.047)^1.5 √(0.8 g d³), with grains of one cell\n\
            and a shear θ that goes as the current squared and is critical at {}. The rate of pickup was fitted to it.",
            silt::CRITICAL_CURRENT
        );
        let axes = ["current in cells a step", "grains in 1,000 steps"];
        self.section("Bed load", &method, axes, &beside(["sand", "Meyer-Peter and Müller 1948"], &loads))?;

        let drafts = [0.2, 0.4, 0.6, 0.8].map(|density| (density, [silt::raft_draft(density, 60), density]));
        let method = "720 light grains are dropped on a pool, and come to rest.";
        self.section(
            "Raft of grains",
            method,
            ["density", "share under water"],
            &beside(["grains", "Archimedes"], &drafts),
        )
    }

    fn ground(&mut self) -> Result<()> {
        let lengths = [2, 5, 12, 24].map(|thickness| (thickness as f32, ground::cantilever(5000.0, thickness)));
        let method = "A beam with rock's `strength` of 5,000 juts from a cliff, and breaks under its own weight. Theory is √(strength × thickness / 3).";
        self.section(
            "Cantilever",
            method,
            ["thickness in cells", "length in cells"],
            &beside(["terrain", "beam theory"], &lengths),
        )
    }

    fn bodies(&mut self) -> Result<()> {
        let slopes = [5.0, 10.0, 20.0, 30.0, 37.0, 45.0];
        let trials = [3.0, 8.0, 20.0]
            .map(|radius| (radius, slopes.map(|degrees| (degrees, machines::rolling(radius, degrees)))));
        let all = trials.iter().flat_map(|trial| trial.1);
        let worst = all.map(|(_, [found, theory])| 100.0 * (found / theory - 1.0).abs()).fold(0.0, f32::max);
        let points = |nth: usize, figure: usize| trials[nth].1.map(|(degrees, both)| [degrees, both[figure]]);
        let mut lines =
            Vec::from_iter((0..trials.len()).map(|nth| line(&format!("radius {}", trials[nth].0), points(nth, 0))));
        lines.push(line("⅔ sin θ", points(0, 1)));
        let method = format!(
            "A disc rolls 250 cells down a slope that is drawn in whole cells. The worst error is {worst:.1}%, most of it rolling resistance."
        );
        self.section("Rolling disc", &method, ["slope in degrees", "acceleration over g"], &lines)
    }

    fn grains(&mut self) -> Result<()> {
        let angle = |material: MaterialId, friction: Option<f32>| {
            grains::angle_of_repose(&grains::pile(material, friction, 1), material)
        };
        let over_friction = |name: &str, value: &dyn Fn(f32) -> f32| {
            line(name, [0.3, 0.45, 0.6, 0.8, 1.0].map(|friction| [friction, value(friction)]))
        };
        let lines = [
            over_friction("poured pile", &|friction| angle(MaterialId::SAND, Some(friction))),
            over_friction("static friction angle", &|friction| friction.atan().to_degrees()),
            over_friction("kinetic friction angle", &|friction| (friction * 2.0 / 3.0).atan().to_degrees()),
        ];
        let sand = angle(MaterialId::SAND, None);
        let dirt = angle(MaterialId::DIRT, None);
        let method = format!(
            "900 grains poured from a point, with kinetic friction two thirds of static.\nSand rests at {sand:.0}° and dirt at {dirt:.0}°."
        );
        self.section("Angle of repose", &method, ["static friction", "degrees"], &lines)?;

        let aspects = [0.5, 1.0, 1.5, 3.0, 4.5, 6.0];
        let lines = [
            line("sand", aspects.map(|aspect| [aspect, grains::run_out(20, aspect)])),
            line("Lube et al. 2005", aspects.map(|aspect| [aspect, grains::lube(aspect)])),
        ];
        let method = "A column of sand 20 cells wide collapses away from a wall.";
        self.section("Column collapse", method, ["height over width", "run-out, in column widths"], &lines)?;

        let depths = [40, 80, 120, 160];
        let flow = |name: &str, material: MaterialId| {
            line(name, depths.map(|depth| [depth as f32, grains::outflow(material, depth)]))
        };
        let ideal =
            depths.map(|depth| [depth as f32, 8.0 * liquid::IDEAL_DISCHARGE * (2.0 * GRAVITY * depth as f32).sqrt()]);
        let lines = [
            flow("water", MaterialId::WATER),
            line("Torricelli, at the first depth", ideal),
            flow("sand", MaterialId::SAND),
        ];
        let method = "A bin drains through a hole of 8 cells, measured from step 300 to 1,000. The water's level falls meanwhile.";
        self.section("Hourglass", method, ["first depth in cells", "cells a step"], &lines)?;

        let lines = [0.6, 2.5, 7.8].into_iter().flat_map(|density| {
            let dents = [10.0, 40.0, 90.0, 140.0].map(|drop| (drop, grains::dent(density, drop)));
            [(format!("density {density}"), 0), (format!("Uehara et al. 2003, {density}"), 1)]
                .map(|(name, nth)| line(&name, dents.map(|(drop, depths)| [drop, depths[nth]])))
        });
        let method = "A ball 24 cells across drops onto sand. The experiment, with spheres, found a depth of\n\
            0.14 / μ × √(ball's density / sand's) × diameter^⅔ × (drop + depth)^⅓. Shallow dents fall short of it.";
        self.section("Dent of a ball", method, ["drop in cells", "depth in cells"], &Vec::from_iter(lines))
    }
}

/// Two lines from pairs of figures.
fn beside(names: [&str; 2], points: &[(f32, [f32; 2])]) -> [Line; 2] {
    [0, 1].map(|nth| line(names[nth], points.iter().map(|&(at, both)| [at, both[nth]])))
}

fn main() -> Result<()> {
    let mut page =
        Page { folder: std::env::args_os().nth(1).unwrap_or("docs".into()).into(), text: INTRODUCTION.to_owned() };
    std::fs::create_dir_all(page.folder.join("validation"))?;
    page.sizes()?;
    page.liquids()?;
    page.grains()?;
    page.silt()?;
    page.ground()?;
    page.bodies()?;
    page.heat_and_air()?;
    Ok(std::fs::write(page.folder.join("validation.md"), page.text)?)
}
