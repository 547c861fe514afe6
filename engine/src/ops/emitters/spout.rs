//! Where a source puts its liquid.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::Vec2;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::base::settings::top_speed;
use siltwater_kernels::cell::{Cover, Nature, Place, QUANTUM};

use crate::base::carried::Charge;
use crate::base::emitter::Emitter;
use crate::base::gravity::down_at;
use crate::base::materials::MaterialId;
use crate::base::shape::{Shape, cell_at, sides_of};
use crate::grid::{Seen, quanta};
use crate::state::State;

/// A source with no free room presses this much more into a full cell for each step of a pass, so that it works under water.
const MOST_PRESSED: f32 = 0.25;
/// It stops when the cells that its liquid can reach have this mean level.
const FULL: f32 = 1.005;
/// So many cells of room end the search for it, and so many cells searched stand for all the rest.
const AMPLE_ROOM: f32 = 32.0;
const MOST_SEARCHED: usize = 1024;
/// How often what did not fit is shared out again among the cells that still have room.
const SHARING_ROUNDS: usize = 3;
/// A fuller jet comes under pressure as it slows, and bursts.
const JET_FILL: f32 = 0.55;
/// A slower source is no jet, nor is one that would have to be this many times as wide.
const SLOWEST_JET: f32 = 0.25;
const MOST_WIDENING: f32 = 6.0;

/// A source that gives each cell less than half of this in so many steps gathers its liquid into such drops. Spread evenly
/// it would be a mist, which drifts together before it falls.
const RAINDROP: f32 = 0.5;
const DRIP_STEPS: u64 = 8;

/// What a source adds in one step.
#[derive(Clone, Copy)]
struct Gush {
    material: MaterialId,
    charge: Charge,
    velocity: [f32; 2],
    dice: Dice,
}

impl State {
    /// Adds `due` quanta of liquid: first where there is room, and then under pressure. `id` is the source's.
    pub(super) fn spout(&mut self, emitter: &Emitter, material: MaterialId, mut due: u64, id: u64) {
        let dice = Dice::new(self.seed, self.steps).with(id);
        let gush = Gush { material, charge: emitter.charge, velocity: self.outlet_velocity(emitter), dice };
        let cells = emitter.shape.cells(self.grid.interior());
        let is_field = self.is_field(material);
        if due == 0 || is_field && !self.reaches_room(emitter.shape) {
            return;
        }
        if let Some(mouth) = self.wider_mouth(emitter).filter(|_| is_field) {
            due -= self.share_out(gush, mouth.iter().copied(), due, 1.0);
        }
        if is_field {
            due -= self.share_out(gush, self.dripping_cells(cells.clone(), due, id).into_iter(), due, 1.0);
        }
        let pressed = 1.0 + MOST_PRESSED * self.settings.stride as f32;
        for level in [1.0; SHARING_ROUNDS].into_iter().chain(is_field.then_some(pressed)) {
            due -= self.share_out(gush, cells.clone(), due, level);
        }
    }

    /// The cells in which a slow source gathers its drops. They stay the same while a drop grows.
    fn dripping_cells(&self, cells: impl Iterator<Item = Place> + Clone, due: u64, id: u64) -> Vec<Place> {
        let count = cells.clone().count();
        let drops = due.saturating_mul(DRIP_STEPS).div_ceil(quanta(RAINDROP));
        let dice = Dice::new(self.seed, self.steps / DRIP_STEPS).with(id);
        let mut chosen = Vec::new();
        for (nth, place) in cells.enumerate().filter(|_| 2 * drops < count as u64) {
            if dice.with(nth as u64).below(count - nth) < drops as usize - chosen.len() {
                chosen.push(place);
            }
        }
        chosen
    }

    fn is_field(&self, material: MaterialId) -> bool {
        self.materials.table[usize::from(material.0)].phase.flows()
    }

    /// Whether liquid from an area can get to any room. The level close by says nothing: it is low in an eddy of a full
    /// tank, and high at the foot of an open one. So the search climbs, towards where a surface would be.
    fn reaches_room(&self, area: Shape) -> bool {
        let (down, _) = down_at(&self.gravity, cell_at(area.centre.into()));
        let mut starts = area.cells(self.grid.interior());
        let mut seen = Seen::default();
        let mut waiting = BinaryHeap::new();
        let mut room = 0.0;
        let mut meet = |waiting: &mut BinaryHeap<Reverse<(i32, Place)>>, place @ [x, y]: Place| {
            let is_new = self.grid.interior().contains(place)
                && !self.grid.is_paused_at(place)
                && seen.insert(self.grid.locate(place));
            let level = is_new.then(|| self.grid.level(place)).flatten()?;
            waiting.push(Reverse((x * down[0] + y * down[1], place)));
            Some(FULL - level)
        };
        for _ in 0..MOST_SEARCHED {
            let found = match waiting.pop() {
                Some(Reverse((_, place))) => {
                    Some(sides_of(place).into_iter().filter_map(|side| meet(&mut waiting, side)).sum())
                }
                None => starts.find_map(|place| meet(&mut waiting, place)),
            };
            room += found.unwrap_or_default();
            if found.is_none() || room > AMPLE_ROOM {
                break;
            }
        }
        room > 0.0
    }

    /// The cells across the front of an aimed source that is too narrow for its rate, as far as they are open.
    fn wider_mouth(&self, emitter: &Emitter) -> Option<Vec<Place>> {
        let (aim, speed) = Vec2::from(emitter.velocity?).normalize_and_length();
        let speed = speed.min(top_speed(&self.settings));
        let centre = Vec2::from(emitter.shape.centre);
        let reach = |way: Vec2| emitter.shape.reach(way);
        let has = reach(aim.perp());
        let needs = 0.5 * emitter.rate? / (speed * JET_FILL);
        if speed < SLOWEST_JET || needs <= has || needs > MOST_WIDENING * has {
            return None;
        }
        let ahead = centre + aim * (reach(aim) - 0.5).max(0.0);
        let front = self.open_line(cell_at(centre), cell_at(ahead)).last().filter(|&place| place == cell_at(ahead))?;
        let wing = |side: f32| self.open_line(front, cell_at(ahead + aim.perp() * (side * needs)));
        Some(wing(-1.0).chain(wing(1.0).skip(1)).collect())
    }

    /// The cells from one to another, edge to edge, up to the first that is closed.
    fn open_line(&self, from: Place, to: Place) -> impl Iterator<Item = Place> {
        let lengths = [0, 1].map(|axis| i64::from(to[axis].abs_diff(from[axis])));
        let next = move |&place: &Place| {
            let done = [0, 1].map(|axis| 2 * i64::from(place[axis].abs_diff(from[axis])) + 1);
            let axis = usize::from(done[0] * lengths[1] > done[1] * lengths[0]);
            let mut next = place;
            next[axis] += (to[axis] - from[axis]).signum();
            (place != to).then_some(next)
        };
        let is_open = |&place: &Place| !self.grid.is_paused_at(place) && self.grid.level(place).is_some();
        std::iter::successors(Some(from), next).take_while(is_open)
    }

    /// Shares up to `due` quanta evenly among those `cells` that are below a level, and returns how many found room.
    fn share_out(&mut self, gush: Gush, cells: impl Iterator<Item = Place> + Clone, due: u64, level: f32) -> u64 {
        if due == 0 {
            return 0;
        }
        let Gush { material, charge, velocity, dice } = gush;
        let is_field = self.is_field(gush.material);
        let room = |state: &Self, place: Place| -> u64 {
            let cell = state.grid.cell(place);
            let cover = state.grid.covered(place);
            let mixes = cell.fill == 0.0 || cell.material == material.0 || (is_field && cell.phase().flows());
            let most = if is_field { level - cover } else { 1.0 };
            if mixes && cover < Cover::FIRM { quanta(most - cell.fill) } else { 0 }
        };
        let open = cells.clone().filter(|&place| room(self, place) > 0).count() as u64;
        let mut turn = dice.below(open as usize) as u64;
        let mut given = 0;
        for place in cells {
            let room = room(self, place);
            if room > 0 {
                let share = (due / open + u64::from(turn % open < due % open)).min(room);
                (turn, given) = (turn + 1, given + share);
                if share > 0 {
                    self.grid.ledger.add(material.0, share as f32 * QUANTUM);
                    let cell = self.matter((material, charge), share as f32 * QUANTUM, velocity, place);
                    self.grid.merge(place, &cell);
                }
            }
        }
        given
    }
}
