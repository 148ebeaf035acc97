//! The files in `models/`, embedded, so that what a student reads is what runs.
//!
//! The classic models and the pictures are listed here. A puzzle's models come with its descriptor.

use crate::base::error::Error;
use crate::base::source::Source;
use crate::base::text::did_you_mean;
use crate::puzzles::Puzzle;

macro_rules! embed {
    ($folder:literal, $extension:literal: $($name:literal),*) => {
        &[$(Bundled {
            name: concat!($folder, "/", $name),
            text: include_str!(concat!("../../models/", $folder, "/", $name, $extension)),
        }),*]
    };
}

const CLASSICS: &[Bundled] = embed!("classic", ".lpl":
    "joinery", "diet", "knapsack", "assignment", "covering", "facility-weak", "facility-strong",
    "lot-sizing", "job-shop", "strip-packing", "salesman", "colouring", "sudoku", "queens",
    "project", "purchasing"
);

/// Variants of a puzzle that are model files and nothing more.
const VARIANTS: &[Bundled] = embed!("coins", ".lpl": "tetrahedron", "touching", "trapezoid");

/// Puzzles that are stated by their rules.
const STATED: &[Bundled] = embed!("puzzles", ".lpl": "river", "bridge", "toads", "pegs", "ring");

pub const PICTURES: &[Bundled] = embed!("shapes", ".txt":
    "triangle", "rhombus", "hexagon", "parallelogram", "arrow", "letter-h", "letter-o", "warehouse"
);

#[derive(Clone, Copy)]
pub struct Bundled {
    pub name: &'static str,
    pub text: &'static str,
}

impl Bundled {
    /// The description in a model's first statement.
    pub fn summary(self) -> &'static str {
        let first = self
            .text
            .lines()
            .find(|line| line.starts_with("model ") || line.starts_with("puzzle "));
        first.and_then(|line| line.split('"').nth(1)).unwrap_or_default()
    }

    /// A small instance, if this is a puzzle's model.
    pub fn sample_data(self) -> Option<String> {
        Puzzle::all().filter_map(|puzzle| puzzle.sample_data(self.name)).last()
    }
}

/// A model that several puzzles share comes after the last of them.
pub fn models() -> Vec<Bundled> {
    let mut models = [CLASSICS, STATED, VARIANTS].concat();
    for file in Puzzle::all().flat_map(Puzzle::files) {
        models.retain(|model| model.name != file.bundled_as);
        models.push(Bundled { name: file.bundled_as, text: file.text });
    }
    models
}

impl Source {
    /// A model or a picture that comes with the library, such as `classic/knapsack` or
    /// `shapes/arrow`.
    ///
    /// # Errors
    ///
    /// If there is none of that name.
    pub fn bundled(name: &str) -> Result<Self, Error> {
        let stem = name.strip_suffix(".lpl").or(name.strip_suffix(".txt")).unwrap_or(name);
        let stem = formulation_called(stem).unwrap_or(stem);
        let all = [&models()[..], PICTURES].concat();
        if let Some(found) = all.iter().find(|bundled| bundled.name == stem) {
            return Ok(Source::new(found.name, found.text));
        }
        let names = all.iter().map(|bundled| bundled.name);
        let hint = match names.clone().find(|name| name.ends_with(&format!("/{stem}"))) {
            Some(in_a_folder) => Some(format!("did you mean `{in_a_folder}`?")),
            None => did_you_mean(stem, names),
        };
        Err(Error::invalid(format!("nothing bundled is called `{name}`")).with_hint(hint))
    }
}

/// `PUZZLE/FORMULATION` finds a model too, also one that is shared.
fn formulation_called(name: &str) -> Option<&'static str> {
    let (puzzle, formulation) = name.split_once('/')?;
    let files = Puzzle::named(puzzle).ok()?.files();
    files.iter().find(|file| file.name == formulation).map(|file| file.bundled_as)
}
