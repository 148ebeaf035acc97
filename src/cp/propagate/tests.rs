//! Holds each inference of each propagator to enumeration: wherever the constraint and the reasons
//! hold, so must the conclusion.

use fastrand::Rng;

use super::{Conflict, EdgeFinding, Propagator, Store, TableLookup, TimeTable};
use crate::cp::globals::{Column, Resource, Source, Table, Task, Term};
use crate::cp::problem::Literal;
use crate::model::Part;

type Bounds = Vec<[i64; 2]>;

struct Auditor<'a> {
    bounds: Bounds,
    /// Those of the constraint, in the widest bounds.
    solutions: &'a [Vec<i64>],
    reasons: Vec<Literal>,
    inferences: usize,
}

impl Store for Auditor<'_> {
    fn lower(&self, variable: usize) -> i64 {
        self.bounds[variable][0]
    }

    fn upper(&self, variable: usize) -> i64 {
        self.bounds[variable][1]
    }

    fn because(&mut self, reason: Literal) {
        assert!(self.holds(reason), "{reason:?} is given as a reason in {:?}", self.bounds);
        self.reasons.push(reason);
    }

    fn infer(&mut self, conclusion: Literal) -> Result<(), Conflict> {
        let reasons = std::mem::take(&mut self.reasons);
        for point in self.solutions.iter().filter(|point| !conclusion.holds_at(point)) {
            let is_lost = reasons.iter().all(|reason| reason.holds_at(point));
            assert!(!is_lost, "{conclusion:?} from {reasons:?} loses {point:?}");
        }
        self.inferences += usize::from(!self.holds(conclusion));
        match conclusion {
            _ if self.holds(!conclusion) => return Err(Conflict),
            Literal::AtLeast(x, bound) => self.bounds[x][0] = self.lower(x).max(bound),
            Literal::AtMost(x, bound) => self.bounds[x][1] = self.upper(x).min(bound),
            Literal::Constant(_) => {}
        }
        Ok(())
    }

    fn is_near_the_root(&self) -> bool {
        self.bounds[0][0] % 2 == 0
    }

    fn spend(&mut self, _: usize) {}
}

fn all_points(bounds: &Bounds) -> Vec<Vec<i64>> {
    bounds.iter().fold(vec![Vec::new()], |points, &[lower, upper]| {
        let longer = |point: Vec<i64>| (lower..=upper).map(move |x| [&point[..], &[x]].concat());
        points.into_iter().flat_map(longer).collect()
    })
}

/// Narrows random bounds until all variables are fixed, again and again. Returns how many
/// inferences were made before that.
fn audit(
    mut propagator: impl Propagator,
    widest: &Bounds,
    holds: impl Fn(&[i64]) -> bool,
    rng: &mut Rng,
) -> usize {
    let mut solutions = all_points(widest);
    solutions.retain(|point| holds(point));
    let mut store =
        Auditor { bounds: Vec::new(), solutions: &solutions, reasons: Vec::new(), inferences: 0 };
    for _ in 0..12 {
        store.bounds.clone_from(widest);
        loop {
            let before = store.bounds.clone();
            if propagator.propagate(&mut store).is_err() {
                break;
            }
            let open = (0..widest.len()).filter(|&x| store.lower(x) < store.upper(x));
            match rng.choice(open.collect::<Vec<_>>()) {
                _ if store.bounds != before => {}
                Some(x) => {
                    let (split, side) = (rng.i64(store.lower(x)..store.upper(x)), rng.usize(..2));
                    store.bounds[x][side] = split + 1 - side as i64;
                }
                None => {
                    let point: Vec<i64> = before.iter().map(|bounds| bounds[0]).collect();
                    assert!(holds(&point), "{point:?} is let through");
                    break;
                }
            }
        }
    }
    store.inferences
}

fn variable(bounds: &mut Bounds, lower: i64, upper: i64) -> Term {
    bounds.push([lower, upper]);
    Term::of(bounds.len() - 1)
}

/// With lengths of 0, optional tasks, shared and mirrored starts, and sizes that vary.
fn resource(is_unary: bool, rng: &mut Rng) -> (Resource, Bounds) {
    let mut bounds = Bounds::new();
    let mut tasks: Vec<Task> = Vec::new();
    for _ in 0..rng.usize(3..=4) {
        let earliest = rng.i64(-2..=2);
        let start = match rng.u8(..12) {
            0 => Term::constant(earliest),
            1 if !tasks.is_empty() => tasks[0].start.plus(earliest),
            2 => variable(&mut bounds, 0, 4).negated().plus(4),
            _ => variable(&mut bounds, earliest, earliest + rng.i64(2..=5)),
        };
        let mut size = |least: i64, most: i64| match rng.u8(..8) {
            0 if bounds.len() < 6 => variable(&mut bounds, least, least + 2),
            _ => Term::constant(rng.i64(0..=most)),
        };
        let (length, usage) = (size(-1, 4), if is_unary { Term::ONE } else { size(0, 3) });
        let presence = match rng.u8(..4) {
            0 if bounds.len() < 7 => variable(&mut bounds, 0, 1).at_least(1).signed(rng.bool()),
            _ => Literal::TRUE,
        };
        tasks.push(Task { start, length, usage, presence });
    }
    let room = match rng.u8(..4) {
        _ if is_unary => variable(&mut bounds, 1, 1),
        0 => variable(&mut bounds, 1, 4),
        _ => variable(&mut bounds, 0, 0).plus(rng.i64(2..=4)),
    };
    (Resource { tasks, room, source: Source::Cumulative, part: Part::Objective }, bounds)
}

fn fits(resource: &Resource, point: &[i64]) -> bool {
    (-8..16).all(|time| {
        let runs = |task: &&Task| {
            let since = time - task.start.value(point);
            task.presence.holds_at(point) && (0..task.length.value(point)).contains(&since)
        };
        let load: i64 =
            resource.tasks.iter().filter(runs).map(|task| task.usage.value(point)).sum();
        load <= resource.room.value(point)
    })
}

#[test]
fn edge_finding_infers_only_what_follows_from_its_reasons() {
    let inferences = (0..500).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let (machine, bounds) = resource(true, rng);
        audit(EdgeFinding::new(machine.clone()), &bounds, |point| fits(&machine, point), rng)
    });
    assert!(inferences.sum::<usize>() > 3_000);
}

#[test]
fn the_time_table_infers_only_what_follows_from_its_reasons() {
    let inferences = (0..500).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let (shared, bounds) = resource(false, rng);
        audit(TimeTable::new(shared.clone()), &bounds, |point| fits(&shared, point), rng)
    });
    assert!(inferences.sum::<usize>() > 1_500);
}

#[test]
fn a_table_infers_only_what_follows_from_its_reasons() {
    let inferences = (0..300).map(|seed| {
        let rng = &mut Rng::with_seed(seed);
        let rows = rng.usize(1..12);
        let column = |variable: usize| {
            let values = (0..rows).map(|_| rng.i64(0..4)).collect();
            Column { variable: variable % 3, values, equals: None }
        };
        let mut columns: Vec<Column> = (0..2 + seed as usize % 3).map(column).collect();
        // The variables 3 to 6 say whether the first has each of its values.
        let equals = columns[0].values.iter().map(|&value| Literal::AtLeast(3 + value as usize, 1));
        columns[0].equals = Some(equals.collect());
        let is_a_row = |point: &[i64]| {
            (0..rows).any(|row| columns.iter().all(|each| point[each.variable] == each.values[row]))
        };
        let is_linked =
            |point: &[i64]| (0..4).all(|x| (point[0] == x) == (point[3 + x as usize] == 1));
        let bounds = [vec![[0, 3]; 3], vec![[0, 1]; 4]].concat();
        let linked = Linked(TableLookup::new(Table { columns: columns.clone() }));
        audit(linked, &bounds, |point| is_a_row(point) && is_linked(point), rng)
    });
    assert!(inferences.sum::<usize>() > 10_000);
}

/// A table, with the clauses that tie the first variable to the literals for its values.
#[derive(Clone)]
struct Linked(TableLookup);

impl Propagator for Linked {
    fn variables(&self) -> Vec<usize> {
        (0..7).collect()
    }

    fn propagate(&mut self, store: &mut impl Store) -> Result<(), Conflict> {
        self.0.propagate(store)?;
        let value = store.lower(0);
        if (0..7).all(|x| store.lower(x) == store.upper(x)) {
            for other in 0..4 {
                store.because(Literal::AtLeast(0, value));
                store.because(Literal::AtMost(0, value));
                store.infer(Literal::AtLeast(3 + other as usize, 1).signed(other == value))?;
            }
        }
        Ok(())
    }
}
