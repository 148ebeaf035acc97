"""The keyword arguments of each command. Each is the flag of that name."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, TypedDict

from ._run import Text

Logic = Literal["auto", "bigm", "hull"]
Solver = Literal["auto", "highs", "cp", "microlp"]
Method = Literal["mip", "search", "formula", "cp"]
Names = str | Sequence[str]


class Everywhere(TypedDict, total=False):
    time_limit: float | None
    limit: Mapping[str, float]
    exact: Literal["auto", "always", "never"]
    without: Names


class Reading(Everywhere, total=False):
    epsilon: float | None
    strict: bool


class OfAModel(Reading, total=False):
    logic: Logic
    horizon: int | None


class OfSolve(OfAModel, total=False):
    solver: Solver
    confirm: bool
    relax: bool
    duals: bool
    fractions: bool
    why: bool
    all: bool
    count: bool
    on: Names
    max_solutions: int | None
    fix: Mapping[str, float | Mapping[Any, float]] | None
    gap: float | None
    threads: int | None
    seed: int | None
    svg: Text
    html: Text
    csv: Text
    xlsx: Text


class OfSimplex(OfAModel, total=False):
    rule: Literal["dantzig", "bland"]
    pivots: Names
    form: Literal["tableau", "dictionary"]
    tex: Text
    html: Text
    svg: Text


class OfDual(OfAModel, total=False):
    output: Text


class OfCut(OfAModel, total=False):
    kind: Literal["gomory", "cover"]
    rounds: int | None
    svg: Text


class OfTree(OfAModel, total=False):
    branch: Literal["most-fractional", "first", "last"]
    branch_on: Names
    up_first: bool
    round_bounds: bool
    fractions: bool
    order: Literal["depth", "breadth", "best"]
    max_nodes: int | None
    svg: Text


class OfDiff(Reading, total=False):
    logic: Logic
    on: Names
    map: Mapping[str, str]
    linear_only: bool
    feedback: Text
    csv: Text


class OfCompare(Reading, total=False):
    logic: Logic | Sequence[Logic]
    solver: Solver | Sequence[Solver]
    method: Method | Sequence[Method]
    formulation: Names
    model: Text
    posts: str
    conjecture: str
    guess: bool
    against: str
    csv: Text
    svg: Text
    html: Text


class OfAPuzzle(Everywhere, total=False):
    method: Method | Sequence[Method]
    formulation: str
    model: Text
    logic: Logic
    count: bool
    check: Text
    moves: Text
    dump_data: Text
    horizon: int | None
    svg: Text
    html: Text


class OfAPuzzleFile(Reading, total=False):
    method: Method | Sequence[Method]
    logic: Logic
    count: bool
    check: Text
    moves: Text
    svg: Text
    html: Text


class OfCoins(OfAPuzzle, total=False):
    start: Text
    goal: Text
    lattice: Literal["square", "triangular"]
    rotate: bool
    mirror: bool


class OfSlide(OfAPuzzle, total=False):
    board: Text
    home: str | tuple[int, ...]


class OfHanoi(OfAPuzzle, total=False):
    posts: str
    move: int | None
