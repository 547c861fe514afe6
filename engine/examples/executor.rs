//! Steps a world on the host's own job system.

use std::sync::{Arc, mpsc};

use siltwater::{Executor, MaterialId, Shape, Task, World};

type Job = Box<dyn FnOnce() + Send>;

/// Stands in for an engine's job system: one worker and its queue.
struct HostJobs(mpsc::Sender<Job>);

impl Executor for HostJobs {
    fn helpers(&self) -> usize {
        1
    }

    fn submit(&self, task: Task) {
        // If the worker is gone the task is dropped, and the step finishes without it.
        _ = self.0.send(Box::new(|| task.run()));
    }
}

fn main() -> siltwater::Result<()> {
    let (queue, jobs) = mpsc::channel::<Job>();
    std::thread::spawn(move || jobs.iter().for_each(|job| job()));
    let mut world = World::new([256, 128])?;
    world.set_executor(Arc::new(HostJobs(queue)));
    world.paint(MaterialId::WATER, Shape::rect(1, 40, 80, 87))?;
    (0..240).for_each(|_| world.step());
    println!("{} threads, hash {:016x}", world.threads(), world.hash());
    Ok(())
}
