//! Index lists, such as `{i, k in 1..n | i < k}`: binders, and then perhaps a condition.

use super::Parser;
use crate::base::error::Result;
use crate::input::lang::lexer::Token;
use crate::input::lang::syntax::{Binder, Indices, Node};

impl Parser<'_> {
    pub(super) fn optional_indices(&mut self) -> Result<Indices> {
        if self.peek() == Token::OpenBrace { self.indices() } else { Ok(Indices::default()) }
    }

    /// Each binder is a loop around what follows it, so it counts as a level of nesting.
    pub(super) fn indices(&mut self) -> Result<Indices> {
        self.expect(Token::OpenBrace, "`{`")?;
        let mut binders = vec![self.binder()?];
        while self.take(Token::Comma) {
            binders.push(self.nested(binders.len(), Self::binder)?);
        }
        let condition = if self.take(Token::Bar) {
            Some(self.nested(binders.len(), Self::expression)?)
        } else {
            None
        };
        self.expect(Token::CloseBrace, "`,`, `|` or `}`")?;
        Ok(Indices { binders, condition })
    }

    /// `i`, `e[i,j]`, `k in i` or `k in 1..n`.
    fn binder(&mut self) -> Result<Binder> {
        let name = self.name("an index")?;
        if !self.take_word("in") {
            return Ok(Binder::Written { index: None, set: name, subscripts: self.subscripts()? });
        }
        let is_lone_name = self.peek() == Token::Name
            && matches!(
                self.ahead(1),
                Token::Comma | Token::Bar | Token::CloseBrace | Token::Colon
            );
        if is_lone_name {
            let set = self.name("a set")?;
            return Ok(Binder::Written { index: Some(name), set, subscripts: None });
        }
        Ok(Binder::Range { index: name, ends: self.range()? })
    }

    pub(super) fn range(&mut self) -> Result<Box<[Node; 2]>> {
        let first = self.sum()?;
        self.expect(Token::Range, "`..`")?;
        let last = self.sum()?;
        Ok(Box::new([first, last]))
    }
}
