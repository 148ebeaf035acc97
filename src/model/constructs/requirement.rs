//! Terms that have a value only for some arguments: `price[k]` needs k inside its table, and
//! `Piecewise` needs its argument between the first point and the last.
//!
//! Such a requirement binds only where its term counts. As a constraint or an objective enters the
//! model, each requirement is moved under the conditions that surround it:
//!
//! ```text
//! before   if(k > 0, price[k], 0)        open = 0 or price[k] <= 5
//! after    the same, and k > 0 -> k in   open = 0 or (k in the table and price[k] <= 5)
//!          the table
//! ```
//!
//! The requirements that are left in a model hold at every solution.

use rustc_hash::FxHashMap;

use super::{Curve, Key, Operation, lookup};
use crate::base::deep;
use crate::model::Domain;
use crate::model::expr::{Expr, Function};
use crate::model::formula::{Comparison, Compound, Formula, Node};
use crate::model::operand::{Operand, Visited};
use crate::model::range::Ranges;
use crate::model::shared::Shared;

impl Expr {
    /// A term that is 0, and has a value only where the condition holds.
    pub(crate) fn requirement(condition: Formula) -> Expr {
        if condition.as_constant() == Some(true) {
            return Expr::default();
        }
        Operation::Requirement.of(vec![Expr::of(Function::Truth(condition))])
    }

    /// The same number, with each requirement binding only where its term counts.
    pub(crate) fn confined(self, domains: &[Domain]) -> Expr {
        if !Operand::Number(&self).has_requirement() {
            return self;
        }
        Confiner::new(domains).expr(&self, Counts::Always).value
    }

    /// The same with some value everywhere, and the condition under which that is its own.
    pub(crate) fn made_total(&self, domains: &[Domain]) -> (Expr, Formula) {
        let Partial { value, needs } = Confiner::new(domains).expr(self, Counts::Sometimes);
        (value, needs)
    }
}

impl Formula {
    /// The same constraint, with each requirement binding only where its term counts.
    pub(crate) fn confined(self, domains: &[Domain]) -> Formula {
        if !Operand::Truth(&self).has_requirement() {
            return self;
        }
        Confiner::new(domains).holds(&self, Counts::Always)
    }

    /// The same, but false where one of its terms has no value.
    pub(crate) fn made_total(&self, domains: &[Domain]) -> Formula {
        Confiner::new(domains).holds(self, Counts::Sometimes)
    }
}

/// The condition of an [`Operation::Requirement`].
pub fn condition(arguments: &[Expr]) -> Formula {
    arguments[0].as_formula().unwrap_or(Formula::constant(true))
}

impl Operand<'_> {
    /// What must hold for each term in this to have a value.
    pub fn requirements(self) -> Vec<Formula> {
        let mut found = Vec::new();
        self.visit_constructs(&mut |node| match node {
            Visited::Function(Function::Applied(Operation::Piecewise(curve), arguments)) => {
                found.push(curve.covers(&arguments[0]));
            }
            Visited::Function(Function::Applied(Operation::Requirement, arguments)) => {
                found.push(condition(arguments));
            }
            _ => {}
        });
        found
    }
}

/// Whether a term counts at every solution, or stands in a branch that may not be taken.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Counts {
    Always,
    Sometimes,
}

/// A value without requirements of its own, and the condition under which it is the right one.
#[derive(Clone)]
struct Partial<T> {
    value: T,
    needs: Formula,
}

impl<T> Partial<T> {
    fn total(value: T) -> Self {
        Self { value, needs: Formula::constant(true) }
    }

    fn map<U>(self, change: impl FnOnce(T) -> U) -> Partial<U> {
        Partial { value: change(self.value), needs: self.needs }
    }
}

impl<T> FromIterator<Partial<T>> for Partial<Vec<T>> {
    fn from_iter<I: IntoIterator<Item = Partial<T>>>(parts: I) -> Self {
        let (value, needs): (Vec<T>, Vec<Formula>) =
            parts.into_iter().map(|part| (part.value, part.needs)).unzip();
        Self { value, needs: Formula::all(needs) }
    }
}

struct Confiner<'a> {
    domains: &'a [Domain],
    ranges: Ranges,
    formulas: FxHashMap<(Shared<Compound>, bool, Counts), Formula>,
    functions: FxHashMap<(Shared<Function>, Counts), Partial<Expr>>,
}

impl<'a> Confiner<'a> {
    fn new(domains: &'a [Domain]) -> Self {
        Self {
            domains,
            ranges: Ranges::default(),
            formulas: FxHashMap::default(),
            functions: FxHashMap::default(),
        }
    }

    /// That the formula is true. A comparison with a term that has no value is neither true nor
    /// false.
    fn holds(&mut self, formula: &Formula, counts: Counts) -> Formula {
        let Node::Compound(node, sign) = &formula.0 else { return formula.clone() };
        if !node.traits().has_requirement {
            return formula.clone();
        }
        let key = (node.clone(), *sign, counts);
        if let Some(known) = self.formulas.get(&key) {
            return known.clone();
        }
        let confined = deep(|| match (&**node, sign) {
            (Compound::All(items), true) | (Compound::Any(items), false) => Formula::all(
                items.iter().map(|item| self.holds(&item.clone().signed(*sign), counts)),
            ),
            (Compound::All(items) | Compound::Any(items), _) => Formula::any(
                items.iter().map(|item| self.holds(&item.clone().signed(*sign), Counts::Sometimes)),
            ),
            _ => {
                let Partial { value, needs } = self.truth(formula, counts);
                needs & value
            }
        });
        self.formulas.insert(key, confined.clone());
        confined
    }

    /// A formula that is used for its truth value, whichever that is.
    fn truth(&mut self, formula: &Formula, counts: Counts) -> Partial<Formula> {
        let Node::Compound(node, sign) = &formula.0 else { return Partial::total(formula.clone()) };
        if !node.traits().has_requirement {
            return Partial::total(formula.clone());
        }
        let unsigned = deep(|| match &**node {
            Compound::Compare(Comparison { left, relation, right }) => self
                .expr(left, counts)
                .map(|left| Formula::compare(left, *relation, (*right).into())),
            Compound::AllDifferent(items) => self.exprs(items, counts).map(Formula::all_different),
            Compound::Global(global, arguments) => {
                self.exprs(arguments, counts).map(|arguments| global.clone().of(arguments))
            }
            Compound::Iff([left, right]) => {
                let left = self.truth(left, counts);
                let right = self.truth(right, counts);
                Partial { value: left.value.iff(right.value), needs: left.needs & right.needs }
            }
            Compound::All(_) | Compound::Any(_) => {
                let whole = formula.clone().signed(*sign);
                let is_true = self.holds(&whole, Counts::Sometimes);
                let is_false = self.holds(&!whole, Counts::Sometimes);
                Partial { value: is_true.clone(), needs: is_true | is_false }
            }
        });
        unsigned.map(|truth| truth.signed(*sign))
    }

    fn exprs(&mut self, items: &[Expr], counts: Counts) -> Partial<Vec<Expr>> {
        items.iter().map(|item| self.expr(item, counts)).collect()
    }

    /// What always counts keeps its requirements as terms, and so needs nothing more.
    fn expr(&mut self, expr: &Expr, counts: Counts) -> Partial<Expr> {
        let mut value = Expr { terms: expr.terms.clone(), ..expr.constant.into() };
        let mut needs = Vec::new();
        for (function, a) in &expr.functions {
            if !function.traits().has_requirement {
                value.functions.push((function.clone(), *a));
                continue;
            }
            let key = (function.clone(), counts);
            if !self.functions.contains_key(&key) {
                let confined = deep(|| self.function(function, counts));
                self.functions.insert(key.clone(), confined);
            }
            value.add_scaled(&self.functions[&key].value, *a);
            needs.push(self.functions[&key].needs.clone());
        }
        let needs = Formula::all(needs);
        match counts {
            Counts::Always => Partial::total((value + Expr::requirement(needs)).merged()),
            Counts::Sometimes => Partial { value: value.merged(), needs },
        }
    }

    fn function(&mut self, function: &Function, counts: Counts) -> Partial<Expr> {
        match function {
            Function::Truth(formula) => self.truth(formula, counts).map(Expr::from),
            Function::Max(pieces) => self.exprs(pieces, counts).map(Expr::max),
            Function::If(condition, branches) => {
                let Partial { value: condition, needs } = self.truth(condition, counts);
                let then = self.expr(&branches[0], Counts::Sometimes);
                let otherwise = self.expr(&branches[1], Counts::Sometimes);
                let needs = needs
                    & condition.clone().implies(then.needs)
                    & (condition.clone() | otherwise.needs);
                Partial { value: condition.if_else(then.value, otherwise.value), needs }
            }
            Function::Applied(Operation::Requirement, arguments) => {
                Partial { value: Expr::default(), needs: self.holds(&condition(arguments), counts) }
            }
            Function::Applied(Operation::Piecewise(curve), arguments)
                if counts == Counts::Sometimes =>
            {
                self.piecewise(curve, &arguments[0])
            }
            Function::Applied(Operation::Lookup(keys), arguments) => {
                self.lookup(keys, arguments, counts)
            }
            Function::Applied(operation, arguments) => {
                self.exprs(arguments, counts).map(|arguments| operation.clone().of(arguments))
            }
            Function::Flawed(flaw) => Partial::total((*flaw).into()),
        }
    }

    /// Where the term does not count, its argument is moved to the nearest end of the curve.
    fn piecewise(&mut self, curve: &Curve, at: &Expr) -> Partial<Expr> {
        let Partial { value: at, mut needs } = self.expr(at, Counts::Sometimes);
        let range = self.ranges.of(&at, self.domains);
        let [first, last] = curve.ends();
        let mut clamped = at.clone();
        if range.lower < first {
            needs = needs & at.clone().ge(first);
            clamped = Expr::max([clamped, first.into()]);
        }
        if range.upper > last {
            needs = needs & at.le(last);
            clamped = Expr::min([clamped, last.into()]);
        }
        Partial { value: curve.clone().of(clamped), needs }
    }

    /// An entry counts only where the subscripts pick it.
    fn lookup(&mut self, keys: &[Key], arguments: &[Expr], counts: Counts) -> Partial<Expr> {
        let (subscripts, entries) = lookup::parts(keys, arguments);
        let Partial { value: mut confined, needs } = self.exprs(subscripts, counts);
        let mut needs = vec![needs];
        for (key, entry) in keys.iter().zip(entries) {
            let entry = self.expr(entry, Counts::Sometimes);
            if entry.needs.as_constant() != Some(true) {
                needs.push(lookup::picks(&confined[..subscripts.len()], key).implies(entry.needs));
            }
            confined.push(entry.value);
        }
        Partial { value: Operation::Lookup(keys.to_vec()).of(confined), needs: Formula::all(needs) }
    }
}
