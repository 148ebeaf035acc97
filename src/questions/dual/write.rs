//! The dual as a model in the language, and as LaTeX.

use super::Dual;
use crate::base::source::Source;
use crate::model::Sense;
use crate::questions::lp::Variable;
use crate::questions::lp::spell::Notation;
use crate::render::latex::{NEEDS, fitted, paragraph};

impl Dual {
    /// The dual as a model, ready for [`Document::load`](crate::Document::load).
    pub fn source(&self) -> Source {
        Source::new("dual.lpl", &self.model_text())
    }

    pub(super) fn model_text(&self) -> String {
        let (dual, names) = (&self.dual, self.dual.names());
        let mut text = "model dual;\n".to_owned();
        for Variable { name, lower, upper, .. } in &dual.variables {
            let bounds = match (lower, upper) {
                (Some(_), _) => "",
                (_, Some(_)) => " [-inf..0]",
                _ => " [-inf..inf]",
            };
            text += &format!("  variable {name}{bounds};\n");
        }
        for row in &dual.rows {
            text += &format!("  constraint {}: {};\n", row.name, Notation::Model.row(row, &names));
        }
        let goal = &dual.objective;
        let sum = Notation::Model.sum(&goal.constant, &goal.terms, &names);
        text + &format!("  {} {}: {sum};\nend\n", verb(goal.sense), goal.name)
    }

    /// The dual as a LaTeX fragment, with its sign rules. It needs the packages `amsmath` and
    /// `graphicx`.
    pub fn latex(&self) -> String {
        const LATEX: Notation = Notation::Latex;
        // Here a name can keep its subscripts.
        let names: Vec<&str> = self.primal.rows.iter().map(|row| row.name.as_str()).collect();
        let goal = &self.dual.objective;
        let sum = LATEX.sum(&goal.constant, &goal.terms, &names);
        let mut lines = vec![format!(r"\text{{{}}} & {sum} \\", verb(goal.sense))];
        for (place, (row, variable)) in
            self.dual.rows.iter().zip(&self.primal.variables).enumerate()
        {
            let lead = if place == 0 { r"\text{subject to}" } else { "" };
            lines.push(format!(
                r"{lead} & {} & ({}) \\",
                LATEX.row(row, &names),
                LATEX.name(&variable.name)
            ));
        }
        for (variable, name) in self.dual.variables.iter().zip(&names) {
            let sign = match (&variable.lower, &variable.upper) {
                (Some(_), _) => r"\ge 0",
                (_, Some(_)) => r"\le 0",
                _ => r"\text{ free}",
            };
            lines.push(format!(r"& {} {sign} \\", LATEX.name(name)));
        }
        let array =
            format!("\\begin{{array}}{{ll@{{\\qquad}}l}}\n{}\n\\end{{array}}", lines.join("\n"));
        format!("{NEEDS}{}{}", fitted(&array), paragraph(&self.rules()))
    }
}

fn verb(sense: Sense) -> &'static str {
    if sense == Sense::Maximize { "maximize" } else { "minimize" }
}
