//! Seeded models of a few variables. Their constraints pass close to one point, wherever that lies, so that
//! small differences decide among large numbers.

use dashu_ratio::RBig;
use fastrand::Rng;

use super::spec::{Affine, Claim, Cost, Spec, Variable, decimal};

/// What makes a model awkward. Each is drawn apart from the others.
struct Style {
    /// Variables lie near a large number, such as a Unix time.
    offset: i64,
    /// Bounds lie this far out.
    width: Option<i64>,
    has_cents: bool,
    large_cost: Option<i64>,
    /// Coefficients differ from simple ones in the sixth to eighth decimal.
    is_fine: bool,
    /// Some coefficients are this many times larger or smaller than the others.
    spread: Option<u32>,
    /// There is no logic, and bounds may be missing.
    is_open: bool,
}

struct Generator {
    rng: Rng,
    style: Style,
    variables: Vec<Variable>,
    centre: Vec<RBig>,
}

pub fn generate(seed: u64) -> Spec {
    let mut generator = Generator::new(seed);
    let mut claims: Vec<Claim> = (0..generator.rng.usize(1..=3)).map(|_| generator.constraint()).collect();
    if !generator.style.is_open && generator.rng.u8(0..6) == 0 {
        claims[0] = generator.wide_disjunction();
    }
    let mut costs = vec![Cost::Plain(generator.prices())];
    if !generator.style.is_open && generator.rng.bool() {
        costs.push(generator.extra_cost());
    }
    Spec { claims, costs, maximizes: generator.rng.bool(), shuffle: seed, variables: generator.variables }
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let style = Style {
            offset: rng.choice([0, 0, 0, 0, 10_000_000, 1_700_000_000]).unwrap(),
            width: rng.bool().then(|| 10i64.pow(rng.u32(3..=12))),
            has_cents: rng.u8(0..3) == 0,
            large_cost: (rng.u8(0..4) == 0).then(|| 10i64.pow(rng.u32(5..=9))),
            is_fine: rng.u8(0..8) == 0,
            spread: (rng.u8(0..6) == 0).then(|| rng.u32(3..=5)),
            is_open: rng.u8(0..8) == 0,
        };
        let mut generator = Self { rng, style, variables: Vec::new(), centre: Vec::new() };
        let continuous = generator.rng.choice([0, 1, 1, 2, 2, 2, 2, 3]).unwrap();
        let integers = generator.rng.usize(if continuous == 0 { 2..=4 } else { 0..=4 - continuous });
        for index in 0..continuous + integers {
            match (index < continuous, generator.rng.bool()) {
                (true, _) => generator.add_continuous(),
                (false, true) => generator.add_binary(),
                (false, false) => generator.add_integer(),
            }
        }
        generator
    }

    fn add_binary(&mut self) {
        let values = Some(vec![RBig::ZERO, RBig::ONE]);
        self.variables.push(Variable { values, lower: Some(RBig::ZERO), upper: Some(RBig::ONE) });
        self.centre.push(self.rng.i64(0..=1).into());
    }

    fn add_integer(&mut self) {
        let first = self.rng.i64(-3..=3) + if self.rng.bool() { self.style.offset } else { 0 };
        let last = first + self.rng.i64(2..=3);
        let beyond = self.style.width.filter(|_| self.rng.bool()).unwrap_or(0);
        let values = Some((first..=last).map(RBig::from).collect());
        self.variables.push(Variable {
            values,
            lower: Some((first - beyond).into()),
            upper: Some((last + beyond).into()),
        });
        self.centre.push(self.rng.i64(first..=last).into());
    }

    fn add_continuous(&mut self) {
        let offset = if self.rng.u8(0..4) > 0 { self.style.offset } else { 0 };
        let width = self.style.width.unwrap_or(30);
        let lower = offset - if self.rng.bool() { width } else { 0 };
        let mut bound = |bound: i64| (!self.style.is_open || self.rng.bool()).then(|| bound.into());
        self.variables.push(Variable { values: None, lower: bound(lower), upper: bound(offset + width) });
        let inside = if self.rng.u8(0..4) == 0 { width / 2 } else { 0 };
        self.centre.push((offset + inside + self.rng.i64(0..=15)).into());
    }

    fn small(&mut self, most: i64) -> RBig {
        let whole = self.rng.i64(-most..=most);
        let cents = if self.style.has_cents && self.rng.bool() { self.rng.i64(-2..=2) } else { 0 };
        decimal(100 * whole + cents, 2)
    }

    fn coefficient(&mut self) -> RBig {
        let simple = RBig::from(self.rng.choice([-9, -7, -3, -2, -1, -1, 1, 1, 2, 3, 5, 8]).unwrap());
        if let Some(places) = self.style.spread.filter(|_| self.style.offset == 0 && self.rng.u8(0..3) == 0) {
            return if self.rng.u8(0..3) == 0 {
                simple * decimal(1, places)
            } else {
                simple / decimal(1, places)
            };
        }
        match self.rng.u8(0..4) {
            0 | 1 if self.style.is_fine && self.style.offset == 0 => {
                simple + decimal(self.rng.i64(-5..=5), self.rng.u32(6..=8))
            }
            0 if self.style.has_cents => simple * decimal(self.rng.i64(1..=30), 1),
            _ => simple,
        }
    }

    /// An expression of about `terms` variables that is near zero at the centre.
    fn affine(&mut self, terms: usize) -> Affine {
        let mut affine = Affine(vec![RBig::ZERO; self.centre.len()], RBig::ZERO);
        for _ in 0..terms {
            affine.0[self.rng.usize(0..self.centre.len())] = self.coefficient();
        }
        let at_centre = affine.at(&self.centre);
        let spread = self.rng.choice([0, 3, 12]).unwrap();
        affine.1 = self.small(spread) - if self.style.is_fine { at_centre.round().into() } else { at_centre };
        affine
    }

    fn comparison(&mut self) -> Claim {
        let terms = self.rng.usize(1..=3);
        let left = self.affine(terms);
        let is_whole =
            left.0.iter().zip(&self.variables).all(|(a, variable)| a.is_zero() || variable.values.is_some());
        match self.rng.u8(0..8) {
            0 => Claim::Zero(left),
            1 | 2 if is_whole && !self.style.is_fine => Claim::BelowZero(left),
            _ => Claim::AtMostZero(left),
        }
    }

    fn binary(&mut self) -> Option<usize> {
        let binaries: Vec<usize> =
            (0..self.variables.len()).filter(|&index| self.variables[index].is_binary()).collect();
        self.rng.choice(binaries)
    }

    fn literal(&mut self) -> Option<Claim> {
        Some(Claim::Is(self.binary()?, self.rng.bool()))
    }

    fn constraint(&mut self) -> Claim {
        match (self.rng.u8(0..7), self.binary()) {
            _ if self.style.is_open => self.comparison(),
            (0 | 1, _) => self.comparison(),
            (2 | 3, Some(binary)) => {
                let left = self.affine(2);
                let m = self.rng.bool().then(|| self.large_enough_m(&left));
                Claim::Switched(binary, left, m)
            }
            (4, _) => {
                let pair = Claim::All(vec![self.comparison(), self.comparison()]);
                Claim::Any([pair, self.comparison()].into_iter().chain(self.literal()).collect())
            }
            (5, Some(binary)) => {
                let inner = Claim::Any(vec![self.comparison(), self.comparison()]);
                Claim::Any(vec![Claim::All(vec![Claim::Is(binary, true), inner]), self.comparison()])
            }
            _ => Claim::Any(vec![self.comparison(), self.comparison()]),
        }
    }

    fn large_enough_m(&mut self, left: &Affine) -> RBig {
        let worst = left.0.iter().zip(&self.variables);
        let corner: Vec<RBig> = worst
            .map(|(a, variable)| {
                if *a > RBig::ZERO { &variable.upper } else { &variable.lower }.clone().unwrap()
            })
            .collect();
        let mut m = RBig::from(10i64.pow(self.rng.u32(2..=9)));
        while m < left.at(&corner) {
            m *= RBig::from(10);
        }
        m
    }

    /// A dozen branches or so that bound single variables, often beside a literal.
    fn wide_disjunction(&mut self) -> Claim {
        let mut branches = Vec::new();
        for _ in 0..self.rng.usize(11..=15) {
            let mut bound = || {
                let mut left = self.affine(1);
                left.1 += RBig::from(self.rng.i64(0..=20));
                Claim::AtMostZero(left)
            };
            let bounds = [bound(), bound()];
            branches.push(Claim::All(bounds[..self.rng.usize(1..=2)].to_vec()));
        }
        branches.extend(self.literal().filter(|_| self.rng.bool()));
        self.rng.shuffle(&mut branches);
        Claim::Any(branches)
    }

    fn prices(&mut self) -> Affine {
        let mut prices = Affine((0..self.centre.len()).map(|_| self.coefficient()).collect(), RBig::ZERO);
        if let Some(large) = self.style.large_cost.filter(|_| self.style.spread.is_none()) {
            for price in prices.0.iter_mut() {
                if self.rng.bool() {
                    continue;
                }
                *price = RBig::from(price.round()) * RBig::from(large / 10) + RBig::from(self.rng.i64(0..=9));
            }
        }
        if self.rng.bool() {
            prices.1 = (-prices.at(&self.centre)).round().into();
        }
        prices
    }

    fn extra_cost(&mut self) -> Cost {
        let weight = RBig::from(self.rng.choice([-4, 1, 9, 20, 50]).unwrap());
        match (self.rng.u8(0..5), self.binary()) {
            (0, _) => Cost::Abs(weight, self.affine(1)),
            (1, _) => Cost::Max(weight, self.affine(2), self.affine(1)),
            (2, Some(binary)) => Cost::Product(binary, self.affine(2)),
            _ => Cost::Fee(self.rng.choice([5, 100, 1000]).unwrap().into(), self.affine(1)),
        }
    }
}
