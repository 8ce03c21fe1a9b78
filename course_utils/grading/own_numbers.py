"""Grade the questions on a student's own numbers. Whose numbers count is decided outside the sandbox."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..course.drawn_numbers import editions_in
from ..course.storage import digest_of_all
from ..exercises.hand_work import judge_own, other_variants
from ..exercises.key import EXAMPLE_ID, Key
from ..exercises.own_numbers import answer_in
from ..gradebook.answers_shown import Shown
from ..gradebook.grader_record import Scored
from ..gradebook.typed_ids import Claim
from ..intake.submission import SubmittedCell, identity
from ..recovery.answers import saved_cards
from ..student.checks.json_values import BLANK, pack_input
from ..student.checks.judge import Result, points_earned
from ..student.checks.targets import leaves
from ..student.checks.variants import HEADING
from ..student.checks.verdict import Outcome, Verdict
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
        """Return the IDs to try: the one typed in the notebook, or else those known for the student."""
        if typed := plain_id(identity(cells)[1]):
            return [typed]
        return [plain_id(known) for known in self.claim.known] or [EXAMPLE_ID]


def with_numbers_of(grader: Grader, student_id: str) -> Grader:
    """Return a grader whose sandbox holds this ID's numbers, and nobody else's."""
    variants = {}
    for name, own in grader.key.own.items():
        numbers = own.variants.drawn[own.variants.place_of(student_id)]
        variants[name] = replace(own.variants, drawn=[pack_input(numbers)])
    return replace(grader, workspace=replace(grader.workspace, student_id=student_id, own_numbers=variants))


def best_id(key: Key, run: Evidence, ids: list[str]) -> str:
    """Return the ID on whose numbers the last answers earn the most credit."""

    def credit(student_id: str) -> float:
        verdicts: list[Verdict] = []
        for exercise in key.own:
            if observations := run.observations[exercise]:
                results = {at: part.results for at, part in observations[-1].parts.items() if part.results}
                verdicts += key.verdicts(exercise, results, student_id).values()
        return sum(verdict.credit for verdict in verdicts)

    return max(ids, key=credit) if len(ids) > 1 else ids[0]


def with_details(
    scored: Scored,
    key: Key,
    exercise: str,
    seen: Observation,
    cells: list[SubmittedCell],
    student_id: str,
    sender: Sender,
) -> Scored:
    """Return the score with its numbers and working, a digest of the answer, and other variants it fits."""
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
    """Yield the reasons to hold the score of an answer on own numbers, the weightiest first."""
    if all(verdict.outcome is Outcome.BLANK for verdict in scored.verdicts):
        return
    if sender.claim.doubt:
        yield f"{sender.claim.doubt} The score is for the numbers of that ID."
    if sender.shown.came_before(sender.student, scored):
        yield "This answer is new or has changed since feedback gave the working, to them or for their ID."
    if scored.auto_score != scored.max_score:
        yield from _signs_of_other_numbers(scored, key, exercise, seen, cells, run)


def held_together(items: list[Scored]) -> list[Scored]:
    """Return the scores, with unexplained wrong answers held if another is right for other numbers.

    The student may have worked all of them on the same other ID.
    """
    if not any(item.right_for for item in items):
        return items
    doubt = "Another of their answers is right for other numbers, so this may have been worked on those too."

    def held(item: Scored) -> Scored:
        if item.numbers and item.max_score and not item.right_for and _is_unexplained(item):
            return replace(item, doubt=f"{doubt} {item.doubt}".strip())
        return item

    return list(map(held, items))


def _signs_of_other_numbers(
    scored: Scored, key: Key, exercise: str, seen: Observation, cells: list[SubmittedCell], run: Evidence
) -> Iterator[str]:
    """Yield the reasons to think that an answer lost points because it was worked on other numbers."""
    if _has_other_edition(key, exercise, cells):
        yield (
            "Their notebook is from an earlier term or release, in which everyone had other numbers. "
            "The score is for today's: have them work these, or mark against the numbers in their own file."
        )
    if scored.right_for:
        verdicts = judge_own(key.own[exercise], scored.right_for[0], _results(seen))
        points = points_earned(key.question(exercise, hidden=True), list(verdicts.values()))
        yield (
            f"It is right for other numbers than those of their ID, and on those it would earn {points:g}. "
            "They may have changed their ID, or copied."
        )
    if _was_shown_another_id(scored.numbers_id, cells, run):
        yield f"They were shown the numbers of another ID than {scored.numbers_id}, on which this is judged."
    if _is_unexplained(scored) and not _editions(cells):
        yield "Their set-up cell is gone, so nothing shows that they were given this term's numbers."


def _was_shown_another_id(student_id: str, cells: list[SubmittedCell], run: Evidence) -> bool:
    """Whether a saved card names another ID, or `own_numbers` ran here on a made-up value."""
    headings = {card[0] for cell in cells for card in saved_cards(cell) if card[0].startswith(HEADING)}
    if headings - {HEADING + student_id}:
        return True
    return any(line.stood_in and "own_numbers(" in line.statement.text for line in run.lines)


def _results(seen: Observation) -> dict[int, list[Result]]:
    """Return what was observed of each part. A part whose code was stopped counts as blank."""
    return {at: part.results or [{"value": BLANK}] for at, part in seen.parts.items()}


def _is_unexplained(scored: Scored) -> bool:
    """Whether a part is wrong, and no named mistake says why."""
    return any(verdict.outcome is Outcome.WRONG for verdict in scored.verdicts)


def _digest_of(answers: list[Any]) -> str:
    """Return a digest of the answers without their last digits, which can differ between library versions."""
    return digest_of_all(
        f"{entry:.9g}" if isinstance(entry, float) else str(entry) for entry in leaves(answers)
    )


def _editions(cells: list[SubmittedCell]) -> set[str]:
    """Return the editions of the own numbers that the notebook's set-up cells state."""
    return {edition for cell in cells for edition, _ in editions_in(cell.source)}


def _has_other_edition(key: Key, exercise: str, cells: list[SubmittedCell]) -> bool:
    """Whether the notebook states an edition, and it has other numbers for this exercise than today's."""
    editions = _editions(cells)
    return bool(editions) and not any(key.own[exercise].drawn.digest[:6] in edition for edition in editions)
