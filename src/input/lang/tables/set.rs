//! Ordered sets, which turn an element's label, code and position into each other.
//!
//! Evaluation works on codes, since they are whole numbers whatever the elements are:
//!
//! ```text
//! labels          kind         codes       positions
//! 10 20 30        Integers     10 20 30    0 1 2
//! 08 09 10        Padded       8 9 10      0 1 2
//! scone tart      Names        1 2         0 1
//! 0.5 1.5         Names        1 2         0 1      and in arithmetic, 0.5 and 1.5
//! ```

use std::borrow::Cow;
use std::sync::Arc;

use super::{Labels, Ordered};
use crate::input::lang::syntax::Id;

/// A round number just below 2^53, from where doubles skip whole numbers.
const WHOLE_BELOW: f64 = 9e15;

#[derive(Debug)]
pub enum Set {
    Range(i64, i64),
    Integers(Ordered<i64>),
    /// Integers that are written with leading zeros, such as hours. They count as numbers and keep
    /// their spelling.
    Padded {
        id: Id,
        values: Ordered<i64>,
        labels: Vec<Arc<str>>,
    },
    Names {
        id: Id,
        names: Labels,
    },
}

impl Set {
    #[inline]
    pub fn len(&self) -> usize {
        match self {
            Set::Range(first, last) => saturated(last - first + 1),
            Set::Integers(values) | Set::Padded { values, .. } => values.len(),
            Set::Names { names, .. } => names.len(),
        }
    }

    #[inline]
    pub fn code(&self, position: usize) -> i64 {
        match self {
            Set::Range(first, _) => first + position as i64,
            Set::Integers(values) | Set::Padded { values, .. } => values[position],
            Set::Names { .. } => position as i64 + 1,
        }
    }

    #[inline]
    pub fn position(&self, code: i64) -> Option<usize> {
        match self {
            Set::Range(first, last) => {
                (*first..=*last).contains(&code).then(|| saturated(code - first))
            }
            Set::Integers(values) | Set::Padded { values, .. } => values.get_index_of(&code),
            Set::Names { names, .. } => {
                (1..=names.len() as i64).contains(&code).then(|| code as usize - 1)
            }
        }
    }

    pub fn code_of_label(&self, label: &str) -> Option<i64> {
        match self {
            Set::Names { names, .. } => names.position(label).map(|position| position as i64 + 1),
            _ => padded_integer(label).filter(|&code| self.position(code).is_some()),
        }
    }

    pub fn label(&self, code: i64) -> Cow<'_, str> {
        match self {
            Set::Names { names, .. } => Cow::Borrowed(names.label(code as usize - 1)),
            Set::Padded { values, labels, .. }
                if let Some(position) = values.get_index_of(&code) =>
            {
                Cow::Borrowed(&labels[position])
            }
            _ => code.to_string().into(),
        }
    }

    /// What a variable holds when it stands for this element.
    pub fn value(&self, code: i64) -> f64 {
        self.named().and_then(|labels| labels.decimal(code as usize - 1)).unwrap_or(code as f64)
    }

    pub fn codes(&self) -> impl Iterator<Item = i64> {
        (0..self.len()).map(|position| self.code(position))
    }

    pub fn labels(&self) -> impl Iterator<Item = Cow<'_, str>> {
        self.codes().map(|code| self.label(code))
    }

    /// The declaration of a set whose elements have a spelling of their own.
    pub fn names(&self) -> Option<Id> {
        match self {
            Set::Names { id, .. } | Set::Padded { id, .. } => Some(*id),
            Set::Range(..) | Set::Integers(_) => None,
        }
    }

    /// Whether each element is coded by its own value, and not by its position.
    pub fn is_numeric(&self) -> bool {
        !matches!(self, Set::Names { .. })
    }

    /// What the labels say, if the elements are coded by their positions.
    #[inline]
    pub fn named(&self) -> Option<&Labels> {
        if let Set::Names { names, .. } = self { Some(names) } else { None }
    }

    /// Whether an element that is used as a number is its position.
    pub fn goes_by_position(&self) -> bool {
        self.named().is_some_and(|labels| !labels.are_decimals())
    }

    /// The set of these distinct labels, which are not all plain integers.
    pub fn of_labels(id: Id, labels: Ordered<Arc<str>>, is_from_data: bool) -> Self {
        let values: Option<Ordered<i64>> =
            labels.iter().map(|label| padded_integer(label)).collect();
        // `7` and `07` are distinct labels, but one number.
        if let Some(values) = values
            && values.len() == labels.len()
        {
            return Set::Padded { id, values, labels: labels.into_iter().collect() };
        }
        Set::Names { id, names: Labels::new(labels, is_from_data) }
    }
}

/// A whole number that doubles hold exactly.
#[inline]
pub fn whole(value: f64) -> Option<i64> {
    let truncated = value as i64;
    (truncated as f64 == value && value.abs() < WHOLE_BELOW).then_some(truncated)
}

/// `007` as well as `7`.
fn padded_integer(label: &str) -> Option<i64> {
    let digits = label.strip_suffix(".0").unwrap_or(label);
    if digits.starts_with('+') {
        return None;
    }
    let value: i64 = digits.parse().ok()?;
    whole(value as f64)
}

/// In a browser a `usize` has 32 bits. A count that is cut to those would slip past the limits.
pub fn saturated(count: i64) -> usize {
    usize::try_from(count.max(0)).unwrap_or(usize::MAX)
}
