//! Which of one model's constraints the other enforces: for each, a point that breaks it, or a
//! proof that there is none.
//!
//! A constraint over the compared variables alone is negated and added to the other model. Those
//! that share helpers say something only together, and are tested as a model of their own.

use indexmap::IndexMap;
use rustc_hash::FxHashSet;

use super::search::DifferenceSearch;
use super::side::Side;
use super::{Broken, Check, Counterexample, Enforcement};
use crate::base::error::Result;
use crate::mip::reformulate_with_any_epsilon;
use crate::mip::simplify::Ranges;
use crate::model::{Compound, Domain, Formula, Model, Node, Operand, Point, Relation, Var};
use crate::questions::decide;

/// Where a variable lacks a bound that a negation needs, a counterexample is looked for within
/// this.
const MODERATE: f64 = 1e5;
/// A counterexample is easier to read if it is off by this much.
const CLEARLY: f64 = 1.0;

pub struct Checker<'a> {
    pub search: &'a DifferenceSearch<'a>,
    /// It is to enforce what `outer` says.
    pub inner: &'a Side<'a>,
    pub outer: &'a Side<'a>,
    /// A point of `inner` that `outer` does not allow.
    pub known: Option<&'a Counterexample>,
}

/// The constraints of each declared name.
pub fn families(model: &Model) -> IndexMap<&str, Vec<usize>> {
    let mut families = IndexMap::<&str, Vec<usize>>::new();
    for index in 0..model.constraints.len() {
        families.entry(model.constraint_names.family(index)).or_default().push(index);
    }
    families
}

impl Checker<'_> {
    pub fn constraints(&self) -> Vec<Check> {
        let model = &self.outer.model.without_objective();
        let families = families(model);
        let mut found: Vec<Enforcement> = vec![Enforcement::Open; families.len()];
        for (group, has_helpers) in self.groups(model, &families) {
            let constraints: Vec<usize> =
                group.iter().flat_map(|&family| &families[family]).copied().collect();
            let outcome = if has_helpers {
                self.together(model, &constraints)
            } else {
                self.alone(model, &constraints)
            };
            for family in group {
                let name = families.get_index(family).map_or("", |(name, _)| name);
                let is_its = |broken: &Broken| match broken {
                    Broken::Constraint(entry) => entry.name() == name,
                    _ => false,
                };
                let breaking_it = |example: &Counterexample| {
                    let broken: Vec<Broken> =
                        example.broken.iter().filter(|broken| is_its(broken)).cloned().collect();
                    (!broken.is_empty())
                        .then(|| Counterexample { point: example.point.clone(), broken })
                };
                // Logic is judged at whole points, and the known one may not be.
                let known = self.known.filter(|_| has_helpers || !matches!(outcome, Ok(None)));
                let examples = outcome.iter().flatten().chain(known);
                found[family] = match (examples.filter_map(breaking_it).next(), &outcome) {
                    (Some(example), _) => Enforcement::Unenforced(example),
                    (None, Ok(None)) => Enforcement::Enforced,
                    (None, _) => Enforcement::Open,
                };
            }
        }
        families
            .keys()
            .zip(found)
            .map(|(name, enforcement)| Check { name: (*name).to_owned(), enforcement })
            .collect()
    }

    /// An epsilon can hide a thin gap from the regions, such as the one that `2*x <> 3` leaves.
    pub fn point_in_a_gap(&self) -> Option<Counterexample> {
        self.outer.mip.trace.epsilon?;
        let model = &self.outer.model.without_objective();
        let is_compared = |variable: &usize| self.outer.compared.contains(variable);
        let is_suspect = |&index: &usize| model.variables_in(&[index]).iter().all(is_compared);
        let suspects: Vec<usize> = (0..model.constraints.len()).filter(is_suspect).collect();
        self.alone(model, &suspects).ok()?
    }

    pub fn bounds(&self) -> Enforcement {
        self.of_domains(
            |broken| matches!(broken, Broken::Bounds(_)),
            |theirs, ours, var, _| {
                let below = (ours.lower < theirs.lower).then(|| var.lt(theirs.lower));
                below
                    .into_iter()
                    .chain((ours.upper > theirs.upper).then(|| var.gt(theirs.upper)))
                    .collect()
            },
        )
    }

    pub fn integrality(&self) -> Enforcement {
        self.of_domains(
            |broken| matches!(broken, Broken::Integrality(_)),
            |theirs, ours, var, joint| {
                if !theirs.integer || ours.integer {
                    return Vec::new();
                }
                let fraction = var - joint.integer("", ..);
                vec![fraction.clone().equals(0.5), fraction.clone().gt(0) & fraction.lt(1)]
            },
        )
    }

    /// `ways` gives the ways to leave the outer domain, for a variable with the inner one.
    fn of_domains(
        &self,
        is_meant: fn(&Broken) -> bool,
        ways: fn(Domain, Domain, Var, &mut Model) -> Vec<Formula>,
    ) -> Enforcement {
        let example = |point: &[f64]| {
            let broken: Vec<Broken> =
                self.outer.broken_domains(point).into_iter().filter(is_meant).collect();
            (!broken.is_empty()).then(|| Counterexample { point: self.search.named(point), broken })
        };
        let mut enforcement = Enforcement::Enforced;
        for (&theirs, &ours) in self.outer.compared.iter().zip(&self.inner.compared) {
            let mut joint = self.inner.model.without_objective();
            let domains =
                [self.outer.model.domains[theirs], joint.domains[ours]].map(Domain::rounded);
            for way in ways(domains[0], domains[1], joint.var(ours), &mut joint) {
                match self.point_with(&joint, way).map(|point| point.map(|point| example(&point))) {
                    Ok(None) => {}
                    Ok(Some(Some(example))) => return Enforcement::Unenforced(example),
                    Ok(Some(None)) | Err(_) => enforcement = Enforcement::Open,
                }
            }
        }
        match self.known.and_then(|known| example(&known.point.values())) {
            Some(example) => Enforcement::Unenforced(example),
            None => enforcement,
        }
    }

    /// The families that are linked by helpers, and whether they have any.
    fn groups(
        &self,
        model: &Model,
        families: &IndexMap<&str, Vec<usize>>,
    ) -> Vec<(Vec<usize>, bool)> {
        let compared: FxHashSet<usize> = self.outer.compared.iter().copied().collect();
        let mut groups: Vec<(Vec<usize>, FxHashSet<usize>)> = Vec::new();
        for (family, constraints) in families.values().enumerate() {
            let variables = model.variables_in(constraints).into_iter();
            let mut own = (
                vec![family],
                variables.filter(|x| !compared.contains(x)).collect::<FxHashSet<_>>(),
            );
            let helpers = own.1.clone();
            for (members, theirs) in
                groups.extract_if(.., |(_, theirs)| !theirs.is_disjoint(&helpers))
            {
                own.0.extend(members);
                own.1.extend(theirs);
            }
            groups.push(own);
        }
        groups.into_iter().map(|(members, helpers)| (members, !helpers.is_empty())).collect()
    }

    /// Within the outer bounds, which are checked apart.
    fn together(&self, model: &Model, constraints: &[usize]) -> Result<Option<Counterexample>> {
        let mut group = Model {
            constraints: vec![Formula::constant(true); model.constraints.len()],
            ..model.clone()
        };
        for &index in constraints {
            group.constraints[index] = model.constraints[index].clone();
        }
        let mut within = self.inner.model.without_objective();
        for (&theirs, &ours) in self.outer.compared.iter().zip(&self.inner.compared) {
            within.domains[ours] = within.domains[ours].within(model.domains[theirs]);
        }
        self.search
            .counterexample(&self.inner.with_model(&within)?, &self.outer.with_model(&group)?)
    }

    fn alone(&self, model: &Model, constraints: &[usize]) -> Result<Option<Counterexample>> {
        let example = |point: &[f64]| {
            let mut values = vec![0.0; model.domains.len()];
            for (&column, &value) in self.outer.compared.iter().zip(point) {
                values[column] = value;
            }
            let broken = Point::new(&values, None).broken_constraints(model).into_iter();
            let broken = broken.filter(|index| constraints.binary_search(index).is_ok());
            let broken: Vec<Broken> = broken
                .map(|index| Broken::Constraint(model.constraint_names.entry(index)))
                .collect();
            (!broken.is_empty()).then(|| Counterexample { point: self.search.named(point), broken })
        };
        let mut doubt = None;
        for &index in constraints {
            let (joint, formula) = self.over_the_inner(model, index);
            if joint.constraints.contains(&formula) {
                continue;
            }
            let ranges = Operand::Truth(&formula).requirements();
            for way in ranges.iter().chain([&formula]).flat_map(ways_to_break) {
                match self.point_with(&joint, way).map(|point| point.map(|point| example(&point))) {
                    Ok(None) => {}
                    Ok(Some(Some(example))) => return Ok(Some(example)),
                    Ok(Some(None)) => doubt = Some(super::unconfirmed()),
                    Err(error) if error.is_stop() => return Err(error),
                    Err(error) => doubt = Some(error),
                }
            }
        }
        doubt.map_or(Ok(None), Err)
    }

    /// The inner model, and one of the outer constraints in its variables. Logic has a meaning only
    /// where its integers are whole and its binaries 0 or 1, so there it gets variables that are.
    fn over_the_inner(&self, model: &Model, constraint: usize) -> (Model, Formula) {
        let mut joint = self.inner.model.without_objective();
        let formula = match &model.constraints[constraint].0 {
            &Node::Literal(var, truth) => {
                if truth {
                    var.ge(1)
                } else {
                    var.le(0)
                }
            }
            _ => model.constraints[constraint].clone(),
        };
        let used = model.variables_in(&[constraint]);
        let mut counterparts = Vec::new();
        for (&theirs, &ours) in
            self.outer.compared.iter().zip(&self.inner.compared).filter(|(x, _)| used.contains(x))
        {
            let [wanted, given] = [model.domains[theirs], joint.domains[ours]];
            let is_fit =
                given.is_zero_one() || (given.integer && !wanted.is_zero_one()) || !wanted.integer;
            let mut var = joint.var(ours);
            if !is_fit && !formula.is_linear() {
                let typed = if wanted.is_zero_one() {
                    Domain::BINARY
                } else {
                    Domain { integer: true, ..given }
                };
                let copy = joint.variable("", typed);
                joint.require("", copy.equals(var));
                var = copy;
            }
            counterparts.push((theirs, var.index()));
        }
        let copied = model.formulas_over(&[formula], &joint, counterparts.into_iter());
        (joint, Formula::all(copied))
    }

    /// The compared part of a point of the model at which `way` holds.
    fn point_with(&self, model: &Model, way: Formula) -> Result<Option<Vec<f64>>> {
        let mut joint = model.clone();
        joint.require("", way);
        let found = self.any_point(&joint, None).or_else(|error| {
            for domain in &mut joint.domains {
                *domain = domain.within(Domain::continuous(-MODERATE, MODERATE));
            }
            self.any_point(&joint, None)?.map(Some).ok_or(error)
        })?;
        let has_fractions = joint.domains.iter().any(|domain| !domain.integer);
        let clearer = found
            .as_ref()
            .filter(|_| has_fractions)
            .and_then(|_| self.any_point(&joint, Some(CLEARLY)).ok()?);
        Ok(clearer.or(found).map(|values| self.inner.compared_part(&values)))
    }

    fn any_point(&self, model: &Model, epsilon: Option<f64>) -> Result<Option<Vec<f64>>> {
        self.inner.options.control.check("comparing")?;
        let mut options = self.inner.options.clone();
        options.settings.epsilon = epsilon.or(options.settings.epsilon);
        let (mip, options) = reformulate_with_any_epsilon(model, &options)?;
        if Ranges::implied(&mip).rule_out(&mip) {
            return Ok(None);
        }
        Ok(decide(model, &mip, &options)?.optimal().map(|solution| solution.values))
    }
}

/// The negation as a list of cases, which need no M as an `or` of them would.
fn ways_to_break(formula: &Formula) -> Vec<Formula> {
    let mut ways = Vec::new();
    let mut pending = vec![formula.clone()];
    while let Some(formula) = pending.pop() {
        let Node::Compound(node, holds) = &formula.0 else {
            ways.push(!formula);
            continue;
        };
        match (&**node, *holds) {
            (Compound::All(items), true) | (Compound::Any(items), false) => {
                pending.extend(items.iter().rev().map(|item| item.clone().signed(*holds)));
            }
            (Compound::Compare(equation), true) if equation.relation == Relation::Eq => {
                ways.extend([
                    equation.left.clone().lt(equation.right),
                    equation.left.clone().gt(equation.right),
                ]);
            }
            _ => ways.push(!formula),
        }
    }
    ways
}
