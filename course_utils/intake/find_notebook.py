"""Find the notebook in a student's folder under `submitted/`, whatever it is called."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import TypeVar

from ..course.errors import Unreadable
from ..course.folder import Course
from ..course.master import Master, text_id
from ..course.released_text import PACKED_SIGN, released_cells, released_source
from ..student.checks.cell_runs import ANSWER_LINE
from ..student.words import listed
from .ledger import RECEIPT_FILE, TIMESTAMP, read_receipt
from .submission import MAX_ESCAPED_BYTES, MAX_NOTEBOOK_BYTES, SubmittedCell, check_assignment, read_cells

MAX_FILES = 200
_PAYLOAD = re.compile(rf'{PACKED_SIGN}"[\w+/=]*"', re.ASCII)
T = TypeVar("T")


def submitted_files(folder: Path) -> list[Path]:
    """Return the student's own files in a folder, notebooks first. Links are never followed."""
    files = [
        path
        for path in folder.rglob("*")
        if path.name not in (RECEIPT_FILE, TIMESTAMP) and not path.is_symlink() and path.is_file()
        if not any(name.startswith((".", "__")) for name in path.relative_to(folder).parts)
    ]
    return sorted(files, key=lambda path: (path.suffix.lower() != ".ipynb", path))[:MAX_FILES]


def first_bytes(path: Path, limit: int = MAX_NOTEBOOK_BYTES) -> bytes:
    """Return the whole file, or enough of it to know that it is too large."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, limit) + 1)


def pick_notebook(
    course: Course, assignment: str, student: str
) -> tuple[list[SubmittedCell], tuple[str, ...]]:
    """Return the cells of a student's notebook, and what had to be repaired to get them."""
    folder = course.folder("submitted", student, assignment)
    if problem := read_receipt(folder).problem:
        raise Unreadable(problem)
    master = course.master(assignment)
    others = course.readable_masters()
    found, causes = {}, {}
    for path in submitted_files(folder):
        try:
            cells = read_cells(first_bytes(path, MAX_ESCAPED_BYTES))
            if master.has_key:
                cells = list(map(_without_payload, cells))
            check_assignment(cells, master, others)
            found[path] = cells
        except (Unreadable, OSError) as cause:
            causes[path] = f"{path.name}: {cause}"
    if not found:
        raise Unreadable(next(iter(causes.values()), "the folder holds no file (links are not followed)"))
    # Reversed, so that `x.ipynb` stands for its copy `x (1).ipynb`.
    path, *rivals = sorted(without_spares(dict(reversed(found.items())), master))
    if rivals:
        names = listed([each.name for each in (path, *rivals)])
        where = folder.relative_to(course.root)
        raise Unreadable(f"{names} hold different work; move all but one out of {where}")
    repairs = [] if path.name == master.path.name else [f"The notebook was called {path.name}."]
    repairs += [f"Ignored {cause}." for other, cause in causes.items() if other.suffix == ".ipynb"]
    earlier = _earlier_cells(course, assignment)
    cells = [replace(c, labels=(*c.labels, c.text_id)) if c.text_id in earlier else c for c in found[path]]
    return cells, tuple(repairs)


def without_spares(notebooks: Mapping[T, list[SubmittedCell]], master: Master) -> list[T]:
    """Return the first save of each different work: `blank, a, a again, b` gives `a, b`.

    Untouched copies are spare, and so are further saves of one work. If several remain, a person chooses.
    """
    if len(notebooks) < 2:
        return list(notebooks)
    texts = ["", *(released_source(master, cell) for cell in master.cells)]
    released = {text_id(ANSWER_LINE.sub("", text)) for text in texts}
    # Only release knows the text of a packed set-up cell, so lines that all its copies share count as given.
    setups = [set(_lines(cell)) for cells in notebooks.values() for cell in cells if _is_setup(cell)]

    def own_lines(cell: SubmittedCell, at: int) -> tuple[str, ...]:
        if _is_setup(cell):
            return tuple(line for line in _lines(cell) if not all(line in setup for setup in setups))
        is_badge = at < 3 and cell.cell_type != "code" and "//colab.research.google.com" in cell.source
        is_given = is_badge or cell.is_as_released or text_id(ANSWER_LINE.sub("", cell.source)) in released
        return () if is_given else _lines(cell)

    works: dict[tuple[str, ...], T] = {}
    for name, cells in notebooks.items():
        work = tuple(line for at, cell in enumerate(cells) for line in own_lines(cell, at))
        works.setdefault(work, name)
    return [name for work, name in works.items() if work] or list(works.values())


def _without_payload(cell: SubmittedCell) -> SubmittedCell:
    """Return a cell without its packed code.

    That code is most of a notebook's text, and the master's set-up cell is run in its place.
    """
    if PACKED_SIGN not in cell.source:
        return cell
    return replace(cell, source=_PAYLOAD.sub(f'{PACKED_SIGN}""', cell.source))


@lru_cache(maxsize=1)  # once for a class
def _earlier_cells(course: Course, assignment: str) -> set[str]:
    """Return the ids of cells that were once released and are no longer in the master."""
    return released_cells(course, assignment) - {cell.id for cell in course.master(assignment).cells}


def _is_setup(cell: SubmittedCell) -> bool:
    return PACKED_SIGN in cell.source and not ANSWER_LINE.search(cell.source)


def _lines(cell: SubmittedCell) -> tuple[str, ...]:
    """Return the lines by which two saves of a cell are compared.

    Editors strip trailing spaces and blank lines, and each release packs other bytes, so none of these count.
    """
    lines = cell.source.strip().splitlines()
    return tuple(line.rstrip() for line in lines if line.strip() and not line.startswith(PACKED_SIGN))
