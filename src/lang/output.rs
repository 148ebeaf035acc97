//! Runs the output statements, once the variables have values.

use super::Program;
use super::draw::{Canvas, DrawCall};
use super::evaluate::{Evaluator, Value, Work};
use super::printf::printf;
use super::syntax::{Id, Name, Node, Statement};
use super::tables::{Entries, Table};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::Span;
use crate::base::table::{aligned, row};
use crate::base::text::joined;
use crate::model::Point;
use crate::render::Drawing;

/// About what a shape takes as SVG.
const BYTES_PER_SHAPE: usize = 200;
/// A table of two indices is printed as a matrix up to this many columns.
const WIDEST_MATRIX: usize = 30;

#[derive(Default)]
pub struct Output {
    pub text: String,
    pub drawing: Drawing,
    pub warnings: Vec<Error>,
}

#[derive(Default)]
struct Page {
    text: String,
    canvas: Canvas,
}

impl Program {
    pub fn output(&self, values: &[f64], options: &Options) -> Result<Output> {
        let (mut work, mut page) = (Work::default(), Page::default());
        let solution = Some((values, Point::new(values, options.epsilon)));
        Evaluator { solution, ..self.evaluator(&mut work, options) }
            .run(&self.script.statements, &mut page)?;
        Ok(Output { text: page.text, drawing: page.canvas.drawing, warnings: work.warnings })
    }
}

impl<'a> Evaluator<'a> {
    fn run(&mut self, statements: &'a [Statement], page: &mut Page) -> Result<()> {
        for statement in statements {
            if self.indices.is_empty() {
                self.foresee_statement(statement)?;
            }
            match statement {
                Statement::Write { format, arguments } => {
                    let mut lists = Vec::new();
                    for (indices, node) in arguments {
                        let mut values = Vec::new();
                        self.for_each(indices, node.span, &mut |this| {
                            values.push(this.value(node)?);
                            this.spend(Limit::Entries, 1, node.span)
                        })?;
                        lists.push(values);
                    }
                    page.text += &printf(self, format, &lists)?;
                }
                Statement::Tables(tables) => {
                    for (name, id) in tables {
                        let table = self.print_table(name, *id)?;
                        self.spend(Limit::Bytes, table.len(), name.span)?;
                        page.text += &table;
                    }
                }
                Statement::Draw { call, arguments, span } => {
                    self.draw(*call, arguments, *span, &mut page.canvas)?
                }
                Statement::For(indices, body, span) => {
                    self.for_each(indices, *span, &mut |this| this.run(body, page))?;
                }
                Statement::If(condition, then, otherwise) => {
                    let taken = if self.truth(condition)? { then } else { otherwise };
                    deep(|| self.run(taken, page))?;
                }
            }
        }
        Ok(())
    }

    fn draw(&mut self, call: DrawCall, arguments: &'a [Node], span: Span, canvas: &mut Canvas) -> Result<()> {
        self.spend(Limit::Bytes, BYTES_PER_SHAPE, span)?;
        let (required, defaults) = call.signature();
        let most = required + defaults.len();
        let mut values = arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        // A named element is a label if the numbers that are needed follow it. Else it is its position.
        let is_label = match values[0] {
            Value::Text(_) => true,
            Value::Element(set, _) => values.len() > required && !self.set(set).is_numeric(),
            Value::Number(_) => false,
        };
        let labelled = call == DrawCall::Text || is_label || values.len() == most + 1;
        let text = (labelled && call != DrawCall::Scale).then(|| self.as_text(&values.remove(0)));
        let mut numbers =
            values.iter().map(|value| self.as_number(value, span)).collect::<Result<Vec<_>>>()?;
        if !(required..=most).contains(&numbers.len()) || numbers.iter().any(|number| number.abs() > 1e12) {
            return Err(
                self.fault(span, &format!("`Draw.{call:?}` takes {required} to {most} finite numbers"))
            );
        }
        numbers.extend(&defaults[numbers.len() - required..]);
        canvas.draw(call, text.as_deref(), &numbers);
        Ok(())
    }

    /// A scalar on one line, two indices as a matrix, and anything else as a list.
    fn print_table(&mut self, Name { text: name, span }: &Name, id: Id) -> Result<String> {
        if let Table::Set(set) = &self.tables[id] {
            self.spend(Limit::Bytes, 8 * set.len(), *span)?;
            return Ok(format!("{name} = [{}]\n", joined(set.labels(), " ")));
        }
        let (shape, entries) = self.table(id);
        self.spend(Limit::Bytes, 32 * shape.len(), *span)?;
        let mut cell =
            |entry: Option<usize>| self.entry(id, entry, *span).map(|value| self.as_text(&value).to_string());
        let mut rows = Vec::new();
        match &shape.axes[..] {
            [] => return Ok(format!("{name} = {}\n", cell(Some(0))?)),
            [down, across] if across.len() <= WIDEST_MATRIX && down.len() <= shape.len() => {
                rows.push([name.clone()].into_iter().chain(across.labels().map(String::from)).collect());
                for first in (0..down.len()).map(|position| down.code(position)) {
                    let entries =
                        (0..across.len()).map(|position| shape.entry(&[first, across.code(position)]));
                    let cells = entries
                        .map(|entry| Ok(Some(cell(entry)?).filter(|text| text != "0").unwrap_or(".".into())));
                    rows.push(
                        [Ok(down.label(first).into())].into_iter().chain(cells).collect::<Result<_>>()?,
                    );
                }
            }
            axes => {
                for entry in 0..shape.len() {
                    let (mut label, value) = (name.clone(), cell(Some(entry))?);
                    shape.spell(shape.codes(entry), &mut label);
                    if value != "0" || axes.len() == 1 {
                        rows.push(if matches!(entries, Entries::Members) {
                            row![label]
                        } else {
                            row![label, value]
                        });
                    }
                }
            }
        }
        Ok(if rows.is_empty() { format!("{name} is 0 everywhere\n") } else { aligned(&rows) })
    }
}
