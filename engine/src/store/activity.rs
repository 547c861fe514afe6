//! Which chunks run, and when they sleep. The work here grows with what is awake, not with the world.

use std::sync::Weak;

use super::{Activity, CHUNK, ChunkId, Grid};
use crate::Rect;

/// The quiet passes before a chunk sleeps. Fewer, and a slow wave could be caught at its turning point.
pub(crate) const PATIENCE: u32 = 240;
/// The passes for which a chunk runs on after a body in it has moved too slowly to wake it.
pub(super) const LINGERING: u32 = 4;

impl Grid {
    /// Makes a chunk and its neighbours run.
    #[inline]
    pub(super) fn wake(&mut self, id: ChunkId) {
        self.keep_running(id, PATIENCE);
    }

    #[inline]
    pub(super) fn keep_running(&mut self, id: ChunkId, passes: u32) {
        let patience = &mut self.allocate(id).activity.patience;
        if std::mem::replace(patience, passes.max(*patience)) == 0 {
            self.restless.push(id);
        }
    }

    /// Whether anything in an area has moved within a chunk's patience.
    #[cfg(feature = "rapier")]
    pub(crate) fn is_restless(&self, area: Rect) -> bool {
        self.chunks_in(area).filter_map(|id| self.chunk(id)).any(|chunk| chunk.activity.patience > LINGERING)
    }

    /// The chunks that have run in this pass, or will in the next. Some come twice.
    pub(crate) fn stirred(&self) -> impl Iterator<Item = ChunkId> {
        self.running.iter().chain(&self.restless).copied()
    }

    /// For a change of the laws, after which anything may move.
    pub(crate) fn wake_all(&mut self) {
        for id in 0..self.chunks.len() {
            if let Some(chunk) = &mut self.chunks[id] {
                chunk.front.marks.unsettle();
                self.wake(id);
            }
        }
    }

    /// For a change of the materials, after which anything may look different.
    pub(crate) fn repaint_all(&mut self) {
        self.changed.fill(true);
    }

    /// The chunks that may look different since the last call.
    pub(crate) fn take_changed(&mut self) -> Vec<ChunkId> {
        let changed = (0..self.changed.len()).filter(|&id| self.changed[id]).collect();
        self.changed.fill(false);
        changed
    }

    /// Whether a chunk's solids may have changed since the last call.
    #[cfg(feature = "rapier")]
    pub(crate) fn take_terrain_change(&mut self, id: ChunkId) -> bool {
        self.chunks[id].as_mut().is_none_or(|chunk| std::mem::take(&mut chunk.activity.terrain_changed))
    }

    /// For one who has lost track of the solids.
    #[cfg(all(feature = "rapier", feature = "snapshot"))]
    pub(crate) fn report_all_terrain(&mut self) {
        self.chunks.iter_mut().flatten().for_each(|chunk| chunk.activity.terrain_changed = true);
    }

    /// Makes the lists of chunks anew from the chunks' own activity.
    pub(crate) fn relist(&mut self) {
        let listed = |is_listed: fn(&Activity) -> bool| {
            self.allocated_chunks().filter(|(_, chunk)| is_listed(&chunk.activity)).map(|(id, _)| id).collect()
        };
        let running = listed(|of| of.running);
        (self.restless, self.considered, self.fresh) =
            (listed(|of| of.patience > 0), listed(|of| of.considered), listed(|of| of.fresh));
        self.running = running;
        self.changed.fill(true);
    }

    /// The chunks of the last pass. If it had none and is `past`, those that have been woken since.
    pub(crate) fn awake(&self, past: bool) -> impl Iterator<Item = ChunkId> {
        let has_movable = |id: ChunkId| self.chunk(id).is_some_and(|chunk| chunk.summary().has_movable());
        let woken = if past && self.running.is_empty() { &self.restless[..] } else { &[] };
        let woken = woken.iter().filter(move |&&id| self.around(id).into_iter().flatten().any(has_movable));
        self.running.iter().chain(woken).copied()
    }

    /// The chunks in which the last pass has searched for matter that may take off, and found some.
    pub(crate) fn chunks_with_fast_matter(&self) -> impl Iterator<Item = ChunkId> {
        self.running.iter().copied().filter(|&id| self.chunk(id).is_some_and(|chunk| chunk.front.fast.any()))
    }

    /// The blocks in which it has, each by its first cell.
    pub(crate) fn fast_blocks(&self, id: ChunkId) -> impl Iterator<Item = [i32; 2]> {
        let (area, firsts) = (self.area_of(id), self.chunk(id).into_iter().flat_map(|chunk| chunk.front.fast.firsts()));
        firsts.map(move |index| [area.x + index as i32 % CHUNK, area.y + index as i32 / CHUNK])
    }

    /// Lists the restless chunks and their neighbours, as far as they hold movable matter or some is near.
    pub(super) fn choose_running(&mut self) {
        let before = self.considered.len();
        for nth in 0..before {
            let chunk = self.allocate(self.considered[nth]);
            chunk.activity.considered = false;
            // It has missed whatever has changed beside it.
            if !std::mem::take(&mut chunk.activity.running) {
                chunk.front.marks.unsettle();
            }
        }
        self.running.clear();
        for nth in 0..self.restless.len() {
            for id in self.around(self.restless[nth]).into_iter().flatten() {
                if let Some(chunk) = self.chunk(id).filter(|chunk| !chunk.activity.considered) {
                    self.enlist(id, chunk.front.summary.has_movable());
                }
            }
        }
        // A neighbour that holds movable matter and is not listed stays asleep, and acts as a wall.
        for nth in 0..self.running.len() {
            let touches = self.allocate(self.running[nth]).front.summary.touches;
            for (bit, id) in self.around(self.running[nth]).into_iter().enumerate() {
                let is_idle = |&id: &ChunkId| {
                    self.chunk(id).is_none_or(|chunk| !chunk.activity.running && !chunk.front.summary.has_movable())
                };
                if let Some(id) = id.filter(|_| touches >> bit & 1 != 0).filter(is_idle) {
                    self.enlist(id, true);
                }
            }
        }
        self.running.sort_unstable();
        for nth in 0..before {
            self.retire(self.considered[nth]);
        }
        self.considered.drain(..before);
    }

    fn enlist(&mut self, id: ChunkId, runs: bool) {
        let chunk = self.allocate(id);
        chunk.activity.running = runs;
        if !std::mem::replace(&mut chunk.activity.considered, true) {
            self.considered.push(id);
        }
        if runs {
            self.running.push(id);
        }
    }

    /// Puts a chunk to sleep, or frees it, unless it is still considered.
    fn retire(&mut self, id: ChunkId) {
        if self.chunk(id).is_some_and(|chunk| !chunk.activity.considered) && !self.vacate(id) {
            let chunk = self.allocate(id);
            chunk.front.cells.velocity.as_flattened_mut().fill(0.0);
            chunk.front.marks.unsettle();
            chunk.frozen = Weak::new();
        }
    }

    /// Makes the results of a pass the present, and counts down the patience of the chunks that are not astir.
    ///
    /// One in which nothing moves is still astir if it `drifts`, given its area, and its mean pressure now and when it
    /// was last astir.
    pub(crate) fn settle(&mut self, drifts: impl Fn(Rect, f32, f32) -> bool) {
        for nth in 0..self.running.len() {
            let (id, area) = (self.running[nth], self.area_of(self.running[nth]));
            self.changed[id] = true;
            self.airspace.doubt(id);
            let chunk = self.allocate(id);
            std::mem::swap(&mut chunk.front, chunk.back.get_mut());
            // Grains become ground once a body has left them.
            let under_bodies = chunk.cover().is_some_and(|cover| (cover.blocks & chunk.summary().particles).any());
            chunk.activity.terrain_changed |= chunk.front.marks.shaken.any() || under_bodies;
            chunk.frozen = Weak::new();
            let (pressure, settled) = (chunk.front.summary.resting_pressure, chunk.activity.settled_pressure);
            let is_astir = pressure.zip(settled).is_none_or(|(pressure, settled)| drifts(area, pressure, settled));
            if chunk.front.summary.has_movable() && is_astir {
                chunk.activity.settled_pressure = pressure;
                self.wake(id);
            }
        }
        let Self { restless, chunks, .. } = self;
        for &id in restless.iter() {
            chunks[id].as_mut().expect("a restless chunk is allocated").activity.patience -= 1;
        }
        restless.retain(|&id| chunks[id].as_ref().is_some_and(|chunk| chunk.activity.patience > 0));
    }
}
