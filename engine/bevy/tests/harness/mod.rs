//! An app without a window, which takes one tick in each update.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use siltwater_bevy::siltwater::Scene;
use siltwater_bevy::{SiltwaterPlugin, Simulation};

/// Its surface is 40 cells down.
pub const POOL: &str = "size = [128, 80]\nfill = [{material = 'water', rect = [1, 40, 126, 39]}]";

pub fn bare_app(assets: AssetPlugin) -> App {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, TransformPlugin, assets, SiltwaterPlugin::default()));
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

pub fn app(scene: &str) -> App {
    let mut app = bare_app(default());
    app.insert_resource(Simulation::new(Scene::parse(scene).unwrap().into_world()));
    app
}

pub fn run(app: &mut App, ticks: u32) {
    (0..ticks).for_each(|_| app.update());
}

pub fn simulation(app: &App) -> &Simulation {
    app.world().resource()
}

pub fn place(app: &App, entity: Entity) -> Vec2 {
    app.world().get::<Transform>(entity).unwrap().translation.truncate()
}

#[track_caller]
pub fn near(value: f32, wanted: f32, tolerance: f32) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not {wanted} ± {tolerance}");
}
