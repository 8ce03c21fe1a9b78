"""Choose how this machine runs submissions."""

import sys
from collections.abc import Iterable
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from .forks import Forks
from .fresh_pythons import FreshPythons
from .inside.confine import obstacle
from .launcher import Launcher
from .obstacles import NotConfined, Obstacle
from .readable_paths import readable_paths

if TYPE_CHECKING:
    from ..course.settings import Limits


def head_start() -> AbstractContextManager[Forks | None]:
    """A warm parent, whose imports are a command's longest wait. It runs nothing until it is given rules."""
    return closing(Forks()) if sys.platform == "linux" else nullcontext()


def launcher_for(
    limits: "Limits", private: Iterable[Path], trusted: bool, started: Forks | None = None
) -> Launcher:
    """`trusted` code, the instructor's own or simulated, may run where there is no sandbox."""
    missing = Obstacle.REAL_KERNEL if limits.real_kernel else obstacle()
    if missing and limits.sandbox and not trusted:
        raise NotConfined(missing)
    private = list(private)
    readable, listable = readable_paths(private) if limits.sandbox and not missing else ([], [])
    can_fork = sys.platform == "linux" and not limits.real_kernel
    launcher = (started or Forks()) if can_fork else FreshPythons()
    launcher.rules = {"readable": readable, "listable": listable}
    if readable:
        from .proof import start_proof  # only now, so that the warm parent imports its libraries meanwhile

        start_proof(launcher, private, trusted)
    return launcher
