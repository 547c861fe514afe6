//! Edits in batches, and sources and drains with all their options.

use siltwater::{Edit, EditKind, Emitter, EmitterId, MaterialId, Shape, World};

use crate::cells::material_of;
use crate::guard::{Result, borrow, borrow_mut, guard, list, out, slice};
use crate::shapes::{SiltRect, SiltShape};
use crate::world::SiltWorld;

/// What new matter carries: a temperature if it `has_temperature`, and a value of the host's own.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltCharge {
    has_temperature: bool,
    temperature: f32,
    value: f32,
}

/// One change to an area. Its `kind` is a `SILT_EDIT_` constant, and what its kind does not read may be zero.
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

/// A source or a drain that is running. `material` is air for a drain that takes all.
#[repr(C)]
pub struct SiltRunningEmitter {
    id: u64,
    bounds: SiltRect,
    material: u32,
    drains: bool,
}

impl SiltEdit {
    /// With a shape in the place of its own.
    pub(crate) fn edit_in(&self, world: &World, shape: Shape) -> Result<Edit> {
        let &Self { kind, shape: _, material, amount, vector, steps, charge } = self;
        let &kind = EditKind::ALL.get(kind as usize).ok_or_else(|| format!("there is no edit number {kind}"))?;
        let paints = kind.parameters().paints;
        let material = Some(material_of(world, material)?).filter(|&material| paints || material != MaterialId::AIR);
        let mut edit = Edit::new(kind, shape, material, amount, vector, steps);
        if paints {
            edit = edit.with_value(charge.value);
            if charge.has_temperature {
                edit = edit.with_temperature(charge.temperature);
            }
        }
        Ok(edit)
    }
}

impl SiltEmitter {
    fn emitter(&self, world: &World) -> Result<Emitter> {
        let shape = self.shape.shape()?;
        let material = material_of(world, self.material)?;
        let mut emitter = if self.drains { Emitter::drain(shape) } else { Emitter::source(material, shape, self.rate) };
        if material != MaterialId::AIR {
            emitter = emitter.with_material(material);
        }
        if self.rate != 0.0 {
            emitter = emitter.with_rate(self.rate);
        }
        if self.is_aimed {
            emitter = emitter.with_velocity(self.velocity);
        }
        if self.charge.has_temperature {
            emitter = emitter.with_temperature(self.charge.temperature);
        }
        if self.until != 0 {
            emitter = emitter.until(self.until);
        }
        Ok(emitter.with_value(self.charge.value))
    }
}

/// Applies some edits in order, or none if one is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_edit(world: *mut SiltWorld, edits: *const SiltEdit, count: usize) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        world.edit(&slice(edits, count)?.iter().map(|edit| edit.edit_in(world, edit.shape.shape()?)).collect::<Result<Vec<Edit>>>()?)?;
    }
}

/// Starts a source or a drain.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_add_emitter(world: *mut SiltWorld, emitter: *const SiltEmitter, id: *mut u64) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let id = out(id)?;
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

/// Lists the sources and drains.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_emitters(
    world: *const SiltWorld,
    emitters: *mut SiltRunningEmitter,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.emitters().map(|(id, emitter)| SiltRunningEmitter {
            id: id.to_bits(),
            bounds: emitter.shape().bounds().into(),
            material: emitter.material().map_or(0, |material| material.index().into()),
            drains: emitter.is_drain(),
        });
        list(all, emitters, capacity, count)?;
    }
}
