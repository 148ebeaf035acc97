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
from ._frames import Key, Sets, entries, is_numbered, is_pandas
from ._labels import Labels, in_order, is_duration, is_missing, is_sequence, is_unordered, parts_of, spelling
from ._relations import by_member, memberships, without_order
from ._run import Call, Text


class Data:
    """Writes the files for some models, and remembers their labels."""

    def __init__(self, call: Call, models: list[Text]) -> None:
        self._call = call
        self._models = models
        # Those of `add`, which an instance may rest on.
        self._shared_sets: Sets = {}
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
            by_name = {name: _plain(value) for name, value in by_name.items()}
            self._call.add("data", self.file("data", by_name))
            self._shared_sets = self._sets(by_name)

    def declares(self, name: object) -> bool:
        return self._declared(name).kind != "unknown"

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

    def _sets(self, given: Mapping[str, Any]) -> Sets:
        tables = ((self._declared(name), value) for name, value in given.items())
        return {table.name: value for table, value in tables if table.kind in ("set", "relation")}

    def _json(self, data: Mapping[str, Any]) -> dict[str, object]:
        given = {name: _plain(value) for name, value in data.items()}
        tables = {name: self._declared(name) for name in given}
        sets = {**self._shared_sets, **self._sets(given)}
        # The sets go first, since results are to have their keys.
        names = sorted(given, key=lambda name: tables[name].kind != "set")
        for name, table in tables.items():
            if table.kind == "parameter" and table.over in sets:
                given[name] = by_member(given[name], table, self._declared(table.over), sets)
        return {name: _Converter(tables[name], sets, self.labels).convert(given[name]) for name in names}


class _Converter:
    """One set or table, as JSON."""

    def __init__(self, table: Declared, sets: Sets, labels: Labels) -> None:
        self.table = table
        self.sets = sets
        self.labels = labels

    def convert(self, value: Any) -> object:
        if self.table.kind == "set":
            return self._set(value)
        if self.table.kind == "unknown" and (value is None or is_pandas(value)):
            # The program will warn of the name, or find a fault in the model first.
            return None
        if isinstance(value, os.PathLike):
            raise Error(f"`{self.table.name}` is a file, which cannot be part of an instance")
        if isinstance(value, str) and self.table.indices and os.path.isfile(value):
            raise Error(f"`{self.table.name}` is a string", hint="to read the file, give it as a pathlib.Path")
        if self.table.kind == "relation":
            return self._relation(value)
        return self._values(value, ())

    def _set(self, value: Any) -> object:
        if not is_sequence(value) or isinstance(value, Mapping) or (is_pandas(value) and value.ndim > 1):
            raise Error(f"`{self.table.name}` is a set, and needs a list of elements, not a {type(value).__name__}")
        return [self._label(element, self.table.name) for element in in_order(value)]

    def _relation(self, value: Any) -> object:
        found = memberships(value, self.table, self.sets)
        # Tuples keep their order, but only a key can bring an element that no member has into its set.
        has_its_sets = all(index.set in self.sets for index in self.table.indices)
        if not has_its_sets and not all(is_member for _, is_member in found):
            return self._nested(found, ())
        members = (key for key, is_member in found if is_member)
        return [[self._label(part, self.table.set_at(place)) for place, part in enumerate(it)] for it in members]

    def _values(self, value: Any, where: Key) -> object:
        if _is_plain_number(value):
            return value
        if is_pandas(value):
            return self._nested(entries(value, self.table.after(len(where)), self.sets), where)
        if isinstance(value, Mapping):
            return self._nested(value.items(), where)
        if not is_sequence(value):
            return self._leaf(value, where)
        if any(map(is_unordered, (value, self.sets.get(self.table.set_at(len(where)))))):
            raise without_order(self.table)
        items = list(_unboxed(value))
        if not all(map(_is_plain_number, items)):
            items = [self._values(item, (*where, place)) for place, item in enumerate(items)]
        # The program takes no empty list below the top.
        return items if items or len(self.sets.get(self.table.set_at(len(where)), [None])) else {}

    def _nested(self, items: Iterable[tuple[Any, object]], where: Key) -> object:
        root: dict[str, Any] = {}
        for key, value in items:
            parts = parts_of(key)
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
        if is_sequence(key):
            raise Error(f"`{self.table.name}` has {key!r} as one label", hint="tuples belong to a relation, e{i,j}")
        return self.labels.add(key, set_name)

    def _leaf(self, value: Any, where: Key) -> object:
        if is_missing(value):
            place = "".join(f"[{key!r}]" for key in where)
            raise Error(f"`{self.table.name}`{place} is {value}", hint="give a number, or leave the entry out for 0")
        if is_duration(value):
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
            return value.to_frame()[[]]
    return value


def _unboxed(values: Any) -> Any:
    """NumPy's numbers as Python's, where that changes none."""
    is_exact = type(values).__name__ == "ndarray" and (values.dtype.kind in "iu" or values.dtype == "float64")
    return values.tolist() if is_exact else values


def _is_plain_number(value: object) -> bool:
    return type(value) is int or (type(value) is float and math.isfinite(value))
