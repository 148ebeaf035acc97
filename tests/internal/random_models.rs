//! Seeded random models for the property tests, with an evaluator of their own in plain integer
//! arithmetic, so that the expected answers owe nothing to the code under test.

use fastrand::Rng;

use crate::model::{Domain, Relation};
use crate::{Expr, Formula, Model, Var};

/// Two binaries and two small integers: few enough points to try them all.
pub const DOMAINS: [(i64, i64); 4] = [(0, 1), (0, 1), (-2, 2), (0, 3)];

const NAMES: [&str; 4] = ["a", "b", "x", "y"];
const RELATIONS: [Relation; 6] =
    [Relation::Le, Relation::Lt, Relation::Ge, Relation::Gt, Relation::Eq, Relation::Ne];

/// A point: the values of a, b, x and y.
pub type Values = [i64; 4];

/// A piece of a model, and what it is worth at a point.
pub struct Sample<T, V> {
    pub built: T,
    pub at: Box<dyn Fn(Values) -> V>,
}

type Number = Sample<Expr, i64>;
type Truth = Sample<Formula, bool>;
/// A connective's truth, given that of three operands and the count that it may ask for.
type Meaning = fn([bool; 3], usize) -> bool;

pub struct Generator {
    pub rng: Rng,
    pub model: Model,
    pub vars: Vec<Var>,
}

pub fn all_points() -> Vec<Values> {
    let range = |index: usize| DOMAINS[index].0..=DOMAINS[index].1;
    let mut points = Vec::new();
    for a in range(0) {
        for b in range(1) {
            for x in range(2) {
                points.extend(range(3).map(|y| [a, b, x, y]));
            }
        }
    }
    points
}

pub fn whole(values: &[f64]) -> Values {
    std::array::from_fn(|index| values[index] as i64)
}

pub fn sample<T, V>(built: T, at: impl Fn(Values) -> V + 'static) -> Sample<T, V> {
    Sample { built, at: Box::new(at) }
}

fn count_true(truths: [bool; 3]) -> usize {
    truths.into_iter().filter(|&truth| truth).count()
}

fn holds(left: i64, relation: Relation, right: i64) -> bool {
    match relation {
        Relation::Le => left <= right,
        Relation::Lt => left < right,
        Relation::Ge => left >= right,
        Relation::Gt => left > right,
        Relation::Eq => left == right,
        Relation::Ne => left != right,
    }
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut model = Model::new();
        let mut vars = Vec::new();
        for (name, (low, high)) in NAMES.into_iter().zip(DOMAINS) {
            vars.push(model.variable(name, Domain::integer(low as f64, high as f64)));
        }
        Self { rng: Rng::with_seed(seed), model, vars }
    }

    /// Half of these have at most one variable.
    pub fn linear(&mut self) -> Number {
        let mut weights: Values = [0; 4];
        if self.rng.bool() {
            let only = self.rng.usize(0..4);
            weights[only] = self.rng.i64(-3..=3);
        } else {
            for weight in &mut weights {
                *weight = self.rng.i64(-3..=3);
            }
        }
        let constant = self.rng.i64(-3..=3);
        let terms: Expr =
            self.vars.iter().zip(weights).map(|(&var, weight)| weight as f64 * var).sum();
        sample(terms + constant as f64, move |point| {
            constant + (0..4).map(|index| weights[index] * point[index]).sum::<i64>()
        })
    }

    pub fn number(&mut self, depth: u32) -> Number {
        if depth == 0 {
            return self.linear();
        }
        let Sample { built: left, at: l } = self.number(depth - 1);
        let Sample { built: right, at: r } = self.number(depth - 1);
        let Sample { built: condition, at: c } = self.formula(depth - 1);
        match self.rng.u8(0..9) {
            0 => sample(left.abs(), move |p| l(p).abs()),
            1 => sample(Expr::max([left, right]), move |p| l(p).max(r(p))),
            2 => sample(Expr::min([left, right]), move |p| l(p).min(r(p))),
            3 => sample(condition.if_else(left, right), move |p| if c(p) { l(p) } else { r(p) }),
            4 => sample(condition * left, move |p| i64::from(c(p)) * l(p)),
            5 => sample(left - 2 * condition, move |p| l(p) - 2 * i64::from(c(p))),
            6 => sample(left - right, move |p| l(p) - r(p)),
            7 => {
                sample((1 - self.vars[0]) * left * self.vars[1], move |p| (1 - p[0]) * l(p) * p[1])
            }
            _ => self.linear(),
        }
    }

    pub fn formula(&mut self, depth: u32) -> Truth {
        if depth == 0 || self.rng.u8(0..4) == 0 {
            return self.atom(depth.saturating_sub(1));
        }
        let (built, at): (Vec<_>, Vec<_>) =
            (0..3).map(|_| self.formula(depth - 1)).map(|item| (item.built, item.at)).unzip();
        let first = built[0].clone();
        let second = built[1].clone();
        let count = self.rng.usize(0..=3);
        let (formula, meaning): (Formula, Meaning) = match self.rng.u8(0..10) {
            0 => (first & second, |[p, q, _], _| p && q),
            1 => (first | second, |[p, q, _], _| p || q),
            2 => (Formula::any(built), |truths, _| count_true(truths) > 0),
            3 => (!first, |[p, ..], _| !p),
            4 => (first ^ second, |[p, q, _], _| p != q),
            5 => (first.implies(second), |[p, q, _], _| !p || q),
            6 => (first.iff(second), |[p, q, _], _| p == q),
            7 => (Formula::at_least(count, built), |truths, count| count_true(truths) >= count),
            8 => (Formula::at_most(count, built), |truths, count| count_true(truths) <= count),
            _ => (Formula::exactly(count, built), |truths, count| count_true(truths) == count),
        };
        sample(formula, move |point| meaning([at[0](point), at[1](point), at[2](point)], count))
    }

    fn atom(&mut self, depth: u32) -> Truth {
        let Sample { built: left, at: l } = self.number(depth);
        let Sample { built: right, at: r } = self.linear();
        let binary = self.rng.usize(0..2);
        let divisor = self.rng.i32(1..=3);
        let [_, b, x, y] = self.vars[..] else { unreachable!() };
        match self.rng.usize(0..10) {
            6 | 7 => sample(self.vars[binary].into(), move |p| p[binary] == 1),
            8 => sample(Formula::all_different([x + 1, y.into(), b + 1]), |p| {
                p[2] + 1 != p[3] && p[2] != p[1] && p[3] != p[1] + 1
            }),
            9 => sample(Formula::all_different([left, right, y.into()]), move |p| {
                l(p) != r(p) && l(p) != p[3] && r(p) != p[3]
            }),
            kind => {
                let relation = RELATIONS[kind];
                let comparison = Formula::compare(left / divisor, relation, right / divisor);
                sample(comparison, move |p| holds(l(p), relation, r(p)))
            }
        }
    }

    /// Adds random constraints and an objective to minimise. Returns the feasible points, with
    /// their values.
    pub fn complete(&mut self, depth: u32) -> Vec<(Values, i64)> {
        let first = self.formula(depth);
        let second = self.formula(1);
        let objective = self.number(1);
        self.model.require("first", &first.built);
        self.model.require("second", &second.built);
        self.model.minimize(objective.built);
        let feasible =
            all_points().into_iter().filter(|&point| (first.at)(point) && (second.at)(point));
        feasible.map(|point| (point, (objective.at)(point))).collect()
    }
}
