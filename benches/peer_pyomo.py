"""Pyomo, with its GDP disjunctions under the big-M transformation, on HiGHS with one thread and no gap."""

from itertools import combinations

import highspy  # noqa: F401  (imported here, so that it is not timed)
import pyomo.environ as pyo
from instances import Data, coin_grid
from pyomo.gdp import Disjunction


def optimum(model: pyo.ConcreteModel, seed: int) -> float:
    pyo.TransformationFactory("gdp.bigm").apply_to(model)
    options = {"mip_rel_gap": 0.0, "mip_abs_gap": 0.0, "threads": 1, "random_seed": seed}
    pyo.assert_optimal_termination(pyo.SolverFactory("appsi_highs").solve(model, options=options))
    return float(pyo.value(model.goal))


def coins(data: Data, seed: int) -> float:
    cells, start, placements = coin_grid(data["n"])
    model = pyo.ConcreteModel()
    model.x = pyo.Var(cells, within=pyo.Binary)
    model.count = pyo.Constraint(expr=pyo.quicksum(model.x.values()) == len(start))
    model.somewhere = Disjunction(expr=[[model.x[cell] >= 1 for cell in placement] for placement in placements])
    model.goal = pyo.Objective(expr=sum(model.x[cell] for cell in start), sense=pyo.maximize)
    return optimum(model, seed)


def job_shop(data: Data, seed: int) -> float:
    time = {(j, s): value for j, row in enumerate(data["time"]) for s, value in enumerate(row)}
    model = pyo.ConcreteModel()
    model.start = start = pyo.Var(list(time), bounds=(0, sum(time.values())))
    model.span = pyo.Var(bounds=(0, sum(time.values())))
    model.order = pyo.ConstraintList()
    for j, s in time:
        model.order.add(start[j, s] + time[j, s] <= (start[j, s + 1] if (j, s + 1) in time else model.span))
    pairs = [(a, b) for a, b in combinations(time, 2) if data["machine"][a[0]][a[1]] == data["machine"][b[0]][b[1]]]
    orders = [[start[a] + time[a] <= start[b], start[b] + time[b] <= start[a]] for a, b in pairs]
    model.apart = Disjunction(range(len(orders)), rule=lambda _, pair: orders[pair])
    model.goal = pyo.Objective(expr=model.span)
    return optimum(model, seed)


def strip_packing(data: Data, seed: int) -> float:
    long, wide, rectangles = data["long"], data["wide"], range(len(data["i"]))
    model = pyo.ConcreteModel()
    model.x = x = pyo.Var(rectangles, bounds=lambda _, i: (0, sum(long) - long[i]))
    model.y = y = pyo.Var(rectangles, bounds=lambda _, i: (0, data["width"] - wide[i]))
    model.length = pyo.Var(bounds=(0, sum(long)))
    model.inside = pyo.Constraint(rectangles, rule=lambda _, i: x[i] + long[i] <= model.length)
    model.apart = Disjunction(
        list(combinations(rectangles, 2)),
        rule=lambda _, i, j: [
            x[i] + long[i] <= x[j],
            x[j] + long[j] <= x[i],
            y[i] + wide[i] <= y[j],
            y[j] + wide[j] <= y[i],
        ],
    )
    model.goal = pyo.Objective(expr=model.length)
    return optimum(model, seed)


def fixed_charge(data: Data, seed: int) -> float:
    sources, sinks = range(len(data["i"])), range(len(data["j"]))
    model = pyo.ConcreteModel()
    model.ship = ship = pyo.Var(sources, sinks, bounds=lambda _, i, j: (0, min(data["supply"][i], data["demand"][j])))
    model.paid = paid = pyo.Var(sources, sinks, bounds=lambda _, i, j: (0, data["charge"][i][j]))
    model.supply = pyo.Constraint(sources, rule=lambda _, i: sum(ship[i, :]) <= data["supply"][i])
    model.demand = pyo.Constraint(sinks, rule=lambda _, j: sum(ship[:, j]) >= data["demand"][j])
    model.used = Disjunction(sources, sinks, rule=lambda _, i, j: [ship[i, j] <= 0, paid[i, j] >= data["charge"][i][j]])
    model.goal = pyo.Objective(expr=sum(data["cost"][i][j] * ship[i, j] + paid[i, j] for i, j in ship))
    return optimum(model, seed)


def p_median(data: Data, _seed: int) -> None:
    model = pyo.ConcreteModel()
    model.sites = sites = pyo.RangeSet(data["n"])
    model.open = pyo.Var(sites, within=pyo.Binary)
    model.serve = pyo.Var(sites, sites, within=pyo.NonNegativeReals)
    model.served = pyo.Constraint(sites, rule=lambda m, i: sum(m.serve[i, j] for j in sites) == 1)
    model.link = pyo.Constraint(sites, sites, rule=lambda m, i, j: m.serve[i, j] <= m.open[j])
    model.count = pyo.Constraint(expr=sum(model.open[j] for j in sites) == 10)
    model.goal = pyo.Objective(expr=sum((1 + (37 * i + 101 * j + i * j) % 97) * x for (i, j), x in model.serve.items()))
    model.write(data["file"])
