//! Duals, all optima and a conflict in words. Each starts with an empty line, to follow an answer.

use super::answer::written;
use super::{Conclusion, MOST_LISTED, Present, assignment, left_out, listing};
use crate::base::error::Error;
use crate::base::remedy::Wording;
use crate::base::table::{aligned, row};
use crate::base::text::{abridged, counted, number, some_of};
use crate::document::all::{Optima, Tally};
use crate::document::duals::{Duals, Price};
use crate::document::why::Conflict;
use crate::solve::Solution;

const MOST_VALUES: usize = 30;
const MOST_CHARACTERS: usize = 70;

impl Present for Duals {
    fn text(&self, wording: Wording) -> String {
        let [duals, reduced_costs] = price_rows(self, MOST_LISTED - 1)
            .map(|(rows, rest)| aligned(&rows) + &left_out(rest, wording));
        format!("{}\n{duals}\n{reduced_costs}{}", self.remark(), self.caveat())
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::Yes
    }
}

impl Duals {
    pub(super) fn remark(&self) -> &'static str {
        if self.integers_fixed() {
            "\nThese are for the LP that is left with the integer variables fixed.\n"
        } else {
            ""
        }
    }

    pub(super) fn caveat(&self) -> String {
        let mut text = String::new();
        if !self.without_dual().is_empty() {
            text += &format!(
                "\nThere is no dual for {}. Only one linear comparison has a dual, so write each \
                 link of a chain as a constraint of its own.\n",
                some_of(self.without_dual(), MOST_VALUES)
            );
        }
        if !self.is_checked() {
            text += "These did not pass the checks.\n";
        }
        text
    }
}

/// A table for the constraints and one for the variables, each with the number that it leaves out.
pub(super) fn price_rows(duals: &Duals, most: usize) -> [(Vec<Vec<String>>, usize); 2] {
    let line = |Price { entry, value, written, range }: &Price| {
        row![entry, number(*value), number(*written), number(*range.start()), number(*range.end())]
    };
    let tables = [
        (row!["constraint", "dual", "right side", "valid from", "to"], duals.constraints()),
        (row!["variable", "reduced cost", "cost", "valid from", "to"], duals.variables()),
    ];
    tables.map(|(head, prices)| {
        let rows = [head].into_iter().chain(prices.iter().take(most).map(line));
        (rows.collect(), prices.len().saturating_sub(most))
    })
}

impl Present for Optima {
    fn text(&self, wording: Wording) -> String {
        if self.solutions.is_empty() {
            return String::new();
        }
        let mut text = format!("\n{}:\n", how_many(self.solutions.len(), self.complete));
        let numbered = (1..).zip(&self.solutions);
        let line = |(count, solution): (usize, &Solution)| {
            row![format!("{count}."), assignment(solution.values().nonzero(), MOST_VALUES)]
        };
        // Those that time left without their own output are listed by their values.
        let outputs = if self.has_output() { &self.outputs[..] } else { &[] };
        for (count, output) in (1..).zip(outputs) {
            text += &format!("\n{count}.\n{}", written(output).unwrap_or_default());
        }
        text += &listing(numbered.skip(outputs.len()).map(line), wording);
        text + &no_more_is_unproved(self.doubt.as_ref())
    }

    fn conclusion(&self) -> Conclusion {
        if self.complete { Conclusion::Yes } else { Conclusion::Undecided }
    }
}

impl Optima {
    pub(super) fn has_output(&self) -> bool {
        self.outputs.iter().any(|output| !output.text.is_empty())
    }
}

impl Present for Tally {
    fn text(&self, _: Wording) -> String {
        if self.count == 0 && !self.complete {
            return String::new();
        }
        let count = how_many(self.count, self.complete);
        format!("\n{count}.\n{}", no_more_is_unproved(self.doubt.as_ref()))
    }

    fn conclusion(&self) -> Conclusion {
        if self.complete { Conclusion::Yes } else { Conclusion::Undecided }
    }
}

fn how_many(count: usize, complete: bool) -> String {
    let ending = if complete { "and no more" } else { "and there may be more" };
    format!("{}, {ending}", counted(count, "optimal solution"))
}

fn no_more_is_unproved(doubt: Option<&Error>) -> String {
    let line = |doubt: &Error| {
        format!("That there are no more is not proved: {}.\n", doubt.with_its_hint())
    };
    doubt.map(line).unwrap_or_default()
}

impl Present for Conflict {
    fn text(&self, wording: Wording) -> String {
        let lines = self.lines().map(|[entry, formula, remark]| {
            row![format!("  {entry}"), abridged(&formula, MOST_CHARACTERS), remark]
        });
        format!("\n{}\n{}", self.head(), listing(lines, wording))
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::No
    }
}

impl Conflict {
    pub(super) fn head(&self) -> String {
        if !self.empty_bounds.is_empty() {
            format!("The declared bounds leave no value for {}.", some_of(&self.empty_bounds, 5))
        } else if self.minimal {
            "These cannot hold together within the declared bounds, and can if any one is dropped:"
                .to_owned()
        } else {
            "These cannot hold together; that none of them can be dropped is not proved:".to_owned()
        }
    }

    /// Each constraint's name, its formula, and perhaps a remark.
    pub(super) fn lines(&self) -> impl Iterator<Item = [String; 3]> {
        self.constraints.iter().zip(&self.texts).map(|(entry, text)| {
            let formula = text.split_once(':').map_or("", |(_, formula)| formula);
            let is_kept = self.kept_for_bounds.contains(entry);
            let remark = if is_kept { "(kept for a bound that it implies)" } else { "" };
            [entry.to_string(), formula.to_owned(), remark.to_owned()]
        })
    }
}
