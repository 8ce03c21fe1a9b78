"""Run a built notebook as a student with every answer right would: alone, in an empty folder."""

from dataclasses import replace

from nbformat import NotebookNode

from ..course import supporting_files
from ..course.errors import CourseError, Unreadable
from ..course.master import Cell, Role
from ..course.released_text import solved_source
from ..grading.grader import Grader
from ..recovery.statements import read_code
from ..sandbox.run import run_steps
from ..sandbox.steps import Execute

_IS_DONE = """
from course_utils.student.checks.checker import DONE
assert check.__self__.standing({0!r})[1] in DONE, "its check does not accept the solution"
"""


def rehearse(grader: Grader, notebook: NotebookNode) -> None:
    master = grader.key.master
    built = [node for node in notebook.cells if node.id != "opening"]
    cells, steps = [], []
    for cell, node in zip(master.cells, built, strict=True):
        if cell.cell_type == "code" and "raises-exception" not in node.metadata.get("tags", []):
            code = read_code(_solved(cell, node.source, master.has_key))
            if code.error:
                raise _refusal(grader, cell, code.error)
            cells.append(cell)
            steps.append(Execute(code.python, len(code.statements)))

    # A solution may use a file beside the master that students never get. Helpers come from the set-up cell.
    files = supporting_files.beside_master(master)
    workspace = replace(grader.workspace, files=files, is_rehearsal=True)
    limits = replace(grader.limits, cell_cpu_seconds=grader.limits.total_cpu_seconds)  # demos may be slow
    try:
        replies = run_steps(grader.launcher, workspace, limits, steps)
    except Unreadable as cause:
        raise CourseError(f"{master.assignment}: when the students' notebook is run, {cause}.") from None
    for cell, reply in zip(cells, replies, strict=True):
        if reply.stopped or reply.error:
            raise _refusal(grader, cell, reply.error.text if reply.error else f"it {reply.stopped}")


def _solved(cell: Cell, released: str, has_key: bool) -> str:
    if cell.role in (Role.ANSWER, Role.WRITTEN):
        return solved_source(cell)
    if has_key and cell.graded_call and "check(" in released:
        return released + _IS_DONE.format(cell.graded_call[0])
    return released


def _refusal(grader: Grader, cell: Cell, cause: str) -> CourseError:
    return CourseError(
        f"{grader.key.master.assignment}: the students' notebook, solved and run alone, stops in the "
        f"{cell.role} cell under {cell.title!r}: {cause.rstrip('.')}."
    )
