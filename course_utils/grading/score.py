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
    key: Key
    rebuilt: Rebuilt
    repaired: Evidence
    sender: own_numbers.Sender
    student_id: str  # whose numbers count
    as_written: Evidence | None = None  # None until it is known to matter; it may be `repaired` itself
    _judged: dict[Observation, dict[int, Verdict]] = field(default_factory=dict)

    def could_change(self) -> bool:
        """Whether running the notebook as written could give another score than the repaired one does."""
        return any(
            sighting.theirs or any(verdict.credit < 1 for verdict in self._verdicts(exercise, sighting))
            for exercise, sightings in self.repaired.sightings.items()
            for sighting in sightings
        )

    def score(self, cell: Cell, answer: StudentAnswer) -> Scored:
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
        scored, needed = self._declared(scored, cell, exercise) if exercise else self._asserted(scored, cell)
        if any(verdict.outcome is not Outcome.RIGHT for verdict in scored.verdicts):
            beyond = [
                holds.unreadable(block.code.error) for block in answer.blocks if block.code.beyond_grader
            ]
            scored = replace(scored, doubt=scored.doubt or next(iter(beyond), answer.doubt))
            own = [line for line in self.repaired.lines if line.block in answer.blocks]
            scored = explained(scored, answer, [*needed, *own], key.master)
        return (
            scored if cell.points else replace(scored, doubt="")
        )  # nothing is at stake, so nobody need look

    def _declared(self, scored: Scored, cell: Cell, exercise: str) -> tuple[Scored, list[StatementRun]]:
        question = self.key.question(exercise, hidden=True)
        run, counted = self._counted(cell, exercise)
        verdicts = self._verdicts(exercise, counted)
        lost = [at for at, verdict in enumerate(verdicts) if verdict.credit < 1]
        doubts = self._doubts(cell, exercise, run, counted, lost)
        needed = [line for at in lost for line in run.needed(counted.names[at], counted.position)]
        scored = replace(scored, auto_score=points_earned(question, verdicts), verdicts=verdicts)
        if exercise in self.key.own:
            cells, sender = [cell for cell, _ in self.rebuilt.in_order], self.sender
            scored = own_numbers.completed(
                scored, self.key, exercise, counted, cells, self.student_id, sender
            )
            about_numbers = own_numbers.doubts(scored, self.key, exercise, counted, cells, run, sender)
            doubts = chain(about_numbers, doubts)
        return replace(scored, doubt=next(doubts, "")), needed

    def _counted(self, cell: Cell, exercise: str) -> tuple[Evidence, Observation]:
        """Their last check. Where that is ours, as released, a repair may still bring more."""
        ours = next(s for s in reversed(self.repaired.sightings[exercise]) if s.is_check and not s.theirs)
        checks = [s for s in self.as_written.sightings[exercise] if s.is_check] if self.as_written else []
        if not (self.as_written and checks):
            return self.repaired, ours
        last = checks[-1]
        if all(verdict.outcome is Outcome.BLANK for verdict in self._verdicts(exercise, last)):
            return self.repaired, ours
        points = {each: self._points(exercise, each) for each in (ours, *checks)}
        chosen = last.theirs and last.theirs.statement.text != cell.usual_check
        changed_mind = any(points[earlier] > points[last] for earlier in checks)
        # Two tries at a choice that the check does not judge would be two guesses.
        is_choice = not all(part.targets for part in self.key.question(exercise, hidden=False).parts)
        repair_counts = points[ours] > points[last] and not (chosen or changed_mind or is_choice)
        return (self.repaired, ours) if repair_counts else (self.as_written, last)

    def _doubts(
        self, cell: Cell, exercise: str, run: Evidence, counted: Observation, lost: list[int]
    ) -> Iterator[str]:
        master, parts = self.key.master, self.key.question(exercise, hidden=True).parts
        verdicts = self._verdicts(exercise, counted)
        runs = [self.repaired, *([self.as_written] if self.as_written else [])] if lost else []
        for sighting in (each for other in runs for each in other.sightings[exercise]):
            for at, verdict in zip(sighting.parts, self._verdicts(exercise, sighting), strict=True):
                if verdict.credit > verdicts[at].credit:
                    name = parts[at].name
                    yield f"`{name}` is answered in several cells; one that does not count would score more."
        for at in lost:
            for other in runs:
                seen = (
                    [counted] if other is run else [s for s in other.sightings[exercise] if s.is_check][-1:]
                )
                for each in seen:
                    needed = other.needed(each.names[at], each.position)
                    yield from holds.causes(master, other, needed, each.parts[at], parts[at].public)
        yield from self._passed_before(cell, exercise, counted, lost)
        if held := [verdict for verdict in verdicts if verdict.held]:
            granted = [replace(verdict, credit=1) if verdict.held else verdict for verdict in verdicts]
            points = points_earned(self.key.question(exercise, hidden=True), granted)
            yield f"`{held[0].part}`: {held[0].message} In their favour, the score would be {points:g}."
        for at, part in enumerate(parts):
            if part.from_scratch and verdicts[at].credit:
                yield from filter(
                    None, [holds.handed_over(run, run.needed(counted.names[at], counted.position))]
                )

    def _passed_before(
        self, cell: Cell, exercise: str, counted: Observation, lost: list[int]
    ) -> Iterator[str]:
        """A doubt for each lost part that passed its check in their saved output, and fails it here."""
        if not lost:
            return
        parts = self.key.question(exercise, hidden=False).parts
        shown = {said: parts_shown_as(said, self.rebuilt, cell) for said in (Outcome.RIGHT, Outcome.RECORDED)}
        for at in lost:
            for said, names in shown.items():
                passing = (said, Outcome.RIGHT)
                if parts[at].name in names and _as_checked(parts[at], counted.parts[at]) not in passing:
                    yield f"Their saved output says {said.title()}, but here the answer fails the same check."

    def _verdicts(self, exercise: str, sighting: Observation) -> list[Verdict]:
        if sighting not in self._judged:
            parts = self.key.question(exercise, hidden=True).parts
            results = {at: seen.results for at, seen in sighting.parts.items() if not seen.stopped}
            judged = self.key.verdicts(exercise, results, self.student_id)
            self._judged[sighting] = {
                at: judged.get(at) or _verdict(parts[at], seen) for at, seen in sighting.parts.items()
            }
        return list(self._judged[sighting].values())

    def _points(self, exercise: str, check: Observation) -> float:
        return points_earned(self.key.question(exercise, hidden=True), self._verdicts(exercise, check))

    def _asserted(self, scored: Scored, cell: Cell) -> tuple[Scored, list[StatementRun]]:
        """A plain nbgrader test, read as nbgrader reads it, except that a warning does no harm."""
        run = self.repaired
        block, reply = next((block, reply) for block, reply in run.cells.items() if block.slot is cell)
        stopped, failed = next(iter(reply.stops.values()), None), bool(reply.stops or reply.errors)
        score, doubt = 0.0, ""
        if not (failed or block.code.error):
            shown = [{"output_type": "execute_result", "data": {"text/plain": reply.result}}] * bool(
                reply.result
            )
            marks = {"grade": True, "points": cell.points}
            try:
                score, _ = determine_grade(
                    from_dict({"cell_type": "code", "metadata": {"nbgrader": marks}, "outputs": shown})
                )
            except ValueError:
                doubt = "The test cell ended in a number above its points."
        if score == cell.points and not failed:
            return replace(scored, auto_score=score, verdicts=[Verdict(cell.id, Outcome.RIGHT)]), []
        names = {name for statement in block.statements for name in statement.needs | statement.needs_later}
        needed = [line for line in run.needed(names, run.ends[block]) if line.block is not block]
        seen = Observed(lacking=bool(reply.stood_in) or any(e.lacking for e in reply.errors), stopped=stopped)
        doubt = doubt or next(holds.causes(self.key.master, run, needed, seen, public=1), "")
        wrong = Verdict(cell.id, Outcome.WRONG, f"Your code {stopped or 'did not pass every test'}.")
        verdict = wrong if scored.answer else Verdict(cell.id, Outcome.BLANK)
        return replace(scored, auto_score=score, verdicts=[verdict], doubt=doubt), needed


def _verdict(part: Part, observed: Observed) -> Verdict:
    if observed.stopped:
        endless = " Is there an endless loop?" * (observed.stopped is Cause.CPU)
        return Verdict(part.name, Outcome.WRONG, f"Your code {observed.stopped}.{endless}")
    return judge(part, observed.results)


def _as_checked(public: Part, observed: Observed) -> Outcome:
    """What the notebook's own check would say of it."""
    return _verdict(public, replace(observed, results=observed.results[: public.public])).outcome


def explained(scored: Scored, answer: StudentAnswer, lines: list[StatementRun], master: Master) -> Scored:
    """`lines` are those that the answer needs, and then the rest of its cells."""
    used = [name for line in lines for name in sorted(line.statement.binds) if name in master.answer_names]
    scored = replace(
        scored,
        builds_on=[name for name in dict.fromkeys(used) if name not in {v.part for v in scored.verdicts}],
    )
    if not answer.blocks:
        return scored
    if module := next(filter(None, map(_misspelt_module, lines)), ""):
        message = f"There is no module `{module}`. Check its spelling: module names use American English."
        verdicts = [
            v if v.credit else Verdict(v.part, Outcome.MISTAKE, message, mistake="misspelt_import")
            for v in scored.verdicts
        ]
        return replace(scored, verdicts=verdicts)
    errors = [*(block.code.error for block in answer.blocks), *map(_why_it_failed, lines)]
    if not (error := next(filter(None, errors), "")):
        run = CellRun(answer.text)
        return replace(scored, verdicts=[run.if_attempted(v, master.answer_names) for v in scored.verdicts])
    # They tried, so "not attempted" would be untrue.
    failed = "The cell stopped before it gave an answer."
    verdicts = [
        Verdict(v.part, Outcome.WRONG, failed) if v.outcome is Outcome.BLANK else v for v in scored.verdicts
    ]
    return replace(scored, verdicts=verdicts, error=error)


def _misspelt_module(line: StatementRun) -> str:
    if not (line.error and line.error.name == "ModuleNotFoundError" and not line.error.lacking):
        return ""
    imported = re.fullmatch(r"(?:from|import) ([\w.]+)(?: .*)?", line.statement.text)
    return imported[1] if imported else ""


def _why_it_failed(line: StatementRun) -> str:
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
