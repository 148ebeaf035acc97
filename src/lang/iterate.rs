//! Runs over an index list. A relation costs the tuples that match, not the product of its sets.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evaluate::{Bound, Evaluator, Selection};
use super::syntax::{Binder, Id, Indices, Node, Slot};
use super::tables::{Key, Set};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;

/// This many indices of a list are bound without a look at the stack.
const FEW: usize = 8;

pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>;

impl<'a> Evaluator<'a> {
    /// Calls `body` with the indices bound to each combination that meets the condition.
    pub fn for_each(&mut self, indices: &'a Indices, span: Span, body: Body<'_, 'a>) -> Result<()> {
        deep(|| self.bind(&indices.binders, indices.condition.as_ref(), span, body))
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
                return self.bind_tuples(*relation, slots, span, &mut |this| {
                    deep(|| this.bind(rest, condition, span, body))
                });
            }
            Binder::Written { .. } => return Ok(()),
        };
        self.spend(Limit::Steps, 1, span)?;
        for position in 0..set.len() {
            self.indices.push(Bound::new(index, set, set.code(position)));
            if rest.len() < FEW {
                self.bind(rest, condition, span, body)
            } else {
                deep(|| self.bind(rest, condition, span, body))
            }?;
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
}
