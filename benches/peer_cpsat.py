"""OR-Tools CP-SAT, with its own constraints where it has them, and its default of one worker a core."""

from instances import Data, coin_grid
from ortools.sat.python import cp_model


def optimum(model: cp_model.CpModel, seed: int) -> float:
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = seed
    if solver.solve(model) != cp_model.OPTIMAL:
        raise RuntimeError("CP-SAT found no optimum")
    return float(solver.objective_value)


def coins(data: Data, seed: int) -> float:
    cells, start, placements = coin_grid(data["n"])
    model = cp_model.CpModel()
    x = {cell: model.new_bool_var("") for cell in cells}
    chosen = [model.new_bool_var("") for _ in placements]
    for literal, placement in zip(chosen, placements, strict=True):
        model.add_bool_and(x[cell] for cell in placement).only_enforce_if(literal)
    model.add_bool_or(chosen)
    model.add(sum(x.values()) == len(start))
    model.maximize(sum(x[cell] for cell in start))
    return optimum(model, seed)


def job_shop(data: Data, seed: int) -> float:
    model = cp_model.CpModel()
    horizon = sum(map(sum, data["time"]))
    span = model.new_int_var(0, horizon, "")
    tasks: dict[int, list[cp_model.IntervalVar]] = {machine: [] for machine in data["s"]}
    for machines, times in zip(data["machine"], data["time"], strict=True):
        starts = [model.new_int_var(0, horizon, "") for _ in times]
        for machine, start, time, following in zip(machines, starts, times, [*starts[1:], span], strict=True):
            tasks[machine].append(model.new_fixed_size_interval_var(start, time, ""))
            model.add(start + time <= following)
    for intervals in tasks.values():
        model.add_no_overlap(intervals)
    model.minimize(span)
    return optimum(model, seed)


def project(data: Data, seed: int) -> float:
    model = cp_model.CpModel()
    days, horizon = data["days"], sum(data["days"])
    starts = [model.new_int_var(0, horizon - length, "") for length in days]
    tasks = [model.new_fixed_size_interval_var(start, length, "") for start, length in zip(starts, days, strict=True)]
    for first, second in data["before"]:
        model.add(starts[first - 1] + days[first - 1] <= starts[second - 1])
    for resource, room in enumerate(data["room"]):
        model.add_cumulative(tasks, [needs[resource] for needs in data["needs"]], room)
    finish = model.new_int_var(0, horizon, "")
    for task in tasks:
        model.add(task.end_expr() <= finish)
    model.minimize(finish)
    return optimum(model, seed)


def strip_packing(data: Data, seed: int) -> float:
    model = cp_model.CpModel()
    longest = sum(data["long"])
    length = model.new_int_var(0, longest, "")
    along, across = [], []
    for long, wide in zip(data["long"], data["wide"], strict=True):
        x, y = model.new_int_var(0, longest - long, ""), model.new_int_var(0, data["width"] - wide, "")
        along.append(model.new_fixed_size_interval_var(x, long, ""))
        across.append(model.new_fixed_size_interval_var(y, wide, ""))
        model.add(x + long <= length)
    model.add_no_overlap_2d(along, across)
    model.minimize(length)
    return optimum(model, seed)


def fixed_charge(data: Data, seed: int) -> float:
    model = cp_model.CpModel()
    ship = [[model.new_int_var(0, min(supply, demand), "") for demand in data["demand"]] for supply in data["supply"]]
    costs = []
    for i, row in enumerate(ship):
        model.add(sum(row) <= data["supply"][i])
        for j, amount in enumerate(row):
            used = model.new_bool_var("")
            model.add(amount == 0).only_enforce_if(~used)
            costs.append(data["cost"][i][j] * amount + data["charge"][i][j] * used)
    for j, demand in enumerate(data["demand"]):
        model.add(sum(row[j] for row in ship) >= demand)
    model.minimize(sum(costs))
    return optimum(model, seed)


class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]  # The checks do not install OR-Tools.
    solutions = 0

    def on_solution_callback(self) -> None:
        self.solutions += 1


def queens(data: Data, seed: int) -> float:
    model = cp_model.CpModel()
    columns = [model.new_int_var(1, data["n"], "") for _ in range(data["n"])]
    for slope in (-1, 0, 1):
        model.add_all_different(column + slope * row for row, column in enumerate(columns))
    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.random_seed = seed
    solver.parameters.enumerate_all_solutions = True
    if solver.solve(model, counter) != cp_model.OPTIMAL:
        raise RuntimeError("CP-SAT did not finish")
    return counter.solutions
