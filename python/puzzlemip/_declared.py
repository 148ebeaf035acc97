"""What a model declares, as the program reports it."""

from __future__ import annotations

import os
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from ._errors import Error
from ._run import Call, Text


@dataclass(frozen=True)
class Index:
    name: str
    # By the first of its names. An index over a range has none.
    set: str | None = None


@dataclass(frozen=True)
class Declared:
    name: str
    kind: str = "parameter"
    is_defined: bool = False
    indices: tuple[Index, ...] = ()
    # The relation `e` of a table `c{e}`.
    over: str | None = None

    @staticmethod
    def of(json: dict[str, Any]) -> Declared:
        indices = tuple(Index(**it) for it in json["indices"])
        return Declared(json["name"], json["kind"], json["is_defined"], indices, json["over"])

    def after(self, count: int) -> Declared:
        """What is left once so many indices are given."""
        return replace(self, indices=self.indices[count:], over=None) if count else self

    def set_at(self, place: int) -> str | None:
        return self.indices[place].set if place < len(self.indices) else None

    def place_of(self, heading: object) -> int | None:
        """Of the one index that has this name, in any case, or else whose set has it."""
        for wanted, names in (
            (heading, [index.name for index in self.indices]),
            (str(heading).lower(), [index.name.lower() for index in self.indices]),
            (str(heading).lower(), [index.set and index.set.lower() for index in self.indices]),
        ):
            if names.count(wanted) == 1:  # type: ignore[arg-type]
                return names.index(wanted)  # type: ignore[arg-type]
        return None


def data_names(model: Text) -> dict[str, Declared]:
    """What data can fill, under each of its names. A fault in the model is left for the command to report."""
    changed = os.stat(model).st_mtime_ns if os.path.isfile(model) else None
    return _data_names(os.fspath(model), changed, os.getcwd())


@lru_cache(maxsize=64)
def _data_names(model: str, *_version: object) -> dict[str, Declared]:
    try:
        with Call("needs") as call:
            call.operands(call.file("model", model))
            found = call.run(dict)["names"]
    except Error:
        return {}
    return {name: Declared.of(it) for it in found for name in (it["name"], *it["aliases"])}
