//! Moves liquid and grains out of the way of new matter, to the surface of their own pool or heap.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

use siltwater_kernels::cell::{Cell, Cover, Nature, Phase, Place, QUANTUM, Vessels};

use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::region::Target;
use crate::base::shape::{Rect, centre_of, flood, sides_of};
use crate::grid::{Seen, quanta};
use crate::state::State;

/// A fuller cell is not part of a surface.
const FULL: f32 = 0.9;
/// Once it has found a surface, a search follows that for so many cells for each that needs room. What is left is laid on top.
const SPREAD: f32 = 6.0;
/// It gives up after so many cells, and as many again for each thousand that need room.
const MOST_SEARCHED: f32 = 100_000.0;

/// What makes way.
#[derive(Clone, Copy, PartialEq)]
enum Medium {
    Particles,
    Liquid,
}

impl Medium {
    fn includes(self, phase: Phase) -> bool {
        if self == Self::Liquid { phase.flows() } else { phase.is_particle() }
    }
}

impl State {
    /// Empties the cells of liquid and particles, as far as there is room. Those of `material` itself stay.
    pub(super) fn clear_way_for(&mut self, material: MaterialId, target: Target) {
        let in_the_way = |state: &Self, medium: Medium| {
            let chunks = state.grid.chunks_in(target.bounds());
            let loose = chunks.filter(|&id| state.grid.chunk(id).is_some_and(|chunk| chunk.summary().has_movable()));
            let cells = loose.flat_map(|id| target.cells(state.grid.area_of(id).clipped(state.grid.interior())));
            Vec::from_iter(cells.filter(|&place| {
                let (phase, fill) = state.grid.matter_at(place);
                medium.includes(phase) && (state.grid.material_at(place) != material.0 || fill < 0.5)
            }))
        };
        // The grains choose their cells first, and the liquid then leaves those too.
        let mut taken = Seen::default();
        let mut moves = Vec::new();
        for group in self.groups(&in_the_way(self, Medium::Particles), Medium::Particles) {
            let rooms = self.find_rooms(&group, Medium::Particles, target, &taken);
            for (from, (to, _)) in group.into_iter().zip(rooms) {
                taken.insert(self.grid.locate(to));
                moves.push((from, to));
            }
        }
        let mut wet = in_the_way(self, Medium::Liquid);
        wet.extend(moves.iter().map(|step| step.1).filter(|&place| self.grid.matter_at(place).0.flows()));
        for group in self.groups(&wet, Medium::Liquid) {
            let rooms = self.find_rooms(&group, Medium::Liquid, target, &taken);
            self.pour_into(&group, rooms);
        }
        for (from, to) in moves {
            if self.grid.matter_at(to).1 == 0.0 {
                self.grid.move_particle(from, to, &Cell { contact: 0, ..self.grid.cell(from) });
            }
        }
    }

    /// Sorts cells by the pool or the heap that they are in, as far as that shows close by.
    fn groups(&self, cells: &[Place], medium: Medium) -> Vec<Vec<Place>> {
        let near = Rect::of_cells(cells).grown(1).clipped(self.grid.interior());
        let mut left = Seen::default();
        let mut seen = Seen::default();
        cells.iter().for_each(|&place| _ = left.insert(self.grid.locate(place)));
        let mut groups = Vec::new();
        for &start in cells {
            if seen.insert(self.grid.locate(start)) {
                let mut group = flood(start, |side| {
                    near.contains(side)
                        && medium.includes(self.grid.matter_at(side).0)
                        && seen.insert(self.grid.locate(side))
                });
                group.retain(|&place| left.contains(self.grid.locate(place)));
                groups.push(group);
            }
        }
        groups
    }

    /// The room that a cell has, if it is one at which a medium ends.
    fn room_in(&self, place: Place, medium: Medium) -> Option<f32> {
        let level = self.grid.level(place)?;
        match medium {
            Medium::Particles => (self.grid.covered(place) < Cover::BEARING).then_some(1.0),
            Medium::Liquid => (level < FULL).then(|| quanta(1.0 - level) as f32 * QUANTUM),
        }
    }

    /// Cells outside the target with room for the matter of a group, and how much each has.
    ///
    /// The search climbs through the medium, highest cell first, and so follows the surface once it is there.
    fn find_rooms(&self, group: &[Place], medium: Medium, target: Target, taken: &Seen) -> Vec<(Place, f32)> {
        let grid = &self.grid;
        let (down, _) = down_at(&self.gravity, group[0]);
        let depth = |[x, y]: Place| x * down[0] + y * down[1];
        let size = |&place: &Place| if medium == Medium::Liquid { f64::from(grid.matter_at(place).1) } else { 1.0 };
        let mut needed: f64 = group.iter().map(size).sum();
        let mut following = (SPREAD * needed as f32) as usize;
        let most = (MOST_SEARCHED * (1.0 + needed as f32 / 1000.0)) as usize;

        let mut seen = Seen::default();
        group.iter().for_each(|&place| _ = seen.insert(grid.locate(place)));
        let mut inside = BinaryHeap::from_iter(group.iter().map(|&place| Reverse((depth(place), 0, place))));
        let mut outside = VecDeque::new();
        let mut rooms = Vec::new();
        for count in 1..most {
            let stays_inside = !inside.is_empty() && (following > 0 || outside.is_empty());
            let next = if stays_inside { inside.pop().map(|Reverse((.., place))| place) } else { outside.pop_front() };
            let Some(from) = next.filter(|_| needed > 0.0) else { break };
            following = following.saturating_sub(usize::from(!rooms.is_empty()));
            for side in sides_of(from).into_iter().filter(|&side| grid.interior().contains(side)) {
                if !grid.may_reach(from, side) || !seen.insert(grid.locate(side)) {
                    continue;
                }
                let room = self.room_in(side, medium);
                if medium.includes(grid.matter_at(side).0) && room.is_none() {
                    inside.push(Reverse((depth(side), count, side)));
                }
                let Some(room) = room else { continue };
                outside.push_back(side);
                if !target.contains(centre_of(side)) && !taken.contains(grid.locate(side)) {
                    rooms.push((side, room));
                    needed -= f64::from(room);
                }
            }
        }
        rooms
    }

    fn pour_into(&mut self, sources: &[Place], rooms: Vec<(Place, f32)>) {
        let mut sources = sources.iter().copied().peekable();
        for (to, mut room) in rooms {
            while let Some(&from) = sources.peek().filter(|_| room > 0.0) {
                let amount = self.grid.matter_at(from).1.min(room);
                self.grid.pour(from, to, amount);
                room -= amount;
                sources.next_if(|&from| self.grid.matter_at(from).1 == 0.0);
            }
        }
    }
}
