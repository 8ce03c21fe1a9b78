"""Decide which master cell each submitted cell is, however it was copied, moved or stripped."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

from ..course.master import GRADED, SETUP_SIGN, Cell, Master, Role, text_id
from ..course.numbering import CHANGEABLE, without_numbers
from ..course.released_text import PACKED_SIGN, released_source, without_secrets
from ..course.statements import read_code
from ..intake.submission import SubmittedCell
from ..student.checks.cell_runs import ANSWER_LINE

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


def unmerged(master: Master, cell: SubmittedCell) -> list[SubmittedCell]:
    if cell.is_as_released:
        return [cell]
    source, (ids, our_prose) = cell.source, _landmarks(master)
    headers = list(ANSWER_LINE.finditer(source))
    prose = [found.span() for found in our_prose.finditer(source)]
    if prose and cell.cell_type == "code" and not read_code(source).error:
        prose = []  # a heading that serves as a comment
    found_within = {header[1] for header in headers} | {text_id(source[start:end]) for start, end in prose}
    labels = tuple(label for label in cell.labels if label in ids and label not in found_within)
    if not (labels or prose or is_setup(source)):
        headers = headers[1:]  # lines above the cell's own answer line are part of the answer
    cuts = {0, len(source), *(header.start() for header in headers), *(at for span in prose for at in span)}
    spans = [span for span in pairwise(sorted(cuts)) if source[slice(*span)].strip()]
    if len(spans) < 2:
        return [cell]

    pieces, ours = [], set(prose)
    for span in spans:
        text = source[slice(*span)].strip("\n")
        if span in ours:
            pieces.append(SubmittedCell("markdown", text, (), []))
        else:
            pieces.append(
                SubmittedCell(cell.cell_type, text, (*ANSWER_LINE.findall(text), *labels), cell.outputs)
            )
            labels = ()
    return pieces


def is_setup(source: str) -> bool:
    return PACKED_SIGN in source or SETUP_SIGN in source


def _in_any_release(prose: str) -> str:
    return f"(?:{CHANGEABLE.pattern})?".join(map(re.escape, CHANGEABLE.split(prose)))


@lru_cache(maxsize=16)
def _landmarks(master: Master) -> tuple[set[str], re.Pattern[str]]:
    texts = [without_secrets(cell).strip() for cell in master.cells if cell.role is Role.TEXT]
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    prose = "|".join(map(_in_any_release, longest_first)) or "(?!)"
    return {cell.id for cell in master.cells}, re.compile(f"^(?:{prose})$", re.MULTILINE)
