//! The travelling salesman by lazy constraints: solve, forbid the subtours that turn up, and solve
//! again. It prints each round's cycles, and then the shortest tour.

use puzzlemip::{Error, Expr, Model, Var};

const CITIES: [(f64, f64); 8] =
    [(0., 0.), (4., 1.), (9., 0.), (10., 6.), (6., 4.), (5., 9.), (1., 7.), (3., 4.)];

fn distance(from: usize, to: usize) -> f64 {
    let (from_x, from_y) = CITIES[from];
    let (to_x, to_y) = CITIES[to];
    (from_x - to_x).hypot(from_y - to_y)
}

fn cities() -> std::ops::Range<usize> {
    0..CITIES.len()
}

/// Every pair of a city to come from and a city to go to.
fn arcs() -> impl Iterator<Item = (usize, usize)> {
    cities().flat_map(|from| cities().map(move |to| (from, to)))
}

/// The cycles of a permutation.
fn cycles(next: &[usize]) -> Vec<Vec<usize>> {
    let mut cycles: Vec<Vec<usize>> = Vec::new();
    for first in cities() {
        if cycles.iter().any(|cycle| cycle.contains(&first)) {
            continue;
        }
        let mut cycle = vec![first];
        let mut city = next[first];
        while city != first {
            cycle.push(city);
            city = next[city];
        }
        cycles.push(cycle);
    }
    cycles
}

fn shortest_tour() -> Result<(Vec<usize>, f64), Error> {
    let mut model = Model::new();
    let mut go: Vec<Vec<Var>> = Vec::new();
    for from in cities() {
        go.push(cities().map(|to| model.binary(format!("go[{from},{to}]"))).collect());
    }
    for city in cities() {
        let departures: Expr = go[city].iter().sum();
        let arrivals: Expr = go.iter().map(|from| from[city]).sum();
        model.require(format!("leave {city}"), departures.equals(1) & !go[city][city]);
        model.require(format!("enter {city}"), arrivals.equals(1));
    }
    model.minimize(arcs().map(|(from, to)| distance(from, to) * go[from][to]).sum::<Expr>());

    loop {
        let best = model.solve()?.optimal().expect("there is always a tour");
        let taken = arcs().filter(|&(from, to)| best.holds(go[from][to]));
        let next: Vec<usize> = taken.map(|(_, to)| to).collect();
        let mut found = cycles(&next);
        println!("length {:.3}: {found:?}", best.objective());
        if found.len() == 1 {
            return Ok((found.remove(0), best.objective()));
        }
        // A cycle through k cities takes k arcs among them, so allow fewer.
        for cycle in found {
            let inside = arcs().filter(|(from, to)| cycle.contains(from) && cycle.contains(to));
            let taken_inside: Expr = inside.map(|(from, to)| go[from][to]).sum();
            model.require(format!("no subtour {cycle:?}"), taken_inside.lt(cycle.len() as f64));
        }
    }
}

fn main() -> Result<(), Error> {
    let (tour, length) = shortest_tour()?;
    println!("the shortest tour is {tour:?}, of length {length:.3}");
    Ok(())
}

/// The shortest way to city 0 through all of the unvisited cities, by trying every order.
#[cfg(test)]
fn shortest_way_home(here: usize, unvisited: &[usize]) -> f64 {
    if unvisited.is_empty() {
        return distance(here, 0);
    }
    let mut shortest = f64::INFINITY;
    for &next in unvisited {
        let rest: Vec<usize> = unvisited.iter().copied().filter(|&city| city != next).collect();
        shortest = shortest.min(distance(here, next) + shortest_way_home(next, &rest));
    }
    shortest
}

#[test]
fn no_tour_is_shorter() {
    let (_, length) = shortest_tour().unwrap();
    assert!((length - shortest_way_home(0, &[1, 2, 3, 4, 5, 6, 7])).abs() < 1e-9);
}
