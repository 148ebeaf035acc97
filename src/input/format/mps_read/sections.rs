//! Reads the lines of each section of an MPS file: the rows and the objective, the bounds, and the
//! indicators and special ordered sets. A rule for bounds that may surprise gets a warning.

use super::{Reader, Slot, Target};
use crate::base::error::Result;
use crate::base::tolerance::sum;
use crate::input::format::problem::{OrderedSet, Row, number};
use crate::mip::Linear;
use crate::model::Relation;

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

/// What follows the type of a bound.
struct BoundFields<'a> {
    vector: Option<&'a str>,
    name: &'a str,
    value: Option<&'a str>,
}

impl<'a> Reader<'a> {
    /// `UP BND x 4`, as the type and the one to three fields after it.
    pub(super) fn bound(&mut self, written_kind: &str, fields: &[&'a str]) -> Result<()> {
        let kind = written_kind.to_ascii_uppercase();
        let takes_value = !matches!(kind.as_str(), "FR" | "MI" | "PL" | "BV");
        let BoundFields { vector, name, value } = self.bound_fields(fields, takes_value);
        self.check_vector(vector)?;
        let index = self.problem.column(self.source, name) as usize;
        let value = match value {
            Some(text) => number(self.source, text)?,
            None if takes_value => return Err(self.error(written_kind, "this bound has no value")),
            None => 0.0,
        };
        self.unbounded_integers.remove(&index);
        let is_only_upper = matches!(kind.as_str(), "UP" | "UI" | "PL" | "SC" | "SI");
        if !is_only_upper {
            self.has_lower_bound.insert(index);
        } else if value < 0.0 && !self.has_lower_bound.contains(&index) {
            self.drop_lower_bound(index, name);
        }
        let column = &mut self.problem.columns[index];
        match kind.as_str() {
            "UP" | "UI" => column.domain.upper = value,
            "LO" | "LI" => column.domain.lower = value,
            "FX" => column.domain.fix(value),
            "FR" => column.make_free(),
            "MI" => column.domain.lower = f64::NEG_INFINITY,
            "PL" => column.domain.upper = f64::INFINITY,
            "BV" => column.binary = true,
            "SC" | "SI" => {
                column.semicontinuous = true;
                column.domain.upper = value;
            }
            _ => {
                let message = format!("`{written_kind}` is not a type of bound");
                return Err(self.error(written_kind, message));
            }
        }
        column.domain.integer |= matches!(kind.as_str(), "UI" | "LI" | "SI");
        Ok(())
    }

    /// Both the vector and the value may be left out, so two fields can be read in two ways.
    fn bound_fields(&self, fields: &[&'a str], takes_value: bool) -> BoundFields<'a> {
        let is_value = |text: &str| {
            takes_value || (!self.problem.has_column(text) && text.parse::<f64>().is_ok())
        };
        match *fields {
            [vector, name, value] => BoundFields { vector: Some(vector), name, value: Some(value) },
            [name, value] if is_value(value) => {
                BoundFields { vector: None, name, value: Some(value) }
            }
            [vector, name] => BoundFields { vector: Some(vector), name, value: None },
            _ => BoundFields { vector: None, name: fields[0], value: None },
        }
    }

    /// The default of 0 would cross a negative upper bound.
    fn drop_lower_bound(&mut self, index: usize, name: &str) {
        self.has_lower_bound.insert(index);
        self.problem.columns[index].domain.lower = f64::NEG_INFINITY;
        let message =
            format!("`{name}` has a negative upper bound, so its lower bound is taken as -inf");
        self.warn(name, message);
    }

    /// An integer column that BOUNDS has not mentioned is binary. That is the format's oldest rule,
    /// which GLPK, CBC and HiGHS keep.
    pub(super) fn finish_bounds(&mut self) {
        for &index in &self.unbounded_integers {
            self.problem.columns[index].domain.upper = 1.0;
        }
        if let Some(&first) = self.unbounded_integers.iter().min()
            && let Some((&name, _)) = self.problem.columns.get_index(first)
        {
            let message = format!(
                "integer columns without bounds, such as `{name}`, are taken as binary; \
                 a PL bound lifts that"
            );
            self.warn(name, message);
        }
    }
}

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
