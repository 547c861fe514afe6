//! Experiments with heat and air, which the tests and the plots share.

use siltwater::{Edit, Emitter, MaterialId, Phase, Shape, World};

use crate::{Probe, world};

/// The rod's length, and the temperatures of its halves.
pub const ROD: (i32, [f32; 2]) = (320, [100.0, 0.0]);

/// A rod without cooling, whose halves meet inside a chunk.
pub fn rod(diffusivity: f32) -> World {
    let mut world = world([ROD.0 as u32 + 2, 12], &[]);
    world.set("cooling", 0.0).expect("a known setting");
    let rod = world.derive("rod", MaterialId::WALL, |rod| (rod.diffusivity, rod.phase) = (diffusivity, Phase::Fixed));
    let half = |nth: usize| {
        Edit::paint(rod, Shape::rect(1 + nth as i32 * ROD.0 / 2, 3, ROD.0 as u32 / 2, 6)).with_temperature(ROD.1[nth])
    };
    world.edit(&[half(0), half(1)]).expect("legal paint");
    world
}

/// Each cell's distance from the rod's middle, its temperature, and that of the exact solution.
pub fn rod_profile(world: &World, diffusivity: f32) -> Vec<[f32; 3]> {
    let width = 2.0 * (diffusivity * world.steps() as f32).sqrt();
    let point = |x: i32| {
        let distance = (x - ROD.0 / 2) as f32 - 0.5;
        let exact = ROD.1[1] + 0.5 * (ROD.1[0] - ROD.1[1]) * libm::erfcf(distance / width);
        [distance, world.cell([x, 5]).temperature, exact]
    };
    (1..=ROD.0).map(point).collect()
}

/// The sum of capacity × temperature over all matter and gas.
pub fn total_heat(world: &World) -> f64 {
    let capacity = |id: MaterialId, fill: f32| fill * world.materials().get(id).expect("a known material").heat_capacity;
    let of_cell = |place: [i32; 2]| {
        let is_matter = |part: &(MaterialId, f32)| world.materials().get(part.0).is_some_and(|own| !own.phase.is_gas());
        world.contents(place).filter(is_matter).map(|(id, fill)| capacity(id, fill)).sum::<f32>()
    };
    let cells = world.cells().map(|(place, cell)| (of_cell(place), cell.temperature));
    let loose = world.loose_matter().map(|matter| (capacity(matter.material, matter.fill), matter.temperature));
    let all = cells.chain(loose).chain(world.gases().map(|gas| (capacity(gas.material, gas.fill), gas.temperature)));
    all.map(|(capacity, temperature)| f64::from(capacity) * f64::from(temperature)).sum()
}

/// A closed world without cooling, in which hot and cold water, oil, sand, metal and gas fall and mix.
pub fn melting_pot() -> World {
    let mut world = world([160, 140], &[]);
    world.set("cooling", 0.0).expect("a known setting");
    let gas = world.derive("fumes", MaterialId::AIR, |gas| (gas.phase, gas.density) = (Phase::Gas, 0.002));
    let paint = [
        (MaterialId::WATER, [1, 60, 60, 79], 90.0),
        (MaterialId::WATER, [100, 100, 59, 39], 5.0),
        (MaterialId::OIL, [110, 20, 30, 20], 60.0),
        (MaterialId::SAND, [66, 4, 24, 24], 95.0),
        (MaterialId::METAL, [20, 10, 12, 8], 2.0),
        (gas, [70, 60, 30, 30], 80.0),
    ];
    for (material, [x, y, width, height], temperature) in paint {
        let edit = Edit::paint(material, Shape::rect(x, y, width as u32, height as u32)).with_temperature(temperature);
        world.edit(&[edit]).expect("legal paint");
    }
    world
}

/// The height of the air in a diving bell at first, and its depth then.
pub const BELL: [f32; 2] = [24.0, 34.0];

/// Lets the water over a diving bell rise. Returns the depth and the height of its air, each 500 steps.
pub fn bell(world: &mut World) -> Vec<[f32; 2]> {
    let [water, air] = [MaterialId::WATER, MaterialId::AIR];
    let fills = [
        (water, [1, 110, 48, 77]),
        (MaterialId::WALL, [13, 118, 24, 46]),
        (water, [15, 120, 20, 44]),
        (air, [15, 120, 20, 24]),
    ];
    fills.into_iter().for_each(|(material, area)| world.fill(material, area));
    let measure = |world: &World| {
        let height = 44.0 - world.amount_in(Shape::rect(15, 120, 20, 44), water) as f32 / 20.0;
        [120.0 + height - (187.0 - world.amount_in(Shape::rect(1, 1, 10, 186), water) as f32 / 10.0), height]
    };
    let first = measure(world.run(500));
    world.add_emitter(Emitter::source(water, Shape::rect(40, 170, 6, 6), 1.0).until(4500)).expect("a legal source");
    [first].into_iter().chain((0..12).map(|_| measure(world.run(500)))).collect()
}

/// The size for that.
pub const BELL_TANK: [u32; 2] = [50, 188];

/// The height that Boyle's law gives its air at a depth.
pub fn boyle(depth: f32) -> f32 {
    BELL[0] * (100.0 + BELL[1]) / (100.0 + depth)
}
