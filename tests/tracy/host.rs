//! A program that has Tracy already.

fn main() -> siltwater::Result<()> {
    let client = tracy_client::Client::start();
    let mut world = siltwater::World::new([256, 128])?;
    world.set_threads(2)?;
    world.set("sleep", 0.0)?;
    world.paint(siltwater::MaterialId::WATER, siltwater::Shape::rect(1, 40, 80, 87))?;
    let frames: u32 = std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(10);
    for _ in 0..frames {
        let zone = tracy_client::span!("frame");
        (0..4).for_each(|_| world.step());
        drop(zone);
        client.frame_mark();
    }
    Ok(())
}
