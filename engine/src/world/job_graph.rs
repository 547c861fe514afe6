//! The last step's graph of jobs, for those who profile without Tracy.

use std::fmt::Write;
use std::time::Duration;

use super::World;
use crate::base::workers::longest_chain;
use crate::grid::CHUNK;
use crate::systems::cells::{Job, Work};

/// The jobs that stepped the cells in the last step, with their times.
#[derive(Clone, Copy)]
pub struct JobGraph<'a>(&'a World);

impl JobGraph<'_> {
    /// The time of all jobs together.
    pub fn work(&self) -> Duration {
        self.0.context.cells.schedule.graph.jobs().map(Job::time).sum()
    }

    /// The time of the longest chain of jobs that wait for each other. No number of threads can beat it.
    pub fn critical_path(&self) -> Duration {
        longest_chain(&self.0.context.cells.schedule.graph, Job::time, &mut Vec::new())
    }

    /// A drawing in Graphviz's DOT language.
    pub fn to_dot(&self) -> String {
        let graph = &self.0.context.cells.schedule.graph;
        let mut dot =
            String::from("digraph step {\n  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];\n");
        for (id, job) in (0..).zip(graph.jobs()) {
            let (name, color) = match job.work {
                Work::Cells { is_last: true, .. } => ("liquid, sleep", "#cfe3f8"),
                Work::Cells { .. } => ("liquid, forces", "#cfe3f8"),
                Work::Moves => ("moves", "#f3e2bd"),
                Work::Sleep => ("sleep", "#e3e5e9"),
                Work::Thermal(_) => ("climate", "#f6cfc4"),
            };
            let area = self.0.state.grid.area_of(job.chunk);
            let x = area.x / CHUNK;
            let y = area.y / CHUNK;
            let micros = job.time().as_micros();
            _ = writeln!(dot, "  {id} [label=\"{name}\\nchunk {x},{y}\\n{micros} µs\", fillcolor=\"{color}\"];");
            graph.successors(id).for_each(|next| _ = writeln!(dot, "  {id} -> {next};"));
        }
        dot + "}\n"
    }
}

/// # The graph of jobs
impl World {
    /// The jobs that stepped the cells in the last step.
    pub fn job_graph(&self) -> JobGraph<'_> {
        JobGraph(self)
    }
}
