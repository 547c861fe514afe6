//! The one list of a cell's planes. Reading, writing, copying, hashing and saving all follow from it.

use bytemuck::Zeroable;

use super::AREA;
use super::fields::{CHANNELS, Carried, Fields};
use super::phase::phase_of;
use super::planar::{Bytes, Floats, Planar, PlaneList};
use crate::base::pages::Paged;
use crate::simd::{Mask, Simd};

macro_rules! planes {
    (
        common { $($(#[$doc:meta])* $common:ident: $type:ty,)* }
        particles { $($(#[$own_doc:meta])* $own:ident: $own_type:ty,)* }
    ) => {
        /// One cell, copied out of its planes. All zeros is air.
        #[derive(Clone, Copy, Debug, PartialEq, Zeroable)]
        pub struct Cell {
            $($(#[$doc])* pub $common: $type,)*
            $($(#[$own_doc])* #[doc = "Only particles have it."] pub $own: $own_type,)*
            /// Its planes exist only where it is not zero.
            pub carried: Carried,
        }

        /// The planes of one chunk.
        #[derive(Zeroable)]
        #[repr(C, align(64))]
        pub struct Cells {
            $($(#[$doc])* pub $common: <$type as Planar>::Planes,)*
            particles: Option<Paged<Particles>>,
            /// The planes of heat, of the host's value, of pores and of gas.
            pub fields: Fields,
        }

        /// The planes that only particles have. They hold junk in other cells, and exist only where particles may come.
        #[derive(Clone, Copy, Zeroable)]
        #[repr(C, align(64))]
        pub struct Particles {
            $($(#[$own_doc])* pub $own: <$own_type as Planar>::Planes,)*
        }

        impl Cell {
            /// Shows each number to `number` and each byte to `byte`, in the order of the planes.
            #[inline(always)]
            fn visit(&mut self, mut number: impl FnMut(&mut f32), mut byte: impl FnMut(&mut u8)) {
                $(self.$common.visit(&mut number, &mut byte);)*
                $(self.$own.visit(&mut number, &mut byte);)*
            }
        }

        impl Cells {
            /// Copies a cell out, while other threads may write other cells.
            ///
            /// # Safety
            /// `cells` is valid, and no other thread writes this cell.
            #[cfg_attr(not(unoptimised), inline(always))]
            pub unsafe fn read(cells: *const Self, index: usize) -> Cell {
                // SAFETY: the caller's promise covers each plane.
                unsafe {
                    let mut cell = Cell { $($common: Planar::read(&raw const (*cells).$common, index),)* ..Cell::AIR };
                    let particles = Self::raw_particles(cells);
                    if phase_of(cell.phase).is_particle() && !particles.is_null() {
                        $(cell.$own = Planar::read(&raw const (*particles).$own, index);)*
                    }
                    for (value, plane) in cell.carried.iter_mut().zip(Self::raw_carried(cells)) {
                        *value = if plane.is_null() { 0.0 } else { (*plane)[index] };
                    }
                    cell
                }
            }

            /// Copies a cell in, while other threads may use other cells.
            ///
            /// # Safety
            /// `cells` is valid, and no other thread reads or writes this cell.
            #[cfg_attr(not(unoptimised), inline(always))]
            pub unsafe fn write(cells: *mut Self, index: usize, cell: &Cell) {
                // SAFETY: the caller's promise covers each plane.
                unsafe {
                    $(cell.$common.write(&raw mut (*cells).$common, index);)*
                    for (value, plane) in cell.carried.into_iter().zip(Self::raw_carried(cells)) {
                        if !plane.is_null() {
                            (*plane)[index] = value;
                        }
                    }
                    let particles = Self::raw_particles(cells);
                    if phase_of(cell.phase).is_particle() {
                        assert!(!particles.is_null(), "a chunk is readied for the particles that come");
                        $(cell.$own.write(&raw mut (*particles).$own, index);)*
                    } else if !particles.is_null() {
                        // Moves look for their queue in this plane, whatever the phase.
                        cell.contact.write(&raw mut (*particles).contact, index);
                    }
                }
            }

            /// Copies `count` cells from the same place in `other`, without the planes that only particles have.
            #[inline(always)]
            pub(crate) fn copy_common(&mut self, other: &Self, first: usize, count: usize) {
                $(<$type>::copy(&mut self.$common, &other.$common, first, count);)*
            }

            /// Copies some cells of the planes that only particles have.
            #[inline(always)]
            pub(crate) fn copy_particles(&mut self, other: &Self, first: usize, count: usize) {
                if let Some(particles) = &mut self.particles {
                    $(<$own_type>::copy(&mut particles.$own, &other.particles().$own, first, count);)*
                }
            }

            /// Puts a cell that is no particle into some cells of air.
            pub fn spread(&mut self, cell: &Cell, indices: std::ops::Range<usize>) {
                assert!(indices.end <= AREA && !cell.phase().is_particle());
                if cell.carried != Carried::default() {
                    indices.clone().for_each(|index| self.set_carried(index, cell.carried));
                }
                // SAFETY: the planes are borrowed alone.
                $(indices.clone().for_each(|index| unsafe { cell.$common.write(&raw mut self.$common, index) });)*
            }

            /// The planes that all matter has, and then those of particles if they are asked for.
            pub fn planes(&self, with_particles: bool) -> PlaneList<&Floats, &Bytes> {
                let mut list = PlaneList::default();
                $(<$type>::list(&self.$common, &mut list);)*
                if with_particles {
                    $(<$own_type>::list(&self.particles().$own, &mut list);)*
                }
                list
            }

            /// All planes that there are.
            pub(crate) fn planes_mut(&mut self) -> PlaneList<&mut Floats, &mut Bytes> {
                let mut list = PlaneList::default();
                $(<$type>::list_mut(&mut self.$common, &mut list);)*
                if let Some(particles) = self.particles.as_deref_mut() {
                    $(<$own_type>::list_mut(&mut particles.$own, &mut list);)*
                }
                list
            }

            /// Asks for a cell's memory ahead of its use, without the planes that only particles have.
            #[inline(always)]
            pub(crate) fn prefetch_common<L: Simd>(&self, index: usize) {
                $(<$type as Planar>::prefetch::<L>(&self.$common, index);)*
            }

            /// Moves the particles in the lanes of `mask` to other lanes, and leaves air.
            #[inline(always)]
            pub(crate) fn shift<L: Simd>(&mut self, from: usize, to: usize, mask: Mask<L>) {
                $(<$type>::shift::<L>(&mut self.$common, from, to, mask);)*
                for plane in self.fields.carried.iter_mut().flatten() {
                    f32::shift::<L>(plane, from, to, mask);
                }
                let particles = self.particles_mut();
                $(<$own_type>::shift::<L>(&mut particles.$own, from, to, mask);)*
            }

            /// The lanes from `first` on in which any plane differs from that of `other`.
            #[inline(always)]
            pub(crate) fn differs<L: Simd>(&self, other: &Self, first: usize) -> Mask<L> {
                $(<$type>::differs::<L>(&self.$common, &other.$common, first))|*
                    | $(<$own_type>::differs::<L>(&self.particles().$own, &other.particles().$own, first))|*
            }
        }
    };
}

planes! {
    common {
        /// The material's [`Phase`](super::Phase).
        phase: u8,
        /// The material's id; in a mix of liquids, that of the largest part.
        material: u8,
        /// The motion state and its timer: see [`crate::cell::motion`].
        motion: u8,
        /// How much of the cell is matter.
        fill: f32,
        /// The centre of mass, from the cell's centre. Past ±0.5 a particle is waiting to move.
        com: [f32; 2],
        /// In cells a step.
        velocity: [f32; 2],
        /// At the cell's centre.
        pressure: f32,
        /// What it remembers of the weight on it: see [`stress`](super::stress).
        stress: [f32; 2],
    }
    particles {
        /// The part of the pressure that diffuses and decays.
        impact: f32,
        /// See [`contact`](super::contact).
        contact: u8,
        /// A brightness that travels with the grain.
        shade: u8,
        /// What the unbroken line of particles ends at, in each direction.
        ends: u8,
        /// The liquid at those ends.
        ambient: u8,
    }
}

impl Cell {
    /// How many planes hold numbers.
    pub const NUMBERS: usize = 9;
    /// How many planes hold bytes.
    pub const BYTES: usize = 7;
    /// How many of each all matter has. They come first.
    pub(crate) const COMMON: [usize; 2] = [8, 3];

    /// Its numbers and its bytes, in the order of the planes.
    #[inline(always)]
    pub fn flatten(mut self) -> ([f32; Self::NUMBERS], [u8; Self::BYTES]) {
        let mut numbers = [0.0; Self::NUMBERS];
        let mut bytes = [0; Self::BYTES];
        let mut counts = (0, 0);
        self.visit(
            |number| (numbers[counts.0], counts.0) = (*number, counts.0 + 1),
            |byte| (bytes[counts.1], counts.1) = (*byte, counts.1 + 1),
        );
        (numbers, bytes)
    }

    /// The converse of [`Cell::flatten`]. Planes for which there is no value are zero.
    pub fn unflatten(numbers: impl IntoIterator<Item = f32>, bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut cell = Self::AIR;
        let mut numbers = numbers.into_iter();
        let mut bytes = bytes.into_iter();
        cell.visit(|number| *number = numbers.next().unwrap_or(0.0), |byte| *byte = bytes.next().unwrap_or(0));
        cell
    }
}

static NO_PARTICLES: Particles = bytemuck::zeroed();

impl Cells {
    /// The planes that only particles have.
    #[inline(always)]
    pub fn particles(&self) -> &Particles {
        self.particles.as_deref().unwrap_or(&NO_PARTICLES)
    }

    /// The planes of particles, in a chunk that [expects](Self::expect_particles) them.
    #[inline(always)]
    pub fn particles_mut(&mut self) -> &mut Particles {
        self.particles.as_deref_mut().expect("a chunk is readied for the particles that come")
    }

    /// Makes those planes, or frees them.
    pub fn expect_particles(&mut self, expected: bool) {
        self.particles = expected.then(|| self.particles.take().unwrap_or_default());
    }

    /// Where they are, or null. It makes no reference to any cell.
    ///
    /// # Safety
    /// `cells` is valid, and no other thread makes or frees the planes.
    #[inline(always)]
    pub unsafe fn raw_particles(cells: *const Self) -> *mut Particles {
        // SAFETY: an optional box has the layout of a pointer.
        unsafe { (&raw const (*cells).particles).cast::<*mut Particles>().read() }
    }

    /// The planes of what matter carries, each of which may be null.
    #[inline(always)]
    unsafe fn raw_carried(cells: *const Self) -> [*mut Floats; CHANNELS.len()] {
        // SAFETY: as above.
        unsafe { (&raw const (*cells).fields.carried).cast::<[*mut Floats; CHANNELS.len()]>().read() }
    }

    /// The memory that all planes take.
    pub fn bytes(&self) -> usize {
        size_of::<Self>()
            + self.particles.as_deref().map_or(0, size_of_val)
            + self.fields.iter().count() * size_of::<Floats>()
    }

    /// Copies a cell out.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Cell {
        // SAFETY: nothing writes through a shared reference.
        unsafe { Self::read(self, index) }
    }

    /// Copies a cell in.
    #[inline(always)]
    pub fn set(&mut self, index: usize, cell: &Cell) {
        if cell.phase().is_particle() && self.particles.is_none() {
            self.expect_particles(true);
        }
        if cell.carried != Carried::default() {
            self.set_carried(index, cell.carried);
        }
        // SAFETY: the reference is the only one.
        unsafe { Self::write(self, index, cell) }
    }

    /// What one cell's matter carries.
    #[inline(always)]
    pub fn carried(&self, index: usize) -> Carried {
        let mut carried = Carried::default();
        for (value, plane) in carried.iter_mut().zip(&self.fields.carried) {
            *value = plane.as_ref().map_or(0.0, |plane| plane[index]);
        }
        carried
    }

    /// Changes that, and makes any plane that it needs.
    #[inline(always)]
    pub fn set_carried(&mut self, index: usize, carried: Carried) {
        for (plane, value) in self.fields.carried.iter_mut().zip(carried) {
            if plane.is_some() || value != 0.0 {
                plane.get_or_insert_default()[index] = value;
            }
        }
    }
}
