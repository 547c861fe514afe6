//! The one list of a cell's planes. Reading, writing, copying, hashing and saving all follow from it.

use bytemuck::Zeroable;

use super::{AREA, Carried, Fields, phase_of};
use crate::lanes::{Lanes, Mask, Real};
use crate::pages::Paged;

/// A number for each cell, row by row. One cache line more keeps the planes off each other's cache sets.
pub type Floats = [f32; AREA + 16];
/// A byte for each cell, padded like [`Floats`].
pub type Bytes = [u8; AREA + 64];

/// A value of a cell, which lies in one plane or in two.
pub trait Planar: Copy {
    /// Where a chunk keeps it.
    type Planes;

    /// # Safety
    /// As for [`Cells::read`].
    unsafe fn read(planes: *const Self::Planes, index: usize) -> Self;
    /// # Safety
    /// As for [`Cells::write`].
    unsafe fn write(self, planes: *mut Self::Planes, index: usize);
    /// Copies `count` cells.
    fn copy(to: &mut Self::Planes, from: &Self::Planes, first: usize, count: usize);
    /// Moves the lanes of `mask`, and leaves zero.
    fn shift<L: Lanes>(planes: &mut Self::Planes, from: usize, to: usize, mask: Mask<L>);
    /// Asks for a cell's memory ahead of its use.
    fn prefetch<L: Lanes>(planes: &Self::Planes, index: usize);
    /// The lanes from `first` on in which two chunks differ.
    fn differs<L: Lanes>(a: &Self::Planes, b: &Self::Planes, first: usize) -> Mask<L>;
    /// Shows the value to the one of the two visitors that takes its type.
    fn visit(&mut self, number: &mut impl FnMut(&mut f32), byte: &mut impl FnMut(&mut u8));
    /// Adds its planes to the one of the two lists that takes their type.
    fn list<'a>(planes: &'a Self::Planes, to: &mut PlaneList<&'a Floats, &'a Bytes>);
    /// The same, for writing.
    fn list_mut<'a>(planes: &'a mut Self::Planes, to: &mut PlaneList<&'a mut Floats, &'a mut Bytes>);
}

/// Something for each plane of numbers and for each of bytes, in the order of the planes.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct PlaneList<N, B> {
    pub numbers: Vec<N>,
    pub bytes: Vec<B>,
}

impl<N, B> Default for PlaneList<N, B> {
    fn default() -> Self {
        Self { numbers: Vec::new(), bytes: Vec::new() }
    }
}

macro_rules! single_plane {
    ($type:ty, $plane:ty, $load:ident, $store:ident, $list:ident, |$number:ident, $byte:ident| $visitor:ident) => {
        impl Planar for $type {
            type Planes = $plane;

            #[inline(always)]
            unsafe fn read(plane: *const $plane, index: usize) -> Self {
                // SAFETY: the caller may read this element, and no reference to any other is made.
                unsafe { (*plane)[index] }
            }

            #[inline(always)]
            unsafe fn write(self, plane: *mut $plane, index: usize) {
                // SAFETY: the caller may write this element, and no reference to any other is made.
                unsafe { (*plane)[index] = self }
            }

            #[inline(always)]
            fn copy(to: &mut $plane, from: &$plane, first: usize, count: usize) {
                to[first..first + count].copy_from_slice(&from[first..first + count]);
            }

            #[inline(always)]
            fn shift<L: Lanes>(plane: &mut $plane, from: usize, to: usize, mask: Mask<L>) {
                let moving = Real::<L>::$load(&plane[from..]);
                mask.select(moving, Real::$load(&plane[to..])).$store(&mut plane[to..]);
                moving.keep(!mask).$store(&mut plane[from..]);
            }

            #[inline(always)]
            fn prefetch<L: Lanes>(plane: &$plane, index: usize) {
                L::prefetch(&plane[index]);
            }

            #[inline(always)]
            fn differs<L: Lanes>(a: &$plane, b: &$plane, first: usize) -> Mask<L> {
                !Real::<L>::$load(&a[first..]).eq(Real::$load(&b[first..]))
            }

            #[inline(always)]
            fn visit(&mut self, $number: &mut impl FnMut(&mut f32), $byte: &mut impl FnMut(&mut u8)) {
                $visitor(self);
            }

            fn list<'a>(plane: &'a $plane, to: &mut PlaneList<&'a Floats, &'a Bytes>) {
                to.$list.push(plane);
            }

            fn list_mut<'a>(plane: &'a mut $plane, to: &mut PlaneList<&'a mut Floats, &'a mut Bytes>) {
                to.$list.push(plane);
            }
        }
    };
}

single_plane!(f32, Floats, load, store, numbers, |number, _byte| number);
single_plane!(u8, Bytes, load_bytes, store_bytes, bytes, |_number, byte| byte);

impl Planar for [f32; 2] {
    type Planes = [Floats; 2];

    #[inline(always)]
    unsafe fn read(planes: *const [Floats; 2], index: usize) -> Self {
        // SAFETY: as for a single plane.
        unsafe { [(*planes)[0][index], (*planes)[1][index]] }
    }

    #[inline(always)]
    unsafe fn write(self, planes: *mut [Floats; 2], index: usize) {
        // SAFETY: as for a single plane.
        unsafe { [(*planes)[0][index], (*planes)[1][index]] = self }
    }

    #[inline(always)]
    fn copy(to: &mut [Floats; 2], from: &[Floats; 2], first: usize, count: usize) {
        f32::copy(&mut to[0], &from[0], first, count);
        f32::copy(&mut to[1], &from[1], first, count);
    }

    #[inline(always)]
    fn shift<L: Lanes>(planes: &mut [Floats; 2], from: usize, to: usize, mask: Mask<L>) {
        f32::shift(&mut planes[0], from, to, mask);
        f32::shift(&mut planes[1], from, to, mask);
    }

    #[inline(always)]
    fn prefetch<L: Lanes>(planes: &[Floats; 2], index: usize) {
        L::prefetch(&planes[0][index]);
        L::prefetch(&planes[1][index]);
    }

    #[inline(always)]
    fn differs<L: Lanes>(a: &[Floats; 2], b: &[Floats; 2], first: usize) -> Mask<L> {
        f32::differs::<L>(&a[0], &b[0], first) | f32::differs(&a[1], &b[1], first)
    }

    #[inline(always)]
    fn visit(&mut self, number: &mut impl FnMut(&mut f32), _: &mut impl FnMut(&mut u8)) {
        self.iter_mut().for_each(number);
    }

    fn list<'a>(planes: &'a [Floats; 2], to: &mut PlaneList<&'a Floats, &'a Bytes>) {
        to.numbers.extend(planes);
    }

    fn list_mut<'a>(planes: &'a mut [Floats; 2], to: &mut PlaneList<&'a mut Floats, &'a mut Bytes>) {
        to.numbers.extend(planes);
    }
}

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
            /// The planes of heat, of the host's value and of gas.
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
            #[inline(always)]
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
            #[inline(always)]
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

            /// The same for the planes that only particles have.
            #[inline(always)]
            pub(crate) fn copy_particles(&mut self, other: &Self, first: usize, count: usize) {
                if let Some(particles) = &mut self.particles {
                    $(<$own_type>::copy(&mut particles.$own, &other.particles().$own, first, count);)*
                }
            }

            /// Puts a cell that is no particle into some cells of air.
            pub fn spread(&mut self, cell: &Cell, indices: std::ops::Range<usize>) {
                assert!(indices.end <= AREA && !cell.phase().is_particle());
                if cell.carried != [0.0; 2] {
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
            pub(crate) fn prefetch_common<L: Lanes>(&self, index: usize) {
                $(<$type as Planar>::prefetch::<L>(&self.$common, index);)*
            }

            /// Moves the particles in the lanes of `mask` to other lanes, and leaves air.
            #[inline(always)]
            pub(crate) fn shift<L: Lanes>(&mut self, from: usize, to: usize, mask: Mask<L>) {
                $(<$type>::shift::<L>(&mut self.$common, from, to, mask);)*
                for plane in self.fields.carried.iter_mut().flatten() {
                    f32::shift::<L>(plane, from, to, mask);
                }
                let particles = self.particles_mut();
                $(<$own_type>::shift::<L>(&mut particles.$own, from, to, mask);)*
            }

            /// The lanes from `first` on in which any plane differs from that of `other`.
            #[inline(always)]
            pub(crate) fn differs<L: Lanes>(&self, other: &Self, first: usize) -> Mask<L> {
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
        /// The motion state and its timer: see [`crate::motion`].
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
        let (mut numbers, mut bytes, mut counts) = ([0.0; Self::NUMBERS], [0; Self::BYTES], (0, 0));
        self.visit(
            |number| (numbers[counts.0], counts.0) = (*number, counts.0 + 1),
            |byte| (bytes[counts.1], counts.1) = (*byte, counts.1 + 1),
        );
        (numbers, bytes)
    }

    /// The converse of [`Cell::flatten`]. Planes for which there is no value are zero.
    pub fn unflatten(numbers: impl IntoIterator<Item = f32>, bytes: impl IntoIterator<Item = u8>) -> Self {
        let (mut cell, mut numbers, mut bytes) = (Self::AIR, numbers.into_iter(), bytes.into_iter());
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

    /// The same, in a chunk that [expects](Self::expect_particles) them.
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

    /// The same for the planes of what matter carries.
    #[inline(always)]
    unsafe fn raw_carried(cells: *const Self) -> [*mut Floats; 2] {
        // SAFETY: as above.
        unsafe { (&raw const (*cells).fields.carried).cast::<[*mut Floats; 2]>().read() }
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
        if cell.carried != [0.0; 2] {
            self.set_carried(index, cell.carried);
        }
        // SAFETY: the reference is the only one.
        unsafe { Self::write(self, index, cell) }
    }
}
