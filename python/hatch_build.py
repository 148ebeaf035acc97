"""Tags the wheel for any Python, on the kind of system that compiled the program.

On Linux, auditwheel then replaces that with the oldest systems that the program runs on.
"""

import platform
import sysconfig
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def system() -> str:
    if release := platform.mac_ver()[0]:
        return f"macosx_{release.split('.')[0]}_0_{platform.machine()}"
    return sysconfig.get_platform()


class Tag(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + system().replace(".", "_").replace("-", "_")
