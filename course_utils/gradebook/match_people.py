"""Find a submission's student in a list of people: the roster, or an LMS's grade file."""

import re
from collections import Counter
from dataclasses import replace

from ..course.folder import Course
from ..intake.ledger import Attempt, Ledger
from ..people.names import BRIGHTSPACE, MOODLE, Directory, Person, may_be_same, safe_id, squashed
from ..people.roster import read_roster
from ..people.student_ids import Register
from .standing import Standing, Status
from .teams import team_of

_BLIND = {"participant", "participante", "partecipante", "teilnehmerin", "deelnemer"}  # anonymous marking


def with_people(standings: list[Standing], course: Course, assignment: str, ledger: Ledger) -> list[Standing]:
    """Return the standings with each one's person and team from the roster.

    Those on the roster who handed in nothing are added.
    """
    roster, register, history = read_roster(course), Register(course), ledger.by_student()
    standings = [
        replace(s, typed_id=_typed_id(s, history.get(s.student_id, []), register)) for s in standings
    ]
    if not roster.people:
        return standings
    team_work, max_score = course.is_team_work(assignment), course.master(assignment).max_score
    found = [candidates(standing, roster) for standing in standings]
    claims = Counter(people[0] for people in found if len(people) == 1)

    def known_as(standing: Standing, person: Person) -> Standing:
        team = squashed(person.team) if team_work else ""
        return replace(standing, name=person.name or standing.name, person=person, team=team)

    def matched(standing: Standing, people: list[Person]) -> Standing:
        if len(people) == 1 and claims[people[0]] == 1:
            return known_as(standing, people[0])
        if team_work and (team := team_of(standing, roster)):
            return replace(standing, team=team)
        namesake = f"has a namesake; put {standing.student_id} in a `login` column of the roster"
        stranger = "is not on the roster; if they have joined the class, add them"
        return replace(standing, flags=[*standing.flags, namesake if people else stranger])

    standings = list(map(matched, standings, found))
    nothing = Standing("", "", assignment, Status.NOT_SUBMITTED, max_score, reason="nothing was handed in")
    absent = _ids_of_absent(register, roster, standings)
    return standings + [known_as(replace(nothing, student_id=absent[person]), person) for person in absent]


def candidates(standing: Standing, people: Directory) -> list[Person]:
    """Return the people who could have sent a submission.

    Canvas's user 1234 gives the row with that ID; Ada King gives her namesakes too, if no ID decides.
    """
    receipt, known = standing.receipt, standing.person
    if receipt.lms_id and people.knows_ids_of(receipt.lms) and not receipt.lms_id.startswith("anon_"):
        found = people.with_id(receipt.lms_id, receipt.lms)
        if receipt.lms == MOODLE and squashed(receipt.name) not in _BLIND:  # it numbers groups likewise
            return [person for person in found if may_be_same(person.name, receipt.name)]
        return found
    ids = [*(known.ids if known else ()), receipt.lms_id, standing.student_id]
    name = (known and known.name) or receipt.name or standing.name
    if receipt.lms == BRIGHTSPACE and not known and not people.named(name):
        login, *rest = re.split(r"[ _]", name)  # some sites write `aking Ada King`
        if people.with_id(login) or (len(rest) > 1 and people.named(" ".join(rest))):
            ids, name = [login, *ids], " ".join(rest)
    if name == standing.student_id:  # only a folder's name is known: `s100`, or `adaking`
        return people.with_id(name) or people.find(name, ids, standing.typed_id)
    return people.find(name, ids, standing.typed_id) or (
        [] if receipt.lms else people.named(standing.student_id)
    )


def _typed_id(standing: Standing, attempts: list[Attempt], register: Register) -> str:
    """Return the ID typed in this notebook, unless that is in somebody else's name; else an earlier one."""
    typed = [
        f.typed_id for a in attempts if a.counts for f in a.notebooks if may_be_same(f.typed_name, a.name)
    ]
    student = register.students.get(standing.student_id)
    return next(filter(None, typed), student.typed_id if student else "")


def _ids_of_absent(register: Register, roster: Directory, standings: list[Standing]) -> dict[Person, str]:
    """Return an id for each person on the roster who has no standing.

    It is their id from another assignment (`kingada-1234`), or else one from the roster (`s100`).
    """
    taken, present = {each.student_id for each in standings}, {each.person for each in standings}
    ids: dict[Person, str] = {}
    for student in register.students.values():
        lms_ids = [key.split(":")[1] for key in student.keys if not key.startswith(("label:", "Moodle:"))]
        people = roster.find(student.name, [student.id, *lms_ids], student.typed_id)
        if len(people) == 1 and student.id not in taken:
            ids.setdefault(people[0], student.id)
    return {
        person: ids.get(person) or register.add(person.ids[0] if person.ids else safe_id(person.name)).id
        for person in roster.people
        if person not in present
    }
