//! Progress, and the things that stop long work: a deadline, a budget of work, the gap, and the
//! caller. Long work calls [`Control::check`] now and then.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::error::{Error, Result};
use super::host::Host;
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

/// The time that a stopped solve gets to verify its incumbent, and to write its output.
const OVERTIME: Duration = Duration::from_millis(300);

/// Hears of progress, and may ask to stop.
pub type Watcher = Arc<dyn Fn(&Progress) -> ControlFlow<()> + Send + Sync>;

/// Is handed the values of solutions as they are found, for a caller that may end the work by
/// force.
pub type Keeper = Arc<dyn Fn(&[f64]) + Send + Sync>;

/// The things that can stop long work.
#[derive(Clone, Default)]
pub struct Control {
    pub deadline: Option<Instant>,
    pub watcher: Option<Watcher>,
    pub keeper: Option<Keeper>,
    pub gap: Option<Gap>,
    pub host: Host,
    /// The work that is left, in branch-and-bound nodes or the CP engine's units.
    budget: Option<Arc<AtomicU64>>,
}

impl Control {
    /// The same control, stopping after `limit` at the latest.
    pub fn within(&self, limit: Option<Duration>) -> Self {
        let own = limit.and_then(|limit| Instant::now().checked_add(limit));
        let earliest = [self.deadline, own].into_iter().flatten().min();
        Self { deadline: earliest, ..self.clone() }
    }

    /// The same control, with this budget of work in the place of any other.
    pub fn with_budget(&self, work: Option<u64>) -> Self {
        Self { budget: work.map(|work| Arc::new(work.into())), ..self.clone() }
    }

    /// For work beside the caller's. It is stopped with that, but its own progress is no news, and
    /// it takes nothing from the budget.
    pub fn for_a_helper(&self) -> Self {
        Self { deadline: self.deadline, ..self.without_an_end() }
    }

    /// Nothing stops work under this.
    pub fn without_an_end(&self) -> Self {
        Self { host: self.host, ..Self::default() }
    }

    /// The point has the model's variables first, and need not be verified.
    pub fn hand_over(&self, point: &[f64]) {
        if let Some(keeper) = &self.keeper {
            keeper(point);
        }
    }

    pub fn work_left(&self) -> Option<u64> {
        self.budget.as_ref().map(|left| left.load(Ordering::Relaxed))
    }

    pub fn spend(&self, work: u64) {
        if let Some(left) = &self.budget {
            left.fetch_sub(work.min(left.load(Ordering::Relaxed)), Ordering::Relaxed);
        }
    }

    /// For the last steps of a solve, which get a little time even after a stop.
    pub fn with_overtime(&self, stage: &'static str) -> Self {
        let unbudgeted = self.with_budget(None);
        match unbudgeted.check(stage) {
            Ok(()) => unbudgeted,
            Err(_) => self.without_an_end().within(Some(OVERTIME)),
        }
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

    /// Tells the watcher, and fails if that asks to stop, or if the time or the budget is spent.
    pub fn report(&self, progress: &Progress) -> Result<()> {
        let cancelled = self.watcher.as_ref().is_some_and(|watcher| watcher(progress).is_break());
        let is_near_enough =
            self.gap.as_ref().is_some_and(|gap| gap.notice(progress.incumbent, progress.bound));
        let is_spent = self.remaining() == Some(Duration::ZERO) || self.work_left() == Some(0);
        if cancelled || is_near_enough || is_spent { Err(Error::stopped()) } else { Ok(()) }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control").field("deadline", &self.deadline).finish_non_exhaustive()
    }
}

/// Stops a solve once its incumbent is near enough to the bound. A clone shares whether it is
/// reached, so that this stops every part of a solve.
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
