//! What `--duals`, `--all` and `--why` add to the answer of `solve`.

use serde_json::{Value, json};

use super::{Questions, listing};
use crate::analysis::conflict::conflict;
use crate::analysis::duals::{Price, Prices, prices};
use crate::analysis::named_values;
use crate::analysis::optima::optima;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::table::row;
use crate::base::text::{abridged, counted, number, some_of};
use crate::cli::report::{Exit, Report, assignment, object};
use crate::model::Model;
use crate::reformulate::Mip;
use crate::solve::{Outcome, Status};

impl Questions {
    /// The duals of a solution. Where optima tie, the solution becomes the vertex that the ranges are for.
    pub(super) fn ranged(
        &self,
        model: &Model,
        mip: &Mip,
        outcome: &mut Outcome,
        options: &Options,
    ) -> Option<Result<Prices>> {
        let (Outcome::Optimal(solution) | Outcome::Feasible(solution)) = outcome else { return None };
        Some(prices(model, mip, solution, self.relax, options))
    }

    pub(super) fn follow_up(
        &self,
        model: &Model,
        mip: &Mip,
        outcome: &Outcome,
        duals: Option<Result<Prices>>,
        options: &Options,
        report: &mut Report,
    ) -> Result<()> {
        match duals {
            Some(Err(error)) if error.is_undecided() => {
                report.exit = Exit::Undecided;
                let why = if error.is_stop() {
                    "there was no time left for the duals".into()
                } else {
                    error.with_its_hint()
                };
                report.warnings.push(why);
            }
            Some(prices) => add_duals(&prices?, mip.has_integers() && !self.relax, report),
            None => {}
        }
        if self.all {
            add_optima(model, mip, outcome, self.max_solutions.map(|most| most as usize), options, report)?;
        }
        if self.why && outcome.status() == Status::Infeasible {
            add_conflict(model, options, report)?;
        }
        Ok(())
    }
}

fn add_duals(found: &Prices, integers_fixed: bool, report: &mut Report) {
    if !found.is_checked {
        report.warnings.push(
            "the duals and ranges did not pass the checks, and may be inexact with numbers this far apart"
                .into(),
        );
    }
    if integers_fixed {
        report.text += "\nThese are for the LP that is left with the integer variables fixed.\n";
    }
    for (head, prices) in [
        (["constraint", "dual", "right side"], &found.constraints),
        (["variable", "reduced cost", "cost"], &found.variables),
    ] {
        let line = |price: &Price| {
            row![
                price.name,
                number(price.price),
                number(price.number),
                number(price.range[0]),
                number(price.range[1])
            ]
        };
        let rows =
            [row![head[0], head[1], head[2], "valid from", "to"]].into_iter().chain(prices.iter().map(line));
        report.text += &format!("\n{}", listing(rows.collect()));
    }
    let by_name = |prices: &[Price], value: fn(&Price) -> Value| {
        object(prices.iter().map(|price| (price.name.clone(), value(price))))
    };
    let (price, range) = (|price: &Price| json!(price.price), |price: &Price| json!(price.range));
    report.extend(json!({
        "duals": by_name(&found.constraints, price),
        "reduced_costs": by_name(&found.variables, price),
        "ranges": {"right_sides": by_name(&found.constraints, range), "costs": by_name(&found.variables, range)},
        "integers_fixed": integers_fixed,
    }));
}

fn add_optima(
    model: &Model,
    mip: &Mip,
    outcome: &Outcome,
    most: Option<usize>,
    options: &Options,
    report: &mut Report,
) -> Result<()> {
    let Outcome::Optimal(first) = outcome else {
        report.extend(json!({"solutions": [], "complete": outcome.status().is_proved()}));
        return Ok(());
    };
    let found = optima(model, mip, first.clone(), most, options)?;
    let ending = if found.complete { "and no more" } else { "and there may be more" };
    report.text += &format!("\n{}, {ending}:\n", counted(found.solutions.len(), "optimal solution"));
    let lines = (1..).zip(&found.solutions).map(|(count, solution)| {
        row![format!("{count}."), assignment(named_values(model, &solution.values), 30)]
    });
    report.text += &listing(lines.collect());
    if !found.complete && most != Some(found.solutions.len()) {
        report.exit = Exit::Undecided;
    }
    if let Some(doubt) = &found.doubt {
        report.text += &format!("That there are no more is not proved: {}.\n", doubt.with_its_hint());
        report.extend(json!({"reason": doubt.to_string(), "hint": doubt.hint()}));
    }
    let solutions: Vec<_> =
        found.solutions.iter().map(|solution| object(named_values(model, &solution.values))).collect();
    report.extend(json!({"solutions": solutions, "complete": found.complete}));
    Ok(())
}

fn add_conflict(model: &Model, options: &Options, report: &mut Report) -> Result<()> {
    let found = conflict(model, options)?;
    let names = |indices: &[usize]| {
        indices.iter().map(|&index| model.constraint_names.get(index)).collect::<Vec<_>>()
    };
    let is_empty = |index: &usize| model.domains[*index].is_empty();
    let empty: Vec<_> =
        (0..model.domains.len()).filter(is_empty).map(|index| model.variable_names.get(index)).collect();
    report.text += &match found.minimal {
        _ if !empty.is_empty() => {
            format!("\nThe declared bounds leave no value for {}.\n", some_of(&empty, 5))
        }
        true => "\nThese cannot hold together within the declared bounds, and can if any one is dropped:\n"
            .to_owned(),
        false => "\nThese cannot hold together; that none of them can be dropped is not proved:\n".to_owned(),
    };
    let line = |&index: &usize| {
        let text = model
            .source
            .as_ref()
            .zip(model.constraint_names.span(index))
            .map_or("", |(source, span)| source.slice(span));
        let remark =
            if found.for_bounds.contains(&index) { "(kept for a bound that it implies)" } else { "" };
        row![
            format!("  {}", model.constraint_names.get(index)),
            abridged(text.split_once(':').map_or("", |parts| parts.1), 70),
            remark
        ]
    };
    report.text += &listing(found.constraints.iter().map(line).collect());
    report.extend(json!({"conflict": names(&found.constraints), "kept_for_bounds": names(&found.for_bounds), "empty_bounds": empty, "minimal": found.minimal}));
    Ok(())
}
