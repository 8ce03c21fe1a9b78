"""`course upgrade`: take a folder through each version in turn, keeping current the scores that were.

A kill at any moment loses nothing: every step can be taken twice, and the new version is recorded last.
"""

from dataclasses import dataclass
from pathlib import Path

from ..course.create import add_what_comes_with_the_tools, packaged_lesson, take_drawn_numbers
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.paths import TEMPLATE
from ..course.storage import VERSION, record_version
from ..gradebook.database import connected, set_version
from ..gradebook.reading import stored
from ..gradebook.stamps import Stamper, content_of, read_seals, restamp
from . import version_1, version_2
from .editor import Editor
from .pulled_clone import bring_back_term
from .versions import grades_version, oldest_version, retire_file_of_version_2

# By the version that each starts from.
LESSON_STEPS = {1: version_1.upgrade_lesson, 2: version_2.upgrade_lesson}
GRADES_STEPS = {2: version_2.upgrade_grades}
_BEING_UPGRADED = "being upgraded"  # in a stamp, it stands for the tests while those are rewritten


@dataclass(frozen=True)
class Upgraded:
    """What an upgrade did."""

    was_current: bool
    changed: list[Path]
    backup: Path  # the folder that has what the changed files held
    grades_kept: int  # submissions that need not be graded again


def upgrade(root: Path, new_masters: bool = False) -> Upgraded:
    """Bring the folder up to date. With `new_masters`, then replace its lesson by the packaged one."""
    course = Course(root)
    editor = Editor(course)
    with course.locked():
        oldest = oldest_version(course)
        kept = _migrate(root, oldest, editor) if oldest < VERSION else 0
        add_what_comes_with_the_tools(course.root)
        if new_masters:
            _take_new_masters(course, editor)
    return Upgraded(oldest == VERSION, editor.changed, editor.backup, kept)


def _migrate(root: Path, oldest: int, editor: Editor) -> int:
    """Take every step from the version `oldest`, and return how many scores are still current.

    Each step gets the folder afresh, as the one before may have changed a master.
    """
    grades = grades_version(Course(root))
    has_old_grades = grades < VERSION
    if has_old_grades:
        _record_grades_version(Course(root), grades)  # the steps add tables, by which it could not be told
    bring_back_term(Course(root), editor)
    if oldest <= 2:
        version_2.gather_keys(Course(root), editor)  # first, as every step reads the keys
    if has_old_grades:
        _hold_current_scores(Course(root), grades)
    # From the oldest version, as a pull records the new one without touching the instructor's own masters.
    for version in range(oldest, VERSION):
        LESSON_STEPS[version](Course(root), editor)
        if version >= grades and version in GRADES_STEPS:
            GRADES_STEPS[version](Course(root))
    kept = _release_current_scores(Course(root))
    record_version(root)
    retire_file_of_version_2(Course(root))
    if has_old_grades:
        _record_grades_version(Course(root), VERSION)
    return kept


def _record_grades_version(course: Course, version: int) -> None:
    with connected(course) as db:
        set_version(db, version)


def _hold_current_scores(course: Course, version: int) -> None:
    """Stamp each current score so that it is known again after its master and key have been rewritten."""
    for master in course.readable_masters():
        name = master.assignment
        if not read_seals(course, name):  # an archive's seals keep its scores current
            tests = version_1.digest_of_tests(master) if version == 1 else ""
            _swap_stamps(course, name, Stamper(course, name, tests), Stamper(course, name, _BEING_UPGRADED))


def _release_current_scores(course: Course) -> int:
    """Stamp the held scores for today's masters and keys, and return how many there were."""
    names = [master.assignment for master in course.readable_masters()]
    return sum(
        _swap_stamps(course, name, Stamper(course, name, _BEING_UPGRADED), Stamper(course, name))
        for name in names
    )


def _swap_stamps(course: Course, assignment: str, old: Stamper, new: Stamper) -> int:
    """Give the stamp of `new` to each score that is current by `old`, and return how many are."""
    with stored(course, assignment) as rows:
        stamps = rows.stamps()
    swapped = {
        student: new.content(student) + stamp.removeprefix(content_of(stamp))
        for student, stamp in stamps.items()
        if content_of(stamp) == old.content(student)
    }
    if swapped:
        restamp(course, assignment, swapped)
    return len(swapped)


def _take_new_masters(course: Course, editor: Editor) -> None:
    if course.root == TEMPLATE:
        raise CourseError("In a clone the new masters come from git: run `git restore source exercises`.")
    for name, original in packaged_lesson().items():
        editor.write(course.root / name, original.read_bytes())
    take_drawn_numbers(course.root)
