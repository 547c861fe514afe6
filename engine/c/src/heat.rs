//! Reading heat, gas and the pressure of air.

use siltwater::Gas;

use crate::guard::{borrow, guard, list, out};
use crate::world::SiltWorld;

/// What matter carries: its temperature in degrees, and the host's own value.
#[repr(C)]
pub struct SiltCarried {
    temperature: f32,
    value: f32,
}

/// One gas in one cell.
#[repr(C)]
pub struct SiltGas {
    place: [i32; 2],
    material: u32,
    fill: f32,
    carried: SiltCarried,
}

/// Whether any matter has ever had a temperature of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_has_heat(world: *const SiltWorld, has_heat: *mut bool) -> bool {
    guard! { out(has_heat)?.write(borrow(world)?.world.has_heat()); }
}

/// Gives the number of gases in all cells, and the first `capacity` of them, row by row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_gases(
    world: *const SiltWorld,
    gases: *mut SiltGas,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let all = borrow(world)?.world.gases().map(|Gas { place, material, fill, temperature, value, .. }| {
            SiltGas { place, material: material.index().into(), fill, carried: SiltCarried { temperature, value } }
        });
        list(all, gases, capacity, count)?;
    }
}

/// How far the pressure of the air in a cell is above that of the sky.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_air_pressure(world: *const SiltWorld, x: i32, y: i32, pressure: *mut f32) -> bool {
    guard! { out(pressure)?.write(borrow(world)?.world.air_pressure([x, y])); }
}

/// The velocity of the air at a cell, in cells a step. It is zero in matter.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_wind_at(world: *const SiltWorld, x: i32, y: i32, wind: *mut [f32; 2]) -> bool {
    guard! { out(wind)?.write(borrow(world)?.world.wind_at([x, y])); }
}
