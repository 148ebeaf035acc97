"""Dicts, lists, arrays and frames in; the files that the program reads out.

Nothing is interpreted here. Each value is written as it is, with its labels and what is known of its axes, and the
program reads it by the same rules as a CSV file or a workbook. src/input/lang/data/json.rs has the format.
"""

from __future__ import annotations

import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from ._errors import Error
from ._labels import Labels, in_order, is_pandas, is_sequence, is_unordered, parts_of, plain
from ._run import Call
from ._table import Table


class Data:
    """Writes the files for one call, and remembers their labels."""

    def __init__(self, call: Call) -> None:
        self._call = call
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
            frame = data.to_frame() if data.ndim == 1 else data
            return self._write("frame", _Writer(None, self.labels).value(frame))
        if isinstance(data, Mapping):
            members = {str(key): _Writer(str(key), self.labels).value(value) for key, value in data.items()}
            return self._write(name, {"$python": True, **members})
        raise TypeError(f"{name} must be a dict, a frame or a path, not {type(data).__name__}")

    def _write(self, name: str, content: object) -> str:
        return self._call.write(name, json.dumps(content, ensure_ascii=False))


class _Writer:
    """Turns one value into JSON. A frame that stands alone has no name."""

    def __init__(self, name: str | None, labels: Labels) -> None:
        self._name = name
        self._labels = labels

    def value(self, value: Any) -> object:
        if type(value) is float and math.isfinite(value) and abs(value) < 2**53:
            return value
        if isinstance(value, os.PathLike):
            raise Error(f"`{self._name}` is a file, which cannot be part of an instance or of a dict")
        if type(value).__name__ == "MultiIndex":
            value = value.to_frame()[[]]
        if is_pandas(value):
            return self._series(value) if value.ndim == 1 else self._frame(value)
        if isinstance(value, Mapping):
            return self._dict(value)
        if is_unordered(value):
            return {"$set": self._values(in_order(value))}
        if isinstance(value, tuple):
            return {"$tuple": self._values(value)}
        if is_sequence(value):
            return self._values(value)
        self._labels.add(value, self._name)
        return plain(value)

    def _values(self, values: Any) -> list[object]:
        if type(values).__name__ == "matrix":
            values = values.A
        if type(values).__name__ == "ndarray" and (values.dtype.kind in "iub" or values.dtype == "float64"):
            values = values.tolist()
        # An index or a column gives its 32-bit numbers as they are only through its array.
        return [self.value(item) for item in getattr(values, "array", values)]

    def _keys(self, keys: Iterable[object]) -> list[list[object]]:
        return [self._values(parts_of(key)) for key in keys]

    def _dict(self, values: Mapping[Any, Any]) -> object:
        written = {"keys": self._keys(values), "values": self._values(list(values.values()))}
        return {"$dict": {**written, "default": self._default(values)}}

    def _default(self, values: Mapping[Any, Any]) -> object:
        """What the mapping itself gives for a key that it lacks, or None."""
        if isinstance(values, Counter) or (isinstance(values, Table) and values.rest_is_zero):
            return 0
        if not isinstance(values, defaultdict) or values.default_factory is None:
            return None
        try:
            default, again = (self.value(values.default_factory()) for _ in range(2))
        except RecursionError:
            return None
        if default != again:
            raise Error(f"the default of `{self._name}` changes from call to call", hint="give every entry")
        return default

    def _axis(self, axis: Any) -> object:
        is_numbered = axis.nlevels == 1 and axis.name is None and (axis.dtype.kind == "i" or axis.empty)
        names = [None if name is None else str(name) for name in axis.names]
        keys = self._keys(axis if axis.nlevels > 1 else axis.array)
        levels = len(keys[0]) if keys else len(names)
        # An index of tuples has one name for all their parts.
        return {"names": names if len(names) == levels else [None] * levels, "keys": keys, "is_numbered": is_numbered}

    def _series(self, series: Any) -> object:
        name = None if series.name is None else str(series.name)
        return {"$series": {"name": name, "index": self._axis(series.index), "values": self._values(series)}}

    def _frame(self, frame: Any) -> object:
        # Column by column, since `to_numpy` would give them all one type.
        columns = [self._values(column) for _, column in frame.items()]
        return {"$frame": {"index": self._axis(frame.index), "headings": self._axis(frame.columns), "columns": columns}}
