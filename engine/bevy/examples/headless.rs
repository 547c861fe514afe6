//! Runs a built-in scene in an app without a window, as a server would, and prints the hash that the command reports.

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use siltwater_bevy::siltwater::Scene;
use siltwater_bevy::{SiltwaterPlugin, Simulation};

fn main() -> Result {
    let name = std::env::args().nth(1).unwrap_or("dam-break".into());
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SiltwaterPlugin::default()))
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .insert_resource(Simulation::new(Scene::built_in(&name)?.into_world()));
    while app.world().resource::<Simulation>().steps() < 300 {
        app.update();
    }
    println!("{:016x}", app.world().resource::<Simulation>().hash());
    Ok(())
}
