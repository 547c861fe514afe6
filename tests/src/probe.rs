//! Short ways to set a world up and to measure it.

use siltwater::{BodyView, CellInfo, Material, MaterialId, Shape, World};

/// The default gravity.
pub const GRAVITY: f32 = World::DEFAULT_GRAVITY[1];

/// The steps that matter must be still to count as at rest, where it may not sleep, and those between two looks.
const STILL_STEPS: u32 = 1500;
const LOOK_STEPS: u32 = 10;

/// A world with these rectangles painted in order. Each is x, y, width and height.
pub fn world(size: [u32; 2], fills: &[(MaterialId, [i32; 4])]) -> World {
    let mut world = World::new(size).expect("a legal size");
    fills.iter().for_each(|&(material, area)| world.fill(material, area));
    world
}

/// Measurements of a world. They panic on input that the world refuses.
pub trait Probe {
    /// Paints a rectangle.
    fn fill(&mut self, material: MaterialId, area: [i32; 4]);
    /// Defines `name` as a changed copy of `like`.
    fn derive(&mut self, name: &str, like: MaterialId, change: impl FnOnce(&mut Material)) -> MaterialId;
    /// Takes steps.
    fn run(&mut self, steps: u32) -> &mut Self;
    /// Whether nothing is awake; or, where nothing may sleep, whether nothing is fast enough to keep it from sleep.
    fn is_at_rest(&self) -> bool;
    /// Steps until it is at rest for good, and says whether that happened within `most` steps.
    #[must_use]
    fn sleeps_within(&mut self, most: u32) -> bool;
    /// The centre and fill of each cell with some of a material, and of its loose matter.
    fn spots(&self, material: MaterialId) -> Vec<([f32; 2], f32)>;
    /// The amount of a material whose place passes a test.
    fn amount(&self, material: MaterialId, test: impl Fn([f32; 2]) -> bool) -> f32;
    /// The amount of a material in each column, the wall's included.
    fn heights(&self, material: MaterialId) -> Vec<f32>;
    /// A material's centre of mass.
    fn centre(&self, material: MaterialId) -> [f32; 2];
    /// The least and the greatest centre, along an axis, of the cells more than half full of a material.
    fn extent(&self, material: MaterialId, axis: usize) -> [f32; 2];
    /// Panics unless every account is exact.
    fn assert_accounts(&self);
    /// Panics unless every account is exact and every number finite.
    fn assert_sound(&self);
}

impl Probe for World {
    fn fill(&mut self, material: MaterialId, [x, y, width, height]: [i32; 4]) {
        self.paint(material, Shape::rect(x, y, width as u32, height as u32)).expect("a legal rectangle");
    }

    fn derive(&mut self, name: &str, like: MaterialId, change: impl FnOnce(&mut Material)) -> MaterialId {
        let mut material = *self.materials().get(like).expect("a known material");
        change(&mut material);
        self.define_material(name, material).expect("a legal material")
    }

    fn run(&mut self, steps: u32) -> &mut Self {
        (0..steps).for_each(|_| self.step());
        self
    }

    fn sleeps_within(&mut self, most: u32) -> bool {
        if self.settings().sleep {
            return (0..most).any(|_| self.run(1).is_at_rest());
        }
        let mut still = 0;
        (0..(most + STILL_STEPS) / LOOK_STEPS).any(|_| {
            still = if self.run(LOOK_STEPS).is_at_rest() { still + LOOK_STEPS } else { 0 };
            still == STILL_STEPS
        })
    }

    fn is_at_rest(&self) -> bool {
        let settings = self.settings();
        if settings.sleep {
            let is_still =
                |body: BodyView| body.is_asleep() || (body.pose().velocity, body.pose().spin) == ([0.0; 2], 0.0);
            return self.stats().awake_cells + self.stats().flying == 0 && self.bodies().all(is_still);
        }
        // As for sleep, the speed of a trace counts in proportion.
        let speed = |cell: CellInfo| cell.velocity[0].hypot(cell.velocity[1]) * (2.0 * cell.fill).min(1.0);
        self.stats().flying == 0 && self.cells().all(|(_, cell)| speed(cell) <= settings.sleep_speed)
    }

    fn spots(&self, material: MaterialId) -> Vec<([f32; 2], f32)> {
        let parts = self.cells().flat_map(|(place, _)| self.contents(place).map(move |part| (place, part)));
        parts
            .filter(|(_, part)| part.0 == material)
            .map(|(place, part)| (place.map(|along| along as f32 + 0.5), part.1))
            .chain(
                self.loose_matter()
                    .filter(|loose| loose.material == material)
                    .map(|loose| (loose.position, loose.fill)),
            )
            .collect()
    }

    fn amount(&self, material: MaterialId, test: impl Fn([f32; 2]) -> bool) -> f32 {
        self.spots(material).into_iter().filter(|&(place, _)| test(place)).map(|(_, fill)| f64::from(fill)).sum::<f64>()
            as f32
    }

    fn heights(&self, material: MaterialId) -> Vec<f32> {
        let mut heights = vec![0.0; self.size()[0] as usize];
        self.spots(material).into_iter().for_each(|([x, _], fill)| heights[x as usize] += fill);
        heights
    }

    fn centre(&self, material: MaterialId) -> [f32; 2] {
        let (spots, total) = (self.spots(material), self.account(material).now);
        [0, 1].map(|axis| (spots.iter().map(|(place, fill)| f64::from(place[axis] * fill)).sum::<f64>() / total) as f32)
    }

    fn extent(&self, material: MaterialId, axis: usize) -> [f32; 2] {
        let places = self.spots(material).into_iter().filter(|&(_, fill)| fill > 0.5).map(|(place, _)| place[axis]);
        places.fold([f32::MAX, f32::MIN], |[least, most], along| [least.min(along), most.max(along)])
    }

    fn assert_accounts(&self) {
        for (material, account) in self.ledger() {
            assert_eq!(account.now, account.added - account.removed, "{material:?} at step {}", self.steps());
        }
    }

    fn assert_sound(&self) {
        self.assert_accounts();
        for (place, cell) in self.cells() {
            let numbers = [cell.fill, cell.pressure, cell.velocity[0], cell.velocity[1]];
            assert!(numbers.iter().all(|number| number.is_finite()), "{cell:?} at {place:?}");
        }
    }
}
