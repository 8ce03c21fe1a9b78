"""Which of a student's notebooks counts: untouched copies are spare, and so are further saves of one work."""

from collections.abc import Mapping
from typing import TypeVar

from ..course.master import Master, text_id
from ..course.released_text import PACKED_SIGN, released_source
from ..student.checks.answer_line import ANSWER_LINE
from .submission import SubmittedCell

T = TypeVar("T")


def without_spares(notebooks: Mapping[T, list[SubmittedCell]], master: Master) -> list[T]:
    """The first save of each work: `blank, a, a again, b` gives `a, b`. A person chooses among several."""
    if len(notebooks) < 2:
        return list(notebooks)
    texts = ["", *(released_source(master, cell) for cell in master.cells)]
    released = {text_id(ANSWER_LINE.sub("", text)) for text in texts}
    # Only release knows the text of a packed set-up cell, so what all these copies of it share is ours.
    setups = [set(_lines(cell)) for cells in notebooks.values() for cell in cells if _is_setup(cell)]

    def own_lines(cell: SubmittedCell, at: int) -> tuple[str, ...]:
        if _is_setup(cell):
            return tuple(line for line in _lines(cell) if not all(line in setup for setup in setups))
        is_badge = at < 3 and cell.cell_type != "code" and "//colab.research.google.com" in cell.source
        is_ours = is_badge or cell.is_as_released or text_id(ANSWER_LINE.sub("", cell.source)) in released
        return () if is_ours else _lines(cell)

    works: dict[tuple[str, ...], T] = {}
    for name, cells in notebooks.items():
        works.setdefault(tuple(line for at, cell in enumerate(cells) for line in own_lines(cell, at)), name)
    return [name for work, name in works.items() if work] or list(works.values())


def _is_setup(cell: SubmittedCell) -> bool:
    return PACKED_SIGN in cell.source and not ANSWER_LINE.search(cell.source)


def _lines(cell: SubmittedCell) -> tuple[str, ...]:
    """Editors strip trailing spaces and blank lines, and each release packs other bytes."""
    lines = cell.source.strip().splitlines()
    return tuple(line.rstrip() for line in lines if line.strip() and not line.startswith(PACKED_SIGN))
