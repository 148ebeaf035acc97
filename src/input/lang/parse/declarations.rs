//! The model's frame, `model name; ... end`, and the declarations in it.

use super::Parser;
use crate::base::error::{Error, Result};
use crate::base::text::did_you_mean;
use crate::input::lang::lexer::Token;
use crate::input::lang::syntax::{
    Connective, Declaration, Definition, Indices, Kind, Node, Role, Script, Type,
};
use crate::model::Sense;

pub(super) const ROLES: [(&str, Role); 5] = [
    ("set", Role::Set),
    ("parameter", Role::Parameter),
    ("variable", Role::Variable),
    ("expression", Role::Expression),
    ("constraint", Role::Constraint),
];
pub(super) const ROLES_IN_A_PUZZLE: [(&str, Role); 2] =
    [("move", Role::Move), ("goal", Role::Goal)];
pub(super) const TYPES: [(&str, Type); 5] = [
    ("real", Type::Real),
    ("integer", Type::Integer),
    ("binary", Type::Binary),
    ("alldiff", Type::Distinct),
    ("string", Type::Text),
];

impl Parser<'_> {
    pub(super) fn script(&mut self) -> Result<Script> {
        self.is_in_a_puzzle = self.take_word("puzzle");
        if !self.is_in_a_puzzle {
            self.expect_word("model").map_err(|error| {
                error.advise(
                    "a model is written as `model name; ... end`, and a puzzle begins \
                    with `puzzle`",
                )
            })?;
        }
        let (name, is_puzzle) = (self.name("a name")?, self.is_in_a_puzzle);
        let mut script = Script { name, is_puzzle, title: self.description(), ..Script::default() };
        self.semicolon()?;

        // A keyword carries over to the entries after it, until a statement ends the run.
        let mut run = None;
        while !self.take_word("end") {
            if self.take(Token::Semicolon) {
                continue;
            }
            if self.peek() == Token::End {
                return Err(self.unexpected("`end`"));
            }
            if self.starts_goal() {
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
        let is_sense = |word: &str| matches!(word, "minimize" | "maximize");
        is_sense(self.word())
            || self.word() == "solve"
            || (self.word() == "then" && is_sense(self.word_ahead(1)))
    }

    fn goal(&mut self, script: &mut Script) -> Result<()> {
        let is_later = self.take_word("then");
        let word = self.word();
        let span = self.advance();
        if self.is_in_a_puzzle {
            let error = self.source.error(span, format!("a puzzle has no `{word}`"));
            return Err(error.advise("its cheapest plan is found; a move may have `costs`"));
        }
        let has_objective =
            script.declarations.iter().any(|other| matches!(other.role, Role::Objective(_)));
        if is_later && !has_objective {
            return Err(self.source.error(span, "`then` needs an objective before it"));
        }
        if script.solves && !is_later {
            let message = "a model has at most one `minimize`, `maximize` or `solve`";
            let hint = (has_objective && word != "solve")
                .then(|| format!("for a lower priority, write `then {word}`"));
            return Err(self.source.error(span, message).with_hint(hint));
        }
        script.solves = true;
        let sense = match word {
            "minimize" => Sense::Minimize,
            "maximize" => Sense::Maximize,
            _ => return self.semicolon(),
        };
        script.declarations.push(self.declaration(Role::Objective(sense), Type::Real)?);
        Ok(())
    }

    /// Takes one of these words, which is a keyword only before a name.
    fn keyword<T: Copy>(&mut self, keywords: &[(&str, T)]) -> Option<T> {
        if self.ahead(1) != Token::Name {
            return None;
        }
        let &(_, meaning) = keywords.iter().find(|(word, _)| *word == self.word())?;
        self.advance();
        Some(meaning)
    }

    /// The keywords before an entry, such as `binary variable`. `run` has those of the last entry.
    fn keywords(&mut self, run: Option<(Role, Type)>) -> Result<(Role, Type)> {
        let start = self.span();
        let value_type = self.keyword(&TYPES);
        let more: &[_] = if self.is_in_a_puzzle { &ROLES_IN_A_PUZZLE } else { &[] };
        let role = self.keyword(&ROLES).or_else(|| self.keyword(more));
        let may_follow_a_name = matches!(
            (role.or(run.map(|(role, _)| role)), self.word_ahead(1)),
            (Some(Role::Constraint | Role::Goal), "if")
                | (Some(Role::Parameter), "default")
                | (Some(Role::Move), "costs" | "when" | "cost" | "if")
        );
        if self.peek() == Token::Name && self.ahead(1) == Token::Name && !may_follow_a_name {
            return Err(self.misspelt_keyword());
        }
        let (role, value_type) = match (role, run) {
            (Some(role), _) => (role, value_type.unwrap_or_default()),
            (None, Some((role, carried))) => (role, value_type.unwrap_or(carried)),
            (None, None) if self.ahead(1) == Token::Define => {
                return Err(self.unsupported(self.span(), "assignment"));
            }
            (None, None) => return Err(self.unexpected("a declaration or a statement")),
        };
        if !can_have_type(role, value_type) {
            let error =
                self.source.error(start, format!("a {} cannot have this type", role.noun()));
            return Err(error.advise("name the kind as well, as in `binary variable x`"));
        }
        Ok((role, value_type))
    }

    fn misspelt_keyword(&self) -> Error {
        let word = self.word();
        let roles = ROLES.iter().map(|(name, _)| *name);
        let types = TYPES.iter().map(|(name, _)| *name);
        let others = if self.is_in_a_puzzle { ["move", "goal"] } else { ["minimize", "maximize"] };
        let hint = did_you_mean(word, roles.chain(types).chain(others)).or_else(|| {
            let is_of_a_puzzle = ROLES_IN_A_PUZZLE.iter().any(|(name, _)| *name == word);
            is_of_a_puzzle.then(|| "a file with moves and a goal begins with `puzzle`".to_owned())
        });
        self.source.error(self.span(), format!("`{word}` is not a keyword here")).with_hint(hint)
    }

    fn declaration(&mut self, mut role: Role, value_type: Type) -> Result<Declaration> {
        let name = self.name(&format!("the name of a {}", role.noun()))?;
        let mut aliases = Vec::new();
        while role == Role::Set && self.take(Token::Comma) {
            aliases.push(self.name("another name for the set")?);
        }
        let indexed = aliases.is_empty() && !matches!(role, Role::Objective(_));
        let mut indices = if indexed { self.optional_indices()? } else { Indices::default() };
        if role == Role::Set && !indices.binders.is_empty() {
            role = Role::Relation;
        }
        if value_type == Type::Distinct && indices.binders.is_empty() {
            let error = self.source.error(name.span, "an `alldiff` variable needs an index");
            return Err(error.advise("start a new `variable` for one of another type"));
        }

        let mut description = self.description();
        if matches!(role, Role::Constraint | Role::Goal) && self.take_word("if") {
            self.switch(&mut indices)?;
        }
        let has_bounds = role == Role::Variable && self.take(Token::OpenSquare);
        let bounds = if has_bounds { Some(self.bracketed_range()?) } else { None };
        description = description.or(self.description());
        let (definition, default) = self.nested(indices.binders.len(), |parser| {
            // The default may stand before the `:=`, or after what that gives.
            let before = parser.default(role)?;
            description = description.take().or(parser.description());
            let definition = parser.definition(role)?;
            Ok((definition, if before.is_some() { before } else { parser.default(role)? }))
        })?;
        let span = self.since(name.span);
        description = description.or(self.description());
        if self.peek() == Token::Comma {
            return Err(self
                .unexpected("`;`")
                .advise("each entry ends with `;`, as in `variable x; y;`"));
        }
        self.semicolon()?;
        Ok(Declaration {
            role,
            value_type,
            name,
            aliases,
            indices,
            bounds,
            definition,
            default,
            description,
            is_recursive: false,
            span,
        })
    }

    fn default(&mut self, role: Role) -> Result<Option<Node>> {
        let has_one = role == Role::Parameter && self.take_word("default");
        has_one.then(|| self.expression()).transpose()
    }

    fn definition(&mut self, role: Role) -> Result<Option<Definition>> {
        match role {
            Role::Variable if self.is_in_a_puzzle => return self.start().map(Some),
            Role::Variable if self.peek() == Token::Define => {
                return Err(self.unexpected("`;`").advise(
                    "only a puzzle's variables have a start; to fix one, use a constraint",
                ));
            }
            Role::Variable => return Ok(None),
            Role::Move => return Ok(Some(Definition::Move(Box::new(self.action()?)))),
            _ => {}
        }
        if !role.takes_data() {
            return self.named_formula(role).map(Some);
        }
        if self.peek() == Token::Eq {
            return Err(self.unexpected("`:=`"));
        }
        if !self.take(Token::Define) {
            return Ok(None);
        }
        self.data_definition(role).map(Some)
    }

    /// What follows the name of a constraint, a named expression or a goal.
    fn named_formula(&mut self, role: Role) -> Result<Definition> {
        if self.take(Token::Colon) || self.take(Token::Define) {
            return self.expression().map(Definition::Formula);
        }
        let comparison = if matches!(role, Role::Constraint | Role::Goal) { " <= 1" } else { "" };
        let hint = format!("a {} is named, as in `Name: x + y{comparison}`", role.noun());
        Err(self.unexpected("`:`").with_hint(hint))
    }

    /// What follows the `:=` of a set, a relation or a parameter.
    pub(super) fn data_definition(&mut self, role: Role) -> Result<Definition> {
        if self.take(Token::OpenSquare) {
            if role == Role::Set && self.is_one_range() {
                self.bracketed_range().map(Definition::Range)
            } else {
                self.list().map(Definition::List)
            }
        } else if role == Role::Set {
            self.range().map(Definition::Range)
        } else {
            self.expression().map(Definition::Formula)
        }
    }

    /// Takes what stands in double quotes, which is for the reader alone.
    fn description(&mut self) -> Option<String> {
        let mut first = None;
        while self.peek() == Token::Description {
            let mut inner = self.text().chars();
            inner.next();
            inner.next_back();
            first.get_or_insert_with(|| inner.as_str().to_owned());
            self.advance();
        }
        first
    }

    /// Adds a constraint's `if` to the condition of its index list.
    fn switch(&mut self, indices: &mut Indices) -> Result<()> {
        let switch = self.nested(indices.binders.len(), Self::expression)?;
        indices.condition = Some(match indices.condition.take() {
            Some(own) => {
                let span = own.span.to(switch.span);
                Node::new(Kind::Logic(Connective::And, vec![own, switch]), span)
            }
            None => switch,
        });
        Ok(())
    }
}

fn can_have_type(role: Role, value_type: Type) -> bool {
    match role {
        Role::Parameter => value_type != Type::Distinct,
        Role::Variable => value_type != Type::Text,
        _ => value_type == Type::Real,
    }
}
