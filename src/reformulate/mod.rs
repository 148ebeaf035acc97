//! Turns a [`Model`] into a [`Mip`] with the same solutions on the model's own variables.
//!
//! `simplify` restates each constraint as linear comparisons under `and` and `or`. This module
//! makes rows of those: `selectors` picks a branch of each `or`, and `big_m` or `hull` lets the
//! others go. Each of the three is a set of pure functions that return [`Draft`](draft::Draft)s,
//! and only the `writer` adds to the MIP.

mod big_m;
mod draft;
mod hull;
mod implied;
mod mip;
mod selectors;
mod spelling;
#[cfg(test)]
mod tests;
mod trace;
mod writer;

use std::sync::Arc;

pub use crate::simplify::{Linear, Ranges, RowSense, Side};
pub use mip::{Mip, Origin, Row, Rule, Size};
pub use trace::{BigM, Branch, ColumnBound, Disjunction, Trace, Unmerged};

use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::model::{Formula, Model, Objective, Part};
use crate::simplify::{Conjunct, Fault, Simplifier, Variables, conjuncts};
use writer::Writer;

pub fn reformulate(model: &Model, options: &Options) -> Result<Mip> {
    if options.settings.epsilon.is_some_and(|epsilon| !(epsilon > 0.0 && epsilon.is_finite())) {
        return Err(Error::invalid("epsilon must be a positive number"));
    }
    let declared = Arc::new(Variables::declared(model)?);
    let mut steps = Steps {
        simplifier: Simplifier::new(model, Arc::clone(&declared), options),
        writer: Writer::new(declared, options),
    };

    // Plain constraints go first, so that the bounds which they imply can size every M.
    let mut logical = Vec::new();
    for (index, constraint) in (0..).zip(&model.constraints) {
        let part = Part::Constraint(index);
        let plain = steps.plain_part(part, constraint, &mut logical);
        plain.map_err(|fault| fault.blamed_on(part, model))?;
    }
    let goal = model.objective.as_ref();
    if !logical.is_empty() || goal.is_some_and(|goal| !goal.expr.functions.is_empty()) {
        steps.simplifier.assume(steps.writer.imply_bounds());
    }
    for (part, formula) in logical {
        steps.constraint(part, &formula).map_err(|fault| fault.blamed_on(part, model))?;
    }
    if let Some(goal) = goal {
        steps.objective(goal).map_err(|fault| fault.blamed_on(Part::Objective, model))?;
    }
    let mip = steps.finish();
    options.settings.limits.check(Limit::Variables, mip.columns.len())?;
    Ok(mip)
}

/// The two steps, run on one constraint at a time so that its statements need not be kept.
struct Steps<'a> {
    simplifier: Simplifier<'a>,
    writer: Writer<'a>,
}

impl Steps<'_> {
    /// States the plain conjuncts, and sets the others aside.
    fn plain_part(
        &mut self,
        part: Part,
        constraint: &Formula,
        logical: &mut Vec<(Part, Formula)>,
    ) -> Result<(), Fault> {
        for conjunct in conjuncts(constraint) {
            self.simplifier.spend(1)?;
            match conjunct {
                Conjunct::Plain(formula) => self.constraint(part, &formula)?,
                Conjunct::Logical(formula) => logical.push((part, formula)),
                Conjunct::Junction => {}
            }
        }
        Ok(())
    }

    fn constraint(&mut self, part: Part, formula: &Formula) -> Result<(), Fault> {
        let statements = self.simplifier.constraint(formula)?;
        self.writer.write(part, statements)
    }

    fn objective(&mut self, goal: &Objective) -> Result<(), Fault> {
        for term in &goal.expr.functions {
            let statements = self.simplifier.objective_term(term, goal.sense)?;
            self.writer.write(Part::Objective, statements)?;
        }
        self.writer.optimize(goal.sense, self.simplifier.objective(goal)?);
        Ok(())
    }

    fn finish(self) -> Mip {
        let epsilon = self.simplifier.used_epsilon();
        // Then the writer is the last to hold the variables, and need not copy them.
        drop(self.simplifier);
        self.writer.finish(epsilon)
    }
}
