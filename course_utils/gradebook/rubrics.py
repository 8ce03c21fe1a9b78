"""An assignment's rubrics as they are marked by: the key's lines, with what was edited while marking."""

import secrets
from dataclasses import dataclass, field, replace

from ..course.master import Master
from ..course.rubric import Criterion, Rubric, are_levels, criterion_in

MIN_LIKENESS = 65  # of 100, between a line and its rewording


@dataclass(frozen=True)
class RubricLine:
    """One line of a rubric, which a marker ticks if the answer has what it `looks_for`."""

    id: str  # what a tick refers to, whatever becomes of the words or the order
    points: float
    looks_for: str
    has: str = ""
    lacks: str = ""
    level: bool = False  # at most one such line applies
    declared: Criterion | None = None  # as the key last had it; None if it was added while marking


@dataclass(frozen=True)
class Scheme:
    """What one assignment is marked with, as stored."""

    secret: str = ""  # the shuffle, and the ids in shared files, follow from it
    key: str = ""  # a fingerprint of the key that the rubrics were last read from
    rubrics: dict[str, list[RubricLine]] = field(default_factory=dict)  # by cell
    notes: dict[str, list[str]] = field(default_factory=dict)  # a rubric's lines that carry no points
    markers: list[str] = field(default_factory=list)  # among whom it was last shared
    dealt: dict[str, str] = field(default_factory=dict)  # which of them has each student


def score_of(ticks: dict[str, bool], lines: list[RubricLine], max_score: float) -> float:
    """Return the points of the ticked lines, kept between 0 and `max_score`."""
    return round(min(max(sum(line.points for line in lines if ticks.get(line.id)), 0), max_score), 4)


def following_key(
    lines: list[RubricLine], rubric: Rubric, master: Master, points: float, ticked: set[str]
) -> list[RubricLine]:
    """Return a rubric's lines, brought up to date with the key.

    What the key changed is taken from it, and other edits stay. A line with ticks never goes.
    """
    declared = [_numbered(found, master) for found in map(criterion_in, rubric) if found]
    matched = _matches([line for line in lines if line.declared], declared)
    level = are_levels(rubric, points)
    followed = [replace(_updated(matched.get(at), new), level=level) for at, new in enumerate(declared)]
    rest = [line for line in lines if line not in matched.values()]
    return followed + [line for line in rest if not line.declared or line.id in ticked]


def _matches(lines: list[RubricLine], declared: list[Criterion]) -> dict[int, RubricLine]:
    """Return the stored line that each of the key's criteria continues, by the criterion's position.

    They are paired by their words, the most alike first: a reworded or moved line keeps its ticks, and a new
    one has none.
    """
    from rapidfuzz.fuzz import token_set_ratio

    def likeness(line: RubricLine, new: Criterion) -> float:
        old = line.declared.looks_for if line.declared else ""
        return 101 if old == new.looks_for else token_set_ratio(old, new.looks_for, processor=str.lower)

    pairs = [(likeness(line, new), at, line) for at, new in enumerate(declared) for line in lines]
    matched: dict[int, RubricLine] = {}
    for alike, at, line in sorted(pairs, key=lambda pair: -pair[0]):
        if alike >= MIN_LIKENESS and at not in matched and line not in matched.values():
            matched[at] = line
    return matched


def _updated(line: RubricLine | None, new: Criterion) -> RubricLine:
    """Return a line with the fields that the key has changed, or a new line if there was none."""
    if not (line and line.declared):
        return RubricLine(secrets.token_hex(4), **vars(new), declared=new)
    changed = {name: value for name, value in vars(new).items() if value != getattr(line.declared, name)}
    return replace(line, **changed, declared=new)


def _numbered(found: Criterion, master: Master) -> Criterion:
    """Return a criterion with the master's numbers filled in."""
    return Criterion(found.points, *map(master.with_numbers, (found.looks_for, found.has, found.lacks)))
