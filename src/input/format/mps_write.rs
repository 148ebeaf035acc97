//! A MIP and its names in, free MPS out. The fields stand in their fixed columns as long as the
//! names are short enough.

use std::fmt::Write as _;
use std::io::{Result, Write};

use super::names::Names;
use super::{drain, push_number};
use crate::mip::Mip;
use crate::mip::simplify::RowSense;
use crate::model::{Domain, Sense};

const INTEGERS_START: &str = "    MARKER    'MARKER'                 'INTORG'\n";
const INTEGERS_END: &str = "    MARKER    'MARKER'                 'INTEND'\n";

pub fn write(mip: &Mip, names: &Names, out: &mut dyn Write) -> Result<()> {
    let mut text = String::from("NAME          model\n");
    if mip.sense == Sense::Maximize {
        text.push_str("OBJSENSE\n    MAX\n");
    }
    rows(mip, names, &mut text, out)?;
    columns(mip, names, &mut text, out)?;
    right_sides(mip, names, &mut text, out)?;
    bounds(mip, names, &mut text, out)?;
    text.push_str("ENDATA\n");
    out.write_all(text.as_bytes())
}

fn rows(mip: &Mip, names: &Names, text: &mut String, out: &mut dyn Write) -> Result<()> {
    text.push_str("ROWS\n");
    push_line(text, "N", names.rows.get(objective_row(mip)), "", None);
    for (index, row) in mip.rows().enumerate() {
        let kind = match row.sense {
            RowSense::Le => "L",
            RowSense::Ge => "G",
            RowSense::Eq => "E",
        };
        push_line(text, kind, names.rows.get(index), "", None);
        drain(text, out)?;
    }
    Ok(())
}

fn columns(mip: &Mip, names: &Names, text: &mut String, out: &mut dyn Write) -> Result<()> {
    text.push_str("COLUMNS\n");
    let mut in_integers = false;
    for (index, entries) in entries_by_column(mip).iter().enumerate() {
        let is_integer = mip.columns[index].integer;
        if is_integer != in_integers {
            text.push_str(if is_integer { INTEGERS_START } else { INTEGERS_END });
            in_integers = is_integer;
        }
        let name = names.columns.get(index);
        // Only an entry declares a column.
        if entries.is_empty() {
            push_line(text, "", name, names.rows.get(objective_row(mip)), Some(0.0));
        }
        for &(row, a) in entries {
            push_line(text, "", name, names.rows.get(row), Some(a));
        }
        drain(text, out)?;
    }
    if in_integers {
        text.push_str(INTEGERS_END);
    }
    Ok(())
}

fn right_sides(mip: &Mip, names: &Names, text: &mut String, out: &mut dyn Write) -> Result<()> {
    text.push_str("RHS\n");
    for (index, row) in mip.rows().enumerate() {
        if row.rhs != 0.0 {
            push_line(text, "", "RHS", names.rows.get(index), Some(row.rhs));
            drain(text, out)?;
        }
    }
    Ok(())
}

fn bounds(mip: &Mip, names: &Names, text: &mut String, out: &mut dyn Write) -> Result<()> {
    text.push_str("BOUNDS\n");
    for (index, &domain) in mip.columns.iter().enumerate() {
        push_bounds(text, names.columns.get(index), domain);
        drain(text, out)?;
    }
    Ok(())
}

/// Where the objective's name stands among those of the rows.
fn objective_row(mip: &Mip) -> usize {
    mip.size().rows
}

/// For each column, its rows and its coefficients there, with the objective first.
fn entries_by_column(mip: &Mip) -> Vec<Vec<(usize, f64)>> {
    let mut entries = vec![Vec::new(); mip.columns.len()];
    let objective = objective_row(mip);
    for &(column, a) in &mip.objective.terms {
        entries[column as usize].push((objective, a));
    }
    for (index, row) in mip.rows().enumerate() {
        for (column, a) in row.terms() {
            entries[column as usize].push((index, a));
        }
    }
    entries
}

fn push_bounds(text: &mut String, name: &str, domain: Domain) {
    let Domain { lower, upper, integer } = domain;
    let mut push = |kind: &str, value: Option<f64>| push_line(text, kind, "BND", name, value);
    if lower == upper {
        push("FX", Some(lower));
    } else if !lower.is_finite() && !upper.is_finite() {
        push("FR", None);
    } else {
        if !lower.is_finite() {
            push("MI", None);
        } else if lower != 0.0 {
            push("LO", Some(lower));
        }
        if upper.is_finite() {
            push("UP", Some(upper));
        } else if integer {
            // Readers differ on an integer column without bounds, so it always gets one.
            push("PL", None);
        }
    }
}

fn push_line(text: &mut String, kind: &str, first: &str, second: &str, value: Option<f64>) {
    _ = write!(text, " {kind:2} {first:8}  {second:8}  ");
    match value {
        Some(value) => push_number(text, value),
        None => text.truncate(text.trim_end().len()),
    }
    text.push('\n');
}
