"""Decide which master cell each submitted cell is, however it was copied, moved or stripped."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from ..course.master import Cell, Master, Role, text_id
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
            alike = by_text.get(_text_key(cell.source), [])
            slot = next((twin for twin in alike if twin.id not in matched.slots), alike[0] if alike else None)
            if master.has_key and is_setup(cell.source):
                slot = next(twin for twin in master.cells if twin.role is Role.SETUP)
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
    if list(matched.slots) != [cell.id for cell in master.cells if cell.id in matched.slots]:
        matched.repairs.append("Cells had been moved; they were run in the master's order.")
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
        # Stubs that all read alike say nothing about where they stand.
        if cell.role not in (Role.ANSWER, Role.WRITTEN):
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
