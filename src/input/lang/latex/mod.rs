//! A model's text in, the same as a LaTeX fragment out: with its sums and its logic, and without
//! its tables of data or its output statements.
//!
//! Each line is an item of a list and not a row of an `align`, so that TeX breaks it to any width.

mod indices;
mod terms;

use indices::{elements, literal};
use terms::{Level, subscripted, tuple};

use super::list::{Datum, List};
use super::parse;
use super::resolve::{self, Order, Symbols};
use super::syntax::{Declaration, Definition, Id, Role, Script, Type};
use crate::base::error::Result;
use crate::base::limits::Limits;
use crate::base::source::Source;
use crate::model::Sense;
use crate::render::latex;

const OPENING: &str = r"% Needs \usepackage{amsmath,amssymb}
\begin{list}{}{\setlength{\labelwidth}{6.5em}\setlength{\labelsep}{1em}%
  \setlength{\leftmargin}{7.5em}\setlength{\itemsep}{0.3ex}\setlength{\lineskip}{0.8ex}}
\raggedright
";

pub fn latex(source: &Source, limits: &Limits) -> Result<String> {
    let mut script = parse::script(source, limits)?;
    if script.is_puzzle {
        return Err(source.error(
            script.name.span,
            "only a model can be written as LaTeX, and this is a puzzle",
        ));
    }
    let symbols = Symbols::collect(source, &script)?;
    let order = resolve::script(source, &symbols, &mut script, &mut Vec::new())?;
    let is_needed = needed(&script, &order);
    let mut writer = Writer { script: &script, symbols: &symbols, scope: Vec::new() };

    let mut latex = OPENING.to_owned();
    if let Some(title) = &script.title {
        latex += &format!("\\item[] \\textbf{{{}}}\n", latex::escaped(title));
    }
    let mut ids: Vec<Id> = (0..is_needed.len()).filter(|&id| is_needed[id]).collect();
    ids.sort_by_key(|&id| section(script.declarations[id].role).0);
    let mut heading = "";
    for id in ids {
        let role = script.declarations[id].role;
        let own = section(role).1;
        let label = match role {
            Role::Objective(_) if !heading.is_empty() => format!("then {own}"),
            _ if own == heading => String::new(),
            _ => own.to_owned(),
        };
        heading = own;
        latex += &format!("\\item[{label}] {}\n", writer.declaration(id));
    }
    if heading.is_empty() {
        latex += "\\item[]\n";
    }
    Ok(latex + "\\end{list}\n")
}

/// Where a declaration comes, and under which word.
fn section(role: Role) -> (u8, &'static str) {
    match role {
        Role::Objective(Sense::Minimize) => (0, "minimize"),
        Role::Objective(Sense::Maximize) => (0, "maximize"),
        Role::Constraint | Role::Move | Role::Goal => (1, "subject to"),
        Role::Variable => (2, "variables"),
        Role::Expression => (3, "where"),
        Role::Parameter => (4, "data"),
        Role::Set | Role::Relation => (5, "sets"),
    }
}

/// What only the output statements use is no part of the model.
fn needed(script: &Script, order: &Order) -> Vec<bool> {
    let is_root = |declaration: &Declaration| {
        matches!(declaration.role, Role::Variable | Role::Constraint | Role::Objective(_))
    };
    let mut is_needed: Vec<bool> = script.declarations.iter().map(is_root).collect();
    for &id in order.ids.iter().rev() {
        for &used in &order.uses[id] {
            is_needed[used] |= is_needed[id];
        }
    }
    is_needed
}

struct Writer<'a> {
    script: &'a Script,
    symbols: &'a Symbols,
    /// The bound indices, outermost first.
    scope: Vec<String>,
}

impl Writer<'_> {
    fn symbol(&self, id: Id) -> String {
        let declaration = &self.script.declarations[id];
        let name = &declaration.name.text;
        if !matches!(declaration.role, Role::Set | Role::Relation) {
            return latex::name(name);
        }
        let capital = name.to_ascii_uppercase();
        let is_free = name.len() == 1 && self.symbols.find(&capital).is_none();
        latex::set(if is_free { &capital } else { name })
    }

    fn declaration(&mut self, id: Id) -> String {
        let declaration = &self.script.declarations[id];
        let (limits, (statement, places)) =
            self.within(&declaration.indices, |this| (this.statement(id), this.scope.clone()));
        let mut line = match (declaration.role, &declaration.definition) {
            (Role::Relation, Some(Definition::Formula(_))) => {
                let comma = if limits.condition.is_some() { r" \;\land\; " } else { " : " };
                maths(&format!(
                    r"{} = \{{{}{comma}{statement}\}}",
                    self.symbol(id),
                    limits.in_line()
                ))
            }
            (Role::Relation, _) if !self.has_listed_members(id) => maths(&format!(
                r"{statement} \subseteq \{{{} : {}\}}",
                tuple(&places),
                limits.in_line()
            )),
            (Role::Relation, _) => maths(&statement),
            _ if !limits.ranges.is_empty() => {
                format!(
                    "{} \\quad {}",
                    maths(&statement),
                    maths(&format!(r"\forall\, {}", limits.in_line()))
                )
            }
            _ => match limits.condition {
                Some(condition) => format!("{} \\quad if {}", maths(&statement), maths(&condition)),
                None => maths(&statement),
            },
        };
        let name = (declaration.role == Role::Constraint).then(|| declaration.name.text.clone());
        let remarks: Vec<String> =
            name.into_iter().chain(declaration.description.clone()).collect();
        if !remarks.is_empty() {
            line += &format!(
                "\n  \\hspace*{{\\fill}}\\quad {{\\small({})}}",
                latex::escaped(&remarks.join(": "))
            );
        }
        line
    }

    /// A matrix of 0 and 1 is data, like any other table.
    fn has_listed_members(&self, id: Id) -> bool {
        match &self.script.declarations[id].definition {
            Some(Definition::List(List::Dense(_))) => self.symbols.axes[id].len() <= 1,
            Some(Definition::List(List::Keyed(entries))) => {
                entries.values.iter().all(|value| *value == Datum::Listed)
            }
            _ => false,
        }
    }

    /// What a declaration says of one entry, whose indices are in scope.
    fn statement(&mut self, id: Id) -> String {
        let declaration = &self.script.declarations[id];
        let is_set = matches!(declaration.role, Role::Set | Role::Relation);
        let entry = subscripted(&self.symbol(id), if is_set { &[] } else { &self.scope });
        let value = match (&declaration.definition, declaration.role) {
            (_, Role::Variable) => return self.domain(&entry, declaration),
            (Some(Definition::Formula(node)), Role::Constraint) => {
                return self.formula(node, Level::Iff);
            }
            (Some(Definition::Formula(node)), Role::Relation) => {
                return self.formula(node, Level::And);
            }
            (Some(Definition::Formula(node)), _) => self.number(node, Level::Remainder),
            (Some(Definition::Range(ends)), _) => self.range(ends),
            (Some(Definition::List(List::Dense(items))), _)
                if is_set && self.has_listed_members(id) =>
            {
                elements(items.iter().map(literal).collect())
            }
            (Some(Definition::List(List::Keyed(entries))), _)
                if is_set && self.has_listed_members(id) =>
            {
                let key =
                    |entry| entries.keys.key(entry).map(|item| literal(&item)).collect::<Vec<_>>();
                elements((0..entries.len()).map(|entry| tuple(&key(entry))).collect())
            }
            (Some(Definition::List(List::Dense(items))), _)
                if self.scope.is_empty() && items.len() == 1 =>
            {
                literal(&items[0])
            }
            _ => match &declaration.default {
                Some(default) => {
                    let default = self.number(default, Level::Remainder);
                    return format!(r"{entry} \text{{, by default }} {default}");
                }
                None => return entry,
            },
        };
        format!("{entry} = {value}")
    }

    fn domain(&mut self, entry: &str, declaration: &Declaration) -> String {
        let bounds = declaration
            .bounds
            .as_deref()
            .map(|ends| ends.each_ref().map(|end| self.number(end, Level::Remainder)));
        let range = match &bounds {
            Some([lower, upper]) if lower == r"-\infty" && upper == r"\infty" => {
                format!(r"{entry} \in \mathbb{{R}}")
            }
            Some([lower, upper]) if upper == r"\infty" => format!(r"{entry} \ge {lower}"),
            Some([lower, upper]) if lower == r"-\infty" => format!(r"{entry} \le {upper}"),
            Some([lower, upper]) => format!(r"{lower} \le {entry} \le {upper}"),
            None => format!(r"{entry} \ge 0"),
        };
        match (declaration.value_type, self.scope.last()) {
            (Type::Binary, _) if bounds.is_none() => format!(r"{entry} \in \{{0, 1\}}"),
            (Type::Binary, _) => format!(r"{range},\; \text{{binary}}"),
            (Type::Integer, _) if range.ends_with(r"\mathbb{R}") => {
                format!(r"{entry} \in \mathbb{{Z}}")
            }
            (Type::Integer, _) => format!(r"{range},\; \text{{integer}}"),
            (Type::Distinct, Some(last)) => {
                format!(r"{range},\; \text{{integer, all different over }} {last}")
            }
            _ => range,
        }
    }
}

fn maths(latex: &str) -> String {
    format!(r"$\displaystyle {latex}$")
}
