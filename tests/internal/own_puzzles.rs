//! Holds the search and the time-indexed model of puzzle files to each other, to plain enumeration
//! of the plans, and to the bundled puzzles.

use std::collections::BTreeMap;

use fastrand::Rng;

use crate::base::text::joined;
use crate::puzzle::{Arguments, Count, Instance, Method, Minimum, Puzzle, Request};
use crate::puzzles::game::Turn;
use crate::{Data, Options, Source};

fn load(text: &str, data: &Data) -> Result<Instance, crate::Error> {
    Instance::load(Source::new("puzzle.lpl", text), data, &Options::new())
}

/// The least cost and the number of cheapest plans, by the search.
fn searched(puzzle: &Instance) -> (Option<u64>, Count) {
    let checked = puzzle.solve(&Request::new().methods([Method::Search]), &Options::new()).unwrap();
    let count = checked.facts().get("count").and_then(|fact| fact.as_count()).cloned();
    (checked.optimum().and_then(Count::to_u64), count.unwrap_or_default())
}

fn random_puzzle(seed: u64) -> String {
    let rng = &mut Rng::with_seed(seed);
    let pick = |rng: &mut Rng, choices: &[&str]| {
        let mut text = choices[rng.usize(..choices.len())].to_owned();
        while text.contains('?') {
            text = text.replacen('?', &rng.i32(0..=2).to_string(), 1);
        }
        text
    };
    let conditions =
        ["a = ?", "a = ?", "b", "~b", "x[?] <> a", "a < ? or b", "x[a]", "a + x[?] >= ?", "true"];
    let effects = [
        &[
            "a := ?",
            "a := a + 1",
            "a := (a + 2) % 3",
            "a := x[?] + b",
            "a := a/2",
            "a := Max(a - 1, b)",
        ][..],
        &["b := 1 - b", "b := 0", "b := 1", "b := a > ?", "b := x[a + 1]"],
        &[
            "x[?] := 1",
            "x[?] := 0",
            "x[a] := 1 - x[a]",
            "{i | i >= a} x[i] := b",
            "{i | i > 0} x[i] := x[i-1]",
        ],
    ];
    let mut text = "puzzle p; set i := 0..2; integer variable a [0..2] := 0;
        binary variable b := 0; x{i} := 0;"
        .to_owned();
    for number in 0..rng.usize(3..=6) {
        let changed: Vec<_> = effects.iter().filter(|_| rng.u8(..3) > 0).collect();
        let mut changes: Vec<_> = changed.iter().map(|choices| pick(rng, choices)).collect();
        changes.extend(changes.is_empty().then(|| "a := 1".to_owned()));
        let cost = if seed.is_multiple_of(2) { 1 } else { rng.u8(1..=3) };
        text += &format!(
            "move M{number} costs {cost} when {}: {};",
            pick(rng, &conditions),
            joined(changes, ", ")
        );
    }
    let constraint = pick(rng, &["true", "sum{i} x <= 2", "a = 2 -> b or x[?]"]);
    let goal = pick(rng, &["a = ? and x[?]", "sum{i} x = 2", "b and x[a]", "a = 2 and b"]);
    format!("{text} constraint C: {constraint}; goal G: {goal}; end")
}

/// Tries every plan up to this cost, with the moves that a game offers.
fn cheapest_plans(puzzle: &Instance, most: u64) -> Option<(u64, u64)> {
    let (mut pending, mut found) = (vec![Vec::new()], BTreeMap::new());
    while let Some(moves) = pending.pop() {
        let view = puzzle
            .inner
            .view(
                &Turn { moves: moves.clone(), hint: false, knows_the_optimum: true },
                &Options::new(),
            )
            .unwrap();
        if view.solved {
            *found.entry(view.cost).or_default() += 1;
        } else if view.cost < most {
            pending.extend(view.offered.into_iter().map(|name| [&moves[..], &[name]].concat()));
        }
    }
    found.pop_first()
}

#[test]
fn the_search_the_mip_and_the_cp_engine_agree_on_random_puzzles() {
    let (mut solved, mut unsolvable) = (0, 0);
    for seed in 0..120 {
        let text = random_puzzle(seed);
        let puzzle = load(&text, &Data::new()).unwrap();
        let (optimum, count) = searched(&puzzle);
        // Without a plan, the horizon must grow to all 48 positions, which takes a while.
        if optimum.is_none() && unsolvable >= 4 {
            continue;
        }
        let methods = [Method::Search, Method::Mip, Method::Cp];
        let checked = puzzle.solve(&Request::new().methods(methods), &Options::new()).unwrap();
        assert!(checked.runs().iter().all(|run| run.status.is_proved()), "{text}: {checked:?}");
        let expected = optimum.map_or(Minimum::Infeasible, |cost| Minimum::Optimal(cost.into()));
        assert_eq!(checked.minimum(), &expected, "{text}");
        if let Some(cost) = optimum.filter(|&cost| cost <= 5) {
            assert_eq!(
                cheapest_plans(&puzzle, cost),
                Some((cost, count.to_u64().unwrap())),
                "{text}"
            );
        }
        *if optimum.is_some() { &mut solved } else { &mut unsolvable } += 1;
    }
    assert!(solved > 30 && unsolvable > 0, "{solved} and {unsolvable}");
}

#[test]
fn plans_are_counted_beyond_64_bits() {
    let text = "puzzle p; set way := 1..3; integer variable at [0..60] := 0;
        move Step{way}: at := at + 1; goal Home: at = 60; end";
    let expected = Count(dashu_int::UBig::from(3u8).pow(60));
    assert_eq!(searched(&load(text, &Data::new()).unwrap()), (Some(60), expected));
}

fn optimum_of_bundled(name: &str, arguments: &Arguments) -> Option<u64> {
    let options = Options::new();
    let instance = Puzzle::named(name).unwrap().instance(arguments, &options).unwrap();
    instance.solve(&Request::new().methods([Method::Search]), &options).unwrap().optimum()?.to_u64()
}

#[test]
fn changing_places_as_a_file_has_the_bundled_optimum() {
    let text = "puzzle places; parameter rows; columns; set p, q := 0..rows*columns - 1;
        integer variable gap [0..#p - 1] := 0; red [0..#p - 1] := #p - 1;
        parameter row{p} := Floor(p/columns); column{p} := p % columns;
        move Slide{p,q | Abs(row[p] - row[q]) + Abs(column[p] - column[q]) = 1}
          when gap = q: gap := p, red := if(red = p, q, red);
        goal Home: red = 0; end";
    for (rows, columns) in [(2, 2), (3, 3), (4, 4), (6, 6), (5, 3), (2, 6)] {
        let puzzle = load(text, &Data::new().set("rows", rows).set("columns", columns)).unwrap();
        let size = Arguments::new().set("size", format!("{rows}x{columns}"));
        assert_eq!(searched(&puzzle).0, optimum_of_bundled("slide", &size), "{rows}x{columns}");
    }
}

#[test]
fn the_magnetic_tower_as_a_file_has_the_bundled_optimum() {
    // Disk 1 is the smallest. A post's colour is the face that its disks must show: 1 red, 0 blue.
    let text = "puzzle tower; parameter n; set d, e := 1..n; a, b := 1..3; parameter colour{a};
        integer variable post{d} [1..3] := 1; binary variable red{d} := 1;
        move Lift{d,a,b | a <> b}
          when post[d] = a and (and{e | e < d} (post[e] <> a and post[e] <> b))
           and (and{e | e > d} (post[e] = b -> red[e] <> red[d]))
           and (colour[b] < 0 or red[d] <> colour[b]): post[d] := b, red[d] := 1 - red[d];
        goal Moved{d}: post = 3; end";
    for (posts, colours) in [("RBN", "[1 0 -1]"), ("NNN", "[-1 -1 -1]"), ("RBB", "[1 0 0]")] {
        for disks in 1..=5 {
            let puzzle = load(text, &Data::new().set("n", disks).set("colour", colours)).unwrap();
            let arguments = Arguments::new().set("disks", disks).set("posts", posts);
            assert_eq!(
                searched(&puzzle).0,
                optimum_of_bundled("hanoi", &arguments),
                "{disks} {posts}"
            );
        }
    }
}

#[test]
fn a_guessed_formula_holds_as_a_conjecture_far_beyond_its_values() {
    let sequences =
        ["Floor(n*(n + 3)/4)", "if(n % 2 = 0, n^2, 3*n + 1)", "Max(7, 2*n + 1)", "Ceil(n/3)", "5"];
    for sequence in sequences {
        let model = [Source::new(
            "m.lpl",
            &format!(
                "model m; parameter n := 1; variable x; constraint C: x >= {sequence}; minimize \
                 X: x; end"
            ),
        )];
        let run = |what: crate::SweepOptions| {
            crate::report::Sweep::run(&model, &what, &Options::new()).unwrap()
        };
        let guess = run(crate::SweepOptions::new("n", "1..16")).guess().unwrap();
        let check = crate::SweepOptions::new("n", &format!("{}..40", guess.from));
        assert_eq!(
            run(check.conjecture(&guess.formula.unwrap())).first_difference(),
            None,
            "{sequence}"
        );
    }
}
