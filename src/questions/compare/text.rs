//! A comparison as a table, rounded for people or exact for a file, and its summary in words.

use std::fmt;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use super::guess::Recurrence;
use super::{Comparison, Findings, Heat, Setting, Subject, Sweep};
use crate::base::remedy::Wording;
use crate::base::text::{joined, number, significant};
use crate::puzzles::Puzzle;
use crate::questions::Inputs;
use crate::render::csv::csv;
use crate::render::page::{figure, page, table, viewer_script};
use crate::render::table::{aligned, padded, row};
use crate::render::{Conclusion, Present};
use crate::solve::{Cost, Method, Run};

/// Rows appear as they finish, so the widths are fixed beforehand.
struct Column {
    title: &'static str,
    width: usize,
    is_numeric: bool,
}

const fn numbers(title: &'static str, width: usize) -> Column {
    Column { title, width, is_numeric: true }
}

const fn words(title: &'static str, width: usize) -> Column {
    Column { title, width, is_numeric: false }
}

const COLUMNS: [Column; 12] = [
    numbers("n", 3),
    words("method", 7),
    words("formulation", 11),
    words("logic", 5),
    numbers("rows", 7),
    numbers("columns", 7),
    numbers("nonzeros", 8),
    numbers("LP bound", 8),
    numbers("gap", 6),
    numbers("nodes", 6),
    numbers("seconds", 8),
    words("answer", 6),
];
const CSV_HEADER: &str =
    "method formulation logic rows columns nonzeros relaxation gap nodes seconds optimum status";

/// The first column is the parameter's, and the third has the models' names.
#[derive(Default)]
pub struct Layout {
    titles: Vec<String>,
    widths: Vec<usize>,
}

impl Layout {
    pub fn of(subject: &Subject) -> Self {
        let mut titles: Vec<String> =
            COLUMNS.iter().map(|column| column.title.to_owned()).collect();
        let mut widths: Vec<usize> = COLUMNS.iter().map(|column| column.width).collect();
        if !titles.contains(&subject.parameter_names()) {
            titles[0] = subject.parameter_names();
        }
        let values = subject.settings.iter().map(|setting| setting.to_string().width());
        widths[0] = values.fold(widths[0].max(titles[0].width()), usize::max);
        widths[2] = subject.names.iter().map(|name| name.width()).fold(widths[2], usize::max);
        Self { titles, widths }
    }

    pub fn header(&self) -> String {
        self.padded(&self.titles)
    }

    pub fn line(&self, setting: &Setting, run: &Run<impl Cost>) -> String {
        self.padded(&cells(setting, run))
    }

    fn padded(&self, cells: &[String]) -> String {
        let columns = COLUMNS.iter().zip(&self.widths);
        let cells = cells
            .iter()
            .zip(columns)
            .map(|(cell, (column, &width))| padded(cell, width, column.is_numeric));
        format!("{}\n", joined(cells, "  ").trim_end())
    }
}

/// The summary alone, to follow rows that were shown as they finished.
impl<C: Cost> Present for Findings<C> {
    fn text(&self, _: Wording) -> String {
        let grid =
            Some(aligned(&self.grid())).filter(|grid| !grid.is_empty()).map(|grid| grid + "\n");
        format!("\n{}{}\n", grid.unwrap_or_default(), joined(self.summary(), "\n"))
    }

    fn conclusion(&self) -> Conclusion {
        if self.first_dispute().is_some() {
            Conclusion::CheckFailed
        } else if self.first_difference().is_some() {
            Conclusion::No
        } else if self.was_interrupted
            || self.first_undecided().is_some()
            || self.untested().is_some()
        {
            Conclusion::Undecided
        } else {
            Conclusion::Yes
        }
    }
}

/// A public report has the renderings of the findings in it.
macro_rules! render_findings {
    ($($report:ty),*) => {$(
        impl $report {
            /// The table as CSV, with more digits.
            pub fn csv(&self) -> String {
                self.findings.csv()
            }

            /// Charts of the time, and of the optimum with its LP bound.
            pub fn svg(&self) -> String {
                self.findings.svg()
            }

            /// The shortest linear recurrence of the optima, if three of them agree beyond those
            /// that determine it.
            pub fn guess(&self) -> Option<Recurrence> {
                self.findings.guess()
            }

            /// A page with the charts and the table.
            pub fn html(&self) -> String {
                self.findings.html()
            }
        }

        impl fmt::Display for $report {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(&self.findings.with_table())
            }
        }
    )*};
}
render_findings!(Comparison, Sweep);

impl<C: Cost> Findings<C> {
    pub fn csv(&self) -> String {
        // Each of several parameters has a column, in the place of `n`.
        let parameters = match &self.subject.parameters[..] {
            [_] => row!["n"],
            others => others.to_vec(),
        };
        let head = parameters.into_iter().chain(CSV_HEADER.split(' ').map(String::from)).collect();
        let body = self.runs().map(|(setting, run)| {
            let values = setting.parts().into_iter().map(ToString::to_string);
            values.chain(exact_cells(setting, run).into_iter().skip(1)).collect()
        });
        csv(&[head].into_iter().chain(body).collect::<Vec<_>>())
    }

    /// The command prints the table's lines as they come, and the text after them.
    pub(crate) fn with_table(&self) -> String {
        let layout = Layout::of(&self.subject);
        let lines: String = self.table().iter().map(|cells| layout.padded(cells)).collect();
        lines + self.text(Wording::LIBRARY).trim_end()
    }

    pub(super) fn table(&self) -> Vec<Vec<String>> {
        let body = self.runs().map(|(setting, run)| cells(setting, run));
        [Layout::of(&self.subject).titles].into_iter().chain(body).collect()
    }

    pub(super) fn summary(&self) -> Vec<String> {
        let at = |setting: &Setting| self.subject.at(setting);
        let mut lines = self.on_the_methods();
        if let Some((setting, reason)) = self.first_wrong_program() {
            lines.push(format!("Your program is first wrong at {}: {reason}.", at(setting)));
        } else if self
            .heats
            .iter()
            .any(|heat| heat.is_decided() && heat.program().is_some_and(|run| run.note.is_none()))
        {
            lines
                .push("Your program gives the optimum at every value that was decided.".to_owned());
        }
        if let Some((setting, _)) = self.first_unanswered() {
            lines.push(format!("Your program ran out of time at {}.", at(setting)));
        }
        if let Some(formula) = &self.subject.conjecture {
            let noun = if self.subject.puzzle.is_some() { "size" } else { "value" };
            let fate = match self.first_refutation() {
                Some((setting, reason)) => format!("is false at {}: {reason}", at(setting)),
                None if !self.heats.iter().any(Heat::is_decided) => "was not tested".to_owned(),
                None => format!("holds at every {noun} that was decided, which does not prove it"),
            };
            lines.push(format!("The conjecture {formula} {fate}."));
        }
        if let (Some(setting), None) = (self.first_beyond_doubles(), self.first_refutation()) {
            lines.push(format!(
                "From {} on, only the first nine digits were compared.",
                at(setting)
            ));
        }
        if self.subject.wants_a_guess {
            lines.extend(self.guess_in_words());
        }
        if let Some(setting) = self.first_undecided() {
            let why = if self.was_interrupted { ": interrupted" } else { "" };
            lines.push(format!("No method decided {}{why}.", at(setting)));
        }
        lines.extend(
            self.untested()
                .map(|name| format!("Nothing is known about {name}, since it never finished.")),
        );
        lines.extend_from_slice(&self.notes);
        if lines.is_empty() {
            lines.push("Every value was decided.".to_owned());
        }
        lines
    }

    fn on_the_methods(&self) -> Vec<String> {
        let is_puzzle = self.subject.puzzle.is_some();
        let engines = |heat: &Heat<C>| {
            heat.runs
                .iter()
                .filter(|run| run.method != Method::Program && run.status.is_proved())
                .count()
        };
        let has_rivals = self.heats.iter().any(|heat| engines(heat) > 1);
        let dispute = match self.first_dispute() {
            Some((setting, reason)) => {
                Some(format!("The methods disagree at {}. {reason}.", self.subject.at(setting)))
            }
            None if is_puzzle => {
                let bundled = if self.subject.puzzle.is_some_and(Puzzle::is_from_a_file) {
                    ""
                } else {
                    "bundled "
                };
                Some(format!("The {bundled}methods agree wherever they finished."))
            }
            None if has_rivals && self.first_wrong_model().is_none() => {
                Some("The runs agree wherever they finished.".to_owned())
            }
            None => None,
        };
        let difference = self.first_wrong_model().map(|(setting, reason)| {
            let finding =
                if is_puzzle { "Your model is first wrong" } else { "The models first differ" };
            format!("{finding} at {}. {reason}.", self.subject.at(setting))
        });
        dispute.into_iter().chain(difference).collect()
    }
}

fn or_empty(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

fn leading_cells(setting: &Setting, run: &Run<impl Cost>) -> Vec<String> {
    row![
        setting,
        run.method,
        or_empty(run.model.as_ref().or(run.formulation.as_ref())),
        or_empty(run.logic),
        or_empty(run.size.map(|size| size.rows)),
        or_empty(run.size.map(|size| size.columns)),
        or_empty(run.size.map(|size| size.nonzeros))
    ]
}

fn cells(setting: &Setting, run: &Run<impl Cost>) -> Vec<String> {
    let answer = match (&run.note, &run.optimum) {
        (Some(note), Some(_)) => format!("{note}, {}", run.answer()),
        (Some(note), None) => note.clone(),
        (None, _) => run.answer(),
    };
    let mut cells = leading_cells(setting, run);
    cells.extend([
        or_empty(run.relaxation.map(|bound| significant(bound, 5))),
        or_empty(run.lp_gap().map(|gap| format!("{:.1}%", 100.0 * gap))),
        or_empty(run.nodes),
        format!("{:.4}", run.seconds),
        answer,
    ]);
    cells
}

fn exact_cells(setting: &Setting, run: &Run<impl Cost>) -> Vec<String> {
    let mut cells = leading_cells(setting, run);
    cells.extend([
        or_empty(run.relaxation.map(number)),
        or_empty(run.lp_gap().map(number)),
        or_empty(run.nodes),
        format!("{:.6}", run.seconds),
        or_empty(run.optimum.as_ref().map(Cost::in_full)),
        run.status.to_string(),
    ]);
    cells
}

impl<C: Cost> Findings<C> {
    pub fn html(&self) -> String {
        page(&self.title(), &html! { (self.markup()) (viewer_script()) })
    }

    pub(crate) fn markup(&self) -> Markup {
        let inputs = Inputs { given: self.given.clone(), warnings: self.warnings() };
        html! {
            @for line in self.summary() { p { (line) } }
            (inputs.markup())
            (table(&self.grid()))
            div.columns {
                @for chart in self.charts() { (figure(&chart.svg(&self.title()).into_string())) }
            }
            (table(&self.table()))
        }
    }
}
