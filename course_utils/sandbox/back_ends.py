"""Choose how this machine runs submissions, and which of its files they may read."""

import site
import sys
import sysconfig
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING

from ..course.paths import PACKAGE, TEMPLATE
from .inside.confine import NotConfined, Obstacle, obstacle
from .launcher import Forks, FreshPythons, Launcher

SYSTEM_LIBRARIES = ("/lib", "/lib64", "/usr/lib", "/usr/lib64")
SYSTEM_FILES = """
    /dev/urandom /etc/ld.so.cache /etc/localtime /usr/share/fonts /usr/share/zoneinfo /proc/cpuinfo
    /proc/meminfo /proc/self/maps /proc/self/stat /proc/self/statm /proc/self/status /sys/devices/system/cpu
    /sys/fs/cgroup/cpu.max /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
"""


if TYPE_CHECKING:
    from ..course.settings import Limits


def head_start() -> AbstractContextManager[Forks | None]:
    """Start a warm parent, whose imports are a command's longest wait. It runs nothing until it has rules."""
    return closing(Forks()) if sys.platform == "linux" else nullcontext()


def launcher_for(
    limits: "Limits", private: Iterable[Path], trusted: bool, started: Forks | None = None
) -> Launcher:
    """Return a launcher that keeps `private` from notebooks. Only `trusted` code may run with no sandbox."""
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


def readable_paths(private: Iterable[Path]) -> tuple[list[str], list[str]]:
    """Return the paths that notebooks may read, with all below them, and the folders that imports list.

    That is Python and its libraries, less anything private.
    """
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    python += [*site.getsitepackages(), *([site.getusersitepackages()] if site.ENABLE_USER_SITE else [])]
    libraries = [*python, f"{sys.prefix}/lib", f"{sys.base_prefix}/lib", *SYSTEM_LIBRARIES]
    roots = {Path(path).resolve() for path in libraries}

    secrets = {PACKAGE, TEMPLATE, Path.home(), *private}
    secrets |= {copy for root in roots for copy in root.glob(f"python*/*-packages/{PACKAGE.name}")}
    secrets = {path.resolve() for path in secrets}

    above = {parent for secret in secrets for parent in secret.parents}
    readable = {path for root in roots for path in _without(root, secrets, above)} | {PACKAGE / "student"}
    outermost = [str(path) for path in readable if readable.isdisjoint(path.parents)]
    # An installed package lies among the libraries, and importing those needs the folder's listing.
    listable = [path for path in python if Path(path).resolve() not in readable]
    return sorted(outermost) + SYSTEM_FILES.split(), listable


def _without(path: Path, secrets: set[Path], above_secrets: set[Path]) -> Iterator[Path]:
    """Yield the fewest paths that cover all of `path` but the secrets."""
    if path in secrets or not path.exists():
        return
    if path not in above_secrets:
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():  # a link works where its target is allowed
            yield from _without(entry, secrets, above_secrets)
