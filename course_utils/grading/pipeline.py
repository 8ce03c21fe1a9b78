"""Grade one notebook, stage by stage."""

from dataclasses import dataclass

from ..course.master import Role
from ..gradebook.grader_record import Record
from ..intake.submission import SubmittedCell
from ..recovery.answers import find_answers
from ..recovery.plan import Run, Step, make_plan
from ..recovery.rebuild import rebuild
from ..sandbox.run import run_steps
from ..sandbox.steps import Execute, Observe
from .evidence import Evidence
from .formgrader_copy import formgrader_copy
from .grader import Grader
from .score import score_notebook

MAX_REPAIRS = 50


@dataclass(frozen=True)
class Graded:
    record: Record
    notebook: str = ""  # for autograded/; empty if the record has a problem
    evidence: Evidence | None = None


def grade_cells(grader: Grader, cells: list[SubmittedCell], repairs: tuple[str, ...] = ()) -> Graded:
    rebuilt = rebuild(grader.key.master, cells)
    answers = find_answers(rebuilt)
    plan = make_plan(rebuilt)
    evidence = _run(grader, plan)
    items, flags = score_notebook(grader.key, answers, evidence)
    record = Record(items, list(dict.fromkeys([*repairs, *rebuilt.repairs]))[:MAX_REPAIRS], flags)
    notebook = formgrader_copy(grader.key, rebuilt, answers, evidence, record, grader.limits.output_kb * 1000)
    return Graded(record, notebook, evidence)


def _run(grader: Grader, plan: list[Step]) -> Evidence:
    def in_sandbox(step: Step) -> Execute | Observe:
        if isinstance(step, Run):
            block, is_test = step.block, step.block.role is Role.TEST
            code = block.code
            return Execute(code.python, len(code.statements), block.skip, is_test, block.theirs or is_test)
        part = grader.key.question(step.exercise, hidden=True).parts[step.part]
        return Observe(part.name, part.calls, part.from_scratch)

    return Evidence.of(
        plan, run_steps(grader.launcher, grader.workspace, grader.limits, map(in_sandbox, plan))
    )
