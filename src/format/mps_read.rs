//! Reads MPS, free or fixed. Fields are taken by position only if the file does not read as free MPS, since
//! only then can a name hold a blank.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lp_read::sense;
use super::problem::{Problem, Row, number};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::tolerance::sum;
use crate::model::{Domain, Relation, Sense};
use crate::reformulate::Linear;

/// The columns of the six fields of fixed MPS, from 0.
const FIELDS: [(usize, usize); 6] = [(1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61)];
const SECTIONS: [&str; 9] =
    ["NAME", "OBJSENSE", "OBJNAME", "ROWS", "COLUMNS", "RHS", "RANGES", "BOUNDS", "ENDATA"];
const UNSUPPORTED: [&str; 8] =
    ["SOS", "QUADOBJ", "QMATRIX", "QSECTION", "QCMATRIX", "INDICATORS", "LAZYCONS", "CSECTION"];

#[derive(Clone, Copy)]
enum Target {
    Objective,
    /// A further row of type N, which constrains nothing.
    Free,
    Row(usize),
}

pub fn read<'a>(source: &'a Source, options: &Options) -> Result<Problem<'a>> {
    Reader::new(source)
        .read(false, options)
        .or_else(|error| Reader::new(source).read(true, options).map_err(|_| error))
}

struct Reader<'a> {
    source: &'a Source,
    problem: Problem<'a>,
    targets: FxHashMap<&'a str, Target>,
    /// The name of the one vector that each of RHS, RANGES and BOUNDS may have.
    vectors: FxHashMap<&'static str, &'a str>,
    /// Which rows and columns have met, and which rows have a right side or a range.
    given: FxHashSet<(&'a str, &'a str, &'static str)>,
    ranges: Vec<(usize, f64)>,
    has_lower_bound: FxHashSet<usize>,
    /// Integer columns that BOUNDS has not mentioned.
    unbounded_integers: FxHashSet<usize>,
    in_integers: bool,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        let (problem, targets, vectors, given, ranges, has_lower_bound, unbounded_integers) =
            Default::default();
        Self {
            source,
            problem,
            targets,
            vectors,
            given,
            ranges,
            has_lower_bound,
            unbounded_integers,
            in_integers: false,
        }
    }

    fn read(mut self, fixed: bool, options: &Options) -> Result<Problem<'a>> {
        let mut section = "";
        for (count, line) in self.source.text.lines().enumerate() {
            if count % 4096 == 0 {
                options.control.check("reading the model")?;
            }
            // PuLP records the sense only in a comment.
            if let Some(sense) = line.strip_prefix("*SENSE:").and_then(|word| sense(word.trim())) {
                self.problem.sense = sense;
            }
            let mut fields: Vec<&str> = line.split_whitespace().take_while(|field| *field != "$").collect();
            let Some(&first) = fields.first().filter(|_| !line.starts_with('*')) else { continue };
            let is_header = fields.len() == 1
                || (!line.starts_with(char::is_whitespace) && matches!(section, "" | "NAME" | "OBJSENSE"));
            if let Some(next) =
                SECTIONS.into_iter().find(|name| is_header && name.eq_ignore_ascii_case(first))
            {
                section = next;
                fields.remove(0);
            } else if UNSUPPORTED.contains(&first) && !line.starts_with(char::is_whitespace) {
                return Err(self.error(first, &format!("the section `{first}` is not supported")));
            } else if fixed && !line.contains("'MARKER'") {
                fields = fixed_fields(line)
                    .ok_or_else(|| self.error(line, "this line is not in fixed columns"))?;
            }
            match (section, &fields[..]) {
                ("ENDATA", _) => return Ok(self.finish()),
                (_, []) => {}
                ("NAME", _) if first.eq_ignore_ascii_case("NAME") => {}
                ("OBJSENSE", [word]) => self.problem.sense = self.sense(word)?,
                ("OBJNAME", [name]) => self.problem.objective_name = Some(name),
                ("ROWS", [kind, name]) => self.row(kind, name)?,
                ("COLUMNS", [_, "'MARKER'", marker @ ("'INTORG'" | "'INTEND'")]) => {
                    self.in_integers = *marker == "'INTORG'"
                }
                ("COLUMNS", [name, pairs @ ..]) if matches!(pairs.len(), 2 | 4) => {
                    self.column(name, pairs)?
                }
                ("RHS" | "RANGES", _) if (2..=5).contains(&fields.len()) => {
                    self.right_side(section, &fields)?
                }
                ("BOUNDS", [kind, rest @ ..]) if (1..=3).contains(&rest.len()) => self.bound(kind, rest)?,
                ("" | "NAME", _) => return Err(self.error(line, "expected a section such as ROWS")),
                _ => return Err(self.error(line, &format!("this line does not fit the section {section}"))),
            }
        }
        Err(self.error(
            self.source.text.trim_end().rsplit('\n').next().unwrap_or(""),
            "the file ends without ENDATA",
        ))
    }

    fn sense(&self, word: &str) -> Result<Sense> {
        sense(word).ok_or_else(|| self.error(word, &format!("expected MIN or MAX, but found `{word}`")))
    }

    fn row(&mut self, kind: &str, name: &'a str) -> Result<()> {
        let relation = match kind.to_ascii_uppercase().as_str() {
            "N" => None,
            "L" => Some(Relation::Le),
            "G" => Some(Relation::Ge),
            "E" => Some(Relation::Eq),
            _ => return Err(self.error(kind, &format!("expected N, L, G or E, but found `{kind}`"))),
        };
        let target = match relation {
            None if *self.problem.objective_name.get_or_insert(name) == name => Target::Objective,
            None => Target::Free,
            Some(relation) => {
                let span = self.source.span_of(name);
                self.problem.rows.push(Row {
                    name: name.to_owned(),
                    span,
                    left: Linear::default(),
                    sides: vec![(relation, 0.0)],
                    indicator: None,
                });
                Target::Row(self.problem.rows.len() - 1)
            }
        };
        self.targets
            .insert(name, target)
            .map_or(Ok(()), |_| Err(self.error(name, &format!("two rows are named `{name}`"))))
    }

    /// A row's name and a value, which `owner` may give only once.
    fn pair(&mut self, section: &'static str, owner: &'a str, pair: &[&'a str]) -> Result<(Target, f64)> {
        let row = pair[0];
        let target =
            *self.targets.get(row).ok_or_else(|| self.error(row, &format!("there is no row `{row}`")))?;
        if !self.given.insert((owner, row, section)) {
            return Err(self.error(row, &format!("the row `{row}` already has a value here")));
        }
        Ok((target, number(self.source, pair[1])?))
    }

    fn column(&mut self, name: &'a str, pairs: &[&'a str]) -> Result<()> {
        let column = self.problem.column(self.source, name);
        if self.in_integers {
            self.problem.columns[column as usize].domain.integer = true;
            self.unbounded_integers.insert(column as usize);
        }
        for pair in pairs.chunks(2) {
            match self.pair("COLUMNS", name, pair)? {
                (Target::Objective, a) => self.problem.objective.terms.push((column, a)),
                (Target::Row(row), a) => self.problem.rows[row].left.terms.push((column, a)),
                (Target::Free, _) => {}
            }
        }
        Ok(())
    }

    fn right_side(&mut self, section: &'static str, fields: &[&'a str]) -> Result<()> {
        let (vector, pairs) = fields.split_at(fields.len() % 2);
        self.check_vector(section, vector.first().copied())?;
        for pair in pairs.chunks(2) {
            match (self.pair(section, "", pair)?, section) {
                ((Target::Objective, value), "RHS") => self.problem.objective.constant = -value,
                ((Target::Row(row), value), "RHS") => self.problem.rows[row].sides[0].1 = value,
                ((Target::Row(row), value), _) => self.ranges.push((row, value)),
                _ => {}
            }
        }
        Ok(())
    }

    fn check_vector(&mut self, section: &'static str, name: Option<&'a str>) -> Result<()> {
        match name.filter(|name| self.vectors.entry(section).or_insert(name) != name) {
            Some(name) => Err(self
                .error(name, &format!("`{name}` is a second vector in {section}, and only one can be read"))),
            None => Ok(()),
        }
    }

    fn bound(&mut self, written: &'a str, fields: &[&'a str]) -> Result<()> {
        let kind = written.to_ascii_uppercase();
        let takes_value = !matches!(kind.as_str(), "FR" | "MI" | "PL" | "BV");
        let (vector, name, value) = match *fields {
            [vector, name, value] => (Some(vector), name, Some(value)),
            [name, value] if takes_value || !self.problem.columns.contains_key(value) => {
                (None, name, Some(value))
            }
            [vector, name] => (Some(vector), name, None),
            _ => (None, fields[0], None),
        };
        self.check_vector("BOUNDS", vector)?;
        let index = self
            .problem
            .columns
            .get_index_of(name)
            .ok_or_else(|| self.error(name, &format!("there is no column `{name}`")))?;
        let value = match value {
            Some(text) => number(self.source, text)?,
            None if takes_value => return Err(self.error(written, "this bound has no value")),
            None => 0.0,
        };
        self.unbounded_integers.remove(&index);
        if !matches!(kind.as_str(), "UP" | "UI" | "PL" | "SC") {
            self.has_lower_bound.insert(index);
        } else if value < 0.0 && self.has_lower_bound.insert(index) {
            self.problem.columns[index].domain.lower = f64::NEG_INFINITY;
            self.problem.warnings.push(self.error(
                name,
                &format!("`{name}` has a negative upper bound, so its lower bound is taken as -inf"),
            ));
        }
        let column = &mut self.problem.columns[index];
        match kind.as_str() {
            "UP" | "UI" => column.domain.upper = value,
            "LO" | "LI" => column.domain.lower = value,
            "FX" => column.domain.fix(value),
            "FR" => column.domain = Domain { integer: column.domain.integer, ..Domain::FREE },
            "MI" => column.domain.lower = f64::NEG_INFINITY,
            "PL" => column.domain.upper = f64::INFINITY,
            "BV" => column.domain = Domain::BINARY,
            "SC" => (column.semicontinuous, column.domain.upper) = (true, value),
            _ => return Err(self.error(written, &format!("`{written}` is not a type of bound"))),
        }
        column.domain.integer |= matches!(kind.as_str(), "UI" | "LI");
        Ok(())
    }

    fn finish(mut self) -> Problem<'a> {
        for &(row, range) in &self.ranges {
            let sides = &mut self.problem.rows[row].sides;
            let (relation, rhs) = sides[0];
            let upwards = relation == Relation::Ge || (relation == Relation::Eq && range >= 0.0);
            let (lower, upper) = if upwards { (rhs, sum(rhs, range.abs())) } else { (sum(rhs, -range.abs()), rhs) };
            *sides = vec![(Relation::Ge, lower), (Relation::Le, upper)];
        }
        // By the format's oldest rule, which GLPK, CBC and HiGHS keep, such a column is binary.
        self.unbounded_integers.iter().for_each(|&index| self.problem.columns[index].domain.upper = 1.0);
        if let Some((name, _)) =
            self.unbounded_integers.iter().min().and_then(|&index| self.problem.columns.get_index(index))
        {
            let message = format!(
                "integer columns without bounds, such as `{name}`, are taken as binary; a PL bound lifts that"
            );
            self.problem.warnings.push(self.error(name, &message));
        }
        self.problem
    }

    fn error(&self, piece: &str, message: &str) -> Error {
        self.source.error(self.source.span_of(piece), message)
    }
}

/// The fields that are not empty, if everything between and after them is blank.
fn fixed_fields(line: &str) -> Option<Vec<&str>> {
    let piece = |from: usize, to: usize| line.get(from.min(line.len())..to.min(line.len())).map(str::trim);
    let (mut fields, mut position) = (Vec::new(), 0);
    for (from, to) in FIELDS {
        piece(position, from).filter(|gap| gap.is_empty())?;
        fields.extend(Some(piece(from, to)?).filter(|field| !field.is_empty()));
        position = to;
    }
    piece(position, 72).filter(|gap| gap.is_empty()).map(|_| fields)
}
