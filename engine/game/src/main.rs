//! A window for a small game. Its rules are in `rules.rs`.

mod rules;
mod spade;

use std::time::Duration;

use macroquad::prelude::*;
use rules::{Game, Input};
use siltwater::{Clock, Result, View};

const ZOOM: f32 = 2.0;
const HELP: &str = "Arrows move, space jumps, X digs, V builds, C rides, Z bombs, R restarts.";

fn window() -> Conf {
    Conf {
        window_title: "Gems".to_owned(),
        window_width: 960,
        window_height: 540,
        window_resizable: false,
        ..Conf::default()
    }
}

fn input() -> Input {
    let axis = |less: KeyCode, more: KeyCode| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
    Input {
        way: vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down)),
        jumps: is_key_down(KeyCode::Space),
        digs: is_key_down(KeyCode::X),
        builds: is_key_down(KeyCode::V),
        rides: is_key_down(KeyCode::C),
    }
}

#[macroquad::main(window)]
async fn main() -> Result<()> {
    let mut game = Game::new()?;
    let mut clock = Clock::default();
    game.world.set_threads(0)?;
    let start = game.world.checkpoint();
    let [width, height] = game.world.size();
    let mut image = Image::gen_image_color(width as u16, height as u16, BLACK);
    let texture = Texture2D::from_image(&image);
    texture.set_filter(FilterMode::Nearest);
    while !is_key_down(KeyCode::Escape) {
        if is_key_pressed(KeyCode::R) {
            game.restart(&start);
        }
        if is_key_pressed(KeyCode::Z) {
            game.throw_bomb()?;
        }
        for _ in 0..clock.tick(Duration::from_secs_f32(get_frame_time())) {
            game.step(input())?;
        }

        game.world.render(View::Material, game.world.bounds(), &mut image.bytes)?;
        texture.update(&image);
        let scaled =
            DrawTextureParams { dest_size: Some(vec2(width as f32, height as f32) * ZOOM), ..Default::default() };
        draw_texture_ex(&texture, 0.0, 0.0, WHITE, scaled);
        for [x, y] in game.gems().map(|gem| gem.pose().position) {
            draw_poly(x * ZOOM, y * ZOOM, 4, 4.5 * ZOOM, 0.0, GOLD);
        }
        let news = match game.gems().count() {
            0 => "You have them all.".to_owned(),
            left => format!("Gems left: {left}. {HELP}"),
        };
        draw_text(&news, 20.0, 22.0, 22.0, WHITE);
        draw_text(format!("Soil: {:.0}", spade::carried(&game.world)), 20.0, 44.0, 22.0, BEIGE);
        draw_text(game.mishap.unwrap_or_default(), 780.0, 60.0, 26.0, PINK);
        next_frame().await;
    }
    Ok(())
}
