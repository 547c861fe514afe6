//! How far around itself a particle's step reads.

use super::ends::OPEN_WATER;
use super::sliding::DEEPEST_DROP;
use crate::base::settings::Settings;
use crate::stencil::blocks::Blocks;
use crate::stencil::gravity::Down;

/// How many rows a particle's step reads. Along a row it never reads further than a block.
#[derive(Clone, Copy)]
pub(super) struct Sight {
    /// For weight and wetness, up and down.
    pub(super) chain: usize,
    /// For the pressure of impacts, up and down.
    pub(super) impact: usize,
    above: usize,
    below: usize,
}

impl Sight {
    /// `down` is the way of gravity, unless that varies.
    #[inline(always)]
    pub(super) fn new(settings: &Settings, down: Option<Down>) -> Self {
        let impact = settings.diffusion_passes as usize + 1;
        let Some(down) = down.filter(|down| down.axis == 1) else {
            return Self { chain: OPEN_WATER as usize, impact, above: DEEPEST_DROP, below: DEEPEST_DROP };
        };
        let chain = OPEN_WATER as usize / 2;
        let (above, below) =
            if down.sign > 0.0 { (chain.max(impact), DEEPEST_DROP) } else { (DEEPEST_DROP, chain.max(impact)) };
        Self { chain, impact, above, below }
    }

    /// The blocks that these read.
    #[inline(always)]
    pub(super) fn seen(self, blocks: Blocks) -> Blocks {
        blocks.extended(self.above, self.below).wider()
    }

    /// The blocks that read these.
    #[inline(always)]
    pub(super) fn seeing(self, blocks: Blocks) -> Blocks {
        blocks.extended(self.below, self.above).wider()
    }
}
