"""Choose how this machine runs submissions."""

import sys
from collections.abc import Iterable
from pathlib import Path

from ..course.errors import CourseError
from ..course.settings import Limits
from .forks import Forks
from .fresh_pythons import FreshPythons
from .inside.confine import obstacle
from .launcher import Launcher
from .readable_paths import readable_paths


def launcher_for(limits: Limits, private: Iterable[Path], trusted: bool) -> Launcher:
    """`trusted` code, the instructor's own or simulated, may run where there is no sandbox."""
    missing = "a real kernel has no sandbox" if limits.real_kernel else obstacle()
    if missing and limits.sandbox and not trusted:
        raise CourseError(
            f"Students' code cannot be confined here: {missing}. Grade in WSL or on a Linux host, "
            "or accept that it runs with all your rights and use `course grade --no-sandbox`."
        )
    readable, listable = readable_paths(private) if limits.sandbox and not missing else ([], [])
    kind = FreshPythons if limits.real_kernel or sys.platform != "linux" else Forks
    return kind({"readable": readable, "listable": listable})
