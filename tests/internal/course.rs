//! Holds the simplex method, the dual, cuts and dimensions to linear algebra, to the solver and to
//! enumeration, on small random LPs.

use dashu_ratio::RBig;
use fastrand::Rng;

use crate::base::fraction::exactly;
use crate::questions::lp::exact_values::Echelon;
use crate::report::{Ray, SimplexTableau};
use crate::{
    CutKind, CutOptions, Data, Document, Expr, Fraction, Model, Options, PivotRule, SimplexOptions,
    Status, TreeOptions, Var,
};

const INF: f64 = f64::INFINITY;

/// Each row is its coefficients, the side on which it can be broken (0 for both), and its right
/// side.
struct Lp {
    bounds: Vec<[f64; 2]>,
    rows: Vec<(Vec<f64>, f64, f64)>,
    costs: Vec<f64>,
    is_maximum: bool,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl Lp {
    fn random(rng: &mut Rng, bounds: &[[f64; 2]], most_variables: usize) -> Self {
        let count = rng.usize(2..=most_variables);
        let numbers =
            |rng: &mut Rng| (0..count).map(|_| f64::from(rng.i32(-3..=6))).collect::<Vec<_>>();
        let row = |rng: &mut Rng| {
            let unit = if rng.u8(..4) == 0 { 0.5 } else { 1.0 };
            let terms = numbers(rng).iter().map(|a| a * unit).collect();
            let side = [1.0, 1.0, 1.0, 1.0, -1.0, -1.0, 0.0][rng.usize(..7)];
            (terms, side, f64::from(if side > 0.0 { rng.i32(0..=14) } else { rng.i32(-4..=5) }))
        };
        Self {
            bounds: (0..count).map(|_| bounds[rng.usize(..bounds.len())]).collect(),
            rows: (0..rng.usize(1..=4)).map(|_| row(rng)).collect(),
            costs: numbers(rng),
            is_maximum: rng.bool(),
        }
    }

    fn with_any_bounds(seed: u64) -> Self {
        let usual = [0.0, INF];
        let bounds = [
            usual,
            usual,
            usual,
            [-INF, INF],
            [-INF, 0.0],
            [-INF, 3.0],
            [1.0, INF],
            [-2.0, 4.0],
            [0.0, 2.0],
        ];
        Self::random(&mut Rng::with_seed(seed), &bounds, 4)
    }

    /// The first `integers` variables must be whole.
    fn model(&self, integers: usize) -> (Model, Vec<Var>) {
        let mut model = Model::new();
        let mut variables = Vec::new();
        for (place, &[lower, upper]) in self.bounds.iter().enumerate() {
            variables.push(model.continuous(format!("x{place}"), lower..=upper));
            model.domains[place].integer = place < integers;
        }
        for (place, (terms, side, right)) in self.rows.iter().enumerate() {
            let left = sum(terms, &variables);
            let row = match side {
                1.0 => left.le(*right),
                -1.0 => left.ge(*right),
                _ => left.equals(*right),
            };
            model.require(format!("R{place}"), row);
        }
        let objective = sum(&self.costs, &variables) + 2;
        if self.is_maximum {
            model.maximize(objective);
        } else {
            model.minimize(objective);
        }
        (model, variables)
    }

    fn document(&self, integers: usize) -> Document {
        self.model(integers).0.into()
    }

    fn holds_at(&self, point: &[f64]) -> bool {
        self.rows.iter().all(|(terms, side, right)| {
            let excess = dot(terms, point) - right;
            excess == 0.0 || side * excess < 0.0
        })
    }

    /// Those within the bounds and within 7 of the origin.
    fn whole_solutions(&self) -> Vec<Vec<f64>> {
        let mut points = vec![Vec::new()];
        for &[lower, upper] in &self.bounds {
            let values = || (lower.max(-7.0) as i32..=upper.min(7.0) as i32).map(f64::from);
            points = points
                .iter()
                .flat_map(|head| values().map(|x| [&head[..], &[x]].concat()))
                .collect();
        }
        points.retain(|point| self.holds_at(point));
        points
    }
}

fn sum(terms: &[f64], variables: &[Var]) -> Expr {
    terms.iter().zip(variables).map(|(&a, &x)| a * x).sum()
}

fn relaxed(document: &Document) -> (Status, Option<f64>) {
    let relaxation = document.relax(&Options::new()).unwrap();
    (relaxation.outcome().status(), relaxation.objective())
}

fn assert_near(exact: Option<&Fraction>, rounded: Option<f64>, seed: u64) {
    assert_eq!(exact.is_some(), rounded.is_some(), "seed {seed}");
    let gap = exact.map_or(0.0, Fraction::to_f64) - rounded.unwrap_or(0.0);
    assert!(gap.abs() < 1e-6, "seed {seed}: {exact:?} and {rounded:?}");
}

/// With B for the basic columns of A, a tableau is B⁻¹A, and its reduced costs are c − c_B B⁻¹A.
fn assert_follows(
    tableau: &SimplexTableau,
    first: &SimplexTableau,
    first_of_phase: &SimplexTableau,
) {
    let place = |name: &String| first.columns.iter().position(|known| known == name).unwrap();
    let basis: Vec<usize> = tableau.basis.iter().map(place).collect();
    let times = |row: &[Fraction], column: &[&Fraction]| {
        basis.iter().zip(column).fold(RBig::ZERO, |sum, (&x, entry)| sum + &row[x].0 * &entry.0)
    };
    let costs = &first_of_phase.reduced_costs;
    for x in 0..tableau.columns.len() {
        let column: Vec<_> = tableau.rows.iter().map(|row| &row[x]).collect();
        assert!(first.rows.iter().all(|row| times(row, &column) == row[x].0));
        assert_eq!(&costs[x].0 - times(costs, &column), tableau.reduced_costs[x].0);
    }
    let right: Vec<_> = tableau.right.iter().collect();
    assert!(first.rows.iter().zip(&first.right).all(|(row, b)| times(row, &right) == b.0));
    assert!(right.iter().all(|value| value.0 >= RBig::ZERO));
    assert_eq!(&first_of_phase.value.0 + times(costs, &right), tableau.value.0);
}

#[test]
fn each_tableau_follows_from_its_basis_and_the_last_agrees_with_the_solver() {
    let mut seen = Vec::new();
    for seed in 0..300 {
        let document = Lp::with_any_bounds(seed).document(0);
        let rule = if seed % 2 == 0 { PivotRule::Dantzig } else { PivotRule::Bland };
        let simplex = document.simplex(&SimplexOptions::new().rule(rule), &Options::new()).unwrap();
        let tableaux = simplex.tableaux();
        for tableau in &tableaux {
            let first_of_phase =
                tableaux.iter().find(|other| other.phase == tableau.phase).unwrap();
            assert_follows(tableau, &tableaux[0], first_of_phase);
        }
        let (status, optimum) = relaxed(&document);
        assert_eq!(simplex.status(), status, "seed {seed}");
        assert_near(simplex.optimum().as_ref(), optimum, seed);
        seen.push(status);

        // A student who takes the same pivots makes no mistake.
        let own = simplex
            .pivots()
            .into_iter()
            .fold(SimplexOptions::new().rule(rule), |how, it| how.pivot(it.enters, it.leaves));
        let again = document.simplex(&own, &Options::new()).unwrap();
        assert_eq!((again.mistake(), again.pivots()), (None, simplex.pivots()), "seed {seed}");
    }
    for status in [Status::Optimal, Status::Infeasible, Status::Unbounded] {
        assert!(seen.iter().filter(|&&each| each == status).count() > 20);
    }
}

#[test]
fn another_optimum_is_named_exactly_if_some_variable_can_move() {
    let mut with_others = 0;
    for seed in 0..200 {
        let mut lp = Lp::with_any_bounds(seed);
        lp.costs.clone_from(&lp.rows[0].0);
        let simplex = lp.document(0).simplex(&SimplexOptions::new(), &Options::new()).unwrap();
        let Some(point) = simplex.point().filter(|_| simplex.optimum().is_some()) else { continue };
        let can_move = |(place, (_, value)): (usize, &(String, Fraction))| {
            [1.0, -1.0].into_iter().any(|sign| {
                let (mut model, variables) = lp.model(0);
                let optimum = simplex.optimum().unwrap().to_f64();
                model.require("optimal", (sum(&lp.costs, &variables) + 2).equals(optimum));
                model.maximize(sign * variables[place]);
                relaxed(&model.into()).1.is_none_or(|most| most > sign * value.to_f64() + 1e-6)
            })
        };
        assert_eq!(
            simplex.other_optimum().is_some(),
            point.iter().enumerate().any(can_move),
            "seed {seed}"
        );
        with_others += usize::from(simplex.other_optimum().is_some());
    }
    assert!(with_others > 10);
}

#[test]
fn the_written_dual_has_the_primals_optimum_or_the_matching_lack_of_one() {
    let mut both_infeasible = 0;
    for seed in 0..300 {
        let (document, options) = (Lp::with_any_bounds(seed).document(0), Options::new());
        let dual = document.dual(&options).unwrap();
        let (status, optimum) = relaxed(&document);
        let (of_dual, its_optimum) =
            relaxed(&Document::load(dual.source(), &Data::new(), &options).unwrap());
        assert_eq!(dual.statuses(), Some([status, of_dual]), "seed {seed}");
        assert_near(dual.optimum().as_ref(), optimum, seed);
        assert_near(dual.optimum().as_ref(), its_optimum, seed);
        assert!(status != Status::Unbounded || of_dual == Status::Infeasible, "seed {seed}");
        both_infeasible += usize::from([status, of_dual] == [Status::Infeasible; 2]);
        for pair in [dual.constraints(), dual.variables()].concat() {
            assert!(pair.slack.0.is_zero() || pair.value.0.is_zero(), "seed {seed}");
        }
    }
    assert!(both_infeasible > 0);
}

#[test]
fn a_ray_shows_why_there_is_no_optimum() {
    let mut rays = [0, 0];
    for seed in 0..300 {
        let lp = Lp::with_any_bounds(seed);
        let Some(ray) = lp.document(0).ray(&Options::new()).unwrap() else { continue };
        let of = |name: String| {
            ray.entries().iter().find(|it| it.0.name() == name).map_or(0.0, |it| it.1)
        };
        let sense = if lp.is_maximum { 1.0 } else { -1.0 };
        if let Ray::Direction(_) = ray {
            let steps: Vec<f64> = (0..lp.costs.len()).map(|x| of(format!("x{x}"))).collect();
            assert!(sense * dot(&lp.costs, &steps) > 1e-6, "seed {seed}");
            for (terms, side, _) in &lp.rows {
                assert!(
                    dot(terms, &steps).abs() < 1e-6 || side * dot(terms, &steps) < 0.0,
                    "seed {seed}"
                );
            }
            rays[0] += 1;
            continue;
        }
        // The sum of the rows says Σ a x ≤ right, and the least value of its left side is larger.
        let weights: Vec<f64> =
            (0..lp.rows.len()).map(|row| sense * of(format!("R{row}"))).collect();
        assert!(lp.rows.iter().zip(&weights).all(|(row, y)| row.1 * y >= 0.0), "seed {seed}");
        let added = |part: &dyn Fn(usize) -> f64| {
            weights.iter().enumerate().map(|(row, y)| y * part(row)).sum::<f64>()
        };
        let least = |(x, [lower, upper]): (usize, &[f64; 2])| match added(&|row| lp.rows[row].0[x])
        {
            a if a.abs() < 1e-6 => 0.0,
            a => (a * lower).min(a * upper),
        };
        assert!(
            lp.bounds.iter().enumerate().map(least).sum::<f64>()
                > added(&|row| lp.rows[row].2) + 1e-6,
            "seed {seed}"
        );
        rays[1] += 1;
    }
    assert!(rays.iter().all(|&count| count > 20), "{rays:?}");
}

#[test]
fn the_fractions_of_a_solve_are_those_of_the_simplex_method() {
    for seed in 0..150 {
        let (document, options) =
            (Lp::with_any_bounds(seed).document(0), Options::new().fractions(true));
        let Some(duals) = document.relaxed_duals(&options).unwrap().optimal() else { continue };
        let simplex = document.simplex(&SimplexOptions::new(), &options).unwrap();
        assert_eq!(
            duals.fraction(duals.point().objective()),
            simplex.optimum().as_ref(),
            "seed {seed}"
        );
        for price in duals.constraints().iter().chain(duals.variables()) {
            for value in [price.value, price.written].into_iter().chain(price.slack) {
                assert_near(duals.fraction(value), Some(value), seed);
            }
        }
    }
}

#[test]
fn no_derived_cut_loses_a_whole_solution() {
    let mut derived = [0, 0];
    for seed in 0..600 {
        let is_cover = seed % 2 == 1;
        let mut rng = Rng::with_seed(seed);
        let (lp, kind) = if is_cover {
            (
                Lp::random(
                    &mut rng,
                    &[[0.0, 1.0], [0.0, 1.0], [0.0, 1.0], [0.0, 1.0], [-1.0, 2.0]],
                    7,
                ),
                CutKind::Cover,
            )
        } else {
            (Lp::with_any_bounds(seed), CutKind::Gomory)
        };
        let how = CutOptions::new().kind(kind).rounds(3);
        let planes = lp.document(usize::MAX).cutting_planes(&how, &Options::new()).unwrap();
        let solutions = lp.whole_solutions();
        for cut in planes.cuts() {
            let at = |point: &[f64]| {
                let term = |(name, a): &(String, Fraction)| {
                    &a.0 * exactly(point[name[1..].parse::<usize>().unwrap()])
                };
                cut.terms.iter().map(term).fold(RBig::ZERO, |sum, term| sum + term)
            };
            assert!(
                solutions.iter().all(|point| at(point) <= cut.right.0),
                "seed {seed}: {}",
                cut.inequality
            );
            derived[usize::from(is_cover)] += 1;
        }
    }
    assert!(derived.iter().all(|&count| count > 40), "{derived:?}");
}

#[test]
fn a_mixed_integer_cut_is_valid_and_cuts_off_the_lp_optimum() {
    let mut derived = 0;
    for seed in 0..200 {
        let lp = Lp::random(&mut Rng::with_seed(seed), &[[0.0, 6.0], [-3.0, 3.0]], 4);
        let (document, options) = (lp.document(lp.costs.len() - 1), Options::new());
        let vertex = document.simplex(&SimplexOptions::new(), &options).unwrap().point();
        for cut in document.cutting_planes(&CutOptions::new(), &options).unwrap().cuts() {
            let factor = |x: usize| {
                cut.terms.iter().find(|it| it.0 == format!("x{x}")).map_or(0.0, |it| it.1.to_f64())
            };
            let factors: Vec<f64> = (0..lp.costs.len()).map(factor).collect();
            let at_vertex: Vec<f64> = vertex.iter().flatten().map(|it| it.1.to_f64()).collect();
            assert!(dot(&factors, &at_vertex) > cut.right.to_f64(), "seed {seed}");
            let (mut model, variables) = lp.model(lp.costs.len() - 1);
            model.maximize(sum(&factors, &variables));
            let most = model.solve().unwrap().optimal().map_or(-INF, |best| best.objective());
            assert!(most <= cut.right.to_f64() + 1e-6, "seed {seed}: {}", cut.inequality);
            derived += 1;
        }
    }
    assert!(derived > 40, "{derived}");
}

fn dimension_of(points: &[Vec<f64>]) -> isize {
    let mut echelon = Echelon::default();
    let lifted = |point: &Vec<f64>| point.iter().copied().chain([1.0]).map(exactly).collect();
    points.iter().filter_map(|point| echelon.add(lifted(point))).count() as isize - 1
}

#[test]
fn dimensions_are_those_of_the_enumerated_solutions() {
    let mut facets = 0;
    for seed in 0..60 {
        let lp = Lp::random(&mut Rng::with_seed(seed), &[[0.0, 1.0], [0.0, 3.0]], 4);
        let solutions = lp.whole_solutions();
        let normal = if seed % 2 == 0 { &lp.rows[0].0 } else { &lp.costs };
        let Some(most) = solutions.iter().map(|point| dot(normal, point)).reduce(f64::max) else {
            continue;
        };
        let right = most + f64::from(seed % 7 == 0);
        let (model, variables) = lp.model(usize::MAX);
        let cut =
            Document::from(model).cut(&sum(normal, &variables).le(right), &Options::new()).unwrap();
        let face: Vec<_> =
            solutions.iter().filter(|point| dot(normal, point) == right).cloned().collect();
        let found = cut.dimensions.map(|it| [it.solutions, it.face]);
        assert_eq!(found, Some([dimension_of(&solutions), dimension_of(&face)]), "seed {seed}");
        facets += usize::from(cut.is_facet() == Some(true));
    }
    assert!(facets > 3);
}

#[test]
fn a_tree_with_rounded_bounds_and_any_order_finds_the_optimum() {
    for seed in 0..80 {
        let lp = Lp::random(&mut Rng::with_seed(seed), &[[0.0, 6.0], [-3.0, 3.0]], 3);
        let worths = lp.whole_solutions().into_iter().map(|point| dot(&lp.costs, &point) + 2.0);
        let best = worths.reduce(if lp.is_maximum { f64::max } else { f64::min });
        let search =
            TreeOptions::new().round_bounds(true).up_first(seed % 2 == 0).branch_on(["x1"]);
        let tree = lp.document(usize::MAX).tree(&search, &Options::new()).unwrap();
        assert_eq!(tree.solution().map(crate::Solution::objective), best, "seed {seed}");
        assert_eq!(
            tree.status(),
            if best.is_some() { Status::Optimal } else { Status::Infeasible }
        );
    }
}
