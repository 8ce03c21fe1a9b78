"""Read a student's notebook as untrusted text: its cells, whose it is, and which assignment."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from ..course.errors import Unreadable
from ..course.master import IDENTITY, Master, Role, text_id
from ..student.checks.cell_runs import ANSWER_LINE

MAX_NOTEBOOK_BYTES = 30_000_000
MAX_ESCAPED_BYTES = 3 * MAX_NOTEBOOK_BYTES  # the most that `normalised` makes of that
MAX_CELLS = 2_000
MAX_SOURCE_CHARACTERS = 2_000_000


@dataclass(frozen=True)
class SubmittedCell:
    """One cell of a notebook that was handed in."""

    cell_type: str
    source: str
    labels: tuple[str, ...]  # every id that the cell carries, the most trustworthy first
    outputs: list[Any]

    @cached_property
    def text_id(self) -> str:
        """The id that follows from the cell's text."""
        return text_id(self.source)

    @property
    def is_as_released(self) -> bool:
        """Whether this is a released cell, perhaps from another release, that has not been edited."""
        return self.text_id in self.labels


def read_cells(content: bytes) -> list[SubmittedCell]:
    """Return a notebook's cells, or raise Unreadable with the reason."""
    cells = [_cell(raw) for raw in _parse(content)["cells"] if isinstance(raw, dict)]
    if not cells:
        raise Unreadable("the notebook has no cells")
    if sum(len(cell.source) for cell in cells) > MAX_SOURCE_CHARACTERS:
        raise Unreadable(f"the notebook's cells hold more than {MAX_SOURCE_CHARACTERS:,} characters")
    return cells


def normalised(content: bytes) -> bytes:
    """Return the same notebook as plain ASCII JSON, which any tool can read. Ledgers hold its digest."""
    return json.dumps(_parse(content), separators=(",", ":")).encode()


def identity(cells: list[SubmittedCell]) -> tuple[str, str]:
    """Return the typed name and ID: `student_name = "Ada"` and `student_id = 7` give `Ada` and `7`."""
    code = "\n".join(cell.source for cell in cells)

    def typed(name: str) -> str:
        pattern = rf"""^{name}[ \t]*=[ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s#"'][^#\n]*))"""
        values = ["".join(found).strip() for found in re.findall(pattern, code, re.MULTILINE)]
        return next((value for value in reversed(values) if value), "")[:100]

    return typed("student_name"), typed("student_id")


def check_assignment(cells: list[SubmittedCell], master: Master, others: Iterable[Master]) -> None:
    """Raise unless this is `master`'s notebook, going by ids, texts and names such as `gap = 2`."""
    signs = {label for cell in cells for label in (*cell.labels, cell.text_id)}
    code = "\n".join(cell.source for cell in cells if cell.cell_type == "code")
    signs |= set(re.findall(r"""^(?:def |check\(["'])?(\w+)(?:["'(]|[ \t]*=)""", code, re.MULTILINE))

    def likeness(candidate: Master) -> int:
        return len(signs & _signs(candidate))

    closest = max([master, *others], key=likeness)
    if closest.assignment != master.assignment and likeness(closest) >= 3:
        raise Unreadable(f"this is the notebook of {closest.assignment}, not of {master.assignment}")
    if likeness(master) < max(1, len(master.cells) // 12):
        raise Unreadable(f"this notebook does not look like {master.assignment}")


def as_text(value: Any) -> str:
    """Return a notebook's text, which is stored as one string or as a list of lines."""
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str)).encode(errors="replace").decode()


@lru_cache(maxsize=32)
def _signs(master: Master) -> set[str]:
    """Return the cell ids, texts' ids and answer names by which a master's notebook is recognised."""
    own = [cell for cell in master.cells if cell.id != IDENTITY and cell.role is not Role.SETUP]
    return {cell.id for cell in own} | {text_id(cell.source) for cell in own} | set(master.answer_names)


def _parse(content: bytes) -> dict[str, Any]:
    """Return a notebook's JSON, or raise Unreadable if it is too large or is no notebook."""
    # An escape such as \u2588 counts as two bytes, so that our ASCII copy is no larger than its original.
    if len(content) - 4 * content.count(b"\\u") > MAX_NOTEBOOK_BYTES or len(content) > MAX_ESCAPED_BYTES:
        raise Unreadable(f"the file is larger than {MAX_NOTEBOOK_BYTES // 1_000_000} MB")
    try:
        notebook = json.loads(content)
    except RecursionError:
        raise Unreadable("the file is nested too deeply to be a notebook") from None
    except ValueError:
        raise Unreadable(_what_else(content)) from None
    if not isinstance(notebook, dict) or not isinstance(notebook.get("cells"), list):
        raise Unreadable("the file is JSON, but not a Jupyter notebook of format 4")
    if len(notebook["cells"]) > MAX_CELLS:
        raise Unreadable(f"the notebook has more than {MAX_CELLS:,} cells")
    return notebook


def _what_else(content: bytes) -> str:
    """Say what a file that is not JSON seems to be: `%PDF-1.7` gives `the file is a PDF, not a notebook`."""
    start = content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n")
    causes = {
        b"{": "the notebook is cut short or damaged",
        b"%PDF": "the file is a PDF, not a notebook",
        b"PK": "the file is an archive or an Office document, not a notebook",
        b"<": "the file is a web page, not a notebook",
    }
    other = "the file is not a notebook (it may be a script or plain text)" if start else "the file is empty"
    return next((cause for sign, cause in causes.items() if start.startswith(sign)), other)


def _cell(raw: dict[str, Any]) -> SubmittedCell:
    source = as_text(raw.get("source")).replace("\r\n", "\n")
    metadata = _mapping(raw.get("metadata"))
    ids = [_mapping(metadata.get("nbgrader")).get("grade_id"), metadata.get("id"), raw.get("id")]
    labels = [*ANSWER_LINE.findall(source), *(label for label in ids if isinstance(label, str))]
    outputs = raw["outputs"] if isinstance(raw.get("outputs"), list) else []
    return SubmittedCell(str(raw.get("cell_type")), source, tuple(labels), outputs)


def _mapping(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}
