"""`course upgrade`: migrate the folder, and keep the grades that were current before it current after it.

A kill at any moment loses nothing: the version is recorded last, and every step can be taken twice.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from ..course import version, version_1
from ..course.container import add_container
from ..course.create import add_manual, ignore_in_git
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import GRADED, Master, parse_master
from ..course.paths import TEMPLATE
from ..course.upgrade import Edition, Editor, editions
from .reading import stored
from .stamps import Stamper, digest


@dataclass(frozen=True)
class Upgraded:
    was_current: bool
    changed: list[Path]
    backup: Path
    grades_kept: int


def upgrade(root: Path, new_masters: bool = False) -> Upgraded:
    course = Course(root, to_upgrade=True)
    editor, was_current = Editor(course), course.version == version.VERSION
    with course.locked():
        revisions = version_1.revisions_before_the_pull(course.root)
        current = {
            master.assignment: _current_stamps(course, master, revisions, editor)
            for master in course.readable_masters()
        }
        if not was_current or editor.changed:
            editor.upgrade_from_version_1()
        _renew(Course(root, to_upgrade=True), current)
        if course.root != TEMPLATE:
            ignore_in_git(course.root)
            add_container(course.root)
            add_manual(course.root)
        version.record_version(course.root)
        if new_masters:
            editor.take_new_masters()
    return Upgraded(was_current, editor.changed, editor.backup, sum(map(len, current.values())))


def _current_stamps(course: Course, master: Master, revisions: list[str], editor: Editor) -> dict[str, str]:
    """By student, the stamps that version 1 would call current."""
    with stored(course, master.assignment) as rows:
        stamps = rows.stamps()
    for edition in editions(course, master, revisions) if stamps else ():
        try:
            then = parse_master(master.path, edition.master)
        except CourseError:
            continue
        stamper = Stamper(course, master.assignment, _fingerprint_in_version_1(then, edition))
        if current := {who: stamp for who, stamp in stamps.items() if stamp.startswith(stamper.content(who))}:
            if _exercises(then) != _exercises(master):  # a pull has changed them in mid-term
                editor.bring_back(master, edition)
            return current
    return {}


def _exercises(master: Master) -> list[tuple[str, float]]:
    return [(cell.id, cell.points) for cell in master.cells if cell.role in GRADED]


def _fingerprint_in_version_1(master: Master, edition: Edition) -> str:
    fields = ("id", "role", "cell_type", "source", "points", "locked", "section", "title")
    cells = [", ".join(f"{name}={getattr(cell, name)!r}" for name in fields) for cell in master.as_written]
    described = f"({', '.join(f'Cell({cell})' for cell in cells)}{',' * (len(cells) == 1)})"
    text = "\n".join(cell.source for cell in master.as_written)
    files = replace(master, writes=[version_1.LEFT_BY_THE_MILESTONE]).files_named_in(text)
    key = [edition.key] if edition.key is not None and master.has_key else []
    return digest([described, *key, *(path.read_bytes() for path in files)])


def _renew(course: Course, current: dict[str, dict[str, str]]) -> None:
    if not any(current.values()):
        return
    from .writing import open_gradebook, restamp  # slow to import

    with open_gradebook(course) as gradebook:
        for assignment, stamps in current.items():
            stamper = Stamper(course, assignment)
            renewed = {who: f"{stamper.content(who)}:{old.partition(':')[2]}" for who, old in stamps.items()}
            restamp(gradebook, assignment, renewed)
