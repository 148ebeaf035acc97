//! A shared resource, in one of three ways.
//!
//! ```text
//! by task   at each task's start, the tasks that are running fit
//! by time   at each whole time, those that have started within their length fit (Pritsker)
//! by flow   a task gets its share from the store, or from tasks that have ended (Artigues)
//! ```
//!
//! The first holds for any numbers, and suits clauses. The second has the tighter LP. The third
//! has no strict comparison, and so serves continuous times. An engine with a propagator for the
//! resource gets it whole.

use std::collections::BTreeMap;

use super::Style;
use super::helpers::{Argument, Helpers};
use crate::base::error::Result;
use crate::base::tolerance::{difference, snapped};
use crate::model::expr::Expr;
use crate::model::formula::Formula;
use crate::model::range::Range;

type Task<'a> = crate::model::constructs::Task<'a, Argument>;

/// The rows by time may have this many terms.
const MOST_TIMED_TERMS: f64 = 200_000.0;
/// And a task may have this many starts.
const MOST_STARTS: f64 = 500.0;
/// A machine with more tasks is left to the propagator, and gets no `or` for each pair.
const MOST_PAIRED: usize = 200;
const FEW_TASKS: usize = 12;
const MANY_PLACES: f64 = 2_000.0;

pub fn has_room(arguments: &[Argument], helpers: &mut Helpers) -> Result<Formula> {
    let (room, tasks) = relevant(arguments);
    let only_uses = tasks.iter().all(|task| task.usage.range().lower >= 0.0);
    if only_uses && helpers.has_propagators() && tasks.iter().all(suits_a_propagator) {
        return Ok(whole(room, &tasks));
    }
    helpers.spend(tasks.len().saturating_pow(2).saturating_mul(3))?;
    let is_stepped = |task: &Task| task.start.denominator.and(task.length.denominator).is_some();
    let fits = if only_uses && helpers.style == Style::Rows && suits_time(&tasks) {
        helpers
            .note("cumulative: at each time, the tasks that have started within their length fit");
        by_time(room, &tasks, helpers)?
    } else if only_uses && !tasks.iter().all(is_stepped) && tasks.iter().all(takes_time) {
        helpers.note("cumulative: each task gets its share from the store or from an earlier task");
        by_flow(room, &tasks, helpers)
    } else {
        helpers.note("cumulative: at each task's start, the tasks that are running fit");
        by_task(room, &tasks, only_uses)
    };
    Ok(fits & room.expr.clone().ge(0))
}

pub fn overflows(arguments: &[Argument], helpers: &mut Helpers) -> Result<Formula> {
    let (room, tasks) = relevant(arguments);
    helpers.spend(tasks.len().saturating_pow(2).saturating_mul(3))?;
    helpers.note("not cumulative: at some task's start, the tasks that are running do not fit");
    Ok(!(by_task(room, &tasks, false) & room.expr.clone().ge(0)))
}

/// The room, and the tasks that can use any of it.
fn relevant(arguments: &[Argument]) -> (&Argument, Vec<Task<'_>>) {
    let (room, mut tasks) = Task::all(arguments);
    tasks.retain(|task| task.length.range().upper > 0.0 && task.usage.range() != Range::only(0.0));
    (room, tasks)
}

/// A start may be a continuous variable. With whole lengths, the orders between the tasks of any
/// schedule are differences with whole constants, and so they have a whole solution too.
fn suits_a_propagator(task: &Task) -> bool {
    let start = &task.start.expr;
    let is_plain = matches!(start.terms[..], [(_, 1.0)])
        && start.functions.is_empty()
        && start.constant.fract() == 0.0;
    let has_bounds = |argument: &Argument| argument.range().width().is_finite();
    (is_plain || task.start.is_whole())
        && task.length.is_whole()
        && task.usage.denominator.is_some()
        && [task.start, task.length, task.usage].into_iter().all(has_bounds)
}

/// A resource on which no two tasks fit together is a machine, which the engine finds in its `or`s.
fn whole(room: &Argument, tasks: &[Task]) -> Formula {
    let pairs = || (0..tasks.len()).flat_map(|x| tasks[..x].iter().map(move |y| (y, &tasks[x])));
    let is_machine = tasks.len() <= MOST_PAIRED
        && tasks.iter().all(|task| task.usage.range().upper <= room.range().lower)
        && pairs().all(|(a, b)| clash(a, b, room));
    if is_machine {
        return Formula::all(pairs().map(|(a, b)| apart(a, b))) & room.expr.clone().ge(0);
    }
    let places = |task: &Task| task.start.range().width() / task.length.range().lower.max(1.0);
    if tasks.iter().all(|task| task.start.is_whole())
        && tasks.iter().any(|task| needs_orders(tasks.len(), places(task)))
    {
        return by_task(room, tasks, true) & room.expr.clone().ge(0);
    }
    let parts =
        |task: &Task| (task.start.expr.clone(), task.length.expr.clone(), task.usage.expr.clone());
    Formula::cumulative(tasks.iter().map(parts), room.expr.clone())
}

/// A propagator refutes tasks that are tied together at one place after another. A few tasks with
/// many places are better served by literals for their order, which refute them everywhere at once.
pub fn needs_orders(tasks: usize, places: f64) -> bool {
    tasks <= FEW_TASKS && places > MANY_PLACES
}

/// Whether two tasks never fit together, if no task gives anything back.
fn clash(a: &Task, b: &Task, room: &Argument) -> bool {
    let both = a.usage.range().lower + b.usage.range().lower;
    takes_time(a) && takes_time(b) && difference(both, room.range().upper) > 0.0
}

fn apart(a: &Task, b: &Task) -> Formula {
    end(a).le(&b.start.expr) | end(b).le(&a.start.expr)
}

fn end(task: &Task) -> Expr {
    task.start.expr.clone() + &task.length.expr
}

fn takes_time(task: &Task) -> bool {
    task.length.range().lower > 0.0
}

/// If the tasks only use the resource, two that never fit together are kept apart by a plain `or`.
fn by_task(room: &Argument, tasks: &[Task], only_uses: bool) -> Formula {
    let clash = |a: &Task, b: &Task| only_uses && clash(a, b, room);
    let mut conditions = Vec::new();
    for (position, task) in tasks.iter().enumerate() {
        for earlier in tasks[..position].iter().filter(|earlier| clash(task, earlier)) {
            conditions.push(apart(earlier, task));
        }
        // The load rises where a task starts to use some, or ends to give some.
        let Range { lower, upper } = task.usage.range();
        let times =
            [(upper > 0.0).then(|| task.start.expr.clone()), (lower < 0.0).then(|| end(task))];
        for time in times.iter().flatten() {
            let beside =
                tasks.iter().filter(|&other| std::ptr::eq(other, task) || !clash(task, other));
            let load = beside.map(|other| {
                let is_running = other.start.expr.clone().le(time) & !end(other).le(time);
                is_running * &other.usage.expr
            });
            conditions.push(load.sum::<Expr>().le(&room.expr));
        }
    }
    Formula::all(conditions)
}

fn suits_time(tasks: &[Task]) -> bool {
    let terms = |task: &Task| {
        let starts = task.start.range().width() + 1.0;
        let is_plain = task.start.is_whole() && starts <= MOST_STARTS && task.usage.expr.len() == 0;
        Some(starts * task.length.expr.as_constant().filter(|_| is_plain)?.ceil())
    };
    tasks.iter().map(terms).sum::<Option<f64>>().is_some_and(|terms| terms <= MOST_TIMED_TERMS)
}

fn by_time(room: &Argument, tasks: &[Task], helpers: &mut Helpers) -> Result<Formula> {
    let mut loads = BTreeMap::<i64, Expr>::new();
    for task in tasks {
        let Range { lower, upper } = task.start.range();
        let starts = (lower as i64..=upper as i64).filter(|&time| task.start.values.contains(time));
        let start = helpers.enumerated(task.start, starts.clone().count());
        let length = snapped(task.length.expr.constant).ceil();
        for time in starts {
            helpers.spend(length as usize)?;
            let share = start.clone().equals(time as f64) * &task.usage.expr;
            for later in 0..length as i64 {
                *loads.entry(time + later).or_default() += &share;
            }
        }
    }
    Ok(Formula::all(loads.into_values().map(|load| load.le(&room.expr))))
}

fn by_flow(room: &Argument, tasks: &[Task], helpers: &mut Helpers) -> Formula {
    let is_whole =
        helpers.style == Style::Clauses && tasks.iter().all(|task| task.usage.is_whole());
    let mut handed_on = vec![Expr::default(); tasks.len()];
    let mut received = handed_on.clone();
    let mut conditions = Vec::new();
    for (from, giver) in tasks.iter().enumerate() {
        for (to, taker) in tasks.iter().enumerate().filter(|&(to, _)| to != from) {
            let upper = giver.usage.range().upper.min(taker.usage.range().upper);
            let culprit = giver.usage.culprit.or(giver.start.culprit);
            let flow = helpers.variable(Range { lower: 0.0, upper }, is_whole, culprit);
            conditions.push(flow.le(0) | end(giver).le(&taker.start.expr));
            handed_on[from] += flow;
            received[to] += flow;
        }
    }
    let mut from_the_store = Expr::default();
    for ((task, handed_on), received) in tasks.iter().zip(handed_on).zip(received) {
        from_the_store += task.usage.expr.clone() - &received;
        conditions.extend([handed_on.le(&task.usage.expr), received.le(&task.usage.expr)]);
    }
    Formula::all(conditions) & from_the_store.le(&room.expr)
}
