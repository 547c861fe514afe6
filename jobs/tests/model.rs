//! The hand-over under every interleaving. Run with `RUSTFLAGS="--cfg loom"`.
#![cfg(loom)]

use loom::sync::atomic::{AtomicU32, Ordering::Relaxed};
use siltwater_jobs::{Executor, Graph, Runner, Task};

struct Threads;

impl Executor for Threads {
    fn helpers(&self) -> usize {
        1
    }
    fn submit(&self, task: Task) {
        loom::thread::spawn(|| task.run());
    }
}

fn check(model: fn()) {
    let mut builder = loom::model::Builder::new();
    builder.preemption_bound = Some(3);
    builder.check(model);
}

#[test]
fn a_job_sees_its_dependencies_and_the_caller_sees_all() {
    check(|| {
        let needs: [&[u32]; 4] = [&[], &[0], &[0], &[1, 2]];
        let mut graph = Graph::default();
        (0..4).for_each(|job| _ = graph.add(job, needs[job].iter().copied()));
        let done = needs.map(|_| AtomicU32::new(0));
        Runner::default().run(&Threads, 2, &mut graph, |_, &job| {
            assert!(needs[job].iter().all(|&earlier| done[earlier as usize].load(Relaxed) == 1));
            done[job].fetch_add(1, Relaxed);
        });
        assert!(done.iter().all(|count| count.load(Relaxed) == 1));
    });
}

#[test]
fn a_late_helper_never_runs_work_that_has_ended() {
    check(|| {
        let (mut runner, round) = (Runner::default(), AtomicU32::new(0));
        for expected in 0..2 {
            let mut graph = Graph::default();
            (0..2).for_each(|_| _ = graph.add((), []));
            runner.run(&Threads, 2, &mut graph, |_, ()| assert_eq!(round.load(Relaxed), expected));
            round.fetch_add(1, Relaxed);
        }
    });
}

#[test]
fn a_panic_leaves_no_thread_waiting() {
    check(|| {
        let mut graph = Graph::default();
        let first = graph.add((), []);
        graph.add((), [first]);
        let run = || Runner::default().run(&Threads, 2, &mut graph, |_, ()| std::panic::resume_unwind(Box::new(())));
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(run)).is_err());
    });
}
