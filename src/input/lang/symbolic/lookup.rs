//! A table whose subscripts have variables goes in, and a lookup among the entries that they can
//! reach comes out. Wherever the lookup counts, the subscripts stay inside their sets.
//!
//! ```text
//! d[i, next]      with i = 2 and next in 0..3, is d[2,1], d[2,2] or d[2,3], and next is not 0
//! ```
//!
//! A relation is simply false outside its sets.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::input::lang::evaluate::Evaluator;
use crate::input::lang::syntax::{Id, Node, Role};
use crate::input::lang::tables::{Key, Labels, Set};
use crate::model::{Candidates, Expr, Formula, Ranges};

/// An entry of a lookup takes about the memory of this many nonzeros.
pub(super) const NONZEROS_PER_ENTRY: usize = 8;

/// A subscript that depends on variables.
struct Open {
    place: usize,
    expr: Expr,
    values: Candidates,
}

impl<'a> Evaluator<'a> {
    pub(super) fn lookup(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        node: &'a Node,
    ) -> Result<Expr> {
        let span = node.span;
        let axes = &self.table(id).0.axes;
        let mut open = Vec::new();
        let mut known = Vec::new();
        for (place, (axis, subscript)) in axes.iter().zip(subscripts).enumerate() {
            if subscript.symbolic {
                open.push(self.open_subscript(place, axis, subscript)?);
            } else if let Some((code, _)) = self.subscript(axis, subscript)? {
                known.push((place, code));
            } else {
                return self.lookup_outside(id, subscripts, place, node);
            }
        }
        let mut inside = Vec::new();
        if self.script.declarations[id].role != Role::Relation {
            for subscript in &open {
                inside.push(self.stays_inside(subscript, &axes[subscript.place], span)?);
            }
        }
        let entries = if self.has_gaps(id) {
            self.reachable_entries(id, &open, &known, span)?
        } else {
            self.stored_entries(id, &open, &known, span)?
        };
        let inside = Expr::requirement(Formula::all(inside));
        if open.iter().all(|subscript| subscript.expr.as_constant().is_some()) {
            return Ok(entries.into_values().sum::<Expr>() + inside);
        }
        let subscripts = open.into_iter().map(|subscript| subscript.expr).collect();
        Ok(Expr::try_lookup(subscripts, entries).map_err(|flaw| self.flawed(flaw, span))? + inside)
    }

    fn lookup_outside(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        place: usize,
        node: &'a Node,
    ) -> Result<Expr> {
        let value =
            self.data_outside(id, subscripts, place, node)?.map_err(|gap| self.lacking(gap))?;
        self.as_number(&value, node.span).map(Expr::from)
    }

    fn open_subscript(&mut self, place: usize, axis: &Set, node: &'a Node) -> Result<Open> {
        if axis.named().is_some_and(Labels::are_decimals) {
            let message = format!(
                "the subscript `{}` is an integer, but the elements of its set are decimals",
                self.quoted(node.span)
            );
            return Err(self.fault(node.span, &message).advise(
                "choose the element with a binary for each, as in `sum{size} price*chosen`",
            ));
        }
        let mut expr = self.with_positions(!axis.is_numeric(), |this| this.expr(node))?.merged();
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

    /// The condition for that, which is just true if the bounds already see to it.
    fn stays_inside(&self, subscript: &Open, axis: &Set, span: Span) -> Result<Formula> {
        let Open { expr, values, .. } = subscript;
        let (count, condition) = match *axis {
            Set::Range(first, last) => {
                let (first, last) = (first as f64, last as f64);
                let from = (values.range.lower < first).then(|| expr.clone().ge(first));
                let to = (values.range.upper > last).then(|| expr.clone().le(last));
                let count = values.range.upper.min(last) - values.range.lower.max(first) + 1.0;
                (count, Formula::all(from.into_iter().chain(to)))
            }
            _ => {
                let codes: BTreeSet<i64> =
                    axis.codes().filter(|&code| values.contains(code)).collect();
                let is_within = codes.len() as f64 == values.count();
                let condition = (!is_within).then(|| expr.clone().among_whole_numbers(&codes));
                (codes.len() as f64, Formula::all(condition))
            }
        };
        if count <= 0.0 && values.count() > 0.0 && expr.as_constant().is_none() {
            let message =
                format!("`{}` has a subscript that is never inside its set", self.quoted(span));
            return Err(self
                .fault(span, &message)
                .advise("give its variables bounds that reach the set"));
        }
        Ok(condition)
    }

    /// Whether an entry that the table does not store may be anything but 0.
    fn has_gaps(&self, id: Id) -> bool {
        self.table(id).1.origin().is_some() || self.script.declarations[id].default.is_some()
    }

    fn stored_entries(
        &mut self,
        id: Id,
        open: &[Open],
        known: &[(usize, i64)],
        span: Span,
    ) -> Result<BTreeMap<Key, Expr>> {
        let shape = self.table(id).0;
        let (places, codes): (Vec<usize>, Key) = known.iter().copied().unzip();
        let selection = self.selection(id, places);
        let mut entries = BTreeMap::new();
        for &entry in selection.get(&codes).into_iter().flatten() {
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
        Ok(entries)
    }

    /// The solver would seek out an entry without a value, so each that it can reach must have one.
    fn reachable_entries(
        &mut self,
        id: Id,
        open: &[Open],
        known: &[(usize, i64)],
        span: Span,
    ) -> Result<BTreeMap<Key, Expr>> {
        let axes = &self.table(id).0.axes;
        let mut picks = vec![Key::new()];
        for Open { place, values, .. } in open {
            let reached = within_reach(&axes[*place], *values);
            let axis = reached.as_ref().unwrap_or(&axes[*place]);
            let most = picks.len().saturating_mul(axis.len());
            self.check_limit(Limit::Nonzeros, most.saturating_mul(NONZEROS_PER_ENTRY), span)?;
            let codes = || axis.codes().filter(|&code| values.contains(code));
            let longer = |pick: &Key| {
                codes()
                    .map(|code| pick.iter().copied().chain([code]).collect())
                    .collect::<Vec<Key>>()
            };
            picks = picks.iter().flat_map(longer).collect();
        }
        let mut key = Key::from_elem(0, axes.len());
        let mut entries = BTreeMap::new();
        for pick in picks {
            let picked = open.iter().map(|subscript| subscript.place).zip(pick.iter().copied());
            for (place, code) in picked.chain(known.iter().copied()) {
                key[place] = code;
            }
            self.spend(Limit::Nonzeros, NONZEROS_PER_ENTRY, span)?;
            entries.insert(pick, self.number_at(id, key.clone(), span)?.into());
        }
        Ok(entries)
    }

    pub(super) fn number_at(&mut self, id: Id, key: Key, span: Span) -> Result<f64> {
        let value = self.value_at(id, key, span)?.map_err(|gap| self.lacking(gap))?;
        self.as_number(&value, span)
    }
}

/// The part of a range that lies between the bounds of a subscript.
fn within_reach(axis: &Set, values: Candidates) -> Option<Set> {
    let Set::Range(first, last) = *axis else { return None };
    let first = first.max(values.range.lower as i64);
    Some(Set::Range(first, last.min(values.range.upper as i64).max(first - 1)))
}
