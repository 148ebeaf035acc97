//! Resolves index lists: each binder as written becomes one over a set or a relation, and its
//! indices come into scope.
//!
//! A place of a relation binds a new name, and selects by anything else:
//!
//! ```text
//! {e[i,j]}      Binds(i), Binds(j)      all tuples
//! {i, e[i,j]}   Selects(i), Binds(j)    those that start with the i at hand
//! {e[k,k]}      Binds(k), Repeats(0)    those whose two places are equal
//! ```

use std::ops::Range;

use super::{BoundIndex, Hider, Resolver};
use crate::base::deep;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::input::lang::syntax::{Binder, Id, Indices, Kind, Name, Node, Role, Slot};

impl Resolver<'_> {
    /// Runs `body` with these indices in scope.
    pub(super) fn within<T>(
        &mut self,
        indices: &mut Indices,
        body: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.scope.len();
        self.indices(indices)?;
        let result = deep(|| body(self));
        self.scope.truncate(outer);
        result
    }

    /// Resolves the list, and leaves its indices in scope.
    pub(super) fn indices(&mut self, indices: &mut Indices) -> Result<()> {
        let list_start = self.scope.len();
        let has_company = indices.binders.len() > 1;
        for binder in &mut indices.binders {
            let binder_start = self.scope.len();
            let span = match binder {
                Binder::Written { index, set, subscripts } => {
                    let span = index.as_ref().unwrap_or(set).span;
                    *binder = self.binder(index.take(), std::mem::take(set), subscripts.take())?;
                    span
                }
                Binder::Range { index, ends } => {
                    self.nodes(&mut ends[..])?;
                    self.scope.push(BoundIndex { name: index.text.clone(), alias: None });
                    index.span
                }
                Binder::Set { .. } | Binder::Relation { .. } => continue,
            };
            self.check_last_is_new(list_start, span)?;
            self.note_hiders(list_start..binder_start, span, has_company);
        }
        if let Some(condition) = &mut indices.condition {
            self.node(condition)?;
        }
        Ok(())
    }

    fn check_last_is_new(&self, list_start: usize, span: Span) -> Result<()> {
        if let Some((last, earlier)) = self.scope[list_start..].split_last()
            && earlier.iter().any(|index| index.name == last.name)
        {
            let message = format!("the index `{}` stands twice in this list", last.name);
            let advice = "give the set a second name, as in `set i, j`, or write `k in i`";
            return Err(self.source.error(span, message).advise(advice));
        }
        Ok(())
    }

    /// Notes each index of the last binder that has the name of one outside its list. `earlier` is
    /// the part of the scope that the binders before it have added.
    fn note_hiders(&mut self, earlier: Range<usize>, span: Span, has_company: bool) {
        for BoundIndex { name, .. } in &self.scope[earlier.end..] {
            if self.scope[..earlier.start].iter().any(|outer| outer.name == *name) {
                self.hiders.push(Hider { name: name.clone(), span, has_company, uses: None });
            }
        }
    }

    /// A share of a total, as in `w / sum{i} w`, is meant so: a table stands both inside and
    /// outside the operator. `C{i}: sum{i,j} x <= s` is the usual slip for `sum{j}`.
    pub(super) fn check_hiders(&mut self) -> Result<()> {
        for Hider { name, span, has_company, uses } in std::mem::take(&mut self.hiders) {
            let is_in_an_operator = uses.is_some();
            let inside = uses.unwrap_or_default();
            let outside = || self.uses[..inside.start].iter().chain(&self.uses[inside.end..]);
            let is_shared =
                |id: &Id| !self.symbols.axes[*id].is_empty() && outside().any(|other| other == id);
            if self.uses[inside.clone()].iter().any(is_shared) {
                continue;
            }
            let message = format!(
                "this index `{name}` hides the outer `{name}`, and runs over all its elements again"
            );
            if has_company && is_in_an_operator {
                return Err(self.source.error(span, message).with_hint(format!(
                    "take it out of this list; or if all of them are meant, write `k in {name}`"
                )));
            }
            self.warn(span, message);
        }
        Ok(())
    }

    fn binder(
        &mut self,
        index: Option<Name>,
        set: Name,
        subscripts: Option<Vec<Node>>,
    ) -> Result<Binder> {
        let id = self.declared(&set.text, set.span)?;
        let role = self.symbols.roles[id];
        match role {
            Role::Set if subscripts.is_some() => {
                let message = format!("the set `{}` takes no subscripts", set.text);
                Err(self.source.error(set.span, message))
            }
            Role::Set => {
                let index = index.unwrap_or(set).text;
                self.scope.push(BoundIndex { name: index.clone(), alias: None });
                Ok(Binder::Set { index, set: id })
            }
            Role::Relation => self.relation_binder(id, index, &set, subscripts),
            _ => {
                let message = format!("`{}` is a {}, not a set", set.text, role.noun());
                let advice = "run over a set, or over a range as in `{k in 1..n}`";
                Err(self.source.error(set.span, message).advise(advice))
            }
        }
    }

    fn relation_binder(
        &mut self,
        id: Id,
        index: Option<Name>,
        relation: &Name,
        subscripts: Option<Vec<Node>>,
    ) -> Result<Binder> {
        let axes = &self.symbols.axes[id];
        let is_bare_subset = subscripts.is_none() && index.is_none() && axes.len() == 1;
        let alias = is_bare_subset.then(|| relation.text.clone());
        // `{k in s}` and `{s}` run over the whole subset, even if that name is bound already.
        let always_new = is_bare_subset || (subscripts.is_none() && index.is_some());
        let named = |text: &str| Node::new(Kind::Name(text.to_owned(), None), relation.span);
        let subscripts: Vec<Node> = match (subscripts, index) {
            (Some(subscripts), _) => subscripts,
            (None, Some(index)) => vec![named(&index.text)],
            (None, None) => axes.iter().map(|axis| named(&axis.index)).collect(),
        };
        self.check_arity(&relation.text, id, subscripts.len(), relation.span)?;
        let mut slots: Vec<Slot> = Vec::new();
        for node in subscripts {
            let slot = self.slot(node, &slots, always_new)?;
            slots.push(slot);
        }
        for slot in &slots {
            if let Slot::Binds(name) = slot {
                self.scope.push(BoundIndex { name: name.clone(), alias: alias.clone() });
            }
        }
        Ok(Binder::Relation { relation: id, slots })
    }

    fn slot(&mut self, mut node: Node, earlier: &[Slot], always_new: bool) -> Result<Slot> {
        if let Some(name) = self.symbols.index_name(&node)
            && (always_new || self.index(name).is_none())
        {
            let binds_it = |slot: &Slot| matches!(slot, Slot::Binds(bound) if bound == name);
            return Ok(match earlier.iter().position(binds_it) {
                Some(place) => Slot::Repeats(place),
                None => Slot::Binds(name.to_owned()),
            });
        }
        self.node(&mut node)?;
        Ok(Slot::Selects(node))
    }
}
