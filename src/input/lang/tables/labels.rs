//! The labels of a set of names, and what they look like to a reader.
//!
//! ```text
//! 0.5 1.5 2.5        are numbers, and count as such
//! 08:00 09:00        show the numbers 8 and 9, which their positions must not silently replace
//! Apr Feb Jan        are out of order, and so are no sequence
//! ```

use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Ordered;
use super::calendar::{Parts, Sequence};
use crate::input::lang::numbers::{Convention, Reading};

/// Decimals that agree in this many digits are one element, so that 0.1 + 0.2 finds 0.3.
const COMPARED_DIGITS: usize = 12;

#[derive(Debug)]
pub struct Labels {
    labels: Ordered<Arc<str>>,
    /// Each label's value, by its rounded bits, if all are numbers.
    decimals: Option<IndexMap<u64, f64, FxBuildHasher>>,
    /// The order in a model's own text is always meant.
    is_from_data: bool,
    looks: OnceLock<Looks>,
}

#[derive(Debug)]
struct Looks {
    /// The one number that each label shows, if most labels show one.
    numbers: Vec<Option<f64>>,
    has_digits: bool,
    sequence: Option<Sequence>,
}

impl Labels {
    pub fn new(labels: Ordered<Arc<str>>, is_from_data: bool) -> Self {
        Self { decimals: decimals(&labels), labels, is_from_data, looks: OnceLock::new() }
    }

    pub fn len(&self) -> usize {
        self.labels.len()
    }

    pub fn label(&self, position: usize) -> &str {
        &self.labels[position]
    }

    /// Among decimals, `1.50` finds `1.5`.
    pub fn position(&self, label: &str) -> Option<usize> {
        self.labels.get_index_of(label).or_else(|| {
            self.decimals.as_ref()?;
            self.position_of_decimal(label.replace(',', ".").parse().ok()?)
        })
    }

    #[inline]
    pub fn are_decimals(&self) -> bool {
        self.decimals.is_some()
    }

    #[inline]
    pub fn decimal(&self, position: usize) -> Option<f64> {
        self.decimals.as_ref().map(|decimals| decimals[position])
    }

    pub fn position_of_decimal(&self, value: f64) -> Option<usize> {
        self.decimals.as_ref()?.get_index_of(&rounded_bits(value))
    }

    /// Whether most labels show one number, as `W8`, `08:00` and `2030` do.
    pub fn show_numbers(&self) -> bool {
        !self.looks().numbers.is_empty()
    }

    pub fn shown_number(&self, position: usize) -> Option<f64> {
        *self.looks().numbers.get(position)?
    }

    /// The position of the first label that shows this number.
    pub fn showing(&self, number: f64) -> Option<usize> {
        self.looks().numbers.iter().position(|&shown| shown == Some(number))
    }

    pub fn have_digits(&self) -> bool {
        self.looks().has_digits
    }

    /// The label that keeps the others from being numbers, if most of them are.
    pub fn odd_one(&self) -> Option<&str> {
        let words = || self.labels.iter().filter(|label| label.parse::<f64>().is_err());
        words().next().filter(|_| 2 * words().count() <= self.len()).map(|label| &**label)
    }

    /// Whether the labels are months, weeks, dates, times of day or the like.
    pub fn are_times(&self) -> bool {
        self.looks().sequence.as_ref().is_some_and(|sequence| sequence.is_of_times)
    }

    /// The labels in their natural order, if the data gave them in another that cannot be meant.
    pub fn better_order(&self) -> Option<impl Iterator<Item = &str>> {
        let order = self.looks().sequence.as_ref()?.better_order.as_ref()?;
        self.is_from_data.then(|| order.iter().map(|&position| self.label(position)))
    }

    fn looks(&self) -> &Looks {
        self.looks.get_or_init(|| {
            let parts: Vec<Parts> = self.labels.iter().map(|label| Parts::of(label)).collect();
            let is_most = |count: usize| count >= self.len().div_ceil(2).max(self.len().min(2));
            let mut numbers: Vec<Option<f64>> = parts.iter().map(Parts::shown_number).collect();
            if !is_most(numbers.iter().flatten().count()) {
                numbers = Vec::new();
            }
            let with_digits =
                self.labels.iter().filter(|it| it.contains(|c: char| c.is_ascii_digit()));
            Looks {
                numbers,
                has_digits: is_most(with_digits.count()),
                sequence: Sequence::of(&parts, is_in_text_order(&self.labels)),
            }
        })
    }
}

fn is_in_text_order(labels: &Ordered<Arc<str>>) -> bool {
    labels.iter().is_sorted() || labels.iter().map(|label| label.to_lowercase()).is_sorted()
}

/// None unless every label is a number of its own.
fn decimals(labels: &Ordered<Arc<str>>) -> Option<IndexMap<u64, f64, FxBuildHasher>> {
    let starts_like_a_number =
        |label: &Arc<str>| label.starts_with(|c: char| c.is_ascii_digit() || "-−.".contains(c));
    if labels.is_empty() || !labels.iter().all(starts_like_a_number) {
        return None;
    }
    // Nobody pads a decimal as in 1.500, so there the point may separate thousands.
    let may_be_grouped = labels.iter().any(|label| label.contains('.') && label.ends_with('0'));
    let convention = Convention::of(labels.iter().map(|label| &**label), !may_be_grouped);
    let mut decimals = IndexMap::default();
    for label in labels {
        let Reading::Number(value) = convention.read(label) else { return None };
        decimals.insert(rounded_bits(value), value);
    }
    (decimals.len() == labels.len()).then_some(decimals)
}

fn rounded_bits(value: f64) -> u64 {
    let rounded = format!("{value:.*e}", COMPARED_DIGITS - 1).parse().unwrap_or(value) + 0.0;
    rounded.to_bits().swap_bytes()
}
