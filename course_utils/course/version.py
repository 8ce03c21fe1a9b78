"""The version that a course folder records, and whether `course upgrade` must run before anything else."""

from pathlib import Path

from .errors import CourseError
from .paths import PACKAGE
from .storage import write_whole

VERSION = 2
FILE = ".course-version"  # git ignores it: a pull brings new masters, but leaves the grades as they were


def version_of(root: Path, has_grades: bool) -> int:
    """Version 1 recorded nothing. It differs from a fresh clone by its grades, or by keys with no LESSON."""
    if (root / FILE).is_file():
        try:
            return int((root / FILE).read_bytes())
        except ValueError:
            raise CourseError(f"{root / FILE} is damaged. Delete it, and run `course upgrade`.") from None
    names = [f"{folder.name}.py" for folder in root.glob("source/*/")]
    keys = [home / "exercises" / name for home in (root, PACKAGE) for name in names]
    has_old_key = any(key.is_file() and b"LESSON" not in key.read_bytes() for key in keys)
    return 1 if has_grades or has_old_key else VERSION


def record_version(root: Path) -> None:
    write_whole(root / FILE, f"{VERSION}\n")
