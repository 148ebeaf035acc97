//! The files in `models/`, embedded, so that what a student reads is what runs.

use crate::base::error::{Error, Result};
use crate::base::source::Source;
use crate::base::text::did_you_mean;

macro_rules! embed {
    ($extension:literal: $($name:literal),*) => { &[$(($name, include_str!(concat!("../models/", $name, $extension)))),*] };
}

pub const MODELS: &[(&str, &str)] = embed!(".lpl":
    "classic/diet", "classic/knapsack", "classic/assignment", "classic/covering", "classic/facility-weak",
    "classic/facility-strong", "classic/lot-sizing", "classic/job-shop", "classic/strip-packing", "classic/salesman",
    "classic/colouring", "classic/sudoku", "coins/grid", "coins/placement", "coins/hexagon", "slide/steps",
    "hanoi/steps", "flow"
);

pub const PICTURES: &[(&str, &str)] = embed!(".txt":
    "shapes/triangle", "shapes/rhombus", "shapes/hexagon", "shapes/parallelogram", "shapes/arrow", "shapes/letter-h",
    "shapes/letter-o", "shapes/warehouse"
);

/// A bundled model or picture, by its name with or without the extension.
pub fn source(name: &str) -> Result<Source> {
    let stem = name.strip_suffix(".lpl").or(name.strip_suffix(".txt")).unwrap_or(name);
    // One flow model serves both puzzles.
    let stem = if matches!(stem, "slide/flow" | "hanoi/flow") { "flow" } else { stem };
    let all = || MODELS.iter().chain(PICTURES);
    all().find(|(name, _)| *name == stem).map(|(name, text)| Source::new(name, text)).ok_or_else(|| {
        let in_a_folder = all()
            .find(|(name, _)| name.ends_with(&format!("/{stem}")))
            .map(|(name, _)| format!("did you mean `{name}`?"));
        let hint = in_a_folder.or_else(|| did_you_mean(stem, all().map(|entry| entry.0)));
        Error::invalid(format!("nothing bundled is called `{name}`")).with_hint(hint)
    })
}

/// The description in a model's first statement.
pub fn summary(text: &str) -> &str {
    text.lines()
        .find(|line| line.starts_with("model "))
        .and_then(|line| line.split('"').nth(1))
        .unwrap_or_default()
}
