//! A board as numbered cells and their neighbours, for the searches and the models.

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
        let (mut cells, mut numbers) = (Vec::new(), Vec::new());
        for cell in slide.cells() {
            numbers.push((!slide.walls.contains(&cell)).then_some(cells.len() as u32));
            cells.extend(numbers[numbers.len() - 1].map(|_| cell));
        }
        let mut neighbours = vec![SmallVec::new(); cells.len()];
        let mut stride = 1;
        for &side in slide.sides.iter().rev() {
            for rank in (0..numbers.len()).filter(|rank| rank / stride % side as usize != 0) {
                if let (Some(a), Some(b)) = (numbers[rank - stride], numbers[rank]) {
                    neighbours[a as usize].push(b);
                    neighbours[b as usize].push(a);
                }
            }
            stride *= side as usize;
        }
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
    pub fn successors<'a>(&'a self, state: &'a State) -> impl Iterator<Item = ((u32, u32), State)> + 'a {
        (1..state.len()).flat_map(move |slot| {
            let counters = self.neighbours[state[slot] as usize]
                .iter()
                .filter(|cell| state[1..].binary_search(cell).is_err());
            counters.map(move |&from| {
                let mut next = state.clone();
                if from == state[0] {
                    next[0] = state[slot];
                }
                next[slot] = from;
                next[1..].sort_unstable();
                ((from, state[slot]), next)
            })
        })
    }
}
