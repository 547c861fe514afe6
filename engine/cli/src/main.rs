//! The `siltwater` command.

mod cells;
mod options;
mod pictures;
mod report;
mod run;
#[cfg(feature = "view")]
mod view;

use std::io::Write;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use siltwater::{Scene, World};

use options::{Command, Options};

fn main() -> ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    share_one_heap();
    match dispatch(Options::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            tell(&format!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// glibc would set 64 MiB of addresses aside for each thread, which under `ulimit -v` the world then lacks.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
fn share_one_heap() {
    // SAFETY: it takes two numbers, and no other thread runs yet.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
}

/// With nobody to read a message, the run and its exit status still stand.
fn tell(message: &str) {
    _ = writeln!(std::io::stderr(), "{message}");
}

fn dispatch(command: Command) -> Result<()> {
    match command {
        Command::Run { scene, flags } => {
            flags.check_outputs(&scene, false)?;
            let scene = open_scene(&scene)?;
            let steps = scene.steps();
            run::run(scene.into_world(), steps, &flags)
        }
        Command::Resume { snapshot, flags } => {
            flags.check_outputs(&snapshot, true)?;
            run::run(World::load(&snapshot).with_context(|| snapshot.display().to_string())?, None, &flags)
        }
        #[cfg(feature = "view")]
        Command::View { scene, engine, save } => {
            let mut world = open_scene(&scene)?.into_world();
            engine.apply(&mut world)?;
            view::view(world, &save)
        }
        Command::Scenes => {
            let mut out = std::io::stdout().lock();
            Ok(Scene::catalogue().try_for_each(|(name, about)| writeln!(out, "{name:<16}{about}"))?)
        }
    }
}

/// A file, or else a built-in scene if it could be the name of one.
fn open_scene(name: &Path) -> Result<Scene> {
    let is_bare = name.extension().is_none() && name.components().count() == 1;
    if is_bare && !name.is_file() { Scene::built_in(&name.to_string_lossy()) } else { Scene::load(name) }
        .with_context(|| name.display().to_string())
}
