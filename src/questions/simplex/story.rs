//! The simplex method in words: the verdict, the standard form, and the reason for each step.

use dashu_ratio::RBig;

use super::method::{Ending, Pivot, PivotRule, Reason};
use super::standard::Kind;
use super::tableau::Tableau;
use super::{MOST_SHOWN, Simplex, StepForm};
use crate::base::fraction::size;
use crate::base::text::{counted, joined};
use crate::model::Sense;
use crate::questions::lp::spell::{Notation, point};

impl Simplex {
    pub(super) fn headline(&self) -> String {
        let taken = self.steps.iter().filter(|step| step.1.is_some()).count();
        let (pivots, name) = (counted(taken, "pivot"), &self.lp.objective.name);
        let lp = if self.lp.caveat().is_some() { "LP relaxation, optimal" } else { "Optimal" };
        let subject = if self.lp.caveat().is_some() { "The LP relaxation is" } else { "The LP is" };
        match &self.ending {
            Ending::Optimal => {
                let at = self.spelt(&self.point_of(self.last()));
                format!("{lp} after {pivots}: {name} = {} at {at}", self.last().value)
            }
            Ending::Infeasible => format!("{subject} infeasible, as phase 1 shows after {pivots}"),
            Ending::Unbounded(_) => format!("{subject} unbounded, as is seen after {pivots}"),
            Ending::Mistake(mistake) => {
                let [enters, leaves] = mistake.columns.map(|column| self.standard.names()[column]);
                format!(
                    "Pivot {}, {enters} for {leaves}, breaks a rule of the simplex method",
                    taken + 1
                )
            }
            Ending::TooManyPivots => {
                format!("Stopped after {MOST_SHOWN} pivots, which is all that are shown")
            }
        }
    }

    /// What a reader must know before the first tableau.
    pub(super) fn opening(&self) -> Vec<String> {
        let names = self.standard.names();
        let mut lines: Vec<String> = self.lp.caveat().map(String::from).into_iter().collect();
        lines.extend_from_slice(&self.lp.readings);
        lines.push("Each column is at least 0. A slack has the name of its constraint.".to_owned());
        for (variable, (constant, terms)) in self.lp.variables.iter().zip(&self.standard.variables)
        {
            let (name, sum) = (&variable.name, Notation::Text.sum(constant, terms, &names));
            if terms.len() > 1 {
                lines.push(format!("{name} is free, so it is written as {sum}."));
            } else if *name != sum {
                lines.push(format!("{name} is measured from its bound: {name} = {sum}."));
            }
        }
        if self.lp.variables.iter().any(|each| each.lower.is_some() && each.upper.is_some()) {
            lines.push(
                "Each upper bound is a row, with a slack whose name ends in .upper.".to_owned(),
            );
        }
        let artificial = &names[self.standard.first_artificial..];
        if !artificial.is_empty() {
            lines.push(format!(
                "The slacks give no feasible start. So phase 1 adds artificial columns, and \
                 minimises \
                 their sum: Infeasibility = {}.",
                artificial.join(" + ")
            ));
        }
        if self.form == StepForm::Tableau {
            lines.push(
                "The last row is an equation like the others, so it has each reduced cost with its \
                 sign turned."
                    .to_owned(),
            );
        }
        lines
    }

    pub(super) fn title(&self, number: usize) -> String {
        let noun = if self.form == StepForm::Tableau { "Tableau" } else { "Dictionary" };
        match self.steps[0].0.phase {
            1 => format!("{noun} {number}, phase {}", self.steps[number].0.phase),
            _ => format!("{noun} {number}"),
        }
    }

    /// The column whose ratios are shown beside a tableau.
    pub(super) fn entering(&self, number: usize) -> Option<usize> {
        match (self.steps[number].1, &self.ending) {
            (Some(pivot), _) => (pivot.reason != Reason::DrivingOut).then_some(pivot.column),
            _ if number + 1 < self.steps.len() => None,
            (_, Ending::Mistake(mistake)) => Some(mistake.columns[0]).filter(|&column| {
                column < self.last().costs.len() && self.last().gain(column) > RBig::ZERO
            }),
            _ => None,
        }
    }

    /// What is read from a tableau, and what is done next.
    pub(super) fn remarks(&self, number: usize) -> Vec<String> {
        let (tableau, pivot) = &self.steps[number];
        let mut lines = Vec::new();
        if let Some([earlier, _]) = self.cycle.filter(|cycle| cycle[1] == number) {
            lines.push(format!(
                "This is the basis of step {earlier} again, so the method is cycling. From here \
                 on, \
                 Bland's rule chooses the column."
            ));
        }
        match pivot {
            Some(pivot) => lines.extend(self.reasons(tableau, *pivot)),
            None if number + 1 < self.steps.len() => lines.extend(self.change_of_phase(tableau)),
            None => lines.extend(self.closing()),
        }
        lines
    }

    fn reasons(&self, tableau: &Tableau, Pivot { row, column, reason }: Pivot) -> Vec<String> {
        let names = self.standard.names();
        let (enters, leaves) = (names[column], names[tableau.basis[row]]);
        let effect = self.effect(tableau, column);
        let entry = match reason {
            Reason::Rule(PivotRule::Dantzig) => {
                format!("{enters} enters. {effect}, and no column does more.")
            }
            Reason::Rule(PivotRule::Bland) => {
                format!(
                    "{enters} enters, as the first column that improves the objective. {effect}."
                )
            }
            Reason::Given => format!("{enters} enters, as you chose. {effect}."),
            Reason::DrivingOut => {
                return vec![format!(
                    "{leaves} is 0, but it is still in the basis. {enters} takes its place, which \
                     moves nothing."
                )];
            }
        };
        let ratios: Vec<_> =
            (0..tableau.rows.len()).filter_map(|x| Some((x, tableau.ratio(x, column)?))).collect();
        let least = tableau.ratio(row, column).unwrap_or_default();
        let mut lines = vec![entry];
        if self.form == StepForm::Dictionary {
            let ratios =
                ratios.iter().map(|(x, ratio)| format!("{ratio} for {}", names[tableau.basis[*x]]));
            lines.push(format!("The ratio test gives {}.", joined(ratios, ", ")));
        }
        lines.push(format!(
            "{leaves} leaves. It has the least ratio, {least}, so it reaches 0 first."
        ));
        let tied = ratios.iter().filter(|(x, ratio)| *x != row && *ratio == least);
        let tied = joined(tied.map(|(x, _)| names[tableau.basis[*x]]), ", ");
        if least.is_zero() {
            lines.push(
                "The pivot is degenerate: it changes the basis, but not the point.".to_owned(),
            );
        } else if !tied.is_empty() {
            lines.push(format!("It ties with {tied}, so the next vertex is degenerate."));
        }
        lines
    }

    fn effect(&self, tableau: &Tableau, column: usize) -> String {
        let (objective, gain) = (self.objective_of(tableau), size(&tableau.costs[column]));
        match tableau.sense {
            _ if gain.is_zero() => format!("It leaves {objective} as it is"),
            Sense::Maximize => format!("Each unit raises {objective} by {gain}"),
            Sense::Minimize => format!("Each unit lowers {objective} by {gain}"),
        }
    }

    fn change_of_phase(&self, tableau: &Tableau) -> Vec<String> {
        let mut lines = vec![format!(
            "Infeasibility is 0, so this vertex is feasible. Phase 2 drops the artificial columns, \
             and takes up {}.",
            self.lp.objective.name
        )];
        for column in tableau.basis.iter().map(|&basic| &self.standard.columns[basic]) {
            if matches!(column.kind, Kind::Artificial) {
                lines.push(format!(
                    "The row of {} follows from the others, and is dropped.",
                    column.name
                ));
            }
        }
        lines
    }

    fn closing(&self) -> Vec<String> {
        let (last, names) = (self.last(), self.standard.names());
        let at = self.spelt(&self.point_of(last));
        match &self.ending {
            Ending::Optimal => {
                let mut lines = vec![format!(
                    "No column improves {}, so {at} is optimal.",
                    self.lp.objective.name
                )];
                lines.push(match &self.other_optimum {
                    Some(other) => format!(
                        "A column outside the basis has a reduced cost of 0, and there are other \
                         optima, such as {}.",
                        self.spelt(other)
                    ),
                    None => "It is the only optimum.".to_owned(),
                });
                if last.right.iter().any(RBig::is_zero) {
                    lines.push("The vertex is degenerate, since a basic column is 0.".to_owned());
                }
                lines
            }
            Ending::Infeasible => vec![format!(
                "No column lowers Infeasibility below {}. So the artificial columns cannot all \
                 be 0, \
                 and the LP has no solution.",
                last.value
            )],
            &Ending::Unbounded(column) => vec![
                format!(
                    "{} would enter. {}, but no row limits it.",
                    names[column],
                    self.effect(last, column)
                ),
                format!(
                    "So the LP is unbounded, along the ray from {at} in the direction {}.",
                    self.spelt(&self.direction().unwrap_or_default())
                ),
            ],
            Ending::Mistake(_) => {
                let mut pivots = self.steps.iter().filter_map(|step| step.1);
                let was_helped = pivots.any(|pivot| pivot.reason == Reason::DrivingOut);
                let remark = "Phase 1 had to end first, so your pivots go on from this tableau.";
                was_helped.then(|| remark.to_owned()).into_iter().chain(self.mistake()).collect()
            }
            Ending::TooManyPivots => vec!["More pivots would follow.".to_owned()],
        }
    }

    fn spelt(&self, values: &[RBig]) -> String {
        point(&self.lp.names(), values)
    }

    /// A step as rows of cells. A tableau has a head, and its pivot is marked by `mark`.
    pub(super) fn cells(
        &self,
        number: usize,
        notation: Notation,
        mark: impl Fn(String) -> String,
    ) -> Vec<Vec<String>> {
        let (tableau, pivot) = &self.steps[number];
        let names = self.standard.names();
        let objective = notation.name(self.objective_of(tableau));
        let basic = tableau.basis.iter().map(|&column| notation.name(names[column]));
        let turned: Vec<RBig> = tableau.costs.iter().map(|cost| -cost).collect();
        let equations = tableau.rows.iter().zip(&tableau.right).chain([(&turned, &tableau.value)]);
        let is_pivot = |row: usize, column: usize| {
            pivot.is_some_and(|it| (it.row, it.column) == (row, column))
        };
        let entering = self.entering(number);

        let mut cells = Vec::new();
        if self.form == StepForm::Tableau {
            let word = |word: &str| {
                if notation == Notation::Latex { format!(r"\text{{{word}}}") } else { word.into() }
            };
            let columns = names[..turned.len()].iter().map(|name| notation.name(name));
            let ends = [word("right")].into_iter().chain(entering.map(|_| word("ratio")));
            cells.push([word("basis")].into_iter().chain(columns).chain(ends).collect());
        }
        for (row, (name, (entries, right))) in basic.chain([objective]).zip(equations).enumerate() {
            let marked =
                |column: usize, cell: String| if is_pivot(row, column) { mark(cell) } else { cell };
            let mut line = vec![name];
            if self.form == StepForm::Tableau {
                line.extend(entries.iter().enumerate().map(|(x, a)| marked(x, notation.number(a))));
                line.push(notation.number(right));
                let ratio = |column| {
                    (row < tableau.rows.len()).then(|| tableau.ratio(row, column)).flatten()
                };
                line.extend(
                    entering.map(|x| ratio(x).map(|it| notation.number(&it)).unwrap_or_default()),
                );
            } else {
                line.extend(["=".to_owned(), notation.number(right)]);
                for (x, a) in entries.iter().enumerate().filter(|(x, _)| !tableau.basis.contains(x))
                {
                    let sign = if *a > RBig::ZERO { "-" } else { "+" };
                    let term = format!("{sign} {}", marked(x, notation.term(a, names[x])));
                    line.push(if a.is_zero() { String::new() } else { term });
                }
            }
            cells.push(line);
        }
        cells
    }
}
