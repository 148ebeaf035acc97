//! `cut`

use serde_json::json;

use super::input::ModelArgs;
use super::report::{Exit, Report, assignment, object};
use super::run_context::Context;
use crate::analysis::cut::test_cut;
use crate::analysis::diff::reformulate_with_any_epsilon;
use crate::analysis::named_values;
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::text::number;
use crate::solve::Lp;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// In the model's own names, such as '2*x + 3*y <= 15'
    #[arg(allow_hyphen_values = true)]
    inequality: String,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let loaded = self.model.load(context, [])?;
        let (model, cut) = (
            loaded.model(),
            loaded.formula(&Source::new("the inequality", &self.inequality), &context.options)?,
        );
        let (mip, options) = reformulate_with_any_epsilon(model, &context.options)?;
        let test = test_cut(model, &cut, &options)?;
        let mut text = match &test.counterexample {
            Some(values) => format!(
                "Not valid: it cuts off the solution {}.\n",
                assignment(named_values(model, values), 30)
            ),
            None if test.model_is_infeasible => {
                "Valid, but only because the model has no solution.\n".to_owned()
            }
            None => "Valid: every solution of the model satisfies it.\n".to_owned(),
        };
        text += &match &test.relaxation {
            Some(Lp::Optimal { values, .. }) => {
                format!(
                    "It {} the LP optimum, {}.\n",
                    if test.cuts_relaxation { "cuts off" } else { "does not cut off" },
                    assignment(named_values(model, values), 12)
                )
            }
            Some(_) => "The LP relaxation has no optimum to cut off.\n".to_owned(),
            None => "The LP relaxation was not solved.\n".to_owned(),
        };
        let (before, after) = (
            test.relaxation.as_ref().and_then(Lp::objective),
            test.tightened.as_ref().and_then(Lp::objective),
        );
        if let Some((before, after)) = before.zip(after).filter(|_| test.cuts_relaxation) {
            text += &format!("With it the LP bound goes from {} to {}.\n", number(before), number(after));
        }
        if let Some(epsilon) = mip.trace.epsilon {
            text +=
                &format!("The model's strict comparisons were read with epsilon = {}.\n", number(epsilon));
        }
        let valid = test.counterexample.is_none();
        let json = json!({"valid": valid, "cuts_relaxation": test.relaxation.as_ref().map(|_| test.cuts_relaxation), "relaxation": before, "relaxation_with_cut": after});
        let mut report = Report::new(if valid { Exit::Yes } else { Exit::No }, json, text);
        if let Some(values) = &test.counterexample {
            report.json["counterexample"] = object(
                (0..model.domains.len()).map(|index| (model.variable_names.get(index), values[index])),
            );
        }
        report.warn(loaded.warnings());
        Ok(report)
    }
}
