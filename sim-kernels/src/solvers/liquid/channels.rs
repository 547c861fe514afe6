//! Upwind advection of the channels that liquid carries, such as heat.

use super::paths::part_in;
use super::scratch::Planes;
use crate::Laws;
use crate::cell::marks::ChunkBlocks;
use crate::cell::material::MaterialSet;
use crate::cell::{Cells, HEAT, MIXING, Nature, SIDE};
use crate::simd::{BLOCK, Kernel, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{HALO, MARGIN, Neighbourhood, Plane, Spot, total, traffic};

/// It follows the liquid's step, whose outflows are still in `planes`.
pub(super) struct AdvectChannels<'a> {
    pub(super) laws: Laws<'a>,
    pub(super) liquids: MaterialSet,
    pub(super) hood: &'a Neighbourhood<'a>,
    pub(super) planes: &'a mut Planes,
    pub(super) cells: &'a mut Cells,
    pub(super) flowed: ChunkBlocks,
}

/// Finds the mean heat capacity of the liquid in each cell, and says whether they differ at all.
#[inline(always)]
fn gather_capacities<L: Simd>(laws: Laws, hood: &Neighbourhood, liquids: MaterialSet, plane: &mut Plane) -> bool {
    let capacity = |id: u8| laws.materials[usize::from(id)].heat_capacity;
    let differ = liquids.iter().zip(liquids.iter().skip(1)).any(|(a, b)| capacity(a) != capacity(b));
    walk!(for spot in if differ { Blocks::all().within(1) } else { Blocks::NONE } => {
        let (mut sum, mut volume) = (Real::<L>::splat(0.0), Real::<L>::splat(0.0));
        for id in liquids.iter() {
            let fill = part_in::<L>(hood.source(spot), id, spot.index());
            (sum, volume) = (sum + fill * capacity(id), volume + fill);
        }
        plane.set(spot.at(), sum.over(volume));
    });
    differ
}

impl Kernel for AdvectChannels<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { laws, liquids, hood, planes, cells, flowed } = self;
        for nth in MIXING {
            let Some(plane) = cells.fields.carried[nth].as_deref_mut() else { continue };
            planes.spare.gather(hood.sources.map(|source| source.cells.fields.carried[nth].as_deref()), 1);
            let is_weighted = nth == HEAT && gather_capacities::<L>(laws, hood, liquids, &mut planes.largest);
            for first in flowed.firsts() {
                for index in (first..first + BLOCK).step_by(L::WIDTH) {
                    let at = Spot::new(MARGIN + index % SIDE, HALO + index / SIDE).at();
                    let own = planes.spare.get::<L>(at);
                    let [left, right, above, below] = planes.spare.sides::<L>(at);
                    let mut entering = traffic::<L>(planes.out(), at).1;
                    let fill = Real::<L>::load(&cells.fill[index..]);
                    let mut held = fill;
                    if is_weighted {
                        let kept = (fill - total(entering)).max(0.0) * planes.largest.get::<L>(at);
                        for (amount, capacity) in entering.iter_mut().zip(planes.largest.sides::<L>(at)) {
                            *amount = *amount * capacity;
                        }
                        held = kept + total(entering);
                    }
                    let brought = total([
                        (left - own) * entering[0],
                        (right - own) * entering[1],
                        (above - own) * entering[2],
                        (below - own) * entering[3],
                    ]);
                    let mixed = (own + brought.over(held)).flush().keep(fill.gt(0.0));
                    hood.middle().cells.phases::<L>(index).is_open().select(mixed, own).store(&mut plane[index..]);
                }
            }
        }
    }
}
