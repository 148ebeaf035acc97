//! Gives each variable the bounds that it lacks, and proves that no sum can overflow.
//!
//! ```text
//! x + y ≤ 9, for x, y ≥ 0          x ≤ 9 is implied
//! end ≥ start + 3, for start ≤ 20   end ≤ 23 is enough, if nothing else pushes it up
//! ```
//!
//! The second kind keeps an optimum, but not every solution. So does a [`horizon`].
//!
//! A continuous variable may sometimes be taken as whole.
//! Fix the integers, and a branch of each `or`. Say that each comparison that is left is `x ≤ c`,
//! `x ≥ c` or `x − y ≤ c` with a whole c. Such a system is totally unimodular: its vertices are
//! whole, and so any linear objective has a whole optimum on it.
//!
//! ```text
//! safe     start + 3 <= end;  2x - 2y <= 4 + 6n, for an integer n
//! unsafe   x + y <= 3;  x - y <= 2.5;  x < y
//! ```

use num_integer::Integer;

use super::horizon;
use super::refusal::{Refusal, Result};
use super::sum::{LARGEST, Sum};
use crate::cp::problem::{CpProblem, Inequality, Literal, Range};

/// A bound can rest on a chain of this many others that were found.
const MOST_ROUNDS: usize = 50;

/// The first `declared` variables are the model's. Those in `kept` get implied bounds only.
pub fn close(problem: &mut CpProblem, declared: usize, kept: &[usize]) -> Result<()> {
    let open =
        |problem: &CpProblem| problem.ranges.iter().position(|range| range.width().is_none());
    for _ in 0..MOST_ROUNDS {
        if open(problem).is_none() {
            break;
        }
        let before = problem.ranges.clone();
        imply(problem);
        if problem.ranges == before {
            cap(problem, kept, 1);
            cap(problem, kept, -1);
        }
        if problem.ranges == before {
            horizon::set(problem, kept);
        }
        if problem.ranges == before {
            break;
        }
    }
    if let Some(variable) = open(problem) {
        if variable < declared {
            return Err(Refusal::Unbounded(variable, problem.ranges[variable].upper.is_none()));
        }
        let has_it = |row: &&Inequality| row.terms.iter().any(|term| term.0 == variable);
        let part = problem.inequalities.iter().find(has_it).map(|row| row.part);
        return Err(Refusal::UnboundedFunction(part));
    }
    match problem.inequalities.iter().find(|row| size(row, &problem.ranges) > LARGEST) {
        Some(inequality) => Err(Refusal::TooLarge(Some(inequality.part))),
        None => Ok(()),
    }
}

/// Fills in the bounds that follow from one constraint that always holds.
fn imply(CpProblem { ranges, clauses, inequalities, .. }: &mut CpProblem) {
    for clause in &*clauses {
        match clause[..] {
            [Literal::AtMost(variable, bound)] => fill(&mut ranges[variable], 1, bound.into()),
            [Literal::AtLeast(variable, bound)] => fill(&mut ranges[variable], -1, bound.into()),
            _ => {}
        }
    }
    for inequality in inequalities.iter().filter(|inequality| inequality.guard == Literal::TRUE) {
        for (variable, a, limit) in limits(inequality, ranges, -1) {
            if let Some(limit) = limit {
                fill(&mut ranges[variable], a, limit);
            }
        }
    }
}

/// Past some value, a variable satisfies all that pushes it that way, whatever the others are. Then
/// it need go no further. `direction` is 1 for up, and −1 for down.
///
/// Say that `end ≥ 0` is pushed up by `start − end ≤ −3`, with `start ≤ 20`, and by a clause with
/// `end ≥ 25`. The first is sure to hold from 23 on, and the second from 25. So 25 is enough.
fn cap(problem: &mut CpProblem, kept: &[usize], direction: i128) {
    // How far each variable may have to go, times the direction. `None` is without end.
    let mut enough: Vec<Option<i128>> = vec![Some(-LARGEST); problem.ranges.len()];
    let mut push = |variable: usize, limit: Option<i128>| {
        enough[variable] = enough[variable].zip(limit).map(|(a, b)| a.max(direction * b));
    };
    let negated_guards = problem.inequalities.iter().map(|inequality| !inequality.guard);
    for literal in problem.clauses.iter().flatten().copied().chain(negated_guards) {
        match (literal, direction) {
            (Literal::AtLeast(variable, bound), 1) | (Literal::AtMost(variable, bound), -1) => {
                push(variable, Some(bound.into()));
            }
            _ => {}
        }
    }
    for inequality in &problem.inequalities {
        for (variable, a, limit) in limits(inequality, &problem.ranges, 1) {
            if a.signum() != direction {
                push(variable, limit);
            }
        }
    }
    let minimised = problem.objective.filter(|_| direction < 0).map(|goal| goal.variable);
    // A global constraint may push its variables either way.
    for variable in kept.iter().copied().chain(minimised).chain(problem.variables_in_globals()) {
        push(variable, None);
    }
    for (range, enough) in problem.ranges.iter_mut().zip(enough) {
        if let Some(enough) = enough {
            let unpushed = range.end(-direction).map_or(0, |end| direction * end);
            fill(range, direction, direction * enough.max(unpushed));
        }
    }
}

/// Each term's variable and coefficient, and the last value at which the inequality holds if the
/// other terms are at their largest (`sign` is 1) or least (−1).
fn limits(
    inequality: &Inequality,
    ranges: &[Range],
    sign: i128,
) -> Vec<(usize, i128, Option<i128>)> {
    let end = |&(variable, a): &(usize, i128)| Some(a * ranges[variable].end(sign * a)?);
    let total: i128 = inequality.terms.iter().filter_map(end).sum();
    let endless = inequality.terms.iter().filter(|term| end(term).is_none()).count();
    let limit = |term: &(usize, i128)| {
        let others = match (end(term), endless) {
            (Some(own), 0) => total - own,
            (None, 1) => total,
            _ => return None,
        };
        Some(term.1.signum() * Integer::div_floor(&(inequality.limit - others), &term.1.abs()))
    };
    inequality.terms.iter().map(|term| (term.0, term.1, limit(term))).collect()
}

/// Sets the end on the side of `sign`, if the range lacks it. A bound that crosses the other end is
/// moved out to it: the constraint that gave it is still there, and shows the contradiction.
fn fill(range: &mut Range, sign: i128, bound: i128) {
    if bound.abs() > LARGEST {
        return;
    }
    if sign > 0 {
        range.upper.get_or_insert(bound.max(range.lower.unwrap_or(bound)));
    } else {
        range.lower.get_or_insert(bound.min(range.upper.unwrap_or(bound)));
    }
}

/// No partial sum of the terms is larger than this.
fn size(inequality: &Inequality, ranges: &[Range]) -> i128 {
    let largest = |variable: usize| {
        let Range { lower, upper } = ranges[variable];
        lower.into_iter().chain(upper).map(i128::abs).max().unwrap_or(0)
    };
    inequality.terms.iter().map(|&(variable, a)| a.abs() * largest(variable)).sum()
}

/// Checks the comparison of a sum with zero. `continuous` names the model's variable for which a
/// variable is continuous, if it is.
pub fn check(
    sum: &Sum,
    is_strict: bool,
    continuous: impl Fn(usize) -> Option<usize>,
) -> Result<()> {
    let mut terms = sum.terms.iter().filter_map(|&(variable, a)| Some((continuous(variable)?, a)));
    let Some((culprit, unit)) = terms.next() else { return Ok(()) };
    let is_difference = terms.next().is_none_or(|(_, a)| a == -unit) && terms.next().is_none();
    let is_whole = sum.step() % unit == 0 && sum.constant % unit == 0;
    if is_difference && is_whole && !is_strict { Ok(()) } else { Err(Refusal::Fractional(culprit)) }
}
