//! Lists of literals: `[9 -4]`, `[Jan Feb]`, `[1..3 7]`, `[(1,2) (2,3)]` and
//! `[(8,10)=1 (Jan,saw) 2]`.

use super::Parser;
use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::counted;
use crate::base::whole::{EXACT_UP_TO, is_rounded, too_many_digits};
use crate::input::lang::lexer::{Token, unquote};
use crate::input::lang::list::{Datum, Item, Keyed, List};
use crate::input::lang::syntax::{Collection, Kind, Name, Node};
use crate::input::lang::tables::whole;

impl Parser<'_> {
    /// Reads up to and including the closing bracket.
    pub(super) fn list(&mut self) -> Result<List> {
        if self.peek() == Token::Open {
            self.keyed_entries().map(List::Keyed)
        } else {
            self.items().map(List::Dense)
        }
    }

    /// What follows `in`: a list, a range, or the name of a set.
    pub(super) fn collection(&mut self) -> Result<Collection> {
        if self.take(Token::OpenSquare) {
            if self.is_one_range() {
                return self.bracketed_range().map(Collection::Range);
            }
            return self.items().map(Collection::List);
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

    /// Whether what follows an opening bracket is one range, such as `1..n - 1`, and no list such
    /// as `1..3 7` or `-5..-3 -1`.
    pub(super) fn is_one_range(&self) -> bool {
        let rest = &self.tokens[self.position..];
        let ends_a_list =
            |token: Token| matches!(token, Token::CloseSquare | Token::Semicolon | Token::End);
        let length = rest.iter().position(|token| ends_a_list(token.0)).unwrap_or(rest.len());
        let inside = &rest[..length];
        let is_literal = |(token, _): &(Token, Span)| {
            matches!(token, Token::Number | Token::Minus | Token::Range | Token::Comma)
        };
        let starts_another = |three: &[(Token, Span)]| {
            let is_a_sign = three[0].1.end < three[1].1.start && three[1].1.end == three[2].1.start;
            three[0].0 == Token::Number
                && (matches!(three[1].0, Token::Number | Token::Comma)
                    || (three[1].0 == Token::Minus && is_a_sign))
        };
        if inside.iter().all(is_literal)
            && rest[..rest.len().min(length + 1)].windows(3).any(starts_another)
        {
            return false;
        }
        // A subscript in the first end has a closing bracket of its own.
        let has_subscripts = inside.iter().any(|token| token.0 == Token::OpenSquare);
        has_subscripts || inside.iter().any(|token| token.0 == Token::Range)
    }

    pub(super) fn bracketed_range(&mut self) -> Result<Box<[Node; 2]>> {
        let ends = self.range()?;
        self.expect(Token::CloseSquare, "`]`")?;
        Ok(ends)
    }

    /// Each is `(8,10)=1`, `(8,10) 1`, or the key alone.
    fn keyed_entries(&mut self) -> Result<Keyed> {
        let mut entries: Option<Keyed> = None;
        while !self.take(Token::CloseSquare) {
            let start = self.span();
            self.expect(Token::Open, "`(` or `]`")?;
            let key = self.separated(Token::Close, Self::item)?;
            let entries = entries.get_or_insert_with(|| Keyed::new(key.len()));
            if key.len() != entries.keys.arity() {
                let parts = counted(key.len(), "part");
                let message =
                    format!("this key has {parts}, but the first has {}", entries.keys.arity());
                return Err(self.source.error(self.since(start), message));
            }
            let has_value = self.take(Token::Eq)
                || !matches!(self.peek(), Token::Open | Token::Comma | Token::CloseSquare);
            let datum = if has_value { self.item()?.datum } else { Datum::Listed };
            entries.push(key, Item { datum, at: self.since(start).into() });
            self.take(Token::Comma);
        }
        Ok(entries.unwrap_or_default())
    }

    /// A range among them stands for its numbers.
    fn items(&mut self) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        while !self.take(Token::CloseSquare) {
            let start = self.span();
            let signs = usize::from(matches!(self.peek(), Token::Minus | Token::Plus));
            if self.ahead(signs + 1) == Token::Range {
                let (first, last) = self.literal_range()?;
                let length = (last - first + 1).max(0) + items.len() as i64;
                let allowed = self.limits.check(Limit::Entries, length);
                allowed.map_err(|error| self.source.locate(error, start))?;
                let at = self.since(start).into();
                items.extend((first..=last).map(|n| Item { datum: Datum::Number(n as f64), at }));
            } else {
                items.push(self.item()?);
            }
            self.take(Token::Comma);
        }
        Ok(items)
    }

    pub(super) fn assigned_value(&mut self) -> Result<List> {
        let bracketed = self.take(Token::OpenSquare);
        if !self.is_one_range() {
            return if bracketed { self.list() } else { Ok(List::Dense(vec![self.item()?])) };
        }
        let (first, last) = self.literal_range()?;
        if bracketed {
            self.expect(Token::CloseSquare, "`]`")?;
        }
        Ok(List::Range(first, last))
    }

    fn literal_range(&mut self) -> Result<(i64, i64)> {
        let first = self.whole_item()?;
        self.expect(Token::Range, "`..`")?;
        Ok((first, self.whole_item()?))
    }

    fn whole_item(&mut self) -> Result<i64> {
        let start = self.span();
        let whole = self.item()?.datum.as_integer();
        whole.ok_or_else(|| self.source.error(start, "a range needs whole numbers"))
    }

    fn item(&mut self) -> Result<Item> {
        let start = self.span();
        let sign = self.sign();
        let datum = match (self.peek(), sign) {
            // Such a number is a label, or else it is checked when it is taken as a value.
            (Token::Number, _) if is_too_long(self.text()) => {
                Datum::Text(self.source.slice(start.to(self.span())).into())
            }
            (Token::Number, _) => Datum::Number(sign.unwrap_or(1.0) * self.number()?),
            (Token::Name, Some(sign)) if self.word() == "inf" => {
                Datum::Number(sign * f64::INFINITY)
            }
            (Token::Dot, None) => Datum::Missing,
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
        Ok(Item { datum, at: self.since(start).into() })
    }

    /// The value of the number token that is next.
    pub(super) fn number(&self) -> Result<f64> {
        let text = self.text();
        // The exponent may have a typographic minus.
        match text.parse::<f64>().or_else(|_| text.replace('−', "-").parse::<f64>()) {
            Ok(value) if is_rounded(text, value) => {
                Err(self.source.error(self.span(), too_many_digits(text)).advise(EXACT_UP_TO))
            }
            Ok(value) if value.is_finite() => Ok(value),
            _ => Err(self.source.error(self.span(), format!("`{text}` is not a usable number"))),
        }
    }
}

fn is_too_long(digits: &str) -> bool {
    digits.bytes().all(|digit| digit.is_ascii_digit())
        && digits.parse().is_ok_and(|value| whole(value).is_none())
}
