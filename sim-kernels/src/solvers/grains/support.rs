//! What holds a particle up: a chain of contacts, a rigid neighbour, or a liquid that it floats in.

use super::Batch;
use super::immersion::{Immersion, PLUNGE, is_grounded};
use crate::cell::Nature;
use crate::cell::contact::{FULL_SUPPORT, ON_GROUND, SUPPORT};
use crate::simd::{Mask, Real, Simd};
use crate::stencil::window::At;

/// A particle whose centre of mass is this low in its cell touches the one below.
pub(crate) const SEATED: f32 = 0.49;
/// A floating column may be out of balance by this many cells of liquid. Below half a cell it would bob for ever.
const DRAUGHT_SLACK: f32 = 0.6;
/// A floating column comes to rest once it is this slow.
const FLOATING_SPEED: f32 = 0.03;
/// The greatest lift, in gravities. Without it a deep raft would leave the water like a cork.
const MOST_LIFT: f32 = 2.0;

/// A particle's place in its column.
pub(super) struct Column<L: Simd> {
    pub(super) mass: Real<L>,
    pub(super) height: Real<L>,
    /// The share of gravity that buoyancy leaves.
    pub(super) weight: Real<L>,
    /// The contact byte that the particle has if it stays where it is.
    pub(super) contact: Real<L>,
    /// It touches a firm cell below.
    pub(super) touches: Mask<L>,
    /// The cell below is firm, and has support itself.
    pub(super) on_ground: Mask<L>,
    pub(super) floats: Mask<L>,
    /// It lies on a pocket of liquid.
    pub(super) on_pocket: Mask<L>,
}

impl<L: Simd> Batch<'_, L> {
    #[inline(always)]
    pub(super) fn column(&self, immersion: &Immersion<L>, com_down: Real<L>, speed_down: Real<L>) -> Column<L> {
        let p = self.p;
        let at = self.at;
        let above = self.above;
        let below = self.below;
        let fill = self.fill(at);
        let gravity = self.gravity(at).1;
        let lift = immersion.density * self.settings.buoyancy;
        let lies = self.down.split(p.com.get::<L>(above)).1.ge(SEATED);
        let borne = self.firm(above) & (lies | lift.gt(0.0) | Mask::splat(self.is_rigid()));
        let under = (p.density.get::<L>(below) * self.settings.buoyancy).keep(self.liquid(below).gt(0.5));
        let borne = borne & !self.floats_under_a_span(under.max(lift));
        // What rises off a column does not pull at it, unless they are one piece.
        let from_above = p.column_mass.get::<L>(above).keep(borne);
        let from_above = self.same(above).select(from_above, from_above.max(0.0));
        let mass = from_above + fill * (self.material.density - lift);
        let height = fill + p.column_height.get::<L>(above).keep(borne);
        let own_weight = 1.0 - lift * (1.0 / self.material.density);
        let weight =
            own_weight.gt(0.0).select(own_weight, mass.over(fill * self.material.density).clamp(-MOST_LIFT, 1.0));

        let has_room = self.same(below) & self.fill(below).lt(1.0);
        let sealed = self.liquid(below).gt(0.0) & immersion.density.eq(0.0) & speed_down.lt(PLUNGE);
        let (is_pocket, around) = if sealed.any() { self.pocket() } else { (sealed, fill) };
        let sealed = sealed & is_pocket & Mask::splat(!self.is_rigid());
        let on_firm = (self.firm(below) & !has_room) | sealed;
        let touches = on_firm & com_down.ge(SEATED);
        // Around a point source, matter at the centre rests on the matter that comes from the other side.
        let grounded = f32::from(ON_GROUND);
        let beneath = (gravity.gt(0.0) & self.gravity(below).1.le(0.0)).select(grounded, self.contact(below));
        let beneath = sealed.select(around, beneath);
        let on_ground = on_firm & beneath.gt(0.0);
        let mut contact = beneath.keep(touches);
        if self.is_rigid() {
            let reach = (self.material.cohesion * self.settings.cohesion).min(1.0) * f32::from(FULL_SUPPORT);
            let held =
                self.bond(self.beside[0]).max(self.bond(self.beside[1])).max(self.bond(above)) - f32::from(SUPPORT);
            contact = contact.max(held.keep(held.ge((f32::from(FULL_SUPPORT) - reach).max(1.0) * f32::from(SUPPORT))));
        }

        let slack = (under.max(lift) * DRAUGHT_SLACK).keep(!immersion.drowned);
        // Grains that reach out of a liquid are a raft, which is brought to its draft from outside this step.
        let is_raft = !immersion.drowned & Mask::splat(self.material.phase.is_grain());
        let is_light = (is_raft | immersion.wedged) & !immersion.drowned & mass.lt(under * height);
        let balanced = mass.le(slack) | is_light;
        let is_lone = height.le(1.0) & !immersion.drowned;
        let floats = under.max(lift.keep(is_lone & (on_ground | !self.firm(below)))).gt(self.material.density)
            & balanced
            & (speed_down.abs().lt(FLOATING_SPEED) | is_raft);
        let contact = floats.select(contact.max(f32::from(FULL_SUPPORT * SUPPORT)), contact);
        // A lone floater lies in the top row of liquid. Were it to rise, it would fall back into the hole that it left.
        let slack = is_lone.select(slack * (1.0 / DRAUGHT_SLACK), slack);
        let stays = (mass.ge(-slack) | own_weight.gt(0.0) | (is_raft & !is_grounded(contact))) & gravity.gt(0.0);
        Column {
            mass,
            height,
            weight,
            contact: contact.keep(stays),
            touches,
            on_ground,
            floats: floats & stays,
            on_pocket: sealed,
        }
    }

    /// Whether it floats in `liquid` under rigid matter that would not follow it down, since that stands on the ground
    /// or floats itself. Such matter does not weigh on it, or it would push the floater under again and again.
    #[inline(always)]
    fn floats_under_a_span(&self, liquid: Real<L>) -> Mask<L> {
        let floats = liquid.gt(self.material.density) & self.phases(self.above).is_rigid() & !self.same(self.above);
        if !floats.any() {
            return floats;
        }
        let stands = is_grounded(self.contact(self.above)) & !is_grounded(self.contact(self.at));
        floats & (stands | self.p.density.get::<L>(self.above).lt(liquid))
    }

    /// Whether it lies against a ceiling, or against what does so.
    #[inline(always)]
    pub(super) fn is_roofed(&self, com_down: Real<L>) -> Mask<L> {
        let above = self.above;
        let phase = self.phases(self.above);
        let is_still = self.velocity(above).1.eq(0.0);
        let is_pinned = self.firm(above) & self.down.split(self.p.com.get::<L>(above)).1.le(-SEATED);
        let holds = phase.is_fixed() | (phase.is_rigid() & self.contact(above).gt(0.0)) | is_pinned;
        com_down.le(-SEATED) & holds & is_still
    }

    /// Whether the cell below has particles around it and no room beside it, and the best contact byte among them.
    /// Liquid there bears dry grains: to trade places would carry it up a cliff.
    #[inline(always)]
    fn pocket(&self) -> (Mask<L>, Real<L>) {
        let (fall, side) = self.down.steps();
        let mut count = Real::splat(0.0);
        let mut contact = Real::splat(0.0);
        for step in [fall - side, fall + side, 2 * fall] {
            let at = self.at.reach(step);
            let phase = self.phases(self.at.reach(step));
            count = count + phase.is_loose_solid().one();
            contact = contact.max(self.contact(at));
        }
        for step in [fall - side, fall + side] {
            let at = self.at.reach(step);
            count = count.keep(!(self.phases(at).is_open() & self.fill(at).lt(1.0)));
        }
        (count.gt(0.0), contact)
    }

    /// The contact byte of a neighbour that is one piece with this particle.
    #[inline(always)]
    fn bond(&self, at: At) -> Real<L> {
        self.contact(at).keep(self.same(at) & self.phases(at).is_rigid())
    }
}
