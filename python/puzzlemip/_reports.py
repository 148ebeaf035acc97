"""What the commands return. Each prints as the command's text, and shows in a notebook as a page."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, overload

from ._declared import Declared
from ._labels import Labels, by_number
from ._table import Axis, Table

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
.puzzlemip .step { display: flex; flex-wrap: wrap; gap: 0 2em; align-items: start; }
.puzzlemip .step > * { flex: 1 1 24em; min-width: 0; }
.puzzlemip .listing { white-space: pre-wrap; }
</style>"""


def _number(value: Any) -> Any:
    """JSON has a fraction as a string, and a whole number too from 2⁵³ on."""
    if not isinstance(value, str):
        return value
    return Fraction(value) if "/" in value else int(value)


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

    def __init__(self, found: dict[str, Any], lack: str) -> None:
        super().__init__(found)
        self._lack = lack

    def __missing__(self, name: str) -> Any:
        raise KeyError(f"`{name}`: {self._lack}" + (f"; there are {list(self)}" if self else ""))


class Answer(Report):
    """What `solve` found. In `values`, `duals`, `slacks` and so on, a name has a `Table`, or a number if no index."""

    def __init__(self, report: dict[str, Any], labels: Labels) -> None:
        super().__init__(report)
        self._labels = labels
        self._sheets: list[dict[str, Any]] = self._cell.get("tables", [])
        self._families = {family["name"]: Declared.of(family) for family in self._cell.get("families", [])}
        labels.sources = self._cell.get("sources", {})
        self.status: Status = report["status"]
        self.objective: float | None = _number(report["objective"])
        self.bound: float | None = _number(report["bound"])
        objectives = report["objectives"] or {}
        self.objectives: dict[str, float] = {name: _number(it) for name, it in objectives.items()}
        self.output: str = report["output"] or ""
        self.confirmed = bool(report.get("confirmed"))
        self.integers_fixed = bool(report.get("integers_fixed"))
        self.ray: dict[str, float] | None = report.get("ray")
        self.conflict: list[str] | None = report.get("conflict")
        self.count: int | None = report.get("count")
        self.complete: bool | None = report.get("complete")

    @cached_property
    def values(self) -> dict[str, Any]:
        """Of the best solution, which is proved optimal only if the status says so."""
        if self.status not in ("optimal", "feasible"):
            return _ByName({}, f"there is no solution, for the status is {self.status}")
        return self._by_name("value", "variable", self._solution_numbers[0])

    @cached_property
    def duals(self) -> dict[str, Any]:
        return self._prices("dual", "constraint")

    @cached_property
    def slacks(self) -> dict[str, Any]:
        return self._prices("slack", "constraint")

    @cached_property
    def reduced_costs(self) -> dict[str, Any]:
        return self._prices("reduced cost", "variable")

    @cached_property
    def solutions(self) -> list[dict[str, Any]]:
        """With `all=True`, the values of each optimum."""
        return [self._by_name("value", "variable", number) for number in self._solution_numbers] if self.values else []

    def frame(self, name: str) -> pandas.DataFrame:
        """A variable or a constraint, with its indices as columns; with `duals=True`, its prices and ranges too."""
        import pandas

        sheet = _ByName({sheet["name"]: sheet for sheet in self._sheets}, "it has no values and no duals")[name]
        sets = [None] * _is_numbered(sheet) + [self._set_of(name, place) for place in range(len(sheet["indices"]))]
        ends = [-math.inf if figure.endswith(" from") else math.inf for figure in sheet["figures"]]
        rows = [
            [
                *map(self._labels.key, labels, sets),
                *(end if number is None else _number(number) for number, end in zip(numbers, ends, strict=True)),
            ]
            for labels, numbers in sheet["rows"]
        ]
        return pandas.DataFrame(rows, columns=sheet["indices"] + sheet["figures"])

    @cached_property
    def _rows(self) -> dict[str | None, list[tuple[dict[str, Any], list[Any]]]]:
        """Each sheet with its rows, by the number of the solution, which is one more label if there are several."""
        found: dict[str | None, list[tuple[dict[str, Any], list[Any]]]] = {}
        for sheet in self._sheets:
            if not _is_numbered(sheet):
                found.setdefault(None, []).append((sheet, sheet["rows"]))
                continue
            for number, rows in itertools.groupby(sheet["rows"], lambda row: row[0][0]):
                found.setdefault(number, []).append((sheet, [(labels[1:], numbers) for labels, numbers in rows]))
        return found

    @property
    def _solution_numbers(self) -> list[str | None]:
        return list(self._rows) or [None]

    def _prices(self, figure: str, kind: str) -> dict[str, Any]:
        if self.json.get("duals") is None:
            return _ByName({}, f"there are no {figure}s; they need duals=True, and an optimum")
        return self._by_name(figure, kind, None)

    def _by_name(self, figure: str, kind: str, solution: str | None) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for sheet, rows in self._rows.get(solution, []):
            if figure in sheet["figures"]:
                column = sheet["figures"].index(figure)
                entries = {tuple(labels): _number(numbers[column]) for labels, numbers in rows}
                indices = sheet["indices"][_is_numbered(sheet) :]
                found[sheet["name"]] = self._table(sheet["name"], figure, indices, entries)
        for name, family in self._families.items():
            if family.kind == kind and name not in self._cell["unpriced"]:
                # In the order of the declarations, and also if it has no entry.
                indices = [index.name for index in family.indices]
                found[name] = found.pop(name) if name in found else self._table(name, figure, indices, {})
        if kind == "variable":
            return _ByName(found, "the model has no such variable")
        return _ByName(found, "only a constraint that is one linear comparison has a dual")

    def _table(self, name: str, figure: str, indices: list[str], entries: dict[tuple[str, ...], float]) -> Any:
        axes = []
        for place, index in enumerate(indices):
            set_name = self._set_of(name, place)
            labels = self._cell["sets"].get(set_name) or sorted({key[place] for key in entries}, key=by_number)
            axes.append(Axis(index, {label: self._labels.key(label, set_name) for label in labels}))
        is_whole = figure != "slack" and (figure != "dual" or name not in self._cell["unpriced"])
        return Table(name, figure, axes, entries, rest_is_zero=is_whole) if axes else entries.get((), 0)

    def _set_of(self, name: str, place: int) -> str | None:
        return self._families[name].set_at(place) if name in self._families else None


def _is_numbered(sheet: dict[str, Any]) -> bool:
    return bool(sheet["indices"][:1] == ["solution"])


class Explanation(Report):
    """Each row that the constraints become, and the LP bound under each `logic`."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.rows: list[dict[str, Any]] = report.get("rows") or []
        self.relaxation: dict[str, float | None] = report.get("relaxation") or {}
        self.oversized: list[dict[str, Any]] = report.get("oversized") or []

    def frame(self) -> pandas.DataFrame:
        return _frame(self.rows)


class Tree(Report):
    """A textbook branch and bound."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.status: Status = report["status"]
        self.objective: float | None = _number(report["objective"])
        self.nodes: list[dict[str, Any]] = report.get("nodes") or []

    def frame(self) -> pandas.DataFrame:
        return _frame(self.nodes)


class Mark:
    """What `diff` found of one candidate. `name` is its key in a dict, or its file. `json` has counterexamples."""

    def __init__(self, result: dict[str, Any], name: object) -> None:
        self.json: dict[str, Any] = result
        self.name: Any = name
        self.file: str = result["file"]
        self.verdict: str = result["verdict"]
        self.unenforced: list[str] = result["unenforced"]
        self.reason: str | None = result["reason"]

    def __repr__(self) -> str:
        return f"{self.name}: {self.verdict}"


class Marks(Report, Sequence[Mark]):
    """A `Mark` for each candidate."""

    def __init__(self, report: dict[str, Any], names: dict[str, list[object]]) -> None:
        super().__init__(report)
        results = report.get("results") or []
        self._marks = [Mark(it, name) for it in results for name in names.get(it["file"], [it["file"]])]

    @overload
    def __getitem__(self, place: int) -> Mark: ...
    @overload
    def __getitem__(self, place: slice) -> Sequence[Mark]: ...
    def __getitem__(self, place: int | slice) -> Mark | Sequence[Mark]:
        return self._marks[place]

    def __len__(self) -> int:
        return len(self._marks)

    def frame(self) -> pandas.DataFrame:
        fields = ("verdict", "instance", "unenforced", "objectives", "optimum", "relaxation", "reason")
        return _frame([{"name": mark.name} | {field: mark.json[field] for field in fields} for mark in self])


class Comparison(Report):
    """What `compare` found: a run for each method at each value `n`."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        runs = report.get("runs") or []
        self.runs: list[dict[str, Any]] = [{**run, "optimum": _number(run["optimum"])} for run in runs]
        self.agree: bool | None = report.get("agree")
        self.guess: dict[str, Any] | None = report.get("guess")
        self.first_difference: float | None = report.get("first_difference")
        self.first_undecided: float | None = report.get("first_undecided")

    def frame(self) -> pandas.DataFrame:
        return _frame(self.runs)


class PuzzleAnswer(Report):
    """A puzzle's minimum, its moves, and what each method found. With `check=`, the judgement is in `json`."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.status: Status | None = report.get("status")
        self.moves: list[Any] | None = report.get("moves")
        self.count: int | None = _number(report.get("count"))
        self.methods: list[dict[str, Any]] = report.get("methods") or []

    @property
    def optimum(self) -> int | None:
        # `int` refuses a string of thousands of digits.
        from decimal import Decimal

        return None if self.json["optimum"] is None else int(Decimal(self.json["optimum"]))

    def frame(self) -> pandas.DataFrame:
        return _frame(self.methods)
