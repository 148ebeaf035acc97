//! `=`, `<>` and `alldiff` over few values, by a literal for each value of a variable.
//!
//! ```text
//! before   alldiff(x, y + 1), for x and y in 1..3
//! after    not [x = 2] or not [y = 1];  not [x = 3] or not [y = 2]
//! ```
//!
//! Bounds alone cannot say that a value in the middle of a range is taken. These literals can.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::refusal::Result;
use super::sum::{Ratio, Sum};
use crate::cp::problem::{CpProblem, Literal};

/// An item with more values is compared with the others pair by pair.
const MOST_VALUES: i128 = 256;
/// At most one of more literals is said by a sum, and not by a clause for each pair.
const MOST_PAIRED: usize = 16;

#[derive(Default)]
pub struct ValueLiterals(FxHashMap<(usize, i64), Literal>);

impl ValueLiterals {
    /// Holds exactly if `a × variable + constant = 0`.
    pub fn is_zero(
        &mut self,
        (variable, a): (usize, i128),
        constant: i128,
        problem: &mut CpProblem,
    ) -> Literal {
        if constant % a != 0 {
            return Literal::FALSE;
        }
        self.equals(variable, (-constant / a) as i64, problem)
    }

    pub fn equals(&mut self, variable: usize, value: i64, problem: &mut CpProblem) -> Literal {
        let range = problem.ranges[variable];
        let at_least = Literal::AtLeast(variable, value);
        let at_most = Literal::AtMost(variable, value);
        if range.lower == Some(value.into()) {
            return at_most;
        }
        if range.upper == Some(value.into()) {
            return at_least;
        }
        *self.0.entry((variable, value)).or_insert_with(|| {
            let equals = problem.boolean();
            problem.clause([!equals, at_least]);
            problem.clause([!equals, at_most]);
            problem.clause([equals, !at_least, !at_most]);
            equals
        })
    }

    /// guard → the items differ. They have one denominator, and each [has few
    /// values](has_few_values).
    pub fn all_different(
        &mut self,
        guard: Literal,
        items: &[Sum],
        problem: &mut CpProblem,
    ) -> Result<()> {
        let mut takers: BTreeMap<i128, Vec<Literal>> = BTreeMap::new();
        for item in items {
            let Some(&(variable, a)) = item.terms.first() else {
                takers.entry(item.constant).or_default().push(Literal::TRUE);
                continue;
            };
            let range = problem.ranges[variable];
            for value in range.lower.unwrap_or(0)..=range.upper.unwrap_or(0) {
                let literal = self.equals(variable, value as i64, problem);
                takers.entry(a * value + item.constant).or_default().push(literal);
            }
        }
        // Clause learning would take exponential time over these two counting arguments.
        if takers.len() < items.len() {
            problem.clause([!guard]);
            return Ok(());
        }
        for literals in takers.values() {
            if takers.len() == items.len() {
                problem.clause(literals.iter().copied().chain([!guard]));
            }
            at_most_one(guard, literals, problem)?;
        }
        Ok(())
    }
}

pub fn has_few_values(item: &Sum, problem: &CpProblem) -> bool {
    match item.terms[..] {
        [] => true,
        [(variable, _)] => {
            problem.ranges[variable].width().is_some_and(|width| width < MOST_VALUES)
        }
        _ => false,
    }
}

fn at_most_one(guard: Literal, literals: &[Literal], problem: &mut CpProblem) -> Result<()> {
    if literals.len() > MOST_PAIRED {
        let mut excess = Sum::whole(-1);
        for &literal in literals {
            excess.add(Ratio(1, 1), &problem.number_of(literal))?;
        }
        problem.at_most_zero(guard, &excess.merged()?);
        return Ok(());
    }
    for (position, &first) in literals.iter().enumerate() {
        for &second in &literals[..position] {
            problem.clause([!guard, !first, !second]);
        }
    }
    Ok(())
}
