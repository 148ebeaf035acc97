//! Text in the MPS format, free or fixed, in; a [`ParsedMip`] out.
//!
//! This minimises 3 x subject to 2 x ≥ 5 and x ≤ 4:
//!
//! ```text
//! ROWS
//!  N  cost
//!  G  need
//! COLUMNS
//!     x    cost  3    need  2
//! RHS
//!     RHS  need  5
//! BOUNDS
//!  UP BND  x     4
//! ENDATA
//! ```
//!
//! `fields` cuts up each line, and this module hands it to its reader in `sections`.
//! Fields are taken by position only if the file does not read as free MPS,
//! since only then can a name hold a blank.

mod fields;
mod sections;

use rustc_hash::{FxHashMap, FxHashSet};

use fields::{SECTIONS, flush_word};

use super::lp_read::sense;
use super::problem::ParsedMip;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::model::Sense;

/// How often the reader asks whether it should stop.
const LINES_PER_CHECK: usize = 4096;

pub fn read<'a>(source: &'a Source, options: &Options) -> Result<ParsedMip<'a>> {
    match Reader::new(source, Layout::Free).read(options) {
        Ok(problem) => Ok(problem),
        Err(free_error) => Reader::new(source, Layout::Fixed).read(options).map_err(|_| free_error),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Layout {
    /// Blanks part the fields.
    Free,
    /// Each field has its own columns of the line.
    Fixed,
}

/// What the name of a row stands for.
#[derive(Clone, Copy)]
enum Target {
    Objective,
    /// A further row of type N, which constrains nothing.
    Free,
    Row(usize),
}

/// A place that takes one value: a coefficient, a right side or a range.
#[derive(PartialEq, Eq, Hash)]
struct Slot<'a> {
    section: &'static str,
    /// Empty outside COLUMNS.
    column: &'a str,
    row: &'a str,
}

struct Reader<'a> {
    source: &'a Source,
    layout: Layout,
    /// The current one of `SECTIONS`, or empty before the first.
    section: &'static str,
    problem: ParsedMip<'a>,
    targets: FxHashMap<&'a str, Target>,
    /// The name of the one vector that each of RHS, RANGES and BOUNDS may have.
    vectors: FxHashMap<&'static str, &'a str>,
    filled: FxHashSet<Slot<'a>>,
    /// Rows and their ranges, which wait until all right sides are known.
    ranges: Vec<(usize, f64)>,
    has_lower_bound: FxHashSet<usize>,
    /// Integer columns that BOUNDS has not mentioned.
    unbounded_integers: FxHashSet<usize>,
    /// The line is between the markers INTORG and INTEND.
    in_integers: bool,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source, layout: Layout) -> Self {
        Self {
            source,
            layout,
            section: "",
            problem: ParsedMip::default(),
            targets: FxHashMap::default(),
            vectors: FxHashMap::default(),
            filled: FxHashSet::default(),
            ranges: Vec::new(),
            has_lower_bound: FxHashSet::default(),
            unbounded_integers: FxHashSet::default(),
            in_integers: false,
        }
    }

    fn read(mut self, options: &Options) -> Result<ParsedMip<'a>> {
        let text: &'a str = &self.source.text;
        let mut lines = text.lines().enumerate();
        while let Some((count, line)) = lines.next() {
            if count % LINES_PER_CHECK == 0 {
                options.control.check("reading the model")?;
            }
            self.line(line)?;
            if self.section == "ENDATA" {
                return self.finish(lines.map(|(_, line)| line));
            }
        }
        let last_line = text.trim_end().rsplit('\n').next().unwrap_or("");
        Err(self.error(last_line, "the file ends without ENDATA"))
    }

    fn line(&mut self, line: &'a str) -> Result<()> {
        // PuLP records the sense only in a comment.
        if let Some(sense) = line.strip_prefix("*SENSE:").and_then(|word| sense(word.trim())) {
            self.problem.sense = sense;
        }
        let mut fields = self.free_fields(line);
        if fields.is_empty() || line.starts_with('*') {
            return Ok(());
        }
        let first = fields[0];
        if let Some(section) = self.heading(line, &fields) {
            self.section = section;
            fields.remove(0);
        } else {
            self.refuse_unsupported_section(line)?;
            if self.layout == Layout::Fixed && !line.contains("'MARKER'") {
                fields = self.fixed_fields(line)?;
            }
        }
        let says_nothing = match self.section {
            "ENDATA" => true,
            "NAME" => first.eq_ignore_ascii_case("NAME"),
            // Gurobi adds a level of laziness.
            "LAZYCONS" => first == "LAZYCONS" && fields.len() == 1,
            _ => false,
        };
        if says_nothing || fields.is_empty() { Ok(()) } else { self.entry(line, &fields) }
    }

    /// One entry of the current section, which has at least one field.
    fn entry(&mut self, line: &str, fields: &[&'a str]) -> Result<()> {
        match (self.section, fields) {
            ("OBJSENSE", &[word]) => {
                self.problem.sense = self.sense(word)?;
                Ok(())
            }
            ("OBJNAME", &[name]) => {
                self.problem.objective_name = Some(name);
                Ok(())
            }
            // A lazy constraint binds like any other, and a cut is promised to change nothing.
            ("ROWS" | "LAZYCONS" | "USERCUTS", &[kind, name]) => self.row(kind, name),
            ("ROWS", &["N", name, _, _, _, _]) => {
                Err(self.error(name, "several objectives are not supported"))
            }
            ("COLUMNS", _) => self.column_or_marker(line, fields),
            ("RHS" | "RANGES", _) if (2..=5).contains(&fields.len()) => self.right_side(fields),
            ("BOUNDS", _) if (2..=4).contains(&fields.len()) => self.bound(fields[0], &fields[1..]),
            ("SOS" | "SETS", _) => self.set_or_member(line, fields),
            ("INDICATORS", _) => self.indicator(line, fields),
            ("" | "NAME", _) => Err(self.error(line, "expected a section such as ROWS")),
            _ => Err(self.misfit(line)),
        }
    }

    fn sense(&self, word: &str) -> Result<Sense> {
        sense(word)
            .ok_or_else(|| self.error(word, format!("expected MIN or MAX, but found `{word}`")))
    }

    fn check_vector(&mut self, name: Option<&'a str>) -> Result<()> {
        let section = self.section;
        if let Some(name) = name
            && *self.vectors.entry(section).or_insert(name) != name
        {
            let message =
                format!("`{name}` is a second vector in {section}, and only one can be read");
            return Err(self.error(name, message));
        }
        Ok(())
    }

    /// `rest` is the lines after ENDATA.
    fn finish(mut self, rest: impl Iterator<Item = &'a str>) -> Result<ParsedMip<'a>> {
        if let Some(name) = self.problem.objective_name
            && !matches!(self.targets.get(name), Some(Target::Objective))
        {
            let message = format!("there is no row `{name}` of type N to be the objective");
            return Err(self.error(name, message));
        }
        self.check_after_the_end(rest)?;
        self.apply_ranges();
        self.finish_bounds();
        Ok(self.problem)
    }

    /// Some files give a quadratic objective as a second model, after the first has ended.
    fn check_after_the_end(&self, lines: impl Iterator<Item = &'a str>) -> Result<()> {
        let mut first_ignored = None;
        for line in lines {
            self.refuse_unsupported_section(line)?;
            let word = flush_word(line);
            if first_ignored.is_none() && word != "ENDATA" && SECTIONS.contains(&word) {
                first_ignored = Some(word);
            }
        }
        let Some(word) = first_ignored else { return Ok(()) };
        let error = self.error(word, format!("the section {word} stands after ENDATA"));
        Err(error.advise("move ENDATA to the end, or give a second model a file of its own"))
    }

    /// An error at this piece of the source's text.
    fn error(&self, piece: &str, message: impl Into<String>) -> Error {
        self.source.error(self.source.span_of(piece), message)
    }

    fn misfit(&self, line: &str) -> Error {
        self.error(line, format!("this line does not fit the section {}", self.section))
    }

    fn warn(&mut self, piece: &str, message: impl Into<String>) {
        let warning = self.error(piece, message);
        self.problem.warnings.push(warning);
    }
}
