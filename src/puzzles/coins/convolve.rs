//! The convolution of two pictures of small integers, row by row: directly, or by FFT in
//! near-linear time.
//!
//! A picture is kept as the jumps between its values, so the direct sum is quick on long runs:
//!
//! ```text
//! values   1 1 1 0     1 1 0      convolve to   1 2 2 1
//! jumps    1 0 0 -1    1 0 -1     convolve to   1 0 -1 -1 0 1
//!                                 summed once   1 1 0 -1
//!                                 summed twice  1 2 2 1
//! ```

use super::fft::Spectra;
use super::shape::{Run, Shape};
use crate::base::control::Control;
use crate::base::error::Result;

/// An entry of the FFT's result costs about as much as this many products in the direct sum.
const FFT_COST: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Direct,
    Fft,
}

/// A picture as differences: in each row, the columns at which the value jumps, and by how much.
pub struct Raster {
    pub width: usize,
    pub rows: Vec<Vec<(usize, i32)>>,
}

pub enum Convolution<'a> {
    Direct(&'a Raster, &'a Raster),
    Fft(Spectra),
}

impl Raster {
    /// The weighted runs, within the bounding box of `area`.
    pub fn of(area: &Shape, runs: impl Iterator<Item = (Run, i32)>) -> Self {
        let [top, left] = area.corner();
        let [height, width] = area.size();
        let mut rows = vec![Vec::new(); height as usize];
        for (run, weight) in runs.filter(|&(_, weight)| weight != 0) {
            let jumps = &mut rows[(run.row - top) as usize];
            jumps.push(((run.first - left) as usize, weight));
            jumps.push(((run.last + 1 - left) as usize, -weight));
        }
        Self { width: width as usize, rows }
    }

    /// Turned by 180°. Convolving with the turned picture lays the picture itself on at every
    /// offset.
    pub fn turned(mut self) -> Self {
        self.rows.reverse();
        for (column, jump) in self.rows.iter_mut().flatten() {
            *column = self.width - *column;
            *jump = -*jump;
        }
        self
    }

    fn jumps(&self) -> usize {
        self.rows.iter().map(Vec::len).sum()
    }
}

impl<'a> Convolution<'a> {
    /// Without a `technique`, the quicker one is used.
    pub fn new(
        a: &'a Raster,
        b: &'a Raster,
        technique: Option<Technique>,
        control: &Control,
    ) -> Result<Self> {
        let entries = (a.rows.len() + b.rows.len()) * (a.width + b.width);
        let products = (a.jumps() + a.rows.len()).saturating_mul(b.jumps() + b.rows.len());
        let quicker =
            if products < FFT_COST * entries { Technique::Direct } else { Technique::Fft };
        Ok(match technique.unwrap_or(quicker) {
            Technique::Direct => Self::Direct(a, b),
            Technique::Fft => Self::Fft(Spectra::of_convolution(a, b, control)?),
        })
    }

    pub fn row(&self, index: usize) -> Result<Vec<i32>> {
        match self {
            Self::Direct(a, b) => Ok(direct_row(a, b, index)),
            Self::Fft(spectra) => spectra.row(index),
        }
    }
}

/// The differences convolve to the second differences of the result, so a run costs the same at
/// any length.
fn direct_row(a: &Raster, b: &Raster, index: usize) -> Vec<i32> {
    let mut row = vec![0; a.width + b.width + 1];
    // The rows of `a` that have a partner in `b`: the two indices add up to `index`.
    let first = (index + 1).saturating_sub(b.rows.len());
    let end = a.rows.len().min(index + 1);
    for a_row in first..end {
        for &(a_column, a_jump) in &a.rows[a_row] {
            for &(b_column, b_jump) in &b.rows[index - a_row] {
                row[a_column + b_column] += a_jump * b_jump;
            }
        }
    }
    row.truncate(a.width + b.width - 1);
    let mut slope = 0;
    let mut value = 0;
    for entry in &mut row {
        slope += *entry;
        value += slope;
        *entry = value;
    }
    row
}
