//! Writes the CPLEX LP format, in the subset that GLPK and CBC share.

use std::io::{Result, Write};

use super::names::Names;
use super::{drain, push_number};
use crate::model::{Domain, Sense};
use crate::reformulate::Mip;

const TERMS_PER_LINE: usize = 6;
/// Two threads each spell this many rows at a time.
const ROWS_AT_ONCE: usize = 4096;

pub fn write(mip: &Mip, names: &Names, out: &mut dyn Write) -> Result<()> {
    let mut text = String::from(if mip.sense == Sense::Maximize { "Maximize\n" } else { "Minimize\n" });
    // A column that stands nowhere else is given a zero cost, or CBC would not know it.
    let mut used = vec![false; mip.columns.len()];
    let mentions =
        mip.rows().flat_map(|row| row.columns).chain(mip.objective.terms.iter().map(|term| &term.0));
    mentions.for_each(|&column| used[column as usize] = true);
    let unused = (0..).zip(used).filter(|(_, used)| !used).map(|(column, _)| (column, 0.0));
    push_row(
        &mut text,
        names.rows.get(mip.size().rows),
        mip.objective.terms.iter().copied().chain(unused),
        names,
    );
    text += "\nSubject To\n";
    for first in (0..mip.size().rows).step_by(2 * ROWS_AT_ONCE) {
        let (early, late) =
            rayon::join(|| rows(mip, first, names), || rows(mip, first + ROWS_AT_ONCE, names));
        [std::mem::take(&mut text), early, late]
            .iter()
            .try_for_each(|part| out.write_all(part.as_bytes()))?;
    }
    type Belongs = fn(&Domain) -> bool;
    let sections: [(&str, Belongs); 3] = [
        ("Bounds\n", |column| {
            *column != Domain::BINARY && (column.lower, column.upper) != (0.0, f64::INFINITY)
        }),
        ("Generals\n", |column| column.integer && *column != Domain::BINARY),
        ("Binaries\n", |column| *column == Domain::BINARY),
    ];
    for (position, (title, belongs)) in sections.into_iter().enumerate() {
        for (count, (index, column)) in
            mip.columns.iter().enumerate().filter(|(_, column)| belongs(column)).enumerate()
        {
            text.extend([if count == 0 { title } else { "" }, " "]);
            if position == 0 {
                push_bounds(&mut text, names.columns.get(index), column)
            } else {
                text += names.columns.get(index)
            }
            text.push('\n');
            drain(&mut text, out)?;
        }
    }
    text += "End\n";
    out.write_all(text.as_bytes())
}

fn rows(mip: &Mip, first: usize, names: &Names) -> String {
    let mut text = String::new();
    for index in first..mip.size().rows.min(first + ROWS_AT_ONCE) {
        let row = mip.row(index);
        push_row(&mut text, names.rows.get(index), row.terms(), names);
        text.extend([" ", row.sense.symbol(), " "]);
        push_number(&mut text, row.rhs);
        text.push('\n');
    }
    text
}

fn push_row(text: &mut String, name: &str, terms: impl Iterator<Item = (u32, f64)>, names: &Names) {
    text.extend([" ", name, ":"]);
    let mut terms = terms.peekable();
    let placeholder = terms.peek().is_none().then_some((0, 0.0));
    for (position, (column, a)) in terms.chain(placeholder).enumerate() {
        if position > 0 && position % TERMS_PER_LINE == 0 {
            text.push_str("\n  ");
        }
        text.push_str(if a < 0.0 {
            " - "
        } else if position > 0 {
            " + "
        } else {
            " "
        });
        if a.abs() != 1.0 {
            push_number(text, a.abs());
            text.push(' ');
        }
        text.push_str(names.columns.get(column as usize));
    }
}

fn push_bounds(text: &mut String, name: &str, column: &Domain) {
    if column.lower.is_infinite() && column.upper.is_infinite() {
        return text.extend([name, " free"]);
    }
    push_number(text, column.lower);
    text.extend([" <= ", name, " <= ", if column.upper.is_infinite() { "+" } else { "" }]);
    push_number(text, column.upper);
}
