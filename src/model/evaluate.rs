//! The value of an expression, and the truth of a formula, at a point. This is what "verified"
//! means.
//!
//! Two sides are equal if they differ by no more than their [`Measured::tolerance`]. Integer and
//! fixed variables count as exact, so that a big M cannot widen it.

use rustc_hash::FxHashMap;

use super::{
    Comparison, Compound, Domain, Expr, Formula, Function, Kind, Model, Node, Operand, Shared,
};
use crate::base::deep;
use crate::base::tolerance::{Measured, SLACK_PER_EPSILON, without_noise};

pub struct Point<'a> {
    values: &'a [f64],
    /// A difference of the model's epsilon is never mistaken for equality.
    widest_slack: f64,
    /// The point is an LP's, where no variable is exact.
    is_relaxed: bool,
    /// The results for shared nodes, by address.
    truths: FxHashMap<usize, bool>,
    functions: FxHashMap<usize, Measured>,
}

impl<'a> Point<'a> {
    /// Nodes are remembered by address, so everything evaluated must outlive the point.
    pub fn new(values: &'a [f64], epsilon: Option<f64>) -> Self {
        let widest_slack = epsilon.map_or(f64::INFINITY, |epsilon| SLACK_PER_EPSILON * epsilon);
        Self {
            values,
            widest_slack,
            is_relaxed: false,
            truths: FxHashMap::default(),
            functions: FxHashMap::default(),
        }
    }

    pub fn relaxed(values: &'a [f64]) -> Self {
        Self { is_relaxed: true, ..Self::new(values, None) }
    }

    pub fn value(&mut self, expr: &Expr) -> f64 {
        self.measure(expr).tidy() + 0.0
    }

    /// The value, without a solver's noise as long as that is within the tolerance.
    pub fn objective(&mut self, expr: &Expr) -> f64 {
        let measured = self.measure(expr);
        let clean = without_noise(measured.tidy());
        if (clean - measured.value()).abs() <= measured.tolerance() {
            clean
        } else {
            measured.value()
        }
    }

    pub fn holds(&mut self, formula: &Formula) -> bool {
        match &formula.0 {
            Node::Constant(truth) => *truth,
            Node::Literal(var, sign) => {
                self.values.get(var.index()).is_some_and(|&value| value > 0.5) == *sign
            }
            Node::Compound(node, sign) => self.compound(node) == *sign,
        }
    }

    pub fn compares(&mut self, comparison: &Comparison) -> bool {
        let left = self.measure(&comparison.left);
        let difference = self.difference(left, Measured::folded(comparison.right));
        !difference.is_nan() && comparison.relation.holds(difference)
    }

    /// The variables that are outside their bounds, or not whole where they should be.
    pub fn stray_variables(&self, model: &'a Model) -> impl Iterator<Item = usize> + use<'a> {
        let values = self.values;
        (0..model.domains.len()).filter(move |&index| !admits(model.domains[index], values[index]))
    }

    pub fn broken_constraints(&mut self, model: &Model) -> Vec<usize> {
        (0..model.constraints.len())
            .filter(|&index| !self.meets(&model.constraints[index]))
            .collect()
    }

    pub fn satisfies(&mut self, model: &'a Model) -> bool {
        self.stray_variables(model).next().is_none()
            && model.constraints.iter().all(|formula| self.meets(formula))
            && model.objectives().all(|goal| self.meets_requirements(Operand::Number(&goal.expr)))
    }

    fn meets(&mut self, constraint: &Formula) -> bool {
        self.holds(constraint) && self.meets_requirements(Operand::Truth(constraint))
    }

    /// Whether each term that counts has a value here. The expression need not be part of a model.
    pub fn gives_a_value(&self, expr: &Expr, domains: &[Domain]) -> bool {
        if !Operand::Number(expr).has_requirement() {
            return true;
        }
        let confined = expr.clone().confined(domains);
        Point { widest_slack: self.widest_slack, ..Point::new(self.values, None) }
            .meets_requirements(Operand::Number(&confined))
    }

    fn meets_requirements(&mut self, operand: Operand) -> bool {
        !operand.has_requirement() || operand.requirements().iter().all(|need| self.holds(need))
    }

    fn compound(&mut self, node: &Shared<Compound>) -> bool {
        let address = node.address_if_shared();
        if let Some(&known) = address.and_then(|address| self.truths.get(&address)) {
            return known;
        }
        let truth = deep(|| match &**node {
            Compound::Compare(comparison) => self.compares(comparison),
            Compound::All(items) => items.iter().all(|item| self.holds(item)),
            Compound::Any(items) => items.iter().any(|item| self.holds(item)),
            Compound::Iff([left, right]) => self.holds(left) == self.holds(right),
            Compound::AllDifferent(items) => self.all_differ(items),
            Compound::Global(global, arguments) => self.global(global, arguments),
        });
        if let Some(address) = address {
            self.truths.insert(address, truth);
        }
        truth
    }

    fn all_differ(&mut self, items: &[Expr]) -> bool {
        let mut values: Vec<_> = items.iter().map(|item| self.measure(item)).collect();
        values.sort_by(|a, b| a.value().total_cmp(&b.value()));
        values.windows(2).all(|pair| self.difference(pair[0], pair[1]) != 0.0)
    }

    /// `left - right`, or 0 if the two count as equal.
    pub(super) fn difference(&self, mut left: Measured, right: Measured) -> f64 {
        left.add(-1.0, right);
        let tolerance = left.rounding() + left.slack().min(self.widest_slack);
        if left.value().abs() <= tolerance && tolerance.is_finite() { 0.0 } else { left.value() }
    }

    pub(super) fn measure(&mut self, expr: &Expr) -> Measured {
        let mut sum = Measured::folded(expr.constant);
        for &(var, a) in &expr.terms {
            let value = self.values.get(var.index()).copied().unwrap_or(f64::NAN);
            let is_continuous = self.is_relaxed || var.kind == Kind::Continuous;
            let measured =
                if is_continuous { Measured::continuous(value) } else { Measured::number(value) };
            sum.add(a, measured);
        }
        for (function, a) in &expr.functions {
            sum.add(*a, self.function(function));
        }
        sum
    }

    fn function(&mut self, node: &Shared<Function>) -> Measured {
        let address = node.address_if_shared();
        if let Some(&known) = address.and_then(|address| self.functions.get(&address)) {
            return known;
        }
        let undefined = Measured::number(f64::NAN);
        let measured = deep(|| match &**node {
            Function::Truth(formula) => Measured::number(self.holds(formula).into()),
            Function::Max(pieces) => pieces
                .iter()
                .map(|piece| self.measure(piece))
                .reduce(Measured::max)
                .unwrap_or(undefined),
            Function::If(condition, branches) => {
                let [then, otherwise] = &**branches;
                let taken = if self.holds(condition) { then } else { otherwise };
                self.measure(taken)
            }
            Function::Applied(operation, arguments) => self.operation(operation, arguments),
            Function::Flawed(_) => undefined,
        });
        if let Some(address) = address {
            self.functions.insert(address, measured);
        }
        measured
    }
}

/// Whether the value is within the bounds, and whole if it should be.
fn admits(domain: Domain, value: f64) -> bool {
    let Domain { lower, upper, integer } = domain.rounded();
    let slack = if integer { 0.0 } else { Measured::continuous(value).tolerance() };
    let is_inside = value.is_finite() && lower - slack <= value && value <= upper + slack;
    is_inside && (!integer || value.fract() == 0.0)
}
