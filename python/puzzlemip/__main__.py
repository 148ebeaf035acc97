"""The `puzzlemip` command."""

import os
import sys

from ._run import PROGRAM


def main() -> None:
    os.execv(PROGRAM, ["puzzlemip", *sys.argv[1:]])


if __name__ == "__main__":
    main()
