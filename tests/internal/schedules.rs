//! Holds what the CP engine recognises or takes whole to enumeration, in many spellings.

use fastrand::Rng;

use crate::model::{Model, Solution, StructureKind};
use crate::{AllOptions, Data, Document, Options, Shortcut, Solver, Source};

/// Ways to keep the tasks i and j apart. Each is a machine, whatever the lengths are.
const MACHINES: &[&str] = &[
    "constraint A{i,j | i < j}: s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i];",
    "constraint A{i,j | i <> j}: s[j] - s[i] >= d[i] or s[i] - s[j] >= d[j];",
    "constraint A{i,j | i < j}: not (s[i] < s[j] + d[j] and s[j] < s[i] + d[i]);",
    "constraint A{i,j | i < j}: s[j] < s[i] + d[i] -> s[j] + d[j] <= s[i];",
    "constraint A{i,j | i < j}: s[i] <= s[j] - d[j] or s[j] <= s[i] - d[i];",
    "constraint A{i,j | i < j}: s[i] + d[i] <= s[j] xor s[j] + d[j] <= s[i];",
    "constraint A{i,j | i < j}: Max(s[j] - s[i] - d[i], s[i] - s[j] - d[j]) >= 0;",
    "constraint A{i,j | i < j}: Abs(s[i] - s[j]) >= d[1];",
    "constraint A{i,j | i < j}: s[i] + d[i] + (i + j) % 2 <= s[j] or s[j] + d[j] <= s[i];",
    "constraint A{i,j | i <> j}: s[i] <= s[j] -> s[i] + d[i] <= s[j];",
    "constraint A{i,j | i < j}: if(s[i] <= s[j], s[i] + d[i] <= s[j], s[j] + d[j] <= s[i]);",
    "constraint A{i,j | i < j}: Max(s[i], s[j]) >= Min(s[i] + d[i], s[j] + d[j]);",
    "constraint A{i,j | i < j}: Abs(2*s[i] + d[i] - 2*s[j] - d[j]) >= d[i] + d[j];",
    "set m := 1..2; binary variable on{i,m}; y{i,j | i < j};
     constraint A{i,j,m | i < j}: s[i] + d[i] <= s[j] + 9*(3 - y - on[i,m] - on[j,m]);
                B{i,j,m | i < j}: s[j] + d[j] <= s[i] + 9*(2 + y - on[i,m] - on[j,m]);",
    "constraint A: Cumulative({i} s, {i} d, {i} 1, 1);",
    "binary variable y{i,j | i < j};
     constraint A{i,j | i < j}: (y -> s[i] + d[i] <= s[j]) and (not y -> s[j] + d[j] <= s[i]);",
    "binary variable y{i,j | i < j};
     constraint A{i,j | i < j}: s[i] + d[i] <= s[j] + 8*(1 - y);
                B{i,j | i < j}: s[j] + d[j] <= s[i] + 8*y;",
    "integer variable e{i} [0..9];
     constraint E{i}: e = s + d; A{i,j | i < j}: e[i] <= s[j] or e[j] <= s[i];",
    "integer variable more [0..2];
     constraint A{i,j | i < j}: s[i] + d[i] + more <= s[j] or s[j] + d[j] + more <= s[i];",
    "constraint B: s[1] + d[1] <= s[2];
                A{i,j | i < j and j > 2}: s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i];",
    "binary variable hire;
     constraint A{i,j | i < j}: hire or s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i];",
    "binary variable on{i};
     constraint B: sum{i} on >= 2;
       A{i,j | i < j}: on[i] and on[j] -> s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i];",
    "integer variable at{i} [1..3];
     constraint A{i,j | i < j}: at[i] = at[j] -> s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i];",
    "binary variable on{i};
     constraint A{i,j | i < j}: on[i] and on[j] ->
       s[i] + d[i]*on[i] <= s[j] or s[j] + d[j]*on[j] <= s[i];",
    "binary variable on{i}; y{i,j | i < j};
     constraint A{i,j | i < j}: s[i] + d[i] <= s[j] + 9*(3 - y - on[i] - on[j]);
                B{i,j | i < j}: s[j] + d[j] <= s[i] + 9*(2 + y - on[i] - on[j]);",
];

const RECTANGLES: &[&str] = &[
    "integer variable t{i} [0..4 - u];
     constraint A{i,j | i < j}: s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i]
                             or t[i] + u[i] <= t[j] or t[j] + u[j] <= t[i];",
    "integer variable t{i} [0..3];
     constraint A{i,j | i < j}: not (s[i] < s[j] + d[j] and t[i] < t[j] + u[j]
                                 and s[j] < s[i] + d[i] and t[j] < t[i] + u[i]);",
    "integer variable t{i} [0..2]; binary variable on{i};
     constraint A{i,j | i < j}: on[i] and on[j] -> s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i]
                             or t[i] + u[i] <= t[j] or t[j] + u[j] <= t[i];",
];

/// Global constraints, also under a guard or a negation, and logic that is nearly a machine.
const OTHERS: &[&str] = &[
    "constraint A: Cumulative({i} s, {i} d, {i} u, 3);",
    "constraint A: not Cumulative({i} s, {i} d, {i} u, 3);",
    "binary variable b; constraint A: b <-> Cumulative({i} s, {i} d, {i} u, 3);",
    "binary variable b; constraint A: b or Cumulative({i} (2*s), {i} d, {i} (u/2), 1.5);",
    "integer variable r [-1..4]; constraint A: Cumulative({i} (5 - s), {i} d, {i} u, r);",
    "binary variable on{i}; constraint A: Cumulative({i} s, {i} (d - on), {i} (u*on), 2);",
    "constraint A{i,j | i < j}: 1 - 2*Abs(s[i] - s[j]) <> 3 - 2*d[i] - 2*u[j];",
    "constraint A{i,j | i < j}: Max(s[i], u[i]) - 2*Min(s[j], d[j] + 1) > s[1] - 2;",
    "constraint A{i,j | i <> j}: s[i] + d[i] - 1 <= s[j] or s[j] + u[i] <= s[i];",
    "constraint A: alldiff{i,j | i < j} (s[j] - s[i]);",
    "binary variable b; constraint A: b <-> alldiff{i} (s + s[1] - d);",
    "constraint A: far[s[1],s[2]] + far[s[2],s[3]] <= 2 + far[s[3],s[3]];",
    "constraint A: far[1,s[1]] <> far[2,s[1]] or not far[5 - s[2],3] > 1;",
    "constraint A{i,j | i < j}: s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i] or s[i] = u[j];",
    "constraint A{i,j | i < j}: s[i] + d[i] <= s[j] or s[j] - d[j] <= s[i];",
    "constraint A{i,j | i < j}: not (s[i] + d[i] <= s[j] or s[j] + d[j] <= s[i]);",
];

const GOALS: &[&str] = &[
    "solve;",
    "minimize Z: max{i} (s + d);",
    "maximize Z: sum{i} u*s;",
    "minimize Z: s[2] - s[3];",
];

/// Three or four tasks. Unless `are_long`, some may have no length.
fn document(spelling: &str, are_long: bool, seed: u64) -> Document {
    let goal = GOALS[seed as usize % GOALS.len()];
    with_starts_in("[0..5]", &format!("{spelling} {goal}"), are_long, seed)
}

fn with_starts_in(range: &str, spelling: &str, are_long: bool, seed: u64) -> Document {
    let mut rng = Rng::with_seed(seed);
    let tasks = if spelling.contains("variable") { 3 } else { 4 };
    let mut numbers = |count: usize, least: u8, most: u8| {
        (0..count).map(|_| format!("{} ", rng.u8(least..=most))).collect::<String>()
    };
    let text = format!(
        "model m; set i, j := 1..{tasks}; k, l := 0..5;
           parameter d{{i}} := [{}]; u{{i}} := [{}]; far{{k,l}} := [{}];
           integer variable s{{i}} {range};
           {spelling} end",
        numbers(tasks, are_long.into(), 2),
        numbers(tasks, are_long.into(), 2),
        numbers(36, 0, 4),
    );
    Document::load(Source::new("m.lpl", &text), &Data::new(), &Options::new()).unwrap()
}

/// A model in each spelling, for each seed.
pub fn documents(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (String, Document)> {
    let of_seed = |seed| {
        let spellings = MACHINES.iter().chain(RECTANGLES).chain(OTHERS);
        spellings
            .map(move |text| (format!("{text}, seed {seed}"), document(text, seed % 3 > 0, seed)))
    };
    seeds.flat_map(of_seed)
}

/// The optimum and the number of optimal solutions, by the verifier alone.
fn by_enumeration(model: &Model) -> Option<(f64, usize)> {
    let mut point: Vec<f64> = model.domains.iter().map(|domain| domain.lower).collect();
    let mut values = Vec::new();
    loop {
        values
            .extend(Solution::verify(model, point.clone(), None, None).map(|each| each.objective));
        let Some(place) = (0..point.len()).find(|&x| point[x] < model.domains[x].upper) else {
            break;
        };
        point[place] += 1.0;
        for (value, domain) in point[..place].iter_mut().zip(&model.domains) {
            *value = domain.lower;
        }
    }
    let best =
        values.iter().copied().min_by(|a, b| (model.sign() * a).total_cmp(&(model.sign() * b)))?;
    Some((best, values.iter().filter(|&&value| value == best).count()))
}

fn by_cp() -> Options {
    Options::new().solver(Solver::Cp).without(Shortcut::CrossCheck)
}

#[test]
fn optima_and_counts_are_those_of_enumeration() {
    let seeds = std::env::var("SEEDS").map_or(8, |seeds| seeds.parse().unwrap());
    for (name, document) in documents(0..seeds) {
        let optimum = document.solve(&by_cp()).unwrap();
        assert!(optimum.status().is_proved(), "{name}");
        let count = document.count(&AllOptions::new(), &by_cp()).unwrap().optimal();
        assert!(count.as_ref().is_none_or(|tally| tally.complete), "{name}");
        let found = optimum.optimal().zip(count).map(|(best, tally)| (best.objective, tally.count));
        assert_eq!(found, by_enumeration(document.model()), "{name}");
    }
}

#[test]
fn each_spelling_is_recognised_unless_that_is_switched_off() {
    let kinds = [(MACHINES, StructureKind::Machine), (RECTANGLES, StructureKind::Rectangles)];
    for (spellings, kind) in kinds {
        for spelling in spellings {
            let document = document(spelling, true, 1);
            let found = |options: &Options| {
                let answer = document.solve(options).unwrap();
                answer.workings().recognised.iter().map(|each| each.kind).collect::<Vec<_>>()
            };
            assert_eq!(found(&by_cp()), [kind], "{spelling}");
            assert_eq!(found(&by_cp().without(Shortcut::Propagators)), [], "{spelling}");
        }
    }
}

#[test]
fn times_without_an_upper_bound_have_the_optimum_that_a_wide_one_gives() {
    let goals = ["max{i} (s + d)", "sum{i} u*s", "sum{i} Max(0, s - far[1,i])", "s[3]"];
    let pushes = ["true", "s[1] >= 9 or s[2] >= 7", "s[3] = s[1] + 6", "2*s[2] >= 2*s[3] + 5*u[1]"];
    let mut taken = 0;
    for (seed, spelling) in (0..).zip(MACHINES.iter().cycle().take(150)) {
        let [goal, push] = [goals[seed as usize % 4], pushes[seed as usize / 4 % 4]];
        let optimum = |range: &str| {
            let statements = format!("{spelling} constraint P: {push}; minimize Z: {goal};");
            let answer = with_starts_in(range, &statements, true, seed).solve(&by_cp()).ok()?;
            Some(answer.optimal().map(|best| best.objective))
        };
        if let Some(found) = optimum("") {
            assert_eq!(Some(found), optimum("[0..99]"), "{spelling}, seed {seed}");
            taken += 1;
        }
    }
    assert!(taken > 80, "{taken}");
}

#[test]
fn the_cp_engine_takes_the_same_decisions_on_each_run() {
    let text = "model m; set i, j := 1..5; integer variable x{i,j} [1..25];
        constraint A: alldiff{i,j} x; R{i}: sum{j} x = 65; C{j}: sum{i} x = 65;
        maximize Z: x[1,1] + x[2,2] + x[3,3] - x[1,2]; end";
    let document =
        Document::load(Source::new("m.lpl", text), &Data::new(), &Options::new()).unwrap();
    let decisions = || document.solve(&by_cp()).unwrap().workings().nodes;
    assert_eq!([decisions(), decisions()], [decisions(); 2]);
}
