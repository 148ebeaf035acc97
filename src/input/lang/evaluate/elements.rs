//! Elements as numbers, and numbers as elements.
//!
//! An element of a set of numbers is that number, and a named element is its position from 1. Where
//! a label shows a number of its own, the position takes its place only if nothing else can be
//! meant:
//!
//! ```text
//! hour runs over 08:00, 09:00, ...
//! stock[hour-1],  hour > 1,  hour < #hour     positions
//! hour >= 9,  hour*x,  stock[9]               errors: the ninth hour, or nine o'clock?
//! ```

use super::{Evaluator, Value};
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::{joined, number};
use crate::base::tolerance::{difference, snapped};
use crate::input::lang::lexer::is_name;
use crate::input::lang::syntax::{Id, Kind, Node};
use crate::input::lang::tables::{Labels, Set, Table, whole};
use crate::model::Relation;

/// A number of this size beside a label with digits is a year or a date, and no position.
const FIRST_YEAR: f64 = 1000.0;
/// A number of this size beside a time of day is one without its colon.
const FIRST_CLOCK: f64 = 100.0;
/// A hint lists this many elements in their order.
const ELEMENTS_SHOWN: usize = 12;

impl<'a> Evaluator<'a> {
    #[inline]
    pub fn with_positions<T>(&mut self, wanted: bool, evaluate: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.wants_positions, wanted);
        let result = evaluate(self);
        self.wants_positions = outer;
        result
    }

    pub(super) fn element_as_number(&mut self, set: Id, code: i64, span: Span) -> Result<f64> {
        let Some(labels) = self.set(set).named() else { return Ok(code as f64) };
        let position = code as usize - 1;
        if let Some(decimal) = labels.decimal(position) {
            return Ok(decimal);
        }
        self.check_order_of_times(set, span)?;
        self.work.position_in = Some(set);
        let is_clear =
            self.only_positions_count(labels) || labels.shown_number(position) == Some(code as f64);
        if is_clear { Ok(code as f64) } else { Err(self.number_or_position(set, code, span)) }
    }

    fn only_positions_count(&self, labels: &Labels) -> bool {
        self.wants_positions || self.solution.is_some() || !labels.show_numbers()
    }

    /// Compares an element with a number, unless its position and its label would disagree.
    pub(super) fn element_relates(
        &mut self,
        (set, code): (Id, i64),
        relation: Relation,
        other: f64,
        span: Span,
    ) -> Result<bool> {
        let element = Value::Element(set, code);
        let own = self.with_positions(true, |this| this.as_number(&element, span))?;
        let holds = |own: f64| relation.holds(difference(own, other));
        let named = self.set(set).named().filter(|labels| !labels.are_decimals());
        let Some(labels) = named.filter(|_| !self.wants_positions) else { return Ok(holds(own)) };
        let position = code as usize - 1;
        let least_label =
            if labels.label(position).contains(':') { FIRST_CLOCK } else { FIRST_YEAR };
        let is_no_position =
            other >= least_label && other > labels.len() as f64 && labels.have_digits();
        let asks_for_the_first = other == 1.0
            && matches!(relation, Relation::Eq | Relation::Ne | Relation::Gt)
            && labels.position("1").is_none();
        let label_disagrees = labels.shown_number(position).is_some_and(|shown| {
            let is_far_off = shown >= FIRST_YEAR && other < FIRST_YEAR;
            !asks_for_the_first && !is_far_off && holds(shown) != holds(own)
        });
        if is_no_position || label_disagrees {
            return Err(self.number_or_position(set, code, span));
        }
        Ok(holds(own))
    }

    #[cold]
    fn number_or_position(&self, set: Id, code: i64, span: Span) -> Error {
        let name = self.declared_name(set);
        let label = self.set(set).label(code);
        let odd_one = self.set(set).named().and_then(Labels::odd_one);
        let because = odd_one.map(|word| format!(", because of the element `{word}`"));
        let message = format!(
            "the elements of `{name}` are names and not numbers{}, so `{label}` would count as its \
             position, {code}",
            because.unwrap_or_default()
        );
        self.fault(span, &message).with_hint(format!(
            "compare with an element in quotes, as in `{name} >= '{label}'`; or give each element \
             its number in a table, as in `parameter value{{{name}}}`"
        ))
    }

    /// Months or weeks in the order of text have no positions that could be meant.
    pub(super) fn check_order_of_times(&self, set: Id, span: Span) -> Result<()> {
        match self.set(set).named() {
            Some(labels) if labels.are_times() => self.check_order(set, labels, span),
            _ => Ok(()),
        }
    }

    fn check_order(&self, set: Id, labels: &Labels, span: Span) -> Result<()> {
        let Some(order) = labels.better_order().filter(|_| self.solution.is_none()) else {
            return Ok(());
        };
        let name = self.declared_name(set);
        let more = if labels.len() > ELEMENTS_SHOWN { " ..." } else { "" };
        let given = joined(self.set(set).labels().take(ELEMENTS_SHOWN), ", ");
        let written =
            |label: &str| if is_name(label) { label.to_owned() } else { format!("'{label}'") };
        let natural = joined(order.take(ELEMENTS_SHOWN).map(written), " ");
        let message = format!(
            "`{name}` is used as a sequence, but the data give it in the order {given}{more}"
        );
        Err(self.fault(span, &message).with_hint(format!(
            "sort the data, or state the order in the model: `set {name} := [{natural}{more}];`"
        )))
    }

    /// The code that a subscript names in its axis. It may be no element's.
    pub(super) fn computed_subscript(&mut self, axis: &Set, node: &'a Node) -> Result<Option<i64>> {
        let outer = self.work.position_in.take();
        let value = self.with_positions(!axis.is_numeric(), |this| this.value(node));
        let shifted = std::mem::replace(&mut self.work.position_in, outer);
        if let (Some(own), Some(other), Ok(Value::Number(_))) = (shifted, axis.names(), &value) {
            self.check_same_positions(own, other, node.span)?;
        }
        let number = match value? {
            Value::Number(number) => number,
            Value::Element(set, code) if axis.names() == Some(set) => return Ok(Some(code)),
            element @ Value::Element(..) if axis.names().is_none() => {
                self.with_positions(false, |this| this.as_number(&element, node.span))?
            }
            Value::Text(label) if !label.is_empty() && axis.code_of_label(&label).is_none() => {
                return Err(self.no_element(&label, axis, node.span));
            }
            named => return Ok(axis.code_of_label(&self.as_text(&named))),
        };
        match (axis.named(), axis.names()) {
            (Some(labels), _) if labels.are_decimals() => {
                self.decimal_subscript(labels, number, node)
            }
            (Some(labels), Some(set)) if shifted.is_some() => {
                self.check_order(set, labels, node.span)?;
                self.whole_number(number, node.span, "a subscript").map(Some)
            }
            (Some(labels), Some(set)) => {
                self.number_among_names(set, labels, number, node).map(Some)
            }
            _ => match whole(number) {
                Some(code) => Ok(Some(code)),
                None => self.whole_number(number, node.span, "a subscript").map(Some),
            },
        }
    }

    /// A position in one set is none in another that has the same element elsewhere.
    pub(super) fn check_same_positions(&mut self, one: Id, other: Id, span: Span) -> Result<()> {
        if one == other || !self.work.sets_that_agree.insert((one, other)) {
            return Ok(());
        }
        let (one, other) =
            if self.set(one).len() <= self.set(other).len() { (one, other) } else { (other, one) };
        let (part, all) = (self.set(one), self.set(other));
        let has_moved =
            |&code: &i64| all.code_of_label(&part.label(code)).is_some_and(|it| it != code);
        let Some(code) = part.codes().find(has_moved) else { return Ok(()) };
        self.work.sets_that_agree.clear();
        let (label, part, all) =
            (part.label(code), self.declared_name(one), self.declared_name(other));
        let message =
            format!("`{label}` counts as its position, which differs in `{part}` and `{all}`");
        Err(self.fault(span, &message).with_hint(format!(
            "declare the one as a subset of the other, as in `set {part}{{{all}}} := [...];`"
        )))
    }

    /// A variable may stand for a position in any set, so that of an element must be beyond doubt.
    pub fn check_is_no_part(&mut self, set: Id, span: Span) -> Result<()> {
        let own = self.set(set);
        for (other, table) in self.tables.iter().enumerate() {
            let Some(all) = table.as_set().filter(|it| it.named().is_some()) else { continue };
            if all.len() > own.len()
                && !self.work.sets_that_agree.contains(&(set, other))
                && own.labels().all(|label| all.code_of_label(&label).is_some())
            {
                self.check_same_positions(set, other, span)?;
            }
        }
        Ok(())
    }

    /// Evaluates the sides of a comparison that has variables.
    #[inline]
    pub fn beside_variables<T>(
        &mut self,
        span: Span,
        evaluate: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = self.work.position_in.take();
        let result = evaluate(self);
        if let Some(set) = std::mem::replace(&mut self.work.position_in, outer) {
            self.check_is_no_part(set, span)?;
        }
        result
    }

    fn decimal_subscript(&self, labels: &Labels, value: f64, node: &Node) -> Result<Option<i64>> {
        if let Some((_, step)) = node.as_neighbour() {
            let decimals = (0..labels.len()).filter_map(|position| labels.decimal(position));
            self.check_neighbour(decimals, value - step, step, node.span)?;
        }
        Ok(labels.position_of_decimal(value).map(|position| position as i64 + 1))
    }

    /// Among numbers, `t - 1` is one less than `t`. That is refused where the element before `t` is
    /// another.
    pub(super) fn check_neighbour(
        &self,
        elements: impl Iterator<Item = f64>,
        from: f64,
        step: f64,
        span: Span,
    ) -> Result<()> {
        let distances = elements.map(|element| step * difference(element, from));
        let nearest = distances.filter(|&distance| distance > 0.0).reduce(f64::min);
        let Some(distance) = nearest.filter(|&distance| snapped(distance) != 1.0) else {
            return Ok(());
        };
        let written = self.source.slice(span);
        let side = if step < 0.0 { "before" } else { "after" };
        let [value, neighbour] = [from + step, from + step * distance].map(number);
        let message = format!(
            "`{written}` is {value}, but the element {side} {} is {neighbour}",
            number(from)
        );
        Err(self.fault(span, &message).advise(
            "for equal steps, name the step, as in `t - step`; for the element before `t`, write \
             `if(t > min{k in t} k, x[max{k in t | k < t} k], 0)`",
        ))
    }

    /// A number that no element of the set has gone into, as in `x[2]` or `x[#t]`.
    fn number_among_names(&self, set: Id, labels: &Labels, value: f64, node: &Node) -> Result<i64> {
        let code = self.whole_number(value, node.span, "a subscript")?;
        let is_a_position = (1..=labels.len() as i64).contains(&code);
        if !node.has_in_its_arithmetic(|kind| matches!(kind, Kind::Size(_))) {
            let exact = labels.position(itoa::Buffer::new().format(code));
            if let Some(position) = exact.filter(|_| !is_a_position) {
                return Ok(position as i64 + 1);
            }
            let agrees = is_a_position && labels.shown_number(code as usize - 1) == Some(value);
            let may_be_a_label =
                !agrees && code != 1 && (labels.are_times() || node.is_free_of_indices());
            let shown = exact.or_else(|| may_be_a_label.then(|| labels.showing(value))?);
            if let Some(position) = shown.filter(|&position| position as i64 + 1 != code) {
                return Err(self.label_or_position(set, labels.label(position), code, node.span));
            }
        }
        self.check_order_of_times(set, node.span)?;
        Ok(code)
    }

    #[cold]
    fn label_or_position(&self, set: Id, label: &str, code: i64, span: Span) -> Error {
        let name = self.declared_name(set);
        let message =
            format!("{code} could be the element `{label}` of `{name}`, or a position in it");
        self.fault(span, &message).with_hint(format!("name the element in quotes, as in '{label}'"))
    }

    /// The position of a label that an integer variable is compared with, as in `next['A'] = 'C'`.
    pub fn position_of_label(&self, label: &str, span: Span) -> Result<f64> {
        let all_sets = self.tables.iter().filter_map(Table::as_set);
        let mut codes: Vec<i64> = all_sets.filter_map(|set| set.code_of_label(label)).collect();
        codes.dedup();
        let mut times = self.tables.iter().filter_map(|it| it.as_set()?.named());
        let shown =
            times.find_map(|it| it.shown_number(it.position(label).filter(|_| it.are_times())?));
        match codes[..] {
            [code] if let Some(shown) = shown.filter(|&shown| shown != code as f64) => {
                let shown = number(shown);
                let message =
                    format!("'{label}' could stand for {shown}, or for its position, {code}");
                Err(self.fault(span, &message).advise("write the number that is meant"))
            }
            [code] => Ok(code as f64),
            [] => Err(self.fault(span, &format!("'{label}' is not an element of any set"))),
            _ => {
                let message = format!("'{label}' has different positions in different sets");
                let hint =
                    format!("say which set is meant, as in `or{{i | i = '{label}'}} (n = i)`");
                Err(self.fault(span, &message).with_hint(hint))
            }
        }
    }
}
