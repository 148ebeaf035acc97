//! The page's files: the bundled models, a user's data, and what an opened file holds.

use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::bench::time_limit;
use crate::base::error::{Error, Result};
use crate::base::file::drain;
use crate::base::limits::{Limit, Limits};
use crate::base::options::{Options, Settings};
use crate::base::source::Source;
use crate::input::lang::{Data, Declared, data_names, is_workbook, keywords};
use crate::questions::bundled::{self, Bundled};

/// Of a request, and so of a file that is unpacked to go into one.
pub const MOST_BYTES: usize = 1 << 20;

/// What the page needs to know before it starts.
#[derive(Serialize)]
pub struct About {
    keywords: Vec<&'static str>,
    time_limit: f64,
}

impl About {
    pub fn of(settings: &Settings) -> Self {
        Self { keywords: keywords(), time_limit: time_limit(settings).as_secs_f64() }
    }
}

#[derive(Deserialize)]
pub struct Text {
    text: String,
}

impl Text {
    /// None if it cannot be read.
    pub fn data_names(&self, options: &Options) -> Option<Vec<Declared>> {
        data_names(&Source::new("", &self.text), options).ok()
    }
}

#[derive(Serialize)]
pub struct Listed {
    name: &'static str,
    summary: &'static str,
    text: &'static str,
    data: String,
}

pub fn models() -> Vec<Listed> {
    let listed = |model: Bundled| Listed {
        name: model.name,
        summary: model.summary(),
        text: model.text,
        data: model.sample_data().unwrap_or_default(),
    };
    bundled::models().into_iter().map(listed).collect()
}

#[derive(Clone, Serialize, Deserialize)]
pub struct DataFile {
    pub name: String,
    /// The one table that it fills. If this is empty, its headings say what it fills.
    #[serde(default)]
    pub table: String,
    #[serde(flatten)]
    pub content: Content,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Content {
    Text(String),
    /// In Base64.
    Workbook(String),
}

impl Content {
    /// Unpacks and decodes a file as the command line does.
    pub fn of(bytes: &[u8]) -> Result<Self> {
        let mut limits = Limits::default();
        limits.set(Limit::Bytes, MOST_BYTES as u64);
        let bytes = drain(bytes, 0, Path::new("the file"), &limits)?;
        Ok(if is_workbook(&bytes) {
            Content::Workbook(BASE64_STANDARD.encode(bytes))
        } else {
            Content::Text(Source::decode("", &bytes).text)
        })
    }

    pub fn is_blank(&self) -> bool {
        matches!(self, Content::Text(text) if text.trim().is_empty())
    }
}

pub fn data_of(files: &[DataFile]) -> Result<Data> {
    let mut data = Data::new();
    for DataFile { name, table, content } in files {
        let bytes = match content {
            Content::Text(text) => text.clone().into_bytes(),
            Content::Workbook(encoded) => BASE64_STANDARD
                .decode(encoded)
                .map_err(|_| Error::invalid("the workbook is damaged").in_file(name))?,
        };
        data = if table.is_empty() {
            data.bytes(name, bytes)
        } else {
            data.table_bytes(table, name, bytes)
        };
    }
    Ok(data)
}
