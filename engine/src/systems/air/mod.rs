//! Air with pressure. The work follows the chunks that run, and the enclosed air that they touch.

mod pocket;
mod search;

use std::sync::Arc;

use siltwater_kernels::cell::Place;
use siltwater_kernels::cell::marks::{Bitmap, has_cell};
use siltwater_kernels::simd::Isa;

use crate::base::shape::{Rect, Shape};
use crate::grid::{ChunkId, Grid};
pub(crate) use pocket::Pocket;
use search::{Search, Space};

/// The passes between two searches for air that the matter's own motion has enclosed. Until then it counts as sky.
const INTERVAL: u64 = 8;
/// A change of a pocket's pressure by the weight of a tenth of a cell of water wakes what is around it.
const NOTICED: f32 = 3e-4;

/// What the air of one pass follows.
pub(crate) struct Weather<'a> {
    pub(crate) isa: Isa,
    pub(crate) atmosphere: f32,
    /// The steps in a pass, and the passes so far.
    pub(crate) pass: f32,
    pub(crate) passes: u64,
    /// The step away from the sky. With none, the sky is all round.
    pub(crate) down: [i32; 2],
    /// Air that reaches one of these is open.
    pub(crate) vents: &'a [Shape],
}

impl Grid {
    /// Brings the pockets up to date, and tells the chunks that are about to run what air touches them.
    pub(crate) fn press_air(&mut self, weather: &Weather) {
        let mut charts = std::mem::take(&mut self.surveys.air);
        let is_wet = |id: ChunkId| self.chunk(id).is_some_and(|chunk| chunk.summary().liquids.count() > 0);
        let near_liquid = self
            .lists
            .running
            .iter()
            .copied()
            .filter(|&id| is_wet(id) || self.around(id).into_iter().flatten().any(is_wet));
        let exposed = Vec::from_iter(near_liquid);
        exposed.iter().for_each(|&id| charts.expose(self, weather.isa, id));
        let mut all = std::mem::take(&mut self.pockets);
        let is_astir = |pocket: &mut Arc<Pocket>| pocket.parts.iter().any(|part| self.stirs_air(part.0));
        let earlier = Vec::from_iter(all.extract_if(.., is_astir));
        // One at rest at the sky's pressure is found again as it was.
        all.retain(|pocket| pocket.pressure.abs() > 0.1 * NOTICED);

        let mut search = Search::new(self, &mut charts, weather);
        earlier.iter().flat_map(|pocket| &pocket.parts).for_each(|(id, cells)| search.start_in(*id, Some(cells)));
        let is_repainted = |id: ChunkId| self.chunk(id).is_some_and(|chunk| chunk.activity().repainted);
        let may_press = |id: ChunkId| exposed.binary_search(&id).is_ok() || (self.has_bodies(id) && self.stirs_air(id));
        let is_due = |&id: &ChunkId| (weather.passes.is_multiple_of(INTERVAL) || is_repainted(id)) && may_press(id);
        let mut due = Vec::from_iter(self.stirred().filter(is_due));
        due.sort_unstable();
        due.dedup();
        due.iter().for_each(|&id| search.start_in(id, None));

        let spaces = search.found;
        for mut pocket in self.succeed(&mut charts, weather, &earlier, &spaces) {
            for &(id, cells) in pocket.parts.iter().filter(|part| exposed.binary_search(&part.0).is_ok()) {
                charts.enclose(id, cells, pocket.pressure);
            }
            if (pocket.pressure - pocket.announced).abs() > NOTICED {
                self.announce(&mut pocket);
            }
            all.push(Arc::new(pocket));
        }
        due.into_iter().for_each(|id| self.activity_mut(id).repainted = false);
        (self.pockets, self.surveys.air) = (all, charts);
    }

    /// Whether matter or a body may move in a chunk during this pass.
    fn stirs_air(&self, id: ChunkId) -> bool {
        self.chunk(id).is_some_and(|chunk| {
            chunk.activity().running || (chunk.activity().patience > 0 && !self.is_paused(id) && self.has_bodies(id))
        })
    }

    /// For when air has ceased to have pressure.
    pub(crate) fn forget_air(&mut self) {
        (self.pockets, self.surveys.air) = Default::default();
    }

    /// A way to tell which enclosed space, if any, a cell in or next to some chunks belongs to.
    pub(crate) fn enclosures(&mut self, chunks: &[ChunkId], weather: &Weather) -> Enclosures {
        let mut charts = std::mem::take(&mut self.surveys.air);
        let mut search = Search::new(self, &mut charts, weather);
        chunks.iter().flat_map(|&id| self.around(id)).flatten().for_each(|id| search.start_in(id, None));
        let spaces: Vec<Space> = search.found;
        self.surveys.air = charts;
        let parts =
            spaces.into_iter().enumerate().flat_map(|(nth, space)| space.into_iter().map(move |part| (nth, part)));
        let mut parts = Vec::from_iter(parts);
        parts.sort_by_key(|(_, part)| part.0);
        Enclosures(parts)
    }

    /// The pockets that may reach into an area.
    pub(crate) fn pockets_near(&self, area: Rect) -> impl Iterator<Item = &Pocket> {
        let is_near = move |pocket: &&Pocket| pocket.parts.iter().any(|part| self.area_of(part.0).meets(area));
        self.pockets.iter().map(|pocket| &**pocket).filter(is_near)
    }

    /// The pressure of the air at a cell, from that of the sky.
    pub(crate) fn air_pressure(&self, place: Place) -> f32 {
        let holds = |pocket: &&Arc<Pocket>| self.interior.contains(place) && pocket.holds(self.locate(place));
        self.pockets.iter().find(holds).map_or(0.0, |pocket| pocket.pressure)
    }
}

/// The parts of some enclosed spaces by rising chunk, each with the number of its space.
#[derive(Default)]
pub(crate) struct Enclosures(Vec<(usize, (ChunkId, Bitmap))>);

impl Enclosures {
    pub(crate) fn at(&self, grid: &Grid, place: Place) -> Option<usize> {
        let (id, index) = grid.interior.contains(place).then(|| grid.locate(place))?;
        let mut parts =
            self.0[self.0.partition_point(|(_, part)| part.0 < id)..].iter().take_while(|(_, part)| part.0 == id);
        parts.find(|(_, part)| has_cell(&part.1, index)).map(|&(nth, _)| nth)
    }
}
