"""A variable's values, or a constraint's duals, by index."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._labels import parts_of, spelling

if TYPE_CHECKING:
    import pandas


@dataclass
class Axis:
    name: str
    # Each label of its set, in order, with the key that stands for it in Python.
    keys: dict[str, Hashable]


class Table(Mapping[Any, float]):
    """`table["a", 1]`, or `table["a"]` with one index.

    As in a `Counter`, an entry that the model leaves out is 0, but is not `in` the table.
    """

    def __init__(
        self, name: str, figure: str, axes: list[Axis], entries: dict[tuple[str, ...], float], *, rest_is_zero: bool
    ) -> None:
        self.name = name
        self.indices = [axis.name for axis in axes]
        self._figure = figure
        self._axes = axes
        self._entries = entries
        self.rest_is_zero = rest_is_zero

    def __getitem__(self, key: Any) -> float:
        spelt = _spelt(key)
        if spelt in self._entries:
            return self._entries[spelt]
        is_in_the_sets = all(label in axis.keys for label, axis in zip(spelt, self._axes, strict=False))
        if self.rest_is_zero and is_in_the_sets and len(spelt) == len(self._axes):
            return 0
        raise KeyError(f"`{self.name}` has no entry {key!r}")

    def get(self, key: Any, default: Any = None) -> Any:
        return self._entries.get(_spelt(key), default)

    def __contains__(self, key: object) -> bool:
        return _spelt(key) in self._entries

    def __iter__(self) -> Iterator[Any]:
        return (key[0] if len(key) == 1 else key for key in self._keys)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return repr(dict(self))

    def _repr_html_(self) -> str | None:
        try:
            return str(self.frame()._repr_html_())
        except ImportError:
            return None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        """The values, in the order of the sets. Without this, NumPy would take the keys."""
        import numpy

        values = [self[key] for key in itertools.product(*(axis.keys for axis in self._axes))]
        return numpy.array(values, dtype=dtype or float).reshape([len(axis.keys) for axis in self._axes])

    @cached_property
    def _keys(self) -> list[tuple[Hashable, ...]]:
        levels = ([axis.keys[spelt[place]] for spelt in self._entries] for place, axis in enumerate(self._axes))
        return list(zip(*levels, strict=True))

    def nonzero(self) -> dict[Any, float]:
        """The entries that are not 0."""
        return {key: value for key, value in zip(self, self._entries.values(), strict=True) if value}

    def series(self) -> pandas.Series:
        """Of floats, with a level of its index for each of the model's indices."""
        import pandas

        levels = pandas.MultiIndex.from_tuples(self._keys, names=self.indices)
        index = levels if len(self.indices) > 1 else levels.get_level_values(0)
        return pandas.Series(list(self._entries.values()), index=index, name=self.name, dtype=float)

    def frame(self) -> pandas.DataFrame:
        """A row for each entry, with a column for each index and one for the value."""
        return self.series().reset_index(name=self._figure)


def _spelt(key: object) -> tuple[str, ...]:
    return tuple(map(spelling, parts_of(key)))
