//! Lifted cover inequalities for knapsack constraints.
//!
//! ```text
//! the knapsack   9a + 7b + 6c + 5d + 4e ≤ 14
//! a cover        c, d and e weigh 15, so c + d + e ≤ 2
//! lifted         beside a or b at most one of them fits, so a + b + c + d + e ≤ 2
//! ```
//!
//! A binary with a negative weight counts by its complement, and any other variable at the bound
//! that leaves most room.

use std::cmp::Reverse;

use dashu_ratio::RBig;

use super::{Derivation, in_lowest_terms};
use crate::base::fraction::size;
use crate::base::text::joined;
use crate::questions::lp::spell::Notation;
use crate::questions::lp::{LinearProgram, Row, Terms};

/// The search for the most violated cover tries this many sets.
const MOST_TRIED: usize = 100_000;

struct Item {
    variable: usize,
    is_complement: bool,
    weight: RBig,
    /// How much of it the LP optimum leaves out.
    lack: RBig,
}

struct Knapsack {
    /// Those that the LP optimum takes most of come first.
    items: Vec<Item>,
    room: RBig,
}

pub fn cuts(lp: &LinearProgram, point: &[RBig]) -> Vec<Derivation> {
    let rows = lp.rows.iter().flat_map(Row::upper_limits);
    rows.filter_map(|row| Knapsack::of(&row, lp, point)?.cut(&row.name, lp)).collect()
}

impl Knapsack {
    fn of(row: &Row, lp: &LinearProgram, point: &[RBig]) -> Option<Self> {
        let mut knapsack = Self { items: Vec::new(), room: row.right.clone() };
        for (x, a) in row.terms.iter().filter(|term| !term.1.is_zero()) {
            let variable = &lp.variables[*x];
            let is_complement = *a < RBig::ZERO;
            knapsack.room -= a * if is_complement {
                variable.upper.as_ref()?
            } else {
                variable.lower.as_ref()?
            };
            if variable.integer
                && (&variable.lower, &variable.upper) == (&Some(RBig::ZERO), &Some(RBig::ONE))
            {
                let lack = if is_complement { point[*x].clone() } else { RBig::ONE - &point[*x] };
                knapsack.items.push(Item { variable: *x, is_complement, weight: size(a), lack });
            }
        }
        knapsack.items.sort_by_key(|item| (item.lack.clone(), Reverse(item.weight.clone())));
        Some(knapsack)
    }

    /// The point breaks a cover's inequality exactly if its items lack less than 1 in all.
    fn most_violated_cover(&self) -> Option<Vec<usize>> {
        let mut best = (RBig::ONE, None);
        let mut pending = vec![(0, Vec::new(), RBig::ZERO, RBig::ZERO)];
        for _ in 0..MOST_TRIED {
            let Some((next, chosen, weight, lack)) = pending.pop() else { break };
            if lack >= best.0 {
                continue;
            }
            if weight > self.room {
                best = (lack, Some(chosen));
            } else if let Some(item) = self.items.get(next) {
                let with = (
                    next + 1,
                    [&chosen[..], &[next]].concat(),
                    &weight + &item.weight,
                    &lack + &item.lack,
                );
                pending.extend((!item.lack.is_zero()).then_some((next + 1, chosen, weight, lack)));
                pending.push(with);
            }
        }
        // A cover that is not minimal gives a weaker cut.
        let mut cover = best.1?;
        cover.sort_by_key(|&item| &self.items[item].weight);
        while self.weight_of(cover.get(1..)?) > self.room {
            cover.remove(0);
        }
        cover.sort_by_key(|&item| self.items[item].variable);
        Some(cover)
    }

    fn weight_of(&self, items: &[usize]) -> RBig {
        items.iter().fold(RBig::ZERO, |sum, &item| sum + &self.items[item].weight)
    }

    fn cut(&self, name: &str, lp: &LinearProgram) -> Option<Derivation> {
        let cover = self.most_violated_cover()?;
        let most = cover.len() - 1;
        let spell = |item: &Item| match (&lp.variables[item.variable].name, item.is_complement) {
            (name, true) => format!("(1 - {name})"),
            (name, false) => name.clone(),
        };
        let names: Vec<String> = self.items.iter().map(spell).collect();
        let members = joined(cover.iter().map(|&item| &names[item]), ", ");
        let mut factors: Terms = cover.iter().map(|&item| (item, RBig::ONE)).collect();
        let mut working = vec![
            [
                "a minimal cover".into(),
                format!("{members}, of weight {} > {}", self.weight_of(&cover), self.room),
            ],
            [
                "not all of it fits".into(),
                format!("{} <= {most}", Notation::Text.sum(&RBig::ZERO, &factors, &names)),
            ],
        ];

        // For each value of the left side so far, the least weight that reaches it.
        let mut lightest: Vec<Option<RBig>> =
            (0..=most).map(|value| (value == 0).then_some(RBig::ZERO)).collect();
        let others = (0..self.items.len()).filter(|item| !cover.contains(item));
        for item in cover.iter().copied().chain(others) {
            let weight = &self.items[item].weight;
            let left = &self.room - weight;
            let beside = lightest
                .iter()
                .rposition(|least| least.as_ref().is_some_and(|least| *least <= left));
            let factor = if cover.contains(&item) { 1 } else { most - beside.unwrap_or(0) };
            for value in (1..=most).rev().filter(|_| factor > 0) {
                let with =
                    lightest[value.saturating_sub(factor)].as_ref().map(|rest| rest + weight);
                lightest[value] = lightest[value].take().into_iter().chain(with).min();
            }
            if factor > 0 && !cover.contains(&item) {
                let reason = format!(
                    "beside it the rest reaches at most {}, so it gets {factor}",
                    most - factor
                );
                working.push([format!("lifting {}", names[item]), reason]);
                factors.push((item, factor.into()));
            }
        }

        let mut right = RBig::from(most);
        let mut terms = Terms::new();
        for (item, factor) in factors {
            let Item { variable, is_complement, .. } = self.items[item];
            if is_complement {
                right -= &factor;
            }
            terms.push((variable, if is_complement { -factor } else { factor }));
        }
        Some(Derivation {
            from: name.to_owned(),
            working,
            cut: in_lowest_terms(&terms, right, lp.variables.len()),
        })
    }
}
