//! Turns a [`Model`] into a [`Mip`] with the same solutions on the model's own variables.
//!
//! After `decompose`, `simplify` restates each constraint as linear comparisons under `and` and
//! `or`. This module makes rows of those: `selectors` picks a branch of each `or`, and `big_m` or
//! `hull` lets the others go. Each of the three is a set of pure functions that return
//! [`Draft`](draft::Draft)s, and only the `writer` adds to the MIP.

mod big_m;
mod draft;
mod hull;
mod implied;
mod selectors;
#[cfg(test)]
mod tests;
mod trace;
mod writer;

use std::sync::Arc;

pub use trace::{BigM, Branch, ColumnBound, Disjunction, Tour, Trace, Unmerged};
use writer::Writer;

use super::problem::Origin;
use super::simplify::{Conjunct, Fault, Simplifier, Strictness, Variables, conjuncts};
use super::{Mip, Rule};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::tolerance::FALLBACK_EPSILONS;
use crate::model::decompose::{Decomposed, Definition, Style, decompose};
use crate::model::{Formula, Model, Objective, Part};

pub fn reformulate(model: &Model, options: &Options) -> Result<Mip> {
    let strictness = match options.settings.epsilon {
        None => Strictness::Refused,
        Some(epsilon) if epsilon > 0.0 && epsilon.is_finite() => Strictness::Epsilon(epsilon),
        Some(_) => return Err(Error::invalid("epsilon must be a positive number")),
    };
    rows(model, strictness, options)
}

/// The same, but where that would take an epsilon and there is none, `<` is read as `<=`. Such rows
/// allow more than the model does, so an optimum of theirs that passes verification is the model's.
pub fn reformulate_or_close(model: &Model, options: &Options) -> Result<Mip> {
    match reformulate(model, options) {
        Err(lack)
            if lack.kind() == ErrorKind::NeedsEpsilon && options.settings.epsilon.is_none() =>
        {
            let mut closed = rows(model, Strictness::Closed, options)?;
            Arc::make_mut(&mut closed.trace).closed_for = Some(lack);
            Ok(closed)
        }
        exact => exact,
    }
}

fn rows(model: &Model, strictness: Strictness, options: &Options) -> Result<Mip> {
    let Decomposed { model, definitions, methods, enumerated, tours } =
        decompose(model, Style::Rows, options)?;
    let model = &*model;
    let declared = Arc::new(Variables::declared(model)?);
    let simplifier =
        Simplifier::new(model, &enumerated, Arc::clone(&declared), strictness, options);
    let mut steps = Steps { simplifier, writer: Writer::new(declared, options) };

    // Plain constraints go first, so that the bounds which they imply can size every M.
    let mut logical = Vec::new();
    let defining = definitions.iter().map(|Definition { part, construct, formula }| {
        (Origin { part: *part, rule: (*construct).into() }, formula)
    });
    let written = (0..).map(|index| Origin { part: Part::Constraint(index), rule: Rule::Linear });
    for (origin, formula) in defining.chain(written.zip(&model.constraints)) {
        let plain = steps.plain_part(origin, formula, &mut logical);
        plain.map_err(|fault| fault.blamed_on(origin.part, model))?;
    }
    let goal = model.objective.as_ref();
    if !logical.is_empty() || goal.is_some_and(|goal| !goal.expr.functions.is_empty()) {
        steps.simplifier.assume(steps.writer.imply_bounds());
    }
    for (origin, formula) in logical {
        steps.constraint(origin, &formula).map_err(|fault| fault.blamed_on(origin.part, model))?;
    }
    if let Some(goal) = goal {
        steps.objective(goal).map_err(|fault| fault.blamed_on(Part::Objective, model))?;
    }
    let tours = tours.into_iter().map(|tour| {
        let part = tour.part;
        tour.try_map(|arc| steps.simplifier.truth_value(&arc)).map_err(|x| x.blamed_on(part, model))
    });
    let tours = tours.collect::<Result<_>>()?;
    let mut mip = steps.finish();
    let trace = Arc::make_mut(&mut mip.trace);
    (trace.methods, trace.tours) = (methods, tours);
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
        origin: Origin,
        constraint: &Formula,
        logical: &mut Vec<(Origin, Formula)>,
    ) -> Result<(), Fault> {
        for conjunct in conjuncts(constraint) {
            self.simplifier.spend(1)?;
            match conjunct {
                Conjunct::Plain(formula) => self.constraint(origin, &formula)?,
                Conjunct::Logical(formula) => logical.push((origin, formula)),
                Conjunct::Junction => {}
            }
        }
        Ok(())
    }

    fn constraint(&mut self, origin: Origin, formula: &Formula) -> Result<(), Fault> {
        let statements = self.simplifier.constraint(formula)?;
        self.writer.write(origin, statements)
    }

    fn objective(&mut self, goal: &Objective) -> Result<(), Fault> {
        for term in &goal.expr.functions {
            let statements = self.simplifier.objective_term(term, goal.sense)?;
            self.writer.write(Origin { part: Part::Objective, rule: Rule::Linear }, statements)?;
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

/// The MIP, and the options with the epsilon that it took: the given one, or else the first that
/// works.
pub fn reformulate_with_any_epsilon(model: &Model, options: &Options) -> Result<(Mip, Options)> {
    let mut options = options.clone();
    let spare: &[f64] = if options.settings.epsilon.is_none() { &FALLBACK_EPSILONS } else { &[] };
    let mut spare = spare.iter();
    loop {
        match reformulate(model, &options) {
            Ok(mip) => return Ok((mip, options)),
            Err(error) if error.kind() == ErrorKind::NeedsEpsilon => {
                options.settings.epsilon = Some(*spare.next().ok_or(error)?);
            }
            Err(error) => return Err(error),
        }
    }
}
