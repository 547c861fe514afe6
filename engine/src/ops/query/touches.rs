//! All that lies against a body's outline.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use siltwater_kernels::cell::{Nature, Place};
use siltwater_kernels::solvers::thermal::fire::THINNEST_FLAME;

use crate::base::angle::rotation_of;
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::order::sort_by_number;
use crate::base::shape::cell_at;
use crate::state::State;
use crate::systems::bodies::RigidBody;

/// How far outside its outline a body feels, in cells. On a smoothed slope the pixels may lie as far as the second figure.
const REACHES: [f32; 2] = [0.2, 0.7];
/// A smaller share of a cell is not felt.
const TRACE: f32 = THINNEST_FLAME;
/// Its head is the part of its outline within so many cells of the top.
const HEAD: f32 = 1.0;

/// What a body touches.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touches {
    /// Each solid, liquid and gas by rising id, with the share of the outline that it lies against. Air is left out.
    pub materials: Vec<(MaterialId, f32)>,
    /// The other bodies, by rising id. The matter that they are made of is among the materials.
    pub bodies: Vec<BodyId>,
    /// The highest temperature of those materials. With none, it is the ambient.
    pub hottest: f32,
    /// Whether liquid covers its top, as the local gravity has it.
    pub is_head_under: bool,
}

impl State {
    pub(crate) fn touches(&self, body: &RigidBody) -> Touches {
        let centre = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        let edges = &body.form.fine.edges;
        let near =
            self.bodies.near(body.bounds(&body.pose, 1.0)).filter(|other| other.id != body.id && !other.is_sensor());
        let near = Vec::from_iter(near.map(|other| (other, other.pixel_finder())));
        let mut shares: BTreeMap<MaterialId, f32> = BTreeMap::new();
        let mut bodies = BTreeSet::new();
        let mut hottest: Option<f32> = None;
        let mut felt = Vec::new();
        for edge in edges {
            for point in REACHES.map(|reach| centre + rotation.rotate(edge.middle + edge.normal * reach)) {
                self.feel_cell(cell_at(point), &mut felt);
                for (other, at) in
                    near.iter().map(|(other, find)| (other, find(point))).filter(|(other, at)| other.form.mask.get(*at))
                {
                    bodies.insert(other.id);
                    let material = other.form.pixel(at).map(|pixel| pixel.material);
                    felt.extend(
                        material.map(|material| (material, self.temperature_of(material, other.carried_at(at)))),
                    );
                }
            }
            hottest = felt.iter().map(|own| own.1).chain(hottest).reduce(f32::max);
            sort_by_number(&mut felt, |own| own.0.into());
            felt.dedup_by_key(|own| own.0);
            felt.drain(..).for_each(|(material, _)| *shares.entry(MaterialId(material)).or_default() += 1.0);
        }
        Touches {
            materials: shares.into_iter().map(|(material, count)| (material, count / edges.len() as f32)).collect(),
            bodies: bodies.into_iter().collect(),
            hottest: hottest.unwrap_or(self.settings.ambient),
            is_head_under: self.is_head_under(body),
        }
    }

    /// Adds each material of a cell, with its temperature.
    fn feel_cell(&self, place: Place, felt: &mut Vec<(u8, f32)>) {
        if !self.grid.interior().contains(place) {
            return felt.push((MaterialId::WALL.0, self.settings.ambient));
        }
        let Some((chunk, index)) = self.grid.find(place) else { return };
        for (material, _) in chunk.contents(index).filter(|part| part.1 > TRACE) {
            felt.push((material, self.temperature_in(&self.grid.cell(place))));
        }
        for (gas, _) in self.grid.gases(place).filter(|gas| gas.1 > TRACE) {
            felt.push((gas, self.temperature_of(gas, self.grid.carried_by_gas(place))));
        }
    }

    fn is_head_under(&self, body: &RigidBody) -> bool {
        let centre = Vec2::from(body.pose.position);
        let rotation = rotation_of(body.pose.angle);
        let down = self.gravity.at(centre).normalize_or(rotation.perp());
        let outside = body.form.fine.edges.iter().map(|edge| rotation.rotate(edge.middle + edge.normal * 0.5));
        let top = outside.clone().map(|arm| arm.dot(down)).fold(f32::MAX, f32::min);
        let head = outside.filter(|arm| arm.dot(down) < top + HEAD + 0.1).map(|arm| cell_at(centre + arm));
        let open = head.filter(|&place| self.grid.interior().contains(place) && self.grid.matter_at(place).0.is_open());
        let is_wet = |place: Place| self.grid.matter_at(place).1 > 0.5 * (1.0 - self.grid.covered(place));
        let wet = Vec::from_iter(open.map(is_wet));
        4 * wet.iter().filter(|&&is_wet| is_wet).count() > 3 * wet.len()
    }
}
