"""Decide which master cell each submitted cell is, however it was copied, moved or stripped."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from ..course.master import GRADED, Cell, Master, Role, text_id
from ..course.numbering import without_numbers
from ..course.released_text import released_source
from ..intake.submission import SubmittedCell
from ..student.checks.answer_line import ANSWER_LINE
from .unmerge import is_setup, unmerged

_COLAB_BADGE = re.compile(r'\s*<a href="https://colab\.research\.google\.com/[^<>]*><img [^<>]*></a>\s*')


@dataclass
class Matched:
    slots: dict[str, SubmittedCell] = field(default_factory=dict)  # by master cell id
    # The student's own cells, and further copies with what they are copies of, by the cell that they follow.
    after: dict[str, list[tuple[SubmittedCell, Cell | None]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    repairs: list[str] = field(default_factory=list)
    in_order: list[tuple[SubmittedCell, Cell | None]] = field(default_factory=list)  # with what each is


@lru_cache(maxsize=16)
def released_texts(master: Master) -> dict[str, str]:
    return {cell.id: released_source(master, cell) for cell in master.cells}


def same_text(one: str, other: str) -> bool:
    """Editors strip trailing spaces and blank lines, and the answer line is ours."""

    def lines(text: str) -> list[str]:
        return [line.rstrip() for line in ANSWER_LINE.sub("", text).splitlines() if line.strip()]

    return one == other or lines(one) == lines(other)


def match_cells(master: Master, cells: list[SubmittedCell]) -> Matched:
    by_id = {cell.id: cell for cell in master.cells}
    by_text = _by_text(master)
    places = {"": -1} | {cell.id: at for at, cell in enumerate(master.cells)}
    matched = Matched()
    anchor, unlabelled = "", 0
    pieces = [piece for cell in cells for piece in unmerged(master, cell)]
    if len(pieces) > len(cells):
        matched.repairs.append("Merged cells were taken apart.")
    # An answer line that was pasted along with some text is on two cells; the cell's own id is on one.
    bearers = Counter(label for cell in pieces for label in set(cell.labels))
    for cell in pieces:
        named = [by_id[label] for label in cell.labels if label in by_id]
        slot = min(named, key=lambda one: bearers[one.id], default=None)
        if slot is None:
            # Of cells that read alike, the next one down.
            alike = by_text.get(_text_key(cell.source), [])
            slot = min(
                alike, key=lambda t: (t.id in matched.slots, places[t.id] < places[anchor]), default=None
            )
            if master.has_key and is_setup(cell.source):
                slot = next(twin for twin in master.cells if twin.role is Role.SETUP)
        matched.in_order.append((cell, slot))
        if slot is None:
            if not _is_boilerplate(cell):
                matched.after[anchor].append((cell, None))
        elif slot.id in matched.slots:
            matched.after[anchor].append((cell, slot))
            if slot.role in (Role.ANSWER, Role.WRITTEN, Role.TEST):
                matched.repairs.append(f"The cell {slot.id} was copied or split.")
        else:
            matched.slots[anchor := slot.id] = cell
            unlabelled += slot.role is Role.TEST and slot.id not in cell.labels
            if slot.cell_type != cell.cell_type and slot.role is not Role.TEXT:
                matched.repairs.append(f"The cell {slot.id} had been turned into another type of cell.")

    if unlabelled and len(pieces) == len(cells):
        matched.repairs.append("Cell metadata was missing; cells were recognised by their text and position.")
    telling = [places[name] for name in matched.slots if by_id[name].role in (Role.ANSWER, *GRADED)]
    if telling != sorted(telling):
        matched.repairs.append("Answers or tests had been moved; they were run in the master's order too.")
    needed = (Role.SETUP, Role.TEST, Role.GIVEN)
    if lost := [
        cell.id
        for cell in master.cells
        if cell.role in needed and cell.locked and cell.id not in matched.slots
    ]:
        matched.repairs.append(f"Missing cells were taken from the master: {', '.join(lost)}.")
    return matched


@lru_cache(maxsize=16)
def _by_text(master: Master) -> dict[str, list[Cell]]:
    cells = defaultdict(list)
    for cell in master.cells:
        # Stubs and empty cells all read alike, and say nothing about where they stand.
        if cell.role not in (Role.ANSWER, Role.WRITTEN) and released_texts(master)[cell.id].strip():
            cells[_text_key(released_texts(master)[cell.id])].append(cell)
    return dict(cells)


def _text_key(text: str) -> str:
    """The same for a prompt from a release in which its exercise had another number, or other points."""
    return text_id(without_numbers(text))


def _is_boilerplate(cell: SubmittedCell) -> bool:
    """An empty cell, a badge, or our own prose from another release, unedited."""
    if cell.cell_type == "code" or not cell.source.strip():
        return not cell.source.strip()
    opening = (
        "opening" in cell.labels
        or "colab.research.google.com](" in cell.source
        or "[![Open in" in cell.source
    )
    return opening or cell.is_as_released or bool(_COLAB_BADGE.fullmatch(cell.source))
