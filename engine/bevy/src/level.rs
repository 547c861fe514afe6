//! Scenes as assets.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoadFailedEvent, AssetLoader, LoadContext};
use bevy::prelude::*;
use siltwater::{Checkpoint, EventKind, Scene};

use crate::{SiltwaterError, SiltwaterSystems, Simulation};

/// A Siltwater scene as an asset: a file that ends in `.silt.toml`. Its library and its pictures are assets beside it.
#[derive(Asset, TypePath)]
pub struct Level {
    start: Checkpoint,
    event_kinds: Vec<EventKind>,
}

impl Level {
    /// One that starts as a world is now.
    pub fn new(world: &mut siltwater::World) -> siltwater::Result<Self> {
        Ok(Self { start: world.try_checkpoint()?, event_kinds: world.event_kinds().collect() })
    }

    /// A new world at its start.
    pub fn start(&self) -> siltwater::Result<siltwater::World> {
        let mut world = siltwater::World::new([siltwater::World::SIZES[0]; 2])?;
        world.try_rewind(&self.start)?;
        world.set_event_kinds(&self.event_kinds);
        Ok(world)
    }
}

/// The level that is played. Its world becomes the [`Simulation`] once it has loaded, and again whenever its files or this
/// resource change. After an error in a file the world that is there goes on.
#[derive(Resource, Clone, Debug, Deref, DerefMut)]
pub struct CurrentLevel(pub Handle<Level>);

/// The [`CurrentLevel`] has become the [`Simulation`]. Set its rules now, and put your entities where they start.
#[derive(Message, Clone, Copy, Debug)]
pub struct LevelStarted;

#[derive(TypePath)]
struct LevelLoader;

impl AssetLoader for LevelLoader {
    type Asset = Level;
    type Settings = ();
    type Error = BevyError;

    async fn load(&self, reader: &mut dyn Reader, _: &(), context: &mut LoadContext<'_>) -> Result<Level> {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        let mut files = Vec::new();
        for name in Scene::files(&text)? {
            let path = context.path().resolve_embed_str(&name)?;
            files.push((context.read_asset_bytes(path).await?, name));
        }
        let files = Vec::from_iter(files.iter().map(|(bytes, name)| (name.as_str(), bytes.as_slice())));
        Ok(Level::new(&mut Scene::parse_with(&text, &files)?.into_world())?)
    }

    fn extensions(&self) -> &[&str] {
        &["silt.toml"]
    }
}

/// An app without assets can still make its worlds itself.
pub(crate) fn register(app: &mut App) {
    if !app.is_plugin_added::<AssetPlugin>() || app.world().contains_resource::<Assets<Level>>() {
        return;
    }
    app.init_asset::<Level>().register_asset_loader(LevelLoader);
    app.add_systems(PreUpdate, (start, tell_failures).in_set(SiltwaterSystems::Load));
}

fn start(
    current: Option<Res<CurrentLevel>>,
    levels: Res<Assets<Level>>,
    mut changes: MessageReader<AssetEvent<Level>>,
    mut is_due: Local<bool>,
    mut commands: Commands,
    mut errors: MessageWriter<SiltwaterError>,
) {
    let Some(current) = current else { return changes.clear() };
    let has_changed = changes.read().filter(|change| change.is_modified(current.id())).count() > 0;
    *is_due |= has_changed || current.is_changed();
    let Some(level) = levels.get(current.id()).filter(|_| *is_due) else { return };
    *is_due = false;
    match level.start() {
        Ok(world) => {
            commands.insert_resource(Simulation::new(world));
            commands.write_message(LevelStarted);
        }
        Err(error) => SiltwaterError::of(None, error).report(&mut errors),
    }
}

/// Bevy has logged them.
fn tell_failures(mut failures: MessageReader<AssetLoadFailedEvent<Level>>, mut errors: MessageWriter<SiltwaterError>) {
    errors.write_batch(failures.read().map(|failure| SiltwaterError::of(None, &failure.error)));
}
