//! The laws of a world, its materials and its place on a map. All other records depend on these.

use siltwater_kernels::cell::material::{Burning, Change, Material};
use siltwater_kernels::cell::phase_of;
use siltwater_kernels::solvers::thermal::{Conditions, Direction, Recipe, Sap};

use super::values::{
    MOST_COUNTED, Named, ShapeRecord, choice, named, record_shape, records, restore_shape, tune, tuned,
};
use crate::base::error::{Result, ensure};
use crate::base::focus::Focus;
use crate::base::materials::MaterialId;
use crate::base::passes::{FLOOD_HOLD, Passes, RAMP};
use crate::base::reaction::Reaction;
use crate::grid::check_window;
use crate::state::State;
use crate::world::World;

records! {
    Record {
        size: [u32; 2],
        seed: u64,
        steps: u64,
        passes: PassesRecord,
        settings: Named,
        gravity: [f32; 2],
        attractors: Vec<([f32; 2], f32)>,
        materials: Vec<MaterialRecord>,
        reactions: Vec<ReactionRecord>,
        has_heat: bool,
        focus: Vec<(ShapeRecord, [f32; 2])>,
        /// On an endless map, its first chunk.
        origin: Option<[i32; 2]>,
    }

    PassesRecord {
        time: u64,
        count: u64,
        flood_steps: u32,
        tolerated: u32,
        ramp: u32,
        are_bodies_short: bool,
        is_begun: bool,
        is_edited: bool,
    }

    ReactionRecord {
        between: [u8; 2],
        gives: [u8; 2],
        chance: f32,
        heat: f32,
        direction: Option<u8>,
        temperatures: [Option<[f32; 2]>; 2],
        values: [Option<[f32; 2]>; 2],
        offsets: [Option<f32>; 2],
        uses: [f32; 2],
        draws: bool,
    }

    MaterialRecord {
        name: String,
        phase: u8,
        color: [u8; 3],
        numbers: Named,
        debris: u8,
        thermal: Thermal,
        /// The host has a rule for it.
        is_ruled: bool,
        /// Its account in the ledger, in quanta.
        added: u64,
        removed: u64,
        stored: u64,
    }

    Thermal {
        temperature: Option<f32>,
        /// When heated and when cooled: the temperature, the product and the latent heat.
        changes: [Option<(f32, u8, f32)>; 2],
        /// The temperature, the chance, the flame and the smoke, and the blast.
        burning: Option<(f32, f32, [u8; 2], f32)>,
    }
}

fn record_thermal(material: &Material) -> Thermal {
    let change = |change: Change| (change.at, change.into.0, change.heat);
    let burning = |burning: Burning| (burning.at, burning.chance, [burning.flame.0, burning.smoke.0], burning.blast);
    Thermal {
        temperature: material.temperature,
        changes: [material.heated.map(change), material.cooled.map(change)],
        burning: material.burning.map(burning),
    }
}

fn restore_thermal(stored: &Thermal, material: &mut Material) {
    let change = |(at, into, heat): (f32, u8, f32)| {
        let mut change = Change::new(at, MaterialId(into));
        change.heat = heat;
        change
    };
    material.temperature = stored.temperature;
    [material.heated, material.cooled] = stored.changes.map(|one| one.map(change));
    material.burning = stored.burning.map(|(at, chance, fumes, blast)| {
        let mut burning = Burning::new(at, chance);
        [burning.flame, burning.smoke] = fumes.map(MaterialId);
        burning.blast = blast;
        burning
    });
}

fn record_reaction(&Recipe { between, gives, chance, heat, offsets, conditions }: &Recipe) -> ReactionRecord {
    let Conditions { direction, temperatures, values, sap: Sap { uses, draws } } = conditions;
    let direction = direction.map(|way| way as u8);
    ReactionRecord { between, gives, chance, heat, direction, temperatures, values, offsets, uses, draws }
}

fn restore_reaction(stored: &ReactionRecord) -> Result<Reaction> {
    let &ReactionRecord { between, gives, chance, heat, direction, temperatures, values, offsets, uses, draws } =
        stored;
    let direction = direction.map(|code| choice(&Direction::NAMED, code)).transpose()?.map(|named| named.1);
    let conditions = Conditions { direction, temperatures, values, sap: Sap { uses, draws } };
    Ok(Reaction(Recipe { between, gives, chance, heat, offsets, conditions }))
}

pub(super) fn record(state: &State) -> Record {
    let State { grid, materials, gravity, focus, seed, steps, passes, .. } = state;
    let Passes { pinned: _, time, count, flood_steps, tolerated, ramp, are_bodies_short, is_begun, is_edited } =
        *passes;
    let material = |(id, name): (MaterialId, &str)| {
        let index = usize::from(id.0);
        let material = &materials.table[index];
        MaterialRecord {
            name: name.to_owned(),
            phase: material.phase as u8,
            color: material.color,
            numbers: named(material),
            debris: material.debris.0,
            thermal: record_thermal(material),
            is_ruled: materials.ruled.contains(id.0),
            added: grid.ledger.added[index],
            removed: grid.ledger.removed[index],
            stored: grid.ledger.stored[index],
        }
    };
    Record {
        size: [grid.bounds().width, grid.bounds().height],
        seed: *seed,
        steps: *steps,
        passes: PassesRecord { time, count, flood_steps, tolerated, ramp, are_bodies_short, is_begun, is_edited },
        settings: named(&state.host_settings()),
        gravity: gravity.uniform,
        attractors: gravity.attractors.iter().map(|attractor| (attractor.at, attractor.mass)).collect(),
        materials: materials.iter().map(material).collect(),
        reactions: materials.reactions.iter().map(record_reaction).collect(),
        has_heat: grid.ledger.has_heat,
        focus: focus.iter().map(|focus| (record_shape(focus.shape), focus.velocity)).collect(),
        origin: grid.origin,
    }
}

/// A world with these laws, and nothing in it yet.
pub(super) fn restore(record: &Record) -> Result<World> {
    let mut world = World::new(record.size)?;
    ensure(record.steps < MOST_COUNTED, "a counter is out of range")?;
    world.state.seed = record.seed;
    world.state.steps = record.steps;
    world.set_gravity(record.gravity)?;
    record.attractors.iter().try_for_each(|&(at, mass)| world.add_attractor(at, mass))?;
    restore_materials(&record.materials, &mut world)?;
    record.reactions.iter().try_for_each(|stored| world.add_reaction(restore_reaction(stored)?))?;

    let grid = &mut world.state.grid;
    grid.origin = record.origin.map(|origin| check_window(grid, origin.map(i64::from))).transpose()?;
    grid.ledger.has_heat = record.has_heat;
    for (index, &MaterialRecord { added, removed, stored, .. }) in record.materials.iter().enumerate() {
        let may_be_stored = stored == 0 || record.origin.is_some();
        ensure(added.max(stored) < MOST_COUNTED && may_be_stored, "its ledger does not add up")?;
        grid.ledger.added[index] = added;
        grid.ledger.removed[index] = removed;
        grid.ledger.stored[index] = stored;
    }
    let focus = record.focus.iter().map(|&(shape, velocity)| Focus { shape: restore_shape(shape), velocity });
    world.set_focus(&Vec::from_iter(focus))?;
    world.state.passes = restore_passes(&record.passes, record.steps)?;
    world.state.set_host_settings(tuned(&record.settings)?);
    Ok(world)
}

fn restore_passes(record: &PassesRecord, steps: u64) -> Result<Passes> {
    let &PassesRecord { time, count, flood_steps, tolerated, ramp, are_bodies_short, is_begun, is_edited } = record;
    let is_in_step = time.abs_diff(steps) <= 1 && (time < steps || !is_begun);
    ensure(
        is_in_step && count < MOST_COUNTED && flood_steps <= FLOOD_HOLD && ramp <= RAMP,
        "a counter is out of range",
    )?;
    Ok(Passes { pinned: 0, time, count, flood_steps, tolerated, ramp, are_bodies_short, is_begun, is_edited })
}

fn restore_materials(records: &[MaterialRecord], world: &mut World) -> Result<()> {
    for (index, stored) in records.iter().enumerate() {
        // A built-in material keeps its own value of a property that is newer than the snapshot.
        let mut material: Material = world.state.materials.table.get(index).copied().unwrap_or_default();
        tune(&mut material, &stored.numbers)?;
        material.phase = phase_of(stored.phase);
        material.color = stored.color;
        material.debris = MaterialId::AIR;
        let id = world.define_material(&stored.name, material)?;
        ensure(usize::from(id.0) == index, "its materials are out of order")?;
        if stored.is_ruled {
            world.state.materials.ruled.insert(id.0);
        }
    }
    // Debris and other products may come later in the list than what gives them.
    let materials = &mut world.state.materials;
    for (material, stored) in materials.table.iter_mut().zip(records) {
        material.debris = MaterialId(stored.debris);
        restore_thermal(&stored.thermal, material);
    }
    for ((id, name), material) in materials.iter().zip(&materials.table) {
        materials.check_debris(name, Some(id), material)?;
        materials.check_changes(name, Some(id), material)?;
    }
    materials.derive();
    Ok(())
}
