//! The coins, as the rest of the program knows them.

use dashu_int::UBig;

use super::lattice::Lattice;
use super::read::Pictures;
use super::{Coins, mip, search};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::puzzles::arguments::Arguments;
use crate::puzzles::descriptor::Contract::File;
use crate::puzzles::descriptor::ParameterKind::{OneOf, Picture, Size, Switch};
use crate::puzzles::descriptor::{
    About, Descriptor, Formulation, Handling, ModelFile, Parameter, ParameterKind, Technique,
};
use crate::puzzles::found::Found;
use crate::puzzles::method::Reach;
use crate::puzzles::rules::Rules;
use crate::puzzles::step::Step;
use crate::solve::Evidence;

pub static DESCRIPTOR: Descriptor<Coins> = Descriptor {
    about: About {
        name: "coins",
        title: "Moving Coins",
        summary: "Turn a triangle of coins upside down, or rearrange any coins",
        examples: &["7 --svg coins.svg", "--start shapes/letter-h --goal shapes/letter-o --rotate"],
        parameters: PARAMETERS,
        unit: "rows of coins",
        size_label: "Rows",
        rules: "A move takes one coin to any free point. \
                A point is named by its row, at the left, and its column, at the top.",
        game_size: 4,
        handling: Handling::Placed,
    },
    build,
    formulations: &[
        Formulation { file: GRID, reach: reach_of_grid, contract: File(mip::grid) },
        Formulation { file: PLACEMENT, reach: reach_of_placement, contract: File(mip::placement) },
        Formulation { file: HEXAGON, reach: reach_of_hexagon, contract: File(mip::hexagon) },
    ],
    search: Technique { reach: reach_of_search, solve: search },
    formula: Some(Technique { reach: reach_of_formula, solve: formula }),
    hint: |coins, state, control| Ok(search(&coins.restarted(state), control)?.first_move()),
    nth_move: None,
    longest_replay: 200_000,
};

const PARAMETERS: &[Parameter] = &[
    Parameter::new("rows", Size { default: "4" }, "The rows of the triangle").excluding("start"),
    Parameter::new("start", Picture, "A picture of the coins"),
    Parameter::new("goal", Picture, "A picture of the goal, in place of the start turned by 180°")
        .needing("start"),
    Parameter::new("lattice", LATTICES, "Read the pictures on this lattice, and do not guess")
        .needing("start"),
    Parameter::new("rotate", Switch, "Accept the goal in every turn of the lattice")
        .needing("goal"),
    Parameter::new("mirror", Switch, "Accept the goal's mirror image too").needing("start"),
];
const LATTICES: ParameterKind = OneOf(&[Lattice::Triangular.name(), Lattice::Square.name()]);

const GRID: ModelFile =
    ModelFile::new("grid", "coins/grid", include_str!("../../../models/coins/grid.lpl"), 4);
const PLACEMENT: ModelFile = ModelFile {
    reaches_furthest: true,
    ..ModelFile::new(
        "placement",
        "coins/placement",
        include_str!("../../../models/coins/placement.lpl"),
        4,
    )
};
const HEXAGON: ModelFile = ModelFile::new(
    "hexagon",
    "coins/hexagon",
    include_str!("../../../models/coins/hexagon.lpl"),
    10,
);

fn build(arguments: &Arguments, options: &Options) -> Result<(Coins, Option<Error>)> {
    let Some(start) = arguments.source("start") else {
        return Ok((Coins::triangle(arguments.number("rows")?)?, None));
    };
    let is_chosen = |lattice: &Lattice| arguments.text("lattice") == Some(lattice.name());
    let pictures = Pictures {
        start: start.clone(),
        goal: arguments.source("goal").cloned(),
        lattice: [Lattice::Triangular, Lattice::Square].into_iter().find(is_chosen),
        rotate: arguments.has("rotate"),
        mirror: arguments.has("mirror"),
    };
    pictures.read(options)
}

fn reach_of_grid(coins: &Coins) -> Reach {
    let size = coins.placements() * coins.pieces().max(10.0);
    Reach::by_size(size, 100e3, 10e6, "placements times coins (47 rows)")
}

fn reach_of_placement(coins: &Coins) -> Reach {
    let runs = match coins.triangle {
        Some(rows) => rows as f64,
        None => coins.goals.iter().map(|goal| goal.runs().len()).max().unwrap_or(0) as f64,
    };
    Reach::by_size(
        coins.placements() * runs.max(10.0),
        135e3,
        4e6,
        "placements times rows (100 rows)",
    )
}

fn reach_of_hexagon(coins: &Coins) -> Reach {
    match coins.triangle {
        Some(rows) => Reach::by_size(rows as f64, 10e3, 200e3, "rows"),
        None => reach_of_formula(coins),
    }
}

pub(super) fn reach_of_search(coins: &Coins) -> Reach {
    Reach::by_size(coins.placements(), 40e6, 150e6, "placements (6124 rows)")
}

fn reach_of_formula(coins: &Coins) -> Reach {
    match coins.triangle {
        Some(_) => Reach::Quick,
        None => Reach::Beyond("it is for plain triangles only".to_owned()),
    }
}

pub(super) fn search<'p>(coins: &'p Coins, control: &Control) -> Result<Found<'p, Step>> {
    search::best_overlap(coins, None, control)
}

/// floor(n (n + 1) / 6), which is A001840 in the OEIS.
fn formula<'p>(coins: &'p Coins, _: &Control) -> Result<Found<'p, Step>> {
    let Some(rows) = coins.triangle.map(UBig::from) else {
        return Err(Error::invalid("the formula is for plain triangles only"));
    };
    Ok(Found::optimal(Count(&rows * (&rows + 1u8) / 6u8), Evidence::Formula))
}
