"""Run the solutions as students would: the built notebook alone, and hand work on everyone's numbers."""

import re
from dataclasses import replace

from nbformat import NotebookNode

from ..course import supporting_files
from ..course.errors import CourseError, Unreadable
from ..course.master import Cell, Role
from ..course.released_text import solved_source
from ..course.statements import read_code
from ..exercises.key import EXAMPLE_ID, Key
from ..grading.evidence import Evidence, StatementRun, add_cell
from ..grading.grader import Grader
from ..recovery.rebuild import Block
from ..sandbox.run import run_steps
from ..sandbox.steps import Execute, Observe
from ..student.checks.json_values import pack_input

_IS_DONE = """
from course_utils.student.checks.checker import DONE
assert check.__self__.standing({0!r})[1] in DONE, "its check does not accept the solution"
"""
_SOLVE = """
from course_utils.student.checks.variants import Variants as _Variants
_variants, _cells = _Variants({names!r}, {tables!r}, "", []), compile({code!r}, "<solution>", "exec")
def _solve(numbers):
    names = {{**globals(), "own_numbers": lambda _: _variants.values(numbers)}}
    exec(_cells, names)
    return [names[name] for name in {answers!r}]
"""


def rehearse(grader: Grader, notebook: NotebookNode) -> None:
    """Run a built notebook with every answer right, alone in an empty folder, and refuse it if it fails."""
    master = grader.key.master
    built = [node for node in notebook.cells if node.id != "opening"]
    blocks = [
        Block(_solved(cell, node.source, master.has_key), True, cell)
        for cell, node in zip(master.cells, built, strict=True)
        if cell.cell_type == "code" and "raises-exception" not in node.metadata.get("tags", [])
    ]
    steps = [Execute(block.code.python, len(block.code.statements)) for block in blocks]
    # A solution may use a file beside the master that students never get. Helpers come from the set-up cell.
    files = supporting_files.beside_master(master)
    workspace = replace(grader.workspace, files=files, is_rehearsal=True)
    limits = replace(grader.limits, cell_cpu_seconds=grader.limits.total_cpu_seconds)  # demos may be slow
    try:
        replies = run_steps(grader.launcher, workspace, limits, steps)
    except Unreadable as cause:
        raise CourseError(f"{master.assignment}: when the students' notebook is run, {cause}.") from None
    evidence = Evidence()
    for block, reply in zip(blocks, replies, strict=True):
        add_cell(evidence, block, reply)
        if block.code.error:
            raise _refusal(grader, block, block.code.error)
    _require_clean_run(grader, evidence)


def require_solved_for_everyone(grader: Grader) -> None:
    """Raise a CourseError unless each own-number question's solution is right on every student's numbers."""
    master = grader.key.master
    workspace = replace(grader.workspace, files=supporting_files.for_solutions(master))
    for name, own in grader.key.own.items():
        try:
            *_, seen = run_steps(grader.launcher, workspace, grader.limits, _solving_steps(grader.key, name))
        except Unreadable as cause:
            raise CourseError(f"{master.assignment}: when {name} is solved for everyone, {cause}.") from None
        for place, result in enumerate(seen.results or [{}]):
            values = result.get("value") or [None] * len(own.parts)
            if not all(own.is_right(place, at, {"value": value}) for at, value in enumerate(values)):
                raise CourseError(
                    f"{master.assignment}: the solution of {name} must work on any student's numbers, "
                    f"and fails on {own.variants.drawn[place]}. {result.get('text', '')}".strip()
                )


def _solved(cell: Cell, released: str, has_key: bool) -> str:
    """Return a cell's source as a student with every answer right has it, with each check asserted."""
    if cell.role in (Role.ANSWER, Role.WRITTEN):
        return solved_source(cell)
    if re.search(r"(?m)^student_id = ", released):
        return f"{released}\nstudent_id = {EXAMPLE_ID!r}"
    if has_key and cell.graded_call and "check(" in released:
        return released + _IS_DONE.format(cell.graded_call[0])
    return released


def _require_clean_run(grader: Grader, evidence: Evidence) -> None:
    """Raise a CourseError for the first line that was stopped, or that would fail for students too."""
    for at, line in enumerate(evidence.lines):
        if line.stopped:
            raise _refusal(grader, line.block, f"it {line.stopped}")
        if line.error:
            involved = [line, *evidence.needed(line.statement.needs, at)]
            if not any(map(_works_for_students, involved)):
                raise _refusal(grader, line.block, line.error.text)


def _works_for_students(line: StatementRun) -> bool:
    """Whether a line lacked only what students have, such as a keyboard or a network.

    Students have no more files or packages than this run.
    """
    error = line.error
    offline = error and error.lacking and error.name in ("OSError", "URLError", "ConnectionError")
    return bool(offline or line.stood_in)


def _refusal(grader: Grader, block: Block, cause: str) -> CourseError:
    title = block.slot.title if block.slot else None
    return CourseError(
        f"{grader.key.master.assignment}: the students' notebook, solved and run alone, stops in the "
        f"{block.role} cell under {title!r}: {cause.rstrip('.')}."
    )


def _solving_steps(key: Key, exercise: str) -> list[Execute | Observe]:
    """Return steps that run the cells above a question once, and its solution on each variant's numbers."""
    cells = key.master.cells
    above = [
        read_code(solved_source(cell)).python
        for cell in cells[: cells.index(key.master.tests[exercise])]
        if cell.cell_type == "code" and cell.role in (Role.SETUP, Role.GIVEN, Role.ANSWER)
    ]
    first = max(at for at, code in enumerate(above) if "own_numbers(" in code and exercise in code)
    variants = key.own[exercise].variants
    answers = [part.name for part in key.own[exercise].parts]
    solve = _SOLVE.format(
        names=variants.names, tables=variants.tables, code="\n".join(above[first:]), answers=answers
    )
    steps = [Execute(code, len(read_code(code).statements)) for code in (*above[:first], solve)]
    calls = [[pack_input(numbers)] for numbers in variants.drawn]
    return [*steps, Observe("_solve", calls, False)]
