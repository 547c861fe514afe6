//! Casts and overlaps with a filter.

use siltwater::{BodyId, Filter, Hit, Overlap};

use crate::guard::{borrow, guard, list, out};
use crate::ids::SILT_NO_ID;
use crate::shapes::SiltShape;
use crate::world::SiltWorld;

/// What counts for a query: the cells of each kind, the bodies in some groups, and one body or SILT_NO_ID that does not.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SiltFilter {
    ground: bool,
    grains: bool,
    liquids: bool,
    sensors: bool,
    groups: u32,
    except: u64,
}

/// How a cast with a filter ended. If it hit nothing, `fraction` is 1 and `position` its end.
#[repr(C)]
pub struct SiltCastResult {
    hit: bool,
    fraction: f32,
    position: [f32; 2],
    normal: [f32; 2],
    material: u32,
    body: u64,
}

/// So many cells of a material, or pixels of a body.
#[repr(C)]
pub struct SiltOverlap {
    body: u64,
    material: u32,
    cells: u32,
}

impl From<SiltFilter> for Filter {
    fn from(SiltFilter { ground, grains, liquids, sensors, groups, except }: SiltFilter) -> Self {
        let cells = Self::default().with_ground(ground).with_grains(grains).with_liquids(liquids);
        cells.with_sensors(sensors).with_groups(groups).without_body(BodyId::from_bits(except))
    }
}

fn result_of(found: Option<Hit>, end: [f32; 2]) -> SiltCastResult {
    let Some(Hit { fraction, position, normal, material, body, .. }) = found else {
        return SiltCastResult {
            hit: false,
            fraction: 1.0,
            position: end,
            normal: [0.0; 2],
            material: 0,
            body: SILT_NO_ID,
        };
    };
    let material = material.index().into();
    let body = body.map_or(SILT_NO_ID, BodyId::to_bits);
    SiltCastResult { hit: true, fraction, position, normal, material, body }
}

/// All solid cells, and all bodies but sensors.
#[unsafe(no_mangle)]
pub extern "C" fn silt_default_filter() -> SiltFilter {
    SiltFilter { ground: true, grains: true, liquids: false, sensors: false, groups: u32::MAX, except: SILT_NO_ID }
}

/// Follows a ray to the first thing that counts. The boundary wall always stops it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_cast_line(
    world: *const SiltWorld,
    from_x: f32,
    from_y: f32,
    to_x: f32,
    to_y: f32,
    filter: SiltFilter,
    result: *mut SiltCastResult,
) -> bool {
    guard! { out(result)?.write(result_of(borrow(world)?.world.cast_line([from_x, from_y], [to_x, to_y], filter.into())?, [to_x, to_y])); }
}

/// Sweeps a shape, whose centre goes to (x, y), to the first thing that the filter lets count.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_cast_shape(
    world: *const SiltWorld,
    shape: SiltShape,
    x: f32,
    y: f32,
    filter: SiltFilter,
    result: *mut SiltCastResult,
) -> bool {
    guard! { out(result)?.write(result_of(borrow(world)?.world.cast_shape(shape.exact()?, [x, y], filter.into())?, [x, y])); }
}

/// Gives the number of things that a shape overlaps, and the first `capacity` of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_overlaps(
    world: *const SiltWorld,
    shape: SiltShape,
    filter: SiltFilter,
    overlaps: *mut SiltOverlap,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.overlaps(shape.exact()?, filter.into())?;
        let all = all.into_iter().map(|Overlap { body, material, cells, .. }| {
            SiltOverlap { body: body.map_or(SILT_NO_ID, BodyId::to_bits), material: material.index().into(), cells }
        });
        list(all, overlaps, capacity, count)?;
    }
}
