//! Keeps a pool awake while its liquids are still mixing, which shows in no speed.

use siltwater_kernels::cell::{AREA, Part, SIDE};

use super::Grid;
use super::sleep::SLEEP_DELAY;

/// The difference of concentration between two cells at which a solution counts as mixed. Diffusion never ends, and takes
/// 10,000 steps to bring a sharp layer to this.
const STEEPEST: f32 = 0.02;

/// Whether the shares of some liquids in each other change steeply anywhere in a chunk.
fn is_uneven(members: &[&Part]) -> bool {
    let volume = |index: usize| members.iter().map(|part| part.fill[index]).sum::<f32>();
    let differs = |here: usize, there: usize| {
        let volumes = [volume(here), volume(there)];
        members.iter().any(|part| (part.fill[here] * volumes[1] - part.fill[there] * volumes[0]).abs() > STEEPEST)
    };
    (0..AREA - SIDE).any(|index| differs(index, index + SIDE) || (index % SIDE > 0 && differs(index, index - 1)))
}

impl Grid {
    /// It follows the search for chunks that may sleep.
    pub(crate) fn keep_mixing(&mut self, is_in_solution: impl Fn(u8) -> bool) {
        for nth in 0..self.lists.running.len() {
            let id = self.lists.running[nth];
            // One that has just been found moving need not be read.
            let may_sleep = self.live(id).filter(|chunk| chunk.activity.sleep_timer < SLEEP_DELAY / 2);
            let Some(buffer) = may_sleep.map(|chunk| &chunk.front) else { continue };
            let is_member =
                |part: &&Part| buffer.summary.liquids.contains(part.material) && is_in_solution(part.material);
            let members = Vec::from_iter(buffer.parts.iter().filter(is_member));
            if members.len() > 1 && is_uneven(&members) {
                self.keep_running(id, SLEEP_DELAY);
            }
        }
    }
}
