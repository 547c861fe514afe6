//! Mixed liquids part by density: at each face, equal volumes trade places, the denser downhill. Those of a
//! [solution](super::solution) part only from the others.
//!
//! Each liquid trades with all lighter ones at once, through running sums, so the cost is linear in their number.
//! A liquid that is absent adds zero to every sum, so two chunks that know of different liquids still agree.

use bytemuck::Zeroable;

use super::scratch::Window;
use super::solution::{DIFFUSIVITY, Solution, is_in_solution};
use crate::Laws;
use crate::cell::{Part, quantise};
use crate::simd::{BLOCK, Mask, Real, Simd};
use crate::stencil::blocks::{Blocks, walk};
use crate::stencil::window::{At, Plane};

/// The share of two misplaced liquids that trades places in a step.
const SEPARATION: f32 = 0.1;
/// The most in a pass, and the most with diffusion. Above a quarter, four faces could overdraw a cell.
const MOST_SEPARATION: f32 = 0.24;
const MOST_TRADED: f32 = 0.249;
/// Liquids whose densities differ by less than this share part more slowly.
const FULL_CONTRAST: f32 = 0.1;

/// A liquid's place in a queue that is ordered by its drive to go one way.
#[derive(Clone, Copy, Zeroable)]
struct Rank {
    part: usize,
    /// The density for the way down, and its inverse for the way up.
    drive: f32,
    /// How many have less drive by the full contrast, and how many have less at all.
    far: usize,
    weaker: usize,
    is_in_solution: bool,
    /// The fills of all before it across a face, and the same weighted by their drives. Then both without the solution.
    sums: [[[f32; BLOCK]; 2]; 2],
    /// What would cross the face.
    offer: [f32; BLOCK],
}

/// Working memory.
#[derive(Default)]
pub(super) struct Separation {
    /// For the way down, and the way up.
    queues: [Vec<Rank>; 2],
    /// The parts that are in solution.
    members: Vec<usize>,
    /// Each liquid's fill afterwards.
    pub(super) parted: Vec<Plane>,
}

/// A face, seen from the cell that is being worked on.
#[derive(Clone, Copy)]
struct Face<L: Simd> {
    at: At,
    other: At,
    /// Whether the way out through it leads down.
    downhill: Mask<L>,
    rate: Real<L>,
}

impl Separation {
    #[inline(always)]
    pub(super) fn run<L: Simd>(&mut self, p: &Window, laws: Laws, gathered: &[Plane], parts: &[Part], blocks: Blocks) {
        self.rank(laws, parts);
        let rate = (laws.settings.separation * SEPARATION * p.timestep.pass).min(MOST_SEPARATION);
        let gravity = p.gravity;
        let volume = &p.planes.volume;
        walk!(for spot in blocks => {
            let at = spot.at();
            for (parted, gathered) in self.parted.iter_mut().zip(&gathered[..parts.len()]) {
                parted.set(at, gathered.get::<L>(at));
            }
            for axis in (0..2).filter(|&axis| gravity.varies || gravity.uniform[axis] != 0.0) {
                for (side, other) in [(-1.0, at.behind(axis)), (1.0, at.ahead(axis))] {
                    let pull = gravity.get::<L>(at) + gravity.get(other);
                    let larger = volume.get::<L>(at).max(volume.get(other));
                    let rate = (pull.0[axis].abs().over(pull.major()) * rate).over(larger);
                    self.trade(gathered, Face { at, other, downhill: (pull.0[axis] * side).gt(0.0), rate });
                }
            }
        });
        if self.members.len() > 1 {
            let rate = (DIFFUSIVITY * p.timestep.pass).min(MOST_TRADED - rate);
            Solution { members: &self.members, gathered, rate }.diffuse::<L>(&mut self.parted, blocks);
        }
    }

    fn rank(&mut self, laws: Laws, parts: &[Part]) {
        if self.parted.len() < parts.len() {
            self.parted.resize(parts.len(), Plane::zeroed());
        }
        self.members.clear();
        self.members.extend((0..parts.len()).filter(|&part| is_in_solution(laws, parts[part].material)));
        for (queue, rises) in self.queues.iter_mut().zip([false, true]) {
            let densities = parts.iter().map(|part| laws.materials[usize::from(part.material)].density);
            let drives = densities.map(|density| if rises { 1.0 / density } else { density });
            queue.clear();
            queue.extend(drives.enumerate().map(|(part, drive)| Rank {
                part,
                drive,
                is_in_solution: self.members.contains(&part),
                ..Rank::zeroed()
            }));
            queue.sort_unstable_by_key(|rank| (rank.drive.to_bits(), rank.part));
            for nth in 0..queue.len() {
                let below = |share: f32| queue.partition_point(|rank| rank.drive < share * queue[nth].drive);
                (queue[nth].far, queue[nth].weaker) = (below(1.0 - FULL_CONTRAST), below(1.0));
            }
        }
    }

    #[inline(always)]
    fn trade<L: Simd>(&mut self, gathered: &[Plane], face: Face<L>) {
        let [sinking, rising] = &mut self.queues;
        // The two totals differ by their rounding.
        let volume = offer(sinking, gathered, face, face.downhill).min(offer(rising, gathered, face, !face.downhill));
        if !volume.gt(0.0).any() {
            return;
        }
        for (queue, leaves) in [(sinking, face.downhill), (rising, !face.downhill)] {
            let mut left = volume;
            for rank in queue.iter().rev() {
                let amount = Real::<L>::load(&rank.offer).min(left);
                let plane = &mut self.parted[rank.part];
                left = left - amount;
                plane.set(face.at, plane.get::<L>(face.at) + leaves.select(-amount, amount));
            }
        }
    }
}

/// Works out how much of each liquid would cross the face one way, which `leaves` the cell or enters it. Returns the total.
#[inline(always)]
fn offer<L: Simd>(queue: &mut [Rank], gathered: &[Plane], face: Face<L>, leaves: Mask<L>) -> Real<L> {
    let mut sums = [[Real::<L>::splat(0.0); 2]; 2];
    let mut total = Real::splat(0.0);
    for nth in 0..queue.len() {
        for (sum, stored) in sums.as_flattened().iter().zip(queue[nth].sums.as_flattened_mut()) {
            sum.store(stored);
        }
        let Rank { part, drive, far, weaker, is_in_solution, .. } = queue[nth];
        let here = gathered[part].get::<L>(face.at);
        let there = gathered[part].get::<L>(face.other);
        let far = &queue[far].sums[usize::from(is_in_solution)];
        let weaker = &queue[weaker].sums[usize::from(is_in_solution)];
        let near = (Real::<L>::load(&weaker[0]) - Real::load(&far[0]))
            - (Real::<L>::load(&weaker[1]) - Real::load(&far[1])) * (1.0 / drive);
        let misplaced = Real::<L>::load(&far[0]) + near.max(0.0) * (1.0 / FULL_CONTRAST);
        let amount = quantise(leaves.select(here, there) * misplaced * face.rate);
        amount.store(&mut queue[nth].offer);
        let across = leaves.select(there, here);
        sums[0] = [sums[0][0] + across, sums[0][1] + across * drive];
        if !is_in_solution {
            sums[1] = [sums[1][0] + across, sums[1][1] + across * drive];
        }
        total = total + amount;
    }
    total
}
