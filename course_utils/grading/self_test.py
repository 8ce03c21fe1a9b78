"""Grade the master itself. If its solutions fail, a test or this machine is at fault, and no student is."""

import pickle
from contextlib import suppress
from dataclasses import replace

import cloudpickle

from ..course import supporting_files
from ..course.errors import CourseError, Unreadable
from ..course.folder import Course
from ..course.kept_work import KeptWork
from ..course.master import Master, Role
from ..course.released_text import solved_source
from ..course.supporting_files import make_importable
from ..exercises.key import Key
from ..intake.submission import SubmittedCell
from ..recovery.match import released_texts
from ..sandbox.launcher import Launcher
from ..student.checks.verdict import Outcome
from .evidence import Evidence
from .grader import Grader, libraries_of
from .pipeline import Graded, grade_cells


def ready_grader(course: Course, assignment: str, launcher: Launcher, afresh: bool) -> Grader:
    """Return a grader that has passed its self-test.

    It comes from the cache unless `afresh`, so a key is worked out once, not again for each late notebook.
    """
    master = course.master(assignment)
    kept = kept_grader(course, assignment)
    if not afresh and (stored := kept.read()):
        make_importable(master.course_root)
        with suppress(ImportError):  # a key may find its own modules in a way of its own
            key, workspace = pickle.loads(stored)  # as trusted as the key itself, which lies beside it
            launcher.warm(libraries_of(key))
            return Grader(key, launcher, course.limits, workspace)
    from ..course.locked_master import locked_master  # slow to import

    locked_master(master)  # it refuses what nbgrader would
    grader = Grader.of(Key(master), launcher, course.limits)
    require_full_marks(grader)
    keep_grader(grader, kept)
    return grader


def kept_grader(course: Course, assignment: str) -> KeptWork:
    """Return the place in the cache for an assignment's grader."""
    return KeptWork(course, assignment, "grader")


def keep_grader(grader: Grader, kept: KeptWork) -> None:
    """Cache a grader, if it can be pickled. It must have passed its self-test."""
    with suppress(TypeError, pickle.PicklingError):  # a key may hold anything, such as an open file
        kept.write(cloudpickle.dumps((grader.key.worked_out(), grader.workspace)))


def require_full_marks(grader: Grader) -> None:
    """Raise a CourseError, with the cause, unless the master's own solutions pass every test."""
    master = grader.key.master
    workspace = replace(grader.workspace, files=supporting_files.for_solutions(master))
    graded = _grade_master(replace(grader, workspace=workspace), solved=True)
    for item in graded.record.items:
        if failed := [verdict for verdict in item.verdicts if verdict.outcome is not Outcome.RIGHT]:
            why = item.error or f"{failed[0].message} {failed[0].detail}".strip() or failed[0].outcome
            cause = _first_error(graded.evidence, item.id) if graded.evidence else ""
            raise CourseError(
                f"{master.assignment}: the master's own solution does not pass {item.id}. {cause or why}"
            )


def require_no_marks_for_blank(grader: Grader) -> None:
    """Raise a CourseError if the untouched notebook earns any points."""
    for item in _grade_master(grader, solved=False).record.items:
        if item.auto_score:
            raise CourseError(f"{grader.key.master.assignment}: a blank notebook earns points for {item.id}.")


def _grade_master(grader: Grader, solved: bool) -> Graded:
    try:
        return grade_cells(grader, _as_submitted(grader.key.master, solved))
    except Unreadable as cause:
        raise CourseError(f"{grader.key.master.assignment}: when the master is run, {cause}.") from None


def _as_submitted(master: Master, solved: bool) -> list[SubmittedCell]:
    """Return the master's cells as a student would hand them in, solved or untouched."""
    texts = released_texts(master) | {
        cell.id: solved_source(cell)
        for cell in master.cells
        if solved and cell.role in (Role.ANSWER, Role.WRITTEN)
    }
    return [SubmittedCell(cell.cell_type, texts[cell.id], (cell.id,), []) for cell in master.cells]


def _first_error(evidence: Evidence, test: str) -> str:
    """Describe the first error at or above a test, since later errors often only follow from it.

    The code is the instructor's, so the error's words may be quoted.
    """
    for block, reply in evidence.cells.items():
        if block.slot and reply.errors:
            where = f"the {block.role} cell under {block.slot.title!r}"
            return f"The first error is in {where}: {reply.errors[0].text}"
        if block.slot and block.slot.id == test:
            break
    return ""
