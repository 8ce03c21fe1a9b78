"""What two pieces of work can have in common, and how much that counts."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from .phrases import Phrase

ENOUGH = 1  # the total strength of clues at which a pair is shown
FULL_RARITY = 30  # what one notebook in this many has counts in full


class Kind(Enum):
    ESSAY = auto()
    CELL_ID = auto()
    FIT = auto()
    CODE = auto()
    WRONG_ANSWER = auto()


@dataclass(frozen=True)
class Clue:
    kind: Kind
    between: tuple[str, str]  # student ids; in a FIT, the first gave the answer that is right for the second
    strength: float
    item: str = ""  # the graded cell's id
    phrases: frozenset[Phrase] = frozenset()  # what to mark in the two answers
    others: int = 0  # how many more notebooks have it, where that can be counted


def few(size: int) -> int:
    """How many notebooks may share something that is still rare: 4 of 24, 12 of 60, 20 of 600."""
    return min(max(size // 5, 4), 20)


def rarity(holders: int, size: int) -> float:
    """2 of 60 gives 1, 6 of 60 gives 0.7, and 2 of 6 only 0.4: a small class cannot show what is rare."""
    return min(math.log((size + 2) / holders, FULL_RARITY), 1)
