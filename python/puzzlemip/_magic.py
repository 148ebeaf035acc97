"""`%%puzzlemip`: a notebook's cell as a model."""

from __future__ import annotations

import ast
import itertools
from collections.abc import Callable, Iterator
from typing import Any

from ._commands import cut, cutting_planes, dual, explain, puzzle, simplex, solve, tree
from ._declared import data_names
from ._errors import Error, Interrupted
from ._reports import Report

COMMANDS: dict[str, Callable[..., Report]] = {
    "solve": solve,
    "puzzle": puzzle,
    "explain": explain,
    "simplex": simplex,
    "dual": dual,
    "tree": tree,
    "cutting_planes": cutting_planes,
    "cut": cut,
}


def load_ipython_extension(shell: Any) -> None:
    """Adds `%%puzzlemip`. To import the package in a notebook does that too."""

    def puzzlemip(line: str, cell: str) -> Report:
        """%%puzzlemip [NAME =] [solve|puzzle|explain|simplex|dual|tree|cutting_planes|cut][(ARGUMENT=VALUE, ...)]

        What the model declares and does not define comes from the notebook's variables of those names.
        """
        target, command, options = _read(line, shell.user_ns)
        # With the magic's own line, errors count lines as the cell does.
        model = "\n" + cell
        wanted = {it.name for it in data_names(model).values() if not it.is_defined}
        data = {name: shell.user_ns[name] for name in sorted(wanted) if name in shell.user_ns}
        for name, value in data.items():
            if isinstance(value, Iterator):
                # The cell may be run again.
                shell.user_ns[name], data[name] = itertools.tee(value)
        more = options.pop("data", [])
        try:
            report = COMMANDS[command](model, [data, *(more if isinstance(more, list) else [more])], **options)
        except Interrupted as interrupt:
            if target and interrupt.result is not None:
                shell.user_ns[target] = interrupt.result
            raise
        if target:
            shell.user_ns[target] = report
        return report

    shell.register_magic_function(puzzlemip, "cell")


def _read(line: str, variables: dict[str, Any]) -> tuple[str | None, str, dict[str, Any]]:
    """The name for the result, the command, and its arguments."""
    try:
        statements = ast.parse(line.strip() or "solve").body
    except SyntaxError:
        statements = []
    target: str | None
    match statements:
        case [ast.Assign(targets=[ast.Name(id=target)], value=call)]:
            pass
        case [ast.Expr(value=call)]:
            target = None
        case _:
            target, call = None, ast.Constant(None)
    match call:
        case ast.Name(id=command) if command in COMMANDS:
            return target, command, {}
        case ast.Call(func=ast.Name(id=command), args=[]) if command in COMMANDS:
            arguments = ast.unparse(call).replace(command, "dict", 1)
            return target, command, eval(arguments, {**variables, "dict": dict})
    raise Error(f"cannot read `{line}`; write it as in `%%puzzlemip plan = solve(duals=True)`")
