"""Grade the questions that are asked on a student's own numbers. Which ones is decided here, outside."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from ..course.drawn_numbers import EDITION_SIGN
from ..exercises.key import EXAMPLE_ID, Key
from ..gradebook.grader_record import Scored
from ..gradebook.typed_ids import Claim
from ..intake.submission import SubmittedCell, identity
from ..recovery.shown_before import saved_cards
from ..student.checks.json_values import pack_input
from ..student.checks.variants import HEADING, plain_id
from ..student.checks.verdict import Outcome
from .evidence import Evidence, Sighting
from .grader import Grader


@dataclass(frozen=True)
class Sender:
    """What is known of a submission from outside it."""

    student: str = ""
    claims: Mapping[str, Claim] = field(default_factory=dict)  # of the whole class
    shown: Mapping[str, str] = field(default_factory=dict)  # by cell, the answer that had its feedback

    @property
    def doubt(self) -> str:
        return self.claims.get(self.student, Claim()).doubt

    def ids(self, cells: list[SubmittedCell]) -> list[str]:
        """The typed one or, with none, those to try."""
        known = self.claims.get(self.student, Claim()).known
        return (
            list(filter(None, map(plain_id, [identity(cells)[1]]))) or [*map(plain_id, known)] or [EXAMPLE_ID]
        )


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
    seen: Sighting,
    cells: list[SubmittedCell],
    student_id: str,
    sender: Sender,
) -> Scored:
    """With their numbers, the working, and the classmates whose numbers a wrong answer is right for."""
    own = key.own[exercise]
    variants, place = own.variants, own.variants.place_of(student_id)
    # Labels are right for many by chance, so only numbers count.
    wrong = [
        at for at, verdict in enumerate(scored.verdicts)
        if verdict.outcome is Outcome.WRONG and seen.parts[at].results and own.is_numeric(at)
    ]  # fmt: skip
    others = {
        who: variants.place_of(claim.typed) for who, claim in sender.claims.items() if wrong and claim.typed
    }
    fitting = {
        other for other in set(others.values()) - {place}
        if sum(own.is_right(other, at, seen.parts[at].results[0]) for at in wrong) * 2 > len(wrong)
        and own.numbers_in(wrong) > 1
    }  # fmt: skip
    fits = [who for who, other in others.items() if other in fitting]
    return replace(
        scored,
        numbers=variants.card(student_id).in_words(),
        working=own.working(place),
        fits=fits,
        others_numbers=bool(sender.doubt) or _has_other_edition(key, exercise, cells),
    )


def doubts(
    scored: Scored, key: Key, cells: list[SubmittedCell], run: Evidence, student_id: str, sender: Sender
) -> Iterator[str]:
    if all(verdict.outcome is Outcome.BLANK for verdict in scored.verdicts):
        return
    if sender.doubt:
        yield f"{sender.doubt} The score is for the numbers of that ID."
    if sender.shown.get(scored.id, scored.work) != scored.work:
        yield "This answer has changed since their feedback, which gave the working, was written."
    if scored.auto_score == scored.max_score:
        return
    headings = [card[0] for cell in cells for card in saved_cards(cell) if card[0].startswith(HEADING)]
    ran_otherwise = any(line.stood_in and "own_numbers(" in line.statement.text for line in run.lines)
    if ran_otherwise or set(headings) - {HEADING + student_id}:
        yield f"They were shown the numbers of another ID than {student_id}, on which this is judged."
    exercise = next(name for name, test in key.master.tests.items() if test.id == scored.id)
    if _has_other_edition(key, exercise, cells):
        yield (
            "Their notebook is from an earlier term or release, in which everyone had other numbers. "
            "The score is for today's: have them work these, or mark against the numbers in their own file."
        )


def _has_other_edition(key: Key, exercise: str, cells: list[SubmittedCell]) -> bool:
    signed = (cell.source for cell in cells if EDITION_SIGN in cell.source)
    editions = {found for source in signed for found in re.findall(rf"(?m)^{EDITION_SIGN}([\w-]+)", source)}
    return bool(editions) and not any(key.own[exercise].drawn.digest[:6] in edition for edition in editions)
