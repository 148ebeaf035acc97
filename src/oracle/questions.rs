//! Asks the program and the oracle the same questions about one model.

use std::time::Duration;

use dashu_ratio::RBig;
use fastrand::Rng;

use super::enumerate::{Truth, holds, least, least_by_integers};
use super::spec::{Affine, Claim, Cost, Spec, decimal};
use crate::analysis::cut::test_cut;
use crate::analysis::diff::{Verdict, compared_entries, diff};
use crate::analysis::optima::optima;
use crate::analysis::tree::{Branching, Order, grow};
use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::lang::{Data, Program};
use crate::reformulate::reformulate;
use crate::solve::{Outcome, Status, solve_plainly};
use crate::{Exact, Logic, Options, Shortcut, Solver};

pub const WITHOUT_EXACT: &str = "solve --exact never";
const SHORTCUTS: [Shortcut; 4] =
    [Shortcut::Dominance, Shortcut::WholeLp, Shortcut::Narrowing, Shortcut::Tuning];
/// Only a solver that has lost its way takes this long, and then the question counts as unproved.
const PATIENCE: Duration = Duration::from_secs(20);

pub enum Judgement {
    Right,
    /// Right only within the tolerance of comparisons, or within what their rounding error is worth.
    Tolerated,
    Unproved(String),
    Refused(String),
    Wrong(String),
}

/// Each model is solved in three ways, and gets one of the other commands.
pub fn ask_all(spec: &Spec, seed: u64) -> Vec<(&'static str, Judgement)> {
    let mut rng = Rng::with_seed(!seed);
    let examiner = Examiner { spec, program: load(spec), truth: least(spec) };
    let logic = rng.choice([Logic::Auto, Logic::BigM, Logic::Hull]).unwrap();
    let options = || Options::new().logic(logic).time_limit(PATIENCE).started();
    let without = SHORTCUTS.into_iter().filter(|_| rng.bool()).collect::<Vec<_>>();
    let solver = if rng.u8(0..3) == 0 { Solver::Microlp } else { Solver::Highs };
    let varied = || Options { without: without.clone(), ..options().solver(solver) };
    let answers = [
        ("solve", examiner.solve(&options())),
        ("solve, other settings", examiner.solve(&varied())),
        (WITHOUT_EXACT, examiner.solve(&varied().exact(Exact::Never))),
        match seed % 4 {
            0 => ("solve --all", examiner.all(&options())),
            1 => ("tree", examiner.tree(&mut rng, &options())),
            2 => ("cut", examiner.cut(&mut rng, &options())),
            _ => ("diff", examiner.diff(&mut rng, &options())),
        },
    ];
    let judged = |answer: Result<Judgement>| match answer {
        Ok(Judgement::Wrong(what)) => {
            Judgement::Wrong(format!("{what} ({logic}, {solver:?}, without {without:?})"))
        }
        Ok(judgement) => judgement,
        Err(error) if error.is_undecided() => Judgement::Unproved(error.to_string()),
        Err(error) => Judgement::Refused(error.to_string()),
    };
    answers.into_iter().map(|(question, answer)| (question, judged(answer))).collect()
}

fn load(spec: &Spec) -> Program {
    Program::load(Source::new("m.lpl", &spec.text()), &Data::default(), &Options::new()).unwrap()
}

fn double(number: &RBig) -> f64 {
    number.to_f64().value()
}

/// The sum of the sizes of an expression's terms, which its rounding error goes with.
fn size(affine: &Affine, point: &[RBig]) -> f64 {
    affine.0.iter().zip(point).map(|(a, x)| double(&(a * x)).abs()).sum::<f64>() + double(&affine.1).abs()
}

fn right_if(is_right: bool, otherwise: impl FnOnce() -> String) -> Judgement {
    if is_right { Judgement::Right } else { Judgement::Wrong(otherwise()) }
}

struct Examiner<'a> {
    spec: &'a Spec,
    program: Program,
    truth: Truth,
}

impl Examiner<'_> {
    fn solve(&self, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let solved = solve_plainly(model, &reformulate(model, options)?, options)?.0;
        let best = solved.outcome.solution().map(|best| (best.objective, &best.values[..]));
        if let (Some(bound), Truth::Least(least), None) = (solved.bound, &self.truth, solved.proof)
            && self.cost(bound) > double(least) + 1e-3 + 1e-12 * bound.abs()
        {
            return Ok(Judgement::Wrong(format!("the bound {bound}, for a cost of {}", double(least))));
        }
        Ok(self.judge(solved.outcome.status(), best, solved.doubt))
    }

    fn tree(&self, rng: &mut Rng, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let branching = rng.choice([Branching::MostFractional, Branching::First, Branching::Last]).unwrap();
        let order = rng.choice([Order::Depth, Order::Breadth, Order::Best]).unwrap();
        let tree = grow(model, &reformulate(model, options)?, (branching, order), 1000, options)?;
        Ok(self.judge(tree.status, tree.best.as_ref().map(|best| (best.1, &best.2[..])), tree.doubt))
    }

    fn judge(&self, status: Status, best: Option<(f64, &[f64])>, doubt: Option<Error>) -> Judgement {
        let best = best.map(|(objective, values)| (self.cost(objective), self.point(values)));
        if let Some((_, point)) = best.as_ref().filter(|best| !self.allows(&best.1)) {
            return Judgement::Wrong(format!(
                "{:?} is no solution",
                point.iter().map(double).collect::<Vec<_>>()
            ));
        }
        let is_right = match (status, &self.truth, &best) {
            (Status::Feasible | Status::Unknown, ..) => {
                return Judgement::Unproved(doubt.map_or("stopped".into(), |doubt| doubt.to_string()));
            }
            (Status::Optimal, Truth::Least(least), Some((cost, point))) => {
                (cost - double(least)).abs() <= self.cost_tolerance(point)
            }
            (status, truth, _) => matches!(
                (status, truth),
                (Status::Infeasible, Truth::Infeasible) | (Status::Unbounded, Truth::Unbounded)
            ),
        };
        if let (false, Status::Optimal, Some((cost, point))) = (is_right, status, &best) {
            let reach =
                |loose: Truth| if let Truth::Least(loose) = loose { double(&loose) } else { f64::INFINITY };
            let lowest = reach(self.loosened(&|_| 1e-6));
            let highest = match &self.truth {
                Truth::Least(least) => {
                    2.0 * double(least) - reach(self.loosened(&|left| self.rounding(left, point)))
                }
                _ => f64::INFINITY,
            };
            if lowest - self.cost_tolerance(point) <= *cost && *cost <= highest + self.cost_tolerance(point) {
                return Judgement::Tolerated;
            }
        }
        right_if(is_right, || {
            let truth = if let Truth::Least(least) = &self.truth {
                double(least).to_string()
            } else {
                format!("{:?}", self.truth)
            };
            format!("{status} at a cost of {:?}, not {truth}", best.map(|best| best.0))
        })
    }

    /// A row's rounding error goes with its terms. An M of up to a million may be among them.
    fn rounding(&self, left: &Affine, point: &[RBig]) -> f64 {
        1e-15 * (size(left, point) + 1e6)
    }

    /// The truth if each comparison over continuous variables is loosened by this much.
    fn loosened(&self, by: &dyn Fn(&Affine) -> f64) -> Truth {
        fn loosen(claim: &mut Claim, slack: &dyn Fn(&Affine) -> Affine) {
            match claim {
                Claim::AtMostZero(left) | Claim::Switched(_, left, _) => *left = slack(left),
                Claim::Zero(left) => {
                    *claim = Claim::All(vec![
                        Claim::AtMostZero(slack(left)),
                        Claim::AtMostZero(slack(&left.negated())),
                    ])
                }
                Claim::All(claims) | Claim::Any(claims) => {
                    claims.iter_mut().for_each(|claim| loosen(claim, slack))
                }
                Claim::BelowZero(_) | Claim::Is(..) => {}
            }
        }
        let mut loose = self.spec.clone();
        let slack = |left: &Affine| {
            Affine(
                left.0.clone(),
                &left.1 - RBig::try_from(if self.is_continuous(left) { by(left) } else { 0.0 }).unwrap(),
            )
        };
        for claim in &mut loose.claims {
            loosen(claim, &slack);
        }
        for cost in &mut loose.costs {
            if let Cost::Fee(_, excess) = cost {
                *excess = slack(excess);
            }
        }
        least(&loose)
    }

    fn is_continuous(&self, affine: &Affine) -> bool {
        affine
            .0
            .iter()
            .zip(&self.spec.variables)
            .any(|(a, variable)| !a.is_zero() && variable.values.is_none())
    }

    fn all(&self, options: &Options) -> Result<Judgement> {
        let model = &self.program.model;
        let mip = reformulate(model, options)?;
        let solved = solve_plainly(model, &mip, options)?.0;
        let (Outcome::Optimal(first), Truth::Least(least)) = (solved.outcome, &self.truth) else {
            return self.solve(options);
        };
        let tolerance = self.cost_tolerance(&self.point(&first.values));
        let found = optima(model, &mip, first, None, options)?;
        let integers = |values: &[f64]| {
            let point = self.point(values).into_iter().zip(&self.spec.variables);
            point
                .map(|(x, variable)| if variable.values.is_some() { x } else { RBig::ZERO })
                .collect::<Vec<_>>()
        };
        let listed: Vec<_> = found.solutions.iter().map(|solution| integers(&solution.values)).collect();
        let choices = least_by_integers(self.spec, 40);
        let is_optimal = |choice: &Vec<RBig>| {
            choices.iter().any(|(known, cost)| known == choice && double(&(cost - least)) <= tolerance)
        };
        let is_listed_once =
            |choice: &Vec<RBig>| listed.iter().filter(|listed| *listed == choice).count() == 1;
        let has_all =
            choices.iter().filter(|(_, cost)| cost == least).all(|(choice, _)| is_listed_once(choice));
        let is_right = listed.iter().all(is_optimal) && (has_all || !found.complete);
        if is_right && !found.complete {
            return Err(found.doubt.unwrap_or_else(Error::stopped));
        }
        if !is_right && matches!(self.solve(options)?, Judgement::Tolerated) {
            return Ok(Judgement::Tolerated);
        }
        Ok(right_if(is_right, || format!("it lists {listed:?}")))
    }

    /// An inequality that the model's points just keep or just break, and which of the two.
    fn near_miss(&self, rng: &mut Rng) -> (Affine, bool) {
        let mut left =
            Affine(self.spec.variables.iter().map(|_| rng.i64(-2..=2).into()).collect(), RBig::ZERO);
        let most = match least(&Spec { costs: vec![Cost::Plain(left.negated())], ..self.spec.clone() }) {
            Truth::Least(least) => -least,
            truth => return (left, truth == Truth::Infeasible),
        };
        let places = if double(&most).abs() < 1e10 { 2 } else { 0 };
        let is_valid = rng.bool();
        let units = most / decimal(1, places);
        let limit = if is_valid { units.ceil() } else { units.floor() - 1 };
        left.1 = -RBig::from(limit) * decimal(1, places);
        (left, is_valid)
    }

    fn cut(&self, rng: &mut Rng, options: &Options) -> Result<Judgement> {
        let (left, is_valid) = self.near_miss(rng);
        let text = left.compared("<=");
        let cut = self.program.formula(&Source::new("cut", &text), options)?;
        let example =
            test_cut(&self.program.model, &cut, options)?.counterexample.map(|values| self.point(&values));
        // Even where none exists, a point that is a solution within the tolerance is a fair counterexample.
        let is_right =
            example.as_ref().map_or(is_valid, |point| self.allows(point) && left.at(point) > RBig::ZERO);
        Ok(right_if(is_right, || format!("`{text}` has the counterexample {example:?}")))
    }

    fn diff(&self, rng: &mut Rng, options: &Options) -> Result<Judgement> {
        let mut other = Spec { shuffle: rng.u64(..), ..self.spec.clone() };
        for claim in &mut other.claims {
            if let Claim::Switched(_, _, m) = claim {
                *m = None;
            }
        }
        let is_swapped = rng.bool();
        let expected = if rng.u8(0..3) > 0 {
            let (left, is_valid) = self.near_miss(rng);
            other.claims.push(Claim::AtMostZero(left));
            match (is_valid, is_swapped) {
                (true, _) => Verdict::Equivalent,
                (false, false) => Verdict::TooTight,
                (false, true) => Verdict::TooLoose,
            }
        } else if self
            .spec
            .variables
            .iter()
            .any(|variable| variable.lower.is_none() || variable.upper.is_none())
        {
            Verdict::Equivalent
        } else {
            // A fee, but only at the points that break an inequality.
            let (left, is_valid) = self.near_miss(rng);
            other.costs.push(Cost::Fee(if self.spec.is_huge() { 1000.into() } else { 1.into() }, left));
            if is_valid { Verdict::Equivalent } else { Verdict::ObjectiveDiffers }
        };
        let theirs = load(&other);
        let [reference, candidate] =
            if is_swapped { [&theirs, &self.program] } else { [&self.program, &theirs] };
        let found =
            diff(&reference.model, &candidate.model, &compared_entries(&reference.model, &[])?, options)?;
        Ok(match found.verdict {
            Verdict::Undecided => Judgement::Unproved(found.reason.unwrap_or_default()),
            verdict => right_if(verdict == expected, || {
                format!("{found:?}, not {expected:?}, against\n{}", other.text())
            }),
        })
    }

    fn cost(&self, objective: f64) -> f64 {
        if self.spec.maximizes { -objective } else { objective }
    }

    /// The program's values, in the order of the spec.
    fn point(&self, values: &[f64]) -> Vec<RBig> {
        let names = &self.program.model.variable_names;
        let count = self.spec.variables.len();
        let column =
            |index: usize| (0..count).find(|&column| names.get(column) == format!("v{index}")).unwrap();
        (0..count).map(|index| RBig::try_from(values[column(index)]).unwrap()).collect()
    }

    fn allows(&self, point: &[RBig]) -> bool {
        let slack = |left: &Affine| match self.is_continuous(left) {
            true => RBig::try_from(1e-6 + 2e-15 * size(left, point)).unwrap(),
            false => RBig::ZERO,
        };
        let is_within = self.spec.variables.iter().zip(point).all(|(variable, x)| match &variable.values {
            Some(values) => values.contains(x),
            None => {
                variable.lower.as_ref().is_none_or(|lower| x >= lower)
                    && variable.upper.as_ref().is_none_or(|upper| x <= upper)
            }
        });
        is_within && self.spec.claims.iter().all(|claim| holds(claim, point, &slack))
    }

    fn cost_tolerance(&self, point: &[RBig]) -> f64 {
        let sizes = self.spec.costs.iter().map(|cost| match cost {
            Cost::Plain(affine) | Cost::Product(_, affine) => size(affine, point),
            Cost::Abs(weight, inner) => size(&inner.times(weight), point),
            Cost::Max(weight, a, b) => size(&a.times(weight), point).max(size(&b.times(weight), point)),
            Cost::Fee(..) => 0.0,
        });
        2e-5 + 4e-15 * sizes.sum::<f64>()
    }
}
