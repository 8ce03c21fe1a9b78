"""The whole class's standings: those who handed in, those who did not, and the members of teams."""

import re
from collections import defaultdict
from dataclasses import dataclass, replace
from datetime import datetime

from ..course.folder import Course
from ..intake.ledger import Attempt, Fate, Ledger, read_ledger
from ..intake.receipt import Receipt
from ..people.names import BRIGHTSPACE, MOODLE, Directory, Person, may_be_same, safe_id, squashed
from ..people.roster import read_roster
from ..people.student_ids import Register
from .lateness import extensions_of, lateness
from .standing import Standing, Status
from .teams import team_of, team_standing

_BLIND = {"participant", "participante", "partecipante", "teilnehmerin", "deelnemer"}  # anonymous marking


@dataclass(frozen=True)
class Credit:
    """A standing, with what is needed to find its student in another list."""

    standing: Standing
    person: Person | None = None  # in the roster
    typed_id: str = ""
    handed_in_by: str = ""  # the id under submitted/; a teammate's or a team's for team work
    team: str = ""


def final_standings(course: Course, assignment: str) -> list[Standing]:
    return [credit.standing for credit in class_credits(course, assignment)]


def class_credits(course: Course, assignment: str) -> list[Credit]:
    from . import scores as results  # reads nbgrader's gradebook, which `collect` has no need of

    roster, register, ledger = read_roster(course), Register(course), read_ledger(course, assignment)
    history = ledger.by_student()
    credits = []
    for standing in results.standings(course, assignment):
        attempts = history.get(standing.student_id, [])
        standing = replace(standing, flags=[*standing.flags, *_notes(standing, attempts)])
        credits.append(Credit(standing, None, _typed_id(standing, attempts, register), standing.student_id))
    if not roster.people:
        return _with_extensions(course, assignment, credits)

    team_work = course.is_team_work(assignment)
    credits = _with_people(credits, roster, team_work)
    present = {credit.person for credit in credits}
    ids = _ids_of_absent(register, roster, credits)
    max_score = course.master(assignment).max_score
    for person in roster.people:
        if person not in present:
            standing = Standing(ids[person], person.name, assignment, Status.NOT_SUBMITTED, max_score)
            standing = replace(standing, reason="nothing was handed in")
            credits.append(Credit(standing, person, team=squashed(person.team)))
    credits = _with_extensions(course, assignment, credits)
    if team_work:
        credits = _with_teams(credits, ledger)
    return sorted(credits, key=lambda credit: credit.standing.student_id)


def unused_extensions(course: Course, assignment: str, credits: list[Credit]) -> list[str]:
    """A misspelt id looks like a student who has yet to hand in, so it is pointed out and not refused."""
    return [
        f"{assignment}: the extension for {who!r} fits no one student, so it was not applied"
        for who, holder in _holders(course, assignment, credits).items()
        if holder is None
    ]


def _holders(course: Course, assignment: str, credits: list[Credit]) -> dict[str, Credit | None]:
    """Whose each extension is. An ID that a student only typed does not count: it could be a classmate's."""
    by_id = {c.handed_in_by: c for c in credits} | {c.standing.student_id: c for c in credits}
    by_team = {c.team: c for c in credits if c.team and course.is_team_work(assignment)}
    by_person = {
        Person(c.standing.name, (c.standing.student_id, *(c.person.ids if c.person else ()))): c
        for c in credits
    }
    people = Directory(by_person)

    def holder(who: str) -> Credit | None:
        fit = people.with_id(who) or people.named(who)
        return by_id.get(who) or by_team.get(squashed(who)) or (by_person[fit[0]] if len(fit) == 1 else None)

    return {who: holder(who) for who in extensions_of(course, assignment)}


def _with_extensions(course: Course, assignment: str, credits: list[Credit]) -> list[Credit]:
    """In team work a member's extension is the team's, whoever handed in."""

    def party(credit: Credit) -> tuple[str, str]:
        shared = credit.team and course.is_team_work(assignment)
        return ("team", credit.team) if shared else ("student", credit.standing.student_id)

    given = extensions_of(course, assignment)
    dates: dict[tuple[str, str], list[datetime]] = defaultdict(list)
    for who, holder in _holders(course, assignment, credits).items():
        if holder:
            dates[party(holder)].append(given[who])

    def extended(credit: Credit) -> Credit:
        if not credit.handed_in_by or party(credit) not in dates:
            return credit
        own = credit.standing
        late = lateness(course, own.submitted_at, max(dates[party(credit)]), own.receipt.marked_late)
        return replace(credit, standing=replace(own, lateness=late.words, penalty=late.penalty(own.items)))

    return [extended(credit) for credit in credits]


def candidates(credit: Credit, people: Directory) -> list[Person]:
    """Whom in `people` a standing may belong to. The LMS's own ID settles it, where they carry that."""
    standing, receipt = credit.standing, credit.standing.receipt
    if receipt.lms_id and people.knows_ids_of(receipt.lms) and not receipt.lms_id.startswith("anon_"):
        found = people.with_id(receipt.lms_id, receipt.lms)
        if receipt.lms == MOODLE and squashed(receipt.name) not in _BLIND:  # it numbers groups likewise
            return [person for person in found if may_be_same(person.name, receipt.name)]
        return found
    ids = [*(credit.person.ids if credit.person else ()), receipt.lms_id, standing.student_id]
    name = (credit.person and credit.person.name) or receipt.name or standing.name
    if receipt.lms == BRIGHTSPACE and not credit.person and not people.named(name):
        login, *rest = re.split(r"[ _]", name)  # some sites put the username first
        if people.with_id(login) or (len(rest) > 1 and people.named(" ".join(rest))):
            ids, name = [login, *ids], " ".join(rest)
    if name == standing.student_id:  # only a folder's name is known, which may be a name or an ID
        return people.with_id(name) or people.find(name, ids, credit.typed_id)
    return people.find(name, ids, credit.typed_id) or (
        [] if receipt.lms else people.named(standing.student_id)
    )


def _notes(standing: Standing, attempts: list[Attempt]) -> list[str]:
    files = [file for attempt in attempts for file in attempt.files if file.cause]
    noted = [] if standing.receipt.problem else [f for f in files if f.fate in (Fate.GRADED, Fate.ATTENTION)]
    return [f"{file.name}: {file.cause}" for file in noted]


def _typed_id(standing: Standing, attempts: list[Attempt], register: Register) -> str:
    """In this notebook, unless it is in somebody else's name; else in an earlier one."""
    typed = [
        f.typed_id for a in attempts if a.counts for f in a.notebooks if may_be_same(f.typed_name, a.name)
    ]
    student = register.students.get(standing.student_id)
    return next(filter(None, typed), student.typed_id if student else "")


def _with_people(credits: list[Credit], roster: Directory, team_work: bool) -> list[Credit]:
    found = [candidates(credit, roster) for credit in credits]
    claimants = defaultdict(list)
    for credit, people in zip(credits, found, strict=True):
        if len(people) == 1:
            claimants[people[0]].append(credit)
    matched = []
    for credit, people in zip(credits, found, strict=True):
        standing, note = credit.standing, ""
        if len(people) == 1 and len(claimants[people[0]]) == 1:
            credit = replace(credit, person=people[0], team=squashed(people[0].team))
            standing = replace(standing, name=people[0].name or standing.name)
        elif team_work and (team := team_of(standing, credit.typed_id, roster)):
            credit = replace(credit, team=team)
        elif people:
            note = f"has a namesake; put {standing.student_id} in a `login` column of the roster"
        else:
            note = "is not on the roster"
        matched.append(
            replace(credit, standing=replace(standing, flags=standing.flags + [note] * bool(note)))
        )
    return matched


def _ids_of_absent(register: Register, roster: Directory, credits: list[Credit]) -> dict[Person, str]:
    """The id that each has from another assignment, or else one made from the roster."""
    taken = {credit.standing.student_id for credit in credits}
    ids: dict[Person, str] = {}
    for student in register.students.values():
        lms_ids = [key.split(":")[1] for key in student.keys if not key.startswith(("label:", "Moodle:"))]
        people = roster.find(student.name, [student.id, *lms_ids], student.typed_id)
        if len(people) == 1 and student.id not in taken:
            ids.setdefault(people[0], student.id)
    present = {credit.person for credit in credits}
    for person in roster.people:
        if person not in ids and person not in present:
            ids[person] = register.add(person.ids[0] if person.ids else safe_id(person.name)).id
    return ids


def _with_teams(credits: list[Credit], ledger: Ledger) -> list[Credit]:
    counting = {attempt.student_id: attempt for attempt in ledger.attempts if attempt.counts}
    by_team = defaultdict(list)
    for credit in credits:
        by_team[credit.team].append(credit)
    shared = by_team.pop("", [])
    for team_credits in by_team.values():
        handed_in = [credit.standing for credit in team_credits if credit.handed_in_by]
        if not handed_in:
            shared += team_credits
            continue
        work = team_standing(handed_in, counting)
        for credit in team_credits:
            if credit.person:
                own = credit.standing
                receipt = replace(own.receipt, problem="") if credit.handed_in_by else Receipt(name=own.name)
                standing = replace(work, student_id=own.student_id, name=own.name, receipt=receipt)
                if own.student_id != work.student_id:
                    note = f"credited with the team's notebook, which is marked under {work.student_id}"
                    standing = replace(standing, repairs=[note], marked_under=work.student_id)
                    if work.status is Status.NEEDS_MARKING:
                        standing = replace(standing, reason=f"{work.reason} (under {work.student_id})")
                shared.append(replace(credit, standing=standing, handed_in_by=work.student_id))
    return shared
