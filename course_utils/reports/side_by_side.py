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
GROUPS_WITH_ANSWERS, PAIRS_SHOWN, ANSWERS_SHOWN, CHARACTERS_SHOWN = 30, 3, 4, 3_000

Passages = list[tuple[str, bool]]  # a text in pieces, each with whether it is shared


@dataclass(frozen=True)
class Answers:
    title: str
    written: bool
    sides: list[tuple[Standing, Passages]]


@dataclass(frozen=True)
class Comparison:
    students: list[Standing]
    reasons: list[str]
    answers: list[Answers]
    more_answers: int


@dataclass(frozen=True)
class Shown:
    members: list[Standing]
    comparisons: list[Comparison]
    compared_all: bool  # every member, or their team, is in a comparison


def side_by_side(groups: Sequence[Group], names: dict[str, str]) -> list[Shown]:
    shown = []
    for at, group in enumerate(groups):
        pairs, left_out = _telling_pairs(group, PAIRS_SHOWN if at < GROUPS_WITH_ANSWERS else 1)
        room = ANSWERS_SHOWN if at < GROUPS_WITH_ANSWERS else 0
        shown.append(Shown(group.members, [_comparison(pair, names, room) for pair in pairs], not left_out))
    return shown


def _telling_pairs(group: Group, room: int) -> tuple[list[Pair], bool]:
    """The strongest that each bring in someone new, and whether anyone is left out."""
    pairs, seen = [], set[str]()
    for pair in group.pairs:
        if not seen.issuperset(pair.ids):
            pairs.append(pair)
            seen.update(pair.ids)
    return pairs[:room], len(pairs) > room


def _comparison(pair: Pair, names: dict[str, str], room: int) -> Comparison:
    students = [pair.one, pair.other]
    items = {item.id: item for student in students for item in student.items}
    clues = sorted(pair.clues, key=lambda clue: (clue.kind.value, clue.between))
    reasons = [
        _reason(list(alike), items, names) for _, alike in groupby(clues, lambda c: (c.kind, c.between))
    ]
    given = [{item.id: item.answer for item in each.items if item.answer} for each in students]
    if len(given[0]) > 1 and given[0] == given[1]:
        reasons.insert(0, f"All {len(given[0])} of their answers are the same, character for character.")
    phrases: dict[str, frozenset[Phrase]] = {}
    for clue in sorted(clues, key=lambda clue: -clue.strength):
        if clue.item:
            phrases[clue.item] = phrases.get(clue.item, frozenset()) | clue.phrases
    answers = [
        Answers(
            items[id].title, items[id].written, [(each, _passages(each, id, shared)) for each in students]
        )
        for id, shared in list(phrases.items())[:room]
    ]
    return Comparison(students, reasons, answers, len(phrases) - len(answers))


def _reason(clues: list[Clue], items: dict[str, Item], names: dict[str, str]) -> str:
    """`clues` are all of one kind."""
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
    item = next((item for item in student.items if item.id == cell), None)
    if item is None:
        return []
    text = compared_text(item.answer)
    marks = [False] * len(text)
    for phrase, start, end in (in_prose if item.written else in_code)(text):
        if phrase in shared:
            marks[start:end] = [True] * (end - start)
    # A long answer is shown from a little before the first shared passage.
    start = max(marks.index(True) - 200, 0) if len(text) > CHARACTERS_SHOWN and any(marks) else 0
    shown = range(len(text))[start : start + CHARACTERS_SHOWN]
    pieces = [("".join(text[at] for at in run), mark) for mark, run in groupby(shown, marks.__getitem__)]
    return [("… ", False)] * bool(start) + pieces + [(" …", False)] * (shown.stop < len(text))
