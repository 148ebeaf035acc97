"""A variable's values, or a constraint's duals, by index."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any

from ._labels import Labels, spelling

if TYPE_CHECKING:
    import pandas


class Table(Mapping[Any, float]):
    """`table["a", 1]`, or `table["a"]` with one index. As in a model, an entry that is left out is 0."""

    def __init__(self, name: str, indices: list[str], entries: dict[tuple[str, ...], float], labels: Labels) -> None:
        self.name = name
        self.indices = indices
        self._entries = entries
        self._labels = labels

    def __getitem__(self, key: Any) -> float:
        spelt = _spelt(key)
        if spelt in self._entries:
            return self._entries[spelt]
        if len(spelt) == len(self.indices) and self._elements.issuperset(spelt):
            return 0
        raise KeyError(f"`{self.name}` has no entry {key!r}")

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

    @cached_property
    def _elements(self) -> set[str]:
        return {label for spelt in self._entries for label in spelt}

    @cached_property
    def _keys(self) -> list[tuple[Hashable, ...]]:
        return [tuple(map(self._labels.key, spelt, self.indices)) for spelt in self._entries]

    def nonzero(self) -> dict[Any, float]:
        """The entries that are not 0."""
        return {key: value for key, value in zip(self, self._entries.values(), strict=True) if value}

    def series(self) -> pandas.Series:
        """With a level of its index for each of the model's indices."""
        import pandas

        levels = pandas.MultiIndex.from_tuples(self._keys, names=self.indices)
        index = levels if len(self.indices) > 1 else levels.get_level_values(0)
        return pandas.Series(list(self._entries.values()), index=index, name=self.name)

    def frame(self) -> pandas.DataFrame:
        """A row for each entry, with a column for each index and one for the value."""
        return self.series().reset_index()


def _spelt(key: object) -> tuple[str, ...]:
    return tuple(map(spelling, key if isinstance(key, tuple) else (key,)))
