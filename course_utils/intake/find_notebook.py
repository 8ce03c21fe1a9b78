"""The files in a student's folder under `submitted/`, and the notebook among them, whatever it is called."""

import re
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ..course.errors import Unreadable
from ..course.folder import Course
from ..course.release_history import released_cells
from ..course.released_text import PACKED_SIGN
from ..student.words import listed
from .receipt import FILE_NAME, TIMESTAMP, read_receipt
from .spare_copies import without_spares
from .submission import MAX_ESCAPED_BYTES, MAX_NOTEBOOK_BYTES, SubmittedCell, check_assignment, read_cells

MAX_FILES = 200
_PAYLOAD = re.compile(rf'{PACKED_SIGN}"[\w+/=]*"', re.ASCII)


def submitted_files(folder: Path) -> list[Path]:
    """The student's own, notebooks first. Links are never followed."""
    files = [
        path
        for path in folder.rglob("*")
        if path.name not in (FILE_NAME, TIMESTAMP) and not path.is_symlink() and path.is_file()
        if not any(name.startswith((".", "__")) for name in path.relative_to(folder).parts)
    ]
    return sorted(files, key=lambda path: (path.suffix.lower() != ".ipynb", path))[:MAX_FILES]


def first_bytes(path: Path, limit: int = MAX_NOTEBOOK_BYTES) -> bytes:
    """The whole file, or enough of it to know that it is too large."""
    with path.open("rb") as file:
        return file.read(min(path.stat().st_size, limit) + 1)


def pick_notebook(
    course: Course, assignment: str, student: str
) -> tuple[list[SubmittedCell], tuple[str, ...]]:
    """Its cells, and what had to be repaired to get them."""
    folder = course.folder("submitted", student, assignment)
    if problem := read_receipt(folder).problem:
        raise Unreadable(problem)
    master, others = course.master(assignment), course.readable_masters()
    found, causes = {}, {}
    for path in submitted_files(folder):
        try:
            cells = read_cells(first_bytes(path, MAX_ESCAPED_BYTES))
            cells = list(map(_without_payload, cells)) if master.has_key else cells
            check_assignment(cells, master, others)
            found[path] = cells
        except (Unreadable, OSError) as cause:
            causes[path] = f"{path.name}: {cause}"
    if not found:
        raise Unreadable(next(iter(causes.values()), "the folder holds no file (links are not followed)"))
    # Reversed, so that `x.ipynb` stands for its copy `x (1).ipynb`.
    path, *rivals = sorted(without_spares(dict(reversed(found.items())), master))
    if rivals:
        names, where = listed([each.name for each in (path, *rivals)]), folder.relative_to(course.root)
        raise Unreadable(f"{names} hold different work; move all but one out of {where}")
    repairs = [] if path.name == master.path.name else [f"The notebook was called {path.name}."]
    repairs += [f"Ignored {cause}." for other, cause in causes.items() if other.suffix == ".ipynb"]
    earlier = _earlier_cells(course, assignment)
    cells = [replace(c, labels=(*c.labels, c.text_id)) if c.text_id in earlier else c for c in found[path]]
    return cells, tuple(repairs)


def _without_payload(cell: SubmittedCell) -> SubmittedCell:
    """The packed code is most of a notebook's text, and the master's set-up cell is run in its place."""
    if PACKED_SIGN not in cell.source:
        return cell
    return replace(cell, source=_PAYLOAD.sub(f'{PACKED_SIGN}""', cell.source))


@lru_cache(maxsize=1)  # once for a class
def _earlier_cells(course: Course, assignment: str) -> set[str]:
    return released_cells(course, assignment) - {cell.id for cell in course.master(assignment).cells}
