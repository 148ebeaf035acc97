"""The `puzzlemip` command."""

import os
import signal
import subprocess
import sys

from ._run import IS_WINDOWS, PROGRAM


def main() -> None:
    if not IS_WINDOWS:
        os.execv(PROGRAM, ["puzzlemip", *sys.argv[1:]])
    # Windows cannot replace a process. Ctrl-C reaches the program too, which then hands in its best answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call([PROGRAM, *sys.argv[1:]]))


if __name__ == "__main__":
    main()
