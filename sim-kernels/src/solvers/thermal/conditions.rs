//! What a reaction needs beyond its two materials.

use glam::Vec2;

use super::rules::temperature;
use super::sap::Sap;
use super::surroundings::Surroundings;
use crate::Laws;
use crate::cell::{Carried, Field, HEAT, Place, VALUE};
use crate::stencil::gravity::Down;
use crate::stencil::window::Spot;

/// Where the second material of a reaction lies, as seen from the first under the local gravity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Direction {
    /// In the next cell up.
    Above,
    /// In the next cell down.
    Below,
    /// In the next cell to either side.
    Beside,
    /// In the next cell to the left, for one who stands upright there.
    Left,
    /// In the next cell to the right.
    Right,
}

impl Direction {
    /// Each with its name in scenes. Its place in this list is its number in C and in snapshots.
    pub const NAMED: [(&str, Self); 5] = [
        ("above", Self::Above),
        ("below", Self::Below),
        ("beside", Self::Beside),
        ("left", Self::Left),
        ("right", Self::Right),
    ];
}

/// The conditions of a reaction. Each range is the least and the greatest, for the first material and for the second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// Where the second must lie.
    pub direction: Option<Direction>,
    /// In degrees.
    pub temperatures: [Option<[f32; 2]>; 2],
    /// Of the host's value.
    pub values: [Option<[f32; 2]>; 2],
    /// The water in their pores.
    pub sap: Sap,
}

impl Conditions {
    /// Whether they ask for anything.
    pub fn any(&self) -> bool {
        *self != Self::default()
    }

    /// Whether two materials meet all but that of the sap, with what they carry and in their places.
    pub fn admit(&self, laws: &Laws, materials: [u8; 2], carried: [Carried; 2], [from, to]: [Place; 2]) -> bool {
        let is_within =
            |range: Option<[f32; 2]>, value: f32| range.is_none_or(|[least, most]| (least..=most).contains(&value));
        let fits = |side: usize| {
            let material = &laws.materials[usize::from(materials[side])];
            is_within(self.temperatures[side], temperature(material, carried[side][HEAT], laws.settings))
                && is_within(self.values[side], carried[side][VALUE])
        };
        let lies = |direction: Direction| {
            let Down { axis, sign } = Down::of(laws.gravity.at(Vec2::new(from[0] as f32, from[1] as f32) + 0.5));
            let rightward = (to[1 - axis] - from[1 - axis]) * if axis == 1 { sign as i32 } else { -sign as i32 };
            match direction {
                Direction::Above => to[axis] - from[axis] == -sign as i32,
                Direction::Below => to[axis] - from[axis] == sign as i32,
                Direction::Beside => rightward != 0,
                Direction::Left => rightward < 0,
                Direction::Right => rightward > 0,
            }
        };
        self.direction.is_none_or(lies) && fits(0) && fits(1)
    }

    /// Whether they hold for two materials in two cells.
    pub(super) fn hold(&self, around: &Surroundings, materials: [u8; 2], spots: [Spot; 2]) -> bool {
        let carried = |side: usize| -> Carried {
            let (site, index) = (around.site(spots[side]), spots[side].index());
            match around.laws.materials[usize::from(materials[side])].phase.is_gas() {
                true => Field::IN_GAS.map(|field| site.gas_planes.get(field).map_or(0.0, |plane| plane[index])),
                false => site.cells.carried(index),
            }
        };
        let has_sap = || {
            let [first, second] = spots.map(|spot| around.site(spot));
            let [from, to] = spots.map(|spot| spot.index());
            let pores = around.laws.materials[usize::from(materials[0])].pores() * first.cells.fill[from];
            // Nothing grows into a body.
            second.cover.is_none_or(|cover| cover.share[to] == 0.0)
                && self.sap.drawn(materials, [first.cells.carried(from), second.cells.carried(to)], pores).is_some()
        };
        (!self.sap.any() || has_sap())
            && self.admit(&around.laws, materials, [carried(0), carried(1)], spots.map(|spot| around.place(spot)))
    }
}
