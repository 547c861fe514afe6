//! The command line.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use siltwater::{Lanes, View, World};
use siltwater_files::Target;

/// 2D worlds of water, sand, floating bodies and fish.
#[derive(Parser)]
#[command(name = "siltwater", version)]
pub struct Options {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Runs a scene.
    Run {
        /// A TOML file, or the name of a built-in scene.
        scene: PathBuf,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Goes on from a snapshot that `--save` wrote, for `--steps` more steps.
    Resume {
        /// The snapshot.
        snapshot: PathBuf,
        #[command(flatten)]
        flags: RunFlags,
    },
    /// Opens a scene in a window.
    #[cfg(feature = "view")]
    View {
        /// A TOML file, or the name of a built-in scene.
        scene: PathBuf,
        #[command(flatten)]
        engine: EngineFlags,
        /// Where the S key saves a snapshot.
        #[arg(long, value_name = "FILE", default_value = "siltwater.snapshot")]
        save: PathBuf,
    },
    /// Lists the built-in scenes.
    Scenes,
}

/// How a world is stepped.
#[derive(Args)]
pub struct EngineFlags {
    /// Threads to step on; 0 is one for each core.
    #[arg(long, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// How many cells a kernel works on at once. All give the same result.
    #[arg(long, value_enum, default_value_t = LaneChoice::Auto)]
    lanes: LaneChoice,
    /// Keeps chunks at rest running.
    #[arg(long)]
    no_sleep: bool,
}

#[derive(Args)]
pub struct RunFlags {
    /// Steps to take [default: the scene's `steps`, or 1000].
    #[arg(long, value_name = "N")]
    pub steps: Option<u64>,
    #[command(flatten)]
    pub engine: EngineFlags,
    /// Writes a report as JSON Lines.
    #[arg(long, value_name = "FILE")]
    pub report: Option<PathBuf>,
    /// Also reports at the start and every N steps.
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pub every: Option<u64>,
    /// Writes the final cells as CSV.
    #[arg(long, value_name = "FILE")]
    pub cells: Option<PathBuf>,
    /// Writes the final walls and terrain as polygons, in a line of JSON for each chunk.
    #[arg(long, value_name = "FILE")]
    pub outlines: Option<PathBuf>,
    /// Writes a picture of the final world.
    #[arg(long, value_name = "FILE")]
    pub png: Option<PathBuf>,
    /// Writes the run as an animation.
    #[arg(long, value_name = "FILE")]
    pub gif: Option<PathBuf>,
    /// Writes a snapshot of the final world.
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// What pictures show.
    #[arg(long, value_enum, default_value_t = ViewChoice::Material)]
    pub show: ViewChoice,
    /// Pixels for each cell in pictures.
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=16))]
    pub scale: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum LaneChoice {
    Auto,
    Portable,
    Scalar,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ViewChoice {
    Material,
    Pressure,
    Speed,
    Motion,
    Heat,
    Stress,
    Wind,
}

impl From<ViewChoice> for View {
    fn from(choice: ViewChoice) -> Self {
        match choice {
            ViewChoice::Material => Self::Material,
            ViewChoice::Pressure => Self::Pressure,
            ViewChoice::Speed => Self::Speed,
            ViewChoice::Motion => Self::Motion,
            ViewChoice::Heat => Self::Heat,
            ViewChoice::Stress => Self::Stress,
            ViewChoice::Wind => Self::Wind,
        }
    }
}

impl EngineFlags {
    pub fn apply(&self, world: &mut World) -> Result<()> {
        world.set_threads(self.threads)?;
        world.set_lanes(match self.lanes {
            LaneChoice::Auto => Lanes::Auto,
            LaneChoice::Portable => Lanes::Portable,
            LaneChoice::Scalar => Lanes::Scalar,
        });
        if self.no_sleep {
            world.set("sleep", 0.0)?;
        }
        Ok(())
    }
}

impl RunFlags {
    /// Refuses outputs that would replace the input or each other. A snapshot may replace the one it came from.
    pub fn check_outputs(&self, input: &Path, is_snapshot: bool) -> Result<()> {
        // What cannot be found is reported when it is opened.
        let file = |path: &Path| Target::of(path).ok().filter(|target| matches!(target, Target::File(_)));
        let saves_over = is_snapshot && self.save.as_deref().and_then(file) == file(input);
        let mut taken = Vec::from_iter(file(input).filter(|_| !saves_over && input.exists()));
        for path in [&self.report, &self.cells, &self.outlines, &self.png, &self.gif, &self.save].into_iter().flatten()
        {
            let Some(target) = file(path) else { continue };
            ensure!(!taken.contains(&target), "{} is named twice, so one file would replace the other", path.display());
            taken.push(target);
        }
        Ok(())
    }
}
