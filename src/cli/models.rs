//! `models`

use serde_json::json;

use super::report::{Exit, Report};
use crate::base::error::Result;
use crate::base::table::{aligned, row};
use crate::base::text::joined;
use crate::bundled::{self, MODELS, PICTURES};

#[derive(clap::Args)]
pub struct Args {
    /// The model or picture to print
    name: Option<String>,
}

impl Args {
    pub fn run(self) -> Result<Report> {
        if let Some(name) = self.name {
            let source = bundled::source(&name)?;
            return Ok(Report::new(
                Exit::Yes,
                json!({"name": source.name, "text": source.text}),
                source.text,
            ));
        }
        let rows: Vec<_> = MODELS.iter().map(|(name, text)| row![name, bundled::summary(text)]).collect();
        let models: Vec<_> = rows.iter().map(|row| json!({"name": row[0], "description": row[1]})).collect();
        let pictures: Vec<_> = PICTURES.iter().map(|picture| picture.0).collect();
        let text = format!(
            "{}\nPictures, for `coins --start` and `slide --board`:\n  {}\n",
            aligned(&rows),
            joined(&pictures, "\n  ")
        );
        Ok(Report::new(Exit::Yes, json!({"models": models, "pictures": pictures}), text))
    }
}
