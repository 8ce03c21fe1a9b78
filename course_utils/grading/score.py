"""Judge what was observed. Points need positive evidence: a missing reply earns nothing."""

import builtins
import re
from dataclasses import replace

from nbformat import from_dict
from nbgrader.utils import determine_grade

from ..course.master import Cell, Role
from ..exercises.key import Key
from ..gradebook.grader_record import Scored
from ..recovery.answers import Answer
from ..recovery.rebuild import Block
from ..sandbox.replies import Reply
from ..student.checks.judge import judge, points_earned
from ..student.checks.questions import Part
from ..student.checks.verdict import Outcome, Verdict
from .evidence import Evidence

LACKING = "A line of the cell needs a file, a package or a keyboard that the grader does not have."
_UNKNOWN_NAME = re.compile(r"NameError: name '(\w+)'")


def score_notebook(
    key: Key, answers: dict[str, Answer], evidence: Evidence
) -> tuple[list[Scored], list[str]]:
    """Each graded cell's score, and what the instructor should look at."""
    scores = [
        _score(key, cell, answers[cell.id], evidence) for cell in key.master.cells if cell.id in answers
    ]
    flags = ["A cell only waited, and was stopped; the rest was graded."] if evidence.waited else []
    flags += [f"{scored.title}: {LACKING}" for scored, lacked in scores if lacked]
    return [scored for scored, _ in scores], flags


def _score(key: Key, cell: Cell, answer: Answer, evidence: Evidence) -> tuple[Scored, bool]:
    """Also whether the answer needed something that the grader lacks."""
    exercise = cell.graded_call[0] if cell.graded_call and key.master.has_key else ""
    declared = key.exercises.get(exercise) or key.written.get(cell.id)
    scored = Scored(
        id=cell.id,
        title=cell.title if declared else cell.id,
        section=cell.section,
        objective=key.lesson.objective(declared.objective) if declared else "",
        max_score=cell.points,
        written=cell.role is not Role.TEST,
        answer=answer.text,
        digest=answer.digest,
        commented=[slot.id for slot in key.master.answers_for(cell)] or [cell.id],
    )
    if not cell.points:  # nothing is at stake, so nobody need look
        answer = replace(answer, doubt="")
    if scored.written:
        blank = cell.role is Role.WRITTEN and not answer.text and not answer.doubt
        return replace(scored, auto_score=0 if blank else None, doubt=answer.doubt), False

    scored = _judged(scored, key, exercise, evidence) if exercise else _asserted(scored, cell, evidence)
    if scored.auto_score == cell.points and all(v.outcome is Outcome.RIGHT for v in scored.verdicts):
        return scored, False
    error = next(filter(None, (_why_it_stopped(block, evidence) for block in answer.blocks)), "")
    unanswered = any(verdict.outcome is Outcome.BLANK for verdict in scored.verdicts)
    passed_over = unanswered and any(evidence.cells.get(b, Reply()).passed_over for b in answer.blocks)
    lacked = bool(
        not error and answer.blocks and (passed_over or _lacked_something(cell, exercise, evidence))
    )
    if error := LACKING if lacked else error:  # they tried, so "not attempted" would be untrue
        failed = "The cell stopped before it gave an answer."
        verdicts = [
            Verdict(v.part, Outcome.WRONG, failed) if v.outcome is Outcome.BLANK else v
            for v in scored.verdicts
        ]
        scored = replace(scored, verdicts=verdicts, error=error)
    if evidence.waited and answer.blocks and not scored.doubt:
        scored = replace(scored, doubt="A cell was stopped for waiting, which may have cost these marks.")
    if any(block.code.needs_newer_python for block in answer.blocks):
        scored = replace(scored, doubt="Python 3.11 cannot read an f-string here, but theirs may have.")
    return replace(scored, doubt=scored.doubt or answer.doubt), lacked


def _lacked_something(test: Cell, exercise: str, evidence: Evidence) -> bool:
    """Whether their function, when it was called, missed a package or what a passed-over line defines."""
    errors = [
        reply.error.text for block, reply in evidence.cells.items() if block.slot is test and reply.error
    ]
    for step, reply in evidence.observations:
        if step.exercise == exercise:
            errors += [
                f"{result['error']}: {result['text']}" for result in reply.results if "error" in result
            ]
    unknown = {found[1] for error in errors if (found := _UNKNOWN_NAME.match(error))}
    return any(error.startswith("ModuleNotFoundError") for error in errors) or any(
        reply.passed_over and unknown & block.binds for block, reply in evidence.cells.items()
    )


def _judged(scored: Scored, key: Key, exercise: str, evidence: Evidence) -> Scored:
    question = key.question(exercise, hidden=True)
    seen = [
        (step, _verdict(question.parts[step.part], reply))
        for step, reply in evidence.observations
        if step.exercise == exercise
    ]
    verdicts = [verdict for step, verdict in seen if step.counts]
    better = [verdict.part for step, verdict in seen if verdict.credit > verdicts[step.part].credit]
    doubt = (
        f"`{better[0]}` is set in several cells, and one that does not count would score more."
        if better
        else ""
    )
    return replace(scored, auto_score=points_earned(question, verdicts), verdicts=verdicts, doubt=doubt)


def _verdict(part: Part, reply: Reply) -> Verdict:
    if not reply.results:
        return Verdict(part.name, Outcome.WRONG, f"Your code {reply.stopped or 'stopped with an error'}.")
    return judge(part, reply.results)


def _asserted(scored: Scored, cell: Cell, evidence: Evidence) -> Scored:
    """A plain nbgrader test, read as nbgrader reads it, except that a warning does no harm."""
    block, reply = next((block, reply) for block, reply in evidence.cells.items() if block.slot is cell)
    score, doubt = 0.0, ""
    if not (reply.stopped or reply.error or block.code.error):
        outputs = (
            [{"output_type": "execute_result", "data": {"text/plain": reply.result}}] if reply.result else []
        )
        marks = {"grade": True, "points": cell.points}
        try:
            score, _ = determine_grade(
                from_dict({"cell_type": "code", "metadata": {"nbgrader": marks}, "outputs": outputs})
            )
        except ValueError:
            doubt = "The test cell ended in a number above its points."
    outcome = Outcome.RIGHT if score == cell.points and not reply.error else Outcome.WRONG
    if outcome is Outcome.WRONG and not scored.answer:
        outcome = Outcome.BLANK
    message = (
        "" if outcome is not Outcome.WRONG else f"Your code {reply.stopped or 'did not pass every test'}."
    )
    return replace(scored, auto_score=score, verdicts=[Verdict(cell.id, outcome, message)], doubt=doubt)


def _why_it_stopped(block: Block, evidence: Evidence) -> str:
    """In words that the student's code cannot choose, since it may have seen hidden inputs by now."""
    reply = evidence.cells.get(block, Reply())
    if block.code.error or reply.stopped:
        return block.code.error or f"The cell {reply.stopped}."
    if not reply.error:
        return ""
    unknown = _UNKNOWN_NAME.match(reply.error.text)
    if unknown and any(
        unknown[1] in statement.needs | statement.needs_later for statement in block.statements
    ):
        return f"The name `{unknown[1]}` is not defined when the notebook runs from the top."
    known = isinstance(getattr(builtins, reply.error.name, None), type)
    return f"The cell stopped with `{reply.error.name}`." if known else "The cell stopped with an error."
