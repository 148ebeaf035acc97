//! The optimum of a [`Spec`] by brute force: each value of the integers, each branch of the logic, each vertex.

use dashu_ratio::RBig;

use super::spec::{Affine, Claim, Cost, Spec, decimal};

#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    Infeasible,
    Unbounded,
    Least(RBig),
}

/// A polyhedron, as expressions that are at most zero, and a cost that is linear on it.
#[derive(Clone)]
struct Cell {
    walls: Vec<Affine>,
    cost: Affine,
}

pub fn least(spec: &Spec) -> Truth {
    // A missing bound is put far beyond every vertex. If it matters how far, there is no least value.
    let within = |power: usize| least_by_integers(spec, power).into_iter().map(|entry| entry.1).min();
    let is_open = spec.variables.iter().any(|variable| variable.lower.is_none() || variable.upper.is_none());
    match within(40) {
        None => Truth::Infeasible,
        Some(least) if is_open && within(41).as_ref() != Some(&least) => Truth::Unbounded,
        Some(least) => Truth::Least(least),
    }
}

/// Each feasible choice of the integers, with 0 for the other variables, and its least cost.
pub fn least_by_integers(spec: &Spec, far_power: usize) -> Vec<(Vec<RBig>, RBig)> {
    let far = RBig::from(dashu_int::UBig::from(10u8).pow(far_power));
    let mut choices = vec![Vec::new()];
    for variable in &spec.variables {
        let values = variable.values.clone().unwrap_or(vec![RBig::ZERO]);
        let longer = |choice: &Vec<RBig>| {
            values.iter().map(|value| [choice.clone(), vec![value.clone()]].concat()).collect::<Vec<_>>()
        };
        choices = choices.iter().flat_map(longer).collect();
    }
    let with_least = |integers: Vec<RBig>| {
        let slice = Slice { spec, integers: &integers };
        let least = slice.cells(&far).iter().filter_map(least_in).min()?;
        Some((integers, least))
    };
    choices.into_iter().filter_map(with_least).collect()
}

/// The model over its continuous variables, with the integers fixed.
struct Slice<'a> {
    spec: &'a Spec,
    integers: &'a [RBig],
}

impl Slice<'_> {
    fn cells(&self, far: &RBig) -> Vec<Cell> {
        let continuous: Vec<_> =
            self.spec.variables.iter().filter(|variable| variable.values.is_none()).collect();
        let mut bounds = self.cell(&[], None);
        for (index, variable) in continuous.iter().enumerate() {
            let minus = |bound: RBig| {
                Affine(
                    (0..continuous.len()).map(|other| RBig::from(u8::from(other == index))).collect(),
                    -bound,
                )
            };
            bounds.walls.push(minus(variable.upper.clone().unwrap_or(far.clone())));
            bounds.walls.push(minus(variable.lower.clone().unwrap_or(-far)).negated());
        }
        let claims = self.spec.claims.iter().map(|claim| self.claim(claim));
        claims
            .chain(self.spec.costs.iter().map(|cost| self.cost(cost)))
            .fold(vec![bounds], |cells, more| both(&cells, &more))
    }

    fn restricted(&self, affine: &Affine) -> Affine {
        let continuous =
            affine.0.iter().zip(&self.spec.variables).filter(|(_, variable)| variable.values.is_none());
        Affine(continuous.map(|(a, _)| a.clone()).collect(), affine.at(self.integers))
    }

    fn cell(&self, walls: &[&Affine], cost: Option<&Affine>) -> Cell {
        let nothing = Affine(vec![RBig::ZERO; self.integers.len()], RBig::ZERO);
        Cell {
            walls: walls.iter().map(|wall| self.restricted(wall)).collect(),
            cost: self.restricted(cost.unwrap_or(&nothing)),
        }
    }

    fn claim(&self, claim: &Claim) -> Vec<Cell> {
        let if_true = |truth: bool| if truth { vec![self.cell(&[], None)] } else { Vec::new() };
        match claim {
            Claim::AtMostZero(left) => vec![self.cell(&[left], None)],
            Claim::Zero(left) => vec![self.cell(&[left, &left.negated()], None)],
            Claim::BelowZero(left) => if_true(left.at(self.integers) < RBig::ZERO),
            Claim::Is(index, truth) => if_true(self.integers[*index].is_one() == *truth),
            Claim::All(claims) => {
                claims.iter().fold(if_true(true), |cells, claim| both(&cells, &self.claim(claim)))
            }
            Claim::Any(claims) => claims.iter().flat_map(|claim| self.claim(claim)).collect(),
            Claim::Switched(index, left, _) if self.integers[*index].is_one() => {
                vec![self.cell(&[left], None)]
            }
            Claim::Switched(..) => if_true(true),
        }
    }

    fn cost(&self, cost: &Cost) -> Vec<Cell> {
        let larger = |weight: &RBig, a: &Affine, b: &Affine| {
            let lead = a.plus(&b.negated());
            vec![
                self.cell(&[&lead.negated()], Some(&a.times(weight))),
                self.cell(&[&lead], Some(&b.times(weight))),
            ]
        };
        match cost {
            Cost::Plain(cost) => vec![self.cell(&[], Some(cost))],
            Cost::Abs(weight, inner) => larger(weight, inner, &inner.negated()),
            Cost::Max(weight, a, b) => larger(weight, a, b),
            Cost::Fee(fee, excess) => {
                let paid = Affine(vec![RBig::ZERO; self.integers.len()], fee.clone());
                vec![self.cell(&[excess], None), self.cell(&[], Some(&paid))]
            }
            Cost::Product(index, factor) => vec![self.cell(&[], Some(&factor.times(&self.integers[*index])))],
        }
    }
}

fn both(cells: &[Cell], others: &[Cell]) -> Vec<Cell> {
    let is_constant = |wall: &Affine| wall.0.iter().all(RBig::is_zero);
    let mut joined = Vec::new();
    for other in
        others.iter().filter(|other| !other.walls.iter().any(|wall| is_constant(wall) && wall.1 > RBig::ZERO))
    {
        for cell in cells {
            let walls = cell.walls.iter().chain(other.walls.iter().filter(|wall| !is_constant(wall)));
            joined.push(Cell { walls: walls.cloned().collect(), cost: cell.cost.plus(&other.cost) });
        }
    }
    joined
}

/// A vertex lies on some wall, so each wall in turn is solved for one variable, and the rest is searched there.
fn least_in(cell: &Cell) -> Option<RBig> {
    least_from(cell, 0)
}

fn least_from(cell: &Cell, first_wall: usize) -> Option<RBig> {
    if cell.cost.0.is_empty() {
        return cell.walls.iter().all(|wall| wall.1 <= RBig::ZERO).then(|| cell.cost.1.clone());
    }
    let on_wall = |index: usize| {
        let wall = &cell.walls[index];
        let variable = wall.0.iter().position(|a| !a.is_zero())?;
        let eliminated = |affine: &Affine| {
            let mut rest = affine.plus(&wall.times(&-(&affine.0[variable] / &wall.0[variable])));
            rest.0.remove(variable);
            rest
        };
        least_from(
            &Cell { walls: cell.walls.iter().map(eliminated).collect(), cost: eliminated(&cell.cost) },
            index + 1,
        )
    };
    (first_wall..cell.walls.len()).filter_map(on_wall).min()
}

/// Whether a claim holds at a point, if each comparison may be off by `slack` of it.
pub fn holds(claim: &Claim, point: &[RBig], slack: &dyn Fn(&Affine) -> RBig) -> bool {
    let at_most_zero = |left: &Affine| left.at(point) <= slack(left);
    match claim {
        Claim::AtMostZero(left) => at_most_zero(left),
        Claim::Zero(left) => at_most_zero(left) && at_most_zero(&left.negated()),
        Claim::BelowZero(left) => left.at(point) < RBig::ZERO,
        Claim::Is(index, truth) => point[*index].is_one() == *truth,
        Claim::All(claims) => claims.iter().all(|claim| holds(claim, point, slack)),
        Claim::Any(claims) => claims.iter().any(|claim| holds(claim, point, slack)),
        Claim::Switched(index, left, m) => {
            // A written M below 1e10 is added to the constant, and that sum has its own rounding error.
            let added = m.as_ref().filter(|m| !left.1.is_int() && **m < decimal(10_000_000_000, 0));
            point[*index].is_zero()
                || left.at(point) <= slack(left) + added.map_or(RBig::ZERO, |m| m * decimal(1, 15))
        }
    }
}
