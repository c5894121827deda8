//! Where workers come from: threads of our own, or the host's job system.

use super::Team;
use super::clock::Instant;
use super::crew::{Crew, Work};
use super::marks::{Marker, Profiler, Zone};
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

/// A crew with the token that names it.
type Hosted = (u64, Weak<Crew>);

/// The last token given, and the crews.
static HOSTED: RwLock<(u64, Vec<Hosted>)> = RwLock::new((0, Vec::new()));

thread_local! {
    /// Set while this thread is in the host's `spawn`, which may run the jobs there and then.
    static IS_RECRUITING: Cell<bool> = const { Cell::new(false) };
}

/// Lends this thread to the step that gave out `token`, until that step has no more work to share. A late call is
/// harmless; it may help a later step.
pub fn run_worker(token: u64) {
    let crew = HOSTED.read().1.iter().find(|hosted| hosted.0 == token).and_then(|hosted| hosted.1.upgrade());
    if let Some(crew) = crew.filter(|_| !IS_RECRUITING.get()) {
        crew.help();
    }
}

/// A world's workers. Threads start when a step first has work for them.
#[derive(Default)]
pub(crate) struct Workers {
    spawn: Option<Spawn>,
    marker: Option<Arc<Marker>>,
    thread_count: u32,
    team: Team,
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

    /// The team for a step. Its workers are let go when the shift is dropped.
    pub fn begin_shift(&mut self, thread_count: u32) -> Shift {
        if HAS_THREADS && std::mem::replace(&mut self.thread_count, thread_count) != thread_count {
            // Threads beyond the cores would only take turns. A host knows its own.
            let cores = || std::thread::available_parallelism().map_or(1, usize::from);
            let seats =
                if self.spawn.is_none() && thread_count > 1 { cores() } else { usize::MAX }.min(thread_count as usize);
            self.team = Team((seats > 1).then(|| Arc::new(Staff::new(seats, self.spawn.clone(), self.marker.clone()))));
        }
        Shift(self.team.clone())
    }
}

pub(crate) struct Shift(pub Team);

impl Shift {
    pub fn time_stages(&self, is_timed: bool) {
        self.0.0.iter().for_each(|staff| staff.is_timed.store(is_timed, Relaxed));
    }

    /// Ends the shift, and returns the seconds that its timed stages took.
    pub fn end(self) -> f32 {
        self.0.0.as_ref().map_or(0.0, |staff| staff.nanoseconds.swap(0, Relaxed) as f32 * 1e-9)
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        if let Some(staff) = &self.0.0 {
            staff.crew.is_open.store(false, Relaxed);
        }
    }
}

pub(super) struct Staff {
    pub crew: Arc<Crew>,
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
        bell: Arc<Bell>,
        threads: Mutex<Vec<JoinHandle<()>>>,
        process: u32,
    },
}

/// What idle threads sleep on.
///
/// `parking_lot` keeps a table of sleepers until the process ends, and a record for each thread that has ever slept,
/// which would keep the library from being unloaded. So the table's memory is not the host's, and only our threads sleep.
#[derive(Default)]
struct Bell {
    /// How often it has rung, or `None` once the threads are to end.
    rings: parking_lot::Mutex<Option<u64>>,
    rung: parking_lot::Condvar,
}

impl Bell {
    fn answer(&self, crew: &Crew) {
        let mut heard = Some(0);
        while heard.is_some() {
            heard = with_purpose(Purpose::Process, || {
                let mut rings = self.rings.lock();
                self.rung.wait_while(&mut rings, |rings| *rings == heard);
                *rings
            });
            crew.help();
        }
    }

    fn ring(&self, change: impl FnOnce(u64) -> Option<u64>) {
        with_purpose(Purpose::Process, || {
            let mut rings = loop {
                match self.rings.try_lock() {
                    Some(rings) => break rings,
                    None => std::thread::yield_now(),
                }
            };
            *rings = rings.and_then(change);
            drop(rings);
            self.rung.notify_all();
        });
    }
}

impl Staff {
    fn new(seats: usize, spawn: Option<Spawn>, marker: Option<Arc<Marker>>) -> Self {
        let crew = Arc::new(Crew::new(seats, marker));
        let source = match spawn {
            Some(spawn) => {
                let (token, crews) = &mut *HOSTED.write();
                *token += 1;
                with_purpose(Purpose::Process, || crews.push((*token, Arc::downgrade(&crew))));
                Source::Host { spawn, token: *token }
            }
            None => Source::Own {
                bell: Arc::new(Bell { rings: Some(0).into(), ..Bell::default() }),
                threads: Mutex::default(),
                process: std::process::id(),
            },
        };
        Staff { crew, source, is_timed: AtomicBool::new(false), nanoseconds: AtomicU64::new(0) }
    }

    pub fn run(&self, blocks: usize, work: Work) {
        if !self.crew.is_open.load(Relaxed) {
            self.crew.is_open.store(true, Relaxed);
            self.crew.leavers.store(0, Relaxed);
            self.recruit(self.crew.seats() - 1);
        } else if self.crew.leavers.load(Relaxed) > 0 {
            self.recruit(self.crew.leavers.swap(0, Relaxed).min(self.crew.seats() - 1));
        }
        let start = self.is_timed.load(Relaxed).then(Instant::now);
        self.crew.run(blocks, work);
        if let Some(start) = start {
            self.nanoseconds.fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    fn recruit(&self, count: usize) {
        match &self.source {
            Source::Host { spawn, token } => {
                IS_RECRUITING.set(true);
                spawn(*token, count as u32);
                IS_RECRUITING.set(false);
            }
            Source::Own { process, .. } if *process != std::process::id() => {}
            Source::Own { bell, threads, .. } => {
                let mut threads = threads.lock();
                // If the system has no thread to give, the step does without.
                for _ in threads.len() + 1..self.crew.seats() {
                    let (bell, crew) = (bell.clone(), self.crew.clone());
                    threads.extend(
                        std::thread::Builder::new().name("dolmen worker".into()).spawn(move || bell.answer(&crew)),
                    );
                }
                bell.ring(|rings| Some(rings + 1));
            }
        }
    }
}

impl Drop for Staff {
    fn drop(&mut self) {
        match &mut self.source {
            Source::Host { token, .. } => HOSTED.write().1.retain(|hosted| hosted.0 != *token),
            Source::Own { threads, process, .. } if *process != std::process::id() => {
                threads.get_mut().drain(..).for_each(std::mem::forget)
            }
            Source::Own { bell, threads, .. } => {
                bell.ring(|_| None);
                threads.get_mut().drain(..).for_each(|thread| _ = thread.join());
            }
        }
    }
}
