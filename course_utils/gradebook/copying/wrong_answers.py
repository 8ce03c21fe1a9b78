"""The same wrong answer, where no named mistake explains it."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import combinations

from ...student.checks.verdict import Outcome
from ..standing import Item
from .clues import Clue, Kind, few, rarity
from .handed_out import HandedOut
from .phrases import bare_code, compared_text, in_code

STRENGTH = 0.35  # people slip alike, so it takes three


def wrong_answer_clues(answers: Mapping[str, Item], ours: HandedOut) -> Iterator[Clue]:
    """`answers` are those to one question, by student. `x = 4.27` and `x=4.27  # sure` are the same."""
    givers = defaultdict(list)
    for student, item in answers.items():
        givers[bare_code(compared_text(item.answer))].append(student)
    for code, students in givers.items():
        if not 2 <= len(students) <= few(len(answers)):
            continue
        # Code that is all ours went wrong elsewhere, or picks one of the options that we offered.
        if own := frozenset(found.phrase for found in in_code(code)) - ours.code:
            strength = STRENGTH * rarity(len(students), len(answers))
            wrong = [student for student in students if answers[student].outcome is Outcome.WRONG]
            for one, other in combinations(wrong, 2):
                yield Clue(Kind.WRONG_ANSWER, (one, other), strength, answers[one].id, own, len(students) - 2)
