//! What only a puzzle has: the start of a variable, and what a move does.

use super::Parser;
use crate::base::error::Result;
use crate::input::lang::lexer::Token;
use crate::input::lang::syntax::{Action, Assignment, Definition, Kind, Role};

const MOVE: &str = "a move is written as in `Step costs 2 when x < 5: x := x + 1`";
const CHANGES: &str = "a move sets variables, with commas between them, as in `x := 0, y := y + 1`";

impl Parser<'_> {
    pub(super) fn start(&mut self) -> Result<Definition> {
        self.expect(Token::Define, "`:=`").map_err(|error| {
            error.advise(
                "a puzzle's variable has a value at the start, as in `integer variable \
                x [0..9] := 0`",
            )
        })?;
        self.data_definition(Role::Variable)
    }

    /// `costs e when formula: x := e, y := e`. The first two may come in either order.
    pub(super) fn action(&mut self) -> Result<Action> {
        let mut action = Action { cost: None, when: None, assignments: Vec::new() };
        loop {
            if action.cost.is_none() && self.take_word("costs") {
                action.cost = Some(self.expression()?);
            } else if action.when.is_none() && self.take_word("when") {
                action.when = Some(self.expression()?);
            } else {
                break;
            }
        }
        if self.peek() == Token::Define {
            return Err(self.unexpected("`:`").advise(CHANGES));
        }
        self.expect(Token::Colon, "`:`").map_err(|error| error.advise(MOVE))?;
        action.assignments.push(self.assignment()?);
        while self.take(Token::Comma) {
            action.assignments.push(self.assignment()?);
        }
        if matches!(self.word(), "when" | "if" | "costs") {
            return Err(self.unexpected("`,` or `;`").advise(MOVE));
        }
        Ok(action)
    }

    fn assignment(&mut self) -> Result<Assignment> {
        let indices = self.optional_indices()?;
        let (target, value) = self.nested(indices.binders.len(), |parser| {
            let target = parser.operand()?;
            if !matches!(target.kind, Kind::Name(..)) {
                return Err(parser
                    .source
                    .error(target.span, "expected a variable")
                    .advise(CHANGES));
            }
            parser.expect(Token::Define, "`:=`").map_err(|error| error.advise(CHANGES))?;
            Ok((target, parser.expression()?))
        })?;
        if self.peek() == Token::Define {
            return Err(self.unexpected("`,` or `;`").advise(CHANGES));
        }
        Ok(Assignment { indices, target, value })
    }
}
