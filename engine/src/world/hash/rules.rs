//! The rules that matter follows, and what acts on it in each step, in a fingerprint.

use siltwater_kernels::cell::VALUE;
use siltwater_kernels::cell::material::Material;
use siltwater_kernels::solvers::thermal::Recipe;
use siltwater_kernels::stencil::gravity::Gravity;

use crate::base::carried::Charge;
use crate::base::edit::{Edit, Hold, LastingForce};
use crate::base::emitter::{Emitter, Running};
use crate::base::fingerprint::Fingerprint;
use crate::base::focus::Focus;
use crate::base::materials::Materials;
use crate::base::timeline::TimedEdit;

impl Fingerprint {
    pub(super) fn add_gravity(&mut self, Gravity { uniform, attractors }: &Gravity) {
        self.add(*uniform);
        self.add_list(attractors, |print, attractor| print.add([attractor.at[0], attractor.at[1], attractor.mass]));
    }

    pub(super) fn add_materials(&mut self, materials: &Materials) {
        self.add_list(&materials.table, Self::add_material);
        self.add_list(&materials.reactions, |print, &Recipe { between, gives, chance, heat, offsets, conditions }| {
            print.add_bytes([between, gives].as_flattened());
            print.add([chance, heat]);
            if offsets != [None; 2] || conditions.sap.any() {
                offsets.into_iter().for_each(|offset| print.add_optional(offset.map(|offset| [offset])));
                print.add([conditions.sap.uses[0], conditions.sap.uses[1], conditions.sap.draws.into()]);
            }
            if conditions.any() {
                print.add_optional(conditions.direction.map(|direction| [f32::from(direction as u8)]));
                conditions.temperatures.into_iter().chain(conditions.values).for_each(|span| print.add_optional(span));
            }
        });
    }

    fn add_material(&mut self, material: &Material) {
        self.add_tuned(material);
        self.add_bytes(&[material.phase as u8, material.debris.0]);
        self.add_optional(material.temperature.map(|degrees| [degrees]));
        for change in [material.heated, material.cooled] {
            self.add_optional(change.map(|change| [change.at, change.into.0.into(), change.heat]));
        }
        let burning = material.burning;
        self.add_optional(burning.map(|it| [it.at, it.chance, it.flame.0.into(), it.smoke.0.into(), it.blast]));
    }

    fn add_charge(&mut self, Charge { temperature, values }: Charge) {
        self.add_optional(temperature.map(|degrees| [degrees]));
        self.add([values[VALUE]]);
    }

    pub(super) fn add_emitter(&mut self, &Running { id, emitter, owed }: &Running) {
        let Emitter { shape, drains, material, rate, velocity, until, charge } = emitter;
        [id, owed, until, drains.into()].into_iter().for_each(|number| self.add_whole(number));
        self.add_shape(shape);
        self.add_optional(material.map(|material| [material.0.into()]));
        self.add_optional(rate.map(|rate| [rate]));
        self.add_optional(velocity);
        self.add_charge(charge);
    }

    pub(super) fn add_force(&mut self, &LastingForce { shape, force, steps }: &LastingForce) {
        self.add_shape(shape);
        self.add(force);
        self.add_whole(steps.into());
    }

    pub(super) fn add_timed_edit(&mut self, (step, (edit, region)): (u64, &TimedEdit)) {
        let Edit { kind, shape, material, amount, vector, steps, charge } = *edit;
        [step, kind as u64, steps.into()].into_iter().for_each(|number| self.add_whole(number));
        self.add_shape(shape);
        self.add_optional(material.map(|material| [material.0.into()]));
        self.add([amount, vector[0], vector[1]]);
        self.add_charge(charge);
        if let Some(region) = region {
            self.add_list(region.runs(), |print, (y, run)| {
                print.add([*y, run.start, run.end].map(|along| along as f32))
            });
        }
    }

    pub(super) fn add_hold(&mut self, &Hold { shape, is_pin }: &Hold) {
        self.add_shape(shape);
        self.add_whole(is_pin.into());
    }

    pub(super) fn add_focus(&mut self, &Focus { shape, velocity }: &Focus) {
        self.add_shape(shape);
        self.add(velocity);
    }
}
