//! The optimum of a [`Spec`] by brute force: each value of the integers, each branch of the logic,
//! each vertex. It is slow, and simple enough to trust.
//!
//! ```text
//! minimise x + 3 b,  with x in [0, 9], b binary, and (x >= 5 or b)
//!
//! b = 0   cell 5 <= x <= 9   vertices 5, 9   least 5
//! b = 1   cell 5 <= x <= 9   vertices 5, 9   least 8
//!         cell 0 <= x <= 9   vertices 0, 9   least 3, the optimum
//! ```

use dashu_int::UBig;
use dashu_ratio::RBig;

use super::spec::{Affine, Claim, Cost, Spec};

/// A missing bound is put at ten to this power, far beyond every vertex.
pub const FAR_POWER: usize = 40;

#[derive(Clone, Debug, PartialEq)]
pub enum Truth {
    Infeasible,
    Unbounded,
    Least(RBig),
}

/// A feasible choice of the integers.
pub struct Choice {
    /// With 0 for the other variables.
    pub integers: Vec<RBig>,
    pub least_cost: RBig,
}

/// A polyhedron, as expressions that are at most zero, and a cost that is linear on it.
#[derive(Clone)]
struct Cell {
    walls: Vec<Affine>,
    cost: Affine,
}

pub fn least(spec: &Spec) -> Truth {
    let Some(least) = least_within(spec, FAR_POWER) else {
        return Truth::Infeasible;
    };
    // If it matters how far out a missing bound is put, there is no least value.
    if spec.lacks_a_bound() && least_within(spec, FAR_POWER + 1).as_ref() != Some(&least) {
        return Truth::Unbounded;
    }
    Truth::Least(least)
}

fn least_within(spec: &Spec, far_power: usize) -> Option<RBig> {
    feasible_choices(spec, far_power).into_iter().map(|choice| choice.least_cost).min()
}

pub fn feasible_choices(spec: &Spec, far_power: usize) -> Vec<Choice> {
    let far = RBig::from(UBig::from(10u8).pow(far_power));
    let mut choices = Vec::new();
    for integers in integer_points(spec) {
        let cells = Slice { spec, integers: &integers }.cells(&far);
        if let Some(least_cost) = cells.iter().filter_map(|cell| cell.least(0)).min() {
            choices.push(Choice { integers, least_cost });
        }
    }
    choices
}

/// Every combination of the integers' values, with 0 for the other variables.
fn integer_points(spec: &Spec) -> Vec<Vec<RBig>> {
    let mut points: Vec<Vec<RBig>> = vec![Vec::new()];
    for variable in &spec.variables {
        let values = variable.values.clone().unwrap_or(vec![RBig::ZERO]);
        let mut longer = Vec::new();
        for point in &points {
            for value in &values {
                longer.push([point.clone(), vec![value.clone()]].concat());
            }
        }
        points = longer;
    }
    points
}

/// The model over its continuous variables, with the integers fixed.
struct Slice<'a> {
    spec: &'a Spec,
    integers: &'a [RBig],
}

impl Slice<'_> {
    /// Cells whose union is the feasible set. They may overlap.
    fn cells(&self, far: &RBig) -> Vec<Cell> {
        let mut cells = vec![self.bounding_box(far)];
        for claim in &self.spec.claims {
            cells = intersections(&cells, &self.cells_of_claim(claim));
        }
        for cost in &self.spec.costs {
            cells = intersections(&cells, &self.cells_of_cost(cost));
        }
        cells
    }

    fn bounding_box(&self, far: &RBig) -> Cell {
        let continuous: Vec<_> =
            self.spec.variables.iter().filter(|variable| variable.is_continuous()).collect();
        let mut cell = self.cell(&[], None);
        for (index, variable) in continuous.iter().enumerate() {
            let upper = variable.upper.clone().unwrap_or(far.clone());
            let lower = variable.lower.clone().unwrap_or(-far);
            cell.walls.push(excess_over(upper, index, continuous.len()));
            cell.walls.push(excess_over(lower, index, continuous.len()).negated());
        }
        cell
    }

    fn cells_of_claim(&self, claim: &Claim) -> Vec<Cell> {
        match claim {
            Claim::AtMostZero(left) => vec![self.cell(&[left], None)],
            Claim::Zero(left) => vec![self.cell(&[left, &left.negated()], None)],
            Claim::BelowZero(left) => self.everywhere_if(left.at(self.integers) < RBig::ZERO),
            Claim::Is(index, truth) => self.everywhere_if(self.integers[*index].is_one() == *truth),
            Claim::All(claims) => {
                let mut cells = self.everywhere();
                for claim in claims {
                    cells = intersections(&cells, &self.cells_of_claim(claim));
                }
                cells
            }
            Claim::Any(claims) => {
                claims.iter().flat_map(|claim| self.cells_of_claim(claim)).collect()
            }
            Claim::Switched(index, left, _) if self.integers[*index].is_one() => {
                vec![self.cell(&[left], None)]
            }
            Claim::Switched(..) => self.everywhere(),
        }
    }

    fn cells_of_cost(&self, cost: &Cost) -> Vec<Cell> {
        match cost {
            Cost::Plain(cost) => vec![self.cell(&[], Some(cost))],
            Cost::Abs(weight, inner) => self.cells_of_larger(weight, inner, &inner.negated()),
            Cost::Max(weight, a, b) => self.cells_of_larger(weight, a, b),
            Cost::Fee(fee, excess) => {
                // The fee may be paid anywhere: being positive, it is never paid needlessly.
                let paid = Affine::flat(self.integers.len(), fee.clone());
                vec![self.cell(&[excess], None), self.cell(&[], Some(&paid))]
            }
            Cost::Product(index, factor) => {
                vec![self.cell(&[], Some(&factor.times(&self.integers[*index])))]
            }
        }
    }

    /// Where `a` is the larger, and where `b` is.
    fn cells_of_larger(&self, weight: &RBig, a: &Affine, b: &Affine) -> Vec<Cell> {
        let lead = a.plus(&b.negated());
        vec![
            self.cell(&[&lead.negated()], Some(&a.times(weight))),
            self.cell(&[&lead], Some(&b.times(weight))),
        ]
    }

    fn everywhere(&self) -> Vec<Cell> {
        vec![self.cell(&[], None)]
    }

    fn everywhere_if(&self, is_true: bool) -> Vec<Cell> {
        if is_true { self.everywhere() } else { Vec::new() }
    }

    /// A cell from expressions over all of the variables.
    fn cell(&self, walls: &[&Affine], cost: Option<&Affine>) -> Cell {
        let nothing = Affine::flat(self.integers.len(), RBig::ZERO);
        Cell {
            walls: walls.iter().map(|wall| self.restricted(wall)).collect(),
            cost: self.restricted(cost.unwrap_or(&nothing)),
        }
    }

    /// The expression with the integers' terms moved into its constant.
    fn restricted(&self, affine: &Affine) -> Affine {
        let terms = affine.coefficients.iter().zip(&self.spec.variables);
        let continuous = terms.filter(|(_, variable)| variable.is_continuous());
        Affine {
            coefficients: continuous.map(|(a, _)| a.clone()).collect(),
            constant: affine.at(self.integers),
        }
    }
}

/// `x[index] - bound`, over `count` variables.
fn excess_over(bound: RBig, index: usize, count: usize) -> Affine {
    let mut excess = Affine::flat(count, -bound);
    excess.coefficients[index] = RBig::ONE;
    excess
}

/// Each of the cells within each of the others, at the sum of their costs.
fn intersections(cells: &[Cell], others: &[Cell]) -> Vec<Cell> {
    let mut found = Vec::new();
    for other in others {
        let is_empty = other.walls.iter().any(|wall| wall.is_flat() && wall.constant > RBig::ZERO);
        if is_empty {
            continue;
        }
        for cell in cells {
            let new_walls = other.walls.iter().filter(|wall| !wall.is_flat());
            let walls = cell.walls.iter().chain(new_walls).cloned().collect();
            found.push(Cell { walls, cost: cell.cost.plus(&other.cost) });
        }
    }
    found
}

impl Cell {
    /// The least cost at a vertex. A vertex lies on some wall, so each wall from `first_wall` on is
    /// solved for one variable in turn, and the rest is searched there.
    fn least(&self, first_wall: usize) -> Option<RBig> {
        let is_a_point = self.cost.coefficients.is_empty();
        if is_a_point {
            let is_inside = self.walls.iter().all(|wall| wall.constant <= RBig::ZERO);
            return is_inside.then(|| self.cost.constant.clone());
        }
        let later_walls = first_wall..self.walls.len();
        later_walls.filter_map(|index| self.face(&self.walls[index])?.least(index + 1)).min()
    }

    /// The part of the cell where `wall` is zero, with one variable fewer. A flat wall has none.
    fn face(&self, wall: &Affine) -> Option<Cell> {
        let variable = wall.coefficients.iter().position(|a| !a.is_zero())?;
        Some(Cell {
            walls: self.walls.iter().map(|other| eliminated(other, variable, wall)).collect(),
            cost: eliminated(&self.cost, variable, wall),
        })
    }
}

/// The expression without `variable`, given that `wall` is zero.
fn eliminated(affine: &Affine, variable: usize, wall: &Affine) -> Affine {
    let factor = -(&affine.coefficients[variable] / &wall.coefficients[variable]);
    let mut rest = affine.plus(&wall.times(&factor));
    rest.coefficients.remove(variable);
    rest
}
