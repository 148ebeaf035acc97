//! Runs over an index list. A relation costs the tuples that match, not the product of its sets.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evaluate::{Bound, Evaluator, Selection};
use super::syntax::{Binder, Id, Indices, Kind, Node, Slot};
use super::tables::{Key, Set};
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;

pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>;

impl<'a> Evaluator<'a> {
    /// Calls `body` with the indices bound to each combination that meets the condition.
    pub fn for_each(&mut self, indices: &'a Indices, span: Span, body: Body<'_, 'a>) -> Result<()> {
        self.bind(&indices.binders, indices.condition.as_ref(), span, body)
    }

    fn bind(
        &mut self,
        binders: &'a [Binder],
        condition: Option<&'a Node>,
        span: Span,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let Some((binder, rest)) = binders.split_first() else {
            self.spend(Limit::Steps, 1, span)?;
            return if condition.map_or(Ok(true), |condition| self.truth(condition))? {
                body(self)
            } else {
                Ok(())
            };
        };
        let range;
        let (index, set): (&str, &Set) = match binder {
            Binder::Set { index, set } => (index, self.set(*set)),
            Binder::Range { index, ends } => {
                range = self.range(ends)?;
                self.options
                    .limits
                    .check(Limit::Steps, range.len())
                    .map_err(|error| self.located(error, span))?;
                (&index.text, &range)
            }
            Binder::Relation { relation, slots } => {
                return self
                    .bind_tuples(*relation, slots, span, &mut |this| this.bind(rest, condition, span, body));
            }
            Binder::Written { .. } => return Ok(()),
        };
        self.spend(Limit::Steps, 1, span)?;
        for position in 0..set.len() {
            self.indices.push(Bound::new(index, set, set.code(position)));
            self.bind(rest, condition, span, body)?;
            self.indices.pop();
        }
        Ok(())
    }

    fn bind_tuples(&mut self, relation: Id, slots: &'a [Slot], span: Span, body: Body<'_, 'a>) -> Result<()> {
        let shape = self.table(relation).0;
        let (mut places, mut selected) = (Vec::new(), Key::new());
        self.spend(Limit::Steps, 1, span)?;
        for (place, slot) in slots.iter().enumerate() {
            if let Slot::Selects(node) = slot {
                let Some((code, _)) = self.subscript(&shape.axes[place], node)? else { return Ok(()) };
                places.push(place);
                selected.push(code);
            }
        }
        let selection = self.selection(relation, places);
        let outer = self.indices.len();
        for &entry in selection.get(&selected).into_iter().flatten() {
            let Some(key) = shape.keys.as_ref().map(|keys| &keys[entry as usize]) else { break };
            let mut matches = true;
            for (place, slot) in slots.iter().enumerate() {
                match slot {
                    Slot::Binds(index) => {
                        self.indices.push(Bound::new(index, &shape.axes[place], key[place]))
                    }
                    Slot::Repeats(first) => {
                        matches &=
                            shape.axes[place].label(key[place]) == shape.axes[*first].label(key[*first])
                    }
                    Slot::Selects(_) => {}
                }
            }
            if matches {
                body(self)?
            } else {
                self.spend(Limit::Steps, 1, span)?
            }
            self.indices.truncate(outer);
        }
        Ok(())
    }

    fn selection(&mut self, relation: Id, places: Vec<usize>) -> Selection {
        let shape = self.table(relation).0;
        let selection = self.work.selections.entry((relation, places)).or_insert_with_key(|(_, places)| {
            let mut entries = FxHashMap::<Key, Vec<u32>>::default();
            for entry in 0..shape.len() {
                let key = shape.key(entry);
                entries
                    .entry(places.iter().map(|&place| key[place]).collect())
                    .or_default()
                    .push(entry as u32);
            }
            Rc::new(entries)
        });
        Rc::clone(selection)
    }

    pub fn range(&mut self, ends: &'a [Node; 2]) -> Result<Set> {
        let mut end = |node: &'a Node| {
            let value = self.number(node)?;
            self.whole_number(value, node.span, "the end of a range")
        };
        Ok(Set::Range(end(&ends[0])?, end(&ends[1])?))
    }

    /// At least this many combinations will be tried; a relation or a range that may depend on an index ends the count.
    fn least_combinations(&self, indices: &Indices) -> (usize, bool) {
        let mut count: usize = 1;
        for binder in &indices.binders {
            let length = match binder {
                Binder::Set { set, .. } => self.set(*set).len(),
                Binder::Range { ends, .. } => match (&ends[0].kind, &ends[1].kind) {
                    (Kind::Number(first), Kind::Number(last)) => (last - first + 1.0) as usize,
                    _ => return (count, false),
                },
                _ => return (count, false),
            };
            count = count.saturating_mul(length);
        }
        (count, indices.condition.is_none())
    }

    /// Refuses a hopeless size before any work is done.
    pub fn foresee(&self, indices: &Indices, body: Option<&Node>, span: Span) -> Result<()> {
        self.options
            .limits
            .check(Limit::Steps, self.least_steps(indices, body))
            .map_err(|error| self.located(error, span))
    }

    fn least_steps(&self, indices: &Indices, body: Option<&Node>) -> usize {
        let (count, all_run) = self.least_combinations(indices);
        count.saturating_mul(body.filter(|_| all_run).map_or(1, |body| self.least_steps_in(body).max(1)))
    }

    fn least_steps_in(&self, node: &Node) -> usize {
        let most = |nodes: &mut dyn Iterator<Item = &Node>| {
            nodes.map(|node| self.least_steps_in(node)).max().unwrap_or(0)
        };
        match &node.kind {
            Kind::Over(over) => self.least_steps(&over.indices, Some(&over.body)),
            Kind::Sum(terms) => most(&mut terms.iter().map(|term| &term.1)),
            Kind::Product(factors) => most(&mut factors.iter().map(|factor| &factor.1)),
            Kind::Compare(operands, _) => most(&mut operands.iter().take(2)),
            Kind::Negate(operand) | Kind::Not(operand) => self.least_steps_in(operand),
            _ => 0,
        }
    }
}
