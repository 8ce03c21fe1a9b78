"""Remember who was in the class when grades went out, so that next term's class is not mixed into it."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import read_record, write_if_changed, write_record
from .names import Directory, Person
from .roster import read_roster, roster_path
from .student_ids import Register

MANY_NEW = 10


@dataclass(frozen=True)
class _Exported:
    """The contents of `exported.json`."""

    listed: list[list[str]] = field(default_factory=list)  # from every roster so far: name, team and IDs


def note_export(course: Course, grades: int) -> None:
    """Remember the roster, if any grades were exported."""
    if grades:
        with suppress(PermissionError):  # a read-only folder takes in no new class either
            _remember_roster(course)


def accept_roster(course: Course) -> None:
    """Count everyone on the present roster as part of the class whose grades were exported."""
    if _path(course).is_file():
        _remember_roster(course)


def roster_as_exported(course: Course) -> Path:
    """Return the path of the roster's copy from the last export.

    The archive needs it: the next term's roster may be saved over the original before the term is closed.
    """
    return course.folder("originals", "roster-as-exported.csv")


def roster_is_of_another_class(course: Course) -> str:
    """Return `30 of the 32 people` if most of the roster is new since an export, or else nothing."""
    if not _path(course).is_file():
        return ""
    return _mostly_new(course, [[person.name, *person.ids] for person in read_roster(course).people])


def require_same_roster(course: Course) -> None:
    """Raise if most of the roster is new since grades were exported."""
    _stop_if(roster_is_of_another_class(course), roster_path(course).name)


def require_same_senders(course: Course, senders: Iterable[list[str]], download: Path) -> None:
    """Raise if most of a download's senders are new since grades were exported.

    `senders` has each one's names and IDs. Call this before the register is saved.
    """
    if _path(course).is_file():
        # A team's notebook may be signed `Ada King and Bob Wu`.
        pieces = [
            [*texts, *(piece for text in texts for piece in re.split(r"[,;/&+]| and | - ", text))]
            for texts in senders
        ]
        _stop_if(_mostly_new(course, pieces, read_roster(course).people), download.name)


def _mostly_new(course: Course, people: list[list[str]], also_known: Iterable[Person] = ()) -> str:
    """Return `30 of the 32 people` if many and most of them are unknown, or else nothing."""
    listed = [*(Person(name, tuple(ids), team) for name, team, *ids in _read(course).listed), *also_known]
    teams = [Person(team, ()) for team in {person.team for person in listed}]
    senders = [Person(each.name, (each.id, each.typed_id)) for each in Register(course).students.values()]
    known = Directory([*listed, *teams, *senders])
    new = sum(not any(known.with_id(text) or known.named(text) for text in texts) for texts in people)
    return f"{new} of the {len(people)} people" if new >= MANY_NEW and 2 * new > len(people) else ""


def _stop_if(new: str, file: str) -> None:
    if new:
        raise CourseError(
            f"{new} in {file} are new, and this folder's grades have been exported, so nothing was changed. "
            "For a new term, first put the last one aside with `course archive NAME`. For another section "
            "of this term, add --same-term to `course grade`, `collect` or `export`."
        )


def _remember_roster(course: Course) -> None:
    rows = [[person.name, person.team, *person.ids] for person in read_roster(course).people]
    if rows:
        write_if_changed(roster_as_exported(course), roster_path(course).read_bytes())
    listed = dict.fromkeys(map(tuple, _read(course).listed + rows))
    write_record(_path(course), _Exported([list(row) for row in listed]))


def _read(course: Course) -> _Exported:
    return read_record(_Exported, _path(course), "Delete it; the next export writes it again.")


def _path(course: Course) -> Path:
    return course.folder("originals", "exported.json")
