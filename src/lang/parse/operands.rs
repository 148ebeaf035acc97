//! What stands between operators: `2`, `'Jan'`, `#i`, `x[i,j]`, `(a + b)`, `Abs(x)` and
//! `sum{i} x[i]`.

use super::Parser;
use crate::base::error::Result;
use crate::lang::lexer::{Token, unquote};
use crate::lang::syntax::{Aggregate, Aggregation, Kind, Node};
use crate::model::Relation;

impl Parser<'_> {
    pub(super) fn operand(&mut self) -> Result<Node> {
        let start = self.span();
        let kind = match self.peek() {
            Token::Number => {
                let value = self.number()?;
                self.advance();
                Kind::Number(value)
            }
            Token::Text => {
                let text = unquote(self.text());
                self.advance();
                Kind::Text(text.into())
            }
            Token::Hash => {
                self.advance();
                Kind::SizeOf(self.name("the name of a set")?)
            }
            Token::Open => {
                self.advance();
                let inner = self.nested(1, Self::expression)?;
                self.expect(Token::Close, "`)`")?;
                return Ok(inner);
            }
            Token::Name if matches!(self.ahead(1), Token::OpenBrace | Token::Open) => {
                self.nested(1, Self::application)?
            }
            Token::Description => {
                return Err(self.unexpected("a value").advise("text is written in single quotes"));
            }
            Token::OpenBrace => {
                let advice = "a list is written in square brackets: `[1 2 3]`";
                return Err(self.unexpected("a value").advise(advice));
            }
            _ => Kind::Name(self.name("a value")?.text, self.subscripts()?),
        };
        Ok(Node::new(kind, self.since(start)))
    }

    pub(super) fn subscripts(&mut self) -> Result<Option<Vec<Node>>> {
        if !self.take(Token::OpenSquare) {
            return Ok(None);
        }
        self.nested(1, |parser| parser.separated(Token::CloseSquare, Self::expression)).map(Some)
    }

    /// A call, or an operator over an index list.
    fn application(&mut self) -> Result<Kind> {
        let word = self.word();
        let span = self.advance();
        let operator = match word {
            "atleast" => self.counting(Relation::Ge)?,
            "atmost" => self.counting(Relation::Le)?,
            "exactly" => self.counting(Relation::Eq)?,
            _ if self.peek() == Token::Open => return self.call(word, span),
            "sum" => Aggregate::Sum,
            "prod" => Aggregate::Product,
            "min" | "Min" => Aggregate::Min,
            "max" | "Max" => Aggregate::Max,
            "argmin" => Aggregate::ArgMin,
            "argmax" => Aggregate::ArgMax,
            "and" | "forall" => Aggregate::All,
            "or" | "exist" => Aggregate::Any,
            "alldiff" => Aggregate::AllDifferent,
            _ => return Err(self.unknown_aggregate(word, span)),
        };
        let indices = self.indices()?;
        let body = self.nested(indices.binders.len().saturating_sub(1), Self::product)?;
        let seems_to_go_on = self.seems_to_go_on(&operator, &body);
        Ok(Kind::Over(Box::new(Aggregation { operator, indices, body, seems_to_go_on })))
    }

    /// A quantifier's body compares nothing so far, and what follows would compare it.
    fn seems_to_go_on(&self, operator: &Aggregate, body: &Node) -> bool {
        matches!(operator, Aggregate::All | Aggregate::Any | Aggregate::Count(..))
            && !matches!(body.kind, Kind::Compare(..) | Kind::Member(_))
            && self.continues_a_number()
    }

    /// The `(2)` of `atleast(2){i} x[i]`.
    fn counting(&mut self, relation: Relation) -> Result<Aggregate> {
        self.expect(Token::Open, "a count in brackets")?;
        let count = self.expression()?;
        self.expect(Token::Close, "`)`")?;
        Ok(Aggregate::Count(relation, count))
    }
}
