"""Tuples, truth values or lists of neighbours in; a relation's keys out, each with whether it is a member."""

from __future__ import annotations

import numbers
from collections.abc import Iterator, Mapping
from typing import Any

from ._declared import Declared
from ._errors import Error
from ._frames import Key, Sets, entries, is_numbered, is_pandas, list_or_matrix
from ._labels import in_order, is_missing, is_sequence, is_truth, is_unordered, parts_of


def memberships(value: Any, table: Declared, sets: Sets) -> list[tuple[Key, bool]]:
    """In the order in which they are given, since a list of values may go with them."""
    is_labelled = is_pandas(value) and not lists_members(value)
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


def lists_members(value: Any) -> bool:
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
    elif is_pandas(value) and not lists_members(value):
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
