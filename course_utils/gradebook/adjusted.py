"""Apply the instructor's adjustments to the standings."""

from collections import defaultdict
from dataclasses import replace
from datetime import timedelta

from ..course.folder import Course
from ..intake.receipt import Receipt
from ..people.names import Directory, id_key
from .adjustments import Adjustment, Kind, Whom, read_adjustments
from .match_people import candidates
from .standing import Standing, Status


def with_adjustments(standings: list[Standing], course: Course, assignment: str) -> list[Standing]:
    """A member's days late and grace are the team's; an excuse or a zero is theirs alone."""
    if not (adjustments := read_adjustments(course, assignment)):
        return standings
    holders = Holders(standings, assignment, course.master(assignment).max_score)
    teams = defaultdict(list)
    for standing in standings:
        teams[standing.team].append(standing)
    owned = [(each, holders.of(each.whom) if each.whom else None) for each in adjustments]
    adjusted = dict(holders.by_id)
    # A student's own grace outweighs the class's, whichever came first.
    for adjustment, holder in sorted(owned, key=lambda pair: pair[1] is not None):
        if holder is None:
            concerned = standings
        elif holder.team and adjustment.kind in (Kind.DAYS_LATE, Kind.GRACE):
            concerned = teams[holder.team]
        else:
            concerned = [holder]
        changed = holder is not None and work_of(holder) != adjustment.work
        for student in (standing.student_id for standing in concerned):
            adjusted[student] = _applied(adjusted[student], adjustment, changed)
    return list(adjusted.values())


def work_of(standing: Standing) -> str:
    """Differs once something else is handed in."""
    if standing.status is Status.NOT_SUBMITTED:
        return ""
    return standing.receipt.original or standing.marked_under or standing.student_id


class Holders:
    """Finds the standing that an adjustment is about. Without a roster, an absent student has none yet."""

    def __init__(self, standings: list[Standing], assignment: str, max_score: float) -> None:
        self.by_id = {standing.student_id: standing for standing in standings}
        self._by_person = {standing.person: standing for standing in standings if standing.person}
        self._roster = Directory(self._by_person)
        self._by_roster_id = {id_key(p.ids[0]): each for p, each in self._by_person.items() if p.ids}
        self._absent = Standing(
            "", "", assignment, Status.NOT_SUBMITTED, max_score, reason="nothing was handed in"
        )

    def of(self, whom: Whom) -> Standing:
        same_id = self.by_id.get(whom.student_id)
        if same_id and same_id.status is not Status.NOT_SUBMITTED and not same_id.person:
            return same_id
        if listed := self._by_roster_id.get(id_key(next(iter(whom.roster_ids), ""))):
            return listed
        if same_id:
            return same_id
        receipt = Receipt(whom.name, whom.lms, whom.lms_id)
        absent = replace(self._absent, student_id=whom.student_id, name=whom.name, receipt=receipt)
        # One who has left the roster must not pass an excuse on to a namesake.
        if not whom.roster_ids and len(fit := candidates(absent, self._roster)) == 1:
            return self._by_person[fit[0]]
        return self.by_id.setdefault(whom.student_id, absent)


def _applied(standing: Standing, adjustment: Adjustment, work_changed: bool) -> Standing:
    note = adjustment.in_words
    if adjustment.ended:
        pass
    elif adjustment.kind is Kind.EXCUSED:
        standing = replace(standing, excused=True)
    elif adjustment.kind is Kind.GRACE:
        standing = replace(standing, grace=timedelta(minutes=adjustment.amount))
    elif adjustment.kind is Kind.DAYS_LATE:
        again = ["other work was handed in after the days late were set"] if work_changed else []
        standing = replace(standing, days_late_given=adjustment.amount, flags=standing.flags + again)
    elif standing.status in (Status.NOT_SUBMITTED, Status.NEEDS_ATTENTION) and not work_changed:
        standing = replace(standing, counts_as_zero=True)
    else:
        note += " (lapsed: there is work to go by now)"
    return replace(standing, adjustments=[*standing.adjustments, note])
