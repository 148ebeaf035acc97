//! The model's frame and its declarations.

use super::Parser;
use crate::base::error::Result;
use crate::base::text::did_you_mean;
use crate::lang::lexer::Token;
use crate::lang::syntax::{Declaration, Definition, Node, Role, Script, Type};
use crate::model::Sense;

const ROLES: [(&str, Role); 5] = [
    ("set", Role::Set),
    ("parameter", Role::Parameter),
    ("variable", Role::Variable),
    ("expression", Role::Expression),
    ("constraint", Role::Constraint),
];
const TYPES: [(&str, Type); 4] =
    [("real", Type::Real), ("integer", Type::Integer), ("binary", Type::Binary), ("string", Type::Text)];

impl Parser<'_> {
    pub(super) fn script(&mut self) -> Result<Script> {
        self.expect_word("model")
            .map_err(|error| error.advise("a model is written as `model name; ... end`"))?;
        self.name("the model's name")?;
        self.descriptions();
        self.semicolon()?;
        let mut script = Script::default();
        // A keyword carries over to the entries after it, until a statement ends the run.
        let mut run = None;
        while !self.take_word("end") {
            if self.take(Token::Semicolon) {
            } else if self.peek() == Token::End {
                return Err(self.unexpected("`end`"));
            } else if self.starts_goal() {
                self.goal(&mut script)?;
                run = None;
            } else if self.starts_statement() {
                script.statements.push(self.statement()?);
                run = None;
            } else {
                let (role, value_type) = self.keywords(run)?;
                run = Some((role, value_type));
                script.declarations.push(self.declaration(role, value_type)?);
            }
        }
        self.take(Token::Semicolon);
        Ok(script)
    }

    fn starts_goal(&self) -> bool {
        matches!(self.word(), "minimize" | "maximize" | "solve")
    }

    fn goal(&mut self, script: &mut Script) -> Result<()> {
        let (word, span) = (self.word(), self.advance());
        if std::mem::replace(&mut script.solves, true) {
            return Err(self.source.error(span, "a model has at most one `minimize`, `maximize` or `solve`"));
        }
        let sense = match word {
            "minimize" => Sense::Minimize,
            "maximize" => Sense::Maximize,
            _ => return self.semicolon(),
        };
        script.declarations.push(self.declaration(Role::Objective(sense), Type::Real)?);
        Ok(())
    }

    fn keyword<T: Copy>(&mut self, keywords: &[(&str, T)]) -> Option<T> {
        let &(_, meaning) =
            keywords.iter().find(|(word, _)| *word == self.word() && self.ahead(1) == Token::Name)?;
        self.advance();
        Some(meaning)
    }

    fn keywords(&mut self, run: Option<(Role, Type)>) -> Result<(Role, Type)> {
        let start = self.span();
        let (value_type, role) = (self.keyword(&TYPES), self.keyword(&ROLES));
        let known = || {
            ROLES.iter().map(|role| role.0).chain(TYPES.iter().map(|t| t.0)).chain(["minimize", "maximize"])
        };
        let misspelt = self.peek() == Token::Name && self.ahead(1) == Token::Name;
        let (role, value_type) = match (role, run) {
            _ if misspelt => {
                let error =
                    self.source.error(self.span(), format!("`{}` is not a keyword here", self.word()));
                return Err(error.with_hint(did_you_mean(self.word(), known())));
            }
            (Some(role), _) => (role, value_type.unwrap_or_default()),
            (None, Some((role, carried))) => (role, value_type.unwrap_or(carried)),
            (None, None) if self.ahead(1) == Token::Define => {
                return Err(self.unsupported(self.span(), "assignment"));
            }
            (None, None) => return Err(self.unexpected("a declaration or a statement")),
        };
        match (role, value_type) {
            (_, Type::Real) | (Role::Parameter, _) | (Role::Variable, Type::Integer | Type::Binary) => {
                Ok((role, value_type))
            }
            _ => Err(self
                .source
                .error(start, format!("a {} cannot have this type", role.noun()))
                .advise("name the kind as well, as in `binary variable x`")),
        }
    }

    fn declaration(&mut self, mut role: Role, value_type: Type) -> Result<Declaration> {
        let name = self.name(&format!("the name of a {}", role.noun()))?;
        let mut aliases = Vec::new();
        while role == Role::Set && self.take(Token::Comma) {
            aliases.push(self.name("another name for the set")?);
        }
        let indexed = aliases.is_empty() && !matches!(role, Role::Objective(_));
        let indices = if indexed { self.optional_indices()? } else { Default::default() };
        if role == Role::Set && !indices.binders.is_empty() {
            role = Role::Relation;
        }
        self.descriptions();
        let bounds = (role == Role::Variable && self.take(Token::OpenSquare))
            .then(|| self.bracketed_range())
            .transpose()?;
        self.descriptions();
        let definition = self.nested(indices.binders.len(), |parser| parser.definition(role))?;
        let span = self.since(name.span);
        self.descriptions();
        if self.peek() == Token::Comma {
            return Err(self.unexpected("`;`").advise("each entry ends with `;`, as in `variable x; y;`"));
        }
        self.semicolon()?;
        Ok(Declaration { role, value_type, name, aliases, indices, bounds, definition, span })
    }

    fn definition(&mut self, role: Role) -> Result<Option<Definition>> {
        if role == Role::Variable {
            return Ok(None);
        }
        if !role.takes_data() {
            if !self.take(Token::Colon) && !self.take(Token::Define) {
                let hint = format!(
                    "a {} is named, as in `Name: x + y{}`",
                    role.noun(),
                    if role == Role::Constraint { " <= 1" } else { "" }
                );
                return Err(self.unexpected("`:`").with_hint(hint));
            }
            return Ok(Some(Definition::Formula(self.expression()?)));
        }
        if self.peek() == Token::Eq {
            return Err(self.unexpected("`:=`"));
        }
        if !self.take(Token::Define) {
            return Ok(None);
        }
        Ok(Some(match self.take(Token::OpenSquare) {
            true if role == Role::Set && self.range_ahead() => Definition::Range(self.bracketed_range()?),
            true => Definition::List(self.list()?),
            false if role == Role::Set => Definition::Range(self.range()?),
            false => Definition::Formula(self.expression()?),
        }))
    }

    fn range_ahead(&self) -> bool {
        let mut rest = self.tokens[self.position..].iter().map(|token| token.0);
        rest.find(|token| matches!(token, Token::Range | Token::Semicolon)) == Some(Token::Range)
    }

    fn bracketed_range(&mut self) -> Result<Box<[Node; 2]>> {
        let ends = self.range()?;
        self.expect(Token::CloseSquare, "`]`")?;
        Ok(ends)
    }

    fn descriptions(&mut self) {
        while self.take(Token::Description) {}
    }
}
