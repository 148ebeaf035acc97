//! A solve or a relaxation in words: the verdict, the values or the model's own output, and the
//! work.

use super::Answer;
use super::inquiry::{Inquiry, Main};
use super::output::{Output, Workings};
use super::relax::{LpPoint, Relaxation};
use crate::base::options::Solver;
use crate::base::remedy::Wording;
use crate::base::text::{counted, number};
use crate::model::{
    Dominance, Model, Outcome, Part, Proof, Solution, Structure, StructureKind, Values,
};
use crate::questions::decided::Decided;
use crate::questions::duals::Duals;
use crate::questions::optima::Optima;
use crate::render::report::{display_as_text, doubt_lines, listing};
use crate::render::table::row;
use crate::render::{Conclusion, Numerals, Present};

const INFEASIBLE: &str = "Infeasible: the constraints cannot all hold";

display_as_text!(Answer, Relaxation);

impl Present for Answer {
    fn text(&self, wording: Wording) -> String {
        self.head(false, wording) + &self.body(wording) + &self.foot(wording)
    }

    fn conclusion(&self) -> Conclusion {
        if self.output.was_stopped { Conclusion::Undecided } else { self.status().into() }
    }
}

impl Present for Relaxation {
    fn text(&self, wording: Wording) -> String {
        self.head() + &self.body(wording) + &work(&self.workings, wording)
    }

    fn conclusion(&self) -> Conclusion {
        self.outcome.status().into()
    }
}

impl Present for Inquiry {
    fn text(&self, wording: Wording) -> String {
        // The list has each solution's output, and a count asks for none.
        let is_listed = self.optima.as_ref().is_some_and(Optima::has_output);
        let body = match &self.main {
            Main::Solved(_) if is_listed || self.tally.is_some() => String::new(),
            Main::Solved(answer) => answer.body(wording),
            Main::Relaxed(lp) => lp.body(wording),
        };
        let follow_ups = [
            self.found_duals().map(|duals| duals.text(wording)),
            self.ray.as_ref().map(|ray| ray.text(wording)),
            self.optima.as_ref().map(|optima| optima.text(wording)),
            self.tally.as_ref().filter(|_| self.optima.is_none()).map(|tally| tally.text(wording)),
            self.conflict.as_ref().map(|conflict| conflict.text(wording)),
        ];
        let follow_ups: String = follow_ups.into_iter().flatten().collect();
        self.head(wording) + &body + &follow_ups + &self.foot(wording)
    }

    fn conclusion(&self) -> Conclusion {
        if self.optima_were_cut_short || matches!(self.duals, Some(Err(_))) {
            return Conclusion::Undecided;
        }
        match &self.main {
            Main::Solved(answer) => answer.conclusion(),
            Main::Relaxed(relaxation) => relaxation.conclusion(),
        }
    }

    /// Those of the duals have the point's too.
    fn numerals(&self) -> &Numerals {
        let of_duals = self.found_duals().map(Duals::numerals).filter(|it| !it.have_failed());
        of_duals.unwrap_or(self.main.numerals())
    }
}

impl Inquiry {
    pub(super) fn head(&self, wording: Wording) -> String {
        match &self.main {
            Main::Solved(answer) => answer.head(self.conflict.is_some(), wording),
            Main::Relaxed(lp) => lp.head(),
        }
    }

    pub(super) fn foot(&self, wording: Wording) -> String {
        match &self.main {
            Main::Solved(answer) => answer.foot(wording),
            Main::Relaxed(lp) => work(&lp.workings, wording),
        }
    }
}

impl Answer {
    fn head(&self, has_conflict: bool, wording: Wording) -> String {
        if !self.was_solved {
            return String::new();
        }
        let mut text = self.headline(has_conflict, wording) + &for_epsilon(&self.workings) + "\n";
        text += &doubt_lines(self.doubt());
        match &self.verdict.confirmation {
            Some(Ok(())) => {
                text + "Confirmed: the MIP solver and the CP engine each proved this answer.\n"
            }
            Some(Err(why)) => text + &format!("Not confirmed: {}.\n", why.with_its_hint()),
            None => text,
        }
    }

    fn body(&self, wording: Wording) -> String {
        if !self.was_solved {
            return written(&self.output).unwrap_or_default();
        }
        body(self.solution().map(Solution::values), &self.output, &self.numerals, wording)
    }

    fn foot(&self, wording: Wording) -> String {
        match self.proof() {
            Some(Proof::Exact) => work(&self.workings, wording) + "Proved in exact arithmetic.\n",
            _ if self.was_solved => work(&self.workings, wording),
            _ => String::new(),
        }
    }

    fn headline(&self, has_conflict: bool, wording: Wording) -> String {
        let model = self.document.model();
        let verified = |best: &Solution| {
            let later = best.objectives(model).into_iter().skip(1);
            let later: String =
                later.map(|(name, value)| format!(", then {name} = {}", number(value))).collect();
            format!(
                "{}{later} (solution verified)",
                value(model, self.numerals.spell(best.objective))
            )
        };
        let is_stopped = self.doubt().is_none_or(|doubt| doubt.is_stop());
        let found = match self.verdict.outcome() {
            Outcome::Optimal(best) => return format!("Optimal: {}", verified(best)),
            Outcome::Infeasible if has_conflict => return INFEASIBLE.to_owned(),
            Outcome::Infeasible => {
                return format!("{INFEASIBLE}; {} names a conflict", wording.control("why"));
            }
            Outcome::Unbounded => {
                return unbounded(self.verdict.last_stage.as_deref().unwrap_or(model));
            }
            Outcome::Feasible(best) if is_stopped => {
                format!("Feasible: stopped at {}", verified(best))
            }
            Outcome::Feasible(best) => format!("Feasible: {}", verified(best)),
            Outcome::Unknown if is_stopped => {
                "Unknown: stopped before a solution was found".to_owned()
            }
            Outcome::Unknown => "Unknown: no solution was found".to_owned(),
        };
        let Some((bound, goal)) = self.bound().zip(model.objective.as_ref()) else { return found };
        let side = if model.sign() > 0.0 { "lower" } else { "upper" };
        format!("{found}; {side} bound on {}: {}", goal.name, number(bound))
    }
}

impl Relaxation {
    fn head(&self) -> String {
        let model = self.document.model();
        let headline = match &self.outcome {
            Decided::Optimal(point) => {
                format!("LP relaxation: {}", value(model, self.numerals.spell(point.objective())))
            }
            Decided::Infeasible => INFEASIBLE.to_owned(),
            Decided::Unbounded => unbounded(model),
        };
        format!("{headline}{}\n", for_epsilon(&self.workings))
    }

    fn body(&self, wording: Wording) -> String {
        body(self.point().map(LpPoint::values), Output::none(), &self.numerals, wording)
    }
}

fn value(model: &Model, objective: String) -> String {
    match &model.objective {
        Some(goal) => format!("{} = {objective}", goal.name),
        None => "every constraint holds".to_owned(),
    }
}

fn unbounded(model: &Model) -> String {
    format!("Unbounded: `{}` can be improved without end", model.part_name(Part::Objective))
}

fn for_epsilon(workings: &Workings) -> String {
    workings
        .epsilon
        .map(|epsilon| format!(", for epsilon = {}", number(epsilon)))
        .unwrap_or_default()
}

/// The model's own output, or else the values that are not 0. That output has no fractions.
fn body(values: Option<Values>, output: &Output, numerals: &Numerals, wording: Wording) -> String {
    let text = written(output).filter(|_| !numerals.are_fractions()).unwrap_or_else(|| {
        let nonzero = values.into_iter().flat_map(Values::nonzero);
        listing(nonzero.map(|(name, value)| row![name, "=", numerals.spell(value)]), wording)
    });
    if text.is_empty() { text } else { format!("\n{text}") }
}

pub(crate) fn written(output: &Output) -> Option<String> {
    (!output.text.is_empty()).then(|| format!("{}\n", output.text.trim_end_matches('\n')))
}

fn work(workings: &Workings, wording: Wording) -> String {
    let Workings { solver, size, nodes, seconds, dominance, recognised, .. } = workings;
    let recognised: String = recognised.iter().map(|found| found.notice() + "\n").collect();
    if *solver == Some(Solver::Cp) {
        let decisions = counted(nodes, "decision");
        return format!("\n{decisions}, {seconds:.3} s, by the CP engine\n{recognised}");
    }
    if solver.is_none() && size.columns == 0 {
        return format!("\n{seconds:.3} s\n");
    }
    let by = solver.map(|solver| format!(", by {}", solver.name())).unwrap_or_default();
    let mut text = format!(
        "\n{}, {}, {}, {}, {seconds:.3} s{by}\n",
        counted(size.rows, "row"),
        counted(size.columns, "column"),
        counted(size.nonzeros, "nonzero"),
        counted(nodes, "node")
    );
    if let Some(dominance) = dominance {
        text += &(dominance.notice(wording) + "\n");
    }
    text + &recognised
}

impl Structure {
    fn notice(&self) -> String {
        let Structure { kind, source, sizes } = self;
        let [least, most] =
            [sizes.iter().min(), sizes.iter().max()].map(|x| x.copied().unwrap_or(0));
        let size = if least == most { most.to_string() } else { format!("{least} to {most}") };
        let found = match kind {
            StructureKind::Machine => {
                format!("{} of {size} tasks", counted(sizes.len(), "machine"))
            }
            StructureKind::Rectangles => format!("{size} rectangles that must not overlap"),
            StructureKind::Bins => format!("a choice among {size} bins that are all alike"),
            StructureKind::Circuit => {
                return format!("The subtours of {source} were cut off in rounds.");
            }
        };
        format!("Recognised in {source}: {found}.")
    }
}

impl Dominance {
    pub(crate) fn notice(&self, wording: Wording) -> String {
        let Dominance { source, dropped, branches } = self;
        let switch = wording.choice("without", "dominance");
        format!(
            "Dominance dropped {dropped} of the {branches} branches of {source}; {switch} keeps \
             them."
        )
    }
}
