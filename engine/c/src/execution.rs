//! Threads, lanes, statistics and profilers. None of it shows in a result.

use std::ffi::{c_char, c_void};
use std::ptr::{null, with_exposed_provenance_mut};
use std::sync::Arc;

use siltwater::{Executor, Lanes, Profiler, Stage, StepStats, Task};

use crate::guard::{borrow, borrow_mut, choose, guard, list, list_text, number_of, out};
use crate::world::SiltWorld;

/// The fastest lanes that the processor has.
pub const SILT_LANES_AUTO: u32 = 0;
/// Eight, on the instructions that the build allows.
pub const SILT_LANES_PORTABLE: u32 = 1;
/// One: the reference.
pub const SILT_LANES_SCALAR: u32 = 2;

/// What the last step did. `work` is the time of all of its graph's jobs, and `critical_path` that of their longest chain.
#[repr(C)]
pub struct SiltStats {
    seconds: f64,
    work: f64,
    critical_path: f64,
    awake_chunks: usize,
    awake_cells: usize,
    cooling_chunks: usize,
    moves: usize,
    flying: usize,
    threads: usize,
}

/// A piece of work for the host's job system.
pub struct SiltTask(Task);

/// Queues a task, on which some thread is to call `silt_task_run` once. Any thread may be the caller.
pub type SiltSubmit = Option<unsafe extern "C" fn(user: *mut c_void, task: *mut SiltTask)>;
/// A zone of a stage begins, on a chunk's column and row or on null. What it returns is passed to its end.
pub type SiltBeginZone = Option<unsafe extern "C" fn(user: *mut c_void, stage: u32, chunk: *const i32) -> u64>;
/// It ends, on the same thread.
pub type SiltEndZone = Option<unsafe extern "C" fn(user: *mut c_void, token: u64)>;

struct HostExecutor {
    helpers: usize,
    submit: unsafe extern "C" fn(*mut c_void, *mut SiltTask),
    user: usize,
}

impl Executor for HostExecutor {
    fn helpers(&self) -> usize {
        self.helpers
    }

    fn submit(&self, task: Task) {
        // SAFETY: the host vouches for its function, on any thread.
        unsafe { (self.submit)(with_exposed_provenance_mut(self.user), Box::into_raw(Box::new(SiltTask(task)))) }
    }
}

struct HostProfiler {
    begin: unsafe extern "C" fn(*mut c_void, u32, *const i32) -> u64,
    end: unsafe extern "C" fn(*mut c_void, u64),
    user: usize,
}

impl Profiler for HostProfiler {
    fn begin(&self, stage: Stage, chunk: Option<[i32; 2]>) -> u64 {
        let chunk = chunk.as_ref().map_or(null(), |chunk| chunk.as_ptr());
        // SAFETY: the host vouches for its function, on any thread.
        unsafe { (self.begin)(with_exposed_provenance_mut(self.user), number_of(Stage::ALL, stage), chunk) }
    }

    fn end(&self, token: u64) {
        // SAFETY: as above.
        unsafe { (self.end)(with_exposed_provenance_mut(self.user), token) }
    }
}

/// Steps on the calling thread and on so many of the host's own. The caller can finish alone, so tasks may run late.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_executor(
    world: *mut SiltWorld,
    helpers: u32,
    submit: SiltSubmit,
    user: *mut c_void,
) -> bool {
    guard! {
        let executor = HostExecutor { helpers: helpers as usize, submit: submit.ok_or("`submit` is null")?, user: user.expose_provenance() };
        borrow_mut(world)?.world.set_executor(Arc::new(executor));
    }
}

/// Does a task, and frees it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_task_run(task: *mut SiltTask) -> bool {
    guard! { Box::from_raw(borrow_mut(task)?).0.run(); }
}

/// Tells the host's profiler of each zone, or with two nulls no longer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_profiler(
    world: *mut SiltWorld,
    begin: SiltBeginZone,
    end: SiltEndZone,
    user: *mut c_void,
) -> bool {
    guard! {
        (begin.is_some() == end.is_some()).then_some(()).ok_or("a profiler needs both `begin` and `end`")?;
        let profiler = begin.zip(end).map(|(begin, end)| HostProfiler { begin, end, user: user.expose_provenance() });
        borrow_mut(world)?.world.set_profiler(profiler.map(|profiler| Arc::new(profiler) as Arc<dyn Profiler>));
    }
}

/// Chooses the lanes. All give the same bits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_set_lanes(world: *mut SiltWorld, lanes: u32) -> bool {
    guard! { borrow_mut(world)?.world.set_lanes(choose("lanes", &[Lanes::Auto, Lanes::Portable, Lanes::Scalar], lanes)?); }
}

/// The name of those in use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_lanes(
    world: *const SiltWorld,
    name: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list_text(borrow(world)?.world.lanes(), name, capacity, count)?; }
}

/// Reads what the last step did.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_stats(world: *const SiltWorld, stats: *mut SiltStats) -> bool {
    guard! {
        let world = &borrow(world)?.world;
        let StepStats { elapsed, awake_chunks, awake_cells, cooling_chunks, moves, flying, .. } = world.stats();
        let [seconds, work, critical_path] = [elapsed, world.job_graph().work(), world.job_graph().critical_path()].map(|time| time.as_secs_f64());
        let threads = world.threads();
        out(stats)?.write(SiltStats { seconds, work, critical_path, awake_chunks, awake_cells, cooling_chunks, moves, flying, threads });
    }
}

/// Lists its seconds in each stage, over all threads. They come in the order of a step, so find one by its name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_stage_seconds(
    world: *const SiltWorld,
    seconds: *mut f64,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! {
        let stages = borrow(world)?.world.stats().stages;
        list(Stage::ALL.iter().map(|&stage| stages.of(stage).as_secs_f64()), seconds, capacity, count)?;
    }
}

/// A stage's name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_stage_name(stage: u32, name: *mut c_char, capacity: usize, count: *mut usize) -> bool {
    guard! { list_text(choose("stage", Stage::ALL, stage)?.name(), name, capacity, count)?; }
}

/// The last step's jobs, in Graphviz's DOT language.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_job_graph(
    world: *const SiltWorld,
    dot: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> bool {
    guard! { list_text(&borrow(world)?.world.job_graph().to_dot(), dot, capacity, count)?; }
}

/// The bytes that the cells take up. It looks at every chunk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn silt_memory(world: *const SiltWorld, bytes: *mut usize) -> bool {
    guard! { out(bytes)?.write(borrow(world)?.world.memory()); }
}
