//! Adds, carves and removes bodies, with the matter that they are made of.

use std::sync::Arc;

use glam::Vec2;
use siltwater_kernels::cell::Nature;

use crate::base::angle::rotation_of;
use crate::base::carried::Charge;
use crate::base::error::{Error, Result, check_range};
use crate::base::ids::BodyId;
use crate::base::materials::MaterialId;
use crate::base::memory;
use crate::base::shape::Shape;
use crate::state::State;
use crate::systems::bodies::{BODY_BYTES, Body, CELL_BYTES, Form, Mask, Pixel, RigidBody, Traits, physics, wrapped};

impl State {
    pub(crate) fn add_body(&mut self, Body { mask, pose, traits, material }: Body) -> Result<BodyId> {
        pose.check()?;
        check_range("density", &[traits.density], Traits::DENSITIES)?;
        traits.properties.check()?;
        physics::check_control(traits.control)?;
        material.map(|material| self.check_body_material(material)).transpose()?;
        self.bodies.check_count(1)?;
        // The list of bodies may double.
        let slots = &self.bodies.slots;
        let list = if slots.len() == slots.capacity() { size_of_val(slots.as_slice()) } else { 0 };
        memory::check("this body", BODY_BYTES + mask.cell_count() * CELL_BYTES + list)?;

        let pixels = material.map_or(Vec::new(), |material| self.new_pixels(&mask, material));
        let form = Form::of_matter(mask, pixels, &self.materials.table, &self.bodies.settings);
        let id = self.bodies.new_id();
        let mut body = RigidBody::new(id, Arc::new(form), traits, wrapped(pose));
        if let Some(material) = material {
            let carried = self.carried_by_new(material, Charge::default());
            body.carry(|_| carried);
        }
        body.obey_lock();
        self.bodies.put(body);
        Ok(id)
    }

    fn check_body_material(&self, material: MaterialId) -> Result<()> {
        let phase = self.materials.require(material)?.phase;
        if !phase.is_rigid() && !phase.is_terrain() {
            let name = self.materials.name(material).unwrap_or_default();
            return Err(Error::new(format!("a body is made of terrain or a rigid material, and `{name}` is neither")));
        }
        Ok(())
    }

    /// One for each pixel of a mask. They enter the ledger.
    fn new_pixels(&mut self, mask: &Mask, material: MaterialId) -> Vec<Pixel> {
        let pixel = |at: [i32; 2]| {
            if !mask.get(at) {
                return Pixel::default();
            }
            self.grid.ledger.add(material.0, 1.0);
            Pixel::of(&self.matter((material, Charge::default()), 1.0, [0.0; 2], at), at)
        };
        mask.bounds().cells().map(pixel).collect()
    }

    pub(crate) fn carve_body(&mut self, id: BodyId, shape: Shape) -> Result<Vec<BodyId>> {
        shape.check()?;
        let body = self.bodies.find(id)?;
        let rotation = rotation_of(body.pose.angle);
        let kept = |at: [i32; 2]| !shape.contains(Vec2::from(body.pose.position) + body.arm_of(rotation, at));
        if body.form.mask.solid().all(kept) {
            return Ok(vec![id]);
        }
        memory::check("this cut", body.form.mask.cell_count() * CELL_BYTES)?;
        let parts = body.form.mask.parts_without(body.form.mask.solid().filter(|&at| !kept(at)));
        self.bodies.check_count(parts.len().saturating_sub(1))?;
        for chip in body.form.mask.solid().filter(|&at| !kept(at)).filter_map(|at| body.chip(rotation, at)) {
            self.grid.ledger.remove_whole(chip.pixel.material, chip.pixel.fill, &chip.carried);
        }
        self.passes.interrupt();
        Ok(self.split_body(id, parts))
    }

    /// Removes a body with its joints and its matter, and says whether it was there.
    pub(crate) fn remove_body(&mut self, id: BodyId) -> bool {
        let Some(body) = self.bodies.remove(id) else { return false };
        body.chips()
            .for_each(|chip| self.grid.ledger.remove_whole(chip.pixel.material, chip.pixel.fill, &chip.carried));
        true
    }
}
