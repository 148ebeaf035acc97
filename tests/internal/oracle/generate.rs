//! Turns a seed into a model of a few variables. Its constraints pass close to one point, wherever
//! that lies, so that small differences decide among large numbers.
//!
//! A seed stands for its model only while every draw is made in the same order.

use dashu_ratio::RBig;
use fastrand::Rng;

use super::spec::{Affine, Claim, Cost, Spec, Variable, decimal};

const MOST_VARIABLES: usize = 4;
const UNIX_TIME: i64 = 1_700_000_000;
const NARROW_WIDTH: i64 = 30;
const SIMPLE_COEFFICIENTS: [i32; 12] = [-9, -7, -3, -2, -1, -1, 1, 1, 2, 3, 5, 8];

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
    /// Some coefficients are this many powers of ten larger or smaller than the others.
    spread: Option<u32>,
    /// There is no logic, and bounds may be missing.
    is_open: bool,
}

struct Generator {
    rng: Rng,
    style: Style,
    variables: Vec<Variable>,
    /// The point that the constraints pass close to.
    centre: Vec<RBig>,
}

pub fn generate(seed: u64) -> Spec {
    let mut generator = Generator::new(seed);
    generator.add_variables();
    let claims = generator.claims();
    let costs = generator.costs();
    let maximizes = generator.rng.bool();
    Spec { variables: generator.variables, claims, costs, maximizes, shuffle: seed }
}

fn one_in(rng: &mut Rng, chances: u8) -> bool {
    rng.u8(0..chances) == 0
}

impl Style {
    fn draw(rng: &mut Rng) -> Self {
        Self {
            offset: rng.choice([0, 0, 0, 0, 10_000_000, UNIX_TIME]).unwrap(),
            width: rng.bool().then(|| 10i64.pow(rng.u32(3..=12))),
            has_cents: one_in(rng, 3),
            large_cost: one_in(rng, 4).then(|| 10i64.pow(rng.u32(5..=9))),
            is_fine: one_in(rng, 8),
            spread: one_in(rng, 6).then(|| rng.u32(3..=5)),
            is_open: one_in(rng, 8),
        }
    }
}

impl Generator {
    fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let style = Style::draw(&mut rng);
        Self { rng, style, variables: Vec::new(), centre: Vec::new() }
    }

    fn add_variables(&mut self) {
        let continuous: usize = self.rng.choice([0, 1, 1, 2, 2, 2, 2, 3]).unwrap();
        let fewest_integers = if continuous == 0 { 2 } else { 0 };
        let integers = self.rng.usize(fewest_integers..=MOST_VARIABLES - continuous);
        for index in 0..continuous + integers {
            let prefers_binary = self.rng.bool();
            if index < continuous {
                self.add_continuous();
            } else if prefers_binary {
                self.add_binary();
            } else {
                self.add_integer();
            }
        }
    }

    fn add_binary(&mut self) {
        let values = Some(vec![RBig::ZERO, RBig::ONE]);
        self.variables.push(Variable { values, lower: Some(RBig::ZERO), upper: Some(RBig::ONE) });
        self.centre.push(self.rng.i64(0..=1).into());
    }

    fn add_integer(&mut self) {
        let mut first = self.rng.i64(-3..=3);
        if self.rng.bool() {
            first += self.style.offset;
        }
        let last = first + self.rng.i64(2..=3);
        let beyond = match self.style.width {
            Some(width) if self.rng.bool() => width,
            _ => 0,
        };
        self.variables.push(Variable {
            values: Some((first..=last).map(RBig::from).collect()),
            lower: Some((first - beyond).into()),
            upper: Some((last + beyond).into()),
        });
        self.centre.push(self.rng.i64(first..=last).into());
    }

    fn add_continuous(&mut self) {
        let offset = if one_in(&mut self.rng, 4) { 0 } else { self.style.offset };
        let width = self.style.width.unwrap_or(NARROW_WIDTH);
        let below = if self.rng.bool() { width } else { 0 };
        let lower = self.bound_unless_missing(offset - below);
        let upper = self.bound_unless_missing(offset + width);
        self.variables.push(Variable { values: None, lower, upper });
        let inside = if one_in(&mut self.rng, 4) { width / 2 } else { 0 };
        self.centre.push((offset + inside + self.rng.i64(0..=15)).into());
    }

    fn bound_unless_missing(&mut self, bound: i64) -> Option<RBig> {
        let is_kept = !self.style.is_open || self.rng.bool();
        is_kept.then(|| RBig::from(bound))
    }

    /// A whole number of at most this size, give or take some cents.
    fn small_number(&mut self, most: i64) -> RBig {
        let whole = self.rng.i64(-most..=most);
        let cents = if self.style.has_cents && self.rng.bool() { self.rng.i64(-2..=2) } else { 0 };
        decimal(100 * whole + cents, 2)
    }

    fn coefficient(&mut self) -> RBig {
        let simple = RBig::from(self.rng.choice(SIMPLE_COEFFICIENTS).unwrap());
        if let Some(places) = self.style.spread
            && self.style.offset == 0
            && one_in(&mut self.rng, 3)
        {
            let tiny = decimal(1, places);
            return if one_in(&mut self.rng, 3) { simple * tiny } else { simple / tiny };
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
        let mut affine = Affine::flat(self.centre.len(), RBig::ZERO);
        for _ in 0..terms {
            let coefficient = self.coefficient();
            let index = self.rng.usize(0..self.centre.len());
            affine.coefficients[index] = coefficient;
        }
        let mut at_centre = affine.at(&self.centre);
        if self.style.is_fine {
            at_centre = RBig::from(at_centre.round());
        }
        let widest_miss = self.rng.choice([0, 3, 12]).unwrap();
        affine.constant = self.small_number(widest_miss) - at_centre;
        affine
    }

    fn claims(&mut self) -> Vec<Claim> {
        let count = self.rng.usize(1..=3);
        let mut claims: Vec<Claim> = (0..count).map(|_| self.constraint()).collect();
        if !self.style.is_open && one_in(&mut self.rng, 6) {
            claims[0] = self.wide_disjunction();
        }
        claims
    }

    fn constraint(&mut self) -> Claim {
        let kind = self.rng.u8(0..7);
        let binary = self.binary();
        if self.style.is_open {
            return self.comparison();
        }
        match (kind, binary) {
            (0 | 1, _) => self.comparison(),
            (2 | 3, Some(binary)) => {
                let left = self.affine(2);
                let m = self.rng.bool().then(|| self.large_enough_m(&left));
                Claim::Switched(binary, left, m)
            }
            (4, _) => {
                let pair = Claim::All(self.two_comparisons());
                let mut branches = vec![pair, self.comparison()];
                if let Some(literal) = self.literal() {
                    branches.push(literal);
                }
                Claim::Any(branches)
            }
            (5, Some(binary)) => {
                let either = Claim::Any(self.two_comparisons());
                let nested = Claim::All(vec![Claim::Is(binary, true), either]);
                Claim::Any(vec![nested, self.comparison()])
            }
            _ => Claim::Any(self.two_comparisons()),
        }
    }

    fn comparison(&mut self) -> Claim {
        let terms = self.rng.usize(1..=3);
        let left = self.affine(terms);
        let may_be_strict = !left.has_continuous_term(&self.variables) && !self.style.is_fine;
        match self.rng.u8(0..8) {
            0 => Claim::Zero(left),
            1 | 2 if may_be_strict => Claim::BelowZero(left),
            _ => Claim::AtMostZero(left),
        }
    }

    fn two_comparisons(&mut self) -> Vec<Claim> {
        vec![self.comparison(), self.comparison()]
    }

    /// One of the binaries, if there are any.
    fn binary(&mut self) -> Option<usize> {
        let binaries: Vec<usize> =
            (0..self.variables.len()).filter(|&index| self.variables[index].is_binary()).collect();
        self.rng.choice(binaries)
    }

    fn literal(&mut self) -> Option<Claim> {
        Some(Claim::Is(self.binary()?, self.rng.bool()))
    }

    /// A power of ten that `left` does not exceed within the bounds.
    fn large_enough_m(&mut self, left: &Affine) -> RBig {
        let mut worst_corner = Vec::new();
        for (a, variable) in left.coefficients.iter().zip(&self.variables) {
            let bound = if *a > RBig::ZERO { &variable.upper } else { &variable.lower };
            worst_corner.push(bound.clone().unwrap());
        }
        let mut m = RBig::from(10i64.pow(self.rng.u32(2..=9)));
        while m < left.at(&worst_corner) {
            m *= RBig::from(10);
        }
        m
    }

    /// A dozen branches or so that bound single variables, often beside a literal.
    fn wide_disjunction(&mut self) -> Claim {
        let mut branches = Vec::new();
        for _ in 0..self.rng.usize(11..=15) {
            let mut bounds = vec![self.bound_on_one_variable(), self.bound_on_one_variable()];
            bounds.truncate(self.rng.usize(1..=2));
            branches.push(Claim::All(bounds));
        }
        if let Some(literal) = self.literal()
            && self.rng.bool()
        {
            branches.push(literal);
        }
        self.rng.shuffle(&mut branches);
        Claim::Any(branches)
    }

    fn bound_on_one_variable(&mut self) -> Claim {
        let mut left = self.affine(1);
        left.constant += RBig::from(self.rng.i64(0..=20));
        Claim::AtMostZero(left)
    }

    fn costs(&mut self) -> Vec<Cost> {
        let mut costs = vec![Cost::Plain(self.prices())];
        if !self.style.is_open && self.rng.bool() {
            costs.push(self.extra_cost());
        }
        costs
    }

    fn prices(&mut self) -> Affine {
        let coefficients = (0..self.centre.len()).map(|_| self.coefficient()).collect();
        let mut prices = Affine { coefficients, constant: RBig::ZERO };
        if let Some(large) = self.style.large_cost
            && self.style.spread.is_none()
        {
            for price in &mut prices.coefficients {
                if self.rng.bool() {
                    continue;
                }
                let scaled = RBig::from(price.round()) * RBig::from(large / 10);
                *price = scaled + RBig::from(self.rng.i64(0..=9));
            }
        }
        if self.rng.bool() {
            prices.constant = (-prices.at(&self.centre)).round().into();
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
