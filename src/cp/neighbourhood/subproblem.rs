//! The problem that is left when a solution is kept outside a neighbourhood.
//!
//! In a schedule, each choice of an order that is kept becomes a plain precedence. Most tasks then
//! only come before the free ones, or only after them. They are left out, and their longest paths
//! stay as earliest starts and as gaps to the goal:
//!
//! ```text
//! before   a + 2 ≤ x;  x + 3 ≤ y or y + 3 ≤ x;  y + 3 ≤ b;  b + 4 ≤ goal
//! after    2 ≤ x;      x + 3 ≤ y or y + 3 ≤ x;  y + 7 ≤ goal
//! ```
//!
//! The subproblem's goal thus counts only the paths through free tasks. Shortening those is
//! progress even while another path is as long.

use super::draw::{Kind, Layout};
use super::paths::Paths;
use crate::cp::globals::{Source, Task};
use crate::cp::problem::{CpProblem, Edge, Inequality, Literal, Range};
use crate::model::Part;

/// On a resource, a task that is not free stays before this many of the tasks that follow it.
const FOLLOWERS: usize = 12;

pub struct Subproblem {
    pub problem: CpProblem,
    /// For each of its variables, the original one.
    originals: Vec<usize>,
    paths: Paths,
    /// The least value of each original variable.
    least: Vec<i64>,
}

impl Subproblem {
    /// Its solutions are at least as good as the point.
    pub fn around(
        point: &[i64],
        (kind, is_free): (Kind, &[bool]),
        whole: &CpProblem,
        layout: &Layout,
    ) -> Self {
        let is_kept = kept_values(point, kind, is_free, layout);
        let value_of = |literal: Literal| match literal.variable() {
            Some(variable) if is_kept[variable] => Literal::Constant(literal.holds_at(point)),
            _ => literal,
        };
        let (mut rest, mut plain) = undecided(whole, layout, value_of);
        plain.extend(orders_on_resources(whole, point, is_free));
        let paths = Paths::new(&plain, point);

        let goal = whole.objective.map(|goal| goal.variable);
        let end = |variable: usize, sign: i128| match whole.ranges[variable].end(sign) {
            Some(end) if !is_kept[variable] && (sign < 0 || Some(variable) != goal) => end as i64,
            _ => point[variable],
        };
        let mut least: Vec<i64> = (0..point.len()).map(|variable| end(variable, -1)).collect();
        let mut negated_most: Vec<i64> =
            (0..point.len()).map(|variable| -end(variable, 1)).collect();
        paths.push_forward(&mut least, |time, gap| time + gap);
        paths.push_backward(&mut negated_most, |time, gap| time + gap);

        let mut stays = vec![false; point.len()];
        for variable in rest.variables() {
            stays[variable] = true;
        }
        let sink = goal.filter(|&goal| !stays[goal] && paths.edges.iter().all(|x| x.from != goal));
        if let Some(goal) = goal {
            stays[goal] = sink.is_none();
        }
        add_those_between(&mut stays, &paths);
        let between = paths.edges.iter().filter(|edge| stays[edge.from] && stays[edge.to]);
        rest.inequalities.extend(between.map(|&edge| inequality(edge, Literal::TRUE)));
        if let Some(sink) = sink {
            rest.inequalities.extend(tails(sink, &stays, &paths));
            stays[sink] = true;
        }

        let originals: Vec<usize> = (0..point.len()).filter(|&variable| stays[variable]).collect();
        let range = |&variable: &usize| {
            let lower = if Some(variable) == sink { end(variable, -1) } else { least[variable] };
            Range::between(lower.into(), (-negated_most[variable]).into())
        };
        rest.ranges = originals.iter().map(range).collect();
        rest.declared = originals.partition_point(|&variable| variable < whole.declared);
        rest.objective = whole.objective;
        rest.renumber(|variable| originals.partition_point(|&other| other < variable));
        Self { problem: rest, originals, paths, least }
    }

    /// A solution of this problem, as one of the whole. What was left out is as early as it can be.
    pub fn filled_in(&self, solution: &[i64]) -> Vec<i64> {
        let mut point = self.least.clone();
        for (&variable, &value) in self.originals.iter().zip(solution) {
            point[variable] = point[variable].max(value);
        }
        self.paths.push_forward(&mut point, |time, gap| time + gap);
        point
    }
}

/// Whether each variable keeps its value.
fn kept_values(point: &[i64], kind: Kind, is_free: &[bool], layout: &Layout) -> Vec<bool> {
    let mut is_kept = vec![false; point.len()];
    if !layout.is_schedule {
        for &variable in &layout.decisions {
            is_kept[variable] = !is_free[variable];
        }
        return is_kept;
    }
    for &(edge, guard) in &layout.edges {
        let Some(switch) = guard.variable() else { continue };
        is_kept[switch] |= match [is_free[edge.from], is_free[edge.to]] {
            [false, false] => true,
            [true, true] => false,
            _ => !kind.reinserts() && guard.holds_at(point),
        };
    }
    is_kept
}

/// The constraints that the kept values leave open, without ranges; and apart from them, the
/// differences that are now sure to hold.
fn undecided(
    whole: &CpProblem,
    layout: &Layout,
    value_of: impl Fn(Literal) -> Literal,
) -> (CpProblem, Vec<Edge>) {
    let mut rest = CpProblem::new();
    for clause in &whole.clauses {
        let literals = clause.iter().map(|&literal| value_of(literal));
        if literals.clone().all(|literal| literal != Literal::TRUE) {
            rest.clauses.push(literals.filter(|&literal| literal != Literal::FALSE).collect());
        }
    }
    let mut plain = Vec::new();
    for &(edge, guard) in &layout.edges {
        match value_of(guard) {
            Literal::TRUE => plain.push(edge),
            Literal::FALSE => {}
            guard => rest.inequalities.push(inequality(edge, guard)),
        }
    }
    for sum in layout.sums.iter().map(|&position| &whole.inequalities[position]) {
        let guard = value_of(sum.guard);
        rest.inequalities
            .extend((guard != Literal::FALSE).then(|| Inequality { guard, ..sum.clone() }));
    }
    rest.resources.extend(whole.resources.iter().filter(|each| !each.is_implied()).cloned());
    rest.tables.clone_from(&whole.tables);
    (rest, plain)
}

/// The tasks on a `Cumulative` that are not free keep their order, as far as they have one.
fn orders_on_resources(whole: &CpProblem, point: &[i64], is_free: &[bool]) -> Vec<Edge> {
    let mut edges = Vec::new();
    for resource in whole.resources.iter().filter(|each| each.source == Source::Cumulative) {
        let is_kept = |task: &&Task| task.start.factor == 1 && !is_free[task.start.variable];
        let mut tasks: Vec<&Task> = resource.tasks.iter().filter(is_kept).collect();
        tasks.sort_unstable_by_key(|task| task.start.value(point));
        for task in &tasks {
            let length = task.length.value(point);
            let end = task.start.value(point) + length;
            let first = tasks.partition_point(|other| other.start.value(point) < end);
            edges.extend(tasks[first..].iter().take(FOLLOWERS).map(|follower| Edge {
                from: task.start.variable,
                to: follower.start.variable,
                gap: task.start.offset + length - follower.start.offset,
            }));
        }
    }
    edges.retain(|edge| edge.from != edge.to);
    edges
}

/// A variable on a path from one that stays to another must stay too.
fn add_those_between(stays: &mut [bool], paths: &Paths) {
    let [mut is_after, mut is_before] = [stays.to_vec(), stays.to_vec()];
    paths.push_forward(&mut is_after, |is_reached, _| is_reached);
    paths.push_backward(&mut is_before, |is_reached, _| is_reached);
    for (variable, stays) in stays.iter_mut().enumerate() {
        *stays = is_after[variable] && is_before[variable];
    }
}

/// For each variable that stays, its longest path to the sink.
fn tails(sink: usize, stays: &[bool], paths: &Paths) -> Vec<Inequality> {
    let mut tails = vec![None; stays.len()];
    tails[sink] = Some(0);
    paths.push_backward(&mut tails, |tail, gap| tail.map(|tail| tail + gap));
    let leaving = paths.edges.iter().filter(|edge| stays[edge.from] && !stays[edge.to]);
    let to_sink = |edge: &Edge| Some(Edge { to: sink, gap: edge.gap + tails[edge.to]?, ..*edge });
    leaving.filter_map(to_sink).map(|edge| inequality(edge, Literal::TRUE)).collect()
}

fn inequality(Edge { from, to, gap }: Edge, guard: Literal) -> Inequality {
    let terms = vec![(from, 1), (to, -1)];
    Inequality { guard, terms, limit: (-gap).into(), part: Part::Objective }
}
