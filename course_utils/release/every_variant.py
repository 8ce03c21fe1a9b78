"""Run the master's solution to each own-number question on every student's numbers."""

from dataclasses import replace

from ..course import supporting_files
from ..course.errors import CourseError, Unreadable
from ..course.master import Role
from ..course.released_text import solved_source
from ..grading.grader import Grader
from ..recovery.statements import read_code
from ..sandbox.run import run_steps
from ..sandbox.steps import Execute, Observe
from ..student.checks.json_values import pack_input

_SOLVE = """
from course_utils.student.checks.variants import Variants as _Variants
_variants, _cells = _Variants({names!r}, {tables!r}, "", []), compile({code!r}, "<solution>", "exec")
def _solve(numbers):
    names = {{**globals(), "own_numbers": lambda _: _variants.values(numbers)}}
    exec(_cells, names)
    return [names[name] for name in {answers!r}]
"""


def require_solved_for_everyone(grader: Grader) -> None:
    key, master = grader.key, grader.key.master
    cells = [
        cell
        for cell in master.cells
        if cell.cell_type == "code" and cell.role in (Role.SETUP, Role.GIVEN, Role.ANSWER)
    ]
    workspace = replace(grader.workspace, files=supporting_files.for_solutions(master))
    for name, own in key.own.items():
        above = [
            read_code(solved_source(c)).python
            for c in cells
            if master.cells.index(c) < master.cells.index(master.tests[name])
        ]
        first = max(at for at, code in enumerate(above) if "own_numbers(" in code and name in code)
        variants, answers = own.variants, [part.name for part in own.parts]
        solve = _SOLVE.format(
            names=variants.names, tables=variants.tables, code="\n".join(above[first:]), answers=answers
        )
        steps = [Execute(code, len(read_code(code).statements)) for code in (*above[:first], solve)]
        calls = [[pack_input(numbers)] for numbers in variants.drawn]
        try:
            *_, seen = run_steps(
                grader.launcher, workspace, grader.limits, [*steps, Observe("_solve", calls, False)]
            )
        except Unreadable as cause:
            raise CourseError(f"{master.assignment}: when {name} is solved for everyone, {cause}.") from None
        for place, result in enumerate(seen.results or [{}]):
            values = result.get("value") or [None] * len(answers)
            if not all(own.is_right(place, at, {"value": value}) for at, value in enumerate(values)):
                raise CourseError(
                    f"{master.assignment}: the solution of {name} must work on any student's numbers, "
                    f"and fails on {variants.drawn[place]}. {result.get('text', '')}".strip()
                )
