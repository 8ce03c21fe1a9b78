"""Grade a class: only what has changed, several submissions at once."""

import shlex
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.progress_bar import Progress, silent
from ..gradebook.reading import stored
from ..gradebook.stamps import NO_NOTEBOOK, Stamper
from ..intake.collect import finish_collecting
from ..sandbox.back_ends import launcher_for
from ..sandbox.launcher import Forks
from ..sandbox.next_step import with_next_step


@dataclass(frozen=True)
class Summary:
    """How many submissions were graded, and how many had no need to be."""

    graded: int
    unchanged: int


def grade_class(
    course: Course,
    assignment: str,
    *,
    students: Collection[str] | None = None,
    force: bool = False,
    trusted: bool = False,
    progress: Progress = silent,
    started: Forks | None = None,
) -> Summary:
    """Grade the submissions that are new or changed or, with `force`, all of them.

    `students` limits it to some. `trusted` code may run without a sandbox. `started` is a warm parent that is
    already running.
    """
    with course.locked():
        finish_collecting(course, assignment)
        everyone = [
            student for student in course.students(assignment) if students is None or student in students
        ]
        if not everyone:
            raise CourseError(f"Nothing has been handed in for {assignment}. Give the LMS download as PATH.")
        stamper = Stamper(course, assignment)
        stamps = {student: stamper.whole(student) for student in everyone}
        current = set() if force else _up_to_date(course, assignment, stamps)
        if due := {student: stamp for student, stamp in stamps.items() if student not in current}:
            command = ["course", "grade", assignment, *(["--force"] if force else [])]
            # The warm parent starts first, so that it imports its libraries while we import ours.
            with (
                with_next_step(course.root, shlex.join(command)),
                closing(launcher_for(course.limits, course.private_folders, trusted, started)) as launcher,
            ):
                from .workers import grade_and_store

                grade_and_store(course, assignment, due, launcher, force, progress)
    return Summary(len(due), len(current))


def _up_to_date(course: Course, assignment: str, stamps: dict[str, str]) -> set[str]:
    """Return the students whose stored result has this stamp, and whose copy for Formgrader is there."""
    with stored(course, assignment) as rows:
        old, submissions = rows.stamps(), rows.submissions()
    name = course.master(assignment).path.name

    def expected(student: str) -> str:
        has_notebook = course.folder("autograded", student, assignment, name).exists()
        return stamps[student] + ("" if has_notebook else NO_NOTEBOOK)

    return {student for student in stamps if student in submissions and old.get(student) == expected(student)}
