//! The functions that a model can call: their names, how many arguments they take, and their values
//! over numbers. `If` and `Format` need more than numbers, so the evaluator computes those.

use crate::base::tolerance::{difference, snapped};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Builtin {
    If,
    Abs,
    Min,
    Max,
    AllDifferent,
    Floor,
    Ceil,
    Trunc,
    Sqrt,
    Sin,
    Cos,
    Rgb,
    Format,
}

const NAMES: [(&str, Builtin); 13] = [
    ("If", Builtin::If),
    ("Abs", Builtin::Abs),
    ("Min", Builtin::Min),
    ("Max", Builtin::Max),
    ("Alldiff", Builtin::AllDifferent),
    ("Floor", Builtin::Floor),
    ("Ceil", Builtin::Ceil),
    ("Trunc", Builtin::Trunc),
    ("Sqrt", Builtin::Sqrt),
    ("Sin", Builtin::Sin),
    ("Cos", Builtin::Cos),
    ("Rgb", Builtin::Rgb),
    ("Format", Builtin::Format),
];

/// `Rgb` numbers its colours from here, above the palette.
pub const FIRST_RGB: f64 = 16_777_216.0;

impl Builtin {
    /// A name may also be written in lower case.
    pub fn named(word: &str) -> Option<Self> {
        let found = NAMES.iter().find(|(name, _)| *name == word || name.to_lowercase() == word);
        found.map(|(_, builtin)| *builtin)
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
            | Builtin::Floor
            | Builtin::Ceil
            | Builtin::Trunc
            | Builtin::Sqrt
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
            (Builtin::Floor, [x]) => snapped(*x).floor(),
            (Builtin::Ceil, [x]) => snapped(*x).ceil(),
            (Builtin::Trunc, [x]) => snapped(*x).trunc(),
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
