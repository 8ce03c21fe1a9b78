"""One grade from several assignments' final standings."""

from dataclasses import dataclass

from ..course.weights import FULL_MARKS, Weights
from .whole_course import Member


@dataclass(frozen=True)
class Total:
    member: Member
    score: float | None  # out of FULL_MARKS; None while it waits, and for one who is excused from it all
    waits_for: dict[str, str]  # why, by assignment

    @property
    def excused(self) -> bool:
        return self.score is None and not self.waits_for


def total_of(member: Member, weights: Weights) -> Total:
    """An excused part is left out, and the others weigh more. Extra credit not handed in adds nothing."""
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
