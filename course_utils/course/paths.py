"""Where masters and answer keys lie, in a checkout, an installed package or a course folder."""

from pathlib import Path

from .errors import CourseError
from .master import Master, read_master

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the masters and the settings inside the package; a checkout has them beside it.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent


def key_file(master: Master) -> Path:
    """In the course folder's own `exercises/` if it has one, as after `course init`; else in the package."""
    own = master.path.parents[2] / "exercises"
    return (own if own.is_dir() else PACKAGE / "exercises") / f"{master.assignment}.py"


def master_near(folder: Path, assignment: str) -> Master:
    """A kernel runs in `source/...` or `autograded/...`, somewhere below the course folder."""
    for root in (folder, *folder.parents, TEMPLATE):
        if (root / "source" / assignment).is_dir():
            return read_master(root / "source" / assignment)
    raise CourseError(f"There is no source/{assignment} in or above {folder}.")
