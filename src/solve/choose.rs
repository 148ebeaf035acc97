//! Decides which engine answers a model, and races the two where its structure leaves a doubt.
//!
//! | the model | who answers |
//! | --- | --- |
//! | Is linear, or the CP engine cannot take it | The rows |
//! | Has a long objective or a long weighted sum | A race, the rows first |
//! | Chooses between differences, as a schedule does | A race, the CP engine first |
//! | Any other | The CP engine within a budget, and then a race with the rows first |
//!
//! The first in a race has a head start, so that a quick answer is the same on every run.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;
use std::time::Duration;

use super::attempt::{Attempt, by_cp, joined};
use crate::base::control::{Control, Progress};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::options::{Options, Solver};
use crate::model::{Compound, Formula, Model, Node, Relation};
use crate::translate::{Inequality, Literal, Problem, translate};

const HEAD_START: Duration = Duration::from_millis(1500);
/// The conflicts that the CP engine gets where it may well not be the better one.
const FIRST_CHANCE: u64 = 5_000;
/// The conflicts that it gets where the rows have left a doubt.
const SECOND_CHANCE: u64 = 20_000;
/// An objective or a weighted sum of more terms is what an LP is good at.
const SHORT: usize = 3;
/// A model with more terms is not held twice in memory for the sake of a race.
const MOST_RACED: u64 = 2_000_000;

/// A way to answer the model.
pub type Way<'a> = &'a (dyn Fn(&Options) -> Result<Attempt> + Sync);

/// `by_rows` answers the model as a MIP.
pub fn choose(model: &Model, by_rows: Way, options: &Options) -> Result<Attempt> {
    if options.settings.solver == Solver::Cp {
        return Ok(by_cp(model, &translate(model, &[], options)?, u64::MAX, options));
    }
    if !options.leaves_the_engine_open() || is_linear(model) {
        return by_rows(options);
    }
    if model.objective.as_ref().is_some_and(|goal| goal.expr.len() > SHORT) {
        return rows_first(model, by_rows, options);
    }
    match translate(model, &[], options) {
        Err(_) => by_rows(options),
        Ok(problem) if problem.inequalities.iter().any(is_long_and_weighted) => {
            rows_first(model, by_rows, options)
        }
        Ok(problem) => cp_first(model, &problem, by_rows, options),
    }
}

fn cp_first(model: &Model, problem: &Problem, by_rows: Way, options: &Options) -> Result<Attempt> {
    let budget = if is_schedule(problem) { u64::MAX } else { FIRST_CHANCE };
    let cp = |options: &Options| Ok(by_cp(model, problem, budget, options));
    let attempt = race(model, &cp, by_rows, options)?;
    if attempt.has_given_up() {
        return joined(model, rows_first(model, by_rows, options)?, attempt);
    }
    Ok(attempt)
}

fn rows_first(model: &Model, by_rows: Way, options: &Options) -> Result<Attempt> {
    let cp_within = |budget: u64, options: &Options| {
        let most = options.settings.limits.get(Limit::Nonzeros).min(MOST_RACED);
        let options = options.clone().limit(Limit::Nonzeros, most);
        Ok(by_cp(model, &translate(model, &[], &options)?, budget, &options))
    };
    let attempt = race(model, by_rows, &|options| cp_within(u64::MAX, options), options)?;
    if attempt.has_given_up()
        && let Ok(second) = cp_within(SECOND_CHANCE, options)
    {
        return joined(model, attempt, second);
    }
    Ok(attempt)
}

/// The favourite runs on this thread. The race is over once it returns, or the outsider has a
/// proof.
fn race(model: &Model, favourite: Way, outsider: Way, options: &Options) -> Result<Attempt> {
    let track = Arc::new(Track::default());
    let (finish, finished) = mpsc::channel::<()>();
    let (first, second) = thread::scope(|scope| {
        let track = &track;
        let rival = thread::Builder::new().spawn_scoped(scope, move || {
            if finished.recv_timeout(HEAD_START) != Err(mpsc::RecvTimeoutError::Timeout) {
                return None;
            }
            let attempt = outsider(&track.for_outsider(options)).ok()?;
            if attempt.solved.verdict.is_proved() {
                track.end();
            }
            Some(attempt)
        });
        let first = favourite(&track.for_favourite(model, options));
        track.end();
        drop(finish);
        (first, rival.ok().and_then(|rival| rival.join().ok()?))
    });
    match (first, second) {
        (Ok(first), Some(second)) => joined(model, first, second),
        (Err(error), Some(second)) if error.is_stop() => Ok(second),
        (first, _) => first,
    }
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
        let Control { watcher, .. } = options.control.clone();
        let sign = model.objective.as_ref().map_or(1.0, |goal| goal.sense.sign());
        options.clone().on_progress(move |progress| {
            track.flow()?;
            let Some(watcher) = &watcher else { return ControlFlow::Continue(()) };
            let theirs = track.outsider.lock().unwrap_or_else(PoisonError::into_inner).incumbent;
            let both = progress.incumbent.into_iter().chain(theirs);
            let incumbent = both.min_by(|a, b| (sign * a).total_cmp(&(sign * b)));
            watcher(&Progress { incumbent, ..progress.clone() })
        })
    }
}

/// Whether it says nothing that a row could not.
pub fn is_linear(model: &Model) -> bool {
    let mut pending: Vec<&Formula> = Vec::new();
    for constraint in &model.constraints {
        pending.push(constraint);
        while let Some(formula) = pending.pop() {
            let Node::Compound(node, sign) = &formula.0 else { continue };
            match &**node {
                Compound::Compare(comparison)
                    if comparison.left.functions.is_empty()
                        && comparison.relation.signed(*sign) != Relation::Ne => {}
                // A chain, such as 3 <= x <= 9. Deeper nesting is logic.
                Compound::All(links) if *sign && std::ptr::eq(formula, constraint) => {
                    pending.extend(links);
                }
                _ => return false,
            }
        }
    }
    model.objective.as_ref().is_none_or(|goal| goal.expr.functions.is_empty())
}

fn is_schedule(Problem { inequalities, .. }: &Problem) -> bool {
    inequalities.iter().all(Inequality::is_difference)
        && inequalities.iter().any(|inequality| inequality.guard != Literal::TRUE)
}

fn is_long_and_weighted(inequality: &Inequality) -> bool {
    inequality.terms.len() > SHORT + 1 && inequality.terms.iter().any(|term| term.1.abs() != 1)
}
