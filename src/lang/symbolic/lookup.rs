//! A table whose subscripts have variables goes in, and a lookup among the entries that they can
//! reach comes out.
//!
//! ```text
//! d[i, next]      with i = 2 and next in 1..3, is d[2,1], d[2,2] or d[2,3], as next says
//! ```

use std::collections::BTreeMap;

use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::lang::evaluate::Evaluator;
use crate::lang::syntax::{Id, Node};
use crate::lang::tables::{Key, Set};
use crate::model::{Candidates, Expr, Ranges};

/// An entry of a lookup takes about the memory of this many nonzeros.
const NONZEROS_PER_ENTRY: usize = 8;

/// A subscript that depends on variables.
struct Open {
    place: usize,
    expr: Expr,
    values: Candidates,
}

impl<'a> Evaluator<'a> {
    pub(super) fn lookup(&mut self, id: Id, subscripts: &'a [Node], span: Span) -> Result<Expr> {
        let shape = self.table(id).0;
        let mut open = Vec::new();
        let mut known_places = Vec::new();
        let mut known_codes = Key::new();
        for (place, (axis, node)) in shape.axes.iter().zip(subscripts).enumerate() {
            if node.symbolic {
                open.push(self.open_subscript(place, node)?);
            } else if let Some((code, _)) = self.subscript(axis, node)? {
                known_places.push(place);
                known_codes.push(code);
            } else {
                self.stray(
                    span,
                    &format!("`{}` has a subscript outside its set", self.quoted(span)),
                )?;
                return Ok(Expr::default());
            }
        }
        if open.iter().any(|subscript| !is_within(subscript.values, &shape.axes[subscript.place])) {
            self.stray(
                span,
                &format!("`{}` can have a subscript outside its set", self.quoted(span)),
            )?;
        }

        let selection = self.selection(id, known_places);
        let mut entries = BTreeMap::new();
        for &entry in selection.get(&known_codes).into_iter().flatten() {
            self.spend(Limit::Steps, 1, span)?;
            let codes = shape.key(entry as usize);
            if open.iter().all(|subscript| subscript.values.contains(codes[subscript.place])) {
                let mut value = Expr::default();
                self.spend(Limit::Nonzeros, NONZEROS_PER_ENTRY, span)?;
                self.add_found(id, entry as usize, span, 1.0, &mut value)?;
                entries
                    .insert(open.iter().map(|subscript| codes[subscript.place]).collect(), value);
            }
        }
        if open.iter().all(|subscript| subscript.expr.as_constant().is_some()) {
            return Ok(entries.into_values().sum());
        }
        let subscripts = open.into_iter().map(|subscript| subscript.expr).collect();
        Expr::try_lookup(subscripts, entries).map_err(|flaw| self.flawed(flaw, span))
    }

    fn open_subscript(&mut self, place: usize, node: &'a Node) -> Result<Open> {
        let mut expr = self.expr(node)?.merged();
        if let Some(constant) = expr.as_constant() {
            expr = (self.whole_number(constant, node.span, "a subscript")? as f64).into();
        }
        if !expr.is_whole() {
            let message = format!("the subscript `{}` need not be whole", self.quoted(node.span));
            return Err(self.fault(node.span, &message).advise(
                "make it of integer variables; for a line between the entries, use Piecewise",
            ));
        }
        let values = Ranges::default().values(&expr, &self.model.domains);
        Ok(Open { place, expr, values })
    }
}

fn is_within(values: Candidates, axis: &Set) -> bool {
    if let Set::Range(first, last) = *axis {
        return first as f64 <= values.range.lower && values.range.upper <= last as f64;
    }
    axis.codes().filter(|&code| values.contains(code)).count() as f64 == values.count()
}
