//! Worlds described in TOML.

mod areas;
mod bodies;
mod files;
mod fish;
mod joints;
mod matter;
mod values;

use std::path::Path;

use siltwater_jobs::StandardFloats;

use super::library::tables;
use super::reader::{self, Entry};
use crate::base::error::check_range;
use crate::base::error::{Error, Result};
use crate::base::event::EventKind;
use crate::base::tuning::RETIRED_SETTINGS;
use crate::systems::wind::WINDS;
use crate::world::World;
use files::{Files, read_file, text_of};

/// The format that this release reads. A scene without `version` is of version 1.
const VERSION: u64 = 1;

macro_rules! built_in {
    ($($name:literal),*) => {
        &[$(($name, include_str!(concat!("../../../scenes/", $name, ".toml")))),*]
    };
}

const BUILT_IN: &[(&str, &str)] = built_in!(
    "aquarium",
    "blaze",
    "boats",
    "bowl",
    "breach",
    "caves",
    "dam-break",
    "delta",
    "flood",
    "hourglass",
    "joints",
    "lake",
    "materials",
    "mill",
    "mine",
    "oil-and-water",
    "planet",
    "siege",
    "slide",
    "steam",
    "u-tube",
    "volcano"
);

/// A world made from a description.
#[derive(Debug)]
pub struct Scene {
    world: World,
    steps: Option<u64>,
}

impl Scene {
    /// Reads a scene from TOML text. An error carries the line at fault.
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in(text, Files::Folder(Path::new("")))
    }

    /// Reads a scene from a file of at most 16 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::parse_in(&text_of(&read_file(path)?), Files::Folder(path.parent().unwrap_or(path)))
    }

    /// The files that a scene's text names: its library and its pictures, each once.
    pub fn files(text: &str) -> Result<Vec<String>> {
        reader::parse(text, "scene", |top| files::named_in(&top))
    }

    /// As [`Scene::parse`], for a host that has a file system of its own. It gives the bytes of each of the scene's
    /// [files](Scene::files) by name.
    pub fn parse_with(text: &str, files: &[(&str, &[u8])]) -> Result<Self> {
        Self::parse_in(text, Files::Given(files))
    }

    /// The built-in scene of that name.
    pub fn built_in(name: &str) -> Result<Self> {
        Self::parse(Self::built_in_text(name)?)
    }

    /// Its text.
    pub fn built_in_text(name: &str) -> Result<&'static str> {
        let wanted = name.to_lowercase().replace('_', "-");
        let found = BUILT_IN.iter().find(|(known, _)| *known == wanted);
        Ok(found.ok_or_else(|| Error::unknown("scene", name, BUILT_IN.iter().map(|&(known, _)| known)))?.1)
    }

    /// The name of each built-in scene, with a line that describes it.
    pub fn catalogue() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILT_IN.iter().map(|&(name, text)| (name, text.lines().next().unwrap_or_default().trim_start_matches("# ")))
    }

    /// How many steps the scene asks to be run for.
    pub fn steps(&self) -> Option<u64> {
        self.steps
    }

    /// The world at step 0.
    pub fn into_world(self) -> World {
        self.world
    }

    fn parse_in(text: &str, files: Files) -> Result<Self> {
        let _floats = StandardFloats::enter();
        reader::parse(text, "scene", |top| Self::read(&top, files))
    }

    fn read(top: &Entry, files: Files) -> Result<Self> {
        top.optional("version", |entry| match entry.whole()? {
            1..=VERSION => Ok(()),
            other => entry.refuse(format!("this release reads scenes of version {VERSION}, not {other}")),
        })?;
        top.allow(&[
            "version",
            "preset",
            "library",
            "size",
            "seed",
            "steps",
            "gravity",
            "settings",
            "materials",
            "reaction",
            "attractor",
            "fill",
            "source",
            "drain",
            "force",
            "dig",
            "blast",
            "edit",
            "buoyancy",
            "body",
            "joint",
            "school",
            "lure",
            "level",
            "focus",
            "events",
            "user_data",
        ])?;
        let mut world = World::new(top.require("size")?.wholes("[width, height]", World::SIZES)?)?;
        top.optional("preset", |entry| world.use_preset(entry.text()?))?;
        top.optional("library", |entry| use_library(&mut world, files, entry.text()?))?;
        top.optional("seed", |entry| entry.whole().map(|seed| world.set_seed(seed)))?;
        top.optional("gravity", |entry| world.set_gravity(entry.vector()?))?;
        top.optional("settings", |entry| {
            let mut settings = world.settings();
            entry.tune_without(&mut settings, &["wind"], &RETIRED_SETTINGS)?;
            entry.optional("wind", |wind| {
                [settings.wind_x, settings.wind_y] = wind.vector()?;
                wind.place(check_range("wind", &settings.wind(), WINDS))
            })?;
            world.set_settings(settings)
        })?;
        top.optional("events", |entry| event_kinds(entry).map(|kinds| world.set_event_kinds(&kinds)))?;
        top.optional("user_data", |entry| entry.text().map(|text| world.set_user_data(text)))?;
        tables::read(&mut world, top)?;
        top.each("attractor", |table| matter::attractor(&mut world, table))?;
        top.optional("level", |table| matter::level(&mut world, table, files))?;
        top.each("fill", |table| matter::fill(&mut world, table, files))?;
        top.each("source", |table| matter::emitter(&mut world, table))?;
        top.each("drain", |table| matter::emitter(&mut world, table))?;
        top.each("force", |table| matter::force(&mut world, table))?;
        top.each("dig", |table| matter::dig(&mut world, table))?;
        top.each("blast", |table| matter::blast(&mut world, table))?;
        top.each("edit", |table| matter::edit(&mut world, table))?;
        world.state.check_room_for_timed_edits()?;
        world.state.balance_fresh_paint();
        top.optional("buoyancy", |entry| bodies::buoyancy(&mut world, entry))?;
        top.each("body", |table| bodies::body(&mut world, table, files))?;
        top.each("joint", |table| joints::joint(&mut world, table))?;
        world.check_memory("this scene")?;
        world.state.cover_cells(&mut world.context.stamps, &mut world.context.workers);
        top.each("school", |table| fish::school(&mut world, table))?;
        let mut lures = Vec::new();
        top.each("lure", |table| fish::lure(table).map(|lure| lures.push(lure)))?;
        world.set_lures(&lures)?;
        top.each("focus", |table| matter::focus(&mut world, table))?;
        world.check_memory("this scene")?;
        Ok(Self { world, steps: top.optional("steps", Entry::whole)? })
    }
}

fn event_kinds(list: &Entry) -> Result<Vec<EventKind>> {
    let kinds = Vec::from_iter(EventKind::ALL.iter().map(|&kind| (kind.name(), kind)));
    list.items()?.iter().map(|item| item.choice(&kinds)).collect()
}

/// An error names the library and its line, and is then given the scene's line.
fn use_library(world: &mut World, files: Files, name: &str) -> Result<()> {
    let used = files.read(name).and_then(|bytes| world.use_library(&text_of(&bytes)));
    used.map_err(|error| Error::new(format!("in the library {}: {error}", files.path_of(name).display())))
}
