//! The runner on real threads.
#![cfg(not(loom))]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use parking_lot::Mutex;
use siltwater_jobs::{Executor, Graph, Inline, Runner, Task, Threads};

const JOBS: u32 = if cfg!(miri) { 12 } else { 2000 };

fn needs(job: u32) -> Vec<u32> {
    [job / 2, job * 2 / 3].into_iter().filter(|&earlier| earlier < job && !job.is_multiple_of(5)).collect()
}

fn graph() -> Graph<u32> {
    let mut graph = Graph::default();
    (0..JOBS).for_each(|job| _ = graph.add(job, needs(job)));
    graph
}

fn check_order(runner: &mut Runner, executor: &dyn Executor) {
    let runs: Vec<_> = (0..JOBS).map(|_| AtomicU32::new(0)).collect();
    let seats: Vec<_> = (0..=executor.helpers()).map(|_| Mutex::new(())).collect();
    runner.run(executor, seats.len(), &mut graph(), |worker, &job| {
        let _seat = seats[worker].try_lock().expect("two threads share a worker number");
        assert!(needs(job).iter().all(|&earlier| runs[earlier as usize].load(Relaxed) == 1));
        runs[job as usize].fetch_add(1, Relaxed);
    });
    assert!(runs.iter().all(|count| count.load(Relaxed) == 1));
}

struct Spawner;

impl Executor for Spawner {
    fn helpers(&self) -> usize {
        2
    }
    fn submit(&self, task: Task) {
        std::thread::spawn(|| task.run());
    }
}

#[derive(Default)]
struct Hoarder(Mutex<Vec<Task>>);

impl Executor for Hoarder {
    fn helpers(&self) -> usize {
        3
    }
    fn submit(&self, task: Task) {
        self.0.lock().push(task);
    }
}

#[test]
fn each_job_runs_once_and_after_its_dependencies() {
    let mut runner = Runner::default();
    for _ in 0..3 {
        check_order(&mut runner, &Inline);
        check_order(&mut runner, &Spawner);
    }
}

#[test]
fn pools_run_graphs_also_from_their_only_thread() {
    check_order(&mut Runner::default(), &Threads::new(3, |_| ()).unwrap());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    check_order(&mut Runner::default(), &pool);
    pool.install(|| check_order(&mut Runner::default(), &pool));
}

#[test]
fn helpers_that_never_come_neither_block_nor_pile_up() {
    let (mut runner, hoarder) = (Runner::default(), Hoarder::default());
    (0..3).for_each(|_| check_order(&mut runner, &hoarder));
    assert_eq!(hoarder.0.lock().len(), 3);
    hoarder.0.lock().drain(..).for_each(Task::run);
}

#[test]
fn a_panic_reaches_the_caller_and_the_runner_lives_on() {
    let mut runner = Runner::default();
    let fail = |job: u32| assert!(job != 7, "seven");
    let in_graph = catch_unwind(AssertUnwindSafe(|| runner.run(&Spawner, 3, &mut graph(), |_, &job| fail(job))));
    let in_items = catch_unwind(AssertUnwindSafe(|| runner.for_each(&Spawner, 3, 0..JOBS, fail)));
    for outcome in [in_graph, in_items] {
        assert_eq!(outcome.unwrap_err().downcast_ref(), Some(&"seven"));
    }
    check_order(&mut runner, &Spawner);
}
