//! Writes free MPS, with the fields in their fixed columns as long as the names are short enough.

use std::fmt::Write as _;
use std::io::{Result, Write};

use super::names::Names;
use super::{drain, push_number};
use crate::model::{Domain, Sense};
use crate::reformulate::{Mip, RowSense};

pub fn write(mip: &Mip, names: &Names, out: &mut dyn Write) -> Result<()> {
    let objective = mip.size().rows;
    let mut text = String::from("NAME          model\n");
    if mip.sense == Sense::Maximize {
        text += "OBJSENSE\n    MAX\n";
    }
    text += "ROWS\n";
    line(&mut text, "N", names.rows.get(objective), "", None);
    let mut entries = vec![Vec::new(); mip.columns.len()];
    mip.objective.terms.iter().for_each(|&(column, a)| entries[column as usize].push((objective, a)));
    for (index, row) in mip.rows().enumerate() {
        let kind = match row.sense {
            RowSense::Le => "L",
            RowSense::Ge => "G",
            RowSense::Eq => "E",
        };
        line(&mut text, kind, names.rows.get(index), "", None);
        row.terms().for_each(|(column, a)| entries[column as usize].push((index, a)));
        drain(&mut text, out)?;
    }
    text += "COLUMNS\n";
    let marker = |word: &str| format!("    MARKER    'MARKER'                 '{word}'\n");
    let mut in_integers = false;
    for (index, (column, entries)) in mip.columns.iter().zip(&entries).enumerate() {
        if std::mem::replace(&mut in_integers, column.integer) != column.integer {
            text += &marker(if column.integer { "INTORG" } else { "INTEND" });
        }
        for &(row, a) in entries.iter().chain(entries.is_empty().then_some(&(objective, 0.0))) {
            line(&mut text, "", names.columns.get(index), names.rows.get(row), Some(a));
        }
        drain(&mut text, out)?;
    }
    if in_integers {
        text += &marker("INTEND");
    }
    text += "RHS\n";
    for (index, row) in mip.rows().enumerate().filter(|(_, row)| row.rhs != 0.0) {
        line(&mut text, "", "RHS", names.rows.get(index), Some(row.rhs));
        drain(&mut text, out)?;
    }
    text += "BOUNDS\n";
    for (index, column) in mip.columns.iter().enumerate() {
        for (kind, value) in bounds(column) {
            line(&mut text, kind, "BND", names.columns.get(index), value);
        }
        drain(&mut text, out)?;
    }
    text += "ENDATA\n";
    out.write_all(text.as_bytes())
}

/// Readers differ on an integer column without bounds, so it always gets one.
fn bounds(&Domain { lower, upper, integer }: &Domain) -> Vec<(&'static str, Option<f64>)> {
    match (lower.is_finite(), upper.is_finite()) {
        _ if lower == upper => vec![("FX", Some(lower))],
        (false, false) => vec![("FR", None)],
        (false, true) => vec![("MI", None), ("UP", Some(upper))],
        (true, bounded) => {
            let above = if bounded { Some(("UP", Some(upper))) } else { integer.then_some(("PL", None)) };
            (lower != 0.0).then_some(("LO", Some(lower))).into_iter().chain(above).collect()
        }
    }
}

fn line(text: &mut String, kind: &str, first: &str, second: &str, value: Option<f64>) {
    _ = write!(text, " {kind:2} {first:8}  {second:8}  ");
    match value {
        Some(value) => push_number(text, value),
        None => text.truncate(text.trim_end().len()),
    }
    text.push('\n');
}
