//! Fractions, sums and rows: as text, in the modelling language, and as LaTeX.

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::Row;
use crate::base::fraction::{size, to_double};
use crate::base::text::{joined, significant};
use crate::mip::simplify::RowSense;
use crate::render::latex;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Notation {
    /// `2/7 x - y <= 1/2`
    Text,
    /// `2/7*x - y <= 0.5`
    Model,
    /// For maths mode.
    Latex,
}

impl Notation {
    pub fn number(self, value: &RBig) -> String {
        let [numerator, denominator] =
            [size(value).numerator().to_string(), value.denominator().to_string()];
        let sign = if *value < RBig::ZERO { "-" } else { "" };
        let is_decimal = (UBig::from(1_000_000u32) % value.denominator()).is_zero();
        match self {
            Notation::Latex if !value.is_int() => {
                format!(r"{sign}\frac{{{numerator}}}{{{denominator}}}")
            }
            // The language holds a number as a double, so a long fraction loses nothing.
            Notation::Model if !value.is_int() && numerator.len().max(denominator.len()) > 15 => {
                format!("{:e}", to_double(value))
            }
            Notation::Model if is_decimal && numerator.len() < 10 => to_double(value).to_string(),
            _ => value.to_string(),
        }
    }

    pub fn name(self, name: &str) -> String {
        if self == Notation::Latex { latex::entry(name) } else { name.to_owned() }
    }

    pub fn relation(self, sense: RowSense) -> &'static str {
        match (self, sense) {
            (Notation::Latex, RowSense::Le) => r"\le",
            (Notation::Latex, RowSense::Ge) => r"\ge",
            _ => sense.symbol(),
        }
    }

    /// A term without its sign.
    pub fn term(self, a: &RBig, name: &str) -> String {
        let times = match self {
            Notation::Text => " ",
            Notation::Model => "*",
            Notation::Latex => r"\,",
        };
        let factor = Some(size(a)).filter(|a| *a != RBig::ONE).map(|a| self.number(&a) + times);
        factor.unwrap_or_default() + &self.name(name)
    }

    /// A constant that is not 0 comes first.
    pub fn sum(
        self,
        constant: &RBig,
        terms: &[(usize, RBig)],
        names: &[impl AsRef<str>],
    ) -> String {
        let mut text = if constant.is_zero() { String::new() } else { self.number(constant) };
        for (x, a) in terms.iter().filter(|(_, a)| !a.is_zero()) {
            text += match (text.is_empty(), *a < RBig::ZERO) {
                (true, false) => "",
                (true, true) => "-",
                (false, false) => " + ",
                (false, true) => " - ",
            };
            text += &self.term(a, names[*x].as_ref());
        }
        if text.is_empty() { "0".to_owned() } else { text }
    }

    pub fn row(self, row: &Row, names: &[impl AsRef<str>]) -> String {
        let left = self.sum(&RBig::ZERO, &row.terms, names);
        format!("{left} {} {}", self.relation(row.sense), self.number(&row.right))
    }
}

/// "x = 1, y = 5/2". Of many values, those that are 0 are left out.
pub fn point(names: &[impl AsRef<str>], values: &[RBig]) -> String {
    const FEW: usize = 4;
    let pairs =
        names.iter().zip(values).filter(|(_, value)| names.len() <= FEW || !value.is_zero());
    let text = joined(pairs.map(|(name, value)| format!("{} = {value}", name.as_ref())), ", ");
    if text.is_empty() { "all zero".to_owned() } else { text }
}

/// "276/7 (39.43)"
pub fn with_decimals(value: &RBig) -> String {
    if value.is_int() {
        value.to_string()
    } else {
        format!("{value} ({})", significant(to_double(value), 6))
    }
}
