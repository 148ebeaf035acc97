//! `tree`

mod picture;

use std::path::PathBuf;

use serde_json::{Value, json};

use super::input::{Loaded, ModelArgs};
use super::report::{Report, assignment, object};
use super::run_context::Context;
use crate::analysis::named_values;
use crate::analysis::region::region;
use crate::analysis::tree::{Branch, Branching, Fate, Order, Tree, TreeNode, grow};
use crate::base::error::Result;
use crate::base::options::Options;
use crate::base::text::{counted, number, significant, some_of};
use crate::model::{Model, Part};
use crate::reformulate::{Mip, reformulate};
use crate::solve::Status;

const DISCLAIMER: &str =
    "Plain branch and bound, without cuts or presolve: not the tree that HiGHS itself would search.";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    model: ModelArgs,
    /// Which fractional variable to branch on
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    branch: Branching,
    /// Which open node to solve next
    #[arg(long, value_enum, value_name = "RULE", default_value_t)]
    order: Order,
    /// Stop after solving this many nodes
    #[arg(long, value_name = "N", default_value_t = 1000)]
    max_nodes: usize,
    /// Draw the tree; with two variables, also the region and its lattice points
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &mut Context) -> Result<Report> {
        let loaded = self.model.load(context, [&self.svg])?;
        let report =
            tree(&loaded, (self.branch, self.order), self.max_nodes, self.svg.is_some(), &context.options)?;
        if let Some((path, picture)) = self.svg.as_ref().zip(report.picture.as_ref()) {
            context.files.write_text(path, picture)?;
        }
        Ok(report)
    }
}

/// A tree, and the words for its nodes.
struct Told<'a> {
    model: &'a Model,
    mip: &'a Mip,
    tree: &'a Tree,
}

pub fn tree(
    loaded: &Loaded,
    rules: (Branching, Order),
    most_nodes: usize,
    draw: bool,
    options: &Options,
) -> Result<Report> {
    let (model, mip) = (loaded.model(), &reformulate(loaded.model(), options)?);
    let tree = &grow(model, mip, rules, most_nodes, options)?;
    let told = Told { model, mip, tree };
    let node = |(id, node): (usize, &TreeNode)| {
        let point = object(told.point(node));
        json!({"id": id, "parent": node.parent, "branch": node.branch.map(|branch| told.branch(branch)), "bound": node.bound, "point": point, "outcome": node.fate})
    };
    let json = json!({
        "status": tree.status,
        "objective": tree.best.as_ref().map(|best| best.1),
        "variables": object(tree.best.iter().flat_map(|best| named_values(model, &best.2))),
        "nodes": tree.nodes.iter().enumerate().map(node).collect::<Value>(),
    });
    let text = format!("{}\n\n{}\n{DISCLAIMER}\n", told.headline(), told.outline());
    let mut report = Report::new(tree.status.into(), json, text);
    report.explain_doubt(tree.doubt.as_ref());
    if draw {
        let root = tree.nodes[0].point.first_chunk().filter(|_| model.domains.len() == 2);
        let region = root.and_then(|&near| region(model, mip, near, options).ok());
        report.picture = Some(picture::draw(&told, region.as_ref()).svg(loaded.name()).into_string());
    }
    report.warn(loaded.warnings());
    Ok(report)
}

impl Told<'_> {
    fn headline(&self) -> String {
        let nodes = counted(self.tree.nodes.iter().filter(|node| node.fate != Fate::Open).count(), "node");
        let best = self.tree.best.as_ref().map_or(String::new(), |(id, objective, values)| {
            format!(
                "{} = {} at {}, found in node {id}",
                self.model.part_name(Part::Objective),
                number(*objective),
                assignment(named_values(self.model, values), 6)
            )
        });
        match self.tree.status {
            Status::Optimal => format!("Optimal after {nodes}: {best}"),
            Status::Feasible => format!("Stopped after {nodes}, with {best}"),
            Status::Unknown => format!("Stopped after {nodes}, with no solution"),
            Status::Infeasible => format!("Infeasible after {nodes}"),
            Status::Unbounded => "Unbounded".to_owned(),
        }
    }

    fn branch(&self, Branch { column, sense, value }: Branch) -> String {
        format!("{} {} {}", self.mip.column_name(self.model, column), sense.symbol(), number(value))
    }

    fn point(&self, node: &TreeNode) -> Vec<(String, f64)> {
        let shown =
            node.point.iter().enumerate().filter(|(_, value)| **value != 0.0 || node.point.len() <= 3);
        shown.map(|(column, &value)| (self.mip.column_name(self.model, column), value)).collect()
    }

    /// The node's LP point, with fractional integers first where not all fit.
    fn values(&self, node: &TreeNode, most: usize) -> Vec<String> {
        let mut shown: Vec<usize> = (0..node.point.len())
            .filter(|&column| node.point[column] != 0.0 || node.point.len() <= 3)
            .collect();
        if shown.len() > most {
            shown.sort_by_key(|&column| {
                !(self.mip.columns[column].integer && node.point[column].fract() != 0.0)
            });
        }
        shown
            .iter()
            .map(|&column| {
                format!("{}={}", self.mip.column_name(self.model, column), significant(node.point[column], 4))
            })
            .collect()
    }

    fn fate(&self, id: usize) -> String {
        let node = &self.tree.nodes[id];
        match node.fate {
            Fate::Branched => "fractional".to_owned(),
            Fate::Integral
                if self.tree.status == Status::Optimal
                    && self.tree.best.as_ref().is_some_and(|best| best.0 == id) =>
            {
                "integral: optimal".to_owned()
            }
            Fate::Integral => "integral: best so far".to_owned(),
            Fate::Pruned => format!("no better than {}", significant(node.incumbent.unwrap_or(0.0), 6)),
            Fate::Infeasible => "infeasible".to_owned(),
            Fate::Unbounded => "unbounded".to_owned(),
            Fate::Open => "not solved".to_owned(),
        }
    }

    fn outline(&self) -> String {
        let (children, mut text, mut pending) =
            (self.tree.children(), String::new(), vec![(0, String::new(), String::new())]);
        while let Some((id, lead, indent)) = pending.pop() {
            let node = &self.tree.nodes[id];
            let branch = node.branch.map_or("root".to_owned(), |branch| self.branch(branch));
            let lp = node.bound.filter(|_| node.fate != Fate::Open).map_or(String::new(), |bound| {
                format!("bound {} at ({}), ", significant(bound, 6), some_of(self.values(node, 4), 4))
            });
            text += &format!("{lead}[{id}] {branch}: {lp}{}\n", self.fate(id));
            for (position, &child) in children[id].iter().enumerate().rev() {
                let (fork, stem) = if position + 1 == children[id].len() {
                    ("└─ ", "   ")
                } else {
                    ("├─ ", "│  ")
                };
                pending.push((child, format!("{indent}{fork}"), format!("{indent}{stem}")));
            }
        }
        text
    }
}
