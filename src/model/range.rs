//! The least and the largest value that an expression can take, from the variables' bounds.

use num_integer::Integer;
use rustc_hash::FxHashMap;

use super::{Domain, Expr, Function, Key, Operand, Operation, Shared};
use crate::base::deep;
use crate::base::tolerance::{Measured, ROUNDING, is_whole, snapped};

/// Either end may be infinite.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Range {
    pub lower: f64,
    pub upper: f64,
}

/// The values that a whole expression may take: the ends of its range, and steps between them.
#[derive(Clone, Copy)]
pub struct Candidates {
    pub range: Range,
    stride: f64,
}

/// Remembers the functions that it has seen, so it serves one list of domains.
#[derive(Default)]
pub struct Ranges(FxHashMap<Shared<Function>, Range>);

impl Range {
    pub const ALL: Self = Self { lower: f64::NEG_INFINITY, upper: f64::INFINITY };

    pub fn only(value: f64) -> Self {
        Self { lower: value, upper: value }
    }

    pub fn width(self) -> f64 {
        self.upper - self.lower
    }

    /// The least range that holds both.
    pub fn hull(self, other: Self) -> Self {
        Self { lower: self.lower.min(other.lower), upper: self.upper.max(other.upper) }
    }

    /// An end without a limit, times 0, is 0.
    pub fn times(self, other: Self) -> Self {
        let product = |a: f64, b: f64| if a == 0.0 || b == 0.0 { 0.0 } else { a * b };
        let with =
            |a: f64| Self::only(product(a, other.lower)).hull(Self::only(product(a, other.upper)));
        with(self.lower).hull(with(self.upper))
    }

    /// Of the quotient, rounded down. Where doubles may have rounded an end, it is a little wider.
    pub fn divided(self, divisor: f64) -> Self {
        let slack = |end: f64| if is_whole(4.0 * end) { 0.0 } else { ROUNDING * end.abs() };
        let lower = ((self.lower - slack(self.lower)) / divisor).floor();
        Self { lower, upper: ((self.upper + slack(self.upper)) / divisor).floor() }
    }

    /// The whole numbers in it.
    pub fn whole(self) -> Self {
        Self { lower: snapped(self.lower).ceil(), upper: snapped(self.upper).floor() }
    }
}

impl Candidates {
    pub fn count(self) -> f64 {
        ((self.range.width() / self.stride).floor() + 1.0).max(0.0)
    }

    /// The range must have both ends.
    pub fn each(self) -> impl Iterator<Item = i64> {
        (self.range.lower as i64..=self.range.upper as i64).step_by(self.stride as usize)
    }

    pub fn contains(self, value: i64) -> bool {
        let Range { lower, upper } = self.range;
        let value = value as f64;
        (lower..=upper).contains(&value)
            && (self.stride == 1.0 || (value - lower) % self.stride == 0.0)
    }

    /// The positions of the keys that subscripts with these values can spell, and whether they can
    /// spell no other.
    pub fn reach(subscripts: &[Candidates], keys: &[Key]) -> (Vec<usize>, bool) {
        let is_reached =
            |key: &Key| subscripts.iter().zip(key).all(|(values, &code)| values.contains(code));
        let reached: Vec<usize> =
            (0..keys.len()).filter(|&position| is_reached(&keys[position])).collect();
        let combinations: f64 = subscripts.iter().map(|values| values.count()).product();
        let is_complete = reached.len() as f64 == combinations;
        (reached, is_complete)
    }
}

impl Ranges {
    pub fn of(&mut self, expr: &Expr, domains: &[Domain]) -> Range {
        let mut lower = Measured::number(expr.constant);
        let mut upper = lower;
        let mut add = |a: f64, range: Range| {
            let ends =
                if a > 0.0 { [range.lower, range.upper] } else { [range.upper, range.lower] };
            if a != 0.0 {
                lower.add(a, Measured::number(ends[0]));
                upper.add(a, Measured::number(ends[1]));
            }
        };
        for &(var, a) in &expr.terms {
            let domain = domains.get(var.index()).map_or(Domain::FREE, |domain| domain.rounded());
            add(a, Range { lower: domain.lower, upper: domain.upper });
        }
        for (function, a) in &expr.functions {
            add(*a, self.function(function, domains));
        }
        let range = Range { lower: -lower.negated().at_most(), upper: upper.at_most() };
        match range {
            _ if range.width().is_nan() => Range::ALL,
            _ if expr.is_whole() => range.whole(),
            _ => range,
        }
    }

    /// Of a whole expression. `2*k + 1` skips every other number.
    pub fn values(&mut self, expr: &Expr, domains: &[Domain]) -> Candidates {
        let range = self.of(expr, domains);
        let is_plain = expr.functions.is_empty() && is_whole(range.lower);
        let divisor =
            expr.terms.iter().fold(0, |divisor: i64, term| divisor.gcd(&(term.1.abs() as i64)));
        Candidates { range, stride: if is_plain { divisor.max(1) as f64 } else { 1.0 } }
    }

    /// The variable that leaves the range without an end, or else one that makes it continuous.
    pub fn culprit(&mut self, expr: &Expr, domains: &[Domain]) -> Option<usize> {
        let is_open = self.of(expr, domains).width().is_infinite();
        if !is_open && expr.denominator().is_some() {
            return None;
        }
        let is_to_blame = |domain: &Domain| {
            if is_open { (domain.upper - domain.lower).is_infinite() } else { !domain.integer }
        };
        let mut variables = expr.terms.iter().map(|term| term.0.index());
        if let Some(found) = variables.find(|&x| domains.get(x).is_some_and(is_to_blame)) {
            return Some(found);
        }
        let (function, _) = expr.functions.iter().find(|(function, _)| {
            let range = self.function(function, domains);
            if is_open { range.width().is_infinite() } else { function.denominator().is_none() }
        })?;
        function.operands().find_map(|operand| match operand {
            Operand::Number(inner) => deep(|| self.culprit(inner, domains)),
            Operand::Truth(_) => None,
        })
    }

    fn function(&mut self, function: &Shared<Function>, domains: &[Domain]) -> Range {
        if let Some(&known) = self.0.get(function) {
            return known;
        }
        let range = deep(|| match &**function {
            Function::Truth(_) => Range { lower: 0.0, upper: 1.0 },
            Function::Max(pieces) => {
                let ranges = pieces.iter().map(|piece| self.of(piece, domains));
                let larger =
                    |a: Range, b: Range| Range { lower: a.lower.max(b.lower), ..a.hull(b) };
                ranges.reduce(larger).unwrap_or(Range::ALL)
            }
            Function::If(_, branches) => {
                self.of(&branches[0], domains).hull(self.of(&branches[1], domains))
            }
            Function::Applied(operation, arguments) => {
                self.operation(operation, arguments, domains)
            }
            Function::Flawed(_) => Range::ALL,
        });
        self.0.insert(function.clone(), range);
        range
    }

    fn operation(
        &mut self,
        operation: &Operation,
        arguments: &[Expr],
        domains: &[Domain],
    ) -> Range {
        let first = self.of(&arguments[0], domains);
        match operation {
            Operation::Lookup(keys) => self.lookup(keys, arguments, domains),
            Operation::Requirement => Range::only(0.0),
            Operation::Quotient(divisor) => first.divided(*divisor),
            Operation::Remainder(divisor) => Range { lower: 0.0, upper: divisor - 1.0 },
            Operation::Product => {
                let product = first.times(self.of(&arguments[1], domains));
                let is_square = arguments[0] == arguments[1];
                Range {
                    lower: if is_square { product.lower.max(0.0) } else { product.lower },
                    ..product
                }
            }
            Operation::Piecewise(curve) => {
                let heights = curve.points().iter().map(|point| Range::only(point[1]));
                heights.reduce(Range::hull).unwrap_or(Range::ALL)
            }
        }
    }

    fn lookup(&mut self, keys: &[Key], arguments: &[Expr], domains: &[Domain]) -> Range {
        let (subscripts, entries) = arguments.split_at(arguments.len() - keys.len());
        let values: Vec<Candidates> =
            subscripts.iter().map(|subscript| self.values(subscript, domains)).collect();
        let (reached, is_complete) = Candidates::reach(&values, keys);
        let ranges = reached.into_iter().map(|position| self.of(&entries[position], domains));
        let otherwise = (!is_complete).then_some(Range::only(0.0));
        ranges.chain(otherwise).reduce(Range::hull).unwrap_or(Range::only(0.0))
    }
}
