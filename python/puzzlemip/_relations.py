"""Tuples, truth values or lists of neighbours in; a relation's keys out, each with whether it is a member."""

from __future__ import annotations

import numbers
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from ._declared import Declared
from ._errors import Error
from ._frames import Key, Sets, counts_from_0, entries, is_numbered, is_pandas, list_or_matrix
from ._labels import in_order, is_missing, is_sequence, is_truth, is_unordered, parts_of, spelling

BY_KEY_OR_POSITION = "give it the keys as its index; or to go by position, give to_numpy()"


def memberships(value: Any, table: Declared, sets: Sets) -> list[tuple[Key, bool]]:
    """In the order in which they are given, since a list of values may go with them."""
    is_labelled = is_pandas(value) and not _lists_members(value)
    found = entries(value, table, sets) if is_labelled else list(_walk(value, (), table, sets))
    for key, truth in found:
        if len(key) != len(table.indices):
            wanted = ", ".join(index.name for index in table.indices)
            raise Error(f"`{table.name}` needs labels for {{{wanted}}}, but it has {key!r}")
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
    if not is_pandas(values) and is_sequence(next(iter(values), None)):
        # Nested lists go by the sets.
        return values
    given = sets[relation.name]
    rows = memberships(given, relation, sets)
    if not is_pandas(values):
        found = _side_by_side(values, rows, table, given)
    elif values.ndim > 1 or not is_numbered(values.index):
        found = entries(values, table, sets)
    elif len(table.indices) == 1:
        found = _over_a_subset(values, [key for (key,), is_member in rows if is_member], table, sets)
    else:
        found = _side_by_side(_in_the_rows_of(given, values, table), rows, table, given)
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
    neighbours = given.values() if isinstance(given, Mapping) else []
    if any(map(is_unordered, (values, given, *neighbours))):
        raise without_order(table)
    values = list(values)
    keys = [key for key, is_member in rows if is_member or len(values) == len(rows)]
    if len(values) != len(keys):
        raise Error(f"`{table.name}` has {len(values)} values, but `{table.over}` has {len(keys)} members")
    return list(zip(keys, values, strict=True))


def _over_a_subset(column: Any, members: Any, table: Declared, sets: Sets) -> list[tuple[Key, Any]]:
    """A column's row numbers may be those of the subset, or those of the whole set."""
    wanted, given, whole = set(map(spelling, members)), sets[table.over], table.set_at(0)
    if is_pandas(given) and is_numbered(given.index) and len(given) == len(members):
        members = type(column)(members, index=given.index)
    readings = [entries(column, table, {**sets, whole: members})]
    if whole in sets:
        readings.append(entries(column, table, sets))

    def labels(reading: list[tuple[Key, Any]]) -> set[str]:
        return {spelling(label) for (label,), _ in reading}

    complete = (wanted, set(map(spelling, sets.get(whole, wanted))))
    fitting = [it for it in readings if labels(it) in complete] or [it for it in readings if labels(it) < wanted]
    kept = [[(key, value) for key, value in it if spelling(key[0]) in wanted] for it in fitting]
    if len({frozenset((spelling(label), str(value)) for (label,), value in it) for it in kept}) > 1:
        message = f"the row numbers of `{table.name}` could be those of `{table.over}` or of `{whole}`"
        raise Error(message, hint=BY_KEY_OR_POSITION)
    return kept[0] if kept else readings[-1]


def _in_the_rows_of(keys: Any, column: Any, table: Declared) -> Any:
    """As with `arcs[["i", "j"]]` and `arcs.cost`."""
    has_rows = is_pandas(keys) and is_numbered(keys.index)
    if keys.index.equals(column.index) if has_rows else counts_from_0(column.index):
        return column.to_numpy()
    has_each_row = has_rows and keys.index.is_unique and column.index.is_unique and keys.index.isin(column.index).all()
    # Fewer rows that count from 0 may have been numbered anew.
    if has_each_row and (len(keys) == len(column) or not counts_from_0(keys.index)):
        return column.loc[keys.index].to_numpy()
    message = f"the row numbers of `{table.name}` are not those of `{table.over}`"
    raise Error(message, hint=BY_KEY_OR_POSITION)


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
            if isinstance(member, Mapping):
                raise Error(f"`{table.name}` has a dict as a member", hint="give tuples, or make a frame of the dicts")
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
