"""Tags the wheel for any Python, on systems like the one that compiled the program."""

import platform
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def system() -> str:
    library, version = platform.libc_ver()
    if library == "glibc":
        return f"manylinux_{version}_{platform.machine()}"
    if release := platform.mac_ver()[0]:
        return f"macosx_{release.split('.')[0]}_0_{platform.machine()}"
    return sysconfig.get_platform()


class Tag(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + system().replace(".", "_").replace("-", "_")
