//! Scenes of a game, made by chance.

use crate::Chance;

/// The step by which all of a scene's edits have been made.
pub const LAST_EDIT: u32 = 600;

const TERRAIN: &[&str] = &["rock", "rock", "soil", "timber", "wall"];
const LIQUIDS: &[&str] = &["water", "water", "water", "oil", "acid"];
const OTHERS: &[&str] =
    &["sand", "dirt", "gravel", "splinters", "gunpowder", "leaf", "seed", "root", "wood", "metal", "smoke"];
/// One more of each of those, which goes on melting or boiling others for minutes.
const WITH_HEAT: [&str; 3] = ["ice", "lava", "snow"];

struct Writer {
    chance: Chance,
    size: [u32; 2],
    text: String,
}

impl Writer {
    fn number(&mut self, least: u32, most: u32) -> u32 {
        self.chance.between(least as f32, most as f32) as u32
    }

    fn place(&mut self) -> [u32; 2] {
        self.size.map(|side| self.number(4, side - 24))
    }

    fn rect(&mut self, longest: u32) -> String {
        let [x, y] = self.place();
        format!("rect = [{x}, {y}, {}, {}]", self.number(3, longest), self.number(3, longest))
    }

    fn shape(&mut self, longest: u32) -> String {
        let [x, y] = self.place();
        let circle = format!("circle = [{x}, {y}, {}]", self.number(2, longest / 2));
        if self.chance.pick(&[true, false]) { circle } else { self.rect(longest) }
    }

    fn step(&mut self) -> u32 {
        self.number(0, LAST_EDIT)
    }

    fn fill(&mut self, materials: &[&str], longest: u32, step: u32) -> String {
        format!("material = {:?}\n{}\nstep = {step}", self.chance.pick(materials), self.shape(longest))
    }

    /// Adds from `least` to `most` tables.
    fn add(&mut self, name: &str, [least, most]: [u32; 2], table: impl Fn(&mut Self) -> String) {
        for _ in 0..self.number(least, most + 1) {
            let keys = table(self);
            self.text += &format!("\n[[{name}]]\n{keys}\n");
        }
    }
}

/// The file of a scene with terrain, liquids, grains, bodies and blasts. `with_heat`, any material of the game preset may be
/// in it, and else none that is hot or frozen.
pub fn random_scene(seed: u64, with_heat: bool) -> String {
    let mut chance = Chance(seed);
    let size @ [width, height] = chance.pick(&[[128, 128], [200, 140], [160, 100]]);
    let text = format!("preset = \"game\"\nsize = [{width}, {height}]\nseed = {seed}\n");
    let mut scene = Writer { chance, size, text };
    scene.add("fill", [1, 1], |_| format!("material = \"soil\"\nrect = [1, {}, {width}, 24]", height - 25));
    scene.add("fill", [0, 1], |_| format!("material = \"water\"\nrect = [1, {}, {width}, 15]", height - 40));
    scene.add("fill", [1, 4], |scene| scene.fill(TERRAIN, 44, 0));
    for materials in [LIQUIDS, OTHERS] {
        scene.add("fill", [1, 3], |scene| {
            let step = scene.step();
            scene.fill(materials, 26, step)
        });
    }
    scene.add("fill", [u32::from(with_heat); 2], |scene| scene.fill(&WITH_HEAT, 14, 0));
    scene.add("body", [0, 3], |scene| {
        format!("{}\ndensity = {}", scene.rect(14), scene.chance.pick(&[0.1, 0.3, 0.6, 0.9, 1.5, 3.0]))
    });
    scene.add("blast", [0, 4], |scene| {
        let (at, radius, strength) = (scene.place(), scene.number(8, 26), scene.chance.pick(&[2, 5, 10]));
        format!("at = {at:?}\nradius = {radius}\nstrength = {strength}\nstep = {}", scene.step())
    });
    scene.add("dig", [0, 2], |scene| format!("{}\nstrength = 5\nstep = {}", scene.rect(30), scene.step()));
    scene.text
}
