//! An explanation in words: each family of constraints by one example, then the LP bounds.

use indexmap::IndexMap;
use maud::{Markup, html};

use super::{Explanation, Family, Linearisation, Oversized};
use crate::base::remedy::Wording;
use crate::base::text::{abridged, counted, number, significant};
use crate::mip::Rule;
use crate::questions::decided::Decided;
use crate::questions::inputs::Inputs;
use crate::render::page::{paragraphs, source_text, table};
use crate::render::report::display_as_text;
use crate::render::table::{aligned, row};
use crate::render::{Conclusion, Present};

const MOST_CHARACTERS: usize = 200;
const CLOSED: &str = "Without an epsilon, this MIP reads `<` as `<=`. If its optimum passes \
    verification, that is also the model's optimum.\n\n";

/// How much of an example is shown.
#[derive(Clone, Copy)]
pub(crate) struct Detail {
    rows_for_each_rule: usize,
    terms_for_each_row: usize,
}

impl Detail {
    const BRIEF: Self = Self { rows_for_each_rule: 2, terms_for_each_row: 6 };
    pub const ON_A_PAGE: Self = Self { rows_for_each_rule: 6, terms_for_each_row: 14 };
    const FULL: Self = Self { rows_for_each_rule: 40, terms_for_each_row: 14 };
}

/// A family of constraints, by one of its entries.
pub(super) struct Example<'a> {
    pub written: &'a str,
    pub summary: String,
    pub rules: String,
}

display_as_text!(Explanation);

impl Present for Explanation {
    fn text(&self, _: Wording) -> String {
        let detail = if self.is_of_one_constraint { Detail::FULL } else { Detail::BRIEF };
        let mut text = String::new();
        for (name, family) in &self.families {
            if let Some(Example { written, summary, rules }) = self.example(name, family, detail) {
                text += &format!("{}\n  {summary}\n{rules}\n", abridged(written, MOST_CHARACTERS));
            }
        }
        text + &self.remarks() + &aligned(&self.bounds_table())
    }

    fn conclusion(&self) -> Conclusion {
        if self.was_stopped { Conclusion::Undecided } else { Conclusion::Yes }
    }
}

impl Explanation {
    pub(super) fn remarks(&self) -> String {
        let mut text = String::new();
        for alike in self.oversized().chunk_by(|a, b| a.source.name() == b.source.name()) {
            text += &oversized_text(&alike[0], alike.len() - 1);
        }
        if self.mip.trace.closed_for.is_some() {
            text += CLOSED;
        }
        text
    }

    pub(super) fn bounds_table(&self) -> Vec<Vec<String>> {
        let head = row!["logic", "rows", "columns", "nonzeros", "LP bound"];
        [head].into_iter().chain(self.linearisations().iter().map(linearisation_row)).collect()
    }

    /// By the first entry with the most rows.
    pub(super) fn example<'a>(
        &'a self,
        name: &'a str,
        family: &Family,
        detail: Detail,
    ) -> Option<Example<'a>> {
        let model = self.document.model();
        let (&example, rows) = family.iter().rev().max_by_key(|(_, rows)| rows.len())?;
        let written = model.part_text(example).unwrap_or(name);
        let total = counted(family.values().map(Vec::len).sum::<usize>(), "row");
        let summary = if rows.is_empty() {
            "needs no row".to_owned()
        } else if family.len() == 1 {
            format!("becomes {total}:")
        } else {
            format!(
                "{} entries become {total}, such as {}:",
                family.len(),
                model.part_name(example)
            )
        };
        let mut by_rule = IndexMap::<Rule, Vec<usize>>::new();
        for &number in rows {
            by_rule.entry(self.mip.row(number).origin.rule).or_default().push(number);
        }
        let mut rules = String::new();
        for method in self.mip.trace.methods.iter().filter(|method| method.part == example) {
            rules += &format!("    -- {}\n", method.words);
            if let Some(rows) = by_rule.shift_remove(&Rule::from(method.construct)) {
                rules += &self.rule_text(method.construct.into(), &rows, detail);
            }
        }
        for (&rule, rows) in &by_rule {
            rules += &self.rule_text(rule, rows, detail);
        }
        Some(Example { written, summary, rules })
    }

    fn rule_text(&self, rule: Rule, rows: &[usize], detail: Detail) -> String {
        let mut text = String::new();
        if let Some(meaning) = meaning(rule) {
            text += &format!("    -- {meaning}\n");
        }
        for &number in rows.iter().take(detail.rows_for_each_rule) {
            let row = self.mip.row(number);
            let spelt = self.mip.spell_row(self.document.model(), row, detail.terms_for_each_row);
            text += &format!("    {spelt}\n");
            if let Some((_, [sum, bounds])) = self.big_m(number) {
                text += &format!("        {sum}\n        {bounds}\n");
            }
        }
        if rows.len() > detail.rows_for_each_rule {
            text += &format!("    ... and {} more\n", rows.len() - detail.rows_for_each_rule);
        }
        text
    }
}

/// A row that is linear as written needs no word, and a construct has its own.
fn meaning(rule: Rule) -> Option<&'static str> {
    Some(match rule {
        Rule::Strict => "strict: the next value that the left side can take, or epsilon away",
        Rule::Clause => "clause: at least one of these 0/1 values is 1",
        Rule::Selector => "selectors: a binary for each branch, and one branch is chosen",
        Rule::BigM => "big-M: the comparison is loosened by M unless its branch is chosen",
        Rule::HullBound => "hull: the chosen branch sets the bounds of each variable",
        Rule::Hull => "hull: a copy of each variable for each branch, zero unless that is chosen",
        Rule::Max => "maximum: a helper that is at least each piece",
        Rule::If => "if or product: a helper that follows the branch which the condition picks",
        Rule::AllDifferent => "all different: a binary for each variable and value",
        Rule::Values => "values: a binary for each value of an integer, of which one is 1",
        _ => return None,
    })
}

fn oversized_text(found: &Oversized, others: usize) -> String {
    let Oversized { source, variable, written, needed, row, is_factor } = found;
    let advice = if *is_factor {
        format!("where {} would do", number(*needed))
    } else {
        format!("and has the same solutions as {}", abridged(row, MOST_CHARACTERS))
    };
    let more = if others > 0 { format!(" (and {others} more like it)") } else { String::new() };
    format!("Too large an M: {source} has {} on {variable}, {advice}{more}.\n\n", number(*written))
}

fn linearisation_row(Linearisation { logic, result }: &Linearisation) -> Vec<String> {
    match result {
        Ok((size, lp)) => {
            let bound = match lp {
                Decided::Optimal(point) => significant(point.objective(), 8),
                no_optimum => no_optimum.status().to_string(),
            };
            row![logic, size.rows, size.columns, size.nonzeros, bound]
        }
        Err(error) => row![logic, "", "", "", error],
    }
}

impl Explanation {
    /// Each constraint as it is written, and beside it what it becomes.
    pub(crate) fn markup(&self, inputs: &Inputs) -> Markup {
        let examples = self
            .families
            .iter()
            .filter_map(|(name, family)| self.example(name, family, Detail::ON_A_PAGE));
        html! {
            (inputs.markup())
            @for example in examples {
                div.explained {
                    (source_text(example.written))
                    div { p { (example.summary) } (source_text(&unindented(&example.rules))) }
                }
            }
            div.warnings { (paragraphs(&self.remarks())) }
            (table(&self.bounds_table()))
        }
    }
}

fn unindented(text: &str) -> String {
    text.lines().map(|line| [line.strip_prefix("    ").unwrap_or(line), "\n"].concat()).collect()
}
