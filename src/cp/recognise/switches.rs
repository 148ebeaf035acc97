//! A difference with a hand-written big-M in, the same difference under a guard out.
//!
//! ```text
//! before   x + 3 ≤ y + 100 (1 − b)
//! after    b → x + 3 ≤ y;  x + 3 ≤ y + 100
//! ```

use crate::cp::problem::{CpProblem, Inequality, Literal, Range};
use crate::cp::translate::sum::Sum;

/// One for the order of two tasks, and one for the presence of each.
const MOST_SWITCHES: usize = 3;

pub fn restate(problem: &mut CpProblem) {
    for position in 0..problem.inequalities.len() {
        let inequality = &problem.inequalities[position];
        let Some(Switched { mut difference, switches }) = Switched::of(inequality, problem) else {
            continue;
        };
        if let [(is_on, m)] = switches[..] {
            let loose = Inequality { limit: difference.limit + m, ..difference.clone() };
            difference.guard = is_on;
            // With an M that is large enough, the other case says nothing.
            let reach = problem.range_of(&Sum { terms: loose.terms.clone(), ..Sum::whole(0) });
            if reach.upper.is_some_and(|most| most <= loose.limit) {
                problem.inequalities[position] = difference;
                continue;
            }
            problem.inequalities[position] = loose;
        } else {
            difference.guard = problem.boolean();
            problem.clause(switches.iter().map(|&(is_on, _)| !is_on).chain([difference.guard]));
        }
        problem.inequalities.push(difference);
    }
}

struct Switched {
    /// What holds if all the switches are on.
    difference: Inequality,
    /// Each with the M by which it loosens the difference if it is off.
    switches: Vec<(Literal, i128)>,
}

impl Switched {
    fn of(inequality: &Inequality, problem: &CpProblem) -> Option<Self> {
        let Inequality { guard, ref terms, limit, part } = *inequality;
        if guard != Literal::TRUE || !(3..=2 + MOST_SWITCHES).contains(&terms.len()) {
            return None;
        }
        let is_binary = |term: &(usize, i128)| problem.ranges[term.0] == Range::between(0, 1);
        let (binaries, times): (Vec<_>, Vec<_>) = terms.iter().copied().partition(is_binary);
        let limit = limit - binaries.iter().map(|&(_, a)| a.max(0)).sum::<i128>();
        let difference = Inequality { guard, terms: times, limit, part };
        // A term that is no larger than the gap is a length, and no M.
        let is_switched = difference.is_difference()
            && difference.terms[0].1.abs() == 1
            && binaries.iter().all(|&(_, a)| (1..a.abs()).contains(&-limit));
        let switch = |&(x, a): &(usize, i128)| (Literal::AtLeast(x, 1).signed(a > 0), a.abs());
        is_switched.then(|| Self { difference, switches: binaries.iter().map(switch).collect() })
    }
}
