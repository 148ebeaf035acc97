//! Progress and cancellation: long work calls [`Control::check`] now and then.
//!
//! Stopping once the best solution is near enough to the bound.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::error::{Error, Result};
use super::tolerance::{ROUNDING, SOLVER_GAP};

/// What the work is doing, as told to [`Options::on_progress`](crate::Options::on_progress).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// A few words for people, such as "solving".
    pub stage: &'static str,
    /// The solver's best objective value so far, not yet verified.
    pub incumbent: Option<f64>,
    /// No solution is better than this.
    pub bound: Option<f64>,
    /// Branch-and-bound nodes so far.
    pub nodes: u64,
}

/// Hears of progress, and may ask to stop.
pub type Watcher = Arc<dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync>;

/// The things that can stop long work.
#[derive(Clone, Default)]
pub struct Control {
    pub deadline: Option<Instant>,
    pub watcher: Option<Watcher>,
    pub gap: Option<Gap>,
}

impl Control {
    /// The same control, stopping after `limit` at the latest.
    pub fn within(&self, limit: Option<Duration>) -> Self {
        let own = limit.and_then(|limit| Instant::now().checked_add(limit));
        let earliest = [self.deadline, own].into_iter().flatten().min();
        Self { deadline: earliest, ..self.clone() }
    }

    /// The same control, for which a request to stop is final: the watcher is not asked again.
    pub fn latched(self) -> Self {
        let Some(watcher) = self.watcher else { return self };
        let is_stopped = AtomicBool::new(false);
        let latched = move |progress: &Progress| {
            if is_stopped.load(Ordering::Relaxed) || watcher(progress).is_break() {
                is_stopped.store(true, Ordering::Relaxed);
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        };
        Self { watcher: Some(Arc::new(latched)), ..self }
    }

    pub fn remaining(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    pub fn check(&self, stage: &'static str) -> Result<()> {
        self.report(&Progress { stage, ..Progress::default() })
    }

    /// Tells the watcher, and fails if that asks to stop or time is up.
    pub fn report(&self, progress: &Progress) -> Result<()> {
        let cancelled = self.watcher.as_ref().is_some_and(|watcher| watcher(progress).is_break());
        let is_near_enough =
            self.gap.as_ref().is_some_and(|gap| gap.notice(progress.incumbent, progress.bound));
        if cancelled || is_near_enough || self.remaining() == Some(Duration::ZERO) {
            Err(Error::stopped())
        } else {
            Ok(())
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}

/// A clone shares whether it is reached, so that this stops every part of a solve.
#[derive(Clone)]
pub struct Gap {
    share: f64,
    is_reached: Arc<AtomicBool>,
}

impl Gap {
    pub fn new(share: f64) -> Self {
        Self { share, is_reached: Arc::default() }
    }

    /// The share is one of the solution's value.
    pub fn holds(&self, value: f64, bound: f64) -> bool {
        (value - bound).abs() <= (self.share + ROUNDING) * value.abs()
    }

    pub fn is_reached(&self) -> bool {
        self.is_reached.load(Ordering::Relaxed)
    }

    /// Whether to stop now. Where no gap is left, the proof is about to come, and is waited for.
    pub fn notice(&self, value: Option<f64>, bound: Option<f64>) -> bool {
        if let Some((value, bound)) = value.zip(bound)
            && self.holds(value, bound)
            && (value - bound).abs() > SOLVER_GAP
        {
            self.is_reached.store(true, Ordering::Relaxed);
        }
        self.is_reached()
    }
}
