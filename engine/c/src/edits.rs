//! Edits in batches, and sources and drains with all their options.

use siltwater::{Edit, Emitter, EmitterId, MaterialId, World};

use crate::cells::material_of;
use crate::guard::{Result, borrow, borrow_mut, guard, out, slice};
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// Replaces the cells with `material`. It reads `vector` as the velocity, `amount` as the fill, and the charge.
pub const SILT_EDIT_PAINT: u32 = 0;
/// The same, only where there is air.
pub const SILT_EDIT_POUR: u32 = 1;
/// Changes velocities by `vector` over the density.
pub const SILT_EDIT_IMPULSE: u32 = 2;
/// The same in each of the next `steps` steps.
pub const SILT_EDIT_FORCE: u32 = 3;
/// A blast of strength `amount`. The shape must be a disc.
pub const SILT_EDIT_BLAST: u32 = 4;
/// Breaks what is no harder than `amount`.
pub const SILT_EDIT_DIG: u32 = 5;
/// Takes `material` out, or with air all that moves.
pub const SILT_EDIT_SCOOP: u32 = 6;
/// Warms by `amount` degrees.
pub const SILT_EDIT_HEAT: u32 = 7;
/// Gives all matter the host's value `amount`.
pub const SILT_EDIT_MARK: u32 = 8;

/// What new matter carries: a temperature if it `has_temperature`, and a value of the host's own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltCharge {
    has_temperature: bool,
    temperature: f32,
    value: f32,
}

/// One change to an area. What its kind does not read may be zero.
#[repr(C)]
pub struct SiltEdit {
    kind: u32,
    shape: SiltShape,
    material: u32,
    amount: f32,
    vector: [f32; 2],
    steps: u32,
    charge: SiltCharge,
}

/// A source of `material`, or a drain. A drain takes only that material unless it is air, and all that comes if `rate` is 0.
/// Unless a source `is_aimed`, it drops its matter. It acts up to step `until`, or for ever if that is 0.
#[repr(C)]
pub struct SiltEmitter {
    drains: bool,
    shape: SiltShape,
    material: u32,
    rate: f32,
    is_aimed: bool,
    velocity: [f32; 2],
    until: u64,
    charge: SiltCharge,
}

impl SiltCharge {
    fn temperature(self) -> Option<f32> {
        self.has_temperature.then_some(self.temperature)
    }
}

impl SiltEdit {
    fn edit(&self, world: &World) -> Result<Edit> {
        let (&Self { amount, vector, steps, charge, .. }, shape) = (self, self.shape.shape()?);
        let material = material_of(world, self.material)?;
        let charged = |edit: Edit| {
            let edit = edit.with_velocity(vector).with_fill(amount).with_value(charge.value);
            charge.temperature().into_iter().fold(edit, Edit::with_temperature)
        };
        Ok(match self.kind {
            SILT_EDIT_PAINT => charged(Edit::paint(material, shape)),
            SILT_EDIT_POUR => charged(Edit::pour(material, shape)),
            SILT_EDIT_IMPULSE => Edit::impulse(shape, vector),
            SILT_EDIT_FORCE => Edit::force(shape, vector, steps),
            SILT_EDIT_BLAST if self.shape.radius > 0.0 => {
                Edit::blast([self.shape.x, self.shape.y], self.shape.radius, amount)
            }
            SILT_EDIT_BLAST => return Err("a blast's shape needs a `radius`".into()),
            SILT_EDIT_DIG => Edit::dig(shape, amount),
            SILT_EDIT_SCOOP => Edit::scoop(shape, Some(material).filter(|&only| only != MaterialId::AIR)),
            SILT_EDIT_HEAT => Edit::heat(shape, amount),
            SILT_EDIT_MARK => Edit::mark(shape, amount),
            other => return Err(format!("there is no edit number {other}").into()),
        })
    }
}

impl SiltEmitter {
    fn emitter(&self, world: &World) -> Result<Emitter> {
        let (shape, material) = (self.shape.shape()?, material_of(world, self.material)?);
        let mut emitter = if self.drains { Emitter::drain(shape) } else { Emitter::source(material, shape, self.rate) };
        emitter =
            Some(material).filter(|&only| only != MaterialId::AIR).into_iter().fold(emitter, Emitter::with_material);
        emitter = Some(self.rate).filter(|&rate| rate != 0.0).into_iter().fold(emitter, Emitter::with_rate);
        emitter = self.is_aimed.then_some(self.velocity).into_iter().fold(emitter, Emitter::with_velocity);
        emitter = self.charge.temperature().into_iter().fold(emitter, Emitter::with_temperature);
        Ok(emitter.with_value(self.charge.value).until(self.until.wrapping_sub(1).saturating_add(1)))
    }
}

/// Applies some edits in order, or none if one is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_edit(world: *mut SiltWorld, edits: *const SiltEdit, count: usize) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        world.edit(&slice(edits, count)?.iter().map(|edit| edit.edit(world)).collect::<Result<Vec<Edit>>>()?)?;
    }
}

/// Starts a source or a drain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_emitter(world: *mut SiltWorld, emitter: *const SiltEmitter, id: *mut u64) -> bool {
    guard! {
        let (world, id) = (&mut borrow_mut(world)?.world, out(id)?);
        id.write(world.add_emitter(borrow(emitter)?.emitter(world)?)?.to_bits());
    }
}

/// Moves, aims or otherwise changes one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_emitter(world: *mut SiltWorld, id: u64, emitter: *const SiltEmitter) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        world.set_emitter(EmitterId::from_bits(id), borrow(emitter)?.emitter(world)?)?;
    }
}

/// Stops one. It fails if that is not there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_remove_emitter(world: *mut SiltWorld, id: u64) -> bool {
    guard! { borrow_mut(world)?.world.remove_emitter(EmitterId::from_bits(id)).then_some(()).ok_or("there is no such source or drain")?; }
}
