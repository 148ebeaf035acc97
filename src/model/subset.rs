//! Copies constraints onto other variables: those of a smaller model of their own, or of another.

use rustc_hash::FxHashMap;

use super::{Comparison, Compound, Expr, Formula, Function, Model, Node, Shared, Var};
use crate::base::deep;

impl Model {
    /// The result has no names and no objective. Its size is that of the constraints, however large
    /// this model is.
    pub(crate) fn subset(&self, constraints: impl Iterator<Item = usize>) -> Model {
        let mut copier = Copier::new(self);
        copier.to.variable_names.begin(String::new(), 0, None, None);
        copier.to.constraint_names.begin(String::new(), 0, None, None);
        for index in constraints {
            let formula = copier.formula(&self.constraints[index]);
            copier.to.constraints.push(formula);
        }
        copier.to
    }

    pub(crate) fn variables_in(&self, constraints: &[usize]) -> Vec<usize> {
        let mut copier = Copier::new(self);
        for &index in constraints {
            _ = copier.formula(&self.constraints[index]);
        }
        copier.vars.into_keys().map(Var::index).collect()
    }

    /// Formulas of this model in another's variables. Each of theirs needs its counterpart there.
    pub(crate) fn formulas_over(
        &self,
        formulas: &[Formula],
        other: &Model,
        counterparts: impl Iterator<Item = (usize, usize)>,
    ) -> Vec<Formula> {
        let vars = counterparts.map(|(ours, theirs)| (self.var(ours), other.var(theirs))).collect();
        Copier { vars, ..Copier::new(self) }.formulas(formulas)
    }
}

/// A node that is shared is copied once.
struct Copier<'a> {
    from: &'a Model,
    to: Model,
    vars: FxHashMap<Var, Var>,
    compounds: FxHashMap<Shared<Compound>, Shared<Compound>>,
    functions: FxHashMap<Shared<Function>, Shared<Function>>,
}

impl<'a> Copier<'a> {
    fn new(from: &'a Model) -> Self {
        Self {
            from,
            to: Model::new(),
            vars: FxHashMap::default(),
            compounds: FxHashMap::default(),
            functions: FxHashMap::default(),
        }
    }

    fn var(&mut self, var: Var) -> Var {
        *self.vars.entry(var).or_insert_with(|| {
            self.to.domains.push(self.from.domains[var.index()]);
            self.to.var(self.to.domains.len() - 1)
        })
    }

    fn formula(&mut self, formula: &Formula) -> Formula {
        Formula(match &formula.0 {
            Node::Constant(truth) => Node::Constant(*truth),
            Node::Literal(var, sign) => Node::Literal(self.var(*var), *sign),
            Node::Compound(node, sign) => Node::Compound(self.compound(node), *sign),
        })
    }

    fn formulas(&mut self, items: &[Formula]) -> Vec<Formula> {
        items.iter().map(|item| self.formula(item)).collect()
    }

    fn compound(&mut self, node: &Shared<Compound>) -> Shared<Compound> {
        let is_shared = node.address_if_shared().is_some();
        if let Some(known) = self.compounds.get(node) {
            return known.clone();
        }
        let copy = Shared::new(deep(|| match &**node {
            Compound::Compare(comparison) => {
                Compound::Compare(Comparison { left: self.expr(&comparison.left), ..*comparison })
            }
            Compound::All(items) => Compound::All(self.formulas(items)),
            Compound::Any(items) => Compound::Any(self.formulas(items)),
            Compound::Iff(sides) => Compound::Iff(sides.each_ref().map(|side| self.formula(side))),
            Compound::Global(global, items) => Compound::Global(global.clone(), self.exprs(items)),
            Compound::AllDifferent(items) => Compound::AllDifferent(self.exprs(items)),
        }));
        if is_shared {
            self.compounds.insert(node.clone(), copy.clone());
        }
        copy
    }

    fn expr(&mut self, expr: &Expr) -> Expr {
        let terms = expr.terms.iter().map(|&(var, a)| (self.var(var), a)).collect();
        let functions =
            expr.functions.iter().map(|(function, a)| (self.function(function), *a)).collect();
        Expr { terms, functions, constant: expr.constant }.merged()
    }

    fn exprs(&mut self, items: &[Expr]) -> Vec<Expr> {
        items.iter().map(|item| self.expr(item)).collect()
    }

    fn function(&mut self, node: &Shared<Function>) -> Shared<Function> {
        if let Some(known) = self.functions.get(node) {
            return known.clone();
        }
        let copy = Shared::new(deep(|| match &**node {
            Function::Truth(formula) => Function::Truth(self.formula(formula)),
            Function::Max(pieces) => Function::Max(self.exprs(pieces)),
            Function::If(condition, branches) => Function::If(
                self.formula(condition),
                Box::new(branches.each_ref().map(|branch| self.expr(branch))),
            ),
            Function::Applied(operation, items) => {
                Function::Applied(operation.clone(), self.exprs(items))
            }
            Function::Flawed(flaw) => Function::Flawed(*flaw),
        }));
        self.functions.insert(node.clone(), copy.clone());
        copy
    }
}
