//! Calls the host's rules, in a job for each chunk that holds their materials.
//!
//! The jobs only read the world, so a fault leaves it as it was. They own the *claims* on the cells within a rule's reach of
//! their chunk: chunks are coloured as a checkerboard of four, and a job waits for its neighbours of earlier colours. So the
//! call that gets a cell is the same on any number of threads.

use std::any::Any;
use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use siltwater_jobs::Graph;
use siltwater_kernels::base::random::Dice;
use siltwater_kernels::cell::{Cover, Place, SIDE};
use siltwater_profiling::{Instant, Stage};

use super::HostRules;
use super::neighbourhood::{Change, Neighbourhood, claimed_by};
use crate::base::error::{Error, Result};
use crate::base::workers::Workers;
use crate::grid::{CHUNK, ChunkId};
use crate::state::State;

/// A bit for each cell of some chunks. Two jobs may share a row, but never a cell.
type Claims = BTreeMap<ChunkId, [AtomicU64; SIDE]>;

/// What the rules of one chunk ask for.
#[derive(Default)]
pub(super) struct Requests {
    pub(super) chunk: ChunkId,
    pub(super) changes: Vec<(Place, Change)>,
    pub(super) stays_awake: bool,
    fault: Option<Error>,
    time: Duration,
}

fn message_of(panic: &(dyn Any + Send)) -> &str {
    panic.downcast_ref::<&str>().copied().or(panic.downcast_ref::<String>().map(String::as_str)).unwrap_or("no message")
}

impl State {
    /// The requests of some chunks, or the first fault in the order of the jobs.
    pub(super) fn call_rules(
        &self,
        rules: &HostRules,
        chunks: &[ChunkId],
        workers: &mut Workers,
    ) -> Result<Vec<Requests>> {
        let Workers { pool, timers, .. } = workers;
        let zone = timers.zone(Stage::Rules);
        let column_and_row = |id: ChunkId| [self.grid.area_of(id).x / CHUNK, self.grid.area_of(id).y / CHUNK];
        let mut colours = [[0, 0], [1, 0], [0, 1], [1, 1]];
        Dice::new(self.seed, self.steps).shuffle(&mut colours);
        let mut graph = Graph::default();
        let mut jobs = BTreeMap::new();
        let mut claims = Claims::new();
        for colour in colours {
            for &id in chunks.iter().filter(|&&id| column_and_row(id).map(|along| along % 2) == colour) {
                let around = self.grid.around(id).into_iter().flatten();
                let after = around.clone().filter_map(|other| jobs.get(&other).copied());
                let job = graph.add(Mutex::new(Requests { chunk: id, ..Requests::default() }), after);
                jobs.insert(id, job);
                around.for_each(|other| _ = claims.entry(other).or_insert_with(|| [0; SIDE].map(AtomicU64::new)));
            }
        }
        drop(zone);
        let work = |_: usize, job: &Mutex<Requests>| {
            let (requests, start) = (&mut *job.lock(), Instant::now());
            let _zone = timers.chunk_zone(Stage::Rules, column_and_row(requests.chunk));
            requests.fault = self.call_in_chunk(rules, &claims, requests).err();
            requests.time = start.elapsed();
        };
        pool.run(&mut graph, work, |job| job.lock().time);
        let all = graph.jobs().map(|job| std::mem::take(&mut *job.lock()));
        all.map(|mut requests| requests.fault.take().map_or(Ok(requests), Err)).collect()
    }

    fn call_in_chunk(&self, rules: &HostRules, claims: &Claims, requests: &mut Requests) -> Result<()> {
        let Some(chunk) = self.grid.chunk(requests.chunk) else { return Ok(()) };
        let mut changes = Vec::new();
        for place in self.grid.area_of(requests.chunk).clipped(self.grid.interior()).cells() {
            let material = chunk.material(self.grid.locate(place).1);
            let Some(rule) = rules.get(material) else { continue };
            changes.clear();
            let fault = OnceCell::new();
            let mut near =
                Neighbourhood { state: self, place, rolls: 0, changes: &mut changes, stays_awake: false, fault };
            let panic = catch_unwind(AssertUnwindSafe(|| rule(&mut near))).err();
            let panic = panic.map(|panic| Error::new(format!("has panicked: {}", message_of(&*panic))));
            if let Some(fault) = near.fault.take().or(panic) {
                let (name, [x, y]) = (&self.materials.names[usize::from(material)], place);
                return Err(Error::new(format!("the rule of `{name}` in cell [{x}, {y}] {fault}")));
            }
            requests.stays_awake |= near.stays_awake;
            if !changes.is_empty() && self.claim(&changes, claims) {
                requests.changes.extend(&changes);
            }
        }
        Ok(())
    }

    /// Claims all cells of some changes, or none, and says which.
    fn claim(&self, changes: &[(Place, Change)], claims: &Claims) -> bool {
        let bit_of = |place: Place| {
            let (id, index) = self.grid.locate(place);
            (&claims[&id][index / SIDE], 1 << (index % SIDE))
        };
        let is_free = |place: Place| {
            self.grid.interior().contains(place) && !self.grid.is_paused_at(place) && {
                let (row, bit) = bit_of(place);
                row.load(Ordering::Relaxed) & bit == 0
            }
        };
        let is_clear = |&(place, change): &(Place, Change)| match change {
            Change::Swap(other) => self.grid.covered(place).max(self.grid.covered(other)) < Cover::BEARING,
            _ => true,
        };
        let succeeds = claimed_by(changes).all(is_free) && changes.iter().all(is_clear);
        for (row, bit) in claimed_by(changes).filter(|_| succeeds).map(bit_of) {
            row.fetch_or(bit, Ordering::Relaxed);
        }
        succeeds
    }
}
