"""What a model declares, as the program reports it."""

from __future__ import annotations

import os
from dataclasses import dataclass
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

    @staticmethod
    def of(json: dict[str, Any]) -> Declared:
        indices = tuple(Index(**it) for it in json["indices"])
        return Declared(json["name"], json["kind"], json["is_defined"], indices)

    def set_at(self, place: int) -> str | None:
        return self.indices[place].set if place < len(self.indices) else None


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
