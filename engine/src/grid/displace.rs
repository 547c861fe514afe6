//! Finds a new place for matter that must leave its cell. Nothing is lost: what finds none stays where it is.

use std::collections::{BTreeMap, VecDeque};

use glam::{IVec2, Vec2};
use siltwater_kernels::cell::marks::{Bitmap, has_cell};
use siltwater_kernels::cell::{BRIM, CEILING, Cell, Cover, Nature, Place, QUANTUM, SIDE, Vessels};

use super::ledger::{quanta, rounded};
use super::{ChunkId, Grid};
use crate::base::shape::sides_of;

/// Displaced liquid is pressed into a cell up to this level.
const MOST_PRESSED: f32 = 1.5;
/// The cells searched for each cell of displaced liquid. If they hold no room, the squeeze is spread thinly over them.
const SEARCH_PER_CELL: f32 = 400.0;
/// No more than the first figure are searched, unless that is fewer for each cell than the second.
const MOST_SEARCHED: [f32; 2] = [200_000.0, 4.0];
/// A grain's new place is sought in so many cells around it, and then in so many on the way to the surface.
const GRAIN_SEARCH: usize = 24;
const GRAIN_CLIMB: usize = 256;
/// A grain that a body drives out of a bed leaves with these shares of its speed beyond the least, aside and upwards.
const EJECTION: [f32; 2] = [0.4, 0.55];
const SLOWEST_EJECTION: f32 = 0.1;

/// A set of cells.
#[derive(Default)]
pub(crate) struct Seen(BTreeMap<ChunkId, Box<Bitmap>>);

impl Seen {
    /// Whether the cell is new.
    pub(crate) fn insert(&mut self, (id, index): (ChunkId, usize)) -> bool {
        let row = &mut self.0.entry(id).or_insert_with(|| Box::new([0; SIDE]))[index / SIDE];
        let bit = 1 << (index % SIDE);
        std::mem::replace(row, *row | bit) & bit == 0
    }

    /// Whether the cell was there.
    pub(crate) fn remove(&mut self, (id, index): (ChunkId, usize)) -> bool {
        let Some(rows) = self.0.get_mut(&id) else { return false };
        let (row, bit) = (&mut rows[index / SIDE], 1 << (index % SIDE));
        std::mem::replace(row, *row & !bit) & bit != 0
    }

    pub(crate) fn contains(&self, (id, index): (ChunkId, usize)) -> bool {
        self.0.get(&id).is_some_and(|rows| has_cell(rows, index))
    }
}

/// A cell at a surface with room for liquid, and the step from it to the next one away from the liquid.
#[derive(Clone, Copy)]
struct Room {
    place: Place,
    outward: [i32; 2],
    free: f32,
}

impl Grid {
    /// Whether displaced matter may pass a cell. It never crosses where a body was, so hulls do not leak.
    fn was_open(&self, place: Place) -> bool {
        self.find(place).is_none_or(|(chunk, index)| !chunk.was_sealed(index))
    }

    /// Whether matter may enter a cell from the one beside it. What runs does not enter what is paused.
    pub(crate) fn may_reach(&self, from: Place, to: Place) -> bool {
        self.was_open(to) && (!self.is_paused_at(to) || self.is_paused_at(from))
    }

    /// The level of a cell that can take liquid now.
    pub(crate) fn level(&self, place: Place) -> Option<f32> {
        let (phase, fill) = self.matter_at(place);
        let cover = self.covered(place);
        (phase.is_open() && cover < Cover::SEALED).then_some(fill + cover)
    }

    /// Presses a cell's liquid into its neighbours, and says whether the cell is now air.
    pub(crate) fn press_aside(&mut self, place: Place) -> bool {
        let takes =
            |side: &Place| self.may_reach(place, *side) && self.level(*side).is_some_and(|level| level < MOST_PRESSED);
        let sides = sides_of(place).map(|side| Some(side).filter(takes));
        let mut open = sides.iter().flatten().count();
        for side in sides.into_iter().flatten() {
            // What is pressed on from cell to cell gathers all in its way, and would outgrow the exact sums.
            let amount = rounded(self.matter_at(place).1 / open as f32).min(CEILING - self.matter_at(side).1);
            self.pour(place, side, amount);
            if self.covered(place) >= Cover::SEALED {
                self.change_growth(side, |growth| growth + amount);
            }
            open -= 1;
        }
        self.matter_at(place).1 == 0.0
    }

    /// Gives a cell that a body has just opened a trace of the liquid that presses on it, with that pressure.
    /// Left empty, it would be a knock to the liquid and the body.
    pub(crate) fn prime(&mut self, place: Place) {
        let presses = |side: &Place| {
            let (phase, fill) = self.matter_at(*side);
            self.was_open(*side)
                && phase.flows()
                && fill > QUANTUM
                && self.level(*side).is_some_and(|level| level > BRIM)
        };
        let sides = sides_of(place).into_iter().filter(presses);
        let Some(side) = sides.max_by(|a, b| self.cell(*a).pressure.total_cmp(&self.cell(*b).pressure)) else { return };
        let Cell { stress, pressure, .. } = self.cell(side);
        self.pour(side, place, QUANTUM);
        self.adjust(place, |cell| (cell.stress, cell.pressure) = (stress, pressure));
    }

    /// The liquid in a cell that does not fit beside a body.
    pub(crate) fn surplus(&self, place: Place) -> f32 {
        let (phase, fill) = self.matter_at(place);
        let cover = self.covered(place);
        let fits = if cover < Cover::SEALED { rounded(1.0 - cover) } else { 0.0 };
        if phase.flows() { (fill - fits).max(0.0) } else { 0.0 }
    }

    fn may_pass(&self, place: Place) -> bool {
        self.interior().contains(place) && self.was_open(place)
    }

    /// Whether matter in a cell has any way out.
    pub(crate) fn has_exit(&self, place: Place) -> bool {
        sides_of(place).into_iter().any(|side| self.may_pass(side))
    }

    /// Shows `visit` the cells in order of their distance from `starts`, each with the one that it was reached from, until
    /// it answers nothing. The search goes on from a cell for which it answers true. Returns the cells seen.
    pub(crate) fn search(&self, starts: &[Place], mut visit: impl FnMut(Place, Place) -> Option<bool>) -> Seen {
        let mut queue = VecDeque::from_iter(starts.iter().copied());
        let mut seen = Seen::default();
        starts.iter().for_each(|&start| _ = seen.insert(self.locate(start)));
        while let Some(from) = queue.pop_front() {
            for side in sides_of(from) {
                if self.interior().contains(side) && seen.insert(self.locate(side)) && self.may_reach(from, side) {
                    let Some(goes_on) = visit(side, from) else { return seen };
                    queue.extend(goes_on.then_some(side));
                }
            }
        }
        seen
    }

    /// Carries the surplus of `crowded` cells through the liquid around them to its surface, which rises evenly. Says
    /// whether all of it found a place, and shows `rises` each cell of the surface that it goes to.
    pub(crate) fn displace_liquid(&mut self, crowded: &[Place], mut rises: impl FnMut(Place)) -> bool {
        let mut left: f32 = crowded.iter().map(|&place| self.surplus(place)).sum();
        let mut most = (32.0 + left * SEARCH_PER_CELL).min(MOST_SEARCHED[0].max(left * MOST_SEARCHED[1])) as usize;
        let mut rooms = Vec::new();
        let mut lake = Vec::new();
        let mut shore = Vec::new();
        let mut count = 0;
        let mut seen = self.search(crowded, |place, from| {
            let flows = |place: Place| self.matter_at(place).0.flows();
            let is_wet = flows(place);
            let level = self.level(place);
            let by_lake = || sides_of(place).iter().any(|&side| flows(side) && self.covered(side) == 0.0);
            match level {
                // Air that only touches the body may be the inside of a hull, and is the last resort.
                Some(level) if level < 0.9 && !is_wet && !by_lake() => shore.push((place, 1.0 - level)),
                Some(level) if level < 0.9 => {
                    // A surface that is found late must still be followed far enough to rise gently.
                    most *= if rooms.is_empty() { 2 } else { 1 };
                    rooms.push(Room { place, outward: [place[0] - from[0], place[1] - from[1]], free: 1.0 - level });
                    left -= 1.0 - level;
                }
                Some(level) if is_wet => lake.push((place, MOST_PRESSED - level)),
                _ => {}
            }
            count += 1;
            (left > 0.0 && count < most).then_some(is_wet)
        });
        left = self.add_layers(&mut rooms, &mut seen, left);
        rooms.iter().for_each(|room| rises(room.place));
        let squeeze = left.max(0.0) / lake.len().max(1) as f32 + QUANTUM;
        let squeezed = lake.into_iter().map(|(place, room)| (place, room.min(squeeze)));
        let mut sources = crowded.iter().copied().peekable();
        for (to, room) in rooms.into_iter().map(|room| (room.place, room.free)).chain(squeezed).chain(shore) {
            let mut room = quanta(room.max(0.0)) as f32 * QUANTUM;
            while let Some(&from) = sources.peek().filter(|_| room > 0.0) {
                let amount = self.surplus(from).min(room);
                self.pour(from, to, amount);
                room -= amount;
                sources.next_if(|&from| self.surplus(from) == 0.0);
            }
        }
        sources.peek().is_none()
    }

    /// Adds the free cells beyond `rooms`, layer by layer, until they hold `left`. Returns what they do not hold.
    fn add_layers(&self, rooms: &mut Vec<Room>, seen: &mut Seen, mut left: f32) -> f32 {
        let mut next = 0;
        while let Some(&Room { place: [x, y], outward, .. }) = rooms.get(next).filter(|_| left > 0.0) {
            let place = [x + outward[0], y + outward[1]];
            if self.may_pass(place) && self.level(place) == Some(0.0) && seen.insert(self.locate(place)) {
                rooms.push(Room { place, outward, free: 1.0 });
                left -= 1.0;
            }
            next += 1;
        }
        left
    }

    /// Moves a particle from under a body to a free cell nearby, and leaves any liquid from there in its place.
    pub(crate) fn displace_particle(&mut self, from: Place, down: [i32; 2], velocity: [f32; 2]) {
        let is_free = |place: Place| self.matter_at(place).0.is_open() && self.covered(place) < Cover::BEARING;
        let passes = |place: Place| self.may_pass(place) && !self.matter_at(place).0.is_fixed();
        let (mut free, mut count) = (None, 0);
        self.search(&[from], |place, _| {
            free = is_free(place).then_some(place);
            count += 1;
            (free.is_none() && count < GRAIN_SEARCH).then(|| passes(place))
        });
        // Straight up, or else aside and then up, which leads round the body.
        let line = |[x, y]: Place, [right, below]: [i32; 2]| {
            (1..).map(move |nth| [x + right * nth, y + below * nth]).take_while(|&place| passes(place))
        };
        let [mut left, mut right] = [-1, 1].map(|side| line(from, [down[1].abs() * side, down[0].abs() * side]).fuse());
        let feet = std::iter::from_fn(|| Some([left.next(), right.next()]).filter(|pair| *pair != [None; 2]))
            .flatten()
            .flatten();
        let climbs = [from]
            .into_iter()
            .chain(feet)
            .flat_map(|foot| [foot].into_iter().chain(line(foot, down.map(|along| -along))));
        // From the surface it rolls downhill, or all would pile up in one column.
        let roll = |&[x, y]: &Place| {
            let ways = [0, -1, 1].map(|side| [x + down[1].abs() * side, y + down[0].abs() * side]);
            let ways = ways.into_iter().map(|way| [way, [way[0] + down[0], way[1] + down[1]]]);
            ways.filter(|way| way.iter().all(|&place| passes(place) && is_free(place))).map(|[_, below]| below).next()
        };
        let surface = || climbs.take(GRAIN_CLIMB).find(|&place| is_free(place));
        let heaped = || std::iter::successors(surface(), roll).take(GRAIN_CLIMB).last();
        if let Some(to) = free.or_else(heaped) {
            // What comes up out of a bed rises, and leans away.
            let down = IVec2::from(down).as_vec2();
            let speed = Vec2::from(velocity).length();
            let away = (IVec2::from(to) - IVec2::from(from)).as_vec2().reject_from_normalized(down).normalize_or_zero();
            let ejected = (away * EJECTION[0] - down * EJECTION[1]) * (speed - SLOWEST_EJECTION).max(0.0);
            let velocity = if free.is_some() { velocity } else { ejected.into() };
            self.move_particle(from, to, &Cell { velocity, contact: 0, ..self.cell(from) });
        }
    }

    /// Puts the particle from one cell into an open one, as it is given. Any liquid from there takes its place.
    pub(crate) fn move_particle(&mut self, from: Place, to: Place, particle: &Cell) {
        self.lift(from);
        self.pour(to, from, self.matter_at(to).1);
        self.place(to, particle);
    }
}

#[cfg(test)]
mod tests {
    use super::CEILING;
    use crate::{MaterialId, Shape, World};

    #[test]
    fn liquid_that_is_pressed_along_a_pipe_does_not_snowball() {
        let (mut world, sand) = (World::new([40, 3]).unwrap(), MaterialId::SAND);
        world.paint(MaterialId::WATER, Shape::rect(1, 1, 38, 1)).unwrap();
        for x in 1..38 {
            if world.state.grid.press_aside([x, 1]) {
                world.paint(sand, Shape::rect(x, 1, 1, 1)).unwrap();
            }
        }
        assert_eq!(world.cells().map(|(_, cell)| cell.fill).fold(0.0, f32::max), CEILING);
        assert_eq!(world.account(MaterialId::WATER).now, 38.0);
    }
}
