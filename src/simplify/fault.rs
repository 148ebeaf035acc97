//! Why a rewrite cannot go on. Rewrites know no names, so a fault gets its words afterwards.

use super::Side;
use crate::base::error::{Error, ErrorKind};
use crate::base::remedy::Remedy;
use crate::base::text::number;
use crate::model::{Model, Part};

#[derive(Debug)]
pub enum Fault {
    ForeignVariable,
    NotFinite,
    NotBinary(usize),
    EmptyMax,
    Nonlinear,
    /// Each variable has its bound, but their sum has none in doubles.
    Overflow,
    MissingBound(u32, Side),
    NeedsEpsilon,
    EpsilonTooSmall {
        epsilon: f64,
        least: f64,
    },
    /// A limit, or a stop.
    Other(Error),
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Fault::Other(error)
    }
}

impl Fault {
    /// The error that names the constraint or the objective, and points at its text.
    pub fn blamed_on(self, part: Part, model: &Model) -> Error {
        let error =
            |kind, what: &str| Error::new(kind, format!("`{}` {what}", model.part_name(part)));
        let invalid = |what: &str| error(ErrorKind::Invalid, what);
        let unplaced = match self {
            Fault::ForeignVariable => invalid("uses a variable of another model"),
            Fault::NotFinite => invalid("has a number that is not finite"),
            Fault::NotBinary(variable) => {
                let name = model.variable_names.get(variable);
                invalid(&format!("uses `{name}` as a truth value, but it is not binary"))
            }
            Fault::EmptyMax => invalid("takes the maximum or minimum of nothing"),
            Fault::Nonlinear => invalid("multiplies two variables, and neither is 0 or 1"),
            Fault::Overflow => invalid("has numbers that are too large"),
            Fault::MissingBound(variable, side) => {
                let name = model.variable_names.get(variable as usize);
                let side = if side == Side::Upper { "an upper" } else { "a lower" };
                let advice = format!(
                    "declare bounds for `{name}`, or add a linear constraint that limits it; \
                     no M is guessed"
                );
                error(ErrorKind::MissingBound, &format!("needs {side} bound on `{name}`"))
                    .with_hint(advice)
            }
            Fault::NeedsEpsilon => {
                let what = "needs a strict comparison, written or made by negation, \
                            of values that are not whole";
                error(ErrorKind::NeedsEpsilon, what).with_remedy(Remedy::SetEpsilon)
            }
            Fault::EpsilonTooSmall { epsilon, least } => {
                let what =
                    format!("cannot tell an epsilon of {} from rounding error", number(epsilon));
                error(ErrorKind::NeedsEpsilon, &what).with_remedy(Remedy::RaiseEpsilon(least))
            }
            Fault::Other(error) => error,
        };
        model.locate(unplaced, model.part_span(part))
    }
}
