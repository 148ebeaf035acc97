//! The functions that a model can call: their names, how many arguments they take, and their values
//! over numbers. `If` and `Format` need more than numbers, so the evaluator computes those.

use crate::base::tolerance::difference;
use crate::model::Rounding;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    If,
    Abs,
    Min,
    Max,
    AllDifferent,
    Round(Rounding),
    Sqrt,
    Log,
    Exp,
    Sin,
    Cos,
    Rgb,
    Format,
}

const NAMES: [(&str, Builtin); 16] = [
    ("If", Builtin::If),
    ("Abs", Builtin::Abs),
    ("Min", Builtin::Min),
    ("Max", Builtin::Max),
    ("Alldiff", Builtin::AllDifferent),
    ("Floor", Builtin::Round(Rounding::Down)),
    ("Ceil", Builtin::Round(Rounding::Up)),
    ("Trunc", Builtin::Round(Rounding::TowardsZero)),
    ("Round", Builtin::Round(Rounding::Nearest)),
    ("Sqrt", Builtin::Sqrt),
    ("Log", Builtin::Log),
    ("Exp", Builtin::Exp),
    ("Sin", Builtin::Sin),
    ("Cos", Builtin::Cos),
    ("Rgb", Builtin::Rgb),
    ("Format", Builtin::Format),
];

/// The functions that take lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Construct {
    Piecewise,
    Cumulative,
    Circuit,
}

impl Construct {
    pub const ALL: [Self; 3] = [Construct::Piecewise, Construct::Cumulative, Construct::Circuit];

    pub fn named(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|construct| is_spelt(construct.name(), word))
    }

    pub fn name(self) -> &'static str {
        self.example().split('(').next().unwrap_or_default()
    }

    pub fn example(self) -> &'static str {
        match self {
            Construct::Piecewise => "Piecewise(q, {k} x, {k} y)",
            Construct::Cumulative => "Cumulative({j} start, {j} length, {j} use, room)",
            Construct::Circuit => "Circuit({i} next)",
        }
    }

    /// Whether each of its arguments is a list.
    pub fn lists(self) -> &'static [bool] {
        match self {
            Construct::Piecewise => &[false, true, true],
            Construct::Cumulative => &[true, true, true, false],
            Construct::Circuit => &[true],
        }
    }
}

/// A name may also be written in lower case.
fn is_spelt(name: &str, word: &str) -> bool {
    name == word || name.to_lowercase() == word
}

/// `Rgb` numbers its colours from here, above the palette.
pub const FIRST_RGB: f64 = 16_777_216.0;

impl Builtin {
    pub fn named(word: &str) -> Option<Self> {
        let found = NAMES.iter().find(|(name, _)| is_spelt(name, word));
        found.map(|(_, builtin)| *builtin)
    }

    pub fn name(self) -> &'static str {
        NAMES.iter().find(|(_, builtin)| *builtin == self).map_or("", |(name, _)| name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|(name, _)| *name)
    }

    /// The error says how many arguments are wanted.
    pub fn check_arguments(self, count: usize) -> Result<(), &'static str> {
        match self {
            Builtin::If if count < 2 => Err("a condition and a value"),
            Builtin::Rgb if count != 3 => Err("three arguments"),
            Builtin::Abs
            | Builtin::Round(_)
            | Builtin::Sqrt
            | Builtin::Log
            | Builtin::Exp
            | Builtin::Sin
            | Builtin::Cos
                if count != 1 =>
            {
                Err("one argument")
            }
            _ => Ok(()),
        }
    }

    /// Applies a function of numbers. The result is NaN where there is none.
    pub fn apply(self, arguments: &[f64]) -> f64 {
        let all = arguments.iter().copied();
        match (self, arguments) {
            (Builtin::Abs, [x]) => x.abs(),
            (Builtin::Round(rounding), [x]) => rounding.of(*x),
            (Builtin::Log, [x]) => x.ln(),
            (Builtin::Exp, [x]) => x.exp(),
            (Builtin::Sqrt, [x]) => x.sqrt(),
            (Builtin::Sin, [x]) => x.sin(),
            (Builtin::Cos, [x]) => x.cos(),
            (Builtin::Min, _) => all.reduce(f64::min).unwrap_or(f64::NAN),
            (Builtin::Max, _) => all.reduce(f64::max).unwrap_or(f64::NAN),
            (Builtin::Rgb, _) => FIRST_RGB + packed_bytes(arguments),
            (Builtin::AllDifferent, _) => f64::from(are_all_different(arguments)),
            _ => f64::NAN,
        }
    }
}

/// Reads the parts as digits in base 256.
fn packed_bytes(parts: &[f64]) -> f64 {
    parts.iter().fold(0.0, |packed, part| 256.0 * packed + part.round().clamp(0.0, 255.0))
}

fn are_all_different(numbers: &[f64]) -> bool {
    let mut sorted = numbers.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.windows(2).all(|pair| difference(pair[0], pair[1]) != 0.0)
}
