//! A program written against release 0.1.0, which uses its whole Rust surface. It must never be edited.
//!
//! The release wrote each `.txt` beside this file, with [`describe`].

use std::collections::{BTreeSet, HashSet};
use std::fmt::{Debug, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use siltwater::{
    Account, Body, BodyId, BodyView, Buoyancy, BuoyancySample, BuoyancySettings, BuoyancyState, CellInfo, Checkpoint,
    ChunkView, Clock, Control, Edit, Emitter, EmitterId, Error, Event, EventKind, Executor, FishId, FishInfo,
    FishState, FishView, Hit, Inline, JobGraph, Lanes, Lure, Mask, Material, MaterialId, Materials, Measure, Motion,
    Obstacles, Phase, Pose, Rayon, Rect, Result, Scene, School, SchoolId, Settings, Shape, Stage, StageTimes,
    StepStats, Task, View, World,
};

fn stored(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("released/0.1.0").join(name)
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
        let fresh = Scene::load(stored(&format!("{name}.toml")))?.into_world();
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
fn types_keep_their_traits() {
    fn shared<T: Send + Sync + Unpin + 'static>() {}
    fn value<T: Copy + Debug + PartialEq + Send + Sync>() {}
    fn preset<T: Copy + Debug + Default>() {}
    fn key<T: Copy + Debug + Eq + std::hash::Hash>() {}
    fn ordered<T: Ord>() {}
    fn cloned<T: Clone + Debug>() {}
    fn borrowed<T: Copy>() {}
    fn error<T: std::error::Error + Clone + Eq>() {}
    shared::<(World, Checkpoint, Scene, Error, Task, Body, Mask, Materials, Inline, Rayon)>();
    value::<(Account, Buoyancy, BuoyancySample, BuoyancySettings, BuoyancyState, CellInfo, Clock, Control, Edit)>();
    value::<(Emitter, Event, FishInfo, Hit, Lanes, Lure, Material, Measure, Obstacles, Pose, School, Settings)>();
    value::<(Shape, View)>();
    preset::<(Account, Buoyancy, BuoyancySettings, BuoyancyState, Clock, Control, Lanes, Material, Measure)>();
    preset::<(Obstacles, Pose, Rect, School, Settings, StageTimes, StepStats, View)>();
    key::<(BodyId, EmitterId, EventKind, FishId, FishState, MaterialId, Motion, Phase, Rect, SchoolId, Stage)>();
    ordered::<(BodyId, FishId, MaterialId, Phase)>();
    cloned::<(Body, Mask, Materials)>();
    borrowed::<(BodyView, ChunkView, FishView, JobGraph)>();
    error::<Error>();
    assert_eq!(size_of::<Pose>(), 24);
}

#[test]
fn enums_keep_their_variants() {
    let phases = [Phase::Air, Phase::Liquid, Phase::ParticleLiquid, Phase::Grain, Phase::Rigid, Phase::Fixed];
    assert!(phases.is_sorted());
    assert_eq!(phases.map(|phase| phase as u8), [0, 1, 2, 3, 4, 5]);
    assert_eq!(phases.map(Phase::is_liquid), [false, true, true, false, false, false]);
    assert_eq!(phases.map(Phase::is_particle), [false, false, true, true, true, false]);
    assert_eq!(phases.map(Phase::is_solid), [false, false, false, true, true, true]);
    let motions = [Motion::Static, Motion::Falling, Motion::Sliding, Motion::Turbulent];
    assert_eq!(motions.map(|motion| motion as u8), [0, 1, 2, 3]);
    assert_eq!(HashSet::from([FishState::Swimming, FishState::Stranded, FishState::Buried]).len(), 3);
    use EventKind::*;
    assert_eq!(
        [Submerged, Surfaced, Touched, Parted, EnteredWater, LeftWater, Buried, Freed].map(EventKind::name),
        ["submerged", "surfaced", "touched", "parted", "entered_water", "left_water", "buried", "freed"]
    );
    use Stage::{Bodies, Buoyancy, Cover, Edits, Fish, Forces, Liquid, Moves, Plan, Sleep};
    let stages = [Edits, Plan, Liquid, Forces, Moves, Buoyancy, Bodies, Cover, Fish, Sleep];
    assert_eq!(stages.map(Stage::name).join(" "), "edits plan liquid forces moves buoyancy bodies cover fish sleep");
    assert!(stages.iter().all(|stage| Stage::ALL.contains(stage)));
    use MaterialId as M;
    let ids = [M::AIR, M::DIRT, M::LEAF, M::METAL, M::ROOT, M::SAND, M::SEED, M::WALL, M::WATER, M::WOOD, M::OIL];
    assert!(ids.map(M::index).into_iter().eq(0..11));
}

fn pool() -> Result<World> {
    let mut world = World::new([100, 60])?;
    world.paint(MaterialId::WATER, Shape::rect(1, 30, 98, 29))?;
    Ok(world)
}

#[test]
fn a_world_is_tuned() -> Result<()> {
    let mut world = pool()?;
    assert_eq!((World::SIZES[0], World::DEFAULT_GRAVITY, world.bounds()), (3, [0.0, 0.0027], Rect::new(0, 0, 100, 60)));
    world.set_seed(3);
    let mut settings: Settings = world.settings();
    (settings.friction, settings.diffusion_passes, settings.swaps) = (0.5_f32, 1_u32, false);
    world.set_settings(settings)?;
    world.set("sleep", 0.0)?;
    assert!(!world.settings().sleep && world.settings().friction == 0.5);
    world.set_gravity((0.0, 0.001))?;
    world.add_attractor([50.0, 90.0], 1.0)?;
    assert!(world.gravity_at([50.0, 50.0])[1] > 0.001);
    world.clear_attractors();
    let mut tar: Material = *world.materials().get(MaterialId::OIL).unwrap();
    (tar.phase, tar.color, tar.viscosity, tar.recovery_time) = (Phase::Liquid, [9, 9, 9], 0.9_f32, 3_u32);
    let id: MaterialId = world.define_material("Tar", tar)?;
    assert_eq!((id.index(), world.materials().id("tar")?, world.materials().name(id)), (11, id, Some("tar")));
    assert!(world.materials().iter().count() < Materials::LIMIT && format!("{world:?}").contains("World"));
    let error: Error = Scene::parse("size = [9, 9]\nsed = 1").unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("seed"));
    Ok(())
}

#[test]
fn cells_are_edited_and_read() -> Result<()> {
    let (mut world, area) = (pool()?, Shape::from(Rect { x: 10, y: 5, width: 4, height: 4 }));
    world.edit(&[
        Edit::paint(MaterialId::SAND, area).with_velocity([0.1, 0.0]).with_fill(0.5),
        Edit::pour(MaterialId::OIL, Shape::circle([40.0, 28.0], 4.0)),
        Edit::impulse(area, [0.1, 0.0]),
        Edit::force(area, [0.001, 0.0], 5),
        Edit::blast([70.0, 40.0], 8.0, 0.2),
    ])?;
    let picture = std::fs::read(stored("picture.png")).unwrap();
    world.paint_png(&picture, [70, 5], &[([90; 3], MaterialId::WALL)])?;
    assert_eq!(world.amount_in(area, MaterialId::SAND), 8.0_f64);
    let spring = Emitter::source(MaterialId::WATER, Shape::rect(50, 3, 2, 2), 0.5).with_velocity([0.0, 0.2]).until(8);
    let drain = Emitter::drain(Shape::rect(5, 50, 3, 3)).with_material(MaterialId::WATER).with_rate(0.25);
    let (_, drain): (EmitterId, EmitterId) = (world.add_emitter(spring)?, world.add_emitter(drain)?);
    (0..10).for_each(|_| world.step());
    assert!(world.remove_emitter(drain) && !world.remove_emitter(drain));
    let Account { now, added, removed, .. } = world.account(MaterialId::WATER);
    assert_eq!((now, added, removed), (2843.5, 2846.0, 2.5));
    let CellInfo { material, fill, velocity, pressure, motion, .. } = world.cell([90, 55]);
    assert!(material == MaterialId::WATER && fill > 0.9 && velocity[0] < 0.1 && pressure > 0.0);
    assert_ne!(motion, Motion::Falling);
    let Measure { liquid, solid, pressure, flow, .. } = world.measure(Shape::rect(80, 50, 5, 5));
    assert!(liquid > 24.0 && solid == 0.0 && pressure > 0.0 && flow[0] < 0.1);
    let chunk: ChunkView = world.chunks().next().unwrap();
    let planes: [&[f32]; 4] = [chunk.fills(), chunk.pressures(), chunk.velocities()[0], chunk.velocities()[1]];
    let bytes: [&[u8]; 2] = [chunk.materials(), chunk.shades()];
    assert_eq!((planes.map(<[f32]>::len), bytes.map(<[u8]>::len)), ([4096; 4], [4096; 2]));
    assert!(chunk.is_awake() && chunk.area() == Rect::new(0, 0, 64, 64));
    assert!(world.top_speed() > 0.0 && world.memory() > 0 && !world.take_changed().is_empty());
    let Hit { fraction, position, normal, cell, material, body, .. } =
        world.cast_ray([90.5, 20.0], [90.5, 70.0], Obstacles::Solids)?.unwrap();
    assert!(fraction < 1.0 && (position[1] - 59.0).abs() < 0.01);
    assert_eq!((normal, cell, material, body), ([0.0, -1.0], [90, 59], MaterialId::WALL, None));
    assert!(world.cast_box([2.0, 2.0], [90.0, 20.0], [90.0, 40.0], Obstacles::SolidsAndLiquids)?.is_some());
    let mut rgba = vec![0; 100 * 60 * 4];
    for view in [View::Material, View::Pressure, View::Speed, View::Motion] {
        world.render(view, world.bounds(), &mut rgba)?;
        world.render_cells(view, world.bounds(), &mut rgba)?;
    }
    assert_eq!(rgba[3], 255);
    Ok(())
}

#[test]
fn bodies_float_and_are_carved() -> Result<()> {
    let mut world = pool()?;
    let mut settings: BuoyancySettings = world.buoyancy_settings();
    (settings.friction, settings.min_samples, settings.torque_enabled) = (0.4_f32, 3_u32, true);
    world.set_buoyancy_settings(settings)?;
    let masks = [
        Mask::rect(12, 6)?,
        Mask::circle(3.0)?,
        Mask::from_fn([5, 5], |[x, y]: [u32; 2]| x >= y)?,
        Mask::from_png(&std::fs::read(stored("picture.png")).unwrap())?,
    ];
    assert!(masks[2].get([4, 0]) && masks[0] != masks[1] && Mask::rect(Mask::LONGEST_SIDE, 1).is_ok());
    let modes = [Buoyancy::Pressure, Buoyancy::Sampled, Buoyancy::Simple, Buoyancy::None];
    let controls = [Control::Dynamic, Control::Host, Control::Kinematic, Control::Dynamic];
    let mut ids = BTreeSet::new();
    for (nth, mask) in masks.into_iter().enumerate() {
        let body = Body::new(mask, Pose::at([15.0 + 20.0 * nth as f32, 40.0])).with_density(0.6).with_color([1, 2, 3]);
        ids.insert(world.add_body(body.with_buoyancy(modes[nth]).with_control(controls[nth]))?);
    }
    let first: BodyId = ids.pop_first().unwrap();
    world.step();
    let Event { step, kind, body, other, fish, .. } = world.events()[0];
    assert_eq!((step, kind, body, other, fish), (1, EventKind::Submerged, Some(first), None, None));
    let view: BodyView = world.body(BodyId::from_bits(first.to_bits())).unwrap();
    assert_eq!((view.id().index(), view.centre_in_mask()), (0, [6.0, 3.0]));
    let BuoyancySample { local_offset, position, surface_distance, liquid_density, is_submerged, .. } =
        view.samples()[0];
    assert!(local_offset[0] < 0.0 && position[1] > 30.0 && surface_distance > 0.0 && liquid_density > 0.9);
    assert!(is_submerged);
    world.set_pose(first, Pose { position: [20.0, 10.0], angle: 0.0, velocity: [0.0; 2], spin: 0.0 })?;
    let parts: Vec<BodyId> = world.carve_body(first, Shape::rect(18, 1, 1, 20))?;
    assert!(parts.len() == 2 && world.remove_body(first) && world.bodies().count() == 4);
    Ok(())
}

#[test]
fn fish_swim() -> Result<()> {
    let mut world = pool()?;
    let mut school = School::default();
    school.cohesion = 1.0_f32;
    let id: SchoolId = world.add_school(school)?;
    world.set_school(id, school)?;
    let first: FishId = world.add_fish(id, [50.0, 45.0], [school.cruising_speed(), 0.0], 1.0)?;
    world.scatter_fish(id, 5, Shape::rect(10, 35, 80, 20), [1.0, 2.0])?;
    world.set_lures(&[Lure::new([50.0, 45.0], 20.0, 1.0)])?;
    (0..10).for_each(|_| world.step());
    let view: FishView = world.fish();
    let (numbers, schools): (&[u32], &[u8]) = (view.numbers(), view.schools());
    let planes: [&[f32]; 3] = [view.positions()[0], view.headings()[1], view.radii()];
    assert_eq!((numbers.len(), schools.len(), planes.map(<[f32]>::len)), (6, 6, [6; 3]));
    let fish: FishInfo = view.get(FishId::from_number(0)).unwrap();
    assert!(fish.position[0] > 50.0 && world.remove_fish(first));
    Ok(())
}

struct Threads;

impl Executor for Threads {
    fn helpers(&self) -> usize {
        1
    }

    fn submit(&self, task: Task) {
        std::thread::spawn(|| task.run());
    }
}

#[test]
fn a_world_runs_in_the_hosts_loop() -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
    let executors: [Arc<dyn Executor>; 4] = [Arc::new(Inline), Arc::new(Rayon), Arc::new(pool), Arc::new(Threads)];
    let mut hashes = HashSet::<u64>::new();
    for (executor, lanes) in executors.into_iter().zip([Lanes::Auto, Lanes::Portable, Lanes::Scalar, Lanes::Auto]) {
        let (mut world, mut clock) = (Scene::built_in("bowl")?.into_world(), Clock::new(100, 8)?);
        world.set_threads(2)?;
        assert_eq!(world.threads(), 2);
        world.set_executor(executor);
        world.set_lanes(lanes);
        assert!(lanes != Lanes::Scalar || world.lanes() == "scalar");
        assert_eq!((clock.tick(Duration::from_millis(15)), clock.fraction()), (1, 0.5));
        assert_eq!(world.advance(&mut clock, Duration::from_millis(35)), 4_u32);
        let StepStats { elapsed, stages, awake_chunks, awake_cells, moves, .. } = world.stats();
        assert!(elapsed > Duration::ZERO && stages.of(Stage::Fish) <= stages.total());
        assert!(awake_chunks <= awake_cells && moves <= awake_cells);
        let graph: JobGraph = world.job_graph();
        assert!(graph.critical_path() <= graph.work() && graph.to_dot().starts_with("digraph"));
        hashes.insert(world.hash());
    }
    assert_eq!(hashes.len(), 1);
    Ok(())
}

#[test]
fn a_world_is_saved_and_rewound() -> Result<()> {
    let names: Vec<&'static str> = Scene::catalogue().map(|(name, _about)| name).collect();
    for name in "aquarium boats bowl dam-break hourglass materials oil-and-water planet u-tube".split(' ') {
        assert!(names.contains(&name));
    }
    let scene = Scene::load(stored("busy.toml"))?;
    assert_eq!(scene.steps(), Some(200_u64));
    let (mut world, folder) = (scene.into_world(), tempfile::tempdir().unwrap());
    let (checkpoint, hash, bytes): (Checkpoint, u64, Vec<u8>) = (world.checkpoint(), world.hash(), world.snapshot()?);
    world.save(folder.path().join("saved"))?;
    world.step();
    world.rewind(&checkpoint);
    let opened = [
        World::from_snapshot(&bytes[..], 1 << 30)?,
        World::from_untrusted_snapshot(&bytes[..], 1 << 30)?,
        World::load(folder.path().join("saved"))?,
    ];
    assert_eq!((checkpoint.steps(), world.hash(), opened.map(|world| world.hash())), (0, hash, [hash; 3]));
    Ok(())
}
