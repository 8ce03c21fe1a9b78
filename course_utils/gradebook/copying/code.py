"""Unusual code and comments. One short function proves nothing, so the whole notebook is weighed."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import filterfalse
from math import fsum

from ...student.checks.verdict import Outcome
from ..standing import Item, Standing
from .clues import ENOUGH, Clue, Kind, few, rarity
from .handed_out import HandedOut
from .likely_pairs import likely_pairs
from .phrases import Phrase, comments_of, compared_text, in_code

# Set by judgement: no real students' code was at hand. Each word, number or operator starts one phrase.
MIN_SHARE = 0.6  # of the unusual phrases of whoever has fewer, by weight
ENOUGH_WEIGHT = 30  # four or five lines that nobody else has; half of it supports other clues
COMMENT_WEIGHT = 2  # there are more ways to word a comment than to write the code
_NUMBER = re.compile(r"\b\d")


def code_clues(work: Mapping[str, Standing], ours: HandedOut) -> Iterator[Clue]:
    answers = {
        student: {item.id: _own_phrases(item, ours) for item in standing.items if not item.written}
        for student, standing in work.items()
    }
    whole = {student: frozenset[Phrase]().union(*items.values()) for student, items in answers.items()}
    holders, limit = Counter(phrase for phrases in whole.values() for phrase in phrases), few(len(work))
    items = (item for standing in work.values() for item in standing.items if not item.written)
    comments = frozenset[Phrase]().union(*map(_in_comments, items))
    weights = {
        phrase: rarity(count, len(work)) * (COMMENT_WEIGHT if phrase in comments else 1)
        for phrase, count in holders.items()
        if count <= limit
    }
    unusual = {student: frozenset(filter(weights.get, phrases)) for student, phrases in whole.items()}

    def weight(phrases: frozenset[Phrase]) -> float:
        return fsum(map(weights.__getitem__, phrases))

    for one, other in likely_pairs(unusual):
        rare = unusual[one] & unusual[other]
        total = weight(rare)
        if total >= max(ENOUGH_WEIGHT / 2, MIN_SHARE * min(weight(unusual[one]), weight(unusual[other]))):
            places = {
                item: shared
                for item, phrases in answers[one].items()
                if (shared := rare & phrases & answers[other].get(item, frozenset()))
            }
            # A name of their own recurs from answer to answer, but counts once.
            counted = frozenset[Phrase]()
            for item, shared in places.items():
                yield Clue(
                    Kind.CODE, (one, other), ENOUGH * weight(shared - counted) / ENOUGH_WEIGHT, item, shared
                )
                counted |= shared


def _own_phrases(item: Item, ours: HandedOut) -> frozenset[Phrase]:
    if item.outcome is Outcome.MISTAKE:  # many make a named mistake unaided, and in much the same code
        return _in_comments(item) - ours.code
    phrases = _phrases(compared_text(item.answer)) - ours.code
    if item.outcome is Outcome.RIGHT:  # two who were dealt the same numbers both write `(7 - 3) ** 2`
        return frozenset(filterfalse(_NUMBER.search, phrases))
    return phrases


def _in_comments(item: Item) -> frozenset[Phrase]:
    return _phrases("\n".join(comments_of(compared_text(item.answer))))


@lru_cache(maxsize=1024)  # most right answers are the same
def _phrases(text: str) -> frozenset[Phrase]:
    return frozenset(found.phrase for found in in_code(text))
