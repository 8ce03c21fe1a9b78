"""Grade the questions that are asked on a student's own numbers. Which ones is decided here, outside."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..course.drawn_numbers import editions_in
from ..exercises.hand_work import judge_own, other_variants
from ..exercises.key import EXAMPLE_ID, Key
from ..exercises.own_numbers import answer_in
from ..gradebook.answers_shown import Shown
from ..gradebook.grader_record import Scored
from ..gradebook.stamps import digest
from ..gradebook.typed_ids import Claim
from ..intake.submission import SubmittedCell, identity
from ..recovery.answers import saved_cards
from ..student.checks.json_values import BLANK, pack_input
from ..student.checks.judge import Result, points_earned
from ..student.checks.targets import leaves
from ..student.checks.variants import HEADING
from ..student.checks.verdict import Outcome
from ..student.words import plain_id
from .evidence import Evidence, Observation
from .grader import Grader


@dataclass(frozen=True)
class Sender:
    """What is known of a submission from outside it."""

    student: str = ""
    claim: Claim = Claim()
    shown: Shown = field(default_factory=Shown)

    def ids(self, cells: list[SubmittedCell]) -> list[str]:
        """The typed one or, with none, those to try."""
        typed = plain_id(identity(cells)[1])
        return [typed] if typed else [*map(plain_id, self.claim.known)] or [EXAMPLE_ID]


def with_numbers_of(grader: Grader, student_id: str) -> Grader:
    theirs = {
        name: replace(own.variants, drawn=[pack_input(own.variants.drawn[own.variants.place_of(student_id)])])
        for name, own in grader.key.own.items()
    }
    return replace(grader, workspace=replace(grader.workspace, student_id=student_id, own_numbers=theirs))


def best_id(key: Key, run: Evidence, ids: list[str]) -> str:
    def credit(student_id: str) -> float:
        seen = [(name, s.parts) for name in key.own for s in run.sightings[name][-1:]]
        judged = (
            key.verdicts(name, {at: p.results for at, p in parts.items() if p.results}, student_id)
            for name, parts in seen
        )
        return sum(verdict.credit for verdicts in judged for verdict in verdicts.values())

    return max(ids, key=credit) if ids[1:] else ids[0]


def completed(
    scored: Scored,
    key: Key,
    exercise: str,
    seen: Observation,
    cells: list[SubmittedCell],
    student_id: str,
    sender: Sender,
) -> Scored:
    """Add their numbers, the working, what the answer came to, and any other variants that it fits."""
    own = key.own[exercise]
    place = own.variants.place_of(student_id)
    results = _results(seen)
    is_held = any(verdict.held for verdict in scored.verdicts)
    return replace(
        scored,
        numbers=own.variants.card(student_id).in_words(),
        numbers_id=student_id,
        variant=place,
        values=_digest_of([answer_in(own.parts[at], result) for at, [result] in results.items()]),
        right_for=other_variants(own, place, results) if is_held else [],
        working=own.working(place),
        others_numbers=bool(sender.claim.doubt) or _has_other_edition(key, exercise, cells),
    )


def doubts(
    scored: Scored,
    key: Key,
    exercise: str,
    seen: Observation,
    cells: list[SubmittedCell],
    run: Evidence,
    sender: Sender,
) -> Iterator[str]:
    """Why the score of an answer on own numbers should be held, the weightiest reason first."""
    if all(verdict.outcome is Outcome.BLANK for verdict in scored.verdicts):
        return
    if sender.claim.doubt:
        yield f"{sender.claim.doubt} The score is for the numbers of that ID."
    if sender.shown.came_before(sender.student, scored):
        yield "This answer is new or has changed since feedback gave the working, to them or for their ID."
    if scored.auto_score == scored.max_score:
        return
    if _has_other_edition(key, exercise, cells):
        yield (
            "Their notebook is from an earlier term or release, in which everyone had other numbers. "
            "The score is for today's: have them work these, or mark against the numbers in their own file."
        )
    if scored.right_for:
        there = judge_own(key.own[exercise], scored.right_for[0], _results(seen))
        points = points_earned(key.question(exercise, hidden=True), list(there.values()))
        yield (
            f"It is right for other numbers than those of their ID, and on those it would earn {points:g}. "
            "They may have changed their ID, or copied."
        )
    headings = [card[0] for cell in cells for card in saved_cards(cell) if card[0].startswith(HEADING)]
    ran_otherwise = any(line.stood_in and "own_numbers(" in line.statement.text for line in run.lines)
    if ran_otherwise or set(headings) - {HEADING + scored.numbers_id}:
        yield f"They were shown the numbers of another ID than {scored.numbers_id}, on which this is judged."
    if _is_unexplained(scored) and not _editions(cells):
        yield "Their set-up cell is gone, so nothing shows that they were given this term's numbers."


def held_together(items: list[Scored]) -> list[Scored]:
    """If one answer is right for other numbers, hold their wrong ones too: these may be on the same ID."""
    if not any(item.right_for for item in items):
        return items
    doubt = "Another of their answers is right for other numbers, so this may have been worked on those too."

    def held(item: Scored) -> Scored:
        if item.numbers and item.max_score and not item.right_for and _is_unexplained(item):
            return replace(item, doubt=f"{doubt} {item.doubt}".strip())
        return item

    return list(map(held, items))


def _results(seen: Observation) -> dict[int, list[Result]]:
    """What was observed of each part. One whose code was stopped counts as blank."""
    return {at: part.results or [{"value": BLANK}] for at, part in seen.parts.items()}


def _is_unexplained(scored: Scored) -> bool:
    """Whether a part is wrong, and no named mistake says why."""
    return any(verdict.outcome is Outcome.WRONG for verdict in scored.verdicts)


def _digest_of(answers: list[Any]) -> str:
    """The last digits are left out, as they can differ between versions of a library."""
    return digest(f"{entry:.9g}" if isinstance(entry, float) else str(entry) for entry in leaves(answers))


def _editions(cells: list[SubmittedCell]) -> set[str]:
    return {edition for cell in cells for edition, _ in editions_in(cell.source)}


def _has_other_edition(key: Key, exercise: str, cells: list[SubmittedCell]) -> bool:
    editions = _editions(cells)
    return bool(editions) and not any(key.own[exercise].drawn.digest[:6] in edition for edition in editions)
