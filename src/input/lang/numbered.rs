//! Refuses a set of numbers that the model treats as if it ran from 1.
//!
//! ```text
//! t runs over 49, 50, 51        `t = 1` and `t < #t` would never hold
//! t runs over 11, 12, 1, 2      `stock[t-1]` would put January first
//! ```

use super::Program;
use super::resolve::Treatment;
use super::syntax::Id;
use super::tables::Set;
use crate::base::error::Result;

impl Program {
    pub(super) fn check_numbers_are_no_positions(&self, id: Id, is_from_data: bool) -> Result<()> {
        let Some(set) = self.tables[id].as_set().filter(|it| it.is_numeric() && it.len() > 1)
        else {
            return Ok(());
        };
        let find = |wanted: Treatment| {
            let mut treatments = self.order.treatments.iter();
            treatments.find(|it| (it.0, it.1) == (id, wanted)).map(|it| it.2)
        };
        let name = &self.script.declarations[id].name.text;
        let (first, last) = (set.code(0), set.code(set.len() - 1));
        let shifted = find(Treatment::Shifted);
        let descents = || set.codes().zip(set.codes().skip(1)).filter(|(a, b)| a > b).count();
        if let Some(span) = shifted.filter(|_| last < first && set.len() > 2 && descents() == 1) {
            let message = format!(
                "`{name}` runs from {first} to {last}, but this subscript follows its numbers \
                 and not its order"
            );
            let advice = "to go by their order, give the elements names, such as W51; or sort them";
            return Err(self.source.error(span, message).advise(advice));
        }
        let starts_past = |number: i64| {
            first > number && (matches!(set, Set::Range(..)) || set.codes().all(|it| it > number))
        };
        let is_not_from_1 = starts_past(2) || (is_from_data && first == 0 && shifted.is_some());
        let of_first = find(Treatment::ComparedWith1).filter(|_| is_not_from_1);
        let of_last = find(Treatment::ComparedWithSize).filter(|_| starts_past(set.len() as i64));
        let Some(span) = of_first.or(of_last) else { return Ok(()) };
        let message = format!("`{name}` is a number from {first} to {last}, and not a position");
        Err(self.source.error(span, message).with_hint(format!(
            "compare it with an element, as in `{name} > {first}` or `{name} < {last}`; for any \
             data, the first is `min{{k in {name}}} k`"
        )))
    }
}
