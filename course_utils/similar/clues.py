"""Clues to copying in code, wrong answers, cell ids and own numbers, and how much each counts."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from itertools import combinations, filterfalse
from math import fsum

from ..gradebook.standing import Item, Standing
from ..student.checks.verdict import Outcome
from .phrases import HandedOut, Phrase, bare_code, comments_of, compared_text, in_code, likely_pairs

ENOUGH = 1  # the total strength of clues at which a pair is shown
FULL_RARITY = 30  # what one notebook in this many has counts in full
MAX_IDS = 200  # cell ids kept for one notebook
# VS Code's `3f9a1c07`, JupyterLab's UUID, Colab's `Xk3_bQ9zLm0P`; not `cell-12`, `view-in-github`
# or the ids that a release has.
_RANDOM_ID = re.compile(r"(?!0000)[0-9a-f]{8}(-[0-9a-f-]{27})?|(?=.*[a-z])(?=.*[A-Z])[\w-]{12,32}", re.ASCII)
WRONG_ANSWER_STRENGTH = 0.35  # people slip alike, so it takes three
# Set by judgement: no real students' code was at hand. Each word, number or operator starts one phrase.
MIN_CODE_SHARE = 0.6  # of the unusual phrases of whoever has fewer, by weight
ENOUGH_WEIGHT = 30  # four or five lines that nobody else has; half of it supports other clues
COMMENT_WEIGHT = 2  # there are more ways to word a comment than to write the code
_NUMBER = re.compile(r"\b\d")


class ClueKind(Enum):
    """What two pieces of work have in common. The class report gives its reasons in this order."""

    ESSAY = auto()
    CELL_ID = auto()
    FIT = auto()
    CODE = auto()
    WRONG_ANSWER = auto()


@dataclass(frozen=True)
class Clue:
    """One thing that two students' work has in common, and how much that counts."""

    kind: ClueKind
    between: tuple[str, str]  # student ids; in a FIT, the first gave the answer that is right for the second
    strength: float
    item: str = ""  # the graded cell's id
    phrases: frozenset[Phrase] = frozenset()  # what to mark in the two answers
    others: int = 0  # how many more notebooks have it, where that can be counted


def few(size: int) -> int:
    """Return how many notebooks may share something that is still rare: 4 of 24, 12 of 60, 20 of 600."""
    return min(max(size // 5, 4), 20)


def rarity(holders: int, size: int) -> float:
    """Return how rare a thing is, up to 1, when `holders` notebooks in a class of `size` have it.

    2 of 60 gives 1, 6 of 60 gives 0.7, and 2 of 6 only 0.4: a small class cannot show what is rare.
    """
    return min(math.log((size + 2) / holders, FULL_RARITY), 1)


def weight_of(phrases: frozenset[Phrase], weights: Mapping[Phrase, float]) -> float:
    """Return the total weight of the phrases."""
    return fsum(map(weights.__getitem__, phrases))


def random_ids(labels: Iterable[str]) -> list[str]:
    """Return the cell ids that an editor made up at random, each once."""
    return list(dict.fromkeys(filter(_RANDOM_ID.fullmatch, labels)))[:MAX_IDS]


def cell_id_clues(work: Mapping[str, Standing]) -> Iterator[Clue]:
    """Yield a clue for notebooks that share a cell's random id, and so were once one file.

    An id that many have came with the file: someone added a cell before passing it to the class.
    """
    holders = defaultdict(list)
    for student, standing in work.items():
        for cell_id in standing.own_cell_ids:
            holders[cell_id].append(student)
    for first, *rest in sorted({tuple(students) for students in holders.values()}):
        if len(rest) < few(len(work)):
            for other in rest:
                yield Clue(ClueKind.CELL_ID, (first, other), ENOUGH, others=len(rest) - 1)


def fit_clues(work: Mapping[str, Standing]) -> Iterator[Clue]:
    """Yield a clue for each answer that is wrong on a student's own numbers, and right on a classmate's.

    One such answer is enough, unless another fits numbers that nobody has, as after a changed ID.
    """
    for student, standing in work.items():
        changed_id = any(item.right_for and not item.fits for item in standing.items)
        strength = ENOUGH / 3 if changed_id else ENOUGH
        for item in standing.items:
            for classmate in item.fits:
                yield Clue(ClueKind.FIT, (student, classmate), strength, item.id, others=len(item.fits) - 1)


def wrong_answer_clues(answers: Mapping[str, Item], provided: HandedOut) -> Iterator[Clue]:
    """Yield a clue for each pair with the same rare wrong answer, where no named mistake explains it.

    `answers` are the answers to one question, by student. `x = 4.27` and `x=4.27  # sure` are the same.
    """
    givers = defaultdict(list)
    for student, item in answers.items():
        givers[bare_code(compared_text(item.answer))].append(student)
    for code, students in givers.items():
        if not 2 <= len(students) <= few(len(answers)):
            continue
        # Code that was all handed out went wrong elsewhere, or picks one of the options that were offered.
        if own := frozenset(found.phrase for found in in_code(code)) - provided.code:
            strength = WRONG_ANSWER_STRENGTH * rarity(len(students), len(answers))
            wrong = [student for student in students if answers[student].outcome is Outcome.WRONG]
            others = len(students) - 2
            for one, other in combinations(wrong, 2):
                yield Clue(ClueKind.WRONG_ANSWER, (one, other), strength, answers[one].id, own, others)


def code_clues(work: Mapping[str, Standing], provided: HandedOut) -> Iterator[Clue]:
    """Yield a clue for each answer in which two students share unusual code or comments.

    One short function proves nothing, so the whole notebook is weighed first.
    """
    answers = {student: _phrases_by_answer(standing, provided) for student, standing in work.items()}
    notebooks = {student: frozenset[Phrase]().union(*items.values()) for student, items in answers.items()}
    weights = _unusual_weights(work, notebooks)
    unusual = {student: frozenset(filter(weights.get, phrases)) for student, phrases in notebooks.items()}
    for one, other in likely_pairs(unusual):
        if not _share_enough(unusual[one], unusual[other], weights):
            continue
        rare = unusual[one] & unusual[other]
        counted = frozenset[Phrase]()  # a student's own name for something recurs, but counts once
        for item, phrases in answers[one].items():
            if shared := rare & phrases & answers[other].get(item, frozenset()):
                strength = ENOUGH * weight_of(shared - counted, weights) / ENOUGH_WEIGHT
                yield Clue(ClueKind.CODE, (one, other), strength, item, shared)
                counted |= shared


def _unusual_weights(
    work: Mapping[str, Standing], notebooks: Mapping[str, frozenset[Phrase]]
) -> dict[Phrase, float]:
    """Return a weight for each phrase that few notebooks have: more if it is rarer, or is in a comment."""
    holders = Counter(phrase for phrases in notebooks.values() for phrase in phrases)
    items = (item for standing in work.values() for item in standing.items if not item.written)
    comments = frozenset[Phrase]().union(*map(_in_comments, items))
    limit = few(len(work))
    return {
        phrase: rarity(count, len(work)) * (COMMENT_WEIGHT if phrase in comments else 1)
        for phrase, count in holders.items()
        if count <= limit
    }


def _share_enough(one: frozenset[Phrase], other: frozenset[Phrase], weights: Mapping[Phrase, float]) -> bool:
    """Whether the unusual phrases that two notebooks share are weighty, and are most of one notebook's."""
    lighter = min(weight_of(one, weights), weight_of(other, weights))
    return weight_of(one & other, weights) >= max(ENOUGH_WEIGHT / 2, MIN_CODE_SHARE * lighter)


def _phrases_by_answer(standing: Standing, provided: HandedOut) -> dict[str, frozenset[Phrase]]:
    return {item.id: _own_phrases(item, provided) for item in standing.items if not item.written}


def _own_phrases(item: Item, provided: HandedOut) -> frozenset[Phrase]:
    """Return the phrases of a code answer that could be evidence of copying."""
    if item.outcome is Outcome.MISTAKE:  # many make a named mistake unaided, and in much the same code
        return _in_comments(item) - provided.code
    phrases = _phrases(compared_text(item.answer)) - provided.code
    if item.outcome is Outcome.RIGHT:  # two who were dealt the same numbers both write `(7 - 3) ** 2`
        return frozenset(filterfalse(_NUMBER.search, phrases))
    return phrases


def _in_comments(item: Item) -> frozenset[Phrase]:
    return _phrases("\n".join(comments_of(compared_text(item.answer))))


@lru_cache(maxsize=1024)  # most right answers are the same
def _phrases(text: str) -> frozenset[Phrase]:
    return frozenset(found.phrase for found in in_code(text))
