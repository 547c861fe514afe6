//! Memory for planes, cut from slabs of huge pages.
//!
//! A step reads a few rows from each of hundreds of planes. On pages of 4 KiB nearly every such row costs a walk of the
//! page table, and scattered pages fill the second cache unevenly. All worlds of a process share the slabs.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytemuck::{Zeroable, ZeroableInOption};

/// Two huge pages, of which the planes of chunks leave only 0.3% over.
const SLAB: usize = 4 << 20;
const LINE: usize = 64;
/// The range of a lone plane of numbers, which heat and gas take and give back in every tick.
pub(crate) const PLANE: usize = 16_448;
const MOST_SPARE: usize = 1024;

type Slab = Box<dyn DerefMut<Target = [u8]> + Send>;

/// It comes from the heap where the system has no more to map, as what the heap holds free counts as available.
fn new_slab() -> Option<Slab> {
    #[cfg(all(target_os = "linux", not(miri)))]
    if let Ok(memory) = memmap2::MmapMut::map_anon(SLAB) {
        // Where the system has no huge pages, small ones serve.
        _ = memory.advise(memmap2::Advice::HugePage);
        return Some(Box::new(memory));
    }
    Some(Box::new(bytemuck::allocation::try_zeroed_vec::<u8>(SLAB + LINE).ok()?))
}

/// Asks for so many more bytes, gives them back untouched, and says whether they could be had.
pub fn is_available(bytes: usize) -> bool {
    #[cfg(all(target_os = "linux", not(miri)))]
    if memmap2::MmapMut::map_anon(bytes).is_ok() {
        return true;
    }
    let mut trial: Vec<u8> = Vec::new();
    let is_granted = trial.try_reserve_exact(bytes).is_ok();
    // An allocation that is never used could be optimised away.
    std::hint::black_box(&trial);
    is_granted
}

struct Slabs {
    /// By the address of their first whole cache line.
    slabs: BTreeMap<usize, Slab>,
    /// The length of each free range by its address, and the same ranges by their length.
    free: BTreeMap<usize, usize>,
    by_length: BTreeSet<(usize, usize)>,
    /// Planes that have been given back, and wait for their next use without a search. They are never more than those in use.
    spare: Vec<usize>,
    planes_in_use: usize,
}

fn slabs() -> MutexGuard<'static, Slabs> {
    // Waiting for a lock of parking_lot's would keep a shared library from unloading.
    static SLABS: Mutex<Slabs> = Mutex::new(Slabs::new());
    SLABS.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Slabs {
    const fn new() -> Self {
        Self {
            slabs: BTreeMap::new(),
            free: BTreeMap::new(),
            by_length: BTreeSet::new(),
            spare: Vec::new(),
            planes_in_use: 0,
        }
    }

    fn list(&mut self, address: usize, length: usize) {
        self.free.insert(address, length);
        self.by_length.insert((length, address));
    }

    fn unlist(&mut self, address: usize) -> usize {
        let length = self.free.remove(&address).unwrap_or(0);
        self.by_length.remove(&(length, address));
        length
    }

    /// The start of a free range.
    fn take(&mut self, length: usize) -> Option<usize> {
        let spare = self.spare.pop_if(|_| length == PLANE);
        let address = spare.or_else(|| self.cut(length))?;
        self.planes_in_use += usize::from(length == PLANE);
        Some(address)
    }

    fn give_back(&mut self, address: usize, length: usize) {
        if length != PLANE {
            return self.join(address, length);
        }
        self.planes_in_use -= 1;
        self.spare.push(address);
        while self.spare.len() > self.planes_in_use.min(MOST_SPARE) {
            self.spare.pop().into_iter().for_each(|address| self.join(address, PLANE));
        }
    }

    /// From the shortest free range that is long enough.
    fn cut(&mut self, length: usize) -> Option<usize> {
        let (room, address) = self.by_length.range((length, 0)..).next().copied().or_else(|| {
            let mut slab = new_slab()?;
            let address = (**slab).as_mut_ptr().expose_provenance().next_multiple_of(LINE);
            self.slabs.insert(address, slab);
            Some((SLAB, address))
        })?;
        self.unlist(address);
        if room > length {
            self.list(address + length, room - length);
        }
        Some(address)
    }

    fn join(&mut self, mut address: usize, mut length: usize) {
        if !self.slabs.contains_key(&(address + length)) {
            length += self.unlist(address + length);
        }
        let before = self.free.range(..address).next_back().filter(|&(start, room)| start + room == address);
        if let Some((&start, _)) = before.filter(|_| !self.slabs.contains_key(&address)) {
            (address, length) = (start, length + self.unlist(start));
        }
        // One empty slab is kept, or a chunk that comes and goes would map one each time.
        if length == SLAB && self.by_length.last().is_some_and(|longest| longest.0 == SLAB) {
            self.slabs.remove(&address);
        } else {
            self.list(address, length);
        }
        // Once the last world is gone nothing stays, so that a library can be unloaded without a leak.
        if self.slabs.len() == 1 && self.by_length.last().is_some_and(|longest| longest.0 == SLAB) {
            *self = Self::new();
        }
    }
}

/// A box in a slab.
#[repr(transparent)]
pub struct Paged<T>(NonNull<T>);

// SAFETY: it owns its value alone, as a box does.
unsafe impl<T: Send> Send for Paged<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Paged<T> {}
// SAFETY: it has the layout of a pointer that is never null, so zeros are `None`.
unsafe impl<T> ZeroableInOption for Paged<T> {}

impl<T> Paged<T> {
    const LENGTH: usize = {
        assert!(align_of::<T>() <= LINE && size_of::<T>() > 0 && size_of::<T>() <= SLAB);
        size_of::<T>().next_multiple_of(LINE)
    };

    /// A range for one value, which is yet to be written.
    fn room() -> NonNull<T> {
        let address = slabs().take(Self::LENGTH).unwrap_or(0);
        NonNull::new(std::ptr::with_exposed_provenance_mut::<T>(address))
            .unwrap_or_else(|| std::alloc::handle_alloc_error(std::alloc::Layout::new::<T>()))
    }

    /// Where the value lies. It makes no reference to it.
    #[inline(always)]
    pub fn as_ptr(&self) -> *mut T {
        self.0.as_ptr()
    }
}

/// All zeros.
impl<T: Zeroable> Default for Paged<T> {
    fn default() -> Self {
        let value = Self::room();
        // SAFETY: the range is in a slab, aligned, long enough and no one else's.
        unsafe { value.write_bytes(0, 1) };
        Self(value)
    }
}

impl<T: Zeroable + Copy> Clone for Paged<T> {
    fn clone(&self) -> Self {
        let copy = Self::room();
        // SAFETY: the range is in a slab, aligned, long enough and no one else's, and the value is `Copy`.
        unsafe { copy.copy_from_nonoverlapping(self.0, 1) };
        Self(copy)
    }

    fn clone_from(&mut self, other: &Self) {
        **self = **other;
    }
}

impl<T> Drop for Paged<T> {
    fn drop(&mut self) {
        // SAFETY: the value is valid, and is not used again.
        unsafe { self.0.drop_in_place() };
        slabs().give_back(self.0.addr().get(), Self::LENGTH);
    }
}

impl<T> Deref for Paged<T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        // SAFETY: zeros were a valid value, and its slab stays until the range is given back.
        unsafe { self.0.as_ref() }
    }
}

impl<T> DerefMut for Paged<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: as above, and the box is borrowed alone.
        unsafe { self.0.as_mut() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Dice;

    #[test]
    fn ranges_never_overlap_and_all_slabs_are_given_back() {
        let (mut slabs, mut taken) = (Slabs::new(), Vec::new());
        for round in 0..6 {
            for length in [144_128, 33_088, PLANE, 1_200_000].repeat(12) {
                taken.push((slabs.take(length).unwrap(), length));
            }
            taken.sort_unstable();
            assert!(taken.windows(2).all(|pair| pair[0].0 + pair[0].1 <= pair[1].0));
            assert!(taken.iter().all(|&(at, length)| at + length <= slabs.slabs.range(..=at).last().unwrap().0 + SLAB));
            Dice::new(1, round).shuffle(&mut taken);
            taken.split_off(taken.len() / 2).into_iter().for_each(|(at, length)| slabs.give_back(at, length));
        }
        taken.into_iter().for_each(|(at, length)| slabs.give_back(at, length));
        assert_eq!((slabs.slabs.len(), slabs.free.len()), (0, 0));
    }
}
