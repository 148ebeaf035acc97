"""One run of the program: arguments and files in, its JSON out."""

from __future__ import annotations

import json
import os
import signal
import subprocess
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ._errors import CheckFailed, Error, ModelWarning

PROGRAM = Path(__file__).parent / "bin" / "puzzlemip"
UNDECIDED = 3
CHECK_FAILED = 4

Text = str | os.PathLike[str]


class Call:
    """A command line, and a folder for the files that it names."""

    def __init__(self, command: str) -> None:
        self._command = command
        self._flags = ["--json"]
        self._operands: list[str] = []

    def __enter__(self) -> Call:
        self._folder = tempfile.TemporaryDirectory(prefix="puzzlemip-")
        return self

    def __exit__(self, *_: object) -> None:
        self._folder.cleanup()

    def write(self, name: str, text: str) -> str:
        wanted = Path(self._folder.name, name.replace(os.sep, "-"))
        path, number = wanted, 1
        while path.exists():
            number += 1
            path = wanted.with_stem(f"{wanted.stem} {number}")
        path.write_text(text, encoding="utf-8")
        return str(path)

    def file(self, name: str, given: Text) -> str:
        """A string with a line break or a `;` is the text itself, and any other a path or a bundled name."""
        is_text = isinstance(given, str) and ("\n" in given or ";" in given)
        return self.write(name, str(given)) if is_text else os.fspath(given)

    def operands(self, *operands: object) -> None:
        self._operands += [str(operand) for operand in operands if operand is not None]

    def add(self, name: str, value: object) -> None:
        """A keyword argument as its flag."""
        flag = "--" + name.replace("_", "-")
        if value is True:
            self._flags.append(flag)
        elif isinstance(value, Mapping):
            self._flags += [f"{flag}={key}={item}" for key, item in value.items()]
        elif isinstance(value, Iterable) and not isinstance(value, str):
            self._flags += [f"{flag}={item}" for item in value]
        elif value is not None and value is not False:
            self._flags.append(f"{flag}={value}")

    def run(self) -> dict[str, Any]:
        """Ctrl-C gives the best answer so far. If it has cut none short, it goes on to stop the caller too."""
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            exit_code, interrupt = _wait_for(
                subprocess.Popen(
                    [PROGRAM, self._command, *self._flags, "--", *self._operands],
                    stdin=subprocess.DEVNULL,
                    stdout=output,
                    stderr=errors,
                    env={**os.environ, "PUZZLEMIP_FOR_PYTHON": "1", "NO_COLOR": "1"},
                )
            )
            text, diagnostic = self._read(output), self._read(errors)
        report: dict[str, Any] = json.loads(text) if text.endswith("}") else {}
        if interrupt and (exit_code != UNDECIDED or report.get("status") == "unknown"):
            raise interrupt
        if "error" in report:
            kind = CheckFailed if exit_code == CHECK_FAILED else Error
            raise kind(**report["error"], diagnostic=diagnostic.removeprefix("error: "))
        if exit_code == CHECK_FAILED or not report:
            cause = report["cell"]["text"] if report else f"puzzlemip ended with code {exit_code}. {diagnostic}"
            raise CheckFailed(cause)
        for warning in report["warnings"]:
            warnings.warn(warning, ModelWarning, stacklevel=3)
        return report

    def _read(self, file: Any) -> str:
        """Our own files go by their bare names."""
        file.seek(0)
        return str(file.read().decode(errors="replace").replace(self._folder.name + os.sep, "").strip())


def _wait_for(process: subprocess.Popen[bytes]) -> tuple[int, KeyboardInterrupt | None]:
    try:
        try:
            return process.wait(), None
        except KeyboardInterrupt as interrupt:
            process.send_signal(signal.SIGINT)
            return process.wait(), interrupt
    finally:
        # Whatever else ends the wait, the run must not outlive it.
        process.terminate()
        process.wait()
