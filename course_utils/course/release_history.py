"""The cells of every release so far, so that our earlier words are never taken for a student's."""

import json
from contextlib import suppress

from .folder import Course
from .master import text_id
from .released_text import PACKED_SIGN
from .storage import write_if_changed

FILE = ".cells-released"  # beside the released notebook: a digest of each cell's text, one to a line


def released_cells(course: Course, assignment: str) -> set[str]:
    folder, ids = course.folder("release", assignment), set()
    with suppress(OSError, ValueError):
        ids |= set((folder / FILE).read_text("ascii").split())
    with suppress(OSError, ValueError, KeyError, TypeError):
        cells = json.loads((folder / course.master(assignment).path.name).read_bytes())["cells"]
        ids |= {text_id(text) for cell in cells if PACKED_SIGN not in (text := "".join(cell["source"]))}
    return ids


def remember_release(course: Course, assignment: str) -> None:
    """Call it before a release replaces the one that is there, and after."""
    lines = "".join(f"{name}\n" for name in sorted(released_cells(course, assignment)))
    write_if_changed(course.folder("release", assignment, FILE), lines.encode())
