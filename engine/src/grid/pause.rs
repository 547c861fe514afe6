//! The chunks that are paused. They keep their cells and their activity, are on no list, and are walls to the rest.

use super::sleep::SLEEP_DELAY;
use super::{CHUNK, ChunkId, Grid};
use crate::base::shape::Rect;

/// The sleep timer of a chunk that has just been woken, once a pass has been counted.
const JUST_WOKEN: u32 = SLEEP_DELAY - 2;

fn size_of(area: Rect) -> u64 {
    u64::from(area.width) * u64::from(area.height)
}

/// What is left of `area` without `hole`.
fn without(area: Rect, hole: Rect) -> impl Iterator<Item = Rect> {
    let hole = hole.clipped(area);
    let columns = area.columns();
    let rows = area.rows();
    let around = [
        Rect::from_ranges(columns.clone(), rows.start..hole.y),
        Rect::from_ranges(columns.clone(), hole.rows().end..rows.end),
        Rect::from_ranges(columns.start..hole.x, hole.rows()),
        Rect::from_ranges(hole.columns().end..columns.end, hole.rows()),
    ];
    let parts = if size_of(hole) > 0 { around } else { [area, Rect::default(), Rect::default(), Rect::default()] };
    parts.into_iter().filter(|&part| size_of(part) > 0)
}

fn without_all(area: Rect, holes: &[Rect]) -> Vec<Rect> {
    holes.iter().fold(vec![area], |left, &hole| left.into_iter().flat_map(|part| without(part, hole)).collect())
}

impl Grid {
    /// The chunks that hold cells of `areas`, as rectangles that do not overlap.
    pub(crate) fn chunks_covering(&self, areas: impl Iterator<Item = Rect>) -> Vec<Rect> {
        let whole = |cells: std::ops::Range<i32>| cells.start / CHUNK * CHUNK..(cells.end + CHUNK - 1) / CHUNK * CHUNK;
        let mut apart = Vec::new();
        for area in areas.filter(|area| area.meets(self.bounds)).map(|area| area.clipped(self.bounds)) {
            apart.extend(without_all(Rect::from_ranges(whole(area.columns()), whole(area.rows())), &apart));
        }
        apart
    }

    /// The areas that run, unless all does.
    #[inline(always)]
    pub(crate) fn focused(&self) -> Option<&[Rect]> {
        self.focused.as_deref()
    }

    #[inline(always)]
    pub(crate) fn is_paused_at(&self, place: [i32; 2]) -> bool {
        self.focused().is_some_and(|areas| !areas.iter().any(|area| area.contains(place)))
    }

    #[inline]
    pub(crate) fn is_paused(&self, id: ChunkId) -> bool {
        self.focused.is_some() && self.is_paused_at([self.area_of(id).x, self.area_of(id).y])
    }

    /// Whether an area has any paused cell. Where not all runs, one wholly beyond the bounds counts as paused.
    #[inline]
    pub(crate) fn meets_paused(&self, area: Rect) -> bool {
        self.focused().is_some_and(|areas| {
            let area = area.clipped(self.bounds);
            areas.iter().map(|&focused| size_of(focused.clipped(area))).sum::<u64>() < size_of(area).max(1)
        })
    }

    /// Lets only these areas run, which [`Grid::chunks_covering`] has made. Returns the chunks that resume.
    pub(crate) fn set_focused(&mut self, areas: Option<Vec<Rect>>) -> Vec<ChunkId> {
        let before = std::mem::replace(&mut self.focused, areas);
        let [paused, resumed] = self.switched_since(before);
        self.unlist_paused();
        for &id in paused.iter().chain(&resumed) {
            self.caches.invalidate(id);
            self.around(id).into_iter().flatten().for_each(|id| self.mark_dirty(id));
        }
        for &id in &resumed {
            if self.chunk(id).is_some_and(|chunk| chunk.activity().sleep_timer > 0) {
                self.lists.awake.push(id);
            }
        }
        for &id in &resumed {
            self.around(id).into_iter().flatten().for_each(|id| self.meet_neighbours(id));
        }
        resumed
    }

    /// The chunks that are paused now and were not `before`, and those for which it is the other way round.
    pub(super) fn switched_since(&self, before: Option<Vec<Rect>>) -> [Vec<ChunkId>; 2] {
        let [before, now] = [before, self.focused.clone()].map(|areas| areas.unwrap_or_else(|| vec![self.bounds]));
        [(&before, &now), (&now, &before)].map(|(areas, holes)| {
            let areas = areas.iter().flat_map(|&area| without_all(area, holes));
            areas.flat_map(|area| self.chunks_in(area)).collect()
        })
    }

    pub(super) fn unlist_paused(&mut self) {
        let mut lists = std::mem::take(&mut self.lists);
        for id in Vec::from_iter(lists.considered.extract_if(.., |id| self.is_paused(*id))) {
            let activity = self.activity_mut(id);
            activity.considered = false;
            activity.running = false;
        }
        [&mut lists.awake, &mut lists.running].into_iter().for_each(|list| list.retain(|&id| !self.is_paused(id)));
        self.lists = lists;
    }

    /// A bit for each paused chunk around one.
    fn paused_around(&self, id: ChunkId) -> u16 {
        let around = self.around(id).into_iter().enumerate();
        around.fold(0, |bits, (bit, id)| bits | u16::from(id.is_some_and(|id| self.is_paused(id))) << bit)
    }

    /// Takes note of the paused neighbours that an awake chunk would have made run. Water may lean on them.
    pub(super) fn note_unmet(&mut self, id: ChunkId) {
        if self.focused.is_some() && self.chunk(id).is_some_and(|chunk| chunk.activity().sleep_timer >= JUST_WOKEN) {
            let paused = self.paused_around(id);
            self.activity_mut(id).unmet |= paused;
        }
    }

    /// Lets a chunk run once such a neighbour can. That does not count as waking it, or a calm lake would run wherever a
    /// focus went.
    fn meet_neighbours(&mut self, id: ChunkId) {
        let unmet = self.chunk(id).map_or(0, |chunk| chunk.activity().unmet);
        if unmet != 0 && !self.is_paused(id) && unmet & !self.paused_around(id) != 0 {
            self.activity_mut(id).unmet &= self.paused_around(id);
            self.keep_running(id, JUST_WOKEN - 1);
        }
    }
}
