"""Tell an instructor whose machine has no sandbox what to do on that system."""

import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ..course import container
from ..course.errors import CourseError
from .inside.confine import NotConfined, Obstacle

_OWN_DISK = "~/knn-course-venv"
_STILL_PROTECTED = (
    "A container still keeps students' code from the network and from your other files, but not from the "
    "course folder: it could read the keys, and change grades or code there, so keep a copy"
)


@contextmanager
def with_next_step(folder: Path, grade: str) -> Iterator[None]:
    """Add what to do next to a refusal for want of a sandbox. `grade` is the refused command."""
    try:
        yield
    except NotConfined as refusal:
        raise CourseError(f"{refusal} {_next_step(refusal.obstacle, folder, grade)}") from refusal


def _next_step(obstacle: Obstacle, folder: Path, grade: str) -> str:
    unconfined = f"{grade} --no-sandbox"
    if container.IN_IMAGE in os.environ and obstacle is not Obstacle.REAL_KERNEL:
        return (
            f"Updating Docker may mend that. {_STILL_PROTECTED}. To accept that, run this in the course "
            f"folder, outside the container: `{container.command(unconfined)}`"
        )
    step = _remedy_here(obstacle) or _remedy_elsewhere(obstacle, folder, grade)
    return f"{step} Or let students' code run with all your rights: `{unconfined}`"


def _remedy_here(obstacle: Obstacle) -> str:
    """Return how to remove the obstacle from this system, if one command or setting does."""
    if obstacle is Obstacle.NO_LANDLOCK and "microsoft" in platform.release().lower():
        return "In Windows, run `wsl --update`, and see that `wsl --list --verbose` shows version 2."
    if obstacle is Obstacle.NO_SECCOMP:
        return "Install it: `sudo apt install libseccomp2`, or `sudo dnf install libseccomp`."
    if obstacle is Obstacle.REAL_KERNEL:
        return "Take that line out of the settings."
    return ""


def _remedy_elsewhere(obstacle: Obstacle, folder: Path, grade: str) -> str:
    """Return how to grade in a container, or with another installation of the tools."""
    first = "" if container.is_current(folder) else "`course upgrade`, then "
    in_container = f"{first}`{container.command(grade)}`"
    install = f"python3 -m venv {_OWN_DISK} && {_OWN_DISK}/bin/pip install {container.tools_in(folder)}"
    on_own_disk = f"{first}`{install}`, and grade with `{_OWN_DISK}/bin/{grade}`"
    match obstacle:
        case Obstacle.NOT_LINUX if platform.system() == "Windows":
            return f"Grade in WSL 2 (`wsl --install`): in the course folder there, run {on_own_disk}."
        case Obstacle.NOT_LINUX:
            return f"Start Docker Desktop, and run this in the course folder: {in_container}."
        case Obstacle.NO_LANDLOCK:
            weaker = container.command(f"{grade} --no-sandbox")
            return (
                "It takes Linux 5.13 or newer, with landlock in the `lsm=` boot option; gVisor, which some "
                f"hosted services run on, has none. {_STILL_PROTECTED}. To use one, run {first}`{weaker}`."
            )
        case Obstacle.TOO_TIGHT:
            return (
                "That happens on a shared drive, such as /mnt/c in WSL 2. Keep the tools and TMPDIR on "
                f"Linux's own disk; the course folder can stay. Run {on_own_disk}."
            )
    return f"Try the container, from the course folder: {in_container}."
