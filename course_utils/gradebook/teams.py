"""Team work: which team a submission is from, which one counts, and its result for every member."""

import re
from collections import defaultdict
from dataclasses import replace

from ..intake.counting_attempt import how_to_choose
from ..intake.ledger import Attempt, Basis, Ledger, Receipt
from ..people.names import Directory, squashed
from .standing import Item, Standing, Status, with_items


def with_teams(standings: list[Standing], ledger: Ledger) -> list[Standing]:
    """Return the standings, with each team's one result given to all its members."""
    counting = {attempt.student_id: attempt for attempt in ledger.attempts if attempt.counts}
    teams = defaultdict(list)
    for standing in standings:
        teams[standing.team].append(standing)
    shared = teams.pop("", [])
    for team in teams.values():
        if handed_in := [each for each in team if each.status is not Status.NOT_SUBMITTED]:
            senders = [each.student_id for each in handed_in]
            work = replace(_team_standing(handed_in, counting), team_senders=senders)
            team = [_credited(member, work) for member in team if member.person]
        shared += team
    return shared


def team_of(standing: Standing, roster: Directory) -> str:
    """Return the team that sent work which is no one person's, or else nothing.

    `Group 1` gives `team1`, and so does `Ada King and Bob Wu` if both are in Team 1.
    """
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


def _credited(member: Standing, work: Standing) -> Standing:
    """Return the team's `work` as one member's standing."""
    sent = member.status is not Status.NOT_SUBMITTED
    receipt = replace(member.receipt, problem="") if sent else Receipt(name=member.name)
    if member.student_id != work.student_id:
        note = f"credited with the team's notebook, which is marked under {work.student_id}"
        where = f" (under {work.student_id})" if work.status is Status.NEEDS_MARKING else ""
        work = replace(work, repairs=[note], marked_under=work.student_id, reason=work.reason + where)
    work = replace(work, student_id=member.student_id, name=member.name, receipt=receipt)
    return replace(work, person=member.person, typed_id=member.typed_id)


def _bare(team: str) -> str:
    """Return a team's name without the word for a team: `Team 1`, `group_1` and `1` all give `1`."""
    return re.sub(r"^(team|group)(?=.)", "", squashed(team))


def _team_standing(handed_in: list[Standing], counting: dict[str, Attempt]) -> Standing:
    """Return the standing that counts for a team.

    That is the instructor's choice; else the one notebook that all sent; else the latest, if times are known.
    """
    if chosen := _instructors_choice(handed_in, counting):
        return chosen
    copies = _latest_copies(handed_in, counting)
    if len({_version(standing, counting) for standing in copies}) > 1:
        return _undecided(copies, "different notebooks")
    marked = [standing for standing in copies if standing.status is Status.GRADED]
    if len({round(standing.earned, 2) for standing in marked}) > 1:
        return _undecided(copies, "copies that were marked differently")
    chosen = _one_copy(copies, marked)
    if unused := [standing.student_id for standing in handed_in if standing not in copies]:
        note = f"what {', '.join(unused)} handed in for the same team was not used"
        chosen = replace(chosen, flags=[*chosen.flags, note])
    others = [standing for standing in handed_in if standing.student_id != chosen.student_id]
    return with_items(chosen, [_held_for_marks_on(others, item) for item in chosen.items])


def _instructors_choice(handed_in: list[Standing], counting: dict[str, Attempt]) -> Standing | None:
    """Return the standing whose notebook the instructor chose, unless a later download brought another."""
    attempts = [counting[s.student_id] for s in handed_in if s.student_id in counting]
    last = max(attempts, key=lambda attempt: attempt.download, default=None)
    if last and last.basis == Basis.CHOSEN:
        return next(standing for standing in handed_in if standing.student_id == last.student_id)
    return None


def _latest_copies(handed_in: list[Standing], counting: dict[str, Attempt]) -> list[Standing]:
    """Return every copy of the latest notebook, or every notebook if a time is unknown.

    Work that cannot be graded is left out, unless there is no other.
    """
    rivals = [standing for standing in handed_in if not standing.receipt.problem] or handed_in[:1]
    times = [standing.submitted_at for standing in rivals if standing.submitted_at]
    if len(times) < len(rivals):
        return rivals
    last_time = max(times)
    latest = {_version(standing, counting) for standing in rivals if standing.submitted_at == last_time}
    return [standing for standing in rivals if _version(standing, counting) in latest]


def _version(standing: Standing, counting: dict[str, Attempt]) -> str:
    """Return a text that is the same for two copies of one notebook."""
    attempt = counting.get(standing.student_id)
    return attempt.notebooks[0].work if attempt and attempt.notebooks else standing.student_id


def _undecided(copies: list[Standing], clash: str) -> Standing:
    """Return a standing that asks the instructor to choose among the copies."""
    places = ", ".join(f"{s.student_id}: {s.receipt.original or 'in submitted/'}" for s in copies)
    how = how_to_choose(copies[0].assignment, "STUDENT")
    cause = f"the team handed in {clash}"
    reason = f"{cause} ({places}). Choose one, {how}, with its sender's id"
    return replace(copies[0], status=Status.NEEDS_ATTENTION, reason=reason, cause=cause, items=[])


def _one_copy(copies: list[Standing], marked: list[Standing]) -> Standing:
    """Return a marked copy if there is one, with the first copy's time: the team is as punctual as that."""
    first = min(copies, key=lambda s: (s.receipt.marked_late, s.receipt.submitted_at))
    chosen = first if first in marked or not marked else marked[0]
    return replace(chosen, submitted_at=first.submitted_at, marked_late=first.marked_late)


def _held_for_marks_on(others: list[Standing], item: Item) -> Item:
    """Return the item, held for a person if another member's copy of it has a mark or a comment.

    A resubmission by another member must not shake off a mark, any more than the sender's own does.
    """
    if item.by_person:
        return item
    lines = []
    for standing in others:
        for old in standing.items:
            if old.id == item.id and (marks := _marks_in_words(old)):
                lines += [f"On what {standing.student_id} handed in (type a score to settle it):", *marks]
    return replace(item, needs_marking=True, earlier_marks=item.earlier_marks + lines) if lines else item


def _marks_in_words(item: Item) -> list[str]:
    """Return a line for each mark or comment that a person gave an answer, even one that is unsettled."""
    lines = []
    if item.by_person:
        lines.append(f"Mark: {item.score:g}")
    elif item.needs_marking:
        lines += item.earlier_marks
    if item.comment:
        lines.append(f"Comment: {item.comment}")
    return lines
