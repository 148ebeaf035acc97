//! Reads choices between precedences as a graph, in which two tasks are joined if they cannot
//! overlap.
//!
//! ```text
//! x + 3 ≤ y or y + 2 ≤ x or not a or not b     joins (x if a) with (y if b)
//! ```
//!
//! One clause cannot tell whether `a` belongs to x or to y. So the graph gets each reading, and
//! only the right one will be part of a large clique.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::choices::Choice;
use super::precedences::{Precedence, Precedences};
use crate::cp::problem::{CpProblem, Literal};
use crate::model::Part;

/// A task, or a rectangle that is seen along one axis.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Item {
    pub start: usize,
    /// Of a rectangle: where it starts on the other axis.
    pub across: Option<usize>,
    pub presence: Literal,
}

/// If both items are present, one of them comes at least its gap before the other, on some axis.
pub struct Pair<'a> {
    pub items: [usize; 2],
    /// For each item, the precedence that puts it first.
    pub along: [Precedence<'a>; 2],
    pub across: Option<[Precedence<'a>; 2]>,
    /// The same for all the readings of one statement.
    pub statement: usize,
    pub part: Part,
}

#[derive(Default)]
pub struct Graph<'a> {
    pub items: IndexSet<Item, FxBuildHasher>,
    pub pairs: Vec<Pair<'a>>,
}

/// Two literals of a choice that put two starts in either order.
#[derive(Clone, Copy)]
struct Swap<'a> {
    places: [usize; 2],
    ways: [Precedence<'a>; 2],
}

impl Swap<'_> {
    fn starts(&self) -> [usize; 2] {
        [self.ways[1].later, self.ways[0].later]
    }

    fn reversed(self) -> Self {
        Self { ways: [self.ways[1], self.ways[0]], ..self }
    }
}

type Conditions = SmallVec<[Literal; 2]>;

pub fn find<'a>(
    choices: &[Choice<'a>],
    problem: &CpProblem,
    precedences: &Precedences<'a>,
) -> Graph<'a> {
    let mut graph = Graph::default();
    let mut causes = None;
    let mut statement = 0;
    for choice in choices {
        let swaps = swaps(choice, precedences);
        for &along in &swaps {
            let is_beside = |other: &&Swap| !other.places.iter().any(|x| along.places.contains(x));
            let across = swaps.iter().find(is_beside).copied();
            let is_used = |place: &usize| {
                [Some(along), across].iter().flatten().any(|swap| swap.places.contains(place))
            };
            let rest = (0..choice.len()).filter(|place| !is_used(place));
            let conditions: Conditions = rest.map(|place| !choice[place].0).collect();
            graph.add(along, across, &conditions, statement);
            // "On the same machine" holds if both are on the first, if both are on the second...
            if let [condition] = conditions[..] {
                let causes = causes.get_or_insert_with(|| pairs_of_causes(problem));
                for conditions in causes.get(&condition).into_iter().flatten() {
                    statement += 1;
                    graph.add(along, across, conditions, statement);
                }
            }
            statement += 1;
        }
    }
    graph
}

fn swaps<'a>(choice: &Choice<'a>, precedences: &Precedences) -> SmallVec<[Swap<'a>; 2]> {
    let mut swaps = SmallVec::new();
    for (place, (_, ones)) in choice.iter().enumerate() {
        for (earlier, (_, others)) in choice[..place].iter().enumerate() {
            let ways = others.iter().flat_map(|&other| ones.iter().map(move |&one| [other, one]));
            let is_swap = |&[first, second]: &[Precedence; 2]| {
                precedences.follows(first, second.later) && precedences.follows(second, first.later)
            };
            swaps.extend(ways.filter(is_swap).map(|ways| Swap { places: [earlier, place], ways }));
        }
    }
    swaps
}

/// For each literal, the pairs of literals that imply it by one clause.
fn pairs_of_causes(problem: &CpProblem) -> FxHashMap<Literal, Vec<Conditions>> {
    let mut causes: FxHashMap<_, Vec<_>> = FxHashMap::default();
    for clause in &problem.clauses {
        // `ValueLiterals` writes such a clause as: not guard, not [x = 2], not [y = 2].
        if let [effect, first, second] = clause[..] {
            causes.entry(effect).or_default().push([!first, !second].into());
        }
    }
    causes
}

impl<'a> Graph<'a> {
    fn add(
        &mut self,
        along: Swap<'a>,
        across: Option<Swap<'a>>,
        conditions: &[Literal],
        statement: usize,
    ) {
        const ALWAYS: Literal = Literal::TRUE;
        let presences: &[[Literal; 2]] = match *conditions {
            [] => &[[ALWAYS; 2]],
            [only] => &[[only, only], [only, ALWAYS], [ALWAYS, only]],
            [first, second] => &[[first, second], [second, first]],
            _ => &[],
        };
        let sideways = [across, across.map(Swap::reversed)];
        for across in &sideways[..1 + usize::from(across.is_some())] {
            for presences in presences {
                let items = [0, 1].map(|side| {
                    let start = along.starts()[side];
                    let across = across.map(|swap| swap.starts()[side]);
                    self.items.insert_full(Item { start, across, presence: presences[side] }).0
                });
                let (across, part) = (across.map(|swap| swap.ways), along.ways[0].inequality.part);
                self.pairs.push(Pair { items, along: along.ways, across, statement, part });
            }
        }
    }
}
