//! Finds the short clauses in which two literals or more switch a precedence on.
//!
//! With p and q for such literals, there are three kinds:
//!
//! ```text
//! p or q or not a     as it stands
//! p or not p          if both a literal and its negation are guards
//! p or q or not a     from the two clauses  p or y  and  q or not y or not a
//! ```

use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::precedences::{Precedence, Precedences};
use crate::cp::problem::{CpProblem, Literal};

/// Four sides of two rectangles, and the presence of each.
const LONGEST: usize = 6;
/// A literal that switches more precedences on is read as switching only these.
const MOST_PER_LITERAL: usize = 10;
/// The machines that may share one binary for the order of two tasks.
const MOST_SHARING: usize = 32;

/// One of the literals holds. Each comes with the precedences that it implies.
pub type Choice<'a> = SmallVec<[(Literal, SmallVec<[Precedence<'a>; 1]>); 2]>;

pub fn find<'a>(problem: &CpProblem, precedences: &Precedences<'a>) -> Vec<Choice<'a>> {
    let guarded = &precedences.by_guard;
    if guarded.is_empty() {
        return Vec::new();
    }
    let mut implied = guarded.clone();
    for clause in &problem.clauses {
        let [first, second] = clause[..] else { continue };
        for (cause, effect) in [(!first, second), (!second, first)] {
            if let Some(switched) = guarded.get(&effect) {
                implied.entry(cause).or_default().extend(switched.iter().copied());
            }
        }
    }
    let read = |clause: &[Literal]| {
        let switched = |literal| implied.get(literal).into_iter().flatten().take(MOST_PER_LITERAL);
        let choice: Choice =
            clause.iter().map(|each| (*each, switched(each).copied().collect())).collect();
        (choice.iter().filter(|way| !way.1.is_empty()).count() >= 2).then_some(choice)
    };

    let both_ways = (0..problem.ranges.len()).map(|variable| {
        let is_high =
            Literal::AtLeast(variable, problem.ranges[variable].upper.unwrap_or(0) as i64);
        smallvec![is_high, !is_high]
    });
    let short = || problem.clauses.iter().filter(|clause| (2..=LONGEST).contains(&clause.len()));
    let with_one_guard = short().filter(|clause| {
        clause.len() > 2 && clause.iter().filter(|each| guarded.contains_key(each)).count() == 1
    });
    let derived = both_ways.chain(resolvents(with_one_guard));
    short()
        .filter_map(|clause| read(clause))
        .chain(derived.filter_map(|each| read(&each)))
        .collect()
}

/// What follows from two clauses without a variable that they have on opposite sides. If it stands
/// in more than two, each is paired with those that differ from it in only one more literal.
fn resolvents<'a>(
    clauses: impl Iterator<Item = &'a Vec<Literal>> + Clone,
) -> Vec<SmallVec<[Literal; LONGEST]>> {
    let mut having: FxHashMap<Literal, Vec<&[Literal]>> = FxHashMap::default();
    for clause in clauses.clone() {
        for &literal in clause {
            having.entry(literal).or_default().push(clause);
        }
    }
    let mut resolvents = Vec::new();
    for clause in clauses {
        for &pivot in clause.iter().filter(|literal| matches!(literal, Literal::AtLeast(..))) {
            let others = having.get(&!pivot).filter(|others| others.len() <= MOST_SHARING);
            let Some(others) = others else { continue };
            let are_alone = having[&pivot].len() == 1 && others.len() == 1;
            for other in others {
                let mut rest: SmallVec<_> =
                    clause.iter().copied().filter(|&x| x != pivot).collect();
                rest.extend(other.iter().copied().filter(|x| *x != !pivot && !clause.contains(x)));
                if are_alone || rest.len() == clause.len() {
                    resolvents.push(rest);
                }
            }
        }
    }
    resolvents
}
