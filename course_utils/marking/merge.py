"""Read in the marks that assistants sent back. What does not fit goes to the instructor's queue."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import StrEnum
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import Role
from ..gradebook.final_standings import final_standings
from ..gradebook.marks import Marks, open_marks
from ..gradebook.reading import stored
from ..gradebook.standing import what_is_next
from ..gradebook.ticks import IncomingMark
from ..student.words import counted
from .class_work import anonymous_id, current_scheme, version_of
from .forms import MAX_BYTES, Returned, read_form


class MergeOutcome(StrEnum):
    """What became of a returned mark, in the words of the report."""

    SAVED = "saved"
    REVISED = "replacing their own earlier mark"
    KNOWN = "already in the gradebook"
    DISPUTED = "for you to settle"
    UNKNOWN = "left out, as there is no such answer here"


def merge_files(course: Course, assignment: str, paths: Sequence[Path], say: Callable[[str], None]) -> None:
    """Save the marks in assistants' files, and say what became of them.

    Every file is checked before any is used.
    """
    scheme, notices = current_scheme(course, assignment)
    files = [(path, _read(path, assignment, anonymous_id(scheme))) for path in paths]
    essays = [cell for cell in course.master(assignment).cells if cell.role is Role.WRITTEN]
    with stored(course, assignment) as rows:
        places = {
            anonymous_id(scheme, who, cell.id): (who, cell.id) for who in rows.stamps() for cell in essays
        }
    report = []
    with open_marks(course, assignment) as marks:
        for path, returned in files:
            fates: Counter[MergeOutcome] = Counter()
            for each in returned.marks:
                if each.id not in places:
                    fates[MergeOutcome.UNKNOWN] += 1
                    continue
                student, cell = places[each.id]
                mark = replace(each.mark.as_mark(), marker=returned.marker, done=True)
                fates[_take(marks, student, IncomingMark(cell, each.version, mark, each.at))] += 1
            tally = "".join(f"; {fates[fate]} {fate}" for fate in MergeOutcome if fates[fate])
            report.append(f"{path.name}: {counted(fates.total(), 'mark')} by {returned.marker}{tally}.")
    for line in notices + report:
        say(line)
    say(what_is_next(final_standings(course, assignment), assignment))


def _read(path: Path, assignment: str, course_code: str) -> Returned:
    """Return a file's marks, or raise unless they are sound and are for this course and assignment."""
    complaint = f"Nothing was merged: {path} is not a file of marks from the page's “Download marks” button"
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise CourseError(f"{complaint}.")
    returned = read_form(Returned, path.read_bytes(), complaint)
    if returned.assignment != assignment:
        raise CourseError(f"Nothing was merged: {path} holds marks for {returned.assignment!r}.")
    if returned.course != course_code:
        raise CourseError(f"Nothing was merged: {path} was shared from another course or term.")
    if len({each.id for each in returned.marks}) < len(returned.marks):
        raise CourseError(f"{complaint} (it has one answer twice).")
    if any(each.mark.typed is None and not each.mark.ticks for each in returned.marks):
        raise CourseError(f"{complaint} (a mark has no score).")
    return returned


def _take(marks: Marks, student: str, incoming: IncomingMark) -> MergeOutcome:
    """Apply one returned mark, or keep it as a dispute. Return what became of the mark."""
    marking, mark = marks.marking(student), incoming.mark
    whose = (incoming.cell, incoming.version, mark.marker)
    own = [each for each in marking.offers if (each.cell, each.version, each.mark.marker) == whose]
    if any(each.at > incoming.at or (each.at, each.mark) == (incoming.at, mark) for each in own):
        return MergeOutcome.KNOWN
    item = marks.answer(student, incoming.cell)
    if not item or version_of(marks.scheme, student, item) != incoming.version:
        return _disputed(marks, student, incoming, "the answer has changed since")
    if not 0 <= (mark.typed or 0) <= item.max_score:
        return _disputed(marks, student, incoming, f"the answer is worth 0 to {item.max_score:g}")
    if not {line for line, has in mark.ticks.items() if has} <= {line.id for line in marks.lines(item.id)}:
        return _disputed(marks, student, incoming, "a ticked line has left the rubric")
    now = marks.mark(student, item)
    if replace(now, marker=mark.marker) == mark:
        fate = MergeOutcome.KNOWN
    elif own and own[-1].mark == now and own[-1].at < incoming.at and not marking.disputes(item.id):
        marks.put(student, item, mark)
        fate = MergeOutcome.REVISED
    elif now.ticks or now.typed is not None or any(each.open for each in marking.disputes(item.id)):
        return _disputed(marks, student, incoming, "the answer has another mark")
    else:
        comment = "\n\n".join(dict.fromkeys(filter(None, [now.comment, mark.comment])))
        marks.put(student, item, replace(mark, comment=comment))
        fate = MergeOutcome.SAVED
    marks.keep(student, incoming)
    return fate


def _disputed(marks: Marks, student: str, incoming: IncomingMark, why: str) -> MergeOutcome:
    """Keep a mark, unapplied, for the instructor to settle."""
    marks.keep(student, replace(incoming, dispute=why, open=True))
    return MergeOutcome.DISPUTED
