//! A [`Mip`] in fractions, to be minimised.
//!
//! Where a number is in doubt, its row is loosened by that much. So no point that the model means to allow is
//! lost, and `√2 x = √8` can hold together with `x = 2`.

use std::collections::BTreeMap;

use dashu_ratio::RBig;

use super::fraction::{Reading, exactly, read, size};
use crate::base::tolerance::{ABSOLUTE, CANCELLED};
use crate::model::Domain;
use crate::reformulate::{Linear, Mip, RowSense};

/// The size that a variable without bounds is taken to have, where its coefficient is in doubt.
const FREE_SIZE: i32 = 1_000_000;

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

pub struct Problem {
    pub bounds: Vec<Interval>,
    pub integer: Vec<bool>,
    pub rows: Vec<Constraint>,
    pub costs: Terms,
    pub constant: RBig,
    /// Some number was in doubt.
    pub is_loosened: bool,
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

    fn of(domain: &Domain) -> Self {
        let end = |bound: f64, outward: i32| {
            let Reading { value, doubt } = bound.is_finite().then(|| read(bound))?;
            Some(if domain.integer { value } else { value + doubt * RBig::from(outward) })
        };
        Self { lower: end(domain.lower, -1), upper: end(domain.upper, 1) }
    }
}

impl Problem {
    pub fn of(mip: &Mip) -> Self {
        let sign = mip.sense.sign();
        let mut problem = Self {
            bounds: mip.columns.iter().map(Interval::of).collect(),
            integer: mip.columns.iter().map(|column| column.integer).collect(),
            rows: Vec::new(),
            costs: Vec::new(),
            constant: read(sign * mip.objective.constant).value,
            is_loosened: false,
        };
        for &(column, cost) in &mip.objective.terms {
            let Reading { value, doubt } = read(sign * cost);
            problem.is_loosened |= !doubt.is_zero();
            problem.costs.push((column as usize, value));
        }
        for (index, row) in mip.rows().enumerate() {
            match mip.trace.unmerged(index) {
                Some(parts) => problem.add_row(&parts.plain, &parts.switched, row.sense),
                None => problem.add_row(&row.difference(), &[], row.sense),
            }
        }
        problem
    }

    fn add_row(&mut self, plain: &Linear, switched: &[(f64, Linear)], sense: RowSense) {
        let mut row = Sum::default();
        // The row's error is at most this, at every point within the bounds.
        let mut error = Sum::default();
        for &(column, a) in &plain.terms {
            let Reading { value, doubt } = read(a);
            row.add_term(column, value);
            error.add_size_of(column, &self.bounds[column as usize], doubt);
        }
        let Reading { value, doubt } = read(plain.constant);
        row.constant = value;
        if !doubt.is_zero() {
            // The constant may be what is left of larger ones.
            let largest = plain.terms.iter().map(|term| term.1.abs()).fold(0.0, f64::max);
            let is_whole = plain.terms.iter().all(|term| self.integer[term.0 as usize]);
            let lost = if is_whole { 0.0 } else { CANCELLED.min(ABSOLUTE / 10.0 * largest) };
            error.constant += doubt + exactly(f64::from(lost as f32));
        }
        for (factor, switch) in switched {
            let Reading { value, doubt } = read(*factor);
            row.add_scaled(&value, switch);
            error.add_scaled(&doubt, switch);
        }

        if error.terms.is_empty() && error.constant.is_zero() {
            return self.rows.push(row.held(sense));
        }
        self.is_loosened = true;
        for &sign in sense.signs() {
            let mut loosened = row.clone();
            let towards = RBig::from(-sign as i32);
            for (&column, a) in &error.terms {
                loosened.add_term(column, a * &towards);
            }
            loosened.constant += &error.constant * towards;
            self.rows.push(loosened.held(if sign > 0.0 { RowSense::Le } else { RowSense::Ge }));
        }
    }
}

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

    /// Adds at least `factor · |x|`, from |x| ≤ x + 2 |L| where x ≥ L, or from its mirror image.
    fn add_size_of(&mut self, column: u32, bounds: &Interval, factor: RBig) {
        if factor.is_zero() {
            return;
        }
        let below = bounds.lower.as_ref().map(|lower| size(lower.min(&RBig::ZERO)));
        let above = bounds.upper.as_ref().map(|upper| size(upper.max(&RBig::ZERO)));
        let sides = [(below, RBig::ONE), (above, RBig::NEG_ONE)];
        match sides.into_iter().filter_map(|(reach, sign)| Some((reach?, sign))).min() {
            Some((reach, sign)) => {
                self.constant += RBig::from(2) * reach * &factor;
                self.add_term(column, sign * factor);
            }
            None => self.constant += RBig::from(FREE_SIZE) * factor,
        }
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
