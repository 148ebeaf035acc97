//! The travelling salesman by lazy constraints: solve, forbid the subtours that turn up, and solve again.

use puzzlemip::{Error, Expr, Model};

const CITIES: [(f64, f64); 8] =
    [(0., 0.), (4., 1.), (9., 0.), (10., 6.), (6., 4.), (5., 9.), (1., 7.), (3., 4.)];

fn distance(from: usize, to: usize) -> f64 {
    (CITIES[from].0 - CITIES[to].0).hypot(CITIES[from].1 - CITIES[to].1)
}

/// The cycles of a permutation.
fn cycles(next: &[usize]) -> Vec<Vec<usize>> {
    let mut cycles: Vec<Vec<usize>> = Vec::new();
    for first in 0..next.len() {
        if !cycles.iter().any(|cycle| cycle.contains(&first)) {
            cycles.push(
                std::iter::successors(Some(first), |&city| Some(next[city]).filter(|&city| city != first))
                    .collect(),
            );
        }
    }
    cycles
}

fn shortest_tour() -> Result<(Vec<usize>, f64), Error> {
    let (mut model, cities) = (Model::new(), || 0..CITIES.len());
    let go: Vec<Vec<_>> =
        cities().map(|from| cities().map(|to| model.binary(format!("go[{from},{to}]"))).collect()).collect();
    for city in cities() {
        model.require(format!("leave {city}"), go[city].iter().sum::<Expr>().equals(1) & !go[city][city]);
        model.require(format!("enter {city}"), go.iter().map(|from| from[city]).sum::<Expr>().equals(1));
    }
    let arcs = || cities().flat_map(|from| cities().map(move |to| (from, to)));
    model.minimize(arcs().map(|(from, to)| distance(from, to) * go[from][to]).sum::<Expr>());

    loop {
        let best = model.solve()?.optimal().expect("there is always a tour");
        let next: Vec<usize> =
            arcs().filter(|&(from, to)| best.holds(go[from][to])).map(|(_, to)| to).collect();
        let mut found = cycles(&next);
        println!("length {:.3}: {found:?}", best.objective());
        if found.len() == 1 {
            return Ok((found.remove(0), best.objective()));
        }
        for cycle in found {
            let inside = arcs().filter(|(from, to)| cycle.contains(from) && cycle.contains(to));
            model.require(
                format!("no subtour {cycle:?}"),
                inside.map(|(from, to)| go[from][to]).sum::<Expr>().lt(cycle.len() as f64),
            );
        }
    }
}

fn main() -> Result<(), Error> {
    let (tour, length) = shortest_tour()?;
    println!("the shortest tour is {tour:?}, of length {length:.3}");
    Ok(())
}

#[test]
fn no_tour_is_shorter() {
    fn shortest(here: usize, left: &[usize]) -> f64 {
        let via = |&next: &usize| {
            distance(here, next)
                + shortest(next, &left.iter().copied().filter(|&city| city != next).collect::<Vec<_>>())
        };
        left.iter().map(via).reduce(f64::min).unwrap_or(distance(here, 0))
    }
    assert!((shortest_tour().unwrap().1 - shortest(0, &[1, 2, 3, 4, 5, 6, 7])).abs() < 1e-9);
}
