//! Negation normal form: `and` and `or` over literals and linear comparisons.
//!
//! Negations have been pushed down, so that only the direction that a model needs is ever
//! generated.

use super::Linear;
use crate::base::deep;

/// No `All` stands directly in an `All`, and no `Any` in an `Any`. An empty `All` is true, and an
/// empty `Any` false.
#[derive(Debug)]
pub enum Condition {
    /// A binary variable has this value.
    Literal(u32, bool),
    /// The expression is at most zero.
    Inequality(Box<Linear>),
    /// The expression is zero.
    Equation(Box<Linear>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
}

impl Condition {
    pub fn constant(truth: bool) -> Self {
        if truth { Condition::All(Vec::new()) } else { Condition::Any(Vec::new()) }
    }

    pub fn all(items: Vec<Condition>) -> Self {
        Self::junction(items, true)
    }

    pub fn any(items: Vec<Condition>) -> Self {
        Self::junction(items, false)
    }

    /// `all` of the items, or else `any`.
    pub fn junction(items: Vec<Condition>, is_all: bool) -> Self {
        let mut flat = Vec::new();
        for item in items {
            match (item, is_all) {
                // Taking the first list over keeps a long chain from being copied at each link.
                (Condition::All(inner), true) | (Condition::Any(inner), false)
                    if flat.is_empty() =>
                {
                    flat = inner;
                }
                (Condition::All(inner), true) | (Condition::Any(inner), false) => {
                    flat.extend(inner);
                }
                (Condition::All(inner) | Condition::Any(inner), _) if inner.is_empty() => {
                    return Self::constant(!is_all);
                }
                (item, _) => flat.push(item),
            }
        }
        if flat.len() == 1 {
            flat.remove(0)
        } else if is_all {
            Condition::All(flat)
        } else {
            Condition::Any(flat)
        }
    }

    pub fn conjuncts(&self) -> &[Condition] {
        match self {
            Condition::All(items) => items,
            single => std::slice::from_ref(single),
        }
    }

    pub fn into_conjuncts(self) -> Vec<Condition> {
        match self {
            Condition::All(items) => items,
            single => vec![single],
        }
    }

    pub fn renumber(&mut self, number: &impl Fn(u32) -> u32) {
        match self {
            Condition::Literal(variable, _) => *variable = number(*variable),
            Condition::Inequality(linear) | Condition::Equation(linear) => linear.renumber(number),
            Condition::All(items) | Condition::Any(items) => {
                for item in items {
                    deep(|| item.renumber(number));
                }
            }
        }
    }
}

/// A literal as a 0/1 expression.
pub fn literal_value(variable: u32, truth: bool) -> Linear {
    if truth { Linear::column(variable) } else { Linear::column(variable).complement() }
}
