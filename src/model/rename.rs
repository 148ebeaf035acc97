//! Copies formulas and expressions onto other variables. What was shared stays shared.

use rustc_hash::FxHashMap;

use super::{Comparison, Compound, Expr, Formula, Function, Node, Shared, Var};
use crate::base::deep;

pub struct Renaming {
    /// For each old variable, in the same order and with the same domain.
    pub variables: Vec<Var>,
    compounds: FxHashMap<Shared<Compound>, Shared<Compound>>,
    functions: FxHashMap<Shared<Function>, Shared<Function>>,
}

impl Renaming {
    pub fn to(variables: Vec<Var>) -> Self {
        Self { variables, compounds: FxHashMap::default(), functions: FxHashMap::default() }
    }

    pub fn formula(&mut self, formula: &Formula) -> Formula {
        Formula(match &formula.0 {
            Node::Constant(truth) => Node::Constant(*truth),
            Node::Literal(var, sign) => Node::Literal(self.variables[var.index()], *sign),
            Node::Compound(node, sign) => {
                if !self.compounds.contains_key(node) {
                    let copy = Shared::new(deep(|| self.compound(node)));
                    self.compounds.insert(node.clone(), copy);
                }
                Node::Compound(self.compounds[node].clone(), *sign)
            }
        })
    }

    pub fn expr(&mut self, expr: &Expr) -> Expr {
        let mut copy = Expr::from(expr.constant);
        copy.terms.extend(expr.terms.iter().map(|&(var, a)| (self.variables[var.index()], a)));
        for (function, a) in &expr.functions {
            if !self.functions.contains_key(function) {
                let copy = Shared::new(deep(|| self.function(function)));
                self.functions.insert(function.clone(), copy);
            }
            copy.functions.push((self.functions[function].clone(), *a));
        }
        copy
    }

    fn compound(&mut self, compound: &Compound) -> Compound {
        match compound {
            Compound::Compare(Comparison { left, relation, right }) => {
                Compound::Compare(Comparison {
                    left: self.expr(left),
                    relation: *relation,
                    right: *right,
                })
            }
            Compound::All(items) => Compound::All(self.formulas(items)),
            Compound::Any(items) => Compound::Any(self.formulas(items)),
            Compound::Iff(sides) => Compound::Iff(sides.each_ref().map(|side| self.formula(side))),
            Compound::AllDifferent(items) => Compound::AllDifferent(self.exprs(items)),
            Compound::Global(global, items) => Compound::Global(global.clone(), self.exprs(items)),
        }
    }

    fn function(&mut self, function: &Function) -> Function {
        match function {
            Function::Truth(formula) => Function::Truth(self.formula(formula)),
            Function::Max(pieces) => Function::Max(self.exprs(pieces)),
            Function::If(condition, branches) => {
                let branches = Box::new(branches.each_ref().map(|branch| self.expr(branch)));
                Function::If(self.formula(condition), branches)
            }
            Function::Applied(operation, items) => {
                Function::Applied(operation.clone(), self.exprs(items))
            }
            Function::Flawed(flaw) => Function::Flawed(*flaw),
        }
    }

    fn formulas(&mut self, items: &[Formula]) -> Vec<Formula> {
        items.iter().map(|item| self.formula(item)).collect()
    }

    fn exprs(&mut self, items: &[Expr]) -> Vec<Expr> {
        items.iter().map(|item| self.expr(item)).collect()
    }
}
