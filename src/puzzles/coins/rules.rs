//! The rules of the coins: a move lifts one coin to any free cell of the lattice.
//!
//! A position is kept as its changes from the start, so a move is cheap among any number of coins.
//! The search and the models give only an end position, which is checked and made into moves here.

use rustc_hash::FxHashMap;

use super::shape::{Point, Run, Shape};
use super::{Coins, Content, look, order};
use crate::base::text::counted;
use crate::puzzles::found::{Found, Plan};
use crate::puzzles::rules::{Description, Rules};
use crate::puzzles::scene::Scene;
use crate::puzzles::step::{Step, spell};
use crate::render::Drawing;
use crate::solve::Evidence;

/// The cells that differ from the start.
#[derive(Clone, Default)]
pub struct Changes(FxHashMap<Point, Option<Content>>);

impl Rules for Coins {
    type State = Changes;
    type Move = Step;

    fn read(&self, line: &str) -> Result<Step, String> {
        Step::parse(line)
    }

    fn title(&self) -> String {
        if let Some(rows) = self.triangle {
            return format!("a triangle of {}", counted(rows, "row"));
        }
        format!("{} on the {} lattice", counted(self.pieces(), "coin"), self.frame.lattice.name())
    }

    fn goal(&self) -> String {
        let aim = match self.triangle {
            Some(_) => "Turn the triangle upside down",
            None => "Bring the coins into the shape of the goal",
        };
        let has = |wanted: fn(Content) -> bool| self.start.iter().any(|&(_, it)| wanted(it));
        let keys = [
            (self.triangle.is_none(), " That shape may lie anywhere."),
            (self.goals.len() > 1, " Each of the goals that are shown will do."),
            (has(|it| it == Content::Pinned), " A coin with a dot must stay."),
            (has(|it| it == Content::Blocked), " A grey square is blocked."),
            (has(|it| matches!(it, Content::Coin(2..))), " A number is what a move costs."),
        ];
        let keys: String = keys.iter().filter(|key| key.0).map(|key| key.1).collect();
        format!("{aim}, in as few moves as possible.{keys}")
    }

    fn start(&self) -> Changes {
        Changes::default()
    }

    fn play(&self, state: &mut Changes, Step { from, to }: &Step) -> Result<u64, String> {
        let source = self.point_at(from)?;
        let target = self.point_at(to)?;
        match (self.content(state, source), self.content(state, target)) {
            (None | Some(Content::Blocked), _) => {
                Err(format!("there is no coin at {}", spell(from)))
            }
            (Some(Content::Pinned), _) => Err(format!("the coin at {} must stay", spell(from))),
            (_, Some(Content::Blocked)) => Err(format!("the cell {} is blocked", spell(to))),
            (_, Some(_)) => Err(format!("there is already a coin at {}", spell(to))),
            (Some(coin), None) => {
                state.0.insert(source, None);
                state.0.insert(target, Some(coin));
                Ok(coin.cost())
            }
        }
    }

    fn is_solved(&self, state: &Changes) -> bool {
        self.goals.contains(&self.coins_in(state).at_origin())
    }

    fn pieces(&self) -> f64 {
        match self.triangle {
            Some(rows) => rows as f64 * (rows as f64 + 1.0) / 2.0,
            None => self.goals[0].len() as f64,
        }
    }

    fn scene(&self, state: &Changes) -> Scene {
        look::scene(self, state)
    }

    fn describe(&self, moves: Option<&[Step]>) -> Description {
        look::describe(self, moves)
    }

    fn picture(&self, moves: &[Step]) -> Drawing {
        look::picture(self, moves)
    }
}

impl Coins {
    fn point_at(&self, cell: &[i64]) -> Result<Point, String> {
        self.frame
            .point(cell)
            .ok_or_else(|| format!("{} is not a cell of the lattice", spell(cell)))
    }

    pub(super) fn content(&self, state: &Changes, point: Point) -> Option<Content> {
        if let Some(&changed) = state.0.get(&point) {
            return changed;
        }
        let runs_before = self.start.partition_point(|(run, _)| [run.row, run.last] < point);
        let &(run, content) = self.start.get(runs_before)?;
        (run.row == point[0] && run.first <= point[1]).then_some(content)
    }

    pub(super) fn coins_in(&self, state: &Changes) -> Shape {
        let mut emptied = Vec::new();
        let mut filled = Vec::new();
        for (&point, content) in &state.0 {
            match content {
                None => emptied.push(point),
                Some(_) => filled.push(point),
            }
        }
        self.coins().minus(&Shape::from_points(emptied)).union(&Shape::from_points(filled))
    }

    /// The same puzzle, starting from this position.
    pub(super) fn restarted(&self, state: &Changes) -> Coins {
        let points = self.cells(|_| true).union(&self.coins_in(state)).points();
        let start = points
            .filter_map(|point| Some((Run::at(point), self.content(state, point)?)))
            .collect();
        Coins { start, triangle: None, ..self.clone() }
    }

    /// Checks an end position by the rules, counts its cost in integers, and pairs leaving coins
    /// with free cells.
    pub(super) fn ending_in<'p>(&self, end: &Shape) -> Result<Found<'p, Step>, String> {
        let coins = self.coins();
        if end.len() != coins.len() {
            return Err(format!(
                "it ends with {}, not {}",
                counted(end.len(), "coin"),
                coins.len()
            ));
        }
        if !self.goals.contains(&end.at_origin()) {
            return Err("its coins do not end in the goal's shape".to_owned());
        }
        let cost = self.cost_of_reaching(end)?;
        let leaving = coins.minus(end);
        let frame = self.frame;
        let step = move |(from, to)| Step { from: frame.cell(from), to: frame.cell(to) };
        let plan = if self.triangle.is_some() {
            let arriving = end.minus(&coins);
            let staying = coins.minus(&leaving);
            Plan::streamed(leaving.len(), move || {
                leaving.points().zip(order::outwards(&arriving, &staying)).map(step)
            })
        } else {
            let end = end.clone();
            Plan::streamed(leaving.len(), move || {
                order::touching(frame.lattice, &coins, &end).into_iter().map(step)
            })
        };
        Ok(Found { plan: Some(plan), ..Found::optimal(cost, Evidence::Recounted) })
    }

    /// The cost of the coins that `end` does not cover, or the rule that it breaks.
    fn cost_of_reaching(&self, end: &Shape) -> Result<u64, String> {
        let mut cost = 0;
        let mut sweep = end.sweep();
        for &(run, content) in &self.start {
            let covered: u64 = sweep.within(run).map(|part| part.len()).sum();
            match content {
                Content::Pinned if covered < run.len() => {
                    return Err("it moves a coin that must stay".to_owned());
                }
                Content::Blocked if covered > 0 => {
                    return Err("it puts a coin on a blocked cell".to_owned());
                }
                _ => cost += content.cost() * (run.len() - covered),
            }
        }
        Ok(cost)
    }
}
