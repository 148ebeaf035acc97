//! A [`Mip`] in fractions, to be minimised.
//!
//! Where a number is in doubt, its row can be loosened by that much. So `√2 x = √8` holds together
//! with `x = 2`. A row is moved, and tilted only along a bounded variable: another tilt would open
//! rays that the model does not have.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use crate::base::fraction::{Reading, exactly, read};
use crate::mip::problem::Mip;
use crate::mip::simplify::{Linear, RowSense};
use crate::model::Domain;

/// Where its coefficient is in doubt, a variable is taken to be at least this large, if its bounds
/// allow.
const LEAST_SCALE: f64 = 1e3;

pub type Terms = Vec<(usize, RBig)>;

/// An end that is missing is infinite.
#[derive(Clone, Debug, Default)]
pub struct Interval {
    pub lower: Option<RBig>,
    pub upper: Option<RBig>,
}

pub struct Constraint {
    /// In the order of their columns.
    pub terms: Terms,
    pub range: Interval,
}

pub struct ExactMip {
    pub bounds: Vec<Interval>,
    pub integer: Vec<bool>,
    pub rows: Vec<Constraint>,
    pub costs: Terms,
    pub constant: RBig,
    /// Some number was in doubt.
    pub has_doubts: bool,
    /// The size that the right sides and bounds can force on a variable.
    pub scale: f64,
}

impl Interval {
    pub fn fixed(&self) -> Option<&RBig> {
        self.lower.as_ref().filter(|_| self.lower == self.upper)
    }

    pub fn is_empty(&self) -> bool {
        matches!((&self.lower, &self.upper), (Some(lower), Some(upper)) if lower > upper)
    }

    /// The end that this value has passed, if it has.
    pub fn passed_by(&self, value: &RBig) -> Option<&RBig> {
        let lower = self.lower.as_ref().filter(|lower| value < lower);
        lower.or_else(|| self.upper.as_ref().filter(|upper| value > upper))
    }

    pub fn end(&self, upwards: bool) -> Option<&RBig> {
        if upwards { self.upper.as_ref() } else { self.lower.as_ref() }
    }

    fn of(domain: &Domain, doubts: &RBig) -> Self {
        let end = |bound: f64, outward: &RBig| {
            if !bound.is_finite() {
                return None;
            }
            let Reading { value, doubt } = read(bound);
            Some(if domain.integer { value } else { value + doubt * outward })
        };
        Self { lower: end(domain.lower, &-doubts), upper: end(domain.upper, doubts) }
    }
}

impl ExactMip {
    /// Each row and bound is loosened by this many times the doubt in its numbers.
    pub fn of(mip: &Mip, doubts: u8) -> Self {
        let doubts = &RBig::from(doubts);
        let sign = mip.sense.sign();
        let nearest = mip.columns.iter().map(|column| column.lower.max(-column.upper));
        let mut problem = Self {
            bounds: mip.columns.iter().map(|column| Interval::of(column, doubts)).collect(),
            integer: mip.columns.iter().map(|column| column.integer).collect(),
            rows: Vec::new(),
            costs: Vec::new(),
            constant: read(sign * mip.objective.constant).value,
            has_doubts: mip.columns.iter().any(has_doubtful_bound),
            scale: mip.rows().map(|row| row.rhs.abs()).chain(nearest).fold(LEAST_SCALE, f64::max),
        };
        for &(column, cost) in &mip.objective.terms {
            let Reading { value, doubt } = read(sign * cost);
            problem.has_doubts |= !doubt.is_zero();
            problem.costs.push((column as usize, value));
        }
        let loose: BTreeMap<usize, f64> = mip.trace.loose_equations.iter().copied().collect();
        for (index, row) in mip.rows().enumerate() {
            let (sum, mut error) = match mip.trace.unmerged(index) {
                Some(parts) => problem.read_row(mip, &parts.plain, &parts.switched),
                None => problem.read_row(mip, &row.difference(), &[]),
            };
            error.constant += loose.get(&index).map_or(RBig::ZERO, |&lost| exactly(lost));
            problem.add_row(sum, &error, row.sense, doubts);
        }
        problem
    }

    /// A row's left side less its right, and the most that this can be off by.
    fn read_row(&self, mip: &Mip, plain: &Linear, switched: &[(f64, Linear)]) -> (Sum, Sum) {
        let Reading { value, doubt } = read(plain.constant);
        let mut row = Sum { constant: value, ..Sum::default() };
        let mut error = Sum { constant: doubt, ..Sum::default() };
        for &(column, a) in &plain.terms {
            let Reading { value, doubt } = read(a);
            row.add_term(column, value);
            if !doubt.is_zero() {
                let Domain { lower, upper, .. } = mip.columns[column as usize];
                let reach = lower.abs().max(upper.abs());
                error.constant += &doubt * exactly(reach.min(self.scale).ceil());
                if reach > self.scale && reach.is_finite() && lower >= 0.0 {
                    error.add_term(column, doubt);
                }
            }
        }
        for (factor, switch) in switched {
            let Reading { value, doubt } = read(*factor);
            row.add_scaled(&value, switch);
            error.add_scaled(&doubt, switch);
        }
        (row, error)
    }

    fn add_row(&mut self, row: Sum, error: &Sum, sense: RowSense, doubts: &RBig) {
        let is_sure = error.terms.is_empty() && error.constant.is_zero();
        self.has_doubts |= !is_sure;
        if is_sure || doubts.is_zero() {
            self.rows.push(row.held(sense));
            return;
        }
        for &sign in sense.signs() {
            let mut loosened = row.clone();
            let towards = RBig::from(-sign as i32) * doubts;
            for (&column, a) in &error.terms {
                loosened.add_term(column, a * &towards);
            }
            loosened.constant += &error.constant * towards;
            self.rows.push(loosened.held(if sign > 0.0 { RowSense::Le } else { RowSense::Ge }));
        }
    }
}

fn has_doubtful_bound(domain: &Domain) -> bool {
    let is_doubtful = |bound: f64| bound.is_finite() && !read(bound).doubt.is_zero();
    is_doubtful(domain.lower) || is_doubtful(domain.upper)
}

/// A linear expression in fractions.
#[derive(Clone, Default)]
struct Sum {
    terms: BTreeMap<u32, RBig>,
    constant: RBig,
}

impl Sum {
    fn add_term(&mut self, column: u32, a: RBig) {
        if !a.is_zero() {
            *self.terms.entry(column).or_default() += a;
        }
    }

    fn add_scaled(&mut self, factor: &RBig, linear: &Linear) {
        for &(column, a) in &linear.terms {
            self.add_term(column, factor * exactly(a));
        }
        self.constant += factor * exactly(linear.constant);
    }

    /// The constraint `self (sense) 0`.
    fn held(self, sense: RowSense) -> Constraint {
        let terms = self.terms.into_iter().filter(|term| !term.1.is_zero());
        let right = -self.constant;
        Constraint {
            terms: terms.map(|(column, a)| (column as usize, a)).collect(),
            range: Interval {
                lower: (sense != RowSense::Le).then(|| right.clone()),
                upper: (sense != RowSense::Ge).then_some(right),
            },
        }
    }
}
