//! Which chunks take a tick of seepage, and writes to their pores. Neither wakes any matter.
//!
//! A chunk that has been awake takes a few ticks, and more for as long as liquid moves in its pores.

use siltwater_kernels::cell::{CHANNELS, Carried, Floats, HEAT, MOISTURE, Place};
use siltwater_kernels::solvers::seepage::Outcome;
use siltwater_kernels::solvers::thermal::TickRate;

use super::{ChunkId, Grid};

/// The quiet ticks after which a chunk ceases to seep. Each of several liquids has had its turn by then.
const QUIET_TICKS: u8 = 4;

impl Grid {
    /// Lets a chunk take some ticks, unless it is air.
    pub(crate) fn let_seep(&mut self, id: ChunkId) {
        let may_stop = self.chunk(id).is_some_and(|chunk| chunk.activity().seepage < QUIET_TICKS);
        if may_stop && std::mem::replace(&mut self.activity_mut(id).seepage, QUIET_TICKS) == 0 {
            self.lists.seeping.push(id);
        }
    }

    /// Lets those take some that are awake.
    pub(crate) fn let_awake_seep(&mut self) {
        for nth in 0..self.lists.awake.len() {
            self.let_seep(self.lists.awake[nth]);
        }
    }

    /// Counts a tick, and lists the chunks that are due for it by rising id.
    pub(crate) fn count_seepage(&mut self, due: &mut Vec<ChunkId>) {
        let mut listed = std::mem::take(&mut self.lists.seeping);
        listed.sort_unstable();
        listed.dedup();
        listed.retain(|&id| self.chunk(id).is_some_and(|chunk| chunk.activity().seepage > 0));
        due.clear();
        due.extend(listed.iter().filter(|&&id| !self.is_paused(id)));
        due.iter().for_each(|&id| self.activity_mut(id).seepage -= 1);
        self.lists.seeping = listed;
    }

    /// The chunks in which liquid seeps.
    pub(crate) fn seeping(&self) -> impl Iterator<Item = ChunkId> {
        self.lists.seeping.iter().copied().filter(|&id| self.chunk(id).is_some_and(|chunk| chunk.is_moist()))
    }

    /// Changes what a solid cell carries, with the liquid in its pores, behind the ledger's back.
    pub(crate) fn set_pores(&mut self, place: Place, carried: Carried) {
        self.set_carried(place, carried, TickRate::Still);
        self.let_seep(self.locate(place).0);
    }

    /// Has a grain stepped again. A chunk that runs is not stirred for it, so that it can still fall asleep.
    pub(crate) fn unsettle(&mut self, place: Place) {
        let (id, index) = self.locate(place);
        if self.live(id).is_some_and(|chunk| chunk.activity.running) {
            self.quietly(id, index);
        } else {
            self.open(place);
        }
    }

    /// Gives a chunk heads, which it has none of.
    pub(crate) fn new_heads(&mut self, id: ChunkId) -> &mut Floats {
        self.allocate(id).touch_fields().fields.heads[0].get_or_insert_default()
    }

    /// Makes the outcome of a chunk's tick the present. It gets the old planes, for its next use.
    pub(crate) fn settle_seepage(&mut self, id: ChunkId, outcome: &mut Outcome) {
        if outcome.written[MOISTURE] {
            let fields = &mut self.allocate(id).touch_fields().fields;
            let planes = fields.carried.iter_mut().chain(&mut fields.heads).zip(&mut outcome.planes);
            planes.zip(outcome.written).filter(|plane| plane.1).for_each(|((own, new), _)| std::mem::swap(own, new));
            fields.shed();
        }
        if outcome.is_lively {
            self.let_seep(id);
            self.warm(id, if outcome.written[HEAT] { TickRate::Slow } else { TickRate::Still });
        } else if self.allocate(id).activity.seepage == 0 && outcome.written[CHANNELS.len()] {
            self.allocate(id).touch_fields().fields.shed_heads();
        }
        for side in (0..4).filter(|&side| outcome.spills[side]) {
            self.let_seep(id);
            self.beside(id, side).into_iter().for_each(|other| self.let_seep(other));
        }
    }
}
