"""Tuples, truth values or lists of neighbours in; a relation's keys out, each with whether it is a member."""

from __future__ import annotations

import numbers
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ._declared import Declared
from ._errors import Error
from ._frames import Key, Sets, counts_from_0, entries, is_numbered, is_pandas, list_or_matrix
from ._labels import in_order, is_missing, is_sequence, is_truth, is_unordered, parts_of


def memberships(value: Any, table: Declared, sets: Sets) -> list[tuple[Key, bool]]:
    """In the order in which they are given, since a list of values may go with them."""
    is_labelled = is_pandas(value) and not _lists_members(value)
    found = entries(value, table, sets) if is_labelled else list(_walk(value, (), table, sets))
    for key, truth in found:
        if is_missing(truth) or not (is_truth(truth) or isinstance(truth, numbers.Real)):
            raise Error(f"`{table.name}` has {truth!r} for {key!r}", hint="give True or False")
    values = {truth for _, truth in found}
    is_a_matrix = is_labelled and value.ndim == 2 and value.size == len(found) > len(value)
    if 0 in values and not values <= {0, 1} and not is_a_matrix:
        message = f"`{table.name}` has amounts as its values, so a key with 0 could be a member or not"
        raise Error(message, hint="give only its keys, or truth values")
    return [(key, bool(truth)) for key, truth in found]


def by_member(values: Any, table: Declared, relation: Declared, sets: Sets) -> Any:
    """The values of a table `c{e}` under the keys of the relation's members, so that no later order matters."""
    if isinstance(values, Mapping) or not is_sequence(values):
        return values
    given = sets[relation.name]
    rows = memberships(given, relation, sets)
    if not is_pandas(values):
        found = _side_by_side(values, rows, table, given)
    elif len(table.indices) == 1:
        found = entries(values, table, {**sets, table.set_at(0): given} if _lists_members(given) else sets)
    elif values.ndim == 1 and is_numbered(values.index):
        found = _side_by_side(_in_the_rows_of(given, values, table), rows, table, given)
    else:
        found = entries(values, table, sets)
    left_out = {key for key, is_member in rows if not is_member}
    kept = [(key, value) for key, value in found if key not in left_out]
    if len(by_key := dict(kept)) < len(kept):
        repeated, _ = Counter(key for key, _ in kept).most_common(1)[0]
        raise Error(f"`{table.name}` has the key {repeated!r} twice")
    return by_key


def without_order(table: Declared) -> Error:
    message = f"the values of `{table.name}` go by their order, and a Python set has none"
    return Error(message, hint="give a list in its place, or the values as a dict")


def _side_by_side(values: Any, rows: list[tuple[Key, bool]], table: Declared, given: Any) -> list[tuple[Key, Any]]:
    """There is a value for each member, or for each row that says whether it is one."""
    if is_unordered(values) or is_unordered(given):
        raise without_order(table)
    values = list(values)
    keys = [key for key, is_member in rows if is_member or len(values) == len(rows)]
    if len(values) != len(keys):
        raise Error(f"`{table.name}` has {len(values)} values, but `{table.over}` has {len(keys)} members")
    return list(zip(keys, values, strict=True))


def _in_the_rows_of(keys: Any, column: Any, table: Declared) -> Any:
    """As with `arcs[["i", "j"]]` and `arcs.cost`."""
    if is_pandas(keys) and is_numbered(keys.index) and sorted(keys.index) == sorted(set(column.index)):
        return column.loc[keys.index].to_numpy()
    if counts_from_0(column.index) and not (is_pandas(keys) and is_numbered(keys.index)):
        return column.to_numpy()
    message = f"the row numbers of `{table.name}` are not those of `{table.over}`"
    raise Error(message, hint="give it the keys as its index; or to go by position, give to_numpy()")


def _lists_members(value: Any) -> bool:
    """Whether this is a plain list of a relation's members."""
    if is_pandas(value):
        return value.ndim == 1 and is_numbered(value.index) and not _holds_truths(value)
    return is_sequence(value) and not isinstance(value, Mapping) and not _holds_truths(value)


def _walk(value: Any, key: Key, table: Declared, sets: Sets) -> Iterator[tuple[Key, Any]]:
    if isinstance(value, Mapping):
        for label, inner in value.items():
            yield from _walk(inner, key + parts_of(label), table, sets)
    elif not key and not is_sequence(value):
        raise Error(f"`{table.name}` is a set, and needs a list of elements, not a {type(value).__name__}")
    elif not is_sequence(value):
        yield key, value
    elif is_pandas(value) and not _lists_members(value):
        yield from ((key + rest, truth) for rest, truth in entries(value, table.after(len(key)), sets))
    elif _holds_truths(value):
        for element, inner in zip(_elements_for(value, len(key), table, sets), value, strict=True):
            yield from _walk(inner, (*key, element), table, sets)
    else:
        rest = table.after(len(key))
        if len(table.indices) > 1 and _could_be_a_mask(value, rest, sets):
            raise list_or_matrix(table)
        for member in in_order(value):
            yield key + (tuple(member) if is_sequence(member) else (member,)), True


def _holds_truths(value: Any) -> bool:
    while is_sequence(value):
        value = next(iter(value), None)
    return is_truth(value)


def _elements_for(truths: Any, depth: int, table: Declared, sets: Sets) -> Any:
    elements = sets.get(table.set_at(depth))
    if elements is None or is_unordered(elements) or len(elements) != len(truths):
        message = f"the truth values for `{table.name}` need lists of as many elements in the same data"
        raise Error(message, hint="or give its members, as a list of tuples")
    return elements


def _could_be_a_mask(value: Any, table: Declared, sets: Sets) -> bool:
    """0s and 1s in the shape of the sets. A tuple is always a member."""
    if not table.indices:
        return not is_sequence(value) and value in (0, 1)
    if not is_sequence(value) or isinstance(value, tuple) or is_unordered(value):
        return False
    has_the_length = 0 < len(value) == len(sets.get(table.set_at(0), ()))
    return has_the_length and all(_could_be_a_mask(inner, table.after(1), sets) for inner in value)
