//! Subscripts outside their sets.
//!
//! ```text
//! with i and t in 1..3
//! stock[t-1] + buy = need          the term is left out, with a warning, as in LPL
//! {i | hole[i+2]}                  false: nothing is there
//! or{i} (x[i] and x[i+1])          the alternative for i = 3 fails
//! x[i] <= x[i+1],   c[i+1]*x       errors: no value can stand in for x[4] or c[4]
//! x[i+3],   x['Sunday']            errors: the subscript is never inside its set
//! ```

use super::gaps::Cause;
use super::{Evaluator, Gap, Value};
use crate::base::error::{Error, Result};
use crate::base::remedy::Remedy;
use crate::base::source::Span;
use crate::base::text::{abridged, did_you_mean, number, some_of};
use crate::input::lang::syntax::{Factor, Id, Kind, Node, Role, Usage};
use crate::input::lang::tables::Set;

/// A hint looks at no more elements than this, and names a few of them.
const MOST_COUNTED: usize = 1000;
const ELEMENTS_NAMED: usize = 5;
/// A message quotes this many characters of a label.
const QUOTED_LABEL: usize = 60;

impl<'a> Evaluator<'a> {
    /// For an entry that is wanted as data.
    #[cold]
    pub fn data_outside(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        place: usize,
        node: &'a Node,
    ) -> Result<Result<Value, Gap>> {
        let declaration = &self.script.declarations[id];
        if !declaration.role.takes_data() {
            self.variable_outside(id, subscripts, place, node)?;
            return Ok(Ok(Value::Number(0.0)));
        }
        let entry = self.spelt(id, subscripts)?;
        self.refuse_if_strict(&entry, node.span)?;
        self.note_label_outside(&self.table(id).0.axes[place], &subscripts[place])?;
        Ok(match &declaration.default {
            _ if declaration.role == Role::Relation => Ok(Value::Number(0.0)),
            Some(default) if default.is_free_of_indices() => Ok(self.default_value(id, default)?),
            _ => Err(Gap { table: id, span: node.span, cause: Cause::OutsideItsSet(entry) }),
        })
    }

    /// For a variable or a named expression. If this returns, the entry counts as 0.
    #[cold]
    pub fn variable_outside(
        &mut self,
        id: Id,
        subscripts: &'a [Node],
        place: usize,
        node: &'a Node,
    ) -> Result<()> {
        let axis = &self.table(id).0.axes[place];
        let subscript = &subscripts[place];
        let usage = if self.solution.is_some() { Usage::Term } else { node.usage };
        if usage == Usage::Alternative && !self.options.settings.strict {
            return self.note_label_outside(axis, subscript);
        }
        if self.solution.is_none() {
            self.check_no_element_is_skipped(axis, subscript)?;
            self.note_number_outside(axis, subscript)?;
        }
        if self.work.warned.contains(&node.span) {
            return Ok(());
        }
        let entry = self.spelt(id, subscripts)?;
        self.refuse_if_strict(&entry, node.span)?;
        let message = format!("`{entry}` has a subscript outside its set");
        if subscript.has_in_its_arithmetic(has_a_remainder) && self.solution.is_none() {
            let advice = "to go round in a set from 1, write `t % #t + 1` for the next element, \
                and `(t - 2) % #t + 1` for the one before";
            return Err(self.fault(node.span, &message).advise(advice));
        }
        if usage != Usage::Term {
            let [first, last] = ends_in_a_condition(axis);
            return Err(self.fault(node.span, &message).with_hint(format!(
                "leave this case out with a condition, as in `{{t | t > {first}}}` or \
                 `{{t | t < {last}}}`; or give the value to use there, as in \
                 `if(t > {first}, x[t-1], 0)`"
            )));
        }
        self.warn(node.span, &format!("{message}, and counts as 0"));
        Ok(())
    }

    fn spelt(&mut self, id: Id, subscripts: &'a [Node]) -> Result<String> {
        let mut labels = Vec::new();
        for subscript in subscripts {
            labels.push(if subscript.symbolic && self.solution.is_none() {
                self.source.slice(subscript.span).into()
            } else {
                self.with_positions(true, |this| this.text(subscript))?
            });
        }
        Ok(format!("{}[{}]", self.declared_name(id), labels.join(",")))
    }

    fn refuse_if_strict(&self, entry: &str, span: Span) -> Result<()> {
        if self.options.settings.strict {
            let message = format!("`{entry}` has a subscript outside its set");
            return Err(self.fault(span, &message).with_remedy(Remedy::AllowStraySubscripts));
        }
        Ok(())
    }

    /// A subscript may leave its set at an end, but not between two elements. Over the years 2020
    /// and 2030, `stock[t-1]` would always be 0.
    fn check_no_element_is_skipped(&mut self, axis: &Set, subscript: &'a Node) -> Result<()> {
        if let Kind::Index(index) = subscript.kind {
            return self.check_is_no_slip(self.indices[index].value(), axis, subscript.span);
        }
        let has_gaps = axis.is_numeric() && !matches!(axis, Set::Range(..));
        if !has_gaps || !matches!(subscript.kind, Kind::Sum(_)) {
            return Ok(());
        }
        if let Some((index, step)) = subscript.as_neighbour() {
            let (elements, from) = (axis.codes().map(|it| it as f64), self.indices[index].code);
            return self.check_neighbour(elements, from as f64, step, subscript.span);
        }
        let Some(code) = self.computed_subscript(axis, subscript)? else { return Ok(()) };
        if axis.codes().any(|it| it < code) && axis.codes().any(|it| it > code) {
            let written = self.source.slice(subscript.span);
            let message = format!("`{written}` is {code}, which falls between two elements");
            return Err(self.fault(subscript.span, &message).advise(
                "for the element before `t`, write \
                 `if(t > min{k in t} k, x[max{k in t | k < t} k], 0)`",
            ));
        }
        Ok(())
    }

    /// An index may run over more than a table has. If each has elements that the other lacks, one
    /// is probably misspelt.
    fn check_is_no_slip(&mut self, element: Value, axis: &Set, span: Span) -> Result<()> {
        let (Value::Element(own, _), Some(other)) = (&element, axis.names()) else { return Ok(()) };
        let own = self.set(*own);
        if self.work.warned.insert(span)
            && axis.labels().any(|label| own.code_of_label(&label).is_none())
        {
            return Err(self.no_element(&self.as_text(&element), self.set(other), span));
        }
        Ok(())
    }

    /// A plan of few periods may never have the period before, so that is no slip.
    fn note_number_outside(&mut self, axis: &Set, subscript: &'a Node) -> Result<()> {
        if !self.work.outside.contains_key(&subscript.span) {
            let value = self.with_positions(true, |this| this.text(subscript))?;
            self.note_outside(&value, axis, subscript.span);
        }
        let is_shifted = matches!(subscript.kind, Kind::Sum(_)) && !subscript.is_free_of_indices();
        if !is_shifted || axis.len() == 0 {
            return Ok(());
        }
        let code = self.computed_subscript(axis, subscript)?;
        if (axis.len() == 1 || code == Some(axis.code(0) - 1))
            && let Some(was_inside) = self.work.was_inside.get_mut(subscript.span.start)
        {
            *was_inside = true;
        }
        Ok(())
    }

    /// A number may always miss a small board. An element of another set that is never found has
    /// been put in the wrong place.
    pub fn note_label_outside(&mut self, axis: &Set, subscript: &'a Node) -> Result<()> {
        if !self.work.outside.contains_key(&subscript.span)
            && let element @ Value::Element(..) =
                self.with_positions(true, |this| this.value(subscript))?
            && axis.len() > 0
        {
            self.note_outside(&self.as_text(&element), axis, subscript.span);
        }
        Ok(())
    }

    fn note_outside(&mut self, value: &str, axis: &Set, span: Span) {
        let written = abridged(self.source.slice(span), QUOTED_LABEL);
        let message =
            format!("the subscript `{written}` is never inside its set; here it is `{value}`");
        let error = self.fault(span, &message).with_hint(elements_of(axis));
        self.work.outside.insert(span, error);
    }

    /// To be called once a declaration has been evaluated.
    pub fn check_each_subscript_was_inside(&mut self) -> Result<()> {
        let was_inside = &self.work.was_inside;
        let mut outside = self.work.outside.drain(..);
        match outside.find(|(span, _)| was_inside.get(span.start) == Some(&false)) {
            Some((_, error)) => Err(error),
            None => Ok(()),
        }
    }

    #[cold]
    pub fn no_element(&self, label: &str, set: &Set, span: Span) -> Error {
        let owner =
            set.names().map_or("its set".to_owned(), |id| format!("`{}`", self.declared_name(id)));
        let message = format!("'{}' is not an element of {owner}", abridged(label, QUOTED_LABEL));
        self.fault(span, &message).with_hint(hint_for_label(label, set))
    }
}

/// For a label that is no element of the set.
pub fn hint_for_label(label: &str, set: &Set) -> String {
    let guess = set.names().and_then(|_| did_you_mean(label, set.labels()));
    guess.unwrap_or_else(|| elements_of(set))
}

fn elements_of(set: &Set) -> String {
    format!("its elements are {}", some_of(set.labels().take(MOST_COUNTED), ELEMENTS_NAMED))
}

fn has_a_remainder(kind: &Kind) -> bool {
    matches!(kind, Kind::Product(factors) if factors.iter().any(|it| it.0 == Factor::Modulo))
}

/// What an index is compared with, to tell the first and the last element.
fn ends_in_a_condition(set: &Set) -> [String; 2] {
    let last = set.len().checked_sub(1).map(|position| set.value(set.code(position)));
    match (set.codes().next().map(|code| set.value(code)), last) {
        (Some(first), Some(last)) if first != 1.0 || last != set.len() as f64 => {
            [first, last].map(number)
        }
        _ => ["1", "#t"].map(str::to_owned),
    }
}
