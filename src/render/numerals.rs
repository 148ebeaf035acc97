//! How a report writes its numbers: as decimals, or as the exact fractions that they stand for.

use dashu_ratio::RBig;
use rustc_hash::FxHashMap;

use crate::base::fraction::Fraction;
use crate::base::text::{number, significant};

#[derive(Clone, Debug, Default)]
pub enum Numerals {
    #[default]
    Decimals,
    /// By the bits of each rounded number. It is None where two fractions share those.
    Fractions(FxHashMap<u64, Option<Fraction>>),
}

impl Numerals {
    /// None is known yet.
    pub fn fractions() -> Self {
        Self::Fractions(FxHashMap::default())
    }

    pub fn are_fractions(&self) -> bool {
        matches!(self, Self::Fractions(_))
    }

    /// Fractions were asked for, and none was found.
    pub fn have_failed(&self) -> bool {
        matches!(self, Self::Fractions(known) if known.is_empty())
    }

    pub fn note(&mut self, rounded: f64, exact: RBig) {
        let Self::Fractions(known) = self else { return };
        let exact = Some(Fraction::from(exact));
        let earlier = known.entry(key(rounded)).or_insert_with(|| exact.clone());
        if *earlier != exact {
            *earlier = None;
        }
    }

    pub fn exact(&self, rounded: f64) -> Option<&Fraction> {
        let Self::Fractions(known) = self else { return None };
        known.get(&key(rounded))?.as_ref()
    }

    pub fn spell(&self, value: f64) -> String {
        self.or_else(value, number(value))
    }

    /// A decimal is cut to this many digits.
    pub fn briefly(&self, value: f64, digits: usize) -> String {
        self.or_else(value, significant(value, digits))
    }

    /// Among fractions, a decimal says that it is none.
    fn or_else(&self, value: f64, decimal: String) -> String {
        match self.exact(value) {
            Some(exact) => exact.to_string(),
            None if self.are_fractions() && value.is_finite() => format!("≈{decimal}"),
            None => decimal,
        }
    }
}

/// The two zeros are one.
fn key(value: f64) -> u64 {
    (value + 0.0).to_bits()
}
