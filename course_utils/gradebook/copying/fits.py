"""Answers that are wrong on a student's own numbers, and right on a classmate's."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace

from ..standing import Item, Standing
from .clues import ENOUGH, Clue, Kind


def with_owners(standings: list[Standing]) -> list[Standing]:
    """Name the classmates whose numbers each answer fits. Grading cannot: they may hand in later."""
    if not any(item.right_for for standing in standings for item in standing.items):
        return standings
    owners = defaultdict(list)
    for standing in standings:
        for item in standing.items:
            owners[item.id, item.variant].append(standing.student_id)

    def named(item: Item) -> Item:
        if not item.right_for:
            return item
        fits = [student for variant in item.right_for for student in owners[item.id, variant]]
        whose = (
            f"It fits a classmate's numbers: `{', '.join(fits)}`"
            if fits
            else "It fits no classmate's numbers."
        )
        return replace(item, fits=fits, doubt=item.doubt and f"{item.doubt} {whose}")

    return [replace(standing, items=list(map(named, standing.items))) for standing in standings]


def fit_clues(work: Mapping[str, Standing]) -> Iterator[Clue]:
    """One such answer is enough, unless another fits numbers that nobody has, as after a changed ID."""
    for student, standing in work.items():
        changed_id = any(item.right_for and not item.fits for item in standing.items)
        strength = ENOUGH / 3 if changed_id else ENOUGH
        for item in standing.items:
            for classmate in item.fits:
                yield Clue(Kind.FIT, (student, classmate), strength, item.id, others=len(item.fits) - 1)
