//! Walks down to each construct, and hands it to its decomposition. What has no construct in it is
//! kept as it is.
//!
//! On the way it keeps track of the side from which a value matters. A cost that is minimised may
//! be over-estimated, and so may the truth of what is negated.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::helpers::{Argument, Helpers};
use super::{
    Construct, Decomposed, Style, bounds, circuit, cumulative, division, lookup, membership,
    piecewise, product,
};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::constructs::requirement::condition as required_condition;
use crate::model::constructs::{Global, Operation};
use crate::model::estimate::Estimate;
use crate::model::expr::{Expr, Function};
use crate::model::formula::{Comparison, Compound, Formula, Node};
use crate::model::operand::Operand;
use crate::model::range::Ranges;
use crate::model::shared::Shared;
use crate::model::{Model, Part};

pub struct Rewriter<'a> {
    model: &'a Model,
    helpers: Helpers<'a>,
    ranges: Ranges,
    compounds: FxHashMap<(Shared<Compound>, Estimate), Formula>,
    functions: FxHashMap<(Shared<Function>, Estimate), Expr>,
}

impl<'a> Rewriter<'a> {
    pub fn new(model: &'a Model, style: Style, options: &'a Options) -> Self {
        Self {
            model,
            helpers: Helpers::new(model, bounds::narrowed(model), style, options),
            ranges: Ranges::default(),
            compounds: FxHashMap::default(),
            functions: FxHashMap::default(),
        }
    }

    pub fn run(mut self) -> Result<Decomposed<'static>> {
        for (index, constraint) in self.model.constraints.iter().enumerate() {
            self.helpers.part = Part::Constraint(index as u32);
            self.helpers.model.constraints[index] = self.constraint(constraint)?;
        }
        self.helpers.part = Part::Objective;
        if let Some(mut goal) = self.model.objective.clone() {
            goal.expr = self.expr(&goal.expr, Estimate::Over.times(goal.sense.sign()))?;
            self.helpers.model.objective = Some(goal);
        }
        // Of the later objectives, only what limits the solutions counts now.
        for goal in std::mem::take(&mut self.helpers.model.later_objectives) {
            for requirement in Operand::Number(&goal.expr).requirements() {
                self.require(&requirement)?;
            }
        }
        let Helpers { mut model, domains, style, definitions, methods, enumerated, tours, .. } =
            self.helpers;
        // Rows find such bounds for themselves. Clauses need them before the first helper is sized.
        for (declared, narrowed) in model.domains.iter_mut().zip(domains) {
            if style == Style::Clauses && declared.integer {
                *declared = narrowed;
            }
        }
        Ok(Decomposed { model: Cow::Owned(model), definitions, methods, enumerated, tours })
    }

    fn require(&mut self, requirement: &Formula) -> Result<()> {
        let stated = self.constraint(requirement)?;
        self.helpers.construct = Construct::Requirement;
        self.helpers.define(stated);
        Ok(())
    }

    /// What must hold in any case needs no binary to switch it on.
    fn constraint(&mut self, formula: &Formula) -> Result<Formula> {
        let Node::Compound(node, holds) = &formula.0 else { return Ok(formula.clone()) };
        match &**node {
            Compound::Global(global, arguments) => {
                let arguments = self.arguments(arguments)?;
                let stated = self.global(global, &arguments, *holds)?;
                self.helpers.define(stated);
                Ok(Formula::constant(true))
            }
            Compound::All(items) if *holds && node.traits().has_construct => {
                let items = items.iter().map(|item| deep(|| self.constraint(item)));
                Ok(Formula::all(items.collect::<Result<Vec<_>>>()?))
            }
            _ => self.formula(formula, Estimate::Under),
        }
    }

    /// An under-estimate of a formula implies it.
    fn formula(&mut self, formula: &Formula, estimate: Estimate) -> Result<Formula> {
        let Node::Compound(node, sign) = &formula.0 else { return Ok(formula.clone()) };
        if !node.traits().has_construct {
            return Ok(formula.clone());
        }
        let key = (node.clone(), if *sign { estimate } else { estimate.opposite() });
        if !self.compounds.contains_key(&key) {
            let rewritten = deep(|| self.compound(node, key.1))?;
            self.compounds.insert(key.clone(), rewritten);
        }
        Ok(self.compounds[&key].clone().signed(*sign))
    }

    fn formulas(&mut self, items: &[Formula], estimate: Estimate) -> Result<Vec<Formula>> {
        items.iter().map(|item| self.formula(item, estimate)).collect()
    }

    fn compound(&mut self, compound: &Compound, estimate: Estimate) -> Result<Formula> {
        Ok(match compound {
            Compound::Compare(Comparison { left, relation, right }) => {
                let side = match estimate {
                    Estimate::Under => Estimate::safe_for(*relation),
                    Estimate::Over => Estimate::safe_for(*relation).opposite(),
                    Estimate::Exact => Estimate::Exact,
                };
                Formula::compare(self.expr(left, side)?, *relation, (*right).into())
            }
            Compound::All(items) => Formula::all(self.formulas(items, estimate)?),
            Compound::Any(items) => Formula::any(self.formulas(items, estimate)?),
            Compound::Iff([left, right]) => {
                self.formula(left, Estimate::Exact)?.iff(self.formula(right, Estimate::Exact)?)
            }
            Compound::AllDifferent(items) => {
                Formula::all_different(self.exprs(items, Estimate::Exact)?)
            }
            Compound::Global(global, arguments) => {
                let arguments = self.arguments(arguments)?;
                let truth = self.helpers.binary();
                let sure_tours = self.helpers.tours.len();
                for (holds, is_free) in [(true, Estimate::Over), (false, Estimate::Under)] {
                    if estimate != is_free {
                        let stated = self.global(global, &arguments, holds)?;
                        self.helpers.define(Formula::from(truth).signed(holds).implies(stated));
                    }
                }
                self.helpers.tours.truncate(sure_tours);
                truth.into()
            }
        })
    }

    /// A formula that some values of the helpers satisfy exactly if the statement holds, or fails.
    fn global(&mut self, global: &Global, arguments: &[Argument], holds: bool) -> Result<Formula> {
        let helpers = &mut self.helpers;
        helpers.construct = match global {
            Global::Member(_) => Construct::Membership,
            Global::Cumulative => Construct::Cumulative,
            Global::Circuit(_) => Construct::Circuit,
        };
        match global {
            Global::Member(values) => {
                Ok(membership::decompose(&arguments[0], values, helpers)?.signed(holds))
            }
            Global::Cumulative if holds => cumulative::has_room(arguments, helpers),
            Global::Cumulative => cumulative::overflows(arguments, helpers),
            Global::Circuit(nodes) if holds => circuit::is_one(nodes, arguments, helpers),
            Global::Circuit(nodes) => circuit::is_none(nodes, arguments, helpers),
        }
    }

    fn expr(&mut self, expr: &Expr, estimate: Estimate) -> Result<Expr> {
        if !Operand::Number(expr).has_construct() {
            return Ok(expr.clone());
        }
        let mut sum = Expr { terms: expr.terms.clone(), ..expr.constant.into() };
        for (function, a) in &expr.functions {
            if !function.traits().has_construct {
                sum.functions.push((function.clone(), *a));
                continue;
            }
            // An exact value serves for either side.
            let exact = (function.clone(), Estimate::Exact);
            let is_known = self.functions.contains_key(&exact);
            let key = if is_known { exact } else { (exact.0, estimate.times(*a)) };
            if !self.functions.contains_key(&key) {
                let rewritten = deep(|| self.function(function, key.1))?;
                self.functions.insert(key.clone(), rewritten);
            }
            self.helpers.spend(self.functions[&key].len())?;
            sum.add_scaled(&self.functions[&key], *a);
        }
        Ok(sum.merged())
    }

    fn exprs(&mut self, items: &[Expr], estimate: Estimate) -> Result<Vec<Expr>> {
        items.iter().map(|item| self.expr(item, estimate)).collect()
    }

    fn function(&mut self, function: &Function, estimate: Estimate) -> Result<Expr> {
        match function {
            Function::Truth(formula) => Ok(self.formula(formula, estimate)?.into()),
            Function::Max(pieces) => Ok(Expr::max(self.exprs(pieces, estimate)?)),
            Function::If(condition, branches) => {
                let condition = self.formula(condition, Estimate::Exact)?;
                let then = self.expr(&branches[0], estimate)?;
                Ok(condition.if_else(then, self.expr(&branches[1], estimate)?))
            }
            Function::Applied(Operation::Requirement, arguments) => {
                self.require(&required_condition(arguments))?;
                Ok(Expr::default())
            }
            Function::Applied(operation, arguments) => {
                self.operation(operation, arguments, estimate)
            }
            Function::Flawed(flaw) => Err(self.model.fault_in(self.helpers.part, flaw.words())),
        }
    }

    fn operation(&mut self, operation: &Operation, of: &[Expr], side: Estimate) -> Result<Expr> {
        let arguments = self.arguments(of)?;
        let first = &arguments[0];
        let helpers = &mut self.helpers;
        helpers.construct = match operation {
            Operation::Lookup(_) => Construct::Lookup,
            Operation::Quotient(_) | Operation::Remainder(_) => Construct::Division,
            Operation::Product => Construct::Product,
            Operation::Piecewise(_) => Construct::Piecewise,
            Operation::Requirement => Construct::Requirement,
        };
        match operation {
            Operation::Lookup(keys) => lookup::decompose(keys, &arguments, side, helpers),
            Operation::Quotient(divisor) => Ok(division::quotient(first, *divisor, helpers)),
            Operation::Remainder(divisor) => Ok(division::remainder(first, *divisor, helpers)),
            Operation::Product => product::decompose([first, &arguments[1]], side, helpers),
            Operation::Piecewise(curve) => piecewise::decompose(curve, first, side, helpers),
            Operation::Requirement => Ok(Expr::default()),
        }
    }

    fn arguments(&mut self, items: &[Expr]) -> Result<Vec<Argument>> {
        items.iter().map(|item| self.argument(item)).collect()
    }

    fn argument(&mut self, written: &Expr) -> Result<Argument> {
        let expr = self.expr(written, Estimate::Exact)?;
        if !written.terms.iter().all(|term| self.model.owns(term.0)) {
            return Err(self.model.fault_in(self.helpers.part, "uses a variable of another model"));
        }
        let values = self.ranges.values(written, &self.helpers.domains);
        let culprit =
            self.ranges.culprit(written, &self.helpers.domains[..self.model.domains.len()]);
        Ok(Argument { expr, values, denominator: written.denominator(), culprit })
    }
}
