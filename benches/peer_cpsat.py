"""OR-Tools CP-SAT, with its own constraints where it has them, and its default of one worker a core."""

import itertools

from instances import Data, coin_grid
from ortools.sat.python import cp_model


def optimum(model: cp_model.CpModel, data: Data, seed: int) -> float | Data:
    """If the data's `time_limit` stops the solver, this is its incumbent and its bound."""
    solver = cp_model.CpSolver()
    solver.parameters.random_seed = seed
    solver.parameters.max_time_in_seconds = data.get("time_limit", float("inf"))
    status = solver.solve(model)
    if status == cp_model.OPTIMAL:
        return float(solver.objective_value)
    if status not in (cp_model.FEASIBLE, cp_model.UNKNOWN):
        raise RuntimeError("CP-SAT found no optimum")
    incumbent = solver.objective_value if status == cp_model.FEASIBLE else None
    return {"objective": incumbent, "bound": solver.best_objective_bound}


def coins(data: Data, seed: int) -> float | Data:
    cells, start, placements = coin_grid(data["n"])
    model = cp_model.CpModel()
    x = {cell: model.new_bool_var("") for cell in cells}
    chosen = [model.new_bool_var("") for _ in placements]
    for literal, placement in zip(chosen, placements, strict=True):
        model.add_bool_and(x[cell] for cell in placement).only_enforce_if(literal)
    model.add_bool_or(chosen)
    model.add(sum(x.values()) == len(start))
    model.maximize(sum(x[cell] for cell in start))
    return optimum(model, data, seed)


def job_shop(data: Data, seed: int) -> float | Data:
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
    return optimum(model, data, seed)


def project(data: Data, seed: int) -> float | Data:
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
    return optimum(model, data, seed)


def strip_packing(data: Data, seed: int) -> float | Data:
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
    return optimum(model, data, seed)


def fixed_charge(data: Data, seed: int) -> float | Data:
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
    return optimum(model, data, seed)


def one_machine(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    horizon = max(data["release"]) + sum(data["time"])
    finish = model.new_int_var(0, horizon + max(data["time"]) + max(data["delivery"]), "")
    jobs = []
    for release, time, delivery in zip(data["release"], data["time"], data["delivery"], strict=True):
        start = model.new_int_var(release, horizon, "")
        jobs.append(model.new_fixed_size_interval_var(start, time, ""))
        model.add(start + time + delivery <= finish)
    model.add_no_overlap(jobs)
    model.minimize(finish)
    return optimum(model, data, seed)


def golomb(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    longest = len(data["i"]) ** 2
    marks = [model.new_int_var(0, longest, "") for _ in data["i"]]
    model.add(marks[0] == 0)
    for before, after in itertools.pairwise(marks):
        model.add(before < after)
    gaps = []
    for before, after in itertools.combinations(marks, 2):
        gaps.append(model.new_int_var(0, longest, ""))
        model.add(gaps[-1] == after - before)
    model.add_all_different(gaps)
    model.minimize(marks[-1])
    return optimum(model, data, seed)


def tour(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    arcs = [(i, j, model.new_bool_var("")) for i, j in itertools.permutations(range(len(data["i"])), 2)]
    model.add_circuit(arcs)
    model.minimize(sum(data["km"][i][j] * is_taken for i, j, is_taken in arcs))
    return optimum(model, data, seed)


def flexible_shop(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    horizon = sum(max(step) for job in data["time"] for step in job)
    span = model.new_int_var(0, horizon, "")
    tasks: list[list[cp_model.IntervalVar]] = [[] for _ in data["m"]]
    for job in data["time"]:
        starts = [model.new_int_var(0, horizon, "") for _ in job]
        for times, start, following in zip(job, starts, [*starts[1:], span], strict=True):
            on = {machine: model.new_bool_var("") for machine, time in enumerate(times) if time > 0}
            model.add_exactly_one(on.values())
            model.add(start + sum(times[machine] * is_on for machine, is_on in on.items()) <= following)
            for machine, is_on in on.items():
                tasks[machine].append(model.new_optional_fixed_size_interval_var(start, times[machine], is_on, ""))
    for intervals in tasks:
        model.add_no_overlap(intervals)
    model.minimize(span)
    return optimum(model, data, seed)


def quadratic_assignment(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    count = len(data["i"])
    far = [(a, b, each) for a, row in enumerate(data["far"]) for b, each in enumerate(row) if a != b]
    sites = [model.new_int_var(0, count - 1, "") for _ in range(count)]
    model.add_all_different(sites)
    costs = []
    for i, j in itertools.combinations(range(count), 2):
        if data["flow"][i][j]:
            distance = model.new_int_var(0, max(map(max, data["far"])), "")
            model.add_allowed_assignments([sites[i], sites[j], distance], far)
            costs.append(data["flow"][i][j] * distance)
    model.minimize(sum(costs))
    return optimum(model, data, seed)


def magic_square(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    n = len(data["i"])
    rows = [[model.new_int_var(1, n * n, "") for _ in range(n)] for _ in range(n)]
    model.add(rows[0][0] == data["corner"])
    model.add_all_different(cell for row in rows for cell in row)
    diagonals = [[rows[i][i] for i in range(n)], [rows[i][n - 1 - i] for i in range(n)]]
    for line in [*rows, *zip(*rows, strict=True), *diagonals]:
        model.add(sum(line) == n * (n * n + 1) // 2)
    return optimum(model, data, seed)


def bin_packing(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    used = [model.new_bool_var("") for _ in data["b"]]
    put = [[model.new_bool_var("") for _ in used] for _ in data["i"]]
    for choices in put:
        model.add_exactly_one(choices)
    for b, is_used in enumerate(used):
        model.add(sum(size * row[b] for size, row in zip(data["size"], put, strict=True)) <= data["room"] * is_used)
    model.minimize(sum(used))
    return optimum(model, data, seed)


def roster(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    nurses, days, shifts = range(len(data["n"])), range(len(data["d"])), range(3)
    works = {key: model.new_bool_var("") for key in itertools.product(nurses, days, shifts)}
    for d, s in itertools.product(days, shifts):
        model.add(sum(works[n, d, s] for n in nurses) >= data["need"][d][s])
    for n in nurses:
        model.add(sum(works[n, d, s] for d in days for s in shifts) <= 10)
        model.add(sum(works[n, d, 2] for d in days) <= 4)
        for d in days:
            model.add_at_most_one(works[n, d, s] for s in shifts)
        for d in days[1:]:
            model.add_bool_and(~works[n, d, 0], ~works[n, d, 1]).only_enforce_if(works[n, d - 1, 2])
    model.minimize(sum(data["dislike"][n][d][s] * is_on for (n, d, s), is_on in works.items()))
    return optimum(model, data, seed)


def tardiness(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    horizon = sum(data["time"])
    jobs, fines = [], []
    for time, due, fine in zip(data["time"], data["due"], data["fine"], strict=True):
        start, delay = model.new_int_var(0, horizon, ""), model.new_int_var(0, horizon + time, "")
        jobs.append(model.new_fixed_size_interval_var(start, time, ""))
        model.add_max_equality(delay, [0, start + time - due])
        fines.append(fine * delay)
    model.add_no_overlap(jobs)
    model.minimize(sum(fines))
    return optimum(model, data, seed)


def colouring(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    colours = [model.new_int_var(1, len(data["i"]), "") for _ in data["i"]]
    for i, j in data["edge"]:
        model.add(colours[i - 1] != colours[j - 1])
    most = model.new_int_var(1, len(colours), "")
    model.add_max_equality(most, colours)
    model.minimize(most)
    return optimum(model, data, seed)


def facilities(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    serves = [[model.new_bool_var("") for _ in data["c"]] for _ in data["d"]]
    costs = []
    for d, row in enumerate(serves):
        is_open = model.new_bool_var("")
        for is_served in row:
            model.add_implication(is_served, is_open)
        model.add(cp_model.LinearExpr.weighted_sum(row, data["demand"]) <= data["room"][d])
        costs.append(data["rent"][d] * is_open + cp_model.LinearExpr.weighted_sum(row, data["cost"][d]))
    for column in zip(*serves, strict=True):
        model.add_exactly_one(column)
    model.minimize(sum(costs))
    return optimum(model, data, seed)


class Counter(cp_model.CpSolverSolutionCallback):  # type: ignore[misc]  # The checks do not install OR-Tools.
    solutions = 0

    def on_solution_callback(self) -> None:
        self.solutions += 1


def place_queens(model: cp_model.CpModel, count: int) -> list[cp_model.IntVar]:
    columns = [model.new_int_var(1, count, "") for _ in range(count)]
    for slope in (-1, 0, 1):
        model.add_all_different(column + slope * row for row, column in enumerate(columns))
    return columns


def queens(data: Data, seed: int) -> float | Data:
    model = cp_model.CpModel()
    model.add(place_queens(model, len(data["i"]))[0] == data["first"])
    return optimum(model, data, seed)


def count_queens(data: Data, seed: int) -> float:
    model = cp_model.CpModel()
    place_queens(model, data["n"])
    solver, counter = cp_model.CpSolver(), Counter()
    solver.parameters.random_seed = seed
    solver.parameters.enumerate_all_solutions = True
    if solver.solve(model, counter) != cp_model.OPTIMAL:
        raise RuntimeError("CP-SAT did not finish")
    return counter.solutions
