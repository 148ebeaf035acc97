//! Duals, all optima and a conflict in words. Each starts with an empty line, to follow an answer.

use super::{Conclusion, Present, assignment, listing};
use crate::base::remedy::Wording;
use crate::base::table::row;
use crate::base::text::{abridged, counted, number, some_of};
use crate::document::all::Optima;
use crate::document::duals::{Duals, Price};
use crate::document::why::Conflict;

const MOST_VALUES: usize = 30;
const MOST_CHARACTERS: usize = 70;

impl Present for Duals {
    fn text(&self, wording: Wording) -> String {
        let remark = if self.integers_fixed() {
            "\nThese are for the LP that is left with the integer variables fixed.\n"
        } else {
            ""
        };
        let duals = prices(["constraint", "dual", "right side"], self.constraints(), wording);
        let reduced_costs = prices(["variable", "reduced cost", "cost"], self.variables(), wording);
        let caveat = if self.is_checked() { "" } else { "These did not pass the checks.\n" };
        format!("{remark}\n{duals}\n{reduced_costs}{caveat}")
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::Yes
    }
}

fn prices([entry, value, written]: [&str; 3], prices: &[Price], wording: Wording) -> String {
    let line = |Price { entry, value, written, range }: &Price| {
        row![entry, number(*value), number(*written), number(*range.start()), number(*range.end())]
    };
    let head = row![entry, value, written, "valid from", "to"];
    listing([head].into_iter().chain(prices.iter().map(line)), wording)
}

impl Present for Optima {
    fn text(&self, wording: Wording) -> String {
        if self.solutions.is_empty() {
            return String::new();
        }
        let ending = if self.complete { "and no more" } else { "and there may be more" };
        let mut text =
            format!("\n{}, {ending}:\n", counted(self.solutions.len(), "optimal solution"));
        let lines = (1..).zip(&self.solutions).map(|(count, solution)| {
            row![format!("{count}."), assignment(solution.values().nonzero(), MOST_VALUES)]
        });
        text += &listing(lines, wording);
        if let Some(doubt) = &self.doubt {
            text += &format!("That there are no more is not proved: {}.\n", doubt.with_its_hint());
        }
        text
    }

    fn conclusion(&self) -> Conclusion {
        if self.complete { Conclusion::Yes } else { Conclusion::Undecided }
    }
}

impl Present for Conflict {
    fn text(&self, wording: Wording) -> String {
        let head = if !self.empty_bounds.is_empty() {
            &format!("The declared bounds leave no value for {}.", some_of(&self.empty_bounds, 5))
        } else if self.minimal {
            "These cannot hold together within the declared bounds, and can if any one is dropped:"
        } else {
            "These cannot hold together; that none of them can be dropped is not proved:"
        };
        let lines = self.constraints.iter().zip(&self.texts).map(|(entry, text)| {
            let formula = text.split_once(':').map_or("", |(_, formula)| formula);
            let is_kept = self.kept_for_bounds.contains(entry);
            let remark = if is_kept { "(kept for a bound that it implies)" } else { "" };
            row![format!("  {entry}"), abridged(formula, MOST_CHARACTERS), remark]
        });
        format!("\n{head}\n{}", listing(lines, wording))
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::No
    }
}
