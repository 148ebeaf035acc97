//! `in`, `Piecewise`, `Cumulative` and `Circuit` go in, with their lists, and the model's terms for
//! them come out. Over data, the last three are those same terms at a point without variables.

use crate::base::error::Result;
use crate::base::limits::Limit;
use crate::base::source::Span;
use crate::base::text::{counted, number};
use crate::base::tolerance::Measured;
use crate::input::lang::builtins::Construct;
use crate::input::lang::evaluate::Evaluator;
use crate::input::lang::list::{Datum, Item};
use crate::input::lang::syntax::{Collection, Listed, Node};
use crate::input::lang::tables::Set;
use crate::model::{Curve, Expr, Formula, Point};

impl<'a> Evaluator<'a> {
    pub(super) fn membership(&mut self, node: &'a Node, among: &'a Collection) -> Result<Formula> {
        let subject = self.expr(node)?.merged();
        let range;
        let values: Vec<f64> = match among {
            Collection::List(items) => {
                let number = |item: &Item| match &item.datum {
                    Datum::Number(value) => Ok(*value),
                    other => (self.position_of_label(&other.label(), node.span)).map_err(|error| {
                        error.advise(
                            "the items of a list are literals; for computed values write \
                             `x = a or x = b`",
                        )
                    }),
                };
                items.iter().map(number).collect::<Result<_>>()?
            }
            Collection::Subset(id) => {
                let members = self.table(*id).0;
                let value = |entry| members.axes[0].value(members.key(entry)[0]);
                (0..members.len()).map(value).collect()
            }
            Collection::Set(id) => {
                if self.set(*id).goes_by_position() {
                    self.check_is_no_part(*id, node.span)?;
                }
                return self.in_set(subject, self.set(*id), node.span);
            }
            Collection::Range(ends) => {
                range = self.range(ends)?;
                return self.in_set(subject, &range, node.span);
            }
            Collection::Written(_) => Vec::new(),
        };
        self.spend(Limit::Nonzeros, values.len(), node.span)?;
        Ok(subject.is_in(values))
    }

    fn in_set(&mut self, subject: Expr, set: &Set, span: Span) -> Result<Formula> {
        if let Set::Range(first, last) = *set
            && subject.is_whole()
        {
            return Ok(subject.clone().ge(first as f64) & subject.le(last as f64));
        }
        self.spend(Limit::Nonzeros, set.len(), span)?;
        Ok(subject.is_in(set.codes().map(|code| set.value(code))))
    }

    /// The value of a call whose arguments are all data.
    pub fn construct_over_data(
        &mut self,
        construct: Construct,
        arguments: &'a [Listed],
        span: Span,
    ) -> Result<f64> {
        let term = self.construct(construct, arguments, span, |this, node| {
            this.number(node).map(Expr::from)
        })?;
        Ok(Point::new(&[], None).value(&term))
    }

    /// `read` evaluates an argument that may have variables.
    pub(super) fn construct(
        &mut self,
        construct: Construct,
        arguments: &'a [Listed],
        span: Span,
        read: fn(&mut Self, &'a Node) -> Result<Expr>,
    ) -> Result<Expr> {
        match (construct, arguments) {
            (Construct::Piecewise, [at, xs, ys]) => {
                let at = read(self, &at.body)?.merged();
                self.piecewise(at, xs, ys, span)
            }
            (Construct::Cumulative, [starts, lengths, uses, room]) => {
                let starts = self.list(starts, read)?;
                let lengths = self.list_beside(lengths, starts.len(), read)?;
                let uses = self.list_beside(uses, starts.len(), read)?;
                let tasks = starts.into_iter().zip(lengths).zip(uses);
                let tasks = tasks.map(|((start, length), usage)| (start, length, usage));
                Ok(Formula::cumulative(tasks, read(self, &room.body)?).into())
            }
            (_, [successors, ..]) => {
                let mut nodes = Vec::new();
                let mut exprs = Vec::new();
                self.for_each_element(&successors.indices, span, &mut |this| {
                    nodes.extend(this.indices.last().map(|index| index.code));
                    exprs.push(read(this, &successors.body)?);
                    this.check_limit(Limit::Variables, exprs.len(), span)
                })?;
                let circuit = Formula::try_circuit(nodes, exprs);
                circuit.map(Expr::from).map_err(|flaw| self.flawed(flaw, span))
            }
            // The parser has counted the arguments.
            (_, []) => Ok(Expr::default()),
        }
    }

    fn piecewise(&mut self, at: Expr, xs: &'a Listed, ys: &'a Listed, span: Span) -> Result<Expr> {
        let xs = self.list(xs, Self::number)?;
        let ys = self.list_beside(ys, xs.len(), Self::number)?;
        let points = xs.into_iter().zip(ys).map(|(x, y)| [x, y]).collect();
        let curve = Curve::through(points).map_err(|flaw| self.flawed(flaw, span))?;
        let Some(x) = at.as_constant() else { return Ok(curve.of(at)) };
        // A solution's value may lie outside by the tolerance.
        let slack = Measured::continuous(x).tolerance();
        let [first, last] = curve.ends();
        if !(first - slack..=last + slack).contains(&x) {
            let [x, first, last] = [x, first, last].map(number);
            let message =
                format!("{x} is not between the first point and the last, {first} and {last}");
            return Err(self.fault(span, &message));
        }
        Ok(curve.at(Measured::number(x)).tidy().into())
    }

    fn list<T>(
        &mut self,
        Listed { indices, body }: &'a Listed,
        read: fn(&mut Self, &'a Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.collect_over(indices, body, body.span, read)
    }

    /// A list that must be as long as the first.
    fn list_beside<T>(
        &mut self,
        listed: &'a Listed,
        length: usize,
        read: fn(&mut Self, &'a Node) -> Result<T>,
    ) -> Result<Vec<T>> {
        let items = self.list(listed, read)?;
        if items.len() != length {
            let message = format!(
                "this list has {}, but the first has {length}",
                counted(items.len(), "item")
            );
            return Err(self
                .fault(listed.body.span, &message)
                .advise("give each the same index list"));
        }
        Ok(items)
    }
}
