//! The lines of BOUNDS in, the columns' domains out, with a warning for each rule that may
//! surprise.

use super::Reader;
use crate::base::error::Result;
use crate::format::problem::number;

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
