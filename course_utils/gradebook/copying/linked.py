"""Gather pairs into groups."""

from collections import defaultdict
from collections.abc import Iterable


def linked(pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    """`ab`, `cd` and `be` give `abe` and `cd`, in the order of their first pairs."""
    # SciPy's connected_components would take longer to import than the whole search takes.
    partners = defaultdict(list)
    for one, other in pairs:
        partners[one].append(other)
        partners[other].append(one)
    groups = []
    while partners:
        group, waiting = set(), [next(iter(partners))]
        while waiting:
            group.add(member := waiting.pop())
            waiting += partners.pop(member, [])
        groups.append(sorted(group))
    return groups
