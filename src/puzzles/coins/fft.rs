//! Convolution by a two-dimensional FFT of real input, on all cores.

use std::sync::Arc;

use rayon::prelude::*;
use realfft::num_complex::Complex64;
use realfft::{ComplexToReal, RealFftPlanner};

use super::convolve::Raster;
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};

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
    /// Rows of padding are never stored: one buffer holds the spectra of both inputs' rows, then the result's.
    pub fn of_convolution(a: &Raster, b: &Raster, control: &Control) -> Result<Self> {
        let width = a.width + b.width - 1;
        let (length, depth) = (2 * smooth(width / 2 + 1), smooth(a.rows.len() + b.rows.len()));
        let mut planner = RealFftPlanner::<f64>::new();
        let forward = planner.plan_fft_forward(length);
        let spectrum = |jumps: &Vec<(usize, i32)>| {
            let (mut real, mut spectrum) = (forward.make_input_vec(), forward.make_output_vec());
            jumps.iter().for_each(|&(column, jump)| real[column] += f64::from(jump));
            (1..=a.width.max(b.width)).for_each(|column| real[column] += real[column - 1]);
            forward.process(&mut real, &mut spectrum).map(|()| spectrum).map_err(|_| imprecise())
        };
        let mut rows = a.rows.par_iter().chain(&b.rows).map(spectrum).collect::<Result<Vec<_>>>()?;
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
        let (mut spectrum, mut real) = (self.rows[index].clone(), self.inverse.make_output_vec());
        (spectrum[0].im, spectrum[real.len() / 2].im) = (0.0, 0.0);
        let mut is_exact = self.inverse.process(&mut spectrum, &mut real).is_ok();
        let rounded = real[..self.width].iter().map(|value| value * self.scale).map(|value| {
            let whole = (value + 0.5f64.copysign(value)) as i32;
            is_exact &= (value - f64::from(whole)).abs() < 0.01;
            whole
        });
        let row = rounded.collect();
        if is_exact { Ok(row) } else { Err(imprecise()) }
    }
}

/// In each column, replaces the entries by the convolution of the first `split` with the rest.
fn convolve_columns(
    spectra: &mut [Vec<Complex64>],
    split: usize,
    depth: usize,
    control: &Control,
) -> Result<()> {
    let mut planner = rustfft::FftPlanner::<f64>::new();
    let (forward, inverse) = (planner.plan_fft_forward(depth), planner.plan_fft_inverse(depth));
    let mut bands: Vec<Vec<&mut [Complex64]>> =
        (0..spectra[0].len().div_ceil(BAND)).map(|_| Vec::with_capacity(spectra.len())).collect();
    for row in spectra {
        bands.iter_mut().zip(row.chunks_mut(BAND)).for_each(|(band, piece)| band.push(piece));
    }
    let zeros = |length: usize| vec![Complex64::ZERO; length];
    let buffers = || {
        (
            zeros(BAND * depth),
            zeros(BAND * depth),
            zeros(forward.get_inplace_scratch_len().max(inverse.get_inplace_scratch_len())),
        )
    };
    bands.into_par_iter().try_for_each_init(buffers, |(first, second, scratch), mut band| {
        for (columns, pieces) in [(&mut *first, &band[..split]), (&mut *second, &band[split..])] {
            columns.chunks_mut(depth).for_each(|column| column[pieces.len()..].fill(Complex64::ZERO));
            for (row, piece) in pieces.iter().enumerate() {
                piece.iter().enumerate().for_each(|(column, &value)| columns[column * depth + row] = value);
            }
            forward.process_with_scratch(&mut columns[..pieces[0].len() * depth], scratch);
        }
        first.iter_mut().zip(second.iter()).for_each(|(a, b)| *a *= b);
        inverse.process_with_scratch(&mut first[..band[0].len() * depth], scratch);
        for (row, piece) in band.iter_mut().enumerate() {
            piece.iter_mut().enumerate().for_each(|(column, value)| *value = first[column * depth + row]);
        }
        control.check("searching")
    })
}

/// The least length from `least` on that has no prime factor above 5.
fn smooth(least: usize) -> usize {
    let rest = |length: usize| {
        [2, 3, 5].iter().fold(length, |rest, &prime| {
            std::iter::successors(Some(rest), |rest| (rest % prime == 0).then(|| rest / prime))
                .last()
                .unwrap_or(1)
        })
    };
    (least.max(1)..).find(|&length| rest(length) == 1).unwrap_or(least)
}
