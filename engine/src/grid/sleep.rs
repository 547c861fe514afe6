//! Which chunks run, and when they sleep. The work here grows with what is awake, not with the world.

use siltwater_kernels::base::settings::Settings;
use siltwater_kernels::cell::AREA;
use siltwater_kernels::cell::marks::{ChunkBlocks, Marks};
use siltwater_kernels::solvers::thermal::TickRate;

use super::chunk::Activity;
use super::squares;
use super::{CHUNK, ChunkId, Grid};
use crate::base::shape::Rect;

/// The quiet steps before a chunk sleeps whose [pools](super::pools) cannot be judged. Fewer, and a slow wave could be caught at its turning point.
pub(crate) const SLEEP_DELAY: u32 = 240;
/// The steps for which a chunk runs on after a body in it has moved too slowly to wake it.
pub(super) const LINGERING: u32 = 8;

/// Particles near which nothing moves are stepped in one pass of so many. Else a bed would cost as much as its current.
pub(crate) const REST_INTERVAL: u64 = 4;
/// The passes after a disturbance within which all that it can move has begun to.
pub(crate) const UNREST: u8 = 6;

impl Activity {
    /// Takes note of a disturbance in some squares.
    #[inline(always)]
    pub(super) fn stir(&mut self, squares: u64) {
        self.stirred |= squares;
        self.unrest = UNREST;
    }
}

/// The chunks of some activity.
#[derive(Clone, Default)]
pub(super) struct Lists {
    /// Those whose sleep timer runs, in no order. They and their neighbours run.
    pub(super) awake: Vec<ChunkId>,
    /// Those that the last plan considered. Empty ones are freed when they drop out.
    pub(super) considered: Vec<ChunkId>,
    /// Those of the last step, in rising order.
    pub(crate) running: Vec<ChunkId>,
    /// Those with paint that waits to be balanced.
    pub(super) fresh: Vec<ChunkId>,
    /// Those with any warmth, in no order, and paused ones too.
    pub(super) warm: Vec<ChunkId>,
    /// Those in which liquid may seep, in no order. Some may have ceased to, or come twice.
    pub(super) seeping: Vec<ChunkId>,
}

impl Grid {
    /// The chunks that have been chosen for this pass, by rising id.
    pub(crate) fn running(&self) -> &[ChunkId] {
        &self.lists.running
    }

    /// Takes note that the air of a chunk has been searched since it was last painted.
    pub(crate) fn clear_repainted(&mut self, id: ChunkId) {
        self.activity_mut(id).repainted = false;
    }

    /// A packed chunk stays packed, and one of air comes to be.
    #[inline(always)]
    pub(crate) fn activity_mut(&mut self, id: ChunkId) -> &mut Activity {
        if self.chunks[id].is_none() {
            return self.shelved_activity_mut(id);
        }
        &mut self.chunks[id].as_mut().expect("it is live").activity
    }

    fn shelved_activity_mut(&mut self, id: ChunkId) -> &mut Activity {
        if self.shelf.get(id).packed.is_some() {
            &mut self.shelf.get_mut(id).activity
        } else {
            &mut self.allocate(id).activity
        }
    }

    /// For a chunk that may have missed what happened beside it. A packed one assumes so anyway.
    pub(super) fn mark_dirty(&mut self, id: ChunkId) {
        self.chunks[id].iter_mut().for_each(|chunk| chunk.front.marks.mark_dirty());
    }

    /// The squares of a chunk whose particles may feel what has stirred. Where all is calm around it all count, so that
    /// weight passes through its heaps at full speed, and it can sleep.
    /// There are none at all while its particles are [held](super::stall).
    pub(crate) fn near_stirred(&self, id: ChunkId) -> Option<u64> {
        let activity = |id: ChunkId| Some(self.chunk(id).filter(|_| !self.is_paused(id))?.activity());
        let (mut stirred, mut is_calm) = ([0; 9], true);
        for (squares, other) in stirred.iter_mut().zip(self.around(id)) {
            let Some(activity) = other.and_then(activity) else { continue };
            *squares = activity.stirred;
            is_calm &= !activity.running || activity.settled_pressure.is_some();
        }
        let near = squares::near(stirred);
        (near != 0 || !activity(id).unwrap_or_default().stall.holds()).then_some(if is_calm { u64::MAX } else { near })
    }

    /// Makes a chunk run, and the neighbours that it shares matter with.
    #[inline]
    pub(crate) fn wake(&mut self, id: ChunkId) {
        self.activity_mut(id).stir(0);
        self.keep_running(id, SLEEP_DELAY);
    }

    #[inline]
    pub(super) fn keep_running(&mut self, id: ChunkId, steps: u32) {
        let sleep_timer = &mut self.activity_mut(id).sleep_timer;
        if std::mem::replace(sleep_timer, steps.max(*sleep_timer)) == 0 && !self.is_paused(id) {
            self.lists.awake.push(id);
        }
    }

    /// Whether anything in an area has moved within the sleep delay.
    #[cfg(feature = "rapier")]
    pub(crate) fn has_recent_motion(&self, area: Rect) -> bool {
        self.chunks_in(area).filter_map(|id| self.chunk(id)).any(|chunk| chunk.activity().sleep_timer > LINGERING)
    }

    /// The chunks that have run in this pass, or will in the next. Some come twice.
    pub(crate) fn may_move(&self) -> impl Iterator<Item = ChunkId> {
        self.lists.running.iter().chain(&self.lists.awake).copied()
    }

    /// For a change of the laws, after which anything may move.
    pub(crate) fn wake_all(&mut self) {
        for id in 0..self.chunks.len() {
            if self.chunk(id).is_some_and(|chunk| chunk.summary().has_movable()) {
                self.mark_dirty(id);
                self.wake(id);
                self.activity_mut(id).stir(u64::MAX);
            }
            if self.chunk(id).is_some_and(|chunk| chunk.is_moist()) {
                self.let_seep(id);
            }
        }
    }

    /// Whether a chunk's solids may have changed since the last call.
    #[cfg(feature = "rapier")]
    pub(crate) fn take_terrain_change(&mut self, id: ChunkId) -> bool {
        match self.chunk(id) {
            Some(chunk) => {
                chunk.activity().terrain_changed && std::mem::take(&mut self.activity_mut(id).terrain_changed)
            }
            None => true,
        }
    }

    /// For one who has lost track of the solids.
    #[cfg(all(feature = "rapier", feature = "snapshot"))]
    pub(crate) fn report_all_terrain(&mut self) {
        for id in Vec::from_iter(self.all_chunks().map(|(id, _)| id)) {
            self.activity_mut(id).terrain_changed = true;
        }
    }

    /// Makes the lists of chunks anew from the chunks' own activity.
    #[cfg(feature = "snapshot")]
    pub(crate) fn relist(&mut self) {
        let listed = |is_listed: fn(&Activity) -> bool| {
            self.all_chunks().filter(|(_, chunk)| is_listed(&chunk.activity())).map(|(id, _)| id).collect()
        };
        self.lists = Lists {
            awake: listed(|of| of.sleep_timer > 0),
            considered: listed(|of| of.considered),
            running: listed(|of| of.running),
            fresh: listed(|of| of.fresh),
            warm: listed(|of| of.warmth > 0),
            seeping: listed(|of| of.seepage > 0),
        };
        self.unlist_paused();
    }

    /// The chunks of the last pass. If it had none and is `past`, those that have been woken since. Then those
    /// in which only heat, gas or reactions go on.
    pub(crate) fn reported_awake(&self, past: bool) -> impl Iterator<Item = ChunkId> {
        let has_movable = |id: ChunkId| self.chunk(id).is_some_and(|chunk| chunk.summary().has_movable());
        let is_woken = past && self.lists.running.is_empty();
        let woken = if is_woken { &self.lists.awake[..] } else { &[] };
        let may_run = move |id: ChunkId| self.around(id).into_iter().flatten().any(has_movable);
        let woken = woken.iter().filter(move |&&id| may_run(id));
        let is_new = move |&id: &ChunkId| {
            self.lists.running.binary_search(&id).is_err()
                && !(is_woken && self.lists.awake.contains(&id) && may_run(id))
        };
        self.lists.running.iter().chain(woken).copied().chain(self.warm_chunks(TickRate::Quick).filter(is_new))
    }

    /// The chunks in which the last pass has searched for matter that may take off, and found some.
    pub(crate) fn chunks_with_fast_matter(&self) -> impl Iterator<Item = ChunkId> {
        self.lists.running.iter().copied().filter(|&id| self.live(id).is_some_and(|chunk| chunk.front.fast.any()))
    }

    /// The blocks of a chunk in which matter may take off, each by its first cell.
    pub(crate) fn fast_blocks(&self, id: ChunkId) -> impl Iterator<Item = [i32; 2]> {
        let area = self.area_of(id);
        let firsts = self.live(id).into_iter().flat_map(|chunk| chunk.front.fast.firsts());
        firsts.map(move |index| [area.x + index as i32 % CHUNK, area.y + index as i32 / CHUNK])
    }

    /// Lists the chunks with movable matter that are awake, or share a border with matter in one that is. Then those
    /// that such matter could enter.
    pub(crate) fn choose_running(&mut self) {
        let before = self.lists.considered.len();
        for nth in 0..before {
            let activity = self.activity_mut(self.lists.considered[nth]);
            activity.considered = false;
            if !std::mem::take(&mut activity.running) {
                self.mark_dirty(self.lists.considered[nth]);
            }
        }
        self.lists.running.clear();
        for nth in 0..self.lists.awake.len() {
            let mut is_remote = true;
            let touches = self.chunk(self.lists.awake[nth]).map_or(0, |chunk| chunk.summary().touches);
            for (bit, id) in self.around(self.lists.awake[nth]).into_iter().enumerate() {
                let Some((id, chunk)) = id.and_then(|id| Some((id, self.chunk(id)?))) else { continue };
                let has_movable = chunk.summary().has_movable();
                let is_near = (touches >> bit | chunk.summary().touches >> (8 - bit)) & 1 != 0;
                is_remote &= !has_movable;
                // Ground neither runs by itself, nor can be freed.
                let is_needed = if has_movable { is_near } else { chunk.walls() == 0 };
                if is_needed && !chunk.activity().considered && !self.is_paused(id) {
                    self.enlist(id, has_movable);
                }
            }
            // Else all of a freshly painted level would be planned for a second.
            if is_remote {
                let sleep_timer = &mut self.activity_mut(self.lists.awake[nth]).sleep_timer;
                *sleep_timer = LINGERING.min(*sleep_timer);
            }
            self.note_unmet(self.lists.awake[nth]);
        }
        // A neighbour that holds movable matter and is not listed stays asleep, and acts as a wall.
        for nth in 0..self.lists.running.len() {
            let touches = self.allocate(self.lists.running[nth]).front.summary.touches;
            for (bit, id) in self.around(self.lists.running[nth]).into_iter().enumerate() {
                let is_idle = |&id: &ChunkId| {
                    self.chunk(id).is_none_or(|chunk| {
                        !chunk.activity().running && !chunk.summary().has_movable() && (chunk.walls() as usize) < AREA
                    })
                };
                if let Some(id) =
                    id.filter(|_| touches >> bit & 1 != 0).filter(is_idle).filter(|&id| !self.is_paused(id))
                {
                    self.enlist(id, true);
                }
            }
        }
        self.lists.running.sort_unstable();
        for nth in 0..before {
            self.retire(self.lists.considered[nth]);
        }
        self.lists.considered.drain(..before);
        self.unpack_surroundings();
    }

    fn enlist(&mut self, id: ChunkId, runs: bool) {
        let activity = self.activity_mut(id);
        activity.running = runs;
        if !std::mem::replace(&mut activity.considered, true) {
            self.lists.considered.push(id);
        }
        if runs {
            self.lists.running.push(id);
        }
    }

    /// Puts a chunk to sleep, or frees it, unless it is still considered.
    fn retire(&mut self, id: ChunkId) {
        let Some(chunk) = self.chunk(id).filter(|chunk| !chunk.activity().considered) else { return };
        if chunk.summary().has_movable() {
            let chunk = self.allocate(id);
            chunk.front.cells.velocity.as_flattened_mut().fill(0.0);
            chunk.touch();
            chunk.front.summary.lively = ChunkBlocks::NONE;
            chunk.activity.stall.fidgeting = 0;
        }
        self.mark_dirty(id);
        self.vacate(id);
    }

    /// Takes note of what a job has written to a chunk's back buffer, in case its pass is never finished.
    pub(crate) fn note_unfinished(&mut self, id: ChunkId) {
        let chunk = self.allocate(id);
        chunk.front.marks.restored = chunk.front.marks.restored | chunk.back.get_mut().marks.changed();
    }

    /// Makes the results of a pass the present, and counts down the sleep timers of the chunks in which nothing moves.
    ///
    /// One in which nothing moves is still kept awake if it `drifts`, given its area, and its mean pressure now and when it
    /// was last woken. Particles that have kept their cells for as long as the speed of sleep takes to cross one only push
    /// each other, and count as still.
    pub(crate) fn settle(&mut self, settings: &Settings, drifts: impl Fn(Rect, f32, f32) -> bool) {
        let Settings { stride: steps, sleep, sleep_speed, .. } = *settings;
        for nth in 0..self.lists.running.len() {
            let id = self.lists.running[nth];
            let area = self.area_of(self.lists.running[nth]);
            let may_hold = sleep && !self.must_let_go(id);
            let chunk = self.allocate(id);
            std::mem::swap(&mut chunk.front, chunk.back.get_mut());
            let has_hopped = chunk.follow_stall(steps, may_hold);
            chunk.touch_as_marked();
            let changed = chunk.front.marks.changed().rows();
            // Grains become ground once a body has left them.
            let under_bodies = chunk.cover().is_some_and(|cover| (cover.blocks & chunk.front.summary.particles).any());
            chunk.activity.terrain_changed |= chunk.front.marks.dirty.any() || under_bodies;
            let Marks { dirty, altered, .. } = &chunk.front.marks;
            chunk.activity.stirred = 0;
            let is_getting_on = chunk.front.summary.has_fast_particles
                && (has_hopped || f32::from(chunk.activity.stall.fidgeting) * sleep_speed < 1.0);
            let unrest = chunk.activity.unrest.saturating_sub(1);
            chunk.activity.unrest = if dirty.any() || altered.any() { UNREST } else { unrest };
            let pressure = chunk.resting_pressure(sleep_speed).filter(|_| !is_getting_on);
            let settled = chunk.activity.settled_pressure;
            let is_changing = pressure.zip(settled).is_none_or(|(pressure, settled)| drifts(area, pressure, settled));
            if chunk.front.summary.has_movable() && is_changing {
                chunk.activity.settled_pressure = pressure;
                self.keep_running(id, SLEEP_DELAY);
            }
            self.caches.invalidate_rows(id, changed);
        }
        let mut awake = std::mem::take(&mut self.lists.awake);
        for &id in &awake {
            let activity = self.activity_mut(id);
            activity.sleep_timer = activity.sleep_timer.saturating_sub(steps);
            if !activity.running {
                (activity.stirred, activity.unrest) = (0, activity.unrest.saturating_sub(1));
            }
        }
        awake.retain(|&id| self.chunk(id).is_some_and(|chunk| chunk.activity().sleep_timer > 0));
        self.lists.awake = awake;
    }
}
