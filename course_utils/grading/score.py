"""Judge what was observed. Points need positive evidence: a missing reply earns nothing."""

import builtins
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from nbformat import from_dict
from nbgrader.utils import determine_grade

from ..course.master import Cell, Master, Role
from ..exercises.key import Key
from ..gradebook.grader_record import Scored
from ..recovery.answers import StudentAnswer, parts_shown_as
from ..recovery.rebuild import Rebuilt
from ..sandbox.steps import Observed
from ..sandbox.watch import Cause
from ..student.checks.cell_runs import CellRun
from ..student.checks.judge import judge, points_earned
from ..student.checks.questions import Part
from ..student.checks.verdict import Outcome, Verdict
from . import holds, own_numbers
from .evidence import Evidence, Observation, StatementRun

LACKING = "A line of the cell needs a file, a package or a keyboard that the grader does not have."


@dataclass
class Scorer:
    """Scores one submission's graded cells, from its repaired run and perhaps a run as written."""

    key: Key
    rebuilt: Rebuilt
    repaired: Evidence
    sender: own_numbers.Sender
    student_id: str  # whose numbers count
    as_written: Evidence | None = None  # None until it is known to matter; it may be `repaired` itself
    _judged: dict[Observation, dict[int, Verdict]] = field(default_factory=dict)

    def could_change(self) -> bool:
        """Whether running the notebook as written could give another score than the repaired one does."""
        for exercise, observations in self.repaired.observations.items():
            for observation in observations:
                if observation.own_check or any(v.credit < 1 for v in self._verdicts(exercise, observation)):
                    return True
        return False

    def score(self, cell: Cell, answer: StudentAnswer) -> Scored:
        """Return a graded cell's score, with its verdicts and any reason to hold it for a person."""
        key = self.key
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
            work=answer.work,
            commented=[slot.id for slot in key.master.answers_for(cell)] or [cell.id],
        )
        if scored.written:
            doubt = answer.doubt if cell.points else ""
            blank = cell.role is Role.WRITTEN and not answer.text and not doubt
            return replace(scored, auto_score=0 if blank else None, doubt=doubt)
        if exercise:
            scored, needed = self._score_exercise(scored, cell, exercise)
        else:
            scored, needed = self._score_plain_test(scored, cell)
        if any(verdict.outcome is not Outcome.RIGHT for verdict in scored.verdicts):
            scored = replace(scored, doubt=scored.doubt or _doubt_about_cells(answer))
            own_lines = [line for line in self.repaired.lines if line.block in answer.blocks]
            scored = _explained(scored, answer, [*needed, *own_lines], key.master)
        # With no points at stake, nobody need look.
        return scored if cell.points else replace(scored, doubt="")

    def _score_exercise(self, scored: Scored, cell: Cell, exercise: str) -> tuple[Scored, list[StatementRun]]:
        """Return the score of an exercise that the key declares, and the lines that its lost parts need."""
        question = self.key.question(exercise, hidden=True)
        run, counted = self._counted(cell, exercise)
        verdicts = self._verdicts(exercise, counted)
        lost = [at for at, verdict in enumerate(verdicts) if verdict.credit < 1]
        doubts = self._doubts(cell, exercise, run, counted, lost)
        needed = [line for at in lost for line in run.needed(counted.names[at], counted.position)]
        scored = replace(scored, auto_score=points_earned(question, verdicts), verdicts=verdicts)
        if exercise in self.key.own:
            cells = [submitted for submitted, _ in self.rebuilt.in_order]
            scored = own_numbers.with_details(
                scored, self.key, exercise, counted, cells, self.student_id, self.sender
            )
            about_numbers = own_numbers.doubts(scored, self.key, exercise, counted, cells, run, self.sender)
            doubts = chain(about_numbers, doubts)
        return replace(scored, doubt=next(doubts, "")), needed

    def _counted(self, cell: Cell, exercise: str) -> tuple[Evidence, Observation]:
        """Return the run and the check that count: the student's last check, unless the repair wins."""
        repaired = next(check for check in reversed(self.repaired.checks_of(exercise)) if not check.own_check)
        if self.as_written:
            checks = self.as_written.checks_of(exercise)
            if checks and not self._repair_wins(cell, exercise, repaired, checks):
                return self.as_written, checks[-1]
        return self.repaired, repaired

    def _repair_wins(
        self, cell: Cell, exercise: str, repaired: Observation, checks: list[Observation]
    ) -> bool:
        """Whether the repaired answer counts in place of the last of the student's `checks`.

        It does if that check found nothing. It may also earn more, where the check is the one released.
        """
        last = checks[-1]
        if all(verdict.outcome is Outcome.BLANK for verdict in self._verdicts(exercise, last)):
            return True
        points = {check: self._points(exercise, check) for check in (repaired, *checks)}
        chose_answer = last.own_check and last.own_check.statement.text != cell.usual_check
        changed_mind = any(points[earlier] > points[last] for earlier in checks)
        # Two tries at a choice that the check does not judge would be two guesses.
        is_choice = not all(part.targets for part in self.key.question(exercise, hidden=False).parts)
        return points[repaired] > points[last] and not (chose_answer or changed_mind or is_choice)

    def _doubts(
        self, cell: Cell, exercise: str, run: Evidence, counted: Observation, lost: list[int]
    ) -> Iterator[str]:
        """Yield the reasons to hold an exercise's score. The marker sees only the first.

        `counted` is the check that counts, made in `run`; `lost` are the parts without full credit.
        """
        if lost:
            yield from self._better_elsewhere(exercise, counted)
            yield from self._graders_doing(exercise, run, counted, lost)
            yield from self._passed_before(cell, exercise, counted, lost)
        yield from self._held_verdicts(exercise, counted)
        yield from self._not_from_scratch(exercise, run, counted)

    def _better_elsewhere(self, exercise: str, counted: Observation) -> Iterator[str]:
        """Yield a doubt for each other version of a part that would earn more than the one that counts."""
        parts = self.key.question(exercise, hidden=True).parts
        verdicts = self._verdicts(exercise, counted)
        observations = [observation for run in self._runs() for observation in run.observations[exercise]]
        for observation in observations:
            for at, verdict in zip(observation.parts, self._verdicts(exercise, observation), strict=True):
                if verdict.credit > verdicts[at].credit:
                    name = parts[at].name
                    yield f"`{name}` is answered in several cells; one that does not count would score more."

    def _graders_doing(
        self, exercise: str, counted_run: Evidence, counted: Observation, lost: list[int]
    ) -> Iterator[str]:
        """Yield the ways in which the grader itself may have cost a lost part, in either run."""
        parts = self.key.question(exercise, hidden=True).parts
        for at in lost:
            for run in self._runs():
                checks = [counted] if run is counted_run else run.checks_of(exercise)
                if checks:
                    last = checks[-1]
                    needed = run.needed(last.names[at], last.position)
                    yield from holds.causes(self.key.master, run, needed, last.parts[at], parts[at].public)

    def _passed_before(
        self, cell: Cell, exercise: str, counted: Observation, lost: list[int]
    ) -> Iterator[str]:
        """Yield a doubt for each lost part that passed its check in the saved output, and fails it here."""
        parts = self.key.question(exercise, hidden=False).parts
        shown = {said: parts_shown_as(said, self.rebuilt, cell) for said in (Outcome.RIGHT, Outcome.RECORDED)}
        for at in lost:
            for said, names in shown.items():
                passing = (said, Outcome.RIGHT)
                if parts[at].name in names and _as_checked(parts[at], counted.parts[at]) not in passing:
                    yield f"Their saved output says {said.title()}, but here the answer fails the same check."

    def _held_verdicts(self, exercise: str, counted: Observation) -> Iterator[str]:
        """Yield a doubt if any verdict asks for a person, with the score if all such parts were granted."""
        verdicts = self._verdicts(exercise, counted)
        if held := [verdict for verdict in verdicts if verdict.held]:
            granted = [replace(verdict, credit=1) if verdict.held else verdict for verdict in verdicts]
            points = points_earned(self.key.question(exercise, hidden=True), granted)
            yield f"`{held[0].part}`: {held[0].message} In their favour, the score would be {points:g}."

    def _not_from_scratch(self, exercise: str, run: Evidence, counted: Observation) -> Iterator[str]:
        """Yield a doubt for each from-scratch part that earns credit but may hand the work to a library."""
        verdicts = self._verdicts(exercise, counted)
        for at, part in enumerate(self.key.question(exercise, hidden=True).parts):
            if part.from_scratch and verdicts[at].credit:
                needed = run.needed(counted.names[at], counted.position)
                if doubt := holds.handed_over(run, needed):
                    yield doubt

    def _runs(self) -> list[Evidence]:
        return [self.repaired, self.as_written] if self.as_written else [self.repaired]

    def _verdicts(self, exercise: str, observation: Observation) -> list[Verdict]:
        """Return a verdict on each observed part. An observation is judged only once."""
        if observation not in self._judged:
            parts = self.key.question(exercise, hidden=True).parts
            results = {at: seen.results for at, seen in observation.parts.items() if not seen.stopped}
            judged = self.key.verdicts(exercise, results, self.student_id)
            self._judged[observation] = {
                at: judged.get(at) or _verdict(parts[at], seen) for at, seen in observation.parts.items()
            }
        return list(self._judged[observation].values())

    def _points(self, exercise: str, check: Observation) -> float:
        return points_earned(self.key.question(exercise, hidden=True), self._verdicts(exercise, check))

    def _score_plain_test(self, scored: Scored, cell: Cell) -> tuple[Scored, list[StatementRun]]:
        """Return the score of a plain nbgrader test and, if it lost points, the lines that it needs.

        The test is read as nbgrader reads it, except that a warning does no harm.
        """
        run = self.repaired
        block = next(block for block in run.cells if block.slot is cell)
        reply = run.cells[block]
        failed = bool(reply.stops or reply.errors)
        score, doubt = 0.0, ""
        if not (failed or block.code.error):
            try:
                score = _nbgrader_score(cell.points, reply.result)
            except ValueError:
                doubt = "The test cell ended in a number above its points."
        if score == cell.points and not failed:
            return replace(scored, auto_score=score, verdicts=[Verdict(cell.id, Outcome.RIGHT)]), []
        names = {name for statement in block.statements for name in statement.needs | statement.needs_later}
        needed = [line for line in run.needed(names, run.ends[block]) if line.block is not block]
        stopped = list(reply.stops.values())[0] if reply.stops else None
        seen = Observed(lacking=bool(reply.stood_in) or any(e.lacking for e in reply.errors), stopped=stopped)
        doubt = doubt or next(holds.causes(self.key.master, run, needed, seen, public=1), "")
        wrong = Verdict(cell.id, Outcome.WRONG, f"Your code {stopped or 'did not pass every test'}.")
        verdict = wrong if scored.answer else Verdict(cell.id, Outcome.BLANK)
        return replace(scored, auto_score=score, verdicts=[verdict], doubt=doubt), needed


def _nbgrader_score(points: float, result: str | None) -> float:
    """Return what nbgrader gives a test cell that ran without an error and ended in `result`."""
    outputs = [{"output_type": "execute_result", "data": {"text/plain": result}}] if result else []
    metadata = {"nbgrader": {"grade": True, "points": points}}
    score, _ = determine_grade(from_dict({"cell_type": "code", "metadata": metadata, "outputs": outputs}))
    return score


def _verdict(part: Part, observed: Observed) -> Verdict:
    if not observed.stopped:
        return judge(part, observed.results)
    message = f"Your code {observed.stopped}."
    if observed.stopped is Cause.CPU:
        message += " Is there an endless loop?"
    return Verdict(part.name, Outcome.WRONG, message)


def _as_checked(public: Part, observed: Observed) -> Outcome:
    """Return what the notebook's own check would say of an answer, from the public calls alone."""
    return _verdict(public, replace(observed, results=observed.results[: public.public])).outcome


def _doubt_about_cells(answer: StudentAnswer) -> str:
    """Return why an answer's cells call for a person: the grader cannot run one, or recovery had a doubt."""
    for block in answer.blocks:
        if block.code.beyond_grader:
            return holds.unreadable(block.code.error)
    return answer.doubt


def _explained(scored: Scored, answer: StudentAnswer, lines: list[StatementRun], master: Master) -> Scored:
    """Return the score with the earlier answers that it builds on, and why the cell gave no answer.

    `lines` are those that the answer needs, and then the rest of its cells. The words are the grader's, and
    the names come from the student's source, since their run may have seen hidden inputs.
    """
    used = [name for line in lines for name in sorted(line.statement.binds) if name in master.answer_names]
    own_parts = {verdict.part for verdict in scored.verdicts}
    scored = replace(scored, builds_on=[name for name in dict.fromkeys(used) if name not in own_parts])
    if not answer.blocks:
        return scored
    if module := _misspelt_module(lines):
        message = f"There is no module `{module}`. Check its spelling: module names use American English."
        verdicts = [
            v if v.credit else Verdict(v.part, Outcome.MISTAKE, message, mistake="misspelt_import")
            for v in scored.verdicts
        ]
        return replace(scored, verdicts=verdicts)
    errors = [block.code.error for block in answer.blocks if block.code.error]
    errors += [why for line in lines if (why := _why_it_failed(line))]
    if not errors:
        run = CellRun(answer.text)
        return replace(scored, verdicts=[run.if_attempted(v, master.answer_names) for v in scored.verdicts])
    # They tried, so "not attempted" would be untrue.
    failed = "The cell stopped before it gave an answer."
    verdicts = [
        Verdict(v.part, Outcome.WRONG, failed) if v.outcome is Outcome.BLANK else v for v in scored.verdicts
    ]
    return replace(scored, verdicts=verdicts, error=errors[0])


def _misspelt_module(lines: list[StatementRun]) -> str:
    """Return the first module that a line failed to import, unless only the grader lacks it."""
    for line in lines:
        not_found = line.error and line.error.name == "ModuleNotFoundError" and not line.error.lacking
        if not_found and (imported := re.fullmatch(r"(?:from|import) ([\w.]+)(?: .*)?", line.statement.text)):
            return imported[1]
    return ""


def _why_it_failed(line: StatementRun) -> str:
    """Return a sentence for the student on why a line failed, or nothing if it ran."""
    if line.stopped:
        return f"A line {line.stopped}, and was stopped."
    if not (error := line.error):
        return ""
    if error.lacking or line.stood_in:
        return LACKING
    unknown = re.match(r"NameError: name '(\w+)'", error.text)
    if unknown and unknown[1] in line.statement.needs | line.statement.needs_later:
        return f"The name `{unknown[1]}` is not defined when the notebook runs from the top."
    known = isinstance(getattr(builtins, error.name, None), type)
    return f"A line stopped with `{error.name}`." if known else "A line stopped with an error."
