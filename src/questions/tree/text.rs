//! A branch-and-bound tree in words, as an outline.

use maud::{Markup, html};

use super::grow::Fate;
use super::{Node, Tree};
use crate::base::remedy::Wording;
use crate::base::text::{counted, number, some_of};
use crate::model::{Part, Status};
use crate::questions::inputs::Inputs;
use crate::render::page::{headline, paragraphs, printout};
use crate::render::report::{assignment_in, display_as_text, doubt_lines};
use crate::render::{Conclusion, Numerals, Present};

pub(crate) const DISCLAIMER: &str = "Plain branch and bound, without cuts or presolve: \
    not the tree that HiGHS itself would search.";
const VALUES_PER_NODE: usize = 4;

display_as_text!(Tree);

impl Present for Tree {
    fn text(&self, _: Wording) -> String {
        format!(
            "{}\n{}\n{}\n{DISCLAIMER}\n",
            self.headline(),
            doubt_lines(self.doubt()),
            self.outline()
        )
    }

    fn conclusion(&self) -> Conclusion {
        self.status().into()
    }

    fn numerals(&self) -> &Numerals {
        &self.numerals
    }
}

/// A node that is still to be written, behind its own lines and with those of its children.
struct Pending {
    id: usize,
    lead: String,
    indent: String,
}

impl Tree {
    pub(crate) fn headline(&self) -> String {
        let solved = self.nodes().iter().filter(|node| node.outcome != Fate::Open);
        let nodes = counted(solved.count(), "node");
        let best = self.best.as_ref().map(|(id, best)| {
            let name = self.document.model().part_name(Part::Objective);
            let values = assignment_in(&self.numerals, best.values().nonzero(), 6);
            format!(
                "{name} = {} at {values}, found in node {id}",
                self.numerals.spell(best.objective())
            )
        });
        let best = best.unwrap_or_default();
        match self.status() {
            Status::Optimal => format!("Optimal after {nodes}: {best}"),
            Status::Feasible => format!("Stopped after {nodes}, with {best}"),
            Status::Unknown => format!("Stopped after {nodes}, with no solution"),
            Status::Infeasible => format!("Infeasible after {nodes}"),
            Status::Unbounded => "Unbounded".to_owned(),
        }
    }

    pub(super) fn fate(&self, node: &Node) -> String {
        let is_optimal = self.status() == Status::Optimal && self.has_best_in(node);
        match node.outcome {
            Fate::Branched => "fractional".to_owned(),
            Fate::Integral if is_optimal => "integral: optimal".to_owned(),
            Fate::Integral => "integral: best so far".to_owned(),
            Fate::Pruned => {
                format!(
                    "no better than {}",
                    self.numerals.briefly(node.incumbent.unwrap_or(0.0), 6)
                )
            }
            Fate::Infeasible => "infeasible".to_owned(),
            Fate::Unbounded => "unbounded".to_owned(),
            Fate::Open => "not solved".to_owned(),
        }
    }

    pub(super) fn outline(&self) -> String {
        let children = self.children();
        let mut text = String::new();
        let mut pending = vec![Pending { id: 0, lead: String::new(), indent: String::new() }];
        while let Some(Pending { id, lead, indent }) = pending.pop() {
            text += &format!("{lead}{}\n", self.line(&self.nodes()[id]));
            for (position, &child) in children[id].iter().enumerate().rev() {
                let is_last = position + 1 == children[id].len();
                let (fork, stem) = if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") };
                let lead = format!("{indent}{fork}");
                pending.push(Pending { id: child, lead, indent: format!("{indent}{stem}") });
            }
        }
        text
    }

    fn line(&self, node: &Node) -> String {
        let branch = node.branch.as_ref().map_or("root".to_owned(), ToString::to_string);
        let lp = self.bound(node).map(|bound| {
            let values = some_of(self.values(node, VALUES_PER_NODE), VALUES_PER_NODE);
            format!("{bound} at ({values}), ")
        });
        format!("[{}] {branch}: {}{}", node.id, lp.unwrap_or_default(), self.fate(node))
    }

    pub(super) fn bound(&self, node: &Node) -> Option<String> {
        let bound = self.numerals.briefly(node.point.as_ref()?.objective(), 6);
        Some(match node.rounded_bound.map(number).filter(|whole| *whole != bound) {
            Some(whole) => format!("bound {bound}, so {whole}"),
            None => format!("bound {bound}"),
        })
    }

    /// A node's LP point, with the fractional integers first if more than `room` are worth showing.
    pub(super) fn values(&self, node: &Node, room: usize) -> Vec<String> {
        let mut shown: Vec<_> = node.shown.iter().collect();
        if shown.len() > room {
            shown.sort_by_key(|coordinate| !coordinate.is_fractional);
        }
        shown
            .iter()
            .map(|it| format!("{}={}", it.name, self.numerals.briefly(it.value, 4)))
            .collect()
    }
}

impl Tree {
    pub(crate) fn markup(&self, inputs: &Inputs) -> Markup {
        html! {
            (headline(&self.headline(), self.conclusion()))
            (paragraphs(&doubt_lines(self.doubt())))
            (inputs.markup())
            figure.picture data-from-origin { (self.picture().svg(self.document.name())) }
            details { summary { "As an outline" } (printout(&self.outline())) }
            div.work { p { (DISCLAIMER) } }
        }
    }
}
