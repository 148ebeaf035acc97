//! Parameters and relations that depend on the solution, such as `parameter twice := 2*x`. They are
//! worked out after the solve, and serve the output statements only.

use std::borrow::Cow;

use super::Program;
use super::evaluate::Work;
use super::ground::{Grounded, Inputs};
use super::syntax::{Id, Role};
use super::tables::Table;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::{Source, Span};

impl Program {
    pub(super) fn may_be_a_figure(&self, id: Id) -> bool {
        let declaration = &self.script.declarations[id];
        matches!(declaration.role, Role::Parameter | Role::Relation)
            && declaration.formula().is_some()
    }

    /// The error for the text at `span`, which needs this figure before the solve.
    pub(super) fn too_early(&self, figure: Id, source: &Source, span: Span) -> Error {
        let name = &self.script.declarations[figure].name.text;
        let message = format!("`{name}` depends on variables, and has no value before the solve");
        source.error(span, message).with_hint(format!(
            "only the output statements may use it; in the model, declare `expression {name}: ...`"
        ))
    }

    /// The tables, with the figures that the output statements need.
    pub(super) fn tables_at(
        &self,
        values: &[f64],
        work: &mut Work,
        options: &Options,
    ) -> Result<Cow<'_, [Table]>> {
        let mut is_needed = vec![false; self.tables.len()];
        let mut pending = self.order.of_statements.clone();
        while let Some(id) = pending.pop() {
            if self.tables[id].is_a_figure() && !std::mem::replace(&mut is_needed[id], true) {
                pending.extend(&self.order.uses[id]);
            }
        }
        let mut tables = Cow::Borrowed(&self.tables[..]);
        for &id in self.order.ids.iter().filter(|&&id| is_needed[id]) {
            let grounded =
                self.evaluate(id, tables.to_mut(), Inputs::Solution(values), work, options)?;
            if let Grounded::Data(table) = grounded {
                tables.to_mut()[id] = table;
            }
        }
        Ok(tables)
    }
}
