//! A model in fractions, so that the oracle can reason about it with no rounding error.

use dashu_ratio::RBig;

/// A bound beyond this is well past 1e9. A Unix time is not.
const HUGE: f64 = 3e9;

/// `digits` over ten to the power `places`.
pub fn decimal(digits: i64, places: u32) -> RBig {
    RBig::from(digits) / RBig::from(10i64.pow(places))
}

pub fn double(number: &RBig) -> f64 {
    number.to_f64().value()
}

#[derive(Clone)]
pub struct Variable {
    /// The values of an integer. If it is declared wider, a constraint holds it to these.
    pub values: Option<Vec<RBig>>,
    pub lower: Option<RBig>,
    pub upper: Option<RBig>,
}

#[derive(Clone)]
pub struct Affine {
    /// One for each variable.
    pub coefficients: Vec<RBig>,
    pub constant: RBig,
}

/// A constraint, or a part of one. Variables are named by their index.
#[derive(Clone)]
pub enum Claim {
    AtMostZero(Affine),
    Zero(Affine),
    /// Over integers only.
    BelowZero(Affine),
    /// The binary has this truth value.
    Is(usize, bool),
    All(Vec<Claim>),
    Any(Vec<Claim>),
    /// If the binary is 1, the expression is at most zero. It is written with this M, if there is
    /// one.
    Switched(usize, Affine, Option<RBig>),
}

/// A part of the objective, which is minimised.
#[derive(Clone)]
pub enum Cost {
    Plain(Affine),
    /// A weight times the size of an expression.
    Abs(RBig, Affine),
    /// A weight times the larger of two expressions.
    Max(RBig, Affine, Affine),
    /// A positive fee, paid where the expression is above zero.
    Fee(RBig, Affine),
    /// A binary times an expression.
    Product(usize, Affine),
}

#[derive(Clone)]
pub struct Spec {
    pub variables: Vec<Variable>,
    pub claims: Vec<Claim>,
    pub costs: Vec<Cost>,
    /// The text maximises the negative.
    pub maximizes: bool,
    /// The seed for the order of the declarations.
    pub shuffle: u64,
}

impl Variable {
    pub fn is_continuous(&self) -> bool {
        self.values.is_none()
    }

    pub fn is_binary(&self) -> bool {
        self.values.is_some() && self.lower == Some(RBig::ZERO) && self.upper == Some(RBig::ONE)
    }
}

impl Affine {
    /// An expression in which none of `count` variables appears.
    pub fn flat(count: usize, constant: RBig) -> Self {
        Self { coefficients: vec![RBig::ZERO; count], constant }
    }

    pub fn is_flat(&self) -> bool {
        self.coefficients.iter().all(RBig::is_zero)
    }

    pub fn has_continuous_term(&self, variables: &[Variable]) -> bool {
        let mut terms = self.coefficients.iter().zip(variables);
        terms.any(|(a, variable)| !a.is_zero() && variable.is_continuous())
    }

    pub fn at(&self, point: &[RBig]) -> RBig {
        let terms = self.coefficients.iter().zip(point);
        terms.fold(self.constant.clone(), |sum, (a, x)| sum + a * x)
    }

    pub fn times(&self, factor: &RBig) -> Self {
        Self {
            coefficients: self.coefficients.iter().map(|a| a * factor).collect(),
            constant: &self.constant * factor,
        }
    }

    pub fn negated(&self) -> Self {
        self.times(&RBig::NEG_ONE)
    }

    pub fn plus(&self, other: &Self) -> Self {
        let pairs = self.coefficients.iter().zip(&other.coefficients);
        Self {
            coefficients: pairs.map(|(a, b)| a + b).collect(),
            constant: &self.constant + &other.constant,
        }
    }
}

impl Spec {
    pub fn lacks_a_bound(&self) -> bool {
        self.variables.iter().any(|variable| variable.lower.is_none() || variable.upper.is_none())
    }

    pub fn is_huge(&self) -> bool {
        let bounds = self.variables.iter().flat_map(|variable| [&variable.lower, &variable.upper]);
        bounds.flatten().any(|bound| double(bound).abs() > HUGE)
    }
}
