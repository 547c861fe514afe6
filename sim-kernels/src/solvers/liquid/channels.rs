//! Upwind advection of the channels that liquid carries, such as heat.

use super::scratch::Planes;
use crate::cell::marks::ChunkBlocks;
use crate::cell::{Cells, MIXING, Nature, SIDE};
use crate::simd::{BLOCK, Kernel, Real, Simd};
use crate::stencil::window::{HALO, MARGIN, Neighbourhood, Spot, total, traffic};

/// It follows the liquid's step, whose outflows are still in `planes`.
pub(super) struct AdvectChannels<'a> {
    pub(super) hood: &'a Neighbourhood<'a>,
    pub(super) planes: &'a mut Planes,
    pub(super) cells: &'a mut Cells,
    pub(super) flowed: ChunkBlocks,
}

impl Kernel for AdvectChannels<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Simd>(self) {
        let Self { hood, planes, cells, flowed } = self;
        for nth in MIXING {
            let Some(plane) = cells.fields.carried[nth].as_deref_mut() else { continue };
            planes.spare.gather(hood.sources.map(|source| source.cells.fields.carried[nth].as_deref()), 1);
            for first in flowed.firsts() {
                for index in (first..first + BLOCK).step_by(L::WIDTH) {
                    let at = Spot::new(MARGIN + index % SIDE, HALO + index / SIDE).at();
                    let own = planes.spare.get::<L>(at);
                    let [left, right, above, below] = planes.spare.sides::<L>(at);
                    let entering = traffic::<L>(planes.out(), at).1;
                    let fill = Real::<L>::load(&cells.fill[index..]);
                    let brought = total([
                        (left - own) * entering[0],
                        (right - own) * entering[1],
                        (above - own) * entering[2],
                        (below - own) * entering[3],
                    ]);
                    let mixed = (own + brought.over(fill)).flush().keep(fill.gt(0.0));
                    hood.middle().cells.phases::<L>(index).is_open().select(mixed, own).store(&mut plane[index..]);
                }
            }
        }
    }
}
