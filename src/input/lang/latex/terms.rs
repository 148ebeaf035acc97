//! A node of the syntax tree in, its maths out, in brackets where it binds too loosely.
//!
//! Brackets have a fixed size, since TeX cannot break a line between `\left` and `\right`.

use super::Writer;
use crate::base::deep;
use crate::base::text::joined;
use crate::input::lang::builtins::Builtin;
use crate::input::lang::syntax::{
    Aggregate, Aggregation, Connective, Factor, Id, Kind, Listed, Node, Role,
};
use crate::model::{Relation, Rounding};
use crate::render::latex;

/// How tightly a term binds, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Iff,
    Implies,
    Or,
    And,
    Quantifier,
    Comparison,
    Not,
    /// Those above are truth values, and those below are numbers.
    Remainder,
    Sum,
    /// Such as Σ, which reaches as far to the right as a product does.
    Operator,
    Product,
    Power,
    Atom,
}

type Term = (String, Level);

impl Writer<'_> {
    pub fn formula(&mut self, node: &Node, least: Level) -> String {
        let term = match &node.kind {
            Kind::Call(Builtin::If, arguments) => deep(|| self.cases(arguments, Self::formula)),
            _ => self.term(node),
        };
        bracketed(term, least)
    }

    /// A truth value stands in square brackets, for its 0 or 1.
    pub fn number(&mut self, node: &Node, least: Level) -> String {
        as_number(self.term(node), least)
    }

    pub fn numbers(&mut self, nodes: &[Node]) -> String {
        joined(nodes.iter().map(|node| self.number(node, Level::Remainder)), ", ")
    }

    fn term(&mut self, node: &Node) -> Term {
        deep(|| match &node.kind {
            Kind::Number(value) => {
                let latex = latex::number(*value);
                let level = if latex.contains('^') { Level::Product } else { Level::Atom };
                (latex, level)
            }
            Kind::Text(label) => (latex::label(label), Level::Atom),
            Kind::Index(index) => (self.scope[*index].clone(), Level::Atom),
            Kind::Entry(id, subscripts) => self.entry(*id, subscripts),
            Kind::Size(id) => (format!(r"\lvert {} \rvert", self.symbol(*id)), Level::Atom),
            Kind::Negate(operand) => {
                (format!("-{}", self.number(operand, Level::Operator)), Level::Sum)
            }
            Kind::Not(operand) => {
                (format!(r"\lnot {}", self.formula(operand, Level::Not)), Level::Not)
            }
            Kind::Power(operands) => {
                let base = self.number(&operands[0], Level::Atom);
                (format!("{{{base}}}^{{{}}}", self.numbers(&operands[1..])), Level::Power)
            }
            Kind::Sum(terms) => self.sum(terms),
            Kind::Product(factors) => self.product(factors),
            Kind::Join(parts) => (
                joined(parts.iter().map(|part| self.number(part, Level::Atom)), r"\,"),
                Level::Product,
            ),
            Kind::Compare(operands, relations) => {
                let mut latex = self.numbers(&operands[..1]);
                for (relation, operand) in relations.iter().zip(&operands[1..]) {
                    latex += &format!(
                        " {} {}",
                        sign_of(*relation),
                        self.number(operand, Level::Remainder)
                    );
                }
                (latex, Level::Comparison)
            }
            Kind::Logic(connective, operands) => self.logic(*connective, operands),
            Kind::Call(builtin, arguments) => self.call(*builtin, arguments),
            Kind::Over(over) => self.over(over),
            Kind::Member(member) => {
                let subject = self.number(&member.0, Level::Remainder);
                (format!(r"{subject} \in {}", self.collection(&member.1)), Level::Comparison)
            }
            Kind::Construct(construct, arguments) => {
                let arguments = joined(
                    arguments.iter().map(|argument| self.listed(argument)),
                    r",\allowbreak\, ",
                );
                (
                    format!(r"\operatorname{{{}}}\bigl({arguments}\bigr)", construct.name()),
                    Level::Atom,
                )
            }
            // `resolve` has replaced these.
            Kind::Name(..) | Kind::SizeOf(_) => (String::new(), Level::Atom),
        })
    }

    fn entry(&mut self, id: Id, subscripts: &[Node]) -> Term {
        let symbol = self.symbol(id);
        let parts: Vec<_> =
            subscripts.iter().map(|node| self.number(node, Level::Remainder)).collect();
        if self.script.declarations[id].role == Role::Relation {
            return (format!(r"{} \in {symbol}", tuple(&parts)), Level::Comparison);
        }
        (subscripted(&symbol, &parts), Level::Atom)
    }

    fn sum(&mut self, terms: &[(f64, Node)]) -> Term {
        let mut latex = self.number(&terms[0].1, Level::Sum);
        for (sign, term) in &terms[1..] {
            latex += if *sign > 0.0 { " + " } else { " - " };
            latex += &self.number(term, Level::Operator);
        }
        (latex, Level::Sum)
    }

    fn product(&mut self, factors: &[(Factor, Node)]) -> Term {
        let mut so_far = self.term(&factors[0].1);
        for (operator, node) in &factors[1..] {
            let next = self.term(node);
            so_far = match operator {
                Factor::Times => {
                    let level = if next.1 == Level::Operator { next.1 } else { Level::Product };
                    let left = as_number(so_far, Level::Product);
                    (format!(r"{left} \cdot {}", as_number(next, Level::Operator)), level)
                }
                Factor::Over => {
                    let [above, below] =
                        [so_far, next].map(|term| as_number(term, Level::Remainder));
                    (format!(r"\frac{{{above}}}{{{below}}}"), Level::Power)
                }
                Factor::Modulo => {
                    let [left, right] = [so_far, next].map(|term| as_number(term, Level::Power));
                    (format!(r"{left} \bmod {right}"), Level::Remainder)
                }
            };
        }
        so_far
    }

    fn logic(&mut self, connective: Connective, operands: &[Node]) -> Term {
        // `and` within `or` keeps its brackets, which few readers would do without.
        let (sign, level, of_operands) = match connective {
            Connective::And => (r" \;\land\; ", Level::And, Level::Comparison),
            Connective::Or => (r" \;\lor\; ", Level::Or, Level::Comparison),
            Connective::Xor => (r" \;\oplus\; ", Level::Or, Level::Comparison),
            Connective::Implies => (r" \;\Rightarrow\; ", Level::Implies, Level::Or),
            Connective::Iff => (r" \;\Leftrightarrow\; ", Level::Iff, Level::Or),
        };
        let mut parts: Vec<_> =
            operands.iter().map(|operand| self.formula(operand, of_operands)).collect();
        // In maths, a chain of arrows would say that each link holds.
        while parts.len() > 2 && level <= Level::Implies {
            let last = parts.split_off(parts.len() - 2);
            parts.push(bracketed((last.join(sign), level), Level::Atom));
        }
        (parts.join(sign), level)
    }

    fn call(&mut self, builtin: Builtin, arguments: &[Node]) -> Term {
        if builtin == Builtin::If {
            return self.cases(arguments, Self::number);
        }
        let inner = self.numbers(arguments);
        let latex = match builtin {
            Builtin::Abs => format!(r"\lvert {inner} \rvert"),
            Builtin::Round(Rounding::Down) => format!(r"\left\lfloor {inner} \right\rfloor"),
            Builtin::Round(Rounding::Up) => format!(r"\left\lceil {inner} \right\rceil"),
            Builtin::Sqrt => format!(r"\sqrt{{{inner}}}"),
            Builtin::Log => format!(r"\ln({inner})"),
            _ => format!(r"\operatorname{{{}}}({inner})", builtin.name().to_lowercase()),
        };
        (latex, Level::Atom)
    }

    fn cases(&mut self, arguments: &[Node], value: fn(&mut Self, &Node, Level) -> String) -> Term {
        let (cases, otherwise) = arguments.as_chunks();
        let mut lines = Vec::new();
        for [condition, then] in cases {
            let word = if lines.is_empty() { "if" } else { "else if" };
            let then = value(self, then, Level::Iff);
            lines.push(format!(
                r"{then} & \text{{{word} }} {}",
                self.formula(condition, Level::Iff)
            ));
        }
        let otherwise =
            otherwise.first().map_or("0".to_owned(), |node| value(self, node, Level::Iff));
        // The braces keep a `[` from being read as an option of the line break.
        let lines = lines.join(r" \\{} ");
        (
            format!(
                r"\begin{{cases}} {lines} \\{{}} {otherwise} & \text{{otherwise}} \end{{cases}}"
            ),
            Level::Power,
        )
    }

    fn over(&mut self, Aggregation { operator, indices, body, .. }: &Aggregation) -> Term {
        let wanted = match operator {
            Aggregate::Count(relation, count) => {
                format!(" {} {}", sign_of(*relation), self.number(count, Level::Remainder))
            }
            _ => String::new(),
        };
        let (limits, body) = self.within(indices, |this| this.term(body));
        let (sign, level) = match operator {
            Aggregate::Sum => (r"\sum", Level::Operator),
            Aggregate::Product => (r"\prod", Level::Operator),
            Aggregate::Min => (r"\min", Level::Operator),
            Aggregate::Max => (r"\max", Level::Operator),
            Aggregate::ArgMin => (r"\operatorname*{arg\,min}", Level::Operator),
            Aggregate::ArgMax => (r"\operatorname*{arg\,max}", Level::Operator),
            Aggregate::AllDifferent => (r"\operatorname*{alldiff}", Level::Quantifier),
            Aggregate::All => (r"\bigwedge", Level::Quantifier),
            Aggregate::Any => (r"\bigvee", Level::Quantifier),
            Aggregate::Count(..) => (r"\sum", Level::Comparison),
        };
        let body = match operator {
            Aggregate::All | Aggregate::Any if body.1 == Level::Quantifier => body.0,
            Aggregate::All | Aggregate::Any => bracketed(body, Level::Not),
            Aggregate::Count(..) => format!("[{}]", body.0),
            _ => as_number(body, Level::Operator),
        };
        (format!("{sign}_{{{}}} {body}{wanted}", limits.stacked()), level)
    }

    fn listed(&mut self, Listed { indices, body }: &Listed) -> String {
        let (limits, body) = self.within(indices, |this| this.number(body, Level::Remainder));
        if indices.binders.is_empty() { body } else { format!("({body})_{{{}}}", limits.in_line()) }
    }
}

pub fn tuple(parts: &[String]) -> String {
    if let [only] = parts { only.clone() } else { format!("({})", parts.join(", ")) }
}

pub fn subscripted(symbol: &str, parts: &[String]) -> String {
    if parts.is_empty() { symbol.to_owned() } else { format!("{symbol}_{{{}}}", parts.join(",")) }
}

fn bracketed((latex, level): Term, least: Level) -> String {
    if level >= least { latex } else { format!(r"\bigl({latex}\bigr)") }
}

fn as_number(term: Term, least: Level) -> String {
    if term.1 < Level::Remainder { format!("[{}]", term.0) } else { bracketed(term, least) }
}

fn sign_of(relation: Relation) -> &'static str {
    match relation {
        Relation::Le => r"\le",
        Relation::Lt => "<",
        Relation::Ge => r"\ge",
        Relation::Gt => ">",
        Relation::Eq => "=",
        Relation::Ne => r"\ne",
    }
}
