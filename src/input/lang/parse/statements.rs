//! The output statements: `Write`, `Writep` and `Draw`, and the `for` and `if` around them.

use super::Parser;
use crate::base::error::Result;
use crate::base::source::Span;
use crate::input::lang::draw::DrawCall;
use crate::input::lang::lexer::Token;
use crate::input::lang::syntax::{Listed, Statement};

impl Parser<'_> {
    pub(super) fn starts_statement(&self) -> bool {
        match (self.word(), self.ahead(1)) {
            ("for" | "if" | "while" | "Write" | "Writep", _) | ("model", Token::Name) => true,
            ("", _) => self.peek() == Token::OpenBrace,
            (_, next) => matches!(next, Token::Open | Token::Dot),
        }
    }

    pub(super) fn statement(&mut self) -> Result<Statement> {
        let start = self.span();
        if self.peek() == Token::OpenBrace {
            return self.repeated(Self::statement);
        }
        let name = self.name("a statement")?;
        match name.text.as_str() {
            "for" => self.for_statement(start),
            "if" => self.if_statement(),
            "Write" if self.peek() == Token::OpenBrace => self.repeated(Self::write),
            "Write" => self.write(),
            "Writep" => self.write_tables(),
            "Draw" if self.take(Token::Dot) => self.draw_statement(start),
            "model" => Err(self.unsupported(start, "a submodel")),
            _ if matches!(self.peek(), Token::Define | Token::OpenSquare) => {
                Err(self.unsupported(start, "assignment"))
            }
            other => Err(self.unsupported(start, &format!("the statement `{other}`"))),
        }
    }

    fn for_statement(&mut self, start: Span) -> Result<Statement> {
        let indices = self.indices()?;
        self.expect_word("do")?;
        let body = self.nested(indices.binders.len(), Self::block)?;
        self.expect_word("end")?;
        Ok(Statement::For(indices, body, start))
    }

    fn if_statement(&mut self) -> Result<Statement> {
        let condition = self.expression()?;
        self.expect_word("then")?;
        let then = self.nested(1, Self::block)?;
        let otherwise =
            if self.take_word("else") { self.nested(1, Self::block)? } else { Vec::new() };
        self.expect_word("end")?;
        Ok(Statement::If(condition, then, otherwise))
    }

    /// An index list and one statement, which is short for a `for` around it.
    fn repeated(&mut self, rule: impl FnOnce(&mut Self) -> Result<Statement>) -> Result<Statement> {
        let start = self.span();
        let indices = self.indices()?;
        let statement = self.nested(indices.binders.len(), rule)?;
        Ok(Statement::For(indices, vec![statement], start))
    }

    fn block(&mut self) -> Result<Vec<Statement>> {
        let mut statements = Vec::new();
        while !matches!(self.word(), "end" | "else") {
            if !self.take(Token::Semicolon) {
                statements.push(self.statement()?);
            }
        }
        Ok(statements)
    }

    fn write(&mut self) -> Result<Statement> {
        let mut arguments = self.arguments(Self::listed)?;
        let Listed { indices, body: format } = arguments.remove(0);
        if !indices.binders.is_empty() {
            let error = self.source.error(format.span, "the format cannot be repeated");
            return Err(error.advise("write `Write{i}(...)`"));
        }
        Ok(Statement::Write { format, arguments })
    }

    fn write_tables(&mut self) -> Result<Statement> {
        let names = self.arguments(|parser| parser.name("the name of a table"))?;
        // `resolve` puts each table's declaration in place of the 0.
        Ok(Statement::Tables(names.into_iter().map(|name| (name, 0)).collect()))
    }

    /// What follows `Draw.`.
    fn draw_statement(&mut self, start: Span) -> Result<Statement> {
        let name = self.name("the name of a shape")?.text;
        let Some(call) = DrawCall::named(&name) else {
            return Err(self.unsupported(self.since(start), &format!("`Draw.{name}`")));
        };
        if self.peek() == Token::OpenBrace {
            self.repeated(|parser| parser.draw(call))
        } else {
            self.draw(call)
        }
    }

    fn draw(&mut self, call: DrawCall) -> Result<Statement> {
        let start = self.span();
        let arguments = self.arguments(Self::expression)?;
        Ok(Statement::Draw { call, arguments, span: self.since(start) })
    }

    /// Arguments in brackets, and then the `;`, which the last statement of a block may leave out.
    fn arguments<T>(&mut self, argument: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(Token::Open, "`(`")?;
        let arguments = self.separated(Token::Close, argument)?;
        if !matches!(self.word(), "end" | "else") {
            self.semicolon()?;
        }
        Ok(arguments)
    }
}
