"""Which team a submission is from, and which of a team's submissions counts."""

import re
from dataclasses import replace

from ..intake.counting_attempt import how_to_choose
from ..intake.ledger import Attempt, Basis
from ..people.names import Directory, squashed
from .standing import Standing, Status


def team_of(standing: Standing, typed_id: str, roster: Directory) -> str:
    """For what is no one person's: named for the team, as an LMS does it, or for several of its members."""
    teams = {_bare(person.team): squashed(person.team) for person in roster.people if person.team}
    name = standing.receipt.name or standing.name
    for text in (name, *name.split(" - "), standing.student_id):
        if _bare(text) in teams:
            return teams[_bare(text)]
    if standing.receipt.lms:
        return ""
    members = [person for text in re.split(r"[\s,;/&+]+", typed_id) for person in roster.with_id(text)]
    members += [person for text in re.split(r"[,;/&+]| and ", name) for person in roster.named(text)]
    named = {squashed(person.team) for person in members}
    return named.pop() if len(named) == 1 else ""


def _bare(team: str) -> str:
    return re.sub(r"^(team|group)(?=.)", "", squashed(team))


def team_standing(handed_in: list[Standing], counting: dict[str, Attempt]) -> Standing:
    """The instructor's choice; else the one notebook that all sent; else the latest, if times are known."""

    def work(standing: Standing) -> str:
        attempt = counting.get(standing.student_id)
        return attempt.notebooks[0].work if attempt and attempt.notebooks else standing.student_id

    attempts = [counting[s.student_id] for s in handed_in if s.student_id in counting]
    last = max(attempts, key=lambda attempt: attempt.download, default=None)
    if last and last.basis == Basis.CHOSEN:
        return next(standing for standing in handed_in if standing.student_id == last.student_id)
    rivals = [standing for standing in handed_in if not standing.receipt.problem] or handed_in[:1]
    versions = {work(standing) for standing in rivals}
    if len(versions) > 1 and all(standing.submitted_at for standing in rivals):
        latest = max(filter(None, (standing.submitted_at for standing in rivals)))
        versions = {work(standing) for standing in rivals if standing.submitted_at == latest}
    copies = [standing for standing in rivals if work(standing) in versions]
    marked = [standing for standing in copies if standing.status is Status.GRADED]
    totals = {round(sum(item.score or 0 for item in standing.items), 2) for standing in marked}
    if len(versions) > 1 or len(totals) > 1:
        clash = "different notebooks" if len(versions) > 1 else "copies that were marked differently"
        places = ", ".join(f"{s.student_id}: {s.receipt.original or 'in submitted/'}" for s in copies)
        how = how_to_choose(copies[0].assignment, "STUDENT")
        reason = f"the team handed in {clash} ({places}). Choose one, {how}, with its sender's id"
        return replace(copies[0], status=Status.NEEDS_ATTENTION, reason=reason, items=[], penalty=0)
    # The team is as punctual as its first copy, whichever of them was marked.
    first = min(copies, key=lambda s: (s.receipt.marked_late, s.receipt.submitted_at))
    chosen = first if first in marked or not marked else marked[0]
    if chosen is not first:
        share = first.penalty / (sum(item.score or 0 for item in first.items) or 1)
        penalty = round(share * totals.pop(), 2)
        chosen = replace(chosen, penalty=penalty, submitted_at=first.submitted_at, lateness=first.lateness)
    unused = [standing.student_id for standing in handed_in if standing not in copies]
    notes = [f"what {', '.join(unused)} handed in for the same team was not used"] if unused else []
    return replace(chosen, flags=chosen.flags + notes)
