//! The value of an expression, and the truth of a formula, at a point. This is what "verified" means.
//!
//! Integer and fixed variables count as exact, so that a big M cannot widen the tolerance. Two sides are
//! equal if they differ by rounding error, or by [`TOLERANCE`] times the largest continuous term, in which
//! a variable counts as at least 1 in size.

use rustc_hash::FxHashMap;

use super::{Comparison, Compound, Expr, Formula, Function, Kind, Model, Node, Shared};
use crate::base::deep;

pub const TOLERANCE: f64 = 1e-6;

/// A value, and how far it may be off.
#[derive(Clone, Copy, Default)]
struct Measured {
    value: f64,
    rounding: f64,
    largest_continuous_term: f64,
}

pub struct Point<'a> {
    values: &'a [f64],
    /// A difference of the model's epsilon is never mistaken for equality.
    widest_tolerance: f64,
    truths: FxHashMap<usize, bool>,
    functions: FxHashMap<usize, Measured>,
}

impl<'a> Point<'a> {
    /// Nodes are remembered by address, so everything evaluated must outlive the point.
    pub fn new(values: &'a [f64], epsilon: Option<f64>) -> Self {
        let widest_tolerance = epsilon.map_or(f64::INFINITY, |epsilon| 0.9 * epsilon);
        Self { values, widest_tolerance, truths: FxHashMap::default(), functions: FxHashMap::default() }
    }

    pub fn value(&mut self, expr: &Expr) -> f64 {
        self.measure(expr).value + 0.0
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
        let difference = self.difference(left, Measured { value: comparison.right, ..Measured::default() });
        !difference.is_nan() && comparison.relation.holds(difference)
    }

    /// The variables that are outside their bounds, or not whole where they should be.
    pub fn stray_variables(&self, model: &'a Model) -> impl Iterator<Item = usize> + use<'a> {
        let values = self.values;
        (0..model.domains.len()).filter(move |&index| {
            let (domain, value) = (model.domains[index].rounded(), values[index]);
            let slack = if domain.integer { 0.0 } else { TOLERANCE * value.abs().max(1.0) };
            let inside = value.is_finite() && domain.lower - slack <= value && value <= domain.upper + slack;
            !inside || (domain.integer && value.fract() != 0.0)
        })
    }

    pub fn broken_constraints(&mut self, model: &Model) -> Vec<usize> {
        (0..model.constraints.len()).filter(|&index| !self.holds(&model.constraints[index])).collect()
    }

    pub fn satisfies(&mut self, model: &'a Model) -> bool {
        self.stray_variables(model).next().is_none()
            && model.constraints.iter().all(|formula| self.holds(formula))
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
            Compound::Iff(left, right) => self.holds(left) == self.holds(right),
            Compound::AllDifferent(items) => {
                let mut values: Vec<_> = items.iter().map(|item| self.measure(item)).collect();
                values.sort_by(|a, b| a.value.total_cmp(&b.value));
                values.windows(2).all(|pair| self.difference(pair[0], pair[1]) != 0.0)
            }
        });
        self.truths.extend(address.map(|address| (address, truth)));
        truth
    }

    fn difference(&self, left: Measured, right: Measured) -> f64 {
        let largest_term = left.largest_continuous_term.max(right.largest_continuous_term);
        let rounding = left.rounding + right.rounding + 4.0 * f64::EPSILON * right.value.abs();
        let difference = left.value - right.value;
        // Whole numbers add up without error for as long as they are exact at all.
        let exact = left.value.fract() == 0.0 && right.value.fract() == 0.0;
        let rounding = if exact { rounding.min(0.5) } else { rounding };
        let tolerance = rounding + (TOLERANCE * largest_term).min(self.widest_tolerance);
        if difference.abs() <= tolerance { 0.0 } else { difference }
    }

    fn measure(&mut self, expr: &Expr) -> Measured {
        let mut sum = Measured { value: expr.constant, ..Measured::default() };
        let (mut size, mut additions) = (expr.constant.abs(), 4.0);
        let mut add = |a: f64, part: Measured| {
            sum.value += a * part.value;
            sum.rounding += a.abs() * part.rounding;
            sum.largest_continuous_term =
                sum.largest_continuous_term.max(a.abs() * part.largest_continuous_term);
            size += (a * part.value).abs();
            additions += f64::from(part.value != 0.0);
        };
        for &(var, a) in &expr.terms {
            let value = self.values.get(var.index()).copied().unwrap_or(f64::NAN);
            let largest_continuous_term =
                if var.kind == Kind::Continuous { value.abs().max(1.0) } else { 0.0 };
            add(a, Measured { value, rounding: 0.0, largest_continuous_term });
        }
        for (function, a) in &expr.functions {
            add(*a, self.function(function));
        }
        Measured { rounding: sum.rounding + additions * f64::EPSILON * size, ..sum }
    }

    fn function(&mut self, node: &Shared<Function>) -> Measured {
        let address = node.address_if_shared();
        if let Some(&known) = address.and_then(|address| self.functions.get(&address)) {
            return known;
        }
        let undefined = Measured { value: f64::NAN, ..Measured::default() };
        let measured = deep(|| match &**node {
            Function::Truth(formula) => Measured { value: self.holds(formula).into(), ..Measured::default() },
            Function::Max(pieces) => {
                let values = pieces.iter().map(|piece| self.measure(piece));
                let larger = |a: Measured, b: Measured| Measured {
                    largest_continuous_term: a
                        .largest_continuous_term
                        .min(1.0)
                        .max(b.largest_continuous_term.min(1.0))
                        .max(if a.value > b.value { a } else { b }.largest_continuous_term),
                    ..if a.value > b.value { a } else { b }
                };
                values.reduce(larger).unwrap_or(undefined)
            }
            Function::If(condition, branches) => {
                let taken = usize::from(!self.holds(condition));
                self.measure(&branches[taken])
            }
            Function::Nonlinear => undefined,
        });
        self.functions.extend(address.map(|address| (address, measured)));
        measured
    }
}
