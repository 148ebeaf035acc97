//! Changing Places, as the rest of the program knows it.

use super::graph::Graph;
use super::{Position, Slide, formula, many_gaps, mip, one_gap};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Status;
use crate::puzzles::arguments::Arguments;
use crate::puzzles::descriptor::Contract::File;
use crate::puzzles::descriptor::ParameterKind::{Picture, Size, Text};
use crate::puzzles::descriptor::{
    About, Descriptor, Formulation, Handling, ModelFile, Parameter, Technique,
};
use crate::puzzles::facts::Fact;
use crate::puzzles::flow;
use crate::puzzles::found::{Found, Plan};
use crate::puzzles::method::Reach;
use crate::puzzles::rules::Rules;
use crate::puzzles::step::Step;
use crate::solve::Evidence;

/// The shortest solutions are counted on boards of up to this many cells.
const MOST_CELLS_COUNTED: usize = 10_000;
pub(super) const HOME_FORM: &str = "ROW,COL";

pub static DESCRIPTOR: Descriptor<Slide> = Descriptor {
    about: About {
        name: "slide",
        title: "Changing Places",
        summary: "Changing Places: slide the red counter home",
        examples: &["5x3", "--board shapes/warehouse --html slide.html"],
        parameters: PARAMETERS,
        unit: "side of the board",
        size_label: "Side",
        rules: "A move slides a counter into a gap next to it, and never diagonally. \
                A cell is named by its row, at the left, and its column, at the top.",
        game_size: 4,
        handling: Handling::Slid,
    },
    build,
    formulations: &[
        Formulation {
            file: STEPS,
            reach: |slide| Reach::by_size(slide.pieces(), 9.0, 64.0, "cells"),
            contract: File(mip::steps),
        },
        Formulation {
            file: flow::FILE,
            reach: reach_of_flow,
            contract: File(|slide| mip::state_graph(slide).modelled()),
        },
    ],
    search: Technique { reach: reach_of_search, solve: search },
    formula: Some(Technique {
        reach: reach_of_formula,
        solve: |slide, _| Ok(formula::solve(slide)),
    }),
    hint,
    nth_move: None,
    longest_replay: 1_000_000,
};

const PARAMETERS: &[Parameter] = &[
    Parameter::new("size", Size { default: "4x4" }, "Rows x columns, with further sides for a box")
        .excluding("board"),
    Parameter::new("board", Picture, "A picture of the board"),
    Parameter::new(
        "home",
        Text { form: HOME_FORM },
        "The cell that red must reach; by default the bottom left one",
    )
    .needing("board"),
];

const STEPS: ModelFile = ModelFile {
    has_horizon: true,
    ..ModelFile::new("steps", "slide/steps", include_str!("../../../models/slide/steps.lpl"), 3)
};

fn build(arguments: &Arguments, options: &Options) -> Result<(Slide, Option<Error>)> {
    let Some(board) = arguments.source("board") else {
        return Ok((Slide::from_size(arguments.text("size").unwrap_or_default())?, None));
    };
    let home = arguments.text("home").map(row_and_column).transpose()?;
    let home = home.as_ref().map(|home| &home[..]);
    Ok((Slide::from_picture(board, home, options.wording)?, None))
}

fn row_and_column(text: &str) -> Result<[i64; 2]> {
    let (row, column) = text.split_once(',').unwrap_or_default();
    match (row.trim().parse(), column.trim().parse()) {
        (Ok(row), Ok(column)) => Ok([row, column]),
        _ => Err(Error::invalid(format!("home is a row and a column, such as 4,1, not `{text}`"))),
    }
}

fn reach_of_flow(slide: &Slide) -> Reach {
    Reach::by_size(slide.positions(), 10e3, 200e3, "positions (21x21 with one gap)")
}

fn reach_of_search(slide: &Slide) -> Reach {
    if slide.start.gaps.len() != 1 {
        return Reach::by_size(slide.pieces(), 10e3, 250e3, "cells, with several gaps");
    }
    let work = slide.pieces() * slide.sides.len().pow(4) as f64 / 16.0;
    Reach::by_size(work, 250e3, 4e6, "cells in two dimensions, and fewer in more")
}

fn reach_of_formula(slide: &Slide) -> Reach {
    if slide.is_corner_to_corner() {
        return Reach::Quick;
    }
    Reach::Beyond("it is for a plain box with red and the one gap in opposite corners".to_owned())
}

pub(super) fn search<'p>(slide: &'p Slide, control: &Control) -> Result<Found<'p, Step>> {
    let graph = Graph::of(slide);
    let is_counting = graph.len() <= MOST_CELLS_COUNTED;
    let search = if graph.gaps.len() == 1 { one_gap::search } else { many_gaps::search };
    let (shortest, states) = search(&graph, is_counting, control)?;
    let Some((moves, ways)) = shortest else {
        return Ok(Found { states: Some(states), ..Found::nothing(Status::Infeasible) });
    };
    let steps = moves.into_iter().map(|(from, to)| graph.step(from, to)).collect();
    let mut found = Found::shortest(Plan::listed(steps), Evidence::Replayed);
    if is_counting {
        found =
            found.with_fact("shortest_solutions", "Shortest solutions", Fact::Count(Count(ways)));
    }
    Ok(Found { states: Some(states), ..found })
}

fn hint(slide: &Slide, state: &Position, control: &Control) -> Result<Option<Step>> {
    let from_here = Slide { start: state.clone(), ..slide.clone() };
    Ok(search(&from_here, control)?.first_move())
}
