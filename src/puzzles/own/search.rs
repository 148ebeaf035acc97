//! Visits a puzzle's positions in the order of their cost, by Dijkstra's method. If all moves cost
//! the same, that is a breadth-first search.
//!
//! The cheapest ways to a position are counted on the way. Costs are positive, so that count is
//! complete before the position's own moves are tried.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use dashu_int::UBig;
use hashbrown::HashTable;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::packing::{PackedMove, Packing, Test};
use super::{NamedMove, Stated};
use crate::base::control::{Control, Progress};
use crate::base::count::Count;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::model::{Formula, Point, Status};
use crate::puzzles::{Fact, Found, Plan};
use crate::solve::Evidence;

/// The name of the fact that has the number of cheapest plans.
pub const COUNT: &str = "count";
/// Of moves that were tried.
const BETWEEN_CHECKS: usize = 1 << 16;
/// For each position, beside its words and its [`Visit`]: the table, the queue, and room to grow.
const OVERHEAD_BYTES: usize = 24;

/// The cheapest known way to a position.
#[derive(Clone, Copy)]
struct Visit {
    cost: u64,
    parent: u32,
    last_move: u32,
    /// Of all the ways that are as cheap. If it is the largest number, `many_ways` has the count.
    ways: u64,
}

struct PositionSearch<'p> {
    packing: Packing,
    allowed: Test,
    goal: Test,
    puzzle: &'p Stated,
    /// The words of each position, in the order in which they were found.
    positions: Vec<u64>,
    visits: Vec<Visit>,
    many_ways: FxHashMap<u32, UBig>,
    known: HashTable<u32>,
    /// The positions whose moves are still to be tried, by cost.
    queue: BTreeMap<u64, Vec<u32>>,
    solved: Vec<u32>,
    least_cost: u64,
    values: Vec<f64>,
}

pub fn cheapest<'p>(
    puzzle: &'p Stated,
    start: &[f64],
    control: &Control,
) -> Result<Found<'p, NamedMove>> {
    let (model, rules) = (&puzzle.program.model, &puzzle.program.rules);
    let packing = Packing::of(&model.domains);
    let moves: Vec<PackedMove> =
        rules.possible_moves().filter_map(|rule| packing.packed(rule)).collect();
    let first = packing.pack(start);
    let mut search = PositionSearch {
        allowed: packing.test(&Formula::all(&model.constraints)),
        goal: packing.test(&Formula::all(&rules.goals)),
        packing,
        puzzle,
        positions: Vec::new(),
        visits: Vec::new(),
        many_ways: FxHashMap::default(),
        known: HashTable::new(),
        queue: BTreeMap::new(),
        solved: Vec::new(),
        least_cost: u64::MAX,
        values: start.to_vec(),
    };
    search.arrive(&first, Visit { cost: 0, parent: 0, last_move: 0, ways: 1 });
    search.run(&moves, control)?;
    Ok(Found { states: Some(search.visits.len() as u64), ..search.result() })
}

impl<'p> PositionSearch<'p> {
    fn run(&mut self, moves: &[PackedMove], control: &Control) -> Result<()> {
        let (mut here, mut values) = (vec![0; self.packing.words], self.values.clone());
        let mut next = here.clone();
        let mut tried = 0;
        while let Some((cost, waiting)) =
            self.queue.pop_first().filter(|layer| layer.0 < self.least_cost)
        {
            for parent in waiting {
                let visit = self.visits[parent as usize];
                if visit.cost < cost {
                    continue;
                }
                here.copy_from_slice(words_of(&self.positions, parent, next.len()));
                self.packing.unpack(&here, &mut values);
                let mut point = Point::new(&values, None);
                for step in moves {
                    if !step.when.holds(&here, &mut point) || cost + step.cost > self.least_cost {
                        continue;
                    }
                    next.copy_from_slice(&here);
                    if self.packing.make(step, &mut point, &mut next) {
                        self.arrive(
                            &next,
                            Visit {
                                cost: cost + step.cost,
                                parent,
                                last_move: step.number as u32,
                                ..visit
                            },
                        );
                    }
                }
                tried += moves.len();
                if tried >= BETWEEN_CHECKS {
                    tried = 0;
                    self.check_limits(control)?;
                }
            }
        }
        Ok(())
    }

    fn check_limits(&self, control: &Control) -> Result<()> {
        let count = self.visits.len();
        let bytes = count * (8 * self.packing.words + size_of::<Visit>() + OVERHEAD_BYTES);
        let many = self.many_ways.len() * (size_of::<(u32, UBig)>() + 2 * OVERHEAD_BYTES);
        let room = self.puzzle.options.settings.limits.check(Limit::Memory, bytes + many);
        room.map_err(|error| error.during(&format!("after {count} positions")))?;
        control.report(&Progress { stage: "searching", nodes: count as u64, ..Progress::default() })
    }

    /// Notes a way to a position, unless that breaks a constraint.
    fn arrive(&mut self, words: &[u64], visit: Visit) {
        let hash = FxBuildHasher.hash_one(words);
        let is_it = |&number: &u32| words_of(&self.positions, number, words.len()).iter().eq(words);
        let number = match self.known.find(hash, is_it) {
            Some(&number) if self.visits[number as usize].cost < visit.cost => return,
            Some(&number) if self.visits[number as usize].cost == visit.cost => {
                return self.add_ways(number, visit);
            }
            Some(&number) => number,
            None if holds(&self.allowed, words, &self.packing, &mut self.values) => {
                self.add(words, hash, visit)
            }
            None => return,
        };
        self.visits[number as usize] = Visit { ways: 0, ..visit };
        self.add_ways(number, visit);
        if holds(&self.goal, words, &self.packing, &mut self.values) {
            self.least_cost = self.least_cost.min(visit.cost);
            self.solved.push(number);
        } else {
            self.queue.entry(visit.cost).or_default().push(number);
        }
    }

    fn add(&mut self, words: &[u64], hash: u64, visit: Visit) -> u32 {
        let number = self.visits.len() as u32;
        self.positions.extend_from_slice(words);
        self.visits.push(visit);
        let rehash =
            |&other: &u32| FxBuildHasher.hash_one(words_of(&self.positions, other, words.len()));
        self.known.insert_unique(hash, number, rehash);
        number
    }

    fn add_ways(&mut self, number: u32, more: Visit) {
        let sum = self.visits[number as usize].ways.saturating_add(more.ways);
        if sum == u64::MAX {
            self.many_ways.insert(number, self.ways_to(number) + self.ways_to(more.parent));
        }
        self.visits[number as usize].ways = sum;
    }

    fn ways_to(&self, number: u32) -> UBig {
        match self.visits[number as usize].ways {
            u64::MAX => self.many_ways[&number].clone(),
            few => few.into(),
        }
    }

    fn result(&mut self) -> Found<'p, NamedMove> {
        self.solved.retain(|&number| self.visits[number as usize].cost == self.least_cost);
        self.solved.sort_unstable();
        self.solved.dedup();
        let count = Count(self.solved.iter().map(|&number| self.ways_to(number)).sum());
        let mut found = Found::nothing(Status::Infeasible);
        if let Some(&last) = self.solved.first() {
            let back = std::iter::successors(Some(self.visits[last as usize]), |visit| {
                Some(self.visits[visit.parent as usize])
            });
            let back = back.take_while(|visit| visit.cost > 0);
            let mut moves: Vec<_> =
                back.map(|visit| self.puzzle.named(visit.last_move as usize)).collect();
            moves.reverse();
            found = Found {
                plan: Some(Plan::listed(moves)),
                ..Found::optimal(self.least_cost, Evidence::Replayed)
            };
        }
        found.with_fact(COUNT, "Cheapest plans", Fact::Count(count))
    }
}

fn words_of(positions: &[u64], number: u32, words: usize) -> &[u64] {
    &positions[number as usize * words..][..words]
}

/// The position is unpacked into `values` only if that is needed.
fn holds(test: &Test, words: &[u64], packing: &Packing, values: &mut [f64]) -> bool {
    if test.is_plain() || !test.may_hold(words) {
        return test.may_hold(words);
    }
    packing.unpack(words, values);
    test.holds(words, &mut Point::new(values, None))
}
