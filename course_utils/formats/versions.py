"""Find out which release wrote a folder, and stop commands until an older one is upgraded.

The masters and keys have one version and the grades another, because a `git pull` changes only the first.
"""

from pathlib import Path

from sqlalchemy import inspect

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import VERSION, VERSION_FILE, write_whole
from ..gradebook.database import RESULTS, SET_ASIDE, connected, is_new, stored_version

FILE_OF_VERSION_2 = ".course-version"  # git ignores it, so it outlasts a pull


def require_current(course: Course) -> None:
    """Stop unless the whole folder is at this release's version."""
    # A half-archived term must be finished first: until then, its files are in two places.
    if oldest_version(course) < VERSION and not course.unfinished_archive:
        raise CourseError("This folder is from an earlier release. Run `course upgrade`; grades are kept.")


def oldest_version(course: Course) -> int:
    """Return the version of the folder's oldest part. Stop if any part is newer than these tools."""
    versions = [lesson_version(course), grades_version(course)]
    if last_used_by := _number_in(course.root / FILE_OF_VERSION_2):
        versions.append(last_used_by)
    if max(versions) > VERSION:
        raise CourseError("This folder belongs to a newer release of the course tools. Install that one.")
    return min(versions)


def lesson_version(course: Course) -> int:
    """Return the version of the masters and keys. Version 1 recorded none, and its keys have no LESSON."""
    if recorded := _number_in(course.root / VERSION_FILE):
        return recorded
    if (course.root / FILE_OF_VERSION_2).exists():
        return 2
    keys = [course.root / "exercises" / f"{name}.py" for name in course.assignments]
    return 1 if any(key.is_file() and b"LESSON" not in key.read_bytes() for key in keys) else 2


def grades_version(course: Course) -> int:
    """Return the version of the gradebook. Versions 1 and 2 recorded none, and differ in their tables."""
    if is_new(course):
        return VERSION
    with connected(course) as db:
        tables = inspect(db).get_table_names()
        if RESULTS.name not in tables:  # only nbgrader has written here
            return VERSION
        if recorded := stored_version(db):
            return recorded
    return 2 if SET_ASIDE.name in tables or (course.root / FILE_OF_VERSION_2).exists() else 1


def retire_file_of_version_2(course: Course) -> None:
    """Put today's version in that file, if there is one. The tools of version 2 then refuse the folder."""
    if (path := course.root / FILE_OF_VERSION_2).exists():
        write_whole(path, f"{VERSION}\n")


def _number_in(path: Path) -> int | None:
    if not path.is_file():
        return None
    try:
        return int(path.read_bytes())
    except ValueError:
        raise CourseError(f"{path} is damaged. Delete it, and run `course upgrade`.") from None
