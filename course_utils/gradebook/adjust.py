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
from .standing import Standing, Status
from .totals import Member, members_of


def adjust(
    course: Course,
    assignment: str,
    students: Sequence[str],
    kind: AdjustmentKind,
    reason: str,
    amount: int = 0,
) -> list[str]:
    """Record an adjustment for each of the students.

    With no `students` it is for everyone: a zero for all who are missing now, or grace for the class.
    """
    if not students and kind not in (AdjustmentKind.ZERO, AdjustmentKind.GRACE):
        raise CourseError("--everyone goes with --zero or --grace-minutes. Otherwise name the students.")
    new = Adjustment(kind, _stated(reason), _today(course), amount, for_everyone=not students)
    with course.locked():
        members, finder = _read_class(course, assignment)
        chosen = _named(members, students)
        notes: list[str] = []
        if not students and kind is AdjustmentKind.ZERO:
            chosen, notes = _missing(course, assignment, members)
        added = [_for_member(member, assignment, new) for member in chosen]
        if not students and kind is AdjustmentKind.GRACE:
            added = [new]
        earlier = _ended_by(new, added, read_adjustments(course, assignment), finder)
        write_adjustments(course, assignment, earlier + added)
    lines = [f"{assignment}: {_label(each)}: {each.what}" for each in added]
    if kind is AdjustmentKind.DAYS_LATE and amount:
        notes += _extension_notes(added, finder)
    notes += _why_no_effect(course, kind, finder)
    return (lines or [f"{assignment}: nobody was counted as 0."]) + notes


def withdraw(course: Course, assignment: str, students: Sequence[str], reason: str) -> list[str]:
    """Withdraw all of these students' adjustments; with no `students`, those that were given to everyone."""
    ended = f"withdrawn on {_today(course)}: {_stated(reason)}"
    with course.locked():
        members, finder = _read_class(course, assignment)
        whose = {finder.of(_details(member)).student_id: member for member in _named(members, students)}
        record = read_adjustments(course, assignment)
        going = {
            at: old
            for at, old in enumerate(record)
            if not old.ended
            if (_student_of(old, finder) in whose if students else old.for_everyone)
        }
        found = {_student_of(old, finder) for old in going.values()}
        if not going or whose.keys() - found:
            who = ", ".join(member.label for key, member in whose.items() if key not in found)
            raise CourseError(
                f"In {assignment} there is nothing to withdraw for {who or 'everyone'}. Nothing was changed."
            )
        record = [replace(old, ended=ended) if at in going else old for at, old in enumerate(record)]
        write_adjustments(course, assignment, record)
    return [f"{assignment}: {_label(old)}: withdrawn: {old.what}" for old in going.values()]


def _read_class(course: Course, assignment: str) -> tuple[list[Member], StandingFinder]:
    """Return the course's members, and a finder of their standings in this assignment.

    Other assignments supply the students whom no roster lists, and the other ids of those whom it does.
    """
    others = [master.assignment for master in course.readable_masters() if course.students(master.assignment)]
    classes = {name: final_standings(course, name) for name in dict.fromkeys([assignment, *others])}
    finder = StandingFinder(classes[assignment], assignment, course.master(assignment).max_score)
    return members_of(classes), finder


def _named(members: list[Member], students: Sequence[str]) -> list[Member]:
    """Return the members whom these ids or names mean. Raise if one fits nobody, or several."""
    by_id = {s.student_id: member for member in members for s in member.standings.values()}
    by_person = {}
    for member in members:
        known = member.best_known
        ids = (*(s.student_id for s in member.standings.values()), *_details(member).roster_ids)
        by_person[Person(known.name, ids)] = member
    people = Directory(by_person)

    def named(text: str) -> Member:
        if text in by_id:
            return by_id[text]
        fit = [by_person[person] for person in people.with_id(text) or people.named(text)]
        if len(fit) == 1:
            return fit[0]
        if fit:
            raise CourseError(f"{text!r} fits {', '.join(each.label for each in fit)}. Give the id.")
        raise CourseError(
            f"No student fits {text!r}, so nothing was changed. Give an id from the export, an ID on the "
            "roster, or a whole name in quotes. One who has never handed in must be on the roster."
        )

    return list(dict.fromkeys(map(named, students)))


def _missing(course: Course, assignment: str, members: list[Member]) -> tuple[list[Member], list[str]]:
    """Return the members who surely handed in nothing, and notes on what the instructor should check."""
    here = [member.standings[assignment] for member in members if assignment in member.standings]
    _refuse_unfair_zeros(course, assignment, here)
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
    unclaimed = _unclaimed_work(course, assignment, here)
    if missing and unclaimed:
        notes.append(f"Check that none of these is theirs, as they fit nobody: {', '.join(unclaimed)}.")
    return missing, notes


def _refuse_unfair_zeros(course: Course, assignment: str, standings: list[Standing]) -> None:
    """Raise if a zero for all who are missing would reach students who did the work."""
    if not course.students(assignment):
        raise CourseError(f"Nothing has been collected for {assignment}, so everyone would get 0.")
    if course.is_team_work(assignment) and not any(standing.team for standing in standings):
        raise CourseError(
            f"{assignment} is team work, and no roster names the teams, so a sender's teammates would get 0. "
            "Add a `team` column to the roster, or name the students."
        )


def _unclaimed_work(course: Course, assignment: str, standings: list[Standing]) -> list[str]:
    """Return the files that have no owner, and the ids of work that fits nobody on the roster."""
    files = [e.file for e in entries(course, assignment) if e.fate is Fate.ATTENTION and not e.student_id]
    if not any(standing.person for standing in standings):
        return files
    return files + [s.student_id for s in standings if not s.person and s.status is not Status.NOT_SUBMITTED]


def _ended_by(
    new: Adjustment, added: list[Adjustment], earlier: list[Adjustment], finder: StandingFinder
) -> list[Adjustment]:
    """Return the `earlier` adjustments, ending each that the `added` copies of `new` replace."""
    excuse_or_zero = (AdjustmentKind.EXCUSED, AdjustmentKind.ZERO)  # each replaces the other too
    rivals = excuse_or_zero if new.kind in excuse_or_zero else (new.kind,)
    students = {_student_of(each, finder) for each in added}

    def is_replaced(old: Adjustment) -> bool:
        return not old.ended and old.kind in rivals and _student_of(old, finder) in students

    return [replace(old, ended=f"replaced on {new.date}") if is_replaced(old) else old for old in earlier]


def _extension_notes(days_late: list[Adjustment], finder: StandingFinder) -> list[str]:
    """Return a warning for each student whose extension comes off the days late that were given."""
    notes = []
    for each in days_late:
        if each.whom and (standing := finder.of(each.whom)).days_extended:
            days = counted(min(standing.days_extended, each.amount), "day")
            notes.append(
                f"The extension of {standing.label} takes {days} off that: "
                "give the days from the class's due date."
            )
    return notes


def _for_member(member: Member, assignment: str, new: Adjustment) -> Adjustment:
    """Return `new` made out to one member, or raise if it cannot apply to their work."""
    standing = member.standings.get(assignment)
    has_work = member.has_work_in(assignment)
    can_be_graded = standing and has_work and standing.status is not Status.NEEDS_ATTENTION
    if new.kind is AdjustmentKind.ZERO and can_be_graded:
        raise CourseError(
            f"{member.label} handed in {assignment}, so nothing was changed. --zero is for work that is "
            "missing or cannot be graded; overrule the scores instead."
        )
    if new.kind is AdjustmentKind.DAYS_LATE and not has_work:
        raise CourseError(f"{member.label} has not handed in {assignment}. Collect their work first.")
    details = _details(member)
    if standing:
        return replace(new, whom=replace(details, student_id=standing.student_id), work=work_of(standing))
    return replace(new, whom=details)


def _details(member: Member) -> StudentDetails:
    known = member.best_known
    details = StudentDetails(known.student_id, known.name, list(known.person.ids) if known.person else [])
    if known.receipt.lms == MOODLE:  # its numbers hold for one assignment only
        return details
    return replace(details, lms=known.receipt.lms, lms_id=known.receipt.lms_id)


def _student_of(adjustment: Adjustment, finder: StandingFinder) -> str:
    """Return the present id of an adjustment's student, which is empty for the whole class."""
    return finder.of(adjustment.whom).student_id if adjustment.whom else ""


def _label(adjustment: Adjustment) -> str:
    details = adjustment.whom
    return f"{details.name or details.student_id} ({details.student_id})" if details else "everyone"


def _why_no_effect(course: Course, kind: AdjustmentKind, finder: StandingFinder) -> list[str]:
    """Return why an adjustment of this kind will change no grade, if that can be seen already."""
    if kind in (AdjustmentKind.DAYS_LATE, AdjustmentKind.GRACE) and not course.policy.late_penalty_per_day:
        return ["Lateness costs nothing until c.Course.late_penalty_per_day is set."]
    untimed = [s for s in finder.by_id.values() if work_of(s) and not (s.submitted_at and s.due)]
    if kind is AdjustmentKind.GRACE and untimed:
        return [f"Grace needs a due date and a time, which {counted(len(untimed), 'submission')} lack."]
    return []


def _stated(reason: str) -> str:
    """Return the reason on one line, or raise if it is blank."""
    if not reason.strip():
        raise CourseError("Give a --reason. It stays on record, and no student sees it.")
    return " ".join(reason.split())


def _today(course: Course) -> str:
    return datetime.now(course.timezone).date().isoformat()
