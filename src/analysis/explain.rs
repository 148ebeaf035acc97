//! Where each M comes from, and which hand-written ones are far too large.

use crate::base::text::{joined, number, some_of};
use crate::base::tolerance::difference;
use crate::model::{Model, Part};
use crate::reformulate::{BigM, Mip, Ranges, Row, RowSense, Rule, Side};

const MOST_TERMS: usize = 6;
/// A written M is pointed out from this multiple of the least that would do.
const FAR_LARGER: f64 = 10.0;

pub struct Oversized {
    pub part: Part,
    pub binary: usize,
    pub written: f64,
    pub needed: f64,
    /// The row with that coefficient, which has the same solutions.
    pub row: String,
    /// The M can simply be replaced where it is written. Otherwise the right side must change with it.
    pub is_factor: bool,
}

impl Rule {
    pub fn meaning(self) -> &'static str {
        match self {
            Rule::Linear => "linear as written",
            Rule::Strict => "strict: the next value that the left side can take, or epsilon away",
            Rule::Clause => "clause: at least one of these 0/1 values is 1",
            Rule::Selector => "selectors: a binary for each branch, and one branch is chosen",
            Rule::BigM => "big-M: the comparison is loosened by M unless its branch is chosen",
            Rule::HullBound => "hull: each variable is held by the bound of the chosen branch",
            Rule::Hull => "hull: a copy of each variable for each branch, zero unless that is chosen",

            Rule::Max => "maximum: a helper that is at least each piece",
            Rule::If => "if or product: a helper that follows the branch which the condition picks",
            Rule::AllDifferent => "all different: a binary for each variable and value",
        }
    }
}

/// Two lines: the sum that gives M, and the bounds that went into it.
pub fn arithmetic(model: &Model, mip: &Mip, BigM { value, excess, .. }: &BigM) -> [String; 2] {
    let ranges = &mip.trace.ranges;
    let signed = |value: f64| format!("{} {}", if value < 0.0 { '-' } else { '+' }, number(value.abs()));
    let constant =
        if excess.constant == 0.0 { String::new() } else { format!(" {}", signed(excess.constant)) };
    let product = |&(column, a): &(u32, f64)| {
        let bound = ranges.bound(column, Side::maximizing(a));
        let factor = if bound < 0.0 { format!("({})", number(bound)) } else { number(bound) };
        if a.abs() == 1.0 {
            format!("{} {factor}", if a < 0.0 { '-' } else { '+' })
        } else {
            format!("{}*{factor}", signed(a))
        }
    };
    let products = joined(excess.terms.iter().take(MOST_TERMS).map(product), " ")
        + if excess.terms.len() > MOST_TERMS { " ..." } else { "" };
    let worked = match products.split_once(' ') {
        Some(("-", rest)) if rest.split(' ').next() == Some("0") => format!("{rest}{constant}"),
        Some(("-", rest)) => format!("-{rest}{constant}"),
        _ => format!("{}{constant}", products.trim_start_matches("+ ")),
    };
    let worked = if worked == number(*value) { worked } else { format!("{worked} = {}", number(*value)) };
    let bound = |&(column, a): &(u32, f64)| {
        let side = Side::maximizing(a);
        let reason = match ranges.reason(column, side) {
            Some(part) => format!("implied by {}", model.part_name(part)),
            None if (column as usize) < model.domains.len() => "declared".to_owned(),
            None => "the helper's range".to_owned(),
        };
        let relation = if side == Side::Upper { "<=" } else { ">=" };
        format!(
            "{} {relation} {} ({reason})",
            mip.column_name(model, column as usize),
            number(ranges.bound(column, side))
        )
    };
    let spelt = mip.spell(model, excess.terms.iter().copied(), MOST_TERMS);
    [
        format!("M = max({spelt}{constant}) = {worked}"),
        format!("from {}", some_of(excess.terms.iter().map(bound), MOST_TERMS)),
    ]
}

/// Rows of the form `rest <= rhs + M * binary` where the bounds keep `rest - rhs` far below M.
pub fn oversized(model: &Model, mip: &Mip) -> Vec<Oversized> {
    let ranges = Ranges::implied(mip);
    let inspect = |row: Row| {
        let sign = *row
            .sense
            .signs()
            .first()
            .filter(|_| row.sense != RowSense::Eq && row.origin.rule == Rule::Linear)?;
        let mut rest = row.difference().scaled(sign);
        let is_switch = |position: &usize| {
            model.domains.get(rest.terms[*position].0 as usize).is_some_and(|domain| domain.is_zero_one())
        };
        let position = (0..rest.terms.len())
            .filter(is_switch)
            .max_by(|a, b| rest.terms[*a].1.abs().total_cmp(&rest.terms[*b].1.abs()))?;
        let (binary, a) = rest.terms.remove(position);
        let needed = printable(ranges.most(&rest.clone().shifted(a.max(0.0))));
        if needed <= 0.0 || a.abs() < FAR_LARGER * needed {
            return None;
        }
        // A row that a 0 switches off has its M on the right too, unless that is written as M*(1 - y).
        let is_factor = a < 0.0 || is_complemented(model, row.origin.part, binary);
        if !is_factor && rest.terms.iter().all(|term| mip.columns[term.0 as usize].is_zero_one()) {
            return None;
        }
        rest.terms.insert(position, (binary, needed.copysign(a)));
        let better = if a > 0.0 { rest.shifted(a).shifted(-needed) } else { rest }.scaled(sign);
        let terms = mip.spell(model, better.terms.iter().copied(), usize::MAX);
        Some(Oversized {
            part: row.origin.part,
            binary: binary as usize,
            written: a.abs(),
            needed,
            row: format!("{terms} {} {}", row.sense.symbol(), number(-better.constant)),
            is_factor,
        })
    };
    mip.rows().filter_map(inspect).collect()
}

/// An M that is printed with fewer digits than it has must be rounded up.
fn printable(m: f64) -> f64 {
    if m <= 0.0 || number(m).parse().is_ok_and(|printed: f64| difference(printed, m) >= 0.0) {
        return m;
    }
    let scale = 10f64.powi((5 - m.log10().floor() as i32).max(0));
    (m * scale).ceil() / scale
}

fn is_complemented(model: &Model, part: Part, binary: u32) -> bool {
    matches!(part, Part::Constraint(index) if model.complemented.binary_search(&(index, binary)).is_ok())
}
