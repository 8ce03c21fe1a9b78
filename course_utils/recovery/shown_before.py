"""What the student had been shown: checks that passed, and questions of another release.

Neither can be trusted, so both can hold a score for a person and neither can raise one.
"""

import re
from collections.abc import Iterable

from ..course.master import Cell, Role
from ..course.numbering import without_numbers
from ..intake.submission import SubmittedCell, as_text
from ..student.checks.cards import label
from ..student.checks.verdict import Outcome
from .match import released_texts, same_text
from .rebuild import Rebuilt


def parts_shown_as(outcome: Outcome, rebuilt: Rebuilt, test: Cell) -> set[str]:
    """The parts with this outcome in what they saved under their last check, or under `progress()`."""
    said = label(outcome)
    exercise, names = test.graded_call or ("", [])
    call = re.compile(rf"""\b(?:check|grade)\(\s*["']{re.escape(exercise)}["']""")
    cells = [cell for cell, _ in rebuilt.in_order if cell.outputs]
    cards = next((saved_cards(cell) for cell in reversed(cells) if call.search(cell.source)), [])
    listed = [
        line for cell in cells if "progress(" in cell.source for card in saved_cards(cell) for line in card
    ]
    if any(card[0] == said for card in cards) or without_numbers(f"{said}: {test.title}") in map(
        without_numbers, listed
    ):
        return set(names)
    return {name for name in names for card in cards for line in card if line.startswith(f"{said}: `{name}`")}


def saved_cards(cell: SubmittedCell) -> list[list[str]]:
    cards = []
    for output in cell.outputs:
        match output:
            case {"data": {"text/plain": text}}:
                cards.append(as_text(text)[:20_000].split("\n"))
    return cards


def asked_with_other_numbers(rebuilt: Rebuilt) -> set[str]:
    """The graded cells above which, in their section, a number has been changed since the student's release.

    `12 of 40 emails` then `13 of 40 emails` counts. Other words, and numbers that were only added, do not.
    """
    cells, released = rebuilt.master.cells, released_texts(rebuilt.master)
    affected: set[str] = set()
    above, earlier = -1, []
    for cell, slot in rebuilt.in_order:
        if not (slot and same_text(cell.source, released[slot.id])) and cell.is_as_released:
            earlier.append(cell.source)
        if slot:
            at = cells.index(slot)
            today = iter(_numbers(released[each.id] for each in cells[above + 1 : at + 1]) if earlier else ())
            if not all(number in today for number in _numbers(earlier)):
                affected |= {c.id for c in cells[at:] if c.section == slot.section and c.role is Role.TEST}
            above, earlier = at, []
    return affected


def _numbers(texts: Iterable[str]) -> list[str]:
    return re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", without_numbers("\n".join(texts)))
