//! The MIP under construction, and the constraints that need no rewriting.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::functions::{Estimate, Helper};
use super::{Linear, Mip, Origin, Ranges, RowSense, Rule, Side, Trace};
use crate::base::deep;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::tolerance::lost_in_sum;
use crate::model::{
    Comparison, Compound, Domain, Expr, Formula, Function, Model, Node, Part, Relation, Sense, Shared, Var,
};

/// HiGHS reads bounds from here on as infinite.
const HUGE: f64 = 1e20;

pub struct Builder<'a> {
    pub model: &'a Model,
    pub options: &'a Options,
    pub mip: Mip,
    pub trace: Trace,
    pub part: Part,
    /// Equal functions share one helper column.
    pub helpers: FxHashMap<Shared<Function>, Helper>,
    /// For a helper that stands for a function: its arguments, to name the variable that lacks a bound.
    pub arguments: FxHashMap<u32, Vec<Linear>>,
    /// For an integer column: its lowest value, and the first of the binaries that stand for its values.
    pub indicators: FxHashMap<u32, (f64, u32)>,
    work: usize,
}

impl<'a> Builder<'a> {
    pub fn new(model: &'a Model, options: &'a Options) -> Result<Self> {
        if options.epsilon.is_some_and(|epsilon| !(epsilon > 0.0 && epsilon.is_finite())) {
            return Err(Error::invalid("epsilon must be a positive number"));
        }
        let usable = |bound: f64, open: f64| bound == open || bound.abs() < HUGE;
        let faulty = |domain: &Domain| {
            !usable(domain.lower, f64::NEG_INFINITY) || !usable(domain.upper, f64::INFINITY)
        };
        if let Some(index) = model.domains.iter().position(faulty) {
            let Domain { lower, upper, .. } = model.domains[index];
            let message = format!(
                "`{}` cannot have the bounds {lower:e} and {upper:e}",
                model.variable_names.get(index)
            );
            let error = Error::invalid(message)
                .advise("a bound is below 1e20 in size, or else -inf below and inf above");
            return Err(model.locate(error, model.variable_names.span(index)));
        }
        let mut mip = Mip::default();
        mip.columns = model.domains.iter().map(|domain| domain.rounded()).collect();
        let trace = Trace { ranges: Ranges::declared(&mip.columns), ..Trace::default() };
        Ok(Self {
            model,
            options,
            mip,
            trace,
            part: Part::Objective,
            helpers: FxHashMap::default(),
            arguments: FxHashMap::default(),
            indicators: FxHashMap::default(),
            work: 0,
        })
    }

    /// Runs `rewrite`; its rows and errors belong to `part`.
    pub fn working_on(&mut self, part: Part, rewrite: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.part = part;
        rewrite(self).map_err(|error| self.model.locate(error, self.model.part_span(part)))
    }

    /// Adds the conjuncts that are linear as they stand, and sets the others aside.
    pub fn plain_rows(
        &mut self,
        formula: &Formula,
        positive: bool,
        logical: &mut Vec<(Part, Formula)>,
    ) -> Result<()> {
        self.spend(1)?;
        let Node::Compound(node, sign) = &formula.0 else {
            return self.logical_rows(&formula.clone().signed(positive));
        };
        match (&**node, *sign == positive) {
            (Compound::All(items), sign @ true) | (Compound::Any(items), sign @ false) => {
                items.iter().try_for_each(|item| deep(|| self.plain_rows(item, sign, logical)))
            }
            (Compound::Compare(comparison), sign)
                if comparison.left.functions.is_empty()
                    && comparison.relation.signed(sign) != Relation::Ne =>
            {
                self.comparison_row(comparison, sign)
            }
            _ => {
                logical.push((self.part, formula.clone().signed(positive)));
                Ok(())
            }
        }
    }

    pub fn imply_bounds(&mut self) {
        self.trace.ranges = Ranges::implied(&self.mip);
    }

    pub fn logical_rows(&mut self, formula: &Formula) -> Result<()> {
        if let Node::Compound(node, sign) = &formula.0
            && let Compound::Compare(comparison) = &**node
        {
            return self.comparison_row(comparison, *sign);
        }
        let condition = self.normal_form(formula, true)?;
        self.enforce(condition, &Linear::constant(1.0))
    }

    /// A comparison that must always hold keeps its sides as written, so that its dual has the expected sign.
    fn comparison_row(&mut self, comparison: &Comparison, positive: bool) -> Result<()> {
        let (sense, estimate) = match comparison.relation.signed(positive) {
            Relation::Le => (RowSense::Le, Estimate::Over),
            Relation::Ge => (RowSense::Ge, Estimate::Under),
            Relation::Eq => (RowSense::Eq, Estimate::Exact),
            strict => {
                let condition = self.compare(&comparison.left, strict, comparison.right)?;
                return self.enforce_strict(condition);
            }
        };
        let difference = self.linearize(&comparison.left, estimate)?.shifted(-comparison.right);
        let lost = lost_in_sum(comparison.left.constant, -comparison.right);
        if lost == 0.0 {
            return self.row(difference, sense, Rule::Linear);
        }
        // The constants have cancelled, and the row is loosened by their rounding error.
        let is_whole =
            difference.terms.iter().all(|term| self.trace.step(&self.mip.columns, term.0).is_some());
        if sense == RowSense::Eq && !is_whole {
            // It stays one row, with one dual. The tolerance of its continuous variables does the rest.
            self.trace.loose_equations.push((self.mip.size().rows, lost));
            return self.row(difference, sense, Rule::Linear);
        }
        for &sign in sense.signs() {
            let loosened = Linear { constant: difference.constant - sign * lost, ..difference.clone() };
            self.row(loosened, if sign > 0.0 { RowSense::Le } else { RowSense::Ge }, Rule::Linear)?;
        }
        Ok(())
    }

    pub fn objective(&mut self) -> Result<()> {
        if let Some(goal) = &self.model.objective {
            let estimate = if goal.sense == Sense::Minimize { Estimate::Over } else { Estimate::Under };
            self.mip.objective = self.linearize(&goal.expr, estimate)?;
            self.mip.sense = goal.sense;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Mip {
        self.mip.trace = Arc::new(self.trace);
        self.mip
    }

    /// Adds the row `difference (sense) 0`.
    pub fn row(&mut self, difference: Linear, sense: RowSense, rule: Rule) -> Result<()> {
        let difference = difference.merged();
        self.check_finite(&difference)?;
        self.spend(difference.terms.len())?;
        self.mip.add_row(&difference, sense, Origin { part: self.part, rule });
        self.options.limits.check(Limit::Nonzeros, self.mip.size().nonzeros)
    }

    /// Adds a helper column. Its value is known to lie in `range`, which need not be declared to the solver.
    pub fn column(&mut self, domain: Domain, range: [f64; 2]) -> u32 {
        self.mip.columns.push(domain);
        self.trace.ranges.push(range[0], range[1]);
        self.mip.columns.len() as u32 - 1
    }

    pub fn binary(&mut self) -> u32 {
        self.column(Domain::BINARY, [0.0, 1.0])
    }

    /// Counts work towards the size limits, and lets the caller cancel.
    pub fn spend(&mut self, work: usize) -> Result<()> {
        let before = self.work;
        self.work += work;
        if before >> 16 != self.work >> 16 {
            self.options.limits.check(Limit::Nonzeros, self.work / 3)?;
            self.options.limits.check(Limit::Variables, self.mip.columns.len())?;
            self.options.control.check("reformulating")?;
        }
        Ok(())
    }

    pub fn column_of(&self, var: Var) -> Result<u32> {
        if self.model.owns(var) {
            Ok(var.index() as u32)
        } else {
            Err(self.fault("uses a variable of another model"))
        }
    }

    pub fn linear_part(&self, expr: &Expr) -> Result<Linear> {
        let mut linear = Linear::constant(expr.constant);
        linear.terms.reserve(expr.len());
        for &(var, a) in &expr.terms {
            linear.terms.push((self.column_of(var)?, a));
        }
        Ok(linear)
    }

    pub fn check_finite(&self, linear: &Linear) -> Result<()> {
        let finite = linear.constant.is_finite() && linear.terms.iter().all(|term| term.1.is_finite());
        if finite { Ok(()) } else { Err(self.fault("has a number that is not finite")) }
    }

    pub fn fault(&self, what: &str) -> Error {
        self.error(ErrorKind::Invalid, what)
    }

    pub fn error(&self, kind: ErrorKind, what: &str) -> Error {
        Error::new(kind, format!("`{}` {what}", self.model.part_name(self.part)))
    }

    /// The most that `linear` can be, or an error that names the variable which lacks a bound.
    pub fn finite_most(&self, linear: &Linear) -> Result<f64> {
        let most = self.trace.ranges.most(linear);
        if most.is_finite() {
            return Ok(most);
        }
        let Some((column, side)) = self.unbounded_variable(linear, 1.0) else {
            return Err(self.fault("has numbers that are too large"));
        };
        let name = self.model.variable_names.get(column as usize);
        let side = if side == Side::Upper { "an upper" } else { "a lower" };
        let hint = format!(
            "declare bounds for `{name}`, or add a linear constraint that limits it; no M is guessed"
        );
        Err(self.error(ErrorKind::MissingBound, &format!("needs {side} bound on `{name}`")).with_hint(hint))
    }

    fn unbounded_variable(&self, linear: &Linear, direction: f64) -> Option<(u32, Side)> {
        let sides = linear.terms.iter().map(|&(column, a)| (column, Side::maximizing(direction * a)));
        let (column, side) =
            sides.into_iter().find(|&(column, side)| self.trace.ranges.bound(column, side).is_infinite())?;
        let direction = if side == Side::Upper { 1.0 } else { -1.0 };
        match self.arguments.get(&column) {
            Some(arguments) => {
                arguments.iter().find_map(|argument| deep(|| self.unbounded_variable(argument, direction)))
            }
            None => Some((column, side)),
        }
    }
}
