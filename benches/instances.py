"""Seeded instances, as the JSON data that both puzzlemip and the peers read."""

import random
from typing import Any

Data = dict[str, Any]
Cell = tuple[int, int]


def numbered(count: int) -> list[int]:
    return list(range(1, count + 1))


def job_shop(seed: int, jobs: int, machines: int, longest: int = 30) -> Data:
    rng = random.Random(seed)
    return {
        "j": numbered(jobs),
        "s": numbered(machines),
        "machine": [rng.sample(numbered(machines), machines) for _ in range(jobs)],
        "time": [[rng.randint(1, longest) for _ in range(machines)] for _ in range(jobs)],
    }


def project(seed: int, tasks: int, resources: int) -> Data:
    """Each task waits for up to three of the ten before it, and needs about half of the resources."""
    rng = random.Random(seed)
    earlier = {k: range(max(1, k - 10), k) for k in range(4, tasks + 1)}
    return {
        "j": numbered(tasks),
        "r": numbered(resources),
        "before": [[j, k] for k, some in earlier.items() for j in rng.sample(some, rng.randint(1, 3))],
        "days": [rng.randint(1, 10) for _ in range(tasks)],
        "needs": [[rng.choice([0, rng.randint(1, 10)]) for _ in range(resources)] for _ in range(tasks)],
        "room": [rng.randint(12, 18) for _ in range(resources)],
    }


def loose_project(seed: int, tasks: int) -> Data:
    """Each task waits for one or two of any before it. So the resources decide, and not the longest chain."""
    rng = random.Random(seed)
    before = {(rng.randint(1, k - 1), k) for k in range(6, tasks + 1) for _ in range(rng.randint(1, 2))}
    return project(seed, tasks, 4) | {"before": sorted(before), "room": [rng.randint(18, 30) for _ in range(4)]}


def strip_packing(seed: int, rectangles: int, width: int) -> Data:
    rng = random.Random(seed)
    return {
        "i": numbered(rectangles),
        "long": [rng.randint(2, 12) for _ in range(rectangles)],
        "wide": [rng.randint(2, 7) for _ in range(rectangles)],
        "width": width,
    }


def fixed_charge(seed: int, sources: int, sinks: int) -> Data:
    rng = random.Random(seed)
    demand = [rng.randint(10, 40) for _ in range(sinks)]
    share = sum(demand) * 11 // (10 * sources)
    return {
        "i": numbered(sources),
        "j": numbered(sinks),
        "supply": [share + rng.randint(0, 8) for _ in range(sources)],
        "demand": demand,
        "cost": [[rng.randint(1, 8) for _ in range(sinks)] for _ in range(sources)],
        "charge": [[rng.randint(100, 300) for _ in range(sinks)] for _ in range(sources)],
    }


def facilities(seed: int, depots: int, customers: int) -> Data:
    rng = random.Random(seed)
    return {
        "d": numbered(depots),
        "c": numbered(customers),
        "rent": [rng.randint(40, 90) for _ in range(depots)],
        **{name: [rng.randint(0, 50) for _ in range(depots)] for name in ("dx", "dy")},
        **{name: [rng.randint(0, 50) for _ in range(customers)] for name in ("cx", "cy")},
    }


def knapsack(seed: int, items: int) -> Data:
    rng = random.Random(seed)
    weight = [rng.randint(10, 99) for _ in range(items)]
    value = [each + rng.randint(0, 20) for each in weight]
    return {"item": numbered(items), "weight": weight, "value": value, "capacity": sum(weight) // 2}


def scattered_coins(side: int) -> str:
    """A picture with a coin on every other cell, at random: the worst case for a search that works on runs."""
    rng = random.Random(0)
    return "".join("".join(rng.choices("o.", k=side)) + "\n" for _ in range(side))


def homework(seed: int) -> str:
    """An answer to models/homework.lpl with hand-written big-M rows, and now and then one of the usual slips."""
    rng = random.Random(seed)
    big_m, batch, most = rng.choice([40, 40, 100, 1000, 25]), rng.choice([10, 10, 10, 9]), rng.choice([3, 3, 3, 4])
    return f"""model answer;
  set p := 1..5;
  parameter profit{{p}} := [4 7 5 9 6];  hours{{p}} := [2 3 2 5 3];
  variable make{{p}} [0..40];
  binary variable used{{p}};
  constraint Hours: sum{{p}} hours*make <= 200;
             Off{{p}}: make <= {big_m}*used;
             Batch{{p}}: make >= {batch}*used;
             Few: sum{{p}} used <= {most};
  maximize Profit: sum{{p}} profit*make;
end
"""


def depots_answer(seed: int) -> str:
    """An answer to classic/facility-weak in a student's own names, with one of the usual slips in two of five."""
    rng = random.Random(seed)
    is_open, share = rng.choice([("open", "serve"), ("y", "x"), ("build", "assign")])
    order = rng.choice(["d,c", "c,d"])
    right = [f"{{d,c}}: {share} <= {is_open}", f"{{d}}: sum{{c}} {share} <= #c*{is_open}"]
    parts = {"kind": "binary variable", "served": "= 1", "link": rng.choice(right), "rent": f"rent*{is_open}"}
    slips = {
        "kind": "integer variable",
        "served": ">= 1",
        "link": f"{{d}}: sum{{c}} {share} <= 8*{is_open}",
        "rent": is_open,
    }
    parts |= {name: slip for name, slip in slips.items() if rng.random() < 0.12}
    return f"""model answer;
  set d; c;  parameter rent{{d}}; dx{{d}}; dy{{d}}; cx{{c}}; cy{{c}};
  {parts["kind"]} {is_open}{{d}};  variable {share}{{{order}}} [0..1];
  constraint All{{c}}: sum{{d}} {share} {parts["served"]};  Link{parts["link"]};
  minimize Z: sum{{d}} {parts["rent"]} + sum{{d,c}} (Abs(dx - cx) + Abs(dy - cy))*{share};
end
"""


def coin_grid(n: int) -> tuple[list[Cell], list[Cell], list[list[Cell]]]:
    """The cells, the coins at the start, and the placements of models/coins.lpl."""
    side = 5 * n
    triangle = [(2 * k - depth, depth) for depth in range(n) for k in range(depth + 1)]
    cells = [(i, j) for i in numbered(side) for j in numbered(side)]
    start = [(2 * n + across, 2 * n + down) for across, down in triangle]
    tips = [(i, j) for i, j in cells if n <= i <= side - n + 1 and j >= n]
    return cells, start, [[(i + across, j - up) for across, up in triangle] for i, j in tips]
