"""A function for each command."""

from __future__ import annotations

import inspect
import json
import math
import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from ._course import Cut, CuttingPlanes, Dual, Simplex
from ._data import Data
from ._declared import data_names
from ._errors import Error
from ._labels import Labels, is_pandas, is_sequence, parts_of, spelling
from ._options import (
    OfAModel,
    OfAPuzzleFile,
    OfCoins,
    OfCompare,
    OfCut,
    OfDiff,
    OfDual,
    OfHanoi,
    OfSimplex,
    OfSlide,
    OfSolve,
    OfTree,
)
from ._reports import Answer, Comparison, Explanation, Marks, PuzzleAnswer, Tree
from ._run import Call, Text
from ._table import Table

if TYPE_CHECKING:
    from typing_extensions import Unpack

# These may be given as text in the place of a file.
INPUTS = ("model", "start", "goal", "board", "check")

Models = Text | Iterable[Text] | Mapping[Any, Text]


def _add_options(call: Call, options: Mapping[str, Any], allowed: type) -> None:
    types = allowed.__annotations__
    for name, value in options.items():
        if name not in types:
            raise TypeError(f"there is no argument `{name}`; there are {', '.join(sorted(types))}")
        if value is None:
            continue
        if types[name] is bool:
            if isinstance(value, Iterable):
                raise TypeError(f"`{name}` is True or False, and applies to the whole model")
            value = bool(value)
        elif name in INPUTS:
            value = call.file(name, value)
        elif name == "fix":
            _add_fixed(call, value)
            continue
        elif name == "home":
            value = _joined(value, ",")
        call.add(name, value)


def _add_fixed(call: Call, fixed: Mapping[str, Any]) -> None:
    if not isinstance(fixed, Mapping):
        raise TypeError("`fix` takes a dict by name")
    for name, value in fixed.items():
        if is_pandas(value) and value.ndim == 1 and None not in value.index.names and value.index.nlevels == 1:
            value = value.to_dict()
        by_key = value if isinstance(value, Mapping) else {(): value}
        if any(number is None or isinstance(number, Iterable) for number in by_key.values()):
            raise TypeError(f"to fix `{name}` takes a number, a Table, or a dict with its indices as keys")
        if not isinstance(value, Mapping):
            call.add("fix", {name: float(value)})
            continue
        entries = [(list(map(spelling, parts_of(key))), float(number)) for key, number in value.items()]
        if not all(math.isfinite(number) for _, number in entries):
            raise Error(f"`{name}` can be held only at finite numbers")
        held = {"name": name, "entries": entries, "rest_is_zero": isinstance(value, Table)}
        call.add("fix_family", call.write("fixed", json.dumps(held)))


def _joined(parts: object, between: str) -> str:
    return between.join(map(spelling, parts if isinstance(parts, (tuple, list)) else [parts]))


def _add_model(call: Call, model: Text, data: object) -> Labels:
    call.operands(call.file("model", model))
    files = Data(call)
    files.add(data)
    return files.labels


def _add_models(call: Call, models: Models, name: str) -> dict[str, list[object]]:
    """The keys of a dict, by the files that reports will name."""
    if not isinstance(models, Mapping):
        call.operands(*(call.file(name, model) for model in _listed(models)))
        return {}
    keys: dict[str, list[object]] = {}
    for key, model in models.items():
        keys.setdefault(call.file(str(key), model), []).append(key)
    call.operands(*keys)
    return {call.shown(file): key for file, key in keys.items()}


def _listed(models: Models) -> list[Text]:
    if isinstance(models, (str, os.PathLike)):
        return [models]
    return list(models.values() if isinstance(models, Mapping) else models)


def solve(model: Text, data: object = None, **options: Unpack[OfSolve]) -> Answer:
    """Solves a model, given as its text, a path or a bundled name, and verifies the answer.

    `data` is a dict by name of numbers, lists, dicts, arrays and frames; or a frame or a path; or a list of those.
    """
    with Call("solve") as call:
        labels = _add_model(call, model, data)
        _add_options(call, options, OfSolve)
        return call.run(lambda report: _answer(report, labels))


def _answer(report: dict[str, Any], labels: Labels) -> Answer:
    if "methods" in report:
        raise Error("this is a puzzle; solve it with `puzzle`, or give a `horizon` for its model")
    return Answer(report, labels)


def puzzle(rules: Text, data: object = None, **options: Unpack[OfAPuzzleFile]) -> PuzzleAnswer:
    """Finds the cheapest plan of a puzzle that is stated by its rules: its text, a path or a bundled name."""
    with Call("solve") as call:
        _add_model(call, rules, data)
        _add_options(call, options, OfAPuzzleFile)
        return call.run(_plan)


def _plan(report: dict[str, Any]) -> PuzzleAnswer:
    if "variables" in report:
        raise Error("this is a model; solve it with `solve`")
    return PuzzleAnswer(report)


def explain(
    model: Text, data: object = None, *, constraint: str | None = None, **options: Unpack[OfAModel]
) -> Explanation:
    """The rows that each constraint becomes, and where each M comes from."""
    with Call("explain") as call:
        _add_model(call, model, data)
        call.operands(constraint)
        _add_options(call, options, OfAModel)
        return call.run(Explanation)


def simplex(model: Text, data: object = None, **options: Unpack[OfSimplex]) -> Simplex:
    """Runs the simplex method as a textbook does, in exact fractions."""
    with Call("simplex") as call:
        _add_model(call, model, data)
        _add_options(call, options, OfSimplex)
        return call.run(Simplex)


def dual(model: Text, data: object = None, **options: Unpack[OfDual]) -> Dual:
    """Writes the dual of the LP relaxation, as a model that `solve` takes."""
    with Call("dual") as call:
        _add_model(call, model, data)
        _add_options(call, options, OfDual)
        return call.run(Dual)


def cutting_planes(model: Text, data: object = None, **options: Unpack[OfCut]) -> CuttingPlanes:
    """Derives Gomory cuts or lifted covers, with the working for each."""
    with Call("cut") as call:
        _add_model(call, model, data)
        _add_options(call, options, OfCut)
        return call.run(CuttingPlanes)


def cut(model: Text, data: object = None, *, inequality: str, **options: Unpack[OfCut]) -> Cut:
    """Says whether an inequality is valid, whether it cuts off the LP optimum, and whether it is a facet."""
    with Call("cut") as call:
        _add_model(call, model, data)
        call.operands(inequality)
        _add_options(call, options, OfCut)
        return call.run(Cut)


def tree(model: Text, data: object = None, **options: Unpack[OfTree]) -> Tree:
    """Runs a textbook branch and bound."""
    with Call("tree") as call:
        _add_model(call, model, data)
        _add_options(call, options, OfTree)
        return call.run(Tree)


def diff(
    reference: Text,
    candidates: Models,
    data: object = None,
    *,
    instances: Iterable[object] | None = None,
    **options: Unpack[OfDiff],
) -> Marks:
    """Holds one model, a folder, a list, or a dict by name, against a reference. Each of `instances` is a data set."""
    with Call("diff") as call:
        call.operands(call.file("reference", reference))
        models = _listed(candidates)
        names = _add_models(call, candidates if isinstance(candidates, Mapping) else models, "candidate")
        files = Data(call)
        files.add(data)
        for name, instance in _named(instances, reference):
            call.add("instance", files.file(name, instance))
        _add_options(call, options, OfDiff)
        return call.run(lambda report: Marks(report, names))


def _named(instances: Any, reference: Text) -> list[tuple[str, object]]:
    """A dict holds instances by name, unless it is itself one: its keys are the model's, and its values are data."""
    if instances is None:
        return []
    names = data_names(reference)

    def is_an_instance(name: object, value: object) -> bool:
        return name not in names or (isinstance(value, Mapping) and any(key in names for key in value))

    if isinstance(instances, Mapping) and all(is_an_instance(*item) for item in instances.items()):
        return [(str(name), instance) for name, instance in instances.items()]
    is_one = isinstance(instances, (str, os.PathLike, Mapping)) or is_pandas(instances)
    return [("instance", instance) for instance in ([instances] if is_one else instances)]


def compare(
    what: Models,
    over: range | Mapping[str, Iterable[float]] | None = None,
    data: object = None,
    **options: Unpack[OfCompare],
) -> Comparison:
    """`compare("coins", range(4, 9))`, or models or a puzzle over parameters: `compare(model, {"n": [1, 2, 4]})`."""
    models = _listed(what)
    with Call("compare") as call:
        _add_models(call, what if isinstance(what, Mapping) else models, "model")
        if isinstance(over, Mapping):
            call.operands(*(f"{name}={_spelt(values)}" for name, values in over.items()))
        elif over is not None:
            call.operands(_spelt(over))
        Data(call).add(data)
        _add_options(call, options, OfCompare)
        return call.run(Comparison)


def _spelt(values: Iterable[float]) -> str:
    if isinstance(values, range) and values and values.step > 0:
        return f"{values[0]}..{values[-1]}" + (f":{values.step}" if values.step > 1 else "")
    return ",".join(map(str, values)) if is_sequence(values) else str(values)


def _puzzle(name: str, size: object, options: Mapping[str, Any], allowed: type) -> PuzzleAnswer:
    with Call(name) as call:
        call.operands(size)
        _add_options(call, options, allowed)
        return call.run(PuzzleAnswer)


def coins(rows: int | None = None, **options: Unpack[OfCoins]) -> PuzzleAnswer:
    """Turns a triangle of coins upside down, or makes the picture `goal` from `start`."""
    return _puzzle("coins", rows, options, OfCoins)


def slide(size: int | str | tuple[int, ...] | None = None, **options: Unpack[OfSlide]) -> PuzzleAnswer:
    """Brings the red counter home, on a board such as `"4x4"`, or on the picture `board`."""
    return _puzzle("slide", None if size is None else _joined(size, "x"), options, OfSlide)


def hanoi(disks: int | None = None, **options: Unpack[OfHanoi]) -> PuzzleAnswer:
    """Moves a tower of magnetic disks."""
    return _puzzle("hanoi", disks, options, OfHanoi)


# A notebook's help shows the text of a function, and not the type of its options.
for _command, _allowed in {
    solve: OfSolve,
    puzzle: OfAPuzzleFile,
    explain: OfAModel,
    simplex: OfSimplex,
    dual: OfDual,
    cutting_planes: OfCut,
    cut: OfCut,
    tree: OfTree,
    diff: OfDiff,
    compare: OfCompare,
    coins: OfCoins,
    slide: OfSlide,
    hanoi: OfHanoi,
}.items():
    _command.__doc__ = f"{inspect.getdoc(_command)}\n\nOptions: {', '.join(sorted(_allowed.__annotations__))}."
