//! Finds sets of nodes that a fractional tour leaves less than once, by the minimum cut algorithm
//! of Stoer and Wagner.

use crate::mip::reformulate::Tour;

/// A set is left and entered this much at most, in all, where a tour would do so twice.
const CLEARLY_BELOW_TWO: f64 = 1.99;

/// For each such set, whether each node is in it. Of a set and its complement, this is the smaller.
pub fn subtours(tour: &Tour, values: &[f64]) -> Vec<Vec<bool>> {
    let mut weights = vec![vec![0.0; tour.nodes]; tour.nodes];
    for arc in &tour.arcs {
        let share = arc.is_taken.value(values);
        weights[arc.from][arc.to] += share;
        weights[arc.to][arc.from] += share;
    }
    // Each node is in the group of this one.
    let mut leaders: Vec<usize> = (0..tour.nodes).collect();
    let mut groups = leaders.clone();
    let mut found: Vec<Vec<bool>> = Vec::new();
    while groups.len() > 1 {
        let ([before, last], cut) = last_two(&groups, &weights);
        let size = leaders.iter().filter(|&&leader| leader == last).count();
        let set =
            leaders.iter().map(|&leader| (leader == last) == (2 * size <= tour.nodes)).collect();
        if cut < CLEARLY_BELOW_TWO && !found.contains(&set) {
            found.push(set);
        }
        groups.retain(|&group| group != last);
        for &group in &groups {
            weights[before][group] += weights[last][group];
            weights[group][before] = weights[before][group];
        }
        for leader in leaders.iter_mut().filter(|leader| **leader == last) {
            *leader = before;
        }
    }
    found
}

/// Adds the groups one by one, each time that which is most tightly tied to those so far. Returns
/// the last two, and the weight that ties the very last.
fn last_two(groups: &[usize], weights: &[Vec<f64>]) -> ([usize; 2], f64) {
    let mut left: Vec<(usize, f64)> = groups.iter().map(|&group| (group, 0.0)).collect();
    let mut ending = ([groups[0]; 2], 0.0);
    while let Some(tightest) = (0..left.len()).max_by(|&a, &b| left[a].1.total_cmp(&left[b].1)) {
        let (group, tie) = left.swap_remove(tightest);
        ending = ([ending.0[1], group], tie);
        for (other, tie) in &mut left {
            *tie += weights[group][*other];
        }
    }
    ending
}
