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
    /// Something that `decompose` should have replaced.
    Undecomposed,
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
            Fault::NotFinite => invalid("has a number that is not finite").advise(
                "`inf` can only be a bound, or the cost of a variable in a sum; elsewhere leave \
                 the entry out with a condition, as in `{i,j | cost < inf}`",
            ),
            Fault::NotBinary(variable) => {
                let name = model.variable_names.get(variable);
                invalid(&format!("uses `{name}` as a truth value, but it is not binary"))
            }
            Fault::EmptyMax => invalid("takes the maximum or minimum of nothing"),
            Fault::Undecomposed => invalid("is neither linear nor logical"),
            Fault::Overflow => invalid("has numbers that are too large"),
            Fault::MissingBound(variable, side) => {
                model.missing_bound(part, variable as usize, side == Side::Upper)
            }
            Fault::NeedsEpsilon => {
                let what = "needs a strict comparison (`<`, `>`, `<>`, or a negated `<=`) of \
                    values that need not be whole, which a MIP cannot express";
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
