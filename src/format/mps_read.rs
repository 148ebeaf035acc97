//! Reads MPS, free or fixed. Fields are taken by position only if the file does not read as free MPS, since
//! only then can a name hold a blank.

use rustc_hash::{FxHashMap, FxHashSet};

use super::lp_read::sense;
use super::problem::{OrderedSet, Problem, Row, number};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::tolerance::sum;
use crate::model::{Domain, Relation, Sense};
use crate::reformulate::Linear;

/// The columns of the six fields of fixed MPS, from 0.
const FIELDS: [(usize, usize); 6] = [(1, 3), (4, 12), (14, 22), (24, 36), (39, 47), (49, 61)];
const SECTIONS: [&str; 14] = [
    "NAME",
    "OBJSENSE",
    "OBJNAME",
    "ROWS",
    "LAZYCONS",
    "USERCUTS",
    "COLUMNS",
    "RHS",
    "RANGES",
    "BOUNDS",
    "SOS",
    "SETS",
    "INDICATORS",
    "ENDATA",
];
const UNSUPPORTED: [&str; 12] = [
    "QUADOBJ",
    "QMATRIX",
    "QSECTION",
    "QCMATRIX",
    "CSECTION",
    "GENCONS",
    "PWLOBJ",
    "PWLNAM",
    "PWLCON",
    "SCENARIOS",
    "DELAYEDROWS",
    "MODELCUTS",
];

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
    /// The first column that only BOUNDS mentions.
    only_bounded: Option<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            problem: Problem::default(),
            targets: FxHashMap::default(),
            vectors: FxHashMap::default(),
            given: FxHashSet::default(),
            ranges: Vec::new(),
            has_lower_bound: FxHashSet::default(),
            unbounded_integers: FxHashSet::default(),
            only_bounded: None,
            in_integers: false,
        }
    }

    fn read(mut self, fixed: bool, options: &Options) -> Result<Problem<'a>> {
        let mut section = "";
        let mut lines = self.source.text.lines().enumerate();
        while let Some((count, line)) = lines.next() {
            if count % 4096 == 0 {
                options.control.check("reading the model")?;
            }
            // PuLP records the sense only in a comment.
            if let Some(sense) = line.strip_prefix("*SENSE:").and_then(|word| sense(word.trim())) {
                self.problem.sense = sense;
            }
            let mut fields: Vec<&str> = line.split_whitespace().collect();
            self.drop_comment(section, line, &mut fields);
            let Some(&first) = fields.first().filter(|_| !line.starts_with('*')) else { continue };
            let is_header = fields.len() == 1
                || (line.starts_with("LAZYCONS") && fields.len() == 2)
                || (!line.starts_with(char::is_whitespace) && matches!(section, "" | "NAME" | "OBJSENSE"));
            if let Some(next) =
                SECTIONS.into_iter().find(|name| is_header && name.eq_ignore_ascii_case(first))
            {
                section = next;
                fields.remove(0);
            } else if let Some(error) = self.unsupported(line) {
                return Err(error);
            } else if fixed && !line.contains("'MARKER'") {
                fields = fixed_fields(line)
                    .ok_or_else(|| self.error(line, "this line is not in fixed columns"))?;
                self.drop_comment(section, line, &mut fields);
            }
            match (section, &fields[..]) {
                ("ENDATA", _) => {
                    return self.after_the_end(lines.map(|(_, line)| line)).map(|()| self.finish());
                }
                (_, []) => {}
                // Gurobi adds a level of laziness.
                ("LAZYCONS", [_]) if first == "LAZYCONS" => {}
                ("NAME", _) if first.eq_ignore_ascii_case("NAME") => {}
                ("OBJSENSE", [word]) => self.problem.sense = self.sense(word)?,
                ("OBJNAME", [name]) => self.problem.objective_name = Some(name),
                // A lazy constraint binds like any other, and a cut is promised to change nothing.
                ("ROWS" | "LAZYCONS" | "USERCUTS", [kind, name]) => self.row(kind, name)?,
                ("ROWS", ["N", name, _, _, _, _]) => {
                    return Err(self.error(name, "several objectives are not supported"));
                }
                ("SOS" | "SETS", _) => self.ordered_set(line, &fields)?,
                ("INDICATORS", ["IF", row, column, value @ ("0" | "1")]) => {
                    self.indicator(row, column, *value == "1")?
                }
                ("INDICATORS", [kind @ ("OI" | "FF"), ..]) => {
                    return Err(self.error(kind, &format!("indicators of the type {kind} are not supported")));
                }
                ("COLUMNS", [_, "'MARKER'", marker @ ("'INTORG'" | "'INTEND'")]) => {
                    self.in_integers = *marker == "'INTORG'"
                }
                ("COLUMNS", [.., marker]) if fields.contains(&"'MARKER'") => {
                    return Err(self.error(marker, &format!("the marker {marker} is not supported")));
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

    /// A comment runs from a field that starts with `$`, unless that field is a name.
    fn drop_comment(&self, section: &str, line: &str, fields: &mut Vec<&str>) {
        let is_comment = |(place, field): (usize, &&str)| {
            let is_new_name = match section {
                "ROWS" | "LAZYCONS" | "USERCUTS" | "BOUNDS" => place == 1,
                "COLUMNS" | "RHS" | "RANGES" => {
                    place == 0 && fields.get(1).is_some_and(|row| self.targets.contains_key(row))
                }
                _ => place == 1 && !line.starts_with(char::is_whitespace),
            };
            let is_name = || {
                is_new_name || self.targets.contains_key(field) || self.problem.columns.contains_key(field)
            };
            *field == "$" || (field.starts_with('$') && !is_name())
        };
        if let Some(place) =
            line.contains('$').then(|| fields.iter().enumerate().position(is_comment)).flatten()
        {
            fields.truncate(place);
        }
    }

    fn unsupported(&self, line: &str) -> Option<Error> {
        let first = line.split(char::is_whitespace).next().filter(|first| UNSUPPORTED.contains(first))?;
        Some(self.error(first, &format!("the section `{first}` is not supported")))
    }

    /// The last checks. Some files give a quadratic objective as a second model, after the first has ended.
    fn after_the_end(&mut self, lines: impl Iterator<Item = &'a str>) -> Result<()> {
        if let Some(name) = self
            .problem
            .objective_name
            .filter(|name| !matches!(self.targets.get(name), Some(Target::Objective)))
        {
            return Err(self.error(name, &format!("there is no row `{name}` of type N to be the objective")));
        }
        let mut ignored = None;
        for line in lines {
            if let Some(error) = self.unsupported(line) {
                return Err(error);
            }
            ignored = ignored.or(line
                .split(char::is_whitespace)
                .next()
                .filter(|first| *first != "ENDATA" && SECTIONS.contains(first)));
        }
        let warning = ignored.map(|first| self.error(first, "this stands after ENDATA, and is not read"));
        self.problem.warnings.extend(warning);
        Ok(())
    }

    fn known_column(&self, name: &str) -> Result<u32> {
        let index = self.problem.columns.get_index_of(name);
        Ok(index.ok_or_else(|| self.error(name, &format!("there is no column `{name}`")))? as u32)
    }

    fn indicator(&mut self, row: &str, column: &str, value: bool) -> Result<()> {
        let column = self.known_column(column)?;
        match self.targets.get(row) {
            Some(&Target::Row(index)) if self.problem.rows[index].indicator.is_none() => {
                self.problem.rows[index].indicator = Some((column, value));
                Ok(())
            }
            _ => Err(self.error(row, &format!("there is no constraint `{row}` that lacks an indicator"))),
        }
    }

    /// A set starts with `S1` or `S2` and its name. A member is a column and a weight, perhaps after the set's name.
    /// Without weights the members keep their order.
    fn ordered_set(&mut self, line: &str, fields: &[&str]) -> Result<()> {
        let is_column = |name: &str| self.problem.columns.contains_key(name);
        let member = match *fields {
            [column] if is_column(column) => Some((column, "0")),
            [joined] => joined.rsplit_once(':'),
            [column, weight] if is_column(column) && weight.parse::<f64>().is_ok() => Some((column, weight)),
            [set, column, weight]
                if self.problem.sets.last().is_some_and(|last| last.name == set) && is_column(column) =>
            {
                Some((column, weight))
            }
            [_, joined] => joined.rsplit_once(':'),
            _ => None,
        };
        let name = fields[1..].iter().find(|field| **field != "SOS");
        let name =
            name.map_or_else(|| format!("SOS{}", self.problem.sets.len() + 1), |name| (*name).to_owned());
        match (member, OrderedSet::new(fields[0], name, self.source.span_of(line))) {
            (Some((column, weight)), _) if !self.problem.sets.is_empty() => {
                let member = (self.known_column(column)?, number(self.source, weight)?);
                let last = self.problem.sets.len() - 1;
                self.problem.sets[last].members.push(member);
            }
            (_, Some(set)) => self.problem.sets.push(set),
            _ => return Err(self.error(line, "expected S1 or S2, or a column of the model and its weight")),
        }
        Ok(())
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
            [name, value]
                if takes_value
                    || (!self.problem.columns.contains_key(value) && value.parse::<f64>().is_ok()) =>
            {
                (None, name, Some(value))
            }
            [vector, name] => (Some(vector), name, None),
            _ => (None, fields[0], None),
        };
        self.check_vector("BOUNDS", vector)?;
        if !self.problem.columns.contains_key(name) {
            self.only_bounded.get_or_insert(name);
        }
        let index = self.problem.column(self.source, name) as usize;
        let value = match value {
            Some(text) => number(self.source, text)?,
            None if takes_value => return Err(self.error(written, "this bound has no value")),
            None => 0.0,
        };
        self.unbounded_integers.remove(&index);
        if !matches!(kind.as_str(), "UP" | "UI" | "PL" | "SC" | "SI") {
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
            "BV" => column.binary = true,
            "SC" | "SI" => {
                column.semicontinuous = true;
                column.domain.upper = value;
            }
            _ => return Err(self.error(written, &format!("`{written}` is not a type of bound"))),
        }
        column.domain.integer |= matches!(kind.as_str(), "UI" | "LI" | "SI");
        Ok(())
    }

    fn finish(mut self) -> Problem<'a> {
        for &(row, range) in &self.ranges {
            let sides = &mut self.problem.rows[row].sides;
            let (relation, rhs) = sides[0];
            let upwards = relation == Relation::Ge || (relation == Relation::Eq && range >= 0.0);
            let (lower, upper) =
                if upwards { (rhs, sum(rhs, range.abs())) } else { (sum(rhs, -range.abs()), rhs) };
            *sides = vec![(Relation::Ge, lower), (Relation::Le, upper)];
        }
        if let Some(name) = self.only_bounded {
            self.problem
                .warnings
                .push(self.error(name, &format!("`{name}` has a bound, but is not in COLUMNS")));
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
