//! Runs over an index list: the list and a body go in, and the body is called for each combination.
//! A relation costs the tuples that match, not the product of its sets.
//!
//! ```text
//! e holds (1,2), (1,3) and (2,3)
//! {i, e[i,j]}        i = 1 selects j = 2 and j = 3, i = 2 selects j = 3, and i = 3 selects none
//! ```
//!
//! For that, the tuples are grouped once by the places that select, and the groups are kept.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::evaluate::{Bound, Evaluator, Selection};
use super::syntax::{Binder, Id, Indices, Node, Slot};
use super::tables::{Key, Set, Shape};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;

/// This many indices of a list are bound without a look at the stack.
const FEW: usize = 8;

pub type Body<'b, 'a> = &'b mut dyn FnMut(&mut Evaluator<'a>) -> Result<()>;

impl<'a> Evaluator<'a> {
    /// Calls `body` with the indices bound to each combination that meets the condition.
    pub fn loop_over(
        &mut self,
        indices: &'a Indices,
        span: Span,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        deep(|| self.bind(&indices.binders, indices.condition.as_ref(), span, body))
    }

    /// The same for a list that must bind one index, which is then the last of all.
    pub fn for_each_element(
        &mut self,
        indices: &'a Indices,
        span: Span,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let outer = self.indices.len();
        self.loop_over(indices, span, &mut |this| {
            if this.indices.len() != outer + 1 {
                return Err(this.fault(span, "this takes a list with exactly one index"));
            }
            body(this)
        })
    }

    /// Runs over the first binder, and for each of its elements over the rest.
    pub(super) fn bind(
        &mut self,
        binders: &'a [Binder],
        condition: Option<&'a Node>,
        span: Span,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let Some((binder, rest)) = binders.split_first() else {
            self.spend(Limit::Steps, 1, span)?;
            if let Some(condition) = condition
                && !self.truth(condition)?
            {
                return Ok(());
            }
            return body(self);
        };
        let range;
        let (index, set): (&str, &Set) = match binder {
            Binder::Set { index, set } => (index, self.set(*set)),
            Binder::Range { index, ends } => {
                range = self.range(ends)?;
                self.check_limit(Limit::Steps, range.len(), span)?;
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
                self.bind(rest, condition, span, body)?;
            } else {
                deep(|| self.bind(rest, condition, span, body))?;
            }
            self.indices.pop();
        }
        Ok(())
    }

    /// Runs over the tuples of the relation that the slots select.
    fn bind_tuples(
        &mut self,
        relation: Id,
        slots: &'a [Slot],
        span: Span,
        body: Body<'_, 'a>,
    ) -> Result<()> {
        let shape = self.table(relation).0;
        let mut places = Vec::new();
        let mut selected = Key::new();
        self.spend(Limit::Steps, 1, span)?;
        for (place, slot) in slots.iter().enumerate() {
            if let Slot::Selects(node) = slot {
                let Some((code, _)) = self.subscript(&shape.axes[place], node)? else {
                    return self.note_label_outside(&shape.axes[place], node);
                };
                places.push(place);
                selected.push(code);
            }
        }
        let selection = self.selection(relation, places);
        let Some(entries) = selection.get(&selected) else { return Ok(()) };
        let Some(tuples) = &shape.keys else { return Ok(()) };

        let outer = self.indices.len();
        for &entry in entries {
            let repeats_agree = self.bind_tuple(slots, shape, &tuples[entry as usize]);
            if repeats_agree {
                body(self)?;
            } else {
                self.spend(Limit::Steps, 1, span)?;
            }
            self.indices.truncate(outer);
        }
        Ok(())
    }

    /// Binds the slots' new names. Returns whether a name that is repeated, as in `e[i,i]`, meets
    /// the same element each time.
    #[inline]
    fn bind_tuple(&mut self, slots: &'a [Slot], shape: &Shape, tuple: &[i64]) -> bool {
        let label = |place: usize| shape.axes[place].label(tuple[place]);
        let mut repeats_agree = true;
        for (place, slot) in slots.iter().enumerate() {
            match slot {
                Slot::Binds(index) => {
                    self.indices.push(Bound::new(index, &shape.axes[place], tuple[place]));
                }
                Slot::Repeats(first) => repeats_agree &= label(place) == label(*first),
                Slot::Selects(_) => {}
            }
        }
        repeats_agree
    }

    pub fn selection(&mut self, relation: Id, places: Vec<usize>) -> Selection {
        let shape = self.table(relation).0;
        let cached = self.work.selections.entry((relation, places));
        let selection = cached.or_insert_with_key(|(_, places)| group_entries(shape, places));
        Rc::clone(selection)
    }

    pub fn range(&mut self, ends: &'a [Node; 2]) -> Result<Set> {
        let first = self.range_end(&ends[0])?;
        let last = self.range_end(&ends[1])?;
        Ok(Set::Range(first, last))
    }

    fn range_end(&mut self, node: &'a Node) -> Result<i64> {
        let value = self.with_positions(true, |this| this.number(node))?;
        self.whole_number(value, node.span, "the end of a range")
    }
}

/// Groups the entries by their codes in these places.
fn group_entries(shape: &Shape, places: &[usize]) -> Selection {
    let mut groups = FxHashMap::<Key, Vec<u32>>::default();
    for entry in 0..shape.len() {
        let key = shape.key(entry);
        let codes: Key = places.iter().map(|&place| key[place]).collect();
        groups.entry(codes).or_default().push(entry as u32);
    }
    Rc::new(groups)
}
