//! Salvage: let the tarn into the hollow, so that its crates float up to the quay, and swim to each of them.
//!
//! The arrows or WASD walk and swim, and space jumps. The left button digs, the right one sprays water, and R starts again.
//! The crates are avian's, and the diver is Siltwater's.

use avian2d::prelude::{Collider, Gravity, PhysicsPlugins, RigidBody};
use bevy::prelude::*;
use siltwater_bevy::avian::AvianPlugin;
use siltwater_bevy::siltwater::{Edit, EventKind, Mask, Shape};
use siltwater_bevy::*;

const CELL: f32 = 4.0;
const CRATES: [[f32; 2]; 3] = [[175.0, 140.0], [205.0, 132.0], [232.0, 142.0]];
/// A crate counts once it floats above this row of cells.
const QUAY: f32 = 142.0;

#[derive(Component)]
struct Crate;

/// It belongs to one round.
#[derive(Component)]
struct InRound;

fn main() -> AppExit {
    let window = Window { title: "Salvage".into(), resolution: (1280, 720).into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins((SiltwaterPlugin::default(), PhysicsPlugins::default().with_length_unit(10.0 * CELL), AvianPlugin))
        .insert_resource(Placement::new(Vec2::new(-640.0, 360.0), CELL))
        .insert_resource(Gravity(Vec2::NEG_Y * 156.0 * CELL))
        .insert_resource(ClearColor(Color::srgb_u8(150, 190, 220)))
        .add_systems(Startup, setup)
        .add_systems(Update, (start_round.run_if(on_message::<LevelStarted>), steer, collect, show_score))
        .add_systems(FixedUpdate, use_tools.before(SiltwaterSystems::Prepare))
        .run()
}

fn setup(mut commands: Commands, assets: Res<AssetServer>) {
    commands.insert_resource(CurrentLevel(assets.load("cove.silt.toml")));
    commands.spawn((Camera2d, Msaa::Off));
    commands.spawn(Canvas::default());
}

fn start_round(mut commands: Commands, placement: Res<Placement>, old: Query<Entity, With<InRound>>) -> Result {
    old.iter().for_each(|entity| commands.entity(entity).despawn());
    let at = |cells: [f32; 2]| Transform::from_translation(placement.from_cells(cells).extend(1.0));
    let diver = Body { density: 0.9, color: [240, 80, 60], ..Body::new(Mask::rect(5, 10)?) };
    let hose = (Emitter::source("water", Vec2::splat(2.0), 0.0), Transform::default());
    commands.spawn((InRound, diver, Character::default(), at([295.0, 120.0]), children![hose]));
    for cells in CRATES {
        let rigid = (RigidBody::Dynamic, Collider::rectangle(14.0 * CELL, 8.0 * CELL));
        commands.spawn((InRound, Crate, Body::new(Mask::rect(14, 8)?), Buoyant, rigid, at(cells)));
    }
    Ok(())
}

fn steer(keys: Res<ButtonInput<KeyCode>>, mut steering: Single<&mut Steering>, mut level: ResMut<CurrentLevel>) {
    use KeyCode::*;
    let held = |either: [KeyCode; 2]| f32::from(keys.any_pressed(either));
    let way =
        Vec2::new(held([ArrowRight, KeyD]) - held([ArrowLeft, KeyA]), held([ArrowUp, KeyW]) - held([ArrowDown, KeyS]));
    **steering = Steering { way, jump: keys.pressed(Space) };
    if keys.just_pressed(KeyR) {
        level.set_changed();
    }
}

fn use_tools(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    diver: Single<&GlobalTransform, With<Character>>,
    mut hose: Single<(&mut Emitter, &mut Transform)>,
    placement: Res<Placement>,
    mut simulation: If<ResMut<Simulation>>,
) -> Result {
    let Some(cursor) = window.cursor_position() else { return Ok(()) };
    let target = camera.0.viewport_to_world_2d(camera.1, cursor)?;
    if buttons.pressed(MouseButton::Left) {
        let hole = Shape::circle(placement.to_cells(target), 5.0);
        let spoil = simulation.materials().id("dirt")?;
        simulation.edit(&[Edit::dig(hole, 2.0), Edit::scoop(hole, spoil)])?;
    }
    let aim = (target - diver.translation().truncate()).normalize_or(Vec2::X);
    let (emitter, nozzle) = &mut *hose;
    nozzle.translation = (aim * 8.0 * CELL).extend(0.0);
    emitter.velocity = Some(aim * 160.0 * CELL);
    emitter.rate = Some(if buttons.pressed(MouseButton::Right) { 300.0 } else { 0.0 });
    Ok(())
}

fn collect(
    mut events: MessageReader<SiltwaterEvent>,
    diver: Single<Entity, With<Character>>,
    crates: Query<&Transform, With<Crate>>,
    placement: Res<Placement>,
    mut commands: Commands,
) {
    let pairs =
        events.read().filter(|event| event.kind == EventKind::Touched).map(|event| [event.entity, event.other_entity]);
    for entity in pairs.filter(|pair| pair.contains(&Some(*diver))).flatten().flatten() {
        if crates.get(entity).is_ok_and(|own| placement.to_cells(own.translation.truncate())[1] < QUAY) {
            commands.entity(entity).try_despawn();
        }
    }
}

fn show_score(mut window: Single<&mut Window>, crates: Query<(), With<Crate>>) {
    let title = format!("Salvage: {} crates to go", crates.count());
    if window.title != title {
        window.title = title;
    }
}
