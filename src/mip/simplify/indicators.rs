//! An integer variable in, a run of binaries out, one for each of its values.
//!
//! ```text
//! before   x in 1..3
//! after    x₁ + x₂ + x₃ = 1 and x = x₁ + 2 x₂ + 3 x₃
//! ```

use super::{Linear, Purpose, RowSense, Statement, Variables};

const MOST_VALUES: f64 = 1e6;

#[derive(Clone, Copy)]
pub struct Indicators {
    pub lowest: f64,
    pub first: u32,
    pub count: u32,
}

impl Indicators {
    pub fn suit(variable: u32, variables: &Variables) -> bool {
        let [lower, upper] = variables.ranges.of(variable);
        upper - lower < MOST_VALUES
    }

    /// The binary for a value, if the variable can take it.
    pub fn of(self, value: f64) -> Option<u32> {
        let offset = value - self.lowest;
        let is_taken = offset.fract() == 0.0 && (0.0..f64::from(self.count)).contains(&offset);
        is_taken.then(|| self.first + offset as u32)
    }

    /// Those that the variable gets, if they are the next helpers.
    pub fn next_for(variable: u32, variables: &Variables) -> Self {
        let [lower, upper] = variables.ranges.of(variable);
        Self { lowest: lower, first: variables.count(), count: (upper - lower + 1.0) as u32 }
    }

    /// Σ zᵥ = 1 and x = Σ v zᵥ.
    pub fn tied_to(self, variable: u32, purpose: Purpose) -> [Statement; 2] {
        let binaries = self.first..self.first + self.count;
        let chosen = Linear::sum(binaries.clone().map(|z| (z, 1.0)));
        let value =
            Linear::sum(binaries.map(|z| (z, f64::from(z - self.first)))).shifted(self.lowest);
        let equations = [chosen.shifted(-1.0), Linear::column(variable).plus(-1.0, &value)];
        equations.map(|difference| Statement::compare(difference, RowSense::Eq, purpose))
    }
}
