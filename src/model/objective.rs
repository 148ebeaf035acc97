//! A model's objectives, in order of priority.

use super::{Expr, Formula, Model, Operand};
use crate::base::source::Span;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Sense {
    #[default]
    Minimize,
    Maximize,
}

impl Sense {
    /// The factor that turns the objective into one to minimise.
    pub fn sign(self) -> f64 {
        if self == Sense::Minimize { 1.0 } else { -1.0 }
    }
}

#[derive(Clone, Debug)]
pub struct Objective {
    pub name: String,
    pub sense: Sense,
    pub expr: Expr,
    pub span: Option<Span>,
}

impl Model {
    /// 1 if the first objective is minimised, and -1 if it is maximised. A value times this is a
    /// loss.
    pub(crate) fn sign(&self) -> f64 {
        self.objective.as_ref().map_or(1.0, |goal| goal.sense.sign())
    }

    /// Sets the objective, replacing all earlier ones.
    pub fn minimize(&mut self, objective: impl Into<Expr>) {
        self.optimize(Sense::Minimize, objective.into());
    }

    /// Sets the objective, replacing all earlier ones.
    pub fn maximize(&mut self, objective: impl Into<Expr>) {
        self.optimize(Sense::Maximize, objective.into());
    }

    /// Adds an objective that decides among the optima of those so far.
    ///
    /// ```
    /// use puzzlemip::Model;
    ///
    /// let mut model = Model::new();
    /// let early = model.integer("early", 0..=7);
    /// let late = model.integer("late", 0..=7);
    /// model.require("seats", (early + late).le(10));
    /// model.maximize(early + late);
    /// model.then_minimize(late);
    ///
    /// let best = model.solve()?.optimal().expect("there are seats");
    /// assert_eq!((best.objective(), best.value(late)), (10.0, 3.0));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    pub fn then_minimize(&mut self, objective: impl Into<Expr>) {
        self.then_optimize(Sense::Minimize, objective.into());
    }

    /// Adds an objective that decides among the optima of those so far.
    pub fn then_maximize(&mut self, objective: impl Into<Expr>) {
        self.then_optimize(Sense::Maximize, objective.into());
    }

    pub(crate) fn optimize(&mut self, sense: Sense, expr: Expr) {
        self.objective = None;
        self.later_objectives.clear();
        self.then_optimize(sense, expr);
    }

    fn then_optimize(&mut self, sense: Sense, expr: Expr) {
        let name = match self.objectives().count() {
            0 => "objective".to_owned(),
            earlier => format!("objective {}", earlier + 1),
        };
        self.add_objective(Objective { name, sense, expr: expr.merged(), span: None });
    }

    pub(crate) fn add_objective(&mut self, goal: Objective) {
        let goal = Objective { expr: goal.expr.confined(&self.domains), ..goal };
        match self.objective {
            None => self.objective = Some(goal),
            Some(_) => self.later_objectives.push(goal),
        }
    }

    pub(crate) fn objectives(&self) -> impl Iterator<Item = &Objective> {
        self.objective.iter().chain(&self.later_objectives)
    }

    /// A model with the same solutions. An objective with a requirement limits those, and so
    /// leaves a constraint of its name behind.
    pub(crate) fn without_objective(&self) -> Model {
        let mut model = Model { objective: None, later_objectives: Vec::new(), ..self.clone() };
        for goal in self.objectives() {
            let ranges = Operand::Number(&goal.expr).requirements();
            if !ranges.is_empty() {
                model.require_of(goal, Formula::all(ranges));
            }
        }
        model
    }

    /// Adds a constraint under an objective's name.
    pub(crate) fn require_of(&mut self, goal: &Objective, formula: Formula) {
        self.constraint_names.begin(goal.name.clone(), self.constraints.len(), None, goal.span);
        self.constraints.push(formula);
    }
}
