//! What the planner needs to know of a chunk without reading its cells.

use crate::cell::{AREA, Cells, Nature, Part, Phase, SIDE, load_pair, phase_of};
use crate::lanes::{BLOCK, Isa, Kernel, Lanes, Mask, Real};
use crate::liquid;
use crate::material::MaterialSet;

/// Matter this close to a border needs the chunk beyond it to own planes: slopes are judged so far.
pub const NEAR_EDGE: usize = 4;
/// The speed of less matter than this counts in proportion, so that a trace does not keep a chunk awake.
const SUBSTANTIAL: f32 = 0.5;

/// A chunk at a glance.
#[derive(Clone, Copy)]
pub struct Summary {
    /// A bit for each cell that is more than half full of a liquid of either model, row by row.
    pub deep: [u64; SIDE],
    /// The liquids in it.
    pub liquids: MaterialSet,
    /// Whether it has particles.
    pub particles: bool,
    /// Every cell is known to be full of liquid, which saves the liquid's step from looking. An edit must clear it.
    pub brimful: bool,
    /// A bit for each chunk of its neighbourhood, row by row, that its movable matter is in or near.
    pub touches: u16,
    /// The square of the greatest speed.
    pub top_speed_squared: f32,
    /// The mean pressure of its movable matter.
    pub pressure: f32,
}

impl Default for Summary {
    fn default() -> Self {
        Self {
            deep: [0; SIDE],
            liquids: MaterialSet::default(),
            particles: false,
            brimful: false,
            touches: 0,
            top_speed_squared: 0.0,
            pressure: 0.0,
        }
    }
}

impl Summary {
    /// Reads a chunk.
    pub fn of(isa: Isa, cells: &Cells, parts: &[Part]) -> Self {
        isa.run(Summarise { cells, parts })
    }

    /// Takes note of movable matter put into a cell. What is taken out is noticed when the chunk next runs.
    #[inline]
    pub fn admit(&mut self, index: usize, phase: Phase) {
        self.particles |= phase.is_particle();
        self.touches |= touched(1 << (index % SIDE), index / SIDE);
    }

    /// Whether anything in it can move.
    pub fn has_movable(&self) -> bool {
        self.touches != 0
    }
}

struct Summarise<'a> {
    cells: &'a Cells,
    parts: &'a [Part],
}

impl Kernel for Summarise<'_> {
    type Output = Summary;

    #[inline(always)]
    fn run<L: Lanes>(self) -> Summary {
        let Self { cells, parts } = self;
        let mut summary = Summary::default();
        // One sum for each column of a block, so that the order of additions is the same for all lanes.
        let (mut pressures, mut speeds, mut count) = ([0.0; BLOCK], [0.0; BLOCK], 0);
        let mut brimful = Mask::splat(true);
        for y in 0..SIDE {
            let (mut row, mut deep) = (0_u64, 0_u64);
            for x in (0..SIDE).step_by(L::WIDTH) {
                let (index, lane) = (y * SIDE + x, x % BLOCK);
                let phase = cells.phases::<L>(index);
                row |= u64::from(phase.is_movable().bits()) << x;
                let fill = Real::<L>::load(&cells.fill[index..]);
                let weight = (fill * (1.0 / SUBSTANTIAL)).min(1.0);
                deep |= u64::from((phase.is_liquid() & fill.gt(0.5)).bits()) << x;
                brimful = brimful & phase.flows() & liquid::is_brimful(fill);
                let velocity = load_pair::<L>(&cells.velocity, index) * weight;
                let speed = velocity.dot(velocity);
                speed.max(Real::load(&speeds[lane..])).store(&mut speeds[lane..]);
                (Real::<L>::load(&pressures[lane..]) + Real::load(&cells.pressure[index..]))
                    .store(&mut pressures[lane..]);
            }
            summary.deep[y] = deep;
            count += row.count_ones();
            summary.touches |= touched(row, y);
        }
        summary.brimful = brimful.all();
        summary.top_speed_squared = speeds.into_iter().fold(0.0, f32::max);
        summary.pressure = pressures.iter().sum::<f32>() / count.max(1) as f32;

        let (phases, ids) = (&cells.phase[..AREA], &cells.material[..AREA]);
        summary.particles = phases.iter().fold(false, |any, &phase| any | phase_of(phase).is_particle());
        if parts.is_empty() {
            // Without parts a chunk holds one liquid at most.
            let id =
                phases.iter().zip(ids).fold(0, |id, (&phase, &own)| id | if phase_of(phase).flows() { own } else { 0 });
            if id != 0 {
                summary.liquids.insert(id);
            }
        }
        for part in parts {
            if part.fill[..AREA].iter().fold(false, |any, &fill| any | (fill > 0.0)) {
                summary.liquids.insert(part.material);
            }
        }
        summary
    }
}

/// The chunks that the marked cells of row `y` are in or near.
#[inline(always)]
fn touched(row: u64, y: usize) -> u16 {
    let near = u16::from(row << (SIDE - NEAR_EDGE) != 0)
        | u16::from(row != 0) << 1
        | u16::from(row >> (SIDE - NEAR_EDGE) != 0) << 2;
    near << 3
        | if y < NEAR_EDGE {
            near
        } else if y >= SIDE - NEAR_EDGE {
            near << 6
        } else {
            0
        }
}
