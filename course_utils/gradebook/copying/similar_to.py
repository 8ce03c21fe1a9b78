"""Similar work outside the class report: each student's classmates in their group, and a notice."""

from collections import defaultdict
from itertools import chain, islice

from ...student.words import counted
from .groups import Group

MAX_NAMED = 20  # or a group of 600 would take 600 ids in each of 600 rows


def similar_to(groups: list[Group]) -> dict[str, list[str]]:
    """By student id. Those with whom they were paired come first, and teammates are left out."""
    named = {}
    for group in groups:
        partners = defaultdict(list)
        for pair in group.pairs:
            partners[pair.one.student_id].append(pair.other)
            partners[pair.other.student_id].append(pair.one)
        for member in group.members:
            others = (
                other.student_id
                for other in chain(partners[member.student_id], group.members)
                if other is not member and not (member.team and other.team == member.team)
            )
            named[member.student_id] = list(dict.fromkeys(islice(others, 2 * MAX_NAMED)))[:MAX_NAMED]
    return named


def notice_of(groups: list[Group], assignment: str) -> list[str]:
    if not groups:
        return []
    students = counted(sum(len(group.members) for group in groups), "student")
    where = "The class report, which `course feedback` writes, shows it side by side."
    return [f"{assignment}: the work of {students} is unusually alike. {where}"]
