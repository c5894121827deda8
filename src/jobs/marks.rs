//! Marks for the host's profiler.

use super::Mutex;
use std::ffi::CStr;
use std::sync::Arc;

/// Is told when each thread begins and ends a stage of a step. On one thread, stages nest.
pub trait Profiler: Send + Sync {
    /// What it returns is passed to [`Profiler::end`].
    fn begin(&self, name: &'static CStr) -> u64;
    /// Ends the stage that this thread began last.
    fn end(&self, name: &'static CStr, zone: u64);
    /// Must call `work` once. It is one block of the work that threads share. Blocks are numbered from 0, and all of
    /// one run end before the next run begins.
    fn run_block(&self, _block: usize, work: &dyn Fn()) {
        work();
    }
    /// Must call `work` once. It is an errand, which one thread may do at any time in the stage, beside its runs.
    fn run_errand(&self, work: &dyn Fn()) {
        work();
    }
}

pub(super) struct Marker {
    pub profiler: Box<dyn Profiler>,
    /// The stage that the step's own thread is in, by which workers name their share.
    pub stage: Mutex<&'static CStr>,
}

/// A stage that has begun on this thread, and ends when this is dropped.
pub(crate) struct Zone(Option<(Arc<Marker>, &'static CStr, u64)>);

impl Zone {
    /// Begins a worker's share of the present stage.
    pub(super) fn join(marker: Option<&Arc<Marker>>) -> Self {
        Zone(marker.map(|marker| {
            let name = *marker.stage.lock();
            (marker.clone(), name, marker.profiler.begin(name))
        }))
    }

    pub(super) fn begin(marker: Option<&Arc<Marker>>, name: &'static CStr) -> Self {
        Zone(marker.map(|marker| {
            *marker.stage.lock() = name;
            (marker.clone(), name, marker.profiler.begin(name))
        }))
    }

    /// Begins a stage inside this one.
    #[inline]
    pub fn inner(&self, name: &'static CStr) -> Self {
        Zone::begin(self.0.as_ref().map(|(marker, ..)| marker), name)
    }

    /// Ends this stage and begins another.
    #[inline]
    pub fn next(&mut self, next: &'static CStr) {
        if let Some((marker, name, zone)) = self.0.take() {
            marker.profiler.end(name, zone);
            *self = Zone::begin(Some(&marker), next);
        }
    }
}

impl Drop for Zone {
    #[inline]
    fn drop(&mut self) {
        if let Some((marker, name, zone)) = &self.0 {
            marker.profiler.end(name, *zone);
        }
    }
}
