"""Similar work as the class report shows it: reasons in words, and answers with shared passages marked."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from ..gradebook.standing import Item, Standing
from ..similar.clues import Clue, ClueKind
from ..similar.groups import Group, Pair
from ..similar.phrases import Phrase, compared_text, in_code, in_prose
from ..student.words import counted, listed

# So that the page stays small, whatever the class did.
GROUPS_WITH_ANSWERS = 30
PAIRS_SHOWN = 3  # of a group
ANSWERS_SHOWN = 4  # of a pair
CHARACTERS_SHOWN = 3_000  # of an answer

Passages = list[tuple[str, bool]]  # a text in pieces, each with whether it is shared


@dataclass(frozen=True)
class PairedAnswers:
    """Two students' answers to one question."""

    title: str
    written: bool
    sides: list[tuple[Standing, Passages]]


@dataclass(frozen=True)
class Comparison:
    """Why two students' work is alike, and the answers that show it."""

    students: list[Standing]
    reasons: list[str]
    answers: list[PairedAnswers]
    more_answers: int  # how many there was no room for


@dataclass(frozen=True)
class ComparedGroup:
    """A group of students with similar work, and the comparisons that are shown of it."""

    members: list[Standing]
    comparisons: list[Comparison]
    compared_all: bool  # every member, or their team, is in a comparison


def side_by_side(groups: Sequence[Group], names: dict[str, str]) -> list[ComparedGroup]:
    """Return each group as the report shows it. Only the first groups have their answers quoted."""
    shown = []
    for at, group in enumerate(groups):
        max_pairs, max_answers = (PAIRS_SHOWN, ANSWERS_SHOWN) if at < GROUPS_WITH_ANSWERS else (1, 0)
        pairs = _telling_pairs(group)
        comparisons = [_comparison(pair, names, max_answers) for pair in pairs[:max_pairs]]
        shown.append(ComparedGroup(group.members, comparisons, compared_all=len(pairs) <= max_pairs))
    return shown


def _telling_pairs(group: Group) -> list[Pair]:
    """Return the pairs that each bring in someone new, the strongest first."""
    pairs, seen = [], set[str]()
    for pair in group.pairs:
        if not seen.issuperset(pair.ids):
            pairs.append(pair)
            seen.update(pair.ids)
    return pairs


def _comparison(pair: Pair, names: dict[str, str], max_answers: int) -> Comparison:
    """Return the reasons why a pair's work is alike, and the answers with the strongest clues."""
    students = [pair.one, pair.other]
    items = {item.id: item for student in students for item in student.items}
    clues = sorted(pair.clues, key=lambda clue: (clue.kind.value, clue.between))
    reasons = []
    given = _given_answers(pair.one)
    if len(given) > 1 and given == _given_answers(pair.other):
        reasons.append(f"All {len(given)} of their answers are the same, character for character.")
    for _, alike in groupby(clues, lambda clue: (clue.kind, clue.between)):
        reasons.append(_reason(list(alike), items, names))
    phrases = _shared_phrases(clues)
    answers = []
    for cell in list(phrases)[:max_answers]:
        sides = [(each, _passages(each, cell, phrases[cell])) for each in students]
        answers.append(PairedAnswers(items[cell].title, items[cell].written, sides))
    return Comparison(students, reasons, answers, len(phrases) - len(answers))


def _given_answers(student: Standing) -> dict[str, str]:
    return {item.id: item.answer for item in student.items if item.answer}


def _shared_phrases(clues: list[Clue]) -> dict[str, frozenset[Phrase]]:
    """Return the phrases to mark in each answer, by cell id, with the strongest clue's answer first."""
    phrases: dict[str, frozenset[Phrase]] = {}
    for clue in sorted(clues, key=lambda clue: -clue.strength):
        if clue.item:
            phrases[clue.item] = phrases.get(clue.item, frozenset()) | clue.phrases
    return phrases


def _reason(clues: list[Clue], items: dict[str, Item], names: dict[str, str]) -> str:
    """Return one reason in words for `clues`, which are all of one kind."""
    titles = [f"“{items[clue.item].title}”" for clue in clues if clue.item]
    if len(titles) > 3:
        titles[2:] = [counted(len(titles) - 2, "more answer")]
    where = listed(titles) if titles else ""
    others = max(clue.others for clue in clues)
    rest = f"at most {counted(others, 'other notebook')}" if others else "no other notebook"
    match clues[0].kind:
        case ClueKind.ESSAY if others:
            return f"In {where}, {others + 2:,} answers are largely one text. It may be from a lecture."
        case ClueKind.ESSAY:
            return f"In {where}, the two share far more wording with each other than with most of the class."
        case ClueKind.CODE:
            return f"Code or comments that few others wrote are the same in {where}."
        case ClueKind.WRONG_ANSWER:
            return f"Both give the same wrong answer to {where}. It is no known mistake, and is in {rest}."
        case ClueKind.CELL_ID:
            return (
                f"A cell has the same random id in both, and in {rest}. Jupyter and Colab make these up, "
                "so one file probably began as the other, or both as a third."
            )
        case ClueKind.FIT:
            giver, owner = (names[student] for student in clues[0].between)
            also = f" (and for at most {counted(others, 'other student')})" if others else ""
            return (
                f"What {giver} gave in {where} is wrong for their own numbers, but right for {owner}’s{also}."
            )


def _passages(student: Standing, cell: str, shared: frozenset[Phrase]) -> Passages:
    """Return a student's answer in `cell`, with the `shared` phrases marked."""
    item = next((item for item in student.items if item.id == cell), None)
    if item is None:
        return []
    text = compared_text(item.answer)
    marks = [False] * len(text)
    phrases = in_prose(text) if item.written else in_code(text)
    for phrase, start, end in phrases:
        if phrase in shared:
            marks[start:end] = [True] * (end - start)
    return _excerpt(text, marks)


def _excerpt(text: str, marks: list[bool]) -> Passages:
    """Return a text cut where `marks` changes. A long one is shown from a little before the first mark."""
    start = max(marks.index(True) - 200, 0) if len(text) > CHARACTERS_SHOWN and any(marks) else 0
    end = min(start + CHARACTERS_SHOWN, len(text))
    passages = [("… ", False)] if start else []
    for mark, run in groupby(range(start, end), marks.__getitem__):
        passages.append(("".join(text[at] for at in run), mark))
    if end < len(text):
        passages.append((" …", False))
    return passages
