//! The two charts of a comparison: time against size, and the LP bound against the optimum.

use indexmap::IndexMap;

use super::{Findings, Heat};
use crate::base::options::Logic;
use crate::model::Status;
use crate::render::{Chart, Drawing, Series, Span};
use crate::solve::{Cost, Run};

/// The clock's readings below this are mostly noise.
const SHORTEST_SECONDS: f64 = 1e-6;
/// Differences of larger values would overflow.
const LARGEST_PLOTTED: f64 = 1e300;
const GAP: f64 = 40.0;

/// Each contender's runs with their places along the axis, by its name.
type Contenders<'a, C> = IndexMap<String, Vec<(f64, &'a Run<C>)>>;

impl<C: Cost> Findings<C> {
    /// The two charts side by side.
    pub fn svg(&self) -> String {
        let [mut both, bounds] = self.charts();
        let [_, [right, _]] = both.extent();
        let [[left, _], _] = bounds.extent();
        both.place(bounds, [right - left + GAP, 0.0]);
        both.svg(&self.title()).into_string()
    }

    pub(super) fn charts(&self) -> [Drawing; 2] {
        let contenders = self.contenders();
        let (title, unit, span) = match self.subject.puzzle {
            Some(_) => ("LP bound against the optimum", "moves", Span::FromZero),
            None => ("The optimum and its LP bound", "objective", Span::Fitted),
        };
        let times = self.chart(
            "Time to a checked answer",
            "seconds",
            Span::Logarithmic,
            times(&contenders),
        );
        let bounds = self
            .grid_chart()
            .unwrap_or_else(|| self.chart(title, unit, span, self.bounds(&contenders)));
        [times, bounds]
    }

    pub(super) fn title(&self) -> String {
        let what = match self.subject.puzzle {
            None => "Runs".to_owned(),
            Some(puzzle) if puzzle.is_from_a_file() => "Methods".to_owned(),
            Some(puzzle) => format!("{}: methods", puzzle.about().title),
        };
        format!("{what} compared, by {}", self.unit()).trim_end_matches(", by ").to_owned()
    }

    fn unit(&self) -> String {
        match self.subject.puzzle.filter(|puzzle| !puzzle.is_from_a_file()) {
            Some(puzzle) => puzzle.about().unit.to_owned(),
            None => self.subject.parameter_names(),
        }
    }

    /// The optimum against the last parameter, with a line for each row of the grid.
    fn grid_chart(&self) -> Option<Drawing> {
        let (across, down) = self.subject.parameters.split_last()?;
        let line = |(look, (label, heats)): (usize, (String, &[Heat<C>]))| {
            let at = |heat: &Heat<C>| {
                Some(point(
                    heat.setting.parts().last()?.number()?,
                    heat.minimum.optimum().map(Cost::to_f64),
                ))
            };
            let (name, points) = (
                format!("{} = {label}", down.join(", ")),
                heats.iter().map(at).collect::<Option<_>>()?,
            );
            Some(Series { name, points, look: Some(look), open_ended: false })
        };
        let series: Vec<Series> =
            self.grid_rows().into_iter().enumerate().map(line).collect::<Option<_>>()?;
        let (title, x_label, y_label) = ("The optimum".into(), across.clone(), "optimum".into());
        let chart =
            Chart { title, x_label, y_label, span: Span::Fitted, categories: Vec::new(), series };
        (!chart.series.is_empty()).then(|| chart.drawing())
    }

    fn chart(&self, title: &str, y_label: &str, span: Span, series: Vec<Series>) -> Drawing {
        let labels = self.subject.settings.iter().map(ToString::to_string);
        let categories = if self.has_labels() { labels.collect() } else { Vec::new() };
        Chart {
            title: title.into(),
            x_label: self.unit(),
            y_label: y_label.into(),
            span,
            categories,
            series,
        }
        .drawing()
    }

    fn has_labels(&self) -> bool {
        self.subject.settings.iter().any(|setting| setting.number().is_none())
    }

    /// Each heat with its place along the axis, from left to right.
    fn placed(&self) -> Vec<(f64, &Heat<C>)> {
        let has_labels = self.has_labels();
        let place = |position: usize, heat: &Heat<C>| {
            heat.setting.number().filter(|_| !has_labels).unwrap_or(position as f64)
        };
        let mut placed: Vec<_> = self
            .heats
            .iter()
            .enumerate()
            .map(|(position, heat)| (place(position, heat), heat))
            .collect();
        placed.retain(|(place, _)| place.abs() < LARGEST_PLOTTED);
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        placed
    }

    fn contenders(&self) -> Contenders<'_, C> {
        let logics_vary =
            self.runs().any(|(_, run)| run.logic.is_some_and(|logic| logic != Logic::Auto));
        let mut contenders = Contenders::new();
        for (place, heat) in self.placed() {
            for run in &heat.runs {
                let name = match run.logic {
                    Some(logic) if logics_vary => format!("{}, {logic}", run.name()),
                    _ => run.name(),
                };
                contenders.entry(name).or_default().push((place, run));
            }
        }
        contenders
    }

    fn bounds(&self, contenders: &Contenders<C>) -> Vec<Series> {
        let mut all = series(contenders, |run| run.relaxation);
        if self.subject.puzzle.is_none() {
            for series in &mut all {
                series.name.insert_str(0, "LP of ");
            }
        }
        let optimum = self.curve("optimum".into(), |heat| heat.minimum.optimum().map(Cost::to_f64));
        // A model or a program with other answers gets a line for those.
        let answers = series(contenders, |run| {
            Some(run.optimum.as_ref().filter(|_| run.status == Status::Optimal)?.to_f64())
        });
        let strays = |&[x, y]: &[f64; 2]| {
            optimum
                .points
                .iter()
                .any(|&[at, best]| at == x && (best - y).is_finite() && !best.is_near(y))
        };
        let mut extra: Vec<Series> =
            answers.into_iter().filter(|series| series.points.iter().any(strays)).collect();
        extra.extend(
            self.subject.conjecture.iter().map(|formula| {
                self.curve(format!("conjecture {formula}"), |heat| heat.conjectured)
            }),
        );
        all.push(optimum);
        // A contender keeps its look, unless its LP bound has that.
        let is_free = |look: &usize| all[*look].is_empty();
        let spare = contenders.len()..;
        let extra = extra.into_iter().zip(spare).map(|(series, spare)| Series {
            look: series.look.filter(is_free).or(Some(spare)),
            ..series
        });
        let extra: Vec<Series> = extra.collect();
        all.extend(extra);
        all.retain(|series| series.look.is_none() || !series.is_empty());
        all
    }

    fn curve(&self, name: String, value: fn(&Heat<C>) -> Option<f64>) -> Series {
        let points = self.placed().into_iter().map(|(place, heat)| point(place, value(heat)));
        Series { name, points: points.collect(), look: None, open_ended: false }
    }
}

/// A value that is missing leaves a gap in its line.
fn point(place: f64, value: Option<f64>) -> [f64; 2] {
    [place, value.filter(|value| value.abs() < LARGEST_PLOTTED).unwrap_or(f64::NAN)]
}

fn times<C>(contenders: &Contenders<C>) -> Vec<Series> {
    let mut all = series(contenders, |run| Some(run.seconds.max(SHORTEST_SECONDS)));
    for (series, runs) in all.iter_mut().zip(contenders.values()) {
        if runs.last().is_some_and(|(_, run)| run.note.is_some()) {
            series.open_ended = true;
            series.name += " (↑ out of time)";
        }
    }
    all
}

fn series<C>(contenders: &Contenders<C>, value: fn(&Run<C>) -> Option<f64>) -> Vec<Series> {
    let mut all = Vec::new();
    for (look, (name, runs)) in contenders.iter().enumerate() {
        let points = runs.iter().map(|&(place, run)| point(place, value(run)));
        all.push(Series {
            name: name.clone(),
            points: points.collect(),
            look: Some(look),
            open_ended: false,
        });
    }
    all
}
