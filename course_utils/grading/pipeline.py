"""Grade one notebook, stage by stage."""

from dataclasses import dataclass

from ..gradebook.grader_record import Record
from ..intake.submission import SubmittedCell
from ..recovery.answers import find_answers
from ..recovery.plan import Look, Run, Step, make_plan, same_plan
from ..recovery.rebuild import as_written, rebuild
from ..similar.clues import random_ids
from .evidence import Evidence, run_plan
from .formgrader_copy import formgrader_copy
from .grader import Grader
from .holds import ran_out_of_space
from .own_numbers import Sender, best_id, held_together, with_numbers_of
from .score import Scorer

MAX_REPAIRS = 50
NOBODY = Sender()


@dataclass(frozen=True)
class Graded:
    """The result of grading one notebook."""

    record: Record
    notebook: str = ""  # for autograded/; empty if the record has a problem
    evidence: Evidence | None = None


def grade_cells(
    grader: Grader, cells: list[SubmittedCell], repairs: tuple[str, ...] = (), sender: Sender = NOBODY
) -> Graded:
    """Repair, run and score a notebook's cells. `repairs` are those already made in reading the file."""
    rebuilt = rebuild(grader.key.master, cells)
    answers = find_answers(rebuilt)
    plan = make_plan(rebuilt)
    ids = sender.ids(cells)
    grader = with_numbers_of(grader, ids[0])
    repaired = run_plan(grader, plan)
    scorer = Scorer(grader.key, rebuilt, repaired, sender, best_id(grader.key, repaired, ids))
    _run_as_written(grader, scorer, plan)
    items = [scorer.score(cell, answers[cell.id]) for cell in rebuilt.master.cells if cell.id in answers]
    items = held_together(items)
    notes = list(dict.fromkeys([*repairs, *rebuilt.repairs]))[:MAX_REPAIRS]
    own_ids = random_ids(label for cell, slot in rebuilt.in_order if slot is None for label in cell.labels)
    record = Record(items, notes, try_again=ran_out_of_space(repaired), own_cell_ids=own_ids)
    notebook = formgrader_copy(grader.key, rebuilt, answers, repaired, record, grader.limits.output_kb * 1000)
    return Graded(record, notebook, repaired)


def _run_as_written(grader: Grader, scorer: Scorer, repaired: list[Step]) -> None:
    """Give the scorer a run of the notebook as written, if the repairs changed it in a way that matters."""
    if grader.key.master.tests:
        plan = make_plan(as_written(scorer.rebuilt), reorder=False)
        if same_plan(plan, repaired):
            scorer.as_written = scorer.repaired
        elif scorer.could_change() or _checks_in(plan) != _checks_in(repaired):
            scorer.as_written = run_plan(grader, plan)


def _checks_in(plan: list[Step]) -> int:
    """Count the statements that call `check`, and the grader's own looks that count."""
    blocks = [step.block for step in plan if isinstance(step, Run)]
    calls = sum(bool(statement.checks) for block in blocks for statement in block.statements)
    looks = sum(isinstance(step, Look) and step.counts for step in plan)
    return calls + looks
