"""CPMpy, on HiGHS with one thread and no gap."""

import cpmpy as cp
import highspy  # noqa: F401  (imported here, so that it is not timed)
from instances import Data, coin_grid


def coins(data: Data, seed: int) -> float:
    cells, start, placements = coin_grid(data["n"])
    x = dict(zip(cells, cp.boolvar(shape=len(cells)), strict=True))
    model = cp.Model(
        cp.sum(list(x.values())) == len(start),
        cp.any([cp.all([x[cell] for cell in placement]) for placement in placements]),
        maximize=cp.sum([x[cell] for cell in start]),
    )
    if not model.solve(solver="highs", threads=1, mip_rel_gap=0.0, random_seed=seed):
        raise RuntimeError("CPMpy found no optimum")
    return float(model.objective_value())
