//! Defining materials and reactions.

use std::ffi::c_char;

use siltwater::{Burning, Change, Direction, Material, Phase, Reaction, World};

use crate::cells::material_of;
use crate::guard::{
    Result, borrow, borrow_mut, choose, field, guard, list, list_text, number_of, out, set_field, text,
};
use crate::world::SiltWorld;

/// Empty space.
pub const SILT_PHASE_AIR: u32 = 0;
/// Flows, mixes and presses.
pub const SILT_PHASE_LIQUID: u32 = 1;
/// A liquid of one particle in each cell.
pub const SILT_PHASE_PARTICLE_LIQUID: u32 = 2;
/// Piles up.
pub const SILT_PHASE_GRAIN: u32 = 3;
/// Falls, but does not slump.
pub const SILT_PHASE_RIGID: u32 = 4;
/// Never moves.
pub const SILT_PHASE_FIXED: u32 = 5;
/// Stands until it is broken or cut loose.
pub const SILT_PHASE_TERRAIN: u32 = 6;
/// A share of a cell that rises or sinks.
pub const SILT_PHASE_GAS: u32 = 7;

const PHASES: [Phase; 8] = [
    Phase::Air,
    Phase::Liquid,
    Phase::ParticleLiquid,
    Phase::Grain,
    Phase::Rigid,
    Phase::Fixed,
    Phase::Terrain,
    Phase::Gas,
];

/// A change of state, if it `happens`: at a temperature, into a material, with a latent heat in degrees.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SiltChange {
    happens: bool,
    at: f32,
    into: u32,
    heat: f32,
}

/// How a material burns, if that `happens`: from a temperature, with a chance of being used up in a step, and with the
/// gases of its flames and smoke. With a `blast` it goes off at once.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SiltBurning {
    happens: bool,
    at: f32,
    chance: f32,
    flame: u32,
    smoke: u32,
    blast: f32,
}

/// Those properties of a material that are not set by name.
#[repr(C)]
pub struct SiltMaterial {
    phase: u32,
    color: [u8; 3],
    debris: u32,
    has_temperature: bool,
    temperature: f32,
    heated: SiltChange,
    cooled: SiltChange,
    burning: SiltBurning,
}

/// Two materials that become two others where they touch, with a chance in a step, and warmer by `heat` degrees.
#[repr(C)]
pub struct SiltReaction {
    between: [u32; 2],
    gives: [u32; 2],
    chance: f32,
    heat: f32,
}

/// The second material of a reaction may lie anywhere.
pub const SILT_DIRECTION_ANY: u32 = 0;
/// It must lie above the first.
pub const SILT_DIRECTION_ABOVE: u32 = 1;
/// It must lie below the first.
pub const SILT_DIRECTION_BELOW: u32 = 2;
/// It must lie to either side.
pub const SILT_DIRECTION_BESIDE: u32 = 3;
/// It must lie to the left.
pub const SILT_DIRECTION_LEFT: u32 = 4;
/// It must lie to the right.
pub const SILT_DIRECTION_RIGHT: u32 = 5;

const DIRECTIONS: [Option<Direction>; 6] = [
    None,
    Some(Direction::Above),
    Some(Direction::Below),
    Some(Direction::Beside),
    Some(Direction::Left),
    Some(Direction::Right),
];

/// The numbers from `least` to `most`, or any unless it `applies`.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SiltSpan {
    applies: bool,
    least: f32,
    most: f32,
}

/// What a reaction needs: a SILT_DIRECTION_ constant, and the temperatures and values of its two materials. Zeros need nothing.
#[repr(C)]
#[derive(Default)]
pub struct SiltConditions {
    direction: u32,
    temperatures: [SiltSpan; 2],
    values: [SiltSpan; 2],
    /// The water that it uses up from the pores of each, and whether the first draws water from the second.
    uses: [f32; 2],
    draws: bool,
    /// Whether each product's value is the first material's plus an offset.
    has_offsets: [bool; 2],
    offsets: [f32; 2],
}

impl From<&Material> for SiltMaterial {
    fn from(material: &Material) -> Self {
        let change =
            |Change { at, into, heat, .. }: Change| SiltChange { happens: true, at, into: into.index().into(), heat };
        let burning = |Burning { at, chance, flame, smoke, blast, .. }: Burning| SiltBurning {
            happens: true,
            at,
            chance,
            flame: flame.index().into(),
            smoke: smoke.index().into(),
            blast,
        };
        Self {
            phase: material.phase as u32,
            color: material.color,
            debris: material.debris.index().into(),
            has_temperature: material.temperature.is_some(),
            temperature: material.temperature.unwrap_or_default(),
            heated: material.heated.map(change).unwrap_or_default(),
            cooled: material.cooled.map(change).unwrap_or_default(),
            burning: material.burning.map(burning).unwrap_or_default(),
        }
    }
}

impl SiltMaterial {
    fn apply_to(&self, world: &World, material: &mut Material) -> Result<()> {
        let id = |number: u32| material_of(world, number);
        let change = |given: SiltChange| -> Result<Change> {
            let mut change = Change::new(given.at, id(given.into)?);
            change.heat = given.heat;
            Ok(change)
        };
        let burning = |given: SiltBurning| -> Result<Burning> {
            let mut burning = Burning::new(given.at, given.chance);
            burning.flame = id(given.flame)?;
            burning.smoke = id(given.smoke)?;
            burning.blast = given.blast;
            Ok(burning)
        };
        material.phase = choose("phase", &PHASES, self.phase)?;
        material.color = self.color;
        material.debris = id(self.debris)?;
        material.temperature = self.has_temperature.then_some(self.temperature);
        material.heated = self.heated.happens.then(|| change(self.heated)).transpose()?;
        material.cooled = self.cooled.happens.then(|| change(self.cooled)).transpose()?;
        material.burning = self.burning.happens.then(|| burning(self.burning)).transpose()?;
        Ok(())
    }
}

fn named(world: &World, number: u32) -> Result<(&str, &Material)> {
    let id = material_of(world, number)?;
    Ok(world.materials().name(id).zip(world.materials().get(id)).ok_or("there is no such material")?)
}

/// How many materials there are. Their numbers count from 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material_count(world: *const SiltWorld, count: *mut u32) -> bool {
    guard! { out(count)?.write(borrow(world)?.world.materials().iter().count() as u32); }
}

/// Gives the length of a material's name with its final zero, and the first `capacity` bytes of that.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material_name(
    world: *const SiltWorld,
    material: u32,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list_text(named(&borrow(world)?.world, material)?.0, name, capacity, count)?; }
}

/// Reads a material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material_properties(
    world: *const SiltWorld,
    material: u32,
    properties: *mut SiltMaterial,
) -> bool {
    guard! { out(properties)?.write(named(&borrow(world)?.world, material)?.1.into()); }
}

/// Overrides the material of that name, or adds a new one. Its numbers are those of the material `like`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_define_material(
    world: *mut SiltWorld,
    name: *const c_char,
    like: u32,
    properties: *const SiltMaterial,
    material: *mut u32,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let id = out(material)?;
        let mut material = *named(world, like)?.1;
        borrow(properties)?.apply_to(world, &mut material)?;
        id.write(world.define_material(text(name)?, material)?.index().into());
    }
}

/// Reads one of a material's numbers, such as "density", by its name in scenes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material_get(
    world: *const SiltWorld,
    material: u32,
    name: *const c_char,
    value: *mut f64,
) -> bool {
    guard! { out(value)?.write((field::<Material>(text(name)?)?.get)(named(&borrow(world)?.world, material)?.1)); }
}

/// Sets it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_material_set(
    world: *mut SiltWorld,
    material: u32,
    name: *const c_char,
    value: f64,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let (own_name, mut material) = named(world, material).map(|(name, material)| (name.to_owned(), *material))?;
        set_field(&mut material, text(name)?, value)?;
        world.define_material(&own_name, material)?;
    }
}

/// Adds a row to the table of reactions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_reaction(world: *mut SiltWorld, reaction: SiltReaction) -> bool {
    guard! { add_reaction(&mut borrow_mut(world)?.world, &reaction, &SiltConditions::default())?; }
}

fn add_reaction(world: &mut World, row: &SiltReaction, conditions: &SiltConditions) -> Result<()> {
    let ids =
        |[first, second]: [u32; 2]| -> Result<_> { Ok([material_of(world, first)?, material_of(world, second)?]) };
    let span = |span: SiltSpan| span.applies.then_some([span.least, span.most]);
    let [temperatures, values] = [conditions.temperatures, conditions.values].map(|both| both.map(span));
    let offset = |side: usize| conditions.has_offsets[side].then_some(conditions.offsets[side]);
    let mut reaction = Reaction::new(ids(row.between)?, ids(row.gives)?, row.chance)
        .with_heat(row.heat)
        .with_temperatures(temperatures[0], temperatures[1])
        .with_values(values[0], values[1])
        .with_uses(conditions.uses[0], conditions.uses[1])
        .with_drawing(conditions.draws)
        .with_offsets(offset(0), offset(1));
    if let Some(direction) = choose("direction", &DIRECTIONS, conditions.direction)? {
        reaction = reaction.with_direction(direction);
    }
    Ok(world.add_reaction(reaction)?)
}

/// Adds one that happens only under some conditions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_reaction_when(
    world: *mut SiltWorld,
    reaction: SiltReaction,
    conditions: *const SiltConditions,
) -> bool {
    guard! { add_reaction(&mut borrow_mut(world)?.world, &reaction, borrow(conditions)?)?; }
}

/// Gives the conditions of one row of the table.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_reaction_conditions(
    world: *const SiltWorld,
    row: usize,
    conditions: *mut SiltConditions,
) -> bool {
    guard! {
        let row = borrow(world)?.world.reactions().nth(row).ok_or("there is no such reaction")?;
        let span = |span: Option<[f32; 2]>| span.map_or_else(SiltSpan::default, |[least, most]| SiltSpan { applies: true, least, most });
        let [temperatures, values] = [row.temperatures(), row.values()].map(|both| both.map(span));
        let (direction, uses, draws) = (number_of(&DIRECTIONS, row.direction()), row.uses(), row.draws());
        let has_offsets = row.offsets().map(|offset| offset.is_some());
        let offsets = row.offsets().map(Option::unwrap_or_default);
        out(conditions)?.write(SiltConditions { direction, temperatures, values, uses, draws, has_offsets, offsets });
    }
}

/// Gives the number of its rows, and the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_reactions(
    world: *const SiltWorld,
    reactions: *mut SiltReaction,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.reactions().map(|row| {
            let [between, gives] = [row.between(), row.gives()].map(|ids| ids.map(|id| id.index().into()));
            SiltReaction { between, gives, chance: row.chance(), heat: row.heat() }
        });
        list(all, reactions, capacity, count)?;
    }
}

/// Empties it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_clear_reactions(world: *mut SiltWorld) -> bool {
    guard! { borrow_mut(world)?.world.clear_reactions(); }
}
