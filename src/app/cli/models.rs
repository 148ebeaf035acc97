//! `models`: a list of the bundled models and pictures, or the text of one.

use serde::Serialize;

use super::reply::{Form, Reply};
use crate::base::error::Result;
use crate::base::source::Source;
use crate::base::text::joined;
use crate::questions::bundled::{self, Bundled, PICTURES};
use crate::render::table::{aligned, row};

#[derive(clap::Args)]
pub struct Args {
    /// The model or picture to print
    name: Option<String>,
}

#[derive(Serialize)]
struct List {
    models: Vec<Listed>,
    pictures: Vec<&'static str>,
}

#[derive(Serialize)]
struct Listed {
    name: &'static str,
    description: &'static str,
}

impl Args {
    pub fn run(self, form: Form) -> Result<Reply> {
        if let Some(name) = self.name {
            let source = Source::bundled(&name)?;
            return Ok(form.done(&source, || source.text.clone(), &[]));
        }
        let listed = |model: Bundled| Listed { name: model.name, description: model.summary() };
        let list = List {
            models: bundled::models().into_iter().map(listed).collect(),
            pictures: PICTURES.iter().map(|picture| picture.name).collect(),
        };
        Ok(form.done(&list, || list.text(), &[]))
    }
}

impl List {
    fn text(&self) -> String {
        let rows: Vec<_> =
            self.models.iter().map(|model| row![model.name, model.description]).collect();
        format!(
            "{}\nPictures, for the puzzles:\n  {}\n",
            aligned(&rows),
            joined(&self.pictures, "\n  ")
        )
    }
}
