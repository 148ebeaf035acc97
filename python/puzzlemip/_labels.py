"""Python's keys as a model's labels, and back. To a model, `7`, `7.0` and `" 7"` are one label."""

from __future__ import annotations

import math
import numbers
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

WHOLE = re.compile(r"0|-?[1-9][0-9]*")
MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::00(?:\.0+)?)?")


def spelling(key: object) -> str:
    if type(key) is int:
        return str(key)
    if isinstance(key, str):
        return unicodedata.normalize("NFC", key.replace("\N{NO-BREAK SPACE}", " ").strip())
    if isinstance(key, numbers.Real) and not is_duration(key) and math.isfinite(key) and key % 1 == 0:
        return str(int(key))  # type: ignore[call-overload]
    if is_truth(key):
        return str(int(bool(key)))
    # As a workbook's dates are spelt.
    if moment := MOMENT.fullmatch(str(key)):
        return " ".join(moment.groups()).removesuffix(" 00:00")
    return spelling(str(key))


def is_truth(value: object) -> bool:
    """Python's, or NumPy's."""
    return type(value).__name__ in ("bool", "bool_")


def is_duration(value: object) -> bool:
    return "timedelta" in type(value).__name__.lower()


def is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) > 0


def is_unordered(value: object) -> bool:
    return isinstance(value, (set, frozenset))


def in_order(elements: Any) -> list[Any]:
    """A Python set is sorted, since its order would change from run to run."""
    if is_unordered(elements):
        return sorted(elements, key=lambda it: (False, it) if isinstance(it, numbers.Real) else (True, str(it)))
    return list(elements)


def parts_of(key: object) -> tuple[Any, ...]:
    return key if isinstance(key, tuple) else (key,)


def by_number(label: str) -> tuple[bool, int, str]:
    """Sorts numbers as such, and names after them."""
    return (False, int(label), "") if WHOLE.fullmatch(label) else (True, 0, label)


def is_missing(value: Any) -> bool:
    """None, NaN, and their like in pandas and NumPy."""
    if value is None or type(value).__name__ in ("NAType", "NaTType", "MaskedConstant"):
        return True
    return getattr(value, "ndim", 0) == 0 and bool(value != value)


class Labels:
    """The keys that a call's data has, so that its results can have the same."""

    def __init__(self) -> None:
        self._keys: defaultdict[str | None, dict[str, Hashable]] = defaultdict(dict)

    def add(self, key: Any, set_name: str | None) -> str:
        spelt, known = spelling(key), self._keys[set_name]
        if spelt not in known:
            is_plain_in_numpy = type(key).__module__ == "numpy" and key.dtype.kind in "iuU"
            known[spelt] = key.item() if is_plain_in_numpy else key
        return spelt

    def key(self, spelt: str, set_name: str | None) -> Hashable:
        known = self._keys[set_name]
        if spelt in known:
            return known[spelt]
        return int(spelt) if WHOLE.fullmatch(spelt) else spelt
