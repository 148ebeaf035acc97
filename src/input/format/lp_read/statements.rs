//! Reads the entries of each section of an LP file, and the sums, numbers and comparisons in them.

use super::headings::Section;
use super::{Reader, VARIABLES_ON_THE_LEFT, sense};
use crate::base::error::Result;
use crate::input::format::lp_tokens::{Token, Word, is_infinity};
use crate::input::format::problem::{OrderedSet, Row, number};
use crate::mip::Linear;
use crate::model::Relation;

impl<'a> Reader<'a> {
    /// `Minimize cost: 3 x + y`, perhaps after a title that starts with `ParsedMip`.
    pub(super) fn objective(&mut self) -> Result<()> {
        if self.text(0).eq_ignore_ascii_case("problem") {
            let is_sense = |word: &Word| word.starts_line && sense(word.text).is_some();
            self.position = self.words.iter().position(is_sense).unwrap_or(0);
        }
        self.problem.sense =
            sense(self.text(0)).ok_or_else(|| self.unexpected("`Minimize` or `Maximize`"))?;
        self.position += 1;
        if self.text(0).eq_ignore_ascii_case("multi")
            && self.text(2).to_lowercase().starts_with("objective")
        {
            return Err(self.error("several objectives are not supported"));
        }
        self.problem.objective_name = self.label();
        self.problem.objective = self.linear()?;
        Ok(())
    }

    /// One entry of the current section.
    pub(super) fn statement(&mut self) -> Result<()> {
        if self.current == Section::Objective {
            return Err(self.unexpected("a sign or `Subject To`"));
        }
        if self.token(0) == Token::End {
            return Err(self.unexpected("`End`"));
        }
        match self.current {
            Section::Constraints => self.constraint(),
            Section::Bounds => self.bound(),
            Section::OrderedSets => self.ordered_set(),
            _ => self.listed_variable(),
        }
    }

    /// `name: b = 1 -> x + y <= 2`, where the name and the indicator may be left out.
    fn constraint(&mut self) -> Result<()> {
        let start = self.span(0);
        let label = self.label();
        let indicator = self.indicator()?;
        let (left, sides) = self.between(Self::linear)?;
        // `x <= 2 y` must not be read as `x <= 2` and the start of another constraint.
        let has_ended = self.token(0) == Token::End
            || self.starts_line(0)
            || self.token(1) == Token::Colon
            || self.section().is_some();
        if !has_ended {
            return Err(self.unexpected("the end of the constraint").advise(VARIABLES_ON_THE_LEFT));
        }
        let name = self.row_name(label, "R");
        let span = start.to(self.source.span_of(self.words[self.position - 1].text));
        self.problem.rows.push(Row { name, span, left, sides, indicator });
        Ok(())
    }

    /// `b = 1 ->`, as the column and its value.
    fn indicator(&mut self) -> Result<Option<(u32, bool)>> {
        let points_back = self.text(1) == "=" && self.text(3) == "<" && self.text(4) == "-";
        if self.token(3) == Token::OtherArrow || points_back {
            return Err(self.error("only indicator constraints with `->` are supported"));
        }
        let is_indicator = self.token(3) == Token::Arrow
            && self.token(1) == Token::Relation(Relation::Eq)
            && matches!(self.text(2), "0" | "1");
        if !is_indicator {
            return Ok(None);
        }
        let name = self.text(0);
        let value = self.text(2) == "1";
        self.position += 4;
        Ok(Some((self.problem.column(self.source, name), value)))
    }

    /// `name:`
    fn label(&mut self) -> Option<&'a str> {
        if self.token(1) != Token::Colon {
            return None;
        }
        let label = self.text(0);
        self.position += 2;
        Some(label)
    }

    /// A name that has been used gets a number, so that each constraint can be told from the
    /// others.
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
        let span = self.span(0);
        let label = if self.token(2) == Token::Colon { None } else { self.label() };
        let name = self.row_name(label, "SOS");
        let has_colons = self.token(1) == Token::Colon && self.token(2) == Token::Colon;
        let mut set = match OrderedSet::new(self.text(0), name, span) {
            Some(set) if has_colons => set,
            _ => return Err(self.unexpected("`S1::` or `S2::`")),
        };
        self.position += 3;
        while self.token(1) == Token::Colon
            && matches!(self.token(2), Token::Number | Token::Sign(_))
        {
            let column = self.variable()? as u32;
            self.problem.columns[column as usize].is_in_a_set = true;
            self.take(Token::Colon);
            set.members.push((column, self.value()?));
        }
        self.problem.sets.push(set);
        Ok(())
    }

    /// `x free`, `x <= 4` or `1 <= x <= 4`
    fn bound(&mut self) -> Result<()> {
        if self.token(0) == Token::Name && self.text(1).eq_ignore_ascii_case("free") {
            let column = self.variable()?;
            self.position += 1;
            self.problem.columns[column].make_free();
            return Ok(());
        }
        let (column, sides) = self.between(Self::variable)?;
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

    /// One name under `Generals`, `Binaries` or `Semi-continuous`.
    fn listed_variable(&mut self) -> Result<()> {
        let index = self.variable()?;
        let column = &mut self.problem.columns[index];
        match self.current {
            Section::Binary => column.binary = true,
            Section::Semicontinuous => column.semicontinuous = true,
            _ => column.domain.integer = true,
        }
        Ok(())
    }
}

impl Reader<'_> {
    /// `3 x - y + 2`, or nothing at all.
    pub(super) fn linear(&mut self) -> Result<Linear> {
        let mut linear = Linear::default();
        let start = self.position;
        loop {
            let is_first = self.position == start;
            if let Some(sign) = self.signs() {
                self.add_term(&mut linear, sign)?;
            } else if is_first && self.starts_expression() {
                self.add_term(&mut linear, 1.0)?;
            } else {
                self.refuse_quadratic()?;
                return Ok(linear);
            }
        }
    }

    /// `3 x`, `3 * x`, `x` or `3`
    fn add_term(&mut self, linear: &mut Linear, sign: f64) -> Result<()> {
        let coefficient = match self.take(Token::Number) {
            Some(text) => Some(number(self.source, text)?),
            None => None,
        };
        self.take(Token::Star);
        // A heading or a label on the next line is not this number's variable.
        let ends_here = coefficient.is_some()
            && self.starts_line(0)
            && (self.section().is_some() || self.token(1) == Token::Colon);
        if !ends_here && let Some(name) = self.take(Token::Name) {
            let column = self.problem.column(self.source, name);
            linear.terms.push((column, sign * coefficient.unwrap_or(1.0)));
        } else if let Some(constant) = coefficient {
            linear.constant += sign * constant;
        } else {
            self.refuse_quadratic()?;
            return Err(self.unexpected("a number or a variable"));
        }
        Ok(())
    }

    fn refuse_quadratic(&self) -> Result<()> {
        if self.token(0) == Token::Quadratic {
            return Err(self.error("quadratic terms are not supported"));
        }
        Ok(())
    }

    /// The product of a run of signs, if there is one.
    fn signs(&mut self) -> Option<f64> {
        let mut product = None;
        while let Token::Sign(sign) = self.token(0) {
            product = Some(product.unwrap_or(1.0) * sign);
            self.position += 1;
        }
        product
    }

    /// A signed number, which may be infinite.
    pub(super) fn value(&mut self) -> Result<f64> {
        let sign = self.signs().unwrap_or(1.0);
        if !self.is_number(0) {
            return Err(self.unexpected("a number").advise(VARIABLES_ON_THE_LEFT));
        }
        let text = self.text(0);
        self.position += 1;
        Ok(sign * number(self.source, text)?)
    }

    fn is_number(&self, ahead: usize) -> bool {
        self.token(ahead) == Token::Number || is_infinity(self.text(ahead))
    }

    /// The index of its column.
    pub(super) fn variable(&mut self) -> Result<usize> {
        let name = self.take(Token::Name).ok_or_else(|| self.unexpected("a variable"))?;
        Ok(self.problem.column(self.source, name) as usize)
    }

    pub(super) fn relation(&mut self) -> Result<Relation> {
        let Token::Relation(relation) = self.token(0) else {
            return Err(self.unexpected("a sign, `<=`, `>=` or `=`"));
        };
        self.position += 1;
        Ok(relation)
    }

    /// `[value relation] middle [relation value]`, as comparisons of the middle.
    pub(super) fn between<T>(
        &mut self,
        read_middle: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<(T, Vec<(Relation, f64)>)> {
        let mut sides = Vec::new();
        if self.value_leads() {
            let value = self.value()?;
            sides.push((self.relation()?.mirrored(), value));
        }
        let middle = read_middle(self)?;
        if sides.is_empty() || matches!(self.token(0), Token::Relation(_)) {
            sides.push((self.relation()?, self.value()?));
        }
        Ok((middle, sides))
    }

    /// Whether a signed number and a comparison come next.
    fn value_leads(&self) -> bool {
        let signs = usize::from(matches!(self.token(0), Token::Sign(_)));
        self.is_number(signs) && matches!(self.token(signs + 1), Token::Relation(_))
    }
}
