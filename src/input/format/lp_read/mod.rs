//! Text in the CPLEX LP format in, a [`ParsedMip`] out.
//!
//! ```text
//! Maximize
//!  profit: 3 x + 2 y
//! Subject To
//!  wood: x + 2 y <= 14
//! Bounds
//!  1 <= x <= 4
//! Generals
//!  y
//! End
//! ```
//!
//! One `Reader` steps through the words. `headings` tells it where a section starts, and
//! `statements` reads the entries of each section.

mod headings;
mod statements;

use std::ops::Range;

use rustc_hash::FxHashMap;

use headings::Section;

use super::lp_tokens::{Token, Word, is_by_gurobi, is_sound_name, words};
use super::problem::ParsedMip;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::{Source, Span};
use crate::base::text::{abridged, did_you_mean};
use crate::mip::Linear;
use crate::model::{Formula, Model, Sense};

/// After a statement that ends at a multiple of this, the reader asks whether it should stop.
const WORDS_PER_CHECK: usize = 1024;
/// An error quotes no more than this many characters of a word.
const LONGEST_QUOTE: usize = 40;
const VARIABLES_ON_THE_LEFT: &str = "in an LP file all variables stand on the left";

pub fn sense(word: &str) -> Option<Sense> {
    match word.to_lowercase().as_str() {
        "min" | "minimize" | "minimise" | "minimum" => Some(Sense::Minimize),
        "max" | "maximize" | "maximise" | "maximum" => Some(Sense::Maximize),
        _ => None,
    }
}

pub fn read<'a>(source: &'a Source, options: &Options) -> Result<ParsedMip<'a>> {
    let mut reader = Reader::new(source);
    reader.objective()?;
    while reader.current != Section::End {
        if reader.enter_section()? {
            continue;
        }
        reader.statement()?;
        if reader.position.is_multiple_of(WORDS_PER_CHECK) {
            options.control.check("reading the model")?;
        }
    }
    if reader.token(0) != Token::End {
        return Err(reader.unexpected("nothing after `End`"));
    }
    if !is_by_gurobi(&source.text) {
        reader.check_names()?;
    }
    Ok(reader.problem)
}

/// Reads one inequality over the variables of a model that came from an LP or MPS file.
pub fn read_inequality(source: &Source, model: &Model) -> Result<Formula> {
    let mut reader = Reader::new(source);
    let left = reader.linear()?;
    let relation = reader.relation()?;
    let right = reader.linear()?;
    if reader.token(0) != Token::End {
        return Err(reader.unexpected("nothing more"));
    }
    let known: Vec<String> =
        (0..model.domains.len()).map(|index| model.variable_names.get(index)).collect();
    let mut variables = Vec::new();
    for (name, column) in &reader.problem.columns {
        let Some(index) = known.iter().position(|known| known == name) else {
            let error = source.error(column.span, format!("the model has no variable `{name}`"));
            return Err(error.with_hint(did_you_mean(name, &known)));
        };
        variables.push(model.var(index));
    }
    let expr = |linear: &Linear| linear.to_expr(|column| variables[column as usize]);
    Ok(Formula::compare(expr(&left), relation, expr(&right)))
}

struct Reader<'a> {
    source: &'a Source,
    words: Vec<Word<'a>>,
    /// The index of the next word.
    position: usize,
    problem: ParsedMip<'a>,
    current: Section,
    /// The words that head the current section.
    heading: Range<usize>,
    /// How many rows have had each name.
    row_names: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            words: words(source),
            position: 0,
            problem: ParsedMip::default(),
            current: Section::Objective,
            heading: 0..0,
            row_names: FxHashMap::default(),
        }
    }

    /// The words from this many ahead. Past the end, that is still [`Token::End`].
    fn rest(&self, ahead: usize) -> &[Word<'a>] {
        &self.words[(self.position + ahead).min(self.words.len() - 1)..]
    }

    fn token(&self, ahead: usize) -> Token {
        self.rest(ahead)[0].token
    }

    fn text(&self, ahead: usize) -> &'a str {
        self.rest(ahead)[0].text
    }

    fn span(&self, ahead: usize) -> Span {
        self.source.span_of(self.text(ahead))
    }

    fn starts_line(&self, ahead: usize) -> bool {
        self.rest(ahead)[0].starts_line
    }

    /// Steps over the next word if it is this token, and returns its text.
    fn take(&mut self, token: Token) -> Option<&'a str> {
        if self.token(0) != token {
            return None;
        }
        let text = self.text(0);
        self.position += 1;
        Some(text)
    }

    /// The format allows punctuation in a name, so `2 (x + y)` would have the variables `(x` and
    /// `y)`.
    fn check_names(&self) -> Result<()> {
        let mut columns = self.problem.columns.iter();
        let Some((name, column)) = columns.find(|(name, _)| !is_sound_name(name)) else {
            return Ok(());
        };
        let message = format!("`{}` is not a valid variable name", abridged(name, LONGEST_QUOTE));
        Err(self.source.error(column.span, message).advise(
            "an LP file has no brackets or division, and no commas or semicolons between its \
             words; write terms as in `2 x + 0.5 y`, and lists as in `x y`",
        ))
    }

    /// An error at the next word.
    fn error(&self, message: impl Into<String>) -> Error {
        self.source.error(self.span(0), message)
    }

    fn unexpected(&self, expected: &str) -> Error {
        if self.token(0) == Token::End {
            return self.error(format!("expected {expected}, but the text ends"));
        }
        let found = abridged(self.text(0), LONGEST_QUOTE);
        self.error(format!("expected {expected}, but found `{found}`"))
    }
}
