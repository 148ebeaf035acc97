//! What stands between operators: `2`, `'Jan'`, `#i`, `x[i,j]`, `(a + b)`, `Abs(x)` and
//! `sum{i} x[i]`.

use super::Parser;
use crate::base::error::{Error, Result};
use crate::base::source::Span;
use crate::base::text::did_you_mean;
use crate::lang::builtins::Builtin;
use crate::lang::lexer::{Token, unquote};
use crate::lang::syntax::{Aggregate, Aggregation, Kind, Node};
use crate::model::Relation;

/// The operators over indices that are offered for a misspelt one.
const AGGREGATES: [&str; 9] =
    ["sum", "prod", "min", "max", "and", "or", "forall", "exist", "alldiff"];
/// Functions of LPL that lie outside its declarative core.
const UNSUPPORTED: [&str; 8] = ["Rnd", "Rndn", "RndSeed", "Read", "Readp", "Open", "Close", "Exit"];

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
            "and" | "forall" => Aggregate::All,
            "or" | "exist" => Aggregate::Any,
            "alldiff" => Aggregate::AllDifferent,
            _ => return Err(self.unknown_aggregate(word, span)),
        };
        let indices = self.indices()?;
        let body = self.nested(indices.binders.len().saturating_sub(1), Self::product)?;
        Ok(Kind::Over(Box::new(Aggregation { operator, indices, body })))
    }

    /// The `(2)` of `atleast(2){i} x[i]`.
    fn counting(&mut self, relation: Relation) -> Result<Aggregate> {
        self.expect(Token::Open, "a count in brackets")?;
        let count = self.expression()?;
        self.expect(Token::Close, "`)`")?;
        Ok(Aggregate::Count(relation, count))
    }

    fn unknown_aggregate(&self, word: &str, span: Span) -> Error {
        let hint = did_you_mean(word, AGGREGATES)
            .unwrap_or_else(|| format!("subscripts go in square brackets: `{word}[i]`"));
        self.source.error(span, format!("`{word}` is not an operator over indices")).with_hint(hint)
    }

    /// The arguments of the function `word`, from the opening bracket on.
    fn call(&mut self, word: &str, span: Span) -> Result<Kind> {
        if matches!(word, "sum" | "prod" | "forall" | "exist") {
            let hint = format!("write the indices in braces, as in `{word}{{i}} x[i]`");
            return Err(self.unexpected("`{`").with_hint(hint));
        }
        if UNSUPPORTED.contains(&word) {
            return Err(self.unsupported(span, &format!("`{word}`")));
        }
        let builtin = Builtin::named(word).ok_or_else(|| self.unknown_function(word, span))?;
        self.expect(Token::Open, "`(`")?;
        let arguments = self.separated(Token::Close, Self::expression)?;
        builtin
            .check_arguments(arguments.len())
            .map_err(|wanted| self.source.error(span, format!("`{word}` takes {wanted}")))?;
        Ok(Kind::Call(builtin, arguments))
    }

    fn unknown_function(&self, word: &str, span: Span) -> Error {
        let hint = did_you_mean(word, Builtin::names()).unwrap_or_else(|| {
            "subscripts go in square brackets, and a product needs its `*`".into()
        });
        self.source.error(span, format!("the function `{word}` is not supported")).with_hint(hint)
    }
}
