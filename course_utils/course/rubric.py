"""A rubric as a key declares it: criteria, or plain strings such as `1 point: says why`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Criterion:
    """A line that the marker ticks. Only they see `looks_for`; a student is told `has` or `lacks`."""

    points: float
    looks_for: str
    has: str = ""
    lacks: str = ""

    def __post_init__(self) -> None:
        words = (self.looks_for, self.has, self.lacks)
        if not isinstance(self.points, (int, float)) or not all(isinstance(text, str) for text in words):
            raise TypeError('write it as Criterion(1, "what to look for", has="...", lacks="...")')

    def __str__(self) -> str:
        return f"{self.points:g} {'point' if self.points == 1 else 'points'}: {self.looks_for}"


Rubric = Sequence[Criterion | str]


def criterion_in(line: Criterion | str) -> Criterion | None:
    """Return a line as a criterion. A string that does not start with its points is only a note."""
    if isinstance(line, Criterion):
        return line
    found = re.fullmatch(r"(\d*\.?\d+) points?\b[:,.]?\s*(.*)", line, re.DOTALL)
    return Criterion(float(found[1]), found[2]) if found else None


def are_levels(rubric: Rubric, points: float) -> bool:
    """Whether just one line applies, as with `2 points: ...` and `1 point: ...` for a cell of 2 points."""
    worth = [found.points for found in map(criterion_in, rubric) if found]
    plain = all(isinstance(line, str) for line in rubric)
    return plain and 1 < len(set(worth)) == len(worth) and points == max(worth)


def texts_of(rubric: Rubric) -> list[str]:
    """Return all of a rubric's words, both the marker's and the students'."""
    parts = ([line] if isinstance(line, str) else [line.looks_for, line.has, line.lacks] for line in rubric)
    return [text for part in parts for text in part]
