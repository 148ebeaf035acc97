//! The convolution of two pictures of small integers, row by row: directly, or by FFT in near-linear time.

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
        let ([top, left], [height, width]) = (area.corner(), area.size());
        let mut rows = vec![Vec::new(); height as usize];
        for (run, weight) in runs.filter(|&(_, weight)| weight != 0) {
            let jumps = [((run.first - left) as usize, weight), ((run.last + 1 - left) as usize, -weight)];
            rows[(run.row - top) as usize].extend(jumps);
        }
        Self { width: width as usize, rows }
    }

    /// Turned by 180°. Convolving with the turned picture lays the picture itself on at every offset.
    pub fn turned(mut self) -> Self {
        self.rows.reverse();
        for (column, jump) in self.rows.iter_mut().flatten() {
            (*column, *jump) = (self.width - *column, -*jump);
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
        let quicker = if products < FFT_COST * entries { Technique::Direct } else { Technique::Fft };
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

/// The differences convolve to the second differences of the result, so a run costs the same at any length.
fn direct_row(a: &Raster, b: &Raster, index: usize) -> Vec<i32> {
    let mut row = vec![0; a.width + b.width + 1];
    for own in (index + 1).saturating_sub(b.rows.len())..a.rows.len().min(index + 1) {
        for &(column, jump) in &a.rows[own] {
            b.rows[index - own].iter().for_each(|&(offset, other)| row[column + offset] += jump * other);
        }
    }
    row.truncate(a.width + b.width - 1);
    let (mut slope, mut value) = (0, 0);
    for entry in &mut row {
        slope += *entry;
        value += slope;
        *entry = value;
    }
    row
}
