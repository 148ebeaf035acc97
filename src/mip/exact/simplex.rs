//! The simplex method on a tableau of fractions.
//!
//! Each row's left side is a variable of its own, so a problem is nothing but bounds on variables.
//! A branch only changes bounds, and the next solve goes on from the tableau that the last one
//! left.
//!
//! ```text
//! x + 2y ≥ 4 becomes     r = x + 2y,      with the bound r ≥ 4
//! a pivot on y gives     y = r/2 − x/2,   so that r can sit at its bound, and y follows
//! ```

use dashu_ratio::RBig;

use super::problem::Terms;
use super::{Budget, ExactMip, Exhausted, Interval};
use crate::base::fraction::{roughly, size, weight};

pub enum End {
    Optimal,
    /// No point is feasible, or none is below the cutoff.
    Nothing,
    /// The objective falls for ever along this direction.
    Ray(Terms),
}

pub struct Tableau {
    /// Of the columns, and then of the rows.
    pub bounds: Vec<Interval>,
    pub values: Vec<RBig>,
    /// Without its constant.
    pub objective: RBig,
    /// Row r reads: `basic[r]` = the sum of `rows[r]`, whose variables are not basic.
    rows: Vec<Terms>,
    basic: Vec<usize>,
    is_basic: Vec<bool>,
    reduced_costs: Terms,
}

/// What stops a moving variable. The nearest is the least, and then the lowest-numbered.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Block {
    distance: RBig,
    /// The variable that reaches a bound.
    variable: usize,
    /// The row in which that is basic, unless it is the moving variable itself.
    row: Option<usize>,
}

impl Tableau {
    pub fn new(problem: &ExactMip) -> Self {
        let columns = problem.bounds.len();
        let ranges = problem.rows.iter().map(|row| &row.range);
        let bounds: Vec<Interval> = problem.bounds.iter().chain(ranges).cloned().collect();
        Self {
            values: vec![RBig::ZERO; bounds.len()],
            objective: RBig::ZERO,
            rows: problem.rows.iter().map(|row| row.terms.clone()).collect(),
            basic: (columns..bounds.len()).collect(),
            is_basic: (0..bounds.len()).map(|variable| variable >= columns).collect(),
            reduced_costs: problem.costs.clone(),
            bounds,
        }
    }

    /// From now on any feasible point is optimal.
    pub fn forget_costs(&mut self) {
        self.reduced_costs.clear();
        self.objective = RBig::ZERO;
    }

    pub fn solve(&mut self, cutoff: Option<&RBig>, budget: &mut Budget) -> Result<End, Exhausted> {
        budget.spend(self.bounds.len())?;
        if self.bounds.iter().any(Interval::is_empty) {
            return Ok(End::Nothing);
        }
        let is_dual_feasible = self.seat(budget)?;
        let is_cut_off = |objective: &RBig| cutoff.is_some_and(|cutoff| objective >= cutoff);

        // The dual simplex method. Where the costs do not allow it, the same steps find a feasible
        // point.
        for step in 0.. {
            if is_dual_feasible && is_cut_off(&self.objective) {
                return Ok(End::Nothing);
            }
            let Some((row, target)) = self.broken_row(self.may_cycle(step)) else { break };
            let change = target - &self.values[self.basic[row]];
            let Some((entering, a)) = self.able_to_mend(row, &change, is_dual_feasible) else {
                return Ok(End::Nothing);
            };
            self.shift(entering, &(change / a), budget)?;
            self.pivot(row, entering, budget)?;
        }

        // The primal simplex method.
        for step in 0.. {
            let Some((entering, upwards)) = self.improving(self.may_cycle(step)) else { break };
            let Some(Block { distance, row, .. }) = self.first_block(entering, upwards) else {
                return Ok(End::Ray(self.direction(entering, upwards)));
            };
            let change = if upwards { distance } else { -distance };
            self.shift(entering, &change, budget)?;
            if let Some(row) = row {
                self.pivot(row, entering, budget)?;
            }
        }
        Ok(if is_cut_off(&self.objective) { End::Nothing } else { End::Optimal })
    }

    /// From here on the lowest-numbered candidate is taken, which cannot cycle (Bland).
    fn may_cycle(&self, step: usize) -> bool {
        step > 2 * self.bounds.len()
    }

    /// Puts each variable that is not basic at the bound that its cost favours. False if one has no
    /// such bound.
    fn seat(&mut self, budget: &mut Budget) -> Result<bool, Exhausted> {
        let mut all_seated = true;
        for variable in 0..self.bounds.len() {
            if self.is_basic[variable] {
                continue;
            }
            let bounds = &self.bounds[variable];
            let cost = entry(&self.reduced_costs, variable);
            let favoured = cost.and_then(|cost| bounds.end(*cost < RBig::ZERO));
            if cost.is_some() && favoured.is_none() {
                all_seated = false;
            }
            if let Some(seat) = favoured.or_else(|| bounds.passed_by(&self.values[variable]))
                && *seat != self.values[variable]
            {
                self.shift(variable, &(seat - &self.values[variable]), budget)?;
            }
        }
        Ok(all_seated)
    }

    /// A row whose basic variable is outside its bounds, and the bound that it has passed.
    fn broken_row(&self, lowest: bool) -> Option<(usize, &RBig)> {
        let passed = |(row, &variable): (usize, &usize)| {
            Some((row, self.bounds[variable].passed_by(&self.values[variable])?))
        };
        let broken = self.basic.iter().enumerate().filter_map(passed);
        if lowest {
            return broken.min_by_key(|&(row, _)| self.basic[row]);
        }
        let distance = |&(row, bound): &(usize, &RBig)| {
            (roughly(&self.values[self.basic[row]]) - roughly(bound)).abs()
        };
        broken.max_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    /// The variable that changes this row's value at the least cost, and its coefficient.
    fn able_to_mend(&self, row: usize, change: &RBig, by_cost: bool) -> Option<(usize, RBig)> {
        let mut able = self.rows[row]
            .iter()
            .filter(|(variable, a)| self.can_move(*variable, a.sign() == change.sign()));
        let price = |(variable, a): &&(usize, RBig)| {
            entry(&self.reduced_costs, *variable).map_or(RBig::ZERO, |cost| size(&(cost / a)))
        };
        let chosen = if by_cost { able.min_by_key(price) } else { able.next() };
        chosen.cloned()
    }

    /// A variable whose move lowers the objective, and whether that move is upwards.
    fn improving(&self, lowest: bool) -> Option<(usize, bool)> {
        let mut able = self
            .reduced_costs
            .iter()
            .filter(|(variable, cost)| self.can_move(*variable, *cost < RBig::ZERO));
        let chosen = if lowest { able.next() } else { able.max_by_key(|(_, cost)| size(cost)) };
        let (variable, cost) = chosen?;
        Some((*variable, *cost < RBig::ZERO))
    }

    fn can_move(&self, variable: usize, upwards: bool) -> bool {
        self.bounds[variable].end(upwards) != Some(&self.values[variable])
    }

    /// How far a variable is from its bound on that side, if it has one.
    fn room(&self, variable: usize, upwards: bool) -> Option<RBig> {
        let end = self.bounds[variable].end(upwards)?;
        Some(size(&(end - &self.values[variable])))
    }

    fn first_block(&self, entering: usize, upwards: bool) -> Option<Block> {
        let by_rows = self.rows.iter().enumerate().filter_map(|(row, terms)| {
            let a = entry(terms, entering)?;
            let variable = self.basic[row];
            let distance = self.room(variable, upwards == (*a > RBig::ZERO))? / size(a);
            Some(Block { distance, variable, row: Some(row) })
        });
        let own_room = self.room(entering, upwards);
        let own = own_room.map(|distance| Block { distance, variable: entering, row: None });
        by_rows.chain(own).min()
    }

    fn direction(&self, entering: usize, upwards: bool) -> Terms {
        let sign = if upwards { RBig::ONE } else { RBig::NEG_ONE };
        let followers = self.rows.iter().zip(&self.basic);
        let mut direction: Terms = followers
            .filter_map(|(terms, &basic)| Some((basic, entry(terms, entering)? * &sign)))
            .collect();
        direction.push((entering, sign));
        direction
    }

    /// Moves a variable that is not basic, and with it all that depends on it.
    fn shift(&mut self, variable: usize, by: &RBig, budget: &mut Budget) -> Result<(), Exhausted> {
        let mut work = 1 + self.rows.len() / 4;
        self.values[variable] += by;
        for (terms, &basic) in self.rows.iter().zip(&self.basic) {
            if let Some(a) = entry(terms, variable) {
                self.values[basic] += a * by;
                work += weight(&self.values[basic]);
            }
        }
        if let Some(cost) = entry(&self.reduced_costs, variable) {
            self.objective += cost * by;
        }
        budget.spend(work)
    }

    /// Solves a row for the entering variable, and puts that into every other row.
    fn pivot(&mut self, row: usize, entering: usize, budget: &mut Budget) -> Result<(), Exhausted> {
        let leaving = std::mem::replace(&mut self.basic[row], entering);
        self.is_basic[leaving] = false;
        self.is_basic[entering] = true;

        let mut solved = std::mem::take(&mut self.rows[row]);
        let pivot = take_entry(&mut solved, entering).unwrap_or(RBig::ONE);
        solved.insert(solved.partition_point(|term| term.0 < leaving), (leaving, RBig::NEG_ONE));
        let factor = RBig::NEG_ONE / pivot;
        for (_, a) in &mut solved {
            *a *= &factor;
        }
        let work: usize = solved.iter().map(|term| weight(&term.1)).sum();
        budget.spend(work + self.rows.len() / 2)?;
        for terms in self.rows.iter_mut().chain([&mut self.reduced_costs]) {
            if let Some(factor) = take_entry(terms, entering) {
                budget.spend(work + solved.len() * (weight(&factor) - 1) + terms.len() / 4)?;
                *terms = combined(std::mem::take(terms), &factor, &solved);
            }
        }
        self.rows[row] = solved;
        Ok(())
    }
}

fn entry(terms: &Terms, variable: usize) -> Option<&RBig> {
    Some(&terms[position(terms, variable)?].1)
}

fn take_entry(terms: &mut Terms, variable: usize) -> Option<RBig> {
    let index = position(terms, variable)?;
    Some(terms.remove(index).1)
}

fn position(terms: &[(usize, RBig)], variable: usize) -> Option<usize> {
    terms.binary_search_by_key(&variable, |term| term.0).ok()
}

/// `own + factor · other`, in order and without zeros.
fn combined(own: Terms, factor: &RBig, other: &Terms) -> Terms {
    let mut result = Vec::with_capacity(own.len() + other.len());
    let mut own = own.into_iter().peekable();
    for (variable, a) in other {
        while let Some(earlier) = own.next_if(|term| term.0 < *variable) {
            result.push(earlier);
        }
        let mut sum = factor * a;
        if let Some((_, same)) = own.next_if(|term| term.0 == *variable) {
            sum += same;
        }
        if !sum.is_zero() {
            result.push((*variable, sum));
        }
    }
    result.extend(own);
    result
}
