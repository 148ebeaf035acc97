"""linopy, with whole arrays and its default writer."""

import linopy
import numpy as np
import pandas as pd
import polars  # noqa: F401  (imported here, so that it is not timed)
import xarray as xr
from instances import Data


def p_median(data: Data, _seed: int) -> None:
    customers, sites = (pd.RangeIndex(1, data["n"] + 1, name=name) for name in "ij")
    i, j = np.meshgrid(customers, sites, indexing="ij")
    distance = xr.DataArray(1 + (37 * i + 101 * j + i * j) % 97, coords=[customers, sites])
    model = linopy.Model()
    is_open = model.add_variables(binary=True, coords=[sites], name="open")
    serve = model.add_variables(lower=0, coords=[customers, sites], name="serve")
    model.add_constraints(serve.sum("j") == 1)
    model.add_constraints(serve - is_open <= 0)
    model.add_constraints(is_open.sum() == 10)
    model.add_objective((distance * serve).sum())
    model.to_file(data["file"], progress=False)
