//! What the three puzzle commands share: their flags, and the files that they write.

mod moves_file;
mod wording;

use std::path::PathBuf;

use super::report::Report;
use super::run_context::Context;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::options::Logic;
use crate::puzzles::{Approach, Formulation, Method, Puzzle, Reach, Request, cross_check, data_text};
use crate::web::pages;
use wording::{headline, methods_table};

const MOST_MOVES_LISTED: u64 = 100_000;
const MOST_PIECES_DRAWN: f64 = 10_000.0;
/// Of pieces times moves.
const MOST_ANIMATED: f64 = 1e7;

#[derive(clap::Args)]
pub struct PuzzleArgs {
    /// The methods to run; by default each that is quick
    #[arg(long, value_enum, value_delimiter = ',')]
    method: Vec<Method>,
    /// Which of the puzzle's bundled models the MIP uses
    #[arg(long, value_enum, value_name = "NAME")]
    formulation: Option<Formulation>,
    /// Your own model in that formulation's place: the same data in, the same variable out
    #[arg(long, value_name = "FILE")]
    model: Option<PathBuf>,
    /// How the model's disjunctions are linearised
    #[arg(long, value_enum, default_value_t)]
    logic: Logic,
    /// Write the model's data as JSON, for solve, explain, export, tree and diff
    #[arg(long, value_name = "FILE")]
    dump_data: Option<PathBuf>,
    /// With --dump-data for `steps`: this many steps, not the first horizon that the MIP finds to fit
    #[arg(long, value_name = "STEPS", requires = "dump_data")]
    horizon: Option<u64>,
    /// Give the minimum alone, without the moves
    #[arg(long)]
    count: bool,
    /// Write the moves, one a line; - is stdout
    #[arg(long, value_name = "FILE")]
    moves: Option<PathBuf>,
    /// Judge a file of moves
    #[arg(long, value_name = "FILE", conflicts_with_all = ["moves", "dump_data", "svg", "html", "model"])]
    check: Option<PathBuf>,
    /// Write a picture of the solution
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
    /// Write a page that animates the solution
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl PuzzleArgs {
    /// Unless other methods were asked for, runs this one alone, and lists no moves.
    pub fn briefly_by(&mut self, method: Method) {
        self.method.extend(self.method.is_empty().then_some(method));
        self.count = true;
    }

    pub fn run<P: Puzzle>(&self, puzzle: &P, context: &mut Context) -> Result<Report> {
        context.options.logic = self.logic;
        let model = self.model.as_ref().map(|path| context.files.source(path)).transpose()?;
        let mut request = Request {
            methods: self.method.clone(),
            formulation: self.formulation,
            model,
            is_optional: false,
        };
        if let Some(path) = &self.check {
            return moves_file::check(puzzle, &context.files.source(path)?, request, context);
        }
        context.files.claim([&self.dump_data, &self.moves, &self.svg, &self.html])?;
        if (self.svg.is_some() || self.html.is_some()) && puzzle.pieces() > MOST_PIECES_DRAWN {
            return Err(too_large(format!(
                "{} is past the limit of {MOST_PIECES_DRAWN} pieces in a picture",
                puzzle.title()
            )));
        }
        let dumped =
            self.dump_data.as_ref().map(|_| self.formulation_to_dump(puzzle, &request)).transpose()?;
        if dumped == Some(Formulation::Steps) && self.horizon.is_none() {
            request.formulation = dumped;
        }
        let checked = cross_check(puzzle, &request, &context.options)?;
        context.backstop.disarm();
        let moves = checked
            .plan
            .as_ref()
            .filter(|plan| plan.is_within(MOST_MOVES_LISTED))
            .map(|plan| plan.moves().collect::<Vec<_>>());
        let mut report = self.report(puzzle, &checked, moves.as_deref());

        if let Some((path, formulation)) = self.dump_data.as_ref().zip(dumped) {
            let (modelled, horizon) = (
                puzzle.modelled(formulation),
                self.horizon.or(checked.runs.iter().find_map(|run| run.horizon)),
            );
            context.files.write_text(path, &data_text(&(modelled.data)(horizon.unwrap_or(0))))?;
            report.text += &format!(
                "\nWrote the data for `puzzlemip solve {} --data {}`.\n",
                modelled.file,
                path.display()
            );
        }
        if checked.verdict.optimum.is_none() {
            let unwritten = [&self.moves, &self.svg, &self.html].into_iter().flatten();
            report.warnings.extend(
                unwritten.map(|path| format!("there is no solution, so `{}` is not written", path.display())),
            );
            return Ok(report);
        }
        let plan = || {
            checked.plan.as_ref().ok_or_else(|| {
                Error::invalid("the methods that ran give no moves")
                    .advise("add `search` or `mip` to --method")
            })
        };
        if let Some(path) = &self.moves {
            moves_file::write(puzzle, plan()?, checked.verdict.optimum.as_ref(), path, context)?;
        }
        let drawn = || {
            plan().and(moves.as_deref().ok_or_else(|| {
                too_large(format!("past the limit of {MOST_MOVES_LISTED} moves in a picture"))
            }))
        };
        if let Some(path) = &self.svg {
            context.files.write_text(path, &puzzle.picture(drawn()?).svg(&puzzle.title()).into_string())?;
        }
        if let Some(path) = &self.html {
            if drawn()?.len() as f64 * puzzle.pieces() > MOST_ANIMATED {
                return Err(too_large(format!(
                    "past the limit of {MOST_ANIMATED} pieces times moves in an animation"
                )));
            }
            context.files.write_text(
                path,
                &pages::solution(
                    puzzle,
                    drawn()?,
                    &headline(puzzle, &checked),
                    &methods_table(&checked.runs),
                ),
            )?;
        }
        Ok(report)
    }

    fn formulation_to_dump<P: Puzzle>(&self, puzzle: &P, request: &Request) -> Result<Formulation> {
        let approach = match (self.horizon, self.formulation) {
            (None, _) => request.approach(puzzle, Method::Mip)?,
            (_, None | Some(Formulation::Steps)) => Formulation::Steps.of::<P>()?,
            (_, Some(other)) => {
                return Err(Error::invalid(format!("`{other}` has no horizon; only `steps` has")));
            }
        };
        match (approach, puzzle.reach(approach)) {
            (_, Reach::Beyond(limit)) => {
                Err(too_large(format!("`{approach}` has no data for {}: {limit}", puzzle.title())))
            }
            (Approach::Mip(formulation), _) => Ok(formulation),
            _ => Ok(P::FORMULATIONS[0]),
        }
    }
}

fn too_large(message: String) -> Error {
    Error::new(ErrorKind::TooLarge, message)
}
