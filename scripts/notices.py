"""Reads `cargo metadata` on stdin, and prints the licences of every crate that the binary links, HiGHS included."""

import json
import sys
from pathlib import Path
from typing import Any

PREFIXES = ("license", "licence", "copying", "notice", "unlicense", "third_party_notices")


def linked(metadata: dict[str, Any]) -> set[str]:
    nodes = {node["id"]: node for node in metadata["resolve"]["nodes"]}
    found: set[str] = set()
    pending = [metadata["resolve"]["root"]]
    while pending:
        for dependency in nodes[pending.pop()]["deps"]:
            if dependency["pkg"] not in found and any(use["kind"] is None for use in dependency["dep_kinds"]):
                found.add(dependency["pkg"])
                pending.append(dependency["pkg"])
    return found


def main() -> None:
    metadata = json.load(sys.stdin.buffer)
    wanted = linked(metadata)
    printed: dict[str, str] = {}
    for package in metadata["packages"]:
        if package["id"] in wanted:
            folder = Path(package["manifest_path"]).parent
            print(f"{'=' * 80}\n{package['name']} {package['version']}: {package['license']}\n")
            for path in sorted(folder.rglob("*")):
                if path.is_file() and path.name.lower().startswith(PREFIXES):
                    name, text = path.relative_to(folder), path.read_text(encoding="utf-8", errors="replace")
                    print(f"--- {name}\n{printed.get(text.strip(), text)}")
                    printed.setdefault(text.strip(), f"The same text as {name} of {package['name']}.\n")


if __name__ == "__main__":
    main()
