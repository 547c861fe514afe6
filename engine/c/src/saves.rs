//! Snapshots in memory.

use siltwater::World;

use crate::guard::{borrow, borrow_mut, guard, list, out, slice};
use crate::world::{SiltCheckpoint, SiltWorld, boxed};

/// Bytes that the library has made. Free them with `silt_snapshot_free`.
#[repr(C)]
pub struct SiltSnapshot {
    bytes: *mut u8,
    length: usize,
}

impl From<Vec<u8>> for SiltSnapshot {
    fn from(bytes: Vec<u8>) -> Self {
        Self { length: bytes.len(), bytes: Box::into_raw(bytes.into_boxed_slice()).cast() }
    }
}

/// Everything that decides a world's future.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_snapshot(world: *const SiltWorld, snapshot: *mut SiltSnapshot) -> bool {
    guard! { out(snapshot)?.write(borrow(world)?.world.snapshot()?.into()); }
}

/// Gives the snapshot of a checkpoint. Any thread may ask while the world goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_checkpoint_snapshot(
    checkpoint: *const SiltCheckpoint,
    snapshot: *mut SiltSnapshot,
) -> bool {
    guard! { out(snapshot)?.write(borrow(checkpoint)?.0.snapshot()?.into()); }
}

/// The steps that its world had taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_checkpoint_steps(checkpoint: *const SiltCheckpoint, steps: *mut u64) -> bool {
    guard! { out(steps)?.write(borrow(checkpoint)?.0.steps()); }
}

/// Makes a world from a snapshot that unpacks to at most `limit` bytes. Any bytes are safe to pass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_world_from_snapshot(
    bytes: *const u8,
    length: usize,
    limit: u64,
    world: *mut *mut SiltWorld,
) -> bool {
    guard! { out(world)?.write(boxed(World::from_snapshot(slice(bytes, length)?, limit))?); }
}

/// Frees one that is as it was given, or all zeros.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_snapshot_free(snapshot: SiltSnapshot) {
    guard! { (!snapshot.bytes.is_null()).then(|| Box::from_raw(std::ptr::slice_from_raw_parts_mut(snapshot.bytes, snapshot.length))); };
}

/// Copies some bytes of the host's own into a world. They go with each checkpoint, snapshot and save of a map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_user_data(world: *mut SiltWorld, bytes: *const u8, length: usize) -> bool {
    guard! { borrow_mut(world)?.world.set_user_data(slice(bytes, length)?); }
}

/// Lists those bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_user_data(
    world: *const SiltWorld,
    bytes: *mut u8,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.user_data().iter().copied(), bytes, capacity, count)?; }
}
