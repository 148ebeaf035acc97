//! Whatever a neighbourhood yields must be a solution of the model.

use super::NeighbourhoodSearch;
use crate::base::options::Options;
use crate::cp::aries::{Aries, SearchResult};
use crate::cp::problem::Literal;
use crate::cp::{translate, verified};
use crate::internal::random_models::Generator;
use crate::internal::schedules::documents;
use crate::model::Model;

/// Starts from a poor solution. Returns whether a better one was found.
fn improves(model: &Model, name: &str) -> bool {
    let options = Options::new();
    let problem = translate(model, &[], &options).unwrap();
    let Some(goal) = problem.objective else { return false };
    let mut engine = Aries::load(&problem, &options.control).unwrap();
    let poor = Literal::AtLeast(goal.variable, engine.range(goal.variable).1 - 1);
    if !engine.add_implied_resources().unwrap() || !engine.assume(poor).unwrap() {
        return false;
    }
    let SearchResult::Found(first) = engine.search(u64::MAX, u64::MAX).unwrap() else {
        return false;
    };
    let mut search = NeighbourhoodSearch::new(&problem);
    search.consider(first.clone(), None);
    for round in 0..12 {
        for record in &mut search.records {
            record.size = f64::from(1 + round % 3);
        }
        let before = search.loss(search.best());
        search.try_one(&options.control).unwrap();
        let loss = search.loss(search.best());
        let solution = verified(model, search.best()).unwrap_or_else(|_| panic!("{name}"));
        assert!(loss <= before, "{name}");
        assert!(model.sign() * (solution.objective - goal.worth(loss)) <= 0.0, "{name}");
    }
    search.loss(search.best()) < first[goal.variable]
}

#[test]
fn a_schedule_stays_a_solution_and_gets_better() {
    let improved = documents(0..12).filter(|(name, document)| improves(document.model(), name));
    assert!(improved.count() > 100);
}

#[test]
fn so_does_any_other_model() {
    let improved = (0..400).filter(|&seed| {
        let mut generator = Generator::new(seed);
        generator.complete(2);
        improves(&generator.model, &format!("seed {seed}"))
    });
    assert!(improved.count() > 50);
}
