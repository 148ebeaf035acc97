//! What comes with an answer: the work that was done, and the model's own output.

use serde::{Serialize, Serializer};

use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::{Exact, Options, Solver};
use crate::mip::{Mip, Size};
use crate::model::{Dominance, Solution, Structure};
use crate::questions::document::Document;

/// How an answer came about.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Workings {
    /// The engine that gave the answer, if one was asked.
    pub solver: Option<Solver>,
    /// Of the MIP that the model became, whichever engine answered. It is all 0 if none was built,
    /// as for a large `Cumulative` that the CP engine answered.
    #[serde(serialize_with = "if_built")]
    pub size: Size,
    /// Of branch and bound, or the CP engine's decisions.
    pub nodes: u64,
    /// From the question to the answer.
    pub seconds: f64,
    /// The epsilon, if the answer depends on it.
    pub epsilon: Option<f64>,
    /// What [`Shortcut::Dominance`](crate::Shortcut::Dominance) dropped, if anything.
    pub dominance: Option<Dominance>,
    /// The structures for which the engine used a method of its own.
    pub recognised: Vec<Structure>,
}

fn if_built<S: Serializer>(size: &Size, serializer: S) -> Result<S::Ok, S::Error> {
    Some(size).filter(|&&size| size != Size::default()).serialize(serializer)
}

impl Workings {
    pub(super) fn of(rows: Option<&Mip>, solver: Solver, options: &Options) -> Self {
        let is_replaced = solver != Solver::Cp && options.settings.exact == Exact::Always;
        Self {
            solver: (!is_replaced).then_some(solver),
            size: rows.map(Mip::size).unwrap_or_default(),
            epsilon: rows.filter(|_| solver != Solver::Cp).and_then(|mip| mip.trace.epsilon),
            ..Self::default()
        }
    }
}

/// What a model's `Write` and `Draw` statements made of an answer.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Output {
    /// What they wrote.
    #[serde(rename = "output")]
    pub text: String,
    /// What they drew, as SVG.
    #[serde(skip)]
    pub picture: Option<String>,
    /// What looked like a slip in them.
    #[serde(skip)]
    pub warnings: Vec<Error>,
    /// Time ran out, so that there is no text and no picture.
    #[serde(skip)]
    pub was_stopped: bool,
}

impl Output {
    /// For an answer that runs no statements.
    pub(crate) fn none() -> &'static Self {
        static NONE: Output =
            Output { text: String::new(), picture: None, warnings: Vec::new(), was_stopped: false };
        &NONE
    }
}

impl Document {
    /// Runs the output statements on each solution, as long as there is time.
    pub(crate) fn outputs(&self, solutions: &[Solution], options: &Options) -> Result<Vec<Output>> {
        let options = options.with_overtime("writing");
        let mut outputs = Vec::new();
        let mut bytes = 0;
        for solution in solutions {
            let output = self.output(&solution.values, &options)?;
            bytes += output.text.len() + output.picture.as_ref().map_or(0, String::len);
            options.settings.limits.check(Limit::Bytes, bytes)?;
            if output.was_stopped {
                break;
            }
            outputs.push(output);
            if options.control.check("writing").is_err() {
                break;
            }
        }
        Ok(outputs)
    }

    /// Runs the output statements, with these values for the variables.
    pub(super) fn output(&self, values: &[f64], options: &Options) -> Result<Output> {
        let Some(program) = self.program() else { return Ok(Output::default()) };
        match program.output(values, &options.with_overtime("writing")) {
            Ok(output) => {
                let is_drawn = !output.drawing.shapes.is_empty();
                let picture = is_drawn.then(|| output.drawing.svg(self.name()).into_string());
                Ok(Output {
                    text: output.text,
                    picture,
                    warnings: output.warnings,
                    was_stopped: false,
                })
            }
            Err(error) if error.is_stop() => {
                let warnings = vec![Error::new(error.kind(), "the output statements were stopped")];
                Ok(Output { warnings, was_stopped: true, ..Output::default() })
            }
            Err(error) => Err(error),
        }
    }
}
