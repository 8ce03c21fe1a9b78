"""The text of a cell as students get it, and the record of every cell that was ever released."""

import json
import re
import textwrap
from contextlib import suppress

from ..student.checks.cell_runs import answer_line
from .folder import Course
from .master import Cell, Master, Role, text_id
from .statements import read_code
from .storage import write_if_changed

PACKED_SIGN = "_PACKED = "  # starts the line of a set-up cell that holds the packed code
TEXT_STUB = "*Double-click here and replace this line with your answer.*"
_SOLUTION = re.compile(r"^([ \t]*)[^\n]*BEGIN SOLUTION[^\n]*\n(.*?)^[^\n]*END SOLUTION[^\n]*", re.M | re.S)
_SECRET = re.compile(r"^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*\n?", re.M | re.S)
HISTORY_FILE = ".cells-released"  # beside the released notebook: a digest of each cell's text, one to a line


def released_source(master: Master, cell: Cell) -> str:
    """Return the text that a student gets in this cell. The set-up cell is packed afterwards."""
    if cell.role not in (Role.ANSWER, Role.WRITTEN):
        return without_secrets(cell)
    line = answer_line(cell.id, cell.cell_type)
    whole = cell.source if _SOLUTION.search(cell.source) else f"BEGIN SOLUTION\n{cell.source}\nEND SOLUTION"
    if cell.cell_type != "code":
        return f"{line}\n{_SOLUTION.sub(TEXT_STUB, whole)}"
    return f"{line}\n{_SOLUTION.sub(lambda region: _code_stub(master, region), whole)}"


def without_secrets(cell: Cell) -> str:
    """Return the cell's text without hidden tests or a mark scheme."""
    return _SECRET.sub("", cell.source).rstrip("\n")


def solved_source(cell: Cell) -> str:
    """Return the cell's text as a student with the right answer would have it."""
    return _SOLUTION.sub(lambda region: region[2].rstrip("\n"), cell.source)


def solutions_of(cell: Cell) -> list[str]:
    """Return the pieces of the cell that students must not get."""
    if cell.role not in (Role.ANSWER, Role.WRITTEN):
        return [region[0] for region in _SECRET.finditer(cell.source)]
    return [region[2] for region in _SOLUTION.finditer(cell.source)] or [cell.source]


def _code_stub(master: Master, region: re.Match[str]) -> str:
    """Return what stands in a solution's place: dots that run, so that "Run all" goes on."""
    indent, solution = region[1], textwrap.dedent(region[2])
    if not master.has_key:
        lines = ["# YOUR CODE HERE", "raise NotImplementedError()"]
    elif indent and re.search(r"^return\b", solution, re.MULTILINE):
        lines = ["return ..."]
    else:
        bound = {name for each in read_code(solution).statements for name in each.binds - each.changes}
        names = [name for name in master.answer_names if name in bound]
        lines = [f"{name} = ..." for name in names] or ["..."]
    return "\n".join(indent + line for line in lines)


def released_cells(course: Course, assignment: str) -> set[str]:
    """Return the text id of each cell ever released, so that our earlier words never pass for a student's."""
    folder = course.folder("release", assignment)
    ids: set[str] = set()
    with suppress(OSError, ValueError):
        ids |= set((folder / HISTORY_FILE).read_text("ascii").split())
    with suppress(OSError, ValueError, KeyError, TypeError):
        cells = json.loads((folder / course.master(assignment).path.name).read_bytes())["cells"]
        ids |= {text_id(text) for cell in cells if PACKED_SIGN not in (text := "".join(cell["source"]))}
    return ids


def remember_release(course: Course, assignment: str) -> None:
    """Add the released notebook's cells to the record. Call it before replacing the notebook, and after."""
    lines = "".join(f"{name}\n" for name in sorted(released_cells(course, assignment)))
    write_if_changed(course.folder("release", assignment, HISTORY_FILE), lines.encode())
