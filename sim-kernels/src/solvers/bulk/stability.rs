//! Finds the thick masses of grains that cannot stand.
//!
//! Grains can stand as far as they lie under the slopes of repose that rise from the open air. How far a patch lies above
//! the lowest of those is its *excess*. A thin excess runs off grain by grain, and a thick one must flow.

use super::frame::PATCH;

/// A patch at a glance.
#[derive(Clone, Copy, Default)]
pub struct Glance {
    /// How many grains it has.
    pub grains: u8,
    /// How many of its cells are air.
    pub air: u8,
    /// The tangent of their angle of repose.
    pub friction: f32,
    /// Some of them move, by the rules for single grains.
    pub is_stirring: bool,
}

const AREA: u8 = (PATCH * PATCH) as u8;

impl Glance {
    /// The fewest grains in a patch that counts as part of a mass.
    pub const PACKED: u8 = AREA / 2;
    /// A patch of air.
    pub const AIR: Self = Self { grains: 0, air: AREA, friction: 0.0, is_stirring: false };

    /// Whether it has nothing but grains and air.
    pub fn is_clear(self) -> bool {
        self.grains + self.air == AREA
    }
}

/// A slope counts as standing up to so many times its friction, since patches see it only roughly.
const MARGIN: f32 = 1.2;
/// The excess that starts a flow, in cells.
const THICK_EXCESS: f32 = 12.0;
/// A low cliff is so many times as steep as its grains can stand, and has so many of them in three by three patches.
const CLIFF: f32 = 1.6;
const NARROWEST_CLIFF: f32 = 280.0;

/// The patches that should flow, among some that lie row by row, `across` to a row.
pub fn find_unstable(patches: &[Glance], across: usize) -> Vec<usize> {
    let is_wide = wide_spaces(patches, across);
    let is_packed = |at: usize| patches[at].grains >= Glance::PACKED;
    let mut excess = vec![f32::MIN; patches.len()];
    for first in (0..patches.len()).step_by(across).rev() {
        let row = first..first + across;
        for at in row.clone().filter(|&at| is_wide[at]) {
            let below = excess.get(at + across).copied().unwrap_or(f32::MIN);
            excess[at] = if is_packed(at) { below + f32::from(patches[at].grains) / PATCH as f32 } else { 0.0 };
        }
        let rightwards = row.clone().skip(1).map(|at| (at - 1, at));
        for (from, to) in rightwards.clone().chain(rightwards.rev().map(|(left, right)| (right, left))) {
            if is_wide[to] && is_packed(to) {
                excess[to] = excess[to].max(excess[from] - MARGIN * patches[to].friction * PATCH as f32);
            }
        }
    }
    let is_unstable = |at: usize| is_wide[at] && is_packed(at) && excess[at] > 0.0;
    let is_thick = |at: usize| {
        excess[at] >= THICK_EXCESS
            && [at.wrapping_sub(1), at + 1].into_iter().any(|side| side < patches.len() && is_packed(side))
    };
    let mut found =
        Vec::from_iter((0..patches.len()).filter(|&at| patches[at].is_stirring && is_unstable(at) && is_thick(at)));
    let mut is_found = vec![false; patches.len()];
    found.iter().for_each(|&at| is_found[at] = true);
    let mut next = 0;
    while let Some(&at) = found.get(next) {
        let beside = [(at % across > 0).then(|| at - 1), (at % across + 1 < across).then_some(at + 1)];
        let around =
            beside.into_iter().chain([at.checked_sub(across), Some(at + across).filter(|&at| at < patches.len())]);
        found.extend(around.flatten().filter(|&at| is_unstable(at) && !std::mem::replace(&mut is_found[at], true)));
        next += 1;
    }
    found.extend((0..patches.len()).filter(|&at| !is_found[at] && is_in_low_cliff(patches, across, at)));
    found
}

/// Whether a patch stirs in a cliff too low for its excess to show: the grains are wide, and drop by 16 cells within 16.
fn is_in_low_cliff(patches: &[Glance], across: usize, at: usize) -> bool {
    let (x, y, own) = (at % across, at / across, patches[at]);
    if !own.is_stirring || own.grains < Glance::PACKED || !(1..patches.len() / across - 1).contains(&y) {
        return false;
    }
    let column = |by: isize| {
        let rows = x.checked_add_signed(by).filter(|&x| x < across).into_iter();
        let three = rows.flat_map(|x| (y - 1..=y + 1).map(move |y| patches[y * across + x]));
        three.fold([0.0; 2], |[grains, air], it| [grains + f32::from(it.grains), air + f32::from(it.air)])
    };
    let [grains, air] = column(0);
    let drop = 2.0 * f32::from(AREA) * (CLIFF * own.friction).max(1.0);
    let is_face = |side: isize| {
        let [grains_beyond, air_beyond] = column(2 * side);
        (grains - grains_beyond).min(air_beyond - air) >= drop && patches[at.wrapping_add_signed(side)].is_clear()
    };
    (is_face(-1) || is_face(1)) && column(-1)[0] + grains + column(1)[0] >= NARROWEST_CLIFF
}

/// The patches that lie in a clear square of three by three. A narrower way, such as the neck of an hourglass, is too
/// fine for the tiles.
fn wide_spaces(patches: &[Glance], across: usize) -> Vec<bool> {
    let mut is_wide = vec![false; patches.len()];
    for y in 2..patches.len() / across {
        for x in 2..across {
            let square = (0..9).map(|nth| (y - nth / 3) * across + x - nth % 3);
            if square.clone().all(|at| patches[at].is_clear()) {
                square.for_each(|at| is_wide[at] = true);
            }
        }
    }
    is_wide
}
