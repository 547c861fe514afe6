//! What the mouse and keys put into the world.

use siltwater::{Body, Edit, Mask, MaterialId, Pose, Result, School, SchoolId, Shape, World};

/// Each digit, and what its key types without shift on a French keyboard.
const PALETTE: [(&str, MaterialId); 10] = [
    ("1&", MaterialId::WATER),
    ("2é", MaterialId::SAND),
    ("3\"", MaterialId::DIRT),
    ("4'", MaterialId::OIL),
    ("5(", MaterialId::WALL),
    ("6-", MaterialId::WOOD),
    ("7è", MaterialId::METAL),
    ("8_", MaterialId::LEAF),
    ("9ç", MaterialId::ROOT),
    ("0à", MaterialId::SEED),
];
/// The winds that a key steps through.
const WINDS: [f32; 5] = [-0.5, -0.1, 0.0, 0.1, 0.5];
const FISH_AT_ONCE: usize = 12;
/// The strengths of the bomb and the pick. Both break rock.
const BOMB: f32 = 8.0;
const PICK: f32 = 4.0;

pub struct Tools {
    material: MaterialId,
    /// The left button is the pick, and not the brush.
    digs: bool,
    radius: f32,
    school: Option<SchoolId>,
    /// Where the stroke in progress was in the last frame.
    stroke: Option<[f32; 2]>,
}

impl Default for Tools {
    fn default() -> Self {
        Self { material: MaterialId::WATER, digs: false, radius: 6.0, school: None, stroke: None }
    }
}

impl Tools {
    pub fn press(&mut self, key: char, world: &mut World, pointer: Option<[f32; 2]>) -> Result<()> {
        match (key, pointer) {
            ('[' | ',', _) => self.radius = (self.radius - 1.0).max(1.0),
            (']' | ';', _) => self.radius = (self.radius + 1.0).min(64.0),
            ('b', Some(point)) => {
                let plank = Mask::rect(4 * self.radius as u32, 2 * self.radius as u32)?;
                world.add_body(Body::new(plank, Pose::at(point)))?;
            }
            ('f', Some(point)) => {
                let school = self.school.map_or_else(|| world.add_school(School::default()), Ok)?;
                world.scatter_fish(
                    *self.school.insert(school),
                    FISH_AT_ONCE,
                    Shape::circle(point, 12.0),
                    [1.5, 3.0],
                )?;
            }
            ('x', Some(point)) => world.edit(&[Edit::blast(point, 5.0 * self.radius, 1.5)])?,
            ('g', Some(point)) => world.edit(&[Edit::blast(point, 5.0 * self.radius, BOMB)])?,
            ('e', _) => {
                let stronger = WINDS.into_iter().find(|&wind| wind > world.settings().wind_x);
                world.set("wind_x", stronger.unwrap_or(WINDS[0]).into())?;
            }
            ('d', _) => self.digs = !self.digs,
            ('c', _) => {
                let later = world.materials().iter().map(|(id, _)| id).find(|&id| id > self.material);
                self.material = later.unwrap_or(MaterialId::DIRT);
                self.digs = false;
            }
            _ => {
                if let Some(entry) = PALETTE.iter().find(|entry| entry.0.contains(key)) {
                    (self.material, self.digs) = (entry.1, false);
                }
            }
        }
        Ok(())
    }

    /// Paints or digs all along the way that the pointer has come, or ends the stroke if no button is down.
    pub fn drag(&mut self, world: &mut World, pointer: Option<[f32; 2]>, erases: bool) -> Result<()> {
        let (from, Some(to)) = (std::mem::replace(&mut self.stroke, pointer), pointer) else { return Ok(()) };
        let from = from.unwrap_or(to);
        let material = if erases { MaterialId::AIR } else { self.material };
        let dabs = (((to[0] - from[0]).powi(2) + (to[1] - from[1]).powi(2)).sqrt() / self.radius * 2.0) as u16 + 1;
        let dab = |nth: u16| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * f32::from(nth) / f32::from(dabs));
        let edit =
            |shape: Shape| if self.digs && !erases { Edit::dig(shape, PICK) } else { Edit::paint(material, shape) };
        world.edit(&Vec::from_iter((1..=dabs).map(|nth| edit(Shape::circle(dab(nth), self.radius)))))
    }

    pub fn describe(&self, world: &World) -> String {
        if self.digs {
            return format!("pick {}", self.radius);
        }
        format!("brush {} {}", world.materials().name(self.material).unwrap_or_default(), self.radius)
    }
}
