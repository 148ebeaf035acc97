//! Runs two pieces of work, one for each engine: both to their end, or as a race. Without a second
//! thread they take turns.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use crate::base::control::Progress;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::Model;

/// What the favourite finishes within this time does not depend on the clock.
const HEAD_START: Duration = Duration::from_millis(300);
/// The work of the first turn. Each later turn starts afresh, with four times as
/// many.
const FIRST_TURN: u64 = 2_000;

/// One engine's work.
pub type Runner<'a, T> = &'a (dyn Fn(&Options) -> Result<T> + Sync);

pub fn both<T: Send>([first, second]: [Runner<T>; 2], options: &Options) -> [Result<T>; 2] {
    thread::scope(|scope| {
        let beside = options.control.host.spawn_in(scope, || second(options));
        let first = first(options);
        [first, beside.and_then(|beside| beside.join().ok()).unwrap_or_else(|| second(options))]
    })
}

/// The favourite runs on this thread, and the outsider joins after a head start. Each is stopped
/// once the other is done. Returns the favourite's result, and whatever else was found.
pub fn race<T: Send>(
    model: &Model,
    [favourite, outsider]: [Runner<T>; 2],
    is_done: &(dyn Fn(&T) -> bool + Sync),
    options: &Options,
) -> (Result<T>, Vec<T>) {
    let track = &Arc::new(Track::default());
    let (finish, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let rival = options.control.host.spawn_in(scope, move || {
            if finished.recv_timeout(HEAD_START) != Err(mpsc::RecvTimeoutError::Timeout) {
                return None;
            }
            let result = outsider(&track.for_outsider(options)).ok()?;
            if is_done(&result) {
                track.end();
            }
            Some(result)
        });
        let Some(rival) = rival else { return take_turns([favourite, outsider], is_done, options) };
        let first = favourite(&track.for_favourite(model, options));
        track.end();
        drop(finish);
        (first, rival.join().ok().flatten().into_iter().collect())
    })
}

fn take_turns<T>(
    [favourite, outsider]: [Runner<T>; 2],
    is_done: &dyn Fn(&T) -> bool,
    options: &Options,
) -> (Result<T>, Vec<T>) {
    let mut others = Vec::new();
    let mut budget = FIRST_TURN;
    loop {
        let turn = options.with_budget(budget);
        let first = favourite(&turn);
        let goes_on = turn.control.work_left() == Some(0) && !first.as_ref().is_ok_and(is_done);
        if !goes_on || options.control.check("solving").is_err() {
            return (first, others);
        }
        let turn = options.with_budget(budget);
        others.extend(outsider(&turn));
        if others.last().is_some_and(is_done) {
            return (first, others);
        }
        others.extend(first);
        // An outsider that stops before its turn is over has given up.
        budget =
            if turn.control.work_left() == Some(0) { budget.saturating_mul(4) } else { u64::MAX };
    }
}

/// For two that report to one watcher, which is to hear the best solution of either.
pub fn hearing_the_best(model: &Model, options: &Options) -> Options {
    let Some(watcher) = options.control.watcher.clone() else { return options.clone() };
    let sign = model.sign();
    let best = Mutex::new(None);
    options.clone().on_progress(move |progress| {
        let incumbent = {
            let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
            *best = better(sign, *best, progress.incumbent);
            *best
        };
        watcher(&Progress { incumbent, ..progress.clone() })
    })
}

fn better(sign: f64, one: Option<f64>, other: Option<f64>) -> Option<f64> {
    one.into_iter().chain(other).min_by(|a, b| (sign * a).total_cmp(&(sign * b)))
}

/// What the two in a race share. Neither engine sees the other's values: only the watcher does.
#[derive(Default)]
struct Track {
    is_over: AtomicBool,
    outsider: Mutex<Progress>,
}

impl Track {
    fn end(&self) {
        self.is_over.store(true, Ordering::Relaxed);
    }

    fn flow(&self) -> ControlFlow<()> {
        if self.is_over.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }

    fn for_outsider(self: &Arc<Self>, options: &Options) -> Options {
        let track = Arc::clone(self);
        options.clone().on_progress(move |progress| {
            if progress.incumbent.is_some() {
                *track.outsider.lock().unwrap_or_else(PoisonError::into_inner) = progress.clone();
            }
            track.flow()
        })
    }

    /// The caller's watcher hears the better of the two solutions.
    fn for_favourite(self: &Arc<Self>, model: &Model, options: &Options) -> Options {
        let track = Arc::clone(self);
        let watcher = options.control.watcher.clone();
        let sign = model.sign();
        options.clone().on_progress(move |progress| {
            track.flow()?;
            let Some(watcher) = &watcher else { return ControlFlow::Continue(()) };
            let theirs = track.outsider.lock().unwrap_or_else(PoisonError::into_inner).incumbent;
            let incumbent = better(sign, progress.incumbent, theirs);
            watcher(&Progress { incumbent, ..progress.clone() })
        })
    }
}
