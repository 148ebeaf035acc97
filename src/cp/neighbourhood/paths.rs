//! Longest paths over precedences that always hold, and that a known solution satisfies.

use crate::cp::problem::Edge;

/// Of the edges from one variable, this many are followed to find others that they make needless.
const MOST_FOLLOWED: usize = 16;

/// Edges in the order of the solution's times, so that one pass follows nearly every path.
pub struct Paths {
    pub edges: Vec<Edge>,
}

impl Paths {
    /// Leaves out most edges that follow from two others. Of the edges between the n tasks of a
    /// machine, that keeps n − 1.
    pub fn new(edges: &[Edge], point: &[i64]) -> Self {
        let leaving = Leaving::of(edges, point.len());
        let mut sources: Vec<usize> =
            (0..point.len()).filter(|&from| !leaving.from(from).is_empty()).collect();
        sources.sort_unstable_by_key(|&from| point[from]);
        // The source that last reached each variable in two steps, and by what gap.
        let mut reached = vec![(usize::MAX, 0); point.len()];
        let mut kept = Vec::new();
        let mut own = Vec::new();
        for from in sources {
            own.extend_from_slice(leaving.from(from));
            for _ in 0..MOST_FOLLOWED {
                let nearest = own.iter().min_by_key(|edge| (point[edge.to], -edge.gap));
                let Some(&first) = nearest else { break };
                kept.push(first);
                reached[first.to] = (from, first.gap);
                // Only steps that go forward in time count, so that no two edges replace each
                // other.
                let is_forward = |edge: &Edge| point[edge.from] < point[edge.to];
                for next in
                    leaving.from(first.to).iter().filter(|x| is_forward(&first) && is_forward(x))
                {
                    reached[next.to] = (from, first.gap + next.gap);
                }
                own.retain(|edge| reached[edge.to].0 != from || reached[edge.to].1 < edge.gap);
            }
            kept.append(&mut own);
        }
        Self { edges: kept }
    }

    /// Raises each value to what the edges into it demand. `step` carries a value along a gap.
    pub fn push_forward<T: Ord + Copy>(&self, values: &mut [T], step: impl Fn(T, i64) -> T) {
        push(self.edges.iter().copied(), values, step);
    }

    /// The same, against the direction of the edges.
    pub fn push_backward<T: Ord + Copy>(&self, values: &mut [T], step: impl Fn(T, i64) -> T) {
        let reversed = |edge: &Edge| Edge { from: edge.to, to: edge.from, gap: edge.gap };
        push(self.edges.iter().rev().map(reversed), values, step);
    }
}

/// This ends, since edges that a solution satisfies have no cycle of positive length.
fn push<T: Ord + Copy>(
    edges: impl Iterator<Item = Edge> + Clone,
    values: &mut [T],
    step: impl Fn(T, i64) -> T,
) {
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for Edge { from, to, gap } in edges.clone() {
            let demanded = step(values[from], gap);
            if demanded > values[to] {
                values[to] = demanded;
                has_changed = true;
            }
        }
    }
}

/// The edges, grouped by the variable that they leave.
struct Leaving {
    edges: Vec<Edge>,
    starts: Vec<u32>,
}

impl Leaving {
    fn of(edges: &[Edge], variables: usize) -> Self {
        let mut starts = vec![0; variables + 1];
        for edge in edges {
            starts[edge.from] += 1;
        }
        for variable in 0..variables {
            starts[variable + 1] += starts[variable];
        }
        let mut grouped = edges.to_vec();
        for &edge in edges {
            starts[edge.from] -= 1;
            grouped[starts[edge.from] as usize] = edge;
        }
        Self { edges: grouped, starts }
    }

    fn from(&self, variable: usize) -> &[Edge] {
        &self.edges[self.starts[variable] as usize..self.starts[variable + 1] as usize]
    }
}
