//! Differences in words that are meant for the candidate's author, and marks as a table.

use super::Difference;
use super::diff::{CutOff, Equivalence, Point, Review};
use super::marks::{Mark, Marks};
use super::remarks::Remark;
use crate::base::remedy::Wording;
use crate::base::text::{joined, number};
use crate::render::report::{assignment, display_as_text};
use crate::render::table::row;
use crate::render::{Conclusion, Present};

/// A longer point is shown by its non-zero entries.
const MOST_SHOWN: usize = 12;
const MOST_NONZEROS: usize = 40;
/// The reference's constraints follow these.
const COLUMNS: &str = "file verdict broken lp_bound reference_lp_bound explanation instance \
    optimum reference_optimum cuts_off matched objective integrality bounds";

display_as_text!(Difference);

impl Present for Difference {
    fn text(&self, wording: Wording) -> String {
        paragraph(self.verdict().name(), &self.remarks(Some(wording)))
    }

    fn conclusion(&self) -> Conclusion {
        match self.verdict() {
            Equivalence::Equivalent => Conclusion::Yes,
            Equivalence::Undecided(_) => Conclusion::Undecided,
            _ => Conclusion::No,
        }
    }
}

impl Present for Marks {
    fn text(&self, wording: Wording) -> String {
        let told = |mark: &Mark| {
            format!("{}: {}", mark.file, paragraph(mark.verdict(), &mark.remarks(Some(wording))))
        };
        self.results.iter().map(told).collect()
    }

    fn conclusion(&self) -> Conclusion {
        let conclusions: Vec<_> = self.results.iter().map(Mark::conclusion).collect();
        let worst_first = [Conclusion::No, Conclusion::Undecided];
        worst_first.into_iter().find(|worst| conclusions.contains(worst)).unwrap_or(Conclusion::Yes)
    }
}

impl Marks {
    /// A row for each candidate, and a column for each thing that is checked.
    pub fn table(&self, wording: Wording) -> Vec<Vec<String>> {
        let mut head: Vec<String> = COLUMNS.split(' ').map(String::from).collect();
        for name in &self.constraints {
            head.push(if head.contains(name) {
                format!("constraint {name}")
            } else {
                name.clone()
            });
        }
        let width = head.len();
        let row = |mark: &Mark| {
            let mut row = mark.row(wording);
            if mark.result.is_ok() {
                row.extend(self.constraints.iter().map(|name| mark.status_of(name).to_owned()));
            }
            row.resize(width, String::new());
            row
        };
        [head].into_iter().chain(self.results.iter().map(row)).collect()
    }
}

impl Mark {
    pub(super) fn conclusion(&self) -> Conclusion {
        match &self.result {
            _ if self.is_undecided() => Conclusion::Undecided,
            Ok(difference) => difference.conclusion(),
            Err(_) => Conclusion::No,
        }
    }

    /// Over all data sets: the first word that finds a fault, or else `open`, or else the first.
    fn worst(&self, word: impl Fn(&Review) -> &'static str) -> &'static str {
        let words = self.reviews().map(|review| review.map_or("open", &word));
        let rank = |word: &&str| match *word {
            "" => 3,
            "enforced" | "same" | "negated" => 2,
            "open" => 1,
            _ => 0,
        };
        words.min_by_key(rank).unwrap_or_default()
    }

    pub(super) fn status_of(&self, constraint: &str) -> &'static str {
        self.worst(|review| {
            let check = review.constraints.iter().find(|check| check.name == constraint);
            check.map_or("", |check| check.enforcement.name())
        })
    }

    fn on_the_other_data(&self) -> impl Iterator<Item = Remark<'_>> {
        self.others.iter().filter(|_| self.result.is_ok()).map(|other| {
            let mut sentence = format!(
                "With the data in {}, the verdict is: {}",
                other.instance.as_deref().unwrap_or_default(),
                other.verdict().replace('_', " ")
            );
            let unenforced = joined(other.result.iter().flat_map(Difference::unenforced), ", ");
            if !unenforced.is_empty() {
                sentence += &format!(", and yours does not enforce {unenforced}");
            }
            Remark::plain(sentence + ".")
        })
    }

    pub(super) fn remarks(&self, wording: Option<Wording>) -> Vec<Remark<'_>> {
        let instance =
            self.instance.iter().map(|name| Remark::plain(format!("With the data in {name}:")));
        let found = match &self.result {
            Ok(difference) => difference.remarks(wording),
            Err(error) => vec![Remark::plain(Mark::excuse(error))],
        };
        // A slip that was let pass, or data that is not used, may be the cause.
        let warnings = self.warnings.iter().filter(|_| self.conclusion() != Conclusion::Yes);
        instance
            .chain(found)
            .chain(self.on_the_other_data())
            .chain(warnings.map(|warning| Remark::plain(format!("Warning: {warning}"))))
            .collect()
    }

    fn row(&self, wording: Wording) -> Vec<String> {
        let difference = self.result.as_ref().ok();
        let cell = |figure: fn(&Difference) -> Option<f64>| {
            difference.and_then(figure).map(number).unwrap_or_default()
        };
        let mut row = row![
            self.file,
            self.verdict(),
            joined(difference.into_iter().flat_map(Difference::broken), "; "),
            cell(Difference::candidate_bound),
            cell(Difference::reference_bound),
            joined(self.remarks(Some(wording)).iter().map(sentence), " "),
            self.instance.as_deref().unwrap_or_default(),
            cell(Difference::candidate_optimum),
            cell(Difference::reference_optimum)
        ];
        if let Some(Difference(finding)) = difference {
            let review = &finding.review;
            row.extend(row![
                review.cut_off.as_ref().map_or("", CutOff::name),
                joined(
                    finding.guesses.iter().map(|guess| format!("{}={}", guess.name, guess.theirs)),
                    "; "
                ),
                self.worst(|review| review.objective.name()),
                self.worst(|review| review.integrality.name()),
                self.worst(|review| review.bounds.name())
            ]);
        }
        row
    }
}

fn paragraph(verdict: &str, remarks: &[Remark]) -> String {
    format!("{}\n  {}\n", verdict.replace('_', " "), joined(remarks.iter().map(sentence), "\n  "))
}

fn sentence(Remark { before, point, after }: &Remark) -> String {
    match point {
        Some(point) => format!("{before} {}{after}", spell(point)),
        None => before.clone(),
    }
}

fn spell(point: &Point) -> String {
    let length = point.iter().count();
    if length <= MOST_SHOWN {
        return assignment(point.iter(), MOST_SHOWN);
    }
    let nonzero: Vec<_> = point.iter().filter(|(_, value)| *value != 0.0).collect();
    let rest = if nonzero.is_empty() || nonzero.len() == length { "" } else { " (the rest 0)" };
    assignment(nonzero, MOST_NONZEROS) + rest
}
