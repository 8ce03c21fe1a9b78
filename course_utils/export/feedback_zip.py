"""Zip the feedback pages under the names by which an LMS hands each to its student."""

import zipfile
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import drafted
from ..gradebook.final_standings import final_standings
from ..gradebook.standing import Standing, Status, not_graded_yet
from ..intake.ledger import Attempt, Basis, read_ledger
from ..people.names import BRIGHTSPACE, CANVAS, MOODLE
from .output import MOODLE_ORDER, Summary, replacing

_HOW_TO_UPLOAD = {
    CANVAS: "upload it with Re-Upload Submissions on the assignment's page",
    MOODLE: "upload it with Upload multiple feedback files in a zip",
    BRIGHTSPACE: "upload it with Add Feedback Files on the list of submissions",
}


def zip_feedback(course: Course, assignment: str, output: Path) -> Summary:
    """Write the assignment's feedback pages to the zip file `output`, and return what to do with it."""
    standings = final_standings(course, assignment)
    if stale := [each.student_id for each in standings if each.status is Status.NOT_GRADED]:
        raise CourseError(f"Nothing was packed. {not_graded_yet(assignment, stale)}")
    page_name = f"{course.master(assignment).path.stem}.html"
    pages = _pages(course, assignment, page_name)
    if output.is_dir():
        raise CourseError(f"{output} is a folder. Give the name of a zip file.")
    latest = _latest_lms_attempts(course, assignment)
    if course.is_team_work(assignment):
        pages = _one_page_per_group(pages, standings, latest)

    summary = Summary(len(pages), _upload_advice(latest))
    with (
        replacing(output),
        drafted(output) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive,
    ):
        for student, page in pages.items():
            name = (
                _name_for_lms(latest[student], page_name) if student in latest else f"{student}-{page_name}"
            )
            archive.write(page, name)
            if latest and student not in latest:
                summary.leave_out("", student, f"the LMS cannot place {name}; send it yourself")
    for student in latest:
        if student not in pages:
            summary.leave_out("", student, "has no feedback page")
    return summary


def _pages(course: Course, assignment: str, page_name: str) -> dict[str, Path]:
    """Return the path of each feedback page, by student id. Refuse if there are none."""
    paths = sorted(course.folder("feedback").glob(f"*/{assignment}/{page_name}"))
    if not paths:
        raise CourseError(f"There are no feedback pages yet. Run `course feedback {assignment}`.")
    return {path.parts[-3]: path for path in paths}


def _latest_lms_attempts(course: Course, assignment: str) -> dict[str, Attempt]:
    """Return each student's latest attempt among those that an LMS can answer with a file."""
    attempts = read_ledger(course, assignment).attempts
    sent = [attempt for attempt in attempts if attempt.basis == Basis.LMS and _takes_files(attempt)]
    return {attempt.student_id: attempt for attempt in sorted(sent, key=lambda attempt: attempt.order)}


def _one_page_per_group(
    pages: dict[str, Path], standings: list[Standing], latest: dict[str, Attempt]
) -> dict[str, Path]:
    """Return `pages` with one page for each LMS group: the group's own number takes it to every member."""
    merged = dict(pages)
    for standing in standings:
        member, group = standing.student_id, standing.marked_under
        if group in latest and group not in pages and member in merged:
            merged.setdefault(group, merged.pop(member))
    return merged


def _upload_advice(latest: dict[str, Attempt]) -> list[str]:
    """Return how to upload the zip to each LMS that the work came from."""
    used = sorted({attempt.lms for attempt in latest.values()})
    lines = [f"In {lms}, {_HOW_TO_UPLOAD[lms]}." for lms in used]
    if MOODLE in used:
        lines.append(MOODLE_ORDER)
    return lines or ["The pages are named by student id, to be sent one by one."]


def _takes_files(attempt: Attempt) -> bool:
    """Whether the LMS can return a file. Canvas needs the number of an upload, which a text entry lacks."""
    return attempt.lms in _HOW_TO_UPLOAD and bool(attempt.order if attempt.lms == CANVAS else attempt.lms_id)


def _name_for_lms(attempt: Attempt, page_name: str) -> str:
    """Return the name under which the LMS hands a page to the attempt's sender.

    Canvas's `kingada_11_4_work.ipynb` is answered by `kingada_11_4_feedback-lab.html`.
    """
    joint = "_" if attempt.lms == MOODLE else ""
    return f"{attempt.prefix}{joint}feedback-{page_name}"
