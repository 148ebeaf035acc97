//! The cells that lose a coin and those that gain one go in, and moves come out, in an order in
//! which each coin lands touching two others, if one is found. That is the classical rule.

use rustc_hash::FxHashSet;

use super::lattice::Lattice;
use super::shape::{Point, Shape};

/// Up to this many moves, every order is tried.
const MOST_SEARCHED: usize = 10;

/// The cells that a triangle gains as it is turned over, layer by layer away from the coins that
/// stay. They are three small triangles, so this needs no memory of the cells so far.
pub fn outwards(arriving: &Shape, staying: &Shape) -> impl Iterator<Item = Point> + use<> {
    let base = staying.runs().last().map_or(i64::MIN, |run| run.row);
    let (beside, below) =
        arriving.runs().split_at(arriving.runs().partition_point(|run| run.row <= base));
    let top = staying.corner()[0];
    let is_on_the_left = |row: i64, position: i64| {
        let middle = usize::try_from(row - top).ok().and_then(|row| staying.runs().get(row));
        middle.is_some_and(|middle| position < middle.first)
    };
    let runs =
        beside.iter().rev().chain(below).map(|&run| (run, is_on_the_left(run.row, run.first)));
    runs.collect::<Vec<_>>().into_iter().flat_map(|(run, is_backwards)| {
        run.points().map(move |[row, position]| {
            [row, if is_backwards { run.first + run.last - position } else { position }]
        })
    })
}

/// For any shapes: where each coin comes from, and where it goes.
pub fn touching(lattice: Lattice, start: &Shape, end: &Shape) -> Vec<(Point, Point)> {
    let leaving: Vec<Point> = start.minus(end).points().collect();
    let arriving: Vec<Point> = end.minus(start).points().collect();
    let staying = start.minus(&start.minus(end));
    let mut table = Table { lattice, coins: staying.points().collect() };

    let mut order = table.grow_into(&arriving);
    if order.len() < arriving.len() && arriving.len() <= MOST_SEARCHED {
        let table = Table { lattice, coins: start.points().collect() };
        let mut search = OrderSearch {
            table,
            leaving: &leaving,
            arriving: &arriving,
            dead_ends: FxHashSet::default(),
        };
        if let Some(backwards) = search.finish(0, 0) {
            return backwards.into_iter().rev().collect();
        }
    }
    order.extend(arriving.iter().filter(|cell| !table.coins.contains(*cell)));
    leaving.into_iter().zip(order).collect()
}

struct Table {
    lattice: Lattice,
    coins: FxHashSet<Point>,
}

impl Table {
    fn supports(&self, cell: Point) -> bool {
        self.lattice.neighbours(cell).filter(|other| self.coins.contains(other)).count() >= 2
    }

    /// Fills as many of the cells as it can. No coin leaves here, so an early choice spoils
    /// nothing.
    fn grow_into(&mut self, cells: &[Point]) -> Vec<Point> {
        let mut filled = Vec::new();
        let mut pending: Vec<Point> = cells.iter().rev().copied().collect();
        while let Some(cell) = pending.pop() {
            if cells.binary_search(&cell).is_ok() && self.supports(cell) && self.coins.insert(cell)
            {
                filled.push(cell);
                pending.extend(self.lattice.neighbours(cell));
            }
        }
        filled
    }
}

/// Here a coin may also lean on one that leaves later.
struct OrderSearch<'a> {
    table: Table,
    leaving: &'a [Point],
    arriving: &'a [Point],
    dead_ends: FxHashSet<(u16, u16)>,
}

impl OrderSearch<'_> {
    /// The remaining moves, the last first. The bits tell which cells have lost and gained a coin.
    fn finish(&mut self, lost: u16, gained: u16) -> Option<Vec<(Point, Point)>> {
        if lost.count_ones() as usize == self.leaving.len() {
            return Some(Vec::new());
        }
        if !self.dead_ends.insert((lost, gained)) {
            return None;
        }
        let open = |cells: &[Point], done: u16| -> Vec<(u16, Point)> {
            let with_bits = (0..).map(|place| 1 << place).zip(cells.iter().copied());
            with_bits.filter(|(bit, _)| done & bit == 0).collect()
        };
        for (source, from) in open(self.leaving, lost) {
            self.table.coins.remove(&from);
            for (target, to) in open(self.arriving, gained) {
                if !self.table.supports(to) {
                    continue;
                }
                self.table.coins.insert(to);
                if let Some(mut moves) = self.finish(lost | source, gained | target) {
                    moves.push((from, to));
                    return Some(moves);
                }
                self.table.coins.remove(&to);
            }
            self.table.coins.insert(from);
        }
        None
    }
}
