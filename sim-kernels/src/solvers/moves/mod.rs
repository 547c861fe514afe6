//! Applies one chunk's queued moves, in random order.

mod collide;
mod fall;
mod swap;

use glam::Vec2;

use crate::Laws;
use crate::cell::marks::ChunkBlocks;
use crate::cell::{Cell, Cells, Cover, Nature, Phase, Place, SIDE, Vessels, contact, phase_of};
use crate::simd::{BLOCK, Isa};
use fall::Fall;

/// How many cells beyond its chunk the moves may read and write: a swap looks at its target's neighbours.
pub const REACH: i32 = 2;

/// Keeps the order of moves apart from the shade of a grain that is painted at the chunk's first cell.
const SHUFFLING: u64 = 1;

/// A chunk whose moves are being made.
pub struct Own<'a> {
    /// Its cells.
    pub cells: &'a mut Cells,
    /// The bodies over it.
    pub cover: Option<&'a Cover>,
    /// The blocks in which moves may be queued, or have been made.
    pub dirty: &'a mut ChunkBlocks,
}

/// The cells of a chunk, and those within [`REACH`] of it. Places count from its first cell, and only those that have
/// a phase may be read or written.
pub trait MoveWindow: Vessels {
    /// The chunk's first cell in the world.
    fn origin(&self) -> [i32; 2];
    /// The chunk itself, which no other job touches meanwhile.
    fn own(&mut self) -> Own<'_>;
    /// The contact byte of one of its cells.
    fn contact(&self, place: Place) -> u8;
    /// Writes that byte.
    fn set_contact(&mut self, place: Place, contact: u8);
    /// The phase there, or `None` if a body is in the way or the chunk does not run.
    fn phase(&self, place: Place) -> Option<Phase>;
    /// Whether the chunk of one cell has been readied for all the liquids in another. If not, it is by the next pass.
    fn may_pour(&self, from: Place, to: Place) -> bool;
}

/// A particle on its way into the next cell.
#[derive(Clone, Copy)]
struct Move {
    from: Place,
    to: Place,
    axis: usize,
    sign: f32,
}

/// Applies the moves, and returns how many were queued. `queue` is working memory.
pub fn apply(isa: Isa, region: &mut impl MoveWindow, laws: &Laws, queue: &mut Vec<[u8; 2]>) -> usize {
    let dirty = *region.own().dirty;
    let mut count = 0;
    if !dirty.any() {
        return 0;
    }
    let down = gravity_at(region, laws, [SIDE as i32 / 2; 2]).y;
    if fall::is_sideways(laws) {
        count += fall::sideways(region, laws, &dirty);
    } else if down != 0.0 {
        // Those that leave the chunk make room for the rest.
        let mut last = ChunkBlocks::NONE;
        let y = if down > 0.0 { SIDE - 1 } else { 0 };
        last.0[y] = dirty.0[y];
        count += one_by_one(region, laws, &last, queue);
        let Own { cells, cover, dirty } = region.own();
        count += isa.run(Fall { cells, cover, dirty, sign: down.signum() });
    }
    count + one_by_one(region, laws, &dirty, queue)
}

/// Applies the moves that are queued in some blocks, in random order, and returns how many there were.
fn one_by_one(region: &mut impl MoveWindow, laws: &Laws, blocks: &ChunkBlocks, queue: &mut Vec<[u8; 2]>) -> usize {
    queue.clear();
    let contacts = &region.own().cells.particles().contact;
    for first in blocks.firsts() {
        let row = u64::from_le_bytes(contacts.as_chunks().0[first / BLOCK]);
        // Along one axis or the other. Both bits mean that it has moved.
        let mut queued = (row ^ row >> 1) & u64::from_le_bytes([contact::QUEUED_X; BLOCK]);
        while queued != 0 {
            queue.push([(first % SIDE) as u8 + queued.trailing_zeros() as u8 / 8, (first / SIDE) as u8]);
            queued &= queued - 1;
        }
    }
    laws.dice.at(region.origin()).with(SHUFFLING).shuffle(queue);
    let queued = queue.len();
    while let Some([x, y]) = queue.pop() {
        try_move(region, laws, [x.into(), y.into()], contact::QUEUED, queue);
    }
    queued
}

#[inline(always)]
fn is_own(place: Place) -> bool {
    place.iter().all(|&along| (along as usize) < SIDE)
}

/// Moves the particle at `from`, if it is still queued along one of `axes`.
#[cfg_attr(not(unoptimised), inline(always))]
fn try_move(region: &mut impl MoveWindow, laws: &Laws, from: Place, axes: u8, queue: &mut Vec<[u8; 2]>) {
    if is_own(from) && region.contact(from) & axes != 0 && region.contact(from) & contact::QUEUED != contact::MOVED {
        make_move(region, laws, from, queue);
    }
}

fn make_move(region: &mut impl MoveWindow, laws: &Laws, from: Place, queue: &mut Vec<[u8; 2]>) {
    // The mask changes nothing. It lets the compiler see that the cell is in the chunk.
    let from = from.map(|along| along & (SIDE as i32 - 1));
    if region.contact(from) & contact::QUEUED == contact::QUEUED_X {
        move_along::<0>(region, laws, from, queue);
    } else {
        move_along::<1>(region, laws, from, queue);
    }
}

/// With the axis compiled in, a cell stays in registers, and only what is used of it is read.
#[cfg_attr(not(unoptimised), inline(always))]
fn move_along<const AXIS: usize>(region: &mut impl MoveWindow, laws: &Laws, from: Place, queue: &mut Vec<[u8; 2]>) {
    let Cell { material, com, phase, .. } = region.get(from);
    let queued = contact::QUEUED_X << AXIS;
    let step = Move::new(from, AXIS, 1.0_f32.copysign(com[AXIS]));
    let is_rigid = phase_of(phase).is_rigid();
    region.set_contact(from, region.contact(from) & !contact::QUEUED);

    // A particle in the way goes first if it is queued too, so that a column or a row moves as one.
    let may_move = is_own(step.to) && (is_rigid || region.contact(step.to) & queued != 0);
    if may_move && region.phase(step.to).is_some_and(Phase::is_particle) {
        if is_rigid {
            enlist_piece(region, laws, step, step.to, &region.get(from));
        }
        try_move(region, laws, step.to, queued, queue);
        // One that came the other way may have struck this one, merged with it, or traded places with it.
        let now = region.get(from);
        if now.material != material || now.com != com {
            return;
        }
    }
    if is_rigid {
        lead_piece(region, laws, step, queue);
    } else {
        enter(region, laws, step);
    }
}

/// Moves a rigid particle, and then queues the rest of its piece.
#[inline(never)]
fn lead_piece(region: &mut impl MoveWindow, laws: &Laws, step: Move, queue: &mut Vec<[u8; 2]>) {
    let particle = region.get(step.from);
    let across = 1 - step.axis;
    if enter(region, laws, step) {
        for (axis, sign) in [(across, -1.0), (across, 1.0), (step.axis, -step.sign)] {
            let place = Move::new(step.from, axis, sign).to;
            if enlist_piece(region, laws, step, place, &particle) {
                queue.push(place.map(|along| along as u8));
            }
        }
    }
}

/// Puts a rigid particle's own kind at `place` in step with it, unless that stands still, so that no gap opens.
#[inline(never)]
fn enlist_piece(region: &mut impl MoveWindow, laws: &Laws, step: Move, place: Place, particle: &Cell) -> bool {
    if !is_own(place) {
        return false;
    }
    let mut piece = region.get(place);
    // A raft is towed whole, whichever way its other end is pulled.
    let is_towed = !step.is_vertical(gravity_at(region, laws, step.to)) && !piece.is_grounded();
    let goes_along = piece.material == particle.material && (is_towed || piece.velocity[step.axis] * step.sign > 0.0);
    let goes_along = goes_along && piece.contact & contact::QUEUED != contact::MOVED;
    if goes_along {
        piece.com[step.axis] = particle.com[step.axis];
        piece.velocity[step.axis] = particle.velocity[step.axis];
        piece.contact = piece.contact & !contact::QUEUED | contact::QUEUED_X << step.axis;
        region.set(place, &piece);
    }
    goes_along
}

/// Settles the move with whatever is in the next cell, and says whether the whole particle got in.
#[cfg_attr(not(unoptimised), inline(always))]
fn enter(region: &mut impl MoveWindow, laws: &Laws, step: Move) -> bool {
    match region.phase(step.to) {
        Some(Phase::Air) => {
            region.set(step.to, &step.arrive(region.get(step.from)));
            region.set(step.from, &Cell::AIR);
            true
        }
        Some(Phase::Grain) if collide::only_queues(step, &region.get(step.from), &region.get(step.to)) => false,
        phase => meet(region, laws, step, phase),
    }
}

#[inline(never)]
fn meet(region: &mut impl MoveWindow, laws: &Laws, step: Move, phase: Option<Phase>) -> bool {
    let particle = region.get(step.from);
    match phase.map(|_| region.get(step.to)) {
        None => collide::reflect(region, laws, step, particle, particle.material),
        Some(wall) if wall.phase().is_fixed() => collide::reflect(region, laws, step, particle, wall.material),
        Some(other) if other.material == particle.material && other.fill < 1.0 => {
            collide::merge(region, laws, step, particle, other);
        }
        Some(other) => match swap::attempt(region, laws, step, particle, other) {
            swap::Outcome::Swapped => return true,
            swap::Outcome::Waits => {}
            swap::Outcome::Refused => collide::collide(region, laws, step, particle, other),
        },
    }
    false
}

fn gravity_at(region: &impl MoveWindow, laws: &Laws, [x, y]: Place) -> Vec2 {
    let origin = region.origin();
    laws.gravity.at(Vec2::new((origin[0] + x) as f32, (origin[1] + y) as f32) + 0.5)
}

impl Move {
    #[inline(always)]
    fn is_vertical(self, gravity: Vec2) -> bool {
        gravity[self.axis].abs() >= gravity[1 - self.axis].abs()
    }

    #[inline(always)]
    fn new(from: Place, axis: usize, sign: f32) -> Self {
        let step = sign as i32;
        Self { from, to: if axis == 0 { [from[0] + step, from[1]] } else { [from[0], from[1] + step] }, axis, sign }
    }

    /// The particle as the next cell sees it. It keeps its path.
    #[inline(always)]
    fn arrive(self, mut particle: Cell) -> Cell {
        particle.com[self.axis] -= self.sign;
        particle.contact |= if particle.phase() == Phase::Rigid { contact::MOVED } else { 0 };
        particle
    }
}
