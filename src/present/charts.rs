//! The two charts of a comparison: time against size, and the LP bound against the optimum.

use indexmap::IndexMap;

use crate::base::options::Logic;
use crate::puzzles::Run;
use crate::puzzles::compare::{Comparison, Round};
use crate::render::{Chart, Drawing, Series};

/// The clock's readings below this are mostly noise.
const SHORTEST_SECONDS: f64 = 1e-6;
/// Differences of larger values would overflow.
const LARGEST_PLOTTED: f64 = 1e300;
const GAP: f64 = 40.0;

/// Each contender's runs with their sizes, by its name.
type Contenders<'a> = IndexMap<String, Vec<(u64, &'a Run)>>;

impl Comparison {
    /// Charts of the time, and of the LP bound against the optimum.
    pub fn svg(&self) -> String {
        let contenders = self.contenders();
        let mut both = self.chart("Time to a checked answer", "seconds", true, times(&contenders));
        let bounds =
            self.chart("LP bound against the optimum", "moves", false, self.bounds(&contenders));
        let [_, [right, _]] = both.extent();
        let [[left, _], _] = bounds.extent();
        both.place(bounds, [right - left + GAP, 0.0]);
        both.svg(&self.title()).into_string()
    }

    pub(super) fn title(&self) -> String {
        format!("Methods compared, by {}", self.puzzle.about().unit)
    }

    fn chart(&self, title: &str, y_label: &str, logarithmic: bool, series: Vec<Series>) -> Drawing {
        let x_label = self.puzzle.about().unit.into();
        Chart { title: title.into(), x_label, y_label: y_label.into(), logarithmic, series }
            .drawing()
    }

    fn contenders(&self) -> Contenders<'_> {
        let logics_vary =
            self.runs().any(|(_, run)| run.logic.is_some_and(|logic| logic != Logic::Auto));
        let mut contenders = Contenders::new();
        for (n, run) in self.runs() {
            let name = match run.logic {
                Some(logic) if logics_vary => format!("{}, {logic}", run.name()),
                _ => run.name(),
            };
            contenders.entry(name).or_default().push((n, run));
        }
        contenders
    }

    fn bounds(&self, contenders: &Contenders) -> Vec<Series> {
        let mut all = series(contenders, |run| run.relaxation);
        all.push(self.curve("optimum".into(), None, |round| Some(round.minimum.cost()?.to_f64())));
        if let Some(formula) = &self.conjecture {
            let look = Some(contenders.len());
            all.push(self.curve(format!("conjecture {formula}"), look, |round| round.conjectured));
        }
        all.retain(|series| !series.points.is_empty());
        all
    }

    fn curve(&self, name: String, look: Option<usize>, value: fn(&Round) -> Option<f64>) -> Series {
        let points = self.rounds().iter().filter_map(|round| Some([round.n as f64, value(round)?]));
        let points = points.filter(|[_, value]| value.abs() < LARGEST_PLOTTED).collect();
        Series { name, points, look, open_ended: false }
    }
}

fn times(contenders: &Contenders) -> Vec<Series> {
    let mut all = series(contenders, |run| Some(run.seconds.max(SHORTEST_SECONDS)));
    for (series, runs) in all.iter_mut().zip(contenders.values()) {
        if runs.last().is_some_and(|(_, run)| run.note.is_some()) {
            series.open_ended = true;
            series.name += " (↑ out of time)";
        }
    }
    all
}

fn series(contenders: &Contenders, value: fn(&Run) -> Option<f64>) -> Vec<Series> {
    let mut all = Vec::new();
    for (look, (name, runs)) in contenders.iter().enumerate() {
        let points = runs.iter().filter_map(|&(n, run)| Some([n as f64, value(run)?])).collect();
        all.push(Series { name: name.clone(), points, look: Some(look), open_ended: false });
    }
    all
}
