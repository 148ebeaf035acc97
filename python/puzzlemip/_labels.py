"""Python's keys as a model's labels, and back. To a model, `7`, `7.0` and `" 7"` are one label.

pandas and NumPy are never imported: a value that is one of their own proves that they are loaded.
"""

from __future__ import annotations

import math
import numbers
import re
import sys
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable
from decimal import Decimal
from typing import Any

WHOLE = re.compile(r"0|-?[1-9][0-9]*")
DECIMAL = re.compile(r"-?(0|[1-9][0-9]*)\.[0-9]*[1-9]")
MOMENT = re.compile(r"(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::00(?:\.0+)?)?")
# From here on, a whole number travels as its digits, so that it is never rounded on the way.
LONG = 9 * 10**15


def plain(value: Any) -> bool | int | float | str | None:
    """A single value or label, as JSON can hold it."""
    if isinstance(value, str):
        return str(value)
    if is_missing(value):
        return None
    if type(value).__name__ in ("bool", "bool_"):
        return bool(value)
    if "timedelta" in type(value).__name__.lower() or not isinstance(value, (numbers.Real, Decimal)):
        # As a workbook's dates are spelt.
        moment = MOMENT.fullmatch(str(value))
        return " ".join(moment.groups()).removesuffix(" 00:00") if moment else str(value)
    if not isinstance(value, numbers.Integral) and not math.isfinite(value):
        return str(float(value))
    if abs(value) >= LONG:  # type: ignore[operator]
        return str(int(value))  # type: ignore[arg-type]
    if isinstance(value, numbers.Integral):
        return int(value)
    # A 32-bit 0.1 is meant as it prints.
    return float(str(value)) if type(value).__module__ == "numpy" else float(value)


def spelling(key: object) -> str:
    if type(key) is int:
        return str(key)
    label = plain(key)
    if isinstance(label, (int, float)):
        return str(int(label)) if label % 1 == 0 else format(Decimal(repr(label)), "f")
    text = unicodedata.normalize("NFC", str(label).replace("\N{NO-BREAK SPACE}", " ").strip())
    return text.removesuffix(".0") if WHOLE.fullmatch(text.removesuffix(".0")) else text


def is_pandas(value: object) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, (pandas.Series, pandas.DataFrame))


def is_sequence(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes)) and getattr(value, "ndim", 1) > 0


def is_unordered(value: object) -> bool:
    return isinstance(value, (set, frozenset))


def in_order(elements: Any) -> list[Any]:
    """A Python set is sorted, since its order would change from run to run."""
    return sorted(elements, key=lambda it: (False, it) if isinstance(it, numbers.Real) else (True, str(it)))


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


def _natural_key(spelt: str) -> Hashable:
    if WHOLE.fullmatch(spelt):
        return int(spelt)
    return float(spelt) if DECIMAL.fullmatch(spelt) and spelling(float(spelt)) == spelt else spelt


class Labels:
    """The keys that a call's data has, so that its results can have the same."""

    def __init__(self) -> None:
        # By the name under which they were given. Only those that their spelling would not bring back are kept.
        self._keys: defaultdict[str | None, dict[str, Hashable]] = defaultdict(dict)
        # For each set, the names of the data that may hold its elements, with its own first.
        self.sources: dict[str, list[str | None]] = {}

    def add(self, key: Any, name: str | None) -> None:
        kept = self._keys[name]
        if type(key) in (int, bool) or is_missing(key) or not isinstance(key, Hashable):
            return
        if type(key).__module__ == "numpy" and key.dtype.kind in "iuUfb":  # type: ignore[attr-defined]
            key = plain(key) if key.dtype.kind == "f" else key.item()  # type: ignore[attr-defined]
        spelt = spelling(key)
        if _natural_key(spelt) != key:
            kept.setdefault(spelt, key)

    def key(self, spelt: str, set_name: str | None) -> Hashable:
        for name in self.sources.get(set_name or "", []):
            if spelt in self._keys.get(name, ()):
                return self._keys[name][spelt]
            if name == set_name and name in self._keys:
                break
        return _natural_key(spelt)
