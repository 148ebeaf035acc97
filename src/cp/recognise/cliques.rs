//! Grows cliques in the graph of tasks that cannot overlap, and makes a resource of each.
//!
//! Tasks also count as joined if a chain of precedences orders them, as two steps of one job.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::pairs::{Graph, Item, Pair};
use super::precedences::{Precedence, Precedences};
use crate::base::error::Result;
use crate::cp::globals::{Resource, Source, Task, Term};
use crate::cp::problem::{CpProblem, Literal};

/// Two tasks need no more than their own `or`.
const SMALLEST: usize = 3;
/// The search ends once it has looked this many times at each pair, on average.
const LOOKS_PER_PAIR: usize = 50;
/// Of the statements about two tasks, this many are read.
const MOST_STATEMENTS: usize = 4;
/// Stands for a gap that is not known.
const NO_GAP: i128 = i64::MIN as i128 / 4;

/// For each two items of a clique, how far the second must come after the first, if it does come
/// later. None if it never does.
type Gaps = Vec<Vec<Option<i128>>>;

/// For each item of a pair, the precedence that puts it first on some axis.
type Ways<'p> = fn(&Pair<'p>) -> Option<[Precedence<'p>; 2]>;

struct Cliques<'a, 'p> {
    graph: &'a Graph<'p>,
    precedences: &'a mut Precedences<'p>,
    neighbours: Vec<Vec<usize>>,
    /// By their items, the smaller first. A model may state more than one for two items.
    pairs: FxHashMap<[usize; 2], SmallVec<[&'a Pair<'p>; 1]>>,
    chains: FxHashMap<(usize, Literal), FxHashMap<usize, i128>>,
    looks: usize,
}

pub fn resources<'p>(
    graph: &Graph<'p>,
    problem: &CpProblem,
    precedences: &mut Precedences<'p>,
) -> Result<Vec<Resource>> {
    let mut cliques = Cliques::of(graph, precedences);
    let mut covered = FxHashSet::default();
    let mut resources = Vec::new();
    for pair in &graph.pairs {
        if covered.contains(&pair.statement) || cliques.looks > LOOKS_PER_PAIR * graph.pairs.len() {
            continue;
        }
        let clique = cliques.grown_from(pair)?;
        let inside = two_of(&clique).flat_map(|items| cliques.pairs(items));
        let statements: Vec<usize> = inside.map(|pair| pair.statement).collect();
        // A clique that mostly repeats others would only cost time.
        let new = statements.iter().filter(|statement| !covered.contains(*statement)).count();
        if new < SMALLEST - 1 || 2 * new < statements.len() {
            continue;
        }
        let resource = match pair.across {
            None => Some((cliques.machine(&clique)?, Term::ONE)),
            Some(_) => cliques.rectangles(&clique, problem)?,
        };
        if let Some((tasks, room)) = resource.filter(|(tasks, _)| tasks.len() >= SMALLEST) {
            let source = if pair.across.is_some() { Source::Rectangles } else { Source::Machine };
            resources.push(Resource { tasks, room, source, part: pair.part });
            covered.extend(statements);
        }
    }
    Ok(resources)
}

fn two_of(items: &[usize]) -> impl Iterator<Item = [usize; 2]> {
    let with_earlier = |(place, &item)| items[..place].iter().map(move |&other| [other, item]);
    items.iter().enumerate().flat_map(with_earlier)
}

impl<'a, 'p> Cliques<'a, 'p> {
    fn of(graph: &'a Graph<'p>, precedences: &'a mut Precedences<'p>) -> Self {
        let mut neighbours = vec![Vec::new(); graph.items.len()];
        let mut pairs: FxHashMap<_, SmallVec<_>> = FxHashMap::default();
        for pair in &graph.pairs {
            let [a, b] = pair.items;
            let known = pairs.entry([a.min(b), a.max(b)]).or_default();
            if known.is_empty() {
                neighbours[a].push(b);
                neighbours[b].push(a);
            }
            known.push(pair);
        }
        Self { graph, precedences, neighbours, pairs, chains: FxHashMap::default(), looks: 0 }
    }

    fn pairs(&self, [a, b]: [usize; 2]) -> &[&'a Pair<'p>] {
        self.pairs.get(&[a.min(b), a.max(b)]).map_or(&[], |pairs| pairs)
    }

    fn grown_from(&mut self, pair: &Pair) -> Result<Vec<usize>> {
        let mut clique = pair.items.to_vec();
        let candidates = pair.items.map(|item| self.neighbours[item].clone()).concat();
        'candidates: for candidate in candidates {
            self.looks += 1;
            if clique.contains(&candidate) {
                continue;
            }
            for &member in &clique {
                self.looks += 1;
                let is_joined = !self.pairs([member, candidate]).is_empty()
                    || self.chained_gap([member, candidate])?.is_some()
                    || self.chained_gap([candidate, member])?.is_some();
                if !is_joined {
                    continue 'candidates;
                }
            }
            clique.push(candidate);
        }
        Ok(clique)
    }

    /// How far a chain of precedences puts the second task after the first, if one does.
    fn chained_gap(&mut self, items: [usize; 2]) -> Result<Option<i128>> {
        let [first, second] = items.map(|item| self.graph.items[item]);
        if first.across.is_some() {
            return Ok(None);
        }
        self.gap_by_chain(first.start, first.presence, second.start)
            .map(|gap| gap.filter(|&g| g > 0))
    }

    fn gap_by_chain(&mut self, from: usize, presence: Literal, to: usize) -> Result<Option<i128>> {
        if !self.chains.contains_key(&(from, presence)) {
            self.chains.insert((from, presence), self.precedences.chain_from(from, presence)?);
        }
        Ok(self.chains[&(from, presence)].get(&to).copied())
    }

    /// On one axis, which `ways` picks from a pair and `start` from an item.
    fn gaps(&mut self, clique: &[usize], ways: Ways<'p>, start: fn(Item) -> usize) -> Result<Gaps> {
        let mut gaps = vec![vec![None; clique.len()]; clique.len()];
        // Each item's gaps are found together, since they all assume its presence.
        let mut stated = vec![vec![SmallVec::<[i128; 1]>::new(); clique.len()]; clique.len()];
        for (x, &first) in clique.iter().enumerate() {
            let item = self.graph.items[first];
            for (y, &second) in clique.iter().enumerate().filter(|other| other.0 != x) {
                let most = if item.across.is_some() { 1 } else { MOST_STATEMENTS };
                let way = |pair: &&Pair<'p>| Some(ways(pair)?[usize::from(pair.items[0] != first)]);
                let ways: Vec<_> =
                    self.pairs([first, second]).iter().take(most).filter_map(way).collect();
                if ways.is_empty() {
                    gaps[x][y] = self.chained_gap([first, second])?;
                }
                for way in ways {
                    let gap = self.precedences.gap(way, start(item), item.presence)?;
                    stated[x][y].push(gap.unwrap_or(NO_GAP));
                }
            }
        }
        for [x, y] in two_of(&Vec::from_iter(0..clique.len())) {
            let statements = stated[x][y].iter().zip(&stated[y][x]).map(|(&a, &b)| [a, b]);
            if let Some([there, back]) = statements.reduce(together) {
                (gaps[x][y], gaps[y][x]) = (Some(there), Some(back));
            }
        }
        Ok(gaps)
    }

    fn machine(&mut self, clique: &[usize]) -> Result<Vec<Task>> {
        let extents = extents(&self.gaps(clique, |pair| Some(pair.along), |item| item.start)?);
        let task = |(&item, extent): (_, Option<Extent>)| {
            Some(extent?.of(self.graph.items[item], Term::ONE))
        };
        Ok(clique.iter().zip(extents).filter_map(task).collect())
    }

    /// Rectangles that overlap along one axis lie side by side on the other. So there they share
    /// the room between the lowest floor and the highest ceiling, which may be the goal.
    fn rectangles(
        &mut self,
        clique: &[usize],
        problem: &CpProblem,
    ) -> Result<Option<(Vec<Task>, Term)>> {
        let across = |item: Item| item.across.unwrap_or(item.start);
        let lengths = extents(&self.gaps(clique, |pair| Some(pair.along), |item| item.start)?);
        let widths = extents(&self.gaps(clique, |pair| pair.across, across)?);
        let goal = problem.objective.map(|goal| goal.variable);
        let mut tasks = Vec::new();
        let [mut floor, mut ceiling] = [i64::MAX, i64::MIN];
        let mut below_goal = goal.map(|_| i64::MAX);
        for ((&item, length), width) in clique.iter().zip(lengths).zip(widths) {
            let item = self.graph.items[item];
            let range = self.precedences.range(across(item), item.presence)?;
            let (Some(length), Some(width), Some((lower, upper))) = (length, width, range) else {
                continue;
            };
            tasks.push(length.of(item, Term::constant(width.before + width.after)));
            floor = floor.min(lower - width.before);
            ceiling = ceiling.max(upper + width.after);
            let gap = goal.map(|goal| self.gap_by_chain(across(item), item.presence, goal));
            let gap = gap.transpose()?.flatten();
            below_goal =
                below_goal.zip(gap).map(|(least, gap)| least.min(gap as i64 - width.after));
        }
        if tasks.is_empty() {
            return Ok(None);
        }
        let room = match goal.zip(below_goal) {
            Some((goal, margin)) => Term::of(goal).plus(-margin - floor),
            None => Term::constant(ceiling - floor),
        };
        Ok(Some((tasks, room)))
    }
}

/// The gaps in each order, if two statements both hold. Where they cannot disagree on the order,
/// the longer gaps count.
fn together([there, back]: [i128; 2], [also_there, also_back]: [i128; 2]) -> [i128; 2] {
    let must_agree = there + also_back > 0 && also_there + back > 0;
    if must_agree { [there.max(also_there), back.max(also_back)] } else { [there, back] }
}

/// How far a task reaches on each side of its variable.
#[derive(Clone, Copy)]
struct Extent {
    before: i64,
    after: i64,
}

impl Extent {
    fn of(self, item: Item, usage: Term) -> Task {
        let start = Term::of(item.start).plus(-self.before);
        Task { usage, ..Task::on_a_machine(start, self.before + self.after, item.presence) }
    }
}

/// Extents such that each gap is at least the first task's `after` plus the second's `before`. The
/// variables may be starts or ends, so the reading with the longer tasks is taken. A task without
/// any length gets None.
fn extents(gaps: &Gaps) -> Vec<Option<Extent>> {
    let places = || 0..gaps.len();
    let shortest =
        |gaps: &mut dyn Iterator<Item = Option<i128>>| gaps.flatten().min().unwrap_or(0) as i64;
    let as_starts: Vec<i64> = places().map(|x| shortest(&mut gaps[x].iter().copied())).collect();
    let as_ends: Vec<i64> =
        places().map(|x| shortest(&mut gaps.iter().map(|row| row[x]))).collect();
    let total =
        |lengths: &[i64]| lengths.iter().map(|&length| i128::from(length.max(0))).sum::<i128>();
    if total(&as_starts) >= total(&as_ends) {
        as_starts
            .into_iter()
            .map(|after| (after > 0).then_some(Extent { before: 0, after }))
            .collect()
    } else {
        as_ends
            .into_iter()
            .map(|before| (before > 0).then_some(Extent { before, after: 0 }))
            .collect()
    }
}
