//! Where workers come from: threads of our own, or the host's job system.

use super::ThreadPool;
use super::clock::Instant;
use super::marks::{Marker, Profiler, Zone};
use super::scheduler::Scheduler;
use super::{Mutex, RwLock};
use crate::memory::{Purpose, with_purpose};
use std::cell::Cell;
use std::ffi::CStr;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;

/// Asks the host for some number of jobs, each of which is to call `run_worker` with the token.
pub(crate) type Spawn = Arc<dyn Fn(u64, u32) + Send + Sync>;

/// WebAssembly is built without shared memory, so there the caller works alone.
const HAS_THREADS: bool = !cfg!(target_family = "wasm");

/// A scheduler with the token that names it.
type Hosted = (u64, Weak<Scheduler>);

/// The last token given, and the schedulers.
static HOSTED: RwLock<(u64, Vec<Hosted>)> = RwLock::new((0, Vec::new()));

thread_local! {
    /// Set while this thread is in the host's `spawn`, which may run the jobs there and then.
    static IS_SPAWNING: Cell<bool> = const { Cell::new(false) };
}

/// Lends this thread to the step that gave out `token`, until that step has no more work to share. A late call is
/// harmless; it may help a later step.
pub fn run_worker(token: u64) {
    let scheduler = HOSTED.read().1.iter().find(|hosted| hosted.0 == token).and_then(|hosted| hosted.1.upgrade());
    if let Some(scheduler) = scheduler.filter(|_| !IS_SPAWNING.get()) {
        scheduler.help();
    }
}

/// A world's workers. Threads start when a step first has work for them.
#[derive(Default)]
pub(crate) struct Workers {
    spawn: Option<Spawn>,
    marker: Option<Arc<Marker>>,
    thread_count: u32,
    pool: ThreadPool,
}

impl Workers {
    /// Stops any threads of our own, too.
    pub fn set_host(&mut self, spawn: Option<Spawn>) {
        *self = Workers { spawn, marker: self.marker.take(), ..Workers::default() };
    }

    /// Stops any threads of our own, too.
    pub fn set_profiler(&mut self, profiler: Option<Box<dyn Profiler>>) {
        let marker = profiler.map(|profiler| Arc::new(Marker { profiler, stage: Mutex::default() }));
        *self = Workers { spawn: self.spawn.take(), marker, ..Workers::default() };
    }

    #[inline]
    pub fn mark(&self, name: &'static CStr) -> Zone {
        Zone::begin(self.marker.as_ref(), name)
    }

    /// The thread pool for a step. Its workers are let go when the guard is dropped.
    pub fn begin_step(&mut self, thread_count: u32) -> StepGuard {
        if HAS_THREADS && std::mem::replace(&mut self.thread_count, thread_count) != thread_count {
            // Threads beyond the cores would only take turns. A host knows its own.
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            let worker_count =
                if self.spawn.is_none() && thread_count > 1 { cores() } else { usize::MAX }.min(thread_count as usize);
            self.pool = ThreadPool(
                (worker_count > 1)
                    .then(|| Arc::new(PoolState::new(worker_count, self.spawn.clone(), self.marker.clone()))),
            );
        }
        StepGuard(self.pool.clone())
    }
}

pub(crate) struct StepGuard(pub ThreadPool);

impl StepGuard {
    pub fn time_stages(&self, is_timed: bool) {
        self.0.0.iter().for_each(|state| state.is_timed.store(is_timed, Relaxed));
    }

    /// Ends the step, and returns the seconds that its timed stages took.
    pub fn end(self) -> f32 {
        self.0.0.as_ref().map_or(0.0, |state| state.nanoseconds.swap(0, Relaxed) as f32 * 1e-9)
    }
}

impl Drop for StepGuard {
    fn drop(&mut self) {
        if let Some(state) = &self.0.0 {
            state.scheduler.is_open.store(false, Relaxed);
        }
    }
}

pub(super) struct PoolState {
    pub scheduler: Arc<Scheduler>,
    source: Source,
    /// Whether the time that stages take is added up.
    is_timed: AtomicBool,
    nanoseconds: AtomicU64,
}

enum Source {
    Host {
        spawn: Spawn,
        token: u64,
    },
    /// The threads are those of one process. A forked child has none of them.
    Own {
        wakeup: Arc<Wakeup>,
        threads: Mutex<Vec<JoinHandle<()>>>,
        process: u32,
    },
}

/// What idle threads sleep on.
///
/// `parking_lot` keeps a table of sleepers until the process ends, and a record for each thread that has ever slept,
/// which would keep the library from being unloaded. So the table's memory is not the host's, and only our threads
/// sleep.
#[derive(Default)]
struct Wakeup {
    /// How often they have been woken, or `None` once the threads are to end.
    count: parking_lot::Mutex<Option<u64>>,
    changed: parking_lot::Condvar,
}

impl Wakeup {
    fn serve(&self, scheduler: &Scheduler) {
        let mut seen = Some(0);
        while seen.is_some() {
            seen = with_purpose(Purpose::Process, || {
                let mut count = self.count.lock();
                self.changed.wait_while(&mut count, |count| *count == seen);
                *count
            });
            scheduler.help();
        }
    }

    fn notify(&self, change: impl FnOnce(u64) -> Option<u64>) {
        with_purpose(Purpose::Process, || {
            let mut count = loop {
                match self.count.try_lock() {
                    Some(count) => break count,
                    None => std::thread::yield_now(),
                }
            };
            *count = count.and_then(change);
            drop(count);
            self.changed.notify_all();
        });
    }
}

impl PoolState {
    fn new(worker_count: usize, spawn: Option<Spawn>, marker: Option<Arc<Marker>>) -> Self {
        let scheduler = Arc::new(Scheduler::new(worker_count, marker));
        let source = match spawn {
            Some(spawn) => {
                let (token, schedulers) = &mut *HOSTED.write();
                *token += 1;
                with_purpose(Purpose::Process, || schedulers.push((*token, Arc::downgrade(&scheduler))));
                Source::Host { spawn, token: *token }
            }
            None => Source::Own {
                wakeup: Arc::new(Wakeup { count: Some(0).into(), ..Wakeup::default() }),
                threads: Mutex::default(),
                process: std::process::id(),
            },
        };
        PoolState { scheduler, source, is_timed: AtomicBool::new(false), nanoseconds: AtomicU64::new(0) }
    }

    /// Calls the workers that are not here.
    pub fn open(&self) -> &Scheduler {
        if !self.scheduler.is_open.load(Relaxed) {
            self.scheduler.is_open.store(true, Relaxed);
            self.scheduler.idled_out.store(0, Relaxed);
            self.summon(self.scheduler.worker_count() - 1);
        } else if self.scheduler.idled_out.load(Relaxed) > 0 {
            self.summon(self.scheduler.idled_out.swap(0, Relaxed).min(self.scheduler.worker_count() - 1));
        }
        &self.scheduler
    }

    #[inline]
    pub fn run(&self, stage: impl FnOnce(&Scheduler)) {
        let scheduler = self.open();
        let start = self.is_timed.load(Relaxed).then(Instant::now);
        stage(scheduler);
        if let Some(start) = start {
            self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    fn summon(&self, count: usize) {
        match &self.source {
            Source::Host { spawn, token } => {
                IS_SPAWNING.set(true);
                spawn(*token, count as u32);
                IS_SPAWNING.set(false);
            }
            Source::Own { process, .. } if *process != std::process::id() => {}
            Source::Own { wakeup, threads, .. } => {
                let mut threads = threads.lock();
                // If the system has no thread to give, the step does without.
                for _ in threads.len() + 1..self.scheduler.worker_count() {
                    let (wakeup, scheduler) = (wakeup.clone(), self.scheduler.clone());
                    threads.extend(
                        std::thread::Builder::new()
                            .name("dolmen worker".into())
                            .spawn(move || wakeup.serve(&scheduler)),
                    );
                }
                wakeup.notify(|count| Some(count + 1));
            }
        }
    }
}

impl Drop for PoolState {
    fn drop(&mut self) {
        match &mut self.source {
            Source::Host { token, .. } => HOSTED.write().1.retain(|hosted| hosted.0 != *token),
            Source::Own { threads, process, .. } if *process != std::process::id() => {
                threads.get_mut().drain(..).for_each(std::mem::forget)
            }
            Source::Own { wakeup, threads, .. } => {
                wakeup.notify(|_| None);
                threads.get_mut().drain(..).for_each(|thread| _ = thread.join());
            }
        }
    }
}
