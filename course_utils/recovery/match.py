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
    """A submission's cells, each paired with its "slot": the master cell that it is, if any."""

    slots: dict[str, SubmittedCell] = field(default_factory=dict)  # by master cell id
    # The student's own cells, and further copies with what they are copies of, by the cell that they follow.
    after: dict[str, list[tuple[SubmittedCell, Cell | None]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    repairs: list[str] = field(default_factory=list)
    in_order: list[tuple[SubmittedCell, Cell | None]] = field(default_factory=list)  # each with its slot


def match_cells(master: Master, cells: list[SubmittedCell]) -> Matched:
    """Pair each submitted cell with its master cell, and note the repairs that this takes."""
    matched = Matched()
    pieces = [piece for cell in cells for piece in unmerged(master, cell)]
    if len(pieces) > len(cells):
        matched.repairs.append("Merged cells were taken apart.")
    by_id = {cell.id: cell for cell in master.cells}
    places = {"": -1} | {cell.id: at for at, cell in enumerate(master.cells)}
    # An answer line that was pasted along with some text is on two cells; the cell's own id is on one.
    bearers = Counter(label for cell in pieces for label in set(cell.labels))
    anchor = ""  # the id of the slot that was filled last
    for cell in pieces:
        named = [by_id[label] for label in cell.labels if label in by_id]
        slot = min(named, key=lambda one: bearers[one.id], default=None)
        if slot is None:
            slot = _slot_by_text(master, cell, matched, places, anchor)
        matched.in_order.append((cell, slot))
        if slot and slot.id not in matched.slots:
            _fill_slot(matched, cell, slot)
            anchor = slot.id
        else:
            _add_extra(matched, cell, slot, anchor)

    tests = [name for name in matched.slots if by_id[name].role is Role.TEST]
    if len(pieces) == len(cells) and any(name not in matched.slots[name].labels for name in tests):
        matched.repairs.append("Cell metadata was missing; cells were recognised by their text and position.")
    order = [places[name] for name in matched.slots if by_id[name].role in (Role.ANSWER, *GRADED)]
    if order != sorted(order):
        matched.repairs.append("Answers or tests had been moved; they were run in the master's order too.")
    needed = [cell for cell in master.cells if cell.role in (Role.SETUP, Role.TEST, Role.GIVEN)]
    if lost := [cell.id for cell in needed if cell.locked and cell.id not in matched.slots]:
        matched.repairs.append(f"Missing cells were taken from the master: {', '.join(lost)}.")
    return matched


def unmerged(master: Master, cell: SubmittedCell) -> list[SubmittedCell]:
    """Return the cells that a student merged into this one, cut at answer lines and around released prose."""
    if cell.is_as_released:
        return [cell]
    source = cell.source
    ids, released_prose = _landmarks(master)
    headers = list(ANSWER_LINE.finditer(source))
    prose = [found.span() for found in released_prose.finditer(source)]
    if prose and cell.cell_type == "code" and not read_code(source).error:
        prose = []  # a heading that serves as a comment
    found_within = {header[1] for header in headers} | {text_id(source[start:end]) for start, end in prose}
    labels = tuple(label for label in cell.labels if label in ids and label not in found_within)
    if not (labels or prose or _is_setup(source)):
        headers = headers[1:]  # lines above the cell's own answer line are part of the answer
    cuts = {0, len(source), *(header.start() for header in headers), *(at for span in prose for at in span)}
    spans = [span for span in pairwise(sorted(cuts)) if source[slice(*span)].strip()]
    if len(spans) < 2:
        return [cell]

    pieces = []
    prose_spans = set(prose)
    for span in spans:
        text = source[slice(*span)].strip("\n")
        if span in prose_spans:
            pieces.append(SubmittedCell("markdown", text, (), []))
        else:
            own_labels = (*ANSWER_LINE.findall(text), *labels)
            pieces.append(SubmittedCell(cell.cell_type, text, own_labels, cell.outputs))
            labels = ()  # the merged cell's ids go to the first such piece alone
    return pieces


@lru_cache(maxsize=16)
def released_texts(master: Master) -> dict[str, str]:
    """Return each master cell's text as students get it, by the cell's id."""
    return {cell.id: released_source(master, cell) for cell in master.cells}


def same_text(one: str, other: str) -> bool:
    """Whether two texts are equal but for answer lines, and the spaces and blank lines that editors strip."""

    def lines(text: str) -> list[str]:
        return [line.rstrip() for line in ANSWER_LINE.sub("", text).splitlines() if line.strip()]

    return one == other or lines(one) == lines(other)


def _slot_by_text(
    master: Master, cell: SubmittedCell, matched: Matched, places: dict[str, int], anchor: str
) -> Cell | None:
    """Return the slot of a cell with no known id. Of slots that read alike, take the next free one down."""
    if master.has_key and _is_setup(cell.source):
        return next(slot for slot in master.cells if slot.role is Role.SETUP)
    alike = _by_text(master).get(_text_key(cell.source), [])
    return min(
        alike, key=lambda slot: (slot.id in matched.slots, places[slot.id] < places[anchor]), default=None
    )


def _fill_slot(matched: Matched, cell: SubmittedCell, slot: Cell) -> None:
    matched.slots[slot.id] = cell
    if slot.cell_type != cell.cell_type and slot.role is not Role.TEXT:
        matched.repairs.append(f"The cell {slot.id} had been turned into another type of cell.")


def _add_extra(matched: Matched, cell: SubmittedCell, original: Cell | None, anchor: str) -> None:
    """Put a cell of the student's own, or a further copy of `original`, after the slot `anchor`."""
    if original or not _is_boilerplate(cell):
        matched.after[anchor].append((cell, original))
    if original and original.role in (Role.ANSWER, Role.WRITTEN, Role.TEST):
        matched.repairs.append(f"The cell {original.id} was copied or split.")


@lru_cache(maxsize=16)
def _by_text(master: Master) -> dict[str, list[Cell]]:
    """Return the master cells that can be recognised by their text, under the key of that text."""
    cells = defaultdict(list)
    for cell in master.cells:
        # Stubs and empty cells all read alike, and say nothing about where they stand.
        if cell.role not in (Role.ANSWER, Role.WRITTEN) and released_texts(master)[cell.id].strip():
            cells[_text_key(released_texts(master)[cell.id])].append(cell)
    return dict(cells)


def _text_key(text: str) -> str:
    """Return a key for a text that stays the same when its exercise gets another number or other points."""
    return text_id(without_numbers(text))


def _is_boilerplate(cell: SubmittedCell) -> bool:
    """Whether a cell is empty, a badge, or unedited prose from another release."""
    if not cell.source.strip():
        return True
    if cell.cell_type == "code":
        return False
    opening = (
        "opening" in cell.labels
        or "colab.research.google.com](" in cell.source
        or "[![Open in" in cell.source
    )
    return opening or cell.is_as_released or bool(_COLAB_BADGE.fullmatch(cell.source))


def _is_setup(source: str) -> bool:
    return PACKED_SIGN in source or SETUP_SIGN in source


@lru_cache(maxsize=16)
def _landmarks(master: Master) -> tuple[set[str], re.Pattern[str]]:
    """Return the master's cell ids, and a pattern that finds the text of any of its prose cells."""
    texts = [without_secrets(cell).strip() for cell in master.cells if cell.role is Role.TEXT]
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    prose = "|".join(map(_in_any_release, longest_first)) or "(?!)"
    return {cell.id for cell in master.cells}, re.compile(f"^(?:{prose})$", re.MULTILINE)


def _in_any_release(prose: str) -> str:
    """Return a pattern that matches this prose whatever exercise numbers and points it has."""
    return f"(?:{CHANGEABLE.pattern})?".join(map(re.escape, CHANGEABLE.split(prose)))
