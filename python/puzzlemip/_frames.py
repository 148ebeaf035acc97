"""A pandas series or frame in, one table's entries by label out.

pandas is never imported: a value that is one of its own proves that it is loaded.
"""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Mapping
from itertools import combinations
from typing import Any

from ._declared import Declared
from ._errors import Error, ModelWarning
from ._labels import is_unordered, spelling

Key = tuple[Any, ...]
# The sets and relations that the same data gives, by name.
Sets = Mapping[str | None, Any]

# As in `from`, `from_city` and `FromNode`.
FURTHER_WORDS = r"([ _].*|(?<=[a-z])[A-Z].*)?"
TAIL_OF_AN_ARC = re.compile("(?i:from|source|src|origin|tail)" + FURTHER_WORDS)
HEAD_OF_AN_ARC = re.compile("(?i:to|target|sink|dst|dest|destination|head)" + FURTHER_WORDS)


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
    # A series without a name is no frame's column, so its numbers were chosen.
    is_chosen = value.ndim == 1 and value.name is None and not counts_from_0(value.index)
    keys = _keys(value.index, table, places[0], sets, is_chosen=is_chosen)
    if value.ndim == 2:
        across = _keys(value.columns, table, places[-1], sets, is_chosen=not counts_from_0(value.columns))
        shape = [len(sets.get(table.set_at(place), ())) for place in places]
        if arity == 2 and (len(keys) < shape[0] or len(across) < shape[1]):
            _warn(f"the matrix for `{table.name}` lacks a row or a column, which is read as 0")
        keys = [down + label for down in keys for label in across]
    cells = value.to_numpy().ravel()
    return [(tuple(key[level] for level in order), cell) for key, cell in zip(keys, cells, strict=True)]


def list_or_matrix(table: Declared) -> Error:
    hint = "give truth values, as with astype(bool), or a list of tuples"
    return Error(f"the 0s and 1s for `{table.name}` could be a list or a matrix", hint=hint)


def counts_from_0(axis: Any) -> bool:
    return is_numbered(axis) and list(axis) == list(range(len(axis)))


def _warn(message: str) -> None:
    warnings.warn(message, ModelWarning, stacklevel=2)


def _with_keys_in_index(frame: Any, table: Declared, sets: Sets) -> Any:
    frame = frame.loc[:, [column not in frame.index.names for column in frame.columns]]
    if is_numbered(frame.index):
        keys = _key_columns(frame, table, sets)
        return frame.set_index(keys) if keys else frame
    named = [column for column in frame.columns if _is_a_key(column, frame, table, sets)]
    if len(named) == len(table.indices):
        return frame.set_index(named)
    if not named and (ends := _columns_of_ends(frame, table, sets)):
        return frame.set_index(ends)
    completes_the_keys = named and frame.index.nlevels + len(named) == len(table.indices)
    return frame.set_index(named, append=True) if completes_the_keys else frame


def _is_a_key(column: Any, frame: Any, table: Declared, sets: Sets) -> bool:
    """A matrix may have a label, such as the size `S`, that is spelt like an index."""
    place = table.place_of(column)
    if place is None:
        return False
    labels = sets.get(table.set_at(place), frame.index)
    return not set(map(spelling, frame.columns)) <= set(map(spelling, labels))


def _columns_of_ends(frame: Any, table: Declared, sets: Sets) -> list[Any]:
    """`from` and `to`, or the like. A matrix may have nodes that are called `source` and `sink`."""
    ends = [it for it in frame.columns if TAIL_OF_AN_ARC.fullmatch(str(it)) or HEAD_OF_AN_ARC.fullmatch(str(it))]
    if len(table.indices) != 2 or frame.index.nlevels > 1 or not (_are_ends(ends) or _are_ends(ends[::-1])):
        return []
    are_elements = set(map(spelling, ends)) <= set(map(spelling, sets.get(table.set_at(1), frame.index)))
    return [] if are_elements else ends


def _key_columns(frame: Any, table: Declared, sets: Sets) -> list[Any]:
    """Of a frame whose rows are only numbered."""
    arity, columns = len(table.indices), list(frame.columns)
    named = [column for column in columns if table.place_of(column) is not None]
    if len(named) == arity:
        return named
    if not named and (ends := _columns_of_ends(frame, table, sets)):
        return ends
    if table.kind == "relation" and len(columns) == arity and all(it.kind != "b" for it in frame.dtypes):
        shape = tuple(len(sets.get(index.set, ())) for index in table.indices)
        if is_numbered(frame.columns) and frame.shape == shape and frame.isin([0, 1]).all(axis=None):
            raise list_or_matrix(table)
        return columns
    # `reset_index` makes a column that is called `index`.
    keys = [it for it in columns if it in named or it == "index" or frame[it].dtype.kind not in "biuf"]
    if len(columns) == arity + 1 and table.name in columns:
        others = [column for column in columns if column != table.name]
        if not set(others) <= set(keys):
            _warn(f"the columns {others} are taken in order as the keys of `{table.name}`")
        return others
    keys = [column for column in keys if column != table.name]
    if len(keys) > arity:
        wanted = [index.name for index in table.indices]
        raise Error(f"any of the columns {keys} could be keys of `{table.name}`", hint=f"name its keys {wanted}")

    rest = {spelling(column) for column in columns if column not in keys}
    elements = sets.get(table.set_at(arity - 1), ())
    is_across = len(rest) == len(elements) if is_numbered(frame.columns) else rest <= set(map(spelling, elements))
    could_be_a_list = len(columns) == arity + 1 or table.name in columns
    if len(keys) < arity and could_be_a_list and not is_across:
        raise Error(
            f"the frame for `{table.name}` could be a list or a matrix",
            hint="make its columns of keys the index, with set_index, or give its index a name",
        )
    return keys


def _values_of(frame: Any, table: Declared) -> Any:
    """Of a frame whose index has all the keys."""
    if table.name in frame.columns:
        return frame[table.name]
    if table.kind == "relation":
        for heading, column in frame.items():
            if column.isin([0, 1]).all() and not column.all():
                hint = f"name that column `{table.name}`, or leave it out"
                raise Error(f"the column `{heading}` may or may not say which rows are in `{table.name}`", hint=hint)
        return sys.modules["pandas"].Series(True, index=frame.index)
    if len(frame.columns) != 1:
        raise Error(f"no column of {list(frame.columns)} is named `{table.name}`", hint="give only the one for it")
    return frame.iloc[:, 0]


def _places(names: list[Any], table: Declared) -> list[int]:
    """A level that is named after one of the table's indices is that one. The others are taken in order."""
    named = [None if name is None else table.place_of(name) for name in names]
    free = (place for place in range(len(names)) if place not in named or named.count(place) > 1)
    places = [next(free) if place is None or named.count(place) > 1 else place for place in named]
    unnamed = [level for level, place in enumerate(named) if place is None]
    for first, second in combinations(unnamed, 2):
        if _are_ends([names[second], names[first]]):
            if table.set_at(places[first]) != table.set_at(places[second]):
                wanted = [index.name for index in table.indices]
                raise Error(f"{names} could be the keys of `{table.name}` in either order", hint=f"name them {wanted}")
            places[first], places[second] = places[second], places[first]
    return places


def _are_ends(names: list[Any]) -> bool:
    """Of an arc, as are `from` and `to`."""
    return len(names) == 2 and bool(TAIL_OF_AN_ARC.fullmatch(str(names[0])) and HEAD_OF_AN_ARC.fullmatch(str(names[1])))


def _keys(axis: Any, table: Declared, place: int, sets: Sets, *, is_chosen: bool) -> list[Key]:
    if axis.nlevels > 1:
        return list(axis)
    labels = list(axis)
    if table.set_at(place) not in sets:
        if labels and str(labels[-1]).lower() in ("all", "total", "sum"):
            _warn(f"`{labels[-1]}` is read as an element, and not as a sum")
    elif is_numbered(axis) and not is_chosen:
        labels = _meant_by(labels, sets[table.set_at(place)], table)
    return [(label,) for label in labels]


def _meant_by(numbers: list[int], elements: Any, table: Declared) -> list[Any]:
    """The numbers of an axis without a name may be labels, or the rows that the set's elements stand in."""
    in_those_rows = _in_rows(numbers, elements)
    as_labels = list(map(spelling, numbers))
    as_rows = list(map(spelling, in_those_rows or _by_position(numbers, elements)))
    if as_rows and as_labels != as_rows and set(as_labels) <= set(map(spelling, elements)):
        raise Error(
            f"the numbers on an axis of `{table.name}` could be its labels, or only number its rows",
            hint="for labels, name the axis with rename_axis; for rows, give to_numpy()",
        )
    return in_those_rows or numbers


def _in_rows(numbers: list[int], elements: Any) -> list[Any] | None:
    if is_pandas(elements) and is_numbered(elements.index):
        if list(elements.index) == numbers:
            return list(elements)
        if elements.index.is_unique and set(numbers) <= set(elements.index):
            return list(elements.loc[numbers])
    return None if is_unordered(elements) or numbers != list(range(len(elements))) else list(elements)


def _by_position(numbers: list[int], elements: Any) -> list[Any]:
    """The elements that a sorted or a filtered column may once have stood beside."""
    listed = [] if is_unordered(elements) else list(elements)
    if len(listed) == len(numbers):
        return listed
    return [listed[number] for number in numbers] if all(0 <= it < len(listed) for it in numbers) else []
