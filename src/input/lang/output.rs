//! Runs the output statements, once the variables have values. `Write` and `Writep` make the text,
//! and `Draw` makes the drawing.

use super::Program;
use super::draw::{Canvas, DrawCall};
use super::evaluate::{Evaluator, Value, Work};
use super::printf::printf;
use super::syntax::{Id, Listed, Name, Node, Statement};
use super::tables::{Entries, Key, Labels, Shape, Table};
use crate::base::deep;
use crate::base::error::{Error, Result};
use crate::base::limits::Limit;
use crate::base::options::Options;
use crate::base::source::Span;
use crate::base::text::joined;
use crate::model::Point;
use crate::render::Drawing;
use crate::render::table::{aligned, row};

/// About what a shape takes as SVG.
const BYTES_PER_SHAPE: usize = 200;
/// About what `Writep` takes for an element of a set.
const BYTES_PER_ELEMENT: usize = 8;
/// About what `Writep` takes for an entry of a table.
const BYTES_PER_ENTRY: usize = 32;
/// `Draw` counts a number of a larger size as not finite.
const LARGEST_DRAWN: f64 = 1e12;
/// A table of two indices is printed as a matrix up to this many columns.
const WIDEST_MATRIX: usize = 30;
/// What `Writep` shows for an entry that the data leave out.
const NO_VALUE: &str = "-";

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
        let mut work = Work::default();
        let mut page = Page::default();
        let solution = Some((values, Point::new(values, options.settings.epsilon)));
        let tables = &self.tables_at(values, &mut work, options)?;
        Evaluator { solution, tables, ..self.evaluator(&mut work, options) }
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
                    let lists = self.values_to_write(arguments)?;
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
                    self.draw(*call, arguments, *span, &mut page.canvas)?;
                }
                Statement::For(indices, body, span) => {
                    self.loop_over(indices, *span, &mut |this| this.run(body, page))?;
                }
                Statement::If(condition, then, otherwise) => {
                    let taken = if self.truth(condition)? { then } else { otherwise };
                    deep(|| self.run(taken, page))?;
                }
            }
        }
        Ok(())
    }

    /// For each argument of a `Write`, its values over its index list.
    fn values_to_write(&mut self, arguments: &'a [Listed]) -> Result<Vec<Vec<Value>>> {
        let mut lists = Vec::new();
        for Listed { indices, body: node } in arguments {
            let mut values = Vec::new();
            self.loop_over(indices, node.span, &mut |this| {
                values.push(this.value(node)?);
                this.spend(Limit::Entries, 1, node.span)
            })?;
            lists.push(values);
        }
        Ok(lists)
    }

    fn draw(
        &mut self,
        call: DrawCall,
        arguments: &'a [Node],
        span: Span,
        canvas: &mut Canvas,
    ) -> Result<()> {
        self.spend(Limit::Bytes, BYTES_PER_SHAPE, span)?;
        let (required, defaults) = call.signature();
        let most = required + defaults.len();
        let mut values =
            arguments.iter().map(|argument| self.value(argument)).collect::<Result<Vec<_>>>()?;
        // A named element is a label if the numbers that are needed follow it. Else it is its
        // position.
        let is_label = match values[0] {
            Value::Text(_) => true,
            Value::Element(set, _) => {
                let is_a_name = |labels: &Labels| !labels.are_decimals();
                values.len() > required && self.set(set).named().is_some_and(is_a_name)
            }
            Value::Number(_) => false,
        };
        let labelled = call != DrawCall::Scale
            && (call == DrawCall::Text || is_label || values.len() == most + 1);
        let text = if labelled { Some(self.as_text(&values.remove(0))) } else { None };
        let mut numbers =
            values.iter().map(|value| self.as_number(value, span)).collect::<Result<Vec<_>>>()?;
        if !(required..=most).contains(&numbers.len())
            || numbers.iter().any(|number| number.abs() > LARGEST_DRAWN)
        {
            let message = format!("`Draw.{call:?}` takes {required} to {most} finite numbers");
            return Err(self.fault(span, &message));
        }
        numbers.extend(&defaults[numbers.len() - required..]);
        canvas.draw(call, text.as_deref(), &numbers);
        Ok(())
    }

    /// A scalar on one line, two indices as a matrix, and anything else as a list.
    fn print_table(&mut self, name: &Name, id: Id) -> Result<String> {
        let title = &name.text;
        if let Table::Set(set) = &self.tables[id] {
            self.spend(Limit::Bytes, BYTES_PER_ELEMENT * set.len(), name.span)?;
            return Ok(format!("{title} = [{}]\n", joined(set.labels(), " ")));
        }
        let (shape, _) = self.table(id);
        self.spend(Limit::Bytes, BYTES_PER_ENTRY * shape.len(), name.span)?;
        if shape.axes.is_empty() {
            return Ok(format!("{title} = {}\n", self.print_entry(id, Key::new(), name.span)?));
        }
        let rows = if suits_a_matrix(shape) {
            self.matrix_rows(name, id)?
        } else {
            self.list_rows(name, id)?
        };
        Ok(if rows.is_empty() { format!("{title} is 0 everywhere\n") } else { aligned(&rows) })
    }

    /// A heading, and a row for each element of the first index. A dot stands for 0.
    fn matrix_rows(&mut self, name: &Name, id: Id) -> Result<Vec<Vec<String>>> {
        let (shape, _) = self.table(id);
        let down = &shape.axes[0];
        let across = &shape.axes[1];
        let mut heading = vec![name.text.clone()];
        heading.extend(across.labels().map(String::from));
        let mut rows = vec![heading];
        for position in 0..down.len() {
            let first = down.code(position);
            let mut cells = vec![down.label(first).into_owned()];
            for column in 0..across.len() {
                let key = Key::from_slice(&[first, across.code(column)]);
                let value = self.print_entry(id, key, name.span)?;
                cells.push(if value == "0" { ".".to_owned() } else { value });
            }
            rows.push(cells);
        }
        Ok(rows)
    }

    /// A row for each entry. Only a table of one index shows its zeros.
    fn list_rows(&mut self, name: &Name, id: Id) -> Result<Vec<Vec<String>>> {
        let (shape, entries) = self.table(id);
        let is_relation = matches!(entries, Entries::Members);
        let mut rows = Vec::new();
        for entry in 0..shape.len() {
            let value = self.print_entry(id, shape.key(entry), name.span)?;
            if !matches!(&*value, "0" | NO_VALUE) || shape.axes.len() == 1 {
                let mut label = name.text.clone();
                shape.spell(shape.codes(entry), &mut label);
                rows.push(if is_relation { row![label] } else { row![label, value] });
            }
        }
        Ok(rows)
    }

    fn print_entry(&mut self, id: Id, key: Key, span: Span) -> Result<String> {
        let value = self.unless_lacking(|this| this.value_at(id, key, span))?.flatten();
        Ok(value.map_or(NO_VALUE.to_owned(), |value| self.as_text(&value).to_string()))
    }
}

/// Two indices, few columns, and no more rows than entries.
fn suits_a_matrix(shape: &Shape) -> bool {
    let [down, across] = &shape.axes[..] else { return false };
    across.len() <= WIDEST_MATRIX && down.len() <= shape.len()
}
