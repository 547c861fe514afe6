//! Experiments with heat and air, which the tests and the plots share.

use siltwater::{Edit, Emitter, MaterialId, Phase, Scene, Shape, World};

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
    let capacity =
        |id: MaterialId, fill: f32| fill * world.materials().get(id).expect("a known material").heat_capacity;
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

fn scene(text: &str) -> World {
    Scene::parse(&format!("preset = 'game'\nsettings.cooling = 0\n{text}")).expect("a legal scene").into_world()
}

/// The atmospheres in a sealed box of gas and air that is warmed by some degrees, and those of the gas law.
pub fn warmed_gas(degrees: f32) -> [f32; 2] {
    let mut world = scene(
        "size = [70, 70]\nmaterials.argon = {like = 'air', phase = 'gas'}
        fill = [{material = 'wall', rect = [5, 5, 60, 60]}, {material = 'air', rect = [8, 8, 54, 54]},
            {material = 'argon', rect = [8, 8, 54, 54], fill = 0.4}]",
    );
    world.run(600).edit(&[Edit::heat(Shape::rect(5, 5, 60, 60), degrees)]).expect("a legal edit");
    [1.0 + world.run(600).air_pressure([30, 30]) / world.settings().atmosphere, (293.0 + degrees) / 293.0]
}

/// The final temperature of a pot into which a block at 95 degrees with some heat capacity is dropped, and that which the capacities give.
pub fn calorimeter(capacity: f32) -> [f32; 2] {
    let mut world = scene(&format!(
        "size = [26, 50]\nmaterials.metal.heat_capacity = {capacity}
        fill = [{{material = 'water', rect = [1, 29, 24, 20]}}, {{material = 'metal', rect = [7, 14, 12, 12], temperature = 95}}]"
    ));
    let [metal, water] = [144.0 * capacity, 480.0];
    world.run(120_000);
    let sums =
        world.cells().fold([0.0; 2], |[sum, all], (_, cell)| [sum + cell.fill * cell.temperature, all + cell.fill]);
    [sums[0] / sums[1], (95.0 * metal + 20.0 * water) / (metal + water)]
}

/// A sealed box without cooling, in which a hot floor melts ice and boils water, while a cold lid condenses and freezes it.
pub fn weather_box() -> World {
    scene(
        "size = [62, 80]\nmaterials.plate = {like = 'wall', diffusivity = 0.1, heat_capacity = 2}
        fill = [{material = 'plate', rect = [1, 1, 60, 22], temperature = -250}, {material = 'water', rect = [1, 57, 60, 12]},
            {material = 'plate', rect = [1, 69, 60, 10], temperature = 330}, {material = 'ice', rect = [1, 60, 22, 9]}]",
    )
}

/// All heat of a world of water, ice and steam, latent heat included, counted from the ambient and from liquid water.
pub fn energy(world: &World) -> f64 {
    let ambient = world.settings().ambient;
    let of = |id: MaterialId, fill: f32, heat: f32| {
        let latent = match world.materials().name(id) {
            Some("steam") => 300.0,
            Some("ice" | "snow") => -80.0,
            _ => 0.0,
        };
        f64::from(fill * (heat * world.materials().get(id).expect("a known material").heat_capacity + latent))
    };
    let mut sum = 0.0;
    for chunk in world.chunks() {
        for (index, (&id, &fill)) in chunk.materials().iter().zip(chunk.fills()).enumerate() {
            let id = world.materials().by_index(id).expect("a known material");
            sum += of(id, fill, chunk.heat().map_or(0.0, |heats| heats[index]));
        }
    }
    let loose = world.loose_matter().map(|matter| of(matter.material, matter.fill, matter.temperature - ambient));
    sum + loose.chain(world.gases().map(|gas| of(gas.material, gas.fill, gas.temperature - ambient))).sum::<f64>()
}
