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
    built = {node.id: node for node in notebook.cells}
    cells, steps = [], []
    for cell, node in zip(
        master.cells, (node for name, node in built.items() if name != "opening"), strict=True
    ):
        if cell.cell_type == "code" and "raises-exception" not in node.metadata.get("tags", []):
            code = read_code(_solved(cell, node.source, master.has_key))
            if code.error:
                raise _refusal(grader, cell, code.error)
            cells.append(cell)
            steps.append(Execute(code.python, len(code.statements)))

    # Students' files, and those that only the solutions use. Helpers must come from the set-up cell.
    home = supporting_files.for_solutions(master).keys() - supporting_files.for_grading(master).keys()
    files = supporting_files.for_solutions(master)
    files = {name: path for name, path in files.items() if name in home or not name.startswith("helpers/")}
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
