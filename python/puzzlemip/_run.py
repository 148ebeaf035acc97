"""One run of the program: arguments and files in, its JSON out."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

from ._errors import CheckFailed, Error, Interrupted, ModelWarning

IS_WINDOWS = os.name == "nt"
PROGRAM = Path(__file__).parent / "bin" / ("puzzlemip.exe" if IS_WINDOWS else "puzzlemip")
CHECK_FAILED = 4

# A bundled name, or a file's.
NAME = re.compile(r"[^\s;]+|[^\n;]+\.\w+")

Text = str | os.PathLike[str]
Result = TypeVar("Result")


def file_name(name: str) -> str:
    """As near to the name as the system allows."""
    refused = r"^\.*$|[/\\\0]"
    if IS_WINDOWS:
        refused += r'|[<>:"|?*\x01-\x1f]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))'
    return re.sub(refused, "-", name[:100], flags=re.IGNORECASE)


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
        wanted = Path(self._folder.name, file_name(name))
        path, number = wanted, 1
        while path.exists():
            number += 1
            path = wanted.with_stem(f"{wanted.stem} {number}")
        path.write_text(text, encoding="utf-8", newline="")
        return str(path)

    def file(self, name: str, given: Text) -> str:
        """A string is the text itself, unless it has the form of a name."""
        if not isinstance(given, (str, os.PathLike)):
            raise TypeError(f"{name} must be a text or a path, not {type(given).__name__}")
        if isinstance(given, str) and not NAME.fullmatch(given) and not os.path.exists(given):
            return self.write(name, given)
        return os.fspath(given)

    def shown(self, text: str) -> str:
        """Our own files go by their bare names."""
        folder = self._folder.name + os.sep
        return text.replace(json.dumps(folder, ensure_ascii=False)[1:-1], "").replace(folder, "")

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

    def run(self, result: Callable[[dict[str, Any]], Result]) -> Result:
        # The program stops when its stdin ends, so that it cannot outlive this one.
        command: list[Text] = [PROGRAM, self._command, *self._flags, "--", *self._operands]
        environment = {**os.environ, "PUZZLEMIP_FOR_PYTHON": "1", "NO_COLOR": "1"}
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=output, stderr=errors, env=environment) as run:
                was_interrupted = _wait_for(run)
            text, diagnostic = self._read(output), self._read(errors)
        report: dict[str, Any] = json.loads(text) if text.endswith("}") else {}
        if was_interrupted:
            raise Interrupted(result(report) if "cell" in report and run.returncode != CHECK_FAILED else None)
        if "error" in report:
            kind = CheckFailed if run.returncode == CHECK_FAILED else Error
            error = kind(**report.pop("error"), diagnostic=diagnostic.removeprefix("error: "))
            error.result = result(report) if "cell" in report else None
            raise error
        if run.returncode == CHECK_FAILED or not report:
            cause = report["cell"]["text"] if report else f"puzzlemip ended with code {run.returncode}. {diagnostic}"
            raise CheckFailed(cause)
        for warning in report["warnings"]:
            warnings.warn(warning, ModelWarning, stacklevel=3)
        return result(report)

    def _read(self, file: Any) -> str:
        file.seek(0)
        return self.shown(file.read().decode(errors="replace").strip())


def _wait_for(process: subprocess.Popen[bytes]) -> bool:
    """Whether Ctrl-C came. The end of its stdin then asks the program to hand in its best answer."""
    try:
        process.wait()
        return False
    except KeyboardInterrupt:
        if process.stdin:
            process.stdin.close()
        process.wait()
        return True
    finally:
        process.terminate()
