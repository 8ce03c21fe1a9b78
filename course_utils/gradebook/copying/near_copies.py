"""Essays that are largely the same text, whether or not that text is rare."""

from collections.abc import Mapping

from .likely_pairs import likely_pairs
from .linked import linked
from .phrases import Phrase

MIN_SHARE = 0.45  # of the longer essay's phrases
MIN_PHRASES = 50  # about twenty words
ROUNDS = 3

Texts = Mapping[str, frozenset[Phrase]]


def near_copy_pairs(texts: Texts, likely: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Hundreds of copies first gather in several groups, so one from each is compared again."""
    pairs: list[tuple[str, str]] = []
    for _ in range(ROUNDS):
        if not (new := [(one, other) for one, other in likely if _are_near(texts[one], texts[other])]):
            break
        pairs += new
        likely = likely_pairs(distinct(texts, linked(pairs)))
    return pairs


def distinct(texts: Texts, groups: list[list[str]]) -> Texts:
    """With only the first of each group."""
    repeats = {student for group in groups for student in group[1:]}
    return {student: text for student, text in texts.items() if student not in repeats}


def _are_near(one: frozenset[Phrase], other: frozenset[Phrase]) -> bool:
    return len(one & other) >= max(MIN_SHARE * len(one), MIN_SHARE * len(other), MIN_PHRASES)
