"""The peers' models: `peers.py PEER WORK DATA.json SEED` prints an answer and the seconds after the imports.

Each peer has a process of its own, because OR-Tools and highspy each bring their own HiGHS.
"""

import importlib
import json
import sys
import time
from pathlib import Path


def main() -> None:
    peer, work, data_file, seed = sys.argv[1:]
    solve = getattr(importlib.import_module(f"peer_{peer}"), work)
    data = json.loads(Path(data_file).read_text())
    print("ready", flush=True)
    started = time.perf_counter()
    answer = solve(data, int(seed))
    print(json.dumps({"answer": answer, "seconds": time.perf_counter() - started}))


if __name__ == "__main__":
    main()
