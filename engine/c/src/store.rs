//! A store of the host's own, for an endless map.

use std::ffi::c_void;
use std::io;

use siltwater::Store;

use crate::guard::{Result, borrow_mut, guard, slice};

/// Takes the bytes that a store returns.
pub struct SiltBytes(Option<Vec<u8>>);

/// Bytes by chunk, which last once they have been saved. Each function returns false if it fails, and must then have
/// lost nothing. `get` may be called while `save` runs on another thread.
#[repr(C)]
pub struct SiltStore {
    /// It is passed to each.
    user: *mut c_void,
    /// Gives `silt_bytes_set` what was last put for a chunk, if anything.
    get: Option<unsafe extern "C" fn(user: *mut c_void, column: i32, row: i32, bytes: *mut SiltBytes) -> bool>,
    /// Replaces that, but not yet in the last save.
    put:
        Option<unsafe extern "C" fn(user: *mut c_void, column: i32, row: i32, bytes: *const u8, length: usize) -> bool>,
    /// Makes all that has been put, with a world, the last save: whole, or not at all.
    save: Option<unsafe extern "C" fn(user: *mut c_void, world: *const u8, length: usize) -> bool>,
    /// Drops all that has been put since the last save, and gives `silt_bytes_set` the world of that, if there is one.
    revert: Option<unsafe extern "C" fn(user: *mut c_void, world: *mut SiltBytes) -> bool>,
}

/// Copies the answer of a store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_bytes_set(answer: *mut SiltBytes, bytes: *const u8, length: usize) -> bool {
    guard! { borrow_mut(answer)?.0 = Some(slice(bytes, length)?.to_vec()); }
}

pub(crate) struct HostStore(SiltStore);

// SAFETY: the header says from which threads the host's functions are called, and nothing else uses its pointer.
unsafe impl Send for HostStore {}
// SAFETY: as above.
unsafe impl Sync for HostStore {}

impl HostStore {
    pub(crate) fn new(store: SiltStore) -> Result<Self> {
        let is_whole = store.get.is_some() && store.put.is_some() && store.save.is_some() && store.revert.is_some();
        Ok(is_whole.then_some(Self(store)).ok_or("a function of the store is null")?)
    }
}

macro_rules! call {
    ($store:expr, $function:ident($($argument:expr),*)) => {
        // SAFETY: the host vouches for its function, which is given its own pointer and others that outlive the call.
        match $store.0.$function.is_some_and(|function| unsafe { function($store.0.user, $($argument),*) }) {
            true => Ok(()),
            false => Err(io::Error::other(concat!("the store's `", stringify!($function), "` has failed"))),
        }
    };
}

impl Store for HostStore {
    fn get(&self, [column, row]: [i32; 2]) -> io::Result<Option<Vec<u8>>> {
        let mut answer = SiltBytes(None);
        call!(self, get(column, row, &mut answer)).and(Ok(answer.0))
    }

    fn put(&self, [column, row]: [i32; 2], bytes: &[u8]) -> io::Result<()> {
        call!(self, put(column, row, bytes.as_ptr(), bytes.len()))
    }

    fn save(&self, world: &[u8]) -> io::Result<()> {
        call!(self, save(world.as_ptr(), world.len()))
    }

    fn revert(&self) -> io::Result<Option<Vec<u8>>> {
        let mut answer = SiltBytes(None);
        call!(self, revert(&mut answer)).and(Ok(answer.0))
    }
}
