//! The residual after each iteration, for those who ask.

use super::rows::Residual;
use std::time::{Duration, Instant};

/// Where a solve stood after one iteration.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct IterationReport {
    /// The largest error in any row's velocity, in m/s or rad/s.
    pub residual: f64,
    /// Half the sum of each row's squared error times its effective mass, in joules.
    pub merit: f64,
    /// The time spent iterating so far, less the time spent measuring.
    pub seconds: f64,
}

/// Records nothing until it is started. The clock is only ever written down.
#[derive(Clone, Default)]
pub(crate) struct Trace {
    pub entries: Vec<IterationReport>,
    spent: Duration,
    resumed: Option<Instant>,
}

impl Trace {
    pub fn start(&mut self) {
        self.entries.clear();
        (self.spent, self.resumed) = (Duration::ZERO, Some(Instant::now()));
    }

    pub fn stop(&mut self) {
        self.resumed = None;
    }

    #[inline(always)]
    pub fn is_on(&self) -> bool {
        self.resumed.is_some()
    }

    #[inline(always)]
    pub fn record(&mut self, measure: impl FnOnce() -> Residual) {
        if let Some(resumed) = self.resumed {
            self.spent += resumed.elapsed();
            let Residual { worst, merit } = measure();
            self.entries.push(IterationReport { residual: worst, merit, seconds: self.spent.as_secs_f64() });
            self.resumed = Some(Instant::now());
        }
    }
}
