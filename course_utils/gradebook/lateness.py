"""When work was handed in, when it was due, and what the difference costs."""

import re
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from dateutil import parser, tz

from ..course.errors import CourseError
from ..course.folder import Course
from ..intake.ledger import TIMESTAMP, Receipt
from ..people.names import CANVAS, Directory, Person, squashed
from ..student.words import counted, listed
from .standing import Standing, Status


def submitted_at(folder: Path, receipt: Receipt) -> datetime | None:
    """Return when work was handed in, or None if that is unknown.

    The time is the receipt's, or else from nbgrader's `timestamp.txt`, which may end in the name of a time
    zone.
    """
    try:
        text = receipt.submitted_at or (folder / TIMESTAMP).read_text()[:100].strip()
        named = re.fullmatch(r"(.*:.*) (?![AP]M$)([A-Z][\w/+-]*)", text, re.IGNORECASE)
        time = parser.parse(named[1] if named else text)
        zone = time.tzinfo or (tz.gettz(named[2]) if named and named[2] != "Z" else UTC)
    except (OSError, ValueError, OverflowError):
        return None
    return time.replace(tzinfo=zone) if zone else None  # a guess at an unknown zone could cost a day


def due_date(course: Course, assignment: str, in_formgrader: datetime | None) -> datetime | None:
    """Return the class's due date: the one in the settings, or else the one set in Formgrader."""
    text = _setting_for(course, assignment, course.policy.due)
    return course.moment(str(text)) if text else in_formgrader


def with_extensions(
    standings: list[Standing], course: Course, assignment: str, due: datetime | None
) -> list[Standing]:
    """Return the standings, each with its own due date.

    A member's extension is the team's, and the longest counts.
    """
    extensions = sorted(_extensions(standings, course, assignment).values(), key=lambda pair: pair[1])
    dates = {_party(holder): date for holder, date in extensions if holder}

    def with_due(standing: Standing) -> Standing:
        own = dates.get(_party(standing), due)
        days = max(round((own - due) / timedelta(days=1)), 0) if own and due else 0
        return replace(standing, due=own, days_extended=days)

    return [each if each.status is Status.NOT_SUBMITTED else with_due(each) for each in standings]


def with_penalties(standings: list[Standing], share_a_day: float) -> list[Standing]:
    """Return the standings, each with the points that its lateness costs."""
    return [
        replace(each, penalty=round(each.earned * min((each.days_late or 0) * share_a_day, 1), 2))
        for each in standings
    ]


def untimed_work(standings: list[Standing], course: Course, assignment: str) -> list[str]:
    """Return a warning if the late penalty cannot be taken, as the download had no times."""
    untimed = [s for s in standings if s.items and s.days_late is None and (s.due or s.marked_late)]
    late = [each.label for each in untimed if each.marked_late and not each.settled]
    unknown = sum(each.receipt.lms != CANVAS for each in untimed)  # Canvas marks the late ones
    how = f"For each that was late, run `course adjust {assignment} STUDENT --days-late N --reason TEXT`."
    if not course.policy.late_penalty_per_day or not (late or unknown):
        return []
    what = f"the work of {listed(late)}, which the LMS calls late" if late else counted(unknown, "submission")
    return [f"{assignment}: no late penalty was taken from {what}: the download gives no time. {how}"]


def unused_extensions(standings: list[Standing], course: Course, assignment: str) -> list[str]:
    """Return the names and ids that have an extension but fit no standing.

    A misspelt id looks like a student who has yet to hand in, so it is pointed out and not refused.
    """
    return [who for who, (holder, _) in _extensions(standings, course, assignment).items() if not holder]


def _extensions(
    standings: list[Standing], course: Course, assignment: str
) -> dict[str, tuple[Standing | None, datetime]]:
    """Return the standing and the date of each extension, by the name that the settings give it.

    `aking`, `s100`, `Ada King` and `Team 1` may all mean Ada's standing. An ID that a student only typed does
    not count: it could be a classmate's.
    """
    given = _setting_for(course, assignment, course.policy.extensions) or {}
    if not isinstance(given, dict):
        raise CourseError(
            'nbgrader_config.py: write c.Course.extensions as {"02": {"student id": "2027-01-31"}}.'
        )
    by_id = {sender: s for s in standings for sender in s.ids}
    by_team = {s.team: s for s in standings if s.team}
    by_person = {Person(s.name, (s.student_id, *(s.person.ids if s.person else ()))): s for s in standings}
    people = Directory(by_person)

    def holder(who: str) -> Standing | None:
        fit = people.with_id(who) or people.named(who)
        only_fit = by_person[fit[0]] if len(fit) == 1 else None
        return by_id.get(who) or by_team.get(squashed(who)) or only_fit

    return {str(who): (holder(str(who)), course.moment(str(text))) for who, text in given.items()}


def _party(standing: Standing) -> tuple[str, str]:
    """Return who shares a due date: the team, or else the student alone."""
    return ("team", standing.team) if standing.team else ("student", standing.student_id)


def _setting_for(course: Course, assignment: str, setting: dict[str, Any]) -> Any:
    """Return an assignment's value in a setting whose keys are prefixes such as `02`, or None."""
    return next((value for prefix, value in setting.items() if course.assignment(prefix) == assignment), None)
