"""What the simplex method, the dual and cuts return. Their numbers are exact."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ._reports import Report, Status

if TYPE_CHECKING:
    import pandas


def _fraction(value: str | None) -> Fraction | None:
    return None if value is None else Fraction(value)


def _fractions(values: dict[str, str] | None) -> dict[str, Fraction] | None:
    return None if values is None else {name: Fraction(value) for name, value in values.items()}


class Simplex(Report):
    """Each tableau of the simplex method. `mistake` says why one of the given pivots breaks the rules."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.status: Status = report["status"]
        self.optimum = _fraction(report.get("optimum"))
        self.point = _fractions(report.get("point"))
        self.ray = _fractions(report.get("ray"))
        self.pivots: list[tuple[str, str]] = [(it["enters"], it["leaves"]) for it in report.get("pivots") or []]
        self.mistake: str | None = report.get("mistake")

    def frame(self, number: int = -1) -> pandas.DataFrame:
        """One tableau, with a row for each basic column and the right sides last."""
        import pandas

        tableau = self.json["tableaux"][number]
        rows = [
            [*map(Fraction, row.values()), Fraction(right)]
            for row, right in zip(tableau["rows"], tableau["right"], strict=True)
        ]
        return pandas.DataFrame(rows, index=tableau["basis"], columns=[*tableau["reduced_costs"], "right"])


class Dual(Report):
    """`model` is the text of the dual, which `solve` takes."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.model: str | None = report.get("model")
        self.optimum = _fraction(report.get("optimum"))


class CuttingPlanes(Report):
    """The `cuts`, and the LP's `bounds` at first and after each round."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.cuts: list[dict[str, Any]] = report.get("cuts") or []
        self.bounds = [_fraction(bound) for bound in report.get("bounds") or []]


class Cut(Report):
    """What was found of one inequality. Each is None if it stayed open."""

    def __init__(self, report: dict[str, Any]) -> None:
        super().__init__(report)
        self.valid: bool | None = report.get("valid")
        self.cuts_relaxation: bool | None = report.get("cuts_relaxation")
        self.facet: bool | None = report.get("facet")
