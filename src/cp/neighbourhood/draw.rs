//! Picks the variables that a neighbourhood sets free.
//!
//! In a schedule these are starts of tasks, and the others keep their order. In any other problem
//! they are the model's own variables, and the others keep their values.

use fastrand::Rng;

use crate::cp::problem::{CpProblem, Edge, Literal};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Starts that lie next to each other in time.
    Window,
    /// Starts that compete with a few others, within a wider window.
    Rivals,
    /// Variables that share constraints which always hold, such as the steps of some jobs.
    Linked,
    Random,
}

impl Kind {
    pub fn first_size(self) -> f64 {
        if self == Kind::Window { 60.0 } else { 30.0 }
    }

    /// Whether a free task may pass tasks that are not free.
    pub fn reinserts(self) -> bool {
        matches!(self, Kind::Linked | Kind::Random)
    }
}

/// What is worked out once about a problem.
pub struct Layout {
    pub is_schedule: bool,
    /// The variables that can be drawn.
    pub decisions: Vec<usize>,
    /// The differences, each with its guard.
    pub edges: Vec<(Edge, Literal)>,
    /// The positions of the other inequalities.
    pub sums: Vec<usize>,
    /// Groups of variables that share a constraint, and for each variable its groups.
    groups: Vec<Vec<usize>>,
    groups_of: Vec<Vec<usize>>,
    is_decision: Vec<bool>,
}

impl Layout {
    pub fn of(problem: &CpProblem) -> Self {
        let goal = problem.objective.map(|goal| goal.variable);
        let starts = problem.starts();
        let is_schedule = !starts.is_empty();
        let mut decisions = if is_schedule { starts } else { (0..problem.declared).collect() };
        decisions.retain(|&x| Some(x) != goal && problem.ranges[x].width() > Some(0));
        let mut is_decision = vec![false; problem.ranges.len()];
        for &variable in &decisions {
            is_decision[variable] = true;
        }

        let mut edges = Vec::new();
        let mut sums = Vec::new();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for (position, inequality) in problem.inequalities.iter().enumerate() {
            match inequality.as_edge() {
                Some(edge) => edges.push((edge, inequality.guard)),
                None => sums.push(position),
            }
            let variables = inequality.terms.iter().map(|term| term.0);
            if inequality.guard == Literal::TRUE && variables.clone().all(|x| Some(x) != goal) {
                groups.push(variables.collect());
            }
        }
        if !is_schedule {
            let variables =
                |clause: &Vec<Literal>| clause.iter().filter_map(|x| x.variable()).collect();
            groups.extend(problem.clauses.iter().map(variables));
        }
        let mut groups_of = vec![Vec::new(); problem.ranges.len()];
        for (position, group) in groups.iter().enumerate() {
            for &variable in group {
                groups_of[variable].push(position);
            }
        }
        Self { is_schedule, decisions, edges, sums, groups, groups_of, is_decision }
    }

    pub fn count(&self) -> usize {
        self.decisions.len()
    }

    pub fn kinds(&self) -> &'static [Kind] {
        const ALL: [Kind; 4] = [Kind::Linked, Kind::Random, Kind::Window, Kind::Rivals];
        if self.is_schedule { &ALL } else { &ALL[..2] }
    }

    /// Whether each of the problem's variables is free.
    pub fn draw(&self, kind: Kind, size: usize, point: &[i64], random: &mut Rng) -> Vec<bool> {
        let size = size.min(self.count());
        let drawn = match kind {
            _ if size == 0 => Vec::new(),
            Kind::Window => self.window(size, point, random),
            Kind::Rivals => self.rivals(size, point, random),
            Kind::Linked => self.linked(size, random),
            Kind::Random => random.choose_multiple(self.decisions.iter().copied(), size),
        };
        let mut is_free = vec![false; point.len()];
        for variable in drawn {
            is_free[variable] = true;
        }
        is_free
    }

    /// The first and the last tasks are drawn as often as the others.
    fn window(&self, size: usize, point: &[i64], random: &mut Rng) -> Vec<usize> {
        let mut by_time = self.decisions.clone();
        by_time.sort_unstable_by_key(|&start| point[start]);
        let middle = random.usize(..by_time.len());
        let first = middle.saturating_sub(size / 2).min(by_time.len() - size);
        by_time[first..first + size].to_vec()
    }

    fn rivals(&self, size: usize, point: &[i64], random: &mut Rng) -> Vec<usize> {
        let wide = (size * random.usize(2..=5)).min(self.count());
        let mut window = self.window(wide, point, random);
        random.shuffle(&mut window);
        let mut turn_of = vec![usize::MAX; point.len()];
        for (turn, &start) in window.iter().enumerate() {
            turn_of[start] = turn;
        }
        // Each start is drawn together with the first of its rivals.
        let mut drawn_at = turn_of.clone();
        for (edge, _) in self.edges.iter().filter(|(_, guard)| *guard != Literal::TRUE) {
            drawn_at[edge.to] = drawn_at[edge.to].min(turn_of[edge.from]);
        }
        window.sort_by_key(|&start| drawn_at[start]);
        window.truncate(size);
        window
    }

    fn linked(&self, size: usize, random: &mut Rng) -> Vec<usize> {
        let mut is_seen = vec![false; self.groups_of.len()];
        let mut is_group_seen = vec![false; self.groups.len()];
        let mut seeds = self.decisions.clone();
        random.shuffle(&mut seeds);
        let mut frontier = Vec::new();
        let mut drawn = Vec::new();
        while drawn.len() < size {
            let next = match frontier.len() {
                0 => seeds.pop(),
                count => Some(frontier.swap_remove(random.usize(..count))),
            };
            let Some(variable) = next else { break };
            if std::mem::replace(&mut is_seen[variable], true) {
                continue;
            }
            drawn.extend(self.is_decision[variable].then_some(variable));
            for &group in &self.groups_of[variable] {
                if !std::mem::replace(&mut is_group_seen[group], true) {
                    frontier.extend(&self.groups[group]);
                }
            }
        }
        drawn
    }
}
