"""A notebook's solutions page. No test cell, hidden input or rubric goes into it."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ..course.master import GRADED, IDENTITY, Cell, Master, Role
from ..course.numbering import Heading, headings_in
from ..course.released_text import solved_source, without_secrets
from ..exercises.key import Key
from ..release.audit import never_shown, require_absent
from .answers import SpareNumbers, WorkedAnswer, on_numbers, on_public_inputs, render

_SOLVED = (Role.ANSWER, Role.WRITTEN)
_OPEN_SCHEME = ("a mark scheme that is not closed", "BEGIN MARK SCHEME")  # nbgrader writes it after `===`


@dataclass(frozen=True)
class PagePiece:
    """One cell as the solutions page shows it."""

    kind: str  # text, code, numbers, solution or essay
    text: str


@dataclass
class SolvedExercise:
    """An exercise on the solutions page. The last three fields are for a question on own numbers."""

    section: str
    title: str
    points: float
    pieces: list[PagePiece]
    answers: list[WorkedAnswer] = field(default_factory=list)
    numbers: dict[str, Any] = field(default_factory=dict)
    tables: dict[str, list[list[str]]] = field(default_factory=dict)
    working: list[str] = field(default_factory=list)


def solutions_page(key: Key, spare: SpareNumbers, is_team_work: bool) -> str:
    """Return a notebook's solutions page as HTML. Refuse a page that would give away a secret."""
    exercises = [_solved(key, cells, spare) for cells in _cells_by_exercise(key.master)]
    page = render("solutions.html", title=key.master.title, exercises=exercises, is_team_work=is_team_work)
    # Markdown changes a text on its way to the page, so look at both ends.
    texts = [html.unescape(page), *(piece.text for each in exercises for piece in each.pieces)]
    require_absent(key, [*never_shown(key), _OPEN_SCHEME], texts, "the solutions page")
    return page


def _cells_by_exercise(master: Master) -> Iterator[list[Cell]]:
    """Yield each exercise's cells, up to the cell that grades it or the heading that ends it."""
    cells: list[Cell] = []
    for cell in master.cells:
        if cell.role is Role.TEXT and headings_in(0, cell.source) and _has_answer(cells):
            yield cells
            cells = []
        cells.append(cell)
        if cell.role in GRADED:
            if _has_answer(cells):
                yield cells
            cells = []
    if _has_answer(cells):
        yield cells


def _has_answer(cells: list[Cell]) -> bool:
    return any(cell.role in (*_SOLVED, Role.TASK) and cell.id != IDENTITY for cell in cells)


def _solved(key: Key, cells: list[Cell], spare: SpareNumbers) -> SolvedExercise:
    """Return the exercise in `cells`, with its points, its solution and its worked answers."""
    master, last = key.master, cells[-1]
    # A further test of the same answer has no cells of its own, so its points go here.
    further = [c for c in master.cells if c.role is Role.TEST and set(master.answers_for(c)) & set(cells)]
    graded = [cell for cell in master.cells if cell is last or cell in further]
    title, task = _from_its_heading(cells)
    pieces = [piece for cell in task if (piece := _piece(cell))]
    solved = SolvedExercise(last.section, title, sum(cell.points for cell in graded), pieces)
    names = [name for name, test in master.tests.items() if test in graded]
    for name in names:
        if own := key.own.get(name):
            numbers = spare.for_solutions(own)
            solved.numbers = dict(zip(own.variants.names, numbers, strict=True))
            solved.tables = own.variants.tables
            solved.working = list(own.declared.working(*numbers))
            solved.answers += [on_numbers(master, own, part, numbers) for part in own.parts]
        else:
            solved.answers += [on_public_inputs(master, part) for part in key.exercises[name].parts]
    return solved


def _from_its_heading(cells: list[Cell]) -> tuple[str, list[Cell]]:
    """Return an exercise's title and the cells after it. The teaching before that stays in the notebook."""
    found: list[tuple[int, Heading]] = []
    for at, cell in enumerate(cells):
        if cell.role is Role.TEXT:
            found += [(at, heading) for heading in headings_in(at, without_secrets(cell))]
    if not found:
        return cells[-1].title, cells
    questions = [(at, heading) for at, heading in found if heading.is_question]
    at, heading = (questions or found)[-1]
    opening = replace(cells[at], source=without_secrets(cells[at])[heading.span[1] :])
    return replace(heading, number="", points=0).title, [opening, *cells[at + 1 :]]


def _piece(cell: Cell) -> PagePiece | None:
    """Return a cell as the page shows it, or None if the page leaves it out."""
    text = without_secrets(replace(cell, source=solved_source(cell))).strip("\n")
    if cell.role in (Role.SETUP, Role.TEST) or cell.id == IDENTITY or not text.strip():
        return None
    if cell.role in _SOLVED:
        return PagePiece("solution" if cell.cell_type == "code" else "essay", text)
    if cell.cell_type != "code":
        return PagePiece("text", text)
    return PagePiece("numbers" if re.search(r"\bown_numbers\(", text) else "code", text)
