//! The test of an inequality in words.

use maud::{Markup, html};

use super::dimension::Dimensions;
use super::{Cut, Separation, Validity};
use crate::base::remedy::Wording;
use crate::base::text::number;
use crate::questions::Inputs;
use crate::questions::solve::relax::LpPoint;
use crate::render::page::{figure, headline, paragraphs};
use crate::render::report::{assignment, display_as_text};
use crate::render::{Conclusion, Present};

const NO_FACET_TEST: &str = "Whether it is a facet is tested only for one linear <= or >=, in a \
    small model.\n";

display_as_text!(Cut);

impl Present for Cut {
    fn text(&self, _: Wording) -> String {
        let mut text = match &self.validity {
            Validity::Valid => "Valid: every solution of the model satisfies it.\n".to_owned(),
            Validity::Vacuous => "Valid, but only because the model has no solution.\n".to_owned(),
            Validity::Invalid(solution) => {
                let values = assignment(solution.values().nonzero(), 30);
                match solution.values().nonzero().next() {
                    Some(_) => format!("Not valid: it cuts off the solution {values}.\n"),
                    None => {
                        "Not valid: it cuts off the solution in which each variable is 0.\n".into()
                    }
                }
            }
        };
        match (self.dimensions, &self.validity) {
            (Some(dimensions), _) => text += &face(dimensions),
            (None, Validity::Valid) => text += NO_FACET_TEST,
            (None, _) => {}
        }
        let values = |point: &LpPoint| assignment(point.values().nonzero(), 12);
        text += &match &self.separation {
            Separation::CutsOff(point) => {
                format!("It cuts off the LP optimum, {}.\n", values(point))
            }
            Separation::Keeps(point) => {
                format!("It does not cut off the LP optimum, {}.\n", values(point))
            }
            Separation::NoOptimum => "The LP relaxation has no optimum to cut off.\n".to_owned(),
            Separation::Unsolved => "The LP relaxation was not solved.\n".to_owned(),
        };
        if let (Separation::CutsOff(point), Some(after)) = (&self.separation, self.bound_with_cut) {
            let before = number(point.objective());
            text += &format!("With it the LP bound goes from {before} to {}.\n", number(after));
        }
        if let Some(epsilon) = self.epsilon.map(number) {
            text +=
                &format!("The model's strict comparisons were read with epsilon = {epsilon}.\n");
        }
        text
    }

    fn conclusion(&self) -> Conclusion {
        if self.is_valid() { Conclusion::Yes } else { Conclusion::No }
    }
}

impl Cut {
    pub(crate) fn markup(&self, inputs: &Inputs) -> Markup {
        let text = self.text(Wording::default());
        let (first, others) = text.split_once('\n').unwrap_or_default();
        html! {
            (headline(first, self.conclusion()))
            (paragraphs(others))
            (inputs.markup())
            @if let Some(picture) = &self.picture { (figure(picture)) }
        }
    }
}

fn face(Dimensions { solutions, face }: Dimensions) -> String {
    let hull = format!("the convex hull of the solutions has dimension {solutions}");
    match face {
        ..0 => "It is no facet: no solution satisfies it with equality.\n".to_owned(),
        _ if face == solutions => {
            "It is no facet: every solution satisfies it with equality.\n".to_owned()
        }
        _ if face == solutions - 1 => {
            format!("It is a facet: {hull}, and its face has dimension {face}.\n")
        }
        _ => format!("It is no facet: {hull}, and its face only {face}.\n"),
    }
}
