//! Linear expressions in exact fractions, over one common denominator.

use num_integer::Integer;

use super::refusal::{Refusal, Result};
use crate::base::fraction::read;
use crate::base::tolerance::is_whole;

/// No number, bound or sum may be larger. Doubles still tell such a sum from its neighbours, so the
/// verifier agrees with exact arithmetic; and products of two fit `i128` with much room to spare.
pub const LARGEST: i128 = 100_000_000_000_000;

/// (constant + Σ a x) / denominator.
#[derive(Clone, Debug)]
pub struct Sum {
    pub terms: Vec<(usize, i128)>,
    pub constant: i128,
    pub denominator: i128,
}

/// A numerator, and a positive denominator.
#[derive(Clone, Copy)]
pub struct Ratio(pub i128, pub i128);

impl Ratio {
    /// The fraction that a double stands for.
    pub fn of(number: f64) -> Result<Self> {
        if is_whole(number) {
            return Ok(Ratio(checked(number as i128)?, 1));
        }
        if !number.is_finite() {
            return Err(Refusal::Meaningless);
        }
        let reading = read(number);
        if !reading.doubt.is_zero() {
            let is_large = number.abs() > LARGEST as f64;
            return Err(if is_large { Refusal::TooLarge(None) } else { Refusal::Inexact(number) });
        }
        let (numerator, denominator) = reading.value.into_parts();
        match (i128::try_from(numerator), i128::try_from(denominator)) {
            (Ok(p), Ok(q)) => Ok(Ratio(checked(p)?, checked(q)?)),
            _ => Err(Refusal::TooLarge(None)),
        }
    }
}

impl Sum {
    pub fn constant(Ratio(constant, denominator): Ratio) -> Self {
        Self { terms: Vec::new(), constant, denominator }
    }

    pub fn whole(constant: i128) -> Self {
        Self::constant(Ratio(constant, 1))
    }

    pub fn variable(variable: usize) -> Self {
        Self { terms: vec![(variable, 1)], ..Self::whole(0) }
    }

    /// Adds `factor` times `other`. The terms are not yet [merged](Sum::merged).
    pub fn add(&mut self, Ratio(p, q): Ratio, other: &Sum) -> Result<()> {
        let theirs = checked(q * other.denominator)?;
        self.expand_to(checked(self.denominator.lcm(&theirs))?)?;
        let factor = checked(p * (self.denominator / theirs))?;
        for &(variable, a) in &other.terms {
            self.terms.push((variable, checked(factor * a)?));
        }
        self.constant = checked(self.constant + factor * other.constant)?;
        Ok(())
    }

    pub fn minus(&self, other: &Sum) -> Result<Sum> {
        let mut difference = self.clone();
        difference.add(Ratio(-1, 1), other)?;
        difference.merged()
    }

    pub fn negated(&self) -> Sum {
        let terms = self.terms.iter().map(|&(variable, a)| (variable, -a)).collect();
        Sum { terms, constant: -self.constant, ..*self }
    }

    /// The same sum in lowest terms, with each variable once and no zero coefficient.
    pub fn merged(mut self) -> Result<Sum> {
        self.terms.sort_by_key(|term| term.0);
        self.terms.dedup_by(|next, kept| {
            let is_same = next.0 == kept.0;
            if is_same {
                kept.1 += next.1;
            }
            is_same
        });
        self.terms.retain(|term| term.1 != 0);
        let divisor = self.step().gcd(&self.constant).gcd(&self.denominator);
        for (_, a) in &mut self.terms {
            *a = checked(*a / divisor)?;
        }
        self.constant /= divisor;
        self.denominator /= divisor;
        Ok(self)
    }

    /// The greatest common divisor of the coefficients, or 0 if there is none.
    pub fn step(&self) -> i128 {
        self.terms.iter().fold(0, |step: i128, term| step.gcd(&term.1))
    }

    /// The same value over a multiple of the denominator.
    fn expand_to(&mut self, denominator: i128) -> Result<()> {
        let factor = denominator / self.denominator;
        if factor > 1 {
            for (_, a) in &mut self.terms {
                *a = checked(*a * factor)?;
            }
            self.constant = checked(self.constant * factor)?;
            self.denominator = denominator;
        }
        Ok(())
    }
}

/// Brings the sums to one denominator, and returns it.
pub fn align(sums: &mut [Sum]) -> Result<i128> {
    let mut common = 1;
    for sum in &*sums {
        common = checked(sum.denominator.lcm(&common))?;
    }
    for sum in sums {
        sum.expand_to(common)?;
    }
    Ok(common)
}

fn checked(number: i128) -> Result<i128> {
    if number.abs() <= LARGEST { Ok(number) } else { Err(Refusal::TooLarge(None)) }
}
