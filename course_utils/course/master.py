"""A master notebook, read as cells with roles."""

import ast
import hashlib
import json
import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path
from typing import Any

from .errors import CourseError

SETUP_SIGN = "from course_utils.notebook import"
IDENTITY = "identity"


class Role(StrEnum):
    TEXT = "text"
    SETUP = "set-up"
    GIVEN = "given"  # code that always runs
    DEMO = "demo"  # tagged so; the grader runs it only if an answer needs it
    OWN_DATA = "own-data"  # tagged so; the marker sees the outputs that the student saved
    ANSWER = "answer"
    WRITTEN = "written"  # marked by a person
    TASK = "task"  # nbgrader's: marked by a person, with no answer cell
    TEST = "test"


@dataclass(frozen=True, eq=False)
class Cell:
    id: str  # the grade id if there is one; the release uses it as the cell id
    role: Role
    cell_type: str
    source: str
    points: float
    locked: bool
    section: str  # the nearest `##` heading above
    title: str  # the nearest heading of any level above

    @cached_property
    def graded_call(self) -> tuple[str, list[str]] | None:
        """The exercise and the answer names in a test cell's `grade(...)`. None for plain asserts."""
        found = re.search(r"^grade\(.*?\)", self.source, re.MULTILINE | re.DOTALL)
        if self.role is not Role.TEST or not found:
            return None
        try:
            exercise, *answers = ast.parse(found[0], mode="eval").body.args  # type: ignore[attr-defined]
            return ast.literal_eval(exercise), [answer.id for answer in answers]
        except (SyntaxError, ValueError, AttributeError):
            raise CourseError(f'Cell {self.id}: write the call as grade("exercise", name, ...).') from None


@dataclass(frozen=True, eq=False)
class Master:
    assignment: str
    path: Path
    cells: tuple[Cell, ...]

    @property
    def max_score(self) -> float:
        return sum(cell.points for cell in self.cells)

    @cached_property
    def has_key(self) -> bool:
        return any(cell.role is Role.SETUP for cell in self.cells)

    @cached_property
    def tests(self) -> dict[str, Cell]:
        """The test cell of each declared exercise."""
        return {cell.graded_call[0]: cell for cell in self.cells if self.has_key and cell.graded_call}

    @cached_property
    def answer_names(self) -> list[str]:
        return [name for cell in self.tests.values() if cell.graded_call for name in cell.graded_call[1]]

    def answers_for(self, graded: Cell) -> list[Cell]:
        """The cells in which a student answers what `graded` gives points for."""
        if graded.role is not Role.TEST:
            return [graded] if graded.role is Role.WRITTEN else []
        answers: list[Cell] = []
        for cell in reversed(self.cells[: self.cells.index(graded)]):
            if cell.role is Role.ANSWER:
                answers.insert(0, cell)
            elif cell.role is Role.TEST and answers:
                break
        return answers

    @cached_property
    def supporting_files(self) -> list[Path]:
        return self.files_named_in("\n".join(cell.source for cell in self.cells))

    def files_named_in(self, text: str) -> list[Path]:
        """Files beside the master that `text` uses. Any other may be a note or a solution, and stays home."""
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
            and not path.match("knn_results*.json")  # left by running the milestone's master
            and not any(name.startswith((".", "__")) for name in path.relative_to(folder).parts)
            and is_named(path)
        ]


def text_id(source: str) -> str:
    """The id of a released cell that has no grade id. It shows whether the cell has been edited since."""
    return "c" + hashlib.sha256("".join(source.split()).encode(errors="replace")).hexdigest()[:11]


def read_master(folder: Path) -> Master:
    notebooks = sorted(folder.glob("*.ipynb"))
    if len(notebooks) != 1:
        raise CourseError(f"{folder} holds {len(notebooks)} notebooks; give each assignment exactly one.")
    try:
        raw_cells = json.loads(notebooks[0].read_bytes())["cells"]
    except (ValueError, KeyError, TypeError) as error:
        raise CourseError(f"{notebooks[0]} is not a readable notebook ({error}).") from error

    cells: dict[str, Cell] = {}
    section = title = ""
    for raw in raw_cells:
        source = "".join(raw["source"])
        marks = raw["metadata"].get("nbgrader", {})
        role = _role(raw, source, marks)
        if role is Role.TEXT:
            for level, heading in re.findall(
                r"^(#+) +(.+)", re.sub(r"(?s)```.*?```", "", source), re.MULTILINE
            ):
                title = heading.strip()
                section = title if len(level) <= 2 else section
        needs_id = any(marks.get(kind) for kind in ("solution", "grade", "task"))
        if needs_id and not re.fullmatch(r"[\w-]+", marks.get("grade_id") or "", re.ASCII):
            raise CourseError(
                f"{notebooks[0].name}: the {role} cell under {title!r} needs an ID "
                "of letters, digits, - and _. Give it one in the Create Assignment panel."
            )
        name = marks.get("grade_id") or text_id(source)
        if name in cells and marks.get("grade_id"):
            raise CourseError(f"{notebooks[0].name}: two cells have the grade id {name!r}. Rename one.")
        while name in cells:
            name += "-"
        points = float(marks.get("points", 0)) if role in (Role.TEST, Role.WRITTEN, Role.TASK) else 0.0
        locked = role is Role.TEST or bool(marks.get("locked"))
        cells[name] = Cell(name, role, raw["cell_type"], source, points, locked, section, title)
    return Master(folder.name, notebooks[0], tuple(cells.values()))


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
