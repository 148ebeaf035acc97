//! Gives an upper bound to times that push each other, such as the starts of a schedule.
//!
//! ```text
//! x + 3 ≤ y + 100 b;  y + 2 ≤ x + 100 (1 − b);  x ≥ 4;  y ≥ 0      x, y ≤ 4 + 3 + 2 is enough
//! ```
//!
//! Take a solution, keep all other variables as they are, and lower the times as far as they go.
//! The goal is minimised, so it gets no worse. Each time then ends a chain of differences that
//! starts at some floor, and passes no time twice. So the highest floor plus each time's longest
//! gap is a horizon. It keeps an optimum, but not every solution.

use num_integer::Integer;

use super::sum::LARGEST;
use crate::cp::problem::{CpProblem, Inequality, Literal, Range};

/// What one inequality asks of the time that it pushes up.
struct Push {
    /// The time that it must follow, if any.
    earlier: Option<usize>,
    gap: i128,
}

pub fn set(problem: &mut CpProblem, kept: &[usize]) {
    let is_time = times(problem, kept);
    let ranges = &problem.ranges;
    let lower_bounds =
        ranges.iter().zip(&is_time).filter_map(|(range, &is)| range.lower.filter(|_| is));
    let negated_guards = problem.inequalities.iter().map(|inequality| !inequality.guard);
    let literals = problem.clauses.iter().flatten().copied().chain(negated_guards);
    let demanded = literals.filter_map(|literal| match literal {
        Literal::AtLeast(variable, bound) if is_time[variable] => Some(i128::from(bound)),
        _ => None,
    });
    let Some(mut floor) = lower_bounds.chain(demanded).max() else { return };
    let mut longest = vec![0; ranges.len()];
    for inequality in &problem.inequalities {
        for &term in inequality.terms.iter().filter(|term| term.1 < 0 && is_time[term.0]) {
            match push(inequality, term, ranges, &is_time) {
                Some(Push { earlier: Some(time), gap }) => longest[time] = gap.max(longest[time]),
                Some(Push { earlier: None, gap }) => floor = floor.max(gap),
                None => return,
            }
        }
    }
    let horizon = floor + longest.iter().sum::<i128>();
    for (range, _) in problem.ranges.iter_mut().zip(is_time).filter(|each| each.1) {
        range.upper = Some(horizon).filter(|horizon| horizon.abs() <= LARGEST);
    }
}

/// The variables that lack only an upper bound, and that nothing pushes up but differences.
fn times(problem: &CpProblem, kept: &[usize]) -> Vec<bool> {
    let is_open = |range: &Range| range.lower.is_some() && range.upper.is_none();
    let mut is_time: Vec<bool> = problem.ranges.iter().map(is_open).collect();
    for variable in kept.iter().copied().chain(problem.variables_in_globals()) {
        is_time[variable] = false;
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for inequality in &problem.inequalities {
            for &term in inequality.terms.iter().filter(|term| term.1 < 0) {
                if is_time[term.0] && push(inequality, term, &problem.ranges, &is_time).is_none() {
                    (is_time[term.0], has_changed) = (false, true);
                }
            }
        }
    }
    is_time
}

/// None unless the other terms are bounded, except for one time with the opposite coefficient.
fn push(
    inequality: &Inequality,
    (later, weight): (usize, i128),
    ranges: &[Range],
    is_time: &[bool],
) -> Option<Push> {
    let (mut earlier, mut excess) = (None, -inequality.limit);
    for &(variable, a) in inequality.terms.iter().filter(|term| term.0 != later) {
        if !is_time[variable] {
            excess += a * ranges[variable].end(a)?;
        } else if a != -weight || earlier.replace(variable).is_some() {
            return None;
        }
    }
    Some(Push { earlier, gap: Integer::div_ceil(&excess, &-weight) })
}
