//! Drops the branches of a wide disjunction that cannot beat a known solution.
//!
//! A branch bounds some variables. Put into each linear row, those bounds limit the objective's variables, and
//! so the objective. The branch with the best such limit is tried; if its LP gives a verified solution, every
//! branch whose limit is no better can go. This loses feasible points, so only plain solving may use it.

use rustc_hash::FxHashMap;

use super::Solution;
use super::verified::integral_relaxation;
use crate::base::error::Result;
use crate::base::options::Options;
use crate::model::Model;
use crate::reformulate::{Linear, Mip, Ranges, Row, RowSense, Rule, Side};

/// A narrower disjunction is cheap for the solver anyway.
const FEWEST_BRANCHES: usize = 12;

pub struct Reduced {
    pub incumbent: Solution,
    /// With the branches that may still be better, if there are any.
    pub rest: Option<Mip>,
}

pub fn drop_dominated_branches(model: &Model, mip: &Mip, options: &Options) -> Result<Option<Reduced>> {
    let is_choice = |row: &Row| {
        row.origin.rule == Rule::Selector && row.rhs == 1.0 && row.coefficients.iter().all(|&a| a == 1.0)
    };
    let widest = mip.rows().filter(is_choice).max_by_key(|row| row.columns.len());
    let Some(selectors) =
        widest.map(|row| row.columns).filter(|selectors| selectors.len() >= FEWEST_BRANCHES)
    else {
        return Ok(None);
    };
    let Some(limits) = Probe::new(mip, selectors).limits(30 * mip.size().nonzeros) else { return Ok(None) };
    let best = (0..limits.len()).min_by(|&a, &b| limits[a].total_cmp(&limits[b])).unwrap_or(0);
    if limits.iter().all(|&limit| limit == limits[best]) {
        return Ok(None);
    }
    let keeping = |keep: &dyn Fn(usize) -> bool| {
        let mut dropped = vec![false; mip.columns.len()];
        (0..selectors.len())
            .filter(|&branch| !keep(branch))
            .for_each(|branch| dropped[selectors[branch] as usize] = true);
        mip.with_zeros(&dropped)
    };
    let (_, Some(incumbent)) = integral_relaxation(model, &keeping(&|branch| branch == best), options)?
    else {
        return Ok(None);
    };
    let value = mip.sense.sign() * incumbent.objective;
    let may_improve = |branch: usize| limits[branch] < value - 4.0 * f64::EPSILON * value.abs();
    let is_open = (0..limits.len()).any(|branch| branch != best && may_improve(branch));
    Ok(Some(Reduced {
        incumbent,
        rest: is_open.then(|| keeping(&|branch| branch == best || may_improve(branch))),
    }))
}

/// A linear row as `... <= 0`: the least that its left side can be, and its terms in objective variables.
struct Capacity {
    least: f64,
    priced: Vec<(u32, f64)>,
}

struct Probe {
    ranges: Ranges,
    /// To be minimised.
    objective: Linear,
    /// For each branch: a column, and which of its bounds moves how far in.
    branches: Vec<Vec<(u32, Side, f64)>>,
    capacities: Vec<Capacity>,
    /// For each column: the capacities that it is in, with its coefficient.
    uses: Vec<Vec<(usize, f64)>>,
}

impl Probe {
    fn new(mip: &Mip, selectors: &[u32]) -> Self {
        let (ranges, objective) =
            (Ranges::declared(&mip.columns), mip.objective.clone().scaled(mip.sense.sign()));
        let costs: FxHashMap<u32, f64> = objective.terms.iter().copied().collect();
        let (branches, uses) = (vec![Vec::new(); selectors.len()], vec![Vec::new(); mip.columns.len()]);
        let mut probe = Self { ranges, objective, branches, capacities: Vec::new(), uses };
        // The selectors of one disjunction are consecutive columns.
        let branch_of = |column: u32| {
            (selectors[0]..=selectors[selectors.len() - 1])
                .contains(&column)
                .then(|| (column - selectors[0]) as usize)
        };
        for row in mip.rows() {
            let others: Vec<_> = row.terms().filter(|term| branch_of(term.0).is_none()).collect();
            for &sign in row.sense.signs() {
                if others.len() == row.columns.len() {
                    let difference = row.difference().scaled(sign);
                    let least = probe.ranges.least(&difference);
                    difference.terms.iter().filter(|_| least.is_finite()).for_each(|&(column, a)| {
                        probe.uses[column as usize].push((probe.capacities.len(), a))
                    });
                    let priced = difference
                        .terms
                        .into_iter()
                        .filter(|(column, a)| costs.get(column).is_some_and(|cost| cost * a < 0.0));
                    probe.capacities.push(Capacity { least, priced: priced.collect() });
                } else if let ([(column, a)], RowSense::Le | RowSense::Ge) = (&others[..], row.sense) {
                    let side = Side::maximizing(sign * a);
                    for (branch, b) in row.terms().filter_map(|(selector, b)| Some((branch_of(selector)?, b)))
                    {
                        probe.branches[branch].push((*column, side, (row.rhs - b) / a));
                    }
                }
            }
        }
        probe
    }

    /// For each branch, a value that the objective cannot get below. `None` if that takes more work than `budget`.
    fn limits(&self, mut budget: usize) -> Option<Vec<f64>> {
        let mut bounds: Vec<[f64; 2]> =
            (0..self.uses.len() as u32).map(|column| self.ranges.of(column)).collect();
        let (mut taken, mut limits) = (FxHashMap::<usize, f64>::default(), Vec::new());
        for branch in &self.branches {
            for &(column, side, value) in branch {
                let before = bounds[column as usize][side as usize];
                let after = tighten(&mut bounds[column as usize], side, value);
                for &(capacity, a) in
                    self.uses[column as usize].iter().filter(|(_, a)| Side::maximizing(-a) == side)
                {
                    *taken.entry(capacity).or_default() += a * (after - before);
                }
                budget = budget.checked_sub(1 + self.uses[column as usize].len())?;
            }
            // Each priced variable may use up the slack that is left, and only its far bound moves.
            let mut moved = Vec::new();
            for (capacity, taken) in taken.drain() {
                let Capacity { least, priced } = &self.capacities[capacity];
                let slack = (-least - taken).max(0.0);
                moved.extend(priced.iter().map(|&(column, a)| {
                    (
                        column,
                        Side::maximizing(a),
                        bounds[column as usize][Side::maximizing(-a) as usize] + slack / a,
                    )
                }));
            }
            moved
                .iter()
                .for_each(|&(column, side, value)| _ = tighten(&mut bounds[column as usize], side, value));
            let terms = self
                .objective
                .terms
                .iter()
                .map(|&(column, cost)| cost * bounds[column as usize][Side::maximizing(-cost) as usize]);
            limits.push(terms.sum::<f64>() + self.objective.constant);
            budget = budget.checked_sub(moved.len() + self.objective.terms.len())?;
            branch
                .iter()
                .chain(&moved)
                .for_each(|&(column, ..)| bounds[column as usize] = self.ranges.of(column));
        }
        Some(limits)
    }
}

fn tighten(bounds: &mut [f64; 2], side: Side, value: f64) -> f64 {
    let bound = &mut bounds[side as usize];
    *bound = if side == Side::Upper { bound.min(value) } else { bound.max(value) };
    *bound
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random_models::{Generator, all_points};
    use crate::reformulate::reformulate;
    use crate::{Formula, Logic};

    #[test]
    fn dropping_branches_keeps_the_optimum() {
        let mut reductions = [0, 0];
        for seed in 0..300 {
            let mut generator = Generator::new(seed);
            let mut bound =
                || (generator.rng.usize(0..4), generator.rng.i64(-1..=2), generator.rng.i64(0..2) * 2 - 1);
            let branches: Vec<[_; 4]> = (0..60).map(|_| [bound(), bound(), bound(), bound()]).collect();
            let (row, objective, vars) = (generator.linear(), generator.linear(), generator.vars.clone());
            let stated = |&(index, value, sign): &(usize, i64, i64)| {
                (sign as f64 * (vars[index] - value as f64)).ge(1)
            };
            generator.model.require(
                "wide",
                Formula::any(branches.iter().map(|branch| Formula::all(branch.iter().map(stated)))),
            );
            generator.model.require("row", if seed % 2 == 0 { row.built.le(0) } else { row.built.equals(0) });
            generator.model.maximize(objective.built);

            let in_a_branch = |point: &[i64; 4]| {
                branches.iter().any(|branch| {
                    branch.iter().all(|&(index, value, sign)| sign * (point[index] - value) >= 1)
                })
            };
            let fits = |point: &[i64; 4]| (row.at)(*point) == 0 || (seed % 2 == 0 && (row.at)(*point) < 0);
            let best = all_points()
                .into_iter()
                .filter(in_a_branch)
                .filter(fits)
                .map(|point| (objective.at)(point) as f64)
                .reduce(f64::max);
            let options = Options::new().logic(if seed % 3 == 0 { Logic::BigM } else { Logic::Auto });
            assert_eq!(
                generator.model.solve_with(&options).unwrap().optimal().map(|solution| solution.objective),
                best,
                "seed {seed}"
            );
            let reduced = drop_dominated_branches(
                &generator.model,
                &reformulate(&generator.model, &options).unwrap(),
                &options,
            )
            .unwrap();
            reduced.into_iter().for_each(|reduced| reductions[usize::from(reduced.rest.is_some())] += 1);
        }
        assert!(reductions.iter().all(|&count| count > 0), "{reductions:?}");
    }
}
