//! Jobs and the order between them.

use std::sync::atomic::Ordering;

use crate::sync::AtomicU32;

/// A job's place in its graph.
pub type JobId = u32;

const NO_EDGE: u32 = u32::MAX;

struct Node<J> {
    job: J,
    dependencies: u32,
    /// Dependencies that have not finished in this run.
    waiting_for: AtomicU32,
    first_edge: u32,
}

struct Edge {
    successor: JobId,
    next: u32,
}

/// A graph of jobs. A job can only wait for earlier ones, so there are no cycles.
pub struct Graph<J> {
    nodes: Vec<Node<J>>,
    edges: Vec<Edge>,
}

impl<J> Default for Graph<J> {
    fn default() -> Self {
        Self { nodes: Vec::new(), edges: Vec::new() }
    }
}

impl<J> Graph<J> {
    /// Removes every job and keeps the memory.
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
    }

    /// Adds a job that starts once all of `after` have finished.
    pub fn add(&mut self, job: J, after: impl IntoIterator<Item = JobId>) -> JobId {
        let id = self.nodes.len() as JobId;
        let mut dependencies = 0;
        for earlier in after {
            let next = std::mem::replace(&mut self.nodes[earlier as usize].first_edge, self.edges.len() as u32);
            self.edges.push(Edge { successor: id, next });
            dependencies += 1;
        }
        self.nodes.push(Node { job, dependencies, waiting_for: AtomicU32::new(0), first_edge: NO_EDGE });
        id
    }

    /// The jobs in the order they were added, which is an order they can run in.
    pub fn jobs(&self) -> impl ExactSizeIterator<Item = &J> {
        self.nodes.iter().map(|node| &node.job)
    }

    /// One job.
    pub fn job(&self, id: JobId) -> &J {
        &self.nodes[id as usize].job
    }

    /// The jobs that wait for `id`.
    pub fn successors(&self, id: JobId) -> impl Iterator<Item = JobId> {
        let first = self.edges.get(self.nodes[id as usize].first_edge as usize);
        std::iter::successors(first, |edge| self.edges.get(edge.next as usize)).map(|edge| edge.successor)
    }

    /// Resets the counters, and lists the jobs that wait for nothing.
    pub(crate) fn arm(&mut self, roots: &mut Vec<JobId>) {
        roots.clear();
        roots.reserve(self.nodes.len());
        for (id, node) in self.nodes.iter().enumerate() {
            node.waiting_for.store(node.dependencies, Ordering::Relaxed);
            if node.dependencies == 0 {
                roots.push(id as JobId);
            }
        }
    }

    /// Counts `id` as finished, and yields the jobs for which it was the last dependency.
    pub(crate) fn release(&self, id: JobId) -> impl Iterator<Item = JobId> {
        // Acquire and release: whoever takes a counter to zero sees the writes of every dependency.
        self.successors(id).filter(|&next| self.nodes[next as usize].waiting_for.fetch_sub(1, Ordering::AcqRel) == 1)
    }
}
