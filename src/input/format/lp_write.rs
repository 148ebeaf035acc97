//! A MIP and its names in, text in the CPLEX LP format out, in the subset that GLPK and CBC share.

use std::io::{Result, Write};

use super::names::Names;
use super::{drain, push_number};
use crate::mip::Mip;
use crate::model::{Domain, Sense};

const TERMS_PER_LINE: usize = 6;
/// Two threads each spell this many rows at a time.
const ROWS_AT_ONCE: usize = 4096;

pub fn write(mip: &Mip, names: &Names, out: &mut dyn Write) -> Result<()> {
    let mut writer = Writer { mip, names, text: String::new() };
    writer.objective();
    writer.constraints(out)?;
    writer.section("Bounds\n", needs_bounds, push_bounds, out)?;
    writer.section("Generals\n", is_general, push_name, out)?;
    writer.section("Binaries\n", is_binary, push_name, out)?;
    writer.text.push_str("End\n");
    out.write_all(writer.text.as_bytes())
}

struct Writer<'a> {
    mip: &'a Mip,
    names: &'a Names,
    /// What has yet to be handed over.
    text: String,
}

impl Writer<'_> {
    fn objective(&mut self) {
        self.text.push_str(match self.mip.sense {
            Sense::Minimize => "Minimize\n",
            Sense::Maximize => "Maximize\n",
        });
        // A column that stands nowhere else is given a zero cost, or CBC would not know it.
        let zero_costs = unused_columns(self.mip).map(|column| (column, 0.0));
        let terms = self.mip.objective.terms.iter().copied().chain(zero_costs);
        let name = self.names.rows.get(self.mip.size().rows);
        push_row(&mut self.text, name, terms, self.names);
        self.text.push('\n');
    }

    fn constraints(&mut self, out: &mut dyn Write) -> Result<()> {
        self.text.push_str("Subject To\n");
        for first in (0..self.mip.size().rows).step_by(2 * ROWS_AT_ONCE) {
            let (early, late) =
                rayon::join(|| self.rows_from(first), || self.rows_from(first + ROWS_AT_ONCE));
            for part in [std::mem::take(&mut self.text), early, late] {
                out.write_all(part.as_bytes())?;
            }
        }
        Ok(())
    }

    /// The text of up to [`ROWS_AT_ONCE`] rows.
    fn rows_from(&self, first: usize) -> String {
        let mut text = String::new();
        for index in first..self.mip.size().rows.min(first + ROWS_AT_ONCE) {
            let row = self.mip.row(index);
            push_row(&mut text, self.names.rows.get(index), row.terms(), self.names);
            text.extend([" ", row.sense.symbol(), " "]);
            push_number(&mut text, row.rhs);
            text.push('\n');
        }
        text
    }

    /// A line for each column that belongs here. A section without any is left out.
    fn section(
        &mut self,
        title: &str,
        belongs: impl Fn(&Domain) -> bool,
        push_entry: impl Fn(&mut String, &str, &Domain),
        out: &mut dyn Write,
    ) -> Result<()> {
        if self.mip.columns.iter().any(&belongs) {
            self.text.push_str(title);
        }
        for (index, column) in self.mip.columns.iter().enumerate() {
            if belongs(column) {
                self.text.push(' ');
                push_entry(&mut self.text, self.names.columns.get(index), column);
                self.text.push('\n');
                drain(&mut self.text, out)?;
            }
        }
        Ok(())
    }
}

/// The columns that stand neither in a row nor in the objective.
fn unused_columns(mip: &Mip) -> impl Iterator<Item = u32> {
    let mut is_used = vec![false; mip.columns.len()];
    for row in mip.rows() {
        for &column in row.columns {
            is_used[column as usize] = true;
        }
    }
    for &(column, _) in &mip.objective.terms {
        is_used[column as usize] = true;
    }
    (0..mip.columns.len() as u32).filter(move |&column| !is_used[column as usize])
}

fn is_binary(column: &Domain) -> bool {
    *column == Domain::BINARY
}

fn is_general(column: &Domain) -> bool {
    column.integer && !is_binary(column)
}

fn needs_bounds(column: &Domain) -> bool {
    let has_default_bounds = column.lower == 0.0 && column.upper == f64::INFINITY;
    !is_binary(column) && !has_default_bounds
}

/// ` name: 2 x - y`. A row without terms gets the first column, times 0.
fn push_row(text: &mut String, name: &str, terms: impl Iterator<Item = (u32, f64)>, names: &Names) {
    text.extend([" ", name, ":"]);
    let mut terms = terms.peekable();
    let placeholder = terms.peek().is_none().then_some((0, 0.0));
    for (position, (column, a)) in terms.chain(placeholder).enumerate() {
        if position > 0 && position % TERMS_PER_LINE == 0 {
            text.push_str("\n  ");
        }
        if a < 0.0 {
            text.push_str(" - ");
        } else if position > 0 {
            text.push_str(" + ");
        } else {
            text.push(' ');
        }
        if a.abs() != 1.0 {
            push_number(text, a.abs());
            text.push(' ');
        }
        text.push_str(names.columns.get(column as usize));
    }
}

fn push_name(text: &mut String, name: &str, _column: &Domain) {
    text.push_str(name);
}

/// `x free`, `1 <= x <= 4` or `1 <= x <= +inf`
fn push_bounds(text: &mut String, name: &str, column: &Domain) {
    if column.lower.is_infinite() && column.upper.is_infinite() {
        text.extend([name, " free"]);
        return;
    }
    push_number(text, column.lower);
    text.extend([" <= ", name, " <= "]);
    if column.upper.is_infinite() {
        text.push('+');
    }
    push_number(text, column.upper);
}
