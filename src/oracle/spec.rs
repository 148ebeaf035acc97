//! A model in fractions, and its text in the language.

use dashu_ratio::RBig;

use crate::base::text::joined;

/// `digits` over ten to the power `places`.
pub fn decimal(digits: i64, places: u32) -> RBig {
    RBig::from(digits) / RBig::from(10i64.pow(places))
}

#[derive(Clone)]
pub struct Variable {
    /// The values of an integer. If it is declared wider, a constraint holds it to these.
    pub values: Option<Vec<RBig>>,
    pub lower: Option<RBig>,
    pub upper: Option<RBig>,
}

/// A coefficient for each variable, and a constant.
#[derive(Clone)]
pub struct Affine(pub Vec<RBig>, pub RBig);

#[derive(Clone)]
pub enum Claim {
    AtMostZero(Affine),
    Zero(Affine),
    /// Over integers only.
    BelowZero(Affine),
    Is(usize, bool),
    All(Vec<Claim>),
    Any(Vec<Claim>),
    /// If the binary is 1, the expression is at most zero. It is written with this M, if there is one.
    Switched(usize, Affine, Option<RBig>),
}

/// A part of the objective, which is minimised.
#[derive(Clone)]
pub enum Cost {
    Plain(Affine),
    Abs(RBig, Affine),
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
    /// For the order of the declarations.
    pub shuffle: u64,
}

impl Variable {
    pub fn is_binary(&self) -> bool {
        self.values.is_some() && self.lower == Some(RBig::ZERO) && self.upper == Some(RBig::ONE)
    }

    fn declarations(&self, index: usize) -> Vec<String> {
        let lower = self.lower.as_ref().map_or("-inf".to_owned(), spell);
        let upper = self.upper.as_ref().map_or("inf".to_owned(), spell);
        let Some(values) = &self.values else {
            return vec![format!("variable v{index} [{lower}..{upper}];")];
        };
        if self.is_binary() {
            return vec![format!("binary variable v{index};")];
        }
        let mut lines = vec![format!("integer variable v{index} [{lower}..{upper}];")];
        let [first, last] = [&values[0], &values[values.len() - 1]];
        if self.lower.as_ref() != Some(first) || self.upper.as_ref() != Some(last) {
            let [middle, reach] = [first + last, last - first].map(|twice| spell(&(twice / RBig::from(2))));
            lines.push(format!("constraint Near{index}: Abs(v{index} - ({middle})) <= {reach};"));
        }
        lines
    }
}

impl Affine {
    pub fn at(&self, point: &[RBig]) -> RBig {
        self.0.iter().zip(point).fold(self.1.clone(), |sum, (a, x)| sum + a * x)
    }

    pub fn times(&self, factor: &RBig) -> Self {
        Affine(self.0.iter().map(|a| a * factor).collect(), &self.1 * factor)
    }

    pub fn negated(&self) -> Self {
        self.times(&RBig::NEG_ONE)
    }

    pub fn plus(&self, other: &Self) -> Self {
        Affine(self.0.iter().zip(&other.0).map(|(a, b)| a + b).collect(), &self.1 + &other.1)
    }

    fn terms(&self) -> String {
        let terms = self.0.iter().enumerate().filter(|(_, a)| !a.is_zero());
        let text = joined(terms.map(|(index, a)| format!("{}*v{index}", spell(a))), " + ");
        if text.is_empty() { "0".to_owned() } else { text.replace("+ -", "- ") }
    }

    fn text(&self) -> String {
        format!("({} + {})", self.terms(), spell(&self.1)).replace("+ -", "- ")
    }

    pub fn compared(&self, relation: &str) -> String {
        format!("{} {relation} {}", self.terms(), spell(&-&self.1))
    }
}

impl Claim {
    fn text(&self) -> String {
        let bracketed = |claim: &Claim| format!("({})", claim.text());
        match self {
            Claim::AtMostZero(left) => left.compared("<="),
            Claim::Zero(left) => left.compared("="),
            Claim::BelowZero(left) => left.compared("<"),
            Claim::Is(index, truth) => format!("{}v{index}", if *truth { "" } else { "~" }),
            Claim::All(claims) => joined(claims.iter().map(bracketed), " and "),
            Claim::Any(claims) => joined(claims.iter().map(bracketed), " or "),
            Claim::Switched(index, left, None) => format!("v{index} -> {}", left.compared("<=")),
            Claim::Switched(index, left, Some(m)) => {
                format!("{} + {}*(1 - v{index})", left.compared("<="), spell(m))
            }
        }
    }
}

impl Cost {
    fn text(&self) -> String {
        match self {
            Cost::Plain(cost) => cost.text(),
            Cost::Abs(weight, inner) => format!("({})*Abs{}", spell(weight), inner.text()),
            Cost::Max(weight, a, b) => format!("({})*Max({}, {})", spell(weight), a.text(), b.text()),
            Cost::Fee(fee, excess) => format!("{}*({})", spell(fee), excess.compared(">")),
            Cost::Product(index, factor) => format!("v{index}*{}", factor.text()),
        }
    }
}

impl Spec {
    pub fn text(&self) -> String {
        let variables =
            self.variables.iter().enumerate().flat_map(|(index, variable)| variable.declarations(index));
        let claims = self
            .claims
            .iter()
            .enumerate()
            .map(|(index, claim)| format!("constraint C{index}: {};", claim.text()));
        let cost = joined(self.costs.iter().map(Cost::text), " + ");
        let goal =
            if self.maximizes { format!("maximize Z: -({cost});") } else { format!("minimize Z: {cost};") };
        let mut lines: Vec<String> = variables.chain(claims).chain([goal]).collect();
        fastrand::Rng::with_seed(self.shuffle).shuffle(&mut lines);
        format!("model m;\n  {}\nend\n", lines.join("\n  "))
    }

    /// Whether a bound is well past 1e9. A Unix time is not.
    pub fn is_huge(&self) -> bool {
        let mut bounds =
            self.variables.iter().flat_map(|variable| [&variable.lower, &variable.upper]).flatten();
        bounds.any(|bound| bound.to_f64().value().abs() > 3e9)
    }
}

/// A decimal with all its digits.
fn spell(number: &RBig) -> String {
    let mut scaled = number.clone();
    let mut places = 0;
    while !scaled.is_int() {
        scaled *= RBig::from(10);
        places += 1;
    }
    let digits = format!("{:0>1$}", scaled.to_string().trim_start_matches('-'), places + 1);
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if *number < RBig::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{fraction}").trim_end_matches('.').to_owned()
}
