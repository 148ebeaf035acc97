//! Convolution by a two-dimensional FFT of real input, on all cores.
//!
//! Two rasters go in, and their convolution comes out a row at a time, in whole numbers. The
//! transform turns a convolution into a product, so the work is near-linear in the area:
//!
//! ```text
//! 1. transform each row of both rasters               row_spectrum
//! 2. in each column: transform, multiply, and undo    convolve_columns
//! 3. undo the transform of a row, and round it        Spectra::row
//! ```

use std::sync::Arc;

use realfft::num_complex::Complex64;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::{Fft, FftPlanner};

use super::convolve::Raster;
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::tolerance::WHOLE_AFTER_FFT;

/// Columns are transformed this many at a time, so that each cache line is used whole.
const BAND: usize = 8;

/// The spectrum of each row of a convolution.
pub struct Spectra {
    rows: Vec<Vec<Complex64>>,
    inverse: Arc<dyn ComplexToReal<f64>>,
    scale: f64,
    width: usize,
}

fn imprecise() -> Error {
    Error::new(ErrorKind::Unverified, "the FFT lost too much precision")
}

impl Spectra {
    /// Rows of padding are never stored: one buffer holds the spectra of both inputs' rows, then
    /// the result's.
    pub fn of_convolution(a: &Raster, b: &Raster, control: &Control) -> Result<Self> {
        let width = a.width + b.width - 1;
        // The sides of the transform leave room for the whole result, so that none wraps round.
        let length = 2 * next_smooth(width / 2 + 1);
        let depth = next_smooth(a.rows.len() + b.rows.len());
        let mut planner = RealFftPlanner::<f64>::new();
        let forward = planner.plan_fft_forward(length);
        let widest = a.width.max(b.width);
        let inputs = a.rows.iter().chain(&b.rows).collect();
        let spectra = control.host.map(inputs, |jumps| row_spectrum(&*forward, jumps, widest));
        let mut rows = spectra.into_iter().collect::<Result<Vec<_>>>()?;
        convolve_columns(&mut rows, a.rows.len(), depth, control)?;
        Ok(Self {
            rows,
            inverse: planner.plan_fft_inverse(length),
            scale: 1.0 / (length * depth) as f64,
            width,
        })
    }

    /// One row, in whole numbers. It is an error if any entry is not close to one.
    pub fn row(&self, index: usize) -> Result<Vec<i32>> {
        let mut spectrum = self.rows[index].clone();
        let mut real = self.inverse.make_output_vec();
        // Both ends of a real row's spectrum are real, and the inverse allows no rounding error.
        spectrum[0].im = 0.0;
        spectrum[real.len() / 2].im = 0.0;
        let mut is_exact = self.inverse.process(&mut spectrum, &mut real).is_ok();
        let mut row = vec![0_i32; self.width];
        for (whole, &unscaled) in row.iter_mut().zip(&real[..self.width]) {
            let value = unscaled * self.scale;
            *whole = (value + 0.5f64.copysign(value)) as i32;
            is_exact &= (value - f64::from(*whole)).abs() < WHOLE_AFTER_FFT;
        }
        if is_exact { Ok(row) } else { Err(imprecise()) }
    }
}

/// Adds up a row's jumps into its values, and transforms those.
fn row_spectrum(
    forward: &dyn RealToComplex<f64>,
    jumps: &[(usize, i32)],
    width: usize,
) -> Result<Vec<Complex64>> {
    let mut real = forward.make_input_vec();
    let mut spectrum = forward.make_output_vec();
    for &(column, jump) in jumps {
        real[column] += f64::from(jump);
    }
    for column in 0..width {
        real[column + 1] += real[column];
    }
    forward.process(&mut real, &mut spectrum).map_err(|_| imprecise())?;
    Ok(spectrum)
}

/// In each column, replaces the entries by the convolution of the first `split` with the rest.
fn convolve_columns(
    spectra: &mut [Vec<Complex64>],
    split: usize,
    depth: usize,
    control: &Control,
) -> Result<()> {
    let fft = ColumnFft::new(depth);
    let convolve = |buffers: &mut _, mut band: Vec<_>| {
        control.check("searching").map(|()| fft.convolve(&mut band, split, buffers))
    };
    control.host.map_with(bands(spectra), || fft.buffers(), convolve).into_iter().collect()
}

/// Cuts the rows into bands of columns. A band holds one piece of each row.
fn bands(rows: &mut [Vec<Complex64>]) -> Vec<Vec<&mut [Complex64]>> {
    let count = rows[0].len().div_ceil(BAND);
    let mut bands: Vec<Vec<&mut [Complex64]>> =
        (0..count).map(|_| Vec::with_capacity(rows.len())).collect();
    for row in rows {
        for (band, piece) in bands.iter_mut().zip(row.chunks_mut(BAND)) {
            band.push(piece);
        }
    }
    bands
}

/// The transforms of columns that are padded to `depth` entries.
struct ColumnFft {
    forward: Arc<dyn Fft<f64>>,
    inverse: Arc<dyn Fft<f64>>,
    depth: usize,
}

/// A worker's room for one band of each input, column after column.
struct Buffers {
    first: Vec<Complex64>,
    second: Vec<Complex64>,
    scratch: Vec<Complex64>,
}

impl ColumnFft {
    fn new(depth: usize) -> Self {
        let mut planner = FftPlanner::<f64>::new();
        let forward = planner.plan_fft_forward(depth);
        let inverse = planner.plan_fft_inverse(depth);
        Self { forward, inverse, depth }
    }

    fn buffers(&self) -> Buffers {
        let scratch_len =
            self.forward.get_inplace_scratch_len().max(self.inverse.get_inplace_scratch_len());
        Buffers {
            first: vec![Complex64::ZERO; BAND * self.depth],
            second: vec![Complex64::ZERO; BAND * self.depth],
            scratch: vec![Complex64::ZERO; scratch_len],
        }
    }

    fn convolve(&self, band: &mut [&mut [Complex64]], split: usize, buffers: &mut Buffers) {
        let depth = self.depth;
        let Buffers { first, second, scratch } = buffers;
        self.transform(&band[..split], first, scratch);
        self.transform(&band[split..], second, scratch);
        for (a, b) in first.iter_mut().zip(second.iter()) {
            *a *= b;
        }
        self.inverse.process_with_scratch(&mut first[..band[0].len() * depth], scratch);
        for (row, piece) in band.iter_mut().enumerate() {
            for (column, value) in piece.iter_mut().enumerate() {
                *value = first[column * depth + row];
            }
        }
    }

    /// Copies pieces of rows into `columns`, pads those with zeros, and transforms them.
    fn transform(
        &self,
        pieces: &[&mut [Complex64]],
        columns: &mut [Complex64],
        scratch: &mut [Complex64],
    ) {
        let depth = self.depth;
        for column in columns.chunks_mut(depth) {
            column[pieces.len()..].fill(Complex64::ZERO);
        }
        for (row, piece) in pieces.iter().enumerate() {
            for (column, &value) in piece.iter().enumerate() {
                columns[column * depth + row] = value;
            }
        }
        self.forward.process_with_scratch(&mut columns[..pieces[0].len() * depth], scratch);
    }
}

/// The least length from `least` on that has no prime factor above 5. The FFT is quick on those.
fn next_smooth(least: usize) -> usize {
    let mut length = least.max(1);
    while !is_smooth(length) {
        length += 1;
    }
    length
}

fn is_smooth(mut length: usize) -> bool {
    for prime in [2, 3, 5] {
        while length.is_multiple_of(prime) {
            length /= prime;
        }
    }
    length == 1
}
