"""Put the feedback pages and the class report in the course folder."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import write_whole
from ..gradebook.answers_shown import record_shown
from ..gradebook.final_standings import final_standings
from ..gradebook.standing import Standing, Status, not_graded_yet
from ..intake.ledger import entries
from ..similar.groups import notice_of, similar_work
from ..similar.phrases import handed_out
from ..student.words import counted
from .class_report import class_report
from .feedback import feedback_page


@dataclass(frozen=True)
class WrittenFeedback:
    """How many feedback pages were written, where the class report is, and what to tell the instructor."""

    pages: int
    report: Path
    stale: list[str] = field(default_factory=list)  # students not graded yet, whose pages were left alone
    notices: list[str] = field(default_factory=list)  # what to know before sending the pages out


def page_path(course: Course, assignment: str, student_id: str) -> Path:
    """Return the path of a student's feedback page: where nbgrader, and so Formgrader, looks for it."""
    return course.folder("feedback", student_id, assignment, f"{course.master(assignment).path.stem}.html")


def write_feedback(course: Course, assignment: str, students: Iterable[str] | None = None) -> WrittenFeedback:
    """Write a page for each student who handed in, or only for `students`, and a report on everyone."""
    with course.locked():
        standings = final_standings(course, assignment)
        chosen = standings if students is None else _chosen(standings, assignment, set(students))
        stale = [each.student_id for each in chosen if each.status is Status.NOT_GRADED]
        to_write = [each for each in chosen if each.status not in (Status.NOT_GRADED, Status.NOT_SUBMITTED)]
        if stale and not any(each.items for each in to_write):
            raise CourseError(f"No page was written. {not_graded_yet(assignment, stale)}")
        pages = {
            standing.student_id: page_path(course, assignment, standing.student_id)
            for standing in standings
            if standing.status is not Status.NOT_SUBMITTED
        }
        _remove_other_pages(course, assignment, set(pages.values()))

        title = course.master(assignment).title
        code_cells = {cell.id for cell in course.master(assignment).cells if cell.cell_type == "code"}
        record_shown(course, assignment, to_write)
        for standing in to_write:
            write_whole(pages[standing.student_id], feedback_page(title, standing, code_cells))

        report = course.folder("reports", f"{assignment}.html")
        links = _links(pages, report)
        similar = similar_work(standings, handed_out(course.master(assignment)))
        write_whole(report, class_report(title, standings, entries(course, assignment), links, similar))
    notices = notice_of(similar, assignment)
    if waiting := sum(each.awaits_marking for each in to_write):
        pages_show = counted(waiting, "page shows", "pages show")
        notices.append(
            f"{pages_show} a provisional total. Finish with `course mark {assignment}`, and run this again."
        )
    return WrittenFeedback(len(to_write), report, stale, notices)


def _chosen(standings: list[Standing], assignment: str, students: set[str]) -> list[Standing]:
    """Return the standings of `students`. Whoever handed in for a team stands for all its members."""
    if unknown := sorted(students - {name for each in standings for name in each.ids}):
        raise CourseError(f"No student in {assignment} has the id {', '.join(map(repr, unknown))}.")
    return [each for each in standings if students & each.ids]


def _remove_other_pages(course: Course, assignment: str, pages: set[Path]) -> None:
    """Delete the pages of withdrawn work or a renamed notebook, which would be sent out as current."""
    for folder in course.folder("feedback").glob("*/"):
        for page in set((folder / assignment).glob("*.html")) - pages:
            page.unlink()


def _links(pages: dict[str, Path], report: Path) -> dict[str, str]:
    """Return the address of each page that exists, relative to the report, by student id."""
    return {
        student: quote(Path(os.path.relpath(page, report.parent)).as_posix())
        for student, page in pages.items()
        if page.is_file()
    }
