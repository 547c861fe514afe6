//! Walk, swim and dig to catch ten fish.

use std::time::Duration;

use macroquad::prelude::*;
use siltwater::{Clock, MaterialId, Obstacles, Result, Scene, Shape, View, World};

const ZOOM: f32 = 2.0;
const SIZE: [f32; 2] = [5.0, 10.0];
const GOAL: usize = 10;
/// In cells a step.
const WALK: f32 = 0.2;
const JUMP: f32 = 0.32;
/// The highest ledge that the player walks up, in cells.
const STAIR: f32 = 2.0;

struct Player {
    position: Vec2,
    velocity: Vec2,
    grounded: bool,
}

impl Player {
    /// Moves as far along `way` as is free, and says whether that was all of it.
    fn slide(&mut self, world: &World, way: Vec2) -> Result<bool> {
        let hit = world.cast_box(SIZE, self.position, self.position + way, Obstacles::Solids)?;
        self.position = hit.map_or(self.position + way, |hit| hit.position.into());
        Ok(hit.is_none())
    }

    fn step(&mut self, world: &World, input: Vec2) -> Result<()> {
        let around = world.measure(Shape::circle(self.position, SIZE[0] / 2.0));
        if around.liquid > 8.0 {
            self.velocity = self.velocity.lerp(Vec2::from(around.flow) + input * WALK, 0.08);
        } else {
            let fall = if self.grounded && input.y < 0.0 { -JUMP } else { self.velocity.y + World::DEFAULT_GRAVITY[1] };
            self.velocity = vec2(input.x * WALK, fall);
        }
        if !self.slide(world, Vec2::ZERO)? {
            // Sand or a boat has come down on the player, who wriggles up and out.
            self.position.y = (self.position.y - 0.5).max(SIZE[1]);
            return Ok(());
        }
        let stair = if self.grounded { STAIR } else { 0.0 };
        self.slide(world, vec2(0.0, -stair))?;
        self.slide(world, vec2(self.velocity.x, 0.0))?;
        let free = self.slide(world, vec2(0.0, self.velocity.y + stair))?;
        self.grounded = !free && self.velocity.y >= 0.0;
        self.velocity.y *= f32::from(free);
        Ok(())
    }
}

fn window() -> Conf {
    Conf {
        window_title: "Catch".to_owned(),
        window_width: 960,
        window_height: 540,
        window_resizable: false,
        ..Conf::default()
    }
}

#[macroquad::main(window)]
async fn main() -> Result<()> {
    let mut world = Scene::built_in("aquarium")?.into_world();
    world.set_threads(0)?;
    let [width, height] = world.size();
    let mut image = Image::gen_image_color(width as u16, height as u16, BLACK);
    let texture = Texture2D::from_image(&image);
    texture.set_filter(FilterMode::Nearest);
    let mut player = Player { position: vec2(466.0, 80.0), velocity: Vec2::ZERO, grounded: false };
    let (mut clock, mut caught) = (Clock::default(), 0);
    while !is_key_down(KeyCode::Escape) {
        let axis = |less: KeyCode, more: KeyCode| f32::from(is_key_down(more)) - f32::from(is_key_down(less));
        let input = vec2(axis(KeyCode::Left, KeyCode::Right), axis(KeyCode::Up, KeyCode::Down));
        if is_mouse_button_down(MouseButton::Left) {
            world.paint(MaterialId::AIR, Shape::circle(Vec2::from(mouse_position()) / ZOOM, 5.0))?;
        }
        for _ in 0..clock.tick(Duration::from_secs_f32(get_frame_time())) {
            player.step(&world, input)?;
            world.step();
        }
        let in_reach =
            world.fish().iter().find(|fish| player.position.distance(fish.position.into()) < SIZE[0] + fish.radius);
        caught += usize::from(in_reach.is_some_and(|fish| world.remove_fish(fish.id)));

        world.render(View::Material, world.bounds(), &mut image.bytes)?;
        texture.update(&image);
        let scaled =
            DrawTextureParams { dest_size: Some(vec2(width as f32, height as f32) * ZOOM), ..Default::default() };
        draw_texture_ex(&texture, 0.0, 0.0, WHITE, scaled);
        let corner = (player.position - Vec2::from(SIZE) / 2.0) * ZOOM;
        draw_rectangle(corner.x, corner.y, SIZE[0] * ZOOM, SIZE[1] * ZOOM, PINK);
        let news = if caught < GOAL {
            format!("{caught} of {GOAL} fish. Arrows move, the mouse digs.")
        } else {
            "Supper!".to_owned()
        };
        draw_text(&news, 200.0, 30.0, 28.0, WHITE);
        next_frame().await;
    }
    Ok(())
}
