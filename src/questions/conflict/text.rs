//! A conflict as text, and as part of a page.

use maud::{Markup, html};

use super::Conflict;
use crate::base::remedy::Wording;
use crate::base::text::{abridged, some_of};
use crate::render::report::{display_as_text, listing};
use crate::render::table::row;
use crate::render::{Conclusion, Present};

const MOST_CHARACTERS: usize = 70;

display_as_text!(Conflict);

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
            "These constraints conflict within the declared bounds. Without any one of them, \
             the others can hold:"
                .to_owned()
        } else {
            "These constraints conflict. A smaller conflict may exist:".to_owned()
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

impl Conflict {
    pub(crate) fn markup(&self) -> Markup {
        html! {
            p { (self.head()) }
            table.conflict { @for [entry, formula, remark] in self.lines() { tr {
                th scope="row" { (entry) }
                td { code { (formula) } " " (remark) }
            } } }
        }
    }
}
