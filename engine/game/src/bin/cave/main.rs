//! Flies through an endless cave, which is kept in the file that is named, or in `cave.map`.

mod land;

use std::thread::JoinHandle;
use std::time::Duration;

use macroquad::prelude::*;
use siltwater::{Clock, DiskStore, Edit, Focus, Map, Result, View, World};

const SCREEN: [u32; 2] = [560, 320];
const ZOOM: f32 = 2.0;
/// In cells a second.
const SPEED: f32 = 400.0;
const HELP: &str = "Arrows fly, a click blasts, S saves.";

fn window() -> Conf {
    let [window_width, window_height] = SCREEN.map(|side| (side as f32 * ZOOM) as i32);
    Conf { window_title: "Cave".to_owned(), window_width, window_height, window_resizable: false, ..Conf::default() }
}

fn open(map: &mut Map) -> Result<World> {
    if let Some(world) = map.open()? {
        return Ok(world);
    }
    let mut world = land::window()?;
    map.start(&mut world, [0, -2])?.generated.into_iter().try_for_each(|area| land::populate(&mut world, area))?;
    Ok(world)
}

/// Keeps the world under the camera, and returns what that sees.
fn follow(map: &mut Map, world: &mut World, camera: &mut Vec2) -> Result<siltwater::Rect> {
    let scrolled = map.follow(world, *camera)?;
    *camera += Vec2::from(scrolled.shift.map(|along| along as f32));
    scrolled.generated.into_iter().try_for_each(|area| land::populate(world, area))?;
    let [x, y] = camera.as_ivec2().to_array();
    let [width, height] = SCREEN;
    let around = |margin: u32| {
        let [width, height] = [width + 2 * margin, height + 2 * margin];
        siltwater::Rect::new(x - width as i32 / 2, y - height as i32 / 2, width, height)
    };
    world.set_focus(&[Focus::new(around(32))]).and(Ok(around(0)))
}

#[macroquad::main(window)]
async fn main() -> Result<()> {
    let mut map =
        Map::new(land::Land::new(1), DiskStore::open(std::env::args_os().nth(1).unwrap_or("cave.map".into()))?);
    let mut world = open(&mut map)?;
    let mut clock = Clock::default();
    let mut saving = None::<JoinHandle<Result<()>>>;
    world.set_threads(0)?;
    let mut camera = Vec2::from(world.size().map(|side| 0.5 * side as f32));
    let mut image = Image::gen_image_color(SCREEN[0] as u16, SCREEN[1] as u16, BLACK);
    let texture = Texture2D::from_image(&image);
    texture.set_filter(FilterMode::Nearest);
    while !is_key_down(KeyCode::Escape) {
        let axis = |less: KeyCode, more: KeyCode| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        camera += vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down))
            * (SPEED * get_frame_time().min(0.1));
        let seen = follow(&mut map, &mut world, &mut camera)?;
        if is_mouse_button_pressed(MouseButton::Left) {
            world.edit(&[Edit::blast(
                vec2(seen.x as f32, seen.y as f32) + Vec2::from(mouse_position()) / ZOOM,
                26.0,
                9.0,
            )])?;
        }
        saving.take_if(|thread| thread.is_finished()).and_then(|thread| thread.join().ok()).transpose()?;
        if is_key_pressed(KeyCode::S) && saving.is_none() {
            let save = map.save(&mut world)?;
            saving = Some(std::thread::spawn(|| save.write()));
        }
        world.advance(&mut clock, Duration::from_secs_f32(get_frame_time()));

        world.render(View::Material, seen, &mut image.bytes)?;
        texture.update(&image);
        let scaled = DrawTextureParams { dest_size: Some(texture.size() * ZOOM), ..Default::default() };
        draw_texture_ex(&texture, 0.0, 0.0, WHITE, scaled);
        let [x, y] = world.origin();
        draw_text(format!("{}, {}. {HELP}", x + camera.x as i64, y + camera.y as i64), 20.0, 30.0, 22.0, WHITE);
        next_frame().await;
    }
    saving.and_then(|thread| thread.join().ok()).unwrap_or(Ok(()))
}
