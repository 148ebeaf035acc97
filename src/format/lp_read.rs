//! Reads the CPLEX LP format.

use logos::Logos;
use rustc_hash::FxHashSet;

use super::problem::{Problem, Row, number};
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::{abridged, did_you_mean};
use crate::model::{Domain, Formula, Model, Relation, Sense};
use crate::reformulate::Linear;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
#[logos(skip(r"\\[^\n]*", allow_greedy = true))]
#[rustfmt::skip]
enum Token {
    #[regex(r"[^\s0-9.,+\-−*^:<>=≤≥\\\[\]]([^\s+\-−*^:<>=≤≥\\\[\]]|\[[^\s\[\]]*\])*")] Name,
    #[regex(r"([0-9]+\.?[0-9]*|\.[0-9]+)(,[0-9]+)?([eE][+-]?[0-9]+)?")] Number,
    #[token("+", |_| 1.0)] #[regex("[-−]", |_| -1.0)] Sign(f64),
    #[regex("<=?|=<|≤", |_| Relation::Le)] #[regex(">=?|=>|≥", |_| Relation::Ge)] #[regex("==?", |_| Relation::Eq)] Relation(Relation),
    #[token(":")] Colon,
    #[token("*")] Star,
    #[token("->")] Arrow,
    #[regex(r"[\[\]^]")] Quadratic,
    Stray,
    End,
}

#[derive(Clone, Copy, PartialEq)]
enum Section {
    Constraints,
    Bounds,
    General,
    Binary,
    Semicontinuous,
    Unsupported,
    End,
}

pub fn sense(word: &str) -> Option<Sense> {
    match word.to_lowercase().as_str() {
        "min" | "minimize" | "minimise" | "minimum" => Some(Sense::Minimize),
        "max" | "maximize" | "maximise" | "maximum" => Some(Sense::Maximize),
        _ => None,
    }
}

pub fn read<'a>(source: &'a Source, options: &Options) -> Result<Problem<'a>> {
    let mut reader = Reader::new(source);
    reader.problem.sense =
        sense(reader.text(0)).ok_or_else(|| reader.unexpected("`Minimize` or `Maximize`"))?;
    reader.position += 1;
    reader.problem.objective_name = reader.label();
    reader.problem.objective = reader.linear()?;
    let mut section = None;
    while section != Some(Section::End) {
        if let Some((next, words)) = reader.section() {
            if next == Section::Unsupported {
                return Err(reader.error(&format!("the section `{}` is not supported", reader.text(0))));
            }
            (section, reader.position) = (Some(next), reader.position + words);
            continue;
        }
        match section.filter(|_| reader.token(0) != Token::End) {
            None => {
                return Err(reader.unexpected(if section.is_none() {
                    "a sign or `Subject To`"
                } else {
                    "`End`"
                }));
            }
            Some(Section::Constraints) => reader.constraint()?,
            Some(Section::Bounds) => reader.bound()?,
            Some(kind) => reader.kind(kind)?,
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
    tokens: Vec<(Token, &'a str)>,
    position: usize,
    problem: Problem<'a>,
    row_names: FxHashSet<&'a str>,
}

impl<'a> Reader<'a> {
    fn new(source: &'a Source) -> Self {
        let tokens = Token::lexer(&source.text)
            .spanned()
            .map(|(token, range)| (token.unwrap_or(Token::Stray), source.slice(range.into())));
        let end = source.text.trim_end().len();
        let tokens = tokens.chain([(Token::End, &source.text[end..end])]).collect();
        Self { source, tokens, position: 0, problem: Problem::default(), row_names: FxHashSet::default() }
    }

    fn token(&self, ahead: usize) -> Token {
        self.tokens.get(self.position + ahead).map_or(Token::End, |token| token.0)
    }

    fn text(&self, ahead: usize) -> &'a str {
        self.tokens[(self.position + ahead).min(self.tokens.len() - 1)].1
    }

    fn take(&mut self, token: Token) -> Option<&'a str> {
        let text = (self.token(0) == token).then(|| self.text(0))?;
        self.position += 1;
        Some(text)
    }

    fn starts_line(&self, ahead: usize) -> bool {
        let before = &self.source.text[..self.source.span_of(self.text(ahead)).start];
        before.trim_end_matches([' ', '\t', '\u{a0}']).ends_with('\n')
    }

    /// The section that starts here, and its keyword's number of tokens. A keyword that is used as a name is none.
    fn section(&self) -> Option<(Section, usize)> {
        let (word, next) = (self.text(0), self.token(1));
        let used_as_name =
            matches!(next, Token::Colon | Token::Relation(_)) || self.text(1).eq_ignore_ascii_case("free");
        if self.token(0) != Token::Name || word.len() > 10 || used_as_name {
            return None;
        }
        let follows = |second: &str| self.text(1).eq_ignore_ascii_case(second);
        let section = match word.to_ascii_lowercase().as_str() {
            "subject" if follows("to") => (Section::Constraints, 2),
            "such" if follows("that") => (Section::Constraints, 2),
            "semi" if follows("-") => (Section::Semicontinuous, 3),
            "st" | "s.t." | "st." => (Section::Constraints, 1),
            "bounds" | "bound" => (Section::Bounds, 1),
            "general" | "generals" | "gen" | "integer" | "integers" | "int" => (Section::General, 1),
            "binary" | "binaries" | "bin" => (Section::Binary, 1),
            "semi" | "semis" => (Section::Semicontinuous, 1),
            "sos" | "sos1" | "sos2" | "lazy" | "pwlobj" => (Section::Unsupported, 1),
            "end" => (Section::End, 1),
            _ => return None,
        };
        // A variable may be called `bin` or `end`. Then the keyword is the one at the very start of a line.
        let start = self.source.span_of(word).start;
        let is_keyword = if self.problem.columns.contains_key(word) {
            self.source.text[..start].ends_with('\n')
        } else {
            true
        };
        is_keyword.then_some(section)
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
                None if is_first
                    && matches!(self.token(0), Token::Name | Token::Number)
                    && self.section().is_none() =>
                {
                    1.0
                }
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
        Ok(sign * number(self.source, self.tokens[self.position - 1].1)?)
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
        if let Some(label) = label.filter(|label| !self.row_names.insert(label)) {
            return Err(self.source.error(start, format!("two constraints are named `{label}`")));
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
        let name = label.map_or_else(|| format!("R{}", self.problem.rows.len() + 1), str::to_owned);
        let span = start.to(self.source.span_of(self.tokens[self.position - 1].1));
        self.problem.rows.push(Row { name, span, left, sides, indicator });
        Ok(())
    }

    fn variable(&mut self) -> Result<usize> {
        let name = self.take(Token::Name).ok_or_else(|| self.unexpected("a variable"))?;
        Ok(self.problem.column(self.source, name) as usize)
    }

    fn bound(&mut self) -> Result<()> {
        let (column, sides) = if self.text(1).eq_ignore_ascii_case("free") {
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
            Section::Binary => {
                column.domain = Domain::integer(column.domain.lower.max(0.0), column.domain.upper.min(1.0))
            }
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
