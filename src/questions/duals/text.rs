//! Duals and reduced costs as text, and as part of a page.

use maud::{Markup, html};

use super::{Duals, Price};
use crate::base::remedy::Wording;
use crate::base::text::some_of;
use crate::render::page::{more_rows, paragraphs, table};
use crate::render::report::{MOST_LISTED, MOST_VALUES, display_as_text, left_out};
use crate::render::table::{aligned, row};
use crate::render::{Conclusion, Numerals, Present};

display_as_text!(Duals);

impl Present for Duals {
    fn text(&self, wording: Wording) -> String {
        let [duals, reduced_costs] = price_rows(self, MOST_LISTED - 1)
            .map(|(rows, rest)| aligned(&rows) + &left_out(rest, wording));
        format!("{}\n{duals}\n{reduced_costs}{}", self.remark(), self.caveat())
    }

    fn conclusion(&self) -> Conclusion {
        Conclusion::Yes
    }

    fn numerals(&self) -> &Numerals {
        &self.numerals
    }
}

impl Duals {
    pub(super) fn remark(&self) -> &'static str {
        if self.integers_fixed() {
            "\nThese duals belong to the LP that remains when the integer variables are fixed.\n"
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
    let line = |Price { entry, value, written, range, slack }: &Price| {
        let numbers = [value, written, range.start(), range.end()].into_iter().chain(slack);
        row![entry].into_iter().chain(numbers.map(|&number| duals.numerals.spell(number))).collect()
    };
    let tables = [
        (
            row!["constraint", "dual", "right side", "valid from", "to", "slack"],
            duals.constraints(),
        ),
        (row!["variable", "reduced cost", "cost", "valid from", "to"], duals.variables()),
    ];
    tables.map(|(head, prices)| {
        let rows = [head].into_iter().chain(prices.iter().take(most).map(line));
        (rows.collect(), prices.len().saturating_sub(most))
    })
}

impl Duals {
    pub(crate) fn markup(&self, most: usize) -> Markup {
        html! {
            h3 { "Duals and reduced costs" }
            (paragraphs(&[self.remark(), &self.caveat()].concat()))
            div.tables #prices {
                @for (rows, rest) in price_rows(self, most) { (table(&rows)) (more_rows(rest)) }
            }
        }
    }
}
