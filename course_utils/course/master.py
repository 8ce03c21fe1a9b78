"""A master notebook, read as cells with roles."""

import ast
import json
import math
import re
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from . import numbering
from .errors import CourseError
from .key_numbers import filled_in, read_numbers
from .storage import digest

SETUP_SIGN = "from course_utils.notebook import"
IDENTITY = "identity"


class Role(StrEnum):
    """What a cell of a master is for."""

    TEXT = "text"
    SETUP = "set-up"
    GIVEN = "given"  # code that always runs
    DEMO = "demo"  # tagged so; the grader runs it only if an answer needs it
    OWN_DATA = "own-data"  # tagged so; the marker sees the outputs that the student saved
    ANSWER = "answer"
    WRITTEN = "written"  # marked by a person
    TASK = "task"  # nbgrader's: marked by a person, with no answer cell
    TEST = "test"


KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
GRADED = (Role.TEST, Role.WRITTEN, Role.TASK)


@dataclass(frozen=True, eq=False)
class Cell:
    """One cell of a master."""

    id: str  # the grade id if there is one; the release uses it as the cell id
    role: Role
    cell_type: str
    source: str
    points: float
    locked: bool
    section: str = ""  # the nearest `##` heading above
    title: str = ""  # the nearest heading of any level above
    grade_id: str = ""

    @cached_property
    def graded_call(self) -> tuple[str, list[str]] | None:
        """Return the exercise and the answer names in a test cell's `grade(...)`, if it has one."""
        found = re.search(r"^grade\(.*?\)", self.source, re.MULTILINE | re.DOTALL)
        if self.role is not Role.TEST or not found:
            return None
        try:
            exercise, *answers = ast.parse(found[0], mode="eval").body.args  # type: ignore[attr-defined]
            return ast.literal_eval(exercise), [answer.id for answer in answers]
        except (SyntaxError, ValueError, AttributeError):
            raise CourseError(f'Cell {self.id}: write the call as grade("exercise", name, ...).') from None

    @property
    def usual_check(self) -> str:
        """Return the call of `check` that a release has in this cell, as `ast.unparse` writes it."""
        exercise, names = self.graded_call or ("", [])
        return f"check({', '.join([repr(exercise), *names])})"


@dataclass(frozen=True, eq=False)
class Master:
    """An assignment's notebook, with its solutions and hidden tests."""

    assignment: str
    path: Path
    cells: tuple[Cell, ...]  # with the key's numbers, and the exercises' numbers and points, filled in
    as_written: tuple[Cell, ...]
    headings: list[numbering.Heading]
    writes: list[str]  # patterns for the files that running it leaves behind

    @property
    def course_root(self) -> Path:
        return self.path.parents[2]

    @property
    def title(self) -> str:
        return next((cell.title for cell in self.cells if cell.title), self.assignment)

    @property
    def max_score(self) -> float:
        return sum(cell.points for cell in self.cells)

    @cached_property
    def has_key(self) -> bool:
        """Whether it has our set-up cell, and so declares its exercises in a key."""
        return any(cell.role is Role.SETUP for cell in self.cells)

    @cached_property
    def tests(self) -> dict[str, Cell]:
        """Return the test cell of each declared exercise."""
        return {cell.graded_call[0]: cell for cell in self.cells if self.has_key and cell.graded_call}

    @cached_property
    def answer_names(self) -> list[str]:
        """Return the names that students set as their answers, in the notebook's order."""
        return [name for cell in self.tests.values() if cell.graded_call for name in cell.graded_call[1]]

    def answers_for(self, graded: Cell) -> list[Cell]:
        """Return the cells in which a student answers what the cell `graded` gives points for."""
        if graded.role is not Role.TEST:
            return [graded] if graded.role is Role.WRITTEN else []
        answers: list[Cell] = []
        for cell in reversed(self.cells[: self.cells.index(graded)]):
            if cell.role is Role.ANSWER:
                answers.insert(0, cell)
            elif cell.role is Role.TEST and answers:
                break
        return answers

    def with_numbers(self, text: str) -> str:
        """Number the references in a text: `exercise #one_step` becomes `exercise 3`."""
        return numbering.with_numbers(text, self.headings)

    def files_named_in(self, text: str) -> list[Path]:
        """Return the files beside the master that `text` names. Any other may be a solution."""
        folder = self.path.parent

        def is_named(path: Path) -> bool:
            first = path.relative_to(folder).parts[0]
            name = re.escape(first.removesuffix(".py"))
            as_module = first.endswith(".py") or first != path.name
            pattern = rf"\b(import|from) {name}\b|[\"'/]{name}[\"'/]" if as_module else rf"(?<![\w-]){name}\b"
            return bool(re.search(pattern, text))

        return [
            path
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and path.suffix != ".ipynb"
            and not any(map(path.match, self.writes))
            and not any(name.startswith((".", "__")) for name in path.relative_to(folder).parts)
            and is_named(path)
        ]


def key_file(master: Master) -> Path:
    """Return the path of a master's key, which is in the course folder's `exercises/`."""
    return _key_beside(master.path)


def _key_beside(notebook: Path) -> Path:
    return notebook.parents[2] / "exercises" / f"{notebook.parent.name}.py"


def text_id(source: str) -> str:
    """Return the id of a released cell that has no grade id. It shows whether the text was edited."""
    return "c" + digest("".join(source.split()), 11)


def read_master(folder: Path) -> Master:
    """Read the one notebook in an assignment's folder, with its key's numbers filled in."""
    notebooks = sorted(folder.glob("*.ipynb"))
    if len(notebooks) != 1:
        raise CourseError(f"{folder} holds {len(notebooks)} notebooks; give each assignment exactly one.")
    [path] = notebooks
    try:
        notebook = json.loads(path.read_bytes())
        written = _with_ids(path, [_cell(raw) for raw in notebook["cells"]])
        writes = list(notebook.get("metadata", {}).get("course", {}).get("writes", []))
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(f"{path} is not a readable notebook ({error}).") from error
    numbers = read_numbers(_key_beside(path))
    filled = [
        replace(c, source=filled_in(c.source, c.cell_type == "code", numbers, path.name)) for c in written
    ]
    prose = {at: cell.source for at, cell in enumerate(filled) if cell.role is Role.TEXT}
    headings = [heading for at, text in prose.items() for heading in numbering.headings_in(at, text)]
    as_written = _under_headings(written, headings)
    for cell in as_written:
        _require_id_and_points(path, cell)
    cells = _under_headings(_with_ids(path, _numbered(filled, headings)), headings)
    return Master(path.parent.name, path, cells, as_written, headings, writes)


def _cell(raw: dict[str, Any]) -> Cell:
    source = "".join(raw["source"])
    marks = raw["metadata"].get("nbgrader", {})
    role = _role(raw, source, marks)
    try:
        points = float(marks.get("points", 0)) if role in GRADED else 0.0
    except (TypeError, ValueError):
        points = math.nan
    locked = role is Role.TEST or bool(marks.get("locked"))
    return Cell("", role, raw["cell_type"], source, points, locked, grade_id=marks.get("grade_id") or "")


def _with_ids(path: Path, cells: list[Cell]) -> list[Cell]:
    """Give each cell its grade id, or else a unique id from its text."""
    named: dict[str, Cell] = {}
    for cell in cells:
        name = cell.grade_id or text_id(cell.source)
        if name in named and cell.grade_id:
            raise CourseError(f"{path.name}: two cells have the grade id {name!r}. Rename one.")
        while name in named:
            name += "-"
        named[name] = replace(cell, id=name)
    return list(named.values())


def _require_id_and_points(path: Path, cell: Cell) -> None:
    where = f"{path.name}: the {cell.role} cell under {cell.title!r}"
    if cell.role in (*GRADED, Role.ANSWER) and not re.fullmatch(r"[\w-]+", cell.grade_id, re.ASCII):
        raise CourseError(
            f"{where} needs an ID of letters, digits, - and _. Give it one in the Create Assignment panel."
        )
    if not 0 <= cell.points < math.inf:
        raise CourseError(
            f"{where} needs a number of points, 0 or more. Set it in the Create Assignment panel."
        )


def _numbered(cells: list[Cell], headings: list[numbering.Heading]) -> list[Cell]:
    """Write each exercise's number and points into its heading, and into references to it."""
    numbering.number(headings)
    for at, cell in enumerate(cells):
        if cell.grade_id and (question := numbering.question_above(headings, at)):
            question.ids += [cell.grade_id, *re.findall(r"""(?m)^grade\(\s*["']([\w-]+)""", cell.source)]
            if cell.role in GRADED:
                question.points = (question.points or 0) + cell.points
    texts = [cell.source for cell in cells]
    for heading in reversed(headings):
        if heading.is_question:
            text, (start, end) = texts[heading.cell], heading.span
            texts[heading.cell] = text[:start] + heading.released + text[end:]
    return [
        replace(cell, source=numbering.with_numbers(text, headings))
        for cell, text in zip(cells, texts, strict=True)
    ]


def _under_headings(cells: list[Cell], headings: list[numbering.Heading]) -> tuple[Cell, ...]:
    """Give each cell the section and the title that it stands under."""
    placed = []
    waiting = headings[::-1]
    section = title = ""
    for at, cell in enumerate(cells):
        while waiting and waiting[-1].cell == at:
            heading = waiting.pop()
            title = heading.title
            section = title if heading.level <= 2 else section
        placed.append(replace(cell, section=section, title=title))
    return tuple(placed)


def _role(raw: dict[str, Any], source: str, marks: dict[str, Any]) -> Role:
    if marks.get("task"):
        return Role.TASK
    if marks.get("solution"):
        return Role.WRITTEN if marks.get("grade") else Role.ANSWER
    if raw["cell_type"] != "code":
        return Role.TEXT
    if marks.get("grade"):
        return Role.TEST
    if SETUP_SIGN in source:
        return Role.SETUP
    tags = raw["metadata"].get("tags", [])
    return next((role for role in (Role.OWN_DATA, Role.DEMO) if role in tags), Role.GIVEN)
