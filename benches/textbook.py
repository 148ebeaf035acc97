"""Fifteen textbook problems, each with a model as a student would write it, and with seeded instances."""

import math
import random
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import instances
from instances import Data, numbered

FOLDER = Path(__file__).resolve().parent / "models" / "textbook"


@dataclass
class Problem:
    title: str
    work: str  # The function in peer_cpsat.py
    instance: Callable[[int], Data]
    bundled: str | None = None

    def model(self) -> str:
        return self.bundled or str(FOLDER / f"{self.work.replace('_', '-')}.lpl")


def draws(rng: random.Random, count: int, least: int, most: int) -> list[int]:
    return [rng.randint(least, most) for _ in range(count)]


def points(rng: random.Random, count: int, side: int) -> list[list[int]]:
    return [draws(rng, 2, 0, side) for _ in range(count)]


def distances(starts: list[list[int]], ends: list[list[int]]) -> list[list[int]]:
    return [[round(math.dist(start, end)) for end in ends] for start in starts]


def one_machine(seed: int) -> Data:
    rng = random.Random(seed)
    release, time, delivery = draws(rng, 14, 0, 60), draws(rng, 14, 2, 20), draws(rng, 14, 0, 60)
    return {"i": numbered(14), "release": release, "time": time, "delivery": delivery}


def tour(seed: int) -> Data:
    cities = points(random.Random(seed), 45, 1000)
    return {"i": numbered(45), "km": distances(cities, cities)}


def flexible_shop(seed: int) -> Data:
    rng = random.Random(seed)

    def step() -> list[int]:
        able = rng.sample(range(5), 2)
        return [rng.randint(1, 20) if machine in able else 0 for machine in range(5)]

    times = [[step() for _ in range(5)] for _ in range(10)]
    return {"j": numbered(10), "s": numbered(5), "m": numbered(5), "time": times}


def quadratic_assignment(seed: int) -> Data:
    rng = random.Random(seed)
    sites = points(rng, 8, 20)
    flow = [[rng.choice([0, rng.randint(1, 9), rng.randint(1, 9)]) * (i < j) for j in range(8)] for i in range(8)]
    return {"i": numbered(8), "flow": flow, "far": distances(sites, sites)}


def bin_packing(seed: int) -> Data:
    return {"i": numbered(40), "b": numbered(24), "size": draws(random.Random(seed), 40, 20, 70), "room": 100}


def roster(seed: int) -> Data:
    rng = random.Random(seed)
    need = [[rng.randint(3, 4), rng.randint(2, 4), rng.randint(2, 3)] for _ in range(14)]
    dislike = [[draws(rng, 3, 0, 9) for _ in range(14)] for _ in range(14)]
    return {"n": numbered(14), "d": numbered(14), "need": need, "dislike": dislike}


def tardiness(seed: int) -> Data:
    rng = random.Random(seed)
    time = draws(rng, 12, 2, 20)
    due = draws(rng, 12, sum(time) // 5, sum(time) * 4 // 5)
    return {"i": numbered(12), "time": time, "due": due, "fine": draws(rng, 12, 1, 5)}


def colouring(seed: int) -> Data:
    rng = random.Random(seed)
    edges = [[i, j] for j in numbered(50) for i in range(1, j) if rng.random() < 0.25]
    return {"i": numbered(50), "edge": edges}


def facilities(seed: int) -> Data:
    rng = random.Random(seed)
    return {
        "d": numbered(20),
        "c": numbered(60),
        "rent": draws(rng, 20, 100, 300),
        "room": draws(rng, 20, 100, 200),
        "demand": draws(rng, 60, 5, 25),
        "cost": distances(points(rng, 20, 100), points(rng, 60, 100)),
    }


def long_job_shop(seed: int, jobs: int, machines: int) -> Data:
    return instances.job_shop(seed, jobs, machines, longest=99)


PROBLEMS = (
    Problem("one machine, 14 jobs", "one_machine", one_machine),
    Problem("Golomb ruler, 9 marks", "golomb", lambda _: {"i": numbered(9)}),
    Problem("job shop, 30 by 10", "job_shop", lambda seed: long_job_shop(seed, 30, 10), "classic/job-shop"),
    Problem("tour of 45 cities", "tour", tour),
    Problem("flexible shop, 10 jobs of 5 steps", "flexible_shop", flexible_shop),
    Problem("project, 60 tasks", "project", lambda seed: instances.project(seed, 60, 4), "classic/project"),
    Problem("quadratic assignment, 8 sites", "quadratic_assignment", quadratic_assignment),
    Problem("magic square, 6 by 6", "magic_square", lambda seed: {"i": numbered(6), "corner": 1 + 7 * seed % 36}),
    Problem(
        "strip, 16 rectangles",
        "strip_packing",
        lambda seed: instances.strip_packing(seed, 16, 10),
        "classic/strip-packing",
    ),
    Problem("bin packing, 40 items", "bin_packing", bin_packing),
    Problem("roster, 14 nurses by 14 days", "roster", roster),
    Problem("weighted tardiness, 12 jobs", "tardiness", tardiness),
    Problem("60 queens", "queens", lambda seed: {"i": numbered(60), "first": 1 + 7 * seed % 60}),
    Problem("colouring, 50 nodes", "colouring", colouring),
    Problem("facility location, 20 by 60", "facilities", facilities),
)
