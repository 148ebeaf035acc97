"""The overlap search with SciPy's `fftconvolve`, on all cores and on the same compact lattice as ours."""

from pathlib import Path

import numpy as np
from instances import Data
from scipy import fft, signal


def overlap(data: Data, _seed: int) -> float:
    if "picture" in data:
        lines = Path(data["picture"]).read_bytes().split()
        coins = (np.array([np.frombuffer(line, np.uint8) for line in lines]) == ord("o")).astype(float)
    else:
        coins = np.tri(data["n"])
    with fft.set_workers(-1):
        # Correlation with the inverted shape is convolution with the upright one.
        kept = signal.fftconvolve(coins, coins).max()
    return float(coins.sum() - round(kept))
