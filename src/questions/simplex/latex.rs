//! The steps of the simplex method as a LaTeX fragment.

use super::{Simplex, StepForm};
use crate::questions::lp::spell::Notation;
use crate::render::latex::{NEEDS, fitted, paragraph};

impl Simplex {
    /// A fragment with each step and its reasons. It needs the packages `amsmath` and `graphicx`.
    pub fn latex(&self) -> String {
        let mut latex =
            format!("{NEEDS}{}{}", paragraph(&[self.headline() + "."]), paragraph(&self.opening()));
        for number in 0..self.steps.len() {
            let cells = self
                .cells(number, Notation::Latex, |pivot| format!(r"\boxed{{\textstyle {pivot}}}"));
            // The braces make a sign at the start of a cell an operator, with space around it.
            let between = if self.form == StepForm::Tableau { " & " } else { " & {}" };
            let mut lines: Vec<String> =
                cells.iter().map(|line| line.join(between) + r" \\").collect();
            lines.insert(lines.len() - 1, r"\hline".to_owned());
            let columns = self.steps[number].0.costs.len();
            let layout = if self.form == StepForm::Tableau {
                lines.insert(1, r"\hline".to_owned());
                format!(
                    "l|{}|r{}",
                    "r".repeat(columns),
                    if self.entering(number).is_some() { "|r" } else { "" }
                )
            } else {
                format!(r"l@{{\;}}c@{{\;}}r*{{{}}}{{@{{}}l}}", columns.max(1))
            };
            let array =
                format!("\\begin{{array}}{{{layout}}}\n{}\n\\end{{array}}", lines.join("\n"));
            // The box keeps the title on the same page as its step.
            latex += &format!(
                "\\medskip\\noindent\\begin{{minipage}}{{\\linewidth}}\\textbf{{{}}}\n{}\
                 \\end{{minipage}}\\par\\medskip\n{}",
                self.title(number),
                fitted(&array),
                paragraph(&self.remarks(number))
            );
        }
        latex
    }
}
