"""Zip the feedback pages under the names by which an LMS hands each to its student."""

import zipfile
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import drafted
from ..gradebook.final_standings import final_standings
from ..gradebook.standing import Status, not_graded_yet
from ..intake.ledger import Attempt, Basis, read_ledger
from ..people.names import BRIGHTSPACE, CANVAS, MOODLE
from .output import MOODLE_ORDER, Summary, replacing

_WHERE = {
    CANVAS: "upload it with Re-Upload Submissions on the assignment's page",
    MOODLE: "upload it with Upload multiple feedback files in a zip",
    BRIGHTSPACE: "upload it with Add Feedback Files on the list of submissions",
}


def zip_feedback(course: Course, assignment: str, output: Path) -> Summary:
    standings = final_standings(course, assignment)
    if stale := [each.student_id for each in standings if each.status is Status.NOT_GRADED]:
        raise CourseError(f"Nothing was packed. {not_graded_yet(assignment, stale)}")
    page_name = f"{course.master(assignment).path.stem}.html"
    pages = {
        path.parts[-3]: path for path in sorted(course.folder("feedback").glob(f"*/{assignment}/{page_name}"))
    }
    if not pages:
        raise CourseError(f"There are no feedback pages yet. Run `course feedback {assignment}`.")
    if output.is_dir():
        raise CourseError(f"{output} is a folder. Give the name of a zip file.")
    sent = [a for a in read_ledger(course, assignment).attempts if a.basis == Basis.LMS and _takes_files(a)]
    latest = {attempt.student_id: attempt for attempt in sorted(sent, key=lambda attempt: attempt.order)}
    listed = set(pages)
    if course.is_team_work(assignment):  # a group's own number takes one page to all its members
        for standing in standings:
            member, group = standing.student_id, standing.marked_under
            if group in latest and group not in listed and member in pages:
                pages.setdefault(group, pages.pop(member))

    summary = Summary(len(pages))
    with (
        replacing(output),
        drafted(output) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for student, page in pages.items():
            name = _name(latest[student], page_name) if student in latest else f"{student}-{page_name}"
            archive.write(page, name)
            if latest and student not in latest:
                summary.leave_out("", student, f"the LMS cannot place {name}; send it yourself")
    summary.lines = [f"In {lms}, {_WHERE[lms]}." for lms in sorted({a.lms for a in latest.values()})]
    summary.lines += [MOODLE_ORDER] if any(a.lms == MOODLE for a in latest.values()) else []
    summary.lines = summary.lines or ["The pages are named by student id, to be sent one by one."]
    for student in (student for student in latest if student not in pages):
        summary.leave_out("", student, "has no feedback page")
    return summary


def _takes_files(attempt: Attempt) -> bool:
    """Canvas needs the number of an upload, which a text entry lacks."""
    return attempt.lms in _WHERE and bool(attempt.order if attempt.lms == CANVAS else attempt.lms_id)


def _name(attempt: Attempt, page_name: str) -> str:
    """Canvas's `kingada_11_4_work.ipynb` is answered by `kingada_11_4_feedback-lab.html`."""
    joint = "_" if attempt.lms == MOODLE else ""
    return f"{attempt.prefix}{joint}feedback-{page_name}"
