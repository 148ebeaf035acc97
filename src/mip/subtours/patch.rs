//! Joins subtours into one tour, each time where that costs least (Karp).
//!
//! ```text
//! before   a → b in one subtour, and c → d in another
//! after    a → d and c → b
//! ```

use crate::mip::Mip;
use crate::mip::reformulate::Tour;

/// Each node's successor. None if the point's arcs are not whole, or if the arcs to join them lack.
pub fn one_tour(tour: &Tour, values: &[f64], mip: &Mip) -> Option<Vec<usize>> {
    let mut cost_of_column = vec![0.0; mip.columns.len()];
    for &(column, cost) in &mip.objective.terms {
        cost_of_column[column as usize] = mip.sense.sign() * cost;
    }
    let mut costs = vec![vec![None; tour.nodes]; tour.nodes];
    let mut next = vec![None; tour.nodes];
    for arc in &tour.arcs {
        costs[arc.from][arc.to] = Some(arc.is_taken.value(&cost_of_column) - arc.is_taken.constant);
        if arc.is_taken.value(values) > 0.9 {
            next[arc.from] = Some(arc.to);
        }
    }
    let mut next: Vec<usize> = next.into_iter().collect::<Option<_>>()?;
    loop {
        let mut is_joined = vec![false; tour.nodes];
        let mut node = 0;
        while !std::mem::replace(&mut is_joined[node], true) {
            node = next[node];
        }
        let (joined, apart): (Vec<_>, Vec<_>) = (0..tour.nodes).partition(|&node| is_joined[node]);
        if apart.is_empty() {
            return Some(next);
        }
        let exchange = |a: usize, c: usize| {
            let [b, d] = [next[a], next[c]];
            Some((costs[a][d]? + costs[c][b]? - costs[a][b]? - costs[c][d]?, a, c))
        };
        let exchanges =
            joined.iter().flat_map(|&a| apart.iter().filter_map(move |&c| exchange(a, c)));
        let (_, a, c) = exchanges.min_by(|x, y| x.0.total_cmp(&y.0))?;
        next.swap(a, c);
    }
}
