"""A pandas series or frame in, one table's entries by label out.

pandas is never imported: a value that is one of its own proves that it is loaded.
"""

from __future__ import annotations

import sys
import warnings
from collections.abc import Mapping
from typing import Any

from ._declared import Declared
from ._errors import Error, ModelWarning
from ._labels import spelling

Key = tuple[Any, ...]
# The sets that the same data gives, by name.
Sets = Mapping[str | None, Any]


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.Series, pandas.DataFrame))


def is_numbered(axis: Any) -> bool:
    """Whether this may be the index that pandas supplied, perhaps filtered or sorted since."""
    return bool(axis.nlevels == 1 and axis.name is None and (axis.dtype.kind == "i" or axis.empty))


def entries(value: Any, table: Declared, sets: Sets) -> list[tuple[Key, object]]:
    """A relation's listed tuples have the value True."""
    arity = len(table.indices)
    if value.ndim == 2:
        value = _with_keys_in_index(value, table, sets)
        if value.index.nlevels >= arity:
            value = _values_of(value, table)
        elif value.index.nlevels + value.columns.nlevels > arity and len(value.columns.unique(0)) == 1:
            value = value.droplevel(0, axis="columns")
    names = [name for axis in value.axes for name in axis.names]
    if len(names) != arity:
        wanted = ", ".join(index.name for index in table.indices)
        raise Error(f"`{table.name}` needs labels for {{{wanted}}}, but it has labels for {names}")

    places = _places(names, table)
    order = [places.index(place) for place in range(arity)]
    keys = _keys(value.index, table.set_at(places[0]), sets)
    if value.ndim == 2:
        across = _keys(value.columns, table.set_at(places[-1]), sets)
        keys = [down + label for down in keys for label in across]
    cells = value.to_numpy().ravel()
    return [(tuple(key[level] for level in order), cell) for key, cell in zip(keys, cells, strict=True)]


def _with_keys_in_index(frame: Any, table: Declared, sets: Sets) -> Any:
    frame = frame.loc[:, [column not in frame.index.names for column in frame.columns]]
    if is_numbered(frame.index):
        keys = _key_columns(frame, table, sets)
        return frame.set_index(keys) if keys else frame
    named = [column for column in frame.columns if table.place_of(column) is not None]
    completes_the_keys = named and frame.index.nlevels + len(named) == len(table.indices)
    return frame.set_index(named, append=True) if completes_the_keys else frame


def _key_columns(frame: Any, table: Declared, sets: Sets) -> list[Any]:
    """Of a frame whose rows are only numbered."""
    arity, columns = len(table.indices), list(frame.columns)
    named = [column for column in columns if table.place_of(column) is not None]
    if len(named) == arity:
        return named
    if table.kind == "relation" and len(columns) == arity and all(it.kind != "b" for it in frame.dtypes):
        return columns
    if len(columns) == arity + 1 and table.name in columns:
        return [column for column in columns if column != table.name]

    keys = [column for column in columns if column in named or frame[column].dtype.kind not in "biuf"][:arity]
    rest = {spelling(column) for column in columns if column not in keys}
    is_across = rest <= set(map(spelling, sets.get(table.set_at(arity - 1), ()))) or is_numbered(frame.columns)
    if len(keys) < arity and len(columns) == arity + 1 and not is_across:
        raise Error(
            f"the frame for `{table.name}` could be a list or a matrix",
            hint="make its columns of keys the index, with set_index, or give its index a name",
        )
    return keys


def _values_of(frame: Any, table: Declared) -> Any:
    """Of a frame whose index has all the keys."""
    if table.name in frame.columns:
        return frame[table.name]
    if table.kind == "relation" and frame.columns.empty:
        return sys.modules["pandas"].Series(True, index=frame.index)
    if len(frame.columns) != 1:
        raise Error(f"no column of {list(frame.columns)} is named `{table.name}`", hint="give only the one for it")
    return frame.iloc[:, 0]


def _places(names: list[Any], table: Declared) -> list[int]:
    """A level that is named after one of the table's indices is that one. The others are taken in order."""
    named = [None if name is None else table.place_of(name) for name in names]
    free = (place for place in range(len(names)) if place not in named or named.count(place) > 1)
    return [next(free) if place is None or named.count(place) > 1 else place for place in named]


def _keys(axis: Any, set_name: str | None, sets: Sets) -> list[Key]:
    if axis.nlevels > 1:
        return list(axis)
    labels = list(axis)
    if set_name not in sets:
        if labels and str(labels[-1]).lower() in ("all", "total", "sum"):
            warnings.warn(f"`{labels[-1]}` is read as an element, and not as a sum", ModelWarning, stacklevel=2)
    elif is_numbered(axis):
        labels = _rows_of(sets[set_name], labels)
    return [(label,) for label in labels]


def _rows_of(elements: Any, numbers: list[int]) -> list[Any]:
    """The elements in the rows with these numbers, if numbers of rows is what they are."""
    if is_pandas(elements) and is_numbered(elements.index):
        if list(elements.index) == numbers:
            return list(elements)
        if sorted(set(elements.index)) == sorted(numbers):
            return list(elements.loc[numbers])
    is_ordered = not isinstance(elements, (set, frozenset))
    if is_ordered and numbers == list(range(len(elements))) and "0" not in map(spelling, elements):
        return list(elements)
    return numbers
