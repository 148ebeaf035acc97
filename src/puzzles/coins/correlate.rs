//! Cross-correlation of two small-integer rasters: directly, or by FFT in near-linear time.

use rayon::prelude::*;
use realfft::RealFftPlanner;
use realfft::num_complex::Complex64;

use super::shape::{Run, Shape};
use crate::base::control::Control;
use crate::base::error::{Error, ErrorKind, Result};

/// Columns are transformed this many at a time, so that each cache line is used whole.
const BAND: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Technique {
    Direct,
    Fft,
}

pub struct Raster<T = i8> {
    pub width: usize,
    pub values: Vec<T>,
}

impl Raster {
    /// The weighted runs, within the bounding box of `area`.
    pub fn of(area: &Shape, runs: impl Iterator<Item = (Run, i8)>) -> Self {
        let ([top, left], [height, width]) = (area.corner(), area.size());
        let mut values = vec![0; (height * width) as usize];
        for (run, weight) in runs {
            values[((run.row - top) * width + run.first - left) as usize..][..run.len() as usize]
                .fill(weight);
        }
        Self { width: width as usize, values }
    }

    fn height(&self) -> usize {
        self.values.len() / self.width
    }

    fn nonzeros(&self) -> impl Iterator<Item = (usize, usize, i32)> {
        let cells = self.values.iter().enumerate().filter(|(_, value)| **value != 0);
        cells.map(|(index, &value)| (index / self.width, index % self.width, value.into()))
    }

    /// Entry (r, c) is the sum of products when the stencil's last cell lies on our cell (r, c).
    pub fn correlate(
        &self,
        stencil: &Raster,
        technique: Option<Technique>,
        control: &Control,
    ) -> Result<Raster<i32>> {
        control.check("searching")?;
        let (height, width) = (self.height() + stencil.height() - 1, self.width + stencil.width - 1);
        let mut sums = Raster { width, values: vec![0; height * width] };
        let count = |raster: &Raster| raster.values.iter().filter(|&&value| value != 0).count();
        let is_sparse = count(self).saturating_mul(count(stencil)) < 30 * sums.values.len();
        // Correlation is convolution with the stencil turned by 180°.
        let turned = Raster { width: stencil.width, values: stencil.values.iter().rev().copied().collect() };
        match technique.unwrap_or(if is_sparse { Technique::Direct } else { Technique::Fft }) {
            Technique::Direct => self.convolve_directly(&turned, &mut sums),
            Technique::Fft => self.convolve_by_fft(&turned, &mut sums, control)?,
        }
        Ok(sums)
    }

    fn convolve_directly(&self, other: &Raster, sums: &mut Raster<i32>) {
        let others: Vec<_> = other.nonzeros().collect();
        for (row, column, a) in self.nonzeros() {
            others.iter().for_each(|&(down, right, b)| {
                sums.values[(row + down) * sums.width + column + right] += a * b
            });
        }
    }

    /// Rows of padding are never stored: one buffer holds the spectra of both inputs' rows, then the result's.
    fn convolve_by_fft(&self, other: &Raster, sums: &mut Raster<i32>, control: &Control) -> Result<()> {
        let rows = self.height() + other.height();
        let (length, depth) = (2 * smooth(sums.width.div_ceil(2)), smooth(rows));
        let mut planner = RealFftPlanner::<f64>::new();
        let (forward, inverse) = (planner.plan_fft_forward(length), planner.plan_fft_inverse(length));
        let failed = || Error::new(ErrorKind::Unverified, "the FFT lost too much precision");

        let inputs = self.values.par_chunks(self.width).chain(other.values.par_chunks(other.width));
        let buffers = || (forward.make_input_vec(), forward.make_scratch_vec());
        let spectra = inputs.map_init(buffers, |(real, scratch), row| {
            let mut spectrum = forward.make_output_vec();
            real.iter_mut().zip(row).for_each(|(real, &value)| *real = value.into());
            real[row.len()..].fill(0.0);
            forward.process_with_scratch(real, &mut spectrum, scratch).ok().map(|()| spectrum)
        });
        let mut spectra: Vec<Vec<Complex64>> = spectra.collect::<Option<_>>().ok_or_else(failed)?;
        convolve_columns(&mut spectra, self.height(), depth, control)?;

        let scale = 1.0 / (length * depth) as f64;
        let buffers = || (inverse.make_output_vec(), inverse.make_scratch_vec());
        let rows = sums.values.par_chunks_mut(sums.width).zip(spectra).map_init(
            buffers,
            |(real, scratch), (row, mut spectrum)| {
                (spectrum[0].im, spectrum[length / 2].im) = (0.0, 0.0);
                let mut exact = inverse.process_with_scratch(&mut spectrum, real, scratch).is_ok();
                for (sum, value) in row.iter_mut().zip(real.iter().map(|value| value * scale)) {
                    *sum = (value + 0.5f64.copysign(value)) as i32;
                    exact &= (value - f64::from(*sum)).abs() < 0.01;
                }
                exact
            },
        );
        if rows.all(|exact| exact) { Ok(()) } else { Err(failed()) }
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
            columns.fill(Complex64::ZERO);
            for (row, piece) in pieces.iter().enumerate() {
                piece.iter().enumerate().for_each(|(column, &value)| columns[column * depth + row] = value);
            }
            forward.process_with_scratch(columns, scratch);
        }
        first.iter_mut().zip(second.iter()).for_each(|(a, b)| *a *= b);
        inverse.process_with_scratch(first, scratch);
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
