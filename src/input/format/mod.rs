//! LP and MPS files, in and out. HiGHS's own readers are not used: they misread silently.

mod lp_read;
mod lp_tokens;
mod lp_write;
mod mps_read;
mod mps_write;
mod names;
mod problem;
mod stray_names;

use std::path::Path;

pub use lp_read::read_inequality;

use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::mip::Mip;
use crate::model::{Model, Sense};

/// A file format that other solvers read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// CPLEX's LP format, which people can read too.
    Lp,
    /// Free MPS.
    Mps,
}

impl Format {
    pub(crate) fn of_path(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "lp" => Some(Format::Lp),
            "mps" => Some(Format::Mps),
            _ => None,
        }
    }

    /// None for a model in the language.
    pub(crate) fn of_source(source: &Source) -> Option<Self> {
        let name = source.name.strip_suffix(".gz").unwrap_or(&source.name);
        Self::of_path(Path::new(name)).or_else(|| Self::of_text(&source.text))
    }

    /// For text without a telling file name: by its first word outside comments.
    pub(crate) fn of_text(text: &str) -> Option<Self> {
        let line = text
            .lines()
            .map(str::trim)
            .find(|line| !line.is_empty() && !line.starts_with(['*', '$']))?;
        if matches!(
            line.split_whitespace().next()?.to_lowercase().as_str(),
            "name" | "rows" | "objsense"
        ) {
            return Some(Format::Mps);
        }
        let word = lp_tokens::first_word(text)?;
        (lp_read::sense(word).is_some() || word.eq_ignore_ascii_case("problem"))
            .then_some(Format::Lp)
    }

    /// What other programs are known to get wrong about this MIP in this format.
    pub(crate) fn caveat(self, mip: &Mip) -> Option<&'static str> {
        (self == Format::Mps && mip.sense == Sense::Maximize).then_some(
            "CBC passes over the OBJSENSE of a maximising MPS file and minimises it, \
             and GLPK refuses it; an LP file is safe",
        )
    }

    /// The model, and warnings about it.
    pub(crate) fn read(self, source: Source, options: &Options) -> Result<(Model, Vec<Error>)> {
        let mut problem = match self {
            Format::Lp => lp_read::read(&source, options)?,
            Format::Mps => mps_read::read(&source, options)?,
        };
        problem.check_for_stray_names(&source, self)?;
        let warnings = std::mem::take(&mut problem.warnings);
        let mut model = problem.into_model(options).map_err(|error| error.in_file(&source.name))?;
        model.source = Some(source.into());
        Ok((model, warnings))
    }

    pub(crate) fn write(
        self,
        model: &Model,
        mip: &Mip,
        out: &mut dyn std::io::Write,
    ) -> std::io::Result<()> {
        let (mip, names) = names::portable(model, mip, self);
        match self {
            Format::Lp => lp_write::write(&mip, &names, out),
            Format::Mps => mps_write::write(&mip, &names, out),
        }
    }
}

/// Appends the shortest text that reads back as the same number.
fn push_number(text: &mut String, value: f64) {
    use std::fmt::Write;
    let whole = value as i64;
    if whole as f64 == value && value.abs() < 1e15 {
        text.push_str(itoa::Buffer::new().format(whole));
    } else {
        _ = write!(text, "{value:?}");
    }
}

/// Hands the text over once there is enough of it.
fn drain(text: &mut String, out: &mut dyn std::io::Write) -> std::io::Result<()> {
    if text.len() > 1 << 16 {
        out.write_all(text.as_bytes())?;
        text.clear();
    }
    Ok(())
}
