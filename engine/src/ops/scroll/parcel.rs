//! A chunk on its way to or from a store, with all that goes along.

use glam::Vec2;
use siltwater_kernels::cell::Moisture;
use siltwater_kernels::cell::material::MAX_MATERIALS;
use siltwater_kernels::solvers::fish::plane;
use siltwater_kernels::solvers::flight::Speck;
use siltwater_kernels::stencil::gravity::Attractor;

use crate::base::edit::{Hold, LastingForce};
use crate::base::emitter::Running;
use crate::grid::{Entry, quanta};
use crate::systems::bodies::{Link, RigidBody, Thrust, Touching};
use crate::systems::fish::Fish;

/// Places are from the chunk's first cell.
#[derive(Default)]
pub(crate) struct Entities {
    pub(crate) bodies: Vec<RigidBody>,
    /// These three are of those bodies alone.
    pub(crate) links: Vec<Link>,
    pub(crate) touching: Vec<Touching>,
    pub(crate) thrusts: Vec<Thrust>,
    pub(crate) fish: Vec<Fish>,
    pub(crate) specks: Vec<Speck>,
    pub(crate) emitters: Vec<Running>,
    pub(crate) forces: Vec<LastingForce>,
    pub(crate) holds: Vec<Hold>,
    pub(crate) attractors: Vec<Attractor>,
}

pub(crate) struct Parcel {
    pub(crate) entry: Entry,
    /// Terrain may have come loose in it.
    pub(crate) is_cut: bool,
    /// A body that is gone still lies over its cells.
    pub(crate) is_vacated: bool,
    pub(crate) entities: Entities,
}

impl Parcel {
    /// The quanta of each material.
    pub(crate) fn matter(&self) -> [u64; MAX_MATERIALS] {
        let mut sums = [0; MAX_MATERIALS];
        let mut add = |material: u8, quanta: u64| sums[usize::from(material)] += quanta;
        self.entry.packed.iter().for_each(|packed| packed.cells.tally(&mut add));
        self.entities.specks.iter().for_each(|speck| add(speck.material, quanta(speck.fill)));
        self.entities
            .bodies
            .iter()
            .flat_map(|body| &body.form.pixels)
            .for_each(|pixel| add(pixel.material, quanta(pixel.fill)));
        let in_bodies = self.entities.bodies.iter().flat_map(|body| body.carried.iter().flat_map(|all| all.iter()));
        for moisture in self.entities.specks.iter().map(|speck| &speck.carried).chain(in_bodies).map(Moisture::of) {
            add(moisture.liquid, quanta(moisture.amount));
        }
        sums
    }
}

impl RigidBody {
    /// A piece that nobody has marked. It gives its id up when it leaves, or a map could run out of them.
    pub(super) fn is_rubble(&self) -> bool {
        self.is_matter() && self.properties().tag == 0
    }
}

/// What has a place in the world.
pub(super) trait Located {
    fn place(&self) -> Vec2;
    fn shift(&mut self, way: Vec2);
}

fn add(point: &mut [f32; 2], way: Vec2) {
    *point = (Vec2::from(*point) + way).into();
}

/// For what must stay in its chunk, which rounding could take it out of.
fn shifted_within_cell(point: Vec2, way: Vec2) -> Vec2 {
    (point + way).min(point.floor() + way + 0.998)
}

impl Located for RigidBody {
    fn place(&self) -> Vec2 {
        self.pose.position.into()
    }

    fn shift(&mut self, way: Vec2) {
        self.stamped.iter_mut().chain([&mut self.pose]).for_each(|pose| add(&mut pose.position, way));
        add(&mut self.state.submerged_centre, way);
    }
}

impl Link {
    pub(super) fn shift(&mut self, way: Vec2) {
        if self.bodies[0].is_none() {
            add(&mut self.joint.ends[0], way);
        }
    }
}

impl Located for Fish {
    fn place(&self) -> Vec2 {
        Vec2::from_slice(&self.0[plane::POSITION..])
    }

    fn shift(&mut self, way: Vec2) {
        shifted_within_cell(self.place(), way).write_to_slice(&mut self.0[plane::POSITION..]);
    }
}

impl Located for Speck {
    fn place(&self) -> Vec2 {
        self.position
    }

    fn shift(&mut self, way: Vec2) {
        self.position = shifted_within_cell(self.position, way);
    }
}

macro_rules! located_at {
    ($($type:ty: $($field:ident).+;)*) => {$(
        impl Located for $type {
            fn place(&self) -> Vec2 {
                self.$($field).+.into()
            }

            fn shift(&mut self, way: Vec2) {
                add(&mut self.$($field).+, way);
            }
        }
    )*};
}

located_at! {
    Running: emitter.shape.centre;
    LastingForce: shape.centre;
    Hold: shape.centre;
    Attractor: at;
}
