//! A tick of the liquid in pores, and what it trades with the open cells.
//!
//! It is a slow tier beside the cells, like cooling: a lake can sleep while it seeps into its beach.

mod contacts;
mod exchange;
mod heads;

use parking_lot::Mutex;
use siltwater_kernels::cell::AIR;
use siltwater_kernels::cell::marks::Bitmap;
use siltwater_kernels::cell::material::MaterialSet;
use siltwater_kernels::solvers::seepage::{Contact, Outcome, Scratch, Site, Step, longest_tick};
use siltwater_kernels::solvers::thermal::TICK;
use siltwater_profiling::Stage;

use crate::base::workers::Workers;
use crate::grid::bitmap::bits;
use crate::grid::{CHUNK, ChunkId, NOTHING};
use crate::state::State;
use contacts::{Outlet, Pools};
use exchange::Crossing;

/// The beds in a job. One alone is not worth a thread and its scratch.
const JOB: usize = 4;
/// Ground with less permeability takes minutes to fill, and its currents would keep a lake awake all that while. So beside liquid
/// that is awake and may sleep it seeps in turns: so many steps, in a round of so many.
const TIGHT: f32 = 1e-4;
const TIGHT_TURN: [u64; 2] = [4096, 24_576];

/// A chunk with pores, for one tick.
struct Bed {
    chunk: ChunkId,
    porous: Bitmap,
    /// Else it only lies beside one that does.
    takes_part: bool,
    /// See [`Site::newcomer`].
    newcomer: u8,
    /// Its faces with open cells, and where each leads.
    contacts: Vec<Contact>,
    outlets: Vec<Outlet>,
    outcome: Mutex<Outcome>,
}

/// Working memory.
#[derive(Default)]
pub(crate) struct Seepage {
    due: Vec<ChunkId>,
    near: Vec<ChunkId>,
    /// By rising id. Those beyond `count` are spare.
    beds: Vec<Bed>,
    count: usize,
    pools: Pools,
    crossings: Vec<Crossing>,
    scratch: Mutex<Vec<Scratch>>,
}

impl Seepage {
    fn bed(&self, id: ChunkId) -> Option<&Bed> {
        self.beds[..self.count].binary_search_by_key(&id, |bed| bed.chunk).ok().map(|nth| &self.beds[nth])
    }
}

impl State {
    /// The materials in the world that liquid can seep through, and the steps in a tick. None if nothing can seep.
    pub(crate) fn permeable(&self) -> Option<(MaterialSet, u64)> {
        let mut permeable = MaterialSet::EMPTY;
        let mut tick = u64::MAX;
        let mut has_liquid = false;
        for (id, material) in (0..).zip(&self.materials.table).filter(|&(id, _)| self.grid.ledger.holds(id)) {
            has_liquid |= material.fluidity() > 0.0;
            if material.pores() * material.permeability > 0.0 {
                permeable.insert(id);
                tick = tick.min(longest_tick(material));
            }
        }
        (has_liquid && permeable != MaterialSet::EMPTY).then_some((permeable, tick))
    }

    /// It follows a pass.
    pub(crate) fn seep(&mut self, work: &mut Seepage, Workers { pool, isa, timers }: &mut Workers) {
        let time = self.passes.time;
        let Some((permeable, tick)) = time.is_multiple_of(TICK).then(|| self.permeable()).flatten() else { return };
        let zone = timers.zone(Stage::Seepage);
        self.grid.let_awake_seep();
        if !time.is_multiple_of(tick) {
            return;
        }
        self.choose_beds(work, permeable);
        self.find_contacts(work, time / tick);
        self.start_heads(work);
        drop(zone);

        let laws = self.laws();
        let site = |id: Option<ChunkId>| match id.and_then(|id| Some((work.bed(id)?, self.grid.live(id)?))) {
            Some((Bed { porous, contacts, newcomer, takes_part, .. }, chunk)) => {
                Site { cells: chunk.cells(), porous, contacts, newcomer: *newcomer, takes_part: *takes_part }
            }
            None => Site { cells: &AIR, porous: NOTHING, contacts: &[], newcomer: 0, takes_part: false },
        };
        pool.for_each(work.beds[..work.count].chunks(JOB), |beds| {
            let mut scratch = work.scratch.lock().pop().unwrap_or_default();
            for bed in beds.iter().filter(|bed| bed.takes_part) {
                let area = self.grid.area_of(bed.chunk);
                let _zone = timers.chunk_zone(Stage::Seepage, [area.x / CHUNK, area.y / CHUNK]);
                let sites = self.grid.around(bed.chunk).map(site);
                let step = Step { laws, sites, origin: [area.x, area.y], span: tick as f32 };
                step.run_on(*isa, &mut scratch, &mut bed.outcome.lock());
            }
            work.scratch.lock().push(scratch);
        });

        let _zone = timers.zone(Stage::Seepage);
        let drinkers = self.drinkers();
        for bed in work.beds[..work.count].iter_mut().filter(|bed| bed.takes_part) {
            let outcome = bed.outcome.get_mut();
            if outcome.is_lively && drinkers != MaterialSet::EMPTY {
                self.grid.warm_holders(bed.chunk, drinkers);
            }
            self.grid.settle_seepage(bed.chunk, outcome);
            let area = self.grid.area_of(bed.chunk);
            for &index in &outcome.weakened {
                self.loosen([area.x + i32::from(index) % CHUNK, area.y + i32::from(index) / CHUNK]);
            }
        }
        self.trade_with_pools(work);
    }

    /// Lists the chunks with pores that are due, or lie beside one that is, and makes live all that their tick reads.
    fn choose_beds(&mut self, work: &mut Seepage, permeable: MaterialSet) {
        let Seepage { due, near, beds, count, .. } = work;
        let mut open = permeable;
        permeable
            .iter()
            .filter(|&id| self.materials.table[usize::from(id)].permeability < TIGHT)
            .for_each(|id| open.remove(id));
        let is_turn_of_tight = !self.settings.sleep || self.passes.time % TIGHT_TURN[1] < TIGHT_TURN[0];
        let grid = &mut self.grid;
        grid.count_seepage(due);
        // Nothing seeps in a chunk unless there is liquid in it or beside it.
        let has_liquid =
            |id: ChunkId| grid.chunk(id).is_some_and(|chunk| chunk.is_moist() || chunk.summary().liquids.count() > 0);
        due.retain(|&id| grid.with_sides(id).any(has_liquid));
        near.clear();
        near.extend(due.iter().flat_map(|&id| grid.with_sides(id)));
        near.sort_unstable();
        near.dedup();
        *count = 0;
        for &id in near.iter() {
            let is_awake = |id: ChunkId| {
                let chunk = grid.chunk(id).filter(|_| !grid.is_paused(id));
                chunk.is_some_and(|chunk| chunk.activity().running && chunk.summary().liquids.count() > 0)
            };
            let permeable = if !is_turn_of_tight && grid.with_sides(id).any(is_awake) { open } else { permeable };
            if grid.is_paused(id) || !grid.chunk(id).is_some_and(|chunk| chunk.has_any(permeable)) {
                continue;
            }
            let mut porous = grid.allocate(id).cells().made_of(permeable);
            let (area, inside) = (grid.area_of(id), grid.area_of(id).clipped(grid.interior()));
            for (row, y) in porous.iter_mut().zip(area.rows()) {
                *row &= if inside.rows().contains(&y) { bits(inside.columns()) } else { 0 };
            }
            if *count == beds.len() {
                let (contacts, outlets, outcome) = Default::default();
                beds.push(Bed { chunk: id, porous, takes_part: false, newcomer: 0, contacts, outlets, outcome });
            }
            let bed = &mut beds[*count];
            (bed.chunk, bed.porous, bed.takes_part) = (id, porous, due.binary_search(&id).is_ok());
            *count += 1;
        }
    }
}
