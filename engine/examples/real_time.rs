//! A bare game loop: real time in, changed pixels out.

use std::time::{Duration, Instant};

use siltwater::{Clock, Emitter, MaterialId, Shape, View, World};

fn main() -> siltwater::Result<()> {
    let mut world = World::new([512, 256])?;
    world.set_threads(0)?;
    world.add_emitter(Emitter::source(MaterialId::WATER, Shape::rect(250, 20, 6, 1), 1.0))?;
    let (mut clock, mut last_frame, mut pixels, mut drawn) = (Clock::default(), Instant::now(), Vec::new(), 0);
    for _ in 0..60 {
        let elapsed = std::mem::replace(&mut last_frame, Instant::now()).elapsed();
        world.advance(&mut clock, elapsed);
        for area in world.take_changed() {
            pixels.resize(4 * (area.width * area.height) as usize, 0);
            world.render_cells(View::Material, area, &mut pixels)?;
            // A game would now copy `pixels` into `area` of its texture.
            drawn += pixels.len() / 4;
        }
        std::thread::sleep(Duration::from_millis(16));
    }
    println!("{} steps, {drawn} pixels redrawn in 60 frames", world.steps());
    Ok(())
}
