"""Written answers that are much more like each other than like the rest, even after light rewording."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from math import fsum, sqrt

from ..gradebook.standing import Item
from .clues import ENOUGH, Clue, ClueKind, few, rarity
from .phrases import HandedOut, Phrase, compared_text, likely_pairs, plain, prose_phrases

# benchmarks/copying.py measures these on real essays. A word starts three phrases.
MIN_LEAD = 0.25  # in likeness, from 0 to 1, over what is usual for the two essays
USUAL_RANK = 3  # an essay's likeness to its third closest is what is usual for it
MIN_WEIGHT = 12  # about six words in a row that nobody else has
MIN_EXCLUSIVE = 0.12  # of the shared phrases are in no other essay; two who recite a slide have none
DAMPING = 8  # added to each essay's weight, as short ones are alike by chance
MIN_SHARE = 0.45  # of the longer essay's phrases
MIN_PHRASES = 50  # about twenty words
ROUNDS = 3

Texts = Mapping[str, frozenset[Phrase]]


def essay_clues(answers: Mapping[str, Item], ours: HandedOut) -> Iterator[Clue]:
    """`answers` are those to one question, by student."""
    texts = {student: prose_phrases(compared_text(item.answer)) for student, item in answers.items()}
    quoted = {phrase for phrase in set[Phrase]().union(*texts.values()) if plain(phrase) in ours.prose}
    texts = {student: phrases - quoted for student, phrases in texts.items()}
    pairs = likely_pairs(texts)
    near = near_copy_pairs(texts, pairs)
    near_copies = linked(near)
    weights = _weights(texts, near_copies)

    def weight(phrases: frozenset[Phrase]) -> float:
        return fsum(map(weights.__getitem__, phrases))

    totals = {student: weight(phrases) for student, phrases in texts.items()}

    def likeness(one: str, other: str) -> float:
        return weight(texts[one] & texts[other]) / (sqrt(totals[one] * totals[other]) + DAMPING)

    usual = _usual_likeness(texts, near_copies, likeness)
    # What a crowd shares is not rare, but the instructor should still hear of it, once.
    crowd = {
        student: len(group) for group in near_copies if len(group) > few(len(texts)) for student in group
    }
    in_crowds = {pair for pair in near if pair[0] in crowd}
    for one, other in sorted(in_crowds):
        shared = texts[one] & texts[other]
        yield Clue(ClueKind.ESSAY, (one, other), ENOUGH, answers[one].id, shared, others=crowd[one] - 2)

    exclusive = rarity(2, len(texts))
    for one, other in sorted({*pairs, *near} - in_crowds):
        if (lead := likeness(one, other) - (usual[one] + usual[other]) / 2) >= MIN_LEAD:
            shared = texts[one] & texts[other]
            theirs_alone = sum(weights[phrase] >= exclusive for phrase in shared)
            if weight(shared) >= MIN_WEIGHT and theirs_alone >= MIN_EXCLUSIVE * len(shared):
                yield Clue(ClueKind.ESSAY, (one, other), ENOUGH + lead, answers[one].id, shared)


def _weights(texts: Texts, near_copies: list[list[str]]) -> dict[Phrase, float]:
    """Near copies count as two, however many they are: thirty copies do not make an essay a commonplace."""
    grouped = {student for group in near_copies for student in group}
    holders = Counter(phrase for student in texts if student not in grouped for phrase in texts[student])
    for group in near_copies:
        within = Counter(phrase for student in group for phrase in texts[student])
        holders.update({phrase: min(count, 2) for phrase, count in within.items()})
    return {phrase: rarity(count, len(texts)) for phrase, count in holders.items()}


def _usual_likeness(
    texts: Texts, near_copies: list[list[str]], likeness: Callable[[str, str], float]
) -> dict[str, float]:
    """High for an essay that recites a lecture, as others then come close to it too; near 0 for most."""
    first_of = {student: group[0] for group in near_copies for student in group}
    strangers = distinct(texts, near_copies)
    scores: dict[str, list[float]] = defaultdict(lambda: [0.0] * USUAL_RANK)
    for one, other in likely_pairs(strangers):
        scores[one].append(score := likeness(one, other))
        scores[other].append(score)
    # The closest may be the source, unless that is already among its near copies.
    usual = {student: sorted(scores[student])[(student in first_of) - USUAL_RANK] for student in strangers}
    return {student: usual[first_of.get(student, student)] for student in texts}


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


def linked(pairs: Iterable[tuple[str, str]]) -> list[list[str]]:
    """`ab`, `cd` and `be` give `abe` and `cd`, in the order of their first pairs."""
    # SciPy's connected_components would take longer to import than the whole search takes.
    partners = defaultdict(list)
    for one, other in pairs:
        partners[one].append(other)
        partners[other].append(one)
    groups = []
    while partners:
        group, waiting = set(), [next(iter(partners))]
        while waiting:
            group.add(member := waiting.pop())
            waiting += partners.pop(member, [])
        groups.append(sorted(group))
    return groups
