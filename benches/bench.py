"""Runs puzzlemip and its peers in turn on the same work, and prints Markdown tables: `bench.py [SECTION...]`."""

import itertools
import json
import re
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import partial

import browser
import instances
import textbook as problems
from instances import Data
from measure import HERE, PROGRAM, Result, check_agreement, geometric_mean, medians, ours, peer, process, ratio, scratch

import puzzlemip

MODELS = HERE / "models"
SEEDS = range(3)
# Each family's model, and its instances by seed and size. The sizes take HiGHS a few seconds.
FAMILIES: dict[str, tuple[str, Callable[[int, int, int], Data], tuple[int, int]]] = {
    "job_shop": ("classic/job-shop", instances.job_shop, (8, 8)),
    "strip_packing": ("classic/strip-packing", instances.strip_packing, (9, 10)),
    "fixed_charge": (str(MODELS / "fixed-charge.lpl"), instances.fixed_charge, (13, 18)),
}
long_job_shop = partial(instances.job_shop, longest=99)
# The seconds that a textbook model gets. A run without a proof counts as twice as many.
PATIENCE = 10
REACH = (
    "coins 12 --method mip --formulation grid",
    "coins 32 --method mip --formulation placement",
    "coins 64 --method mip --formulation placement",
    "coins 10000 --method mip --formulation hexagon --count",
    "slide 4x4 --method mip --formulation steps",
    "slide 6x6 --method mip --formulation steps",
    "slide 4x4 --method cp --formulation steps",
    "slide 10x10 --method mip --formulation flow",
    "slide 16x16 --method mip --formulation flow",
    "slide 60x60 --method search",
    "hanoi 3 --posts NNN --method mip --formulation steps",
    "hanoi 4 --method mip --formulation steps",
    "hanoi 3 --posts NNN --method cp --formulation steps",
    "hanoi 4 --method cp --formulation steps",
    "hanoi 8 --method mip --formulation flow",
    "hanoi 10 --method mip --formulation flow",
    "hanoi 18 --method search --count",
    "hanoi 100000 --count",
    "hanoi 1000000 --count",
    "hanoi 17 --method formula --moves FILE",
)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def header(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def coin_model(n: int, *flags: str) -> Result:
    return ours("solve", MODELS / "coins.lpl", "--set", f"n={n}", *flags)


def coins() -> None:
    header("rows", "puzzlemip", "without dominance", "CP-SAT", "Pyomo GDP", "CPMpy", "fastest peer / ours", "without")
    for n in (4, 6, 8, 12):
        peers = (partial(peer, name, "coins", {"n": n}) for name in ("cpsat", "pyomo", "cpmpy"))
        own, plain, *theirs = medians(partial(coin_model, n), partial(coin_model, n, "--without=dominance"), *peers)
        fastest = min(theirs, key=lambda result: result.seconds)
        row(n, own, plain, *theirs, ratio(fastest, own), ratio(fastest, plain))


def family_model(family: str, data: Data, *flags: object) -> Result:
    return ours("solve", FAMILIES[family][0], "--data", scratch("data.json", json.dumps(data)), *flags)


def mean_of_rounds(rounds: list[list[Result]]) -> list[Result]:
    for results in rounds:
        check_agreement(results)
    return [geometric_mean(list(column)) for column in zip(*rounds, strict=True)]


def against_cpsat(model: str, work: str, data: Data, seconds: float = PATIENCE) -> list[Result]:
    own = ours("solve", model, "--data", scratch("data.json", json.dumps(data)), "--time-limit", seconds)
    theirs = peer("cpsat", work, data | {"time_limit": seconds})
    check_agreement(result for result in (own, theirs) if is_proved(result))
    return [own, theirs]


def is_proved(result: Result) -> bool:
    return result.report.get("status") == "optimal"


def textbook() -> None:
    def charged(results: tuple[Result, ...]) -> float:
        return statistics.geometric_mean(each.seconds if is_proved(each) else 2 * PATIENCE for each in results)

    header("model", "puzzlemip", "proved", "CP-SAT", "proved", "puzzlemip / CP-SAT", "its worst instance")
    ratios = []
    for problem in problems.PROBLEMS:
        rounds = [against_cpsat(problem.model(), problem.work, problem.instance(seed)) for seed in range(5)]
        own, theirs = zip(*rounds, strict=True)
        ratios.append(charged(own) / charged(theirs))
        worst = max(charged((mine,)) / charged((other,)) for mine, other in rounds)
        sides = ((f"{charged(side):.2g} s", sum(map(is_proved, side))) for side in (own, theirs))
        row(problem.title, *itertools.chain(*sides), f"{ratios[-1]:.2g}", f"{worst:.2g}")
    row("geometric mean", "", "", "", "", f"{statistics.geometric_mean(ratios):.2g}", "")


def large() -> None:
    def outcome(result: Result) -> str:
        if is_proved(result):
            return f"{result.answer:.0f}, proved in {result}"
        best, bound = result.report["objective"], result.report["bound"]
        return "no solution" if best is None else f"{best:.0f}, {best / bound - 1:.1%} above {bound:.0f}"

    header("work", "seed", "puzzlemip", "memory", "CP-SAT")
    for name, work, instance, seconds in (
        ("job shop, 50 by 15", "job_shop", partial(long_job_shop, jobs=50, machines=15), PATIENCE),
        ("job shop, 100 by 20", "job_shop", partial(long_job_shop, jobs=100, machines=20), PATIENCE),
        ("project, 120 tasks", "project", partial(instances.loose_project, tasks=120), PATIENCE),
        ("project, 300 tasks, in 1 s", "project", partial(instances.loose_project, tasks=300), 1),
    ):
        for seed in SEEDS:
            own, theirs = against_cpsat(f"classic/{work.replace('_', '-')}", work, instance(seed), seconds)
            row(name, seed, outcome(own), f"{own.megabytes:.0f} MB", outcome(theirs))


def cross_check() -> None:
    header("model", "default", "without the cross-check", "confirmed")
    for name in ("knapsack", "lot-sizing", "job-shop", "strip-packing", "sudoku", "project"):
        solve = partial(ours, "solve", f"classic/{name}")
        checked, plain = medians(solve, partial(solve, "--without=cross-check"))
        row(f"`classic/{name}`", checked, plain, "yes" if checked.report["confirmed"] else "no")


def scheduling() -> None:
    header("work", "puzzlemip", "its slowest", "CP-SAT", "its slowest", "CP-SAT / ours")
    for name, work, model, instance, size in (
        ("job shops, 10 by 10", "job_shop", "classic/job-shop", long_job_shop, (10, 10)),
        ("strips of 10 rectangles", "strip_packing", "classic/strip-packing", instances.strip_packing, (10, 10)),
        ("projects, 30 tasks by 4 resources", "project", "classic/project", instances.project, (30, 4)),
    ):
        rounds = []
        for data in (instance(number, *size) for number in range(10)):
            solve = partial(ours, "solve", model, "--data", scratch("data.json", json.dumps(data)))
            rounds += [[solve(), peer("cpsat", work, data, seed)] for seed in SEEDS]
        own, cpsat = mean_of_rounds(rounds)
        own_slowest, their_slowest = (max(side, key=lambda run: run.seconds) for side in zip(*rounds, strict=True))
        row(name, own.with_memory(), own_slowest, cpsat, their_slowest, ratio(cpsat, own))
    counting = partial(ours, "solve", MODELS / "queens.lpl", "--count")
    own, cpsat = medians(counting, partial(peer, "cpsat", "count_queens", {"n": 10}))
    row("counting ten queens", own.with_memory(), "", cpsat, "", ratio(cpsat, own))


def choice() -> None:
    def given(model: object, name: str, data: Data) -> list[object]:
        return [model, "--data", scratch(f"{name}.json", json.dumps(data))]

    def exported(name: str, arguments: list[object]) -> list[object]:
        file = scratch(f"{name}.mps")
        ours("export", *arguments, "-o", file)
        return [file]

    fixed = [given(FAMILIES["fixed_charge"][0], f"f{seed}", instances.fixed_charge(seed, 13, 18)) for seed in SEEDS]
    depots = [given("classic/facility-weak", f"d{seed}", instances.facilities(seed, 25, 80)) for seed in SEEDS]
    bags = [given("classic/knapsack", f"k{seed}", instances.knapsack(seed, 300)) for seed in SEEDS]
    works: dict[str, list[list[object]]] = {
        "fixed charge, 13 by 18": fixed,
        "facility location, 25 by 80": depots,
        "knapsack, 300 items": bags,
        "the coin model, 8 to 16 rows": [[MODELS / "coins.lpl", "--set", f"n={n}"] for n in (8, 12, 16)],
        "MPS files of the first three": [exported(f"e{n}", each[0]) for n, each in enumerate((fixed, depots, bags))],
    }
    header("work", "auto", "highs", "auto / highs")
    for name, commands in works.items():
        solves = [partial(ours, "solve", *command) for command in commands]
        auto, highs = mean_of_rounds([medians(solve, partial(solve, "--solver=highs")) for solve in solves])
        row(name, auto.with_memory(), highs, ratio(auto, highs))


def disjunctive() -> None:
    header("model", "puzzlemip on HiGHS", "Pyomo GDP", "CP-SAT", "Pyomo / ours", "CP-SAT / ours")
    for family, (_, instance, size) in FAMILIES.items():
        rounds = []
        for data in (instance(number, *size) for number in range(5)):
            for seed in SEEDS:
                peers = [peer(name, family, data, seed) for name in ("pyomo", "cpsat")]
                rounds.append([family_model(family, data, "--solver=highs", "--seed", seed), *peers])
        own, pyomo, cpsat = mean_of_rounds(rounds)
        row(f"{family.replace('_', ' ')} {size}", own, pyomo, cpsat, ratio(pyomo, own), ratio(cpsat, own))


def median_writers(n: int) -> dict[str, Callable[[], Result]]:
    mathprog = ["-m", str(MODELS / "p-median.mod"), "-d", scratch("n.dat", f"param n := {n};\nend;\n")]
    file = scratch("median.lp")
    return {
        "puzzlemip": partial(ours, "export", MODELS / "p-median.lpl", "--set", f"n={n}", "-o", file),
        "glpsol": lambda: process(["glpsol", *mathprog, "--check", "--wlp", file])[0],
        "linopy": partial(peer, "linopy", "p_median", {"n": n, "file": file}),
        "Pyomo": partial(peer, "pyomo", "p_median", {"n": n, "file": file}),
    }


def build() -> None:
    # Nothing is solved here, so the four writers are held to each other on a small size.
    optima = []
    for write in median_writers(25).values():
        file = scratch("median.lp")
        write()
        optima.append(ours("solve", file))
    check_agreement(optima)
    writers = median_writers(700)
    results = medians(*writers.values())
    header("writer", "time and memory", "theirs / ours")
    for name, result in zip(writers, results, strict=True):
        row(name, result.with_memory(), ratio(result, results[0]))


def overlap_search(shape: object) -> Result:
    return ours("coins", shape, "--method", "search", "--count")


def searches() -> None:
    header("overlap search", "puzzlemip", "SciPy", "SciPy / ours")
    picture = scratch("coins.txt", instances.scattered_coins(2000))
    shapes: dict[str, tuple[object, Data]] = {
        "a triangle of 2,000 rows": (2000, {"n": 2000}),
        "a random picture, 2,000 by 2,000": (f"--start={picture}", {"picture": picture}),
    }
    for name, (shape, data) in shapes.items():
        own, scipy = medians(partial(overlap_search, shape), partial(peer, "scipy", "overlap", data))
        row(name, own.with_memory(), scipy.with_memory(), ratio(scipy, own))
    header("search", "time and memory", "states", "states a second")
    two_gaps = scratch("board.txt", "o" * 9 + "R\n" + ("o" * 10 + "\n") * 8 + ".oooooooo.\n")
    for name, arguments in {
        "slide 200x200": ("slide", "200x200"),
        "slide 10x10, two gaps": ("slide", "--board", two_gaps),
        "hanoi 15 NNN": ("hanoi", 15, "--posts", "NNN"),
    }.items():
        (result,) = medians(partial(ours, *arguments, "--method", "search", "--count"))
        run = result.report["methods"][0]
        row(name, result.with_memory(), f"{run['states']:,}", f"{run['states'] / run['seconds'] / 1e6:.2g} million")


def own_puzzles() -> None:
    header("search", "timed", "puzzlemip", "Python", "Python / ours")
    for name, work, arguments in (
        ("counting peg solitaire", "pegs", ("puzzles/pegs", "--count")),
        ("the hardest 8-puzzle", "eight", (MODELS / "eight.lpl",)),
    ):
        own, theirs = medians(partial(ours, "solve", *arguments, "--method=search"), partial(peer, "python", work, {}))
        for timed, mine, other in (
            ("the whole process", own.seconds, theirs.whole_seconds),
            ("the search alone", own.report["methods"][0]["seconds"], theirs.seconds),
        ):
            row(name, timed, f"{mine:.2g} s", f"{other:.2g} s", f"{other / mine:.2g}x")
    (result,) = medians(partial(ours, "solve", MODELS / "wheels.lpl", "--method=search"))
    row(f"{result.report['methods'][0]['states']:,} positions", "", result.with_memory(), "", "")
    header("method", f"most toads in {PATIENCE} s", "moves", "time and memory")
    for method in ("mip", "cp", "search"):
        solve = partial(ours, "solve", "puzzles/toads", "--method", method, "--time-limit", PATIENCE)
        results = list(itertools.takewhile(is_proved, (solve(f"--set=n={n}") for n in itertools.count(1))))
        row(f"`{method}`", len(results), results[-1].answer, results[-1].with_memory())


def growth() -> None:
    header("work", "from", "to", "time and memory there", "times as long")
    works: list[tuple[str, Callable[[int], Result], int, int]] = [
        ("coin model, rows (size: nonzeros)", coin_model, 12, 21),
        ("p-median, sites (size: nonzeros)", lambda n: median_writers(n)["puzzlemip"](), 700, 2214),
        ("overlap search, rows (size: coins)", overlap_search, 1900, 6008),
    ]
    for name, work, small, large in works:
        before, after = (medians(partial(work, each))[0] for each in (small, large))
        row(name, small, large, after.with_memory(), ratio(after, before))


def reach() -> None:
    header("command", "time and memory", "answer")
    for line in REACH:
        (result,) = medians(partial(ours, *line.replace("FILE", scratch("moves.txt")).split()))
        answer = "" if result.answer is None else str(result.answer)
        row(f"`{line}`", result.with_memory(), answer if len(answer) < 20 else f"{len(answer):,} digits")


def marking() -> None:
    batches = [scratch(f"student-{number}.lpl", instances.homework(number)) for number in range(100)]
    depots = [scratch(f"depots-{number}.lpl", instances.depots_answer(number)) for number in range(200)]
    sizes = ((3, 6), (4, 8), (5, 12))
    data = [scratch(f"depots-{d}.json", json.dumps(instances.facilities(d, d, c))) for d, c in sizes]
    lots = [MODELS / "lots.lpl", MODELS / "lots-linear.lpl", "--time-limit=60"]
    works: dict[str, list[object]] = {
        "100 big-M models of 10 variables": [MODELS / "homework.lpl", *batches, "--on=make"],
        "200 facility location models, on 3 data sets of up to 5 by 12": [
            "classic/facility-weak",
            *depots,
            *(f"--instance={file}" for file in data),
        ],
        **{f"lot sizing with start-ups, {n} periods": [*lots, f"--set=n={n}"] for n in (8, 10, 12)},
    }
    header("marking", "time", "verdicts")
    for name, arguments in works.items():
        (result,) = medians(partial(ours, "diff", *arguments))
        verdicts = Counter(mark["verdict"] for mark in result.report.get("results", []))
        row(name, result, ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common()))


def python() -> None:
    header("knapsack's LP, with duals", "a call", "the command alone", "call / command", "the call beyond its solve")
    for items in (10, 100, 1000):
        data = instances.knapsack(0, items)
        command = ["solve", "classic/knapsack", "--data", scratch("data.json", json.dumps(data)), "--relax", "--duals"]
        calls, commands, beyond = [], [], []
        for _ in range(200):
            started = time.perf_counter()
            answer = puzzlemip.solve("classic/knapsack", data, relax=True, duals=True)
            answer.values["take"].nonzero()
            calls.append(time.perf_counter() - started)
            beyond.append(calls[-1] - answer.json["seconds"])
            commands.append(ours(*command).seconds)
        call, alone, cost = (1000 * statistics.median(times) for times in (calls, commands, beyond))
        row(f"{items} items", f"{call:.1f} ms", f"{alone:.1f} ms", f"{call / alone:.2f}x", f"{cost:.1f} ms")


def page() -> None:
    def printed(*arguments: str) -> str:
        return process([PROGRAM, *arguments])[1]

    def both(model: str, data: Data) -> list[Result]:
        text = printed("models", model)
        given = json.dumps(data) if data else ""
        native = partial(ours, "solve", model, *(["--data", scratch("data.json", given)] if data else []))
        return medians(partial(browser.solve, chrome, text, given), native)

    header("work", "the single file", "the command", "file / command")
    names = re.findall(r"^ *((?:classic|puzzles)/\S+)", printed("models"), re.MULTILINE)
    works: dict[str, list[tuple[str, Data]]] = {
        f"the {len(names)} classic models and puzzle files": [(name, {}) for name in names],
        "facility location, 25 by 80": [("classic/facility-weak", instances.facilities(x, 25, 80)) for x in SEEDS],
        "job shops, 10 by 10": [("classic/job-shop", long_job_shop(seed, 10, 10)) for seed in SEEDS],
    }
    with browser.opened() as chrome:
        for name, models in works.items():
            in_page, native = mean_of_rounds([both(*model) for model in models])
            row(name, in_page, native, ratio(in_page, native))


SECTIONS = {
    each.__name__: each
    for each in (
        textbook,
        large,
        cross_check,
        coins,
        scheduling,
        choice,
        disjunctive,
        build,
        searches,
        own_puzzles,
        growth,
        reach,
        marking,
        python,
        page,
    )
}

if __name__ == "__main__":
    for wanted in sys.argv[1:] or SECTIONS:
        SECTIONS[wanted]()
