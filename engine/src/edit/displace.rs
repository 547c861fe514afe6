//! Finds a new place for matter that must leave its cell. Nothing is lost: what finds none stays where it is.

use std::collections::HashSet;

use siltwater_kernels::cell::{Cell, Cover, Nature, Phase, Place, QUANTUM, SIDE, Vessels};
use siltwater_kernels::liquid::BRIM;

use crate::shape::sides_of;
use crate::store::{Grid, quanta, rounded};

/// Displaced liquid is pressed into a cell up to this level.
const MOST_PRESSED: f32 = 1.5;
/// The cells searched for each cell of displaced liquid. If they hold no room, the squeeze is spread thinly over them.
const SEARCH_PER_CELL: f32 = 400.0;
const MOST_SEARCHED: f32 = 200_000.0;
/// The cells searched for a grain's new place.
const GRAIN_SEARCH: usize = 4096;

impl Grid {
    /// Whether displaced matter may pass a cell. It never crosses where a body was, so hulls do not leak.
    fn was_open(&self, place: Place) -> bool {
        self.find(place).is_none_or(|(chunk, index)| {
            chunk.cover().is_none_or(|cover| cover.was_sealed[index / SIDE] >> (index % SIDE) & 1 == 0)
        })
    }

    /// The level of a cell that can take liquid now.
    fn level(&self, place: Place) -> Option<f32> {
        let (cell, cover) = (self.cell(place), self.covered(place));
        (cell.phase().is_open() && cover < Cover::SEALED).then_some(cell.fill + cover)
    }

    /// Presses a cell's liquid into its neighbours, and says whether the cell is now air.
    pub(crate) fn press_aside(&mut self, place: Place) -> bool {
        let takes = |side: &Place| self.was_open(*side) && self.level(*side).is_some_and(|level| level < MOST_PRESSED);
        let sides = sides_of(place).map(|side| Some(side).filter(takes));
        let mut open = sides.iter().flatten().count();
        for side in sides.into_iter().flatten() {
            let amount = rounded(self.cell(place).fill / open as f32);
            self.pour(place, side, amount);
            if self.covered(place) >= Cover::SEALED {
                self.change_growth(side, |growth| growth + amount);
            }
            open -= 1;
        }
        self.cell(place).fill == 0.0
    }

    /// Gives a cell that a body has just opened a trace of the liquid that presses on it, with that pressure.
    /// Left empty, it would be a knock to the liquid and the body.
    pub(crate) fn prime(&mut self, place: Place) {
        let presses = |side: &Place| {
            self.was_open(*side)
                && self.cell(*side).phase().flows()
                && self.cell(*side).fill > QUANTUM
                && self.level(*side).is_some_and(|level| level > BRIM)
        };
        let sides = sides_of(place).into_iter().filter(presses);
        let Some(side) = sides.max_by(|a, b| self.cell(*a).pressure.total_cmp(&self.cell(*b).pressure)) else { return };
        let Cell { stress, pressure, .. } = self.cell(side);
        self.pour(side, place, QUANTUM);
        self.adjust(place, |cell| (cell.stress, cell.pressure) = (stress, pressure));
    }

    /// The liquid in a cell that does not fit beside a body.
    fn surplus(&self, place: Place) -> f32 {
        let (cell, cover) = (self.cell(place), self.covered(place));
        let fits = if cover < Cover::SEALED { rounded(1.0 - cover) } else { 0.0 };
        if cell.phase().flows() { (cell.fill - fits).max(0.0) } else { 0.0 }
    }

    /// Cells in order of their distance from `starts`. The search goes on from a cell that `passes`.
    fn search(&self, starts: &[Place], most: usize, mut passes: impl FnMut(Place) -> Option<bool>) {
        let (mut queue, mut seen): (Vec<Place>, HashSet<Place>) = (starts.to_vec(), starts.iter().copied().collect());
        let mut next = 0;
        while next < queue.len() && seen.len() < starts.len() + most {
            for side in sides_of(queue[next]) {
                if self.interior().contains(side) && self.was_open(side) && seen.insert(side) {
                    let Some(goes_on) = passes(side) else { return };
                    queue.extend(goes_on.then_some(side));
                }
            }
            next += 1;
        }
    }

    /// Carries the surplus of `crowded` cells through the liquid around them, to the nearest room.
    pub(crate) fn displace_liquid(&mut self, crowded: &[Place]) {
        let mut left: f32 = crowded.iter().map(|&place| self.surplus(place)).sum();
        let most = (32.0 + left * SEARCH_PER_CELL).min(MOST_SEARCHED) as usize;
        let (mut rooms, mut lake, mut shore) = (Vec::new(), Vec::new(), Vec::new());
        self.search(crowded, most, |place| {
            let (is_wet, level) = (self.cell(place).phase().flows(), self.level(place));
            let by_lake =
                || sides_of(place).iter().any(|&side| self.cell(side).phase().flows() && self.covered(side) == 0.0);
            match level {
                // Air that only touches the body may be the inside of a hull, and is the last resort.
                Some(level) if level < 0.9 && !is_wet && !by_lake() => shore.push((place, 1.0 - level)),
                Some(level) if level < 0.9 => {
                    rooms.push((place, 1.0 - level));
                    left -= 1.0 - level;
                }
                Some(level) if is_wet => lake.push((place, MOST_PRESSED - level)),
                _ => {}
            }
            (left > 0.0).then_some(is_wet)
        });
        let squeeze = left.max(0.0) / lake.len().max(1) as f32 + QUANTUM;
        let squeezed = lake.into_iter().map(|(place, room)| (place, room.min(squeeze)));
        let mut sources = crowded.iter().copied().peekable();
        for (to, room) in rooms.into_iter().chain(squeezed).chain(shore) {
            let mut room = quanta(room.max(0.0)) as f32 * QUANTUM;
            while let Some(&from) = sources.peek().filter(|_| room > 0.0) {
                let amount = self.surplus(from).min(room);
                self.pour(from, to, amount);
                room -= amount;
                sources.next_if(|&from| self.surplus(from) == 0.0);
            }
        }
    }

    /// Moves a particle from under a body to the nearest free cell, and leaves any liquid from there in its place.
    pub(crate) fn displace_particle(&mut self, from: Place, velocity: [f32; 2]) {
        let mut free = None;
        self.search(&[from], GRAIN_SEARCH, |place| {
            let phase = self.cell(place).phase();
            free = (phase.is_open() && self.covered(place) < Cover::BEARING).then_some(place);
            free.is_none().then_some(phase != Phase::Fixed)
        });
        if let Some(to) = free {
            let particle = self.cell(from);
            self.lift(from);
            self.pour(to, from, self.cell(to).fill);
            self.place(to, &Cell { velocity, contact: 0, ..particle });
        }
    }
}
