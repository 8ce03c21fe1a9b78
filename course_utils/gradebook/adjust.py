"""Record an adjustment, or withdraw one. Each function returns what to tell the instructor."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from ..course.errors import CourseError
from ..course.folder import Course
from ..intake.ledger import Fate, entries
from ..people.names import MOODLE, Directory, Person
from ..student.words import counted
from .adjustments import (
    Adjustment,
    AdjustmentKind,
    StandingFinder,
    StudentDetails,
    read_adjustments,
    work_of,
    write_adjustments,
)
from .final_standings import final_standings
from .standing import Status
from .totals import Member, members_of


def adjust(
    course: Course,
    assignment: str,
    students: Sequence[str],
    kind: AdjustmentKind,
    reason: str,
    amount: int = 0,
) -> list[str]:
    """With no `students` it is for everyone: a zero for all who are missing now, or grace for the class."""
    if not students and kind not in (AdjustmentKind.ZERO, AdjustmentKind.GRACE):
        raise CourseError("--everyone goes with --zero or --grace-minutes. Otherwise name the students.")
    new = Adjustment(kind, _stated(reason), _today(course), amount, for_everyone=not students)
    with course.locked():
        members, holders = _class(course, assignment)
        chosen = _named(members, students)
        notes: list[str] = []
        if not students and kind is AdjustmentKind.ZERO:
            chosen, notes = _missing(course, assignment, members)
        added = [_for(member, assignment, new) for member in chosen]
        if not students and kind is AdjustmentKind.GRACE:
            added = [new]
        rivals = (
            (AdjustmentKind.EXCUSED, AdjustmentKind.ZERO)
            if kind in (AdjustmentKind.EXCUSED, AdjustmentKind.ZERO)
            else (kind,)
        )
        whose = {_holder(each, holders) for each in added}
        earlier = [
            replace(old, ended=f"replaced on {new.date}")
            if not old.ended and old.kind in rivals and _holder(old, holders) in whose
            else old
            for old in read_adjustments(course, assignment)
        ]
        write_adjustments(course, assignment, earlier + added)
    lines = [f"{assignment}: {_label(each)}: {each.what}" for each in added]
    extended = [holders.of(each.whom) for each in added if each.whom and kind is AdjustmentKind.DAYS_LATE]
    notes += [
        f"The extension of {each.label} takes {counted(min(each.days_extended, amount), 'day')} off that: "
        "give the days from the class's due date."
        for each in extended
        if each.days_extended and amount
    ]
    return (lines or [f"{assignment}: nobody was counted as 0."]) + notes + _idle(course, kind, holders)


def withdraw(course: Course, assignment: str, students: Sequence[str], reason: str) -> list[str]:
    """All of theirs. With no `students`, those that were given to everyone."""
    ended = f"withdrawn on {_today(course)}: {_stated(reason)}"
    with course.locked():
        members, holders = _class(course, assignment)
        whose = {holders.of(_whom(member)).student_id: member for member in _named(members, students)}
        record = read_adjustments(course, assignment)
        going = {
            at: old
            for at, old in enumerate(record)
            if not old.ended
            if (_holder(old, holders) in whose if students else old.for_everyone)
        }
        found = {_holder(old, holders) for old in going.values()}
        if not going or whose.keys() - found:
            who = ", ".join(member.label for key, member in whose.items() if key not in found)
            raise CourseError(
                f"In {assignment} there is nothing to withdraw for {who or 'everyone'}. Nothing was changed."
            )
        record = [replace(old, ended=ended) if at in going else old for at, old in enumerate(record)]
        write_adjustments(course, assignment, record)
    return [f"{assignment}: {_label(old)}: withdrawn: {old.what}" for old in going.values()]


def _class(course: Course, assignment: str) -> tuple[list[Member], StandingFinder]:
    """Other assignments supply those whom no roster lists, and the other ids of those whom it does."""
    others = [master.assignment for master in course.readable_masters() if course.students(master.assignment)]
    classes = {name: final_standings(course, name) for name in dict.fromkeys([assignment, *others])}
    return members_of(classes), StandingFinder(
        classes[assignment], assignment, course.master(assignment).max_score
    )


def _named(members: list[Member], students: Sequence[str]) -> list[Member]:
    by_id = {s.student_id: member for member in members for s in member.standings.values()}
    by_person = {}
    for member in members:
        known = member.best_known
        ids = (*(s.student_id for s in member.standings.values()), *_whom(member).roster_ids)
        by_person[Person(known.name, ids)] = member
    people = Directory(by_person)

    def named(text: str) -> Member:
        fit = [by_person[person] for person in people.with_id(text) or people.named(text)]
        if text in by_id or len(fit) == 1:
            return by_id.get(text) or fit[0]
        if fit:
            raise CourseError(f"{text!r} fits {', '.join(each.label for each in fit)}. Give the id.")
        raise CourseError(
            f"No student fits {text!r}, so nothing was changed. Give an id from the export, an ID on the "
            "roster, or a whole name in quotes. One who has never handed in must be on the roster."
        )

    return list(dict.fromkeys(map(named, students)))


def _missing(course: Course, assignment: str, members: list[Member]) -> tuple[list[Member], list[str]]:
    """Those who can safely be said to have handed in nothing, and what the instructor should check."""
    if not course.students(assignment):
        raise CourseError(f"Nothing has been collected for {assignment}, so everyone would get 0.")
    here = [member.standings[assignment] for member in members if assignment in member.standings]
    if course.is_team_work(assignment) and not any(standing.team for standing in here):
        raise CourseError(
            f"{assignment} is team work, and no roster names the teams, so a sender's teammates would get 0. "
            "Add a `team` column to the roster, or name the students."
        )
    missing, notes = [], []
    for member in members:
        standing = member.standings.get(assignment)
        if standing and standing.settled:
            continue
        if stray := member.perhaps_theirs.get(assignment):
            notes.append(f"Left alone: {member.label}, as the work of {stray} may be theirs.")
        elif not member.has_work_in(assignment):
            missing.append(member)
        elif standing and standing.status is Status.NEEDS_ATTENTION:
            notes.append(f"Left alone: {member.label}, whose file needs attention.")
    loose = [e.file for e in entries(course, assignment) if e.fate is Fate.ATTENTION and not e.student_id]
    if any(standing.person for standing in here):
        loose += [s.student_id for s in here if not s.person and s.status is not Status.NOT_SUBMITTED]
    if missing and loose:
        notes.append(f"Check that none of these is theirs, as they fit nobody: {', '.join(loose)}.")
    return missing, notes


def _for(member: Member, assignment: str, new: Adjustment) -> Adjustment:
    standing, has_work = member.standings.get(assignment), member.has_work_in(assignment)
    if (
        new.kind is AdjustmentKind.ZERO
        and standing
        and has_work
        and standing.status is not Status.NEEDS_ATTENTION
    ):
        raise CourseError(
            f"{member.label} handed in {assignment}, so nothing was changed. --zero is for work that is "
            "missing or cannot be graded; overrule the scores instead."
        )
    if new.kind is AdjustmentKind.DAYS_LATE and not has_work:
        raise CourseError(f"{member.label} has not handed in {assignment}. Collect their work first.")
    whom = _whom(member)
    if standing:
        return replace(new, whom=replace(whom, student_id=standing.student_id), work=work_of(standing))
    return replace(new, whom=whom)


def _whom(member: Member) -> StudentDetails:
    known = member.best_known
    whom = StudentDetails(known.student_id, known.name, list(known.person.ids) if known.person else [])
    if known.receipt.lms == MOODLE:  # its numbers hold for one assignment only
        return whom
    return replace(whom, lms=known.receipt.lms, lms_id=known.receipt.lms_id)


def _holder(adjustment: Adjustment, holders: StandingFinder) -> str:
    return holders.of(adjustment.whom).student_id if adjustment.whom else ""


def _label(adjustment: Adjustment) -> str:
    whom = adjustment.whom
    return f"{whom.name or whom.student_id} ({whom.student_id})" if whom else "everyone"


def _idle(course: Course, kind: AdjustmentKind, holders: StandingFinder) -> list[str]:
    """Why it will change no grade, if that can be seen already."""
    if kind in (AdjustmentKind.DAYS_LATE, AdjustmentKind.GRACE) and not course.policy.late_penalty_per_day:
        return ["Lateness costs nothing until c.Course.late_penalty_per_day is set."]
    untimed = [s for s in holders.by_id.values() if work_of(s) and not (s.submitted_at and s.due)]
    if kind is AdjustmentKind.GRACE and untimed:
        return [f"Grace needs a due date and a time, which {counted(len(untimed), 'submission')} lack."]
    return []


def _stated(reason: str) -> str:
    if not reason.strip():
        raise CourseError("Give a --reason. It stays on record, and no student sees it.")
    return " ".join(reason.split())


def _today(course: Course) -> str:
    return datetime.now(course.timezone).date().isoformat()
