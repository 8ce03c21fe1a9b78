"""Stamps: digests that say whether a stored score is still true of the submission and the tests."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from sqlalchemy import update

from ..course import supporting_files
from ..course.drawn_numbers import read_drawn
from ..course.folder import Course
from ..course.master import Master, Role, key_file
from ..course.paths import PACKAGE
from ..course.released_text import released_source
from ..course.statements import read_code, syntax_tree
from ..course.storage import digest_of_all, read_record
from ..course.supporting_files import files_needed
from ..intake.find_notebook import first_bytes, submitted_files
from ..intake.ledger import read_receipt
from .database import RESULTS, connected, row_of
from .typed_ids import id_claims

_HOMES_OF_ORACLES = ("exercises/", "helpers/", "course_utils/exercises/")
_DECLARING = [f"course_utils/exercises/{name}.py" for name in ("__init__", "declare")]
NO_NOTEBOOK = ":none"  # ends the stamp of a file that could not be read, so has nothing in autograded/
TRY_AGAIN = ":again"  # ends a stamp that must never pass for unchanged
# For each declaring word, the arguments that are only ever shown to people: by position and by name.
_SHOWN: dict[str, set[int | str]] = {
    "Exercise": {1, "objective", 3, "hints"},
    "Written": {1, "objective", 2, "rubric"},
    "Criterion": {0, "points", 1, "looks_for", 2, "has", 3, "lacks"},
    "Mistake": {1, "message"},
    "AlsoRight": {1, "note"},
    "Lesson": {"objectives", "error_notes", "libraries"},
}
SEALS_FILE = ".archived-scores.json"


class Stamper:
    """Makes the stamps of one assignment's submissions.

    A stamp is `content:details`. If the content changes, the score is out of date. If only the details do,
    the score stands, and the next run grades the work again.
    """

    def __init__(self, course: Course, assignment: str, tests: str = "") -> None:
        """If `tests` is given, it takes the place of the digest of the master and the key."""
        self._course, self._assignment = course, assignment
        master = course.master(assignment)
        key = _key_files(master)
        files = supporting_files.for_solutions(master).values()
        self._tests = tests or _what_decides_scores(master, key)
        self._claims = id_claims(course, assignment)
        texts = [cell.source for cell in master.cells]
        self._prose = digest_of_all([*texts, *(path.read_bytes() for path in (*key, *files))])

    def content(self, student: str) -> str:
        """Return a digest of all that decides the student's score: the tests, their files and their ID."""
        folder = self._course.folder("submitted", student, self._assignment)
        files = (digest_of_all([first_bytes(path)]) for path in submitted_files(folder))
        claim = [repr(self._claims[student])] if student in self._claims else []
        return digest_of_all([self._tests, read_receipt(folder).problem, *files, *claim])

    def whole(self, student: str) -> str:
        """Return the whole stamp. Its details are the tools, the prose, the limits and the receipt."""
        folder = self._course.folder("submitted", student, self._assignment)
        limits = vars(self._course.limits) | {"sandbox": None}
        details = [_tools(), self._prose, repr(limits), repr(read_receipt(folder))]
        return f"{self.content(student)}:{digest_of_all(details)}"


def content_of(stamp: str) -> str:
    """Return the part of a stamp that decides whether its score is current."""
    return stamp.partition(":")[0]


def restamp(course: Course, assignment: str, stamps: dict[str, str]) -> None:
    """Replace these students' stamps, and leave their scores as they are."""
    with connected(course) as db:
        for student, stamp in stamps.items():
            db.execute(update(RESULTS).where(row_of(RESULTS, assignment, student)).values(stamp=stamp))


def words_of_key(master: Master) -> str:
    """Return a digest of all that a rubric can be made from."""
    cells = (f"{cell.id} {cell.points} {cell.source}" for cell in master.cells)
    return digest_of_all([*cells, *(path.read_bytes() for path in _key_files(master))])


def _what_decides_scores(master: Master, key: list[Path]) -> str:
    """Return a digest of the code and points, the key, and the files that the code uses."""
    code = "\n".join(cell.source for cell in master.cells if cell.cell_type == "code")
    used = master.files_named_in(code)
    files = [
        path
        for name, path in supporting_files.for_grading(master).items()
        if path in used or name.startswith("helpers/")
    ]
    contents = (
        _without_prose(path.read_text("utf-8", "replace")) if path.suffix == ".py" else path.read_bytes()
        for path in (*key, *files)
    )
    return digest_of_all([*_deciding_cells(master), *contents, str(read_drawn(master).term)])


def _key_files(master: Master) -> list[Path]:
    """Return the key's path, and those of the oracles that it imports."""

    def holds_oracles(name: str) -> bool:
        return name.startswith(_HOMES_OF_ORACLES) and name not in _DECLARING

    key = [path for path in [key_file(master)] if path.is_file()]
    imported = files_needed(
        [path.read_text("utf-8", "replace") for path in key], master.course_root, holds_oracles
    )
    return [*key, *(path for name, path in imported.items() if holds_oracles(name))]


@cache
def _tools() -> str:
    return digest_of_all(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))


def _deciding_cells(master: Master) -> Iterator[str]:
    """Yield the cells that can decide a score, last first. Solutions and unused demos cannot."""
    needed: set[str] = set()
    for cell in reversed(master.as_written):
        if cell.role is Role.TEXT:
            continue
        code = cell.source if cell.cell_type == "code" else ""
        statements = read_code(code).statements
        if cell.role in (Role.DEMO, Role.OWN_DATA) and not any(each.binds & needed for each in statements):
            continue
        needed.update(*(each.needs | each.needs_later for each in statements))
        if code and cell.role in (Role.ANSWER, Role.WRITTEN):
            code = released_source(master, cell)
        yield repr((cell.grade_id, cell.role.value, cell.points, cell.locked, _without_prose(code)))


@lru_cache(maxsize=1024)
def _without_prose(code: str) -> str:
    """Drop comments, hints, rubrics and messages: `Written("why", 1, ["ok"])` gives `Written('why')`."""
    if not (tree := syntax_tree(code)):
        return code
    for node in ast.walk(tree):
        match node:
            case ast.Module() | ast.FunctionDef() | ast.ClassDef() if ast.get_docstring(node) is not None:
                del node.body[0]
            case ast.ImportFrom(module="course_utils.exercises"):
                node.names = [each for each in node.names if each.name != "Criterion"]
            case ast.Call(func=ast.Name(id=word)) if word in _SHOWN:
                if not any(isinstance(value, ast.Starred) for value in node.args):
                    node.args = [value for at, value in enumerate(node.args) if at not in _SHOWN[word]]
                node.keywords = [each for each in node.keywords if each.arg not in _SHOWN[word]]
    return ast.unparse(tree)


@dataclass(frozen=True)
class ArchivedScores:
    """Which scores were current when a term was archived.

    They stay so, although a later release may change the shared oracles that the archived keys import.
    """

    seals: dict[str, dict[str, str]] = field(default_factory=dict)  # by assignment and student


def seal(course: Course, assignment: str, student: str, stamp: str) -> str:
    """Return a digest of a score's stamp and the student's files. Other work, or a regrade, changes it."""
    files = submitted_files(course.folder("submitted", student, assignment))
    return digest_of_all([stamp, *map(first_bytes, files)])


def read_seals(course: Course, assignment: str) -> dict[str, str]:
    """Return each student's seal. There are none outside an archive."""
    if_damaged = "Restore it from a backup, or delete it."
    return read_record(ArchivedScores, course.root / SEALS_FILE, if_damaged).seals.get(assignment, {})
