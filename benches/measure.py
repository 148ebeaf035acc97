"""Runs one program and measures it: seconds, peak memory and its answer."""

import json
import os
import signal
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path

from instances import Data

HERE = Path(__file__).resolve().parent
PROGRAM = os.environ.get("PUZZLEMIP", str(HERE.parent / "target/release/puzzlemip"))
LIMIT = float(os.environ.get("BENCH_LIMIT", "60"))
REPEATS = 3
ANSWERED = (0, 1, 3)  # puzzlemip's exit codes for yes, no and stopped
SCRATCH = tempfile.TemporaryDirectory()


@dataclass
class Result:
    seconds: float
    megabytes: float
    finished: bool
    answer: float | None = None
    report: Data = field(default_factory=dict)
    # A peer's time from the start of its process, with its imports.
    whole_seconds: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" if self.finished else f"over {self.seconds:.0f} s"

    def with_memory(self) -> str:
        return f"{self}, {self.megabytes:.0f} MB" if self.finished else str(self)


def scratch(name: str, text: str = "") -> str:
    path = Path(SCRATCH.name) / name
    path.write_text(text)
    return str(path)


def process(command: list[str], *, waits_for_ready: bool = False) -> tuple[Result, str]:
    """Times a whole process, or from the line that it prints when its imports are done."""
    # Some machines pin OpenBLAS to old kernels, which would slow numpy unfairly.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    # A child of this process would inherit its peak memory, so GNU time stands between them.
    usage = Path(scratch("usage.txt"))
    timed = ["time", "--quiet", "--format=%M", f"--output={usage}", *command]
    started = time.perf_counter()
    with subprocess.Popen(timed, stdout=subprocess.PIPE, text=True, env=environment, process_group=0) as child:
        assert child.stdout is not None
        if waits_for_ready:
            child.stdout.readline()
        timer = threading.Timer(LIMIT, os.killpg, (child.pid, signal.SIGKILL))
        timer.start()
        output, code = child.stdout.read(), child.wait()
        seconds, in_time = time.perf_counter() - started, timer.is_alive()
        timer.cancel()
    if not in_time:
        return Result(LIMIT, 0, finished=False), output
    if code not in (ANSWERED if command[0] == PROGRAM else (0,)):
        raise RuntimeError(f"{command[:4]} failed: {output[:500]}")
    return Result(seconds, int(usage.read_text()) / 1024, finished=True), output


def ours(*arguments: object) -> Result:
    result, output = process([PROGRAM, *map(str, arguments), "--json"])
    if result.finished:
        result.report = json.loads(output)
        fields = (result.report[name] for name in ("count", "objective", "optimum") if name in result.report)
        result.answer = next(fields, None)
    return result


def peer(name: str, work: str, data: Data, seed: int = 0) -> Result:
    command = [sys.executable, str(HERE / "peers.py"), name, work, scratch("peer.json", json.dumps(data)), str(seed)]
    result, output = process(command, waits_for_ready=True)
    if result.finished:
        report = json.loads(output.splitlines()[-1])
        result.whole_seconds, result.seconds, answer = result.seconds, report["seconds"], report["answer"]
        # A peer that its time limit stopped gives its incumbent and its bound.
        result.report = answer if isinstance(answer, dict) else {"status": "optimal"}
        result.answer = None if isinstance(answer, dict) else answer
    return result


def medians(*contenders: Callable[[], Result]) -> list[Result]:
    """Runs the contenders in turn, several times over. One that takes over a sixth of the limit runs once."""
    runs: list[list[Result]] = [[] for _ in contenders]
    for _ in range(REPEATS):
        for own, contender in zip(runs, contenders, strict=True):
            if not own or own[0].seconds < LIMIT / 6:
                own.append(contender())
    check_agreement(result for own in runs for result in own)
    return [sorted(own, key=lambda result: result.seconds)[len(own) // 2] for own in runs]


def check_agreement(results: Iterable[Result]) -> None:
    # A count past 2^53 comes as a string.
    answers = [Decimal(result.answer) for result in results if result.answer is not None]
    if answers and max(answers) - min(answers) > 1e-3:
        raise RuntimeError(f"the answers differ: {answers}")


def ratio(theirs: Result, own: Result) -> str:
    return ("" if theirs.finished else "over ") + f"{theirs.seconds / own.seconds:.3g}x" if own.finished else ""


def geometric_mean(results: list[Result]) -> Result:
    seconds = statistics.geometric_mean(result.seconds for result in results)
    return Result(seconds, max(result.megabytes for result in results), all(result.finished for result in results))
