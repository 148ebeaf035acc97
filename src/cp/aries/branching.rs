//! How Aries picks its next decision.
//!
//! No one rule suits all models, so the [`Rule`]s that fit a problem take turns, from one restart
//! to the next. What a rule leaves open is then fixed in a set order. Each decision goes to the
//! side of the best solution so far.

use std::sync::Arc;

use aries_solver::backtrack::{Backtrack, DecLvl};
use aries_solver::core::state::{Conflict, Explainer};
use aries_solver::prelude::{Dom, Domains, Lit, Model, Solution};
use aries_solver::solver::parallel::signals::{InputSignal, InputStream};
use aries_solver::solver::search::conflicts::ConflictBasedBrancher;
use aries_solver::solver::search::{Brancher, Decision, SearchControl};
use aries_solver::solver::stats::Stats;
use fastrand::Rng;

use super::active_bounds::ActiveBounds;
use super::earliest_first::{EarliestFirst, Step};
use super::var;
use crate::cp::globals::Source;
use crate::cp::problem::CpProblem;

/// The search starts again after this many conflicts, and in each round of the rules after a fifth
/// more.
const FIRST_RESTART: f64 = 100.0;
const RESTART_GROWTH: f64 = 1.2;
/// A random search that fails at first seldom recovers, so its turns stay short.
const RANDOM_TURN: u64 = 80;
/// A variable is halved once its least value has failed this often.
const FAILURES_TO_HALVE: u8 = 16;
/// [`Rule::Integers`] looks at each integer for each decision, so there must not be more.
const MOST_COMPARED: usize = 2_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    /// The 0/1 variable with the highest learning rate. Once the order of each two tasks is chosen,
    /// their times follow without a conflict.
    Binaries,
    /// The bound on any variable that is most active in conflicts.
    Bounds,
    /// The model's own integer that has the fewest values left, split at random. This soon finds
    /// one of many solutions, so it has its turns only until then.
    Integers,
}

#[derive(Clone)]
pub struct Branching {
    rules: Vec<Rule>,
    /// A schedule is first built greedily, up to the first conflict or solution.
    is_diving: bool,
    restarts: usize,
    conflicts_left: u64,
    binaries: ConflictBasedBrancher,
    bounds: ActiveBounds,
    earliest_first: EarliestFirst,
    integers: Vec<usize>,
    random: Rng,
    /// All the variables, in the order in which they are fixed at last.
    rest: Vec<usize>,
    /// Those before this one are fixed.
    next: usize,
    /// `next` at each level of the search.
    saved: Vec<usize>,
    best: Option<Solution>,
    /// How often each variable's least value has led straight to a conflict.
    failures: Vec<u8>,
    last_lowered: Option<usize>,
    solver: Arc<InputStream>,
}

impl Branching {
    pub fn new(problem: &CpProblem, solver: InputStream) -> Self {
        let width = |variable: &usize| problem.ranges[*variable].width().unwrap_or(0);
        let binaries = (0..problem.ranges.len()).filter(|variable| width(variable) == 1);
        let integers: Vec<_> = (0..problem.declared).filter(|each| width(each) > 1).collect();
        let mut branching = Self {
            rules: rules_for(problem, integers.len()),
            is_diving: !problem.starts().is_empty(),
            restarts: 0,
            conflicts_left: 0,
            binaries: ConflictBasedBrancher::new(binaries.map(|x| var(x).geq(1)).collect()),
            bounds: ActiveBounds::new(),
            earliest_first: EarliestFirst::new(problem),
            integers,
            random: Rng::with_seed(0),
            rest: last_order(problem),
            next: 0,
            saved: Vec::new(),
            best: None,
            failures: vec![0; problem.ranges.len()],
            last_lowered: None,
            solver: Arc::new(solver),
        };
        branching.conflicts_left = branching.conflicts_per_restart();
        branching
    }

    fn rule(&self) -> Rule {
        self.rules[self.restarts % self.rules.len()]
    }

    fn conflicts_per_restart(&self) -> u64 {
        if self.rule() == Rule::Integers {
            return RANDOM_TURN;
        }
        let round = (self.restarts / self.rules.len()) as i32;
        (FIRST_RESTART * RESTART_GROWTH.powi(round)) as u64
    }

    fn by_the_rule(&mut self, stats: &Stats, model: &Model) -> Option<Lit> {
        let domains = &model.state;
        match self.rule() {
            Rule::Binaries => match self.binaries.next_decision(stats, model)? {
                Decision::SetLiteral(literal) => Some(literal),
                Decision::Restart => None,
            },
            Rule::Bounds => {
                let bound = self.bounds.most_active(domains, self.num_saved())?;
                let is_against = self.best.as_ref().is_some_and(|best| !best.entails(bound));
                Some(if is_against { !bound } else { bound })
            }
            Rule::Integers => {
                let ranges =
                    self.integers.iter().map(|&each| (var(each), domains.bounds(var(each))));
                let open = ranges.filter(|(_, (lower, upper))| lower < upper);
                let (variable, (lower, upper)) =
                    open.min_by_key(|(_, (lower, upper))| upper - lower)?;
                let half = variable.leq(self.random.i64(lower..upper));
                Some(if self.random.bool() { half } else { !half })
            }
        }
    }

    fn by_schedule(&mut self, domains: &Domains) -> Option<Lit> {
        Some(match self.earliest_first.next(domains)? {
            Step::Presence(presence) => {
                let is_against = self.best.as_ref().is_some_and(|best| !best.entails(presence));
                if is_against { !presence } else { presence }
            }
            Step::Start(start) => self.lowered(start, domains),
        })
    }

    fn in_the_last_order(&mut self, domains: &Domains) -> Option<Lit> {
        while domains.is_bound(var(*self.rest.get(self.next)?)) {
            self.next += 1;
        }
        let variable = self.rest[self.next];
        let (lower, upper) = domains.bounds(var(variable));
        let is_high = |best: &Solution| best.lb(var(variable)) == upper;
        Some(if upper - lower == 1 && self.best.as_ref().is_some_and(is_high) {
            var(variable).geq(upper)
        } else {
            self.lowered(variable, domains)
        })
    }

    /// Tries the least value. A variable for which that keeps failing is split higher up, since it
    /// might otherwise have to fail a million times.
    fn lowered(&mut self, variable: usize, domains: &Domains) -> Lit {
        self.last_lowered = Some(variable);
        let (lower, upper) = domains.bounds(var(variable));
        let half = (upper - lower) / 2;
        let step = match self.failures[variable] {
            0 => 0,
            failures => half >> FAILURES_TO_HALVE.saturating_sub(failures),
        };
        var(variable).leq(lower + step)
    }
}

fn rules_for(problem: &CpProblem, integers: usize) -> Vec<Rule> {
    if problem.resources.iter().any(|resource| resource.source == Source::Cumulative) {
        vec![Rule::Bounds]
    } else if integers == 0 {
        vec![Rule::Binaries]
    } else if integers > MOST_COMPARED || !problem.starts().is_empty() {
        vec![Rule::Binaries, Rule::Bounds]
    } else {
        let random = [Rule::Integers; 4];
        [&[Rule::Binaries][..], &random, &[Rule::Bounds], &random].concat()
    }
}

/// Binaries and the variables in sums keep their order, which has helpers last. The others can all
/// take their least values, and are scattered: along a chain, each would move the bounds of all the
/// rest.
fn last_order(problem: &CpProblem) -> Vec<usize> {
    let mut is_early: Vec<_> = problem.ranges.iter().map(|each| each.width() == Some(1)).collect();
    let sums = problem.inequalities.iter().filter(|inequality| !inequality.is_difference());
    let in_sums = sums.flat_map(|sum| &sum.terms).map(|term| term.0);
    for variable in in_sums.chain(problem.variables_in_globals()) {
        is_early[variable] = true;
    }
    let mut order: Vec<usize> = (0..problem.ranges.len()).collect();
    order.sort_by_key(|&variable| (!is_early[variable]).then(|| variable.reverse_bits()));
    order
}

impl SearchControl<String> for Branching {
    fn next_decision(&mut self, stats: &Stats, model: &Model) -> Option<Decision> {
        self.last_lowered = None;
        if self.conflicts_left == 0 {
            self.restarts += 1;
            self.conflicts_left = self.conflicts_per_restart();
            return Some(Decision::Restart);
        }
        let chosen = if self.is_diving { None } else { self.by_the_rule(stats, model) };
        let chosen = chosen.or_else(|| self.by_schedule(&model.state));
        chosen.or_else(|| self.in_the_last_order(&model.state)).map(Decision::SetLiteral)
    }

    fn import_vars(&mut self, model: &Model) {
        SearchControl::import_vars(&mut self.binaries, model);
    }

    fn new_assignment_found(&mut self, rank: i64, solution: &Solution) {
        SearchControl::<String>::new_assignment_found(&mut self.binaries, rank, solution);
        self.best = Some(solution.clone());
        self.rules.retain(|&rule| rule != Rule::Integers);
        self.is_diving = false;
    }

    fn pre_save_state(&mut self, model: &Model) {
        if self.rules.contains(&Rule::Binaries) {
            self.binaries.pre_save_state(model);
        }
    }

    fn pre_conflict_analysis(&mut self, model: &Model) {
        self.pre_save_state(model);
    }

    fn conflict(&mut self, clause: &Conflict, model: &Model, why: &mut dyn Explainer, to: DecLvl) {
        self.is_diving = false;
        self.conflicts_left = self.conflicts_left.saturating_sub(1);
        if let Some(variable) = self.last_lowered.take() {
            self.failures[variable] = self.failures[variable].saturating_add(1);
        }
        if clause.len() == 1 && to > DecLvl::ROOT {
            // `Aries::search` must move this unit clause to the root.
            _ = self.solver.sender.send(InputSignal::Interrupt);
        }
        match self.rule() {
            Rule::Binaries => self.binaries.conflict(clause, model, why, to),
            Rule::Bounds => self.bounds.note(clause),
            Rule::Integers => {}
        }
    }

    fn clone_to_box(&self) -> Brancher<String> {
        Box::new(self.clone())
    }
}

impl Backtrack for Branching {
    fn save_state(&mut self) -> DecLvl {
        self.saved.push(self.next);
        self.binaries.save_state()
    }

    fn num_saved(&self) -> u32 {
        self.saved.len() as u32
    }

    fn restore_last(&mut self) {
        self.next = self.saved.pop().unwrap_or(0);
        self.binaries.restore_last();
        self.bounds.go_back_to(self.num_saved());
        self.earliest_first.go_back();
    }
}
