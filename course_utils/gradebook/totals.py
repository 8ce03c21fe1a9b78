"""Each student's total for the course, from the weights and their standing in every assignment."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.paths import CONFIG
from ..course.settings import Policy
from ..people.names import Person, name_keys
from .standing import Standing, Status

FULL_MARKS = 100


@dataclass(frozen=True)
class Weights:
    """How much each assignment counts towards the total."""

    required: dict[str, float]  # in any unit: only their proportions matter
    extra_credit: dict[str, float]  # what full marks add to the total

    @property
    def assignments(self) -> list[str]:
        """The assignments that count, the required ones first."""
        return [*self.required, *self.extra_credit]


@dataclass(eq=False)
class Member:
    """One student, with their standing in every assignment, whatever ids their work came under."""

    standings: dict[str, Standing] = field(default_factory=dict)  # by assignment; without a roster, some lack
    # By assignment: the id of work in their name that fits nobody on the roster, where they have none.
    perhaps_theirs: dict[str, str] = field(default_factory=dict)

    @property
    def best_known(self) -> Standing:
        """The standing that best says who the member is: from work that they sent themselves, if any."""
        return max(
            self.standings.values(),
            key=lambda s: (bool(s.person), bool(s.receipt.original), not s.team, " " in s.name),
        )

    @property
    def label(self) -> str:
        """The member's name and id."""
        return self.best_known.label

    def has_work_in(self, assignment: str) -> bool:
        """Whether the member, or their team, handed in anything for an assignment."""
        standing = self.standings.get(assignment)
        return standing is not None and standing.status is not Status.NOT_SUBMITTED


@dataclass(frozen=True)
class Total:
    """One member's total for the course, or what it waits for."""

    member: Member
    score: float | None  # out of FULL_MARKS; None while it waits, and for one who is excused from it all
    waits_for: dict[str, str]  # why, by assignment

    @property
    def excused(self) -> bool:
        """Whether the member is excused from every required assignment."""
        return self.score is None and not self.waits_for


def read_weights(course: Course) -> Weights:
    """Return the weights in the settings. With none set, an assignment weighs as much as its points."""
    required = _by_name(course, "weights", course.policy.weights)
    extra = course.policy.extra_credit
    if extra == Policy().extra_credit:  # it names assignments that this course may lack, or require
        extra = {name: extra[name] for name in course.assignments if name in extra and name not in required}
    extra = _by_name(course, "extra_credit", extra)
    if not required:
        required = {name: course.master(name).max_score for name in course.assignments if name not in extra}
    weights = Weights(_without_zeros(required), _without_zeros(extra))
    if both := sorted(weights.required.keys() & weights.extra_credit.keys()):
        raise CourseError(f"{CONFIG}: {both[0]} is in c.Course.weights and c.Course.extra_credit. Keep one.")
    if not weights.required:
        raise CourseError(f"{CONFIG}: no assignment counts towards the total. Set c.Course.weights.")
    if pointless := [name for name in weights.assignments if not course.master(name).max_score]:
        raise CourseError(f"{CONFIG}: {pointless[0]} has no points, so it cannot count towards the total.")
    return weights


def members_of(classes: Mapping[str, list[Standing]]) -> list[Member]:
    """Return each student once, sorted by id, given every assignment's standings.

    The roster says who is one person; where it does not, the id under `submitted/` does.
    """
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
        who = listed.get((assignment, student)) or senders.get(student) or student
        member = members.setdefault(who, Member())
        if member.has_work_in(assignment):  # two submissions are never folded into one
            member = members.setdefault((assignment, student, None), Member())
        member.standings[assignment] = standing
    _note_strays(list(members.values()))
    return sorted(members.values(), key=lambda member: member.best_known.student_id)


def total_of(member: Member, weights: Weights) -> Total:
    """Return a member's total.

    An excused part is left out, and the others weigh more. Extra credit not handed in adds nothing.
    """
    shares, waits_for = {}, {}
    for assignment in weights.assignments:
        standing = member.standings.get(assignment)
        if standing and standing.excused:
            continue
        if standing and standing.score is not None:
            shares[assignment] = standing.score / standing.max_score
        elif standing and member.has_work_in(assignment):
            waits_for[assignment] = f"{standing.status} ({standing.reason})"
        elif stray := member.perhaps_theirs.get(assignment):
            waits_for[assignment] = f"the work of {stray} may be theirs; put that id in the roster as login"
        elif assignment in weights.required:
            waits_for[assignment] = "not submitted"
    counted = {name: weight for name, weight in weights.required.items() if name in shares}
    if waits_for or not counted:
        return Total(member, None, waits_for)
    earned = sum(shares[name] * weight for name, weight in counted.items()) / sum(counted.values())
    extra = sum(shares.get(name, 0) * worth for name, worth in weights.extra_credit.items())
    return Total(member, FULL_MARKS * earned + extra, {})


def _by_name(course: Course, setting: str, given: dict[str, float]) -> dict[str, float]:
    """Return a setting with each prefix, such as `02`, replaced by its assignment's full name."""
    try:
        named = {course.assignment(prefix): worth for prefix, worth in given.items()}
    except CourseError as error:
        raise CourseError(f"{CONFIG}: c.Course.{setting}: {error}") from None
    if len(named) < len(given):
        raise CourseError(f"{CONFIG}: c.Course.{setting} names one assignment twice.")
    return dict(sorted(named.items()))


def _without_zeros(weights: dict[str, float]) -> dict[str, float]:
    return {name: worth for name, worth in weights.items() if worth}


def _row(person: Person) -> tuple[str, tuple[str, ...]]:
    """Return what identifies a row of the roster from one reading to the next."""
    return person.name, person.ids


def _matched_sender(standing: Standing) -> bool:
    """Whether a person on the roster sent this work themselves."""
    return bool(standing.person and standing.receipt.original)


def _note_strays(members: list[Member]) -> None:
    """Fill in `perhaps_theirs` for each member of the roster."""
    strays = _strays_by_name(members)
    for member in members:
        if not member.best_known.person:
            continue
        for key in name_keys(member.best_known.name):
            for stray in strays.get(key, []):
                if stray.status is not Status.NOT_SUBMITTED and not member.has_work_in(stray.assignment):
                    member.perhaps_theirs[stray.assignment] = stray.student_id


def _strays_by_name(members: list[Member]) -> dict[str, list[Standing]]:
    """Return the standings of those who are not on the roster, under each key of their name."""
    strays: dict[str, list[Standing]] = {}
    for member in members:
        if member.best_known.person:
            continue
        for standing in member.standings.values():
            for key in name_keys(standing.name or standing.student_id):
                strays.setdefault(key, []).append(standing)
    return strays
