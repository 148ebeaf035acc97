//! An infinite cost closes a lane: its variable is held at 0, and the term is dropped.
//!
//! ```text
//! before   minimise 4 x + inf y + km[k],  where km[2] is inf
//! after    minimise 4 x + km[k],          with y = 0 and k <> 2
//! ```
//!
//! A cost is a term of an objective, or of a constraint such as a budget, that could only grow in
//! the wrong direction. Any other infinite coefficient stays, and is refused when rows are made.

use rustc_hash::FxHashSet;

use super::{
    Comparison, Compound, Expr, Formula, Function, Model, Node, Operation, Relation, Var, picks,
};

impl Model {
    /// Returns the variables that are now held at 0.
    pub(crate) fn close_infinite_costs(&mut self) -> FxHashSet<Var> {
        let of_objectives = self.objectives().map(|goal| (&goal.expr, goal.sense.sign()));
        let of_constraints = self.constraints.iter().filter_map(infinite_comparison);
        let sums = of_objectives.chain(of_constraints.map(|row| (&row.left, direction(row))));
        let mut closed = FxHashSet::default();
        for (sum, direction) in sums {
            let costs = sum.terms.iter().filter(|(_, a)| a * direction == f64::INFINITY);
            let from_zero = costs.filter(|(var, _)| self.domains[var.index()].lower == 0.0);
            closed.extend(from_zero.map(|term| term.0));
        }
        for var in &closed {
            let domain = &mut self.domains[var.index()];
            domain.upper = domain.upper.min(0.0);
        }
        for goal in self.objective.iter_mut().chain(&mut self.later_objectives) {
            goal.expr.drop_closed_terms(&closed);
            goal.expr.close_entries(goal.sense.sign());
        }
        for constraint in &mut self.constraints {
            let Some(row) = infinite_comparison(constraint) else { continue };
            let mut left = row.left.clone();
            left.drop_closed_terms(&closed);
            left.close_entries(direction(row));
            *constraint = Formula::compare(left, row.relation, row.right.into());
        }
        closed
    }
}

/// The constraint, if it is one comparison with an infinite coefficient or entry.
fn infinite_comparison(constraint: &Formula) -> Option<&Comparison> {
    let Node::Compound(node, true) = &constraint.0 else { return None };
    let Compound::Compare(row) = &**node else { return None };
    let has_infinite_term = row.left.terms.iter().any(|term| term.1.is_infinite());
    let has_infinite_entry = row.left.functions.iter().any(|term| has_infinite_entry(&term.0));
    (has_infinite_term || has_infinite_entry).then_some(row)
}

fn has_infinite_entry(function: &Function) -> bool {
    let Function::Applied(Operation::Lookup(_), arguments) = function else {
        return false;
    };
    arguments.iter().any(|argument| argument.constant.is_infinite())
}

/// The sign of the infinity that would break the comparison. In `total = sum cost*x`, either would.
fn direction(row: &Comparison) -> f64 {
    match row.relation {
        Relation::Le | Relation::Lt => 1.0,
        Relation::Ge | Relation::Gt => -1.0,
        Relation::Eq => row.left.sign_of_first_infinity(),
        Relation::Ne => 0.0,
    }
}

impl Expr {
    pub(crate) fn drop_closed_terms(&mut self, closed: &FxHashSet<Var>) {
        self.terms.retain(|(var, a)| a.is_finite() || !closed.contains(var));
    }

    /// Keeps the subscripts of each lookup away from the entries that cost infinitely much.
    fn close_entries(&mut self, direction: f64) {
        for (function, a) in std::mem::take(&mut self.functions) {
            let lookup = has_infinite_entry(&function).then(|| Expr::lookup_in(&function));
            let Some((subscripts, mut entries)) = lookup.flatten() else {
                self.functions.push((function, a));
                continue;
            };
            let mut are_avoided = Vec::new();
            entries.retain(|key, entry| {
                let is_closed = entry.constant * a * direction == f64::INFINITY;
                are_avoided.extend(is_closed.then(|| !picks(subscripts, key)));
                !is_closed
            });
            let open = Expr::try_lookup(subscripts.to_vec(), entries).unwrap_or_else(Expr::from);
            self.add_scaled(&(open + Expr::requirement(Formula::all(are_avoided))), a);
        }
    }

    fn sign_of_first_infinity(&self) -> f64 {
        let of_terms = self.terms.iter().map(|term| term.1);
        let lookups = self.functions.iter().filter_map(|(f, a)| Some((Expr::lookup_in(f)?.1, *a)));
        let of_entries =
            lookups.flat_map(|(entries, a)| entries.into_values().map(move |e| a * e.constant));
        of_terms.chain(of_entries).find(|a| a.is_infinite()).map_or(0.0, f64::signum)
    }
}
