//! The functions that a model can call.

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
    pub fn named(word: &str) -> Option<Self> {
        NAMES.iter().find(|(name, _)| *name == word || name.to_lowercase() == word).map(|entry| entry.1)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        NAMES.iter().map(|entry| entry.0)
    }

    /// The error says how many arguments are wanted.
    pub fn check_arguments(self, count: usize) -> Result<(), &'static str> {
        let (fits, wanted) = match self {
            Builtin::If => (count >= 2, "a condition and a value"),
            Builtin::Rgb => (count == 3, "three arguments"),
            Builtin::Min | Builtin::Max | Builtin::AllDifferent | Builtin::Format => (true, ""),
            _ => (count == 1, "one argument"),
        };
        if fits { Ok(()) } else { Err(wanted) }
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
            (Builtin::Rgb, _) => {
                FIRST_RGB + all.fold(0.0, |packed, part| 256.0 * packed + part.round().clamp(0.0, 255.0))
            }
            (Builtin::AllDifferent, _) => {
                let mut sorted = arguments.to_vec();
                sorted.sort_by(f64::total_cmp);
                sorted.windows(2).all(|pair| difference(pair[0], pair[1]) != 0.0).into()
            }
            _ => f64::NAN,
        }
    }
}
