"""Answers that are wrong on a student's own numbers, and right on a classmate's."""

import re
from collections.abc import Iterator, Mapping

from ...student.checks.verdict import Outcome
from ..standing import Item, Standing
from .clues import ENOUGH, Clue, Kind, few, rarity
from .phrases import bare_code, compared_text

TELLING_NUMBERS = 3
_FRACTION = re.compile(r"\d\.\d")


def fit_clues(work: Mapping[str, Standing]) -> Iterator[Clue]:
    """An answer that fits four classmates counts half as much against each as one that fits a single one."""
    for student, standing in work.items():
        for item in standing.items:
            if 0 < len(item.fits) <= few(len(work)):
                strength = _strength(item, len(work)) / len(item.fits) ** 0.5
                for classmate in item.fits:
                    yield Clue(Kind.FIT, (student, classmate), strength, item.id, others=len(item.fits) - 1)


def _strength(item: Item, size: int) -> float:
    """`[2.24, 3.61, 5.1]` fits nobody by chance. `0.75`, a ranking or a named mistake may: it takes two."""
    numbers = len(_FRACTION.findall(bare_code(compared_text(item.answer))))
    if numbers >= TELLING_NUMBERS and item.outcome is not Outcome.MISTAKE:
        return ENOUGH
    return ENOUGH / 2 * rarity(1, size)
