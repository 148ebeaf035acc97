//! Seeded random models for the property tests, with an evaluator of their own in plain integer arithmetic.

use fastrand::Rng;

use crate::model::{Domain, Relation};
use crate::{Expr, Formula, Model, Var};

/// Two binaries and two small integers: few enough points to try them all.
pub const DOMAINS: [(i64, i64); 4] = [(0, 1), (0, 1), (-2, 2), (0, 3)];

pub type Values = [i64; 4];

/// A piece of a model, and what it is worth at a point.
pub struct Sample<T, V> {
    pub built: T,
    pub at: Box<dyn Fn(Values) -> V>,
}

type Number = Sample<Expr, i64>;
type Truth = Sample<Formula, bool>;

pub struct Generator {
    pub rng: Rng,
    pub model: Model,
    pub vars: Vec<Var>,
}

pub fn all_points() -> Vec<Values> {
    let [a, b, x, y] = DOMAINS.map(|(low, high)| low..=high);
    let pairs = |outer: std::ops::RangeInclusive<i64>, inner: std::ops::RangeInclusive<i64>| {
        outer.flat_map(move |first| inner.clone().map(move |second| (first, second))).collect::<Vec<_>>()
    };
    pairs(a, b)
        .into_iter()
        .flat_map(|(a, b)| pairs(x.clone(), y.clone()).into_iter().map(move |(x, y)| [a, b, x, y]))
        .collect()
}

pub fn whole(values: &[f64]) -> Values {
    std::array::from_fn(|index| values[index] as i64)
}

fn sample<T, V>(built: T, at: impl Fn(Values) -> V + 'static) -> Sample<T, V> {
    Sample { built, at: Box::new(at) }
}

impl Generator {
    pub fn new(seed: u64) -> Self {
        let mut model = Model::new();
        let vars = ["a", "b", "x", "y"].into_iter().zip(DOMAINS);
        let vars = vars
            .map(|(name, (low, high))| model.variable(name, Domain::integer(low as f64, high as f64)))
            .collect();
        Self { rng: Rng::with_seed(seed), model, vars }
    }

    pub fn linear(&mut self) -> Number {
        let single = self.rng.bool().then(|| self.rng.usize(0..4));
        let weights: Values = std::array::from_fn(|index| {
            if single.is_none_or(|only| only == index) { self.rng.i64(-3..=3) } else { 0 }
        });
        let constant = self.rng.i64(-3..=3);
        let terms: Expr = self.vars.iter().zip(weights).map(|(&var, weight)| weight as f64 * var).sum();
        sample(terms + constant as f64, move |point| {
            constant + (0..4).map(|index| weights[index] * point[index]).sum::<i64>()
        })
    }

    pub fn number(&mut self, depth: u32) -> Number {
        if depth == 0 {
            return self.linear();
        }
        let (Sample { built: left, at: l }, Sample { built: right, at: r }) =
            (self.number(depth - 1), self.number(depth - 1));
        let Sample { built: condition, at: c } = self.formula(depth - 1);
        match self.rng.u8(0..9) {
            0 => sample(left.abs(), move |p| l(p).abs()),
            1 => sample(Expr::max([left, right]), move |p| l(p).max(r(p))),
            2 => sample(Expr::min([left, right]), move |p| l(p).min(r(p))),
            3 => sample(condition.if_else(left, right), move |p| if c(p) { l(p) } else { r(p) }),
            4 => sample(condition * left, move |p| i64::from(c(p)) * l(p)),
            5 => sample(left - 2 * condition, move |p| l(p) - 2 * i64::from(c(p))),
            6 => sample(left - right, move |p| l(p) - r(p)),
            7 => sample((1 - self.vars[0]) * left * self.vars[1], move |p| (1 - p[0]) * l(p) * p[1]),
            _ => self.linear(),
        }
    }

    pub fn formula(&mut self, depth: u32) -> Truth {
        if depth == 0 || self.rng.u8(0..4) == 0 {
            return self.atom(depth.saturating_sub(1));
        }
        let (built, at): (Vec<_>, Vec<_>) =
            (0..3).map(|_| self.formula(depth - 1)).map(|item| (item.built, item.at)).unzip();
        let (first, second, count) = (built[0].clone(), built[1].clone(), self.rng.usize(0..=3));
        let truths = move |point: Values| [0, 1, 2].map(|index| at[index](point));
        type Meaning = fn([bool; 3], usize, usize) -> bool;
        let (formula, meaning): (Formula, Meaning) = match self.rng.u8(0..10) {
            0 => (first & second, |[p, q, _], _, _| p && q),
            1 => (first | second, |[p, q, _], _, _| p || q),
            2 => (Formula::any(built), |_, held, _| held > 0),
            3 => (!first, |[p, ..], _, _| !p),
            4 => (first ^ second, |[p, q, _], _, _| p != q),
            5 => (first.implies(second), |[p, q, _], _, _| !p || q),
            6 => (first.iff(second), |[p, q, _], _, _| p == q),
            7 => (Formula::at_least(count, built), |_, held, count| held >= count),
            8 => (Formula::at_most(count, built), |_, held, count| held <= count),
            _ => (Formula::exactly(count, built), |_, held, count| held == count),
        };
        sample(formula, move |point| {
            meaning(truths(point), truths(point).into_iter().filter(|&truth| truth).count(), count)
        })
    }

    fn atom(&mut self, depth: u32) -> Truth {
        let (Sample { built: left, at: l }, Sample { built: right, at: r }) =
            (self.number(depth), self.linear());
        let (index, divisor) = (self.rng.usize(0..2), self.rng.i32(1..=3));
        let [_, b, x, y] = self.vars[..] else { unreachable!() };
        let relations = [Relation::Le, Relation::Lt, Relation::Ge, Relation::Gt, Relation::Eq, Relation::Ne];
        match self.rng.usize(0..10) {
            6 | 7 => sample(self.vars[index].into(), move |p| p[index] == 1),
            8 => sample(Formula::all_different([x + 1, y.into(), b + 1]), |p| {
                p[2] + 1 != p[3] && p[2] != p[1] && p[3] != p[1] + 1
            }),
            9 => sample(Formula::all_different([left, right, y.into()]), move |p| {
                l(p) != r(p) && l(p) != p[3] && r(p) != p[3]
            }),
            kind => sample(Formula::compare(left / divisor, relations[kind], right / divisor), move |p| {
                let (l, r) = (l(p), r(p));
                [l <= r, l < r, l >= r, l > r, l == r, l != r][kind]
            }),
        }
    }

    /// Adds random constraints and an objective to minimise. Returns the feasible points, with their values.
    pub fn complete(&mut self, depth: u32) -> Vec<(Values, i64)> {
        let (constraints, objective) = ([self.formula(depth), self.formula(1)], self.number(1));
        constraints
            .iter()
            .zip(["first", "second"])
            .for_each(|(constraint, name)| self.model.require(name, &constraint.built));
        self.model.minimize(objective.built);
        let feasible = all_points()
            .into_iter()
            .filter(|&point| constraints.iter().all(|constraint| (constraint.at)(point)));
        feasible.map(|point| (point, (objective.at)(point))).collect()
    }
}
