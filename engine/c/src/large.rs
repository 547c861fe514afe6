//! Focus areas, the running hash, saves on another thread, and endless maps.

use std::any::TypeId;
use std::ffi::{c_char, c_void};

use siltwater::{DiskStore, Focus, Map, MemoryStore, Plot, Save, Scrolled, Store};

use crate::guard::{Result, borrow, borrow_mut, guard, list, out, slice, text};
use crate::shapes::SiltRect;
use crate::store::{HostStore, SiltStore};
use crate::thread::on_fresh_thread;
use crate::world::{SiltCheckpoint, SiltWorld, boxed};

/// An area that runs, and the cells that it moves by in each step.
#[repr(C)]
pub struct SiltFocus {
    area: SiltRect,
    velocity: [f32; 2],
}

/// What a scroll has done: what it has added to each place, and the chunks that it has generated.
/// Their list lasts until the next call on the map.
#[repr(C)]
pub struct SiltScrolled {
    shift: [i64; 2],
    generated: *const SiltRect,
    count: usize,
}

/// Sets the material of each of a new chunk's 64 x 64 cells, row by row. They start as air. `x` and `y` are its first cell's
/// place on the map.
pub type SiltGenerate = Option<unsafe extern "C" fn(user: *mut c_void, x: i64, y: i64, materials: *mut u8)>;

/// An endless map, over which one world scrolls.
pub struct SiltMap {
    map: Map,
    is_on_disk: bool,
    generated: Vec<SiltRect>,
}

/// A world and its map at one moment, yet to be written.
pub struct SiltSave {
    save: Save,
    is_on_disk: bool,
}

/// Replaces the areas that run. Outside them all is paused. With none, for which `areas` may be null, the whole world runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_focus(world: *mut SiltWorld, areas: *const SiltFocus, count: usize) -> bool {
    guard! {
        let focus = |focus: &SiltFocus| Focus::new(focus.area.into()).with_velocity(focus.velocity);
        borrow_mut(world)?.world.set_focus(&Vec::from_iter(slice(areas, count)?.iter().map(focus)))?;
    }
}

/// Whether a cell lies outside all that runs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_is_paused(world: *const SiltWorld, x: i32, y: i32, paused: *mut bool) -> bool {
    guard! { out(paused)?.write(borrow(world)?.world.is_paused([x, y])); }
}

/// Writes a checkpoint as a snapshot file. Any thread may do so while the world goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_checkpoint_save(checkpoint: *const SiltCheckpoint, path: *const c_char) -> bool {
    guard! {
        let checkpoint = &borrow(checkpoint)?.0;
        let path = text(path)?;
        on_fresh_thread(|| checkpoint.save(path))?;
    }
}

/// Where a world's cell (0, 0) lies on its map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_origin(world: *const SiltWorld, x: *mut i64, y: *mut i64) -> bool {
    guard! {
        let origin = borrow(world)?.world.origin();
        out(x)?.write(origin[0]);
        out(y)?.write(origin[1]);
    }
}

fn new_map<S: Store + 'static>(generate: SiltGenerate, user: *mut c_void, store: S) -> Result<*mut SiltMap> {
    let generate = generate.ok_or("the generator is null")?;
    let user = user.expose_provenance();
    let generator = move |plot: &mut Plot| {
        let [x, y] = plot.corner();
        let mut indices = [0; (Map::CHUNK * Map::CHUNK) as usize];
        // SAFETY: the host vouches for its function, which is given its own pointer and a whole chunk's bytes.
        unsafe { generate(std::ptr::with_exposed_provenance_mut(user), x, y, indices.as_mut_ptr()) };
        plot.fill_with_indices(&indices);
    };
    let is_on_disk = TypeId::of::<S>() == TypeId::of::<DiskStore>();
    Ok(Box::into_raw(Box::new(SiltMap { map: Map::new(generator, store), is_on_disk, generated: Vec::new() })))
}

/// Makes a map that is stored in a file, or in memory if `path` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_new(
    generate: SiltGenerate,
    user: *mut c_void,
    path: *const c_char,
    map: *mut *mut SiltMap,
) -> bool {
    guard! {
        out(map)?.write(match path.is_null() {
            true => new_map(generate, user, MemoryStore::default())?,
            false => {
                let path = text(path)?;
                new_map(generate, user, on_fresh_thread(|| DiskStore::open(path))?)?
            }
        });
    }
}

/// Makes a map with a store of the host's own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_with_store(
    generate: SiltGenerate,
    user: *mut c_void,
    store: SiltStore,
    map: *mut *mut SiltMap,
) -> bool {
    guard! { out(map)?.write(new_map(generate, user, HostStore::new(store)?)?); }
}

/// Frees a map, without saving. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_free(map: *mut SiltMap) {
    guard! { (!map.is_null()).then(|| Box::from_raw(map)); };
}

impl SiltMap {
    fn report(&mut self, work: impl FnOnce(&mut Map) -> siltwater::Result<Scrolled>) -> Result<SiltScrolled> {
        let Scrolled { shift, generated, .. } = work(&mut self.map)?;
        self.generated = generated.into_iter().map(SiltRect::from).collect();
        Ok(SiltScrolled { shift, generated: self.generated.as_ptr(), count: self.generated.len() })
    }
}

/// Makes the world of the map's last save, or gives null if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_open(map: *mut SiltMap, world: *mut *mut SiltWorld) -> bool {
    guard! { out(world)?.write(borrow_mut(map)?.map.open()?.map_or(Ok(std::ptr::null_mut()), |world| boxed(Ok(world)))?); }
}

/// Puts an empty world on a new map, with its first cell in the corner of a chunk. Its sides must be multiples of 64, from 192.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_start(
    map: *mut SiltMap,
    world: *mut SiltWorld,
    column: i32,
    row: i32,
    scrolled: *mut SiltScrolled,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let scrolled = out(scrolled)?;
        scrolled.write(borrow_mut(map)?.report(|map| map.start(world, [column, row]))?);
    }
}

/// Moves the world by so many chunks. After an error, which names the chunk, the world and the map are as they were.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_scroll(
    map: *mut SiltMap,
    world: *mut SiltWorld,
    columns: i32,
    rows: i32,
    scrolled: *mut SiltScrolled,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let scrolled = out(scrolled)?;
        scrolled.write(borrow_mut(map)?.report(|map| map.scroll(world, [columns, rows]))?);
    }
}

/// Scrolls, if need be, so that a point of the world lies within a chunk of its middle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_follow(
    map: *mut SiltMap,
    world: *mut SiltWorld,
    x: f32,
    y: f32,
    scrolled: *mut SiltScrolled,
) -> bool {
    guard! {
        let world = &mut borrow_mut(world)?.world;
        let scrolled = out(scrolled)?;
        scrolled.write(borrow_mut(map)?.report(|map| map.follow(world, [x, y]))?);
    }
}

/// Takes a save of the world and the map, at the cost of a checkpoint. It must be given to `silt_save_write`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_save(map: *mut SiltMap, world: *mut SiltWorld, save: *mut *mut SiltSave) -> bool {
    guard! {
        let SiltMap { map, is_on_disk, .. } = borrow_mut(map)?;
        let save = out(save)?;
        let taken = SiltSave { save: map.save(&mut borrow_mut(world)?.world)?, is_on_disk: *is_on_disk };
        save.write(Box::into_raw(Box::new(taken)));
    }
}

/// Writes a save, whole or not at all, and frees it either way. Any thread may do so while the world goes on.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_save_write(save: *mut SiltSave) -> bool {
    guard! {
        let SiltSave { save, is_on_disk } = *Box::from_raw(borrow_mut(save)?);
        // A store of the host's own is called on the host's thread.
        if is_on_disk { on_fresh_thread(|| save.write())? } else { save.write()? }
    }
}

/// Lists the areas that run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_focus(
    world: *const SiltWorld,
    areas: *mut SiltFocus,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list(borrow(world)?.world.focus().iter().map(|focus| SiltFocus { area: focus.area().into(), velocity: focus.velocity() }), areas, capacity, count)?; }
}

/// Makes a map in memory whose store refuses more than `bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_map_with_limit(
    generate: SiltGenerate,
    user: *mut c_void,
    bytes: usize,
    map: *mut *mut SiltMap,
) -> bool {
    guard! { out(map)?.write(new_map(generate, user, MemoryStore::with_limit(bytes))?); }
}
