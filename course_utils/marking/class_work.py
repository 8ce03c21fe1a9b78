"""Read a class's graded work for marking: a team's once, and in a shuffle that never changes."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..course.errors import CourseError, Unreadable
from ..course.folder import Course
from ..course.master import Master, Role
from ..course.released_text import released_source
from ..gradebook.final_standings import final_standings
from ..gradebook.grader_record import Scored
from ..gradebook.marks import changed_rubrics, follow_key, open_marks
from ..gradebook.reading import stored
from ..gradebook.rubrics import Scheme
from ..gradebook.standing import Item, Standing, Status, not_graded_yet
from ..gradebook.ticks import IncomingMark, Mark
from ..grading.harmless_output import saved_outputs
from ..intake.find_notebook import pick_notebook
from ..intake.submission import SubmittedCell, identity
from ..recovery.rebuild import rebuild
from ..student.words import counted
from .hide_names import NameHider, NamesAndIds


@dataclass(frozen=True)
class Work:
    """One student's or one team's graded work."""

    student: str  # the id that it is marked under
    number: int  # its place in the shuffle, and all that the page calls it
    standing: Standing
    authors: NamesAndIds


class ClassWork:
    """All the graded work in an assignment, with its rubrics and its marks so far."""

    def __init__(self, course: Course, assignment: str) -> None:
        self.course = course
        self.master = course.master(assignment)
        self.scheme, self.notices = current_scheme(course, assignment)
        self.standings = final_standings(course, assignment)
        with stored(course, assignment) as rows:
            self._grades, self._comments, self._markings = rows.grades(), rows.comments(), rows.markings()
        if stale := [each.student_id for each in self.standings if each.status is Status.NOT_GRADED]:
            self.notices.append(not_graded_yet(assignment, stale))
        graded: dict[str, list[Standing]] = {}
        for standing in self.standings:
            if standing.items:
                graded.setdefault(standing.marked_under or standing.student_id, []).append(standing)
        if not graded:
            raise CourseError(self.notices[-1] if stale else f"No work in {assignment} has been graded.")
        shuffled = sorted(graded, key=lambda student: anonymous_id(self.scheme, student))
        self.works = [
            Work(student, number, graded[student][0], _names_and_ids(graded[student]))
            for number, student in enumerate(shuffled, start=1)
        ]

    def mark(self, work: Work, item: Item) -> Mark:
        """Return the present mark on an answer."""
        grade = self._grades[work.student, item.id]
        comment = self._comments.get((work.student, item.commented[0]), "")
        return self._markings[work.student].mark(item, grade.manual_score, grade.needs_manual_grade, comment)

    def extra_credit(self, work: Work, item: Item) -> float:
        """Return the extra credit that an answer was given in Formgrader."""
        return self._grades[work.student, item.id].extra_credit or 0

    def disputes(self, work: Work, item: Item) -> list[IncomingMark]:
        """Return the marks on an answer that wait for the instructor to settle them."""
        return self._markings[work.student].open_disputes(item.id)

    def name_hider(self, *more: NamesAndIds) -> NameHider:
        """Return a NameHider for everyone in the class, and for `more` names and IDs."""
        lesson = "\n".join(released_source(self.master, cell) for cell in self.master.cells)
        essays = (item.answer for work in self.works for item in work.standing.items if item.written)
        return NameHider([*(_names_and_ids([each]) for each in self.standings), *more], lesson, essays)


def current_scheme(course: Course, assignment: str) -> tuple[Scheme, list[str]]:
    """Bring the stored rubrics in line with the key. Return them, and any notices for the instructor."""
    if not course.students(assignment):
        raise CourseError(f"Nothing has been handed in yet. Start with `course grade {assignment} DOWNLOAD`.")
    with stored(course, assignment) as rows:
        scheme = rows.scheme()
    if (declared := changed_rubrics(scheme, course.master(assignment))) is None:
        return scheme, []
    with open_marks(course, assignment) as marks:
        moved = follow_key(marks, course.master(assignment), declared)
    if not moved:
        return marks.scheme, []
    return marks.scheme, [f"A rubric changed in the key, and {counted(moved, 'score')} followed."]


def anonymous_id(scheme: Scheme, *words: object) -> str:
    """Return an id for `words` that says nothing of the student to anyone without the gradebook."""
    return hmac.new(scheme.secret.encode(), repr(words).encode(), "sha256").hexdigest()[:16]


def version_of(scheme: Scheme, student: str, item: Scored) -> str:
    """Return an id that changes with the answer, its points or its automatic score."""
    auto = None if item.auto_score is None else float(item.auto_score)
    return anonymous_id(scheme, student, item.digest, float(item.max_score), auto)


def cells_of(course: Course, assignment: str, student: str) -> list[SubmittedCell]:
    """Return the cells of a student's notebook: none, if it cannot be read."""
    try:
        return pick_notebook(course, assignment, student)[0]
    except Unreadable:
        return []


def typed_identity(cells: list[SubmittedCell]) -> NamesAndIds:
    """Return the name and the IDs that were typed in a notebook."""
    name, typed_id = identity(cells)
    return NamesAndIds(frozenset([name]), frozenset(typed_id.replace(",", " ").split()))


def has_saved_outputs(master: Master) -> bool:
    """Whether the notebook works on students' own data, so that the marker needs their saved outputs."""
    return any(cell.role is Role.OWN_DATA for cell in master.cells)


def outputs_in(
    course: Course, master: Master, cells: list[SubmittedCell], hide: Callable[[str], str]
) -> list[dict[str, Any]]:
    """Return the outputs that the student saved, with `hide` applied to their text.

    The grader's own run is never shown, as it may hold a hidden input.
    """
    if not cells or not has_saved_outputs(master):
        return []
    found = []
    at, title = 0, ""
    for block in rebuild(master, cells).blocks:
        if block.slot:
            at, title = master.cells.index(block.slot), block.slot.section
        if block.role is Role.OWN_DATA or block.saved_outputs:
            parts = [
                {"text": hide(output["text"])} if "text" in output else {"png": output["data"]["image/png"]}
                for output in saved_outputs(block.saved_outputs, course.limits.output_kb * 1000)
            ]
            found.append({"at": at, "title": title, "parts": parts})
    return found


def _names_and_ids(standings: list[Standing]) -> NamesAndIds:
    names, ids = set(), set()
    for each in standings:
        names |= {each.name, each.receipt.name}
        ids |= {*each.ids, each.typed_id, each.receipt.lms_id}
        if each.person:
            names.add(each.person.name)
            ids |= {*each.person.ids, *each.person.lms_ids.values()}
    return NamesAndIds(frozenset(filter(None, names)), frozenset(filter(None, ids)))
