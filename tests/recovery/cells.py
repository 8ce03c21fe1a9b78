"""A small master, and its cells as a student hands them in."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.course.master import read_master
from course_utils.course.released_text import released_source
from course_utils.intake.submission import SubmittedCell
from course_utils.student.checks.cell_runs import ANSWER_LINE
from tests.tiny import answer, checks, marks


def master_of(*cells):
    with tempfile.TemporaryDirectory() as course:
        folder = Path(course, "source", "small")
        folder.mkdir(parents=True)
        (folder / "small.ipynb").write_text(json.dumps({"cells": cells}))
        return read_master(folder)


def prose(name, text):
    return new_markdown_cell(text, metadata=marks(name))


def given(name, source, locked=False, tags=()):
    return new_code_cell(source, metadata={**marks(name, locked=locked), "tags": list(tags)})


MASTER = master_of(
    given("setup", "from course_utils.notebook import connect", locked=True),
    given("imports", "import math"),
    given("demo", "shown = 5", tags=["demo"]),
    prose("ask_gap", "### Exercise: gap\nSet `gap`."),
    answer("gap", "gap = math.sqrt(5)"),
    checks("gap", 1, 'check("gap", gap)', 'grade("gap", gap)'),
    given("values", "values = [4, 5]", locked=True),
    prose("ask_pair", "### Exercise: pair\nSet both."),
    answer("pair", "total = sum(values)\ntop = max(values)"),
    checks("pair", 2, 'check("pair", total, top)', 'grade("pair", total, top)'),
    given("own_data", "print('ours')", tags=["own-data"]),
    prose("ask_why", "### Written answer: why?"),
    new_markdown_cell("Because.", metadata=marks("why", grade=True, solution=True, points=2)),
    prose("end", "## Hand in"),
)
PLAIN = master_of(
    prose("ask", "Double it."),
    answer("double", "return 2 * x", "def double(x):\n", "    "),
    checks("double", 2, "assert double(1) == 2", "assert double(4) == 8"),
)
IDS = [cell.id for cell in MASTER.cells]
RELEASED = {cell.id: released_source(MASTER, cell) for cell in MASTER.cells}


def code(source, *labels):
    return SubmittedCell("code", source, labels, [])


def text(source, *labels):
    return SubmittedCell("markdown", source, labels, [])


def handed_in(master=MASTER, after=None, **sources):
    """The release, with new `sources` by id (None deletes a cell), and cells of their own `after` some."""
    cells = []
    for cell in master.cells:
        if (source := sources.get(cell.id, released_source(master, cell))) is not None:
            cells.append(SubmittedCell(cell.cell_type, source, (cell.id,), []))
        cells += (after or {}).get(cell.id, [])
    return cells


def stripped(cells):
    """Without metadata, a cell's only label is its answer line."""
    return [replace(cell, labels=tuple(ANSWER_LINE.findall(cell.source))) for cell in cells]
