//! The Magnetic Tower of Hanoi, as the rest of the program knows it.

use super::rules::Towers;
use super::{Hanoi, Lift, counts, mip, search, with_moves_per_disk};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::model::Status;
use crate::puzzles::arguments::Arguments;
use crate::puzzles::descriptor::Contract::File;
use crate::puzzles::descriptor::ParameterKind::{Size, Variant};
use crate::puzzles::descriptor::{
    About, Descriptor, Formulation, Handling, ModelFile, Parameter, Technique,
};
use crate::puzzles::flow;
use crate::puzzles::found::{Found, Plan};
use crate::puzzles::method::Reach;
use crate::solve::Evidence;

/// The moves of each disk are listed for up to this many disks.
const MOST_DISKS_LISTED: u32 = 1000;

pub static DESCRIPTOR: Descriptor<Hanoi> = Descriptor {
    about: About {
        name: "hanoi",
        title: "Magnetic Tower of Hanoi",
        summary: "The Magnetic Tower of Hanoi",
        examples: &["4 --posts NNN", "40 --move 1000000000"],
        parameters: &[
            Parameter::new("disks", Size { default: "3" }, "How many disks"),
            Parameter::new(
                "posts",
                Variant { offered: SOLVABLE_POSTS },
                "The colours of the posts S, I and D: R, B, or N for neutral",
            ),
        ],
        unit: "disks",
        size_label: "Disks",
        rules: "A move takes the top disk of a post to another post, and flips it. \
                Each disk has a red side and a blue one, and shows the letter of the upper one. \
                It may not land on a smaller disk; disk 1 is the largest. \
                Like colours repel, so the two sides that touch must differ. \
                A painted post takes only disks that land with its colour up.",
        game_size: 3,
        handling: Handling::Stacked,
    },
    build,
    formulations: &[
        Formulation { file: STEPS, reach: |hanoi| up_to(hanoi, 3, 5), contract: File(mip::steps) },
        Formulation {
            file: flow::FILE,
            reach: |hanoi| up_to(hanoi, 7, 11),
            contract: File(mip::flow),
        },
    ],
    search: Technique {
        reach: |hanoi| up_to(hanoi, 13, 18),
        solve: |hanoi, control| search::shortest(hanoi, &Towers::new(hanoi.disks), control),
    },
    formula: Some(Technique { reach: |_| Reach::Quick, solve: formula }),
    hint: |hanoi, state, control| Ok(search::shortest(hanoi, state, control)?.first_move()),
    nth_move: Some(nth_move),
    longest_replay: 25_000_000,
};

const SOLVABLE_POSTS: &[&str] =
    &["RBN", "NNN", "RNN", "RNB", "NNB", "NRB", "NBN", "NRN", "RBB", "RRB", "RRN", "NBB"];

const STEPS: ModelFile = ModelFile {
    has_horizon: true,
    ..ModelFile::new("steps", "hanoi/steps", include_str!("../../../models/hanoi/steps.lpl"), 3)
};

fn build(arguments: &Arguments, _: &Options) -> Result<(Hanoi, Option<Error>)> {
    let posts = arguments.text("posts").unwrap_or_default();
    Ok((Hanoi::new(arguments.number("disks")?, posts)?, None))
}

/// Quick up to one number of disks, and refused past another.
fn up_to(hanoi: &Hanoi, quick: u32, most: u32) -> Reach {
    Reach::by_size(hanoi.disks.into(), quick.into(), most.into(), "disks")
}

fn formula<'p>(hanoi: &'p Hanoi, control: &Control) -> Result<Found<'p, Lift>> {
    let Some(recursion) = hanoi.recursion() else {
        return Ok(Found {
            evidence: Some(Evidence::Formula),
            ..Found::nothing(Status::Infeasible)
        });
    };
    let disks = hanoi.disks;
    let per_disk = (disks <= MOST_DISKS_LISTED).then(|| counts::per_disk(&recursion, disks));
    let length = Count(counts::total(&recursion, disks, control)?);
    let plan = Plan::streamed(length, move || recursion.clone().moves(disks));
    let found = Found::shortest(plan, Evidence::Formula);
    Ok(match per_disk {
        Some(per_disk) => with_moves_per_disk(found, per_disk.into_iter().map(Count)),
        None => found,
    })
}

pub(super) fn nth_move(hanoi: &Hanoi, number: &Count) -> Result<Option<Lift>> {
    let lift =
        hanoi.recursion().map(|recursion| counts::nth_move(&recursion, hanoi.disks, &number.0));
    lift.transpose()
}
