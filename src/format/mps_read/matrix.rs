//! The lines of ROWS, COLUMNS, RHS and RANGES in; the problem's rows and objective out.

use super::{Reader, Slot, Target};
use crate::base::error::Result;
use crate::base::tolerance::sum;
use crate::format::problem::{Row, number};
use crate::model::Relation;
use crate::reformulate::Linear;

impl<'a> Reader<'a> {
    /// `L wood`
    pub(super) fn row(&mut self, kind: &str, name: &'a str) -> Result<()> {
        let target = match kind.to_ascii_uppercase().as_str() {
            "N" => self.objective_or_free(name),
            "L" => self.add_row(name, Relation::Le),
            "G" => self.add_row(name, Relation::Ge),
            "E" => self.add_row(name, Relation::Eq),
            _ => return Err(self.error(kind, format!("expected N, L, G or E, but found `{kind}`"))),
        };
        if self.targets.insert(name, target).is_some() {
            return Err(self.error(name, format!("two rows are named `{name}`")));
        }
        Ok(())
    }

    /// The objective is the first row of type N, unless OBJNAME has named another.
    fn objective_or_free(&mut self, name: &'a str) -> Target {
        let objective = *self.problem.objective_name.get_or_insert(name);
        if name == objective { Target::Objective } else { Target::Free }
    }

    fn add_row(&mut self, name: &str, relation: Relation) -> Target {
        self.problem.rows.push(Row {
            name: name.to_owned(),
            span: self.source.span_of(name),
            left: Linear::default(),
            sides: vec![(relation, 0.0)],
            indicator: None,
        });
        Target::Row(self.problem.rows.len() - 1)
    }

    pub(super) fn column_or_marker(&mut self, line: &str, fields: &[&'a str]) -> Result<()> {
        match *fields {
            [_, "'MARKER'", marker @ ("'INTORG'" | "'INTEND'")] => {
                self.in_integers = marker == "'INTORG'";
                Ok(())
            }
            [.., marker] if fields.contains(&"'MARKER'") => {
                Err(self.error(marker, format!("the marker {marker} is not supported")))
            }
            [name, _, _] | [name, _, _, _, _] => self.column(name, &fields[1..]),
            _ => Err(self.misfit(line)),
        }
    }

    /// `x cost 3 wood 2`
    fn column(&mut self, name: &'a str, pairs: &[&'a str]) -> Result<()> {
        let column = self.problem.column(self.source, name);
        self.problem.columns[column as usize].is_declared = true;
        if self.in_integers {
            self.problem.columns[column as usize].domain.integer = true;
            self.unbounded_integers.insert(column as usize);
        }
        for pair in pairs.chunks(2) {
            let (target, a) = self.row_and_value(name, pair)?;
            match target {
                Target::Objective => self.problem.objective.terms.push((column, a)),
                Target::Row(row) => self.problem.rows[row].left.terms.push((column, a)),
                Target::Free => {}
            }
        }
        Ok(())
    }

    /// `vector wood 14 need 5` in RHS or RANGES, where the vector's name may be left out.
    pub(super) fn right_side(&mut self, fields: &[&'a str]) -> Result<()> {
        let (vector, pairs) = fields.split_at(fields.len() % 2);
        self.check_vector(vector.first().copied())?;
        for pair in pairs.chunks(2) {
            let (target, value) = self.row_and_value("", pair)?;
            match (self.section, target) {
                ("RHS", Target::Objective) => self.problem.objective.constant = -value,
                ("RHS", Target::Row(row)) => self.problem.rows[row].sides[0].1 = value,
                ("RANGES", Target::Row(row)) => self.ranges.push((row, value)),
                _ => {}
            }
        }
        Ok(())
    }

    /// A row's name and a value, which may be given only once for this section and column.
    fn row_and_value(&mut self, column: &'a str, pair: &[&'a str]) -> Result<(Target, f64)> {
        let row = pair[0];
        let Some(&target) = self.targets.get(row) else {
            return Err(self.error(row, format!("there is no row `{row}`")));
        };
        if !self.filled.insert(Slot { section: self.section, column, row }) {
            return Err(self.error(row, format!("the row `{row}` already has a value here")));
        }
        Ok((target, number(self.source, pair[1])?))
    }

    /// A range r gives a row a second side, |r| away from its first. For an equation, the sign of
    /// r tells in which direction.
    pub(super) fn apply_ranges(&mut self) {
        for &(row, range) in &self.ranges {
            let sides = &mut self.problem.rows[row].sides;
            let (relation, rhs) = sides[0];
            let upwards = relation == Relation::Ge || (relation == Relation::Eq && range >= 0.0);
            let lower = if upwards { rhs } else { sum(rhs, -range.abs()) };
            let upper = if upwards { sum(rhs, range.abs()) } else { rhs };
            *sides = vec![(Relation::Ge, lower), (Relation::Le, upper)];
        }
    }
}
