//! Reads the CPLEX LP format.

use rustc_hash::FxHashMap;

use super::lp_sections::{Section, heading};
use super::lp_tokens::{Token, Word, words};
use super::problem::{OrderedSet, Problem, Row, number};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::{abridged, did_you_mean};
use crate::model::{Formula, Model, Relation, Sense};
use crate::reformulate::Linear;

pub fn sense(word: &str) -> Option<Sense> {
    match word.to_lowercase().as_str() {
        "min" | "minimize" | "minimise" | "minimum" => Some(Sense::Minimize),
        "max" | "maximize" | "maximise" | "maximum" => Some(Sense::Maximize),
        _ => None,
    }
}

pub fn read<'a>(source: &'a Source, options: &Options) -> Result<Problem<'a>> {
    let mut reader = Reader::new(source);
    reader.objective()?;
    while reader.current != Section::End {
        if reader.enter_section()? {
            continue;
        }
        match reader.current {
            Section::Objective => return Err(reader.unexpected("a sign or `Subject To`")),
            _ if reader.token(0) == Token::End => return Err(reader.unexpected("`End`")),
            Section::Constraints => reader.constraint()?,
            Section::Bounds => reader.bound()?,
            Section::OrderedSets => reader.ordered_set()?,
            kind => reader.kind(kind)?,
        }
        if reader.position.is_multiple_of(1024) {
            options.control.check("reading the model")?;
        }
    }
    if reader.token(0) == Token::End {
        Ok(reader.problem)
    } else {
        Err(reader.unexpected("nothing after `End`"))
    }
}

/// Reads one inequality over the variables of a model that came from an LP or MPS file.
pub fn read_inequality(source: &Source, model: &Model) -> Result<Formula> {
    let mut reader = Reader::new(source);
    let (left, relation, right) = (reader.linear()?, reader.relation()?, reader.linear()?);
    if reader.token(0) != Token::End {
        return Err(reader.unexpected("nothing more"));
    }
    let known: Vec<String> = (0..model.domains.len()).map(|index| model.variable_names.get(index)).collect();
    let variables = reader.problem.columns.iter().map(|(name, column)| {
        let unknown = || {
            source
                .error(column.span, format!("the model has no variable `{name}`"))
                .with_hint(did_you_mean(name, &known))
        };
        known.iter().position(|known| known == name).map(|index| model.var(index)).ok_or_else(unknown)
    });
    let variables = variables.collect::<Result<Vec<_>>>()?;
    let expr = |linear: &Linear| linear.to_expr(|column| variables[column as usize]);
    Ok(Formula::compare(expr(&left), relation, expr(&right)))
}

struct Reader<'a> {
    source: &'a Source,
    words: Vec<Word<'a>>,
    position: usize,
    problem: Problem<'a>,
    current: Section,
    /// Where the heading of the current section starts, and where it has ended.
    heading: std::ops::Range<usize>,
    /// How many rows have had each name.
    row_names: FxHashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        Self {
            source,
            words: words(source),
            position: 0,
            problem: Problem::default(),
            current: Section::Objective,
            heading: 0..0,
            row_names: FxHashMap::default(),
        }
    }

    /// The words from this many ahead.
    fn rest(&self, ahead: usize) -> &[Word<'a>] {
        &self.words[(self.position + ahead).min(self.words.len() - 1)..]
    }

    fn token(&self, ahead: usize) -> Token {
        self.rest(ahead)[0].token
    }

    fn text(&self, ahead: usize) -> &'a str {
        self.rest(ahead)[0].text
    }

    fn take(&mut self, token: Token) -> Option<&'a str> {
        let text = (self.token(0) == token).then(|| self.text(0))?;
        self.position += 1;
        Some(text)
    }

    fn starts_line(&self, ahead: usize) -> bool {
        self.rest(ahead)[0].starts_line
    }

    fn objective(&mut self) -> Result<()> {
        if self.text(0).eq_ignore_ascii_case("problem") {
            let is_sense = |word: &Word| word.starts_line && sense(word.text).is_some();
            self.position = self.words.iter().position(is_sense).unwrap_or(0);
        }
        self.problem.sense =
            sense(self.text(0)).ok_or_else(|| self.unexpected("`Minimize` or `Maximize`"))?;
        self.position += 1;
        if self.text(0).eq_ignore_ascii_case("multi") && self.text(2).to_lowercase().starts_with("objective")
        {
            return Err(self.error("several objectives are not supported"));
        }
        self.problem.objective_name = self.label();
        self.problem.objective = self.linear()?;
        Ok(())
    }

    /// The section that starts here, and its heading's number of words.
    fn section(&self) -> Option<(Section, usize)> {
        let (section, length) = heading(self.rest(0))?;
        let is_variable = length == 1 && self.is_variable_here(section);
        (!is_variable).then_some((section, length))
    }

    /// For a word that could head this section.
    fn is_variable_here(&self, section: Section) -> bool {
        let word = self.text(0);
        let goes_on = |token: Token| self.token(1) == token && !self.starts_line(1);
        let is_signed = goes_on(Token::Sign(1.0)) || goes_on(Token::Sign(-1.0));
        let is_free_bound = self.current == Section::Bounds
            && self.text(1).eq_ignore_ascii_case("free")
            && !self.starts_line(1);
        match section {
            Section::End if self.token(1) == Token::End => return false,
            Section::Constraints if self.current != Section::Objective && is_signed => return true,
            _ if is_free_bound => return true,
            _ => {}
        }
        if !self.problem.columns.contains_key(word) {
            return false;
        }
        // Of a keyword and a variable that are spelt alike, the keyword is the one at the very start of a line.
        let is_flush = self.source.text[..self.source.span_of(word).start].ends_with('\n');
        // Some programs list their variables flush too. A heading would end an empty list, or start one.
        let starts_lower = |text: &str| text.starts_with(|c: char| c.is_ascii_lowercase());
        let is_no_heading = section == self.current
            || matches!(section, Section::End | Section::Constraints | Section::Unsupported)
            || self.position == self.heading.end
            || starts_lower(word) != starts_lower(self.words[self.heading.start].text)
            || heading(self.rest(1)).is_some() && !self.problem.columns.contains_key(self.text(1));
        !is_flush || (self.current.lists_variables() && is_no_heading)
    }

    fn enter_section(&mut self) -> Result<bool> {
        let Some((section, length)) = self.section() else { return Ok(false) };
        let span = self.source.span_of(self.text(0)).to(self.source.span_of(self.text(length - 1)));
        let title = self.source.slice(span);
        if section == Section::Unsupported {
            return Err(self.source.error(span, format!("the section `{title}` is not supported")));
        }
        if self.current.lists_variables()
            && section != Section::End
            && self.problem.columns.contains_key(title)
        {
            let message = format!("`{title}` is taken as a heading here; indent it if the variable is meant");
            self.problem.warnings.push(self.source.error(span, message));
        }
        self.current = section;
        self.heading = self.position..self.position + length;
        self.position += length;
        Ok(true)
    }

    /// Whether an expression starts here, where the objective may also be empty.
    fn starts_expression(&self) -> bool {
        match self.section() {
            None => matches!(self.token(0), Token::Name | Token::Number),
            Some((_, 2..)) => false,
            Some(_) if self.current != Section::Objective => true,
            Some((section, _)) => {
                let constraints_follow = matches!(heading(self.rest(1)), Some((Section::Constraints, _)));
                let is_signed = matches!(self.token(1), Token::Sign(_));
                constraints_follow
                    || (!self.starts_line(0)
                        && (section != Section::Constraints || is_signed)
                        && section != Section::End)
                    || (section == Section::Constraints && self.token(1) == Token::Sign(1.0))
            }
        }
    }

    fn label(&mut self) -> Option<&'a str> {
        let label = (self.token(1) == Token::Colon).then(|| self.text(0));
        self.position += 2 * usize::from(label.is_some());
        label
    }

    fn signs(&mut self) -> Option<f64> {
        let mut sign = None;
        while let Token::Sign(next) = self.token(0) {
            (sign, self.position) = (Some(sign.unwrap_or(1.0) * next), self.position + 1);
        }
        sign
    }

    fn linear(&mut self) -> Result<Linear> {
        let (mut linear, start) = (Linear::default(), self.position);
        loop {
            let is_first = self.position == start;
            let sign = match self.signs() {
                Some(sign) => sign,
                None if is_first && self.starts_expression() => 1.0,
                None if self.token(0) == Token::Quadratic => {
                    return Err(self.error("quadratic terms are not supported"));
                }
                None => return Ok(linear),
            };
            let coefficient = self.take(Token::Number).map(|text| number(self.source, text)).transpose()?;
            self.take(Token::Star);
            let ends_here = coefficient.is_some()
                && self.starts_line(0)
                && (self.section().is_some() || self.token(1) == Token::Colon);
            match (if ends_here { None } else { self.take(Token::Name) }, coefficient) {
                (Some(name), _) => linear
                    .terms
                    .push((self.problem.column(self.source, name), sign * coefficient.unwrap_or(1.0))),
                (None, Some(constant)) => linear.constant += sign * constant,
                (None, None) if self.token(0) == Token::Quadratic => {
                    return Err(self.error("quadratic terms are not supported"));
                }
                (None, None) => return Err(self.unexpected("a number or a variable")),
            }
        }
    }

    /// Whether a signed number and a comparison come next.
    fn value_leads(&self) -> bool {
        let ahead = usize::from(matches!(self.token(0), Token::Sign(_)));
        (self.token(ahead) == Token::Number || is_infinity(self.text(ahead)))
            && matches!(self.token(ahead + 1), Token::Relation(_))
    }

    fn value(&mut self) -> Result<f64> {
        let sign = self.signs().unwrap_or(1.0);
        if self.token(0) != Token::Number && !is_infinity(self.text(0)) {
            return Err(self.unexpected("a number").advise("in an LP file all variables stand on the left"));
        }
        self.position += 1;
        Ok(sign * number(self.source, self.words[self.position - 1].text)?)
    }

    fn relation(&mut self) -> Result<Relation> {
        let Token::Relation(relation) = self.token(0) else {
            return Err(self.unexpected("a sign, `<=`, `>=` or `=`"));
        };
        self.position += 1;
        Ok(relation)
    }

    /// `[value relation] middle [relation value]`, as comparisons of the middle.
    fn between<T>(
        &mut self,
        middle: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<(Relation, f64)>)> {
        let mut sides = Vec::new();
        if self.value_leads() {
            let value = self.value()?;
            sides.push((self.relation()?.mirrored(), value));
        }
        let middle = middle(self)?;
        if sides.is_empty() || matches!(self.token(0), Token::Relation(_)) {
            sides.push((self.relation()?, self.value()?));
        }
        Ok((middle, sides))
    }

    fn constraint(&mut self) -> Result<()> {
        let start = self.source.span_of(self.text(0));
        let label = self.label();
        if self.token(3) == Token::OtherArrow
            || (self.text(1) == "=" && (self.text(3), self.text(4)) == ("<", "-"))
        {
            return Err(self.error("only indicator constraints with `->` are supported"));
        }
        let mut indicator = None;
        if self.token(3) == Token::Arrow
            && self.token(1) == Token::Relation(Relation::Eq)
            && matches!(self.text(2), "0" | "1")
        {
            indicator = Some((self.problem.column(self.source, self.text(0)), self.text(2) == "1"));
            self.position += 4;
        }
        let (left, sides) = self.between(Self::linear)?;
        // `x <= 2 y` must not be read as `x <= 2` and the start of another constraint.
        if self.token(0) != Token::End
            && !self.starts_line(0)
            && self.token(1) != Token::Colon
            && self.section().is_none()
        {
            return Err(self
                .unexpected("the end of the constraint")
                .advise("in an LP file all variables stand on the left"));
        }
        let name = self.row_name(label, "R");
        let span = start.to(self.source.span_of(self.words[self.position - 1].text));
        self.problem.rows.push(Row { name, span, left, sides, indicator });
        Ok(())
    }

    /// A name that has been used gets a number, so that each constraint can be told from the others.
    fn row_name(&mut self, label: Option<&'a str>, prefix: &str) -> String {
        let Some(label) = label else {
            return format!("{prefix}{}", self.problem.rows.len() + self.problem.sets.len() + 1);
        };
        let count = self.row_names.entry(label).or_default();
        *count += 1;
        if *count == 1 { label.to_owned() } else { format!("{label}#{count}") }
    }

    /// `name: S1:: x:1 y:2`
    fn ordered_set(&mut self) -> Result<()> {
        let span = self.source.span_of(self.text(0));
        let label = if self.token(2) == Token::Colon { None } else { self.label() };
        let set = OrderedSet::new(self.text(0), self.row_name(label, "SOS"), span);
        let has_colons = [self.token(1), self.token(2)] == [Token::Colon; 2];
        let mut set = set.filter(|_| has_colons).ok_or_else(|| self.unexpected("`S1::` or `S2::`"))?;
        self.position += 3;
        while self.token(1) == Token::Colon && matches!(self.token(2), Token::Number | Token::Sign(_)) {
            let column = self.variable()? as u32;
            self.position += 1;
            set.members.push((column, self.value()?));
        }
        self.problem.sets.push(set);
        Ok(())
    }

    fn variable(&mut self) -> Result<usize> {
        let name = self.take(Token::Name).ok_or_else(|| self.unexpected("a variable"))?;
        Ok(self.problem.column(self.source, name) as usize)
    }

    fn bound(&mut self) -> Result<()> {
        let (column, sides) = if self.token(0) == Token::Name && self.text(1).eq_ignore_ascii_case("free") {
            let column = self.variable()?;
            self.position += 1;
            (column, vec![(Relation::Ge, f64::NEG_INFINITY), (Relation::Le, f64::INFINITY)])
        } else {
            self.between(Self::variable)?
        };
        let domain = &mut self.problem.columns[column].domain;
        for (relation, value) in sides {
            match relation {
                Relation::Ge => domain.lower = value,
                Relation::Le => domain.upper = value,
                _ => domain.fix(value),
            }
        }
        Ok(())
    }

    fn kind(&mut self, section: Section) -> Result<()> {
        let index = self.variable()?;
        let column = &mut self.problem.columns[index];
        match section {
            Section::Binary => column.binary = true,
            Section::Semicontinuous => column.semicontinuous = true,
            _ => column.domain.integer = true,
        }
        Ok(())
    }

    fn error(&self, message: &str) -> Error {
        self.source.error(self.source.span_of(self.text(0)), message)
    }

    fn unexpected(&self, expected: &str) -> Error {
        match self.token(0) {
            Token::End => self.error(&format!("expected {expected}, but the text ends")),
            _ => self.error(&format!("expected {expected}, but found `{}`", abridged(self.text(0), 40))),
        }
    }
}

fn is_infinity(word: &str) -> bool {
    word.eq_ignore_ascii_case("inf") || word.eq_ignore_ascii_case("infinity")
}
