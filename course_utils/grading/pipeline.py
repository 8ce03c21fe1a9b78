"""Grade one notebook: rebuild, plan, run, judge."""

from dataclasses import dataclass

from ..course.errors import CourseError
from ..course.master import Master, Role
from ..course.released_text import solved_source
from ..gradebook.reading import Record
from ..intake.submission import SubmittedCell
from ..recovery.answers import find_answers
from ..recovery.match import released_texts
from ..recovery.plan import make_plan
from ..recovery.rebuild import rebuild
from ..sandbox.run import Bench, run_steps
from ..student.checks.verdict import Outcome
from .formgrader_copy import marker_view
from .score import LACKING, Evidence, score_cell

MAX_REPAIRS = 50


@dataclass(frozen=True)
class Graded:
    record: Record
    notebook: str = ""  # for autograded/; empty if the record has a problem


def grade_cells(bench: Bench, cells: list[SubmittedCell], repairs: tuple[str, ...] = ()) -> Graded:
    master = bench.key.master
    rebuilt = rebuild(master, cells)
    answers = find_answers(rebuilt)
    steps = make_plan(rebuilt)
    evidence = Evidence.of(steps, run_steps(bench, steps))
    graded_cells = [cell for cell in master.cells if cell.id in answers]
    items = [score_cell(bench.key, cell, answers[cell.id], evidence) for cell in graded_cells]
    flags = ["A cell only waited, and was stopped; the rest was graded."] if evidence.waited else []
    flags += [f"{item.title}: {LACKING}" for item in items if item.error == LACKING]
    record = Record(items, list(dict.fromkeys([*repairs, *rebuilt.repairs]))[:MAX_REPAIRS], flags)
    most_text = bench.limits.output_kb * 1000
    return Graded(record, marker_view(bench.key, rebuilt, answers, evidence, record, most_text))


def require_full_marks(bench: Bench) -> None:
    """If the master's own solutions fail, then a test or this machine is at fault, and no student is."""
    master = bench.key.master
    for item in grade_cells(bench, _attempt(master, solved=True)).record.items:
        failed = [verdict for verdict in item.verdicts if verdict.outcome is not Outcome.RIGHT]
        if failed:
            why = item.error or f"{failed[0].message} {failed[0].detail}".strip() or failed[0].outcome
            raise CourseError(
                f"{master.assignment}: the master's own solution does not pass {item.id}. {why}"
            )


def require_no_marks_for_blank(bench: Bench) -> None:
    master = bench.key.master
    for item in grade_cells(bench, _attempt(master, solved=False)).record.items:
        if item.auto_score:
            raise CourseError(f"{master.assignment}: a blank notebook earns points for {item.id}.")


def _attempt(master: Master, solved: bool) -> list[SubmittedCell]:
    texts = released_texts(master) | {
        cell.id: solved_source(cell)
        for cell in master.cells
        if solved and cell.role in (Role.ANSWER, Role.WRITTEN)
    }
    return [SubmittedCell(cell.cell_type, texts[cell.id], (cell.id,), []) for cell in master.cells]
