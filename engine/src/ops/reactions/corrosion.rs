//! Bodies that are made of matter react with the liquids that they touch.

use glam::Vec2;
use siltwater_kernels::cell::{HEAT, Nature, Place};
use siltwater_kernels::solvers::thermal::{INERT, Recipe};
use siltwater_profiling::Stage;

use super::findings::{EventAggregator, Happening};
use super::transmute::Portion;
use crate::base::event::EventKind;
use crate::base::ids::BodyId;
use crate::base::shape::{cell_at, floored};
use crate::base::workers::Workers;
use crate::state::State;
use crate::systems::bodies::{Chip, RigidBody};

/// The steps between two of a body's turns. Each loss makes its form anew.
const SPAN: u64 = 32;
/// Those between two searches for bodies whose turn it is.
const INTERVAL: u64 = 16;

/// A pixel that is due to react, with the cell of the liquid.
struct Touch {
    chip: Chip,
    place: Place,
    /// With the solid first.
    recipe: Recipe,
}

impl State {
    pub(crate) fn corrode_bodies(&mut self, workers: &Workers) {
        if !self.passes.time.is_multiple_of(INTERVAL) || self.bodies.slots.is_empty() {
            return;
        }
        let _zone = workers.timers.zone(Stage::Reactions);
        let is_due = |body: &&RigidBody| {
            let has_turn = (self.passes.time / INTERVAL + body.id.to_bits()).is_multiple_of(SPAN / INTERVAL);
            has_turn && body.is_matter() && body.state.wet_outline > 0.0 && !body.is_paused
        };
        let turned = |recipe: &Recipe| {
            let [between, gives] = [recipe.between, recipe.gives].map(|[first, second]| [second, first]);
            [*recipe, Recipe { between, gives, ..*recipe }]
        };
        let is_possible = |Recipe { between: [solid, liquid], conditions, .. }: &Recipe| {
            let are_held = self.grid.ledger.holds(*solid) && self.grid.ledger.holds(*liquid);
            are_held
                && self.material(*solid).phase.is_solid()
                && self.material(*liquid).phase.flows()
                && !conditions.any()
        };
        let recipes = Vec::from_iter(self.materials.reactions.iter().flat_map(turned).filter(is_possible));
        for id in
            Vec::from_iter(self.bodies.iter().take_while(|_| !recipes.is_empty()).filter(is_due).map(|body| body.id))
        {
            self.corrode(id, &recipes);
        }
    }

    fn touches_of(&self, body: &RigidBody, recipes: &[Recipe]) -> Vec<Touch> {
        let rotation = Vec2::from_angle(body.pose.angle);
        let touches = body.form.fine.edges.iter().filter_map(|edge| {
            let chip = body.chip(rotation, floored(body.form.centre + edge.middle - edge.normal * 0.5).into())?;
            let place = cell_at(chip.position + rotation.rotate(edge.normal) * 1.2);
            let dice = self.dice_at(cell_at(chip.position)).at(place);
            let happens = |recipe: &&Recipe| {
                let [solid, liquid] = recipe.between;
                solid == chip.pixel.material
                    && self.available(place, liquid, false) > INERT
                    && dice.unit() < recipe.chance * SPAN as f32 * self.available(place, liquid, true)
            };
            recipes.iter().find(happens).map(|&recipe| Touch { chip, place, recipe })
        });
        touches.collect()
    }

    fn corrode(&mut self, id: BodyId, recipes: &[Recipe]) {
        let Ok(body) = self.bodies.find(id) else { return };
        let (area, mut touches) = (body.bounds(&body.pose, 1.0), self.touches_of(body, recipes));
        let is_used = |touch: &Touch| touch.recipe.between[0] != touch.recipe.gives[0];
        touches.dedup_by_key(|touch| touch.chip.position);
        let touch_of =
            |chip: &Chip| touches.iter().find(|touch| is_used(touch) && touch.chip.position == chip.position);
        let mut aggregator = EventAggregator::default();
        for chip in self.chip_body(id, area, |chip| touch_of(chip).is_some()) {
            let Some(Touch { recipe, .. }) = touch_of(&chip) else { continue };
            self.grid.ledger.remove(chip.pixel.material, chip.pixel.fill);
            let product = Portion { material: recipe.gives[0], amount: chip.pixel.fill, carried: chip.carried };
            self.emit_product(cell_at(self.grid.inside(chip.position)), product, recipe);
        }
        for Touch { place, recipe: recipe @ Recipe { between, gives, .. }, .. } in &touches {
            let amount = self.available(*place, between[1], true);
            if between[1] != gives[1] && amount > 0.0 {
                let carried = self.draw(*place, between[1], amount);
                self.emit_product(*place, Portion { material: gives[1], amount, carried }, recipe);
            }
            self.note(
                &mut aggregator,
                *place,
                Happening { kind: EventKind::Reacted, material: between[0], product: gives[0] },
            );
        }
        self.report(aggregator);
    }

    fn emit_product(&mut self, place: Place, mut product: Portion, recipe: &Recipe) {
        product.carried[HEAT] = self.heat_of_product(product.material, product.carried[HEAT] + recipe.heat);
        self.emit(place, product, false);
    }
}
