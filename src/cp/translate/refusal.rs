//! Why a model is not for the CP engine. A refusal gets its names and its words afterwards.

use crate::base::error::Error;
use crate::model::{Model, Part};

pub type Result<T> = std::result::Result<T, Refusal>;

#[derive(Debug)]
pub enum Refusal {
    /// This continuous variable might have to be a fraction.
    Fractional(usize),
    /// This variable of the model lacks its upper bound (true) or its lower, declared or implied.
    Unbounded(usize, bool),
    /// So does a function's value, in this part.
    UnboundedFunction(Option<Part>),
    /// This variable has a bound that is too large.
    Wide(usize),
    /// A number is no short fraction, so that no scaling makes it whole.
    Inexact(f64),
    /// A sum could overflow. Without a part, it is in the one at hand.
    TooLarge(Option<Part>),
    /// No engine could take it.
    Meaningless,
    /// A limit, or a stop.
    Other(Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Refusal::Other(error)
    }
}

impl Refusal {
    /// `part` is the one at hand.
    pub fn worded(self, mut part: Option<Part>, model: &Model) -> Error {
        let variable = |index: usize| format!("`{}`", model.variable_names.get(index));
        let mut span = None;
        let reason = match self {
            Refusal::Fractional(index) => {
                format!("{} is continuous, and might have to be a fraction", variable(index))
            }
            Refusal::Unbounded(index, is_upper) => {
                span = model.variable_names.span(index);
                let side = if is_upper { "an upper" } else { "a lower" };
                format!("{} needs {side} bound", variable(index))
            }
            Refusal::UnboundedFunction(other) => {
                part = other;
                "the variables in its functions need declared bounds".to_owned()
            }
            Refusal::Wide(index) => {
                span = model.variable_names.span(index);
                format!("{} has a bound past 1e14", variable(index))
            }
            Refusal::Inexact(number) => format!("{number} is no short decimal or fraction"),
            Refusal::TooLarge(other) => {
                part = other.or(part);
                "scaled to whole numbers, it can pass 1e14".to_owned()
            }
            Refusal::Meaningless => "it is neither linear nor logical".to_owned(),
            Refusal::Other(error) => return error,
        };
        let subject = match part {
            Some(part) => format!("`{}`", model.part_name(part)),
            None => "this model".to_owned(),
        };
        let error = Error::invalid(format!("the CP engine cannot take {subject}: {reason}"));
        model.locate(error, span.or(part.and_then(|part| model.part_span(part))))
    }
}
