//! Cuts pixels out of bodies, which may fall apart.

use std::sync::Arc;

use glam::Vec2;

use super::debris::Tally;
use crate::base::angle::rotation_of;
use crate::base::error::{COORDINATES, VELOCITIES};
use crate::base::event::Event;
use crate::base::ids::BodyId;
use crate::base::shape::{Rect, cell_at, centre_of};
use crate::state::State;
use crate::systems::bodies::{BuoyancyState, Chip, Control, FEWEST_PIXELS, Form, Mask, Pixel, Pose, RigidBody, Traits};

/// What fire, heat or acid leaves of a larger body crumbles if it has fewer pixels. Half of the bodies in a fire would else be such.
const SPLINTER: usize = 32;

impl State {
    /// Puts the parts of a body in its place, and returns their ids. The first keeps its id.
    ///
    /// Each is given with its first pixel in the whole. One of matter crumbles if it is too small, or one too many.
    pub(crate) fn split_body(&mut self, id: BodyId, parts: Vec<([i32; 2], Mask)>) -> Vec<BodyId> {
        let Ok(form) = self.bodies.find(id).map(|body| Arc::clone(&body.form)) else { return Vec::new() };
        self.remake_body(id, parts, &form.pixels, FEWEST_PIXELS)
    }

    /// Gives some pixels of a body other matter, or none, behind the ledger's back.
    pub(crate) fn change_pixels(&mut self, id: BodyId, changed: &[([i32; 2], Pixel)]) {
        let Ok(RigidBody { form, .. }) = self.bodies.find(id) else { return };
        let mut pixels = form.pixels.clone();
        for &(at, pixel) in changed {
            form.mask.index(at).into_iter().for_each(|index| pixels[index] = pixel);
        }
        let lost = changed.iter().filter(|(_, pixel)| pixel.fill == 0.0).map(|&(at, _)| at);
        let fewest = if form.area < SPLINTER as f32 { FEWEST_PIXELS } else { SPLINTER };
        self.remake_body(id, form.mask.parts_without(lost), &pixels, fewest);
    }

    /// As [`State::split_body`] does, with these `pixels` in the place of the whole's. A part needs the `fewest` of them.
    fn remake_body(
        &mut self,
        id: BodyId,
        parts: Vec<([i32; 2], Mask)>,
        pixels: &[Pixel],
        fewest: usize,
    ) -> Vec<BodyId> {
        let Ok(whole) = self.bodies.take(id) else { return Vec::new() };
        let rotation = rotation_of(whole.pose.angle);
        let was_held = self.holds_body(&whole);
        let mut ids = Vec::new();
        let mut crumbs = Tally::default();
        for (corner, mask) in parts {
            let in_whole = |[x, y]: [i32; 2]| [corner[0] + x, corner[1] + y];
            if whole.is_matter()
                && (mask.solid().nth(fewest - 1).is_none() || !ids.is_empty() && self.bodies.check_count(1).is_err())
            {
                let chip_at = |at: [i32; 2]| {
                    Some(Chip { pixel: pixels[whole.form.mask.index(at)?], ..whole.chip(rotation, at)? })
                };
                mask.solid().map(in_whole).filter_map(chip_at).for_each(|chip| self.break_chip(chip, &mut crumbs));
                continue;
            }
            let pixels = mask.cut_out(pixels, (&whole.form.mask, corner));
            let form = Arc::new(Form::of_matter(mask, pixels, &self.materials.table, &self.bodies.settings));
            let arm = rotation.rotate(centre_of(corner) - 0.5 + form.centre - whole.form.centre);
            let pose = Pose {
                position: (Vec2::from(whole.pose.position) + arm)
                    .clamp(Vec2::splat(COORDINATES[0]), Vec2::splat(COORDINATES[1]))
                    .into(),
                velocity: whole
                    .pose
                    .velocity_at(arm)
                    .clamp(Vec2::splat(VELOCITIES[0]), Vec2::splat(VELOCITIES[1]))
                    .into(),
                ..whole.pose
            };
            let part = if ids.is_empty() { id } else { self.bodies.new_id() };
            let mut body = RigidBody::new(part, form, whole.traits, pose);
            if was_held && !self.holds_body(&body) {
                body = RigidBody::new(part, body.form, Traits { control: Control::Dynamic, ..whole.traits }, pose);
            }
            if let Some(all) = &whole.carried {
                body.carry_all(body.form.mask.cut_out(all, (&whole.form.mask, corner)));
            }
            body.walker = whole.walker.filter(|_| part == id);
            // The force on the whole would fling a small part of it away.
            body.state = BuoyancyState { is_submerged: whole.state.is_submerged, ..BuoyancyState::default() };
            if part != id && whole.is_matter() {
                self.events.push(Event { other: Some(id), ..body.detached(self.steps, cell_at(pose.position.into())) });
            }
            self.bodies.put(body);
            ids.push(part);
        }
        self.bodies.pass_joints_on(&whole, &ids);
        if ids.is_empty() {
            self.bodies.retire(id);
        }
        self.report_broken(&mut crumbs, cell_at(whole.pose.position.into()));
        ids
    }

    /// Takes the pixels that are `doomed` out of a body made of matter, and returns them.
    pub(crate) fn chip_body(&mut self, id: BodyId, area: Rect, doomed: impl Fn(&Chip) -> bool) -> Vec<Chip> {
        let Ok(body) = self.bodies.find(id) else { return Vec::new() };
        let rotation = rotation_of(body.pose.angle);
        let is_doomed = |chip: &Chip| area.grown(1).contains(cell_at(chip.position)) && doomed(chip);
        let near = body.pixels_near(area).filter_map(|at| Some((at, body.chip(rotation, at)?)));
        let (lost, chips): (Vec<[i32; 2]>, Vec<Chip>) = near.filter(|(_, chip)| is_doomed(chip)).unzip();
        if !chips.is_empty() {
            let parts = body.form.mask.parts_without(lost.into_iter());
            self.split_body(id, parts);
        }
        chips
    }

    /// Takes some points within an area out of all bodies that are made of matter, and out of the world.
    pub(crate) fn erase_from_bodies(&mut self, area: Rect, is_erased: impl Fn(Vec2) -> bool) {
        for id in Vec::from_iter(self.bodies.near(area).filter(|body| body.is_matter()).map(|body| body.id)) {
            for Chip { pixel, carried, .. } in self.chip_body(id, area, |chip| is_erased(chip.position)) {
                self.grid.ledger.remove_whole(pixel.material, pixel.fill, &carried);
            }
        }
    }

    /// For a change of a material's density.
    pub(crate) fn reweigh_bodies(&mut self, material: u8) {
        let bodies = self.bodies.iter().filter(|body| body.form.materials.contains(material));
        for (id, mask) in Vec::from_iter(bodies.map(|body| (body.id, body.form.mask.clone()))) {
            self.split_body(id, vec![([0; 2], mask)]);
        }
    }
}
