//! Values and duals in, a table for each variable and constraint out, with its indices as columns.

use indexmap::IndexMap;
use serde::Serialize;

use super::Document;
use super::duals::{Duals, Price};
use super::inquiry::{Inquiry, Main};
use super::solve::Answer;
use crate::model::{Entry, Label, Values};
use crate::solve::Solution;

const OF_A_VARIABLE: [&str; 5] = ["value", "reduced cost", "cost", "cost from", "cost to"];
const OF_A_CONSTRAINT: [&str; 4] = ["dual", "right side", "right side from", "right side to"];

pub struct Sheets {
    pub sheets: Vec<Sheet>,
    /// What the values are, such as `optimal`.
    pub status: String,
    pub objectives: Vec<(String, f64)>,
}

#[derive(Serialize)]
pub struct Sheet {
    pub name: String,
    /// The headings of the labels, and then of the numbers.
    pub indices: Vec<String>,
    pub figures: &'static [&'static str],
    pub rows: Vec<(Vec<Label>, Vec<f64>)>,
}

impl Answer {
    pub(crate) fn sheets(&self) -> Option<Sheets> {
        Some(self.sheets_of(&[self.solution()?.values()], None))
    }

    fn sheets_of(&self, solutions: &[Values], duals: Option<&Duals>) -> Sheets {
        let objectives = self.objectives().into_iter();
        Sheets {
            sheets: self.document.sheets(solutions, duals),
            status: self.status().to_string(),
            objectives: objectives.map(|(name, value)| (name.to_owned(), value)).collect(),
        }
    }
}

impl Inquiry {
    /// None if there are no values.
    pub fn sheets(&self) -> Option<Sheets> {
        let duals = self.found_duals();
        match (&self.main, &self.optima) {
            (Main::Solved(answer), Some(optima))
                if optima.solutions.len() > 1 && duals.is_none() =>
            {
                let all: Vec<Values> = optima.solutions.iter().map(Solution::values).collect();
                Some(answer.sheets_of(&all, None))
            }
            (Main::Solved(answer), _) => {
                Some(answer.sheets_of(&[answer.solution()?.values()], duals))
            }
            (Main::Relaxed(lp), _) => {
                let goal = lp.document.model().objective.as_ref();
                Some(Sheets {
                    sheets: lp.document.sheets(&[lp.point()?.values()], duals),
                    status: "LP relaxation".to_owned(),
                    objectives: goal
                        .map(|goal| goal.name.clone())
                        .zip(lp.objective())
                        .into_iter()
                        .collect(),
                })
            }
        }
    }
}

impl Document {
    /// Several solutions are told apart by one more index.
    fn sheets(&self, solutions: &[Values], duals: Option<&Duals>) -> Vec<Sheet> {
        let mut sheets = IndexMap::<(String, usize, bool), Sheet>::new();
        let mut add = |entry: &Entry,
                       number: Option<usize>,
                       figures: &'static [&'static str],
                       row: Vec<f64>| {
            let key = (entry.name().to_owned(), entry.index().len(), figures == OF_A_CONSTRAINT);
            let sheet = sheets.entry(key).or_insert_with(|| {
                let numbered = number.map(|_| "solution".to_owned());
                let indices = numbered.into_iter().chain(self.index_names(entry)).collect();
                Sheet { name: entry.name().to_owned(), indices, figures, rows: Vec::new() }
            });
            let labels = number.map(Label::from).into_iter().chain(entry.index().iter().cloned());
            sheet.rows.push((labels.collect(), row));
        };
        let figures =
            |price: &Price| [price.value, price.written, *price.range.start(), *price.range.end()];
        for (number, values) in (1..).zip(solutions) {
            let number = (solutions.len() > 1).then_some(number);
            for (variable, (entry, value)) in values.iter().enumerate() {
                let mut row = vec![value];
                row.extend(duals.iter().flat_map(|duals| figures(&duals.variables()[variable])));
                add(&entry, number, &OF_A_VARIABLE[..row.len()], row);
            }
        }
        for price in duals.iter().flat_map(|duals| duals.constraints()) {
            add(&price.entry, None, &OF_A_CONSTRAINT, figures(price).into());
        }
        sheets.into_values().collect()
    }

    pub(crate) fn declared_indices(&self, table: &str) -> Vec<&str> {
        self.program().map(|program| program.index_names(table)).unwrap_or_default()
    }

    /// As they are declared, where they are. None is the heading of another column.
    fn index_names(&self, entry: &Entry) -> Vec<String> {
        let declared = self.declared_indices(entry.name());
        let name = |place: usize| match declared.get(place) {
            Some(name) if ["name", "solution", "value", "cost", "dual"].contains(name) => {
                format!("index {name}")
            }
            Some(name) => (*name).to_owned(),
            None => format!("index {}", place + 1),
        };
        (0..entry.index().len()).map(name).collect()
    }
}
