//! How Aries is to branch once every 0/1 variable is fixed: each other one gets its least value.

use aries_solver::backtrack::{Backtrack, DecLvl};
use aries_solver::core::state::{Conflict, Explainer};
use aries_solver::prelude::{Model, Var};
use aries_solver::solver::search::{Brancher, Decision, SearchControl};
use aries_solver::solver::stats::Stats;

use super::problem::CpProblem;

#[derive(Clone)]
pub struct IntegerBrancher {
    variables: Vec<Var>,
    /// A variable that has led to a conflict is halved, since its least value might have to be
    /// refuted a million times.
    is_halved: Vec<bool>,
    /// Those before this one are fixed.
    next: usize,
    has_just_decided: bool,
    /// `next` at each level of the search.
    saved: Vec<usize>,
}

impl IntegerBrancher {
    pub fn new(problem: &CpProblem, variables: &[Var]) -> Self {
        let mut is_in_a_sum = vec![false; variables.len()];
        for sum in problem.inequalities.iter().filter(|inequality| !inequality.is_difference()) {
            for &(variable, _) in &sum.terms {
                is_in_a_sum[variable] = true;
            }
        }
        let mut order: Vec<usize> = (0..variables.len()).collect();
        order.retain(|&variable| problem.ranges[variable].width() > Some(1));
        // Variables in sums keep their order, which has helpers last. The others can all take their
        // least values, and are scattered: along a chain, each would move the bounds of all the
        // rest.
        order.sort_by_key(|&variable| (!is_in_a_sum[variable]).then(|| variable.reverse_bits()));
        Self {
            is_halved: vec![false; order.len()],
            variables: order.into_iter().map(|variable| variables[variable]).collect(),
            next: 0,
            has_just_decided: false,
            saved: Vec::new(),
        }
    }
}

impl SearchControl<String> for IntegerBrancher {
    fn next_decision(&mut self, _: &Stats, model: &Model) -> Option<Decision> {
        self.has_just_decided = false;
        loop {
            let variable = *self.variables.get(self.next)?;
            let (lower, upper) = model.state.bounds(variable);
            if lower < upper {
                self.has_just_decided = true;
                let most =
                    if self.is_halved[self.next] { lower + (upper - lower) / 2 } else { lower };
                return Some(Decision::SetLiteral(variable.leq(most)));
            }
            self.next += 1;
        }
    }

    fn conflict(&mut self, _: &Conflict, _: &Model, _: &mut dyn Explainer, _: DecLvl) {
        if std::mem::take(&mut self.has_just_decided)
            && let Some(is_halved) = self.is_halved.get_mut(self.next)
        {
            *is_halved = true;
        }
    }

    fn clone_to_box(&self) -> Brancher<String> {
        Box::new(self.clone())
    }
}

impl Backtrack for IntegerBrancher {
    fn save_state(&mut self) -> DecLvl {
        self.saved.push(self.next);
        self.current_decision_level()
    }

    fn num_saved(&self) -> u32 {
        self.saved.len() as u32
    }

    fn restore_last(&mut self) {
        self.next = self.saved.pop().unwrap_or(0);
    }
}
