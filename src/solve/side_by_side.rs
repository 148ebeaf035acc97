//! Runs two pieces of work at once, one for each engine: both to their end, or as a race.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use crate::base::control::Progress;
use crate::base::options::Options;
use crate::model::Model;

/// What the favourite finishes within this time does not depend on the clock.
const HEAD_START: Duration = Duration::from_millis(1500);

/// If no thread can be had, they run in turn.
pub fn both<A, B: Send>(first: impl FnOnce() -> A, second: impl Fn() -> B + Sync) -> (A, B) {
    thread::scope(|scope| {
        let beside = thread::Builder::new().spawn_scoped(scope, &second);
        let first = first();
        (first, beside.ok().and_then(|beside| beside.join().ok()).unwrap_or_else(&second))
    })
}

/// For two that report to one watcher, which is to hear the best solution of either.
pub fn hearing_the_best(model: &Model, options: &Options) -> Options {
    let Some(watcher) = options.control.watcher.clone() else { return options.clone() };
    let sign = sign_of(model);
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

fn sign_of(model: &Model) -> f64 {
    model.objective.as_ref().map_or(1.0, |goal| goal.sense.sign())
}

fn better(sign: f64, one: Option<f64>, other: Option<f64>) -> Option<f64> {
    one.into_iter().chain(other).min_by(|a, b| (sign * a).total_cmp(&(sign * b)))
}

/// The favourite runs on this thread, and the outsider joins after a head start, if it is still
/// needed. Each is stopped through its options: the outsider once the favourite returns, and the
/// favourite once the outsider has won.
pub fn race<A, B: Send>(
    model: &Model,
    favourite: impl FnOnce(&Options) -> A,
    outsider: impl FnOnce(&Options) -> Option<B> + Send,
    has_won: impl FnOnce(&B) -> bool + Send,
    options: &Options,
) -> (A, Option<B>) {
    let track = &Arc::new(Track::default());
    let (finish, finished) = mpsc::channel::<()>();
    thread::scope(|scope| {
        let rival = thread::Builder::new().spawn_scoped(scope, move || {
            if finished.recv_timeout(HEAD_START) != Err(mpsc::RecvTimeoutError::Timeout) {
                return None;
            }
            let result = outsider(&track.for_outsider(options))?;
            if has_won(&result) {
                track.end();
            }
            Some(result)
        });
        let first = favourite(&track.for_favourite(model, options));
        track.end();
        drop(finish);
        (first, rival.ok().and_then(|rival| rival.join().ok()?))
    })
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
        let sign = sign_of(model);
        options.clone().on_progress(move |progress| {
            track.flow()?;
            let Some(watcher) = &watcher else { return ControlFlow::Continue(()) };
            let theirs = track.outsider.lock().unwrap_or_else(PoisonError::into_inner).incumbent;
            let incumbent = better(sign, progress.incumbent, theirs);
            watcher(&Progress { incumbent, ..progress.clone() })
        })
    }
}
