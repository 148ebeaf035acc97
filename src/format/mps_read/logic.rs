//! The lines of INDICATORS and SOS in; conditions on rows, and special ordered sets, out.

use super::{Reader, Target};
use crate::base::error::Result;
use crate::format::problem::{OrderedSet, number};

impl Reader<'_> {
    /// `IF row column 1`
    pub(super) fn indicator(&mut self, line: &str, fields: &[&str]) -> Result<()> {
        match *fields {
            ["IF", row, column, value @ ("0" | "1")] => {
                self.add_indicator(row, column, value == "1")
            }
            [kind @ ("OI" | "FF"), ..] => {
                Err(self.error(kind, format!("indicators of the type {kind} are not supported")))
            }
            _ => Err(self.misfit(line)),
        }
    }

    fn add_indicator(&mut self, row: &str, column: &str, value: bool) -> Result<()> {
        let column = self.known_column(column)?;
        if let Some(&Target::Row(index)) = self.targets.get(row)
            && self.problem.rows[index].indicator.is_none()
        {
            self.problem.rows[index].indicator = Some((column, value));
            return Ok(());
        }
        Err(self.error(row, format!("there is no constraint `{row}` that lacks an indicator")))
    }

    /// A set starts with `S1` or `S2` and its name, and its members follow on lines of their own.
    pub(super) fn set_or_member(&mut self, line: &str, fields: &[&str]) -> Result<()> {
        let count = self.problem.sets.len();
        if count > 0
            && let Some((column, weight)) = self.member(fields)
        {
            let member = (self.known_column(column)?, number(self.source, weight)?);
            self.problem.sets[count - 1].members.push(member);
            return Ok(());
        }
        let name = match fields[1..].iter().find(|field| **field != "SOS") {
            Some(&name) => name.to_owned(),
            None => format!("SOS{}", count + 1),
        };
        let Some(set) = OrderedSet::new(fields[0], name, self.source.span_of(line)) else {
            let message = "expected S1 or S2, or a column of the model and its weight";
            return Err(self.error(line, message));
        };
        self.problem.sets.push(set);
        Ok(())
    }

    /// A column and a weight, perhaps after the set's name. Without weights the members keep their
    /// order.
    fn member<'f>(&self, fields: &[&'f str]) -> Option<(&'f str, &'f str)> {
        let is_column = |name: &str| self.problem.has_column(name);
        let is_last_set = |name: &str| self.problem.sets.last().is_some_and(|set| set.name == name);
        match *fields {
            [column] if is_column(column) => Some((column, "0")),
            [column, weight] if is_column(column) && weight.parse::<f64>().is_ok() => {
                Some((column, weight))
            }
            [set, column, weight] if is_last_set(set) && is_column(column) => {
                Some((column, weight))
            }
            [joined] | [_, joined] => joined.rsplit_once(':'),
            _ => None,
        }
    }

    fn known_column(&self, name: &str) -> Result<u32> {
        match self.problem.columns.get_index_of(name) {
            Some(index) => Ok(index as u32),
            None => Err(self.error(name, format!("there is no column `{name}`"))),
        }
    }
}
