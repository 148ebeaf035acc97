//! Text to syntax tree, by recursive descent: each rule of the grammar is a method of [`Parser`].
//! Names stay as they are written, for `resolve` to bind.
//!
//! Words are reserved only where they could start a construct.

mod calls;
mod declarations;
mod expressions;
mod indices;
mod lists;
mod moves;
mod operands;
mod statements;
pub mod words;

use super::lexer::{Token, tokens};
use super::list::List;
use super::syntax::{Name, Node, Script};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::{Limit, Limits};
use crate::base::source::{Source, Span};
use crate::base::text::abridged;

/// An error quotes at most this many characters of a token.
const LONGEST_QUOTE: usize = 40;

pub fn script(source: &Source, limits: &Limits) -> Result<Script> {
    Parser::whole(source, limits, Parser::script)
}

pub fn expression(source: &Source, limits: &Limits) -> Result<Node> {
    Parser::whole(source, limits, Parser::expression)
}

/// The value of a `--set`: a list in brackets, a range, or one literal.
pub fn assigned_value(source: &Source, limits: &Limits) -> Result<List> {
    Parser::whole(source, limits, Parser::assigned_value)
}

struct Parser<'a> {
    source: &'a Source,
    limits: &'a Limits,
    tokens: Vec<(Token, Span)>,
    position: usize,
    depth: usize,
    is_in_a_puzzle: bool,
}

impl<'a> Parser<'a> {
    /// Reads the whole text by one rule.
    fn whole<T>(
        source: &'a Source,
        limits: &'a Limits,
        rule: fn(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let mut parser = Self {
            source,
            limits,
            tokens: tokens(source)?,
            position: 0,
            depth: 0,
            is_in_a_puzzle: false,
        };
        let parsed = rule(&mut parser)?;
        parser.expect(Token::End, "nothing more")?;
        Ok(parsed)
    }

    fn ahead(&self, by: usize) -> Token {
        self.tokens.get(self.position + by).map_or(Token::End, |token| token.0)
    }

    fn peek(&self) -> Token {
        self.ahead(0)
    }

    fn span(&self) -> Span {
        self.tokens[self.position].1
    }

    /// From `start` to the last token that was taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.position.saturating_sub(1)].1)
    }

    fn text(&self) -> &'a str {
        self.source.slice(self.span())
    }

    /// The next token's text, if it is a name.
    fn word(&self) -> &'a str {
        self.word_ahead(0)
    }

    fn word_ahead(&self, by: usize) -> &'a str {
        match self.tokens.get(self.position + by) {
            Some(&(Token::Name, span)) => self.source.slice(span),
            _ => "",
        }
    }

    /// Takes the next token and returns its span. It never passes [`Token::End`].
    fn advance(&mut self) -> Span {
        let span = self.span();
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    fn take(&mut self, token: Token) -> bool {
        let is_next = self.peek() == token;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn take_word(&mut self, word: &str) -> bool {
        let is_next = self.word() == word;
        if is_next {
            self.advance();
        }
        is_next
    }

    fn expect(&mut self, token: Token, what: &str) -> Result<()> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected(what)) }
    }

    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.take_word(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    /// A missing `;` is shown where it belongs, not at the start of the next line.
    fn semicolon(&mut self) -> Result<()> {
        if self.take(Token::Semicolon) {
            return Ok(());
        }
        let end = self.since(Span::default()).end;
        let gap = self.source.slice((end..self.span().start).into());
        if gap.contains('\n') {
            return Err(self.source.error((end..end).into(), "expected `;` here"));
        }
        let error = self.unexpected("`;` or an operator");
        Err(error.with_hint(self.hint_for_no_operator()))
    }

    fn name(&mut self, what: &str) -> Result<Name> {
        if matches!(self.word(), "" | "and" | "or" | "xor" | "not" | "end") {
            return Err(self.unexpected(what));
        }
        Ok(Name { text: self.text().to_owned(), span: self.advance() })
    }

    /// Items between commas, up to and including `close`.
    fn separated<T>(
        &mut self,
        close: Token,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take(Token::Comma) {
            items.push(item(self)?);
        }
        self.expect(close, if close == Token::Close { "`,` or `)`" } else { "`,` or `]`" })?;
        Ok(items)
    }

    /// Runs a rule `levels` deeper. Every walk of the tree grows the stack as it needs.
    fn nested<T>(&mut self, levels: usize, rule: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.depth += levels;
        self.limits
            .check(Limit::Nesting, self.depth)
            .map_err(|error| self.source.locate(error, self.span()))?;
        let parsed = deep(|| rule(self));
        self.depth -= levels;
        parsed
    }

    fn unexpected(&self, expected: &str) -> Error {
        let found = match self.peek() {
            Token::End => "the end of the text".to_owned(),
            _ => format!("`{}`", abridged(self.text(), LONGEST_QUOTE)),
        };
        self.source.error(self.span(), format!("expected {expected}, but found {found}"))
    }

    fn unsupported(&self, span: Span, what: &str) -> Error {
        self.source
            .error(span, format!("{what} is not supported"))
            .advise("only the declarative core of LPL is read")
    }
}
