//! Spells a [`Spec`] in the language, so that the program reads it as it would a user's model.

use dashu_ratio::RBig;

use super::spec::{Affine, Claim, Cost, Spec, Variable};
use crate::base::text::joined;

impl Spec {
    pub fn text(&self) -> String {
        let mut lines = Vec::new();
        for (index, variable) in self.variables.iter().enumerate() {
            lines.extend(variable.declarations(index));
        }
        for (index, claim) in self.claims.iter().enumerate() {
            lines.push(format!("constraint C{index}: {};", claim.text()));
        }
        let cost = joined(self.costs.iter().map(Cost::text), " + ");
        if self.maximizes {
            lines.push(format!("maximize Z: -({cost});"));
        } else {
            lines.push(format!("minimize Z: {cost};"));
        }
        fastrand::Rng::with_seed(self.shuffle).shuffle(&mut lines);
        format!("model m;\n  {}\nend\n", lines.join("\n  "))
    }
}

impl Variable {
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
        let first = &values[0];
        let last = &values[values.len() - 1];
        if self.lower.as_ref() != Some(first) || self.upper.as_ref() != Some(last) {
            let middle = spell(&((first + last) / RBig::from(2)));
            let reach = spell(&((last - first) / RBig::from(2)));
            lines.push(format!("constraint Near{index}: Abs(v{index} - ({middle})) <= {reach};"));
        }
        lines
    }
}

impl Affine {
    /// The comparison of this expression with zero, with its constant on the right.
    pub fn compared(&self, relation: &str) -> String {
        format!("{} {relation} {}", self.terms(), spell(&-&self.constant))
    }

    fn terms(&self) -> String {
        let terms = self.coefficients.iter().enumerate().filter(|(_, a)| !a.is_zero());
        let text = joined(terms.map(|(index, a)| format!("{}*v{index}", spell(a))), " + ");
        if text.is_empty() { "0".to_owned() } else { text.replace("+ -", "- ") }
    }

    fn text(&self) -> String {
        format!("({} + {})", self.terms(), spell(&self.constant)).replace("+ -", "- ")
    }
}

impl Claim {
    fn text(&self) -> String {
        let bracketed = |claim: &Claim| format!("({})", claim.text());
        match self {
            Claim::AtMostZero(left) => left.compared("<="),
            Claim::Zero(left) => left.compared("="),
            Claim::BelowZero(left) => left.compared("<"),
            Claim::Is(index, true) => format!("v{index}"),
            Claim::Is(index, false) => format!("~v{index}"),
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
            Cost::Max(weight, a, b) => {
                format!("({})*Max({}, {})", spell(weight), a.text(), b.text())
            }
            Cost::Fee(fee, excess) => format!("{}*({})", spell(fee), excess.compared(">")),
            Cost::Product(index, factor) => format!("v{index}*{}", factor.text()),
        }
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
    // Zeros in front leave at least one digit before the point.
    let width = places + 1;
    let digits = format!("{:0>width$}", scaled.to_string().trim_start_matches('-'));
    let (whole, fraction) = digits.split_at(digits.len() - places);
    let sign = if *number < RBig::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{fraction}").trim_end_matches('.').to_owned()
}
