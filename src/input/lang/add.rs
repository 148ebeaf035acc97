//! What a declaration has evaluated to goes in, and the model gains its variables or constraints.

use std::sync::Arc;

use indexmap::IndexMap;

use super::Program;
use super::ground::Grounded;
use super::syntax::{Declaration, Id, Role, Type};
use super::tables::{Entries, Key, Shape, Table};
use crate::model::{Formula, Model, Names, Objective, Subscripts, Var};

impl Program {
    /// Returns the table through which later declarations refer to this one.
    pub(super) fn add_to_model(&mut self, id: Id, grounded: Grounded) -> Table {
        let declaration = &self.script.declarations[id];
        match grounded {
            Grounded::Data(table) => table,
            Grounded::Variables(shape, domains) => {
                let first = self.model.domains.len();
                let name = declaration.name.text.clone();
                self.model.variable_names.begin(
                    name,
                    first,
                    subscripts(&shape),
                    Some(declaration.span),
                );
                append(&mut self.model.domains, domains);
                if declaration.value_type == Type::Distinct {
                    self.add_all_different(id, &shape, first);
                }
                Table::Indexed(shape, Entries::Variables(first))
            }
            Grounded::Position(shape, domains, start) => {
                self.rules.start.extend(start);
                self.add_to_model(id, Grounded::Variables(shape, domains))
            }
            Grounded::Moves(shape, moves) => {
                extend(
                    (&mut self.rules.moves, &mut self.rules.move_names),
                    declaration,
                    &shape,
                    moves,
                );
                Table::Pending
            }
            Grounded::Goals(shape, goals) => {
                extend(
                    (&mut self.rules.goals, &mut self.rules.goal_names),
                    declaration,
                    &shape,
                    goals,
                );
                Table::Pending
            }
            Grounded::Expressions(shape, exprs) => {
                Table::Indexed(shape, Entries::Expressions(exprs))
            }
            Grounded::Constraints { shape, formulas, complemented } => {
                self.model.complemented.extend(complemented);
                self.add_constraints(id, &shape, formulas);
                Table::Pending
            }
        }
    }

    /// Their priority is the order of the text, whichever had to be evaluated first.
    pub(super) fn add_objectives(&mut self) {
        for (declaration, table) in self.script.declarations.iter().zip(&self.tables) {
            if let Role::Objective(sense) = declaration.role
                && let Table::Indexed(_, Entries::Expressions(exprs)) = table
            {
                let name = declaration.name.text.clone();
                let span = Some(declaration.span);
                self.model.add_objective(Objective { name, sense, expr: exprs[0].clone(), span });
            }
        }
    }

    /// The named expressions lose the closed terms too, so that they have a value at the solution.
    pub(super) fn close_infinite_costs(&mut self) {
        let closed = self.model.close_infinite_costs();
        for table in self.tables.iter_mut().filter(|_| !closed.is_empty()) {
            let Table::Indexed(_, Entries::Expressions(exprs)) = table else { continue };
            for expr in exprs {
                expr.drop_closed_terms(&closed);
            }
        }
    }

    fn add_constraints(&mut self, id: Id, shape: &Arc<Shape>, formulas: Vec<Formula>) {
        let Model { constraints, constraint_names, .. } = &mut self.model;
        extend((constraints, constraint_names), &self.script.declarations[id], shape, formulas);
    }

    /// A constraint of the variable's name, for each combination of all its indices but the last.
    fn add_all_different(&mut self, id: Id, shape: &Shape, first: usize) {
        let leading = shape.axes.len().saturating_sub(1);
        let mut groups = IndexMap::<Key, Vec<Var>>::new();
        for entry in 0..shape.len() {
            let key = shape.codes(entry).take(leading).collect();
            groups.entry(key).or_default().push(self.model.var(first + entry));
        }
        let keys = Some(groups.keys().cloned().collect());
        let shape = Arc::new(Shape { axes: shape.axes[..leading].to_vec(), keys });
        self.add_constraints(
            id,
            &shape,
            groups.into_values().map(Formula::all_different).collect(),
        );
    }
}

fn extend<T>(
    (all, names): (&mut Vec<T>, &mut Names),
    declaration: &Declaration,
    shape: &Arc<Shape>,
    more: Vec<T>,
) {
    // A name without an entry would be taken for that of the next declaration.
    if !more.is_empty() {
        names.begin(
            declaration.name.text.clone(),
            all.len(),
            subscripts(shape),
            Some(declaration.span),
        );
        append(all, more);
    }
}

/// What spells the `[1,2]` in the model's names. A scalar has none.
pub fn subscripts(shape: &Arc<Shape>) -> Option<Arc<dyn Subscripts>> {
    if shape.axes.is_empty() { None } else { Some(Arc::clone(shape) as Arc<dyn Subscripts>) }
}

/// The first block is moved and not copied, since it may be most of a large model.
fn append<T>(all: &mut Vec<T>, more: Vec<T>) {
    if all.is_empty() {
        *all = more;
    } else {
        all.extend(more);
    }
}
