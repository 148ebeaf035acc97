//! Lists of literals: `[9 -4]`, `[Jan Feb]`, `[(1,2) (2,3)]` and `[(8,10)=1 (Jan,saw) 2]`.

use super::Parser;
use crate::base::error::Result;
use crate::lang::lexer::{Token, unquote};
use crate::lang::syntax::{Collection, Datum, Entry, Item, Kind, List, Location, Name, Node};

impl Parser<'_> {
    /// Reads up to and including the closing bracket.
    pub(super) fn list(&mut self) -> Result<List> {
        if self.peek() == Token::Open {
            self.until_bracket(Self::keyed_entry).map(List::Keyed)
        } else {
            self.until_bracket(Self::item).map(List::Dense)
        }
    }

    /// What follows `in`: a list, a range, or the name of a set.
    pub(super) fn collection(&mut self) -> Result<Collection> {
        if self.take(Token::OpenSquare) {
            if self.range_ahead(Token::CloseSquare) {
                return self.bracketed_range().map(Collection::Range);
            }
            return self.until_bracket(Self::item).map(Collection::List);
        }
        let first = self.sum()?;
        if self.take(Token::Range) {
            return Ok(Collection::Range(Box::new([first, self.sum()?])));
        }
        match &first.kind {
            Kind::Name(text, None) => {
                Ok(Collection::Written(Name { text: text.clone(), span: first.span }))
            }
            _ => Err(self.source.error(first.span, "expected a set, a range or a list after `in`")),
        }
    }

    /// Whether a `..` comes before the next `end`.
    pub(super) fn range_ahead(&self, end: Token) -> bool {
        let mut rest = self.tokens[self.position..].iter().map(|token| token.0);
        rest.find(|&token| token == Token::Range || token == end) == Some(Token::Range)
    }

    pub(super) fn bracketed_range(&mut self) -> Result<Box<[Node; 2]>> {
        let ends = self.range()?;
        self.expect(Token::CloseSquare, "`]`")?;
        Ok(ends)
    }

    /// `(8,10)=1`, `(8,10) 1`, or the key alone.
    fn keyed_entry(&mut self) -> Result<Entry> {
        self.expect(Token::Open, "`(` or `]`")?;
        let key = self.separated(Token::Close, Self::item)?;
        let has_value = self.take(Token::Eq)
            || !matches!(self.peek(), Token::Open | Token::Comma | Token::CloseSquare);
        let value = if has_value { Some(self.item()?) } else { None };
        Ok(Entry { key, value })
    }

    pub(super) fn assigned_value(&mut self) -> Result<List> {
        let bracketed = self.take(Token::OpenSquare);
        let is_range = self.tokens.iter().any(|(token, _)| *token == Token::Range);
        if !is_range {
            return if bracketed { self.list() } else { Ok(List::Dense(vec![self.item()?])) };
        }
        let first = self.whole_item()?;
        self.expect(Token::Range, "`..`")?;
        let last = self.whole_item()?;
        if bracketed {
            self.expect(Token::CloseSquare, "`]`")?;
        }
        Ok(List::Range(first, last))
    }

    fn whole_item(&mut self) -> Result<i64> {
        let start = self.span();
        let whole = self.item()?.datum.as_integer();
        whole.ok_or_else(|| self.source.error(start, "a range needs whole numbers"))
    }

    fn until_bracket<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.take(Token::CloseSquare) {
            items.push(item(self)?);
            self.take(Token::Comma);
        }
        Ok(items)
    }

    fn item(&mut self) -> Result<Item> {
        let start = self.span();
        let sign = self.sign();
        let datum = match (self.peek(), sign) {
            (Token::Number, _) => Datum::Number(sign.unwrap_or(1.0) * self.number()?),
            (Token::Name, Some(sign)) if self.word() == "inf" => {
                Datum::Number(sign * f64::INFINITY)
            }
            (Token::Dot, None) => Datum::Number(0.0),
            (Token::Name, None) => Datum::Text(self.text().into()),
            (Token::Text, None) => Datum::Text(unquote(self.text()).into()),
            _ => {
                return Err(self
                    .unexpected("a number, a name or `]`")
                    .advise("the items of a list are literals, not expressions"));
            }
        };
        let end = self.advance().end;
        // `1a` would otherwise be two items.
        if matches!(self.peek(), Token::Name | Token::Number) && self.span().start == end {
            return Err(self
                .unexpected("a blank between items")
                .advise("put quotes around such a name, as in '1a'"));
        }
        Ok(Item { datum, at: Location::Text(self.since(start)) })
    }

    /// The value of the number token that is next.
    pub(super) fn number(&self) -> Result<f64> {
        let text = self.text();
        // The exponent may have a typographic minus.
        match text.parse::<f64>().or_else(|_| text.replace('−', "-").parse::<f64>()) {
            Ok(value) if value.is_finite() => Ok(value),
            _ => Err(self.source.error(self.span(), format!("`{text}` is not a usable number"))),
        }
    }
}
