//! Where the exact search branches, and what it learns from divisibility. Only the speed depends on
//! this.

use dashu_int::ops::Gcd;
use dashu_int::{IBig, UBig};
use dashu_ratio::RBig;

use super::problem::{Interval, Problem, Terms};
use super::simplex::Tableau;
use crate::base::fraction::roughly;

pub struct Choice {
    pub column: usize,
    pub is_binary: bool,
    /// The more promising side.
    pub upwards: bool,
    /// What rounding to that side does.
    harm: f64,
}

pub struct Brancher<'a> {
    problem: &'a Problem,
    /// For each column: its cost, and the rows that it stands in with its coefficient.
    costs: Vec<f64>,
    uses: Vec<Vec<(usize, f64)>>,
}

impl<'a> Brancher<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        let mut costs = vec![0.0; problem.bounds.len()];
        for (column, cost) in &problem.costs {
            costs[*column] = roughly(cost);
        }
        let mut uses = vec![Vec::new(); problem.bounds.len()];
        for (index, row) in problem.rows.iter().enumerate() {
            for (column, a) in row.terms.iter().filter(|term| problem.integer[term.0]) {
                uses[*column].push((index, roughly(a)));
            }
        }
        Self { problem, costs, uses }
    }

    /// The fractional column that does most harm whichever way it is rounded. Binaries go first,
    /// since they switch rows on. The fraction itself says little: beside an M of 1e9, a leak of 5
    /// units is 5e-9.
    pub fn choose(&self, tableau: &Tableau) -> Option<Choice> {
        let is_fractional =
            |&column: &usize| self.problem.integer[column] && !tableau.values[column].is_int();
        let fractional = (0..self.costs.len()).filter(is_fractional);
        let choices = fractional.map(|column| self.rate(tableau, column));
        choices.max_by(|a, b| a.is_binary.cmp(&b.is_binary).then(a.harm.total_cmp(&b.harm)))
    }

    fn rate(&self, tableau: &Tableau, column: usize) -> Choice {
        let value = &tableau.values[column];
        let down = self.harm(tableau, column, roughly(&(RBig::from(value.floor()) - value)));
        let up = self.harm(tableau, column, roughly(&(RBig::from(value.ceil()) - value)));
        let Interval { lower, upper } = &self.problem.bounds[column];
        let is_binary =
            matches!((lower, upper), (Some(lower), Some(upper)) if upper - lower == RBig::ONE);
        Choice { column, is_binary, upwards: up < down, harm: down.min(up) }
    }

    /// By how much this change alone would break the rows and raise the objective.
    fn harm(&self, tableau: &Tableau, column: usize, change: f64) -> f64 {
        let excess = |&(row, a): &(usize, f64)| {
            let variable = self.costs.len() + row;
            let push = a * change;
            let Some(end) = tableau.bounds[variable].end(push > 0.0) else { return 0.0 };
            (push.abs() - (roughly(end) - roughly(&tableau.values[variable])).abs()).max(0.0)
        };
        self.uses[column].iter().map(excess).sum::<f64>() + (self.costs[column] * change).max(0.0)
    }
}

/// The values that a sum of integer columns can take: `offset` plus a multiple of `step`.
pub struct Lattice {
    offset: RBig,
    step: RBig,
}

impl Lattice {
    /// There is none if a column that is not fixed is continuous, or if all are fixed.
    pub fn of(terms: &Terms, bounds: &[Interval], integer: &[bool]) -> Option<Self> {
        let mut offset = RBig::ZERO;
        let mut step = RBig::ZERO;
        for (column, a) in terms {
            match bounds[*column].fixed() {
                Some(value) => offset += a * value,
                None if integer[*column] => step = common_divisor(&step, a),
                None => return None,
            }
        }
        (!step.is_zero()).then_some(Self { offset, step })
    }

    pub fn at_least(&self, value: &RBig) -> RBig {
        RBig::from(((value - &self.offset) / &self.step).ceil()) * &self.step + &self.offset
    }

    pub fn at_most(&self, value: &RBig) -> RBig {
        RBig::from(((value - &self.offset) / &self.step).floor()) * &self.step + &self.offset
    }

    /// Moves both ends in to the lattice. That leaves nothing of `2a − 2b = 1`, which branching
    /// never would.
    pub fn tighten(&self, range: &mut Interval) {
        range.lower = range.lower.as_ref().map(|lower| self.at_least(lower));
        range.upper = range.upper.as_ref().map(|upper| self.at_most(upper));
    }
}

/// `b` is not zero.
fn common_divisor(a: &RBig, b: &RBig) -> RBig {
    let numerator: UBig = a.numerator().gcd(b.numerator());
    let denominator = a.denominator() / a.denominator().gcd(b.denominator()) * b.denominator();
    RBig::from_parts(IBig::from(numerator), denominator)
}
