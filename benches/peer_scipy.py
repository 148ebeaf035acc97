"""The overlap search with SciPy's `fftconvolve`, on all cores and on the same compact lattice as ours."""

import numpy as np
from instances import Data
from scipy import fft, signal


def overlap(data: Data, _seed: int) -> float:
    triangle = np.tri(data["n"])
    with fft.set_workers(-1):
        # Correlation with the inverted triangle is convolution with the upright one.
        kept = signal.fftconvolve(triangle, triangle).max()
    return float(triangle.sum() - round(kept))
