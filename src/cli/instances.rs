//! `coins`, `slide` and `hanoi`: from their arguments to an instance. `puzzle` does the rest.

use std::path::PathBuf;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::puzzle::PuzzleArgs;
use super::report::Report;
use super::run_context::Context;
use crate::base::error::Result;
use crate::puzzles::coins::{Coins, Lattice, Pictures};
use crate::puzzles::hanoi::Hanoi;
use crate::puzzles::slide::Slide;
use crate::puzzles::{Count, Method, Puzzle};

#[derive(clap::Args)]
pub struct CoinsArgs {
    /// The rows of the triangle
    #[arg(default_value_t = 4, conflicts_with = "start")]
    rows: u64,
    /// A picture of the coins: a file, a bundled picture's name, or - for stdin
    #[arg(long, value_name = "FILE")]
    start: Option<PathBuf>,
    /// A picture of the goal; by default the start turned by 180°
    #[arg(long, value_name = "FILE", requires = "start")]
    goal: Option<PathBuf>,
    /// Read the pictures on this lattice, and do not guess
    #[arg(long, value_enum, requires = "start")]
    lattice: Option<Lattice>,
    /// Accept the goal in every turn of the lattice
    #[arg(long, requires = "goal")]
    rotate: bool,
    /// Accept the goal's mirror image too
    #[arg(long, requires = "start")]
    mirror: bool,
    #[command(flatten)]
    common: PuzzleArgs,
}

#[derive(clap::Args)]
pub struct SlideArgs {
    /// Rows x columns, with further sides for a box
    #[arg(default_value = "4x4", conflicts_with = "board")]
    size: String,
    /// A picture of the board: a file, a bundled picture's name, or - for stdin
    #[arg(long, value_name = "FILE")]
    board: Option<PathBuf>,
    /// The cell that red must reach; by default the bottom left one
    #[arg(long, value_name = "ROW,COL", requires = "board", value_parser = cell)]
    home: Option<[i64; 2]>,
    #[command(flatten)]
    common: PuzzleArgs,
}

#[derive(clap::Args)]
pub struct HanoiArgs {
    /// How many disks
    #[arg(default_value_t = 3)]
    disks: u64,
    /// The colours of the posts S, I and D: R, B, or N for neutral
    #[arg(long, default_value = "RBN")]
    posts: String,
    /// Give the recursion's K-th move, without making those before it
    #[arg(long = "move", value_name = "K", value_parser = move_number, conflicts_with = "check")]
    nth_move: Option<Count>,
    #[command(flatten)]
    common: PuzzleArgs,
}

fn cell(text: &str) -> Result<[i64; 2], &'static str> {
    let coordinates = text
        .split_once(',')
        .and_then(|(row, column)| Some([row.trim().parse().ok()?, column.trim().parse().ok()?]));
    coordinates.ok_or("expected a row and a column, such as 4,1")
}

fn move_number(text: &str) -> Result<Count, &'static str> {
    text.parse().map(Count).map_err(|_| "expected a whole number from 1")
}

impl CoinsArgs {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let Some(start) = &self.start else { return self.common.run(&Coins::triangle(self.rows)?, context) };
        let (start, goal) = (
            context.files.source(start)?,
            self.goal.as_ref().map(|goal| context.files.source(goal)).transpose()?,
        );
        let pictures =
            Pictures { start, goal, lattice: self.lattice, rotate: self.rotate, mirror: self.mirror };
        let (coins, warning) = pictures.read(&context.options.control)?;
        let mut report = self.common.run(&coins, context)?;
        report.warn(warning.as_slice());
        Ok(report)
    }
}

impl SlideArgs {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let slide = match &self.board {
            Some(board) => {
                Slide::from_picture(&context.files.source(board)?, self.home.as_ref().map(|home| &home[..]))?
            }
            None => Slide::from_size(&self.size)?,
        };
        self.common.run(&slide, context)
    }
}

impl HanoiArgs {
    pub fn run(mut self, context: &mut Context) -> Result<Report> {
        let hanoi = Hanoi::new(self.disks, &self.posts)?;
        let Some(number) = self.nth_move.filter(|_| hanoi.has_solution()) else {
            return self.common.run(&hanoi, context);
        };
        let lift = hanoi.nth_move(&number)?;
        self.common.briefly_by(Method::Formula);
        let mut report = self.common.run(&hanoi, context)?;
        report.json["move"] = json!(lift);
        report.text = format!(
            "Move {}: disk {} from {:?} to {:?}\n\n{}",
            number.brief(),
            lift.disk.unwrap_or(0),
            lift.from,
            lift.to,
            report.text
        );
        Ok(report)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Coins,
    Slide,
    Hanoi,
}

/// A puzzle's standard instance of one size: rows, side or disks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Standard {
    pub kind: Kind,
    pub n: u64,
    pub posts: String,
}

/// Work that is the same for every puzzle.
pub trait WithPuzzle {
    type Output;

    fn apply<P: Puzzle>(self, puzzle: &P) -> Result<Self::Output>;
}

impl Standard {
    pub fn with<W: WithPuzzle>(&self, work: W) -> Result<W::Output> {
        match self.kind {
            Kind::Coins => work.apply(&Coins::triangle(self.n)?),
            Kind::Slide => work.apply(&Slide::from_size(&format!("{0}x{0}", self.n))?),
            Kind::Hanoi => work.apply(&Hanoi::new(self.n, &self.posts)?),
        }
    }
}

impl Kind {
    pub fn unit(self) -> &'static str {
        match self {
            Kind::Coins => "rows of coins",
            Kind::Slide => "side of the board",
            Kind::Hanoi => "disks",
        }
    }
}
