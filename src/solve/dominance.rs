//! Drops the branches of a wide disjunction that cannot beat a known solution.
//!
//! A branch bounds some variables. Put into each linear row, those bounds limit the objective's variables, and
//! so the objective. The branch with the best such limit is tried; if its LP gives a verified solution, every
//! branch whose limit is no better can go. This loses feasible points, so only plain solving may use it.

use rustc_hash::FxHashMap;

use super::check::better;
use super::outcome::{Proof, Solved};
use super::range::is_in_range;
use super::scaling::check_range;
use super::search::whole_lp_optimum;
use super::{Outcome, Solution, solve_mip};
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::difference;
use crate::model::{Model, Part};
use crate::reformulate::{ColumnBound, Disjunction, Linear, Mip, Ranges, Side};

/// The probing may take this many steps for each nonzero.
const MOST_WORK: usize = 30;

/// What the pass did to the disjunction in this part of the model.
#[derive(Clone, Copy, Debug)]
pub struct Dropped {
    pub part: Part,
    pub dropped: usize,
    pub branches: usize,
}

/// Like [`solve_mip`], for a caller that wants one optimum and no LP bound of the formulation as it stands.
pub fn solve_plainly(model: &Model, mip: &Mip, options: &Options) -> Result<(Solved, Option<Dropped>)> {
    check_range(model, mip)?;
    // The limits are worked out in doubles, so they deserve no more trust than the solver.
    let disjunction =
        mip.trace.widest.as_ref().filter(|_| options.takes(Shortcut::Dominance) && is_in_range(mip));
    if let Some(disjunction) = disjunction
        && let Some((incumbent, kept)) = undominated(model, mip, disjunction, options)?
    {
        let dropped = kept.iter().filter(|kept| !**kept).count();
        let is_settled = dropped + 1 == kept.len() && disjunction.guard == Linear::constant(1.0);
        let solved = if is_settled {
            Solved::proved(Outcome::Optimal(incumbent), Proof::Certificate)
        } else {
            let rest = solve_mip(model, &keeping(mip, disjunction, |branch| kept[branch]), options)?;
            with_incumbent(mip, rest, incumbent)
        };
        let branches = kept.len();
        return Ok((solved, Some(Dropped { part: disjunction.part, dropped, branches })));
    }
    Ok((solve_mip(model, mip, options)?, None))
}

/// The optimum of the most promising branch, and which branches remain: that one, and those that may beat it.
fn undominated(
    model: &Model,
    mip: &Mip,
    disjunction: &Disjunction,
    options: &Options,
) -> Result<Option<(Solution, Vec<bool>)>> {
    let probe = Probe::new(mip, disjunction);
    let Some(limits) = probe.limits(disjunction, MOST_WORK * mip.size().nonzeros) else { return Ok(None) };
    let best = (0..limits.len()).min_by(|&a, &b| limits[a].total_cmp(&limits[b])).unwrap_or(0);
    if limits.iter().all(|&limit| limit == limits[best]) {
        return Ok(None);
    }
    let alone = keeping(mip, disjunction, |branch| branch == best);
    let Some(incumbent) = whole_lp_optimum(model, &alone, options)? else { return Ok(None) };
    let value = mip.sense.sign() * incumbent.objective;
    let kept = (0..limits.len()).map(|branch| branch == best || difference(value, limits[branch]) > 0.0);
    Ok(Some((incumbent, kept.collect())))
}

fn keeping(mip: &Mip, disjunction: &Disjunction, keeps: impl Fn(usize) -> bool) -> Mip {
    let mut is_zero = vec![false; mip.columns.len()];
    for (index, branch) in disjunction.branches.iter().enumerate() {
        is_zero[branch.selector as usize] = !keeps(index);
    }
    mip.with_zeros(&is_zero)
}

/// The rest still holds the incumbent, so only a run that was stopped, or wrong, can come back with less.
fn with_incumbent(mip: &Mip, rest: Solved, incumbent: Solution) -> Solved {
    let found = rest.outcome.solution().cloned();
    let own = found.as_ref().map(Solution::objective);
    let best = better(mip, found, Some(incumbent));
    // An exact proof of the rest is none of the whole.
    let proof = rest.proof.map(|proof| if proof == Proof::Exact { Proof::Certificate } else { proof });
    if own == best.as_ref().map(Solution::objective) || matches!(rest.outcome, Outcome::Unbounded) {
        return Solved { relaxation: None, proof, ..rest };
    }
    let bound = rest.bound.filter(|_| proof.is_none());
    Solved { nodes: rest.nodes, doubt: rest.doubt, ..Solved::open(best, bound) }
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
    capacities: Vec<Capacity>,
    /// For each column: the capacities that it is in, with its coefficient.
    uses: Vec<Vec<(usize, f64)>>,
}

impl Probe {
    fn new(mip: &Mip, disjunction: &Disjunction) -> Self {
        let mut probe = Self {
            ranges: Ranges::declared(&mip.columns),
            objective: mip.objective.clone().scaled(mip.sense.sign()),
            capacities: Vec::new(),
            uses: vec![Vec::new(); mip.columns.len()],
        };
        let costs: FxHashMap<u32, f64> = probe.objective.terms.iter().copied().collect();
        let mut is_selector = vec![false; mip.columns.len()];
        for branch in &disjunction.branches {
            is_selector[branch.selector as usize] = true;
        }
        // The disjunction's own rows say no more than its branches do, and they are most of the work.
        for row in mip.rows().filter(|row| !row.columns.iter().any(|&column| is_selector[column as usize])) {
            for &sign in row.sense.signs() {
                let difference = row.difference().scaled(sign);
                let least = probe.ranges.least(&difference);
                if least.is_finite() {
                    for &(column, a) in &difference.terms {
                        probe.uses[column as usize].push((probe.capacities.len(), a));
                    }
                    let is_priced =
                        |(column, a): &(u32, f64)| costs.get(column).is_some_and(|cost| cost * a < 0.0);
                    let priced = difference.terms.into_iter().filter(is_priced).collect();
                    probe.capacities.push(Capacity { least, priced });
                }
            }
        }
        probe
    }

    /// For each branch, a value that the objective cannot get below. `None` if that takes more work than `budget`.
    fn limits(&self, disjunction: &Disjunction, mut budget: usize) -> Option<Vec<f64>> {
        let mut bounds: Vec<[f64; 2]> =
            (0..self.uses.len() as u32).map(|column| self.ranges.of(column)).collect();
        let mut taken = FxHashMap::<usize, f64>::default();
        let mut limits = Vec::new();
        for branch in &disjunction.branches {
            for bound in &branch.bounds {
                let uses = &self.uses[bound.column as usize];
                let change = tighten(&mut bounds, bound);
                for &(capacity, a) in uses.iter().filter(|(_, a)| Side::maximizing(-a) == bound.side) {
                    *taken.entry(capacity).or_default() += a * change;
                }
                budget = budget.checked_sub(1 + uses.len())?;
            }
            // Each priced variable may use up the slack that is left, and only its far bound moves.
            let mut moved = Vec::new();
            for (capacity, taken) in taken.drain() {
                let Capacity { least, priced } = &self.capacities[capacity];
                let slack = (-least - taken).max(0.0);
                for &(column, a) in priced {
                    let near = bounds[column as usize][Side::maximizing(-a) as usize];
                    moved.push(ColumnBound { column, side: Side::maximizing(a), value: near + slack / a });
                }
            }
            for bound in &moved {
                tighten(&mut bounds, bound);
            }
            let cheapest = |&(column, cost): &(u32, f64)| {
                cost * bounds[column as usize][Side::maximizing(-cost) as usize]
            };
            limits.push(self.objective.terms.iter().map(cheapest).sum::<f64>() + self.objective.constant);
            budget = budget.checked_sub(moved.len() + self.objective.terms.len())?;
            for bound in branch.bounds.iter().chain(&moved) {
                bounds[bound.column as usize] = self.ranges.of(bound.column);
            }
        }
        Some(limits)
    }
}

/// Returns how far the bound has moved.
fn tighten(bounds: &mut [[f64; 2]], &ColumnBound { column, side, value }: &ColumnBound) -> f64 {
    let bound = &mut bounds[column as usize][side as usize];
    let before = *bound;
    *bound = if side == Side::Upper { before.min(value) } else { before.max(value) };
    *bound - before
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
            let mip = reformulate(&generator.model, &options).unwrap();
            if let (_, Some(pass)) = solve_plainly(&generator.model, &mip, &options).unwrap() {
                reductions[usize::from(pass.dropped + 1 == pass.branches)] += 1;
            }
        }
        assert!(reductions.iter().all(|&count| count > 0), "{reductions:?}");
    }
}
