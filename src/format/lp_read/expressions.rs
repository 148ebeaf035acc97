//! Words in, the parts of a statement out: sums, numbers, variables and comparisons.

use super::{Reader, VARIABLES_ON_THE_LEFT};
use crate::base::error::Result;
use crate::format::lp_tokens::{Token, is_infinity};
use crate::format::problem::number;
use crate::model::Relation;
use crate::reformulate::Linear;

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
