//! What sets bodies apart, the forces on them, and the events of their contacts.

use siltwater::{BodyProperties, Edit, EventKind, MaterialId as M, Shape};
use siltwater_tests::{GRAVITY, Probe};

use crate::{events, game, id, near, pose, scene, within};

const ADRIFT: &str = "size = [200, 200]\ngravity = [0, 0]\nbody = [{rect = [90, 95, 20, 10], density = 1}]";

#[test]
fn impulses_forces_and_torques_follow_newton() {
    let mut world = scene(ADRIFT);
    let inertia = world.body(id(0)).unwrap().inertia();
    world.apply_impulse(id(0), [0.0, 4.0], [108.0, 100.0]).unwrap();
    near(pose(&world, 0).spin, 32.0 / inertia, 1e-6);
    world.apply_torque(id(0), -32.0 / 25.0, 25).unwrap();
    world.apply_force(id(0), [0.2, 0.0], [100.0, 100.0], 51).unwrap();
    let end = pose(world.run(100), 0);
    [end.velocity[0] - 0.051, end.velocity[1] - 0.02, end.spin].into_iter().for_each(|error| near(error, 0.0, 1e-5));
}

#[test]
fn a_faulty_push_or_property_is_refused_and_changes_nothing() {
    let (mut world, mut slippery) = (scene(ADRIFT), BodyProperties::default());
    slippery.friction = Some(-1.0);
    assert!(world.apply_impulse(id(0), [f32::NAN, 0.0], [0.0; 2]).is_err());
    assert!(world.apply_force(id(0), [1.0, 0.0], [f32::INFINITY; 2], 9).is_err());
    assert!(world.apply_torque(id(0), f32::INFINITY, 9).is_err());
    assert!(world.apply_torque(id(1), 1.0, 9).unwrap_err().to_string().contains("body 1 is gone"));
    assert!(world.set_properties(id(0), slippery).unwrap_err().to_string().contains("`friction`"));
    assert_eq!(world.run(20).hash(), scene(ADRIFT).run(20).hash());
}

#[test]
fn friction_holds_a_body_against_a_weak_force() {
    let mut world = scene("size = [200, 40]\nbody = [{rect = [20, 33, 20, 6], density = 1}]");
    world.run(50).apply_force(id(0), [0.4 * 120.0 * GRAVITY, 0.0], [30.0, 36.0], 1000).unwrap();
    near(pose(world.run(1000), 0).position[0], 30.0, 0.1);
}

#[test]
fn a_blast_throws_a_crate_and_fish() {
    let mut world = game(
        "size = [400, 200]\nbody = [{rect = [100, 187, 12, 12]}]\nschool = [{count = 5, rect = [60, 180, 4, 4]}]
        blast = [{step = 2, at = [88, 197], radius = 45, strength = 0.8}]",
    );
    assert!(world.run(10).fish().iter().all(|fish| fish.velocity[0] < -0.15));
    assert!(pose(world.run(250), 0).position[0] > 160.0);
}

#[test]
fn a_force_on_an_area_moves_a_body() {
    let mut world = scene(ADRIFT);
    world.edit(&[Edit::force(Shape::rect(0, 0, 200, 200), [0.001, 0.0], 50)]).unwrap();
    near(pose(world.run(60), 0).velocity[0], 0.05, 1e-4);
}

#[test]
fn a_body_slides_by_its_own_friction_and_that_of_the_ground() {
    let slid = |floor: &str, own: &str| {
        let mut world = game(&format!(
            "size = [400, 40]\nfill = [{{material = '{floor}', rect = [1, 30, 398, 9]}}]\nbody = [{{rect = [10, 26, 20, 4], velocity = [0.3, 0], {own}}}]"
        ));
        0.09 / (2.0 * GRAVITY * (pose(world.run(1500), 0).position[0] - 20.0))
    };
    near(slid("rock", ""), 0.5, 0.03);
    near(slid("rock", "friction = 0.1"), 0.1, 0.01);
    near(slid("ice", ""), 0.5 * 0.03_f32.sqrt(), 0.01);
}

#[test]
fn restitution_damping_gravity_and_a_lock_are_each_bodys_own() {
    let mut world = scene(
        "size = [200, 120]\nbody = [{rect = [10, 59, 10, 10], restitution = 0.8}, {rect = [40, 9, 10, 10], damping = 0.05},
            {rect = [70, 59, 10, 10], gravity_scale = -0.1, tag = 77}, {rect = [110, 59, 20, 6], angle = 0.5, locked_rotation = true}]",
    );
    near(pose(world.run(346), 0).position[1], 114.0 - 0.64 * 50.0, 2.0);
    near(pose(&world, 1).velocity[1], GRAVITY / 0.05, 0.002);
    near(pose(&world, 2).velocity[1], -0.1 * GRAVITY * 346.0, 0.002);
    assert_eq!((pose(&world, 3).angle, world.body(id(2)).unwrap().properties().tag), (0.5, 77));
}

#[test]
fn groups_and_sensors_let_bodies_through_and_a_sensor_tells() {
    let mut world = game(
        "size = [64, 300]\nbody = [{rect = [28, 10, 4, 4], groups = [1], velocity = [0, 5]},
            {rect = [10, 60, 40, 4], kinematic = true, collides_with = [0, 2]},
            {rect = [10, 120, 40, 1], kinematic = true, sensor = true}, {rect = [10, 200, 40, 1], kinematic = true}]",
    );
    let met = events(&mut world, 60).into_iter().map(|event| (event.kind, event.other));
    let expected = [(EventKind::Touched, 2), (EventKind::Parted, 2), (EventKind::Touched, 3)];
    assert_eq!(Vec::from_iter(met)[..3], expected.map(|(kind, other)| (kind, Some(id(other)))));
    assert!(pose(&world, 0).position[1] < 199.0);
}

#[test]
fn a_sensor_displaces_no_water() {
    let mut world = scene(
        "size = [64, 64]\nfill = [{material = 'water', rect = [1, 30, 62, 33]}]\nbody = [{rect = [20, 40, 20, 10], kinematic = true}]",
    );
    let mut ghost = BodyProperties::default();
    ghost.sensor = true;
    world.run(50).set_properties(id(0), ghost).unwrap();
    assert!(world.run(600).cell([30, 45]).fill > 0.9);
}

#[test]
fn a_contact_tells_its_point_its_normal_and_its_impulse() {
    let mut world = scene(
        "size = [64, 64]\nbody = [{rect = [10, 33, 10, 10], density = 1, velocity = [0.1, 0], friction = 0, reports_blows = true}]",
    );
    let all = events(&mut world, 600);
    let landing = all[0].contact.unwrap();
    assert_eq!((all[0].kind, landing.normal), (EventKind::Touched, [0.0, 1.0]));
    near(landing.point[0], 27.2, 0.5);
    near(landing.point[1], 63.0, 0.9);
    near(landing.impulse, 1.1 * 100.0 * (2.0 * GRAVITY * 20.0).sqrt(), 1.0);
    let blow = all.iter().rfind(|event| event.kind == EventKind::Struck).unwrap().contact.unwrap();
    near(blow.normal[0], 1.0, 1e-3);
    near(blow.impulse, 11.0, 0.3);
}

#[test]
fn a_load_presses_a_raft_down_by_its_weight() {
    let mut world = scene(
        "size = [160, 80]\nfill = [{material = 'water', rect = [1, 40, 158, 39]}]
        body = [{rect = [50, 32, 60, 10], density = 0.2}, {rect = [70, 26, 20, 6], density = 1}]",
    );
    near(world.run(4000).body(id(0)).unwrap().buoyancy().submerged_fraction, 0.4, 0.04);
}

#[test]
fn a_bullet_passes_no_thin_wall_or_plank_and_slows_in_water() {
    for (nth, obstacle) in
        ["fill = [{material = 'wall', rect = [150, 1, 1, 98]}]", "[[body]]\nrect = [150, 1, 1, 98]\ndensity = 1000"]
            .iter()
            .enumerate()
    {
        for start in 0..12 {
            let bullet = format!(
                "[[body]]\nrect = [{}, 40, 2, 2]\ndensity = 7.8\nvelocity = [6, {}]",
                10 + start,
                start as f32 * 0.1
            );
            let mut world = game(&format!("size = [300, 100]\n{obstacle}\n{bullet}"));
            assert!((0..60).all(|_| pose(world.run(1), nth as u64).position[0] < 151.0), "{obstacle} from {start}");
        }
    }
    let mut world = game(
        "size = [100, 400]\nfill = [{material = 'water', rect = [1, 60, 98, 339]}]\nbody = [{rect = [48, 10, 4, 4], density = 7.8, velocity = [0, 6]}]",
    );
    within(pose(world.run(100), 0).velocity[1], 0.1, 1.5);
    assert_eq!(world.account(M::WATER).now, 98.0 * 339.0);
}

#[test]
fn a_sleeping_body_slides_once_its_ground_is_made_slippery() {
    let mut world = game(
        "size = [200, 60]\ngravity = [0.0004, 0.0027]
        fill = [{material = 'rock', rect = [1, 40, 198, 19]}]\nbody = [{rect = [20, 34, 12, 6]}]",
    );
    assert!(world.run(1000).body(id(0)).unwrap().is_asleep());
    let rock = crate::named(&world, "rock");
    world.derive("rock", rock, |rock| (rock.static_friction, rock.kinetic_friction) = (0.0, 0.0));
    assert!(pose(world.run(400), 0).position[0] > 40.0);
}

#[test]
fn spray_and_a_splash_move_a_locked_body_alike_whatever_spin_it_was_given() {
    let drops = [
        "fill = [{material = 'sand', rect = [31, 26, 4, 3], velocity = [0, 2]}]",
        "fill = [{material = 'water', rect = [1, 35, 45, 44]}]",
    ];
    for (matter, speed) in drops.into_iter().zip([0.0, 1.5]) {
        let [still, spun] = [0.0, 0.02].map(|spin| {
            let body =
                format!("rect = [30, 30, 40, 4], velocity = [0, {speed}], spin = {spin}, locked_rotation = true");
            pose(game(&format!("size = [100, 80]\ngravity = [0, 0]\n{matter}\nbody = [{{{body}}}]")).run(8), 0)
        });
        assert!((still.velocity[1] - speed).abs() > 0.05, "{still:?}");
        assert_eq!((spun, still.spin, still.angle), (still, 0.0, 0.0));
    }
}
