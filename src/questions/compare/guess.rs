//! Finds the rule in a column of optima: the shortest linear recurrence, in exact fractions, and
//! its closed form where that is a polynomial, or one for each remainder.
//!
//! A recurrence of order k is determined by 2k values, so that many always have one. It counts only
//! if more values agree with it.

use dashu_ratio::RBig;
use serde::{Serialize, Serializer};

use super::{Findings, Heat};
use crate::base::fraction::{Fraction, common_denominator, read};
use crate::base::text::{counted, joined};
use crate::questions::lp::exact_values::{Echelon, subtract};
use crate::questions::lp::sparse;
use crate::questions::lp::spell::Notation;
use crate::render::json::Whole;
use crate::solve::Cost;

const LEAST_SPARE: usize = 3;
const MOST_IRREGULAR: usize = 4;
const HIGHEST_ORDER: usize = 40;
const LONGEST_PERIOD: usize = 12;

/// A rule that the optima follow. It is a conjecture.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Recurrence {
    /// Each optimum is the first of these times the one before it, plus the second times the one
    /// before that, and so on.
    #[serde(rename = "recurrence", serialize_with = "as_numbers")]
    pub coefficients: Vec<Fraction>,
    /// The closed form, as a conjecture is written.
    pub formula: Option<String>,
    /// The parameter's first value at which the optima are regular.
    pub from: f64,
    /// How many optima agree, beyond those that determine the rule.
    pub spare: usize,
    #[serde(skip)]
    step: RBig,
}

fn as_numbers<S: Serializer>(coefficients: &[Fraction], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(coefficients.iter().cloned().map(Whole))
}

impl<C: Cost> Findings<C> {
    pub fn guess(&self) -> Option<Recurrence> {
        let column = self.column();
        let optima: Vec<RBig> = column.iter().map(|point| point[1].clone()).collect();
        let rules = (0..=MOST_IRREGULAR)
            .filter_map(|skipped| Some((recurrence(optima.get(skipped..)?)?, skipped)));
        let (coefficients, skipped) = rules.min_by_key(|(coefficients, _)| coefficients.len())?;
        let (from, step) = (&column[skipped][0], &column[1][0] - &column[0][0]);
        let polynomials = closed_form(&coefficients, &optima[skipped..], [from, &step]);
        Some(Recurrence {
            formula: polynomials
                .and_then(|all| formula(&all, [from, &step], &self.subject.parameter_names())),
            from: Fraction(from.clone()).to_f64(),
            spare: optima.len() - skipped - 2 * coefficients.len(),
            coefficients: coefficients.into_iter().map(Fraction).collect(),
            step,
        })
    }

    /// The longest run of proved optima at evenly spaced values, each after its value. An optimum
    /// outside it might break the rule, so there is no run if one follows it.
    fn column(&self) -> Vec<[RBig; 2]> {
        let point = |heat: &Heat<C>| {
            Some([read(heat.setting.number()?).value, heat.minimum.optimum()?.exact()?])
        };
        let mut points = self.heats.iter().map(point).skip_while(Option::is_none);
        let column: Vec<[RBig; 2]> = points.by_ref().map_while(|point| point).collect();
        let step = |[a, b]: &[[RBig; 2]; 2]| &b[0] - &a[0];
        let is_even = column.array_windows().all(|pair| {
            step(pair) > RBig::ZERO && Some(step(pair)) == column.first_chunk().map(step)
        });
        if is_even && points.flatten().next().is_none() { column } else { Vec::new() }
    }

    pub(super) fn guess_in_words(&self) -> Vec<String> {
        let name = self.subject.parameter_names();
        let Some(Recurrence { coefficients, formula, from, spare, step }) = self.guess() else {
            let count = self.column().len();
            let needs = format!("A rule with k terms needs 2k + {LEAST_SPARE} optima");
            return vec![match count {
                0 => "No rule is guessed: that needs proved optima that are exact fractions, at \
                    evenly spaced, rising values, without a gap."
                    .to_owned(),
                _ => format!(
                    "No rule is guessed: {} too few, or there is no linear recurrence. \
                    {needs}, so try more values that have an optimum.",
                    counted(count, "value") + if count == 1 { " is" } else { " are" }
                ),
            }];
        };
        let first = Fraction(read(from).value + &step * RBig::from(coefficients.len())).to_f64();
        let earlier = |back: usize| format!("a({name} - {})", &step * RBig::from(back));
        let earlier: Vec<String> = (1..=coefficients.len()).map(earlier).collect();
        let sum = Notation::Text.sum(
            &RBig::ZERO,
            &sparse(coefficients.into_iter().map(|it| it.0)),
            &earlier,
        );
        let mut lines = vec![format!(
            "Conjecture: from {name} = {first} on, the optima follow a({name}) = {sum}."
        )];
        lines.extend(formula.map(|formula| {
            format!("In closed form, a({name}) = {formula} from {name} = {from} on.")
        }));
        lines.push(format!(
            "{spare} values agree beyond those that determine this rule, which does not prove it."
        ));
        lines
    }
}

/// By the method of Berlekamp and Massey. None if too few values are left to test it, or if its
/// first values are irregular.
fn recurrence(values: &[RBig]) -> Option<Vec<RBig>> {
    // With Σ rule[j] × values[i − j] = 0. `earlier` is the rule before it last grew, over its miss.
    let (mut rule, mut earlier) = (vec![RBig::ONE], vec![RBig::ONE]);
    for place in 0..values.len() {
        earlier.insert(0, RBig::ZERO);
        let miss = rule
            .iter()
            .zip(values[..=place].iter().rev())
            .fold(RBig::ZERO, |sum, (a, value)| sum + a * value);
        if miss.is_zero() {
            continue;
        }
        let mut mended = rule.clone();
        mended.resize(rule.len().max(earlier.len()), RBig::ZERO);
        subtract(&mut mended, &miss, &earlier);
        if mended.len() > rule.len() {
            earlier = rule.iter().map(|a| a / &miss).collect();
        }
        rule = Some(mended).filter(|mended| mended.len() <= HIGHEST_ORDER + 1)?;
    }
    let is_tested = values.len() >= 2 * (rule.len() - 1) + LEAST_SPARE;
    (is_tested && !rule.last()?.is_zero()).then(|| rule[1..].iter().map(|a| -a).collect())
}

/// A polynomial in the parameter for each place in the shortest period, with its constant first.
///
/// Each has a degree below the recurrence's order k. So it is fitted to k values of its own, and
/// holds for ever if it meets k more.
fn closed_form(
    coefficients: &[RBig],
    values: &[RBig],
    [from, step]: [&RBig; 2],
) -> Option<Vec<Vec<RBig>>> {
    let order = coefficients.len().max(1);
    let mut values = values.to_vec();
    while values.len() < 2 * order * LONGEST_PERIOD {
        values.push(
            coefficients
                .iter()
                .zip(values.iter().rev())
                .fold(RBig::ZERO, |sum, (a, value)| sum + a * value),
        );
    }
    let fitted = |first: usize, period: usize| {
        let mut echelon = Echelon::default();
        for place in (first..).step_by(period).take(2 * order) {
            let at = from + step * RBig::from(place);
            let powers = std::iter::successors(Some(RBig::ONE), |power| Some(power * &at));
            if echelon.add(powers.take(order).chain([values[place].clone()]).collect())
                == Some(order)
            {
                return None;
            }
        }
        Some(echelon.rows.into_iter().map(|(_, row)| row[order].clone()).collect())
    };
    (1..=LONGEST_PERIOD).find_map(|period| (0..period).map(|first| fitted(first, period)).collect())
}

fn formula(polynomials: &[Vec<RBig>], [from, step]: [&RBig; 2], name: &str) -> Option<String> {
    let [others @ .., last] = polynomials else { return None };
    if others.is_empty() {
        return Some(spelt(last, name));
    }
    // Where only the constants differ, and by less than 1, one of them is rounded down.
    let highest = polynomials.iter().max_by_key(|polynomial| &polynomial[0])?;
    let rounds_to = |(place, other): (usize, &Vec<RBig>)| {
        let at = |turn: usize| from + step * RBig::from(place + turn * polynomials.len());
        let value = |at: RBig| other.iter().rev().fold(RBig::ZERO, |sum, a| sum * &at + a);
        other[1..] == highest[1..]
            && &highest[0] - &other[0] < RBig::ONE
            && (0..other.len()).all(|turn| value(at(turn)).is_int())
    };
    if polynomials.iter().enumerate().all(rounds_to) {
        return Some(format!("Floor({})", spelt(highest, name)));
    }
    let modulus = step * RBig::from(polynomials.len());
    let case = |(place, polynomial): (usize, &Vec<RBig>)| {
        let at = from + step * RBig::from(place);
        let remainder = &at - &modulus * RBig::from((&at / &modulus).floor());
        format!("{name} % {modulus} = {remainder}, {}", spelt(polynomial, name))
    };
    let cases = joined(others.iter().enumerate().map(case), ", ");
    (from.is_int() && step.is_int()).then(|| format!("if({cases}, {})", spelt(last, name)))
}

/// `(n^2 + n)/6`
fn spelt(polynomial: &[RBig], name: &str) -> String {
    let denominator = RBig::from(common_denominator(polynomial));
    let power = |exponent: usize| {
        if exponent == 1 { name.to_owned() } else { format!("{name}^{exponent}") }
    };
    let powers: Vec<String> = (1..polynomial.len()).rev().map(power).collect();
    let terms = sparse(polynomial[1..].iter().rev().map(|a| a * &denominator));
    let (mut sum, constant) =
        (Notation::Model.sum(&RBig::ZERO, &terms, &powers), &polynomial[0] * &denominator);
    if terms.is_empty() {
        sum = constant.to_string();
    } else if !constant.is_zero() {
        sum += &if constant > RBig::ZERO {
            format!(" + {constant}")
        } else {
            format!(" - {}", -constant)
        };
    }
    match denominator {
        one if one == RBig::ONE => sum,
        _ if sum.contains(' ') => format!("({sum})/{denominator}"),
        _ => format!("{sum}/{denominator}"),
    }
}
