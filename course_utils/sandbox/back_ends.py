"""Choose how this machine runs submissions."""

import sys
from collections.abc import Iterable
from pathlib import Path

from ..course.settings import Limits
from .forks import Forks
from .fresh_pythons import FreshPythons
from .inside.confine import obstacle
from .launcher import Launcher
from .obstacles import NotConfined, Obstacle
from .readable_paths import readable_paths


def launcher_for(limits: Limits, private: Iterable[Path], trusted: bool) -> Launcher:
    """`trusted` code, the instructor's own or simulated, may run where there is no sandbox."""
    missing = Obstacle.REAL_KERNEL if limits.real_kernel else obstacle()
    if missing and limits.sandbox and not trusted:
        raise NotConfined(missing)
    private = list(private)
    readable, listable = readable_paths(private) if limits.sandbox and not missing else ([], [])
    kind = FreshPythons if limits.real_kernel or sys.platform != "linux" else Forks
    launcher = kind({"readable": readable, "listable": listable})
    if readable:
        from .proof import start_proof  # only now, so that the warm parent imports its libraries meanwhile

        start_proof(launcher, private, trusted)
    return launcher
