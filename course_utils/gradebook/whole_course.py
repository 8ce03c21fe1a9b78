"""Each student once, with their standing in every assignment, whatever ids their work came under."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..people.names import Person, name_keys
from .standing import Standing, Status


@dataclass(eq=False)
class Member:
    standings: dict[str, Standing] = field(default_factory=dict)  # by assignment; without a roster, some lack
    # By assignment: the id of work in their name that fits nobody on the roster, where they have none.
    perhaps_theirs: dict[str, str] = field(default_factory=dict)

    @property
    def best_known(self) -> Standing:
        """From work that they sent themselves, if there is any."""
        return max(
            self.standings.values(),
            key=lambda s: (bool(s.person), bool(s.receipt.original), not s.team, " " in s.name),
        )

    @property
    def label(self) -> str:
        return self.best_known.label

    def has_work_in(self, assignment: str) -> bool:
        standing = self.standings.get(assignment)
        return standing is not None and standing.status is not Status.NOT_SUBMITTED


def members_of(classes: Mapping[str, list[Standing]]) -> list[Member]:
    """The roster says who is one person; where it does not, the id under `submitted/` does."""
    everyone = [standing for standings in classes.values() for standing in standings]
    rows = Counter((s.assignment, _row(s.person)) for s in everyone if s.person)
    listed = {
        (s.assignment, s.student_id): _row(s.person)
        for s in everyone
        if s.person and rows[s.assignment, _row(s.person)] == 1  # namesakes with no ID look alike
    }
    senders = {s.student_id: listed.get((s.assignment, s.student_id)) for s in everyone if _matched_sender(s)}
    members: dict[object, Member] = {}
    for standing in sorted(everyone, key=lambda each: not each.person):
        student, assignment = standing.student_id, standing.assignment
        member = members.setdefault(
            listed.get((assignment, student)) or senders.get(student) or student, Member()
        )
        if member.has_work_in(assignment):  # two submissions are never folded into one
            member = members.setdefault((assignment, student, None), Member())
        member.standings[assignment] = standing
    _note_strays(list(members.values()))
    return sorted(members.values(), key=lambda member: member.best_known.student_id)


def _row(person: Person) -> tuple[str, tuple[str, ...]]:
    return person.name, person.ids


def _matched_sender(standing: Standing) -> bool:
    return bool(standing.person and standing.receipt.original)


def _note_strays(members: list[Member]) -> None:
    strays: dict[str, list[Standing]] = {}
    for member in members:
        for standing in [] if member.best_known.person else member.standings.values():
            for key in name_keys(standing.name or standing.student_id):
                strays.setdefault(key, []).append(standing)
    for member in members:
        for key in name_keys(member.best_known.name) if member.best_known.person else ():
            for stray in strays.get(key, []):
                if stray.status is not Status.NOT_SUBMITTED and not member.has_work_in(stray.assignment):
                    member.perhaps_theirs[stray.assignment] = stray.student_id
