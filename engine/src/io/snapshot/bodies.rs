//! Bodies, with their matter, their properties and the forces on them.

use std::sync::Arc;

use siltwater_kernels::cell::material::Material;
use siltwater_kernels::cell::{Carried, Look, Nature};

use super::values::{Named, choice, code, named, records, restore_carried, trimmed, tuned};
use crate::base::error::{Result, VELOCITIES, check_range, damaged, ensure};
use crate::base::ids::BodyId;
use crate::base::memory;
use crate::base::shape::Rect;
use crate::grid::{SLEEP_DELAY, rounded};
use crate::state::State;
use crate::systems::bodies::physics::{self, Physics};
use crate::systems::bodies::{
    Bodies, BodyProperties, Buoyancy, BuoyancySettings, BuoyancyState, CELL_BYTES, Control, Dither, FORCES, Form, Gait,
    Harm, MOST_BODIES, Mask, Pixel, Pose, RigidBody, Rules, Stance, Thrust, Traits, Walker,
};

const CONTROLS: [Control; 3] = [Control::Dynamic, Control::Kinematic, Control::Host];
const MODES: [Option<Buoyancy>; 5] =
    [Some(Buoyancy::Pressure), Some(Buoyancy::Sampled), Some(Buoyancy::Simple), Some(Buoyancy::None), None];
/// The world's mode among the named settings.
const MODE: &str = "mode";
const STANCES: [Stance; 4] = [Stance::Airborne, Stance::Standing, Stance::Wading, Stance::Swimming];

/// Position, angle, velocity and spin.
type PoseRecord = [f32; 6];
/// The body, the force and where it acts, the torque, and the steps that are left.
pub(super) type ThrustRecord = (u64, [f32; 2], [f32; 2], f32, u32);
/// Each solid pixel's material, fill and look, or none if the body is not made of matter.
pub(super) type MatterRecord = Vec<(u8, f32, f32)>;

records! {
    Record {
        settings: Named,
        /// Those that no body has and that are not vacant belong to bodies in the store of an endless map.
        slots: u32,
        bodies: Vec<BodyRecord>,
        vacant: Vec<u64>,
        vacated: Vec<(i32, i32, u32, u32)>,
        growing: Vec<u32>,
        thrusts: Vec<ThrustRecord>,
        /// What the bodies know of their contacts, with the name of its layout. A release that cannot read it drops it.
        cache: Option<(String, Vec<u8>)>,
    }

    BodyRecord {
        placement: Placement,
        matter: MatterRecord,
        /// For each channel, what each solid pixel carries. Zeros at the end of a list are left out.
        carried: Vec<Vec<f32>>,
        /// None for a plain body.
        properties: Option<Properties>,
        still_steps: u32,
        /// The force that crushes it, and whether it is buried.
        harm: (f32, bool),
        /// The share of its way that a kinematic body is held back from.
        stall: f32,
        /// A character's pace, climb and grace.
        gait: (f32, f32, u32),
        /// The steps for which it has got nowhere, and its way in them.
        dither: (u16, [f32; 3]),
        still_looks: u8,
    }

    Placement {
        id: u64,
        size: [u32; 2],
        pixels: Vec<bool>,
        density: f32,
        control: u8,
        buoyancy: u8,
        color: [u8; 3],
        pose: PoseRecord,
        stamped: Option<PoseRecord>,
        resting_under: Option<[f32; 3]>,
        recent_motion: [f32; 3],
        is_submerged: bool,
        /// The numbers of its buoyancy state, in the order of their fields.
        state: [f32; 13],
    }

    Properties {
        friction: Option<f32>,
        restitution: Option<f32>,
        groups: u32,
        collides_with: u32,
        tag: u64,
        numbers: Named,
        pending_impulse: [f32; 3],
        walker: Option<WalkerRecord>,
    }

    WalkerRecord { numbers: Named, steering: [f32; 2], jumps: bool, stance: u8, footing: Option<u64> }
}

fn record_pose(Pose { position, angle, velocity, spin }: Pose) -> PoseRecord {
    [position[0], position[1], angle, velocity[0], velocity[1], spin]
}

fn restore_pose([x, y, angle, speed_x, speed_y, spin]: PoseRecord) -> Result<Pose> {
    let pose = Pose { position: [x, y], angle, velocity: [speed_x, speed_y], spin };
    pose.check().and(Ok(pose))
}

fn numbers(state: &mut BuoyancyState) -> [&mut f32; 13] {
    let BuoyancyState { submerged_centre: [a, b], lift: [c, d], force: [e, f], drag: [g, h], .. } = state;
    [
        &mut state.submerged_fraction,
        &mut state.wet_outline,
        a,
        b,
        &mut state.liquid_density,
        c,
        d,
        e,
        f,
        &mut state.torque,
        g,
        h,
        &mut state.drag_torque,
    ]
}

fn record_placement(body: &RigidBody) -> Placement {
    let mask = &body.form.mask;
    let Traits { density, control, buoyancy, color, .. } = body.traits;
    Placement {
        id: body.id.to_bits(),
        size: mask.size(),
        pixels: mask.bounds().cells().map(|pixel| mask.get(pixel)).collect(),
        density,
        control: code(&CONTROLS, control),
        buoyancy: code(&MODES, buoyancy),
        color,
        pose: record_pose(body.pose),
        stamped: body.stamped.map(record_pose),
        resting_under: body.resting_under,
        recent_motion: body.recent_motion,
        is_submerged: body.state.is_submerged,
        state: numbers(&mut { body.state }).map(|number| *number),
    }
}

fn restore_placement(stored: &Placement, settings: &BuoyancySettings) -> Result<RigidBody> {
    ensure(
        stored.pixels.len() as u64 == u64::from(stored.size[0]) * u64::from(stored.size[1]),
        "a mask has the wrong size",
    )?;
    memory::check("a body", size_of::<RigidBody>() + 2 * stored.pixels.len() * CELL_BYTES)?;
    let mask = Mask::from_fn(stored.size, |[x, y]| stored.pixels[(y * stored.size[0] + x) as usize])?;
    let control = choice(&CONTROLS, stored.control)?;
    let buoyancy = choice(&MODES, stored.buoyancy)?;
    physics::check_control(control)?;
    check_range("density", &[stored.density], Traits::DENSITIES)?;
    check_range("a body's motion", &stored.recent_motion, VELOCITIES)?;
    ensure(
        stored.state.iter().chain(stored.resting_under.iter().flatten()).all(|number| number.is_finite()),
        "a force is not finite",
    )?;
    let id = BodyId::from_bits(stored.id);
    let traits =
        Traits { density: stored.density, control, buoyancy, color: stored.color, properties: Default::default() };
    let mut body = RigidBody::new(id, Arc::new(Form::new(mask, settings)), traits, restore_pose(stored.pose)?);
    body.stamped = stored.stamped.map(restore_pose).transpose()?;
    body.resting_under = stored.resting_under;
    body.recent_motion = stored.recent_motion;
    body.state.is_submerged = stored.is_submerged;
    numbers(&mut body.state).into_iter().zip(stored.state).for_each(|(number, stored)| *number = stored);
    Ok(body)
}

fn restore_matter(
    body: &mut RigidBody,
    stored: &MatterRecord,
    materials: &[Material],
    settings: &BuoyancySettings,
) -> Result<()> {
    let mask = body.form.mask.clone();
    let mut stored = stored.iter();
    let mut next = || {
        let &(material, fill, look) = stored.next()?;
        let phase = materials.get(usize::from(material))?.phase;
        let fits = (phase.is_terrain() || phase.is_rigid()) && fill > 0.0 && fill <= 1.0 && rounded(fill) == fill;
        Some(Pixel { material, fill, look: Look::from_number(look).filter(|_| fits)? })
    };
    let all = mask.bounds().cells();
    let pixels: Option<Vec<Pixel>> = all.map(|at| if mask.get(at) { next() } else { Some(Pixel::default()) }).collect();
    let pixels =
        pixels.filter(|_| stored.next().is_none()).ok_or_else(|| damaged("a body's matter is out of range"))?;
    body.form = Arc::new(Form::of_matter(mask, pixels, materials, settings));
    body.traits.density = body.form.density.clamp(Traits::DENSITIES[0], Traits::DENSITIES[1]);
    Ok(())
}
fn record_carried(body: &RigidBody) -> Vec<Vec<f32>> {
    let channel = |nth: usize| trimmed(&Vec::from_iter(body.form.mask.solid().map(|at| body.carried_at(at)[nth])));
    body.carried.iter().flat_map(|_| 0..Carried::default().len()).map(channel).collect()
}

fn restore_pixels_carried(body: &mut RigidBody, channels: &[Vec<f32>], materials: &[Material]) -> Result<()> {
    let count = channels.iter().map(Vec::len).max().unwrap_or(0);
    let of_pixel = |nth: usize| {
        restore_carried(
            &Vec::from_iter(channels.iter().map(|channel| channel.get(nth).copied().unwrap_or(0.0))),
            materials,
        )
    };
    let mut all = (0..count).map(of_pixel).collect::<Result<Vec<Carried>>>()?.into_iter();
    if count > 0 {
        body.carry(|_| all.next().unwrap_or_default());
    }
    Ok(())
}

fn record_properties(body: &RigidBody) -> Option<Properties> {
    if *body.properties() == BodyProperties::default() && body.pending_impulse == [0.0; 3] && body.walker.is_none() {
        return None;
    }
    let BodyProperties { friction, restitution, groups, collides_with, tag, .. } = *body.properties();
    let numbers = named(body.properties());
    let walker = body.walker.map(record_walker);
    Some(Properties {
        friction,
        restitution,
        groups,
        collides_with,
        tag,
        numbers,
        pending_impulse: body.pending_impulse,
        walker,
    })
}

fn restore_properties(stored: &Properties, body: &mut RigidBody) -> Result<()> {
    let &Properties { friction, restitution, groups, collides_with, tag, ref numbers, pending_impulse, ref walker } =
        stored;
    let properties = BodyProperties { friction, restitution, groups, collides_with, tag, ..tuned(numbers)? };
    properties.check()?;
    check_range("a force", &pending_impulse, FORCES)?;
    ensure(!properties.sensor || body.stamped.is_none(), "a sensor lies over cells")?;
    body.traits.properties = properties;
    body.pending_impulse = pending_impulse;
    body.walker = walker.as_ref().map(restore_walker).transpose()?;
    Ok(())
}

fn record_walker(Walker { character, steering, jumps, stance, footing, gait: _ }: Walker) -> WalkerRecord {
    WalkerRecord {
        numbers: named(&character),
        steering,
        jumps,
        stance: code(&STANCES, stance),
        footing: footing.map(BodyId::to_bits),
    }
}

fn restore_walker(&WalkerRecord { ref numbers, steering, jumps, stance, footing }: &WalkerRecord) -> Result<Walker> {
    let walker = Walker {
        character: tuned(numbers)?,
        steering,
        jumps,
        stance: choice(&STANCES, stance)?,
        footing: footing.map(BodyId::from_bits),
        gait: Gait::default(),
    };
    walker.check().and(Ok(walker))
}

pub(super) fn record_body(body: &RigidBody) -> BodyRecord {
    BodyRecord {
        placement: record_placement(body),
        matter: body.chips().map(|chip| (chip.pixel.material, chip.pixel.fill, chip.pixel.look.number())).collect(),
        carried: record_carried(body),
        properties: record_properties(body),
        still_steps: body.still_steps,
        harm: (body.harm.crush, body.harm.is_buried),
        stall: body.stall,
        dither: (body.dither.steps, body.dither.way),
        still_looks: body.still_looks,
        gait: body.walker.map(|Walker { gait, .. }| (gait.pace, gait.climb, gait.grace)).unwrap_or_default(),
    }
}

pub(super) fn restore_body(
    stored: &BodyRecord,
    materials: &[Material],
    settings: &BuoyancySettings,
) -> Result<RigidBody> {
    let mut body = restore_placement(&stored.placement, settings)?;
    if !stored.matter.is_empty() {
        restore_matter(&mut body, &stored.matter, materials, settings)?;
        restore_pixels_carried(&mut body, &stored.carried, materials)?;
    }
    if let Some(properties) = &stored.properties {
        restore_properties(properties, &mut body)?;
    }
    body.still_steps = SLEEP_DELAY.min(stored.still_steps);
    check_range("a crush", &[stored.harm.0], [0.0, FORCES[1]])?;
    check_range("a stall", &[stored.stall], [0.0, 1.0])?;
    body.harm = Harm { crush: stored.harm.0, is_buried: stored.harm.1 };
    body.stall = stored.stall;
    check_range("a body's way", &stored.dither.1, VELOCITIES)?;
    body.dither = Dither { steps: stored.dither.0, way: stored.dither.1 };
    body.still_looks = stored.still_looks.min(u8::MAX - 1);
    if let Some(walker) = &mut body.walker {
        let (pace, climb, grace) = stored.gait;
        walker.gait = Gait { pace, climb, grace };
        walker.check()?;
    }
    Ok(body)
}

pub(super) fn record_thrust(&Thrust { body, force, anchor, torque, steps }: &Thrust) -> ThrustRecord {
    (body.to_bits(), force.into(), anchor.into(), torque, steps)
}

pub(super) fn restore_thrust(&(id, force, anchor, torque, steps): &ThrustRecord) -> Result<Thrust> {
    check_range("a force", [force, anchor, [torque; 2]].as_flattened(), FORCES)?;
    Ok(Thrust { body: BodyId::from_bits(id), force: force.into(), anchor: anchor.into(), torque, steps })
}

pub(super) fn record(bodies: &Bodies) -> Record {
    let Bodies { slots, vacant, settings, physics, thrusts, joints: _, has_lost: _, vacated, growing } = bodies;
    let mode = (MODE.to_owned(), code(&MODES, Some(settings.mode)).into());
    Record {
        settings: [named(settings), vec![mode]].concat(),
        slots: slots.len() as u32,
        bodies: bodies.iter().map(record_body).collect(),
        vacant: vacant.iter().map(|id| id.to_bits()).collect(),
        vacated: vacated.iter().map(|area| (area.x, area.y, area.width, area.height)).collect(),
        growing: growing.iter().map(|&id| id as u32).collect(),
        thrusts: thrusts.iter().filter(|thrust| bodies.find(thrust.body).is_ok()).map(record_thrust).collect(),
        cache: physics.record(slots),
    }
}

/// The chunks must be there already.
pub(super) fn restore(record: &Record, state: &mut State) -> Result<()> {
    let State { bodies, grid, gravity, settings, materials, .. } = state;
    let (modes, others): (Named, Named) = record.settings.iter().cloned().partition(|entry| entry.0 == MODE);
    bodies.settings = tuned(&others)?;
    for (_, code) in modes {
        bodies.settings.mode = choice(&MODES, code as u8)?.unwrap_or_default();
    }
    let ids = record.bodies.iter().map(|body| &body.placement.id).chain(&record.vacant);
    let mut indices: Vec<u32> = ids.map(|&bits| BodyId::from_bits(bits).index).collect();
    indices.sort_unstable();
    let slots = record.slots as usize;
    let is_whole = grid.origin.is_some() || slots == indices.len();
    ensure(
        is_whole
            && slots <= MOST_BODIES
            && indices.iter().map(|&index| index as usize).chain([slots]).is_sorted_by(|a, b| a < b),
        "its bodies' ids do not add up",
    )?;
    ensure(record.growing.iter().all(|&id| (id as usize) < grid.chunk_count()), "a chunk is out of place")?;
    bodies.slots.resize(slots, None);
    bodies.has_lost = true;
    bodies.vacant = record.vacant.iter().copied().map(BodyId::from_bits).collect();
    bodies.vacated = record.vacated.iter().map(|&(x, y, width, height)| Rect::new(x, y, width, height)).collect();
    bodies.growing = record.growing.iter().map(|&id| id as usize).collect();
    for stored in &record.bodies {
        bodies.put(restore_body(stored, &materials.table, &bodies.settings)?);
    }
    for stored in &record.thrusts {
        bodies.find(BodyId::from_bits(stored.0))?;
        bodies.thrusts.push(restore_thrust(stored)?);
    }
    let stored = record.cache.as_ref().map(|cache| Physics::restore(cache, &mut bodies.slots, grid)).transpose()?;
    let rules = Rules { gravity, settings, surfaces: &bodies.settings, materials: &materials.table };
    bodies.physics = stored.flatten().unwrap_or_else(|| Physics::find_anew(&mut bodies.slots, grid, rules));
    Ok(())
}
