"""Dicts, lists, arrays and frames in; the files that the program reads out."""

from __future__ import annotations

import json
import math
import numbers
import os
from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any

from ._declared import Declared, data_names
from ._errors import Error
from ._frames import Key, Sets, check_not_a_matrix, entries, is_numbered, is_pandas
from ._labels import Labels, is_missing, is_truth, spelling
from ._run import Call, Text


class Data:
    """Writes the files for some models, and remembers their labels."""

    def __init__(self, call: Call, models: list[Text]) -> None:
        self._call = call
        self._models = models
        self.labels = Labels()

    def add(self, data: object) -> None:
        parts = data if isinstance(data, (list, tuple)) else [data]
        by_name: dict[str, Any] = {}
        for part in parts:
            if isinstance(part, Mapping):
                by_name.update(part)
            elif part is not None:
                self._call.add("data", self.file("data", part))
        for name in [name for name, value in by_name.items() if isinstance(value, os.PathLike)]:
            self._call.add("data", f"{name}={os.fspath(by_name.pop(name))}")
        if by_name:
            self._call.add("data", self.file("data", by_name))

    def file(self, name: str, data: Any) -> str:
        """The path of one file that holds all of it."""
        if isinstance(data, (str, os.PathLike)):
            return str(os.fspath(data))
        if is_pandas(data):
            return self._call.write("frame.csv", self._csv(data))
        if isinstance(data, Mapping):
            return self._call.write(name, json.dumps(self._json(data), ensure_ascii=False))
        raise TypeError(f"{name} must be a dict, a frame or a path, not {type(data).__name__}")

    def _declared(self, name: object) -> Declared:
        """By the first model that declares it."""
        found = (data_names(model).get(str(name)) for model in self._models)
        return next(filter(None, found), Declared(str(name), kind="unknown"))

    def _csv(self, frame: Any) -> str:
        if frame.ndim == 1 or not is_numbered(frame.index):
            is_repeated = frame.ndim == 2 and all(name in frame.columns for name in frame.index.names)
            frame = frame.reset_index(drop=is_repeated)
        columns = {}
        for place, heading in enumerate(frame.columns):
            owner = self._declared(heading).name
            columns[place] = ["" if is_missing(it) else self.labels.add(it, owner) for it in frame.iloc[:, place].array]
        return str(type(frame)(columns).to_csv(index=False, header=list(map(str, frame.columns))))

    def _json(self, data: Mapping[str, Any]) -> dict[str, object]:
        given = {name: _plain(value) for name, value in data.items()}
        tables = {name: self._declared(name) for name in given}
        sets: Sets = {table.name: given[name] for name, table in tables.items() if table.kind == "set"}
        # The sets go first, since results are to have their keys.
        names = sorted(given, key=lambda name: tables[name].kind != "set")
        return {name: _Converter(tables[name], sets, self.labels).convert(given[name]) for name in names}


class _Converter:
    """One set or table, as JSON."""

    def __init__(self, table: Declared, sets: Sets, labels: Labels) -> None:
        self.table = table
        self.sets = sets
        self.labels = labels

    def convert(self, value: Any) -> object:
        if self.table.kind == "set":
            return [self._label(element, self.table.name) for element in self._members(value)]
        if is_pandas(value) and self.table.kind == "unknown":
            # The program will warn of the name, or find a fault in the model first.
            return None
        if is_pandas(value) and not self._lists_members(value):
            return self._nested(entries(value, self.table, self.sets), ())
        if self.table.kind == "relation" and not isinstance(value, Mapping):
            return self._relation(value)
        return self._values(value, ())

    def _lists_members(self, value: Any) -> bool:
        is_a_plain_column = value.ndim == 1 and is_numbered(value.index)
        return self.table.kind == "relation" and is_a_plain_column and value.dtype.kind != "b"

    def _members(self, value: Any) -> list[Any]:
        if not _is_sequence(value) or isinstance(value, Mapping) or (is_pandas(value) and value.ndim > 1):
            raise Error(f"`{self.table.name}` is a set, and needs a list of elements, not a {type(value).__name__}")
        # Their order would change from run to run.
        return sorted(value, key=_in_order) if isinstance(value, (set, frozenset)) else list(value)

    def _relation(self, value: Any) -> object:
        first = members = self._members(value)
        while first and _is_sequence(first[0]):
            first = list(first[0])
        if first and is_truth(first[0]):
            return self._mask(members, 0)
        check_not_a_matrix(value, self.table, self.sets)
        tuples = (member if _is_sequence(member) else [member] for member in members)
        return [[self._label(part, self.table.set_at(place)) for place, part in enumerate(it)] for it in tuples]

    def _mask(self, truths: Any, depth: int) -> object:
        """To the program, nested lists are a relation's tuples. So truth values need labels."""
        if not _is_sequence(truths):
            return bool(truths)
        elements = self.sets.get(self.table.set_at(depth))
        if elements is None or isinstance(elements, (set, frozenset)) or len(elements) != len(truths):
            message = f"the truth values for `{self.table.name}` need lists of as many elements in the same data"
            raise Error(message, hint="or give its members, as a list of tuples")
        return {spelling(it): self._mask(inner, depth + 1) for it, inner in zip(elements, truths, strict=True)}

    def _values(self, value: Any, where: Key) -> object:
        if _is_plain_number(value):
            return value
        if isinstance(value, Mapping) or (is_pandas(value) and value.ndim == 1):
            return self._nested(value.items(), where)
        if not _is_sequence(value):
            return self._leaf(value, where)
        if any(isinstance(it, (set, frozenset)) for it in (value, self.sets.get(self.table.set_at(len(where))))):
            message = f"the values of `{self.table.name}` go by their order, and a Python set has none"
            raise Error(message, hint="give a list in its place, or the values as a dict")
        items = list(_unboxed(value))
        if not all(map(_is_plain_number, items)):
            items = [self._values(item, (*where, place)) for place, item in enumerate(items)]
        # The program takes no empty list below the top.
        return items if items or len(self.sets.get(self.table.set_at(len(where)), [None])) else {}

    def _nested(self, items: Iterable[tuple[Any, object]], where: Key) -> object:
        root: dict[str, Any] = {}
        for key, value in items:
            parts = key if isinstance(key, tuple) else (key,)
            sets = map(self.table.set_at, range(len(where), len(where) + len(parts)))
            *leading, last = (str(self._label(part, name)) for part, name in zip(parts, sets, strict=True))
            level = root
            for label in leading:
                level = level.setdefault(label, {})
                if not isinstance(level, dict):
                    raise Error(f"the keys of `{self.table.name}` differ in length, as {key!r} shows")
            if last in level:
                raise Error(f"`{self.table.name}` has the key {key!r} twice")
            level[last] = self._values(value, where + parts)
        return root

    def _label(self, key: Any, set_name: str | None) -> object:
        if type(key) in (str, int):
            return self.labels.add(key, set_name)
        if is_missing(key):
            raise Error(f"`{self.table.name}` has {key} as a label")
        if _is_sequence(key):
            raise Error(f"`{self.table.name}` has {key!r} as one label", hint="tuples belong to a relation, e{i,j}")
        return self.labels.add(key, set_name)

    def _leaf(self, value: Any, where: Key) -> object:
        if is_missing(value):
            place = "".join(f"[{key!r}]" for key in where)
            raise Error(f"`{self.table.name}`{place} is {value}", hint="give a number, or leave the entry out for 0")
        if "timedelta" in type(value).__name__.lower():
            raise Error(f"`{self.table.name}` holds durations", hint="divide them by a unit, such as one hour")
        if type(value).__module__ == "numpy" and value.dtype.kind in "biufU":
            # A 32-bit 0.1 is meant as it prints.
            value = float(str(value)) if value.dtype.kind == "f" else value.item()
        if isinstance(value, (bool, int)):
            return value
        if isinstance(value, (numbers.Real, Decimal)):
            return float(value) if math.isfinite(value) else str(float(value))
        return spelling(value)


def _plain(value: Any) -> Any:
    if isinstance(value, Iterator):
        return list(value)
    match type(value).__name__:
        case "matrix":
            return value.A
        case "MultiIndex":
            return value.to_frame(index=False)
    return value


def _unboxed(values: Any) -> Any:
    """NumPy's numbers as Python's, where that changes none."""
    is_exact = type(values).__name__ == "ndarray" and (values.dtype.kind in "iu" or values.dtype == "float64")
    return values.tolist() if is_exact else values


def _is_plain_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))


def _is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) > 0


def _in_order(element: Any) -> tuple[bool, Any]:
    return (False, element) if isinstance(element, numbers.Real) else (True, str(element))
