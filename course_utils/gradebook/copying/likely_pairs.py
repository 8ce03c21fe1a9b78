"""Choose the pairs that are worth comparing, so that the time grows with the class and not its square."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from .phrases import Phrase

PROBES = 60  # a text's rarest phrases, among those that anyone else has
HOLDERS_ASKED = 8  # for each; so a hundred copies of one text all meet the same few, and form one group
PARTNERS = 4


def likely_pairs(texts: Mapping[str, frozenset[Phrase]]) -> list[tuple[str, str]]:
    """Each student, with the few who share most of their rarest phrases."""
    holders = defaultdict(list)
    for student, phrases in texts.items():
        for phrase in phrases:
            holders[phrase].append(student)
    pairs = set()
    for student, phrases in texts.items():
        shared = sorted((count, phrase) for phrase in phrases if (count := len(holders[phrase])) > 1)
        votes = Counter(
            other
            for _, phrase in shared[:PROBES]
            for other in holders[phrase][:HOLDERS_ASKED]
            if other != student
        )
        pairs |= {(min(student, other), max(student, other)) for other, _ in votes.most_common(PARTNERS)}
    return sorted(pairs)
