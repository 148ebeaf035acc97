//! Checks the methods against each other, and against an enumeration that shares no code with them.

use std::collections::{BTreeMap, BTreeSet};

use super::convolve::Technique;
use super::lattice::Lattice;
use super::read::Pictures;
use super::{Coins, DESCRIPTOR, search};
use crate::base::control::Control;
use crate::base::count::Count;
use crate::base::options::Options;
use crate::base::source::Source;
use crate::input::lang::{Data, Program};
use crate::model::{Outcome, Status};
use crate::puzzles::facts::Fact;
use crate::puzzles::method::Approach;
use crate::puzzles::puzzle::Puzzle;
use crate::puzzles::request::Request;
use crate::puzzles::run::run;
use crate::solve::Method;

/// A row and a column of a picture.
type Place = (i64, i64);
type Cells = BTreeMap<Place, char>;

fn cost_by(coins: &Coins, approach: Approach) -> Option<u64> {
    let (run, _) = run(&DESCRIPTOR, coins, approach, None, &Options::new()).unwrap();
    assert!(run.status.is_proved() && run.fault.is_none(), "{run:?}");
    run.optimum.and_then(|cost| cost.to_u64())
}

fn by_model(name: &str) -> Approach {
    Puzzle(&DESCRIPTOR).formulation(name).unwrap()
}

#[test]
fn every_method_inverts_triangles_of_1_to_12_rows() {
    for (rows, moves) in (1..).zip([0, 1, 2, 3, 5, 7, 9, 12, 15, 18, 22, 26]) {
        let coins = Coins::triangle(rows).unwrap();
        for approach in Puzzle(&DESCRIPTOR).approaches() {
            assert_eq!(cost_by(&coins, approach), Some(moves), "{rows} rows, {approach:?}");
        }
        let found = super::descriptor::search(&coins, &Control::default()).unwrap();
        let placements: u8 = if rows % 3 == 1 { 1 } else { 3 };
        assert_eq!(found.facts.get("best_placements"), Some(&Fact::Count(placements.into())));
    }
}

#[test]
fn both_searches_meet_the_formula_on_a_large_triangle() {
    for technique in [Technique::Direct, Technique::Fft] {
        let coins = Coins::triangle(301).unwrap();
        let found = search::best_overlap(&coins, Some(technique), &Control::default());
        assert_eq!(found.unwrap().cost, Some((301u32 * 302 / 6).into()), "{technique:?}");
    }
}

#[test]
fn the_cross_check_catches_wrong_models() {
    let grid = Source::bundled("coins/grid").unwrap().text;
    let slips = [
        ("Count: sum{r,c} x = #coin;", "", "not 10"),
        ("maximize Unmoved", "minimize Unmoved", "the optimum 10"),
        ("x[r+a-1, c+b-1]", "x[r+b-1, c+a-1]", "goal's shape"),
        ("= #coin", "= #coin - 1", "no solution"),
    ];
    for (right, wrong, reason) in slips {
        let model = Source::new("mine", &grid.replace(right, wrong));
        let request = Request::new().methods([Method::Mip]).model(model);
        let triangle = Puzzle(&DESCRIPTOR).of_size(4).unwrap();
        let checked = triangle.solve(&request, &Options::new()).unwrap();
        assert!(checked.wrong_model().is_some_and(|found| found.contains(reason)), "{checked:?}");
        assert_eq!(checked.optimum(), Some(&3u8.into()));
    }
}

fn picture(cells: &Cells) -> Source {
    let mut text = String::new();
    for row in 1..=4 {
        for column in 1..=9 {
            text.push(cells.get(&(row, column)).copied().unwrap_or('.'));
        }
        text.push('\n');
    }
    Source::new("random", &text)
}

/// An instance in the picture's own coordinates.
struct Instance {
    start: Cells,
    goal: Cells,
    lattice: Lattice,
    rotate: bool,
    mirror: bool,
}

impl Instance {
    fn random(seed: u64) -> Self {
        const COINS: [char; 7] = ['1', '1', '1', '2', '5', '9', '@'];
        let mut rng = fastrand::Rng::with_seed(seed);
        let lattice = if rng.bool() { Lattice::Square } else { Lattice::Triangular };
        let mut places: Vec<Place> =
            (1..=4).flat_map(|row| (1..=8).map(move |column| (row, column))).collect();
        places.retain(|&(row, column)| match lattice {
            Lattice::Square => column <= 4,
            Lattice::Triangular => (row + column) % 2 == 0,
        });
        let count = rng.usize(2..8);
        let blocks = rng.usize(0..5);
        let rotate = rng.bool();
        let mirror = rng.bool();
        rng.shuffle(&mut places);
        let mut start = Cells::new();
        for (index, &place) in places.iter().take(count + blocks).enumerate() {
            let symbol = if index < count { COINS[rng.usize(0..COINS.len())] } else { '#' };
            start.insert(place, symbol);
        }
        rng.shuffle(&mut places);
        let goal = places.iter().take(count).map(|&place| (place, 'o')).collect();
        Self { start, goal, lattice, rotate, mirror }
    }

    fn coins(&self) -> Coins {
        let pictures = Pictures {
            start: picture(&self.start),
            goal: Some(picture(&self.goal)),
            lattice: Some(self.lattice),
            rotate: self.rotate,
            mirror: self.mirror,
        };
        pictures.read(&Options::new()).unwrap().0
    }

    fn turned(&self, (row, column): Place) -> Place {
        match self.lattice {
            Lattice::Square => (column, -row),
            Lattice::Triangular => ((row + column) / 2, (column - 3 * row) / 2),
        }
    }

    /// The goal in each allowed orientation, perhaps more than once.
    fn images(&self) -> Vec<Vec<Place>> {
        let mut images: Vec<Vec<Place>> = vec![self.goal.keys().copied().collect()];
        if self.rotate {
            for last in 0..5 {
                let turned = images[last].iter().map(|&place| self.turned(place)).collect();
                images.push(turned);
            }
        }
        if self.mirror {
            for image in images.clone() {
                images.push(image.into_iter().map(|(row, column)| (row, -column)).collect());
            }
        }
        images
    }

    /// The distinct end positions on and around the start.
    fn ends(&self) -> BTreeSet<BTreeSet<Place>> {
        let mut offsets: Vec<Place> =
            (-16..=20).flat_map(|down| (-20..=28).map(move |right| (down, right))).collect();
        if self.lattice == Lattice::Triangular {
            offsets.retain(|&(down, right)| (down + right) % 2 == 0);
        }
        let mut ends = BTreeSet::new();
        for image in self.images() {
            for &(down, right) in &offsets {
                let end = image.iter().map(|&(row, column)| (row + down, column + right));
                ends.insert(end.collect());
            }
        }
        ends
    }

    /// `None` if the end position breaks a rule.
    fn cost(&self, end: &BTreeSet<Place>) -> Option<u64> {
        let mut cost = 0;
        for (place, &symbol) in &self.start {
            match (symbol, end.contains(place)) {
                ('#', true) | ('@', false) => return None,
                (_, false) => cost += u64::from(symbol.to_digit(10).unwrap_or(0)),
                (_, true) => {}
            }
        }
        Some(cost)
    }

    /// The least cost and the number of best placements, by trying each.
    fn enumerated(&self) -> Option<(u64, usize)> {
        let costs: Vec<u64> = self.ends().iter().filter_map(|end| self.cost(end)).collect();
        let least = *costs.iter().min()?;
        Some((least, costs.iter().filter(|&&cost| cost == least).count()))
    }
}

#[test]
fn both_mips_and_both_searches_match_enumeration_on_random_shapes() {
    /// So many ties mean that the goal is best clear of the start, where the search counts none.
    const ENDLESS_TIES: usize = 500;
    let approaches = [by_model("grid"), by_model("placement"), Approach::Search];
    let mut infeasible = 0;
    for seed in 0..80 {
        let instance = Instance::random(seed);
        let coins = instance.coins();
        let expected = instance.enumerated();
        let expected_cost = expected.map(|(cost, _)| cost);
        let expected_ties = expected.map(|(_, ties)| ties).filter(|&ties| ties < ENDLESS_TIES);
        for approach in approaches {
            assert_eq!(cost_by(&coins, approach), expected_cost, "seed {seed}, {approach:?}");
        }
        for technique in [Technique::Direct, Technique::Fft] {
            let found = search::best_overlap(&coins, Some(technique), &Control::default()).unwrap();
            let ties =
                found.facts.get("best_placements").and_then(Fact::as_count).and_then(Count::to_u64);
            let cost = found.cost.and_then(|cost| cost.to_u64());
            assert_eq!(cost, expected_cost, "seed {seed}, {technique:?}");
            assert_eq!(ties.map(|ties| ties as usize), expected_ties, "seed {seed}, {technique:?}");
        }
        infeasible += usize::from(expected.is_none());
    }
    assert!((3..40).contains(&infeasible));
}

#[test]
fn only_a_proof_must_cost_what_its_objective_says() {
    let coins = Coins::triangle(4).unwrap();
    let modelled = super::mip::hexagon(&coins);
    let source = Source::bundled("coins/hexagon").unwrap();
    let program = Program::load(source, &Data::new().set("rows", 4), &Options::new()).unwrap();
    let mut wasteful = program.model.solve().unwrap().optimal().unwrap();
    wasteful.objective = 9.0;

    let stopped = modelled.read_back(&program, &Outcome::Feasible(wasteful.clone()), true).unwrap();
    assert_eq!((stopped.status, stopped.cost), (Status::Feasible, Some(3u8.into())));
    assert!(modelled.read_back(&program, &Outcome::Optimal(wasteful), true).is_err());
}

/// The first move whose coin does not land touching two others.
fn first_loose_move(coins: &Coins, approach: Approach) -> Option<usize> {
    let (_, found) = run(&DESCRIPTOR, coins, approach, None, &Options::new()).unwrap();
    let place = |cell: &[i64]| (cell[0], cell[1]);
    let mut table: BTreeSet<Place> =
        coins.coins().points().map(|point| place(&coins.frame.cell(point))).collect();
    let steps: &[Place] = match coins.frame.lattice {
        Lattice::Triangular => &[(0, 2), (0, -2), (1, 1), (1, -1), (-1, 1), (-1, -1)],
        Lattice::Square => &[(0, 1), (0, -1), (1, 0), (-1, 0)],
    };
    found.plan?.moves().position(|step| {
        let (row, column) = place(&step.to);
        table.remove(&place(&step.from));
        table.insert((row, column));
        steps.iter().filter(|(down, right)| table.contains(&(row + down, column + right))).count()
            < 2
    })
}

#[test]
fn a_triangles_moves_keep_the_classical_rule() {
    for rows in 1..=40 {
        let coins = Coins::triangle(rows).unwrap();
        let all = Puzzle(&DESCRIPTOR).approaches();
        for approach in all.filter(|&approach| rows <= 9 || approach == Approach::Search) {
            assert_eq!(first_loose_move(&coins, approach), None, "{rows} rows, {approach:?}");
        }
    }
}

#[test]
fn a_pictures_moves_keep_the_classical_rule() {
    let triangle: String =
        (1..=14).map(|row| " ".repeat(14 - row) + &"o ".repeat(row) + "\n").collect();
    let pictures = Pictures {
        start: Source::new("start", &triangle),
        goal: None,
        lattice: None,
        rotate: false,
        mirror: false,
    };
    let (coins, _) = pictures.read(&Options::new()).unwrap();
    assert_eq!(first_loose_move(&coins, Approach::Search), None);
}

#[test]
fn a_coin_may_lean_on_one_that_leaves_later() {
    use super::shape::Shape;
    // (0, 1) is between a coin that stays and (0, 2), which then goes to the corner of the two
    // rows.
    let start = Shape::from_points([[0, 0], [0, 2], [1, 0], [5, 5]]);
    let end = Shape::from_points([[0, 0], [0, 1], [1, 0], [1, 1]]);
    let moves = super::order::touching(Lattice::Square, &start, &end);
    assert_eq!(moves, [([5, 5], [0, 1]), ([0, 2], [1, 1])]);
}
