//! What a step costs through Bevy, over one from Rust, on each level and on one thread.
//!
//! A frame is four steps. Any app pays for Bevy's own update, so the ratio that tells of the plugin is the one to an app
//! without it, between whose updates a bare world is stepped.

use std::time::{Duration, Instant};

use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use siltwater_bevy::siltwater::Scene;
use siltwater_bevy::{SiltwaterPlugin, Simulation};

const LEVELS: [&str; 7] = ["blaze", "caves", "flood", "lake", "mine", "siege", "slide"];
/// The two sides take turns, so that a slow spell of the machine hits them alike.
const TURNS: u32 = 180;
const TURN_FRAMES: u32 = 5;

fn plain_app() -> App {
    let mut app = App::new();
    app.add_plugins(MinimalPlugins)
        .insert_resource(Time::<Fixed>::from_hz(60.0))
        .insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn main() -> Result {
    println!("level    ms a frame: steps  plain app  plugin   over steps  over steps and plain app");
    for level in LEVELS {
        let mut bare = Scene::built_in(level)?.into_world();
        let (mut plain, mut app) = (plain_app(), plain_app());
        app.add_plugins(SiltwaterPlugin { helpers: 0, ..default() })
            .insert_resource(Simulation::new(Scene::built_in(level)?.into_world()));
        // The first one starts Bevy's clock.
        plain.update();
        app.update();
        let mut times = [Duration::ZERO; 3];
        for _ in 0..TURNS {
            times[2] += timed(|| (0..TURN_FRAMES).for_each(|_| app.update()));
            let due = app.world().resource::<Simulation>().steps();
            for _ in 0..TURN_FRAMES {
                times[0] += timed(|| (0..4.min(due - bare.steps())).for_each(|_| bare.step()));
                times[1] += timed(|| plain.update());
            }
        }
        assert_eq!(app.world().resource::<Simulation>().hash(), bare.hash());
        let [steps, plain, plugin] = times.map(|time| 1e3 * time.as_secs_f64() / f64::from(TURNS * TURN_FRAMES));
        let ratios = [plugin / steps, plugin / (steps + plain)];
        println!("{level:<8}{steps:>18.3}{plain:>11.3}{plugin:>8.3}{:>13.3}{:>26.3}", ratios[0], ratios[1]);
    }
    Ok(())
}
