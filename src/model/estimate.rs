//! How an expression with helpers may stand to the value that it stands for.

use super::Relation;

/// It can always equal the true value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Estimate {
    Over,
    Under,
    Exact,
}

impl Estimate {
    /// If such an estimate of a left side stands in the relation, so does its true value.
    pub fn safe_for(relation: Relation) -> Self {
        match relation {
            Relation::Le | Relation::Lt => Estimate::Over,
            Relation::Ge | Relation::Gt => Estimate::Under,
            Relation::Eq | Relation::Ne => Estimate::Exact,
        }
    }

    /// How it stands to the true value.
    pub fn relation(self) -> Relation {
        match self {
            Estimate::Over => Relation::Ge,
            Estimate::Under => Relation::Le,
            Estimate::Exact => Relation::Eq,
        }
    }

    pub fn opposite(self) -> Self {
        self.times(-1.0)
    }

    pub fn times(self, factor: f64) -> Self {
        match self {
            Estimate::Over if factor < 0.0 => Estimate::Under,
            Estimate::Under if factor < 0.0 => Estimate::Over,
            same => same,
        }
    }
}
