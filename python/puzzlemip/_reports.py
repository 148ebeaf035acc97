"""What the commands return. Each prints as the command's text, and shows in a notebook as a page."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from ._labels import Labels
from ._table import Table

if TYPE_CHECKING:
    import pandas

Status = Literal["optimal", "infeasible", "unbounded", "feasible", "unknown"]

STYLE = """<style>
.puzzlemip .answer { font-weight: 600; }
.puzzlemip .work { font-size: 0.85em; opacity: 0.7; }
.puzzlemip .zero { opacity: 0.45; }
.puzzlemip .tables, .puzzlemip .explained { display: flex; flex-wrap: wrap; gap: 0.5em 2em; align-items: start; }
.puzzlemip .explained > * { flex: 1 1 18em; margin: 0.5em 0; }
.puzzlemip .scroll, .puzzlemip figure { max-width: 100%; max-height: 48em; margin: 0.5em 0; overflow: auto; }
.puzzlemip figure svg { max-width: 100%; height: auto; }
.puzzlemip figure[data-from-origin] svg { max-width: none; }
.puzzlemip .listing { white-space: pre-wrap; }
</style>"""


def _number(value: Any) -> Any:
    """JSON has a whole number from 2⁵³ on as a string."""
    return int(value) if isinstance(value, str) else value


def _frame(records: Sequence[dict[str, Any]]) -> pandas.DataFrame:
    import pandas

    return pandas.json_normalize(list(records))


class Report:
    """`json` has every field of the command's `--json`, and `picture` its SVG if it has one."""

    def __init__(self, report: dict[str, Any]) -> None:
        # A run that was stopped before it had anything to say has no cell.
        self._cell = report.pop("cell", {})
        self.json: dict[str, Any] = report
        self.warnings: list[str] = report["warnings"]
        self.picture: str | None = self._cell.get("picture")

    def __repr__(self) -> str:
        return str(self._cell.get("text", f"Unknown: {self.json.get('reason') or 'stopped'}")).rstrip()

    def _repr_html_(self) -> str | None:
        return f'{STYLE}<div class="puzzlemip">{self._cell["html"]}</div>' if self._cell else None


class _ByName(dict[str, Any]):
    """It says why a name is missing."""

    lack = ""

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"`{name}` is not among {list(self)}" if self else f"`{name}`: {self.lack}")


class Answer(Report):
    """What `solve` found. In `values`, `duals` and `reduced_costs`, a name has a `Table`, or a number if no index."""

    def __init__(self, report: dict[str, Any], labels: Labels) -> None:
        super().__init__(report)
        self._labels = labels
        self.status: Status = report["status"]
        self.objective: float | None = _number(report["objective"])
        self.bound: float | None = _number(report["bound"])
        self.objectives: dict[str, float] = {name: _number(it) for name, it in report.get("objectives", {}).items()}
        self.output: str = report.get("output", "")
        self.confirmed: bool = report.get("confirmed", False)
        self.conflict: list[str] | None = report.get("conflict")
        self.count: int | None = report.get("count")
        self.complete: bool | None = report.get("complete")

    @cached_property
    def values(self) -> dict[str, Any]:
        """Of the best solution, which is proved optimal only if the status says so."""
        return self._by_name("value", f"there is no solution, for the status is {self.status}")

    @cached_property
    def duals(self) -> dict[str, Any]:
        return self._by_name("dual", "there are no duals; they need duals=True, and an optimum")

    @cached_property
    def reduced_costs(self) -> dict[str, Any]:
        return self._by_name("reduced cost", "there are no reduced costs; they need duals=True, and an optimum")

    @cached_property
    def solutions(self) -> list[dict[str, Any]]:
        """With `all=True`, the values of each optimum."""
        found = self._split("value")
        return [dict(values) for values in found.values()]

    def frame(self, name: str) -> pandas.DataFrame:
        """A variable or a constraint, with its indices as columns; with `duals=True`, its prices and ranges too."""
        import pandas

        tables = {table["name"]: table for table in self._cell.get("tables", [])}
        if name not in tables:
            raise KeyError(f"`{name}` is not among {list(tables)}")
        indices, figures = tables[name]["indices"], tables[name]["figures"]
        ends = [-math.inf if figure.endswith(" from") else math.inf for figure in figures]
        rows = [
            [
                *map(self._labels.key, labels, indices),
                *(end if number is None else _number(number) for number, end in zip(numbers, ends, strict=True)),
            ]
            for labels, numbers in tables[name]["rows"]
        ]
        return pandas.DataFrame(rows, columns=indices + figures)

    def _by_name(self, figure: str, lack: str) -> dict[str, Any]:
        found = _ByName(self._split(figure).get("1", {}))
        found.lack = lack
        return found

    def _split(self, figure: str) -> dict[str, dict[str, Any]]:
        """By the number of the solution, which is one more index where there are several."""
        solutions: dict[str, dict[str, Any]] = {}
        for table in self._cell.get("tables", []):
            if figure not in table["figures"]:
                continue
            name, column = table["name"], table["figures"].index(figure)
            skipped = int(table["indices"][:1] == ["solution"])
            indices = table["indices"][skipped:]
            entries: dict[str, dict[tuple[str, ...], float]] = {}
            for labels, numbers in table["rows"]:
                entries.setdefault(labels[0] if skipped else "1", {})[tuple(labels[skipped:])] = _number(
                    numbers[column]
                )
            for number, own in entries.items():
                solutions.setdefault(number, {})[name] = Table(name, indices, own, self._labels) if indices else own[()]
        return solutions


class Explanation(Report):
    """Each row that the constraints become, and the LP bound under each `logic`."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.rows: list[dict[str, Any]] = report.get("rows", [])
        self.relaxation: dict[str, float | None] = report.get("relaxation", {})
        self.oversized: list[dict[str, Any]] = report.get("oversized", [])

    def frame(self) -> pandas.DataFrame:
        return _frame(self.rows)


class Tree(Report):
    """A textbook branch and bound."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.status: Status = report["status"]
        self.objective: float | None = _number(report["objective"])
        self.nodes: list[dict[str, Any]] = report.get("nodes", [])

    def frame(self) -> pandas.DataFrame:
        return _frame(self.nodes)


class Mark:
    """What `diff` found of one candidate. `json` has the counterexamples."""

    def __init__(self, result: dict[str, Any]) -> None:
        self.json: dict[str, Any] = result
        self.file: str = result["file"]
        self.verdict: str = result["verdict"]
        self.unenforced: list[str] = result["unenforced"]
        self.reason: str | None = result["reason"]

    def __repr__(self) -> str:
        return f"{self.file}: {self.verdict}"


class Marks(Report, Sequence[Mark]):
    """A `Mark` for each candidate."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self._marks = [Mark(result) for result in report.get("results", [])]

    @overload
    def __getitem__(self, place: int) -> Mark: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Mark]: ...
    def __getitem__(self, place: int | slice) -> Mark | Sequence[Mark]:
        return self._marks[place]

    def __len__(self) -> int:
        return len(self._marks)

    def frame(self) -> pandas.DataFrame:
        fields = ("file", "verdict", "instance", "unenforced", "objectives", "optimum", "relaxation", "reason")
        return _frame([{field: mark.json[field] for field in fields} for mark in self])


class Comparison(Report):
    """What `compare` found: a run for each method at each value `n`."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        runs = report.get("runs", [])
        self.runs: list[dict[str, Any]] = [{**run, "optimum": _number(run["optimum"])} for run in runs]
        self.agree: bool | None = report.get("agree")
        self.first_difference: float | None = report.get("first_difference")
        self.first_undecided: float | None = report.get("first_undecided")

    def frame(self) -> pandas.DataFrame:
        return _frame(self.runs)


class PuzzleAnswer(Report):
    """A puzzle's minimum, its moves, and what each method found. With `check=`, the judgement is in `json`."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.status: Status | None = report.get("status")
        self.moves: list[dict[str, Any]] | None = report.get("moves")
        self.methods: list[dict[str, Any]] = report.get("methods", [])

    @property
    def optimum(self) -> int | None:
        # `int` refuses a string of thousands of digits.
        from decimal import Decimal

        return None if self.json["optimum"] is None else int(Decimal(self.json["optimum"]))

    def frame(self) -> pandas.DataFrame:
        return _frame(self.methods)
