//! A document in, the tree of a textbook branch and bound out.

pub mod grow;
mod picture;
pub mod rules;
mod text;

use std::fmt;

use serde::{Serialize, Serializer};

use grow::{Fate, Order, TreeNode, grow};
use rules::Branching;

use super::Document;
use super::solve::or_empty;
use super::solve::relax::LpPoint;
use crate::base::error::{Error, Result};
use crate::base::fraction::Fraction;
use crate::base::options::Options;
use crate::base::text::number;
use crate::mip::simplify::RowSense;
use crate::mip::{Mip, reformulate};
use crate::model::{Entry, Model, Solution, Status, Values};
use crate::render::json::Doubt;
use crate::render::{Drawing, Numerals};

/// A point with this many columns or fewer is shown with its zeros.
const FEW_COLUMNS: usize = 3;

/// How [`Document::tree`] searches.
#[derive(Clone, Debug)]
#[must_use]
pub struct TreeOptions {
    branching: Branching,
    order: Order,
    max_nodes: usize,
    first: Vec<String>,
    up_first: bool,
    round_bounds: bool,
}

impl Default for TreeOptions {
    fn default() -> Self {
        Self {
            branching: Branching::default(),
            order: Order::default(),
            max_nodes: 1000,
            first: Vec::new(),
            up_first: false,
            round_bounds: false,
        }
    }
}

impl TreeOptions {
    /// Depth first, on the most fractional variable, for up to 1,000 nodes.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the variable to branch on.
    pub fn branching(self, branching: Branching) -> Self {
        Self { branching, ..self }
    }

    /// Chooses the node to solve next.
    pub fn order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Branches on the first of these variables that is fractional. Each is an entry such as
    /// `x[2]`, or a whole table. The [`Branching`] decides within a table, and among the other
    /// variables.
    pub fn branch_on(self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { first: names.into_iter().map(Into::into).collect(), ..self }
    }

    /// Solves the upper branch of a node before the lower one.
    pub fn up_first(self, up_first: bool) -> Self {
        Self { up_first, ..self }
    }

    /// Rounds each bound to a whole number, which prunes more. The objective must be whole at every
    /// solution.
    pub fn round_bounds(self, round_bounds: bool) -> Self {
        Self { round_bounds, ..self }
    }

    /// Stops after solving this many nodes.
    pub fn max_nodes(self, max_nodes: usize) -> Self {
        Self { max_nodes, ..self }
    }
}

/// What [`Document::tree`] found.
#[derive(Clone, Debug)]
#[must_use]
pub struct Tree {
    pub(crate) document: Document,
    /// The graphical method, if the model has two variables.
    region: Option<Drawing>,
    numerals: Numerals,
    /// The best solution, and the node that it was found in.
    pub(crate) best: Option<(usize, Solution)>,
    nodes: Vec<Node>,
    status: Status,
    doubt: Option<Error>,
}

/// One LP of the search.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Node {
    /// Its place among the tree's nodes. The root is 0.
    pub id: usize,
    /// The node that it is a child of.
    pub parent: Option<usize>,
    /// The bound that it adds to its parent's.
    pub branch: Option<Branch>,
    /// Its LP's objective value. An open node has its parent's.
    pub bound: Option<f64>,
    /// That value as a whole number, if bounds are rounded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rounded_bound: Option<f64>,
    /// Its LP's optimum, if it was solved and has one.
    #[serde(skip)]
    pub point: Option<LpPoint>,
    /// The columns of that optimum that are worth showing, helpers too.
    #[serde(rename = "point", serialize_with = "as_object")]
    pub(crate) shown: Vec<Coordinate>,
    /// What became of it.
    pub outcome: Fate,
    /// The best objective value known when it was closed.
    #[serde(skip)]
    pub incumbent: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Coordinate {
    pub name: String,
    pub value: f64,
    /// It should be whole, and is not.
    pub is_fractional: bool,
}

/// A bound on one variable or helper. It prints as `x[3] <= 4`.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Branch {
    /// The lower of the two branches.
    AtMost(Entry, f64),
    /// The upper one.
    AtLeast(Entry, f64),
}

impl Document {
    /// Runs a plain branch and bound, without cuts or presolve: not the search that HiGHS would
    /// make.
    ///
    /// ```
    /// use puzzlemip::report::Fate;
    /// use puzzlemip::{Data, Document, Options, Order, Source, Status, TreeOptions};
    ///
    /// let options = Options::new();
    /// let source = Source::bundled("classic/knapsack")?;
    /// let knapsack = Document::load(source, &Data::new(), &options)?;
    /// let tree = knapsack.tree(&TreeOptions::new().order(Order::Best), &options)?;
    /// assert_eq!((tree.status(), tree.nodes()[0].outcome), (Status::Optimal, Fate::Branched));
    /// assert!(tree.svg().starts_with("<svg"));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, or that is stopped; if a variable to branch on is no
    /// integer; and if bounds are to be rounded, but the objective need not be whole. A search that
    /// is stopped is a tree with open nodes.
    pub fn tree(&self, search: &TreeOptions, options: &Options) -> Result<Tree, Error> {
        let options = options.started();
        let model = self.model();
        let mip = reformulate(model, &options)?;
        let grown = grow(model, &mip, search, &options)?;
        let region = picture::region(model, &mip, &grown);
        let mut numerals = Numerals::as_asked(&options);
        grown.note_fractions(model, &mip, &mut numerals);
        let nodes = grown.nodes.into_iter().enumerate();
        Ok(Tree {
            document: self.clone(),
            region,
            numerals,
            best: grown.best,
            nodes: nodes.map(|(id, node)| Node::named(id, node, model, &mip)).collect(),
            status: grown.status,
            doubt: grown.doubt.map(|doubt| doubt.worded(options.wording)),
        })
    }
}

impl Tree {
    /// What the search came to.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The best solution that it found, optimal or not.
    pub fn solution(&self) -> Option<&Solution> {
        self.best.as_ref().map(|(_, solution)| solution)
    }

    /// In the order in which they were solved, with the open ones last.
    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// Why the search could not go on, unless it ended or was stopped.
    pub fn doubt(&self) -> Option<&Error> {
        self.doubt.as_ref()
    }

    /// The fraction that a bound or a value stands for. It needs [`Options::fractions`].
    pub fn fraction(&self, value: f64) -> Option<&Fraction> {
        self.numerals.exact(value)
    }

    /// Each node's children, the lower branch first.
    pub(crate) fn children(&self) -> Vec<Vec<usize>> {
        let mut children = vec![Vec::new(); self.nodes.len()];
        for node in &self.nodes {
            match (node.parent, &node.branch) {
                (Some(parent), Some(Branch::AtMost(..))) => children[parent].insert(0, node.id),
                (Some(parent), _) => children[parent].push(node.id),
                (None, _) => {}
            }
        }
        children
    }

    pub(crate) fn has_best_in(&self, node: &Node) -> bool {
        self.best.as_ref().is_some_and(|(id, _)| *id == node.id)
    }
}

impl Node {
    fn named(id: usize, node: TreeNode, model: &Model, mip: &Mip) -> Self {
        let is_shown =
            |&(_, &value): &(usize, &f64)| value != 0.0 || node.point.len() <= FEW_COLUMNS;
        let coordinate = |(column, &value): (usize, &f64)| Coordinate {
            name: mip.column_name(model, column),
            value,
            is_fractional: mip.columns[column].integer && value.fract() != 0.0,
        };
        let shown = node.point.iter().enumerate().filter(is_shown).map(coordinate).collect();
        let point = match node.bound {
            Some(bound) if node.fate != Fate::Open => Some(LpPoint::new(model, node.point, bound)),
            _ => None,
        };
        Self {
            id,
            parent: node.parent,
            branch: node.branch.map(|branch| Branch::named(branch, model, mip)),
            bound: node.bound,
            rounded_bound: node.rounded_bound,
            point,
            shown,
            outcome: node.fate,
            incumbent: node.incumbent,
        }
    }
}

impl Branch {
    fn named(
        grow::Branch { column, sense, value }: grow::Branch,
        model: &Model,
        mip: &Mip,
    ) -> Self {
        let entry = if column < model.domains.len() {
            model.variable_names.entry(column)
        } else {
            Entry::parse(&mip.column_name(model, column))
        };
        if sense == RowSense::Le {
            Branch::AtMost(entry, value)
        } else {
            Branch::AtLeast(entry, value)
        }
    }
}

impl fmt::Display for Branch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Branch::AtMost(entry, value) => write!(f, "{entry} <= {}", number(*value)),
            Branch::AtLeast(entry, value) => write!(f, "{entry} >= {}", number(*value)),
        }
    }
}

impl Serialize for Branch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn as_object<S: Serializer>(point: &[Coordinate], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(point.iter().map(|coordinate| (&coordinate.name, coordinate.value)))
}

#[derive(Serialize)]
struct Json<'a> {
    status: Status,
    objective: Option<f64>,
    #[serde(serialize_with = "or_empty")]
    variables: Option<Values<'a>>,
    nodes: &'a [Node],
    #[serde(flatten)]
    doubt: Option<Doubt<'a>>,
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let json = Json {
            status: self.status,
            objective: self.solution().map(Solution::objective),
            variables: self.solution().map(Solution::values),
            nodes: &self.nodes,
            doubt: self.doubt().map(|doubt| Doubt::of(Some(doubt))),
        };
        json.serialize(serializer)
    }
}
