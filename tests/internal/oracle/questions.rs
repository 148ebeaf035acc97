//! Asks the program and the oracle the same questions about one model: what `solve`, `tree`, `cut`
//! and `diff` would be asked. Each answer comes out as a [`Judgement`].

use std::time::Duration;

use dashu_ratio::RBig;
use fastrand::Rng;

use super::enumerate::{Choice, FAR_POWER, Truth, feasible_choices, least};
use super::examiner::{Examiner, Judgement, load};
use super::spec::{Affine, Claim, Cost, Spec, decimal, double};
use super::tolerance::{allows, cost_tolerance};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::cp::translate;
use crate::mip::{Aim, reformulate, solve_mip};
use crate::model::{Outcome, Verdict};
use crate::questions::cut::separation::test_cut;
use crate::questions::marking::diff::{Equivalence, compared_entries, diff_models};
use crate::questions::optima::listing::ListRequest;
use crate::questions::tree::grow::{Order, grow};
use crate::questions::tree::rules::Branching;
use crate::solve::{SolveTask, solve};
use crate::{Exact, Logic, Options, Shortcut, Solver};

pub const WITHOUT_EXACT: &str = "solve --exact never";
const SHORTCUTS: [Shortcut; 4] =
    [Shortcut::Dominance, Shortcut::WholeLp, Shortcut::Narrowing, Shortcut::Tuning];
/// Only a solver that has lost its way takes this long, and then the question counts as unproved.
const PATIENCE: Duration = Duration::from_secs(20);
const MOST_NODES: usize = 1000;
/// Below this size, a near miss is by cents. From it on, it is by whole units.
const CENTS_LIMIT: f64 = 1e10;

/// Each model is solved in three ways, and gets one of the other commands.
pub fn ask_all(spec: &Spec, seed: u64) -> Vec<(&'static str, Judgement)> {
    let mut rng = Rng::with_seed(!seed);
    let settings = Settings::draw(&mut rng);
    let examiner = match Examiner::new(spec) {
        Ok(examiner) => examiner,
        Err(error) => return vec![("solve", judged(Err(error), &settings))],
    };
    let answers = [
        ("solve", examiner.solve(&settings.usual())),
        ("solve, other settings", examiner.solve(&settings.varied())),
        (WITHOUT_EXACT, examiner.solve(&settings.varied().exact(Exact::Never))),
        ("solve --confirm", examiner.confirm(&settings.usual())),
        match seed % 4 {
            0 => ("solve --all", examiner.all_optima(&settings.usual())),
            1 => ("tree", examiner.tree(&mut rng, &settings.usual())),
            2 => ("cut", examiner.cut(&mut rng, &settings.usual())),
            _ => ("diff", examiner.diff(&mut rng, &settings.usual())),
        },
    ];
    answers.into_iter().map(|(question, answer)| (question, judged(answer, &settings))).collect()
}

/// What varies from one model to the next. Each question gets its own options, and so its own time.
struct Settings {
    logic: Logic,
    without: Vec<Shortcut>,
    solver: Solver,
}

impl Settings {
    fn draw(rng: &mut Rng) -> Self {
        let logic = rng.choice([Logic::Auto, Logic::BigM, Logic::Hull]).unwrap();
        let without = SHORTCUTS.into_iter().filter(|_| rng.bool()).collect();
        let solver = if rng.u8(0..3) == 0 { Solver::Microlp } else { Solver::Highs };
        Self { logic, without, solver }
    }

    fn usual(&self) -> Options {
        Options::new().logic(self.logic).time_limit(PATIENCE).started()
    }

    fn varied(&self) -> Options {
        let mut options = self.usual().solver(self.solver);
        for &shortcut in &self.without {
            options = options.without(shortcut);
        }
        options
    }
}

fn judged(answer: Result<Judgement>, settings: &Settings) -> Judgement {
    let Settings { logic, without, solver } = settings;
    match answer {
        Ok(Judgement::Wrong(what)) => {
            Judgement::Wrong(format!("{what} ({logic}, {solver:?}, without {without:?})"))
        }
        Ok(judgement) => judgement,
        Err(error) if error.is_undecided() => Judgement::Unproved(error.to_string()),
        Err(error) => Judgement::Refused(error.to_string()),
    }
}

impl Examiner<'_> {
    fn solve(&self, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let solved = solve_mip(model, &reformulate(model, options)?, Aim::Optimum, options)?;
        self.judge_verdict(solved)
    }

    /// Where the CP engine takes the model, it is its answer that is judged.
    fn confirm(&self, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let solver =
            if translate(model, &[], options).is_ok() { Solver::Cp } else { Solver::Highs };
        let options = options.clone().solver(solver).confirm(true);
        match solve(&SolveTask::new(model, Aim::Optimum), &options) {
            Err(error) if error.to_string().contains("disagree") => {
                Ok(Judgement::Wrong(error.to_string()))
            }
            answered => self.judge_verdict(answered?),
        }
    }

    fn judge_verdict(&self, verdict: Verdict) -> Result<Judgement> {
        if !verdict.is_proved()
            && let Some(bound) = verdict.bound()
            && let Truth::Least(least) = &self.truth
            && self.cost(bound) > double(least) + 1e-3 + 1e-12 * bound.abs()
        {
            let least = double(least);
            return Ok(Judgement::Wrong(format!("the bound {bound}, for a cost of {least}")));
        }
        let best = verdict.solution().map(|best| self.found(best.objective, &best.values));
        Ok(self.judge(verdict.status(), best.as_ref(), verdict.doubt()))
    }

    fn tree(&self, rng: &mut Rng, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let branching =
            rng.choice([Branching::MostFractional, Branching::First, Branching::Last]).unwrap();
        let order = rng.choice([Order::Depth, Order::Breadth, Order::Best]).unwrap();
        let mip = reformulate(model, options)?;
        let tree = grow(
            model,
            &mip,
            &crate::TreeOptions::new().branching(branching).order(order).max_nodes(MOST_NODES),
            options,
        )?;
        let best = tree.best.as_ref().map(|(_, best)| self.found(best.objective, &best.values));
        Ok(self.judge(tree.status, best.as_ref(), tree.doubt.as_ref()))
    }

    fn all_optima(&self, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let mip = reformulate(model, options)?;
        let solved = solve_mip(model, &mip, Aim::Optimum, options)?;
        let outcome = solved.into_outcome();
        let (Outcome::Optimal(first), Truth::Least(least)) = (outcome, &self.truth) else {
            return self.solve(options);
        };
        let tolerance = cost_tolerance(self.spec, &self.point(&first.values));
        let on: Vec<usize> =
            (0..model.domains.len()).filter(|&x| model.domains[x].integer).collect();
        let task = &SolveTask::new(model, Aim::Optimum);
        let request = ListRequest { task, on, most: usize::MAX, keeps_solutions: true };
        let found = request.list(&first, options)?;
        let listed: Vec<Vec<RBig>> =
            found.solutions.iter().map(|solution| self.integers(&solution.values)).collect();

        let choices = feasible_choices(self.spec, FAR_POWER);
        let is_right = lists_only_optima(&listed, &choices, least, tolerance)
            && (!found.complete || lists_each_optimum_once(&listed, &choices, least));
        if is_right && found.complete {
            Ok(Judgement::Right)
        } else if is_right {
            Err(found.doubt.unwrap_or_else(Error::stopped))
        } else if matches!(self.solve(options)?, Judgement::Tolerated) {
            Ok(Judgement::Tolerated)
        } else {
            Ok(Judgement::Wrong(format!("it lists {listed:?}")))
        }
    }

    /// The program's values of the integers, with 0 for the other variables.
    fn integers(&self, values: &[f64]) -> Vec<RBig> {
        let point = self.point(values).into_iter().zip(&self.spec.variables);
        point.map(|(x, variable)| if variable.is_continuous() { RBig::ZERO } else { x }).collect()
    }

    fn cut(&self, rng: &mut Rng, options: &Options) -> Result<Judgement> {
        let NearMiss { left, is_valid } = near_miss(self.spec, rng);
        let text = left.compared("<=");
        let cut = self.program.formula(&Source::new("cut", &text), options)?;
        let tested = test_cut(&self.program.model, &cut, options)?;
        let example = tested.counterexample.map(|solution| self.point(&solution.values));
        let is_right = match &example {
            // Even where none exists, a point that is a solution within the tolerance is a fair
            // counterexample.
            Some(point) => allows(self.spec, point) && left.at(point) > RBig::ZERO,
            None => is_valid,
        };
        if is_right {
            return Ok(Judgement::Right);
        }
        Ok(Judgement::Wrong(format!("`{text}` has the counterexample {example:?}")))
    }

    fn diff(&self, rng: &mut Rng, options: &Options) -> Result<Judgement> {
        let mut other = reworded(self.spec, rng);
        let is_swapped = rng.bool();
        let expected = self.alter(&mut other, is_swapped, rng);

        let other_program = load(&other)?;
        let mut reference = &self.program.model;
        let mut candidate = &other_program.model;
        if is_swapped {
            std::mem::swap(&mut reference, &mut candidate);
        }
        let found = diff_models(reference, candidate, &compared_entries(reference, &[])?, options)?;
        Ok(match &found.verdict {
            Equivalence::Undecided(reason) => Judgement::Unproved(reason.with_its_hint()),
            verdict if verdict.name() == expected => Judgement::Right,
            _ => {
                Judgement::Wrong(format!("{found:?}, not {expected:?}, against\n{}", other.text()))
            }
        })
    }

    /// Adds a near miss to a copy of the model, and says what `diff` should make of that. The copy
    /// is the candidate, unless the two are swapped.
    fn alter(&self, copy: &mut Spec, is_swapped: bool, rng: &mut Rng) -> &'static str {
        let adds_a_constraint = rng.u8(0..3) > 0;
        if adds_a_constraint {
            let NearMiss { left, is_valid } = near_miss(self.spec, rng);
            copy.claims.push(Claim::AtMostZero(left));
            return match (is_valid, is_swapped) {
                (true, _) => "equivalent",
                (false, false) => "too_tight",
                (false, true) => "too_loose",
            };
        }
        if self.spec.lacks_a_bound() {
            return "equivalent";
        }
        // A fee, but only at the points that break an inequality.
        let NearMiss { left, is_valid } = near_miss(self.spec, rng);
        let fee = if self.spec.is_huge() { RBig::from(1000) } else { RBig::ONE };
        copy.costs.push(Cost::Fee(fee, left));
        if is_valid { "equivalent" } else { "objective_differs" }
    }
}

fn lists_only_optima(
    listed: &[Vec<RBig>],
    choices: &[Choice],
    least: &RBig,
    tolerance: f64,
) -> bool {
    let is_optimal = |choice: &Choice| double(&(&choice.least_cost - least)) <= tolerance;
    listed.iter().all(|integers| {
        choices.iter().any(|choice| choice.integers == *integers && is_optimal(choice))
    })
}

fn lists_each_optimum_once(listed: &[Vec<RBig>], choices: &[Choice], least: &RBig) -> bool {
    let mut optimal = choices.iter().filter(|choice| choice.least_cost == *least);
    optimal
        .all(|choice| listed.iter().filter(|&integers| *integers == choice.integers).count() == 1)
}

/// The same model in another order, and with no written M.
fn reworded(spec: &Spec, rng: &mut Rng) -> Spec {
    let mut other = Spec { shuffle: rng.u64(..), ..spec.clone() };
    for claim in &mut other.claims {
        if let Claim::Switched(_, _, m) = claim {
            *m = None;
        }
    }
    other
}

/// An inequality `left <= 0` that the model's points just keep or just break.
struct NearMiss {
    left: Affine,
    /// Whether all of them keep it.
    is_valid: bool,
}

fn near_miss(spec: &Spec, rng: &mut Rng) -> NearMiss {
    let coefficients = spec.variables.iter().map(|_| RBig::from(rng.i64(-2..=2))).collect();
    let mut left = Affine { coefficients, constant: RBig::ZERO };
    let maximizing_left = Spec { costs: vec![Cost::Plain(left.negated())], ..spec.clone() };
    let most = match least(&maximizing_left) {
        Truth::Least(least) => -least,
        truth => return NearMiss { left, is_valid: truth == Truth::Infeasible },
    };
    let places = if double(&most).abs() < CENTS_LIMIT { 2 } else { 0 };
    let is_valid = rng.bool();
    let units = most / decimal(1, places);
    let limit = if is_valid { units.ceil() } else { units.floor() - 1 };
    left.constant = -RBig::from(limit) * decimal(1, places);
    NearMiss { left, is_valid }
}
