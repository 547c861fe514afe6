//! Bodies of avian in Siltwater's liquid.

mod harness;

use avian2d::prelude::*;
use bevy::prelude::*;
use harness::*;
use siltwater_bevy::avian::AvianPlugin;
use siltwater_bevy::siltwater::{Edit, Mask, MaterialId, Shape};
use siltwater_bevy::{Body, BuoyancyState, Buoyant, Simulation};

fn afloat(scene: &str, density: f32, gravity: f32) -> (App, Entity) {
    let mut app = app(scene);
    app.add_plugins((PhysicsPlugins::default(), AvianPlugin)).insert_resource(Gravity(Vec2::NEG_Y * gravity));
    app.finish();
    let body = Body { density, ..Body::new(Mask::rect(40, 10).unwrap()) };
    let transform = Transform::from_xyz(64.0, -25.0, 0.0).with_rotation(Quat::from_rotation_z(0.3));
    let entity =
        app.world_mut().spawn((body, Buoyant, RigidBody::Dynamic, Collider::rectangle(40.0, 10.0), transform)).id();
    (app, entity)
}

#[test]
fn a_plank_floats_level_at_its_draft_under_any_gravity() {
    for (density, gravity) in [(0.1, 156.0), (0.8, 40.0), (0.3, 400.0)] {
        let (mut app, entity) = afloat(POOL, density, gravity);
        run(&mut app, 1500);
        for _ in 0..100 {
            app.update();
            let surface = 40.0 - 400.0 * density / 126.0;
            near((5.0 - place(&app, entity).y - surface) / 10.0, density, 0.06);
        }
        near(app.world().get::<BuoyancyState>(entity).unwrap().submerged_fraction, density, 0.06);
        near(app.world().get::<Rotation>(entity).unwrap().sin, 0.0, 0.03);
    }
}

#[test]
fn a_floater_and_its_pool_sleep_and_it_sinks_to_the_ground_when_that_is_drained() {
    let (mut app, entity) = afloat(POOL, 0.5, 156.0);
    run(&mut app, 4000);
    assert!(app.world().get::<Sleeping>(entity).is_some() && simulation(&app).stats().awake_chunks == 0);
    let drain = Edit::scoop(Shape::rect(1, 1, 126, 78), MaterialId::WATER);
    app.world_mut().resource_mut::<Simulation>().edit(&[drain]).unwrap();
    run(&mut app, 200);
    near(place(&app, entity).y, -74.0, 0.5);
}

#[test]
fn a_sleeping_body_falls_when_its_ground_is_dug_away() {
    let (mut app, entity) =
        afloat("size = [128, 80]\nfill = [{material = 'wall', rect = [1, 40, 126, 6]}]", 0.5, 156.0);
    run(&mut app, 400);
    near(place(&app, entity).y, -35.0, 0.5);
    app.world_mut().resource_mut::<Simulation>().paint(MaterialId::AIR, Shape::rect(1, 40, 126, 6)).unwrap();
    run(&mut app, 200);
    near(place(&app, entity).y, -74.0, 0.5);
}

#[test]
fn crates_come_to_rest_when_a_tick_is_no_whole_number_of_steps() {
    for rate in [30.0, 64.0, 144.0] {
        let (mut app, plank) =
            afloat("size = [128, 62]\nfill = [{material = 'water', rect = [1, 40, 126, 21]}]", 0.5, 156.0);
        app.world_mut().despawn(plank);
        app.insert_resource(PhysicsLengthUnit(10.0)).insert_resource(Time::<Fixed>::from_hz(rate));
        for x in [25.0, 55.0, 85.0] {
            let rigid =
                (RigidBody::Dynamic, Collider::rectangle(14.0, 8.0), Transform::from_xyz(x, -20.0 - 0.1 * x, 0.0));
            app.world_mut().spawn((Body::new(Mask::rect(14, 8).unwrap()), Buoyant, rigid));
        }
        let is_still = |app: &App| simulation(app).steps() > 240 && simulation(app).stats().awake_chunks == 0;
        while !is_still(&app) {
            run(&mut app, 10);
            assert!(simulation(&app).steps() < 20_000, "at {rate} Hz");
        }
        simulation(&app).bodies().for_each(|body| near(body.pose().position[1], 40.0 - 168.0 / 126.0, 0.6));
    }
}
