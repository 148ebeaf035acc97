//! The pipeline as a whole: confirming, building the MIP on demand, and working on one thread.

use std::ops::ControlFlow;
use std::thread;

use super::race::cp_first;
use super::{SolveTask, solve};
use crate::base::error::ErrorKind;
use crate::base::options::{Options, Shortcut, Solver};
use crate::cp::translate;
use crate::mip::problem::Origin;
use crate::mip::simplify::RowSense;
use crate::mip::{Aim, Linear, reformulate};
use crate::model::{Expr, Formula, Model, Part, Solution, Status};

pub fn apart() -> Model {
    let mut model = Model::new();
    let x = model.integer("x", 0..=100);
    model.require("apart", x.le(10) | x.ge(90));
    model.maximize(x);
    model
}

/// The task, with a row added to its MIP that loses solutions, as an M that is too small would.
pub fn with_a_wrong_row(model: &Model, most: f64) -> SolveTask<'_> {
    let mut wrong = reformulate(model, &Options::new()).unwrap();
    let origin = Origin { part: Part::Constraint(0), ..Origin::EXTRA };
    wrong.add_row(&Linear::column(0).shifted(-most), RowSense::Le, origin);
    SolveTask { mip: wrong.into(), ..SolveTask::new(model, Aim::Optimum) }
}

#[test]
fn a_verified_solution_overturns_a_wrong_proof() {
    let model = apart();
    let by_highs = Options::new().solver(Solver::Highs);
    for (most, claim) in [(50.0, "HiGHS proves 10"), (-1.0, "HiGHS proves that there is no")] {
        let task = with_a_wrong_row(&model, most);
        let unchecked = solve(&task, &by_highs.clone().without(Shortcut::CrossCheck)).unwrap();
        assert!(unchecked.is_proved() && unchecked.bound() != Some(100.0));

        let alone = by_highs.clone().single_thread(true);
        for options in [by_highs.clone(), alone, Options::new().confirm(true)] {
            let verdict = solve(&task, &options).unwrap();
            assert_eq!((verdict.status(), verdict.bound()), (Status::Optimal, Some(100.0)));
            let why = verdict.confirmation.unwrap().unwrap_err();
            assert_eq!(why.kind(), ErrorKind::Unverified);
            assert!(why.to_string().contains(claim), "{why}");
        }
        // A wrong check does not harm a right answer.
        let verdict = solve(&task, &Options::new().solver(Solver::Cp)).unwrap();
        assert_eq!((verdict.bound(), verdict.confirmation.is_none()), (Some(100.0), true));
    }
}

#[test]
fn the_cp_engine_needs_no_mip() {
    let model = apart();
    let task = SolveTask::new(&model, Aim::Optimum);
    let options = Options::new().solver(Solver::Cp).without(Shortcut::CrossCheck);
    assert_eq!(solve(&task, &options).unwrap().bound(), Some(100.0));
    assert!(task.mip_if_built().is_none());
}

/// Jobs on one machine, each with a weight on its start: HiGHS proves it at once, and CP does not.
fn sequencing(jobs: i32) -> (Model, f64) {
    let mut model = Model::new();
    let starts: Vec<_> = (0..jobs).map(|job| model.integer(format!("s[{job}]"), 0..=99)).collect();
    for (job, &start) in starts.iter().enumerate() {
        let is_apart = |&other| (start + 3).le(other) | (Expr::from(other) + 3).le(start);
        model.require("apart", Formula::all(starts[..job].iter().map(is_apart)));
    }
    model.minimize((1..).zip(&starts).map(|(weight, &start)| weight * start).sum::<Expr>());
    (model, f64::from((0..jobs).map(|place| 3 * place * (jobs - place)).sum::<i32>()))
}

#[test]
fn on_one_thread_the_engines_take_turns_and_runs_repeat() {
    let (model, optimum) = sequencing(14);
    let caller = thread::current().id();
    let options = Options::new().single_thread(true).on_progress(move |_| {
        assert_eq!(thread::current().id(), caller);
        ControlFlow::Continue(())
    });
    let problem = translate(&model, &[], &options).unwrap();
    let run = || cp_first(&SolveTask::new(&model, Aim::Optimum), &problem, &options).unwrap();
    let [first, again] = [run(), run()];
    assert_eq!((first.status(), first.bound()), (Status::Optimal, Some(optimum)));
    assert_eq!([first.solver, again.solver], [Some(Solver::Highs); 2]);
    assert_eq!(first.nodes, again.nodes);

    let confirmed = solve(&SolveTask::new(&apart(), Aim::Optimum), &options.confirm(true)).unwrap();
    assert!(matches!(confirmed.confirmation, Some(Ok(()))));
}

/// A market split problem, whose proof takes any engine hours.
fn market_split() -> Model {
    let mut random = fastrand::Rng::with_seed(1);
    let mut model = Model::new();
    let picks: Vec<_> = (0..50).map(|item| model.binary(format!("x[{item}]"))).collect();
    let miss = |_| (picks.iter().map(|&x| random.i32(0..100) * x).sum::<Expr>() - 1237).abs();
    model.minimize((0..6).map(miss).sum::<Expr>());
    model
}

#[test]
fn a_budget_of_work_stops_each_engine_at_the_same_point_every_time() {
    let model = market_split();
    for solver in [Solver::Highs, Solver::Microlp, Solver::Cp] {
        let run = || {
            let options = Options::new().solver(solver).with_budget(60);
            let verdict = solve(&SolveTask::new(&model, Aim::Optimum), &options).unwrap();
            assert!(!verdict.is_proved() && verdict.doubt().is_none(), "{solver:?}");
            (verdict.nodes, verdict.solution().map(Solution::objective))
        };
        assert_eq!(run(), run(), "{solver:?}");
    }
}
