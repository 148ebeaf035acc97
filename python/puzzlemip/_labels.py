"""Python's keys as a model's labels, and back. To a model, `7`, `7.0` and `" 7"` are one label."""

from __future__ import annotations

import numbers
import re
import unicodedata
from collections.abc import Hashable

WHOLE = re.compile(r"0|-?[1-9][0-9]*")


def spelling(key: object) -> str:
    if isinstance(key, str):
        return unicodedata.normalize("NFC", key.strip())
    if isinstance(key, numbers.Integral) or (isinstance(key, numbers.Real) and key % 1 == 0):
        return str(int(key))  # type: ignore[call-overload]
    return spelling(str(key))


class Labels:
    """The keys that a call's data has, so that its results can have the same."""

    def __init__(self) -> None:
        self._keys: dict[tuple[str, str], Hashable] = {}

    def add(self, key: Hashable, set_name: str = "") -> str:
        spelt = spelling(key)
        self._keys.setdefault((set_name, spelt), key)
        return spelt

    def key(self, spelt: str, set_name: str) -> Hashable:
        for known in ((set_name, spelt), ("", spelt)):
            if known in self._keys:
                return self._keys[known]
        return int(spelt) if WHOLE.fullmatch(spelt) else spelt
