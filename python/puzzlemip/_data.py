"""Dicts, lists, arrays and frames in; the files that the program reads out.

NumPy and pandas are never imported: a value that is theirs proves that they are loaded.
"""

from __future__ import annotations

import json
import math
import numbers
import os
import sys
from collections.abc import Iterable, Mapping, Set
from decimal import Decimal
from typing import Any

from ._errors import Error
from ._labels import Labels, spelling
from ._run import Call


def add_data(call: Call, data: object, labels: Labels) -> None:
    for part in data if isinstance(data, (list, tuple)) else [data]:
        if isinstance(part, Mapping):
            _add_mapping(call, part, labels)
        elif part is not None:
            call.add("data", data_file(call, "data", part, labels))


def data_file(call: Call, name: str, data: object, labels: Labels) -> str:
    """The path of one file that holds all of it."""
    if isinstance(data, (str, os.PathLike)):
        return os.fspath(data)
    if _is_pandas(data, "DataFrame") or _is_pandas(data, "Series"):
        return call.write(f"{name}.csv", _csv(data, labels))
    if isinstance(data, Mapping):
        tables = {table: _Converter(table, labels).table(value) for table, value in data.items()}
        return call.write(f"{name}.json", json.dumps(tables, ensure_ascii=False))
    raise TypeError(f"data must be a dict, a frame, a path or a list of those, not {type(data).__name__}")


def _add_mapping(call: Call, data: Mapping[str, Any], labels: Labels) -> None:
    rest = {}
    for name, value in data.items():
        if isinstance(value, os.PathLike) or _is_list_of_records(value):
            call.add("data", f"{name}={data_file(call, 'table', value, labels)}")
        else:
            rest[name] = value
    if rest:
        call.add("data", data_file(call, "data", rest, labels))


def _is_pandas(value: object, kind: str) -> bool:
    return "pandas" in sys.modules and isinstance(value, getattr(sys.modules["pandas"], kind))


def _only_counts(index: Any) -> bool:
    """Whether this is the index that pandas supplies where none was given."""
    return _is_pandas(index, "RangeIndex") and index.name is None and (index.start, index.step) == (0, 1)


def _is_list_of_records(value: Any) -> bool:
    """A frame with named columns, and rows that are only numbered, which they stay when some are filtered out."""
    if not _is_pandas(value, "DataFrame") or not all(isinstance(column, str) for column in value.columns):
        return False
    has_keys = any(dtype.kind == "O" for dtype in value.dtypes)
    return _only_counts(value.index) or (has_keys and value.index.dtype.kind == "i" and value.index.name is None)


def _csv(frame: Any, labels: Labels) -> str:
    has_keys = any(name is not None for name in frame.index.names) or frame.index.dtype.kind != "i"
    frame = frame.reset_index() if has_keys or frame.ndim == 1 else frame
    cells = frame.astype(object).where(frame.notna(), "")
    return str(cells.apply(lambda column: [labels.add(cell, str(column.name)) for cell in column]).to_csv(index=False))


class _Converter:
    """One set or table, as JSON."""

    def __init__(self, name: str, labels: Labels) -> None:
        self.name = name
        self.labels = labels

    def table(self, value: Any, where: tuple[object, ...] = ()) -> object:
        if _is_pandas(value, "DataFrame"):
            return self._along(value.index, (row for _, row in value.iterrows()), where)
        if _is_pandas(value, "Series"):
            return self._along(value.index, value, where)
        if isinstance(value, Mapping):
            return self._nested(value.items(), where)
        if isinstance(value, (str, bytes)) or not isinstance(value, Iterable):
            return self._leaf(value, where)
        if getattr(value, "ndim", None) == 0:
            return self._leaf(value.item(), where)
        # A set's order changes from run to run. The keys of a dict have one of their own.
        if isinstance(value, Set) and not hasattr(value, "mapping"):
            value = sorted(value, key=lambda item: (type(item).__name__ == "str", item))
        return [self.table(item, (*where, place)) for place, item in enumerate(value)]

    def _along(self, index: Any, values: Iterable[object], where: tuple[object, ...]) -> object:
        if _only_counts(index):
            return self.table(list(values), where)
        return self._nested(zip(index, values, strict=True), where)

    def _nested(self, entries: Iterable[tuple[Any, object]], where: tuple[object, ...]) -> object:
        root: dict[str, Any] = {}
        for key, value in entries:
            *leading, last = (self.labels.add(part) for part in (key if isinstance(key, tuple) else (key,)))
            level = root
            for label in leading:
                level = level.setdefault(label, {})
                if not isinstance(level, dict):
                    raise Error(f"the keys of `{self.name}` differ in length, as {key!r} shows")
            if last in level:
                raise Error(f"`{self.name}` has the key {key!r} twice")
            level[last] = self.table(value, (*where, key))
        return root

    def _leaf(self, value: Any, where: tuple[object, ...]) -> object:
        if value is None or str(value) in ("<NA>", "NaT") or (not isinstance(value, str) and value != value):
            place = "".join(f"[{key!r}]" for key in where)
            raise Error(f"`{self.name}`{place} is {value}", hint="give a number, or leave the entry out for 0")
        if type(value).__module__ == "numpy" and value.dtype.kind in "biuU":
            value = value.item()
        if isinstance(value, (bool, int)):
            return value
        if isinstance(value, (numbers.Real, Decimal)):
            # A 32-bit 0.1 is meant as it prints.
            number = float(str(value)) if hasattr(value, "dtype") else float(value)
            return number if math.isfinite(number) else str(number)
        self.labels.add(value, self.name)
        self.labels.add(value)
        return spelling(value)
