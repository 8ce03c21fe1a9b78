"""Each marker's mean for each question, so that a harsh one is seen."""

from collections import defaultdict
from dataclasses import dataclass
from statistics import fmean

from ..gradebook.standing import Item
from .tally import Work


@dataclass(frozen=True)
class MarkerTally:
    marker: str  # empty for the instructor
    answers: int
    mean: float
    others: float | None  # the mean of all the other markers' answers


def by_marker(work: list[Work]) -> list[tuple[Item, list[MarkerTally]]]:
    """Only the questions that an assistant marked; the lowest mean first. A team's answer counts once."""
    questions = defaultdict(list)
    for item in {(each.marked_under or each.student_id, item.id): item for each, item in work}.values():
        if item.by_person:
            questions[item.id].append(item)
    return [(items[0], _tallies(items)) for items in questions.values() if any(i.marker for i in items)]


def _tallies(items: list[Item]) -> list[MarkerTally]:
    def tally(marker: str) -> MarkerTally:
        own = [item.score or 0 for item in items if item.marker == marker]
        others = [item.score or 0 for item in items if item.marker != marker]
        return MarkerTally(marker, len(own), fmean(own), fmean(others) if others else None)

    return sorted(map(tally, {item.marker for item in items}), key=lambda each: (each.mean, each.marker))
