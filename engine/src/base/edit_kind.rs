//! The kinds of edits, and the parameters of each. Scenes, C, the web package, snapshots and the hash all read this table.

use super::carried::Charge;
use super::error::{PUSHES, VELOCITIES};
use super::reaction::Reaction;

/// The parameters that a kind of edit reads. Those that have a name have it in scenes, in JavaScript and in errors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct EditParameters {
    /// It puts new matter of its material into the cells. Its amount is then the fill and its vector the velocity, both
    /// optional, and it may have a temperature and a value.
    pub paints: bool,
    /// With a material, it acts on that one alone.
    pub filters: bool,
    /// The name and the range of its one number.
    pub amount: Option<(&'static str, [f32; 2])>,
    /// The name of its vector, and the range of each component.
    pub vector: Option<(&'static str, [f32; 2])>,
    /// It acts in each of some steps.
    pub lasts: bool,
    /// Its shape must be a circle.
    pub is_round: bool,
    /// It can be confined to a [region](crate::Region).
    pub takes_region: bool,
}

const NONE: EditParameters = EditParameters {
    paints: false,
    filters: false,
    amount: None,
    vector: None,
    lasts: false,
    is_round: false,
    takes_region: true,
};
const PAINT: EditParameters =
    EditParameters { paints: true, amount: Some(("fill", [0.0, 1.0])), vector: Some(("velocity", VELOCITIES)), ..NONE };

impl EditKind {
    /// Whether its paint replaces walls and terrain.
    pub(crate) fn covers_ground(self) -> bool {
        matches!(self, Self::Paint | Self::Displace | Self::Erase)
    }

    /// Whether liquid and grains make room for its paint.
    pub(crate) fn displaces(self) -> bool {
        matches!(self, Self::Displace | Self::Build)
    }
}

macro_rules! edit_kinds {
    ($(#[doc = $about:literal] $kind:ident $name:literal $parameters:expr;)*) => {
        /// What an [`Edit`](crate::Edit) does. It serves code that builds edits from data, such as a binding or a level editor.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum EditKind {
            $(#[doc = $about] $kind,)*
        }

        impl EditKind {
            /// Every kind. Its place in this list is its number in C and in snapshots, so new ones go at the end.
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            /// Its name in scenes and in JavaScript.
            pub fn name(self) -> &'static str {
                [$($name),*][self as usize]
            }

            /// One line on what it does.
            pub fn about(self) -> &'static str {
                [$($about),*][self as usize].trim_start()
            }

            /// What it reads, beside its shape.
            pub fn parameters(self) -> EditParameters {
                match self {
                    $(Self::$kind => $parameters,)*
                }
            }
        }
    };
}

edit_kinds! {
    /// Replaces the cells with a material.
    Paint "paint" PAINT;
    /// Paints only the cells that hold air.
    Pour "pour" PAINT;
    /// Changes velocities by the impulse over the density.
    Impulse "impulse" EditParameters { vector: Some(("impulse", PUSHES)), ..NONE };
    /// Accelerates matter by the force over the density.
    Force "force" EditParameters { vector: Some(("force", PUSHES)), lasts: true, takes_region: false, ..NONE };
    /// Breaks what is soft enough, and throws matter outwards.
    Blast "blast" EditParameters { amount: Some(("strength", PUSHES)), is_round: true, ..NONE };
    /// Breaks what is no harder than the strength.
    Dig "dig" EditParameters { amount: Some(("strength", [0.0, PUSHES[1]])), ..NONE };
    /// Takes out one material, or all that moves.
    Scoop "scoop" EditParameters { filters: true, ..NONE };
    /// Warms matter and gas, or cools them.
    Heat "heat" EditParameters { amount: Some(("degrees", Reaction::HEATS)), ..NONE };
    /// Gives matter and gas a value of the host's own.
    Mark "mark" EditParameters { amount: Some(("value", Charge::VALUES)), ..NONE };
    /// Paints, once the liquid and the grains that are there have made room.
    Displace "displace" PAINT;
    /// Displaces too, and leaves walls and terrain alone.
    Build "build" PAINT;
    /// Takes out all matter, bodies, fish, sources, drains, forces and attractors.
    Erase "erase" NONE;
    /// Keeps terrain and rigid paint from falling, until it is released.
    Hold "hold" EditParameters { takes_region: false, ..NONE };
    /// Ends each hold that it meets.
    Release "release" EditParameters { takes_region: false, ..NONE };
    /// Holds for good.
    Pin "pin" EditParameters { takes_region: false, ..NONE };
    /// Fills a share of the pores of one material, or of all, with water.
    Soak "soak" EditParameters { filters: true, amount: Some(("saturation", [0.0, 1.0])), ..NONE };
}
