//! Finds a misspelt name in a bound or in a list of variables. The formats would make a new
//! variable of it, and leave the one that was meant without its bound or its type.
//!
//! ```text
//! Maximize   x + y
//! Bounds     X <= 4      `X` is in no constraint, and `x` has no bound: an error
//! ```
//!
//! Some programs do write bounds for variables that they never use. That is harmless if the bound
//! says nothing, or if every other variable has its own already.

use rustc_hash::FxHashSet;

use super::Format;
use super::problem::{Column, ParsedMip};
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::text::did_you_mean;

const HEADINGS: [&str; 6] =
    ["binary", "binaries", "generals", "integers", "bounds", "semicontinuous"];

/// What a bound or a list can say of a column.
const PROPERTIES: [fn(&Column) -> bool; 5] = [
    |column| column.domain.lower != 0.0,
    |column| column.domain.upper != f64::INFINITY || column.binary,
    |column| column.domain.integer || column.binary,
    |column| column.semicontinuous,
    |column| column.is_in_a_set,
];

impl ParsedMip<'_> {
    pub fn check_for_stray_names(&self, source: &Source, format: Format) -> Result<()> {
        let is_used = self.used_columns();
        let columns = || self.columns.iter().zip(&is_used);
        let used = || columns().filter(|(_, is_used)| **is_used).map(|(column, _)| column);
        let could_be_meant = PROPERTIES.map(|has| used().any(|(_, column)| !has(column)));
        for ((name, column), _) in columns().filter(|(_, is_used)| !**is_used) {
            let mut said = PROPERTIES.iter().zip(could_be_meant).filter(|(has, _)| has(column));
            let heading = did_you_mean(name, HEADINGS).filter(|_| format == Format::Lp);
            let has_a_twin = || used().any(|(other, _)| other.eq_ignore_ascii_case(name));
            let says_anything = said.clone().next().is_some();
            if heading.is_none()
                && !(says_anything && has_a_twin())
                && !said.any(|(_, could_be_meant)| could_be_meant)
            {
                continue;
            }
            let mend = match format {
                Format::Lp => format!("add `+ 0 {name}` to the objective"),
                Format::Mps => "give it a line in COLUMNS, with a cost of 0".to_owned(),
            };
            let guess = heading.or_else(|| did_you_mean(name, used().map(|(name, _)| name)));
            let hint = match guess {
                Some(guess) => format!("{guess} If it is a variable of its own, {mend}"),
                None => format!("correct the name; or if it is a variable of its own, {mend}"),
            };
            let message = format!("`{name}` is in no constraint, and not in the objective");
            return Err(source.error(column.span, message).with_hint(hint));
        }
        if format == Format::Lp { self.check_for_slips_in_rows(source) } else { Ok(()) }
    }

    /// A name that stands in one row alone, and is made of other names, leaves that row without
    /// effect: `X` or `x.` beside `x`, and `x,y` or `2x` too.
    fn check_for_slips_in_rows(&self, source: &Source) -> Result<()> {
        let mut counts = vec![0; self.columns.len()];
        let in_rows = self.rows.iter().flat_map(|row| &row.left.terms).map(|term| (term.0, 1));
        for (column, weight) in in_rows.chain(self.objective.terms.iter().map(|term| (term.0, 2))) {
            counts[column as usize] += weight;
        }
        let counted = || self.columns.iter().zip(&counts);
        let known: FxHashSet<String> =
            counted().filter(|it| *it.1 > 1).map(|((name, _), _)| name.to_lowercase()).collect();
        for ((name, column), _) in counted().filter(|it| *it.1 == 1) {
            let spelt = name.to_lowercase();
            let mut parts = spelt.split([',', '+']).map(|part| {
                part.trim_start_matches(|c: char| c.is_ascii_digit()).trim_end_matches('.')
            });
            let has_nothing_said = !PROPERTIES.iter().any(|has| has(column));
            if has_nothing_said && parts.all(|part| known.contains(part)) {
                let message =
                    format!("`{name}` appears only here, and looks like a typing mistake");
                return Err(source.error(column.span, message).with_hint(format!(
                    "spell each name as elsewhere, with blanks around it; or if it is a variable \
                     of its own, add `+ 0 {name}` to the objective"
                )));
            }
        }
        Ok(())
    }

    fn used_columns(&self) -> Vec<bool> {
        let mut is_used: Vec<bool> =
            self.columns.values().map(|column| column.is_declared).collect();
        let sums = self.rows.iter().map(|row| &row.left).chain([&self.objective]);
        let in_sums = sums.flat_map(|sum| &sum.terms).map(|term| term.0);
        let indicators = self.rows.iter().filter_map(|row| Some(row.indicator?.0));
        for column in in_sums.chain(indicators) {
            is_used[column as usize] = true;
        }
        is_used
    }
}
