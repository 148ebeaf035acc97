//! What a run's optimum is counted in: a puzzle's moves, or a model's objective.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Count;
use crate::base::text::number;
use crate::base::tolerance::{CONJECTURE_MATCHES, ENGINES_AGREE, SOLVER_GAP, difference, is_whole};

pub trait Cost: Clone + Serialize + DeserializeOwned {
    fn to_f64(&self) -> f64;
    /// For people.
    fn brief(&self) -> String;
    /// For a file.
    fn in_full(&self) -> String;
    /// From what a program printed.
    fn read(text: &str) -> Option<Self>;
    /// Whether a program's answer is this optimum.
    fn is_met_by(&self, answer: &Self) -> bool;

    /// Doubles this large skip whole numbers, so that only the leading digits can be compared.
    fn is_beyond_doubles(&self) -> bool {
        self.to_f64().fract() == 0.0 && !is_whole(2.0 * self.to_f64())
    }

    /// The same for a conjecture's value. An optimum that is not whole has a solver's noise.
    fn is_near(&self, guess: f64) -> bool {
        let optimum = self.to_f64();
        let tolerance = match optimum {
            _ if self.is_beyond_doubles() => CONJECTURE_MATCHES * optimum.abs(),
            _ if optimum.fract() != 0.0 => {
                SOLVER_GAP * optimum.abs().min(1.0) + ENGINES_AGREE * optimum.abs()
            }
            _ => CONJECTURE_MATCHES,
        };
        difference(guess, optimum).abs() <= tolerance
    }
}

impl Cost for Count {
    fn to_f64(&self) -> f64 {
        Count::to_f64(self)
    }

    fn brief(&self) -> String {
        Count::brief(self)
    }

    fn in_full(&self) -> String {
        self.to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.strip_suffix(".0").unwrap_or(text).parse().ok()
    }

    fn is_met_by(&self, answer: &Self) -> bool {
        self == answer
    }
}

impl Cost for f64 {
    fn to_f64(&self) -> f64 {
        *self
    }

    fn brief(&self) -> String {
        number(*self)
    }

    fn in_full(&self) -> String {
        (self + 0.0).to_string()
    }

    fn read(text: &str) -> Option<Self> {
        text.parse().ok().filter(|number: &f64| number.is_finite())
    }

    fn is_met_by(&self, answer: &Self) -> bool {
        self.is_near(*answer)
    }
}
