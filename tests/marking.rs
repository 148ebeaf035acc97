//! Right answers are renamed, transposed and damaged, and what `diff` says of each is held to a
//! list of all points.

use std::collections::BTreeSet;

use fastrand::Rng;
use puzzlemip::{Data, DiffOptions, Document, Options, Source};

const SITES: usize = 2;
const TOWNS: usize = 3;
const FAMILIES: [&str; 3] = ["Room", "Need", "Apart"];
/// No model here allows more on one route.
const MOST_SHIPPED: i32 = 3;

/// A small facility location model, as numbers.
#[derive(Clone, Debug)]
struct Homework {
    weight: [[i32; TOWNS]; SITES],
    room: [i32; SITES],
    need: [i32; TOWNS],
    rent: [i32; SITES],
    most: i32,
    has: [bool; 3],
}

struct Point {
    ship: [[i32; TOWNS]; SITES],
    open: [i32; SITES],
}

/// How a student writes it down.
#[derive(Debug)]
struct Hand {
    ship: &'static str,
    open: &'static str,
    is_transposed: bool,
    is_negated: bool,
    is_linear: bool,
}

const TEACHER: Hand =
    Hand { ship: "ship", open: "open", is_transposed: false, is_negated: false, is_linear: false };

impl Homework {
    fn random(rng: &mut Rng) -> Self {
        Self {
            weight: [(); SITES].map(|()| [(); TOWNS].map(|()| rng.i32(1..=3))),
            room: [(); SITES].map(|()| rng.i32(6..=11)),
            need: [(); TOWNS].map(|()| rng.i32(0..=1)),
            rent: [(); SITES].map(|()| rng.i32(1..=9)),
            most: rng.i32(2..=3),
            has: [true; 3],
        }
    }

    fn damage(&mut self, rng: &mut Rng) {
        let step = if rng.bool() { 1 } else { -1 };
        match rng.usize(..6) {
            0 => self.has[rng.usize(..3)] = false,
            1 => self.room[rng.usize(..SITES)] += step,
            2 => self.need[rng.usize(..TOWNS)] += step,
            3 => self.weight[rng.usize(..SITES)][rng.usize(..TOWNS)] += step,
            4 => self.rent[rng.usize(..SITES)] += step,
            _ => self.most = 5 - self.most,
        }
    }

    fn broken(&self, Point { ship, open }: &Point) -> Vec<&'static str> {
        let load = |i: usize| (0..TOWNS).map(|j| self.weight[i][j] * ship[i][j]).sum::<i32>();
        let holds = [
            (0..SITES).all(|i| load(i) <= self.room[i] * open[i]),
            (0..TOWNS).all(|j| ship[0][j] + ship[1][j] >= self.need[j]),
            ship[0][0] == 0 || ship[1][2] == 0,
        ];
        (0..3).filter(|&k| self.has[k] && !holds[k]).map(|k| FAMILIES[k]).collect()
    }

    fn allows(&self, point: &Point) -> bool {
        point.ship.as_flattened().iter().all(|&x| x <= self.most) && self.broken(point).is_empty()
    }

    fn cost(&self, point: &Point) -> i32 {
        let rent: i32 = (0..SITES).map(|i| self.rent[i] * point.open[i]).sum();
        rent + point.ship.as_flattened().iter().sum::<i32>()
    }

    fn written(&self, hand: &Hand) -> Document {
        let Self { weight, room, need, rent, most, has } = self;
        let Hand { ship, open, .. } = hand;
        let (indices, first, last) = if hand.is_transposed {
            ("j,i", format!("{ship}[1,1]"), format!("{ship}[3,2]"))
        } else {
            ("i,j", format!("{ship}[1,1]"), format!("{ship}[2,3]"))
        };
        let (helper, apart) = if hand.is_linear {
            ("pick;", format!("{first} <= 9*pick; Apart2: {last} <= 9 - 9*pick"))
        } else {
            ("", format!("{first} = 0 or {last} = 0"))
        };
        let rules = [
            format!("Room{{i}}: sum{{j}} weight*{ship} <= room*{open};"),
            format!("Need{{j}}: sum{{i}} {ship} >= need;"),
            format!("Apart: {apart};"),
        ];
        let rules: String =
            (0..3).filter(|&k| has[k]).map(|k| ["constraint ", &rules[k]].concat()).collect();
        let goal = if hand.is_negated { "maximize Z: -" } else { "minimize Z: " };
        let text = format!(
            "model m; set i := 1..{SITES}; j := 1..{TOWNS};
             parameter weight{{i,j}} := {:?}; room{{i}} := {room:?}; need{{j}} := {need:?};
                       rent{{i}} := {rent:?};
             integer variable {ship}{{{indices}}} [0..{most}];
             binary variable {open}{{i}}; {helper}
             {rules} {goal}(sum{{i}} rent*{open} + sum{{i,j}} {ship}); end",
            weight.as_flattened()
        );
        Document::load(Source::new("m.lpl", &text), &Data::new(), &Options::new()).unwrap()
    }
}

fn all_points() -> Vec<Point> {
    let count = (MOST_SHIPPED + 1).pow((SITES * TOWNS) as u32) << SITES;
    let point = |mut code: i32| {
        let mut digit = |base: i32| {
            let digit = code % base;
            code /= base;
            digit
        };
        let ship = [(); SITES].map(|()| [(); TOWNS].map(|()| digit(MOST_SHIPPED + 1)));
        Point { ship, open: [(); SITES].map(|()| digit(2)) }
    };
    (0..count).map(point).collect()
}

fn verdict(reference: &Homework, answer: &Homework, points: &[Point]) -> &'static str {
    let exceeds = |a: &Homework, b: &Homework| points.iter().any(|p| a.allows(p) && !b.allows(p));
    let is_valued_apart = |p: &Point| reference.allows(p) && reference.cost(p) != answer.cost(p);
    match (exceeds(answer, reference), exceeds(reference, answer)) {
        (true, true) => "different",
        (true, false) => "too_loose",
        (false, true) => "too_tight",
        _ if points.iter().any(is_valued_apart) => "objective_differs",
        _ => "equivalent",
    }
}

#[test]
fn verdicts_and_unenforced_constraints_match_enumeration() {
    let points = all_points();
    let mut seen = BTreeSet::new();
    for seed in 0..120 {
        let rng = &mut Rng::with_seed(seed);
        let reference = Homework::random(rng);
        let mut answer = reference.clone();
        for _ in 0..rng.usize(..4) {
            answer.damage(rng);
        }
        let hand = Hand {
            ship: ["ship", "x", "Ship"][rng.usize(..3)],
            open: ["open", "y"][rng.usize(..2)],
            is_transposed: rng.bool(),
            is_negated: rng.bool(),
            is_linear: rng.bool(),
        };
        let found = reference
            .written(&TEACHER)
            .diff(&answer.written(&hand), &DiffOptions::new(), &Options::new())
            .unwrap();
        let story = format!("seed {seed}: {reference:?}\n{answer:?}\n{hand:?}\n{found}");

        let expected = verdict(&reference, &answer, &points);
        assert_eq!(serde_json::to_value(&found).unwrap()["verdict"], expected, "{story}");
        let allowed = || points.iter().filter(|point| answer.allows(point));
        let unenforced: BTreeSet<_> = allowed().flat_map(|p| reference.broken(p)).collect();
        assert_eq!(found.unenforced().collect::<BTreeSet<_>>(), unenforced, "{story}");
        let sign = if hand.is_negated { -1 } else { 1 };
        let optimum = allowed().map(|point| answer.cost(point)).min();
        assert_eq!(found.candidate_optimum(), optimum.map(|v| f64::from(sign * v)), "{story}");
        let guesses = usize::from(hand.ship != "ship" || hand.is_transposed)
            + usize::from(hand.open != "open");
        assert_eq!(found.guesses().len(), guesses, "{story}");
        seen.insert(expected);
    }
    assert_eq!(seen.len(), 5, "{seen:?}");
}
