//! Rounds of cuts as text, as part of a page, and as a picture.

use dashu_ratio::RBig;
use maud::{Markup, html};

use super::{CutKind, CuttingPlanes, Derivation, End, Optimum};
use crate::base::remedy::Wording;
use crate::base::text::counted;
use crate::model::Status;
use crate::questions::inputs::Inputs;
use crate::questions::lp::spell::{Notation, point, with_decimals};
use crate::questions::plane::{Marks, Plane};
use crate::render::page::{figure, headline, printout};
use crate::render::report::display_as_text;
use crate::render::table::aligned;
use crate::render::{Conclusion, Present};

display_as_text!(CuttingPlanes);

impl Present for CuttingPlanes {
    fn text(&self, wording: Wording) -> String {
        format!("{}\n\n{}", self.headline(), self.working(wording))
    }

    fn conclusion(&self) -> Conclusion {
        match self.end {
            End::NoOptimum => Conclusion::No,
            End::Stopped => Conclusion::Undecided,
            _ => Conclusion::Yes,
        }
    }
}

impl CuttingPlanes {
    fn headline(&self) -> String {
        let noun = if self.kind == CutKind::Gomory { "Gomory cut" } else { "cover cut" };
        let cuts = counted(self.rounds.iter().map(|round| round.0.len()).sum::<usize>(), noun);
        let rounds = counted(self.rounds.len(), "round");
        let bound = |point: &[RBig]| self.lp.value_at(point);
        match (&self.first, self.last()) {
            (Err(status), _) => format!("No cut: the LP relaxation is {status}"),
            (Ok(first), _) if self.rounds.is_empty() => {
                format!("No cut: the LP bound stays at {}", bound(first))
            }
            (Ok(first), Ok(last)) => {
                format!(
                    "{cuts} in {rounds}: the LP bound goes from {} to {}",
                    bound(first),
                    bound(last)
                )
            }
            (Ok(_), Err(_)) => format!("{cuts} in {rounds}: the LP becomes infeasible"),
        }
    }

    fn working(&self, wording: Wording) -> String {
        let mut text = format!("{}\n", self.spelt("The LP relaxation", &self.first));
        text.extend(self.lp.readings.iter().map(|line| format!("{line}\n")));
        if self.kind == CutKind::Gomory && !self.rounds.is_empty() {
            text += "The rows come from the last tableau of the simplex method. A slack has the \
                name of its constraint.\n";
        }
        for (round, (cuts, optimum)) in (1..).zip(&self.rounds) {
            for Derivation { from, working, cut } in cuts {
                let inequality = Notation::Text.row(cut, &self.lp.names());
                let steps =
                    working.iter().map(|[step, result]| vec![format!("  {step}"), result.clone()]);
                let steps: Vec<_> =
                    steps.chain([vec!["  the cut".to_owned(), inequality]]).collect();
                text +=
                    &format!("\n{}, in round {round}, from {from}\n{}", cut.name, aligned(&steps));
            }
            text +=
                &format!("\n{}\n", self.spelt(&format!("After round {round}, the LP"), optimum));
        }
        text + &self.ending(wording)
    }

    fn spelt(&self, subject: &str, optimum: &Optimum) -> String {
        match optimum {
            Ok(at) => {
                let value = with_decimals(&self.lp.value_at(at));
                format!("{subject} has the optimum {value} at {}.", point(&self.lp.names(), at))
            }
            Err(status) => format!("{subject} is {status}."),
        }
    }

    fn ending(&self, wording: Wording) -> String {
        let line = match self.end {
            End::NoOptimum if *self.last() == Err(Status::Infeasible) => {
                "So the model has no solution."
            }
            End::NoOptimum => "There is no optimum to cut off.",
            End::Whole if !self.lp.has_integers() => {
                "The model has no integer variable, so there is nothing to cut off."
            }
            End::Whole => {
                "The integer variables are whole there, so that is the optimum of the MIP."
            }
            End::NoCut if self.kind == CutKind::Cover => "That point breaks no cover inequality.",
            End::NoCut => "No row gives a cut, because the LP has free variables and no vertex.",
            End::OutOfRounds => {
                return format!(
                    "That point is still fractional. Raise {} to go on.\n",
                    wording.control("rounds")
                );
            }
            End::LongNumbers => {
                "The rounds end here, because the next cuts have hundreds of digits."
            }
            End::Stopped => "The next round was stopped before its end.",
        };
        format!("{line}\n")
    }

    /// For a model with two variables: the feasible region, with the cuts and the last LP optimum.
    pub fn svg(&self) -> Option<String> {
        let last = self.last().clone().ok();
        let plane = Plane::of(self.document.model(), &self.lp)?.showing(last.as_slice());
        let cuts =
            self.rounds.iter().flat_map(|round| &round.0).map(|each| each.cut.clone()).collect();
        let marks = Marks { cuts, level: last.clone(), lp_optimum: last, ..Marks::default() };
        Some(plane.drawing(&marks).svg(self.document.name()).into_string())
    }

    pub(crate) fn markup(&self, inputs: &Inputs, wording: Wording) -> Markup {
        html! {
            (headline(&self.headline(), self.conclusion()))
            (inputs.markup())
            @if let Some(picture) = self.svg() { (figure(&picture)) }
            (printout(&self.working(wording)))
        }
    }
}
