//! Drops the branches of a wide disjunction that cannot beat a known solution.
//!
//! A branch bounds some variables. Put into each linear row, those bounds limit the objective's
//! variables, and so the objective. The branch with the best such limit is tried; if its LP gives a
//! verified solution, every branch whose limit is no better can go. This loses feasible points, so
//! only plain solving may use it.
//!
//! ```text
//! maximise x, where x + y ≤ 10 and (y ≥ 2 or y ≥ 5 or y ≥ 7)
//! The limits are 8, 5 and 3. The first branch has a solution of 8, so the other two go.
//! ```

use rustc_hash::FxHashMap;

use super::check::{gain, tie};
use super::range::is_in_range;
use super::reformulate::{Branch, ColumnBound, Disjunction};
use super::search::whole_lp_optimum;
use super::simplify::{Ranges, Side};
use super::{Aim, Linear, Mip, solve_mip};
use crate::base::error::Result;
use crate::base::options::{Options, Shortcut};
use crate::base::tolerance::difference;
use crate::model::{Dominance, Model, Outcome, Proof, Solution, Verdict};

/// The probing may take this many steps for each nonzero.
const MOST_WORK: usize = 30;

/// Returns `None` if the MIP has no disjunction to which dominance applies.
pub fn solve_by_dominance(model: &Model, mip: &Mip, options: &Options) -> Result<Option<Verdict>> {
    // The limits are worked out in doubles, so they deserve no more trust than the solver.
    let applies = || options.takes(Shortcut::Dominance) && is_in_range(mip);
    let Some(disjunction) = mip.trace.widest.as_ref().filter(|_| applies()) else {
        return Ok(None);
    };
    let Some((incumbent, kept)) = undominated(model, mip, disjunction, options)? else {
        return Ok(None);
    };
    let dropped = kept.iter().filter(|kept| !**kept).count();
    let verdict = if dropped + 1 == kept.len() && disjunction.guard == Linear::constant(1.0) {
        Verdict::proved(Outcome::Optimal(incumbent), Proof::Solver)
    } else {
        // The rest still holds the incumbent, so only a run that was stopped, or wrong, can come
        // back with less.
        let rest = keeping(mip, disjunction, |branch| kept[branch]);
        let beats = |found: &Solution, known: &Solution| {
            gain(mip, found.objective, known.objective) > tie(mip, &known.values)
        };
        let verdict = solve_mip(model, &rest, Aim::Formulation, options)?;
        verdict.combine(Verdict::open(Some(incumbent), None), model, beats)
    };
    // No dual vouches for the branches that were dropped, whatever proves the rest.
    let mut verdict = verdict.resting_on(Proof::Solver);
    let source = model.part_name(disjunction.part);
    verdict.dominance = Some(Dominance { source, dropped, branches: kept.len() });
    verdict.relaxation = None;
    Ok(Some(verdict))
}

/// The optimum of the most promising branch, and which branches remain: that one, and those that
/// may beat it.
fn undominated(
    model: &Model,
    mip: &Mip,
    disjunction: &Disjunction,
    options: &Options,
) -> Result<Option<(Solution, Vec<bool>)>> {
    let probe = Probe::new(mip, disjunction);
    let Some(limits) = probe.limits(disjunction, MOST_WORK * mip.size().nonzeros) else {
        return Ok(None);
    };
    let best = (0..limits.len()).min_by(|&a, &b| limits[a].total_cmp(&limits[b])).unwrap_or(0);
    if limits.iter().all(|&limit| limit == limits[best]) {
        return Ok(None);
    }
    let alone = keeping(mip, disjunction, |branch| branch == best);
    let Some(incumbent) = whole_lp_optimum(model, &alone, options)? else { return Ok(None) };
    let value = mip.sense.sign() * incumbent.objective;
    let kept =
        (0..limits.len()).map(|branch| branch == best || difference(value, limits[branch]) > 0.0);
    Ok(Some((incumbent, kept.collect())))
}

fn keeping(mip: &Mip, disjunction: &Disjunction, keeps: impl Fn(usize) -> bool) -> Mip {
    let mut is_zero = vec![false; mip.columns.len()];
    for (index, branch) in disjunction.branches.iter().enumerate() {
        is_zero[branch.selector as usize] = !keeps(index);
    }
    mip.with_zeros(&is_zero)
}

/// A linear row as `... <= 0`: the least that its left side can be, and its terms in objective
/// variables.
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
        for row in mip.rows() {
            // The disjunction's own rows say no more than its branches do, and they are most of the
            // work.
            if row.columns.iter().any(|&column| is_selector[column as usize]) {
                continue;
            }
            for &sign in row.sense.signs() {
                probe.add_capacity(row.difference().scaled(sign), &costs);
            }
        }
        probe
    }

    /// Adds `left <= 0`, unless its left side has no least value.
    fn add_capacity(&mut self, left: Linear, costs: &FxHashMap<u32, f64>) {
        let least = self.ranges.least(&left);
        if !least.is_finite() {
            return;
        }
        for &(column, a) in &left.terms {
            self.uses[column as usize].push((self.capacities.len(), a));
        }
        let is_priced =
            |(column, a): &(u32, f64)| costs.get(column).is_some_and(|cost| cost * a < 0.0);
        let priced = left.terms.into_iter().filter(is_priced).collect();
        self.capacities.push(Capacity { least, priced });
    }

    /// For each branch, a value that the objective cannot get below. `None` if that takes more work
    /// than `budget`.
    fn limits(&self, disjunction: &Disjunction, mut budget: usize) -> Option<Vec<f64>> {
        let mut bounds: Vec<[f64; 2]> =
            (0..self.uses.len() as u32).map(|column| self.ranges.of(column)).collect();
        let mut taken = FxHashMap::<usize, f64>::default();
        let mut limits = Vec::new();
        for branch in &disjunction.branches {
            let work = self.impose(branch, &mut bounds, &mut taken);
            budget = budget.checked_sub(work)?;
            let moved = self.priced_bounds(&bounds, &mut taken);
            for bound in &moved {
                tighten(&mut bounds, bound);
            }
            limits.push(self.least_objective(&bounds));
            budget = budget.checked_sub(moved.len() + self.objective.terms.len())?;
            for bound in branch.bounds.iter().chain(&moved) {
                bounds[bound.column as usize] = self.ranges.of(bound.column);
            }
        }
        Some(limits)
    }

    /// Applies the branch's bounds, and adds up how much they take of each capacity. Returns the
    /// work done.
    fn impose(
        &self,
        branch: &Branch,
        bounds: &mut [[f64; 2]],
        taken: &mut FxHashMap<usize, f64>,
    ) -> usize {
        let mut work = 0;
        for bound in &branch.bounds {
            let uses = &self.uses[bound.column as usize];
            let change = tighten(bounds, bound);
            for &(capacity, a) in uses {
                if Side::maximizing(-a) == bound.side {
                    *taken.entry(capacity).or_default() += a * change;
                }
            }
            work += 1 + uses.len();
        }
        work
    }

    /// Each priced variable may use up the slack that is left, and only its far bound moves.
    /// Empties `taken`.
    fn priced_bounds(
        &self,
        bounds: &[[f64; 2]],
        taken: &mut FxHashMap<usize, f64>,
    ) -> Vec<ColumnBound> {
        let mut moved = Vec::new();
        for (capacity, amount) in taken.drain() {
            let Capacity { least, priced } = &self.capacities[capacity];
            let slack = (-least - amount).max(0.0);
            for &(column, a) in priced {
                let value = cheapest_end(bounds, column, a) + slack / a;
                moved.push(ColumnBound { column, side: Side::maximizing(a), value });
            }
        }
        moved
    }

    fn least_objective(&self, bounds: &[[f64; 2]]) -> f64 {
        let cheapest = |&(column, cost): &(u32, f64)| cost * cheapest_end(bounds, column, cost);
        self.objective.terms.iter().map(cheapest).sum::<f64>() + self.objective.constant
    }
}

/// The bound at which `a` times the column is least.
fn cheapest_end(bounds: &[[f64; 2]], column: u32, a: f64) -> f64 {
    bounds[column as usize][Side::maximizing(-a) as usize]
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
    use crate::internal::random_models::{Generator, Values, all_points};
    use crate::mip::reformulate::reformulate;
    use crate::{Formula, Logic, Var};

    /// `sign · (variable − value) ≥ 1`.
    struct Bound {
        variable: usize,
        value: i64,
        sign: i64,
    }

    impl Bound {
        fn random(generator: &mut Generator) -> Self {
            let variable = generator.rng.usize(0..4);
            let value = generator.rng.i64(-1..=2);
            let sign = generator.rng.i64(0..2) * 2 - 1;
            Self { variable, value, sign }
        }

        fn stated(&self, vars: &[Var]) -> Formula {
            (self.sign as f64 * (vars[self.variable] - self.value as f64)).ge(1)
        }

        fn holds(&self, point: Values) -> bool {
            self.sign * (point[self.variable] - self.value) >= 1
        }
    }

    /// A model with a wide disjunction and one row, and its optimum from trying every point.
    fn wide_model(seed: u64) -> (Model, Option<f64>) {
        let mut generator = Generator::new(seed);
        let mut branches: Vec<[Bound; 4]> = Vec::new();
        for _ in 0..60 {
            branches.push(std::array::from_fn(|_| Bound::random(&mut generator)));
        }
        let row = generator.linear();
        let objective = generator.linear();
        let is_inequality = seed.is_multiple_of(2);

        let Generator { mut model, vars, .. } = generator;
        let stated =
            |branch: &[Bound; 4]| Formula::all(branch.iter().map(|bound| bound.stated(&vars)));
        model.require("wide", Formula::any(branches.iter().map(stated)));
        model.require("row", if is_inequality { row.built.le(0) } else { row.built.equals(0) });
        model.maximize(objective.built);

        let is_feasible = |&point: &Values| {
            let in_a_branch =
                branches.iter().any(|branch| branch.iter().all(|bound| bound.holds(point)));
            let left = (row.at)(point);
            in_a_branch && (left == 0 || (is_inequality && left < 0))
        };
        let feasible = all_points().into_iter().filter(is_feasible);
        let best = feasible.map(|point| (objective.at)(point) as f64).reduce(f64::max);
        (model, best)
    }

    #[test]
    fn dropping_branches_keeps_the_optimum() {
        let mut several_left = 0;
        let mut one_left = 0;
        for seed in 0..300 {
            let (model, best) = wide_model(seed);
            let logic = if seed % 3 == 0 { Logic::BigM } else { Logic::Auto };
            let options = Options::new().logic(logic);
            let optimum = model.solve_with(&options).unwrap().optimal();
            assert_eq!(optimum.map(|solution| solution.objective), best, "seed {seed}");

            let mip = reformulate(&model, &options).unwrap();
            let verdict = solve_mip(&model, &mip, Aim::Optimum, &options).unwrap();
            assert!(verdict.dominance.is_none() || verdict.proof() == Some(Proof::Solver));
            match verdict.dominance {
                Some(pass) if pass.dropped + 1 == pass.branches => one_left += 1,
                Some(_) => several_left += 1,
                None => {}
            }
        }
        assert!(several_left > 0 && one_left > 0, "[{several_left}, {one_left}]");
    }
}
