"""Written answers that are much more like each other than like the rest, even after light rewording."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from math import sqrt

from ..gradebook.standing import Item
from .clues import ENOUGH, Clue, ClueKind, few, rarity, weight_of
from .phrases import HandedOut, Phrase, compared_text, likely_pairs, linked, plain, prose_phrases

# benchmarks/copying.py measures these on real essays. A word starts three phrases.
MIN_LEAD = 0.25  # in likeness, from 0 to 1, over what is usual for the two essays
USUAL_RANK = 3  # an essay's likeness to its third closest is what is usual for it
MIN_WEIGHT = 12  # about six words in a row that nobody else has
MIN_EXCLUSIVE = 0.12  # of the shared phrases are in no other essay; two who recite a slide have none
DAMPING = 8  # added to each essay's weight, as short ones are alike by chance
MIN_SHARE = 0.45  # near copies share this much of the longer essay's phrases,
MIN_PHRASES = 50  # and at least this many: about twenty words
ROUNDS = 3  # of looking for near copies

Texts = Mapping[str, frozenset[Phrase]]  # each essay's phrases, by student


class _Likeness:
    """How alike the essays on one question are, with each phrase weighed by its rarity."""

    def __init__(self, texts: Texts, near_copies: list[list[str]]) -> None:
        self._texts = texts
        self._weights = _weights(texts, near_copies)
        self._totals = {student: weight_of(phrases, self._weights) for student, phrases in texts.items()}
        self._usual = self._usual_likeness(near_copies)

    def lead(self, one: str, other: str) -> float:
        """Return how much more alike two students' essays are than is usual for the two."""
        return self._between(one, other) - (self._usual[one] + self._usual[other]) / 2

    def is_telling(self, shared: frozenset[Phrase]) -> bool:
        """Whether two essays' shared phrases weigh enough, and enough of them are in no other essay."""
        exclusive_weight = rarity(2, len(self._texts))
        exclusive = sum(self._weights[phrase] >= exclusive_weight for phrase in shared)
        return weight_of(shared, self._weights) >= MIN_WEIGHT and exclusive >= MIN_EXCLUSIVE * len(shared)

    def _between(self, one: str, other: str) -> float:
        """Return the likeness of two students' essays, from 0 to 1."""
        shared = weight_of(self._texts[one] & self._texts[other], self._weights)
        return shared / (sqrt(self._totals[one] * self._totals[other]) + DAMPING)

    def _usual_likeness(self, near_copies: list[list[str]]) -> dict[str, float]:
        """Return each essay's usual likeness to others: near 0 for most, high if it recites a lecture."""
        first_of = {student: group[0] for group in near_copies for student in group}
        strangers = _one_of_each_group(self._texts, near_copies)
        scores: dict[str, list[float]] = defaultdict(lambda: [0.0] * USUAL_RANK)
        for one, other in likely_pairs(strangers):
            score = self._between(one, other)
            scores[one].append(score)
            scores[other].append(score)
        usual = {}
        for student in strangers:
            # The closest essay may be the source, unless the source is already among the near copies.
            rank = USUAL_RANK - 1 if student in first_of else USUAL_RANK
            usual[student] = sorted(scores[student])[-rank]
        return {student: usual[first_of.get(student, student)] for student in self._texts}


def essay_clues(answers: Mapping[str, Item], provided: HandedOut) -> Iterator[Clue]:
    """Yield a clue for each pair of essays that are unusually alike. `answers` are to one question."""
    texts = _unquoted_phrases(answers, provided)
    likely = likely_pairs(texts)
    near = _near_copy_pairs(texts, likely)
    near_copies = linked(near)

    # What a crowd shares is not rare, but the instructor should still hear of it, once.
    crowds = [group for group in near_copies if len(group) > few(len(texts))]
    crowd_size = {student: len(crowd) for crowd in crowds for student in crowd}
    in_crowds = {(one, other) for one, other in near if one in crowd_size}
    for one, other in sorted(in_crowds):
        shared = texts[one] & texts[other]
        yield Clue(ClueKind.ESSAY, (one, other), ENOUGH, answers[one].id, shared, others=crowd_size[one] - 2)

    likeness = _Likeness(texts, near_copies)
    for one, other in sorted({*likely, *near} - in_crowds):
        if (lead := likeness.lead(one, other)) >= MIN_LEAD:
            shared = texts[one] & texts[other]
            if likeness.is_telling(shared):
                yield Clue(ClueKind.ESSAY, (one, other), ENOUGH + lead, answers[one].id, shared)


def _unquoted_phrases(answers: Mapping[str, Item], provided: HandedOut) -> Texts:
    """Return each essay's phrases, without any that quote what was handed out."""
    texts = {student: prose_phrases(compared_text(item.answer)) for student, item in answers.items()}
    quoted = {phrase for phrase in set[Phrase]().union(*texts.values()) if plain(phrase) in provided.prose}
    return {student: phrases - quoted for student, phrases in texts.items()}


def _weights(texts: Texts, near_copies: list[list[str]]) -> dict[Phrase, float]:
    """Return each phrase's rarity.

    Near copies count as two, however many they are: thirty copies do not make an essay a commonplace.
    """
    grouped = {student for group in near_copies for student in group}
    holders = Counter(phrase for student in texts if student not in grouped for phrase in texts[student])
    for group in near_copies:
        within = Counter(phrase for student in group for phrase in texts[student])
        holders.update({phrase: min(count, 2) for phrase, count in within.items()})
    return {phrase: rarity(count, len(texts)) for phrase, count in holders.items()}


def _near_copy_pairs(texts: Texts, likely: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Return pairs of essays that are largely the same text, whether or not that text is rare.

    Hundreds of copies first gather in several groups, so one from each is compared again.
    """
    pairs: list[tuple[str, str]] = []
    for _ in range(ROUNDS):
        if not (new := [(one, other) for one, other in likely if _are_near(texts[one], texts[other])]):
            break
        pairs += new
        likely = likely_pairs(_one_of_each_group(texts, linked(pairs)))
    return pairs


def _one_of_each_group(texts: Texts, groups: list[list[str]]) -> Texts:
    """Return `texts` with only the first essay of each group, and every essay that is in no group."""
    repeats = {student for group in groups for student in group[1:]}
    return {student: text for student, text in texts.items() if student not in repeats}


def _are_near(one: frozenset[Phrase], other: frozenset[Phrase]) -> bool:
    return len(one & other) >= max(MIN_SHARE * len(one), MIN_SHARE * len(other), MIN_PHRASES)
