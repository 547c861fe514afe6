//! What each release has stored opens whole. Release 0.1.0 wrote each `.txt` beside its files, with [`describe`].

use std::fmt::Write;
use std::path::{Path, PathBuf};

use siltwater::{DiskStore, Edit, JointKind, Map, MaterialId, Plot, Result, Scene, Shape, World};
use siltwater_tests::Probe;

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("fixtures/0.1.0").join(name)
}

macro_rules! fields {
    ($owner:expr; $($field:ident)*) => {
        [$(format!("{}={:?}", stringify!($field), $owner.$field)),*].join(" ")
    };
}

/// All that a host can read of a world. Without `motion`, it leaves out what loading a scene works out.
fn describe(world: &World, motion: bool) -> String {
    let mut text = format!("{:?} after {} steps, {:?}\n", world.size(), world.steps(), world.gravity_at([9.0, 9.0]));
    let mut line = |line: String| writeln!(text, "{line}").unwrap();
    line(fields!(world.settings(); speed_cap damping_speed speed_damping air_resistance viscosity friction
        pressure_softening cohesion cohesion_range adhesion elasticity motion_coherence falling_speed landed_speed
        hydrostatic_strength dynamic_strength pressure_scale diffusion_passes pressure_decay buoyancy liquid_drag
        separation swaps least_resistance horizontal_non_fluid_penalty horizontal_non_fluid_target_resistance
        horizontal_flow_resistance_factor non_fluid_energy_multiplier sleep sleep_speed));
    line(fields!(world.buoyancy_settings(); submersion_threshold submersion_hysteresis sample_resolution min_samples
        max_samples surface_search_radius max_depth force_scale torque_enabled damping_factor friction restitution));
    for (id, name) in world.materials().iter() {
        let material = fields!(world.materials().get(id).unwrap(); phase color density elasticity cohesion adhesion
            viscosity air_resistance static_friction kinetic_friction stick_velocity friction_transition_width
            pressure_diffusion impact_share hydrostatic_weight coherence_threshold recovery_time);
        line(format!("{} {name} {} {material}", id.index(), fields!(world.account(id); now added removed)));
    }
    let mut digest = 0xCBF2_9CE4_8422_2325_u64;
    for (place, cell) in world.cells() {
        let contents = Vec::from_iter(world.contents(place).map(|(material, fill)| (material.index(), fill)));
        let moving = if motion { fields!(cell; velocity pressure motion) } else { String::new() };
        for byte in format!("{place:?}{contents:?}{moving}").bytes() {
            digest = (digest ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
        }
    }
    line(format!("{} cells with the digest {digest:x}", world.cells().count()));
    for body in world.bodies() {
        let state = fields!(body.buoyancy(); submerged_fraction wet_outline is_submerged submerged_centre liquid_density
            lift force torque drag drag_torque);
        let shape = (body.id().to_bits(), body.mask().size(), body.mass(), body.inertia(), body.is_asleep());
        line(format!("{shape:?} {} {state}", fields!(body.pose(); position angle velocity spin)));
    }
    for (_, school) in world.schools() {
        line(fields!(school; color pace frame_steps friction restitution wall_restitution turn_chance turn_force
            boost_threshold boost_force top_speed mass_per_radius sight separation alignment cohesion lure_response
            flop_chance flop_speed));
    }
    for fish in world.fish().iter() {
        let ids = (fish.id.number(), fish.school.index());
        line(format!("{ids:?} {}", fields!(fish; position velocity heading radius state)));
    }
    text
}

#[test]
fn stored_scenes_and_snapshots_open_whole() -> Result<()> {
    for name in ["busy", "asleep"] {
        let mut fresh = Scene::load(stored(&format!("{name}.toml")))?.into_world();
        let [width, height] = fresh.size();
        // Grains that are painted into water keep some in their pores, which that release had none of.
        fresh.edit(&[Edit::soak(Shape::rect(0, 0, width, height), 0.0)])?;
        let saved = World::load(stored(&format!("{name}.snapshot")))?;
        let expected = std::fs::read_to_string(stored(&format!("{name}.txt"))).unwrap();
        assert_eq!(describe(&fresh, false) + &describe(&saved, true), expected);
    }
    Ok(())
}

#[test]
fn stored_snapshots_go_on() -> Result<()> {
    let (mut busy, mut asleep) = (World::load(stored("busy.snapshot"))?, World::load(stored("asleep.snapshot"))?);
    let (water, still) = (busy.account(MaterialId::WATER), describe(&asleep, true));
    for _ in 0..300 {
        busy.step();
        asleep.step();
    }
    assert!(busy.ledger().iter().all(|(_, account)| account.now == account.added - account.removed));
    assert_eq!(busy.account(MaterialId::SAND).added, 50.0);
    assert_eq!(busy.account(MaterialId::WATER).added - water.added, 75.0);
    assert!(busy.account(MaterialId::WATER).removed > water.removed);
    assert!(describe(&asleep, true).lines().skip(1).eq(still.lines().skip(1)));
    Ok(())
}

#[test]
fn a_busy_world_of_the_second_release_opens_whole_and_goes_on() {
    let amount = |world: &World, name: &str| world.account(crate::named(world, name)).now;
    let mut opened = World::load("fixtures/0.1.1/busy.snapshot").unwrap();
    let saved_again = World::from_snapshot(&opened.snapshot().unwrap()[..], u64::MAX).unwrap();
    let mut fresh = Scene::load("fixtures/0.1.1/busy.toml").unwrap().into_world();
    assert_eq!((fresh.joints().count(), saved_again.hash()), (5, opened.hash()));
    fresh.run(120).assert_sound();

    let amounts = ["rock", "chalk", "timber", "sand", "gravel", "snow", "fumes"].map(|name| amount(&opened, name));
    assert_eq!(amounts, [2296.0, 223.0, 84.0, 30.0, 26.0, 100.0, 100.0]);
    assert!((amount(&opened, "water") - 2219.747735).abs() < 1e-6);
    let flying = opened.loose_matter().filter(|matter| matter.body.is_none()).count();
    assert_eq!((opened.steps(), opened.bodies().count(), opened.focus().len(), flying), (120, 7, 1, 63));
    let kinds = Vec::from_iter(opened.joints().map(|joint| joint.kind()));
    assert_eq!((kinds.len(), kinds[0], kinds[1], kinds[4]), (5, JointKind::Rope, JointKind::Hinge, JointKind::Weld));
    assert_eq!((opened.settings().ambient, opened.settings().stride), (15.0, 0));
    // The source goes on, and the second blast was still to come.
    opened.run(40).assert_sound();
    assert!(amount(&opened, "sand") == 40.0 && amount(&opened, "rock") < 2296.0);
}

#[test]
fn a_scene_that_names_a_retired_setting_opens_with_the_one_physics() {
    let plain = crate::scene("size = [9, 9]").hash();
    for name in ["flight", "air", "whole_pieces", "push_everything", "wall_friction"] {
        for value in ["true", "false"] {
            assert_eq!(crate::scene(&format!("size = [9, 9]\nsettings.{name} = {value}")).hash(), plain);
        }
    }
}

#[test]
fn a_snapshot_whose_host_has_set_no_stride_follows_the_water() {
    for name in ["version-1", "version-2", "version-3", "version-4", "0.1.0/busy", "0.1.1/busy"] {
        assert_eq!(World::load(format!("fixtures/{name}.snapshot")).unwrap().settings().stride, 0, "{name}");
    }
}

#[test]
fn a_busy_world_of_the_third_release_opens_whole_and_goes_on() {
    let mut fresh = Scene::load("fixtures/0.2.0/busy.toml").unwrap().into_world();
    fresh.run(120).assert_sound();
    let mut world = World::load("fixtures/0.2.0/busy.snapshot").unwrap();
    let amounts = ["water", "brine", "clay", "sand", "timber", "vapour"]
        .map(|name| world.account(crate::named(&world, name)).now);
    assert_eq!(amounts.map(f64::round), [3816.0, 200.0, 960.0, 60.0, 100.0, 30.0]);
    let counts = [world.bodies().count(), world.joints().count(), world.fish().iter().len()];
    assert_eq!((world.steps(), counts, world.user_data()), (120, [4, 2, 9], &b"two ropes"[..]));
    let material = |name: &str| world.materials().get(crate::named(&world, name)).unwrap();
    let properties = [material("clay").porosity, material("vapour").expansion, material("granite").strength];
    assert_eq!((properties, world.settings().wind_x), ([0.35, 30.0, 9000.0], 0.1));
    assert!(world.cell([300, 175]).moisture > 0.0 && world.air_pressure([180, 170]) > 0.05);
    assert!(world.bodies().any(|body| body.properties().belt_speed == 0.05 && body.properties().one_way));
    world.run(40).assert_sound();
}

/// A pond with a wet bank, brine, sinking sand, a plank and fish, and smoke in a wind. It has scrolled away from them after 140 steps.
#[test]
fn a_map_of_the_third_release_opens_whole_and_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("map");
    std::fs::copy("fixtures/0.2.0/busy.map", &path).unwrap();
    let mut map = Map::new(|_: &mut Plot| panic!("all of it has been seen"), DiskStore::open(path).unwrap());
    let mut world = map.open().unwrap().unwrap();
    assert_eq!(world.origin(), [384, 0]);
    map.scroll(&mut world, [-6, 0]).unwrap();

    let amounts = ["water", "brine", "sand", "wood", "smoke"].map(|name| world.account(crate::named(&world, name)).now);
    assert_eq!(amounts.map(f64::round), [3505.0, 200.0, 556.0, 120.0, 81.0]);
    assert_eq!(
        (world.steps(), world.bodies().count(), world.fish().iter().len(), world.user_data()),
        (140, 1, 9, &b"a pond"[..])
    );
    assert!(world.cell([198, 178]).moisture > 0.2 && world.gases().count() > 0);
    world.run(100).assert_sound();
}
