//! The dual in words: the model, the reason for each sign, and complementary slackness.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{Complement, Dual};
use crate::base::remedy::Wording;
use crate::base::text::{counted, some_of};
use crate::mip::simplify::RowSense;
use crate::model::{Sense, Status};
use crate::questions::inputs::Inputs;
use crate::questions::lp::{MOST_READABLE, Variable};
use crate::render::page::{headline, paragraphs, source_text, table};
use crate::render::report::display_as_text;
use crate::render::table::{aligned, row};
use crate::render::{Conclusion, Present};

const MOST_NAMES: usize = 6;
const SLACKNESS: &str =
    "At the two optima, each row of these tables has a 0 in it. That is complementary slackness.";

display_as_text!(Dual);

impl Present for Dual {
    fn text(&self, _: Wording) -> String {
        let mut text =
            format!("{}\n\n{}\n{}\n", self.headline(), self.model_text(), self.rules().join("\n"));
        text += &format!("\n{}\n", self.verdict());
        for rows in self.tables() {
            text += &format!("\n{}", aligned(&rows));
        }
        text
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::Yes
    }
}

impl Dual {
    fn headline(&self) -> String {
        let of = if self.primal.caveat().is_some() { " of the LP relaxation" } else { "" };
        let variables = counted(self.dual.variables.len(), "variable");
        format!("The dual{of} has {variables} and {}", counted(self.dual.rows.len(), "constraint"))
    }

    /// Why each variable and each constraint of the dual has its sign.
    pub(super) fn rules(&self) -> Vec<String> {
        let is_maximum = self.primal.objective.sense == Sense::Maximize;
        let [primal, dual] =
            if is_maximum { ["maximum", "minimum"] } else { ["minimum", "maximum"] };
        let mut lines = vec![format!(
            "The primal is a {primal}, so the dual is a {dual}. Its costs are the primal's \
             right sides, \
             and its right sides are the primal's costs."
        )];
        if self
            .primal
            .rows
            .iter()
            .any(|row| row.name.ends_with(".lower") || row.name.ends_with(".upper"))
        {
            lines.push(
                "A bound other than 0 counts as a constraint, and has a dual variable. A variable \
                 that has no other bound then counts as free."
                    .to_owned(),
            );
        }
        lines.extend_from_slice(&self.primal.readings);
        let mut groups: IndexMap<String, Vec<&str>> = IndexMap::new();
        for (row, variable) in self.primal.rows.iter().zip(&self.dual.variables) {
            let why = match row.sense {
                RowSense::Eq => "its right side can move the optimum either way".to_owned(),
                _ => {
                    let direction = if variable.lower.is_some() { "raise" } else { "lower" };
                    format!("a larger right side can only {direction} the {primal}")
                }
            };
            let rule = format!(
                "{} has a dual variable that is {}, since {why}",
                kind(row.sense),
                sign(variable)
            );
            groups.entry(rule).or_default().push(&row.name);
        }
        for (variable, row) in self.primal.variables.iter().zip(&self.dual.rows) {
            let rule = format!(
                "A variable that is {} gives the dual {}",
                sign(variable),
                kind(row.sense).to_lowercase()
            );
            groups.entry(rule).or_default().push(&variable.name);
        }
        lines.extend(
            groups
                .into_iter()
                .map(|(rule, names)| format!("{rule}: {}.", some_of(names, MOST_NAMES))),
        );
        lines
    }

    fn verdict(&self) -> String {
        match (self.statuses(), self.optimum()) {
            (_, Some(optimum)) => format!("Both LPs have the optimum {optimum}.\n{SLACKNESS}"),
            (Some([Status::Unbounded, _]), _) => {
                "The primal is unbounded, so the dual is infeasible.".into()
            }
            (Some([_, Status::Unbounded]), _) => {
                "The primal is infeasible, and the dual is unbounded.".into()
            }
            (Some(_), _) => "The primal and the dual are both infeasible.".into(),
            (None, _) => format!(
                "The two LPs were not solved. That is done only for at most {MOST_READABLE} \
                 constraints and \
                 variables, whose numbers are short decimals or fractions."
            ),
        }
    }

    fn tables(&self) -> Vec<Vec<Vec<String>>> {
        let of_rows = |Complement { name, slack, value }| row![name, slack, value];
        let of_variables = |Complement { name, slack, value }| row![name, value, slack];
        let constraints = [row!["constraint", "slack", "dual variable"]].into_iter();
        let variables = [row!["variable", "value", "slack in the dual"]].into_iter();
        let tables: [Vec<_>; 2] = [
            constraints.chain(self.constraints().into_iter().map(of_rows)).collect(),
            variables.chain(self.variables().into_iter().map(of_variables)).collect(),
        ];
        tables.into_iter().filter(|rows| rows.len() > 1).collect()
    }

    pub(crate) fn markup(&self, inputs: &Inputs) -> Markup {
        html! {
            (headline(&self.headline(), self.conclusion()))
            (inputs.markup())
            (source_text(&self.model_text()))
            (paragraphs(&self.rules().join("\n")))
            h3 { "The two optima" }
            (paragraphs(&self.verdict()))
            div.tables { @for rows in self.tables() { (table(&rows)) } }
        }
    }
}

fn kind(sense: RowSense) -> &'static str {
    match sense {
        RowSense::Le => "An “at most” constraint",
        RowSense::Ge => "An “at least” constraint",
        RowSense::Eq => "An equation",
    }
}

fn sign(variable: &Variable) -> &'static str {
    match (&variable.lower, &variable.upper) {
        (Some(_), _) => "at least 0",
        (_, Some(_)) => "at most 0",
        _ => "free",
    }
}
