//! What a step costs through Bevy, over one from Rust: a whole update of four steps on each level, on one thread.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use siltwater_bevy::siltwater::Scene;
use siltwater_bevy::{SiltwaterPlugin, Simulation};

const LEVELS: [&str; 7] = ["blaze", "caves", "flood", "lake", "mine", "siege", "slide"];
/// The two sides take turns, so that a slow spell of the machine hits them alike.
const TURNS: u32 = 60;
const TURN_FRAMES: u32 = 10;

fn main() -> Result {
    println!("{:<8}{:>12}{:>12}{:>8}", "level", "Rust, ms", "Bevy, ms", "ratio");
    for level in LEVELS {
        let mut bare = Scene::built_in(level)?.into_world();
        let mut app = App::new();
        app.add_plugins((MinimalPlugins, SiltwaterPlugin { helpers: 0, ..default() }))
            .insert_resource(Time::<Fixed>::from_hz(60.0))
            .insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
            .insert_resource(Simulation::new(Scene::built_in(level)?.into_world()));
        // The first one starts Bevy's clock.
        app.update();
        let mut times = [Duration::ZERO; 2];
        for _ in 0..TURNS {
            let start = Instant::now();
            (0..TURN_FRAMES).for_each(|_| app.update());
            times[1] += start.elapsed();
            let due = app.world().resource::<Simulation>().steps() - bare.steps();
            let start = Instant::now();
            (0..due).for_each(|_| bare.step());
            times[0] += start.elapsed();
        }
        assert_eq!(app.world().resource::<Simulation>().hash(), bare.hash());
        let [rust, bevy] = times.map(|time| 1e3 * time.as_secs_f64() / bare.steps() as f64);
        println!("{level:<8}{rust:>12.3}{bevy:>12.3}{:>8.3}", bevy / rust);
    }
    Ok(())
}
