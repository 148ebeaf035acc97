//! A document in, its rows as an LP or MPS file out. Or a model's text in, and LaTeX out.

use std::io;

use serde::Serialize;

use super::Document;
use crate::base::error::{Error, Result};
use crate::base::options::Options;
use crate::base::source::Source;
use crate::input::format::Format;
use crate::input::lang::latex;
use crate::mip::{Mip, Size, reformulate};

/// A model's rows, ready to be written.
#[derive(Clone, Debug, Serialize)]
#[must_use]
pub struct Export {
    size: Size,
    #[serde(skip)]
    document: Document,
    #[serde(skip)]
    mip: Mip,
    #[serde(skip)]
    format: Format,
}

impl Document {
    /// Turns the model into rows for another solver.
    ///
    /// ```
    /// use puzzlemip::{Data, Document, Format, Options, Source};
    ///
    /// let options = Options::new();
    /// let shop = Document::load(Source::bundled("classic/job-shop")?, &Data::new(), &options)?;
    /// let mut file = Vec::new();
    /// shop.export(Format::Lp, &options)?.write(&mut file)?;
    /// assert!(file.ends_with(b"End\n"));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the model cannot be made linear, or that is stopped.
    pub fn export(&self, format: Format, options: &Options) -> Result<Export, Error> {
        let mip = reformulate(self.model(), &options.started())?;
        Ok(Export { size: mip.size(), document: self.clone(), mip, format })
    }
}

impl Source {
    /// A model in the language as a LaTeX fragment, with its sums and its logic. It needs no data.
    ///
    /// ```
    /// use puzzlemip::{Options, Source};
    ///
    /// let latex = Source::bundled("classic/knapsack")?.latex(&Options::new())?;
    /// assert!(latex.contains(r"\sum"));
    /// # Ok::<(), puzzlemip::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text has a fault, or is an LP or MPS file.
    pub fn latex(&self, options: &Options) -> Result<String, Error> {
        if Format::of_source(self).is_some() {
            let message = "an LP or MPS file has no sums or sets, so it cannot be written as LaTeX";
            return Err(Error::invalid(message).in_file(&self.name));
        }
        latex(self, &options.settings.limits)
    }
}

impl Export {
    /// Writes the file, in pieces that are large enough to need no buffer.
    ///
    /// # Errors
    ///
    /// Those of `out`.
    pub fn write(&self, mut out: impl io::Write) -> io::Result<()> {
        self.format.write(self.document.model(), &self.mip, &mut out)
    }

    /// How many rows, columns and nonzeros it has.
    pub fn size(&self) -> Size {
        self.size
    }

    /// What other programs are known to get wrong about such a file.
    pub fn caveat(&self) -> Option<&str> {
        self.format.caveat(&self.mip)
    }
}
