//! What an answer rests on beside the text of the model, for a page to show.

use maud::{Markup, html};

use super::Document;
use crate::base::error::Error;
use crate::base::text::some_of;

const MOST_NAMES: usize = 12;

/// What an answer rests on beside the model's text.
#[derive(Default)]
pub struct Inputs {
    /// Each value, file and setting, in words.
    pub given: Vec<String>,
    pub warnings: Vec<Error>,
}

impl Inputs {
    /// `written` is how the user gave the file that the data calls `name`.
    pub fn add_file(&mut self, written: &str, name: &str, document: &Document) {
        self.given.push(match &document.filled_by(name)[..] {
            [] => format!("{written} fills nothing"),
            names => format!("{written} fills {}", some_of(names, MOST_NAMES)),
        });
    }

    pub(crate) fn markup(&self) -> Markup {
        html! {
            @if !self.given.is_empty() {
                ul.given aria-label="Given with the model" {
                    @for line in &self.given { li { (line) } }
                }
            }
            @if !self.warnings.is_empty() {
                ul.warnings {
                    @for warning in &self.warnings { li { "Warning: " (warning.one_line()) } }
                }
            }
        }
    }
}
