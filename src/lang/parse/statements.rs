//! Output statements.

use super::Parser;
use crate::base::error::Result;
use crate::lang::draw::DrawCall;
use crate::lang::lexer::Token;
use crate::lang::syntax::Statement;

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
            "for" => {
                let indices = self.indices()?;
                self.expect_word("do")?;
                let body = self.nested(indices.binders.len(), Self::block)?;
                self.expect_word("end")?;
                Ok(Statement::For(indices, body, start))
            }
            "if" => {
                let condition = self.expression()?;
                self.expect_word("then")?;
                let then = self.nested(1, Self::block)?;
                let otherwise =
                    if self.take_word("else") { self.nested(1, Self::block)? } else { Vec::new() };
                self.expect_word("end")?;
                Ok(Statement::If(condition, then, otherwise))
            }
            "Write" if self.peek() == Token::OpenBrace => self.repeated(Self::write),
            "Write" => self.write(),
            "Writep" => {
                self.arguments(|parser| Ok((parser.name("the name of a table")?, 0))).map(Statement::Tables)
            }
            "Draw" if self.take(Token::Dot) => {
                let name = self.name("the name of a shape")?.text;
                let call = DrawCall::named(&name)
                    .ok_or_else(|| self.unsupported(self.since(start), &format!("`Draw.{name}`")))?;
                if self.peek() == Token::OpenBrace {
                    self.repeated(|parser| parser.draw(call))
                } else {
                    self.draw(call)
                }
            }
            "model" => Err(self.unsupported(start, "a submodel")),
            _ if matches!(self.peek(), Token::Define | Token::OpenSquare) => {
                Err(self.unsupported(start, "assignment"))
            }
            other => Err(self.unsupported(start, &format!("the statement `{other}`"))),
        }
    }

    fn repeated(&mut self, rule: impl FnOnce(&mut Self) -> Result<Statement>) -> Result<Statement> {
        let (start, indices) = (self.span(), self.indices()?);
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
        let mut arguments =
            self.arguments(|parser| Ok((parser.optional_indices()?, parser.expression()?)))?;
        let (indices, format) = arguments.remove(0);
        if !indices.binders.is_empty() {
            return Err(self
                .source
                .error(format.span, "the format cannot be repeated")
                .advise("write `Write{i}(...)`"));
        }
        Ok(Statement::Write { format, arguments })
    }

    fn draw(&mut self, call: DrawCall) -> Result<Statement> {
        let start = self.span();
        let arguments = self.arguments(Self::expression)?;
        Ok(Statement::Draw { call, arguments, span: self.since(start) })
    }

    fn arguments<T>(&mut self, argument: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.expect(Token::Open, "`(`")?;
        let arguments = self.separated(Token::Close, argument)?;
        if !matches!(self.word(), "end" | "else") {
            self.semicolon()?;
        }
        Ok(arguments)
    }
}
