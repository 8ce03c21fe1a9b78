"""Team work: which team a submission is from, which one counts, and its result for every member."""

import re
from collections import defaultdict
from dataclasses import replace

from ..intake.counting_attempt import how_to_choose
from ..intake.ledger import Attempt, Basis, Ledger, Receipt
from ..people.names import Directory, squashed
from .standing import Item, Standing, Status, with_items


def with_teams(standings: list[Standing], ledger: Ledger) -> list[Standing]:
    counting = {attempt.student_id: attempt for attempt in ledger.attempts if attempt.counts}
    teams = defaultdict(list)
    for standing in standings:
        teams[standing.team].append(standing)
    shared = teams.pop("", [])
    for team in teams.values():
        if handed_in := [each for each in team if each.status is not Status.NOT_SUBMITTED]:
            work = replace(
                _team_standing(handed_in, counting), team_senders=[s.student_id for s in handed_in]
            )
            team = [_credited(member, work) for member in team if member.person]
        shared += team
    return shared


def _credited(member: Standing, work: Standing) -> Standing:
    sent = member.status is not Status.NOT_SUBMITTED
    receipt = replace(member.receipt, problem="") if sent else Receipt(name=member.name)
    if member.student_id != work.student_id:
        note = f"credited with the team's notebook, which is marked under {work.student_id}"
        where = f" (under {work.student_id})" if work.status is Status.NEEDS_MARKING else ""
        work = replace(work, repairs=[note], marked_under=work.student_id, reason=work.reason + where)
    work = replace(work, student_id=member.student_id, name=member.name, receipt=receipt)
    return replace(work, person=member.person, typed_id=member.typed_id)


def team_of(standing: Standing, roster: Directory) -> str:
    """For what is no one person's: `Group 1`, or `Ada King and Bob Wu` if both are in Team 1, is `team1`."""
    teams = {_bare(person.team): squashed(person.team) for person in roster.people if person.team}
    name = standing.receipt.name or standing.name
    for text in (name, *name.split(" - "), standing.student_id):
        if _bare(text) in teams:
            return teams[_bare(text)]
    if standing.receipt.lms:
        return ""
    members = [
        person for text in re.split(r"[\s,;/&+]+", standing.typed_id) for person in roster.with_id(text)
    ]
    members += [person for text in re.split(r"[,;/&+]| and ", name) for person in roster.named(text)]
    named = {squashed(person.team) for person in members}
    return named.pop() if len(named) == 1 else ""


def _bare(team: str) -> str:
    """`Team 1`, `group_1` and `1` all give `1`."""
    return re.sub(r"^(team|group)(?=.)", "", squashed(team))


def _team_standing(handed_in: list[Standing], counting: dict[str, Attempt]) -> Standing:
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
    totals = {round(standing.earned, 2) for standing in marked}
    if len(versions) > 1 or len(totals) > 1:
        clash = "different notebooks" if len(versions) > 1 else "copies that were marked differently"
        places = ", ".join(f"{s.student_id}: {s.receipt.original or 'in submitted/'}" for s in copies)
        how = how_to_choose(copies[0].assignment, "STUDENT")
        cause = f"the team handed in {clash}"
        reason = f"{cause} ({places}). Choose one, {how}, with its sender's id"
        return replace(copies[0], status=Status.NEEDS_ATTENTION, reason=reason, cause=cause, items=[])
    # The team is as punctual as its first copy, whichever of them was marked.
    first = min(copies, key=lambda s: (s.receipt.marked_late, s.receipt.submitted_at))
    chosen = first if first in marked or not marked else marked[0]
    chosen = replace(chosen, submitted_at=first.submitted_at, marked_late=first.marked_late)
    unused = [standing.student_id for standing in handed_in if standing not in copies]
    notes = [f"what {', '.join(unused)} handed in for the same team was not used"] if unused else []
    others = [standing for standing in handed_in if standing.student_id != chosen.student_id]
    items = [_held_for_marks_on(others, item) for item in chosen.items]
    return with_items(replace(chosen, flags=chosen.flags + notes), items)


def _held_for_marks_on(others: list[Standing], item: Item) -> Item:
    """A resubmission by another member must not shake off a mark, any more than the sender's own does."""
    lines = []
    for standing in [] if item.by_person else others:
        for old in (each for each in standing.items if each.id == item.id):
            marks = [f"Mark: {old.score:g}"] if old.by_person else old.earlier_marks * old.needs_marking
            marks += [f"Comment: {old.comment}"] if old.comment else []
            if marks:
                lines += [f"On what {standing.student_id} handed in (type a score to settle it):", *marks]
    return replace(item, needs_marking=True, earlier_marks=item.earlier_marks + lines) if lines else item
