"""Stamps: digests that say whether a stored score is still true of the submission and the tests."""

import ast
import hashlib
import re
import symtable
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path

from ..course import supporting_files
from ..course.drawn_numbers import read_drawn
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.master import Master, Role, key_file
from ..course.paths import PACKAGE
from ..course.released_text import released_source
from ..course.storage import from_json
from ..course.supporting_files import files_needed
from ..intake import ledger as receipt
from ..intake.find_notebook import first_bytes, submitted_files
from .typed_ids import id_claims

_DECLARING = [f"course_utils/exercises/{name}.py" for name in ("__init__", "declare", "rubric")]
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
_MAGIC = re.compile(r"(?m)^([ \t]*(?:\w+ *= *)?)([%!](?!=| ).*)")
SEALS_FILE = ".archived-scores.json"


class Stamper:
    """A stamp is `content:tools`. A change of content outdates a score; the rest only calls for a regrade."""

    def __init__(self, course: Course, assignment: str, tests: str = "") -> None:
        """`tests` stands in for the fingerprint of today's master and key."""
        self._course, self._assignment = course, assignment
        master = course.master(assignment)
        key, files = _key_files(master), supporting_files.for_solutions(master).values()
        self._tests = tests or _what_decides_scores(master, key)
        self._claims = {} if tests else id_claims(course, assignment)
        texts = [cell.source for cell in master.cells]
        self._prose = digest([*texts, *(path.read_bytes() for path in (*key, *files))])

    def content(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        files = (digest([first_bytes(path)]) for path in submitted_files(folder))
        claim = [repr(self._claims[student])] if student in self._claims else []
        return digest([self._tests, receipt.read_receipt(folder).problem, *files, *claim])

    def whole(self, student: str) -> str:
        folder = self._course.folder("submitted", student, self._assignment)
        limits = vars(self._course.limits) | {"sandbox": None}
        details = [_tools(), self._prose, repr(limits), repr(receipt.read_receipt(folder))]
        return f"{self.content(student)}:{digest(details)}"


def content_of(stamp: str) -> str:
    return stamp.partition(":")[0]


def words_of_key(master: Master) -> str:
    """It changes with whatever a rubric can be made from."""
    cells = (f"{cell.id} {cell.points} {cell.source}" for cell in master.cells)
    return digest([*cells, *(path.read_bytes() for path in _key_files(master))])


def _what_decides_scores(master: Master, key: list[Path]) -> str:
    """The code and points, the key, and the files that the code uses."""
    code = "\n".join(cell.source for cell in master.cells if cell.cell_type == "code")
    used = master.files_named_in(code)
    files = [
        path
        for name, path in supporting_files.for_grading(master).items()
        if path in used or name.startswith("helpers/")
    ]
    contents = (
        without_prose(path.read_text("utf-8", "replace")) if path.suffix == ".py" else path.read_bytes()
        for path in (*key, *files)
    )
    return digest([*deciding_cells(master), *contents, str(read_drawn(master).term)])


def _key_files(master: Master) -> list[Path]:
    """The key, and the oracles that it imports."""

    def holds_oracles(name: str) -> bool:
        return (
            name.startswith(("exercises/", "helpers/", "course_utils/exercises/")) and name not in _DECLARING
        )

    key = [path for path in [key_file(master)] if path.is_file()]
    imported = files_needed(
        [path.read_text("utf-8", "replace") for path in key], master.course_root, holds_oracles
    )
    return [*key, *(path for name, path in imported.items() if holds_oracles(name))]


@cache
def _tools() -> str:
    return digest(path.read_bytes() for path in sorted(PACKAGE.rglob("*.py")))


def digest(pieces: Iterable[str | bytes]) -> str:
    encoded = (piece.encode(errors="replace") if isinstance(piece, str) else piece for piece in pieces)
    return hashlib.sha256(b"".join(hashlib.sha256(piece).digest() for piece in encoded)).hexdigest()[:32]


def deciding_cells(master: Master) -> Iterator[str]:
    """Last first. A solution is not among them: no student's notebook is run with it."""
    needed: set[str] = set()
    for cell in reversed(master.as_written):
        if cell.role is Role.TEXT:
            continue
        code = cell.source if cell.cell_type == "code" else ""
        defined, read = _names(code)
        if cell.role in (Role.DEMO, Role.OWN_DATA) and defined.isdisjoint(needed):
            continue
        needed |= read
        if code and cell.role in (Role.ANSWER, Role.WRITTEN):
            code = released_source(master, cell)
        yield repr((cell.grade_id, cell.role.value, cell.points, cell.locked, without_prose(code)))


@lru_cache(maxsize=1024)
def without_prose(code: str) -> str:
    """`Written("why", 1, ["2 points"])  # new` gives `Written('why')`. What is not Python stays as it is."""
    if not (tree := _parsed(code)):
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


def _parsed(code: str) -> ast.Module | None:
    for python in (code, _MAGIC.sub(lambda line: f"{line[1]}magic({line[2]!r})", code)):
        try:
            return ast.parse(python)
        except (SyntaxError, ValueError):
            continue
    return None


class _AsGenerators(ast.NodeTransformer):
    """So that all Pythons agree: from 3.12, `symtable` lists a comprehension's names as the cell's."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.ListComp() | ast.SetComp():
                return ast.GeneratorExp(node.elt, node.generators)
            case ast.DictComp():
                return ast.GeneratorExp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        return node


@lru_cache(maxsize=1024)
def _names(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """The notebook's names that a cell sets, and those that it reads."""
    try:
        scoped = ast.unparse(_AsGenerators().visit(ast.parse(without_prose(code))))
        scopes = [symtable.symtable(scoped, "cell", "exec")]
    except (SyntaxError, ValueError):
        words = frozenset(re.findall(r"\w+", code))
        return words, words
    defined = [s.get_name() for s in scopes[0].get_symbols() if s.is_assigned() or s.is_imported()]
    for scope in scopes:
        scopes += scope.get_children()
    read = [
        s.get_name() for scope in scopes for s in scope.get_symbols() if s.is_referenced() and s.is_global()
    ]
    return frozenset(defined), frozenset(read)


@dataclass(frozen=True)
class ArchivedScores:
    seals: dict[str, dict[str, str]] = field(default_factory=dict)  # by assignment and student


def seal(course: Course, assignment: str, student: str, stamp: str) -> str:
    """Broken by other work, and by grading again."""
    files = submitted_files(course.folder("submitted", student, assignment))
    return digest([stamp, *map(first_bytes, files)])


def read_seals(course: Course, assignment: str) -> dict[str, str]:
    path = course.root / SEALS_FILE
    if not path.is_file():
        return {}
    try:
        return from_json(ArchivedScores, path.read_bytes(), path).seals.get(assignment, {})
    except ValueError:
        raise CourseError(f"{path} is damaged. Restore it from a backup, or delete it.") from None
