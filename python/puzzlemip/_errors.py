"""What goes wrong, as exceptions and warnings."""

from __future__ import annotations

from typing import Any


class Error(Exception):
    """A fault in a model, its data or an argument. `file`, `line`, `column` and `hint` are None if unknown.

    If only a file could not be written, `result` is the answer all the same.
    """

    result: Any = None

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
        hint: str | None = None,
        diagnostic: str | None = None,
    ) -> None:
        super().__init__(diagnostic or (f"{message}; {hint}" if hint else message))
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.hint = hint


class CheckFailed(Error):
    """The program's own methods or engines contradict each other, or it ended abnormally."""


class Interrupted(KeyboardInterrupt):
    """Ctrl-C has stopped a call. `result` is what that had by then, such as its best answer, or None."""

    def __init__(self, result: Any) -> None:
        super().__init__(*([] if result is None else [result]))
        self.result = result


class ModelWarning(UserWarning):
    """Something looked like a slip, and was let pass."""
