//! A fourth puzzle, with one formulation and no formula, to show that a descriptor is all it takes.
//!
//! A frog sits on stone 0, hops one or two stones forward, and must land on the last.

use super::descriptor::Contract::File;
use super::descriptor::ParameterKind::Size;
use super::descriptor::{Formulation, Technique};
use super::flow::{self, StateGraph};
use super::{
    About, Description, Descriptor, Found, Handling, Move, Parameter, Piece, Place, Plan, Played,
    Puzzle, Reach, Rules, Scene, Spot,
};
use crate::render::{Colour, Drawing, Style};
use crate::solve::Evidence;

pub static FROG: Puzzle = Puzzle(&DESCRIPTOR);

static DESCRIPTOR: Descriptor<Frog> = Descriptor {
    about: About {
        name: "frog",
        title: "Toy",
        summary: "Hop to the last stone",
        examples: &["7"],
        parameters: &[Parameter::new("stones", Size { default: "5" }, "How far the last stone is")],
        unit: "stones",
        size_label: "Stones",
        rules: "Hop one or two stones forward.",
        game_size: 5,
        handling: Handling::Placed,
    },
    build: |arguments, _| Ok((Frog { last: arguments.number("stones")? }, None)),
    formulations: &[Formulation {
        file: flow::FILE,
        reach: |frog| Reach::by_size(frog.pieces(), 10.0, 20.0, "stones"),
        contract: File(|frog| frog.graph().modelled()),
    }],
    search: Technique { reach: |_| Reach::Quick, solve: |frog, _| Ok(frog.long_hops_from(0)) },
    formula: None,
    hint: |frog, &stone, _| Ok(frog.long_hops_from(stone).first_move()),
    nth_move: None,
    longest_replay: 1000,
};

struct Frog {
    last: u64,
}

#[derive(Clone)]
struct Hop(u64, u64);

impl Frog {
    fn long_hops_from(&self, stone: u64) -> Found<'_, Hop> {
        let hops = (stone..self.last).step_by(2).map(|from| Hop(from, self.last.min(from + 2)));
        Found::shortest(Plan::listed(hops.collect()), Evidence::Replayed)
    }

    fn graph(&self) -> StateGraph<Hop> {
        let hops = (0..self.last).flat_map(|from| [Hop(from, from + 1), Hop(from, from + 2)]);
        let arcs =
            hops.filter(|hop| hop.1 <= self.last).map(|hop| (hop.0 as usize, hop.1 as usize, hop));
        let last = self.last as usize;
        StateGraph { states: last + 1, arcs: arcs.collect(), start: 0, goals: vec![last] }
    }
}

impl Hop {
    pub fn parse(line: &str) -> Result<Self, String> {
        let stones: Vec<u64> = line.split(' ').filter_map(|word| word.parse().ok()).collect();
        match stones[..] {
            [from, to] => Ok(Hop(from, to)),
            _ => Err("expected two stones".to_owned()),
        }
    }
}

impl Move for Hop {
    fn write(&self, line: &mut Vec<u8>) {
        line.extend(self.played().to_string().bytes());
    }

    fn played(&self) -> Played {
        let place = |stone: u64| Place::Cell(vec![stone as i64]);
        Played::between(place(self.0), place(self.1))
    }
}

impl Rules for Frog {
    type State = u64;
    type Move = Hop;

    fn read(&self, line: &str) -> Result<Hop, String> {
        Hop::parse(line)
    }

    fn title(&self) -> String {
        format!("{} stones", self.last)
    }

    fn goal(&self) -> String {
        "Land on the last stone.".to_owned()
    }

    fn start(&self) -> u64 {
        0
    }

    fn play(&self, stone: &mut u64, &Hop(from, to): &Hop) -> Result<u64, String> {
        if from != *stone || !(from + 1..=self.last.min(from + 2)).contains(&to) {
            return Err("the frog hops one or two stones forward".to_owned());
        }
        *stone = to;
        Ok(1)
    }

    fn is_solved(&self, stone: &u64) -> bool {
        *stone == self.last
    }

    fn pieces(&self) -> f64 {
        self.last as f64
    }

    fn scene(&self, stone: &u64) -> Scene {
        let centre = |stone: u64| [30.0 * stone as f64, 0.0];
        let spot = |stone: u64| Spot {
            has_piece: true,
            name: stone.to_string(),
            centre: centre(stone),
            size: [30.0; 2],
            content: "a stone".to_owned(),
        };
        let mut look = Drawing::default();
        look.circle([0.0; 2], 10.0, Style::filled(Colour::GREEN));
        let pieces = vec![Piece { at: centre(*stone), look }];
        Scene { board: Drawing::default(), pieces, spots: (0..=self.last).map(spot).collect() }
    }

    fn describe(&self, _: Option<&[Hop]>) -> Description {
        Description::default()
    }
}

mod tests {
    use super::FROG;
    use crate::puzzle::CompareOptions;
    use crate::puzzles::game::Turn;
    use crate::puzzles::request::Request;
    use crate::solve::Method;
    use crate::{ErrorKind, Options, Source};

    #[test]
    fn its_two_methods_confirm_each_other() {
        let frog = FROG.of_size(7).unwrap();
        let checked = frog.solve(&Request::new(), &Options::new()).unwrap();
        assert_eq!(checked.optimum(), Some(&4u8.into()));
        assert_eq!(
            checked.runs().iter().map(|run| run.name()).collect::<Vec<_>>(),
            ["mip flow", "search"]
        );
        assert_eq!(checked.svg().unwrap().matches("<circle").count(), 5);
    }

    #[test]
    fn past_its_one_formulation_it_is_left_out_or_refused() {
        let frog = FROG.of_size(30).unwrap();
        let checked = frog.solve(&Request::new(), &Options::new()).unwrap();
        assert_eq!(checked.left_out()[0].reason, "its limit is 20 stones");
        for method in [Method::Mip, Method::Formula] {
            let refused = frog.solve(&Request::new().methods([method]), &Options::new());
            assert_eq!(refused.unwrap_err().kind(), ErrorKind::TooLarge);
        }
    }

    #[test]
    fn its_moves_are_written_and_judged() {
        let options = Options::new();
        let frog = FROG.of_size(3).unwrap();
        let mut file = Vec::new();
        frog.solve(&Request::new(), &options).unwrap().write_moves(&mut file, &options).unwrap();
        assert_eq!(file, b"0 2\n2 3\n");
        let check =
            frog.check(&Source::new("mine", "0 1\n1 4"), &Request::new(), &options).unwrap();
        assert_eq!((check.first_illegal, check.optimum), (Some(2), Some(2u8.into())));
    }

    #[test]
    fn it_is_compared_with_a_conjecture() {
        let first_difference = |conjecture| {
            let what = CompareOptions::new().conjecture(conjecture);
            FROG.compare(2..=6, &what, &Options::new()).unwrap().first_difference()
        };
        assert_eq!(first_difference("Ceil(n/2)"), None);
        assert_eq!(first_difference("n/2"), Some(3));
    }

    #[test]
    fn it_is_played() {
        let turn =
            Turn { moves: vec!["0 1".into(), "1 0".into()], hint: true, knows_the_optimum: false };
        let view = FROG.of_size(5).unwrap().inner.view(&turn, &crate::Options::new()).unwrap();
        assert_eq!((view.length, view.hint.as_deref()), (1, Some("1 3")));
        assert!(view.refused.is_some());
    }
}
