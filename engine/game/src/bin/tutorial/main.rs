//! The game that `docs/tutorial.md` builds.

#[cfg(test)]
mod pictures;
mod rules;

use std::time::Duration;

use macroquad::prelude::*;
use siltwater::{Clock, Painter};

#[macroquad::main("Save the house")]
async fn main() -> siltwater::Result<()> {
    let mut world = rules::ground()?;
    rules::add_pond(&mut world)?;
    rules::add_raft(&mut world)?;
    let player = rules::add_player(&mut world)?;
    rules::add_house(&mut world)?;
    let start = world.checkpoint();
    let (mut clock, mut painter, all) = (Clock::default(), Painter::default(), world.bounds());
    let mut image = Image::gen_image_color(all.width as u16, all.height as u16, BLANK);
    let texture = Texture2D::from_image(&image);
    texture.set_filter(FilterMode::Nearest);
    while !is_key_down(KeyCode::Escape) {
        let way = f32::from(is_key_down(KeyCode::Right)) - f32::from(is_key_down(KeyCode::Left));
        world.steer(player, [way, 0.0], is_key_down(KeyCode::Space))?;
        if is_key_down(KeyCode::X) {
            rules::dig(&mut world, player)?;
        }
        if is_key_pressed(KeyCode::R) {
            world.rewind(&start);
        }
        world.advance(&mut clock, Duration::from_secs_f32(get_frame_time()));
        painter.draw(&mut world, all, clock.fraction(), &mut image.bytes)?;
        texture.update(&image);
        clear_background(Color::from_hex(0x24324e));
        let dest_size = Some(vec2(screen_width(), screen_width() * 9.0 / 16.0));
        draw_texture_ex(&texture, 0.0, 0.0, WHITE, DrawTextureParams { dest_size, ..Default::default() });
        draw_text(rules::verdict(&world)?, 20.0, 30.0, 26.0, WHITE);
        next_frame().await;
    }
    Ok(())
}
