"""A function for each command."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._data import add_data, data_file
from ._labels import Labels
from ._options import OfAModel, OfCoins, OfCompare, OfDiff, OfHanoi, OfSlide, OfSolve, OfTree
from ._reports import Answer, Comparison, Explanation, Marks, PuzzleAnswer, Tree
from ._run import Call, Text

if TYPE_CHECKING:
    from typing_extensions import Unpack

# These may be given as text in the place of a file.
INPUTS = ("model", "start", "goal", "board", "check")


def _add_options(call: Call, options: Mapping[str, Any], allowed: type) -> None:
    for name, value in options.items():
        if name not in allowed.__annotations__:
            raise TypeError(f"there is no argument `{name}`; there are {', '.join(sorted(allowed.__annotations__))}")
        call.add(name, call.file(name, value) if name in INPUTS and value is not None else value)


def _add_model(call: Call, model: Text, data: object, name: str = "model") -> Labels:
    labels = Labels()
    call.operands(call.file(name, model))
    add_data(call, data, labels)
    return labels


def _named(call: Call, models: Text | Iterable[Text] | Mapping[str, Text], name: str) -> list[str]:
    if isinstance(models, Mapping):
        return [call.file(str(own), model) for own, model in models.items()]
    return [call.file(name, model) for model in ([models] if isinstance(models, (str, os.PathLike)) else models)]


def solve(model: Text, data: object = None, **options: Unpack[OfSolve]) -> Answer:
    """Solves a model, given as its text, a path or a bundled name, and verifies the answer.

    `data` is a dict by name of numbers, lists, dicts, arrays and frames; or a frame or a path; or a list of those.
    """
    with Call("solve") as call:
        labels = _add_model(call, model, data)
        _add_options(call, options, OfSolve)
        return Answer(call.run(), labels)


def explain(
    model: Text, data: object = None, *, constraint: str | None = None, **options: Unpack[OfAModel]
) -> Explanation:
    """The rows that each constraint becomes, and where each M comes from."""
    with Call("explain") as call:
        _add_model(call, model, data)
        call.operands(constraint)
        _add_options(call, options, OfAModel)
        return Explanation(call.run())


def tree(model: Text, data: object = None, **options: Unpack[OfTree]) -> Tree:
    """Runs a textbook branch and bound."""
    with Call("tree") as call:
        _add_model(call, model, data)
        _add_options(call, options, OfTree)
        return Tree(call.run())


def diff(
    reference: Text,
    candidates: Text | Iterable[Text] | Mapping[str, Text],
    data: object = None,
    *,
    instances: Iterable[object] = (),
    **options: Unpack[OfDiff],
) -> Marks:
    """Holds one model, a folder, a list, or a dict by name, against a reference. Each of `instances` is a data set."""
    with Call("diff") as call:
        labels = _add_model(call, reference, data, "reference")
        call.operands(*_named(call, candidates, "candidate"))
        for instance in [instances] if isinstance(instances, (str, os.PathLike, Mapping)) else instances:
            call.add("instance", data_file(call, "instance", instance, labels))
        _add_options(call, options, OfDiff)
        return Marks(call.run())


def compare(
    what: Text | Iterable[Text] | Mapping[str, Text],
    over: range | Mapping[str, Iterable[float]],
    data: object = None,
    **options: Unpack[OfCompare],
) -> Comparison:
    """`compare("coins", range(4, 9))`, or one or more models over a parameter: `compare(model, {"n": [1, 2, 4]})`."""
    with Call("compare") as call:
        call.operands(*_named(call, what, "model"))
        if isinstance(over, Mapping):
            call.operands(*(f"{name}={_spelt(values)}" for name, values in over.items()))
        else:
            call.operands(_spelt(over))
        add_data(call, data, Labels())
        _add_options(call, options, OfCompare)
        return Comparison(call.run())


def _spelt(values: Iterable[float]) -> str:
    if isinstance(values, range) and values and values.step > 0:
        return f"{values[0]}..{values[-1]}" + (f":{values.step}" if values.step > 1 else "")
    return values if isinstance(values, str) else ",".join(map(str, values))


def _puzzle(name: str, size: object, options: Mapping[str, Any], allowed: type) -> PuzzleAnswer:
    with Call(name) as call:
        call.operands(size)
        _add_options(call, options, allowed)
        return PuzzleAnswer(call.run())


def coins(rows: int | None = None, **options: Unpack[OfCoins]) -> PuzzleAnswer:
    """Turns a triangle of coins upside down, or makes the picture `goal` from `start`."""
    return _puzzle("coins", rows, options, OfCoins)


def slide(size: int | str | None = None, **options: Unpack[OfSlide]) -> PuzzleAnswer:
    """Brings the red counter home, on a board such as `"4x4"`, or on the picture `board`."""
    return _puzzle("slide", size, options, OfSlide)


def hanoi(disks: int | None = None, **options: Unpack[OfHanoi]) -> PuzzleAnswer:
    """Moves a tower of magnetic disks."""
    return _puzzle("hanoi", disks, options, OfHanoi)
