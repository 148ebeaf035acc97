//! The pipeline as a whole: confirming, building the MIP on demand, and working on one thread.

use std::ops::ControlFlow;
use std::thread;

use super::race::cp_first;
use super::{SolveTask, solve};
use crate::base::error::ErrorKind;
use crate::base::options::{Options, Solver};
use crate::cp::translate;
use crate::mip::problem::Origin;
use crate::mip::simplify::RowSense;
use crate::mip::{Aim, Linear, reformulate};
use crate::model::{Expr, Formula, Model, Part, Solution, Status};

fn apart() -> Model {
    let mut model = Model::new();
    let x = model.integer("x", 0..=100);
    model.require("apart", x.le(10) | x.ge(90));
    model.maximize(x);
    model
}

#[test]
fn confirming_catches_a_wrong_rewrite() {
    let model = apart();
    // As an M that is too small would, this row loses the far branch, or both.
    for (most, claim) in [(50.0, "HiGHS proves 10"), (-1.0, "HiGHS proves that there is no")] {
        let mut wrong = reformulate(&model, &Options::new()).unwrap();
        let origin = Origin { part: Part::Constraint(0), ..Origin::EXTRA };
        wrong.add_row(&Linear::column(0).shifted(-most), RowSense::Le, origin);
        let task = SolveTask { mip: wrong.into(), ..SolveTask::new(&model, Aim::Optimum) };

        assert!(solve(&task, &Options::new().solver(Solver::Highs)).unwrap().is_proved());
        let error = solve(&task, &Options::new().confirm(true)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unverified);
        assert!(error.to_string().contains(claim), "{error}");
        assert!(error.to_string().contains("the CP engine proves 100"), "{error}");
    }
}

#[test]
fn the_cp_engine_needs_no_mip() {
    let model = apart();
    let task = SolveTask::new(&model, Aim::Optimum);
    assert_eq!(solve(&task, &Options::new().solver(Solver::Cp)).unwrap().bound(), Some(100.0));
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
    let run =
        || cp_first(&SolveTask::new(&model, Aim::Optimum), &problem, u64::MAX, &options).unwrap();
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
