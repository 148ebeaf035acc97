//! The modelling language: text to syntax tree, tree and data to [`Model`], and the output
//! statements.
//!
//! `parse` builds the tree, `resolve` binds its names once, `ground` evaluates the declarations in
//! dependency order, and `output` runs after the solve.

mod add;
mod builtins;
mod data;
mod draw;
mod evaluate;
mod figures;
mod fill;
mod foresee;
mod ground;
mod iterate;
mod latex;
mod lexer;
mod list;
mod logic;
mod numbered;
mod numbers;
mod outline;
mod output;
mod parse;
mod printf;
mod resolve;
mod rules;
mod symbolic;
mod syntax;
mod tables;

use std::sync::Arc;

pub use data::Data;
pub use data::is_workbook;
use evaluate::{Evaluator, Work};
pub use latex::latex;
pub use outline::{Declared, Outline, data_names};
pub use parse::words::keywords;
use resolve::{Order, Symbols};
pub use rules::is_puzzle;
use syntax::{Id, Kind, Role, Script};
use tables::{Entries, Table};

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::base::text::{number, some_of};

const MOST_ELEMENTS_SHOWN: usize = 12;

use crate::model::rulebook::Rulebook;
use crate::model::{Entry, Expr, Formula, Model, Names};

/// A grounded model, with what its output statements need.
pub struct Program {
    /// Of a puzzle, its positions.
    pub model: Model,
    /// It is empty unless the text is a puzzle.
    pub rules: Rulebook,
    pub warnings: Vec<Error>,
    /// The sets and tables that the data fills, each with the file or the sheet that does.
    filled: Vec<(Id, String)>,
    source: Arc<Source>,
    script: Script,
    symbols: Symbols,
    order: Order,
    tables: Vec<Table>,
}

impl Program {
    pub fn load(source: Source, data: &Data, options: &Options) -> Result<Self> {
        let mut script = parse::script(&source, &options.settings.limits)?;
        let symbols = Symbols::collect(&source, &script)?;
        let mut work = Work::for_text(&source);
        let order = resolve::script(&source, &symbols, &mut script, &mut work.warnings)?;
        let mut supplied =
            data::read(data, &script, &symbols, &options.settings.limits, &mut work.warnings)?;
        let origin = |id: Id| Some((id, supplied[id].as_ref()?.file.clone()));
        let filled = (0..supplied.len()).filter_map(origin).collect();
        let source = Arc::new(source);
        let mut model = Model::new();
        model.source = Some(Arc::clone(&source));
        let tables = script.declarations.iter().map(|_| Table::Pending).collect();
        let mut program = Self {
            model,
            rules: Rulebook::default(),
            warnings: Vec::new(),
            filled,
            source,
            script,
            symbols,
            order,
            tables,
        };
        for id in program.order.ids.clone() {
            program.ground(id, supplied[id].take().as_ref(), &mut work, options)?;
        }
        if program.is_puzzle() {
            program.finish_rules()?;
        }
        program.add_objectives();
        program.close_infinite_costs();
        program.warnings = work.warnings;
        Ok(program)
    }

    /// The sets and tables that a file of the data fills.
    pub fn filled_by(&self, file: &str) -> Vec<&str> {
        let its = self.filled.iter().filter(|(_, origin)| data::is_part_of(origin, file));
        its.map(|&(id, _)| &*self.script.declarations[id].name.text).collect()
    }

    /// Each entry that a file gives a value, with that value as text.
    pub fn values_from(&self, file: &str) -> Vec<(Entry, String)> {
        let mut all = Vec::new();
        for &(id, _) in self.filled.iter().filter(|(_, origin)| data::is_part_of(origin, file)) {
            let name = &self.script.declarations[id].name.text;
            let (shape, entries) = match &self.tables[id] {
                Table::Indexed(shape, entries) => (shape, entries),
                Table::Set(set) => {
                    all.push((Entry::parse(name), some_of(set.labels(), MOST_ELEMENTS_SHOWN)));
                    continue;
                }
                Table::Pending | Table::Figure => continue,
            };
            let value = |entry: usize| match entries {
                Entries::Numbers(values, _) => {
                    values.get(entry).filter(|it| !it.is_nan()).copied().map(number)
                }
                Entries::Texts(texts, _) => texts.get(entry)?.as_deref().map(str::to_owned),
                _ => Some("1".to_owned()),
            };
            let mut names = Names::default();
            names.begin(name.clone(), 0, add::subscripts(shape), None);
            let named = |entry| value(entry).map(|value| (names.entry(entry), value));
            all.extend((0..shape.len()).filter_map(named));
        }
        all
    }

    /// Whether the text has `minimize`, `maximize` or `solve`.
    pub fn asks_to_solve(&self) -> bool {
        self.script.solves
    }

    /// Those that a table is declared with.
    pub fn index_names(&self, table: &str) -> Vec<&str> {
        let axes = self.symbols.find(table).map_or(&[][..], |id| &self.symbols.axes[id]);
        axes.iter().map(|axis| axis.index.as_str()).collect()
    }

    /// The same, for each table.
    pub fn all_index_names(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        let names =
            self.script.declarations.iter().map(|declaration| declaration.name.text.as_str());
        names.map(|name| (name, self.index_names(name)))
    }

    /// Each entry of each named expression.
    pub fn expressions(&self) -> Vec<(Entry, &Expr)> {
        let mut all = Vec::new();
        for (declaration, table) in self.script.declarations.iter().zip(&self.tables) {
            if let (Role::Expression, Table::Indexed(shape, Entries::Expressions(exprs))) =
                (declaration.role, table)
            {
                let mut names = Names::default();
                names.begin(declaration.name.text.clone(), 0, add::subscripts(shape), None);
                all.extend(
                    exprs.iter().enumerate().map(|(entry, expr)| (names.entry(entry), expr)),
                );
            }
        }
        all
    }

    /// Reads one more formula in the model's names.
    pub fn formula(&self, text: &Source, options: &Options) -> Result<Formula> {
        let mut node = parse::expression(text, &options.settings.limits)?;
        let uses = resolve::expression(text, &self.symbols, &mut node)?;
        if let Some(figure) = uses.into_iter().find(|&used| self.tables[used].is_a_figure()) {
            return Err(self.too_early(figure, text, node.span));
        }
        let mut work = Work::default();
        let formula =
            Evaluator { source: text, ..self.evaluator(&mut work, options) }.formula(&node)?;
        // A slip in a subscript would silently ask another question.
        work.warnings.pop().map_or(Ok(formula), Err)
    }

    /// The subscripts and values of a variable's non-zero entries, if it is declared with this many
    /// indices.
    pub fn nonzero_entries(
        &self,
        name: &str,
        arity: usize,
        values: &[f64],
    ) -> Option<Vec<(Vec<i64>, f64)>> {
        let Table::Indexed(shape, Entries::Variables(first)) =
            &self.tables[self.symbols.find(name)?]
        else {
            return None;
        };
        if shape.axes.len() != arity {
            return None;
        }
        let entries = values[*first..].iter().take(shape.len()).enumerate();
        let nonzero = entries.filter(|(_, value)| **value != 0.0);
        Some(nonzero.map(|(entry, &value)| (shape.key(entry).to_vec(), value)).collect())
    }

    /// Evaluates a formula of the language in these numbers. Of two with one name, the first
    /// counts.
    pub fn function_of(text: &Source, numbers: &[(&str, f64)], options: &Options) -> Result<f64> {
        let mut frame = "model f; ".to_owned();
        for (place, (name, value)) in numbers.iter().enumerate() {
            if lexer::is_name(name) && numbers[..place].iter().all(|earlier| earlier.0 != *name) {
                frame += &format!("parameter {name} := {value}; ");
            }
        }
        let program = Self::load(Source::new("", &(frame + "end")), &Data::new(), options)?;
        let mut node = parse::expression(text, &options.settings.limits)?;
        resolve::expression(text, &program.symbols, &mut node)?;
        if matches!(node.kind, Kind::Compare(..)) {
            return Err(
                text.error(node.span, "expected a number that depends on n, not a comparison")
            );
        }
        let mut work = Work::default();
        work.is_an_estimate = true;
        Evaluator { source: text, ..program.evaluator(&mut work, options) }.number(&node)
    }

    fn evaluator<'a>(&'a self, work: &'a mut Work, options: &'a Options) -> Evaluator<'a> {
        let Self { source, script, tables, model, .. } = self;
        Evaluator {
            source,
            script,
            tables,
            model,
            options,
            work,
            solution: None,
            within: None,
            indices: Vec::new(),
            wants_positions: false,
        }
    }
}
