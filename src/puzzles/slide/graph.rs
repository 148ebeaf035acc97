//! A board as numbered cells and their neighbours, for the searches and the models.
//!
//! Walls and dimensions end here: what comes out is a plain graph, whose moves are pairs of
//! numbers.

use dashu_int::UBig;
use smallvec::SmallVec;

use super::Slide;
use crate::puzzles::step::{Cell, Step};

/// Red's cell, then the gaps in ascending order.
pub type State = SmallVec<[u32; 4]>;

/// The moves of one shortest solution, as pairs of cells, and how many such solutions there are.
pub type Shortest = (Vec<(u32, u32)>, UBig);

pub struct Graph {
    /// Those that are not walls, in ascending order.
    pub cells: Vec<Cell>,
    pub neighbours: Vec<SmallVec<[u32; 4]>>,
    pub red: u32,
    pub gaps: Vec<u32>,
    pub home: u32,
}

impl Graph {
    pub fn of(slide: &Slide) -> Self {
        let mut cells = Vec::new();
        let mut numbers = Vec::new();
        for cell in slide.cells() {
            if slide.walls.contains(&cell) {
                numbers.push(None);
            } else {
                numbers.push(Some(cells.len() as u32));
                cells.push(cell);
            }
        }
        let neighbours = neighbours(&slide.sides, &numbers, cells.len());
        let number = |cell: &Cell| cells.partition_point(|other| other < cell) as u32;
        let mut gaps: Vec<u32> = slide.start.gaps.iter().map(number).collect();
        gaps.sort_unstable();
        Self { red: number(&slide.start.red), home: number(&slide.home), gaps, neighbours, cells }
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn step(&self, from: u32, to: u32) -> Step {
        Step { from: self.cells[from as usize].clone(), to: self.cells[to as usize].clone() }
    }

    pub fn start(&self) -> State {
        [self.red].into_iter().chain(self.gaps.iter().copied()).collect()
    }

    /// Each move from a state, and the state after it.
    pub fn successors<'a>(
        &'a self,
        state: &'a State,
    ) -> impl Iterator<Item = ((u32, u32), State)> + 'a {
        (1..state.len()).flat_map(move |slot| {
            let gap = state[slot];
            let neighbours = self.neighbours[gap as usize].iter();
            let counters = neighbours.filter(move |cell| state[1..].binary_search(cell).is_err());
            counters.map(move |&from| ((from, gap), after_slide(state, from, slot)))
        })
    }
}

/// The neighbours of `count` open cells. `numbers` has every cell of the box, with `None` for a
/// wall and the last coordinate fastest.
fn neighbours(sides: &[i64], numbers: &[Option<u32>], count: usize) -> Vec<SmallVec<[u32; 4]>> {
    let mut neighbours = vec![SmallVec::<[u32; 4]>::new(); count];
    // How far apart in `numbers` the neighbours along this axis are.
    let mut stride: usize = 1;
    for &side in sides.iter().rev() {
        for (rank, &number) in numbers.iter().enumerate() {
            let coordinate = rank / stride % side as usize;
            if coordinate > 0
                && let Some(before) = numbers[rank - stride]
                && let Some(cell) = number
            {
                neighbours[before as usize].push(cell);
                neighbours[cell as usize].push(before);
            }
        }
        stride *= side as usize;
    }
    neighbours
}

/// The state after the counter on `from` slides into the gap `state[slot]`.
#[inline]
fn after_slide(state: &State, from: u32, slot: usize) -> State {
    let mut next = state.clone();
    if from == state[0] {
        next[0] = state[slot];
    }
    next[slot] = from;
    next[1..].sort_unstable();
    next
}
