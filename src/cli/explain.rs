//! `explain`

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::input::{Loaded, ModelArgs};
use super::report::{Exit, Report, object};
use super::run_context::Context;
use crate::analysis::explain::{arithmetic, oversized};
use crate::base::error::{Error, Result};
use crate::base::options::{Logic, Options};
use crate::base::table::{aligned, row};
use crate::base::text::{abridged, counted, did_you_mean, number, significant};
use crate::model::{Model, Part};
use crate::reformulate::{BigM, Mip, Rule, reformulate};
use crate::solve::{Lp, Presolve, solve_lp};

/// Of the example of a family: rows shown for each rule, and terms for each row. One named constraint gets more.
const BRIEF: (usize, usize) = (2, 6);
const FULL: (usize, usize) = (40, 14);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Only this constraint, as a family or as one entry such as Apart[1,2]
    constraint: Option<String>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let loaded = self.model.load(context, [])?;
        explain(&loaded, self.constraint.as_deref(), context.json, &context.options)
    }
}

struct Explainer<'a> {
    model: &'a Model,
    mip: &'a Mip,
}

pub fn explain(loaded: &Loaded, wanted: Option<&str>, with_rows: bool, options: &Options) -> Result<Report> {
    let (model, mip) = (loaded.model(), &reformulate(loaded.model(), options)?);
    let explainer = Explainer { model, mip };
    let families = explainer.families(wanted)?;
    let mut text: String = families
        .iter()
        .map(|(name, parts)| explainer.family(name, parts, if wanted.is_some() { FULL } else { BRIEF }))
        .collect();

    let mut too_large = oversized(model, mip);
    too_large.retain(|found| {
        families.get(explainer.family_name(found.part)).is_some_and(|parts| parts.contains_key(&found.part))
    });
    for alike in too_large.chunk_by(|a, b| explainer.family_name(a.part) == explainer.family_name(b.part)) {
        let (first, more) = (
            &alike[0],
            if alike.len() > 1 { format!(" (and {} more like it)", alike.len() - 1) } else { String::new() },
        );
        let (name, binary) = (model.part_name(first.part), model.variable_names.get(first.binary));
        let advice = match first.is_factor {
            true => format!("where {} would do", number(first.needed)),
            false => format!("and has the same solutions as {}", abridged(&first.row, 200)),
        };
        text +=
            &format!("Too large an M: {name} has {} on {binary}, {advice}{more}.\n\n", number(first.written));
    }

    let (mut table, mut bounds, mut sizes) =
        (vec![row!["--logic", "rows", "columns", "nonzeros", "LP bound"]], Vec::new(), Vec::new());
    for logic in [Logic::BigM, Logic::Hull, Logic::Auto] {
        let measured = reformulate(model, &options.clone().logic(logic))
            .and_then(|mip| Ok((mip.size(), solve_lp(model, &mip, Presolve::On, options)?)));
        table.push(match &measured {
            Ok((size, Lp::Optimal { objective, .. })) => {
                row![logic, size.rows, size.columns, size.nonzeros, significant(*objective, 8)]
            }
            Ok((size, Lp::Infeasible)) => row![logic, size.rows, size.columns, size.nonzeros, "infeasible"],
            Ok((size, Lp::Unbounded)) => row![logic, size.rows, size.columns, size.nonzeros, "unbounded"],
            Err(error) => row![logic, "", "", "", error],
        });
        bounds.push((logic.to_string(), measured.as_ref().ok().and_then(|measured| measured.1.objective())));
        sizes.push((logic.to_string(), measured.ok().map(|measured| measured.0)));
    }
    let shown = families.values().flat_map(IndexMap::values).flatten().filter(|_| with_rows);
    let too_large = too_large.iter().map(|found| {
        json!({"source": model.part_name(found.part), "variable": model.variable_names.get(found.binary), "written": found.written, "needed": found.needed, "row": found.row})
    });
    let json = json!({
        "rows": shown.map(|&index| explainer.row_json(index)).collect::<Value>(),
        "relaxation": object(bounds),
        "sizes": object(sizes),
        "oversized": too_large.collect::<Value>(),
    });
    let exit = if options.control.check("explaining").is_err() { Exit::Undecided } else { Exit::Yes };
    let mut report = Report::new(exit, json, text + &aligned(&table));
    report.warn(loaded.warnings());
    Ok(report)
}

/// The rows of each entry of a family.
type Family = IndexMap<Part, Vec<usize>>;

impl<'a> Explainer<'a> {
    fn family_name(&self, part: Part) -> &'a str {
        match part {
            Part::Constraint(index) => self.model.constraint_names.family(index as usize),
            Part::Objective => self.model.objective.as_ref().map_or("", |goal| &goal.name),
        }
    }

    fn families(&self, wanted: Option<&str>) -> Result<IndexMap<&'a str, Family>> {
        let has_rows = self.mip.rows().any(|row| row.origin.part == Part::Objective) || wanted.is_some();
        let parts = || {
            (0..self.model.constraints.len() as u32)
                .map(Part::Constraint)
                .chain(has_rows.then_some(Part::Objective))
        };
        let bare = |name: &str| name.replace([' ', '\''], "");
        let is_wanted = |&part: &Part| {
            wanted.is_none_or(|wanted| {
                self.family_name(part) == wanted || bare(&self.model.part_name(part)) == bare(wanted)
            })
        };
        let mut families = IndexMap::<&str, Family>::new();
        parts().filter(is_wanted).for_each(|part| {
            _ = families.entry(self.family_name(part)).or_default().insert(part, Vec::new())
        });
        if let Some(wanted) = wanted.filter(|_| families.is_empty()) {
            let hint = did_you_mean(wanted, parts().map(|part| self.family_name(part)));
            return Err(Error::invalid(format!("the model has no constraint `{wanted}`")).with_hint(hint));
        }
        for (index, row) in self.mip.rows().enumerate() {
            let rows = families
                .get_mut(self.family_name(row.origin.part))
                .and_then(|family| family.get_mut(&row.origin.part));
            rows.into_iter().for_each(|rows| rows.push(index));
        }
        Ok(families)
    }

    /// A family, by its entry with the most rows.
    fn family(&self, name: &str, family: &Family, (most_rows, most_terms): (usize, usize)) -> String {
        let Some((&example, rows)) = family.iter().rev().max_by_key(|(_, rows)| rows.len()) else {
            return String::new();
        };
        let written = self
            .model
            .source
            .as_ref()
            .zip(self.model.part_span(example))
            .map_or(name, |(source, span)| source.slice(span));
        let mut text = format!("{}\n", abridged(written, 200));
        let total = counted(family.values().map(Vec::len).sum::<usize>(), "row");
        text += &match family.len() {
            _ if rows.is_empty() => "  needs no row\n".to_owned(),
            1 => format!("  becomes {total}:\n"),
            entries => {
                format!("  {entries} entries become {total}, such as {}:\n", self.model.part_name(example))
            }
        };
        let mut by_rule = IndexMap::<Rule, Vec<usize>>::new();
        rows.iter()
            .for_each(|&index| by_rule.entry(self.mip.row(index).origin.rule).or_default().push(index));
        for (rule, rows) in by_rule {
            if rule != Rule::Linear {
                text += &format!("    -- {}\n", rule.meaning());
            }
            for &index in rows.iter().take(most_rows) {
                text += &format!("    {}\n", self.mip.spell_row(self.model, self.mip.row(index), most_terms));
                text.extend(
                    self.big_m(index)
                        .into_iter()
                        .flat_map(|m| arithmetic(self.model, self.mip, m))
                        .map(|line| format!("        {line}\n")),
                );
            }
            if rows.len() > most_rows {
                text += &format!("    ... and {} more\n", rows.len() - most_rows);
            }
        }
        text + "\n"
    }

    fn big_m(&self, row: usize) -> Option<&BigM> {
        let all = &self.mip.trace.big_ms;
        all.binary_search_by_key(&row, |m| m.row).ok().map(|found| &all[found])
    }

    fn row_json(&self, index: usize) -> Value {
        let row = self.mip.row(index);
        let mut json = json!({"text": self.mip.spell_row(self.model, row, usize::MAX), "source": self.model.part_name(row.origin.part), "rule": row.origin.rule});
        if let Some(m) = self.big_m(index) {
            (json["big_m"], json["why"]) =
                (json!(m.value), json!(arithmetic(self.model, self.mip, m).join(", ")));
        }
        json
    }
}
