//! What stands between operators: `2`, `'Jan'`, `#i`, `x[i,j]`, `(a + b)`, `Abs(x)` and
//! `sum{i} x[i]`.

use super::{LONGEST_QUOTE, Parser};
use crate::base::error::Result;
use crate::base::source::Span;
use crate::base::text::abridged;
use crate::input::lang::lexer::{Token, unquote};
use crate::input::lang::syntax::{Aggregate, Aggregation, Kind, Node};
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
            "xor" => Aggregate::Count(Relation::Eq, Node::new(Kind::Number(1.0), span)),
            "alldiff" => Aggregate::AllDifferent,
            _ => return Err(self.unknown_aggregate(word, span)),
        };
        let indices = self.indices()?;
        let body = self.nested(indices.binders.len().saturating_sub(1), Self::product)?;
        let over = Aggregation { operator, indices, body };
        self.check_where_it_ends(&over, word, span)?;
        Ok(Kind::Over(Box::new(over)))
    }

    /// A quantifier's body is one product, but a reader takes `forall{i} x <= y` for
    /// `forall{i} (x <= y)`, and `forall{i} x -> y` likewise.
    fn check_where_it_ends(&self, over: &Aggregation, word: &str, start: Span) -> Result<()> {
        let is_quantifier =
            matches!(over.operator, Aggregate::All | Aggregate::Any | Aggregate::Count(..));
        let is_compared = !matches!(over.body.kind, Kind::Compare(..) | Kind::Member(_))
            && self.continues_a_number();
        let is_a_premise = word == "forall" && matches!(self.peek(), Token::Implies | Token::Iff);
        if !(is_quantifier && (is_compared || is_a_premise)) {
            return Ok(());
        }
        let whole = abridged(self.source.slice(self.since(start)), LONGEST_QUOTE);
        let head = whole.split_inclusive('}').next().unwrap_or(word);
        let next = self.text();
        let message = format!("it is not clear whether `{word}` ends before the `{next}`");
        Err(self.source.error(self.since(start), message).with_hint(format!(
            "write `{head} (... {next} ...)` to do this for each element, or `({whole}) {next} \
             ...` to do it once"
        )))
    }

    /// The `(2)` of `atleast(2){i} x[i]`.
    fn counting(&mut self, relation: Relation) -> Result<Aggregate> {
        self.expect(Token::Open, "a count in brackets")?;
        let count = self.expression()?;
        self.expect(Token::Close, "`)`")?;
        Ok(Aggregate::Count(relation, count))
    }
}
