//! Warm liquid rises and cold liquid sinks, in the Boussinesq approximation.
//!
//! Only the difference from the mean of its level drives a cell, since pressure bears the rest. A small one drives
//! nothing, so that a pool that is nearly even can sleep.

use glam::Vec2;

use super::surroundings::Surroundings;
use super::{Finding, Outcome, TICK, TickRate};
use crate::cell::marks::set_bits;
use crate::cell::material::Material;
use crate::cell::{Floats, HEAT, Nature, SIDE};
use crate::simd::{BLOCK, Real, Simd};
use crate::stencil::gravity::Down;
use crate::stencil::window::{HALO, MARGIN, Spot};

/// The ticks between two pushes.
const INTERVAL: u64 = 2;
/// The least difference that drives liquid, in degrees.
const FAINT: f32 = 6.0;
/// Level layers would never tip. So one cell in so many looks so far up, and is nudged if it is lighter than that.
const SCOUTS: usize = 8;
const LOOKOUT: i32 = 3;
/// A liquid whose solid floats is densest so many degrees over its freezing point, as water is.
const ANOMALY: f32 = 4.0;
/// A cell with less is part of a surface.
const FULL: f32 = 0.9;

/// How the weight of one liquid follows its heat.
struct Expansion {
    id: u8,
    densest: f32,
    range: [f32; 2],
}

impl Expansion {
    fn of(around: &Surroundings, id: u8, liquid: &Material) -> Self {
        let floats = |into: u8| around.laws.materials[usize::from(into)].density < liquid.density;
        let freezing = liquid.cooled.filter(|change| floats(change.into.0));
        let range = around.rules.plateaus.each_ref().map(|table| table[usize::from(id)]);
        Self { id, densest: freezing.map_or(-1e3, |change| change.at + ANOMALY - around.laws.settings.ambient), range }
    }

    /// In degrees from where it is densest.
    #[inline(always)]
    fn lightness(&self, heat: f32) -> f32 {
        (heat.max(self.range[0]).min(self.range[1]) - self.densest).abs()
    }
}

/// Whether any liquid of the chunk is far enough from the ambient.
#[inline(always)]
fn has_warm_liquid<L: Simd>(around: &Surroundings, heat: &Floats) -> bool {
    let cells = around.sites[4].cells;
    let mut greatest = Real::<L>::splat(0.0);
    for y in 0..SIDE {
        let wet = cells.phase_row::<L>(y).flows();
        for first in (0..SIDE).step_by(BLOCK).filter(|first| wet >> first & 0xFF != 0) {
            for index in (y * SIDE + first..y * SIDE + first + BLOCK).step_by(L::WIDTH) {
                greatest = greatest.max(Real::<L>::load(&heat[index..]).abs().keep(cells.phases::<L>(index).flows()));
            }
        }
    }
    greatest.gt(FAINT).any()
}

#[inline(always)]
pub(super) fn find_lifts<L: Simd>(around: &Surroundings, outcome: &mut Outcome) {
    let site = &around.sites[4];
    let is_due = around.ticks.is_multiple_of(INTERVAL) || site.tick_rate != TickRate::Quick;
    let Some(heat) = site.cells.fields.carried[HEAT].as_deref().filter(|_| is_due) else { return };
    if around.rules.convecting.count() == 0 || !has_warm_liquid::<L>(around, heat) {
        return;
    }
    let down =
        Down::of(around.laws.gravity.at(Vec2::from(around.origin.map(|along| along as f32 + 0.5 * SIDE as f32))));
    for id in around.rules.convecting.iter() {
        let mut levels = [0_u64; SIDE];
        for y in 0..SIDE {
            let row = L::bytes_between(&site.cells.material.as_chunks().0[y], id, id);
            match down.axis {
                1 => levels[y] = row,
                _ => set_bits(row).for_each(|x| levels[x] |= 1 << y),
            }
        }
        let expansion = Expansion::of(around, id, &around.laws.materials[usize::from(id)]);
        for (level, mut cells) in levels.into_iter().enumerate() {
            while cells != 0 {
                let first = cells.trailing_zeros() as usize;
                let run = first..first + (cells >> first).trailing_ones() as usize;
                cells &= cells.wrapping_add(1 << first);
                lift_run(around, (&expansion, heat), down, (level, run), outcome);
            }
        }
    }
}

/// For cells of one liquid that lie side by side on a level.
fn lift_run(
    around: &Surroundings,
    (expansion, heat): (&Expansion, &Floats),
    Down { axis, sign }: Down,
    (level, run): (usize, std::ops::Range<usize>),
    outcome: &mut Outcome,
) {
    let spot = |along: usize, height: i32| {
        let mut cell = [along; 2];
        cell[axis] = level;
        cell = [cell[0] + MARGIN, cell[1] + HALO];
        cell[axis] = cell[axis].wrapping_add_signed((-height * sign as i32) as isize);
        Spot::new(cell[0], cell[1])
    };
    let (first, step) = if axis == 1 { (level * SIDE, 1) } else { (level, SIDE) };
    let lightness = |along: usize| expansion.lightness(heat[first + along * step]);
    let mean = run.clone().map(lightness).sum::<f32>() / run.len() as f32;
    let turn = (around.ticks / INTERVAL) as usize + 3 * level;
    let rate = around.laws.materials[usize::from(expansion.id)].thermal_expansion * (INTERVAL * TICK) as f32;
    for along in run {
        let mut excess = lightness(along) - mean;
        if (along + turn).is_multiple_of(SCOUTS) {
            let (site, index) = (around.site(spot(along, LOOKOUT)), spot(along, LOOKOUT).index());
            let over = lightness(along) - expansion.lightness(site.cells.carried(index)[HEAT]);
            if site.cells.material[index] == expansion.id && site.cells.fill[index] > FULL && over > FAINT {
                excess += over * 2.0 * around.laws.dice.with(0xB0).at(around.place(spot(along, 0))).unit();
            }
        }
        if excess.abs() > FAINT && around.sites[4].cells.fill[first + along * step] > FULL {
            outcome.findings.push((around.place(spot(along, 0)), Finding::Rises(excess * rate)));
        }
    }
}
