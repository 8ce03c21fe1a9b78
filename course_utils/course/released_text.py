"""The text of a cell as students get it, and the record of every cell that was ever released."""

import json
import re
import textwrap
from contextlib import suppress

from ..student.checks.cell_runs import answer_line
from .folder import Course
from .master import Cell, Master, Role, text_id
from .storage import write_if_changed

PACKED_SIGN = "_PACKED = "  # starts the line of a set-up cell that holds the packed code
TEXT_STUB = "*Double-click here and replace this line with your answer.*"
_SOLUTION = re.compile(r"^([ \t]*)[^\n]*BEGIN SOLUTION[^\n]*\n(.*?)^[^\n]*END SOLUTION[^\n]*", re.M | re.S)
_SECRET = re.compile(r"^[^\n]*BEGIN (HIDDEN TESTS|MARK SCHEME).*?END \1[^\n]*\n?", re.M | re.S)
HISTORY_FILE = ".cells-released"  # beside the released notebook: a digest of each cell's text, one to a line


def released_source(master: Master, cell: Cell) -> str:
    """The text that a student gets in this cell; the set-up cell is packed afterwards."""
    if cell.role not in (Role.ANSWER, Role.WRITTEN):
        return without_secrets(cell)
    line = answer_line(cell.id, cell.cell_type)
    whole = cell.source if _SOLUTION.search(cell.source) else f"BEGIN SOLUTION\n{cell.source}\nEND SOLUTION"
    if cell.cell_type != "code":
        return f"{line}\n{_SOLUTION.sub(TEXT_STUB, whole)}"
    return f"{line}\n{_SOLUTION.sub(lambda region: _code_stub(master, region), whole)}"


def without_secrets(cell: Cell) -> str:
    return _SECRET.sub("", cell.source).rstrip("\n")


def solved_source(cell: Cell) -> str:
    """The cell as a student with the right answer would have it."""
    return _SOLUTION.sub(lambda region: region[2].rstrip("\n"), cell.source)


def solutions_of(cell: Cell) -> list[str]:
    if cell.role not in (Role.ANSWER, Role.WRITTEN):
        return [region[0] for region in _SECRET.finditer(cell.source)]
    return [region[2] for region in _SOLUTION.finditer(cell.source)] or [cell.source]


def _code_stub(master: Master, region: re.Match[str]) -> str:
    indent, solution = region[1], textwrap.dedent(region[2])
    if not master.has_key:
        lines = ["# YOUR CODE HERE", "raise NotImplementedError()"]
    elif indent and re.search(r"^return\b", solution, re.MULTILINE):
        lines = ["return ..."]
    else:
        targets = " ".join(re.findall(r"^(?:def )?([\w, ]+?) *(?:=|(?<=\w)\(.*:$)", solution, re.MULTILINE))
        names = [name for name in master.answer_names if re.search(rf"\b{name}\b", targets)]
        lines = [f"{name} = ..." for name in names] or ["..."]
    return "\n".join(indent + line for line in lines)


def released_cells(course: Course, assignment: str) -> set[str]:
    folder, ids = course.folder("release", assignment), set()
    with suppress(OSError, ValueError):
        ids |= set((folder / HISTORY_FILE).read_text("ascii").split())
    with suppress(OSError, ValueError, KeyError, TypeError):
        cells = json.loads((folder / course.master(assignment).path.name).read_bytes())["cells"]
        ids |= {text_id(text) for cell in cells if PACKED_SIGN not in (text := "".join(cell["source"]))}
    return ids


def remember_release(course: Course, assignment: str) -> None:
    """Call it before a release replaces the one that is there, and after."""
    lines = "".join(f"{name}\n" for name in sorted(released_cells(course, assignment)))
    write_if_changed(course.folder("release", assignment, HISTORY_FILE), lines.encode())
