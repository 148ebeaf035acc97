//! The two charts of `compare`: time against size, and the LP bound against the optimum.

use indexmap::IndexMap;

use super::Round;
use crate::puzzles::Run;
use crate::render::{Chart, Drawing, Series};

/// The clock's readings below this are mostly noise.
const SHORTEST_SECONDS: f64 = 1e-6;

pub fn charts(rounds: &[Round], unit: &str, conjecture: Option<&str>) -> Drawing {
    let all_runs = || rounds.iter().flat_map(|round| round.runs.iter().map(|run| (round.n as f64, run)));
    let logics_vary = all_runs().any(|(_, run)| run.logic.is_some_and(|logic| logic != Default::default()));
    let mut by_name = IndexMap::<String, Vec<(f64, &Run)>>::new();
    for (n, run) in all_runs() {
        let logic = run.logic.filter(|_| logics_vary).map_or(String::new(), |logic| format!(", {logic}"));
        by_name.entry(run.name() + &logic).or_default().push((n, run));
    }
    let series = |value: fn(&Run) -> Option<f64>| {
        let all = by_name.iter().enumerate().map(|(look, (name, runs))| {
            let points = runs.iter().filter_map(|(n, run)| Some([*n, value(run)?])).collect();
            Series { name: name.clone(), points, look: Some(look), open_ended: false }
        });
        all.collect::<Vec<_>>()
    };
    let mut times = series(|run| Some(run.seconds.max(SHORTEST_SECONDS)));
    for (series, runs) in times.iter_mut().zip(by_name.values()) {
        series.open_ended = runs.last().is_some_and(|(_, run)| run.note.is_some());
        series.name += if series.open_ended { " (↑ out of time)" } else { "" };
    }
    let curve = |name: String, look, value: fn(&Round) -> Option<f64>| {
        let points = rounds
            .iter()
            .filter_map(|round| Some([round.n as f64, value(round).filter(|value| value.abs() < 1e300)?]));
        Series { name, points: points.collect(), look, open_ended: false }
    };
    let mut bounds = series(|run| run.relaxation);
    bounds.push(curve("optimum".into(), None, |round| Some(round.verdict.optimum.as_ref()?.to_f64())));
    bounds.extend(
        conjecture
            .map(|text| curve(format!("conjecture {text}"), Some(by_name.len()), |round| round.conjectured)),
    );
    bounds.retain(|series| !series.points.is_empty());

    let chart = |title: &str, y_label: &str, logarithmic, series| {
        Chart { title: title.into(), x_label: unit.into(), y_label: y_label.into(), logarithmic, series }
            .drawing()
    };
    let (mut both, right) = (
        chart("Time to a checked answer", "seconds", true, times),
        chart("LP bound against the optimum", "moves", false, bounds),
    );
    let gap = both.extent()[1][0] - right.extent()[0][0] + 40.0;
    both.place(right, [gap, 0.0]);
    both
}
