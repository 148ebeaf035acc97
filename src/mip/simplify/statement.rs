//! What simplifying gives: all that is still to be said, in an order in which it can be said.

use super::{Condition, Helper, Linear, RowSense};

#[derive(Debug)]
pub enum Statement {
    /// The next helper variable.
    Introduce(Helper),
    /// The top of this helper's range is a bound that must be declared.
    Cap(u32),
    /// `difference (sense) 0` always holds.
    Compare { difference: Linear, sense: RowSense, purpose: Purpose },
    /// `difference = 0` always holds, but its constant may be off by `error`.
    LooseEquation { difference: Linear, error: f64 },
    /// The condition always holds.
    Require(Condition),
    /// Where a binary variable has this value, the condition holds.
    Implies { variable: u32, truth: bool, condition: Condition },
    /// `margin >= 0` where the 0/1 value `idle` is 0. Elsewhere it is at least `-shortfall`.
    Follows { margin: Linear, idle: Linear, shortfall: Linear },
}

/// Why a comparison is stated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The model says so.
    Written,
    /// It stands for a strict one.
    Strict,
    /// It ties a helper to a maximum.
    Max,
    /// It ties binaries to the values of an integer, for an `alldiff`.
    AllDifferent,
    /// It does the same for a construct.
    Values,
}

impl Statement {
    pub fn compare(difference: Linear, sense: RowSense, purpose: Purpose) -> Self {
        Statement::Compare { difference, sense, purpose }
    }

    /// Changes the number of each variable. The change must keep their order.
    pub fn renumber(&mut self, number: &impl Fn(u32) -> u32) {
        match self {
            Statement::Introduce(helper) => {
                for argument in &mut helper.arguments {
                    argument.renumber(number);
                }
            }
            Statement::Cap(variable) => *variable = number(*variable),
            Statement::Compare { difference, .. } | Statement::LooseEquation { difference, .. } => {
                difference.renumber(number);
            }
            Statement::Require(condition) => condition.renumber(number),
            Statement::Implies { variable, condition, .. } => {
                *variable = number(*variable);
                condition.renumber(number);
            }
            Statement::Follows { margin, idle, shortfall } => {
                for linear in [margin, idle, shortfall] {
                    linear.renumber(number);
                }
            }
        }
    }
}
