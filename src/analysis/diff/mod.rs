//! Decides whether two models allow the same points on the compared variables, and value them alike.
//!
//! `containment` looks for a point that one model allows and the other does not, with the help of
//! `projection`. Whatever it finds is confirmed here on the original models before it is reported.

mod containment;
mod projection;
mod wall;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::conflict::conflict;
use super::proved;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Options;
use crate::base::text::{did_you_mean, some_of};
use crate::base::tolerance::{ABSOLUTE, DIFF_MARGIN, Measured, ROUNDING, WIDEST_BLUR, is_short};
use crate::model::{Model, Point};
use crate::reformulate::{Mip, reformulate};
use crate::solve::{Outcome, Presolve, solve_lp, solve_mip, tie};
use containment::Containment;

/// What a strict comparison in a model is tried with, if no epsilon is given. It widens the stated tolerance.
const EPSILONS: [f64; 3] = [1e-4, 1e-3, 1e-2];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Equivalent,
    TooLoose,
    TooTight,
    Different,
    ObjectiveDiffers,
    #[default]
    Undecided,
    Error,
}

/// Values of all the compared entries, by name.
pub type NamedPoint = Vec<(String, f64)>;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Counterexample {
    pub point: NamedPoint,
    /// In the model that does not allow the point.
    pub broken: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Difference {
    pub verdict: Verdict,
    pub wrongly_allowed: Option<Counterexample>,
    pub wrongly_forbidden: Option<Counterexample>,
    /// A point, and its value in the reference and in the candidate; none if that is unbounded.
    pub objective: Option<(NamedPoint, [Option<f64>; 2])>,
    pub reason: Option<String>,
    /// The LP bounds of the reference and of the candidate.
    pub relaxations: [Option<f64>; 2],
    pub tolerance: Option<f64>,
}

/// How far a point must break a row over continuous variables for the models to differ.
fn margin(sides: &[Side; 2]) -> f64 {
    // More than half an epsilon, so that a point on one model's border is not taken for a gap in the other.
    sides.iter().filter_map(|side| Some(0.6 * side.mip.trace.epsilon?)).fold(DIFF_MARGIN, f64::max)
}

/// The digits that the rows have lost to their largest numbers, such as a third beside an M.
fn blur(sides: &[Side; 2]) -> f64 {
    let rows = sides.iter().flat_map(|side| side.mip.rows());
    let numbers = rows.flat_map(|row| row.coefficients.iter().copied().chain([row.rhs]));
    let constants = sides.iter().map(|side| side.mip.objective.constant);
    let merged = numbers.chain(constants).filter(|&number| !is_short(number));
    // A large M can swallow a fraction whole.
    let unmerged = sides.iter().flat_map(|side| &side.mip.trace.unmerged).flat_map(|row| &row.switched);
    let swallowing = unmerged.map(|part| part.0).filter(|m| ROUNDING * m.abs() > WIDEST_BLUR);
    ROUNDING * merged.chain(swallowing).map(f64::abs).fold(0.0, f64::max)
}

/// One of the two models, and its column for each compared entry.
struct Side<'a> {
    model: &'a Model,
    mip: Mip,
    compared: Vec<usize>,
    options: Options,
}

/// The reference's variables that `on` names, as families or as entries; all of them if it is empty.
pub fn compared_entries(reference: &Model, on: &[String]) -> Result<Vec<usize>> {
    let (names, all) = (&reference.variable_names, 0..reference.domains.len());
    let matches = |index: usize, wanted: &str| {
        names.family(index) == wanted || spelling(&names.get(index)) == spelling(wanted)
    };
    if let Some(unknown) = on.iter().find(|wanted| !all.clone().any(|index| matches(index, wanted))) {
        let hint = did_you_mean(unknown, all.map(|index| names.family(index)));
        return Err(Error::invalid(format!("the reference has no variable `{unknown}`")).with_hint(hint));
    }
    Ok(all.filter(|&index| on.is_empty() || on.iter().any(|wanted| matches(index, wanted))).collect())
}

/// An exported `x(3,Jan)` is the same entry as `x[3,Jan]`.
fn spelling(name: &str) -> String {
    name.replace('(', "[").replace(')', "]")
}

pub fn diff(
    reference: &Model,
    candidate: &Model,
    compared: &[usize],
    options: &Options,
) -> Result<Difference> {
    let names: Vec<String> = compared.iter().map(|&index| reference.variable_names.get(index)).collect();
    let own: FxHashMap<_, _> = (0..candidate.domains.len())
        .map(|index| (spelling(&candidate.variable_names.get(index)), index))
        .collect();
    let find = |name: &String| {
        let name = spelling(name);
        // An export puts `_` before a name that other programs reserve. `_y1` and `_t1` are its helpers.
        own.get(&name)
            .or_else(|| own.get(&format!("_{name}")).filter(|_| !name.starts_with(['y', 't'])))
            .copied()
    };
    let Some(matching) = names.iter().map(find).collect::<Option<Vec<_>>>() else {
        let missing = some_of(names.iter().filter(|name| find(name).is_none()), 4);
        return Err(Error::invalid(format!("it has no variable {missing}"))
            .advise("--on names the variables to compare"));
    };
    let sides = [Side::new(reference, compared.to_vec(), options)?, Side::new(candidate, matching, options)?];
    let tolerance = margin(&sides);
    let is_discrete = |mip: &Mip| {
        (0..mip.columns.len() as u32).all(|column| mip.trace.step(&mip.columns, column).is_some())
    };
    let is_exact = blur(&sides) < ABSOLUTE / 1e3
        && sides.iter().all(|side| is_discrete(&side.mip) && side.mip.trace.epsilon.is_none());
    let relaxations =
        sides.each_ref().map(|side| solve_lp(side.model, &side.mip, Presolve::On, options).ok()?.objective());
    let mut difference = Difference {
        relaxations,
        tolerance: (!is_exact).then_some(tolerance.max(blur(&sides))),
        ..Difference::default()
    };
    if let Err(error) = (Comparison { sides: &sides, names: &names, tolerance }).decide(&mut difference) {
        difference.reason = Some(match error.kind() {
            ErrorKind::Stopped => "time ran out before a proof".to_owned(),
            _ => error.with_its_hint(),
        });
    }
    Ok(difference)
}

impl<'a> Side<'a> {
    fn new(model: &'a Model, compared: Vec<usize>, options: &Options) -> Result<Self> {
        let (mip, options) = reformulate_with_any_epsilon(model, options)?;
        Ok(Self { model, mip, compared, options })
    }

    /// The model with the compared entries fixed.
    fn pinned(&self, point: &[f64]) -> Model {
        let mut pinned = self.model.clone();
        self.compared.iter().zip(point).for_each(|(&column, &value)| pinned.domains[column].fix(value));
        pinned
    }

    /// What the point breaks, whatever the helpers are. Empty if the model allows it.
    fn broken_by(&self, point: &[f64]) -> Result<Vec<String>> {
        let (model, mut broken) = (self.model, Vec::new());
        let mut values = vec![0.0; model.domains.len()];
        for (&column, &value) in self.compared.iter().zip(point) {
            let (domain, name) = (model.domains[column].rounded(), model.variable_names.get(column));
            values[column] = value;
            let slack = Measured::continuous(value).tolerance();
            if value < domain.lower - slack || value > domain.upper + slack {
                broken.push(format!("the bounds of {name}"));
            } else if domain.integer && (value - value.round()).abs() > slack {
                broken.push(format!("the integrality of {name}"));
            }
        }
        let constraints = if self.compared.len() == model.domains.len() {
            Point::new(&values, None).broken_constraints(model)
        } else {
            let pinned = Model { objective: None, ..self.pinned(point) };
            if !broken.is_empty() || !matches!(self.solve(&pinned)?.0, Outcome::Infeasible) {
                return Ok(broken);
            }
            let constraints = conflict(&pinned, &self.options)?.constraints;
            broken.extend(constraints.is_empty().then(|| "the bounds of a helper".to_owned()));
            constraints
        };
        broken.extend(constraints.into_iter().map(|index| model.constraint_names.get(index)));
        Ok(broken)
    }

    /// The best objective value over the helpers and how far off it may be, unless it is unbounded.
    fn value_at(&self, point: &[f64]) -> Result<Option<(f64, f64)>> {
        match self.solve(&self.pinned(point))? {
            (Outcome::Infeasible, _) => Err(unconfirmed()),
            (outcome, mip) => Ok(outcome.solution().map(|best| (best.objective, tie(&mip, &best.values)))),
        }
    }

    /// The solver goes first: a pinned point has been rounded, and exact arithmetic would hold that against it.
    fn solve(&self, model: &Model) -> Result<(Outcome, Mip)> {
        let mip = reformulate(model, &self.options)?;
        Ok((proved(solve_mip(model, &mip, &self.options)?)?, mip))
    }
}

/// The MIP, and the options with the epsilon that it took.
pub fn reformulate_with_any_epsilon(model: &Model, options: &Options) -> Result<(Mip, Options)> {
    let mut attempt = reformulate(model, options).map(|mip| (mip, options.clone()));
    for epsilon in EPSILONS.into_iter().filter(|_| options.epsilon.is_none()) {
        if attempt.as_ref().is_err_and(|error| error.kind() == ErrorKind::NeedsEpsilon) {
            let options = options.clone().epsilon(epsilon);
            attempt = reformulate(model, &options).map(|mip| (mip, options));
        }
    }
    attempt
}

fn unconfirmed() -> Error {
    Error::new(
        ErrorKind::Unverified,
        "the models seem to differ, but by too little to confirm on the originals",
    )
}

struct Comparison<'a> {
    sides: &'a [Side<'a>; 2],
    names: &'a [String],
    tolerance: f64,
}

impl Comparison<'_> {
    fn decide(&self, difference: &mut Difference) -> Result<()> {
        let [reference, candidate] = self.sides;
        let (allowed, forbidden) =
            (self.counterexample(candidate, reference), self.counterexample(reference, candidate));
        (difference.wrongly_allowed, difference.wrongly_forbidden) =
            (allowed.clone().ok().flatten(), forbidden.clone().ok().flatten());
        // One counterexample settles that the models differ, even if the other direction is left open.
        difference.verdict = match (&difference.wrongly_allowed, &difference.wrongly_forbidden) {
            (Some(_), Some(_)) => Verdict::Different,
            (Some(_), None) => Verdict::TooLoose,
            (None, Some(_)) => Verdict::TooTight,
            (None, None) => Verdict::Undecided,
        };
        allowed.and(forbidden)?;
        if difference.verdict != Verdict::Undecided {
            return Ok(());
        }
        let is_constant = |side: &Side| side.mip.objective.terms.is_empty();
        if reference.mip.sense != candidate.mip.sense && !is_constant(reference) && !is_constant(candidate) {
            (difference.verdict, difference.reason) =
                (Verdict::ObjectiveDiffers, Some("one model minimises and the other maximises".into()));
            return Ok(());
        }
        let sign = if is_constant(reference) { candidate } else { reference }.mip.sense.sign();
        for (inner, outer) in [(candidate, reference), (reference, candidate)] {
            if let Some(values) = Containment::new(inner, outer, self.tolerance).better_point(sign)? {
                let point: Vec<f64> = inner.compared.iter().map(|&column| values[column]).collect();
                let values = [reference.value_at(&point)?, candidate.value_at(&point)?];
                let is_same = match values {
                    [Some((theirs, doubt)), Some((ours, own_doubt))] => {
                        (theirs - ours).abs() <= doubt.max(own_doubt)
                    }
                    [theirs, ours] => theirs == ours,
                };
                if is_same {
                    return Err(unconfirmed());
                }
                let values = values.map(|value| Some(value?.0));
                (difference.verdict, difference.objective) =
                    (Verdict::ObjectiveDiffers, Some((self.named(&point), values)));
                return Ok(());
            }
        }
        if blur(self.sides) > WIDEST_BLUR {
            let error = Error::new(
                ErrorKind::Unproved,
                "no difference was found, but the rows' numbers are too large to rule one out",
            );
            return Err(error.advise("tighten the bounds, or choose larger units"));
        }
        difference.verdict = Verdict::Equivalent;
        Ok(())
    }

    fn counterexample(&self, inner: &Side, outer: &Side) -> Result<Option<Counterexample>> {
        let Some(values) = Containment::new(inner, outer, self.tolerance).point_outside()? else {
            return Ok(None);
        };
        let point: Vec<f64> = inner.compared.iter().map(|&column| values[column]).collect();
        let broken = outer.broken_by(&point)?;
        if broken.is_empty() || !Point::new(&values, None).satisfies(inner.model) {
            return Err(unconfirmed());
        }
        Ok(Some(Counterexample { point: self.named(&point), broken }))
    }

    fn named(&self, point: &[f64]) -> NamedPoint {
        self.names.iter().cloned().zip(point.iter().copied()).collect()
    }
}
