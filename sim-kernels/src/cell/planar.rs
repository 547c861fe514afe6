//! The kinds of value that a cell holds, and how each lies in a chunk's planes.

use super::AREA;
use crate::simd::{Mask, Real, Simd};

/// A number for each cell, row by row. One cache line more keeps the planes off each other's cache sets.
pub type Floats = [f32; AREA + 16];
const _: () = assert!(size_of::<Floats>() == crate::base::pages::PLANE);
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
    fn shift<L: Simd>(planes: &mut Self::Planes, from: usize, to: usize, mask: Mask<L>);
    /// Asks for a cell's memory ahead of its use.
    fn prefetch<L: Simd>(planes: &Self::Planes, index: usize);
    /// The lanes from `first` on in which two chunks differ.
    fn differs<L: Simd>(a: &Self::Planes, b: &Self::Planes, first: usize) -> Mask<L>;
    /// Shows the value to the one of the two visitors that takes its type.
    fn visit(&mut self, number: &mut impl FnMut(&mut f32), byte: &mut impl FnMut(&mut u8));
    /// Adds its planes to the one of the two lists that takes their type.
    fn list<'a>(planes: &'a Self::Planes, to: &mut PlaneList<&'a Floats, &'a Bytes>);
    /// Lists its planes for writing.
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
            fn shift<L: Simd>(plane: &mut $plane, from: usize, to: usize, mask: Mask<L>) {
                let moving = Real::<L>::$load(&plane[from..]);
                mask.select(moving, Real::$load(&plane[to..])).$store(&mut plane[to..]);
                moving.keep(!mask).$store(&mut plane[from..]);
            }

            #[inline(always)]
            fn prefetch<L: Simd>(plane: &$plane, index: usize) {
                L::prefetch(&plane[index]);
            }

            #[inline(always)]
            fn differs<L: Simd>(a: &$plane, b: &$plane, first: usize) -> Mask<L> {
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
    fn shift<L: Simd>(planes: &mut [Floats; 2], from: usize, to: usize, mask: Mask<L>) {
        f32::shift(&mut planes[0], from, to, mask);
        f32::shift(&mut planes[1], from, to, mask);
    }

    #[inline(always)]
    fn prefetch<L: Simd>(planes: &[Floats; 2], index: usize) {
        L::prefetch(&planes[0][index]);
        L::prefetch(&planes[1][index]);
    }

    #[inline(always)]
    fn differs<L: Simd>(a: &[Floats; 2], b: &[Floats; 2], first: usize) -> Mask<L> {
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
