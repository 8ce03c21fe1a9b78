"""The whole class's standings: those who handed in, those who did not, and the members of teams."""

from collections import defaultdict
from dataclasses import dataclass, replace

from ..course import Course
from ..receipt import Receipt
from ..standing import Standing, Status
from .fates import how_to_choose
from .ledger import Attempt, Basis, Fate, Ledger, read_ledger
from .names import MOODLE
from .people import Directory, Person, may_be_same, safe_id, squashed
from .register import Register
from .roster import read_roster

_BLIND = {"participant", "participante", "partecipante", "teilnehmerin", "deelnemer"}  # anonymous marking


@dataclass(frozen=True)
class Credit:
    """A standing, with what is needed to find its student in another list."""

    standing: Standing
    person: Person | None = None  # in the roster
    typed_id: str = ""
    handed_in_by: str = ""  # the id under submitted/; a teammate's or a team's for team work


def class_standings(course: Course, assignment: str) -> list[Standing]:
    return [credit.standing for credit in class_credits(course, assignment)]


def class_credits(course: Course, assignment: str) -> list[Credit]:
    from .. import results  # reads nbgrader's gradebook, which `collect` has no need of

    roster, register, ledger = read_roster(course), Register(course), read_ledger(course, assignment)
    history = ledger.by_student()
    credits = []
    for standing in results.standings(course, assignment):
        student = register.students.get(standing.student_id)
        notes = _notes(standing, history.get(standing.student_id, []))
        standing = replace(standing, flags=[*standing.flags, *notes])
        credits.append(Credit(standing, None, student.typed_id if student else "", standing.student_id))
    if not roster.people:
        return credits

    team_work = course.is_team_work(assignment)
    teams = {squashed(person.team) for person in roster.people if person.team and team_work}
    credits = _with_people(credits, roster, teams)
    present = {credit.person for credit in credits}
    ids = _ids_of_absent(register, roster, credits)
    max_score = course.master(assignment).max_score
    for person in roster.people:
        if person not in present:
            standing = Standing(ids[person], person.name, assignment, Status.NOT_SUBMITTED, max_score)
            credits.append(Credit(replace(standing, reason="nothing was handed in"), person))
    if teams:
        credits = _with_teams(credits, teams, ledger)
    return sorted(credits, key=lambda credit: credit.standing.student_id)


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
    if name == standing.student_id:  # only a folder's name is known, which may be a name or an ID
        return people.with_id(name) or people.find(name, ids, credit.typed_id)
    return people.find(name, ids, credit.typed_id) or (
        [] if receipt.lms else people.named(standing.student_id)
    )


def _notes(standing: Standing, attempts: list[Attempt]) -> list[str]:
    files = [file for attempt in attempts for file in attempt.files if file.cause]
    noted = [] if standing.receipt.problem else [f for f in files if f.fate in (Fate.GRADED, Fate.ATTENTION)]
    return [f"{file.name}: {file.cause}" for file in noted]


def _team_named(standing: Standing, teams: set[str]) -> str:
    """An LMS names a group's submission for the group."""
    name = squashed(standing.receipt.name or standing.name), squashed(standing.student_id)
    spellings = [*name, *(text.removeprefix(word) for text in name for word in ("team", "group"))]
    return next((text for text in spellings if text in teams), "")


def _with_people(credits: list[Credit], roster: Directory, teams: set[str]) -> list[Credit]:
    found = [[] if _team_named(c.standing, teams) else candidates(c, roster) for c in credits]
    claimants = defaultdict(list)
    for credit, people in zip(credits, found, strict=True):
        if len(people) == 1:
            claimants[people[0]].append(credit)
    matched = []
    for credit, people in zip(credits, found, strict=True):
        standing, note = credit.standing, ""
        if len(people) == 1 and len(claimants[people[0]]) == 1:
            credit = replace(credit, person=people[0])
            standing = replace(standing, name=people[0].name or standing.name)
        elif people:
            note = f"has a namesake; put {standing.student_id} in a `login` column of the roster"
        elif not _team_named(standing, teams):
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


def _with_teams(credits: list[Credit], teams: set[str], ledger: Ledger) -> list[Credit]:
    counting = {attempt.student_id: attempt for attempt in ledger.attempts if attempt.counts}
    by_team = defaultdict(list)
    for credit in credits:
        team = squashed(credit.person.team) if credit.person else _team_named(credit.standing, teams)
        by_team[team].append(credit)
    shared = by_team.pop("", [])
    for team_credits in by_team.values():
        handed_in = [credit.standing for credit in team_credits if credit.handed_in_by]
        if not handed_in:
            shared += team_credits
            continue
        work = _team_standing(handed_in, counting)
        for credit in team_credits:
            if credit.person:
                own = credit.standing
                receipt = replace(own.receipt, problem="") if credit.handed_in_by else Receipt(name=own.name)
                standing = replace(work, student_id=own.student_id, name=own.name, receipt=receipt)
                if own.student_id != work.student_id:
                    note = f"credited with the team's notebook, which is marked under {work.student_id}"
                    standing = replace(standing, repairs=[note], flags=[])
                shared.append(replace(credit, standing=standing, handed_in_by=work.student_id))
    return shared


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
