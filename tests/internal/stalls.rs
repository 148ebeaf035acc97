//! The MIP's own remedies for stalls: subtours, equations in whole numbers, skipped values and
//! symmetry.

use fastrand::Rng;

use crate::{Document, Expr, Formula, Model, Options, Shortcut, Solver, Status, Var};

fn by_highs() -> Options {
    Options::new().solver(Solver::Highs).without(Shortcut::CrossCheck)
}

/// The shortest tour on the allowed arcs, by the dynamic program of Held and Karp.
fn shortest_tour(lengths: &[Vec<Option<i32>>]) -> Option<i32> {
    let nodes = lengths.len();
    let mut shortest = vec![vec![None; nodes]; 1 << nodes];
    shortest[1][0] = Some(0);
    for visited in 1..1 << nodes {
        for (from, to) in (0..nodes * nodes).map(|arc| (arc / nodes, arc % nodes)) {
            let length = shortest[visited][from].zip(lengths[from][to]).map(|(a, b)| a + b);
            if visited >> to & 1 == 0 {
                let known = &mut shortest[visited | 1 << to][to];
                *known = length.into_iter().chain(*known).min();
            }
        }
    }
    (1..nodes).filter_map(|last| Some(shortest[(1 << nodes) - 1][last]? + lengths[last][0]?)).min()
}

#[test]
fn cutting_off_subtours_finds_the_shortest_tour() {
    const NODES: usize = 11;
    let mut infeasible = 0;
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let places: Vec<[i32; 2]> = (0..NODES).map(|_| [rng.i32(0..50), rng.i32(0..50)]).collect();
        let mut length = |from: &[i32; 2], to: &[i32; 2]| {
            let blocks = (from[0] - to[0]).abs() + (from[1] - to[1]).abs();
            (seed % 3 > 0 || blocks < 30).then(|| blocks + rng.i32(0..=seed as i32 % 4))
        };
        let lengths: Vec<Vec<_>> =
            places.iter().map(|from| places.iter().map(|to| length(from, to)).collect()).collect();

        let mut model = Model::new();
        let next: Vec<Var> = (0..NODES).map(|_| model.integer("next", 0..NODES as i64)).collect();
        model.require("tour", Formula::circuit(next.iter().copied()));
        let leg = |(&next, row): (&Var, &Vec<Option<i32>>)| {
            Expr::lookup([next], (0..).zip(row).filter_map(|(to, length)| Some(([to], (*length)?))))
        };
        model.maximize(-next.iter().zip(&lengths).map(leg).sum::<Expr>());

        let answer = Document::from(model).solve(&by_highs()).unwrap();
        assert!(answer.status().is_proved(), "seed {seed}");
        assert_eq!(answer.workings().recognised.len(), 1, "seed {seed}");
        let found = answer.optimal().map(|best| -best.objective as i32);
        assert_eq!(found, shortest_tour(&lengths), "seed {seed}");
        infeasible += usize::from(found.is_none());
    }
    assert!((1..8).contains(&infeasible));
}

/// With these small coefficients, two equations in three integers have a solution near 0 if they
/// have any.
#[test]
fn equations_in_free_integers_are_infeasible_exactly_if_they_have_no_solution() {
    let mut infeasible = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let rows = [(); 2].map(|()| [(); 4].map(|()| rng.i32(-4..=4)));
        let mut model = Model::new();
        let free = ["x", "y", "z"].map(|name| model.integer(name, ..));
        for [a, b, c, right] in rows {
            let left = a * free[0] + b * free[1] + c * free[2];
            let both_sides = left.clone().le(right) & (left.clone() / 2).ge(f64::from(right) / 2.0);
            model.require("row", if seed % 2 == 0 { left.equals(right) } else { both_sides });
        }
        let solves = |[x, y, z]: [i32; 3]| {
            rows.iter().all(|[a, b, c, right]| a * x + b * y + c * z == *right)
        };
        let near = || -40..=40;
        let has_solution = near().any(|x| near().any(|y| near().any(|z| solves([x, y, z]))));
        let expected = if has_solution { Status::Optimal } else { Status::Infeasible };
        assert_eq!(model.solve_with(&by_highs()).unwrap().status(), expected, "seed {seed}");
        infeasible += usize::from(!has_solution);
    }
    assert!((30..120).contains(&infeasible));
}

#[test]
fn an_amount_that_is_used_is_at_least_its_minimum_in_any_spelling() {
    for spelling in 0..6 {
        let mut model = Model::new();
        let [x, y] = ["x", "y"].map(|name| model.continuous(name, 0.0..=200.0));
        for (amount, least) in [(x, 20.0), (y, 7.5)] {
            let used = model.binary("used");
            let rule = match spelling {
                0 => amount.gt(0).implies(amount.ge(least)),
                1 => amount.equals(0) | amount.ge(least),
                2 => !(amount.gt(0) & amount.lt(least)),
                3 => amount.differs(0).implies(amount.ge(least) & amount.le(150)),
                4 => amount.le(200 * used) & amount.ge(least * used),
                _ => {
                    amount.gt(0).iff(used)
                        & Formula::from(used).implies((2 * amount).ge(2.0 * least))
                }
            };
            model.require("batch", rule);
        }
        for (wanted, least) in [(x.gt(0), 20.0), (x.gt(3), 20.0), ((x + y).gt(0), 7.5)] {
            let mut model = model.clone();
            model.require("some", wanted);
            model.minimize(x + y);
            let best = model.solve().unwrap().optimal().map(|best| best.objective);
            assert_eq!(best, Some(least), "spelling {spelling}");
        }
        // Past the values that are skipped, there is no least one.
        model.require("more", x.gt(20));
        model.minimize(x);
        assert_eq!(model.solve().unwrap_err().kind(), crate::ErrorKind::NeedsEpsilon);
    }
}

/// Items in bins, or with `is_graph` nodes in colours. With `odd`, that bin differs in some way.
fn packing(rng: &mut Rng, is_graph: bool, odd: Option<usize>) -> Model {
    let mut model = Model::new();
    let used: Vec<Var> = (0..6).map(|_| model.binary("used")).collect();
    let mut row = |_| used.iter().map(|_| model.binary("put")).collect::<Vec<_>>();
    let put: Vec<Vec<Var>> = (0..7).map(&mut row).collect();
    let sizes: Vec<i32> = put.iter().map(|_| rng.i32(3..=8)).collect();
    let [may_repeat, is_roomier] = [rng.bool(), rng.bool()];
    for row in &put {
        let bins: Expr = row.iter().copied().sum();
        model.require("once", if may_repeat { bins.ge(1) } else { bins.equals(1) });
    }
    let edges: Vec<_> =
        (0..49).map(|x| (x / 7, x % 7)).filter(|(a, b)| a < b && rng.bool()).collect();
    let mut cost = Expr::from(0);
    for (bin, &used) in used.iter().enumerate() {
        let is_odd = odd == Some(bin);
        let room = if is_graph { 99 } else { 10 } + 9 * i32::from(is_odd && is_roomier);
        let load: Expr = put.iter().zip(&sizes).map(|(row, &size)| size * row[bin]).sum();
        model.require("fits", load.le(room * used));
        for &(a, b) in edges.iter().filter(|_| is_graph) {
            model.require("apart", (put[a][bin] + put[b][bin]).le(used));
        }
        cost += if is_odd && !is_roomier { 1 } else { 3 } * used;
    }
    model.minimize(cost);
    model
}

#[test]
fn breaking_the_symmetry_of_bins_keeps_the_optimum() {
    let mut broken = 0;
    for seed in 0..60 {
        let odd = (seed % 3 == 0).then_some(seed as usize / 3 % 6);
        let document = Document::from(packing(&mut Rng::with_seed(seed), seed % 2 == 0, odd));
        let [with, without] = [by_highs(), by_highs().without(Shortcut::Symmetry)]
            .map(|options| document.solve(&options).unwrap());
        assert_eq!(
            (with.status(), with.bound()),
            (without.status(), without.bound()),
            "seed {seed}"
        );
        let is_broken = !with.workings().recognised.is_empty();
        assert!(!(is_broken && odd.is_some()) && without.workings().recognised.is_empty());
        broken += usize::from(is_broken);
    }
    assert!(broken > 20, "{broken}");
}
